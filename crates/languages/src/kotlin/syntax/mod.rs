//! A parser for Kotlin: <https://kotlinlang.org/spec/syntax-and-grammar.html>.
//!
//! It descends recursively and never backtracks. Where the grammar is ambiguous it looks ahead a bounded
//! number of tokens, and steps over brackets in one go. What it cannot read it skips, up to the end of the
//! bracket that it is in.

mod declarations;
mod expressions;
mod parser;
mod statements;
mod tokens;
mod tree;
mod types;

pub(super) use self::tree::{Node, Syntax, Tree};
