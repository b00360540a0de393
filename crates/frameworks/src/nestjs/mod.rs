//! NestJS, and the frameworks that have its decorators.

mod conventions;
mod events;
mod routes;

use crate::Framework;

pub(crate) const FRAMEWORK: Framework = Framework {
    languages: &["javascript", "typescript"],
    routes: &[routes::STYLE],
    conventions: conventions::CONVENTIONS,
    buses: events::BUSES,
    ..Framework::EMPTY
};
