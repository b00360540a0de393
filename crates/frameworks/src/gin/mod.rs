//! gin.

mod routes;

use crate::Framework;

pub(crate) const FRAMEWORK: Framework =
    Framework { languages: &["go"], routes: &[routes::STYLE], ..Framework::EMPTY };
