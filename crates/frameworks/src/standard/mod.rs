//! Each language's own runtime and tools.

mod conventions;

use crate::Framework;

pub(crate) const FRAMEWORK: Framework =
    Framework { conventions: conventions::CONVENTIONS, ..Framework::EMPTY };
