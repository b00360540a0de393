//! Which lines were edited, and where the others went.

use std::ops::Range;

use crowfly_facts::Span;
use crowfly_resolve::{FileId, Project};
use rustc_hash::FxHashMap;
use similar::{Algorithm, DiffOp, DiffTag};

use crate::impact::FilePair;
use crate::{Site, Source, View};

/// The line diffs of all changed files. Indentation does not count.
pub(super) struct Edits<'a> {
    before: &'a View<'a>,
    after: &'a View<'a>,
    /// By the present file.
    diffs: FxHashMap<FileId, Vec<DiffOp>>,
    /// Where the changed signatures end. Their edit says nothing of a body on the same line.
    pub(super) signature_ends: Vec<Site>,
}

/// What became of an earlier site.
pub(super) enum Fate {
    /// Its line is as it was.
    Kept(Site),
    /// These bytes of a present file stand in the place of its line.
    Replaced(FileId, Span),
    Gone,
}

impl<'a> Edits<'a> {
    pub(super) fn new(before: &'a View<'a>, after: &'a View<'a>, files: &[FilePair]) -> Self {
        let diff = |pair: &FilePair| {
            let file = pair.new.filter(|&it| after.snapshot.language(it).is_some())?;
            let old = pair.old.map(|it| lines(before.source(it))).unwrap_or_default();
            Some((file, similar::capture_diff_slices(Algorithm::Patience, &old, &lines(after.source(file)))))
        };
        Self { before, after, diffs: files.iter().filter_map(diff).collect(), signature_ends: Vec::new() }
    }

    pub(super) fn has_changed(&self, file: FileId) -> bool {
        self.diffs.contains_key(&file)
    }

    pub(super) fn fate(&self, old: Site) -> Fate {
        let Some(file) = self.after.snapshot.file(self.before.path(old.file)) else { return Fate::Gone };
        let Some(diff) = self.diffs.get(&file) else { return Fate::Kept(Site { file, ..old }) };
        let (was, is) = (self.before.source(old.file), self.after.source(file));
        let index = was.line(old.offset) as usize - 1;
        match diff.iter().find(|it| it.old_range().contains(&index)).map(DiffOp::as_tag_tuple) {
            Some((DiffTag::Equal, from, to)) => {
                let column = (old.offset as usize).saturating_sub(code_start(was, index));
                let offset = code_start(is, to.start + index - from.start) + column;
                Fate::Kept(Site { file, offset: offset as u32 })
            }
            Some((DiffTag::Replace, _, to)) => {
                let bytes = bytes_of(is, to);
                Fate::Replaced(file, Span::new(bytes.start as u32, bytes.end as u32))
            }
            _ => Fate::Gone,
        }
    }

    /// Whether some present code differs from what stood there. Other code on its lines does not count.
    pub(super) fn is_edited(&self, file: FileId, span: Span) -> bool {
        let Some(diff) = self.diffs.get(&file) else { return false };
        let Some(old) = self.before.snapshot.file(self.after.path(file)) else { return true };
        let source = self.after.source(file);
        let (first, last) = (source.line(span.start) as usize - 1, source.line(span.end) as usize - 1);
        let mut earlier: Option<Range<usize>> = None;
        for (tag, from, to) in diff.iter().map(DiffOp::as_tag_tuple) {
            if to.start > last || to.end <= first {
                continue;
            }
            let from = match tag {
                DiffTag::Equal => {
                    from.start + first.saturating_sub(to.start)..from.end - to.end.saturating_sub(last + 1)
                }
                _ => from,
            };
            if !from.is_empty() {
                earlier = Some(earlier.map_or(from.start, |it| it.start)..from.end);
            }
        }
        let was = self.before.source(old);
        let text = squeezed(source.slice(span.range()));
        earlier.is_none_or(|lines| !squeezed(was.slice(bytes_of(was, lines))).contains(&text))
    }

    /// Whether any line of some earlier code was edited, or one was put among them.
    pub(super) fn touches(&self, old: FileId, span: Span) -> bool {
        let source = self.before.source(old);
        let (first, last) = (source.line(span.start) as usize - 1, source.line(span.end) as usize - 1);
        let diff = self.after.snapshot.file(self.before.path(old)).and_then(|it| self.diffs.get(&it));
        let is_near = |it: &DiffOp| it.old_range().start <= last + 1 && it.old_range().end >= first;
        diff.is_some_and(|diff| diff.iter().any(|it| it.tag() != DiffTag::Equal && is_near(it)))
    }

    /// Whether the line of a present site was edited.
    pub(super) fn is_line_edited(&self, site: Site) -> bool {
        let source = self.after.source(site.file);
        let (index, line) =
            (source.line(site.offset) as usize - 1, source.line_range(source.line(site.offset)));
        let precedes =
            |it: &&Site| it.file == site.file && (line.start as u32..=site.offset).contains(&it.offset);
        if let Some(end) = self.signature_ends.iter().filter(precedes).max() {
            return self.is_edited(site.file, Span::new(end.offset, line.end as u32));
        }
        let is_edit = |it: &DiffOp| it.tag() != DiffTag::Equal && it.new_range().contains(&index);
        self.diffs.get(&site.file).is_some_and(|diff| diff.iter().any(is_edit))
    }
}

/// A text without its white space.
pub(super) fn squeezed(text: &str) -> String {
    text.split_whitespace().collect()
}

fn lines(source: &Source) -> Vec<&str> {
    source.text.split('\n').map(str::trim).collect()
}

/// Where the indentation of a line ends. Lines count from 0.
fn code_start(source: &Source, index: usize) -> usize {
    let range = source.line_range(index as u32 + 1);
    range.end - source.slice(range).trim_start().len()
}

fn bytes_of(source: &Source, lines: Range<usize>) -> Range<usize> {
    source.line_range(lines.start as u32 + 1).start..source.line_range(lines.end as u32).end
}
