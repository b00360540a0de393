//! tRPC: routers, procedures, and the clients that mirror them.

pub mod procedures;
mod routes;

use crate::{Framework, Stub};

const REACT: &str = r#"export * from "@trpc/react-query"; type __PreferredToInstalled = true;"#;

pub(crate) const FRAMEWORK: Framework = Framework {
    languages: &["javascript", "typescript"],
    routes: &[routes::STYLE],
    stubs: &[
        Stub { path: "typescript/libraries/@trpc/server.d.ts", text: include_str!("server.d.ts") },
        Stub { path: "typescript/libraries/@trpc/client.d.ts", text: include_str!("client.d.ts") },
        Stub { path: "typescript/libraries/@trpc/react-query.d.ts", text: include_str!("react.d.ts") },
        Stub { path: "typescript/libraries/@trpc/react-query/rsc.d.ts", text: REACT },
        Stub { path: "typescript/libraries/@trpc/react-query/server.d.ts", text: REACT },
        Stub { path: "typescript/libraries/@trpc/next.d.ts", text: REACT },
        Stub { path: "typescript/libraries/@trpc/tanstack-react-query.d.ts", text: REACT },
    ],
    ..Framework::EMPTY
};
