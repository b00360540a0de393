//! Every definition and reference of a tree, for other tools.

mod scip;
mod sqlite;

use std::io::{self, Write};

use crowfly_analysis::{Place, Site, View};
use crowfly_index::Snapshot;
use crowfly_resolve::{Certainty, FileId, Resolver, Symbol};
use rayon::prelude::*;
use serde::Serialize;

use crate::Error;
use crate::page::escape_json_controls;

/// Files that one resolver takes, and files whose lines are held in memory before they are written.
const FILES_PER_TASK: usize = 16;
const FILES_PER_ROUND: usize = 512;

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Item<'s> {
    Symbol {
        #[serde(flatten)]
        place: Place<'s>,
        name: &'s str,
        qualified_name: String,
        kind: &'static str,
        end_line: u32,
    },
    Reference {
        #[serde(flatten)]
        place: Place<'s>,
        name: &'s str,
        role: &'static str,
        resolution: &'static str,
        targets: Vec<Place<'s>>,
    },
}

/// A form of the whole graph that is not text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Archive {
    /// A database with the tables `symbols`, `refs` and `calls`.
    Sqlite,
    /// An index in Sourcegraph's format.
    Scip,
}

impl Archive {
    /// Writes the graph of a snapshot.
    pub fn write(self, snapshot: &Snapshot, output: &mut (dyn Write + Send)) -> Result<(), Error> {
        // The pool's threads have the stack that deep resolution needs.
        rayon::scope(|_| match (self, View::new(snapshot)) {
            (_, view) if !load(&view) => Err(Error::Unsettled),
            (Self::Sqlite, view) => Ok(sqlite::write(&view, output)?),
            (Self::Scip, view) => Ok(scip::write(&view, output)?),
        })
    }
}

/// Reads every source file. Returns whether all are still as the snapshot knows them.
pub(crate) fn load(view: &View<'_>) -> bool {
    Vec::from_iter(view.source_files()).par_iter().for_each(|&file| {
        view.source(file);
        view.facts(file);
    });
    !view.snapshot.is_outdated()
}

/// Writes the definitions and then the references of each source file, in the order of paths.
pub(crate) fn write_jsonl<'s>(view: &View<'s>, output: &mut dyn Write) -> io::Result<()> {
    let lines = |resolver: &Resolver<'s>, file| {
        let mut lines = Vec::new();
        for item in items(view, resolver, file) {
            serde_json::to_writer(&mut lines, &item)?;
            lines.push(b'\n');
        }
        io::Result::Ok(escape_json_controls(String::from_utf8(lines).map_err(io::Error::other)?))
    };
    in_order(view, lines, |lines| output.write_all(lines?.as_bytes()))
}

/// Makes something of each source file on all threads, and hands the results on in the order of paths.
fn in_order<'s, T: Send, E>(
    view: &View<'s>,
    make: impl Fn(&Resolver<'s>, FileId) -> T + Sync,
    mut take: impl FnMut(T) -> Result<(), E>,
) -> Result<(), E> {
    for round in Vec::from_iter(view.source_files()).chunks(FILES_PER_ROUND) {
        let files = round.par_iter().with_min_len(FILES_PER_TASK);
        let made: Vec<T> =
            files.map_init(|| view.resolver(), |resolver, &file| make(resolver, file)).collect();
        made.into_iter().try_for_each(&mut take)?;
    }
    Ok(())
}

/// Every place in a file that defines a symbol.
fn symbols<'s>(view: &View<'s>, file: FileId) -> impl Iterator<Item = Symbol> + use<'s> {
    let facts = view.facts(file);
    facts.definitions().filter(|&(id, _)| facts.is_symbol(id)).map(move |(id, _)| Symbol { file, id })
}

fn items<'s>(view: &View<'s>, resolver: &Resolver<'s>, file: FileId) -> Vec<Item<'s>> {
    let facts = view.facts(file);
    let symbols = symbols(view, file).map(|symbol| Item::Symbol {
        place: view.place_of(symbol),
        name: view.name(symbol),
        qualified_name: resolver.qualified_name(symbol),
        kind: view.definition(symbol).kind.label(),
        end_line: view.lines_of(symbol).last,
    });
    let references = resolver.resolve_file(file).into_iter().map(|(reference, resolution)| {
        let is_shown =
            |target: &&Symbol| resolution.certainty != Certainty::External && view.is_ours(**target);
        Item::Reference {
            place: view.place(Site { file, offset: reference.offset }),
            name: &facts[reference.name],
            role: reference.role.label(),
            resolution: resolution.certainty.label(),
            targets: resolution
                .targets
                .iter()
                .filter(is_shown)
                .map(|&target| view.place_of(target))
                .collect(),
        }
    });
    symbols.chain(references).collect()
}
