//! What the estimates for untyped code need to know of JavaScript.

use crowfly_facts::{Expr, ExprId};
use crowfly_resolve::untyped::{Adder, Untyped};

use super::lowering::Lowering;

pub(super) static UNTYPED: Untyped = Untyped {
    applies_to: super::is_javascript,
    adders: &[
        Adder { name: "add", argument: 0, takes_many: false },
        Adder { name: "push", argument: 0, takes_many: false },
        Adder { name: "set", argument: 1, takes_many: false },
        Adder { name: "unshift", argument: 0, takes_many: false },
    ],
    library_members: "abort address body close code connect data debug destroy end equal error exit headers id info \
        listen log message method ok path pause pipe read ref removeHeader resume send setEncoding setHeader \
        setTimeout socket stack status statusCode type unref url warn write writeHead",
    surplus_arguments: Some("arguments"),
};

impl Lowering<'_> {
    /// Records what `orders[key] = value` puts in. The flow of a function does not follow items.
    pub(super) fn note_stored_item(&mut self, place: ExprId, value: ExprId) {
        if self.is_javascript && matches!(self.expr(place), Expr::Instance(_) | Expr::FirstKnown(_)) {
            self.builder.add(Expr::Assigned { target: place, value });
        }
    }
}
