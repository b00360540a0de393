//! The head of an answer: what the symbol is, its source, and its place in a hierarchy.

use std::collections::HashSet;

use crowfly_analysis::View;
use crowfly_analysis::family::{Member, Tie};
use crowfly_analysis::hierarchy::{self, Hierarchy, Relatives};
use crowfly_analysis::other_names::{self, OtherName};
use crowfly_facts::Kind;
use crowfly_resolve::Symbol;

use crate::budget::Budget;
use crate::excerpt::{Doc, declaration_lines, put_lines, signature, summary, title};
use crate::inquiry::Inquiry;
use crate::outline::{Caption, put_symbol, window};
use crate::page::{Page, Style, some_of};
use crate::{Question, Request, Shown, link};

/// The most lines of source, and the most members, that come unasked.
const MOST_LINES: usize = 40;
/// A field with no more lines than this is its signature and some annotations.
const FEW_LINES: usize = 4;

/// The key of the methods that spell a field. A generator makes a dozen, and a few say enough.
const NAMED_AFTER: &str = "named_after";
const MOST_NAMED_AFTER: usize = 2;

/// How much of a definition is shown, from most to least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Extent {
    Source,
    Signature,
    Title,
}

/// A symbol with its relatives.
pub(super) struct Head {
    pub(super) symbol: Symbol,
    /// Its places, the one with a body first.
    pub(super) places: Vec<Symbol>,
    pub(super) relatives: Vec<Relation>,
    pub(super) other_names: Vec<OtherName>,
    heirs: Vec<Symbol>,
}

/// The relatives of one kind.
pub(super) struct Relation {
    /// In JSON.
    pub(super) key: &'static str,
    /// In text.
    heading: &'static str,
    pub(super) symbols: Vec<Symbol>,
}

impl Head {
    pub(super) fn new(inquiry: &Inquiry<'_>, symbol: Symbol) -> Self {
        let Hierarchy { places, relatives } = hierarchy::of(&inquiry.analysis, symbol);
        let mut head =
            Self { symbol, places, relatives: Vec::new(), other_names: Vec::new(), heirs: Vec::new() };
        let mut add = |key, heading, symbols| head.relatives.push(Relation { key, heading, symbols });
        match relatives {
            Relatives::Type { supertypes, subtypes } => {
                add("supertypes", "Supertypes", supertypes);
                add("subtypes", "Subtypes", subtypes);
            }
            Relatives::Member { overrides, overridden_by, inherited_by } => {
                add("overrides", "Overrides", overrides);
                add("overridden_by", "Overridden by", overridden_by);
                head.heirs = inherited_by;
            }
            Relatives::None => {}
        }
        head
    }

    /// Adds the members of its family that the hierarchy does not have.
    pub(super) fn with_family(mut self, inquiry: &Inquiry<'_>, family: &[Member]) -> Self {
        let known = self.relatives.iter().flat_map(|it| &it.symbols);
        let known: HashSet<Symbol> = known.map(|&it| inquiry.analysis.canonical(it)).collect();
        let ties = [
            (Tie::Override, "other_overrides", "Other overrides"),
            (Tie::Accessor, "accessors", "Accessors"),
            (Tie::Server, "servers", "Served by"),
            (Tie::Query, NAMED_AFTER, "Named after it"),
        ];
        for (tie, key, heading) in ties {
            let members = family.iter().filter(|it| it.tie == tie && !known.contains(&it.symbol));
            let symbols = Vec::from_iter(members.map(|it| it.symbol));
            self.relatives.extend((!symbols.is_empty()).then_some(Relation { key, heading, symbols }));
        }
        self.other_names = other_names::of(&inquiry.analysis, self.symbol);
        self
    }

    pub(super) fn without_relatives(self) -> Self {
        Self { relatives: Vec::new(), heirs: Vec::new(), ..self }
    }

    /// Returns whether anything was left out.
    pub(super) fn put(&self, inquiry: &Inquiry<'_>, extent: Extent, page: &mut Page) -> bool {
        let (view, main) = (inquiry.view, self.places[0]);
        self.put_title(inquiry, page);
        link::put_inboxes(inquiry, self.symbol, page);
        let doc = self.places.iter().find_map(|&place| summary(view, place));
        if let Some(doc) = doc.filter(|_| extent == Extent::Source) {
            page.line(Style::Note, doc);
        }
        let lines = declaration_lines(view, main, Doc::Omitted);
        let is_whole = lines.len() == 1 || extent == Extent::Source && lines.len() <= MOST_LINES;
        if is_whole && extent != Extent::Title {
            put_lines(view, main, &lines, page);
        } else if let Some(lines) = whole_signature(view, main).filter(|_| extent == Extent::Source) {
            put_lines(view, main, &lines, page);
        } else if extent != Extent::Title {
            put_symbol(view, main, 0, Caption::Signature, page);
            if extent == Extent::Source {
                put_members(inquiry, main, page);
            }
        }
        let most = match extent {
            Extent::Source if inquiry.budget.0.is_none() => usize::MAX,
            Extent::Source => MOST_LINES,
            Extent::Signature => 16,
            Extent::Title => 1,
        };
        // A field's signature leaves out too little to be worth a call.
        self.put_relatives(inquiry, most, page)
            || !is_whole && (view.definition(main).kind != Kind::Field || lines.len() > FEW_LINES)
    }

