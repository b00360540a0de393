//! Every definition and reference of a tree, one JSON object a line.

use std::io::{self, Write};

use crowfly_resolve::{Certainty, FileId, Resolver, Symbol};
use rayon::prelude::*;
use serde::Serialize;

use crate::view::{Place, View};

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

/// Reads every source file. Returns whether all are still as the snapshot knows them.
pub(crate) fn load(view: &View<'_>) -> bool {
    source_files(view).par_iter().for_each(|&file| {
        view.source(file);
        view.facts(file);
    });
    !view.snapshot.is_outdated()
}

fn source_files(view: &View<'_>) -> Vec<FileId> {
    view.snapshot.files().filter(|&file| view.snapshot.language(file).is_some()).collect()
}

/// Writes the definitions and then the references of each source file, in the order of paths.
pub(crate) fn write_jsonl(view: &View<'_>, output: &mut dyn Write) -> io::Result<()> {
    let files = source_files(view);
    for round in files.chunks(FILES_PER_ROUND) {
        let tasks = round.par_chunks(FILES_PER_TASK).map_init(
            || view.resolver(),
            |resolver, task| {
                let mut lines = Vec::new();
                for item in task.iter().flat_map(|&file| items(view, resolver, file)) {
                    serde_json::to_writer(&mut lines, &item)?;
                    lines.push(b'\n');
                }
                Ok(lines)
            },
        );
        tasks.collect::<io::Result<Vec<_>>>()?.iter().try_for_each(|lines| output.write_all(lines))?;
    }
    Ok(())
}

fn items<'s>(view: &View<'s>, resolver: &Resolver<'s>, file: FileId) -> Vec<Item<'s>> {
    let facts = view.facts(file);
    let symbols =
        facts.definitions().filter(|&(id, _)| facts.is_symbol(id)).map(|(id, definition)| Item::Symbol {
            place: view.place(file, definition.offset),
            name: &facts[definition.name],
            qualified_name: resolver.qualified_name(Symbol { file, id }),
            kind: definition.kind.label(),
            end_line: view.lines_of(Symbol { file, id }).1,
        });
    let references = resolver.resolve_file(file).into_iter().map(|(reference, resolution)| {
        let is_shown =
            |target: &&Symbol| resolution.certainty != Certainty::External && view.is_ours(**target);
        Item::Reference {
            place: view.place(file, reference.offset),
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
