//! Rocket: `#[get("/x")]` and `mount("/api", routes![show])`.

use crate::Framework;
use crate::routes::Action::{Collect, Decorate};
use crate::routes::{Case, Declaration, RouteStyle, Routers, Syntax, Verb};

pub(crate) const FRAMEWORK: Framework =
    Framework { languages: &["rust"], routes: &[STYLE], ..Framework::EMPTY };

const STYLE: RouteStyle = RouteStyle {
    libraries: &["rocket"],
    // `#[macro_use] extern crate rocket` brings its attributes to every module.
    is_ambient: true,
    signs: &["rocket"],
    markers: &["rocket", "routes", "mount", "get", "post", "put", "delete"],
    declaration: Declaration::Routers(Routers {
        verbs: &[Verb::by_method(Decorate, Case::Lower), Verb::new(Collect, &["mount"])],
        applications: &["Rocket"],
        is_rooted: true,
        item_type: "Route",
        ..Routers::NONE
    }),
    syntax: Syntax::Angles,
    ..RouteStyle::PLAIN
};
