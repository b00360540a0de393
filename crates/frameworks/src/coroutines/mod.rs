//! kotlinx.coroutines: scopes, flows, channels and locks, and Turbine, which tests flows.

use crate::{Framework, Stub};

pub(crate) const FRAMEWORK: Framework = Framework {
    stubs: &[
        Stub { path: "kotlin/libraries/coroutines.kt", text: include_str!("coroutines.kt") },
        Stub { path: "kotlin/libraries/coroutines-channels.kt", text: include_str!("channels.kt") },
        Stub { path: "kotlin/libraries/coroutines-flow.kt", text: include_str!("flow.kt") },
        Stub { path: "kotlin/libraries/coroutines-sync.kt", text: include_str!("sync.kt") },
        Stub { path: "kotlin/libraries/coroutines-test.kt", text: include_str!("test.kt") },
        Stub { path: "kotlin/libraries/turbine.kt", text: include_str!("turbine.kt") },
    ],
    ..Framework::EMPTY
};
