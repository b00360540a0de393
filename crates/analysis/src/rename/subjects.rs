//! The symbols that take a new name together, and the words that spell them.
//!
//! They are the family, and whatever shares a token with it. `shape.area` on a union means the `area` of
//! each arm, and a literal's key both defines a field and fills one. Such a token has room for one name.

use std::collections::BTreeSet;

use crowfly_facts::{Expr, Kind, Span};
use crowfly_resolve::{FileId, Symbol};
use heck::ToKebabCase;
use rustc_hash::{FxHashMap, FxHashSet};

use super::refusal::{is_a_librarys, is_fixed};
use super::tokens::Token;
use super::{Cause, Edit, expansions, lookalikes, naming, properties};
use crate::family::spelling::respelled;
use crate::family::{self, Member, Tie};
use crate::usages::{self, Finder, Usages};
use crate::{Analysis, Site, View};

/// A symbol that takes a new name.
#[derive(Clone, Debug)]
pub struct Subject {
    /// The symbol.
    pub symbol: Symbol,
    /// Its name now.
    pub old: String,
    /// Its name afterwards.
    pub new: String,
    /// Why it is renamed.
    pub bond: Bond,
}

/// Why a symbol is renamed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bond {
    /// It is of the family.
    Family(Tie),
    /// One token means both it and another subject.
    SharedToken,
    /// Its type is given where a subject's is expected, or the other way round.
    SameShape,
}

#[derive(Clone, Default)]
pub(super) struct Subjects {
    pub(super) all: Vec<Subject>,
    pub(super) kept: Vec<Symbol>,
    /// How many files were not searched for types that stand in.
    pub(super) unsearched: usize,
    places: FxHashSet<Symbol>,
    /// That search is too costly to repeat for each symbol that is only offered.
    seeks_meetings: bool,
    /// Each word that spells a subject, with what it becomes.
    words: FxHashMap<String, String>,
    /// The same for the properties that Kotlin makes of accessors.
    properties: FxHashMap<String, String>,
    /// Where all subjects are local: the declarations outside which no text means them.
    homes: Option<Vec<(FileId, Span)>>,
}

