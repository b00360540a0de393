//! Entity Framework Core: sets, queries and the model builder.

use crate::{Framework, Stub};

pub(crate) const FRAMEWORK: Framework = Framework {
    stubs: &[Stub { path: "csharp/libraries/efcore.cs", text: include_str!("efcore.cs") }],
    ..Framework::EMPTY
};
