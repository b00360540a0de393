//! The routes that a request may fit, without trying every one.
//!
//! In a *rigid* route each segment takes exactly one of the request's. Whatever prefix either side lacks, the two then
//! line up from their ends, so one known segment of the request rules out most routes.

use rustc_hash::FxHashMap;

use super::Route;
use super::pattern::{Segment, Takes};
use crate::constants::HOLE;

/// Positions in the table of routes, each list ascending.
#[derive(Default)]
pub(super) struct Shortlists {
    count: usize,
    /// The rigid routes by the text of a segment in lower case, or none if it is a parameter, and by its distance from the end.
    by_segment: FxHashMap<(Option<String>, usize), Vec<usize>>,
    others: Vec<usize>,
    /// By the last part of their names.
    by_name: FxHashMap<String, Vec<usize>>,
}

impl Shortlists {
    pub(super) fn of(table: &[Route]) -> Self {
        let mut lists = Self { count: table.len(), ..Self::default() };
        let is_rigid = |it: &Segment| {
            !it.is_optional && matches!(it.takes, Takes::Fixed(_) | Takes::Fitting(_) | Takes::One)
        };
        for (position, route) in table.iter().enumerate() {
            if let Some(name) = route.name.as_deref() {
                lists.by_name.entry(last_part(name).to_owned()).or_default().push(position);
            }
            if !route.pattern.segments.iter().all(is_rigid) {
                lists.others.push(position);
                continue;
            }
            let segments = &route.pattern.segments;
            for (distance, segment) in segments.iter().rev().enumerate() {
                let text = if let Takes::Fixed(text) = &segment.takes {
                    Some(text.to_ascii_lowercase())
                } else {
                    None
                };
                lists.by_segment.entry((text, distance)).or_default().push(position);
            }
            // An unknown prefix takes any segments.
            for distance in
                (segments.len()..super::matching::MOST_SEGMENTS).filter(|_| route.pattern.is_loose)
            {
                lists.by_segment.entry((None, distance)).or_default().push(position);
            }
        }
        lists
    }

    /// At least the routes that fit a path with these segments, with or without the suffix of a format.
    pub(super) fn for_path(&self, segments: &[&str]) -> Vec<usize> {
        let list = |key| self.by_segment.get(&key).map_or(&[][..], Vec::as_slice);
        // A last segment that is only a suffix may not count at all.
        let lines_up = segments.last().is_some_and(|it| !it.starts_with('.'));
        let is_known = |&(distance, text): &(usize, &&str)| {
            lines_up && !text.contains(HOLE) && (distance > 0 || !text.contains('.'))
        };
        let known = segments.iter().rev().enumerate().filter(is_known);
        let lists = known.map(|(distance, text)| {
            [list((Some(text.to_ascii_lowercase()), distance)), list((None, distance)), &self.others]
        });
        let shortest = lists.min_by_key(|it| it[0].len() + it[1].len());
        let mut positions = shortest.map_or_else(|| (0..self.count).collect(), |it| it.concat());
        positions.sort();
        positions
    }

    /// The routes whose name is this one in any namespace.
    pub(super) fn for_name(&self, name: &str) -> &[usize] {
        self.by_name.get(last_part(name)).map_or(&[], Vec::as_slice)
    }
}

fn last_part(name: &str) -> &str {
    name.rsplit(':').next().unwrap_or(name)
}
