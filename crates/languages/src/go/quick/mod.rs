//! The [quick parser](crate::quick) of Go.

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
    Parser::tree(tokens::of(text)?, builder, |it| it.top_level().and_then(|()| it.terminator()))
}

impl Parser<'_> {
    fn terminator(&mut self) -> Parsed {
        (self.eat("\n") || self.eat(";")).then_some(())
    }

    /// Any items between two brackets, each ended by a terminator that the last may lack.
    fn lines(&mut self, [open, close]: [&str; 2], mut item: impl FnMut(&mut Self) -> Parsed) -> Parsed {
        self.expect(open)?;
        while !self.eat(close) {
            item(self)?;
            self.terminator().or(self.at(close).then_some(()))?;
        }
        Some(())
    }

    /// The same with commas.
    fn list(&mut self, [open, close]: [&str; 2], mut item: impl FnMut(&mut Self) -> Parsed) -> Parsed {
        self.expect(open)?;
        while !self.eat(close) {
            item(self).filter(|()| self.eat(",") || self.at(close))?;
        }
        Some(())
    }

    fn name(&mut self, kind: Syntax) -> Parsed {
        self.field(Field::Name, |it| it.word(kind))
    }

    fn names(&mut self, kind: Syntax) -> Parsed {
        self.separated(",", |it| it.name(kind))
    }
}
