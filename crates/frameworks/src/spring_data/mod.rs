//! Spring Data: repositories and pages.

use crate::{Framework, Stub};

pub(crate) const FRAMEWORK: Framework = Framework {
    stubs: &[
        Stub { path: "java/libraries/spring-domain.java", text: include_str!("spring-domain.java") },
        Stub { path: "java/libraries/spring-jpa.java", text: include_str!("spring-jpa.java") },
        Stub { path: "java/libraries/spring-repository.java", text: include_str!("spring-repository.java") },
    ],
    ..Framework::EMPTY
};
