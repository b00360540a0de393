//! The classes that calls make: `Class.new`, `Module.new`, `Struct.new` and `Data.define`.

use crowfly_facts::{DefId, Expr, ExprId, Kind};
use ruby_prism::CallNode;

use super::calls::{Reading, arguments_of};
use super::lowering::Lowering;
use super::tokens::{Token, span, word};
use super::{Mixing, READER, VARIABLE, WRITER};

/// A call that makes a class or a module.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Maker {
    Class,
    Module,
    /// `Struct.new` or `Data.define`, with that class's name.
    Record(&'static str),
}

impl Maker {
    pub(super) fn of(call: &CallNode<'_>) -> Option<Self> {
        let receiver = call.receiver()?;
        let top = || receiver.as_constant_path_node().filter(|it| it.parent().is_none())?.name();
        let class = receiver.as_constant_read_node().map(|it| it.name()).or_else(top)?;
        match (word(&class), word(&call.name())) {
            ("Class", "new") => Some(Self::Class),
            ("Module", "new") => Some(Self::Module),
            ("Struct", "new") => Some(Self::Record("Struct")),
            ("Data", "define") => Some(Self::Record("Data")),
            _ => None,
        }
    }

    pub(super) fn kind(self) -> Kind {
        if self == Self::Module { Kind::Mixin } else { Kind::Class }
    }
}

impl Lowering<'_> {
    /// Gives `class` what a maker's call says: its base, its attributes and the methods in its block.
    pub(super) fn make(&mut self, class: DefId, maker: Maker, call: &CallNode<'_>) {
        let context = self.class_context(class);
        self.optional(call.receiver());
        for argument in arguments_of(call) {
            match (maker, Token::symbol(&argument)) {
                (Maker::Class, _) => self.inherit(class, &argument),
                (Maker::Record(_), Some(name)) => {
                    _ = self.within(context, |this| {
                        this.define_member(name, Kind::Field, READER | WRITER | VARIABLE)
                    });
                }
                _ => _ = self.expression(&argument),
            }
        }
        if let Maker::Record(base) = maker {
            let base = self.out.builtin(base);
            self.mix(class, Mixing::Include, base);
        }
        if let Some(block) = call.block() {
            self.block(&block, None, Reading::Within(context));
        }
    }

    /// The class that a call makes, where no constant names it.
    pub(super) fn anonymous_class(&mut self, maker: Maker, call: &CallNode<'_>) -> ExprId {
        let id = self.holder("", maker.kind(), call.location().start());
        self.out[id].span = span(&call.location());
        self.make(id, maker, call);
        self.out.add(Expr::Definition(id))
    }
}
