//! The impact of a change, as text.

use crowfly_analysis::impact::{
    Affected, Change, ChangeKind, Dangling, DanglingKind, Lost, TestFile, Unfollowed,
};
use crowfly_analysis::links;
use crowfly_index::Unread;

use super::{Report, label};
use crate::budget::Budget;
use crate::estimates;
use crate::excerpt::{signature, title};
use crate::inquiry::Inquiry;
use crate::listing::{self, Detail, Entry};
use crate::outline::window;
use crate::page::{Page, Style, counted, some_of, tally};
use crate::{Question, Request, caveats};
use crowfly_analysis::usages::Estimate;

/// How much is said of uses that may need an edit, of those of a changed body, and of unproven ones,
/// and how many tests of a file are named.
#[derive(Clone, Copy)]
struct Plan {
    urgent: Detail,
    other: Detail,
    possible: Detail,
    names: usize,
    most_test_files: usize,
}

/// How many test files are named after a list of places to edit.
const MOST_BESIDE_EDITS: usize = 3;

/// From the richest to the barest.
const PLANS: [Plan; 7] = {
    use Detail::{Counts, Lines, Names, Numbers};
    [
        Plan { urgent: Lines, other: Lines, possible: Lines, names: 3, most_test_files: usize::MAX },
        Plan { urgent: Lines, other: Lines, possible: Numbers, names: 2, most_test_files: usize::MAX },
        Plan { urgent: Lines, other: Names, possible: Numbers, names: 1, most_test_files: usize::MAX },
        Plan { urgent: Lines, other: Numbers, possible: Counts, names: 0, most_test_files: usize::MAX },
        Plan { urgent: Lines, other: Numbers, possible: Counts, names: 0, most_test_files: 20 },
        Plan { urgent: Names, other: Numbers, possible: Counts, names: 0, most_test_files: 20 },
        Plan { urgent: Numbers, other: Numbers, possible: Counts, names: 0, most_test_files: 20 },
    ]
};

pub(super) fn page(report: &Report<'_, '_>, budget: Budget) -> Page {
    let left = report.len().saturating_sub(report.offset());
    let may_fit = budget.may_fit(left.saturating_sub(report.impact.tests.items.len()) / 2);
    let mut whole = PLANS.iter().filter(|_| may_fit).map(|&plan| render(report, plan, left));
    let barest = Plan { most_test_files: usize::MAX, ..PLANS[PLANS.len() - 1] };
    let paged = || budget.longest(left, |count| render(report, barest, count));
    whole.find(|page| budget.fits(page)).unwrap_or_else(paged)
}

fn render(report: &Report<'_, '_>, plan: Plan, count: usize) -> Page {
    let (after, offset, mut page) = (report.after, report.offset(), Page::default());
    let scope = after.request.path.as_ref().map(|path| format!(" in {path}")).unwrap_or_default();
    if report.impact.file_count == 0 && !report.uncompared.is_empty() {
        page.line(Style::Heading, format!("No indexed file{scope} differs from {}.", report.base));
        put_uncompared(&report.uncompared, &mut page);
        return page;
    }
    if report.impact.file_count == 0 {
        page.line(
            Style::Heading,
            format!(
                "Nothing{scope} differs from {}. For committed work give a base, such as HEAD~1.",
                report.base
            ),
        );
        return page;
    }
    let (symbols, files) =
        (counted(report.impact.changes.len(), "symbol"), counted(report.impact.file_count, "file"));
    match report.preceding {
        None => {
            page.line(Style::Heading, format!("{symbols} changed in {files}{scope}, against {}", report.base))
        }
        Some(_) => page.line(Style::Heading, format!("Also changed{scope}:")),
    }
    window(&report.impact.changes, offset, count)
        .iter()
        .for_each(|change| put_change(report, change, plan, &mut page));
    for &file in window(&report.impact.top_levels, offset, count) {
        page.plain("  imports or top-level code: ").line(Style::Path, after.view.path(file));
    }
    for &file in window(&report.impact.mappers, offset, count) {
        page.plain("  statements: ").line(Style::Path, after.view.path(file));
    }
    let other_paths = window(&report.impact.other_paths, offset, count);
    if !other_paths.is_empty() {
        page.line(Style::Note, format!("  not source, so not followed: {}", other_paths.join(", ")));
    }
    put_uncompared(&report.uncompared, &mut page);
    put_dangling(report, window(&report.impact.dangling, offset, count), plan, &mut page);
    put_affected(report, window(&report.impact.affected, offset, count), plan, &mut page);
    if !report.impact.unsearched.is_empty() {
        let names = some_of(report.impact.unsearched.iter().map(|&it| after.name(it)), 3);
        let all = after.notation.no_budget();
        page.line(Style::Note, format!("Not searched: the uses of the changed bodies with the commonest names: {names}. Narrow with path, or {all}."));
    }
    // Beside a list of places to edit, tests are an aside.
    let most =
        if report.preceding.is_some() && offset == 0 { MOST_BESIDE_EDITS } else { plan.most_test_files };
    let (tests, start) =
        (window(&report.impact.tests.items, offset, count.min(most)), offset + report.preceding.unwrap_or(0));
    put_tests(report, tests, plan, &mut page);
    let farther = window(&report.impact.tests.items, offset, count).len() - tests.len();
    if farther > 0 {
        let (files, offset) =
            (counted(farther, "farther test file"), after.spell_offset(start + tests.len()));
        page.line(Style::Note, format!("Not shown: {files}: {offset}, or {}.", all_tests(report)));
    }
    if offset.saturating_add(count) < report.len() {
        page.line(
            Style::Note,
            format!("Not shown: each list after its first {}. Narrow with path.", offset + count),
        );
        page.next(after.notation, &Request { offset: start + count, ..after.request.clone() });
    } else if plan.possible != Detail::Lines
        && report.impact.dangling.len() + report.impact.affected.len() > 0
    {
        page.line(Style::Note, "Not shown: some source lines. Narrow with path, or raise max_tokens.");
    }
    page
}

