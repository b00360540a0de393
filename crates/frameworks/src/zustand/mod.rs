//! Zustand's stores, with its own middleware.

use crate::{Framework, Stub};

/// One stub has the names of every entry point.
const ENTRY: &str = r#"export * from "zustand"; type __PreferredToInstalled = true;"#;

pub(crate) const FRAMEWORK: Framework = Framework {
    stubs: &[
        Stub { path: "typescript/libraries/zustand.d.ts", text: include_str!("zustand.d.ts") },
        Stub { path: "typescript/libraries/zustand/middleware.d.ts", text: ENTRY },
        Stub { path: "typescript/libraries/zustand/middleware/immer.d.ts", text: ENTRY },
        Stub { path: "typescript/libraries/zustand/react.d.ts", text: ENTRY },
        Stub { path: "typescript/libraries/zustand/react/shallow.d.ts", text: ENTRY },
        Stub { path: "typescript/libraries/zustand/shallow.d.ts", text: ENTRY },
        Stub { path: "typescript/libraries/zustand/traditional.d.ts", text: ENTRY },
        Stub { path: "typescript/libraries/zustand/vanilla.d.ts", text: ENTRY },
    ],
    ..Framework::EMPTY
};
