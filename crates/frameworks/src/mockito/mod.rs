//! Mockito: mocks, captors and argument matchers.

use crate::{Framework, Stub};

pub(crate) const FRAMEWORK: Framework = Framework {
    stubs: &[Stub { path: "java/libraries/mockito.java", text: include_str!("mockito.java") }],
    ..Framework::EMPTY
};
