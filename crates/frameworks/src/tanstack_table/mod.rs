//! TanStack Table: the data of a row.

use crate::{Framework, Stub};

pub(crate) const FRAMEWORK: Framework = Framework {
    stubs: &[Stub {
        path: "typescript/libraries/@tanstack/react-table.d.ts",
        text: include_str!("table.d.ts"),
    }],
    ..Framework::EMPTY
};
