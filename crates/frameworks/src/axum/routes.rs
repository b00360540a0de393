//! `route("/x", get(show).post(update))`, `nest` and `merge`. A method router is mounted like any other.

use crate::routes::Action::{Mount, Route};
use crate::routes::{Case, Declaration, RouteStyle, Routers, Slot, Verb};

pub(super) const STYLE: RouteStyle = RouteStyle {
    libraries: &["axum"],
    signs: &["axum"],
    markers: &["axum", "Router"],
    declaration: Declaration::Routers(Routers {
        verbs: &[
            Verb::by_method(Route, Case::Lower).path(Slot::NONE),
            Verb::new(Route, &["any"]).path(Slot::NONE),
            Verb::new(Mount, &["route", "nest", "nest_service"]),
            Verb::new(Mount, &["merge"]).path(Slot::NONE),
        ],
        ..Routers::NONE
    }),
    ..RouteStyle::PLAIN
};
