//! The edited lines of a stored or serialised field. Whoever renames one reads the diff, unless the answer has them.

use crowfly_analysis::rename::{Cause, Hazard};
use crowfly_analysis::{Category, Site, View};

use super::Outcome;
use crate::excerpt::line_at;
use crate::page::{Page, Style};

/// With more lines than this, only the definitions are shown.
const MOST_LINES: usize = 60;

/// The lines as they are now, without those of tests and generated code. Empty unless the rename is written.
pub(super) fn page(view: &View<'_>, outcome: &Outcome<'_>) -> Page {
    let (plan, mut page) = (&outcome.plan, Page::default());
    if !outcome.request.write || !plan.hazards.iter().any(|it| matches!(it, Hazard::OtherName(_))) {
        return page;
    }
    let mut edits = Vec::from_iter(
        plan.edits.iter().filter(|it| Category::of_file(view, it.site.file) == Category::Product),
    );
    let is_whole = edits.len() == plan.edits.len();
    edits.dedup_by_key(|it| (it.site.file, view.source(it.site.file).line(it.site.offset)));
    if edits.is_empty() {
        return page;
    }
    let heading = if edits.len() > MOST_LINES {
        edits.retain(|it| it.cause == Cause::Definition);
        "The definitions now:"
    } else if !is_whole {
        "The edited lines now, but for those of tests and generated code:"
    } else {
        "The edited lines now:"
    };
    page.line(Style::Heading, heading);
    let sites = Vec::from_iter(edits.iter().take(MOST_LINES).map(|it| it.site));
    for in_file in sites.chunk_by(|left: &Site, right| left.file == right.file) {
        page.line(Style::Path, outcome.path(view, in_file[0]));
        for &site in in_file {
            let (view, site) = outcome.as_read(view, site);
            page.plain("  ")
                .put(Style::Number, view.place(site).line)
                .plain(": ")
                .line(Style::Plain, line_at(view, site));
        }
    }
    page
}
