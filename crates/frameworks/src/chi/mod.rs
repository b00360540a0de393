//! chi: `r.Get("/x", show)`, `Route`, `Group` and `Mount`.

use crate::Framework;
use crate::routes::Action::{Mount, Plug, Route};
use crate::routes::{Case, Declaration, RouteStyle, Routers, Slot, Verb};

pub(crate) const FRAMEWORK: Framework =
    Framework { languages: &["go"], routes: &[STYLE], ..Framework::EMPTY };

const STYLE: RouteStyle = RouteStyle {
    libraries: &["github.com/go-chi/chi"],
    signs: &["chi"],
    markers: &["chi", "router", "Router", "mux"],
    declaration: Declaration::Routers(Routers {
        verbs: &[
            Verb::by_method(Route, Case::Title),
            Verb::new(Route, &["Handle", "HandleFunc"]),
            Verb::new(Route, &["Method", "MethodFunc"]).methods(Slot::at(0), &[]).path(Slot::at(1)),
            Verb::new(Plug, &["Route"]),
            Verb::new(Plug, &["Group"]).path(Slot::NONE),
            Verb::new(Mount, &["Mount"]),
        ],
        is_rooted: true,
        serving_method: "ServeHTTP",
        ..Routers::NONE
    }),
    ..RouteStyle::PLAIN
};
