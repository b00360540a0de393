//! The lists that an answer about a symbol is written from.

use std::cell::{OnceCell, RefCell};
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use crowfly_analysis::Site;
use crowfly_analysis::family::{Member, Tie};
use crowfly_analysis::links::Link;
use crowfly_analysis::usages::{Estimate, Ranking, Usages};
use crowfly_facts::Role;
use crowfly_resolve::Symbol;

use super::accounting::accounting;
use super::definition::Head;
use super::mentions::Mentions;
use super::unproven::{self, Group};
use super::{find, finder, is_listed, narrowed};
use crate::inquiry::Inquiry;
use crate::listing::Entry;
use crate::page::{Page, counted};
use crate::{Shown, estimates, layers, link};

/// More matches than this get a line each.
pub(super) const MOST_DETAILED_MATCHES: usize = 12;

/// What is known for one selector.
pub(super) struct Report<'i, 'a> {
    pub(super) inquiry: &'i Inquiry<'a>,
    pub(super) selector: &'i str,
    pub(super) shown: Option<Shown>,
    pub(super) matches: Vec<Match>,
    pub(super) relatives: Vec<Member>,
    pub(super) related: Vec<Related>,
    pub(super) linked: Vec<Linked>,
    pub(super) possible: Vec<Possible>,
    pub(super) mentions: Vec<Mentions>,
    /// How many places are left out because the report of an earlier selector has them.
    pub(super) repeated: usize,
    /// What is said of the occurrences that are not listed.
    pub(super) accounting: Page,
    ranking: RefCell<Option<Ranking<'a>>>,
}

pub(super) struct Match {
    pub(super) symbol: Symbol,
    pub(super) head: OnceCell<Head>,
    pub(super) exact: Vec<Entry>,
    /// How many of its exact references an earlier report has.
    pub(super) repeated: usize,
}

/// The uses of the relatives of one tie.
pub(super) struct Related {
    pub(super) tie: Tie,
    /// The relative, if all name the same.
    pub(super) sole: Option<Symbol>,
    pub(super) entries: Vec<Entry>,
}

/// The links of one key that are all proven, or all not.
pub(super) struct Linked {
    pub(super) heading: String,
    pub(super) entries: Vec<Entry>,
}

impl Linked {
    fn all(inquiry: &Inquiry<'_>, links: &[Link]) -> Vec<Self> {
        let mut groups: BTreeMap<(bool, String), Vec<Entry>> = BTreeMap::new();
        for it in links {
            let entries = groups.entry((!it.receiver.is_proven, link::via(inquiry, it.message))).or_default();
            entries.push(Entry { site: it.site, role: Some(Role::Call), target: None });
        }
        let group = |((is_possible, via), entries): ((bool, String), Vec<Entry>)| {
            let noun = if is_possible { "possible call" } else { "call" };
            Self { heading: format!("{} {via}", counted(entries.len(), noun)), entries }
        };
        groups.into_iter().map(group).collect()
    }
}

/// The calls through one overridden member, or the uses of unknown target that are likely, open or unlikely.
pub(super) struct Possible {
    pub(super) via: Option<Symbol>,
    /// That of the first. The others differ only in their reasons.
    pub(super) estimate: Estimate,
    pub(super) reasons: String,
    pub(super) entries: Vec<Entry>,
    groups: OnceCell<Vec<Group>>,
}

/// The places that the reports of earlier selectors have.
#[derive(Default)]
pub(super) struct Earlier {
    proven: HashSet<Site>,
    all: HashSet<Site>,
}

impl Earlier {
    /// Takes the known places out of the usages, and notes the others. One that was only possible
    /// before stays where it is proven.
    fn sift(&mut self, usages: &mut Usages) {
        usages.exact.iter_mut().for_each(|uses| uses.retain(|it| !self.proven.contains(&it.site)));
        usages.related.retain(|it| !self.proven.contains(&it.site));
        usages.possible.retain(|it| self.all.insert(it.site));
        usages.mentions.retain(|it| self.all.insert(it.site));
        let exact = usages.exact.iter().flatten().map(|it| it.site);
        for site in exact.chain(usages.related.iter().map(|it| it.site)) {
            self.proven.insert(site);
            self.all.insert(site);
        }
    }
}

