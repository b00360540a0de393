//! From a file to its class, and from that to facts.

use std::ops::Range;

use crowfly_facts::{
    Anchor, Builder, Expr, ExprId, FileFacts, Flags, Kind, LinkKind, Namespaces, Reference, Role, ScopeId,
    ScopeKind, Span,
};

use super::generated::Generated;
use super::markup::Until;
use super::scanner::{Class, Notes, Scanner, is_letter};
use super::{IMPORTS, NAMED, OUTER, OWN, class_name, is_component, is_imports, view_key};
use crate::csharp::directives::Directives;
use crate::csharp::grammar::{Node, Syntax, Tree};
use crate::csharp::lower::Lowering;
use crate::csharp::{MANY_TYPE_PARAMETERS, VALUE};

/// The base of a class that names none. It is a library's, unless the imports say `@inherits`.
pub(super) const BASE: &str = "__Base";
const COMPONENT_USINGS: &str = "using Microsoft.AspNetCore.Components;";
const VIEW_USINGS: &str = "using Microsoft.AspNetCore.Mvc; using Microsoft.AspNetCore.Mvc.Rendering; \
    using Microsoft.AspNetCore.Mvc.ViewFeatures;";
/// They follow the type of the model, for which `__Model` stands.
const VIEW_MEMBERS: &str =
    " Model { get; } IHtmlHelper<__Model> Html { get; } ViewDataDictionary<__Model> ViewData { get; }";
/// What stands before the name of a partial view or a layout in code.
const BEFORE_VIEWS: [&str; 3] = ["Partial(\"", "PartialAsync(\"", "Layout = \""];

pub(super) fn lower(path: &str, text: &str) -> FileFacts {
    let (code, class, notes) = Default::default();
    let (is_component, is_imports) = (is_component(path), is_imports(path));
    let mut scanner = Scanner { text, position: 0, depth: 0, is_component, is_imports, code, class, notes };
    scanner.markup(Until::End);
    let Scanner { code, class, notes, .. } = scanner;
    let (namespace, generated) = (class.namespace, write_class(path, text, class, code));
    let mut out = Builder::default();
    let locate = |span| generated.original(span).unwrap_or(Span::from(text.len()..text.len()));
    let Some(tree) = Tree::parse_generated(text, &generated.text, locate, &mut out) else {
        return out.finish();
    };
    let mut lowering = Lowering::new(out, &tree, Directives::default(), path);
    lowering.razor_unit(tree.root(), is_imports);
    tree.refer_to_strays(&mut lowering.out, |kind| kind == Syntax::Identifier);
    let mut out = lowering.out;
    namespace.into_iter().for_each(|it| _ = out.package_scope(&format!("{NAMED}{it}")));
    hide_own_words(&mut out, text);
    place_class(&mut out, path, text);
    apply(&mut out, text, notes);
    out.finish()
}

fn write_class(path: &str, text: &str, class: Class, statements: Generated) -> Generated {
    let mut out = Generated::default();
    out.append(class.usings).write(if is_component(path) { COMPONENT_USINGS } else { VIEW_USINGS });
    out.append(class.attributes).write(if is_component(path) { "public partial class " } else { "class " });
    // The prefix lets a file be named after a keyword.
    out.write("@").write(&class_name(path));
    if !class.type_parameters.text.is_empty() {
        let mut parameters = class.type_parameters;
        parameters.text.replace_range(..1, "<");
        out.append(parameters).write(">");
    }
    match class.base {
        Some(base) => out.write(" : ").copy(text, base),
        None => out.write(" : ").write(BASE),
    };
    out.append(class.interfaces).append(class.constraints).write(" {");
    if !is_component(path) && !is_imports(path) {
        match class.model {
            Some(model) => out.copy(text, model),
            None => out.write("dynamic"),
        };
        out.write(VIEW_MEMBERS);
    }
    out.append(class.members).write("void __Render() {").append(statements).write("\n}}");
    out
}

impl<'t> Lowering<'t> {
    /// The directives stand within the file's namespace, so they come before the namespaces around it.
    fn razor_unit(&mut self, root: Node<'t>, is_imports: bool) {
        // The class is in no package's scope, so that its full name is asked of the rules.
        self.out.package_scope(OWN);
        self.out.set_package(OWN);
        let exports = self.out.enter(ScopeKind::Module, None);
        self.out.set_exports(exports);
        self.out.scope = ScopeId::ROOT;
        let layers = [Anchor::Implicit.at(""), Anchor::SearchPath.at(OUTER), Anchor::SearchPath.at(IMPORTS)];
        for layer in layers {
            let (scope, names) = (self.out.enter(ScopeKind::Module, None), self.out.import(layer));
            self.out.glob(scope, names);
        }
        // The content of a component gets this, unless it says `Context`.
        self.out.enter(ScopeKind::Header, None);
        let context = self.out.define("context", Kind::Parameter, 0);
        (self.out[context].flags, self.out[context].namespaces) = (Flags::UNSPELLED, Namespaces::VALUE);
        OWN.clone_into(&mut self.namespace);
        let own = self.open_namespace();
        let usings = if is_imports { self.out.package_scope(IMPORTS) } else { own };
        self.namespace_body(root, usings);
    }
}

