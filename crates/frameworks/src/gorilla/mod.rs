//! gorilla/mux: `r.HandleFunc("/x", show).Methods("GET")` and `PathPrefix("/api").Subrouter()`.

use crate::Framework;
use crate::routes::Action::{Resource, Restrict, Route, Subtree};
use crate::routes::{Declaration, Joint, Precedence, RouteStyle, Routers, Slot, Verb};

pub(crate) const FRAMEWORK: Framework =
    Framework { languages: &["go"], routes: &[STYLE], ..Framework::EMPTY };

const STYLE: RouteStyle = RouteStyle {
    libraries: &["github.com/gorilla/mux"],
    signs: &["gorilla"],
    markers: &["Handle", "HandleFunc", "Handler", "HandlerFunc"],
    declaration: Declaration::Routers(Routers {
        verbs: &[
            Verb::new(Route, &["Handle", "HandleFunc"]),
            Verb::new(Route, &["Handler", "HandlerFunc"]).path(Slot::NONE),
            Verb::new(Resource, &["Path"]),
            Verb::new(Subtree, &["PathPrefix"]),
            Verb::new(Restrict, &["Methods"]).methods(Slot::from(0), &[]),
        ],
        serving_method: "ServeHTTP",
        ..Routers::NONE
    }),
    joint: Joint::TrailingSlash,
    precedence: Precedence::First,
    ..RouteStyle::PLAIN
};
