//! ts-pattern: the value that a branch is given.

use crate::{Framework, Stub};

pub(crate) const FRAMEWORK: Framework = Framework {
    stubs: &[Stub { path: "typescript/libraries/ts-pattern.d.ts", text: include_str!("pattern.d.ts") }],
    ..Framework::EMPTY
};
