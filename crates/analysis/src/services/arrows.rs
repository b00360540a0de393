//! Summing up the uses and links between services.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crowfly_resolve::FileId;
use rustc_hash::FxHashMap;

use super::{Arrow, LinkCount, Service, Uses};
use crate::links::{self, Message};
use crate::{Analysis, Bounded};

/// In a larger project, links are looked for in this many evenly spaced files.
const MOST_SENDERS: usize = 2_000;

struct Tally {
    services: FxHashMap<FileId, usize>,
    arrows: BTreeMap<(usize, usize), Arrow>,
}

/// The arrows, which are truncated if some files were not searched for links.
pub(super) fn between(analysis: &Analysis<'_>, services: &[Service<'_>], uses: &Uses) -> Bounded<Arrow> {
    let held = services
        .iter()
        .enumerate()
        .flat_map(|(position, it)| it.files.iter().map(move |&file| (file, position)));
    let mut tally = Tally { services: held.clone().collect(), arrows: BTreeMap::new() };
    for (file, used) in &uses.by_file {
        for to in tally.services_of(used.iter().map(|it| it.file)) {
            tally.arrow(*file, to).into_iter().for_each(|it| it.files += 1);
        }
    }
    let step = tally.services.len().div_ceil(MOST_SENDERS).max(1);
    for (file, _) in held.step_by(step).filter(|_| services.len() > 1) {
        links::sent_in(analysis, file).iter().for_each(|it| tally.add_message(it));
    }
    let mut items = Vec::from_iter(tally.arrows.into_values());
    items.iter_mut().for_each(|it| it.links.sort_by_key(|it| it.medium));
    items.sort_by_key(|arrow| {
        let sum = |count: fn(&LinkCount) -> usize| arrow.links.iter().map(count).sum::<usize>();
        Reverse((sum(|it| it.proven), sum(|it| it.possible), arrow.files))
    });
    Bounded { items, is_truncated: step > 1 }
}

impl Tally {
    fn services_of(&self, files: impl Iterator<Item = FileId>) -> BTreeSet<usize> {
        files.filter_map(|it| self.services.get(&it).copied()).collect()
    }

    /// None within one service.
    fn arrow(&mut self, file: FileId, to: usize) -> Option<&mut Arrow> {
        let from = *self.services.get(&file)?;
        (from != to).then(|| self.arrows.entry((from, to)).or_insert(Arrow { from, to, ..Arrow::default() }))
    }

    fn add_message(&mut self, Message { site, medium, receivers, .. }: &Message) {
        let proven = self.services_of(receivers.iter().filter(|it| it.is_proven).map(|it| it.symbol.file));
        for to in self.services_of(receivers.iter().map(|it| it.symbol.file)) {
            let Some(Arrow { links, .. }) = self.arrow(site.file, to) else { continue };
            let position = links.iter().position(|it| it.medium == *medium).unwrap_or_else(|| {
                links.push(LinkCount { medium: *medium, proven: 0, possible: 0 });
                links.len() - 1
            });
            let count = &mut links[position];
            *if proven.contains(&to) { &mut count.proven } else { &mut count.possible } += 1;
        }
    }
}
