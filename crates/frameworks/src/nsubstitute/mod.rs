//! NSubstitute: substitutes and argument matchers.

use crate::{Framework, Stub};

pub(crate) const FRAMEWORK: Framework = Framework {
    stubs: &[Stub { path: "csharp/libraries/nsubstitute.cs", text: include_str!("nsubstitute.cs") }],
    ..Framework::EMPTY
};
