//! `orders.GET("/x", show)` and `Group`.

use crate::routes::Action::{Group, Route};
use crate::routes::{Case, Declaration, Joint, RouteStyle, Routers, Slot, Syntax, Verb};

pub(super) const STYLE: RouteStyle = RouteStyle {
    libraries: &["github.com/gin-gonic/gin"],
    signs: &["gin"],
    markers: &["gin", "GET", "POST", "PUT", "PATCH", "DELETE", "Any"],
    declaration: Declaration::Routers(Routers {
        verbs: &[
            Verb::by_method(Route, Case::Upper),
            Verb::new(Route, &["Any"]),
            Verb::new(Route, &["Handle", "Match"]).methods(Slot::at(0), &[]).path(Slot::at(1)),
            Verb::new(Group, &["Group"]),
        ],
        applications: &["Engine"],
        ..Routers::NONE
    }),
    syntax: Syntax::Colons,
    joint: Joint::TrailingSlash,
    ..RouteStyle::PLAIN
};
