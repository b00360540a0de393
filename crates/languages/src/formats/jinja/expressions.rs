//! Expressions, of which only chains matter: a variable with its attributes, calls and filters.

use crowfly_facts::{Expr, ExprId, LinkKind, Namespaces, Role};

use super::Lowering;
use super::tokens::{Token, TokenKind};
use crate::words::lists;

/// The words of tags and operators, which are no variables.
const KEYWORDS: &str = "and or not in is if else as with only reversed count context trimmed recursive ignore \
    missing without True False None true false none";
/// The filters that give the kind of value that they take.
const KEEPING: &str =
    "dictsort dictsortreversed slice sort reverse list unique selectattr rejectattr select reject";
/// Those that give one of its items.
const PICKING: &str = "first last random";
/// Brackets that nest more deeply than this are read as if they were side by side.
const MAX_DEPTH: usize = 32;

impl<'t> Lowering<'t> {
    /// Lowers all the chains among some tokens. Gives the value if they are just one.
    pub(super) fn expressions(&mut self, tokens: &[Token<'t>]) -> ExprId {
        self.nested_expressions(tokens, 0)
    }

    /// Lowers the chain that the tokens start with, and gives its value with the tokens after it.
    pub(super) fn expression<'s>(&mut self, tokens: &'s [Token<'t>]) -> (ExprId, &'s [Token<'t>]) {
        let (value, rest) = self.chain(tokens, 0);
        let is_operand =
            rest.first().is_some_and(|it| it.is("or") || it.kind == TokenKind::Mark && !it.is(","));
        (if is_operand { ExprId::UNKNOWN } else { value }, rest)
    }

    fn nested_expressions(&mut self, tokens: &[Token<'t>], depth: usize) -> ExprId {
        let (mut value, mut rest) = self.chain(tokens, depth);
        while !rest.is_empty() {
            (value, rest) = (ExprId::UNKNOWN, self.chain(rest, depth).1);
        }
        value
    }

    fn chain<'s>(&mut self, tokens: &'s [Token<'t>], depth: usize) -> (ExprId, &'s [Token<'t>]) {
        let [first, rest @ ..] = tokens else { return (ExprId::UNKNOWN, tokens) };
        let mut rest = rest;
        let mut value = match first.kind {
            // A keyword of a call or a tag.
            TokenKind::Name if rest.first().is_some_and(|it| it.is("=")) => return (ExprId::UNKNOWN, rest),
            TokenKind::Name if !lists(KEYWORDS, first.text) => {
                let variable = self.out.member(self.context, first.text, Namespaces::all());
                self.out.refer_if_found(first.text, first.offset, Role::Read, variable);
                variable
            }
            TokenKind::Name => return (ExprId::UNKNOWN, rest),
            TokenKind::Mark if !first.is(")") && !first.is("]") => return (ExprId::UNKNOWN, rest),
            _ => ExprId::UNKNOWN,
        };
        loop {
            (value, rest) = match rest {
                [dot, name, rest @ ..] if dot.is(".") && name.kind == TokenKind::Name => {
                    (self.attribute(value, *name, rest.first().is_some_and(|it| it.is("("))), rest)
                }
                [dot, number, rest @ ..] if dot.is(".") && number.kind == TokenKind::Number => {
                    (self.item(value), rest)
                }
                [bar, name, rest @ ..] if bar.is("|") && name.kind == TokenKind::Name => {
                    self.filtered(value, *name, rest, depth)
                }
                [open, ..] if (open.is("(") || open.is("[")) && depth < MAX_DEPTH => {
                    let (inner, rest) = bracketed(rest);
                    self.nested_expressions(inner, depth + 1);
                    let value = match inner {
                        _ if open.is("(") => self.out.add(Expr::ReturnType(value)),
                        [number] if number.kind == TokenKind::Number => self.item(value),
                        _ if inner.iter().any(|it| it.is(":")) => value,
                        _ => ExprId::UNKNOWN,
                    };
                    (value, rest)
                }
                _ => return (value, rest),
            };
        }
    }

    /// Django calls an attribute that is a method, where Jinja has brackets.
    fn attribute(&mut self, object: ExprId, name: Token<'t>, is_called: bool) -> ExprId {
        let member = self.out.member(object, name.text, Namespaces::all());
        self.out.refer(name.text, name.offset, if is_called { Role::Call } else { Role::Read }, member, None);
        if is_called {
            return member;
        }
        let result = self.out.add(Expr::ReturnType(member));
        self.out.first_known([result, member])
    }

    pub(super) fn item(&mut self, items: ExprId) -> ExprId {
        let iterator = self.out.call_member(items, "__iter__", &[]);
        self.out.call_member(iterator, "__next__", &[])
    }

    fn filtered<'s>(
        &mut self,
        value: ExprId,
        name: Token<'t>,
        rest: &'s [Token<'t>],
        depth: usize,
    ) -> (ExprId, &'s [Token<'t>]) {
        self.filter(name);
        let rest = match rest {
            [colon, rest @ ..] if colon.is(":") => {
                // Its argument ends at the next filter or space.
                let joined = rest.windows(2).take_while(|it| it[0].is(".") || it[1].is(".")).count();
                let (argument, rest) = rest.split_at((joined + 1).min(rest.len()));
                self.nested_expressions(argument, depth + 1);
                rest
            }
            [open, ..] if open.is("(") && depth < MAX_DEPTH => {
                let (arguments, rest) = bracketed(rest);
                self.nested_expressions(arguments, depth + 1);
                rest
            }
            _ => rest,
        };
        let value = match name.text {
            filter if lists(KEEPING, filter) => value,
            filter if lists(PICKING, filter) => self.item(value),
            _ => ExprId::UNKNOWN,
        };
        (value, rest)
    }

    /// A filter or a tag, which may be one that the project registers.
    pub(super) fn filter(&mut self, name: Token<'t>) {
        if !lists("if elif else empty", name.text) {
            let function = self.out.link(LinkKind::Component, &format!("filter {}", name.text));
            self.out.refer_if_found(name.text, name.offset, Role::Call, function);
        }
    }
}

/// The tokens within the bracket that `tokens` start with, and those after it.
fn bracketed<'s, 't>(tokens: &'s [Token<'t>]) -> (&'s [Token<'t>], &'s [Token<'t>]) {
    let mut depth = 0;
    let end = tokens.iter().position(|it| {
        depth += i32::from(it.is("(") || it.is("[")) - i32::from(it.is(")") || it.is("]"));
        depth == 0
    });
    end.map_or((&tokens[1..], &[]), |end| (&tokens[1..end], &tokens[end + 1..]))
}
