//! The graph as one JSON object a line.

use std::io::{self, Write};
use std::ops::Range;
use std::sync::Arc;

use crowfly_analysis::{Place, Site, View};
use crowfly_facts::Kind;
use crowfly_resolve::{Certainty, FileId, Resolution, Resolver, Symbol};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{in_order, symbols};
use crate::page::escape_json_controls;

/// A common name has thousands of candidates and as many possible uses, and their product would fill a disk.
const MOST_CANDIDATES: usize = 64;

/// Which candidates a possible reference lists.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Candidates {
    Nearest,
    All,
}

/// Writes the definitions and then the references of each source file, in the order of paths.
pub(crate) fn write(
    view: &View<'_>,
    candidates: Candidates,
    output: &mut (dyn Write + Send),
) -> io::Result<()> {
    in_order(
        view,
        |view, resolver, file| {
            let lines = Lines {
                view,
                file,
                candidates,
                bytes: Vec::new(),
                paths: FxHashMap::default(),
                lists: FxHashMap::default(),
            };
            io::Result::Ok(escape_json_controls(
                String::from_utf8(lines.of_file(resolver)?).map_err(io::Error::other)?,
            ))
        },
        |lines| output.write_all(lines?.as_bytes()),
    )
}

/// The lines of one file. They are put together by hand, as most of their bytes are a few paths over and over.
struct Lines<'l, 'v> {
    view: &'l View<'v>,
    file: FileId,
    candidates: Candidates,
    bytes: Vec<u8>,
    /// Where each path, and each list of candidates, has been written already.
    paths: FxHashMap<FileId, Range<usize>>,
    lists: FxHashMap<*const Symbol, Range<usize>>,
}

impl Lines<'_, '_> {
    fn of_file(mut self, resolver: &Resolver<'_>) -> io::Result<Vec<u8>> {
        let (view, file, facts) = (self.view, self.file, self.view.facts(self.file));
        self.bytes.reserve(facts.references.len() * 320);
        for symbol in symbols(view, file) {
            self.put("{\"type\":\"symbol\",");
            self.place(view.site_of(symbol))?;
            self.field(",\"name\":", view.name(symbol))?;
            self.field(",\"qualified_name\":", resolver.qualified_name(symbol))?;
            self.field(",\"kind\":", view.definition(symbol).kind.label())?;
            self.field(",\"end_line\":", view.lines_of(symbol).last)?;
            self.put("}\n");
        }
        // They outlive the loop, so that no two lists have one address.
        for (reference, resolution) in &resolver.resolve_file(file) {
            self.put("{\"type\":\"reference\",");
            self.place(Site { file, offset: reference.offset })?;
            self.field(",\"name\":", &facts[reference.name])?;
            for part in [
                ",\"role\":\"",
                reference.role.label(),
                "\",\"resolution\":\"",
                resolution.certainty.label(),
                "\",\"targets\":[",
            ] {
                self.put(part);
            }
            self.targets(resolution)?;
            self.put("}\n");
        }
        Ok(self.bytes)
    }

    fn targets(&mut self, Resolution { certainty, targets, .. }: &Resolution) -> io::Result<()> {
        let (start, address) = (self.bytes.len(), Arc::as_ptr(targets).cast());
        let is_list = *certainty == Certainty::Possible && targets.len() > 1;
        if let Some(written) = self.lists.get(&address).filter(|_| is_list) {
            self.bytes.extend_from_within(written.clone());
            return Ok(());
        }
        let ours =
            targets.iter().copied().filter(|&it| *certainty != Certainty::External && self.view.is_ours(it));
        let mut shown = Vec::from_iter(ours);
        let count = shown.len();
        if is_list && self.candidates == Candidates::Nearest {
            keep_nearest(self.view, &mut shown, self.file);
        }
        for (position, &target) in shown.iter().enumerate() {
            self.put(if position == 0 { "{" } else { ",{" });
            self.place(self.view.site_of(target))?;
            self.put("}");
        }
        self.put("]");
        if count > shown.len() {
            self.field(",\"more_targets\":", count - shown.len())?;
        }
        self.lists.extend(is_list.then_some((address, start..self.bytes.len())));
        Ok(())
    }

    fn place(&mut self, site: Site) -> io::Result<()> {
        let (Place { path, line, column }, start) = (self.view.place(site), self.bytes.len());
        if let Some(written) = self.paths.get(&site.file) {
            self.bytes.extend_from_within(written.clone());
        } else {
            self.field("\"path\":", path)?;
            self.paths.insert(site.file, start..self.bytes.len());
        }
        self.field(",\"line\":", line)?;
        self.field(",\"column\":", column)
    }

    fn field(&mut self, key: &str, value: impl Serialize) -> io::Result<()> {
        self.put(key);
        Ok(serde_json::to_writer(&mut self.bytes, &value)?)
    }

    fn put(&mut self, json: &str) {
        self.bytes.extend_from_slice(json.as_bytes());
    }
}

/// Keeps the first candidate, which may be the likely one, and those whose paths sort nearest to the file's. The keys of
/// literals come last, as they are many and seldom meant.
fn keep_nearest(view: &View<'_>, candidates: &mut Vec<Symbol>, file: FileId) {
    if candidates.len() > MOST_CANDIDATES {
        let rank = |(position, it): (usize, Symbol)| {
            let facts = view.facts(it.file);
            let is_key = facts.member_of(it.id).is_some_and(|owner| facts[owner].kind == Kind::Object);
            ((position > 0, is_key, it.file.0.abs_diff(file.0)), position, it)
        };
        let mut ranked = Vec::from_iter(candidates.drain(..).enumerate().map(rank));
        ranked.select_nth_unstable(MOST_CANDIDATES);
        ranked.truncate(MOST_CANDIDATES);
        ranked.sort_unstable_by_key(|&(_, position, _)| position);
        candidates.extend(ranked.into_iter().map(|(.., it)| it));
    }
}
