//! The source that a snapshot lacks, without which an answer can be incomplete.

use std::fmt;

use crowfly_languages::language_of;
use crowfly_resolve::Project;

use crate::{Skip, Snapshot};

/// A file or folder that may hold the project's source and was not read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unread {
    /// A folder's ends in `/`.
    pub path: String,
    /// Why not.
    pub reason: Obstacle,
}

/// What kept source from being read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Obstacle {
    /// crowfly skips it.
    Skipped(Skip),
    /// A `.crowflyignore` names it.
    Ignored,
    /// Git tracks it, and a sparse checkout leaves it out.
    Sparse,
    /// Git tracks it and another file whose name differs only in case or Unicode form, and the disk holds only that one.
    NameClash,
    /// It is a submodule without its files.
    EmptySubmodule,
    /// Git failed with this message, so what it tracks in spite of its ignore rules is not known.
    TrackedUnknown(String),
    /// Git failed with this message when it was asked what changed there.
    ChangesUnknown(String),
}

impl fmt::Display for Obstacle {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Skipped(skip) => skip.fmt(formatter),
            Self::Ignored => formatter.write_str("ignored"),
            Self::Sparse => formatter.write_str("outside the sparse checkout"),
            Self::NameClash => {
                formatter.write_str("this disk takes its name for that of another tracked file")
            }
            Self::EmptySubmodule => formatter.write_str("a submodule that is not checked out"),
            Self::TrackedUnknown(why) => write!(formatter, "ignored files that git may track; {why}"),
            Self::ChangesUnknown(why) => formatter.write_str(why),
        }
    }
}

impl Snapshot {
    pub(crate) fn list_unread(&self) -> Vec<Unread> {
        let skipped = self.unread_code().map(|(path, skip)| Unread::skipped(path, skip));
        let mut all: Vec<Unread> = skipped.chain(self.omitted().unread.iter().cloned()).collect();
        all.sort_by(|left, right| left.path.cmp(&right.path));
        all
    }

    /// Those of the [unread](Self::unread) files and folders that crowfly skips for what they are.
    pub fn unread_code(&self) -> impl Iterator<Item = &(String, Skip)> {
        self.skipped().iter().filter(|(path, skip)| match skip {
            Skip::Unreadable(_) if path.ends_with('/') => true,
            Skip::Minified | Skip::Special => false,
            _ if language_of(path).is_none() => false,
            // A target within the root is indexed under its own path.
            Skip::Link => self.link_target(path).is_none(),
            _ => true,
        })
    }
}

impl Unread {
    /// A file or folder that crowfly skips.
    pub fn skipped(path: &str, skip: &Skip) -> Self {
        Self { path: path.to_owned(), reason: Obstacle::Skipped(skip.clone()) }
    }
}
