//! Fastify: `app.get("/x", show)`, `route({ … })`, and plugins with their prefixes.

use crate::Framework;
use crate::routes::Action::{Plug, Route};
use crate::routes::{Case, Declaration, RouteStyle, Routers, Slot, Syntax, Verb};

pub(crate) const FRAMEWORK: Framework =
    Framework { languages: &["javascript", "typescript"], routes: &[STYLE], ..Framework::EMPTY };

const HANDLER: Slot = Slot::LAST.or(&["handler"]);

const STYLE: RouteStyle = RouteStyle {
    libraries: &["fastify", "fastify-plugin", "@fastify"],
    signs: &["fastify"],
    markers: &["fastify", "app", "server", "instance", "router", "api"],
    declaration: Declaration::Routers(Routers {
        verbs: &[
            Verb::by_method(Route, Case::Lower).target(HANDLER),
            Verb::new(Route, &["all"]).target(HANDLER),
            Verb::new(Route, &["route"])
                .path(Slot::keyed(&["url", "path"]))
                .target(Slot::keyed(&["handler"]))
                .methods(Slot::keyed(&["method"]), &[]),
            Verb::new(Plug, &["register"]).path(Slot::keyed(&["prefix"])).target(Slot::at(0)),
        ],
        customary: &["fastify", "app", "server", "instance"],
        is_rooted: true,
        loader: Some(("autoload", "routes")),
        ..Routers::NONE
    }),
    syntax: Syntax::Colons,
    ..RouteStyle::PLAIN
};
