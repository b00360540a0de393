//! The type that the context wants of an expression.

use crowfly_facts::{Expr, ExprId, NameId, Spaces};

use super::lowering::Lowering;

/// Only lambdas and literals ask for it, so it becomes an expression on demand.
#[derive(Clone, Copy)]
pub(super) enum Expected {
    Nothing,
    /// The type of this value.
    Value(ExprId),
    /// This type.
    Type(ExprId),
    /// What a call takes at a position.
    Argument(ExprId, u16),
    /// The type of a member of a value.
    Member(ExprId, NameId),
    /// The type of a position in a tuple or array value.
    Part(ExprId, usize),
    /// What a callable value returns.
    Result(ExprId),
}

impl Lowering<'_> {
    /// A value of the expected type.
    pub(super) fn expected_value(&mut self, expected: Expected) -> Option<ExprId> {
        let value = match expected {
            Expected::Nothing => return None,
            Expected::Value(value) => value,
            Expected::Type(declared) => self.instance(declared),
            Expected::Argument(call, index) => self.builder.add(Expr::ArgumentType { call, index }),
            Expected::Member(base, name) => {
                self.builder.add(Expr::Member { base, name, spaces: Spaces::VALUE })
            }
            Expected::Part(base, index) => self.part(base, index),
            Expected::Result(function) => self.builder.add(Expr::ReturnType(function)),
        };
        (value > ExprId::NULL).then_some(value)
    }
}
