//! The skill, and how a copy that crowfly wrote is told from the user's own.

use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

use crate::clients::{Client, Scope};
use crate::machine::Machine;

pub(crate) const SKILL_NAME: &str = "codebase-explorer";
pub(crate) const SKILL: &str = include_str!("../../plugin/skills/codebase-explorer/SKILL.md");

/// The fingerprint of each text that the skill has had, the present one last. Only ever add to it: a copy
/// that is not listed counts as the user's, and is neither replaced nor removed.
const FINGERPRINTS: &[u64] =
    &[0x150cc44a628b8adb, 0xe9f6311cef18dea9, 0x098371e1c71f5377, 0x9b8873dbce0590e6];

/// Whose text a copy of the skill has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Edition {
    Current,
    /// An earlier version's.
    Outdated,
    /// The user's, or a later version's.
    Foreign,
}

impl Edition {
    pub(crate) fn of(text: &str) -> Self {
        match fingerprint(text) {
            it if it == fingerprint(SKILL) => Self::Current,
            it if FINGERPRINTS.contains(&it) => Self::Outdated,
            _ => Self::Foreign,
        }
    }
}

/// Git may have changed the line ends of a project's copy.
fn fingerprint(text: &str) -> u64 {
    xxh3_64(text.replace("\r\n", "\n").as_bytes())
}

pub(crate) fn skill_file(machine: &Machine, client: &Client, scope: Scope) -> PathBuf {
    skill_in(&client.skills_folder(machine, scope))
}

pub(super) fn skill_in(skills: &Path) -> PathBuf {
    skills.join(SKILL_NAME).join("SKILL.md")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_next_version_will_know_this_skill() {
        let present = fingerprint(SKILL);
        assert!(
            FINGERPRINTS.last() == Some(&present),
            "the skill has changed: add {present:#018x} to the end of FINGERPRINTS, and keep the others"
        );
    }
}
