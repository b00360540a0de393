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

/// Writes the definitions and then the references of each source file, in the order of paths.
///
/// Writes nothing if the snapshot turns out to be outdated, as what is written cannot be taken back.
pub fn export_jsonl(view: &View<'_>, output: &mut dyn Write) -> io::Result<()> {
    let snapshot = view.snapshot;
    let files: Vec<FileId> = snapshot.files().filter(|&file| snapshot.language(file).is_some()).collect();
    files.par_iter().for_each(|&file| {
        view.source(file);
        view.facts(file);
    });
    if snapshot.is_outdated() {
        return Ok(());
    }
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
            end_line: view.source(file).line(definition.span.end.saturating_sub(1).max(definition.offset)),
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
