//! The columns that an expression names.

use std::ops::ControlFlow;

use crowfly_facts::{ExprId, Namespaces, Role};
use sqlparser::ast::{self, Ident, visit_expressions};
use sqlparser::dialect::GenericDialect;
use sqlparser::parser::Parser;
use sqlparser::tokenizer::{Location, Span, Token as Lexeme, TokenWithSpan};

use super::sources::Scope;
use super::statements::{Lowering, Vocabulary};
use super::tokens::{Token, Tokens};

/// A longer expression is parsed in parts, as its tree may be as deep as it is long.
const MAX_TOKENS: usize = 200;
/// After so many faults in one part, its names are taken without parsing.
const MAX_FAULTS: usize = 4;
const MAX_NESTING: usize = 24;
/// The words that no bare column is named, with which a part of an expression may start.
const CONNECTIVES: &str = "and or not when then else end as asc desc distinct all is in like between by null";

impl Lowering<'_> {
    /// Refers to the columns in some expressions, and lowers their subqueries.
    pub(super) fn expressions(&mut self, tokens: Tokens<'_>, scope: Scope<'_>) {
        for part in tokens.cut(|_, rest| rest.starts_with("and or when") || rest.0[0].lexeme == Lexeme::Comma)
        {
            let own = self.without_subqueries(part, scope);
            for path in own.chunks(MAX_TOKENS).flat_map(paths) {
                self.path(&path, scope, Role::Read);
            }
        }
    }

    /// Lowers the subqueries, and leaves none in the place of each.
    fn without_subqueries<'t>(&mut self, mut rest: Tokens<'t>, scope: Scope<'_>) -> Vec<Option<&'t Token>> {
        let mut own = Vec::new();
        while let Some((first, after)) = rest.0.split_first() {
            own.push(Some(first));
            match rest.group() {
                Some(query) if query.starts_with("select with") => {
                    self.query(query, Some(&scope));
                    own.extend([None, after.get(query.0.len())]);
                }
                _ => rest = Tokens(after),
            }
        }
        own
    }

    /// Refers to `column` or `table.column`, and gives the column.
    pub(super) fn path(&mut self, path: &[&Token], scope: Scope<'_>, role: Role) -> Option<ExprId> {
        if self.vocabulary == Vocabulary::Entities {
            return self.property_path(path, scope, role);
        }
        let (last, qualifiers) = path.split_last()?;
        let column = match qualifiers.last() {
            None => self.unqualified(scope, last.name()?)?,
            Some(qualifier) => {
                let source = scope.source(qualifier.name()?)?;
                source.table.into_iter().for_each(|table| self.refer(qualifier, table, Role::Read));
                self.column_of(std::slice::from_ref(source), last.name()?)?
            }
        };
        self.refer(last, column, role);
        Some(column).filter(|&it| it != ExprId::UNKNOWN)
    }

    /// JPQL's `o.customer.name`, in which a query of one entity may leave the `o` out.
    fn property_path(&mut self, path: &[&Token], scope: Scope<'_>, role: Role) -> Option<ExprId> {
        let (first, rest) = path.split_first()?;
        let mut value = match scope.source(first.name()?) {
            Some(source) => {
                source.table.into_iter().for_each(|variable| self.refer(first, variable, Role::Read));
                *source.rows.stars.first()?
            }
            None => {
                let property = self.column_of(scope.sources, first.name()?)?;
                self.refer(first, property, role);
                property
            }
        };
        for part in rest {
            value = self.out.member(value, part.name()?, Namespaces::VALUE);
            self.refer(part, value, role);
        }
        Some(value)
    }
}

/// The dotted names that stand as operands. After a fault, parsing goes on with the next token.
fn paths<'t>(tokens: &[Option<&'t Token>]) -> Vec<Vec<&'t Token>> {
    let (mut found, mut at, mut faults) = (Vec::new(), 0, 0);
    let is = |at: usize, lexeme| tokens.get(at).copied().flatten().is_some_and(|it| it.lexeme == lexeme);
    while let Some(token) = tokens.get(at) {
        if !token.is_some_and(|it| it.name().is_some() && !it.is(CONNECTIVES)) {
            let skips_name = token.is_some_and(|it| {
                it.is("as")
                    || matches!(it.lexeme, Lexeme::Period | Lexeme::DoubleColon | Lexeme::Placeholder(_))
            });
            let is_operator = is(at + 1, Lexeme::Period);
            at += 1 + usize::from(skips_name && !is_operator);
        } else if faults < MAX_FAULTS
            && let Some(length) = parse(&tokens[at..], &mut found)
        {
            // A word after an expression is its alias, or a keyword.
            at += length;
            at += usize::from(tokens.get(at).copied().flatten().is_some_and(|it| !it.is("as")));
        } else {
            faults += 1;
            let mut path = Vec::from_iter(*token);
            while is(at + 1, Lexeme::Period) {
                at += 2;
                path.extend(tokens.get(at).copied().flatten());
            }
            at += 1;
            found.extend((!is(at, Lexeme::LParen)).then_some(path));
        }
    }
    found
}

/// Adds the names in the expression that the tokens start with, and gives its length.
fn parse<'t>(tokens: &[Option<&'t Token>], found: &mut Vec<Vec<&'t Token>>) -> Option<usize> {
    // Each token's line is its position, by which a name of the tree leads back to it.
    let lexemes = tokens.iter().zip(1..).map(|(token, line)| {
        let lexeme = token.map_or_else(|| Lexeme::Placeholder("?".to_owned()), |it| it.lexeme.clone());
        TokenWithSpan::new(lexeme, Span::new(Location::new(line, 1), Location::new(line, 1)))
    });
    let parser = Parser::new(&GenericDialect).with_recursion_limit(MAX_NESTING);
    let mut parser = parser.with_tokens_with_locations(lexemes.collect());
    let token = |name: &Ident| *tokens.get((name.span.start.line as usize).checked_sub(1)?)?;
    // One level of the parser takes tens of kilobytes in a debug build.
    stacker::maybe_grow(4 << 20, 8 << 20, || {
        _ = visit_expressions(&parser.parse_expr().ok()?, |expression| {
            match expression {
                ast::Expr::Identifier(name) => found.extend(token(name).map(|it| vec![it])),
                ast::Expr::CompoundIdentifier(names) => {
                    found.extend(names.iter().map(token).collect::<Option<Vec<_>>>())
                }
                _ => {}
            }
            ControlFlow::<()>::Continue(())
        });
        Some(parser.index().max(1))
    })
}