    fn put_title(&self, inquiry: &Inquiry<'_>, page: &mut Page) {
        title(inquiry, self.symbol, page);
        if !self.heirs.is_empty() {
            page.plain(format!(
                "  (inherited by {})",
                some_of(self.heirs.iter().map(|&it| inquiry.name(it)), 3)
            ));
        }
        page.end_line();
        if self.places[0].file != self.symbol.file {
            page.line(Style::Path, inquiry.view.path(self.places[0].file));
        }
    }

    /// Returns whether a list was cut.
    fn put_relatives(&self, inquiry: &Inquiry<'_>, most: usize, page: &mut Page) -> bool {
        let view = inquiry.view;
        // The further places of a field are assignments, which are listed as its writes.
        let mut others = self.places[1..].to_vec();
        others.retain(|&it| {
            !view.facts(it.file).references.iter().any(|r| r.offset == view.definition(it).offset)
        });
        for &place in others.iter().take(most) {
            page.plain("Also at ").put(Style::Path, view.place_of(place)).plain(": ");
            page.line(Style::Plain, signature(view, place));
        }
        if others.len() > most {
            page.line(Style::Note, format!("Also at {} more places.", others.len() - most));
        }
        for Relation { key, heading, symbols } in self.relatives.iter().filter(|it| !it.symbols.is_empty()) {
            let label = |&it: &Symbol| match inquiry.analysis.resolver.owner(it) {
                _ if *key == NAMED_AFTER && it.file != self.symbol.file => view.name(it).to_owned(),
                // A member beside it needs neither its owner nor its file.
                Some(owner)
                    if it.file == self.symbol.file
                        && inquiry.analysis.resolver.owner(self.symbol) == Some(owner) =>
                {
                    format!("{} line {}", view.name(it), view.place_of(it).line)
                }
                _ => inquiry.label(it),
            };
            let most = if *key == NAMED_AFTER && most <= MOST_LINES { MOST_NAMED_AFTER } else { most };
            let listed = some_of(symbols.iter().map(label), most);
            page.put(Style::Heading, heading).plain(": ").line(Style::Plain, listed);
        }
        if !self.other_names.is_empty() {
            let names =
                self.other_names.chunk_by(|left, right| (left.kind, &left.name) == (right.kind, &right.name));
            let described = Vec::from_iter(names.map(|same| {
                let origins =
                    Vec::from_iter(same.iter().map(|it| it.origin.clone()).filter(|it| !it.is_empty()));
                let origins = if origins.is_empty() {
                    String::new()
                } else {
                    format!(" ({})", some_of(origins.into_iter(), 3))
                };
                format!("{} {}{origins}", same[0].kind.label(), same[0].name)
            }));
            page.put(Style::Heading, "Other names")
                .plain(": ")
                .line(Style::Plain, some_of(described.into_iter(), most));
        }
        others.len() > most
            || self.relatives.iter().any(|it| it.key != NAMED_AFTER && it.symbols.len() > most)
    }
}

/// The lines of an installed function's signature, which is what a caller asks for it.
fn whole_signature(view: &View<'_>, symbol: Symbol) -> Option<Vec<u32>> {
    let (definition, source) = (view.definition(symbol), view.source(symbol.file));
    let is_wanted =
        view.is_installed(symbol) && definition.kind.is_function() && !definition.signature.is_empty();
    let lines =
        Vec::from_iter(source.line(definition.signature.start)..=source.line(definition.signature.end));
    (is_wanted && lines.len() <= MOST_LINES).then_some(lines)
}

fn put_members(inquiry: &Inquiry<'_>, owner: Symbol, page: &mut Page) {
    let view = inquiry.view;
    let Some(scope) = view.definition(owner).members else { return };
    let mut members = view.symbols_in(owner.file);
    members.retain(|&member| view.definition(member).scope == scope);
    let mut names: Vec<String> = members.iter().map(|&member| view.name(member).to_owned()).collect();
    names.dedup();
    if !names.is_empty() {
        page.put(Style::Heading, "Members")
            .plain(": ")
            .line(Style::Plain, some_of(names.into_iter(), MOST_LINES));
    }
}

/// The definition alone, with its doc comment. The items are its lines.
pub(super) fn whole(inquiry: &Inquiry<'_>, symbol: Symbol, budget: Budget) -> Page {
    let head = Head::new(inquiry, symbol);
    let (lines, offset) =
        (declaration_lines(inquiry.view, head.places[0], Doc::Included), inquiry.request.offset);
    let mut top = Page::default();
    head.put_title(inquiry, &mut top);
    if offset == 0 {
        let most = head.relatives.iter().map(|it| it.symbols.len()).fold(head.places.len(), usize::max);
        top.append(&budget.share(2).longest(most, |most| {
            let mut page = Page::default();
            head.put_relatives(inquiry, most, &mut page);
            page
        }));
    }
    let question = Question::symbol(inquiry.selector_for(symbol), Some(Shown::Definition));
    let left = lines.len().saturating_sub(offset);
    budget.longest(left, |count| {
        let mut page = top.clone();
        put_lines(inquiry.view, head.places[0], window(&lines, offset, count), &mut page);
        if count < left {
            page.line(Style::Note, format!("Not shown: {} more lines.", left - count));
            page.next(
                inquiry.notation,
                &Request { offset: offset + count, ..inquiry.again(question.clone()) },
            );
        }
        page
    })
}
