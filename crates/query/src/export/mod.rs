//! Every definition and reference of a tree, for other tools.

pub(crate) mod jsonl;
mod scip;
mod sqlite;

use std::io::Write;

use crowfly_analysis::{Analysis, View};
use crowfly_index::Snapshot;
use crowfly_resolve::{FileId, Resolver, Symbol};

use crate::Error;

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
        rayon::scope(|_| {
            let view = load(snapshot).ok_or(Error::Unsettled)?;
            match self {
                Self::Sqlite => sqlite::write(&view, output)?,
                Self::Scip => scip::write(&view, output)?,
            }
            if snapshot.is_outdated() { Err(Error::Unsettled) } else { Ok(()) }
        })
    }
}

/// Reads every source file, and checks the cache. None unless all are still as the snapshot knows them.
pub(crate) fn load(snapshot: &Snapshot) -> Option<View<'_>> {
    snapshot.check();
    let view = View::holding_texts(snapshot);
    (!snapshot.is_outdated()).then_some(view)
}

/// Makes something of each source file on all threads, and hands the results on in the order of paths.
fn in_order<T: Send, E: Send>(
    view: &View<'_>,
    make: impl Fn(&View<'_>, &Resolver<'_>, FileId) -> T + Sync,
    take: impl FnMut(T) -> Result<(), E> + Send,
) -> Result<(), E> {
    let files = Vec::from_iter(view.source_files());
    Analysis::new(view).stream_files(
        &files,
        |&file| file,
        |view, resolver, &file| make(view, resolver, file),
        take,
    )
}

/// Every place in a file that defines a symbol.
fn symbols<'s>(view: &View<'s>, file: FileId) -> impl Iterator<Item = Symbol> + use<'s> {
    let facts = view.facts(file);
    facts.definitions().filter(|&(id, _)| facts.is_symbol(id)).map(move |(id, _)| Symbol { file, id })
}
