//! SvelteKit.

mod conventions;

use crate::Framework;

pub(crate) const FRAMEWORK: Framework =
    Framework { conventions: conventions::CONVENTIONS, ..Framework::EMPTY };
