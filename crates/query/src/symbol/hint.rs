//! A few words for an agent that has just searched the text for a name.

use std::cmp::Reverse;

use crowfly_analysis::explore::Selected;
use crowfly_analysis::usages::{self, MentionKind};

use crate::budget::Budget;
use crate::inquiry::Inquiry;
use crate::page::{Page, Style, counted, some_of};
use crate::select::{Wanted, select};
use crate::{Question, Request};

const BUDGET: Budget = Budget(Some(150));
const MOST_LISTED: usize = 3;
/// A name of more symbols than this means nothing by itself.
const MOST_SYMBOLS: usize = 50;

/// Where `name` is defined, how many of its hits are that, and the call that lists them.
pub(crate) fn hint(inquiry: &Inquiry<'_>, name: &str) -> Option<Page> {
    let Selected::Symbols(symbols) = select(inquiry, name, Wanted::Anything) else { return None };
    if symbols.len() > MOST_SYMBOLS || symbols.iter().any(|&it| inquiry.view.spelled_name(it) != name) {
        return None;
    }
    let usage = usages::find(&inquiry.analysis, &symbols, usages::Options::ACCOUNTING);
    let mut ranked: Vec<_> = symbols.iter().copied().zip(usage.exact.iter().map(Vec::len)).collect();
    ranked.sort_by_key(|&(_, uses)| Reverse(uses));
    let exact: usize = ranked.iter().map(|&(_, uses)| uses).sum();
    let mentions = usage.mentions.iter().filter(|it| it.kind != MentionKind::LongerName).count();
    let hits = exact + usage.possible.len() + usage.definitions.len() + usage.others.len() + mentions;
    let possible = if usage.possible.is_empty() {
        String::new()
    } else {
        format!(", {} possible", usage.possible.len())
    };
    let selector = if symbols.len() == 1 { inquiry.selector_for(symbols[0]) } else { name.to_owned() };
    let call = inquiry.notation.request(&Request::new(Question::symbol(selector, None)));
    let render = |listed: usize| {
        let described = ranked
            .iter()
            .map(|&(symbol, uses)| format!("{} ({})", inquiry.label(symbol), counted(uses, "use")));
        let mut page = Page::default();
        page.plain(inquiry.notation.sender())
            .plain(": ")
            .plain(name)
            .plain(" is defined as ")
            .plain(some_of(described, listed));
        page.plain(format!(
            ". Of {}: {}{possible}, ",
            counted(hits, "whole-word hit"),
            counted(exact, "proven use")
        ));
        page.plain(counted(usage.definitions.len(), "definition"));
        page.line(Style::Plain, format!(". {call} lists them."));
        page
    };
    (1..=MOST_LISTED).rev().map(render).find(|page| BUDGET.fits(page))
}
