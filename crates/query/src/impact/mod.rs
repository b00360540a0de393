//! What does my change break?

mod json;
mod text;
mod todo;

use std::collections::BTreeSet;

use crowfly_analysis::impact::{self, Change, ChangeKind, Impact, Status};
use crowfly_index::{Comparison, Unread};
use crowfly_resolve::Symbol;

pub(crate) use self::text::{put_uncompared, put_unfollowed};
pub(crate) use self::todo::heading as reason;
use crate::inquiry::Inquiry;
use crate::page::{Page, Style};
use crate::{Answer, Error, Format, Question};

pub(crate) struct Report<'i, 'a> {
    pub(crate) before: &'i Inquiry<'a>,
    pub(crate) after: &'i Inquiry<'a>,
    /// What the tree is compared with.
    pub(crate) base: String,
    pub(crate) impact: Impact,
    /// What differs, or may, and was not looked into.
    pub(crate) uncompared: Vec<Unread>,
    /// How many places to edit come before its lists, if it is only the rest of a change.
    preceding: Option<usize>,
}

pub(crate) fn answer(inquiry: &Inquiry<'_>, base: Option<&str>) -> Result<Answer, Error> {
    let options = impact::Options {
        changes_in: inquiry.analysis.filter.clone(),
        is_exhaustive: inquiry.budget.0.is_none(),
    };
    with_report(
        inquiry,
        base,
        |before, after, changed| impact::find(&before.analysis, &after.analysis, changed, &options),
        |report| render(inquiry, report),
    )
}

fn render(inquiry: &Inquiry<'_>, report: &Report<'_, '_>) -> Answer {
    let Report { after, impact, uncompared, .. } = report;
    if matches!(inquiry.request.question, Question::Impact { only_tests: true, .. }) {
        let mut page = Page::default();
        impact.tests.items.iter().for_each(|it| page.line(Style::Plain, after.view.path(it.file)));
        let mut answer = Answer::new(page, !impact.tests.items.is_empty());
        put_uncompared(uncompared, &mut answer.caveats);
        put_unfollowed(after, &impact.unfollowed, &mut answer.caveats);
        return answer;
    }
    let page = match inquiry.request.format {
        Format::Json => json::page(report),
        _ if impact.checks.leaders.is_empty() => {
            inquiry.compose(&[()], |(), budget| text::page(report, budget))
        }
        _ => inquiry.compose(&[()], |(), budget| todo::page(report, budget)),
    };
    Answer::new(page, impact.file_count > 0 || !uncompared.is_empty())
}

/// Compares the tree with a revision. The report lives no longer than the earlier tree, so it is lent to `work`.
pub(crate) fn with_report<T>(
    inquiry: &Inquiry<'_>,
    base: Option<&str>,
    find: impl for<'a> FnOnce(&Inquiry<'a>, &Inquiry<'a>, &[String]) -> Impact,
    work: impl FnOnce(&Report<'_, '_>) -> T,
) -> Result<T, Error> {
    let Comparison { revision, after, mut uncompared, .. } = inquiry.view.snapshot.comparison(base)?;
    uncompared.retain(|it| inquiry.analysis.filter.overlaps(&it.path));
    let (old_view, completed) =
        (inquiry.view.of(&revision.before), after.as_ref().map(|it| inquiry.view.of(it)));
    let new_view = completed.as_ref().unwrap_or(inquiry.view);
    let (before, after) = (inquiry.unnarrowed(&old_view), inquiry.unnarrowed(new_view));
    let impact = find(&before, &after, &revision.changed);
    let base = match (&revision.commit, base) {
        (None, _) => "an empty repository".to_owned(),
        (Some(_), None) => "HEAD".to_owned(),
        (Some(commit), Some(base)) => {
            format!("{}, the merge base with {base}", &commit[..commit.len().min(8)])
        }
    };
    Ok(work(&Report { before: &before, after: &after, base, impact, uncompared, preceding: None }))
}

impl<'i, 'a> Report<'i, 'a> {
    /// The symbol as it is now, else as it was, with the tree that has it.
    pub(crate) fn latest(&self, change: &Change) -> Option<(&'i Inquiry<'a>, Symbol)> {
        change.new.map(|it| (self.after, it)).or(change.old.map(|it| (self.before, it)))
    }

