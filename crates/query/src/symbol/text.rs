//! The answer about a symbol, as text.

use crowfly_analysis::Category;
use crowfly_analysis::usages::Estimate;
use crowfly_facts::Role;

use super::definition::{Extent, Head};
use super::mentions::Mentions;
use super::plan::{BAREST, PLANS, Plan, Samples, Unproven};
use super::report::{MOST_DETAILED_MATCHES, Possible, Report};
use super::unproven;
use crate::budget::Budget;
use crate::excerpt::title;
use crate::inquiry::Inquiry;
use crate::listing::{self, Detail, Entry};
use crate::outline::window;
use crate::page::{Page, Style, counted, tally};
use crate::{MAX_TOKENS, Question, Request, Shown, layers};

/// The mentions that are worth more than the detail of other lists.
const FIRST_SAMPLES: usize = 4;

impl Report<'_, '_> {
    pub(super) fn page(&self, budget: Budget) -> Page {
        let offset = self.inquiry.request.offset;
        if self.pages_by_match()
            && (offset > 0 || self.matches.len() > MOST_DETAILED_MATCHES)
            && budget.0.is_some()
        {
            return self.briefly(budget);
        }
        let left = self.len().saturating_sub(offset);
        let all_samples = self.mentions.iter().map(Mentions::sample_count).sum::<usize>();
        let mut plans = PLANS.map(|plan| self.adapt(plan)).to_vec();
        plans.dedup();
        // Nobody edits generated code, so its source is the first to go.
        plans[1..].iter_mut().for_each(|it| it.folds_generated = true);
        plans.insert(1, Plan { folds_generated: true, ..plans[0] });
        if self.shown != Some(Shown::Possible) && self.possible.iter().any(|it| it.estimate.is_likely()) {
            plans = plans.into_iter().flat_map(Plan::favouring_likely).collect();
        }
        for plan in plans.into_iter().filter(|&plan| budget.may_fit(self.least_tokens(plan))) {
            let least = match plan.mentions {
                Samples::All => all_samples,
                Samples::Some => all_samples.min(FIRST_SAMPLES),
                Samples::Spare => 0,
            };
            let page = self.render(plan, left, least);
            if budget.fits(&page) {
                let fuller = (least < all_samples).then(|| {
                    budget.longest(all_samples - least, |more| self.render(plan, left, least + more))
                });
                return fuller.filter(|it| budget.fits(it)).unwrap_or(page);
            }
        }
        if self.pages_by_match() {
            return self.briefly(budget);
        }
        let barest = match self.shown {
            Some(Shown::Possible) => Plan { possible: Unproven::Each(Detail::Terse), ..self.adapt(BAREST) },
            _ => self.adapt(BAREST),
        };
        budget.longest(left, |count| self.render(barest, count, 0))
    }

    /// An ambiguous name pages through its matches, unless a list that they share was asked for.
    fn pages_by_match(&self) -> bool {
        self.matches.len() > 1 && !matches!(self.shown, Some(Shown::Possible | Shown::Mention))
    }

    /// The lists that an offset counts in, with the detail that `plan` gives them. The others have a role
    /// that asks for them.
    fn paged(&self, plan: Plan) -> Vec<(&[Entry], Detail)> {
        match self.shown {
            Some(Shown::Possible) => {
                self.possible.iter().map(|it| (&it.entries[..], Detail::Numbers)).collect()
            }
            Some(Shown::Mention) => self.mentions.iter().map(|it| (&it.entries[..], plan.main)).collect(),
            _ => {
                let exact = self.matches.iter().map(|it| (&it.exact[..], plan.main));
                let further =
                    self.related.iter().map(|it| &it.entries).chain(self.linked.iter().map(|it| &it.entries));
                exact.chain(further.map(|it| (&it[..], plan.related))).collect()
            }
        }
    }

    fn len(&self) -> usize {
        self.paged(BAREST).iter().map(|(entries, _)| entries.len()).sum()
    }

    fn least_tokens(&self, plan: Plan) -> usize {
        let mut skip = self.inquiry.request.offset;
        let least = |(entries, detail): (&[Entry], Detail)| {
            let rest = window(entries, skip, usize::MAX);
            skip -= entries.len() - rest.len();
            detail.least_tokens(rest)
        };
        let possible = self.possible.iter().map(|it| match self.form(plan, it) {
            Unproven::Each(_) | Unproven::Groups if self.shown != Some(Shown::Possible) => {
                Detail::Numbers.least_tokens(&it.entries)
            }
            _ => 0,
        });
        self.paged(plan).into_iter().map(least).chain(possible).sum()
    }

    /// How one list of possible uses is shown. The unlikely ones get a line, unless they are asked for.
    fn form(&self, plan: Plan, list: &Possible) -> Unproven {
        match list.estimate {
            _ if self.shown == Some(Shown::Possible) => plan.possible,
            Estimate::Likely(_) => plan.likely,
            Estimate::Unlikely(_) if self.inquiry.budget.0.is_some() => Unproven::Total,
            _ => plan.possible,
        }
    }

