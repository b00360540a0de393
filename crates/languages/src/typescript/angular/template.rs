//! The state of lowering one template, and its smallest steps.

use std::ops::Range;

use crowfly_facts::{
    Builder, Expr, ExprId, Flags, FlowState, Kind, Namespaces, Role, ScopeId, ScopeKind, Span,
};

use crate::words;

pub(super) struct Template<'b, 't> {
    pub(super) out: &'b mut Builder,
    pub(super) text: &'t str,
    /// What is left to read of the markup, or of the code within it.
    pub(super) unread: Range<usize>,
    /// The instance whose members it sees.
    pub(super) component: ExprId,
    /// Otherwise it may be another language's, so a word that leads nowhere stays text.
    is_surely_angular: bool,
    /// Its bare names. A variable may be declared after its uses, so they are bound last.
    names: Vec<ExprId>,
    /// The elements and braces that are yet to be closed, innermost last.
    pub(super) open: Vec<Open<'t>>,
}

pub(super) struct Open<'t> {
    /// An element's name, or `{`.
    pub(super) name: &'t str,
    /// What a `@switch` tests.
    pub(super) subject: Option<ExprId>,
    scope: ScopeId,
    flow: FlowState,
}

impl<'b, 't> Template<'b, 't> {
    pub(super) fn lower(
        out: &'b mut Builder,
        text: &'t str,
        component: ExprId,
        is_surely_angular: bool,
        read: impl FnOnce(&mut Self),
    ) {
        out.scope = ScopeId::ROOT;
        out.enter(ScopeKind::Block, None);
        out.set_flow_state(FlowState::default());
        let (names, open) = (Vec::new(), Vec::new());
        let mut template = Self { out, text, unread: 0..0, component, is_surely_angular, names, open };
        read(&mut template);
        for id in template.names {
            if let Expr::Name { name, scope, namespaces } = template.out.facts()[id]
                && template.out.binding(scope, name).is_none()
            {
                template.out.fill(id, Expr::Member { base: component, name, namespaces });
            }
        }
    }

    pub(super) fn rest(&self) -> &'t str {
        &self.text[self.unread.clone()]
    }

    pub(super) fn take(&mut self, length: usize) -> Range<usize> {
        self.unread.start += length;
        self.unread.start - length..self.unread.start
    }

    pub(super) fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> Range<usize> {
        self.take(self.rest().find(|it| !belongs(it)).unwrap_or(self.unread.len()))
    }

    /// The text up to `end`, or all that is left. Steps over both.
    pub(super) fn take_until(&mut self, end: &str) -> Range<usize> {
        let taken = self.take(self.rest().find(end).unwrap_or(self.unread.len()));
        self.eat(end);
        taken
    }

    /// Whether `prefix` comes next, after any space.
    pub(super) fn sees(&mut self, prefix: &str) -> bool {
        self.take_while(char::is_whitespace);
        self.rest().starts_with(prefix)
    }

    pub(super) fn eat(&mut self, prefix: &str) -> bool {
        self.sees(prefix) && !self.take(prefix.len()).is_empty()
    }

    pub(super) fn word(&mut self) -> Option<Range<usize>> {
        self.take_while(char::is_whitespace);
        let is_word = self.rest().starts_with(|it: char| words::is_letter(it) && !it.is_numeric());
        is_word.then(|| self.take_while(words::is_letter))
    }

    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        self.sees(word) && !self.rest()[word.len()..].starts_with(words::is_letter) && self.eat(word)
    }

    /// Reads the code in `range`. Each word that `read` leaves may be any namesake.
    pub(super) fn within<T>(&mut self, range: Range<usize>, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.unread, range);
        let result = read(self);
        let left = std::mem::replace(&mut self.unread, outer);
        if self.is_surely_angular {
            words::refer_to_all(self.out, self.text, left);
        }
        result
    }

    /// Starts what its end undoes: any variables and narrowing.
    pub(super) fn push(&mut self, name: &'t str) {
        self.open.push(Open { name, subject: None, scope: self.out.scope, flow: self.out.flow_state() });
    }

    /// Closes the innermost thing of this name, and all within it.
    pub(super) fn close(&mut self, name: &str) {
        let position = self.open.iter().rposition(|it| it.name == name);
        if let Some(open) = position.and_then(|it| self.open.drain(it..).next()) {
            self.out.scope = open.scope;
            self.out.set_flow_state(open.flow);
        }
    }

    pub(super) fn bare_name(&mut self, name: &str) -> ExprId {
        let id = self.out.name(name, Namespaces::VALUE);
        self.names.push(id);
        id
    }

    pub(super) fn variable(&mut self, token: Range<usize>, value: ExprId) {
        if !token.is_empty() {
            let id = self.out.define(&self.text[token.clone()], Kind::Variable, token.start as u32);
            (self.out[id].namespaces, self.out[id].value) = (Namespaces::VALUE, Some(value));
            self.out[id].flags.set(Flags::UNSPELLED, !self.is_surely_angular);
        }
    }

    pub(super) fn refer(&mut self, token: Range<usize>, role: Role, lookup: ExprId, call: Option<ExprId>) {
        let lookup = if self.is_surely_angular { lookup } else { self.out.add(Expr::IfFound(lookup)) };
        self.out.refer(&self.text[token.clone()], token.start as u32, role, lookup, call);
    }

    /// Records that a selector or a pipe's name creates the class that `link` leads to.
    pub(super) fn refer_to_class(&mut self, token: Range<usize>, link: ExprId) {
        self.out.refer_implicitly(&self.text[token.clone()], Span::from(token), link, None);
        if let Some(reference) = self.out.references_mut().last_mut() {
            reference.role = Role::Call;
        }
    }
}
