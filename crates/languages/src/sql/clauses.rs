//! Cutting a query into its clauses.

use sqlparser::tokenizer::Token as Lexeme;

use super::tokens::{Token, Tokens};

/// What a clause holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Clause {
    /// The columns of the result.
    Outputs,
    /// Tables, with their aliases.
    Sources,
    /// A join's condition. A comma after it brings in more tables.
    On,
    /// Assignments.
    Set,
    /// Expressions over the sources.
    Filter,
    /// Expressions that may also name a column of the result.
    Order,
    /// No columns.
    Other,
}

/// The words that start a clause wherever they stand. Those that a dialect allows as names are not here.
const STARTS: [(&str, Clause); 7] = [
    ("select returning", Clause::Outputs),
    ("from join straight_join update using", Clause::Sources),
    ("on", Clause::On),
    ("set", Clause::Set),
    ("where", Clause::Filter),
    ("having", Clause::Order),
    ("limit into delete for union except intersect", Clause::Other),
];

/// Each clause, without its keyword. What comes before the first is taken for a condition.
pub(super) fn of(block: Tokens<'_>) -> Vec<(Clause, Tokens<'_>)> {
    let parts = block.cut(|previous, rest| !continues(previous, rest) && start(rest).is_some());
    parts.into_iter().map(|it| start(it).unwrap_or((Clause::Filter, it))).collect()
}

fn start(tokens: Tokens<'_>) -> Option<(Clause, Tokens<'_>)> {
    let mut rest = tokens.skipped();
    if tokens.starts_with("group order") {
        return rest.eat("by").then_some((Clause::Order, rest));
    }
    if tokens.starts_with("using") && { rest }.group().is_some_and(|it| !it.is_query()) {
        return Some((Clause::On, rest));
    }
    STARTS.iter().find(|(words, _)| tokens.starts_with(words)).map(|&(_, clause)| (clause, rest))
}

/// Whether a clause's word is part of something else: `t.from`, `IS DISTINCT FROM`, `FOR UPDATE`.
fn continues(previous: &Token, rest: Tokens<'_>) -> bool {
    previous.lexeme == Lexeme::Period
        || previous.is("distinct") && rest.starts_with("from on")
        || previous.is("for") && rest.starts_with("update")
        || previous.is("character") && rest.starts_with("set")
}
