//! A *catalog*: for each of some files its stamp, its summary, and the segment that has the rest.

use std::borrow::Cow;
use std::io;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::postings::Row;
use super::segment::{Layout, Segment};
use super::{Known, Place};
use crate::checked_file;
use crate::record::{Record, Summary};
use crate::stamp::Stamp;

#[derive(Serialize, Deserialize)]
struct Entry<'e> {
    path: &'e str,
    stamp: Option<Stamp>,
    summary: Cow<'e, Summary>,
    /// Its position among the catalog's layouts.
    segment: usize,
    row: Row,
}

/// The files of a catalog whose segments `open` finds, and how many it lists in all. None if it is missing or damaged.
pub(super) fn read(
    path: &Path,
    seed: u64,
    open: impl FnMut(Layout) -> Option<Arc<Segment>>,
) -> Option<(Vec<Known>, usize)> {
    let bytes = checked_file::read(path, seed)?;
    let ((layouts, count), mut rest): ((Vec<Layout>, usize), _) = postcard::take_from_bytes(&bytes).ok()?;
    let segments = Vec::from_iter(layouts.into_iter().map(open));
    let mut known = Vec::with_capacity(count);
    for _ in 0..count {
        let entry: Entry<'_>;
        (entry, rest) = postcard::take_from_bytes(rest).ok()?;
        if let Some(segment) = segments.get(entry.segment)?.clone() {
            let place = Some(Place { segment, row: entry.row });
            let record = Record { place, ..Record::new(entry.path.to_owned(), entry.summary.into_owned()) };
            known.push(Known::new(entry.stamp, Arc::new(record)));
        }
    }
    Some((known, count))
}

pub(super) fn write<'k>(path: &Path, seed: u64, files: impl Iterator<Item = &'k Known>) -> io::Result<()> {
    let (mut layouts, mut positions) = (Vec::new(), FxHashMap::default());
    let entry = |Known { stamp, record, .. }: &'k Known| {
        let Place { segment, row } = record.place.as_ref()?;
        let segment = *positions.entry(segment.id()).or_insert_with(|| {
            layouts.push(segment.layout);
            layouts.len() - 1
        });
        Some(Entry {
            path: &record.path,
            stamp: *stamp,
            summary: Cow::Borrowed(&record.summary),
            segment,
            row: *row,
        })
    };
    let entries = Vec::from_iter(files.filter_map(entry));
    checked_file::save(path, seed, &(layouts, entries))
}
