//! NestJS, and the frameworks that have its decorators: `@Get(":id")` in a `@Controller("orders")`.

mod conventions;
mod events;

use crate::Framework;
use crate::routes::{Case, MethodNames, RouteStyle};

pub(crate) const FRAMEWORK: Framework = Framework {
    languages: &["javascript", "typescript"],
    routes: &[RouteStyle {
        markers: &["Controller"],
        libraries: &[
            "@nestjs",
            "@decorators/express",
            "@midwayjs",
            "@overnightjs",
            "@tsed",
            "@tsoa",
            "routing-controllers",
            "tsoa",
        ],
        by_method: MethodNames::bare(Case::Title),
        by_arguments: &["All"],
        groups: &["Controller"],
        ..RouteStyle::DECORATED
    }],
    conventions: conventions::CONVENTIONS,
    buses: events::BUSES,
    ..Framework::EMPTY
};