pub(crate) fn put_uncompared(uncompared: &[Unread], page: &mut Page) {
    if !uncompared.is_empty() {
        page.line(Style::Note, format!("Changed, but not compared: {}.", caveats::unread(uncompared)));
    }
}

fn put_change(report: &Report<'_, '_>, change: &Change, plan: Plan, page: &mut Page) {
    let Some((tree, symbol)) = report.latest(change) else { return };
    title(tree, symbol, page.plain(format!("  {}: ", label(change.kind))));
    match (change.kind, change.old) {
        (ChangeKind::Renamed, Some(old)) => page.plain(", was ").put(Style::Name, report.before.name(old)),
        (ChangeKind::Moved, Some(old)) => {
            page.plain(", was in ").put(Style::Path, report.before.view.path(old.file))
        }
        (ChangeKind::Signature, Some(_)) if plan.urgent == Detail::Lines => {
            page.plain(": ").plain(signature(tree.view, symbol))
        }
        _ => page,
    }
    .end_line();
}

fn put_dangling(report: &Report<'_, '_>, shown: &[Dangling], plan: Plan, page: &mut Page) {
    if report.impact.dangling.is_empty()
        && report.impact.changes.iter().any(|it| it.kind <= ChangeKind::Moved)
    {
        page.end_line();
        let verdict = match report.is_dangling_complete() {
            true => "No use is left dangling.",
            false => "No dangling use was found, but not everything could be checked.",
        };
        page.line(Style::Heading, verdict);
    }
    for section in shown.chunk_by(|left, right| left.kind == right.kind) {
        let whole: Vec<&Dangling> =
            report.impact.dangling.iter().filter(|it| it.kind == section[0].kind).collect();
        let names = lost_names(report, whole.iter().copied());
        let (noun, detail) = match section[0].kind {
            DanglingKind::Exact => ("dangling use", plan.urgent),
            DanglingKind::Override => ("dangling override", plan.urgent),
            DanglingKind::Possible => ("possibly dangling use", plan.possible),
            DanglingKind::Mention => ("dangling mention", plan.other),
        };
        page.end_line();
        page.line(Style::Heading, format!("{} of {names}", counted(whole.len(), noun)));
        let entries: Vec<Entry> =
            section.iter().map(|it| Entry { site: it.site, role: it.role, target: None }).collect();
        listing::put(report.after, &entries, detail, None, page);
    }
    let undecided = &report.impact.undecided;
    if !undecided.is_empty() {
        let (mentions, names) = (counted(undecided.len(), "mention"), lost_names(report, undecided.iter()));
        let places = caveats::places(report.after.view, &Vec::from_iter(undecided.iter().map(|it| it.site)));
        page.line(
            Style::Note,
            format!("{mentions} may mean {names}, or another symbol of that name: {places}."),
        );
    }
}

fn lost_names<'d>(report: &Report<'_, '_>, all: impl Iterator<Item = &'d Dangling>) -> String {
    let name = |&(lost, _): &(Lost, usize)| match lost {
        Lost::Symbol(symbol) => report.before.name(symbol),
        Lost::File(file) => report.before.view.path(file).to_owned(),
    };
    some_of(tally(all.map(|it| it.lost)).iter().map(name), 3)
}

