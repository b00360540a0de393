//! `Microsoft.Extensions`: dependency injection, options, configuration, logging and hosting.

use crate::{Framework, Stub};

pub(crate) const FRAMEWORK: Framework = Framework {
    stubs: &[Stub { path: "csharp/libraries/extensions.cs", text: include_str!("extensions.cs") }],
    ..Framework::EMPTY
};
