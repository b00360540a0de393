//! Deciding which list a hit belongs in.

use std::cell::RefCell;

use crowfly_facts::{Expr, FileFacts, Kind, Reference, Role};
use crowfly_resolve::{Certainty, Resolution, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

use super::columns::Columns;
use super::hits::{Hit, HitKind, Word};
use super::{
    Estimate, Mention, MentionKind, Other, Owner, Reason, RelatedDefinition, RelatedUse, Usages, Use,
    Verdict, relatives,
};
use crate::family::{Member, Tie};
use crate::{Analysis, Site};

/// Whether the receiver's own type chooses what runs. `super.save()` and an import name it outright.
pub(crate) fn is_dispatched(facts: &FileFacts, reference: &Reference) -> bool {
    match facts[reference.expression] {
        Expr::Member { base, .. } if matches!(facts[base], Expr::Super(_) | Expr::SuperAfter { .. }) => false,
        _ => reference.role != Role::Import,
    }
}

fn of_lookup(judged: &crowfly_resolve::Verdict) -> Estimate {
    if judged.is_likely { Estimate::Likely(Reason::Lookup) } else { Estimate::Open }
}

/// With more subjects than this, what the targets of the hits are overridden by is less to find than what they override.
pub(super) const MOST_SUBJECTS: usize = 64;
const LEAST_REMEMBERED: usize = 16;

/// How some targets lead to the subject at a position.
#[derive(Clone, Copy)]
enum Lead {
    Direct(usize),
    /// One of them is overridden by it.
    Through(Symbol, usize),
}

pub(super) struct Subjects<'i, 'a> {
    analysis: &'i Analysis<'a>,
    /// The position of the subject that each place belongs to.
    places: FxHashMap<Symbol, usize>,
    tokens: FxHashSet<Site>,
    /// What they override, each with the position of the first that does. None if that is asked from the other end.
    overridden: Option<FxHashMap<Symbol, usize>>,
    /// By the address of a long list of candidates, which many hits share.
    judged: RefCell<FxHashMap<*const Symbol, Option<Lead>>>,
    /// By each of their places.
    relatives: FxHashMap<Symbol, Member>,
    related_tokens: FxHashMap<Site, Member>,
    /// A subject that an installed package declares, if there is one.
    installed: Option<Symbol>,
    columns: Columns<'i, 'a>,
}

impl<'i, 'a> Subjects<'i, 'a> {
    pub(super) fn new(analysis: &'i Analysis<'a>, symbols: &[Symbol], members: &[Member]) -> Self {
        let resolver = &analysis.resolver;
        let (mut places, mut overridden) = (FxHashMap::default(), FxHashMap::default());
        let is_few = symbols.len() <= MOST_SUBJECTS || !members.is_empty();
        for (position, &symbol) in symbols.iter().enumerate() {
            places.extend(resolver.places(symbol).into_iter().chain([symbol]).map(|place| (place, position)));
            if is_few && analysis.view.definition(symbol).kind != Kind::Constructor {
                let bases = analysis.overridden(symbol).into_iter().flat_map(|it| resolver.places(it));
                bases.for_each(|it| _ = overridden.entry(it).or_insert(position));
            }
        }
        let (mut relatives, mut related_tokens) = (FxHashMap::default(), FxHashMap::default());
        for &member in members {
            for place in resolver.places(member.symbol).into_iter().chain([member.symbol]) {
                relatives.insert(place, member);
                if analysis.view.definition(place).kind != Kind::Parameter {
                    related_tokens.insert(analysis.view.site_of(place), member);
                }
            }
        }
        // A call through an interface may arrive at an accessor.
        let accessors = members.iter().filter(|it| it.tie == Tie::Accessor);
        let bases =
            accessors.flat_map(|it| analysis.overridden(it.symbol)).flat_map(|it| resolver.places(it));
        overridden.extend(bases.filter(|it| !relatives.contains_key(it)).map(|it| (it, 0)));
        Self {
            analysis,
            relatives,
            related_tokens,
            tokens: places.keys().map(|&place| analysis.view.site_of(place)).collect(),
            places,
            overridden: is_few.then_some(overridden),
            judged: RefCell::default(),
            columns: Columns::new(analysis, symbols, members),
            installed: symbols.iter().copied().find(|&it| analysis.view.is_installed(it)),
        }
    }

    pub(super) fn judge(&self, word: &Word, hit: &Hit, usages: &mut Usages) {
        let site = hit.site;
        let (definition, references) = match &hit.kind {
            HitKind::Mention(kind) => return usages.mentions.push(Mention { site, kind: *kind }),
            HitKind::Token { definition, references } => (definition, references),
        };
        let uses = || references.iter().filter(|(_, it)| !it.resolution.defines);
        let mut is_exact = false;
        for (reference, proven) in uses().filter(|(_, it)| it.resolution.certainty != Certainty::Possible) {
            for &subject in proven.resolution.targets.iter().filter_map(|target| self.places.get(target)) {
                if usages.exact[subject].last().is_none_or(|last| last.site != site) {
                    usages.exact[subject].push(Use::exact(site, reference.role));
                }
                is_exact = true;
            }
        }
        if is_exact {
            return;
        }
        if self.tokens.contains(&site) {
            usages.definitions.push(site);
        } else if let Some((possible, subject)) =
            uses().find_map(|(it, judged)| self.possible(site, it, judged))
        {
            usages.first_subjects.extend(self.overridden.is_none().then_some((site, subject)));
            usages.possible.push(possible);
        } else if let Some((related, judged)) =
            uses().find_map(|(it, judged)| Some((self.related(site, it, &judged.resolution)?, judged)))
        {
            if judged.resolution.certainty.is_proven() {
                usages.related.push(related);
            } else {
                let (role, estimate) = (related.role, of_lookup(judged));
                usages.possible.push(Use { site, role, verdict: Verdict::Possible, estimate });
            }
        } else if let Some(&relative) = self.related_tokens.get(&site).filter(|_| word.accounting) {
            if relatives::role_of_definition(relative).is_none() {
                usages.related_definitions.push(RelatedDefinition { site, relative });
            }
        } else if word.accounting {
            let defined = definition.map(|id| Symbol { file: site.file, id });
            let mut targets = references.iter().flat_map(|(_, it)| it.resolution.targets.iter().copied());
            if defined.is_some_and(|it| self.columns.may_store(it))
                || targets.any(|it| self.columns.may_store(it))
            {
                return usages.mentions.push(Mention { site, kind: MentionKind::Text });
            }
            usages.others.push(Other {
                site,
                owner: self.owner(defined, references.first().map(|(_, it)| &it.resolution)),
            });
        }
    }

    /// The definitions of relatives that are places to look at, though they need not spell a subject's name.
    pub(super) fn defining_uses(&self) -> impl Iterator<Item = RelatedUse> {
        let included = self.related_tokens.iter().filter(|(site, _)| self.analysis.includes(site.file));
        included.filter_map(|(&site, &relative)| {
            Some(RelatedUse { site, role: relatives::role_of_definition(relative)?, relative })
        })
    }

    /// With the position of a subject that it may lead to.
    fn possible(
        &self,
        site: Site,
        reference: &Reference,
        judged: &crowfly_resolve::Verdict,
    ) -> Option<(Use, usize)> {
        let resolution = &judged.resolution;
        let is_guess = resolution.certainty == Certainty::Possible;
        let of_candidates = self.lead(if is_guess { &resolution.targets } else { &resolution.also_possible });
        let may_mean = |it| crate::libraries::may_mean(self.analysis.view, it, site.file, reference, judged);
        let usage = |verdict, estimate| Use { site, role: reference.role, verdict, estimate };
        match of_candidates {
            Some(Lead::Direct(subject)) => {
                return Some((usage(Verdict::Possible, of_lookup(judged)), subject));
            }
            _ if self.installed.is_some_and(may_mean) => {
                return Some((usage(Verdict::Possible, of_lookup(judged)), 0));
            }
            _ => {}
        }
        let of_targets = if is_guess { None } else { self.through(&resolution.targets) };
        let Lead::Through(via, subject) = of_targets.or(of_candidates)? else { return None };
        let verdict = if is_guess { Verdict::Possible } else { Verdict::Via(via) };
        is_dispatched(self.analysis.view.facts(site.file), reference)
            .then_some((usage(verdict, Estimate::Open), subject))
    }

    fn lead(&self, targets: &[Symbol]) -> Option<Lead> {
        let find = || {
            targets
                .iter()
                .filter_map(|it| self.places.get(it))
                .min()
                .map(|&it| Lead::Direct(it))
                .or_else(|| self.through(targets))
        };
        if targets.len() < LEAST_REMEMBERED {
            return find();
        }
        *self.judged.borrow_mut().entry(targets.as_ptr()).or_insert_with(find)
    }

    fn through(&self, targets: &[Symbol]) -> Option<Lead> {
        let first = |members: Vec<Symbol>| members.iter().filter_map(|it| self.places.get(it)).min().copied();
        targets.iter().find_map(|&target| {
            let subject = match &self.overridden {
                Some(overridden) => overridden.get(&target).copied(),
                None => first(self.analysis.overriders(target)),
            };
            let subject =
                subject.or_else(|| first(crate::libraries::implementations(self.analysis, target)))?;
            Some(Lead::Through(target, subject))
        })
    }

    fn related(&self, site: Site, reference: &Reference, resolution: &Resolution) -> Option<RelatedUse> {
        let relative = *resolution.targets.iter().find_map(|it| self.relatives.get(it))?;
        let role = relatives::role(self.analysis.view, site.file, reference, relative)?;
        Some(RelatedUse { site, role, relative })
    }

    fn owner(&self, defined: Option<Symbol>, resolution: Option<&Resolution>) -> Owner {
        let view = self.analysis.view;
        let owner = match resolution.map(|it| (it.certainty, it.targets.first())) {
            // A literal's key that fills nothing is a symbol of its own.
            Some((Certainty::External, None)) if defined.is_some() => defined,
            Some((Certainty::External, _)) => return Owner::External,
            Some((Certainty::Possible, _)) => return Owner::Unresolved,
            Some((_, None)) => return Owner::Module,
            Some((_, Some(&target))) => Some(target),
            None => defined,
        };
        owner.filter(|it| view.facts(it.file).is_symbol(it.id)).map_or(Owner::Local, Owner::Symbol)
    }
}
