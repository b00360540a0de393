//! What is still to be edited after a change of signatures or types, as text.

use std::collections::BTreeSet;

use crowfly_analysis::View;
use crowfly_analysis::impact::{Check, DanglingKind, Reason, Status};

use super::{Report, text};
use crate::budget::Budget;
use crate::excerpt::{line_at, put_lines_of, signature, title};
use crate::outline::window;
use crate::page::{Page, Style, counted, some_of, tally};
use crate::{MAX_TOKENS, MIN_TOKENS, Request};

/// How many changed declarations head the list. Any others come with the rest of the change.
pub(super) const MOST_LEADERS: usize = 6;
/// The lines shown from the start of a long call or signature, and from its end.
const FIRST_LINES: u32 = 9;
const LAST_LINES: u32 = 3;
/// So few mentions are quoted, not counted.
const FEW_MENTIONS: usize = 6;

/// The places that are not done, then whatever else the change has.
pub(super) fn page(report: &Report<'_, '_>, budget: Budget) -> Page {
    let (open, offset) = (&report.impact.checks.open, report.after.request.offset);
    let rest = report.rest();
    if offset > 0 && offset >= open.len() {
        return text::page(&rest, budget);
    }
    let left = open.len() - offset;
    let mut page = budget.longest(left, |count| render(report, &rest, count));
    if rest.has_more() && page.text() == render(report, &rest, left).text() {
        page = lists(report, left);
        page.end_line();
        let room = budget.after(&page);
        match open.is_empty() || room.may_fit(MIN_TOKENS) {
            true => page.append(&text::page(&rest, room)),
            false => page = render(report, &rest, left),
        }
    }
    page
}

fn render(report: &Report<'_, '_>, rest: &Report<'_, '_>, count: usize) -> Page {
    let (after, open, mut page) = (report.after, &report.impact.checks.open, lists(report, count));
    let shown = after.request.offset + count;
    if shown < open.len() || rest.has_more() {
        let note = match open.len() - shown {
            0 => "the rest of the change".to_owned(),
            more => counted(more, "more place"),
        };
        page.line(Style::Note, format!("Not shown: {note}."));
        let max_tokens = if shown < open.len() { Some(MAX_TOKENS) } else { after.request.max_tokens };
        page.next(after.notation, &Request { offset: shown, max_tokens, ..after.request.clone() });
    } else if report.count(Status::ToEdit) == 0 && !report.impact.tests.items.is_empty() {
        let paths = report.impact.tests.items.iter().map(|it| after.view.path(it.file).to_owned());
        page.line(Style::Note, format!("Nearest tests: {}.", some_of(paths, most_paths(report))));
    }
    page
}

fn lists(report: &Report<'_, '_>, count: usize) -> Page {
    let (after, checks, mut page) = (report.after, &report.impact.checks, Page::default());
    page.line(Style::Heading, verdict(report));
    for &leader in checks.leaders.iter().take(MOST_LEADERS) {
        title(after, leader, page.plain("  signature: "));
        page.plain(": ").line(Style::Plain, signature(after.view, leader));
    }
    let key = |it: &Check| (it.status, it.reason);
    for section in
        window(&checks.open, after.request.offset, count).chunk_by(|left, right| key(left) == key(right))
    {
        let total = checks.open.iter().filter(|it| key(it) == key(&section[0])).count();
        let status = if section[0].status == Status::ToEdit { "To edit" } else { "Cannot tell" };
        page.end_line();
        page.line(Style::Heading, format!("{status} ({total}): {}", heading(report, &section[0])));
        for in_file in section.chunk_by(|left, right| left.site.file == right.site.file) {
            let file = in_file[0].site.file;
            let lines: BTreeSet<u32> = in_file.iter().flat_map(|it| lines_of(after.view, it)).collect();
            page.line(Style::Path, after.view.path(file));
            put_lines_of(after.view, file, &Vec::from_iter(lines), &mut page);
        }
    }
    if !checks.open.is_empty() {
        page.end_line();
    }
    if !checks.done.is_empty() {
        let declarations = checks.done.iter().filter(|it| it.is_declaration()).count();
        let counts = [(declarations, "declaration"), (checks.done.len() - declarations, "use")];
        let counts =
            Vec::from_iter(counts.iter().filter(|it| it.0 > 0).map(|&(count, noun)| counted(count, noun)))
                .join(" and ");
        page.line(
            Style::Note,
            format!("Done: {counts}, proven to fit or edited with no fault found. Nothing was built."),
        );
    }
    if (1..=FEW_MENTIONS).contains(&checks.mentions.len()) {
        page.line(Style::Heading, "Not checked, in strings and text:");
        for &site in &checks.mentions {
            page.put(Style::Path, after.view.place(site))
                .plain(": ")
                .line(Style::Plain, line_at(after.view, site));
        }
    } else if !checks.mentions.is_empty() {
        let files = tally(checks.mentions.iter().map(|it| after.view.path(it.file)));
        let files = some_of(files.iter().map(|(path, _)| (*path).to_owned()), most_paths(report));
        page.line(
            Style::Note,
            format!(
                "Not checked: {} in strings and text, in {files}.",
                counted(checks.mentions.len(), "mention")
            ),
        );
    }
    page
}

