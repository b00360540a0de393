//! React: props, state and context.

use crate::{Framework, Stub};

pub(crate) const FRAMEWORK: Framework = Framework {
    stubs: &[Stub { path: "typescript/libraries/react.d.ts", text: include_str!("react.d.ts") }],
    ..Framework::EMPTY
};
