//! How a result is known, and the one function that turns that into a verdict.

use std::sync::Arc;

use crate::{Certainty, Resolution, Symbol};

/// How a lookup knows what it found, weakest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Evidence {
    /// Nothing but a name or a convention points there, or a tie does. Its type is then unknown.
    Guessed,
    /// The language's rules lead there, but rest on something that could not be checked.
    Inferred,
    /// Scope, import, linkage or type leads there and nowhere else.
    #[default]
    Proven,
}

impl Evidence {
    /// Its name in answers.
    pub fn label(self) -> &'static str {
        match self {
            Self::Guessed => "guessed",
            Self::Inferred => "inferred",
            Self::Proven => "proven",
        }
    }
}

/// A resolution, with what it rests on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// What the reference refers to.
    pub resolution: Resolution,
    /// It is `possible`, but inference or a guess chose its targets. Otherwise the targets of a
    /// possible reference are all that its name could mean.
    pub is_likely: bool,
    /// It is `possible` only because some overloads tie. It is proven to be one of its targets.
    pub is_one_of_targets: bool,
    /// Besides its targets it means something of a library's, as on a union of types.
    pub is_also_external: bool,
    /// The token turned out to be no name: a string that is no key of a known type, or punctuation
    /// that calls nothing of the workspace. Its resolution says nothing.
    pub is_text: bool,
}

/// All that is known of one reference.
#[derive(Default)]
pub(crate) struct Findings {
    /// What the lookup found in the workspace.
    pub(crate) ours: Vec<Symbol>,
    /// What it found in dependencies and builtins.
    pub(crate) theirs: Vec<Symbol>,
    pub(crate) evidence: Evidence,
    /// Only one of `ours` is meant, and nothing says which.
    pub(crate) is_tie: bool,
    /// What the parts of the lookup that failed leave open.
    pub(crate) candidates: Arc<[Symbol]>,
    /// What stands in for `ours` in other builds.
    pub(crate) variants: Vec<Symbol>,
    /// All of `ours` live within functions.
    pub(crate) is_local: bool,
    /// The token is the first place of what it found.
    pub(crate) defines: bool,
}

impl Findings {
    /// Nothing else makes a [`Certainty`], so only what is proven can be exact, local or external.
    pub(crate) fn verdict(self) -> Verdict {
        let is_proven = self.evidence == Evidence::Proven;
        let others = || self.candidates.iter().chain(&self.variants).filter(|it| !self.ours.contains(it));
        let is_likely = !self.ours.is_empty() && !is_proven && !self.is_tie && others().next().is_none();
        let is_one_of_targets = is_proven
            && self.is_tie
            && self.ours.len() > 1
            && self.theirs.is_empty()
            && others().next().is_none();
        let is_also_external = !self.ours.is_empty() && !self.theirs.is_empty() && !self.is_tie;
        let plain = |certainty, targets| Resolution {
            certainty,
            targets,
            also_possible: Arc::default(),
            defines: false,
        };
        let resolution = if self.ours.is_empty() {
            match is_proven && self.candidates.is_empty() {
                true => plain(Certainty::External, self.theirs.into()),
                false => plain(Certainty::Possible, self.candidates),
            }
        } else if self.is_tie || !is_proven {
            plain(Certainty::Possible, self.ours.iter().chain(others()).copied().collect())
        } else {
            Resolution {
                certainty: if self.is_local { Certainty::Local } else { Certainty::Exact },
                also_possible: others().copied().collect(),
                targets: self.ours.into(),
                defines: self.defines,
            }
        };
        Verdict { resolution, is_likely, is_one_of_targets, is_also_external, is_text: false }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::FileId;

    const SYMBOL: Symbol = Symbol { file: FileId(0), id: crowfly_facts::DefId::new(0) };

    fn verdict(findings: Findings) -> (Certainty, bool) {
        let verdict = findings.verdict();
        (verdict.resolution.certainty, verdict.is_likely)
    }

    #[test]
    fn only_proof_is_exact_or_external() {
        let ours = |evidence| Findings { ours: vec![SYMBOL], evidence, ..Findings::default() };
        let theirs = |evidence| Findings { theirs: vec![SYMBOL], evidence, ..Findings::default() };
        assert_eq!(verdict(ours(Evidence::Proven)), (Certainty::Exact, false));
        assert_eq!(verdict(theirs(Evidence::Proven)), (Certainty::External, false));
        for evidence in [Evidence::Inferred, Evidence::Guessed] {
            assert_eq!(verdict(ours(evidence)), (Certainty::Possible, true));
            assert_eq!(verdict(theirs(evidence)), (Certainty::Possible, false));
            assert_eq!(verdict(Findings { is_tie: true, ..ours(evidence) }), (Certainty::Possible, false));
        }
    }
}
