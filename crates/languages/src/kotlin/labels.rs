//! The labels that spell a declaration's name: `this@Order`, `return@pay`. A rename must edit them too.

use crowfly_facts::{DefId, Expr, ExprId, Role};

use super::lower::Lowering;
use super::syntax::{Node, Syntax};

#[derive(Clone, Copy)]
pub(super) struct Label<'t> {
    pub(super) text: &'t str,
    /// What it is the name of. None if it is only a label.
    pub(super) named: Option<ExprId>,
}

impl<'t> Lowering<'t> {
    pub(super) fn label_of(&mut self, id: DefId, text: &'t str) -> Label<'t> {
        let is_named = !self.out.facts()[self.out[id].name].is_empty();
        Label { text, named: is_named.then(|| self.out.add(Expr::Definition(id))) }
    }

    pub(super) fn labelled<T>(&mut self, label: Label<'t>, step: impl FnOnce(&mut Self) -> T) -> T {
        self.labels.push(label);
        let result = step(self);
        self.labels.pop();
        result
    }

    /// The label of a `this`, a `super` or a jump, which is listed as a use of what it names.
    pub(super) fn used_label(&mut self, node: Node<'t>) -> Option<&'t str> {
        let word = node.child(Syntax::Label)?;
        if let Some(named) = self.labels.iter().rfind(|it| it.text == word.text()).and_then(|it| it.named) {
            self.refer(word, Role::Type, named, None);
        }
        Some(word.text())
    }
}
