//! Echo: `e.GET("/x", show, middleware)` and `Group`.

use crate::Framework;
use crate::routes::Action::{Group, Route};
use crate::routes::{Case, Declaration, Joint, RouteStyle, Routers, Slot, Syntax, Verb};

pub(crate) const FRAMEWORK: Framework =
    Framework { languages: &["go"], routes: &[STYLE], ..Framework::EMPTY };

const STYLE: RouteStyle = RouteStyle {
    libraries: &["github.com/labstack/echo"],
    signs: &["labstack"],
    markers: &["echo", "GET", "POST", "PUT", "PATCH", "DELETE", "Any"],
    declaration: Declaration::Routers(Routers {
        verbs: &[
            Verb::by_method(Route, Case::Upper).target(Slot::at(1)),
            Verb::new(Route, &["Any"]).target(Slot::at(1)),
            Verb::new(Route, &["Add", "Match"])
                .methods(Slot::at(0), &[])
                .path(Slot::at(1))
                .target(Slot::at(2)),
            Verb::new(Group, &["Group"]),
        ],
        applications: &["Echo"],
        ..Routers::NONE
    }),
    syntax: Syntax::Colons,
    joint: Joint::TrailingSlash,
    ..RouteStyle::PLAIN
};
