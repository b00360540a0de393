//! The templates of Django and Jinja.
//!
//! A variable comes from a tag around it, such as `for`, or else from the template's *context*: what the views
//! that render it pass, and the templates that include or extend it. Text outside tags stays text.

mod expressions;
mod tags;
mod tokens;

use crowfly_facts::{Builder, Expr, ExprId, FileFacts, Flags, Kind, LinkKind, ScopeKind, Span};
use rustc_hash::FxHashSet;

use crate::formats::{Format, Layer};
use crate::paths;

pub(crate) static FORMAT: Format = Format {
    name: "jinja",
    layer: Layer::Template,
    host: "python",
    extensions: &["html", "htm", "txt", "xml", "jinja", "jinja2", "j2", "json", "md", "eml", "svg"],
    claims: |path, text| {
        name_of(path).is_some() && (text.contains("{%") || text.contains("{{") && !is_gos(text))
    },
    lower,
};

/// The folders whose files Django, Flask and Starlette load by default.
const FOLDERS: [&str; 2] = ["templates/", "jinja2/"];

/// The name that a template is rendered under: its path below a folder of templates.
fn name_of(path: &str) -> Option<&str> {
    let starts = FOLDERS.iter().flat_map(|folder| path.match_indices(folder));
    let (start, folder) = starts.filter(|&(start, _)| start == 0 || path[..start].ends_with('/')).min()?;
    Some(&path[start + folder.len()..])
}

/// Go's templates and Handlebars have the same braces.
fn is_gos(text: &str) -> bool {
    ["{{ .", "{{.", "{{- .", "{{end", "{{ end", "{{/", "{{ define", "{{define"]
        .iter()
        .any(|it| text.contains(it))
}

struct Lowering<'t> {
    out: Builder,
    text: &'t str,
    /// The variables here.
    context: ExprId,
    /// Each open tag that has variables of its own, with the context outside it.
    open: Vec<(&'t str, ExprId)>,
    /// The variables that have been `set`.
    set: FxHashSet<&'t str>,
}

fn lower(path: &str, text: &str) -> FileFacts {
    let (mut out, name) = (Builder::default(), name_of(path).unwrap_or(path));
    let id = out.define(paths::file_name(path), Kind::Function, 0);
    // A view may build the name of its template at run time.
    (out[id].span, out[id].flags) = (Span::from(0..text.len()), Flags::CALLED_IMPLICITLY);
    let template = out.add(Expr::Definition(id));
    out.offer(LinkKind::Template, name, template);
    out.enter(ScopeKind::Block, Some(id));
    let context = out.link(LinkKind::Context, name);
    let mut lowering = Lowering { out, text, context, open: Vec::new(), set: FxHashSet::default() };
    lowering.template();
    lowering.out.finish()
}
