//! Where are some symbols used, and what is every other occurrence of their names?
//!
//! The symbols asked about are the *subjects*. Their names and other spellings are looked up in the
//! index, and each *hit* is resolved and lands in exactly one list of [`Usages`]. Symbols that belong
//! together are best asked about together: a hit is then *other* only if it is none of them.

mod columns;
mod concordance;
mod contexts;
mod estimates;
mod hits;
mod likelihood;
mod longer_names;
mod migrations;
mod relatives;
mod verdicts;
mod wire;

use std::cmp::Reverse;
use std::collections::BTreeSet;

use crowfly_facts::{Kind, Role};
pub use crowfly_resolve::untyped::{Estimate, Origin, Reason};
use crowfly_resolve::{FileId, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::contexts::{Context, context_at};
pub(crate) use self::estimates::{estimate, estimates_at};
use self::hits::{Hit, HitKind, Word};
pub use self::likelihood::{Likelihood, Rank, Ranking};
pub use self::longer_names::commonest_names;
pub use self::relatives::{RelatedDefinition, RelatedUse};
use self::verdicts::Subjects;
pub(crate) use self::verdicts::is_dispatched;
use crate::family::Member;
use crate::links::{self, Link};
use crate::{Analysis, Site, View};

/// What to look for. The default is every use, by place, without reading any text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// Whether to account for every whole-word hit of the subjects' names. Without this,
    /// [`Usages::definitions`] is incomplete, and there are no mentions and no others.
    pub accounting: bool,
    /// Leaves out the uses in any other role.
    pub role: Option<Role>,
    /// Whether possible uses are [estimated](Estimate), and ordered by how likely they are, before their place.
    pub likeliest_first: bool,
}

impl Options {
    /// Every use, and what each other hit is.
    pub const ACCOUNTING: Self = Self { accounting: true, role: None, likeliest_first: false };
}

/// How sure it is that a reference leads to a symbol, surest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// It is proven.
    Exact,
    /// It is proven to name this member, which the symbol overrides.
    Via(Symbol),
    /// Its target is not known, and the symbol is a candidate.
    Possible,
}

impl Verdict {
    /// The overridden member, if the reference leads through one.
    pub fn via(self) -> Option<Symbol> {
        if let Self::Via(base) = self { Some(base) } else { None }
    }
}

/// A reference that leads, or may lead, to a subject.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Use {
    /// Its token, which may spell an alias or an accessor instead of the subject's name.
    pub site: Site,
    /// What it does with the subject.
    pub role: Role,
    /// How sure that is.
    pub verdict: Verdict,
    /// What speaks for or against the subject, if it is only possible.
    pub estimate: Estimate,
}

impl Use {
    pub(crate) fn exact(site: Site, role: Role) -> Self {
        Self { site, role, verdict: Verdict::Exact, estimate: Estimate::Open }
    }
}

/// A hit that is no identifier of that spelling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mention {
    /// Where the word starts.
    pub site: Site,
    /// What it stands in.
    pub kind: MentionKind,
}

impl Mention {
    /// Whether a program may get at a symbol of this name and kind through it. Query languages join the
    /// names of fields with two underscores, as in `order__amount__gt`.
    pub(crate) fn may_use(&self, view: &View<'_>, name: &str, kind: Kind) -> bool {
        let is_field_path = || {
            let (text, start) = (&view.source(self.site.file).text, self.site.offset as usize);
            let (before, after) = (text.get(..start).unwrap_or_default(), text.get(start + name.len()..));
            let (before, after) =
                (before.trim_end_matches("__"), after.unwrap_or_default().trim_start_matches("__"));
            !before.ends_with('_')
                && !after.starts_with('_')
                && (before.ends_with(char::is_alphanumeric) || after.starts_with(char::is_alphanumeric))
        };
        self.kind == MentionKind::Text && !view.is_in_specifier(self.site, name)
            || self.kind == MentionKind::LongerName && kind == Kind::Field && is_field_path()
    }
}

