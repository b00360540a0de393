//! Endpoints, and the loaders and form actions that pages run on the server.

use crate::routes::{Declaration, FileRoutes, RouteStyle, Serves, Syntax};

const ENDPOINTS: FileRoutes = FileRoutes {
    package: "@sveltejs/kit",
    folders: &["src/routes"],
    prefix: "",
    stem: Some("+server"),
    serves: Serves::ByMethod,
    private: &[],
    groups: &["("],
    prefix_setting: Some(("svelte.config", "base")),
};

pub(super) const STYLE: RouteStyle = RouteStyle {
    declaration: Declaration::Files(&[
        ENDPOINTS,
        FileRoutes { serves: Serves::Export("fallback", &[]), ..ENDPOINTS },
        FileRoutes { stem: Some("+page.server"), serves: Serves::Export("load", &["GET"]), ..ENDPOINTS },
        FileRoutes { stem: Some("+page.server"), serves: Serves::Export("actions", &["POST"]), ..ENDPOINTS },
        FileRoutes { stem: Some("+page"), serves: Serves::Export("load", &["GET"]), ..ENDPOINTS },
    ]),
    syntax: Syntax::Brackets,
    ..RouteStyle::PLAIN
};
