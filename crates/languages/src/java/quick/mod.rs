//! The [quick parser](crate::quick) of Java.

mod declarations;
mod expressions;
mod statements;
#[cfg(test)]
mod tests;
mod tokens;
mod types;

use crowfly_facts::Builder;

use super::grammar::{Field, Syntax, Tree};
use crate::quick::{self, Mark, Parsed};

type Parser<'t> = quick::Parser<'t, Syntax>;

pub(super) fn parse<'t>(text: &'t str, builder: &mut Builder) -> Option<Tree<'t>> {
    Parser::tree(tokens::of(text)?, builder, Parser::top_level)
}

impl Parser<'_> {
    /// Any items in parentheses.
    fn list(&mut self, kind: Syntax, item: impl FnMut(&mut Self) -> Parsed) -> Parsed {
        self.node(kind, |it| {
            it.expect("(")?;
            if !it.at(")") {
                it.separated(",", item)?;
            }
            it.expect(")")
        })
    }

    fn identifier(&mut self) -> Parsed {
        self.word(Syntax::Identifier)
    }

    fn name(&mut self) -> Parsed {
        self.field(Field::Name, Self::identifier)
    }
}
