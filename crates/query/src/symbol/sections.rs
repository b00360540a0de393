//! The text for several selectors, which share one budget and repeat no place.

use crowfly_resolve::Symbol;

use super::Part;
use super::definition::{self, Extent, Head};
use super::report::{Earlier, Report};
use crate::Shown;
use crate::budget::Budget;
use crate::inquiry::Inquiry;
use crate::outline::Outline;
use crate::page::{Page, Style};
use crate::suggest::Unknown;

/// What takes one share of the budget.
enum Section<'i, 'a> {
    /// With the symbols of later selectors whose uses it has too.
    Uses(Box<Report<'i, 'a>>, Vec<Symbol>),
    Definition(Symbol),
    File(&'i Outline),
    Unknown(&'i Unknown),
}

pub(super) fn page<'i>(inquiry: &'i Inquiry<'_>, parts: &'i [Part], shown: Option<Shown>) -> Page {
    let (mut sections, mut earlier) = (Vec::new(), Earlier::default());
    for part in parts {
        let section = match part {
            Part::Symbols { selector, symbols } => match symbols[..] {
                [only] if shown == Some(Shown::Definition) => Section::Definition(only),
                [only] if sections.iter_mut().any(|it: &mut Section<'_, '_>| it.take_in(only, shown)) => {
                    continue;
                }
                _ => Section::Uses(
                    Box::new(Report::new(inquiry, selector, symbols, shown, &mut earlier)),
                    Vec::new(),
                ),
            },
            Part::File(outline) => Section::File(outline),
            Part::Unknown(unknown) => Section::Unknown(unknown),
        };
        sections.push(section);
    }
    inquiry.compose(&sections, |section, budget| match section {
        Section::Uses(report, covered) => {
            let heads = heads(inquiry, covered, shown, budget.share(2));
            let mut page = report.page(budget.after(&heads));
            page.append(&heads);
            page
        }
        Section::Definition(symbol) => definition::whole(inquiry, *symbol, budget),
        Section::File(outline) => outline.page(inquiry, budget),
        Section::Unknown(unknown) => unknown.page(),
    })
}

impl Section<'_, '_> {
    /// Returns whether the symbol needs no section of its own.
    fn take_in(&mut self, symbol: Symbol, shown: Option<Shown>) -> bool {
        let Self::Uses(report, covered) = self else { return false };
        // What is possible for an override is proven for its base, so that list is each one's own.
        if shown == Some(Shown::Possible) || !report.covers(symbol) {
            return false;
        }
        if report.matches[0].symbol != symbol && !covered.contains(&symbol) {
            covered.push(symbol);
        }
        true
    }
}

/// The definitions of symbols whose uses are listed already, as fully as fits.
fn heads(inquiry: &Inquiry<'_>, symbols: &[Symbol], shown: Option<Shown>, budget: Budget) -> Page {
    if symbols.is_empty() {
        return Page::default();
    }
    let heads = Vec::from_iter(symbols.iter().map(|&it| Head::new(inquiry, it).without_relatives()));
    let render = |extent| {
        let mut page = Page::default();
        page.end_line();
        page.line(Style::Heading, "Of the same family, so the uses are those above:");
        heads.iter().for_each(|head| _ = head.put(inquiry, extent, &mut page));
        page
    };
    let fuller = [Extent::Source, Extent::Signature].into_iter().filter(|_| shown.is_none());
    fuller.map(render).find(|it| budget.fits(it)).unwrap_or_else(|| render(Extent::Title))
}
