//! Reactor: `Mono` and `Flux`.

use crate::{Framework, Stub};

pub(crate) const FRAMEWORK: Framework = Framework {
    stubs: &[Stub { path: "java/libraries/reactor.java", text: include_str!("reactor.java") }],
    ..Framework::EMPTY
};
