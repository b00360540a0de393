//! The undecided places that a caller names, to have them edited too.

use crowfly_analysis::rename::{Doubt, Group, Plan};
use crowfly_analysis::{PathFilter, Site, View};

use super::undecided::label;
use crate::selector::{line_and_column, path_splits};
use crate::{Error, path};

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
            Self::Group(name) => group.id == *name,
            // Half a namesake would not compile.
            _ if group.doubt >= Doubt::Lookalike => false,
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
