//! mvvm_toolkit.

use crate::Framework;

pub(crate) const FRAMEWORK: Framework = Framework::EMPTY;
