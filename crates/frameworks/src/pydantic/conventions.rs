//! What pydantic reaches by convention.

use crate::conventions::Convention;

const LIBRARIES: &[&str] = &["pydantic", "pydantic_settings"];

pub(super) const CONVENTIONS: &[Convention] = &[
    // It searches for no subtypes.
    Convention::subtypes(LIBRARIES, ""),
];
