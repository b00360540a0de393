//! Mentions, likeliest first, and the few of them that get their source unasked.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use crowfly_analysis::usages::{Likelihood, MentionKind, Rank, Ranking};

use crate::inquiry::Inquiry;
use crate::listing::{self, Detail, Entry};
use crate::page::{Page, Style, counted};

/// So few are all worth their source, however unlikely.
const FEW: usize = 6;
/// Of more, how many likely ones get their source unasked, and how many files with open ones get a sample.
const MOST_LIKELY: usize = 16;
const MOST_OPEN: usize = 3;
/// The most that one file gets, so that a generated one does not drown the others.
const MOST_PER_FILE: usize = 8;

/// The mentions of one kind.
pub(super) struct Mentions {
    kind: MentionKind,
    /// By likelihood, and then file by file.
    pub(super) entries: Vec<Entry>,
    /// How many are likely. They come first.
    likely: usize,
    /// How many are likely or open.
    open: usize,
    unlikely: usize,
    remote: usize,
    /// The positions of those that are worth their source, in the order in which they get it.
    samples: Vec<usize>,
}

impl Mentions {
    pub(super) fn new(kind: MentionKind, entries: Vec<Entry>, ranking: &mut Ranking<'_>) -> Self {
        let mut ranked = Vec::from_iter(entries.into_iter().map(|it| (ranking.rank(it.site), it)));
        let mut best_in_file = BTreeMap::new();
        for &(rank, entry) in &ranked {
            let best = best_in_file.entry((rank.likelihood, entry.site.file)).or_insert(rank);
            *best = rank.min(*best);
        }
        ranked.sort_by_key(|(rank, it)| (best_in_file[&(rank.likelihood, it.site.file)], it.site));
        let up_to = |worst| ranked.partition_point(|(rank, _)| rank.likelihood <= worst);
        let likely = up_to(Likelihood::Likely);
        let open = up_to(Likelihood::Open);
        let samples = if ranked.len() <= FEW {
            (0..ranked.len()).collect()
        } else {
            let of_likely = in_turns(&ranked, 0..likely, MOST_PER_FILE).take(MOST_LIKELY);
            of_likely.chain(in_turns(&ranked, likely..open, 1).take(MOST_OPEN)).collect()
        };
        Self {
            kind,
            likely,
            open,
            unlikely: up_to(Likelihood::Unlikely) - open,
            remote: ranked.len() - up_to(Likelihood::Unlikely),
            samples,
            entries: ranked.into_iter().map(|(_, entry)| entry).collect(),
        }
    }

    /// How many are worth their source.
    pub(super) fn sample_count(&self) -> usize {
        self.samples.len()
    }

    pub(super) fn heading(&self) -> String {
        let place = match self.kind {
            MentionKind::Text => "in strings and other files",
            MentionKind::Prose => "in docs",
            MentionKind::Migration => "in old migrations",
            MentionKind::Comment => "in comments",
            MentionKind::LongerName => "inside longer names",
        };
        format!("{} {place}", counted(self.entries.len(), "mention"))
    }

    /// The heading, `count` samples, and what is left.
    pub(super) fn put_samples(&self, inquiry: &Inquiry<'_>, count: usize, page: &mut Page) {
        let mut positions = self.samples[..count.min(self.samples.len())].to_vec();
        positions.sort_unstable();
        if positions.is_empty() {
            return page.line(Style::Heading, self.heading() + ": role=\"mention\" lists them.");
        }
        let is_whole = positions.len() == self.entries.len();
        page.line(Style::Heading, self.heading() + if is_whole { "" } else { ", the likeliest:" });
        let detail = if self.entries.len() <= FEW { Detail::Lines } else { Detail::Terse };
        let (view, mut shown) = (inquiry.view, BTreeSet::new());
        let file_of = |&position: &usize| self.entries[position].site.file;
        let line_of = |entry: &Entry| view.source(entry.site.file).line(entry.site.offset);
        for in_file in positions.chunk_by(|left, right| file_of(left) == file_of(right)) {
            let mut samples = Vec::from_iter(in_file.iter().map(|&it| self.entries[it]));
            samples.sort_by_key(|it| it.site);
            listing::put(inquiry, &samples, detail, None, page);
            // The sample stands for the file's other mentions that are as likely.
            let peers = if in_file[0] < self.likely { 0..self.likely } else { self.likely..self.open };
            let peers = peers.filter(|it| file_of(it) == file_of(&in_file[0]));
            let mut lines = Vec::from_iter(peers.clone().map(|it| line_of(&self.entries[it])));
            shown.extend(peers.chain(in_file.iter().copied()));
            lines.retain(|&line| samples.iter().all(|it| line_of(it) != line));
            lines.dedup();
            if !lines.is_empty() {
                let lines = Vec::from_iter(lines.iter().map(u32::to_string));
                page.plain("  also ").line(Style::Number, lines.join(","));
            }
        }
        if shown.len() < self.entries.len() {
            self.put_rest(
                self.entries.len() - shown.len(),
                self.likely - shown.range(..self.likely).count(),
                page,
            );
        }
    }

    fn put_rest(&self, count: usize, likely: usize, page: &mut Page) {
        // Of a few, even unlikely ones may have been shown.
        let (unlikely, remote) = if self.entries.len() > FEW { (self.unlikely, self.remote) } else { (0, 0) };
        let kinds = [(likely, "as likely"), (unlikely, "near other types' names"), (remote, "in data files")];
        let kinds = kinds.iter().filter(|it| it.0 > 0).map(|(count, what)| format!("{count} {what}"));
        let kinds = Vec::from_iter(kinds).join(", ");
        let kinds = if kinds.is_empty() { kinds } else { format!(" ({kinds})") };
        page.line(Style::Note, format!("{count} more{kinds}: role=\"mention\"."));
    }
}

/// Positions in a range, up to `most` of a file. Files take turns, so that each has one before any has two.
fn in_turns(ranked: &[(Rank, Entry)], range: Range<usize>, most: usize) -> impl Iterator<Item = usize> {
    let (mut turns, mut taken) = (Vec::new(), BTreeMap::new());
    for position in range {
        let turn = taken.entry(ranked[position].1.site.file).and_modify(|it| *it += 1).or_insert(0);
        turns.extend((*turn < most).then_some((*turn, position)));
    }
    turns.sort_unstable();
    turns.into_iter().map(|(_, position)| position)
}
