//! Languages that run on the JVM together, where a property of one is a pair of accessors in another.

use std::sync::OnceLock;

use crowfly_facts::KeyKind;
use crowfly_resolve::{Dialect, FileId, Project};

use crate::packages::family_of;
use crate::words::capitalised;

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
        let mut words = property_names(name);
        if words.is_empty() && name.starts_with(char::is_lowercase) {
            for rest in [capitalised(name), name.to_ascii_uppercase()] {
                words.extend(ACCESSOR_PREFIXES.map(|prefix| format!("{prefix}{rest}")));
            }
        }
        words.extend(without_is(name).map(|rest| format!("set{rest}")));
        words.push(name.to_owned());
        words.sort_unstable();
        words.dedup();
        words
    }

    /// Whether a name that the family's own files lack may be a neighbour's.
    pub(crate) fn may_define(&self, project: &dyn Project, name: &str) -> bool {
        let is_defined =
            |word: &String| self.has_any(project, &project.files_with_key(KeyKind::Defines, word));
        self.words(project, name).iter().any(is_defined)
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

/// The properties that a getter or a setter may stand for. `getURL` is `url`, and `setOpen` sets `isOpen`.
pub(crate) fn property_names(accessor: &str) -> Vec<String> {
    let accessed = ACCESSOR_PREFIXES.iter().find_map(|prefix| accessor.strip_prefix(prefix));
    let Some(rest) = accessed.filter(|it| it.starts_with(char::is_uppercase)) else { return Vec::new() };
    let capitals = rest.bytes().take_while(u8::is_ascii_uppercase).count();
    let lowered = |count: usize| rest[..count].to_ascii_lowercase() + &rest[count..];
    let is_word = rest[capitals..].starts_with(char::is_lowercase) && capitals > 1;
    let mut names = vec![lowered(capitals.min(1)), lowered(capitals - usize::from(is_word))];
    names.extend(accessor.starts_with("set").then(|| format!("is{rest}")));
    names.dedup();
    names
}

/// The getters that a property may stand for, besides one of its own name.
pub(crate) fn getter_names(property: &str) -> Vec<String> {
    let first_word = property.bytes().take_while(u8::is_ascii_lowercase).count();
    let raised =
        |count: usize| format!("get{}{}", property[..count].to_ascii_uppercase(), &property[count..]);
    [1, first_word][..first_word.min(2)].iter().map(|&it| raised(it)).collect()
}

/// `Open` for `isOpen`.
pub(crate) fn without_is(name: &str) -> Option<&str> {
    name.strip_prefix("is").filter(|it| it.starts_with(|first: char| !first.is_lowercase()))
}