    /// Fits a plan to what was asked for. An unproven list that is asked for is paged before it loses source.
    fn adapt(&self, plan: Plan) -> Plan {
        let is_first_page = self.inquiry.request.offset == 0;
        let extent = match self.shown {
            Some(Shown::Definition) => plan.extent,
            _ if self.shown.is_some() || !is_first_page => Extent::Title,
            _ if self.matches.len() > 1 => plan.extent.max(Extent::Signature),
            _ => plan.extent,
        };
        let with_source = Plan { extent, main: plan.main.min(Detail::Terse), ..BAREST };
        match (self.shown, plan.possible) {
            (Some(Shown::Possible), possible @ Unproven::Each(_)) => Plan { possible, ..with_source },
            (Some(Shown::Possible), _) if is_first_page => Plan { possible: Unproven::Groups, ..with_source },
            (Some(Shown::Possible), _) => Plan { possible: Unproven::Each(Detail::Terse), ..with_source },
            (Some(Shown::Mention), _) => with_source,
            _ => Plan { extent, ..plan },
        }
    }

    /// The answer with `count` items from the request's offset on, and `samples` mentions.
    fn render(&self, plan: Plan, count: usize, samples: usize) -> Page {
        let (inquiry, mut page) = (self.inquiry, Page::default());
        let (mut skip, mut room) = (inquiry.request.offset, count);
        let is_proven_list = !matches!(self.shown, Some(Shown::Possible | Shown::Mention));
        let mut list = |entries: &[Entry], detail: Detail, usual: Option<Role>, page: &mut Page| {
            let listed = window(entries, skip, room);
            (skip, room) = (skip.saturating_sub(entries.len()), room - listed.len());
            let layer_of = |it: &Entry| layers::of(inquiry.view, it.site).filter(|_| is_proven_list);
            for run in listed.chunk_by(|left, right| layer_of(left) == layer_of(right)) {
                if let Some(layer) = layer_of(&run[0]) {
                    page.line(Style::Heading, format!("In {}:", layers::label(layer)));
                }
                put_run(inquiry, run, detail, usual, plan.folds_generated && is_proven_list, page);
            }
        };
        let is_ambiguous = self.matches.len() > 1;
        if is_ambiguous {
            page.line(Style::Heading, format!("{} symbols match {}.", self.matches.len(), self.selector));
        }
        let mut is_head_cut = false;
        for it in self.matches.iter().filter(|_| !is_ambiguous || self.pages_by_match()) {
            if is_ambiguous {
                page.end_line();
            }
            let relatives = if is_ambiguous { &[][..] } else { &self.relatives };
            let head = it.head.get_or_init(|| Head::new(inquiry, it.symbol).with_family(inquiry, relatives));
            is_head_cut |= head.put(inquiry, plan.extent, &mut page);
            if matches!(self.shown, None | Some(Shown::Role(_))) {
                if !is_ambiguous {
                    page.end_line();
                }
                page.line(Style::Heading, self.exact_heading(it));
                list(&it.exact, plan.main, sole_role(&it.exact), &mut page);
            }
        }
        if is_ambiguous {
            page.end_line();
        }
        for related in &self.related {
            page.line(Style::Heading, self.related_heading(related));
            list(&related.entries, plan.related, sole_role(&related.entries), &mut page);
        }
        for linked in &self.linked {
            page.line(Style::Heading, &linked.heading);
            list(&linked.entries, plan.related, Some(Role::Call), &mut page);
        }
        for possible in &self.possible {
            let form = self.form(plan, possible);
            page.line(Style::Heading, self.possible_heading(possible, form));
            let (entries, usual) =
                (&possible.entries, sole_role(&possible.entries).filter(|&it| it == Role::Call));
            match form {
                Unproven::Each(detail) if self.shown == Some(Shown::Possible) => {
                    list(entries, detail, usual, &mut page)
                }
                Unproven::Each(detail) => listing::put(inquiry, entries, detail, usual, &mut page),
                Unproven::Groups => unproven::put_groups(inquiry, self.groups(possible), &mut page),
                Unproven::Samples => unproven::put_samples(inquiry, self.groups(possible), &mut page),
                Unproven::Total => {}
            }
        }
        for mentions in &self.mentions {
            if self.shown == Some(Shown::Mention) {
                page.line(Style::Heading, mentions.heading());
                list(&mentions.entries, plan.main, None, &mut page);
            } else if inquiry.budget.0.is_none() {
                page.line(Style::Heading, mentions.heading());
                listing::put(inquiry, &mentions.entries, Detail::Lines, None, &mut page);
            } else {
                mentions.put_samples(inquiry, samples, &mut page);
            }
        }
        let repeated = self.repeated - self.matches.iter().map(|it| it.repeated).sum::<usize>();
        if repeated > 0 {
            page.line(
                Style::Note,
                format!("May also mean this, and counted above: {}.", counted(repeated, "hit")),
            );
        } else if let Some(shown @ (Shown::Possible | Shown::Mention)) =
            self.shown.filter(|_| self.len() == 0)
        {
            let what = if shown == Shown::Possible { "possible references" } else { "mentions" };
            page.line(Style::Heading, format!("No {what}{}.", inquiry.narrowing()));
        }
        page.append(&self.accounting);
        self.put_next(plan, count, is_head_cut, &mut page);
        page
    }

