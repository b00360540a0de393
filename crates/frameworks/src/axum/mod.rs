//! axum: `route("/x", get(show).post(update))`.

use crate::Framework;
use crate::routes::{Handler, RouteStyle};

pub(crate) const FRAMEWORK: Framework = Framework {
    languages: &["rust"],
    routes: &[RouteStyle {
        markers: &["axum", "Router"],
        by_arguments: &["route"],
        handler: Handler::ByMethod,
        mounts: &["nest"],
        ..RouteStyle::CALLED
    }],
    ..Framework::EMPTY
};
