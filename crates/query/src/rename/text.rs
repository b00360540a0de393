//! The answer to a rename, as text.

use crowfly_analysis::rename::{Doubt, Group};

use super::undecided::{self, SAMPLES, is_likely};
use super::{Outcome, Rename, edited, summary};
use crate::budget::Budget;
use crate::inquiry::Inquiry;
use crate::outline::window;
use crate::page::{Page, Style, counted};

/// The items are the likely groups of what is left.
pub(super) fn page(inquiry: &Inquiry<'_>, outcome: &Outcome<'_>, budget: Budget) -> Page {
    let (mut head, offset) = (summary::page(inquiry, outcome), outcome.request.offset);
    let edited = edited::page(inquiry.view, outcome);
    if budget.share(2).fits(&edited) {
        head.append(&edited);
    }
    let (likely, unlikely): (Vec<&Group>, Vec<&Group>) =
        outcome.plan.left.iter().partition(|it| is_likely(it));
    if budget.0.is_none() {
        let mut page = head;
        put_undecided_heading(outcome, &mut page);
        undecided::put_all(inquiry.view, outcome, &mut page);
        put_next(inquiry, outcome, 0, 0, &mut page);
        return page;
    }
    // The answer that gave the ids has listed the rest.
    if outcome.is_resumed && !outcome.plan.edits.is_empty() {
        let (mut page, count) = (head, outcome.plan.left.iter().map(|it| it.edits.len()).sum());
        let rest = format!("Left as listed before: {}.", counted(count, "place"));
        page.line(Style::Heading, if count == 0 { "Nothing is undecided." } else { &rest });
        return page;
    }
    let remaining = likely.len().saturating_sub(offset);
    let render = |samples: usize, count: usize| {
        let mut page = head.clone();
        put_undecided_heading(outcome, &mut page);
        undecided::put(
            inquiry.view,
            outcome,
            &[window(&likely, offset, count), &unlikely].concat(),
            samples,
            &mut page,
        );
        put_next(inquiry, outcome, remaining - count, offset + count, &mut page);
        page
    };
    let [.., barest] = SAMPLES;
    let mut whole = SAMPLES.into_iter().map(|samples| render(samples, remaining));
    whole
        .find(|it| budget.fits(it))
        .unwrap_or_else(|| budget.longest(remaining, |count| render(barest, count)))
}

fn put_undecided_heading(outcome: &Outcome<'_>, page: &mut Page) {
    let left = &outcome.plan.left;
    let count = |is_code: fn(&Doubt) -> bool| -> usize {
        left.iter().filter(|it| is_code(&it.doubt)).map(|it| it.edits.len()).sum()
    };
    let heading = match (count(|it| *it == Doubt::Unproven), count(|it| *it < Doubt::Lookalike)) {
        (_, 0) if left.iter().any(|it| it.doubt == Doubt::Lookalike) => "No use is undecided.".to_owned(),
        (_, 0) => "Nothing is undecided.".to_owned(),
        (0, all) => format!("No code is undecided. Not edited: {} of the word.", counted(all, "mention")),
        (code, all) => format!(
            "Undecided and not edited: {}, {}.",
            counted(code, "unproven use"),
            counted(all - code, "mention")
        ),
    };
    page.line(Style::Heading, heading);
}

fn put_next(inquiry: &Inquiry<'_>, outcome: &Outcome<'_>, unshown: usize, offset: usize, page: &mut Page) {
    let Some(subject) = outcome.plan.subjects.first() else { return };
    let request = outcome.request;
    // A place no longer says what the old name was.
    let symbol = match request.write && !request.symbol.ends_with(&subject.old) {
        true => format!(
            "{}:{}",
            outcome.path(inquiry.view, inquiry.view.site_of(subject.symbol)),
            inquiry.name(subject.symbol)
        ),
        false => request.symbol.clone(),
    };
    let include = if request.write { Vec::new() } else { request.include.clone() };
    let again = Rename { symbol, include, write: false, offset: 0, ..request.clone() };
    if unshown > 0 {
        let more = inquiry.notation.rename(&Rename { offset, ..again.clone() });
        page.line(Style::Note, format!("Not shown: {}: {more}", counted(unshown, "more group")));
    }
    let mut next = Rename { write: true, ..again };
    if !outcome.plan.left.is_empty() {
        next.include.push("ID,PATH:LINE,-PATH:LINE".to_owned());
        page.put(Style::Heading, "To edit some of these too: ")
            .line(Style::Plain, inquiry.notation.rename(&next));
    } else if !request.write && !outcome.plan.edits.is_empty() {
        page.put(Style::Heading, "Next: ").line(Style::Plain, inquiry.notation.rename(&next));
    }
}
