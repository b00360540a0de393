//! JUnit 4 and 5: the assertions that return a value.

use crate::{Framework, Stub};

pub(crate) const FRAMEWORK: Framework = Framework {
    stubs: &[
        Stub { path: "java/libraries/junit4.java", text: include_str!("junit4.java") },
        Stub { path: "java/libraries/junit5.java", text: include_str!("junit5.java") },
    ],
    ..Framework::EMPTY
};
