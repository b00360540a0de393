//! Languages that run on the JVM together, where a property of one is a pair of accessors in another.

use std::sync::OnceLock;

use crowfly_facts::KeyKind;
use crowfly_resolve::{Dialect, FileId, Project};

use crate::packages::family_of;

const ACCESSOR_PREFIXES: [&str; 3] = ["get", "set", "is"];

/// The [`Dialect::neighbours`] of one family, in one state of a project.
pub(crate) struct Neighbours {
    families: &'static [&'static str],
    are_present: OnceLock<bool>,
}

impl Neighbours {
    pub(crate) fn of(dialect: &Dialect) -> Self {
        Self { families: dialect.neighbours, are_present: OnceLock::new() }
    }

    /// `name` with its accessors and, if it is an accessor, its property. None without neighbours.
    pub(crate) fn words(&self, project: &dyn Project, name: &str) -> Vec<String> {
        if !self.are_present(project) {
            return Vec::new();
        }
        let accessed = ACCESSOR_PREFIXES.iter().find_map(|prefix| name.strip_prefix(prefix));
        let mut words = vec![name.to_owned()];
        match accessed.filter(|rest| rest.starts_with(char::is_uppercase)) {
            Some(rest) => {
                // `getURL` is the property `url`, and `setOpen` sets `isOpen`.
                words.extend([with_first(rest, char::to_ascii_lowercase), rest.to_ascii_lowercase()]);
                words.extend(name.starts_with("set").then(|| format!("is{rest}")));
                words.extend(name.starts_with("is").then(|| format!("set{rest}")));
            }
            None if name.starts_with(char::is_lowercase) => {
                for rest in [with_first(name, char::to_ascii_uppercase), name.to_ascii_uppercase()] {
                    words.extend(ACCESSOR_PREFIXES.map(|prefix| format!("{prefix}{rest}")));
                }
            }
            None => {}
        }
        words.sort_unstable();
        words.dedup();
        words
    }

    /// Whether a name that the family's own files lack may be a neighbour's. Kotlin puts the top level
    /// of `Money.kt` in a class `MoneyKt`.
    pub(crate) fn may_define(&self, project: &dyn Project, name: &str) -> bool {
        let is_defined =
            |word: &String| self.has_any(project, &project.files_with_key(KeyKind::Defines, word));
        self.words(project, name).iter().any(is_defined) || name.ends_with("Kt") && self.are_present(project)
    }

    fn are_present(&self, project: &dyn Project) -> bool {
        !self.families.is_empty()
            && *self.are_present.get_or_init(|| self.has_any(project, &project.files_under("")))
    }

    fn has_any(&self, project: &dyn Project, files: &[FileId]) -> bool {
        files.iter().any(|&file| {
            self.families.contains(&family_of(project, file)) && project.source_root(file).is_workspace()
        })
    }
}

fn with_first(word: &str, change: fn(&char) -> char) -> String {
    let mut letters = word.chars();
    letters.next().iter().map(change).chain(letters).collect()
}
