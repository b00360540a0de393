//! TanStack Query, for React.

use crate::{Framework, Stub};

const CORE: &str = r#"export * from "@tanstack/react-query";"#;

pub(crate) const FRAMEWORK: Framework = Framework {
    stubs: &[
        Stub { path: "typescript/libraries/@tanstack/react-query.d.ts", text: include_str!("query.d.ts") },
        Stub { path: "typescript/libraries/@tanstack/query-core.d.ts", text: CORE },
        Stub { path: "typescript/libraries/react-query.d.ts", text: CORE },
    ],
    ..Framework::EMPTY
};
