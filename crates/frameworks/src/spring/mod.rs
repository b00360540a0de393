//! Spring: its beans, its HTTP entities, and routes such as `@GetMapping("/x")`.

mod conventions;
mod events;
mod routes;

use crate::clients::Client;
use crate::{Framework, Stub};

pub(crate) const FRAMEWORK: Framework = Framework {
    languages: crate::JVM,
    stubs: &[
        Stub { path: "java/libraries/spring-context.java", text: include_str!("spring-context.java") },
        Stub { path: "java/libraries/spring-http.java", text: include_str!("spring-http.java") },
    ],
    routes: &[routes::STYLE],
    conventions: conventions::CONVENTIONS,
    clients: &[
        Client {
            libraries: &["org.springframework"],
            owners: &["RestTemplate", "RestOperations", "TestRestTemplate"],
            calls: &["exchange"],
            ..Client::WITH_VERBS
        },
        Client {
            libraries: &["org.springframework.test.web.servlet.request"],
            owners: &["", "MockMvcRequestBuilders"],
            calls: &["request"],
            ..Client::WITH_VERBS
        },
        Client {
            libraries: &["org.springframework"],
            owners: &["get", "post", "put", "patch", "delete", "method"],
            has_verbs: false,
            calls: &["uri"],
            ..Client::WITH_VERBS
        },
    ],
    buses: events::BUSES,
    ..Framework::EMPTY
};
