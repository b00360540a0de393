//! Guava: its collections.

use crate::{Framework, Stub};

pub(crate) const FRAMEWORK: Framework = Framework {
    stubs: &[Stub { path: "java/libraries/guava.java", text: include_str!("guava.java") }],
    ..Framework::EMPTY
};
