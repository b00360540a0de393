//! axum.

mod routes;

use crate::Framework;

pub(crate) const FRAMEWORK: Framework =
    Framework { languages: &["rust"], routes: &[routes::STYLE], ..Framework::EMPTY };
