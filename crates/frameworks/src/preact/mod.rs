//! Preact: the two modules that have React's API.

use crate::{Framework, Stub};

const REACT: &str = include_str!("react.d.ts");

pub(crate) const FRAMEWORK: Framework = Framework {
    stubs: &[
        Stub { path: "typescript/libraries/preact/compat.d.ts", text: REACT },
        Stub { path: "typescript/libraries/preact/hooks.d.ts", text: REACT },
    ],
    ..Framework::EMPTY
};
