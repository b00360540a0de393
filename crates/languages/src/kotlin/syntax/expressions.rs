//! Operators, by precedence, and their operands.

use crowfly_facts::Span;

use super::parser::{Mark, Parser};
use super::tokens::TokenKind;
use super::tree::Syntax;

/// How tightly a binary operator binds, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    None,
    Assignment,
    Or,
    And,
    Equality,
    Comparison,
    Check,
    Elvis,
    Infix,
    Range,
    Sum,
    Product,
    Cast,
}

struct Operator {
    kind: Syntax,
    precedence: Precedence,
    tokens: usize,
}

impl Parser<'_> {
    pub(super) fn expression(&mut self) {
        self.nested(|it| it.binary(Precedence::None));
    }

    /// Reads operands, and the operators between them that bind tighter than `outer`.
    fn binary(&mut self, outer: Precedence) {
        let mark = self.mark();
        self.prefixed();
        while let Some(operator) = self.operator().filter(|it| it.precedence > outer) {
            match operator.kind {
                Syntax::Infix => self.take(Syntax::Word),
                _ => self.node(Syntax::Keyword, |it| it.position += operator.tokens),
            }
            match operator.kind {
                Syntax::Is | Syntax::As => self.type_reference(),
                _ => self.binary(operator.precedence),
            }
            self.finish(mark, operator.kind);
        }
    }

    fn operator(&self) -> Option<Operator> {
        let binary = |precedence, tokens| (Syntax::Binary, precedence, tokens);
        let (kind, precedence, tokens) = match self.peek(0) {
            "||" => binary(Precedence::Or, 1),
            "&&" => binary(Precedence::And, 1),
            "?" if self.at_pair("?", ":") => binary(Precedence::Elvis, 2),
            "as" => (Syntax::As, Precedence::Cast, 1 + usize::from(self.at_pair("as", "?"))),
            _ if self.token().starts_line => return None,
            "=" | "+=" | "-=" | "*=" | "/=" | "%=" => (Syntax::Assignment, Precedence::Assignment, 1),
            "==" | "!=" | "===" | "!==" => binary(Precedence::Equality, 1),
            "<" | "<=" | ">" => binary(Precedence::Comparison, 1 + usize::from(self.at_pair(">", "="))),
            "in" => binary(Precedence::Check, 1),
            "is" => (Syntax::Is, Precedence::Check, 1),
            "!" if self.at_pair("!", "in") => binary(Precedence::Check, 2),
            "!" if self.at_pair("!", "is") => (Syntax::Is, Precedence::Check, 2),
            ".." | "..<" => binary(Precedence::Range, 1),
            "+" | "-" => binary(Precedence::Sum, 1),
            "*" | "/" | "%" => binary(Precedence::Product, 1),
            // What may follow a property's initialiser, or a supertype's delegate, on its line.
            "private" | "protected" | "internal" => return None,
            "get" if self.peek(2) == ")" && self.peek(1) == "(" => return None,
            "where" if !self.takes_lambda => return None,
            _ if self.at_name() => (Syntax::Infix, Precedence::Infix, 1),
            _ => return None,
        };
        Some(Operator { kind, precedence, tokens })
    }

    fn at_label(&self) -> bool {
        self.at_name() && self.peek(1) == "@" && self.is_attached(self.position + 1)
    }

    fn prefixed(&mut self) {
        match self.peek(0) {
            "!" | "-" | "+" | "++" | "--" => self.node(Syntax::Prefix, |this| {
                this.take(Syntax::Keyword);
                this.prefixed();
            }),
            _ => self.marked(Self::suffixed),
        }
    }

    /// Reads any annotations and labels, and then what they mark.
    fn marked(&mut self, read: fn(&mut Self)) {
        let rest = |this: &mut Self| {
            if matches!(this.peek(0), "!" | "-") { this.prefixed() } else { this.marked(read) }
        };
        if self.at("@") {
            self.node(Syntax::Annotated, |this| {
                this.node(Syntax::Modifiers, Self::annotation);
                rest(this);
            });
        } else if self.at_label() {
            self.node(Syntax::Labelled, |this| {
                this.take(Syntax::Label);
                this.advance();
                rest(this);
            });
        } else {
            read(self);
        }
    }

    fn suffixed(&mut self) {
        let mark = self.mark();
        self.primary();
        while let Some(kind) = self.suffix(mark) {
            self.finish(mark, kind);
        }
    }

    /// Reads what goes on with the operand that starts at `mark`, and says what that makes.
    fn suffix(&mut self, mark: Mark) -> Option<Syntax> {
        let is_statement =
            matches!(self.last_kind()?, Syntax::For | Syntax::While | Syntax::DoWhile | Syntax::Missing);
        let question = usize::from(self.at("?") && matches!(self.peek(1), "." | "::"));
        let goes_on = !self.token().starts_line;
        match self.peek(question) {
            _ if is_statement => return None,
            "." => {
                self.position += question + 1;
                // `order.(action)()` calls a value that has a receiver.
                if self.at("(") {
                    self.primary()
                } else {
                    self.name()
                }
                return Some(Syntax::Member);
            }
            "::" if goes_on => {
                self.finish(mark, Syntax::Receiver);
                self.position += question;
                self.reference();
                return Some(Syntax::Reference);
            }
            "[" if goes_on => self.arguments("["),
            "++" | "--" if goes_on => self.take(Syntax::Keyword),
            "!" if goes_on && self.at_pair("!", "!") => self.node(Syntax::Keyword, |it| it.position += 2),
            _ => return self.call_suffix().then_some(Syntax::Call),
        }
        Some(if self.last_kind()? == Syntax::Keyword { Syntax::Postfix } else { Syntax::Index })
    }

    fn call_suffix(&mut self) -> bool {
        let start = self.position;
        let takes_lambda = matches!(
            self.last_kind(),
            Some(
                Syntax::Word
                    | Syntax::Member
                    | Syntax::Call
                    | Syntax::Index
                    | Syntax::Postfix
                    | Syntax::Parenthesised
                    | Syntax::String
                    | Syntax::This
            )
        );
        if self.at_type_arguments() {
            self.type_arguments();
        }
        if self.goes_on_with("(") {
            self.arguments("(");
        }
        let brace = self.after_annotations(self.position) + if self.at_label() { 2 } else { 0 };
        if self.takes_lambda && (takes_lambda || self.position > start) && self.text_at(brace) == "{" {
            self.node(Syntax::Trailing, |it| it.marked(Self::lambda));
        }
        self.position > start
    }

    /// Whether a `<` is no comparison: types follow, and no operand follows those.
    fn at_type_arguments(&self) -> bool {
        let is_operand = |position: usize| {
            let token = self.token_at(position);
            let is_name = self.is_name(position) && self.text_at(position + 1) != "@";
            !token.starts_line
                && (is_name
                    || matches!(token.kind, TokenKind::Literal | TokenKind::OpeningQuote)
                    || matches!(self.text_at(position), "=" | "-" | "!" | "this"))
        };
        self.goes_on_with("<")
            && matches!(self.last_kind(), Some(Syntax::Word | Syntax::Member))
            && self.after_type_arguments(self.position).is_some_and(|it| !is_operand(it))
    }

    pub(super) fn arguments(&mut self, opener: &str) {
        let argument = |this: &mut Self| {
            if this.at_name() && this.peek(1) == "=" {
                this.take(Syntax::Label);
                this.advance();
            }
            if this.at("*") {
                this.take(Syntax::Star);
            }
            this.expression();
        };
        self.node(Syntax::Arguments, |it| it.list(opener, |it| it.node(Syntax::Argument, argument)));
    }

    fn reference(&mut self) {
        self.advance();
        if self.at("class") { self.take(Syntax::Keyword) } else { self.name() }
    }

    fn primary(&mut self) {
        match self.peek(0) {
            "(" => self.node(Syntax::Parenthesised, |it| it.bracketed("(", Self::expression)),
            "[" => self.node(Syntax::List, |it| it.arguments("[")),
            "{" => self.lambda(),
            "::" => self.node(Syntax::Reference, Self::reference),
            "true" | "false" | "null" => self.take(Syntax::Literal),
            "this" => self.node(Syntax::This, |this| {
                this.advance();
                this.label();
            }),
            "super" => self.node(Syntax::Super, |this| {
                this.advance();
                if this.at("<") {
                    this.type_arguments();
                }
                this.label();
            }),
            "if" => self.node(Syntax::If, Self::if_expression),
            "when" => self.node(Syntax::When, Self::when),
            "try" => self.node(Syntax::Try, Self::try_expression),
            "for" => self.node(Syntax::For, Self::for_loop),
            "while" => self.node(Syntax::While, Self::while_loop),
            "do" => self.node(Syntax::DoWhile, Self::do_while_loop),
            "return" | "throw" | "break" | "continue" => self.node(Syntax::Jump, Self::jump),
            "object" => self.node(Syntax::Class, Self::class),
            "fun" => self.node(Syntax::Function, Self::function),
            _ => match self.token().kind {
                TokenKind::Literal => self.take(Syntax::Literal),
                TokenKind::OpeningQuote => self.node(Syntax::String, Self::string),
                _ => self.name(),
            },
        }
    }

    fn string(&mut self) {
        self.advance();
        loop {
            let (before, token) = (self.token_at(self.position - 1), self.token());
            if before.span.end < token.span.start {
                self.leaf(Syntax::Text, Span::new(before.span.end, token.span.start));
            }
            if token.kind != TokenKind::Dollars {
                if token.kind != TokenKind::ClosingQuote || token.span.is_empty() {
                    self.error();
                }
                self.position += usize::from(token.kind == TokenKind::ClosingQuote);
                return;
            }
            self.advance();
            if self.at("{") { self.bracketed("{", Self::expression) } else { self.primary() }
        }
    }
}
