//! From places in a draft back to the tree that it was made from.

use crowfly_index::Snapshot;
use crowfly_resolve::{FileId, Project};
use rustc_hash::FxHashMap;

use super::Plan;
use crate::Site;

pub(super) struct Origins<'s> {
    before: &'s Snapshot,
    after: &'s Snapshot,
    moved: FxHashMap<&'s str, FileId>,
    replaced: FxHashMap<FileId, Vec<Replaced>>,
}

/// One edit, in both texts.
struct Replaced {
    start_after: u32,
    end_after: u32,
    name_before: u32,
    end_before: u32,
}

impl<'s> Origins<'s> {
    pub(super) fn new(plan: &'s Plan, before: &'s Snapshot, after: &'s Snapshot) -> Self {
        let mut replaced: FxHashMap<FileId, Vec<Replaced>> = FxHashMap::default();
        for edit in &plan.edits {
            let earlier = replaced.entry(edit.site.file).or_default();
            let start_after =
                earlier.last().map_or(edit.span.start, |it| it.end_after + (edit.span.start - it.end_before));
            earlier.push(Replaced {
                start_after,
                end_after: start_after + edit.text.len() as u32,
                name_before: edit.site.offset,
                end_before: edit.span.end,
            });
        }
        let moved = plan.moves.iter().map(|(&file, path)| (path.as_str(), file)).collect();
        Self { before, after, moved, replaced }
    }

    /// Where a byte of the draft comes from. All of a replacement comes from the name that it replaces.
    pub(super) fn of(&self, site: Site) -> Option<Site> {
        let path = self.after.path(site.file);
        let file = self.moved.get(path).copied().or_else(|| self.before.dependency_file(path))?;
        let all = self.replaced.get(&file).map_or(&[][..], Vec::as_slice);
        let offset = match all[..all.partition_point(|it| it.start_after <= site.offset)].last() {
            Some(it) if site.offset < it.end_after => it.name_before,
            Some(it) => it.end_before + (site.offset - it.end_after),
            None => site.offset,
        };
        Some(Site { file, offset })
    }
}
