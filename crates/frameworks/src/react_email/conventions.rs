//! What React Email reaches by convention.

use crate::conventions::Convention;

const LIBRARIES: &[&str] = &["react-email"];

pub(super) const CONVENTIONS: &[Convention] = &[Convention::exports(LIBRARIES, "emails/**", "default")];
