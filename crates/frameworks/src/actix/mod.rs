//! Actix Web: `#[get("/x")]`, `route("/x", web::get().to(show))`, scopes and resources.

use crate::Framework;
use crate::routes::Action::{Decorate, Group, Mount, Plug, Resource, Restrict, Route};
use crate::routes::{Case, Declaration, Joint, Precedence, RouteStyle, Routers, Slot, Verb};

pub(crate) const FRAMEWORK: Framework =
    Framework { languages: &["rust"], routes: &[STYLE], ..Framework::EMPTY };

const STYLE: RouteStyle = RouteStyle {
    libraries: &["actix_web"],
    signs: &["actix_web"],
    markers: &["actix_web", "web", "service"],
    declaration: Declaration::Routers(Routers {
        verbs: &[
            Verb::by_method(Decorate, Case::Lower),
            Verb::new(Decorate, &["route"]).methods(Slot::keyed(&["method"]), &[]),
            Verb::new(Route, &["to"]).path(Slot::NONE),
            Verb::by_method(Restrict, Case::Lower),
            Verb::new(Restrict, &["method"]).methods(Slot::at(0), &[]),
            Verb::new(Group, &["scope"]),
            Verb::new(Resource, &["resource"]),
            Verb::new(Mount, &["route"]).path(Slot::LEADING),
            Verb::new(Mount, &["service"]).path(Slot::NONE),
            Verb::new(Plug, &["configure"]).path(Slot::NONE),
        ],
        parts: &["scope", "resource"],
        ..Routers::NONE
    }),
    joint: Joint::TrailingSlash,
    precedence: Precedence::First,
    ..RouteStyle::PLAIN
};
