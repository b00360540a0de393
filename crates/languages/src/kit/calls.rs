//! Calls. A callee's reference and a lambda among the arguments both mention the call, so its handle
//! is reserved first and filled last.

use crowfly_facts::{Argument, ArgumentKind, Builder, Expr, ExprId};

use super::Expected;

/// A call whose arguments are being lowered.
pub(crate) struct Call {
    pub(crate) id: ExprId,
    arguments: Vec<Argument>,
}

/// What a [`Call`] calls.
#[derive(Clone, Copy)]
pub(crate) enum Callee {
    /// A function, or a type in a language that constructs by calling.
    Value(ExprId),
    /// The type after `new`.
    New(ExprId),
}

impl Call {
    pub(crate) fn reserve(builder: &mut Builder) -> Self {
        Self::reserved(builder.reserve())
    }

    /// The call whose handle was reserved earlier.
    pub(crate) fn reserved(id: ExprId) -> Self {
        Self { id, arguments: Vec::new() }
    }

    /// The arguments so far.
    pub(crate) fn arguments(&self) -> &[Argument] {
        &self.arguments
    }

    /// What is expected of the next argument.
    pub(crate) fn next(&self) -> Expected {
        u16::try_from(self.arguments.len())
            .map_or(Expected::Anything, |index| Expected::Argument(self.id, index))
    }

    /// Adds a positional argument.
    pub(crate) fn pass(&mut self, value: ExprId) {
        self.pass_as(ArgumentKind::Positional, value);
    }

    pub(crate) fn pass_as(&mut self, kind: ArgumentKind, value: ExprId) {
        self.arguments.push(Argument { kind, value });
    }

    /// After the last argument, gives a value of the type that the result should have, if one is known.
    /// It costs the resolver time, so give it only where it may decide a type.
    pub(crate) fn expect_result(&mut self, value: Option<ExprId>) {
        self.arguments.extend(value.map(|value| Argument { kind: ArgumentKind::Expected, value }));
    }

    /// Ends a call that has no list of arguments in the source. Others end in
    /// [`FrontEnd::finish_call`](super::FrontEnd::finish_call).
    pub(crate) fn fill(self, builder: &mut Builder, callee: Callee) -> ExprId {
        let arguments = builder.arguments(self.arguments);
        let expression = match callee {
            Callee::Value(callee) => Expr::Call { callee, arguments },
            Callee::New(class) => Expr::New { class, arguments },
        };
        builder.fill(self.id, expression)
    }
}