/// What a mention stands in, from the likeliest to matter to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MentionKind {
    /// A string, or a file that is not source.
    Text,
    /// Documentation or a build's own records, which no change can break.
    Prose,
    /// An old migration, in which a field is what it once was.
    Migration,
    /// A comment.
    Comment,
    /// A longer name, between its underscores.
    LongerName,
}

/// An identifier that has a subject's name and is none of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Other {
    /// Its token.
    pub site: Site,
    /// What it defines or refers to.
    pub owner: Owner,
}

/// What a hit belongs to, if not to a subject.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Owner {
    /// A namesake.
    Symbol(Symbol),
    /// Something within a function.
    Local,
    /// A library or the language.
    External,
    /// A whole module.
    Module,
    /// Not known, except that it cannot be a subject.
    Unresolved,
}

/// Every hit of the subjects' names. No limit applies. Lists are by place unless they say otherwise.
#[derive(Clone, Debug, Default)]
pub struct Usages {
    /// The proven uses of each subject, in the order in which the subjects were given.
    pub exact: Vec<Vec<Use>>,
    /// The uses that may lead to any of the subjects.
    pub possible: Vec<Use>,
    /// The tokens that define a subject, name by name.
    pub definitions: Vec<Site>,
    /// By kind, then by place.
    pub mentions: Vec<Mention>,
    /// What is not a subject, name by name.
    pub others: Vec<Other>,
    /// The subjects' relatives. This and the next two are filled only by [`Finder::find_with_families`].
    pub relatives: Vec<Member>,
    /// The proven uses of relatives that no other list has, by tie and then by place.
    pub related: Vec<RelatedUse>,
    /// The tokens of a subject's name that define a relative.
    pub related_definitions: Vec<RelatedDefinition>,
    /// The requests, events and jobs that arrive at a subject. Filled only by [`Self::add_links`].
    pub links: Vec<Link>,
    /// For each possible use, the position of the first subject that it may lead to.
    first_subjects: FxHashMap<Site, usize>,
}

impl Usages {
    /// Adds the links to some subjects. A token that is one is no longer a mere possible use.
    pub fn add_links(&mut self, analysis: &Analysis<'_>, subjects: &[Symbol]) {
        let proven =
            self.exact.iter().flatten().map(|it| it.site).chain(self.related.iter().map(|it| it.site));
        let proven = FxHashSet::from_iter(proven);
        self.links = subjects.iter().flat_map(|&it| links::to(analysis, it)).collect();
        self.links.retain(|it| !proven.contains(&it.site));
        let linked = FxHashSet::from_iter(self.links.iter().map(|it| it.site));
        self.possible.retain(|it| !linked.contains(&it.site));
    }

    /// The exact uses, then the possible ones.
    pub fn uses(&self) -> impl Iterator<Item = &Use> {
        self.exact.iter().flatten().chain(&self.possible)
    }
}

/// Finds the uses of some symbols in the files that the analysis includes.
pub fn find(analysis: &Analysis<'_>, subjects: &[Symbol], options: Options) -> Usages {
    Finder::new(analysis, options).find(subjects)
}

/// Where a word stands whole in the files that the analysis includes, whatever it means there.
pub fn whole_words(analysis: &Analysis<'_>, word: &str) -> Vec<Site> {
    let (view, mut sites) = (analysis.view, Vec::new());
    analysis.note_minified(word, None);
    for file in view.snapshot.files_that_may_contain(word).into_iter().filter(|&file| analysis.includes(file))
    {
        let whole = concordance::occurrences(&view.source(file).text, word).filter(|it| it.is_whole);
        sites.extend(whole.map(|it| Site { file, offset: it.offset }));
    }
    sites
}

pub(crate) fn has_whole_word(text: &str, word: &str) -> bool {
    concordance::occurrences(text, word).any(|it| it.is_whole)
}

