//! Moq: mocks and argument matchers.

use crate::{Framework, Stub};

pub(crate) const FRAMEWORK: Framework = Framework {
    stubs: &[Stub { path: "csharp/libraries/moq.cs", text: include_str!("moq.cs") }],
    ..Framework::EMPTY
};
