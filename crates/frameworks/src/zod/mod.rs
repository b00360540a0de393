//! zod: the types that its schemas infer.

use crate::{Framework, Stub};

const VERSIONS: &str = include_str!("versions.d.ts");

pub(crate) const FRAMEWORK: Framework = Framework {
    stubs: &[
        Stub { path: "typescript/libraries/zod.d.ts", text: include_str!("zod.d.ts") },
        Stub { path: "typescript/libraries/zod-form-data.d.ts", text: include_str!("form-data.d.ts") },
        Stub { path: "typescript/libraries/zod/v3.d.ts", text: VERSIONS },
        Stub { path: "typescript/libraries/zod/v4.d.ts", text: VERSIONS },
        Stub { path: "typescript/libraries/zod/mini.d.ts", text: VERSIONS },
        Stub { path: "typescript/libraries/zod/v4-mini.d.ts", text: VERSIONS },
    ],
    ..Framework::EMPTY
};
