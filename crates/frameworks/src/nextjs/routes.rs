//! The route handlers and pages of the app router and of the pages router.

use crate::routes::{Declaration, FileRoutes, RouteStyle, Serves, Syntax};

const APP: FileRoutes = FileRoutes {
    package: "next",
    folders: &["app", "src/app"],
    prefix: "",
    stem: Some("route"),
    serves: Serves::ByMethod,
    // A folder such as `(..)photo` intercepts another route.
    private: &["_", "(."],
    groups: &["(", "@"],
    prefix_setting: Some(("next.config", "basePath")),
};
const PAGE: Serves = Serves::Export("default", &["GET"]);

pub(super) const STYLE: RouteStyle = RouteStyle {
    declaration: Declaration::Files(&[
        APP,
        FileRoutes { stem: Some("page"), serves: PAGE, ..APP },
        FileRoutes {
            folders: &["pages/api", "src/pages/api"],
            prefix: "/api",
            stem: None,
            serves: Serves::Export("default", &[]),
            private: &[],
            groups: &[],
            ..APP
        },
        FileRoutes {
            folders: &["pages", "src/pages"],
            stem: None,
            serves: PAGE,
            private: &["_app", "_document", "_error"],
            groups: &[],
            ..APP
        },
    ]),
    syntax: Syntax::Brackets,
    ..RouteStyle::PLAIN
};
