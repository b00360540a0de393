//! FluentValidation: the lambdas that choose a property.

use crate::{Framework, Stub};

pub(crate) const FRAMEWORK: Framework = Framework {
    stubs: &[Stub {
        path: "csharp/libraries/fluent-validation.cs",
        text: include_str!("fluent-validation.cs"),
    }],
    ..Framework::EMPTY
};
