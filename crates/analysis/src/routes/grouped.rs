//! The routes that a framework reads from each file, put under the prefixes of the files that load that one.

use crowfly_facts::{FileFacts, Written};
use crowfly_frameworks::routes::{Endpoint, Grouped, Handled, PathPart, RouteStyle};
use crowfly_resolve::{FileId, Symbol};
use rustc_hash::FxHashMap;

use super::handlers::{Handler, own_member};
use super::pattern::Piece;
use super::tree::{Entry, Mount, Router, Tree};
use super::{arguments, code};
use crate::constants::Value;
use crate::{Analysis, Site};

pub(super) fn read<'a>(
    analysis: &Analysis<'a>,
    style: &'static RouteStyle,
    read: fn(&FileFacts) -> Grouped<'_>,
    tree: &mut Tree,
    files: &[FileId],
) {
    let router = |file| Router::Made(file, crowfly_facts::ExprId::UNKNOWN);
    let mut by_name: FxHashMap<&str, Vec<FileId>> = FxHashMap::default();
    files.iter().for_each(|&it| by_name.entry(file_name(analysis.view.path(it))).or_default().push(it));
    for &file in files {
        let (reader, grouped) = (Reader { analysis, style, file }, read(analysis.view.facts(file)));
        // A file among the routes is nothing until it is loaded, which the one for pages is without a prefix.
        let path = analysis.view.path(file);
        if path.split('/').any(|it| it == "routes") && !path.ends_with("routes/web.php") {
            tree.parts.insert(router(file));
        }
        for (position, load) in grouped.loads.iter().enumerate() {
            let mut named = by_name.get(file_name(load.ending)).cloned().unwrap_or_default();
            named
                .retain(|&it| format!("/{}", analysis.view.path(it)).ends_with(&format!("/{}", load.ending)));
            let mount = Mount {
                prefixes: vec![reader.piece(&load.prefix, &[])],
                namespace: (!load.name.is_empty()).then(|| load.name.trim_end_matches('.').to_owned()),
                ..Mount::new(router(file), Site { file, offset: position as u32 })
            };
            code::nearest(analysis, file, &named, |&it| it)
                .into_iter()
                .for_each(|&it| tree.mount(analysis, router(it), mount.clone()));
        }
        let entries =
            grouped.endpoints.into_iter().enumerate().filter_map(|(position, it)| reader.entry(position, it));
        tree.entries.extend(entries.map(|it| (router(file), it)));
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

struct Reader<'i, 'a> {
    analysis: &'i Analysis<'a>,
    style: &'static RouteStyle,
    file: FileId,
}

impl<'a> Reader<'_, 'a> {
    /// None if the router is the project's own namesake of the framework's.
    fn entry(&self, position: usize, endpoint: Endpoint<'a>) -> Option<Entry> {
        let router = code::symbol(self.analysis, self.file, endpoint.router);
        if router.is_some_and(|it| self.analysis.view.definition(it).kind.is_class()) {
            return None;
        }
        let site = Site { file: self.file, offset: endpoint.offset };
        Some(Entry {
            path: vec![self.piece(&endpoint.path, &endpoint.constraints)],
            methods: endpoint.methods,
            name: endpoint.name,
            position: position as u32,
            ..Entry::new(self.style, site, self.handler(endpoint.handler).unwrap_or_default())
        })
    }

    /// Each parameter gets its constraint in place of anything else after a colon.
    fn piece(&self, parts: &[PathPart<'a>], constraints: &[(&str, String)]) -> Piece {
        let text = |part: &PathPart<'a>| match part {
            PathPart::Text(text) => text.clone(),
            &PathPart::Written(written) => arguments::text(self.analysis, Value { file: self.file, written }),
        };
        let constrained = |segment: &str| {
            let Some(inner) =
                segment.strip_prefix('{').and_then(|it| it.strip_suffix('}')).filter(|it| !it.contains('}'))
            else {
                return segment.to_owned();
            };
            let name = inner.split([':', '?']).next().unwrap_or(inner);
            match constraints.iter().rfind(|it| it.0 == name) {
                Some((_, constraint)) if !inner.ends_with('?') || constraint.starts_with(".*") => {
                    format!("{{{name}:{constraint}}}")
                }
                _ => format!("{{{name}{}}}", if inner.ends_with('?') { "?" } else { "" }),
            }
        };
        let whole = Vec::from_iter(parts.iter().map(text)).join("/");
        Piece::new(
            Vec::from_iter(whole.split('/').filter(|it| !it.is_empty()).map(constrained)).join("/"),
            self.style.syntax,
        )
    }

    fn handler(&self, handled: Handled<'_>) -> Option<Handler> {
        let analysis = self.analysis;
        let function = match handled {
            Handled::By(value) => {
                let inline = code::inline_function(analysis, self.file, value.span);
                inline.or_else(|| self.last_named(value).filter(|&it| analysis.view.is_callable(it)))?
            }
            Handled::ByMember(class, name) => own_member(analysis, self.last_named(class)?, name)?,
            Handled::Otherwise => return None,
        };
        Some(Handler::of(analysis, function))
    }

    fn last_named(&self, value: &Written) -> Option<Symbol> {
        let references = self.analysis.view.facts(self.file).references_in(value.span);
        let last = references.chunk_by(|left, right| left.offset == right.offset).next_back()?;
        last.iter().find_map(|it| self.analysis.proven_target(self.file, it))
    }
}
