//! Go's `net/http`, and the routers that follow it: `mux.HandleFunc("GET /x", show)`.

use crate::Framework;
use crate::routes::RouteStyle;

pub(crate) const FRAMEWORK: Framework = Framework {
    languages: &["go"],
    routes: &[RouteStyle {
        markers: &["http"],
        libraries: &["net/http"],
        by_arguments: &["Handle", "HandleFunc"],
        ..RouteStyle::CALLED
    }],
    ..Framework::EMPTY
};
