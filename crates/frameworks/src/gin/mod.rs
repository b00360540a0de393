//! gin, and the routers that follow it: `orders.GET("/x", show)`.

use crate::Framework;
use crate::routes::{Case, MethodNames, RouteStyle};

pub(crate) const FRAMEWORK: Framework = Framework {
    languages: &["go"],
    routes: &[RouteStyle {
        markers: &["gin", "http"],
        libraries: &["github.com/gin-gonic/gin"],
        by_method: MethodNames::bare(Case::Upper),
        by_arguments: &["Any", "Handle"],
        groups: &["Group"],
        ..RouteStyle::CALLED
    }],
    ..Framework::EMPTY
};
