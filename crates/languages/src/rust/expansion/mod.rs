//! Expanding `macro_rules!`, as "Macros By Example" in the Rust Reference says.
//!
//! An expansion is text that is parsed and lowered like any other, with the [`Origin`] of each token. So
//!
//! ```text
//! macro_rules! id { ($name:ident) => { struct $name(u64); impl $name { fn get(&self) {} } } }
//! id!(UserId);
//! ```
//!
//! defines `UserId` at the argument, and `UserId::get` at the `get` in the macro's body.

mod fragments;
mod imports;
mod lowering;
mod matching;
mod settling;
mod source_map;
mod transcription;
mod trees;

pub(super) use self::imports::imported_macros;
pub(super) use self::lowering::{Expansions, Position};
use self::matching::Pattern;
use self::source_map::Origin;
use self::transcription::Template;
use self::trees::Tree;

/// The rules of one macro.
struct Macro {
    rules: Vec<(Vec<Pattern>, Vec<Template>)>,
}

impl Macro {
    /// Reads a whole definition, from `macro_rules` on.
    fn read(text: &str, origin: &dyn Fn(usize) -> Origin) -> Option<Self> {
        let trees = trees::parse(text, origin)?;
        let rules = trees.iter().find_map(Tree::inside)?.split(|it| it.is(";")).filter(|it| !it.is_empty());
        let rule = |rule: &[Tree]| match rule {
            [matcher, arrow, body] if arrow.is("=>") => {
                Some((matching::patterns(matcher.inside()?)?, transcription::templates(body.inside()?)))
            }
            _ => None,
        };
        Some(Self { rules: rules.map(rule).collect::<Option<_>>()? })
    }

    /// What the first rule that matches gives. None if none does, or the `budget` runs out.
    fn expand(&self, arguments: &[Tree], budget: &mut Budget) -> Option<Vec<Tree>> {
        let (bindings, body) = self
            .rules
            .iter()
            .find_map(|(patterns, body)| Some((matching::matched(patterns, arguments, budget)?, body)))?;
        transcription::transcribe(body, &bindings, budget)
    }
}

/// The work that the expansions of one file may still do.
struct Budget {
    /// One for each token that is matched or written.
    steps: usize,
    /// The latest number that told an expansion or a fragment from others.
    last_number: u32,
}

impl Budget {
    fn spend(&mut self, steps: usize) -> Option<()> {
        let left = self.steps.checked_sub(steps);
        self.steps = left.unwrap_or(0);
        left.map(drop)
    }

    fn new_number(&mut self) -> u32 {
        self.last_number += 1;
        self.last_number
    }
}