    /// Says what was left out, and the call that adds most.
    fn put_next(&self, plan: Plan, count: usize, is_head_cut: bool, page: &mut Page) {
        let (inquiry, request) = (self.inquiry, self.inquiry.request);
        let again = |shown| inquiry.again(Question::symbol(self.selector.to_owned(), shown));
        let (end, total) = (request.offset.saturating_add(count), self.len());
        let is_unproven = matches!(self.shown, Some(Shown::Possible | Shown::Mention));
        let mut cut = self.paged(plan);
        cut.retain(|(entries, detail)| !is_unproven && !entries.is_empty() && *detail > Detail::Terse);
        let is_cut = |it: &Possible| {
            !it.estimate.is_unlikely() && matches!(self.form(plan, it), Unproven::Samples | Unproven::Total)
        };
        if request.offset > 0 && request.offset >= total {
            let offset = inquiry.spell_offset(request.offset);
            page.line(
                Style::Note,
                format!("{offset} is past the end: the list has {}.", counted(total, "item")),
            );
        } else if end < total {
            let lost = if is_unproven { "" } else { ", and line numbers" };
            page.line(
                Style::Note,
                format!("Not shown: {} more{lost}. Narrow with path or role.", total - end),
            );
            // Asked about alone, it has the repeated places too, so that offsets differ.
            let offset = if self.repeated > 0 { 0 } else { end };
            page.next(inquiry.notation, &Request { offset, ..again(self.shown) });
        } else if !cut.is_empty() {
            let lost =
                if cut.iter().any(|it| it.1 == Detail::Counts) { "line numbers" } else { "source lines" };
            page.line(
                Style::Note,
                format!("Not shown: {lost}. Narrow with path or role, or raise max_tokens."),
            );
            let files = tally(cut.iter().flat_map(|it| it.0).map(|it| it.site.file));
            if total * 40 < MAX_TOKENS && request.max_tokens < Some(MAX_TOKENS) {
                page.next(inquiry.notation, &Request { max_tokens: Some(MAX_TOKENS), ..again(self.shown) });
            } else if let [(busiest, _), _, ..] = files[..] {
                let path = Some(inquiry.view.path(busiest).to_owned());
                page.next(inquiry.notation, &Request { path, ..again(self.shown) });
            }
        } else if self.possible.iter().any(is_cut) {
            page.next(inquiry.notation, &again(Some(Shown::Possible)));
        } else if is_head_cut && self.matches.len() == 1 && self.shown.is_none() && request.offset == 0 {
            page.next(
                inquiry.notation,
                &request.then(Question::symbol(self.selector.to_owned(), Some(Shown::Definition))),
            );
        }
    }

    /// One line for each match, most used first.
    fn briefly(&self, budget: Budget) -> Page {
        let (inquiry, offset) = (self.inquiry, self.inquiry.request.offset);
        let left = self.matches.len().saturating_sub(offset);
        let first = self.matches.get(offset).map(|it| inquiry.selector_for(it.symbol));
        budget.longest(left, |count| {
            let mut page = Page::default();
            let total = self.matches.len();
            page.line(Style::Heading, format!("{total} symbols match {}, most used first.", self.selector));
            for it in window(&self.matches, offset, count) {
                title(inquiry, it.symbol, &mut page);
                page.line(
                    Style::Plain,
                    if it.exact.is_empty() {
                        String::new()
                    } else {
                        format!("  {}", listing::roles(&it.exact))
                    },
                );
            }
            if count < left {
                page.line(
                    Style::Note,
                    format!(
                        "Not shown: {} more symbols: {}.",
                        left - count,
                        inquiry.spell_offset(offset + count)
                    ),
                );
            }
            let possible: usize = self.possible.iter().map(|it| it.entries.len()).sum();
            if possible > 0 {
                page.line(
                    Style::Note,
                    format!("{possible} possible references may mean any of them: role=\"possible\"."),
                );
            }
            if let Some(first) = &first {
                page.next(inquiry.notation, &inquiry.again(Question::symbol(first.clone(), self.shown)));
            }
            page
        })
    }
}

fn put_run(
    inquiry: &Inquiry<'_>,
    run: &[Entry],
    detail: Detail,
    usual: Option<Role>,
    folds_generated: bool,
    page: &mut Page,
) {
    for in_file in run.chunk_by(|left, right| left.site.file == right.site.file) {
        let is_generated = || Category::of_file(inquiry.view, in_file[0].site.file) == Category::Generated;
        if folds_generated && detail < Detail::Numbers && inquiry.request.path.is_none() && is_generated() {
            page.put(Style::Note, "Generated: ");
            listing::put(inquiry, in_file, Detail::Numbers, usual, page);
        } else {
            listing::put(inquiry, in_file, detail, usual, page);
        }
    }
}

fn sole_role(entries: &[Entry]) -> Option<Role> {
    let role = entries.first()?.role;
    role.filter(|_| entries.iter().all(|entry| entry.role == role))
}
