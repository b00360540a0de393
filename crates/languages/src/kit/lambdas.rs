//! Lambdas, whose parameters take their types from the place that they stand in.

use crowfly_facts::{Builder, DefId, Expr, ExprId, Kind, Span};

/// A function without a name that is being lowered.
#[derive(Clone, Copy)]
pub(crate) struct Lambda {
    pub(crate) id: DefId,
    /// A value of the callable type that its place expects.
    pub(crate) expected: Option<ExprId>,
}

impl Lambda {
    pub(crate) fn define(builder: &mut Builder, span: Span, expected: Option<ExprId>) -> Self {
        Self { id: builder.define_unnamed("", Kind::Function, span), expected }
    }

    /// What its callers pass for the parameter at `index`, if its place says.
    pub(crate) fn argument(self, builder: &mut Builder, index: usize) -> Option<ExprId> {
        let (function, index) = (self.expected?, u16::try_from(index).ok()?);
        Some(builder.add(Expr::ParameterType { function, index }))
    }

    /// Gives it its parameters. Those without a declared type hold what its callers pass.
    pub(crate) fn set_parameters(self, builder: &mut Builder, parameters: Vec<DefId>) {
        for (index, &parameter) in parameters.iter().enumerate() {
            if builder[parameter].declared.is_none() {
                builder[parameter].value = self.argument(builder, index);
            }
        }
        builder[self.id].parameters = builder.definitions(parameters);
    }

    /// Gives it the value that it returns, if any, and gives the lambda as a value.
    pub(crate) fn finish(self, builder: &mut Builder, result: Option<ExprId>) -> ExprId {
        builder[self.id].value = result;
        builder.add(Expr::Definition(self.id))
    }
}
