//! How an answer spells the questions that it suggests.

use crate::{Question, Rename, Request, compat};

/// How the reader of an answer asks questions: by tool calls, commands or anything else.
///
/// An answer says how to get what it left out, and those words count towards its budget. So they are
/// supplied beforehand, through [`Workspace::set_notation`](crate::Workspace::set_notation). Where prose
/// names an option, as in "raise max_tokens", it uses the name of the field in [`Request`] or [`Question`].
pub trait Notation: Send + Sync {
    /// A whole request, as it stands after `Next:`. By default, as the request displays.
    fn request(&self, request: &Request) -> String {
        match request.question {
            Question::Impact { only_tests: true, .. } => "only_tests=true with no max_tokens".to_owned(),
            _ => request.to_string(),
        }
    }

    /// A rename. By default, as a call of its tool.
    fn rename(&self, rename: &Rename) -> String {
        compat::call("rename_symbol", &rename.arguments())
    }

    /// What to add to a question to skip some items.
    fn offset(&self, _question: &Question, offset: usize) -> String {
        format!("offset={offset}")
    }

    /// What to add to a question to lift its budget.
    fn no_budget(&self) -> String {
        "no max_tokens".to_owned()
    }

    /// What the reader knows the graph as. A hint comes unasked, so it starts with this.
    fn sender(&self) -> &str {
        compat::SENDER
    }
}

/// The notation of a caller that supplies none.
pub(crate) struct DefaultNotation;

impl Notation for DefaultNotation {}
