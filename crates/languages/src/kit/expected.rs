//! Types that flow inwards, from a place to the lambda or literal that stands in it.

use crowfly_facts::{ExprId, NameId};

/// What the place of an expression asks of it. It becomes an expression only where that matters;
/// see [`FrontEnd::expected_value`](super::FrontEnd::expected_value).
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Expected {
    /// The place gives no type. Where a front end also uses `Anything`, nothing reads the value.
    #[default]
    Nothing,
    /// The value is read, as whatever it is.
    Anything,
    /// This type.
    Type(ExprId),
    /// The type of this value, such as the variable that is assigned.
    Value(ExprId),
    /// What this call takes at this position.
    Argument(ExprId, u16),
    /// What this callable value returns.
    Returned(ExprId),
    /// The type of a member of this value.
    Member(ExprId, NameId),
    /// The type at a position of this tuple or array value.
    Part(ExprId, usize),
}

impl Expected {
    /// Whether the expression's own type is still needed.
    pub(crate) fn reads_value(self) -> bool {
        matches!(self, Self::Anything | Self::Argument(..) | Self::Returned(_))
    }
}

/// The values that leave a function or a switch.
#[derive(Default)]
pub(crate) struct Results {
    pub(crate) expected: Expected,
    pub(crate) values: Vec<ExprId>,
}