/// How many paths a closing remark names. An answer that ends the work is kept short.
fn most_paths(report: &Report<'_, '_>) -> usize {
    if report.impact.checks.open.is_empty() { 1 } else { 3 }
}

fn verdict(report: &Report<'_, '_>) -> String {
    let (to_edit, unsure) = (report.count(Status::ToEdit), report.count(Status::Unsure));
    let open = report.impact.dangling.iter().filter(|it| it.kind >= DanglingKind::Possible).count();
    let dangling = report.impact.dangling.len() - open;
    let against = format!("against {}", report.base);
    let mut parts = Vec::new();
    parts.extend((to_edit > 0).then(|| format!("{} to edit", counted(to_edit, "place"))));
    parts.extend((unsure > 0).then(|| format!("{} to look at", counted(unsure, "place"))));
    parts.extend((dangling > 0).then(|| format!("{} dangling", counted(dangling, "place"))));
    parts.extend((open > 0).then(|| format!("{open} that may be dangling")));
    match (to_edit + dangling, unsure + open) {
        (0, 0) if report.is_none_left() && !report.impact.checks.mentions.is_empty() => {
            format!("None is left to edit in the code, but strings and text spell the name, {against}:")
        }
        (0, 0) if report.is_none_left() => format!("None is left to edit for this change {against}:"),
        (0, 0) => format!("Nothing to edit was found, but not everything could be checked, {against}:"),
        (0, _) => format!("Nothing is proven to need an edit; {}, {against}:", parts.join(", ")),
        _ => format!("{}, {against}:", parts.join(", ")),
    }
}

/// The lines that an edit of a place needs.
pub(super) fn lines_of(view: &View<'_>, check: &Check) -> impl Iterator<Item = u32> + use<> {
    let source = view.source(check.site.file);
    let first = source.line(check.span.start);
    let last = source.line(check.span.end.saturating_sub(1)).max(first);
    // Most unproven uses are of something else, which one line shows.
    let own = source.line(check.site.offset);
    let (first, last) = if check.reason == Reason::Unproven { (own, own) } else { (first, last) };
    (first..=last).filter(move |&line| line < first + FIRST_LINES || line + LAST_LINES > last)
}

pub(crate) fn heading(report: &Report<'_, '_>, check: &Check) -> String {
    let either = |proven: &'static str, unsure| if check.status == Status::ToEdit { proven } else { unsure };
    match check.reason {
        Reason::Rebound(target) => {
            return format!("calls that now run another overload, {}", signature(report.after.view, target));
        }
        Reason::Signature => {
            either("declarations that no longer match", "declarations that may no longer match")
        }
        Reason::IgnoresParameter => "implementations that ignore a new parameter, which the language allows",
        Reason::LibraryBase => "changed overrides of a library's method",
        Reason::MissingMember => {
            either("places that lack a newly required member", "places that may lack a newly required member")
        }
        Reason::Accessor => "accessors and constructors with the old type",
        Reason::MissingArgument => either("calls that lack an argument", "calls that may lack an argument"),
        Reason::SurplusArgument => {
            either("calls with too many arguments", "calls that may have too many arguments")
        }
        Reason::Keyword => "calls with a keyword that names no free parameter",
        Reason::ArgumentType => {
            either("calls with an argument of the wrong type", "calls whose argument may have the wrong type")
        }
        Reason::Displaced => "calls whose arguments now fill other parameters",
        Reason::Spread => "calls that spread their arguments",
        Reason::Callback => either("uses as a callback that no longer fits", "uses as a value or callback"),
        Reason::Modifiers => "uses of a function whose modifiers changed",
        Reason::LostParameter => "uses of a parameter that is gone",
        Reason::Read => either("uses that need the old type", "uses of a value whose type changed"),
        Reason::Write => either("writes of the wrong type", "writes that may have the wrong type"),
        Reason::Return => either("returns of the wrong type", "returns that may have the wrong type"),
        Reason::Unproven => "uses that may be of something else with that name",
        Reason::Syntax => "new syntax errors",
    }
    .to_owned()
}
