//! The handlers in the folder `server`.

use crate::routes::{Declaration, FileRoutes, RouteStyle, Serves, Syntax};

const API: FileRoutes = FileRoutes {
    package: "nuxt",
    folders: &["server/api", "src/server/api"],
    prefix: "/api",
    stem: None,
    serves: Serves::ByEnding,
    private: &["-"],
    groups: &["("],
    prefix_setting: None,
};

pub(super) const STYLE: RouteStyle = RouteStyle {
    declaration: Declaration::Files(&[
        API,
        FileRoutes { folders: &["server/routes", "src/server/routes"], prefix: "", ..API },
    ]),
    syntax: Syntax::Brackets,
    ..RouteStyle::PLAIN
};
