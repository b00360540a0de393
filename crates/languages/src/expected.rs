//! Types that flow inwards, in languages whose lambdas take their types from their place.

use crowfly_facts::{Builder, Expr, ExprId};

/// The values that leave a function or a switch.
#[derive(Default)]
pub(crate) struct Results {
    pub(crate) expected: Expected,
    pub(crate) values: Vec<ExprId>,
}

/// What the place of an expression asks of it. It becomes an expression only where that matters.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Expected {
    /// Nothing reads the value.
    #[default]
    Nothing,
    /// The value is read, as whatever it is.
    Anything,
    /// The value has this type, whatever the expression's own is.
    Type(ExprId),
    /// It is assigned to this variable.
    Assigned(ExprId),
    /// It is this argument of this call.
    Argument(ExprId, u16),
    /// It is returned by a lambda that is expected to be this value.
    Returned(ExprId),
}

impl Expected {
    pub(crate) fn reads_value(self) -> bool {
        matches!(self, Self::Anything | Self::Argument(..) | Self::Returned(_))
    }

    /// An instance of what is expected, if anything is.
    pub(crate) fn instance(self, out: &mut Builder) -> Option<ExprId> {
        Some(match self {
            Self::Nothing | Self::Anything => return None,
            Self::Type(declared) => out.add(Expr::Instance(declared)),
            Self::Assigned(target) => target,
            Self::Argument(call, index) => out.add(Expr::ArgumentType { call, index }),
            Self::Returned(function) => out.add(Expr::ReturnType(function)),
        })
    }
}
