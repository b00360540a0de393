//! `mux.HandleFunc("GET /x", show)`, and a mux behind `StripPrefix`.

use crate::routes::Action::{Mount, Route};
use crate::routes::{Declaration, Joint, RouteStyle, Routers, Syntax, Verb};

pub(super) const STYLE: RouteStyle = RouteStyle {
    libraries: &["net/http"],
    markers: &["Handle", "HandleFunc", "StripPrefix"],
    declaration: Declaration::Routers(Routers {
        verbs: &[Verb::new(Route, &["Handle", "HandleFunc"]), Verb::new(Mount, &["StripPrefix"])],
        applications: &["ServeMux", "DefaultServeMux"],
        is_rooted: true,
        serving_method: "ServeHTTP",
        ..Routers::NONE
    }),
    syntax: Syntax::Subtrees,
    joint: Joint::TrailingSlash,
    ..RouteStyle::PLAIN
};