fn put_affected(report: &Report<'_, '_>, shown: &[Affected], plan: Plan, page: &mut Page) {
    let key = |it: &Affected| (it.is_exact(), it.is_at_risk, it.usage.estimate.order(), it.link.is_some());
    for section in shown.chunk_by(|left, right| key(left) == key(right)) {
        let whole: Vec<&Affected> =
            report.impact.affected.iter().filter(|it| key(it) == key(&section[0])).collect();
        let estimate = section[0].usage.estimate;
        let (noun, detail) = match estimate {
            _ if section[0].is_exact() && section[0].is_at_risk => ("use", plan.urgent),
            _ if section[0].is_exact() => ("use", plan.other),
            Estimate::Likely(_) => ("likely use", plan.possible),
            Estimate::Open => ("possible use", plan.possible),
            Estimate::Unlikely(_) => ("unlikely use", plan.possible),
        };
        let what = if section[0].is_at_risk { "a changed signature or target" } else { "a changed body" };
        page.end_line();
        let keys = tally(
            whole.iter().filter_map(|it| Some(links::message(&report.after.analysis, it.link?).to_string())),
        );
        let via = if keys.is_empty() {
            String::new()
        } else {
            format!(", via {}", some_of(keys.into_iter().map(|it| it.0), 3))
        };
        let heading = format!("{} of {what}{via}", counted(whole.len(), noun));
        let reasons =
            estimates::reasons(&report.after.analysis.resolver, whole.iter().map(|it| it.usage.estimate));
        match estimate {
            Estimate::Likely(_) => page.line(Style::Heading, format!("{heading} (not proven: {reasons})")),
            Estimate::Open => page.line(Style::Heading, heading),
            Estimate::Unlikely(_) if report.after.budget.0.is_none() => {
                page.line(Style::Heading, format!("{heading} ({reasons})"))
            }
            Estimate::Unlikely(_) => {
                page.line(
                    Style::Note,
                    format!("{heading} ({reasons}): symbol with role=\"possible\" lists them."),
                );
                continue;
            }
        }
        // A line of source shows what it uses; a name alone does not.
        let is_ambiguous = detail == Detail::Names && whole.iter().any(|it| it.of != section[0].of);
        let entry = |it: &Affected| Entry { target: is_ambiguous.then_some(it.of), ..Entry::from(&it.usage) };
        listing::put(
            report.after,
            &section.iter().map(entry).collect::<Vec<_>>(),
            detail,
            Some(crowfly_facts::Role::Call),
            page,
        );
    }
}

fn put_tests(report: &Report<'_, '_>, shown: &[TestFile], plan: Plan, page: &mut Page) {
    if report.impact.tests.items.is_empty() && !report.impact.tests.is_truncated {
        page.end_line();
        page.line(Style::Heading, "No test is known to reach the change.");
    }
    for section in shown.chunk_by(|left, right| left.distance.is_possible == right.distance.is_possible) {
        let is_possible = section[0].distance.is_possible;
        let files = counted(
            report.impact.tests.items.iter().filter(|it| it.distance.is_possible == is_possible).count(),
            "file",
        );
        page.end_line();
        let verb = if is_possible { "may reach" } else { "reach" };
        page.line(Style::Heading, format!("Tests that {verb} the change, nearest first: {files}"));
        for file in section {
            page.plain("  ").put(Style::Path, report.after.view.path(file.file));
            if plan.names > 0 && !is_possible {
                let steps = file.distance.steps as usize;
                page.plain(if steps == 0 {
                    " (changed)".to_owned()
                } else {
                    format!(" ({})", counted(steps, "step"))
                });
                let names = file
                    .tests
                    .iter()
                    .filter(|it| !it.distance.is_possible)
                    .map(|it| report.after.name(it.symbol));
                let names = some_of(names.collect::<Vec<_>>().into_iter(), plan.names);
                page.plain(if names.is_empty() { "" } else { ": " }).put(Style::Name, names);
            }
            page.end_line();
        }
    }
    put_unfollowed(report.after, &report.impact.unfollowed, page);
    if report.impact.tests.is_truncated {
        page.line(
            Style::Note,
            format!("More tests may reach it: the search stopped early. {} lists all.", all_tests(report)),
        );
    }
}

/// Why tests are named that may not reach the change, and others may be missing.
pub(crate) fn put_unfollowed(
    after: &Inquiry<'_>,
    Unfollowed { entries, requests }: &Unfollowed,
    page: &mut Page,
) {
    if !entries.is_empty() {
        let names = some_of(entries.iter().map(|&it| after.label(it)), 3);
        page.line(Style::Note, format!("No test can be followed to {names}, which a framework calls. The tests that may run it are named, and others may too."));
    }
    if !requests.is_empty() {
        let (count, places) = (counted(requests.len(), "request"), caveats::places(after.view, requests));
        page.line(Style::Note, format!("Tests that may reach any handler are named too. They make {count} whose URL or redirect is not known: {places}."));
    }
}

/// How to ask for the path of every test file.
fn all_tests(report: &Report<'_, '_>) -> String {
    let mut request = Request { offset: 0, max_tokens: None, ..report.after.request.clone() };
    if let Question::Impact { only_tests, .. } = &mut request.question {
        *only_tests = true;
    }
    report.after.notation.request(&request)
}
