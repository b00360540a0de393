//! Statements.

use crowfly_facts::{ExprId, Kind, Namespaces, Role, ScopeKind};

use super::lower::Lowering;
use crate::kit::FrontEnd;

impl Lowering<'_> {
    /// Reads one statement. If it is an expression, gives that.
    pub(super) fn statement(&mut self) -> Option<ExprId> {
        self.nested(Self::any_statement).flatten()
    }

    fn any_statement(&mut self) -> Option<ExprId> {
        while self.attribute() {}
        match self.next() {
            "{" if self.macro_body.is_some()
                && !self.holds_statements(self.at)
                && self.after(self.at) == self.end =>
            {
                self.initialiser(ExprId::UNKNOWN);
            }
            "{" => _ = self.block(),
            "if" | "while" | "switch" | "for" | "catch" => {
                self.within(ScopeKind::Block, None, Self::controlled)
            }
            ";" | "else" | "do" | "try" | "break" | "continue" | "default" | ":" => self.at += 1,
            "case" => {
                self.at += 1;
                self.expression();
            }
            "return" | "co_return" => self.returned(),
            "goto" => {
                self.at += 1;
                if self.is_word(self.at) {
                    let namespaces =
                        if self.is_macro_parameter(self.at) { Namespaces::VALUE } else { Namespaces::LABEL };
                    let label = self.out.name(self.tokens[self.at].text, namespaces);
                    self.refer(self.at, Role::Read, label, None);
                    self.at += 1;
                }
            }
            "using" | "namespace" | "template" | "public" | "private" | "protected" | "extern" => {
                self.declaration()
            }
            _ if self.is_word(self.at)
                && self.mark(self.at + 1) == ":"
                && !self.is_macro_parameter(self.at) =>
            {
                let scope = self.function.map_or(self.out.scope, |(_, scope)| scope);
                self.define(scope, self.tokens[self.at].text, self.at, Kind::Constant, Namespaces::LABEL);
                self.at += 2;
            }
            _ if self.is_declaration(false) => self.simple_declaration(),
            _ => {
                let before = self.at;
                let value = self.expression();
                if self.at == before {
                    self.fragment();
                }
                self.eat(";");
                return Some(value);
            }
        }
        None
    }

    /// Reads braces, and gives the value of their last statement.
    pub(super) fn block(&mut self) -> ExprId {
        self.within(ScopeKind::Block, None, |this| this.inside(Self::statements)).unwrap_or(ExprId::UNKNOWN)
    }

    pub(super) fn statements(&mut self) -> ExprId {
        let mut last = None;
        self.repeat(|this| last = this.statement());
        last.unwrap_or(ExprId::UNKNOWN)
    }

    /// A statement with a head in parentheses, whose variables last through its branches.
    fn controlled(&mut self) {
        loop {
            let keyword = self.next();
            self.at += 1;
            self.eat("constexpr");
            if self.next() == "(" {
                self.inside(|this| this.head_of(keyword));
            }
            self.dependent_statement();
            if keyword != "if" || !self.eat("else") {
                return;
            }
            if self.next() != "if" {
                return self.dependent_statement();
            }
        }
    }

    fn dependent_statement(&mut self) {
        while self.eat("do") || self.eat("try") {}
        self.statement();
        self.eat(";");
    }

    fn head_of(&mut self, keyword: &str) {
        if keyword == "catch" {
            self.parameter();
        }
        let first = self.at;
        self.repeat(|this| match this.is_declaration(keyword != "for" || this.at != first) {
            true => this.simple_declaration(),
            false => this.fragment(),
        });
    }

    fn returned(&mut self) {
        self.at += 1;
        let function = self.function.map(|(id, _)| id);
        let declared = function.and_then(|id| self.out[id].declared);
        let expected =
            declared.filter(|_| self.next() == "{").map_or(ExprId::UNKNOWN, |it| self.instance(it));
        let value = self.assignment(expected);
        if let (Some(id), None) = (function, declared) {
            self.out[id].value.get_or_insert(value);
        }
    }
}
