//! `app.get("/x", show)`, `route` and `use`. Koa's routers spell theirs alike.

use crate::routes::Action::{Group, Mount, Resource, Route};
use crate::routes::{Case, Declaration, Precedence, RouteStyle, Routers, Slot, Syntax, Verb};

pub(super) const STYLE: RouteStyle = RouteStyle {
    libraries: &[
        "express",
        "express-promise-router",
        "koa",
        "koa-router",
        "@koa/router",
        "koa-route",
        "microrouter",
    ],
    signs: &["express", "koa", "microrouter"],
    markers: &["express", "Router", "router", "app", "server", "routes", "api"],
    declaration: Declaration::Routers(Routers {
        verbs: &[
            Verb::by_method(Route, Case::Lower).path(Slot::LEADING),
            Verb::new(Route, &["all"]).path(Slot::LEADING),
            Verb::new(Resource, &["route"]),
            Verb::new(Group, &["Router"]).path(Slot::keyed(&["prefix"])),
            Verb::new(Mount, &["use"]).path(Slot::LEADING).target(Slot::from(0)),
        ],
        parts: &["Router"],
        applications: &["Express", "Application"],
        customary: &["app", "router"],
        is_rooted: true,
        ..Routers::NONE
    }),
    syntax: Syntax::Colons,
    precedence: Precedence::Chain,
    ignores_case: true,
    ..RouteStyle::PLAIN
};
