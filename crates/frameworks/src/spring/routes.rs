//! `@GetMapping("/x")` in a controller, and the same in the interface of a Feign or HTTP client.

use crate::routes::Action::{Decorate, Group};
use crate::routes::{Case, Controllers, Declaration, Joint, RouteStyle, Slot, Verb};

/// Kotlin gives several paths as several arguments.
const PATH: Slot = Slot::from(0).or(&["value", "path", "url"]);
const MAPPINGS: &[&str] = &["RequestMapping", "HttpExchange"];

pub(super) const STYLE: RouteStyle = RouteStyle {
    libraries: &["org.springframework"],
    is_ambient: true,
    markers: &[
        "RequestMapping",
        "GetMapping",
        "PostMapping",
        "PutMapping",
        "PatchMapping",
        "DeleteMapping",
        "HttpExchange",
        "GetExchange",
        "PostExchange",
        "PutExchange",
        "PatchExchange",
        "DeleteExchange",
        "FeignClient",
    ],
    declaration: Declaration::Controllers(&Controllers {
        verbs: &[
            Verb::new(Decorate, &[]).around("", Case::Title, "Mapping").path(PATH),
            Verb::new(Decorate, &[]).around("", Case::Title, "Exchange").path(PATH),
            Verb::new(Decorate, MAPPINGS).path(PATH).methods(Slot::keyed(&["method"]), &[]),
        ],
        groups: &[Verb::new(Group, MAPPINGS).path(PATH)],
        servers: &["RestController", "Controller"],
        clients: &[Verb::new(Group, &["FeignClient"]).path(Slot::keyed(&["path"]))],
        client_ending: Some("Exchange"),
        prefix_settings: (
            &["resources/application.properties", "resources/application.yml", "resources/application.yaml"],
            &["servlet.context-path", "server.context-path", "webflux.base-path"],
        ),
        ..Controllers::NONE
    }),
    joint: Joint::TrailingSlash,
    ..RouteStyle::PLAIN
};