/// The mentions of a word in one file.
pub(crate) fn mentions_in(analysis: &Analysis<'_>, file: FileId, word: &str) -> Vec<Mention> {
    let word = Word { text: word.to_owned(), accounting: true };
    let mention = |Hit { site, kind }| match kind {
        HitKind::Mention(kind) => Some(Mention { site, kind }),
        HitKind::Token { .. } => None,
    };
    let concordance = concordance::Concordance::new(analysis.view.facts(file), 1);
    hits::in_file(analysis.view, &analysis.resolver, file, &concordance, &word)
        .into_iter()
        .filter_map(mention)
        .collect()
}

/// [`find`] for several questions in a row. It searches for each word once, however many symbols have it.
pub struct Finder<'i, 'a> {
    analysis: &'i Analysis<'a>,
    options: Options,
    hits: FxHashMap<Word, Vec<Hit>>,
    /// Each member of a family needs those of all the others.
    spellings: FxHashMap<Symbol, Vec<String>>,
    work: usize,
}

/// Those of some symbols that have very many namesakes among them.
pub(crate) struct Crowds {
    by_name: FxHashMap<String, Vec<Symbol>>,
    shares: FxHashMap<Symbol, Usages>,
}

impl Crowds {
    pub(crate) fn among(view: &View<'_>, symbols: &[Symbol]) -> Self {
        let mut by_name: FxHashMap<String, Vec<Symbol>> = FxHashMap::default();
        symbols.iter().for_each(|&it| by_name.entry(view.name(it).to_owned()).or_default().push(it));
        by_name.retain(|_, crowd| crowd.len() > verdicts::MOST_SUBJECTS);
        Self { by_name, shares: FxHashMap::default() }
    }
}

impl<'i, 'a> Finder<'i, 'a> {
    /// Searches nothing yet.
    pub fn new(analysis: &'i Analysis<'a>, options: Options) -> Self {
        Self { analysis, options, hits: FxHashMap::default(), spellings: FxHashMap::default(), work: 0 }
    }

    /// The uses of some symbols.
    pub fn find(&mut self, symbols: &[Symbol]) -> Usages {
        self.find_with(symbols, Vec::new())
    }

    /// The uses of each of some symbols, as they are asked for. Among very many namesakes, a use that may lead to
    /// several is given to the first alone, as there would be as many uses again for each. Such a result is *shared*.
    pub(crate) fn find_one_of(&mut self, symbol: Symbol, crowds: &mut Crowds) -> (Usages, bool) {
        if let Some(crowd) = crowds.by_name.remove(self.analysis.view.name(symbol)) {
            let Usages { exact, possible, first_subjects, .. } = self.find(&crowd);
            let mut shares =
                Vec::from_iter(exact.into_iter().map(|it| Usages { exact: vec![it], ..Usages::default() }));
            possible
                .into_iter()
                .for_each(|it| shares[first_subjects.get(&it.site).map_or(0, |&it| it)].possible.push(it));
            crowds.shares.extend(crowd.into_iter().zip(shares));
        }
        crowds.shares.remove(&symbol).map_or_else(|| (self.find(&[symbol]), false), |it| (it, true))
    }

    /// The files that a search for a symbol's name would add to those that have been searched.
    pub(crate) fn files(&self, symbol: Symbol) -> Vec<FileId> {
        let word = Word {
            text: self.analysis.view.spelled_name(symbol).to_owned(),
            accounting: self.options.accounting,
        };
        if self.hits.contains_key(&word) {
            Vec::new()
        } else {
            self.analysis.view.snapshot.files_that_may_contain(&word.text)
        }
    }

    /// How many hits it has looked at.
    pub(crate) fn work(&self) -> usize {
        self.work
    }

    /// The uses of some symbols, with all that [changes together](crate::family) with them. A field's mentions include
    /// its other spellings.
    pub fn find_with_families(&mut self, symbols: &[Symbol]) -> Usages {
        let mut usages = self.find_with(symbols, relatives::of(self.analysis, symbols));
        if self.options.accounting {
            // A string may be a use already, or hold the name within the other spelling.
            let known = usages.uses().map(|it| it.site).chain(usages.related.iter().map(|it| it.site));
            let known = FxHashSet::from_iter(known);
            let mut more = relatives::mentions(self.analysis, symbols, &usages.relatives);
            more.retain(|it| !known.contains(&it.site));
            usages.mentions.extend(more);
            migrations::set_aside(self.analysis.view, symbols, &mut usages);
            usages.mentions.sort_unstable_by_key(|it| (it.site, it.kind));
            usages.mentions.dedup_by_key(|it| it.site);
            usages.mentions.sort_by_key(|it| it.kind);
        }
        usages
    }

