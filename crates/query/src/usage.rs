//! Sorting the occurrences of a name into those of some symbols and the rest.
//!
//! The symbols asked about are the *subjects*. Each occurrence gets exactly one verdict.

use std::collections::BTreeSet;

use crowfly_facts::{Expr, FileFacts, Kind, Reference, Role};
use crowfly_resolve::{Certainty, FileId, Resolution, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::hits::{self, Hit, HitKind, Mention, Reach};
use crate::inquiry::Inquiry;

/// A token in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Site {
    pub(crate) file: FileId,
    pub(crate) offset: u32,
}

/// A reference to a subject.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Use {
    pub(crate) site: Site,
    pub(crate) role: Role,
    /// The overridden member that the reference names, through which it may arrive at the subject.
    pub(crate) via: Option<Symbol>,
}

/// What an occurrence belongs to, if not to a subject.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Other {
    Symbol(Symbol),
    Local,
    /// A library or the language.
    External,
    Module,
    /// Not known, except that it cannot be a subject.
    Unresolved,
}

/// Every occurrence of the subjects' names. Each list is in the order of places.
#[derive(Default)]
pub(crate) struct Usage {
    /// The proven references of each subject.
    pub(crate) exact: Vec<Vec<Use>>,
    pub(crate) possible: Vec<Use>,
    pub(crate) definitions: Vec<Site>,
    pub(crate) mentions: Vec<(Site, Mention)>,
    pub(crate) others: Vec<(Site, Other)>,
}

/// Finds occurrences, searching for each word once however many symbols it is asked about.
pub(crate) struct Search<'i, 'a> {
    inquiry: &'i Inquiry<'a>,
    reach: Reach,
    hits: FxHashMap<(String, Reach), Vec<Hit<'a>>>,
}

impl<'i, 'a> Search<'i, 'a> {
    pub(crate) fn new(inquiry: &'i Inquiry<'a>, reach: Reach) -> Self {
        Self { inquiry, reach, hits: FxHashMap::default() }
    }

    /// Searches for the words of many symbols in one pass over the files, which is quicker than one by one.
    pub(crate) fn prepare(&mut self, symbols: &[Symbol]) -> BTreeSet<(String, Reach)> {
        let inquiry = self.inquiry;
        let names: BTreeSet<&str> = symbols.iter().map(|&symbol| inquiry.view.spelled_name(symbol)).collect();
        let spellings = symbols.iter().flat_map(|&it| inquiry.resolver.spellings(it));
        // Only a subject's own name is accounted for in full. Its other spellings add references.
        let others =
            spellings.filter(|word| !names.contains(word.as_str())).map(|word| (word, Reach::References));
        let words: BTreeSet<_> =
            names.iter().map(|&name| (name.to_owned(), self.reach)).chain(others).collect();
        let missing: Vec<_> = words.iter().filter(|word| !self.hits.contains_key(*word)).cloned().collect();
        let found = hits::find(inquiry, &missing);
        self.hits.extend(missing.into_iter().zip(found));
        words
    }

    pub(crate) fn usage(&mut self, symbols: &[Symbol]) -> Usage {
        let subjects = Subjects::new(self.inquiry, symbols);
        let mut usage = Usage { exact: vec![Vec::new(); symbols.len()], ..Usage::default() };
        for word in self.prepare(symbols) {
            self.hits[&word]
                .iter()
                .for_each(|hit| subjects.judge(hit, word.1 == Reach::Everything, &mut usage));
        }
        for uses in usage.exact.iter_mut().chain([&mut usage.possible]) {
            uses.sort_by_key(|it| it.site);
        }
        usage.mentions.sort_unstable_by_key(|&(site, kind)| (kind, site));
        usage
    }
}

/// Whether the receiver's own type chooses what runs. `super.save()` and an import name it outright.
pub(crate) fn is_dispatched(facts: &FileFacts, reference: &Reference) -> bool {
    match facts[reference.expression] {
        Expr::Member { base, .. } if matches!(facts[base], Expr::Super(_)) => false,
        _ => reference.role != Role::Import,
    }
}

