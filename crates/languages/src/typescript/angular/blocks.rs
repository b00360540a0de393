//! Control flow: `@if` and its like, and the shorthand of structural directives such as `*ngFor`.

use std::ops::Range;

use crowfly_facts::{ExprId, ScopeKind, Span};
use heck::ToUpperCamelCase;

use super::INPUT;
use super::template::Template;
use crate::words::lists;

const BLOCKS: &str = "if else for empty switch case default defer placeholder loading error";

impl Template<'_, '_> {
    /// Reads on from just after `@`.
    pub(super) fn block(&mut self) {
        let keyword = &self.text[self.take_while(|it| it.is_ascii_lowercase())];
        if keyword == "let" && self.rest().starts_with(char::is_whitespace) {
            return self.declaration();
        }
        if !lists(BLOCKS, keyword) {
            return;
        }
        self.eat_word("if");
        let parameters = if self.eat("(") { self.take_code(")") } else { 0..0 };
        // A case without a body shares that of the next, which it must not narrow.
        let is_shared = self.text[..parameters.start.saturating_sub(1)].trim_end().strip_suffix("@case");
        let is_shared = is_shared.is_some_and(|it| it.trim_end().ends_with(')'));
        let subject = self.open.last().and_then(|it| it.subject).filter(|_| !is_shared);
        let has_body = self.eat("{");
        self.push("{");
        self.within(parameters, |this| match keyword {
            "if" | "else" => this.condition(),
            "for" => this.for_loop(),
            "switch" => {
                let subject = this.value();
                this.open.last_mut().into_iter().for_each(|it| it.subject = Some(subject));
            }
            "case" => {
                let value = this.value();
                subject.into_iter().for_each(|it| this.narrow(it, value, true));
            }
            _ => this.triggers(),
        });
        self.out.enter(ScopeKind::Block, None);
        if !has_body {
            self.close("{");
        }
    }

    fn declaration(&mut self) {
        let Some(name) = self.word().filter(|_| self.eat("=")) else { return };
        let code = self.take_code(";");
        let value = self.within(code, Self::value);
        self.variable(name, value);
    }

    fn condition(&mut self) {
        let condition = self.expression(ExprId::UNKNOWN);
        self.assume(&condition);
        self.out.enter(ScopeKind::Block, None);
        self.eat(";");
        self.alias(condition.id);
    }

    fn alias(&mut self, value: ExprId) -> bool {
        let name = self.eat_word("as").then(|| self.word()).flatten();
        name.map(|it| self.variable(it, value)).is_some()
    }

    fn for_loop(&mut self) {
        let Some(item) = self.word().filter(|_| self.eat_word("of")) else { return };
        let collection = self.value();
        let element = self.element_of(collection);
        self.out.enter(ScopeKind::Block, None);
        self.variable(item, element);
        while self.eat(";") || self.eat(",") {
            if self.eat_word("track") {
                self.value();
                continue;
            }
            self.eat_word("let");
            if let Some(name) = self.word().filter(|_| self.eat("=")) {
                let value = self.value();
                self.variable(name, value);
            }
        }
    }

    /// The parameters of `@defer`, of which only `when` has an expression.
    fn triggers(&mut self) {
        while !self.unread.is_empty() {
            _ = self.eat_word("prefetch") || self.eat_word("hydrate");
            if self.eat_word("when") {
                self.value();
            }
            self.take_until(";");
        }
    }

    /// The value of `*name`, whose keys are inputs of `directives`. It leaves the scope of its variables open.
    /// See <https://angular.dev/guide/directives/structural-directives#structural-directive-syntax-reference>.
    pub(super) fn structural(&mut self, name: &str, directives: ExprId) {
        let outer = self.out.scope;
        let inner = self.out.enter(ScopeKind::Block, None);
        let (mut items, mut element) = (Vec::new(), ExprId::UNKNOWN);
        if !self.sees("let ") {
            self.out.scope = outer;
            let subject = self.expression(ExprId::UNKNOWN);
            self.out.scope = inner;
            if name == "ngIf" {
                self.assume(&subject);
                element = subject.id;
            }
            self.alias(element);
        }
        while let Some(key) = self.next_key() {
            if &self.text[key.clone()] == "let" {
                let Some(variable) = self.word() else { break };
                match self.eat("=").then(|| self.word()) {
                    Some(_) => self.variable(variable, ExprId::UNKNOWN),
                    None => items.push(variable),
                }
            } else if !self.alias(ExprId::UNKNOWN) {
                self.eat(":");
                self.out.scope = outer;
                let value = self.value();
                self.out.scope = inner;
                let input = format!("{name}{}", self.text[key.clone()].to_upper_camel_case());
                let lookup = self.port(directives, INPUT, &input);
                self.out.refer_implicitly(&input, Span::from(key), lookup, None);
                let is_list = matches!(&*input, "ngForOf" | "cdkVirtualForOf");
                element = if is_list { self.element_of(value) } else { element };
                self.alias(if is_list { value } else { ExprId::UNKNOWN });
            }
        }
        items.into_iter().for_each(|it| self.variable(it, element));
    }

    fn next_key(&mut self) -> Option<Range<usize>> {
        _ = self.eat(";") || self.eat(",");
        self.word()
    }
}
