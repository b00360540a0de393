//! Spring: its beans, its HTTP entities, and routes such as `@GetMapping("/x")`.

mod conventions;

use crate::routes::{Case, Keywords, MethodNames, RouteStyle};
use crate::{Framework, Stub};

pub(crate) const FRAMEWORK: Framework = Framework {
    languages: &["java", "kotlin"],
    stubs: &[
        Stub { path: "java/libraries/spring-context.java", text: include_str!("spring-context.java") },
        Stub { path: "java/libraries/spring-http.java", text: include_str!("spring-http.java") },
    ],
    routes: &[RouteStyle {
        markers: &["springframework", "RestController", "Controller", "RequestMapping"],
        libraries: &["org.springframework"],
        by_method: Some(MethodNames { before: "", case: Case::Title, after: "Mapping" }),
        by_arguments: &["RequestMapping"],
        keywords: Keywords { path: &["value", "path"], methods: &["method"], ..Keywords::NONE },
        groups: &["RequestMapping"],
        ..RouteStyle::DECORATED
    }],
    conventions: conventions::CONVENTIONS,
    ..Framework::EMPTY
};
