//! What pytest reaches by convention.

use crate::conventions::Convention;

const LIBRARIES: &[&str] = &["pytest"];

pub(super) const CONVENTIONS: &[Convention] =
    &[Convention::exports(LIBRARIES, "*.py", "{pytest_*,pytestmark}")];
