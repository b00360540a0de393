//! What a rename is told.

use serde_json::Value;

use crate::{Format, Question, RENAME_TOKENS, Request};

/// A request to rename a symbol with its family. Make one with [`Rename::new`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rename {
    /// A selector of one symbol.
    pub symbol: String,
    /// Its new name.
    pub to: String,
    /// Whether files are changed. Otherwise the answer says what would be.
    pub write: bool,
    /// The undecided places to edit too: ids of groups, paths, globs, `path:line` or `path:line:column`.
    /// One that starts with `-` is taken out again.
    pub include: Vec<String>,
    /// Another worktree of the repository, or another served root.
    pub root: Option<String>,
    /// How many items earlier pages have shown.
    pub offset: usize,
    /// The budget of the answer; none for everything. It never limits what is edited.
    pub max_tokens: Option<usize>,
    /// Text or JSON.
    pub format: Format,
}

impl Rename {
    /// A rename that writes nothing, with every option at its default.
    pub fn new(symbol: impl Into<String>, to: impl Into<String>) -> Self {
        Self {
            symbol: symbol.into(),
            to: to.into(),
            write: false,
            include: Vec::new(),
            root: None,
            offset: 0,
            max_tokens: Some(RENAME_TOKENS),
            format: Format::Text,
        }
    }

    /// Its fields by name, for a [`Notation`](crate::Notation) to spell. Those at their defaults are left out.
    pub fn arguments(&self) -> Vec<(&'static str, Value)> {
        let mut arguments = Request { max_tokens: None, ..self.options() }.arguments();
        arguments
            .extend(self.max_tokens.filter(|&it| it != RENAME_TOKENS).map(|it| ("max_tokens", it.into())));
        let own = [("to", self.to.as_str().into())].into_iter();
        let own = own
            .chain(self.write.then(|| ("write", true.into())))
            .chain((!self.include.is_empty()).then(|| ("include", self.include.join(",").into())));
        arguments.splice(1..1, own);
        arguments
    }

    /// The options that it shares with questions.
    pub(super) fn options(&self) -> Request {
        Request {
            root: self.root.clone(),
            offset: self.offset,
            max_tokens: self.max_tokens,
            format: self.format,
            ..Request::new(Question::symbol(self.symbol.clone(), None))
        }
    }

    pub(super) fn new_name(&self) -> &str {
        self.to.trim()
    }
}
