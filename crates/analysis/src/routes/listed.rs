//! The routes that a framework lists by itself, of which only the handlers are left to be found.

use crowfly_facts::FileFacts;
use crowfly_frameworks::routes::{Listed, RouteStyle};
use crowfly_resolve::FileId;

use super::Route;
use super::handlers::Handler;
use super::pattern::Piece;
use super::tree::{Entry, Place};
use crate::{Analysis, Site};

pub(super) fn routes(
    analysis: &Analysis<'_>,
    style: &'static RouteStyle,
    list: fn(&FileFacts) -> Vec<Listed<'_>>,
    files: &[FileId],
) -> Vec<Route> {
    let route = |file: FileId, position: usize, listed: Listed<'_>| {
        let found = analysis.resolver.proven_symbols(file, listed.handler);
        let own = found.into_iter().find(|&it| analysis.view.is_ours(it));
        let handler = own.map(|it| Handler::of(analysis, it)).unwrap_or_default();
        let entry = Entry {
            methods: listed.methods,
            path: vec![Piece::new(listed.path, style.syntax)],
            name: listed.name.map(str::to_owned),
            position: position as u32,
            ..Entry::new(style, Site { file, offset: listed.offset }, handler)
        };
        entry.at(analysis, &Place { application: Some(Site { file, offset: 0 }), ..Place::default() })
    };
    let of_file = |&file: &FileId| {
        let listed = list(analysis.view.facts(file)).into_iter().enumerate();
        listed.map(move |(position, it)| route(file, position, it))
    };
    files.iter().flat_map(of_file).collect()
}