    /// Whether nothing can dangle besides what is listed.
    pub(crate) fn is_dangling_complete(&self) -> bool {
        !self.impact.has_gaps && self.impact.undecided.is_empty() && self.uncompared.is_empty()
    }

    /// The length of the longest list. A page takes the same window of each.
    fn len(&self) -> usize {
        let Impact { changes, top_levels, other_paths, dangling, affected, tests, .. } = &self.impact;
        let lengths = [changes.len(), top_levels.len(), other_paths.len(), dangling.len(), affected.len()];
        lengths.into_iter().fold(tests.items.len(), usize::max)
    }

    /// Where the window of each list starts.
    fn offset(&self) -> usize {
        self.after.request.offset.saturating_sub(self.preceding.unwrap_or(0))
    }

    fn count(&self, status: Status) -> usize {
        self.impact.checks.open.iter().filter(|it| it.status == status).count()
    }

    /// Whether every changed signature and type was checked, and no place needs a look.
    fn is_none_left(&self) -> bool {
        let Impact { changes, checks, dangling, affected, .. } = &self.impact;
        let is_unchecked =
            |it: Symbol| self.after.view.definition(it).kind.is_class() && !checks.covered.contains(&it);
        let is_unchecked_type =
            |it: &Change| it.kind == ChangeKind::Signature && it.new.is_some_and(is_unchecked);
        checks.open.is_empty()
            && checks.leaders.iter().all(|it| checks.covered.contains(it))
            && !changes.iter().any(is_unchecked_type)
            && dangling.is_empty()
            && self.is_dangling_complete()
            && affected.iter().all(|it| !it.is_at_risk || checks.covered.contains(&it.of))
    }

    /// The change without what its checks account for: the checked declarations, and the bodies around their uses.
    fn rest(&self) -> Self {
        let (view, checks, mut impact) = (self.after.view, &self.impact.checks, self.impact.clone());
        let sites = checks.open.iter().chain(&checks.done).map(|it| it.site);
        let sites: BTreeSet<_> = sites.collect();
        let holds_check = |symbol: Symbol| {
            let (site, span) = (view.site_of(symbol), view.definition(symbol).span);
            let at = |offset| crowfly_analysis::Site { offset, ..site };
            !view.definition(symbol).kind.is_class()
                && sites.range(at(span.start)..at(span.end)).next().is_some()
        };
        let is_checked = |change: &Change| match (change.kind, change.new) {
            (_, Some(it)) if checks.leaders.iter().skip(todo::MOST_LEADERS).any(|&leader| leader == it) => {
                false
            }
            (ChangeKind::Signature | ChangeKind::Added, Some(it)) => checks.covered.contains(&it),
            (ChangeKind::Body, Some(it)) => {
                checks.covered.contains(&it)
                    || holds_check(it)
                    || self.after.analysis.resolver.places(it).into_iter().any(holds_check)
            }
            _ => false,
        };
        let checked: BTreeSet<Symbol> =
            impact.changes.iter().filter(|it| is_checked(it)).filter_map(|it| it.new).collect();
        impact.changes.retain(|it| it.new.is_none_or(|it| !checked.contains(&it)));
        impact.affected.retain(|it| !checked.contains(&it.of) && !checks.covered.contains(&it.of));
        impact.top_levels.retain(|&file| sites.iter().all(|it| it.file != file));
        let (base, uncompared) = (self.base.clone(), self.uncompared.clone());
        Self { base, impact, uncompared, preceding: Some(checks.open.len()), ..*self }
    }

    /// Whether the rest of a change has anything but tests to list.
    fn has_more(&self) -> bool {
        let Impact { changes, top_levels, other_paths, dangling, undecided, .. } = &self.impact;
        changes.len()
            + top_levels.len()
            + other_paths.len()
            + dangling.len()
            + undecided.len()
            + self.uncompared.len()
            > 0
    }
}

pub(crate) fn label(kind: ChangeKind) -> &'static str {
    match kind {
        ChangeKind::Removed => "removed",
        ChangeKind::Renamed => "renamed",
        ChangeKind::Moved => "moved",
        ChangeKind::Signature => "signature",
        ChangeKind::Body => "body",
        ChangeKind::Added => "added",
    }
}