struct Subjects<'i, 'a> {
    inquiry: &'i Inquiry<'a>,
    /// The position of the subject that each place belongs to.
    places: FxHashMap<Symbol, usize>,
    tokens: FxHashSet<Site>,
    overridden: FxHashSet<Symbol>,
}

impl<'i, 'a> Subjects<'i, 'a> {
    fn new(inquiry: &'i Inquiry<'a>, symbols: &[Symbol]) -> Self {
        let resolver = &inquiry.resolver;
        let (mut places, mut overridden) = (FxHashMap::default(), FxHashSet::default());
        for (position, &symbol) in symbols.iter().enumerate() {
            places.extend(resolver.places(symbol).into_iter().chain([symbol]).map(|place| (place, position)));
            if inquiry.view.definition(symbol).kind != Kind::Constructor {
                overridden.extend(resolver.overridden(symbol).into_iter().flat_map(|it| resolver.places(it)));
            }
        }
        let token =
            |&place: &Symbol| Site { file: place.file, offset: inquiry.view.definition(place).offset };
        Self { inquiry, tokens: places.keys().map(token).collect(), places, overridden }
    }

    fn judge(&self, hit: &Hit<'_>, account_for_others: bool, usage: &mut Usage) {
        let site = Site { file: hit.file, offset: hit.offset };
        let (definition, references) = match &hit.kind {
            HitKind::Mention(kind) => return usage.mentions.push((site, *kind)),
            HitKind::Token { definition, references } => (definition, references),
        };
        let uses = || references.iter().filter(|(_, resolution)| !resolution.defines);
        let mut is_exact = false;
        for (reference, resolution) in uses().filter(|(_, it)| it.certainty.is_proven()) {
            for &subject in resolution.targets.iter().filter_map(|target| self.places.get(target)) {
                if usage.exact[subject].last().is_none_or(|last| last.site != site) {
                    usage.exact[subject].push(Use { site, role: reference.role, via: None });
                }
                is_exact = true;
            }
        }
        if is_exact {
            return;
        }
        if self.tokens.contains(&site) {
            usage.definitions.push(site);
        } else if let Some(possible) = uses().find_map(|(it, resolution)| self.possible(site, it, resolution))
        {
            usage.possible.push(possible);
        } else if account_for_others {
            let defined = definition.map(|id| Symbol { file: hit.file, id });
            usage.others.push((site, self.other(defined, references.first().map(|(_, it)| it))));
        }
    }

    fn possible(&self, site: Site, reference: &Reference, resolution: &Resolution) -> Option<Use> {
        let is_guess = resolution.certainty == Certainty::Possible;
        let candidates = if is_guess { &resolution.targets } else { &resolution.also_possible };
        if candidates.iter().any(|it| self.places.contains_key(it)) {
            return Some(Use { site, role: reference.role, via: None });
        }
        let via = *resolution.targets.iter().chain(&**candidates).find(|it| self.overridden.contains(it))?;
        is_dispatched(self.inquiry.view.facts(site.file), reference).then(|| Use {
            site,
            role: reference.role,
            via: (!is_guess).then_some(via),
        })
    }

    fn other(&self, defined: Option<Symbol>, resolution: Option<&Resolution>) -> Other {
        let view = self.inquiry.view;
        let owner = match resolution.map(|it| (it.certainty, it.targets.first())) {
            Some((Certainty::External, _)) => return Other::External,
            Some((Certainty::Possible, _)) => return Other::Unresolved,
            Some((_, None)) => return Other::Module,
            Some((_, Some(&target))) => Some(target),
            None => defined,
        };
        owner.filter(|it| view.facts(it.file).is_symbol(it.id)).map_or(Other::Local, Other::Symbol)
    }
}