/// Our own words lie at the end of the file.
fn hide_own_words(out: &mut Builder, text: &str) {
    let end = text.len() as u32;
    out.references_mut().retain(|it| it.offset < end);
    for id in Vec::from_iter(out.facts().definitions().filter(|(_, it)| it.offset >= end).map(|(id, _)| id)) {
        out[id].flags |= Flags::UNSPELLED;
        out[id].offset = 0;
    }
    // A type is copied once, so that each of its tokens has one reference.
    let (model, placeholder) = (out.intern("Model"), out.intern("__Model"));
    let facts = out.facts();
    let declared = facts.definitions().find(|(_, it)| it.name == model).and_then(|(_, it)| it.declared);
    let named =
        facts.expressions().filter(|(_, it)| matches!(**it, Expr::Name { name, .. } if name == placeholder));
    for id in Vec::from_iter(named.map(|(id, _)| id)) {
        out.fill(id, Expr::Instance(declared.unwrap_or(ExprId::UNKNOWN)));
    }
}

/// A component is a symbol, and so is a view whose name marks it as a part of others.
fn place_class(out: &mut Builder, path: &str, text: &str) {
    let Some((id, _)) = out.facts().definitions().find(|(_, it)| it.kind == Kind::Class) else { return };
    let name = class_name(path);
    let is_symbol = !is_imports(path) && (is_component(path) || name.starts_with('_'));
    (out[id].span, out[id].signature, out[id].doc) =
        (Span::from(0..text.len()), Span::default(), Span::default());
    out[id].flags.set(Flags::UNSPELLED, !is_symbol);
    // Routes and conventions reach them too.
    out[id].flags.set(Flags::CALLED_IMPLICITLY, !is_component(path) || text.contains("@page"));
    if is_symbol && !is_component(path) {
        let view = out.add(Expr::Definition(id));
        let whole = path.trim_end_matches(".cshtml");
        for tail in whole.match_indices('/').map(|(at, _)| &whole[at + 1..]).chain([whole]) {
            out.offer(LinkKind::Template, &view_key(tail), view);
        }
    }
}

fn apply(out: &mut Builder, text: &str, notes: Notes) {
    notes.comments.into_iter().for_each(|it| out.comment(it.into()));
    let mut references = std::mem::take(out.references_mut());
    references.sort_by_key(|it| it.offset);
    for tag in &notes.components {
        let parent =
            tag.parent.and_then(|it| within(&mut references, &notes.components[it].name).first()?.call);
        let Some(opening) = within(&mut references, &tag.name).first_mut() else { continue };
        refer_to_component(out, opening, parent);
        if let Some(closing) = &tag.closing {
            out.refer(&text[closing.clone()], closing.start as u32, Role::Read, opening.expression, None);
        }
    }
    for plain in notes.plain_values {
        let parameter = within(&mut references, &(plain.parameter..plain.parameter + 1)).first();
        let target = parameter.map_or(ExprId::UNKNOWN, |it| it.expression);
        for reference in within(&mut references, &plain.value) {
            let assigned = out.add(Expr::Assigned { target, value: reference.expression });
            reference.expression = out.add(Expr::IfFound(assigned));
        }
    }
    out.references_mut().append(&mut references);
    let in_code = BEFORE_VIEWS.iter().flat_map(|it| text.match_indices(it)).map(|(at, it)| at + it.len());
    for start in notes.views.iter().map(|it| it.start).chain(in_code) {
        refer_to_view(out, text, start);
    }
}

fn within<'r>(sorted: &'r mut [Reference], range: &Range<usize>) -> &'r mut [Reference] {
    let [start, end] =
        [range.start, range.end].map(|at| sorted.partition_point(|it| (it.offset as usize) < at));
    &mut sorted[start..end]
}

/// A tag leaves out its type arguments. Within a component, it may name a parameter that takes content.
fn refer_to_component(out: &mut Builder, tag: &mut Reference, parent: Option<ExprId>) {
    let mut lookup = out.facts()[tag.expression];
    if let Expr::Name { namespaces, .. } | Expr::Member { namespaces, .. } = &mut lookup {
        *namespaces = (0..MANY_TYPE_PARAMETERS).map(Namespaces::of_arity).collect();
    }
    let otherwise = out.fill(tag.expression, lookup);
    if let Some(base) = parent {
        let parameter = out.add(Expr::Member { base, name: tag.name, namespaces: VALUE });
        tag.expression = out.add(Expr::Entry { base: parameter, name: tag.name, otherwise });
    }
}

/// `start` is that of a name, or of a path that ends in one.
fn refer_to_view(out: &mut Builder, text: &str, start: usize) {
    let written = text[start..].split(|it| !is_letter(it) && !"~/.-".contains(it)).next().unwrap_or_default();
    let name = written.rsplit('/').next().unwrap_or_default();
    let (offset, name) = (start + written.len() - name.len(), name.trim_end_matches(".cshtml"));
    if name.starts_with('_') {
        let path = written.trim_start_matches(['~', '/', '.']).trim_end_matches(".cshtml");
        let view = out.link(LinkKind::Template, &view_key(path));
        out.refer_if_found(name, offset as u32, Role::Call, view);
    }
}
