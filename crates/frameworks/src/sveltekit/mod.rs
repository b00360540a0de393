//! SvelteKit.

mod conventions;
mod routes;

use crate::Framework;

pub(crate) const FRAMEWORK: Framework = Framework {
    languages: &["javascript", "typescript"],
    routes: &[routes::STYLE],
    conventions: conventions::CONVENTIONS,
    ..Framework::EMPTY
};
