//! What can be asked, and what comes back.

use std::str::FromStr;

use crowfly_facts::Role;
use serde_json::Value;

use crate::{DEFAULT_TOKENS, EXPLORE_TOKENS, Error, Page};

/// The furthest that calls are followed.
pub const MAX_DEPTH: u32 = 10;

/// A question with the options that all questions share.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Request {
    /// What is asked.
    pub question: Question,
    /// A file, folder or glob to narrow to.
    pub path: Option<String>,
    /// Another worktree of the repository, or another served root.
    pub root: Option<String>,
    /// How many items earlier pages have shown.
    pub offset: usize,
    /// The budget; none for everything.
    pub max_tokens: Option<usize>,
    /// The form of the answer.
    pub format: Format,
}

/// What is asked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Question {
    /// Where is it defined, and who uses it?
    Symbol {
        /// Selectors, separated by commas.
        symbol: String,
        /// The only part of the answer to show.
        role: Option<Shown>,
    },
    /// Who calls it, and what does it call?
    Callers {
        /// Selectors, separated by commas.
        symbol: String,
        /// How many calls away to go.
        depth: u32,
        /// Which way to go.
        direction: Direction,
    },
    /// How does one symbol reach another?
    Paths {
        /// Selectors of where the paths start.
        symbol: String,
        /// Selectors of where they end. Empty for a [flow](Self::flow).
        to: String,
    },
    /// How does this work?
    Explore {
        /// Words, names, a message or a URL; nothing for a map of the project.
        query: String,
    },
    /// What does my change break?
    Impact {
        /// The revision whose merge base with `HEAD` is compared, instead of `HEAD`.
        base: Option<String>,
        /// Whether the answer is just the paths of the tests.
        only_tests: bool,
    },
    /// Which symbols does nothing use?
    Unused,
}

/// The form of an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// For an agent or a person.
    Text,
    /// One object, for a program.
    Json,
    /// For questions about calls, a diagram of them. It has no budget.
    Diagram(Diagram),
}

/// A language for diagrams.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Diagram {
    /// A Mermaid flowchart.
    Mermaid,
    /// A Graphviz graph.
    Dot,
}

/// What comes back.
#[derive(Debug)]
pub struct Answer {
    /// The text or JSON, ending in a line break.
    pub page: Page,
    /// Whether anything matched.
    pub found: bool,
    /// What was not searched, where the page is for a program and has no place to say it.
    pub caveats: Page,
}

impl Answer {
    pub(crate) fn new(page: Page, found: bool) -> Self {
        Self { page, found, caveats: Page::default() }
    }
}

/// One part of the answer about a symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shown {
    /// The references with this role, proven or not.
    Role(Role),
    /// The references that are not proven.
    Possible,
    /// Strings, other files, comments and longer names.
    Mention,
    /// The whole source and hierarchy, without references.
    Definition,
}

impl Shown {
    /// Every value.
    pub fn all() -> impl Iterator<Item = Self> {
        Role::ALL.into_iter().map(Self::Role).chain([Self::Possible, Self::Mention, Self::Definition])
    }

    /// Its name as an argument.
    pub fn label(self) -> &'static str {
        match self {
            Self::Role(role) => role.label(),
            Self::Possible => "possible",
            Self::Mention => "mention",
            Self::Definition => "definition",
        }
    }
}

impl FromStr for Shown {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        choose("role", text, Self::all().map(|it| (it.label(), it)).collect())
    }
}

/// Which way calls are followed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Direction {
    /// Towards what calls the symbol.
    Callers,
    /// Towards what the symbol calls.
    Callees,
    /// Both ways.
    #[default]
    Both,
}

impl Direction {
    /// Every value.
    pub const ALL: [Self; 3] = [Self::Callers, Self::Callees, Self::Both];

    /// Its name as an argument.
    pub fn label(self) -> &'static str {
        match self {
            Self::Callers => "callers",
            Self::Callees => "callees",
            Self::Both => "both",
        }
    }
}

impl FromStr for Direction {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        choose("direction", text, Self::ALL.map(|it| (it.label(), it)).to_vec())
    }
}

/// The choice that `text` names, in any case, singular or plural.
fn choose<T: Copy>(parameter: &str, text: &str, choices: Vec<(&str, T)>) -> Result<T, Error> {
    let wanted = text.trim().to_lowercase();
    let found = choices.iter().find(|(label, _)| label.trim_end_matches('s') == wanted.trim_end_matches('s'));
    found.map(|&(_, choice)| choice).ok_or_else(|| {
        let labels: Vec<&str> = choices.iter().map(|&(label, _)| label).collect();
        Error::Argument(format!("{parameter} cannot be {text:?}. Use one of: {}", labels.join(", ")))
    })
}

impl Question {
    /// What happens from a function or a route on, down to the SQL, the outgoing request or the event?
    pub fn flow(symbol: String) -> Self {
        Self::Paths { symbol, to: String::new() }
    }

    pub(crate) fn symbol(symbol: String, role: Option<Shown>) -> Self {
        Self::Symbol { symbol, role }
    }

    /// The budget of its answer unless one is given.
    pub fn default_tokens(&self) -> usize {
        match self {
            Self::Explore { .. } => EXPLORE_TOKENS,
            Self::Paths { to, .. } if to.is_empty() => EXPLORE_TOKENS,
            _ => DEFAULT_TOKENS,
        }
    }
}

impl Request {
    /// A question with every option at its default.
    pub fn new(question: Question) -> Self {
        Self {
            max_tokens: Some(question.default_tokens()),
            question,
            path: None,
            root: None,
            offset: 0,
            format: Format::Text,
        }
    }

    /// Another question about the same tree.
    pub(crate) fn then(&self, question: Question) -> Self {
        Self { root: self.root.clone(), ..Self::new(question) }
    }

    /// Its fields and those of its question by name, for a [`Notation`](crate::Notation) to spell. Those at
    /// their defaults are left out, and so are `format` and `only_tests`, which only choose the form.
    pub fn arguments(&self) -> Vec<(&'static str, Value)> {
        let mut arguments: Vec<(&str, Value)> = Vec::new();
        match &self.question {
            Question::Symbol { symbol, role } => {
                arguments.push(("symbol", symbol.as_str().into()));
                arguments.extend(role.map(|role| ("role", role.label().into())));
            }
            Question::Callers { symbol, depth, direction } => {
                arguments.push(("symbol", symbol.as_str().into()));
                arguments.extend((*depth != 1).then(|| ("depth", (*depth).into())));
                arguments
                    .extend((*direction != Direction::Both).then(|| ("direction", direction.label().into())));
            }
            Question::Paths { symbol, to } if to.is_empty() => {
                arguments.extend([("symbol", symbol.as_str().into()), ("flow", true.into())])
            }
            Question::Paths { symbol, to } => {
                arguments.extend([("symbol", symbol.as_str().into()), ("to", to.as_str().into())])
            }
            Question::Explore { query } => {
                arguments.extend((!query.is_empty()).then(|| ("query", query.as_str().into())))
            }
            Question::Impact { base, .. } => {
                arguments.extend(base.as_deref().map(|base| ("base", base.into())))
            }
            Question::Unused => {}
        }
        arguments.extend(self.path.as_deref().map(|path| ("path", path.into())));
        arguments.extend((self.offset > 0).then(|| ("offset", self.offset.into())));
        arguments.extend(
            self.max_tokens
                .filter(|&it| it != self.question.default_tokens())
                .map(|it| ("max_tokens", it.into())),
        );
        arguments.extend(self.root.as_deref().map(|root| ("root", root.into())));
        arguments
    }
}
