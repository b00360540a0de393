//! What a query found when its best matches lie on one flow: that flow, and a line for each other match.

use crowfly_analysis::Site;
use crowfly_analysis::explore::{self, Candidate, Findings};
use crowfly_analysis::flows;

use super::wide;
use crate::budget::Budget;
use crate::flow::Story;
use crate::inquiry::Inquiry;
use crate::page::{Page, Style};

/// So many of the best few must be hops of the flow.
const LEAST_ON_FLOW: usize = 3;
const BEST_FEW: usize = 10;
/// The most matches beside the flow, and the most matching places of one function that are shown.
const MOST_OTHERS: usize = 14;
const MOST_MARKS: usize = 4;

/// None unless the flow that leads through the best match also writes or sends something.
pub(super) fn page(inquiry: &Inquiry<'_>, findings: &Findings, budget: Budget) -> Option<Page> {
    let (analysis, ranked) = (&inquiry.analysis, &findings.ranked.items);
    let is_pointed = !findings.literals.items.is_empty() || !findings.routes.items.is_empty();
    if is_pointed || inquiry.request.offset > 0 || inquiry.request.path.is_some() {
        return None;
    }
    let best = &ranked[..ranked.len().min(BEST_FEW)];
    let head = explore::groups(best, &findings.connections).first()?.first()?.symbol;
    let flow = flows::from(analysis, Some(head).filter(|&it| inquiry.view.is_callable(it))?);
    let is_hop = |it: &&Candidate| flow.position(it.symbol).is_some_and(|it| flow.order.contains(&it));
    if !flow.writes_or_sends() || !is_hop(&&best[0]) || best.iter().filter(is_hop).count() < LEAST_ON_FLOW {
        return None;
    }
    let others = Vec::from_iter(ranked.iter().filter(|it| !is_hop(it)).take(MOST_OTHERS).cloned());
    let marks = best.iter().filter(is_hop).flat_map(|candidate| {
        let mut hits = candidate.hits.clone();
        hits.sort_by(|left, right| right.worth.total_cmp(&left.worth));
        hits.into_iter().take(MOST_MARKS).map(|it| Site { file: candidate.symbol.file, offset: it.offset })
    });
    let marks = marks.collect();
    let mut story = Story::new(inquiry, flow);
    story.marks = marks;
    let rest = budget.share(6).longest(others.len(), |count| {
        let mut page = Page::default();
        if count > 0 {
            page.end_line();
            page.line(Style::Heading, "Also matching");
            wide::put_groups(inquiry, findings, &others[..count], &mut page);
        }
        page
    });
    let mut page = story.page(budget.after(&rest));
    page.append(&rest);
    Some(page)
}