impl Subjects {
    /// The usages are those of the subjects, in their order.
    pub(super) fn gather<'a>(
        analysis: &Analysis<'a>,
        finder: &mut Finder<'_, 'a>,
        symbols: &[Symbol],
        new: &str,
    ) -> (Self, Usages) {
        let mut subjects = Self { seeks_meetings: true, ..Self::default() };
        for &symbol in symbols {
            subjects.add(analysis, symbol, new, Bond::Family(Tie::Itself));
        }
        symbols.iter().for_each(|&symbol| subjects.add_family(analysis, symbol, new));
        subjects.complete(analysis, finder)
    }

    /// The subjects of renaming another symbol too, which spells the name of the first in some way.
    pub(super) fn beside<'a>(
        &self,
        analysis: &Analysis<'a>,
        finder: &mut Finder<'_, 'a>,
        symbol: Symbol,
    ) -> Option<(Self, Usages)> {
        let (first, mut subjects) = (self.all.first()?, Self::default());
        let new = respelled(analysis.view.name(symbol), &first.old, &first.new)?;
        subjects.add(analysis, symbol, &new, Bond::Family(Tie::Itself));
        subjects.add_family(analysis, symbol, &new);
        Some(subjects.complete(analysis, finder))
    }

    /// Both sets, as one token may mean a subject of each.
    pub(super) fn and(&self, other: &Self) -> Self {
        let mut both = self.clone();
        both.all.extend(other.all.iter().cloned());
        both.places.extend(&other.places);
        both.words.extend(other.words.clone());
        both.properties.extend(other.properties.clone());
        both
    }

    /// Adds whatever shares a token with a subject, until nothing more does.
    fn complete<'a>(mut self, analysis: &Analysis<'a>, finder: &mut Finder<'_, 'a>) -> (Self, Usages) {
        let view = analysis.view;
        let (mut visited, mut meetings) = (BTreeSet::new(), None);
        loop {
            let count = self.all.len();
            let mut usages = finder.find(&Vec::from_iter(self.all.iter().map(|it| it.symbol)));
            expansions::sort_anew(analysis, &self, &mut usages);
            for site in self.sites(view, &usages) {
                if visited.contains(&site) {
                    continue;
                }
                let token = Token::at(analysis, site);
                // A token that means a subject on its only side has given all that it shares.
                visited.extend(token.is_wholly_subject(&self).then_some(site));
                for sharer in token.sharers(view, &self) {
                    self.join(analysis, analysis.canonical(sharer), Bond::SharedToken);
                }
            }
            if self.all.len() == count && self.seeks_meetings {
                let (found, unsearched) =
                    meetings.get_or_insert_with(|| lookalikes::meetings(analysis, &self));
                self.unsearched = *unsearched;
                for meeting in found {
                    if meeting.iter().any(|&it| self.has(it)) {
                        meeting.iter().for_each(|&it| self.join(analysis, it, Bond::SameShape));
                    }
                }
            }
            if self.all.len() == count {
                self.homes = self.all.iter().map(|it| home(view, it.symbol)).collect();
                return (self, usages);
            }
        }
    }

    /// Adds a symbol that spells a subject's word, with its family.
    fn join(&mut self, analysis: &Analysis<'_>, symbol: Symbol, bond: Bond) {
        let word = analysis.view.spelled_name(symbol);
        if !self.has(symbol)
            && let Some(new) = self.new_word(word).map(str::to_owned).or_else(|| self.by_property(word))
        {
            self.add(analysis, symbol, &new, bond);
            self.add_family(analysis, symbol, &new);
        }
    }

    fn add_family(&mut self, analysis: &Analysis<'_>, head: Symbol, new: &str) {
        let (view, old) = (analysis.view, analysis.view.spelled_name(head));
        let members = family::of(analysis, head).members;
        let is_an_accessor = |symbol| members.contains(&Member { symbol, tie: Tie::Accessor });
        // An accessor that answers for something else has its name from there, and so have its overrides.
        let is_bound = |accessor: Symbol| {
            is_fixed(analysis, accessor)
                || is_a_librarys(analysis, accessor)
                || analysis.overridden(accessor).into_iter().any(|it| !is_an_accessor(analysis.canonical(it)))
        };
        let accessors = members.iter().filter(|it| it.tie == Tie::Accessor).map(|it| it.symbol);
        let bound = Vec::from_iter(accessors.filter(|&it| is_bound(it)).map(|it| view.name(it)));
        let head_new = new;
        for arm in other_arms(view, head) {
            self.add(analysis, arm, new, Bond::SharedToken);
        }
        for &Member { symbol, tie } in &members[1..] {
            if matches!(tie, Tie::Copy | Tie::Column | Tie::Stored) {
                // diesel's derives find a column of `table!` by the field's name, so all its rows must agree.
                let is_rust = |it: Symbol| view.snapshot.language(it.file) == Some("rust");
                if is_rust(head) && is_rust(symbol) {
                    self.join(analysis, symbol, Bond::Family(tie));
                }
                continue;
            }
            let word = view.spelled_name(symbol);
            let is_unspelled = tie == Tie::Constructor && view.definition(symbol).kind != Kind::Constructor;
            let mut namesakes = members.iter().filter(|it| tie == Tie::Query && view.name(it.symbol) == word);
            let derived =
                namesakes.find_map(|it| super::queries::derived_name(analysis, it.symbol, head, new));
            let is_other_case = tie == Tie::Override && word != old && word.eq_ignore_ascii_case(old);
            let recased = self.new_word(word).filter(|_| is_other_case).map(str::to_owned);
            let spelled = derived.or(recased).or_else(|| respelled(word, old, new));
            let spelled = spelled.or_else(|| self.by_property(word).filter(|_| tie == Tie::Override));
            let Some(new) = spelled.filter(|it| it != word && !is_unspelled) else {
                continue;
            };
            let is_kept = match tie {
                // The field may take the name that its getter or its parameter would.
                Tie::Accessor | Tie::Parameter if word != old && new == head_new => true,
                Tie::Accessor => bound.contains(&word),
                Tie::Parameter => !is_private_to_its_assignment(analysis, symbol),
                _ => false,
            };
            if is_kept || naming(view, symbol.file).is_some_and(|it| it.is_keyword(&new) && word != old) {
                self.kept.push(symbol);
            } else if tie != Tie::Constructor || word == old {
                self.add(analysis, symbol, &new, Bond::Family(tie));
            }
        }
    }

    fn add(&mut self, analysis: &Analysis<'_>, symbol: Symbol, new: &str, bond: Bond) {
        if self.places.contains(&symbol) {
            return;
        }
        let (view, old) = (analysis.view, analysis.view.spelled_name(symbol));
        self.kept.retain(|&it| it != symbol);
        self.all.push(Subject { symbol, old: old.to_owned(), new: new.to_owned(), bond });
        self.words.entry(old.to_owned()).or_insert_with(|| new.to_owned());
        self.properties.extend(properties::of(view, symbol, old).zip(properties::of(view, symbol, new)));
        // PHP's uses may write the name in another case.
        if view.snapshot.language(symbol.file) == Some("php") {
            for word in analysis.spellings(symbol).into_iter().filter(|it| it.eq_ignore_ascii_case(old)) {
                self.words.entry(word).or_insert_with(|| new.to_owned());
            }
        }
        for place in
            analysis.resolver.places(symbol).into_iter().chain([symbol]).filter(|&it| view.is_ours(it))
        {
            self.places.insert(place);
            let facts = view.facts(place.file);
            for (id, generated) in facts.definitions().filter(|(_, it)| it.stands_for == Some(place.id)) {
                self.places.insert(Symbol { id, ..place });
                let word = facts[generated.name].rsplit(' ').next().unwrap_or_default();
                if let Some(new) = respelled(word, old, new).filter(|it| it != word) {
                    self.words.entry(word.to_owned()).or_insert(new);
                }
            }
        }
    }

    /// Whether it is a place of a subject.
    pub(super) fn has(&self, place: Symbol) -> bool {
        self.places.contains(&place)
    }

    /// The tokens that define a subject, use one or may use one, by place.
    pub(super) fn sites(&self, view: &View<'_>, usages: &Usages) -> BTreeSet<Site> {
        usages.uses().map(|it| it.site).chain(self.places.iter().map(|&it| view.site_of(it))).collect()
    }

    /// What a word becomes. An alias of a subject is no such word, and stays.
    pub(super) fn new_word(&self, word: &str) -> Option<&str> {
        self.words.get(word).map(String::as_str)
    }

    /// What the property becomes that Kotlin makes of an accessor.
    pub(super) fn new_property(&self, word: &str) -> Option<&str> {
        self.properties.get(word).map(String::as_str)
    }

    /// What a word becomes that spells such a property, as its other accessor does.
    fn by_property(&self, word: &str) -> Option<String> {
        self.properties.iter().filter_map(|(old, new)| respelled(word, old, new)).min()
    }

    /// What a word with hyphens becomes.
    pub(super) fn new_kebab_word(&self, word: &str) -> Option<String> {
        self.all.iter().find(|it| it.old.to_kebab_case() == word).map(|it| it.new.to_kebab_case())
    }

    /// The old words and the new ones.
    pub(super) fn every_word(&self) -> impl Iterator<Item = (&str, &str)> {
        self.words.iter().map(|(old, new)| (old.as_str(), new.as_str()))
    }

    /// The words of generated members, whose mentions the search for usages does not give.
    pub(super) fn generated_words(&self) -> impl Iterator<Item = &str> {
        self.words.keys().map(String::as_str).filter(|&word| !self.all.iter().any(|it| it.old == word))
    }

    /// The edit of whichever word starts at a site.
    pub(super) fn word_edit(&self, view: &View<'_>, site: Site) -> Option<Edit> {
        let rest = view.source(site.file).text.get(site.offset as usize..)?;
        let (old, new) =
            self.every_word().filter(|(old, _)| rest.starts_with(old)).max_by_key(|it| it.0.len())?;
        let span = Span::new(site.offset, site.offset + old.len() as u32);
        Some(Edit { site, span, text: new.to_owned(), cause: Cause::Included })
    }

    /// Whether a word at a site could be about a subject. Few are about a local.
    pub(super) fn is_in_reach(&self, site: Site) -> bool {
        let holds = |&(file, span): &(FileId, Span)| file == site.file && span.contains(site.offset);
        self.homes.as_ref().is_none_or(|homes| homes.iter().any(holds))
    }

    /// Whether a site is the keyword of a call that is not followed, and that may run a function whose
    /// parameter is a subject.
    pub(super) fn may_be_keyword(&self, analysis: &Analysis<'_>, site: Site) -> bool {
        let (view, facts) = (analysis.view, analysis.view.facts(site.file));
        let token = Token::at(analysis, site);
        let calls = token.references.iter().filter(|(_, it)| !it.resolution.certainty.is_proven());
        let mut calls = calls.filter_map(|(it, _)| match facts[it.expression] {
            Expr::Keyword { call, .. } => Some(call),
            _ => None,
        });
        let Some(call) = calls.next() else { return false };
        let Some(callee) = facts.references.iter().find(|it| it.call == Some(call)) else { return false };
        let resolution = analysis.resolver.resolve(site.file, callee);
        resolution.targets.iter().chain(&*resolution.also_possible).any(|&function| {
            let parameters = &view.facts(function.file)[view.definition(function).parameters];
            parameters.iter().any(|&id| self.has(Symbol { id, ..function }))
        })
    }
}

