//! What joins a `.proto` file to code: the clients and servers of its services, and what is generated from it.
//!
//! The generated code need not be there. A name is taken for a generated one if it is what a generator would
//! choose, and no hand-written code declares it.

pub(crate) mod clients;
pub(crate) mod gateway;
pub mod generated;
pub(crate) mod servers;
pub(crate) mod services;
pub(crate) mod uses;

use std::sync::Arc;

use crowfly_facts::{KeyKind, LinkKind};
use crowfly_languages::protobuf::NAME;
use crowfly_resolve::{FileId, Project, Symbol};

use crate::{Analysis, View};

/// Whether a file is a `.proto` file.
pub fn is_schema(view: &View<'_>, file: FileId) -> bool {
    view.snapshot.format(file).is_some_and(|it| it.name == NAME)
}

/// The symbol of a `.proto` file that fixes a symbol's name: itself, its source, or the `rpc` that it implements.
pub(crate) fn naming(analysis: &Analysis<'_>, symbol: Symbol) -> Option<Symbol> {
    if is_schema(analysis.view, symbol.file) {
        return Some(symbol);
    }
    let name = folded(analysis.view.name(symbol));
    let mut rpcs = servers::served_by(analysis, symbol).into_iter().map(|it| it.1);
    generated::source(analysis, symbol).or_else(|| rpcs.find(|&it| folded(analysis.view.name(it)) == name))
}

/// The `.proto` files of a name; all of them for the empty one.
fn files_named(view: &View<'_>, name: &str) -> Arc<[FileId]> {
    view.snapshot.files_with_key(KeyKind::Offers, &LinkKind::Protobuf.key(name))
}

/// A name without what differs between languages: its case and its underscores.
fn folded(name: &str) -> String {
    name.chars().filter(|&it| it != '_').map(|it| it.to_ascii_lowercase()).collect()
}
