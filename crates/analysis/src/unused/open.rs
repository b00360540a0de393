//! The names of which a reference may still tell the [survey](super::survey) something new.
//!
//! Most references name a library's symbol, or one that is known to be used. Those need not be resolved.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use crowfly_facts::{DefId, Flags, Form, Kind, Reference};
use crowfly_resolve::{FileId, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

use super::survey::may_take_whole;
use super::{data, holder, stands_alone};
use crate::{Analysis, Category, View};

/// What a reference can show of a symbol.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Sign {
    Used,
    UsedOutsideOwner,
    /// Code has a class itself in hand.
    TakenWhole,
}

/// A sign that is awaited under some name.
struct Awaited {
    /// `None` if the sign only matters while that of a namesake is awaited. It is then noted on the way.
    name: Option<String>,
    symbol: Symbol,
    sign: Sign,
    /// Whether only a reference in a few places can show it.
    is_rare: bool,
}

/// How many signs are still awaited under one name.
#[derive(Default)]
struct Count {
    common: AtomicUsize,
    rare: AtomicUsize,
}

#[derive(Default)]
struct Wait {
    is_seen: AtomicBool,
    /// The positions of the counts that the sign is in, each with whether it is rare there.
    counts: Vec<(usize, bool)>,
}

#[derive(Default)]
pub(super) struct Open {
    positions: FxHashMap<String, usize>,
    counts: Vec<Count>,
    signs: FxHashMap<(Symbol, Sign), Wait>,
    /// The names that stand for another name somewhere.
    renamed: FxHashSet<String>,
}

impl Open {
    pub(super) fn of(analysis: &Analysis<'_>, files: &[FileId]) -> Self {
        let mut open = Self::default();
        for (awaited, renamed) in
            analysis.map_files(files, |&it| it, |view, _, &it| (awaited_in(view, it), renamed_in(view, it)))
        {
            open.renamed.extend(renamed);
            for Awaited { name, symbol, sign, is_rare } in awaited {
                let wait = open.signs.entry((symbol, sign)).or_default();
                let Some(name) = name else { continue };
                let position = *open.positions.entry(name).or_insert(open.counts.len());
                open.counts.resize_with(open.positions.len(), Count::default);
                wait.counts.push((position, is_rare));
                open.count(position, is_rare).fetch_add(1, Ordering::Relaxed);
            }
        }
        open
    }

    pub(super) fn see(&self, symbol: Symbol, sign: Sign) {
        if let Some(Wait { is_seen, counts }) = self.signs.get(&(symbol, sign))
            && !is_seen.swap(true, Ordering::Relaxed)
        {
            counts.iter().for_each(|&(position, is_rare)| {
                _ = self.count(position, is_rare).fetch_sub(1, Ordering::Relaxed)
            });
        }
    }

    /// Only ever true of the symbols that can be listed, of their owners, their bases and their overriders.
    pub(super) fn has_seen(&self, symbol: Symbol, sign: Sign) -> bool {
        self.signs.get(&(symbol, sign)).is_some_and(|it| it.is_seen.load(Ordering::Relaxed))
    }

    pub(super) fn matters(&self, view: &View<'_>, file: FileId, reference: &Reference, name: &str) -> bool {
        let is_awaited = |&position: &usize| {
            let has_any = |is_rare| self.count(position, is_rare).load(Ordering::Relaxed) > 0;
            has_any(false) || has_any(true) && may_take_whole(view, file, reference)
        };
        // A token that does not spell its target, or spells it another way, may lead anywhere.
        reference.form != Form::Plain
            || self.renamed.contains(name)
            || self.positions.get(name).is_some_and(is_awaited)
    }

    fn count(&self, position: usize, is_rare: bool) -> &AtomicUsize {
        let Count { common, rare } = &self.counts[position];
        if is_rare { rare } else { common }
    }
}

fn awaited_in(view: &View<'_>, file: FileId) -> Vec<Awaited> {
    let (facts, mut found) = (view.facts(file), Vec::new());
    let is_test = Category::of_path(view, file) == Category::Test;
    for (id, definition) in facts.definitions() {
        // A use of a generated member counts for the written one.
        let symbol = Symbol { file, id: definition.stands_for.unwrap_or(id) };
        let written = &facts[symbol.id];
        if !facts.is_symbol(symbol.id) {
            continue;
        }
        let mut add = |sign, is_awaited: bool, is_rare| {
            let name = is_awaited.then(|| facts[definition.name].to_owned());
            found.push(Awaited { name, symbol, sign, is_rare });
        };
        // These are never listed, but a use of one stands for what it overrides.
        let is_unlisted = is_test || written.flags.contains(Flags::OVERRIDE) && !written.kind.is_class();
        if written.kind != Kind::Constructor {
            add(Sign::Used, !is_unlisted, false);
        }
        if !is_test && stands_alone(written) && holder(view, symbol).is_some() {
            add(Sign::UsedOutsideOwner, true, false);
        }
        if written.kind.is_class() {
            add(Sign::TakenWhole, true, is_test || !data::is_enum(view, symbol));
        }
    }
    found
}

fn renamed_in(view: &View<'_>, file: FileId) -> Vec<String> {
    let facts = view.facts(file);
    let renames = |id: DefId| {
        let definition = &facts[id];
        let forwards = definition.kind == Kind::Alias || definition.flags.contains(Flags::FORWARDS);
        facts.template(id).is_some()
            || forwards && definition.value.and_then(|it| facts.last_name(it)) != Some(definition.name)
    };
    facts.definitions().filter(|&(id, _)| renames(id)).map(|(_, it)| facts[it.name].to_owned()).collect()
}