/// The members of its name in the other arms of a union of type literals, which may be told apart by it.
fn other_arms(view: &View<'_>, member: Symbol) -> Vec<Symbol> {
    let (facts, definition) = (view.facts(member.file), view.definition(member));
    let Some(holder) = facts.member_of(member.id).filter(|_| definition.declared.is_some()) else {
        return Vec::new();
    };
    let unions = facts.expressions().filter_map(|(_, it)| match *it {
        Expr::Union(arms) if facts[arms].iter().any(|&arm| facts[arm] == Expr::Definition(holder)) => {
            Some(&facts[arms])
        }
        _ => None,
    });
    let scopes = unions.flatten().filter_map(|&arm| match facts[arm] {
        Expr::Definition(id) if facts[id].kind == Kind::Object && facts[holder].kind == Kind::Object => {
            facts[id].members
        }
        _ => None,
    });
    scopes.flat_map(|it| facts.named_in(it, definition.name)).map(|&id| Symbol { id, ..member }).collect()
}

/// The declaration that holds a local, with its doc comment. None for any other symbol.
fn home(view: &View<'_>, symbol: Symbol) -> Option<(FileId, Span)> {
    let facts = view.facts(symbol.file);
    if facts.is_symbol(symbol.id) {
        return None;
    }
    let Some(owner) = view.enclosing(view.site_of(symbol)).map(|it| view.definition(it)) else {
        return Some((symbol.file, Span::new(0, u32::MAX)));
    };
    let start = if owner.doc.is_empty() { owner.span.start } else { owner.doc.start.min(owner.span.start) };
    Some((symbol.file, Span::new(start, owner.span.end)))
}

/// Whether a parameter does nothing but go into its field, and no caller can name it unseen.
fn is_private_to_its_assignment(analysis: &Analysis<'_>, parameter: Symbol) -> bool {
    let view = analysis.view;
    let is_dynamic =
        crowfly_resolve::Project::rules(view.snapshot, parameter.file).is_some_and(|it| it.dialect().dynamic);
    let takes_keywords = naming(view, parameter.file).is_some_and(|it| it.has_keyword_arguments);
    !(is_dynamic && takes_keywords)
        && usages::find(analysis, &[parameter], usages::Options::default()).uses().count() == 1
}