    fn find_with(&mut self, symbols: &[Symbol], relatives: Vec<Member>) -> Usages {
        let subjects = Subjects::new(self.analysis, symbols, &relatives);
        let words = self.load(symbols, &relatives);
        let mut usages = Usages { exact: vec![Vec::new(); symbols.len()], relatives, ..Usages::default() };
        for word in words {
            self.hits[&word].iter().for_each(|hit| subjects.judge(&word, hit, &mut usages));
        }
        crate::protobuf::uses::add(self.analysis, symbols, &mut usages);
        usages.exact.iter_mut().for_each(|uses| uses.sort_by_key(|it| it.site));
        wire::doubt_namesakes(self.analysis, symbols, &mut usages);
        migrations::set_aside(self.analysis.view, symbols, &mut usages);
        if self.options.likeliest_first {
            estimate(self.analysis, symbols, &mut usages.possible);
            // A file that is proven to use the symbol is likelier to mean it elsewhere too.
            let users = usages.exact.iter().flatten().map(|it| it.site.file);
            let users: FxHashSet<_> = users.chain(symbols.iter().map(|it| it.file)).collect();
            usages.possible.sort_by_key(|it| {
                (Reverse(it.verdict.via()), it.estimate.order(), !users.contains(&it.site.file), it.site)
            });
        } else {
            usages.possible.sort_by_key(|it| it.site);
        }
        usages.related.extend(subjects.defining_uses());
        // A column of a query's result is also a use of the field that it fills.
        let exact = FxHashSet::from_iter(usages.exact.iter().flatten().map(|it| it.site));
        usages.related.retain(|it| !exact.contains(&it.site));
        usages.related.sort_by_key(|it| (it.relative.tie, it.site));
        usages.related.dedup_by_key(|it| it.site);
        if let Some(role) = self.options.role {
            usages.related.retain(|it| it.role == role);
            for uses in usages.exact.iter_mut().chain([&mut usages.possible]) {
                uses.retain(|it| it.role == role);
            }
        }
        usages.mentions.sort_unstable_by_key(|it| (it.kind, it.site));
        usages
    }

    /// Searches for the words of many symbols in one pass over the files, which is quicker than one by one.
    pub(crate) fn prefetch(&mut self, symbols: &[Symbol]) {
        self.load(symbols, &[]);
    }

    /// The words that uses of the symbols may spell. Afterwards the hits of each are known.
    fn load(&mut self, symbols: &[Symbol], relatives: &[Member]) -> BTreeSet<Word> {
        let (analysis, accounting) = (self.analysis, self.options.accounting);
        let names: BTreeSet<&str> =
            symbols.iter().map(|&symbol| analysis.view.spelled_name(symbol)).collect();
        let spellings =
            symbols.iter().copied().chain(relatives.iter().map(|it| it.symbol)).flat_map(|symbol| {
                let search = || {
                    let spellings = analysis.spellings(symbol);
                    analysis.note_gaps(symbol, &spellings);
                    spellings
                };
                self.spellings.entry(symbol).or_insert_with(search).clone()
            });
        // Only a subject's own name is accounted for in full. Its other spellings add references.
        let others = spellings
            .filter(|text| !names.contains(text.as_str()))
            .map(|text| Word { text, accounting: false });
        let words: BTreeSet<Word> =
            names.iter().map(|&name| Word { text: name.to_owned(), accounting }).chain(others).collect();
        let missing: Vec<Word> =
            words.iter().filter(|word| !self.hits.contains_key(*word)).cloned().collect();
        let found = hits::find(analysis, &missing);
        self.work += found.iter().map(Vec::len).sum::<usize>();
        self.hits.extend(missing.into_iter().zip(found));
        words
    }
}
