//! xUnit: the assertions that return a value or take a lambda.

use crate::{Framework, Stub};

pub(crate) const FRAMEWORK: Framework = Framework {
    stubs: &[Stub { path: "csharp/libraries/xunit.cs", text: include_str!("xunit.cs") }],
    ..Framework::EMPTY
};