impl<'i, 'a> Report<'i, 'a> {
    pub(super) fn new(
        inquiry: &'i Inquiry<'a>,
        selector: &'i str,
        symbols: &[Symbol],
        shown: Option<Shown>,
        earlier: &mut Earlier,
    ) -> Self {
        let is_brief = symbols.len() > MOST_DETAILED_MATCHES && inquiry.budget.0.is_some();
        let mut finder = finder(inquiry, shown);
        let mut usages = if is_brief {
            narrowed(finder.find(symbols), shown)
        } else {
            find(inquiry, &mut finder, symbols, shown)
        };
        if shown == Some(Shown::Possible) {
            usages.related.clear();
        }
        let accounting = accounting(inquiry, &usages, symbols, shown);
        usages.mentions.retain(|it| is_listed(inquiry, it.kind, shown));
        let count = |it: &Usages| it.uses().count() + it.related.len() + it.mentions.len();
        let (total, exact_totals) = (count(&usages), Vec::from_iter(usages.exact.iter().map(Vec::len)));
        // A line for each match lists no place.
        if !is_brief {
            earlier.sift(&mut usages);
        }

        let matches =
            symbols.iter().zip(&usages.exact).zip(exact_totals).map(|((&symbol, uses), total)| Match {
                symbol,
                head: OnceCell::new(),
                exact: layers::sorted(inquiry.view, uses.iter().map(Entry::from)),
                repeated: total - uses.len(),
            });
        let mut matches = Vec::from_iter(matches);
        let is_relevant = |it: &Match| inquiry.analysis.includes(it.symbol.file) || !it.exact.is_empty();
        if matches.iter().any(is_relevant) {
            matches.retain(is_relevant);
        }
        matches.sort_by_key(|it| (Reverse(it.exact.len()), it.symbol));

        let mut ranking = None;
        if shown == Some(Shown::Possible) {
            let ranking = ranking.insert(Ranking::new(&inquiry.analysis, symbols));
            usages.possible.sort_by_cached_key(|it| {
                (Reverse(it.verdict.via()), it.estimate.order(), ranking.rank(it.site).likelihood)
            });
        }
        let related =
            usages.related.chunk_by(|left, right| left.relative.tie == right.relative.tie).map(|run| {
                let Member { symbol, tie } = run[0].relative;
                // Where several symbols match, the relative tells whose use it is.
                let entries = run.iter().map(|it| Entry {
                    site: it.site,
                    role: Some(it.role),
                    target: (symbols.len() > 1).then_some(it.relative.symbol),
                });
                let sole = run.iter().all(|it| it.relative.symbol == symbol).then_some(symbol);
                Related { tie, sole, entries: layers::sorted(inquiry.view, entries) }
            });
        let possible = usages.possible.chunk_by(|left, right| {
            left.verdict.via() == right.verdict.via() && left.estimate.order() == right.estimate.order()
        });
        let possible = possible.map(|uses| Possible {
            via: uses[0].verdict.via(),
            estimate: uses[0].estimate,
            reasons: estimates::reasons(&inquiry.analysis.resolver, uses.iter().map(|it| it.estimate)),
            entries: uses.iter().map(Entry::from).collect(),
            groups: OnceCell::new(),
        });
        let mentions = usages.mentions.chunk_by(|left, right| left.kind == right.kind).map(|run| {
            let entries = run.iter().map(|it| Entry { site: it.site, role: None, target: None });
            let ranking = ranking.get_or_insert_with(|| Ranking::new(&inquiry.analysis, symbols));
            Mentions::new(run[0].kind, entries.collect(), ranking)
        });
        let is_mention_hidden = is_brief && shown != Some(Shown::Mention);
        Self {
            inquiry,
            selector,
            shown,
            matches,
            related: related.collect(),
            linked: Linked::all(inquiry, &usages.links),
            possible: possible.collect(),
            mentions: if is_mention_hidden { Vec::new() } else { mentions.collect() },
            repeated: total - count(&usages),
            relatives: usages.relatives,
            accounting,
            ranking: RefCell::new(ranking),
        }
    }

    /// The uses of a list by receiver.
    pub(super) fn groups<'p>(&self, possible: &'p Possible) -> &'p [Group] {
        possible.groups.get_or_init(|| {
            let symbols = Vec::from_iter(self.matches.iter().map(|it| it.symbol));
            let mut ranking = self.ranking.borrow_mut();
            let ranking = ranking.get_or_insert_with(|| Ranking::new(&self.inquiry.analysis, &symbols));
            unproven::groups(self.inquiry, &possible.entries, ranking)
        })
    }

    /// Whether its lists have all that those of `symbol` would.
    pub(super) fn covers(&self, symbol: Symbol) -> bool {
        let is_override = |it: &Member| it.symbol == symbol && it.tie == Tie::Override;
        match &self.matches[..] {
            [only] => only.symbol == symbol || self.relatives.iter().any(is_override),
            _ => false,
        }
    }
}
