//! Express, and the routers that follow it: `app.get("/x", show)`.

use crate::Framework;
use crate::routes::{Case, MethodNames, RouteStyle};

pub(crate) const FRAMEWORK: Framework = Framework {
    languages: &["javascript", "typescript"],
    routes: &[RouteStyle {
        markers: &["express", "fastify", "Router", "router", "app"],
        libraries: &["express", "koa-route", "microrouter"],
        by_method: MethodNames::bare(Case::Lower),
        by_arguments: &["all", "route"],
        mounts: &["use"],
        ..RouteStyle::CALLED
    }],
    ..Framework::EMPTY
};
