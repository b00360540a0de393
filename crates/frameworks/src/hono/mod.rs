//! Hono: `app.get("/x", show)`, `route` and `basePath`.

use crate::Framework;
use crate::routes::Action::{Group, Mount, Route};
use crate::routes::{Case, Declaration, Precedence, RouteStyle, Routers, Slot, Syntax, Verb};

pub(crate) const FRAMEWORK: Framework =
    Framework { languages: &["javascript", "typescript"], routes: &[STYLE], ..Framework::EMPTY };

const STYLE: RouteStyle = RouteStyle {
    libraries: &["hono", "@hono/zod-openapi"],
    signs: &["hono"],
    markers: &["hono", "router", "route", "routes", "app", "api"],
    declaration: Declaration::Routers(Routers {
        verbs: &[
            Verb::by_method(Route, Case::Lower).path(Slot::LEADING),
            Verb::new(Route, &["all"]).path(Slot::LEADING),
            Verb::new(Route, &["on"]).methods(Slot::at(0), &[]).path(Slot::at(1)),
            Verb::new(Group, &["basePath"]),
            Verb::new(Mount, &["route"]).target(Slot::at(1)),
        ],
        is_rooted: true,
        ..Routers::NONE
    }),
    syntax: Syntax::Colons,
    precedence: Precedence::Chain,
    ..RouteStyle::PLAIN
};
