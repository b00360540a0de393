//! The places that a rename leaves: how they are listed, and how a caller names them.

use crowfly_analysis::rename::{Closeness, Doubt, Group, Plan};
use crowfly_analysis::{PathFilter, Site, View};

use super::Outcome;
use crate::excerpt::line_at;
use crate::page::{Page, Style, counted, some_of};
use crate::selector::{line_and_column, path_splits};
use crate::{Error, path};

/// The most groups that are named in one line.
const MOST_NAMED: usize = 8;

/// How many lines of source a group shows, by how likely it is. With none, groups share a line.
#[derive(Clone, Copy)]
pub(super) struct Samples {
    likely: usize,
    unlikely: usize,
}

/// From the richest to the barest.
pub(super) const SAMPLES: [Samples; 6] = [
    Samples { likely: 40, unlikely: 2 },
    Samples { likely: 40, unlikely: 0 },
    Samples { likely: 12, unlikely: 0 },
    Samples { likely: 5, unlikely: 0 },
    Samples { likely: 2, unlikely: 0 },
    Samples { likely: 1, unlikely: 0 },
];

pub(super) fn label(doubt: Doubt) -> &'static str {
    match doubt {
        Doubt::Unproven => "unproven",
        Doubt::Text => "text",
        Doubt::Comment => "comments",
        Doubt::Prose => "docs",
    }
}

/// Whether a group could break the program, and something speaks for it.
pub(super) fn is_likely(group: &Group) -> bool {
    group.doubt == Doubt::Unproven || group.doubt == Doubt::Text && group.closeness != Closeness::Far
}

pub(super) fn put(
    view: &View<'_>,
    outcome: &Outcome<'_>,
    groups: &[&Group],
    samples: Samples,
    page: &mut Page,
) {
    let is_few = |doubt| groups.iter().filter(|it| it.doubt == doubt && !is_likely(it)).count() <= MOST_NAMED;
    let mut unshown: Vec<&Group> = Vec::new();
    for &group in groups {
        let most = match is_likely(group) {
            true => samples.likely,
            false if is_few(group.doubt) => samples.unlikely,
            false => 0,
        };
        if most == 0 { unshown.push(group) } else { put_group(view, outcome, group, most, page) }
    }
    for doubt in [Doubt::Text, Doubt::Comment, Doubt::Prose] {
        let of_kind = Vec::from_iter(unshown.iter().filter(|it| it.doubt == doubt));
        let count: usize = of_kind.iter().map(|it| it.edits.len()).sum();
        let described = of_kind.iter().map(|it| {
            let what = it.shape.as_deref().unwrap_or_else(|| outcome.path(view, it.edits[0].site));
            format!("[{}] {what} {}", it.id, it.edits.len())
        });
        let heading = match doubt {
            Doubt::Text => "in strings and other files that never name its owner",
            _ => &format!("in {}", label(doubt)),
        };
        let most = if doubt == Doubt::Text { MOST_NAMED } else { MOST_NAMED / 2 };
        if count > 0 {
            page.line(Style::Note, format!("{count} {heading}: {}", some_of(described, most)));
        }
    }
}

fn put_group(view: &View<'_>, outcome: &Outcome<'_>, group: &Group, most: usize, page: &mut Page) {
    let line = |site: Site| (site.file, view.source(site.file).line(site.offset));
    let mut sites = Vec::from_iter(group.edits.iter().map(|it| it.site));
    sites.dedup_by_key(|it| line(*it));
    let shape = group.shape.as_ref().map_or(String::new(), |it| format!(" {it}"));
    page.put(Style::Heading, format!("[{}]{shape}", group.id));
    page.plain(format!(" ({} {})", group.edits.len(), label(group.doubt)));
    let (shown, rest) = sites.split_at(most.min(sites.len()));
    for (position, in_file) in shown.chunk_by(|left, right| left.file == right.file).enumerate() {
        page.plain(if position == 0 { " " } else { "" }).line(Style::Path, outcome.path(view, in_file[0]));
        for &site in in_file {
            page.plain("  ")
                .put(Style::Number, line(site).1)
                .plain(": ")
                .line(Style::Plain, line_at(view, site));
        }
    }
    let files = rest.chunk_by(|left, right| left.file == right.file).count();
    if files > 0 {
        page.line(
            Style::Note,
            format!("  and {} in {}", counted(rest.len(), "more line"), counted(files, "file")),
        );
    }
}

/// Some undecided places.
enum Choice {
    Group(String),
    Kind(Doubt),
    Files(PathFilter),
    Line { files: PathFilter, line: u32, column: Option<u32> },
}

/// Moves the places that a caller names from what is left to what is edited.
pub(super) fn include(view: &View<'_>, plan: &mut Plan, names: &[String]) -> Result<(), Error> {
    let (mut wanted, mut unwanted) = (Vec::new(), Vec::new());
    for name in names.iter().flat_map(|it| it.split(',')).map(str::trim).filter(|it| !it.is_empty()) {
        let (list, text) = name.strip_prefix('-').map_or((&mut wanted, name), |it| (&mut unwanted, it));
        let is_any = |choice: &Choice| {
            plan.left.iter().any(|group| group.edits.iter().any(|it| choice.covers(view, group, it.site)))
        };
        let Some(choice) = Choice::readings(view, text).into_iter().find(is_any) else {
            return Err(Error::Argument(format!(
                "nothing was renamed: include has {text:?}, which is no undecided group or place. Ask without it to list them"
            )));
        };
        list.push(choice);
    }
    plan.include(|group, site| {
        let is_in = |list: &[Choice]| list.iter().any(|it| it.covers(view, group, site));
        is_in(&wanted) && !is_in(&unwanted)
    });
    Ok(())
}

impl Choice {
    /// All that a text may mean, the likeliest first.
    fn readings(view: &View<'_>, text: &str) -> Vec<Self> {
        let files = |text: &str| path::filter(view.snapshot, Some(text)).ok().filter(|_| !text.is_empty());
        let mut readings = vec![Self::Group(text.trim_matches(['[', ']']).to_owned())];
        readings.extend(
            [Doubt::Comment, Doubt::Prose].into_iter().filter(|&it| label(it) == text).map(Self::Kind),
        );
        readings.extend(path_splits(text).filter_map(|(path, rest)| match line_and_column(rest) {
            Some((line, column)) if !rest.contains('-') => {
                Some(Self::Line { files: files(path)?, line, column })
            }
            None if rest.is_empty() => files(path).map(Self::Files),
            _ => None,
        }));
        readings
    }

    fn covers(&self, view: &View<'_>, group: &Group, site: Site) -> bool {
        match self {
            Self::Group(id) => group.id == *id,
            Self::Kind(doubt) => group.doubt == *doubt,
            Self::Files(files) => files.overlaps(view.path(site.file)),
            Self::Line { files, line, column } => {
                let place = view.place(site);
                files.overlaps(place.path)
                    && place.line == *line
                    && column.is_none_or(|it| it == place.column)
            }
        }
    }
}
