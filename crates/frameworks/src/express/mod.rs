//! Express, and the routers that follow it.

mod routes;

use crate::Framework;

pub(crate) const FRAMEWORK: Framework =
    Framework { languages: &["javascript", "typescript"], routes: &[routes::STYLE], ..Framework::EMPTY };
