//! `@Get(":id")` in a `@Controller("orders")`, under the application's prefix and version.

use crate::routes::Action::{Decorate, Group};
use crate::routes::{Case, Controllers, Declaration, Globals, Precedence, RouteStyle, Slot, Syntax, Verb};

pub(super) const STYLE: RouteStyle = RouteStyle {
    libraries: &[
        "@nestjs",
        "@decorators/express",
        "@midwayjs",
        "@overnightjs",
        "@tsed",
        "@tsoa",
        "routing-controllers",
        "tsoa",
    ],
    is_ambient: true,
    markers: &["Controller", "Get", "Post", "Put", "Patch", "Delete"],
    declaration: Declaration::Controllers(&Controllers {
        verbs: &[
            Verb::by_method(Decorate, Case::Title),
            Verb::new(Decorate, &["All"]),
            Verb::new(Decorate, &["Sse"]).methods(Slot::NONE, &["GET"]),
        ],
        groups: &[
            Verb::new(Group, &["Controller", "JsonController", "Route"]).path(Slot::at(0).or(&["path"]))
        ],
        servers: &["Controller", "JsonController"],
        globals: Some(Globals {
            factory: "NestFactory",
            listen: "listen",
            prefix: Verb::new(Group, &["setGlobalPrefix"]).target(Slot::keyed(&["exclude"])),
            versioning: Verb::new(Group, &["enableVersioning"])
                .path(Slot::keyed(&["prefix"]))
                .target(Slot::keyed(&["defaultVersion"])),
            in_path: (Slot::keyed(&["type"]), "URI"),
            version_prefix: "v",
            version: ("Version", Slot::keyed(&["version"])),
            neutral: "VERSION_NEUTRAL",
            module_router: "RouterModule",
            module_keys: ["path", "module", "children", "controllers"],
        }),
        ..Controllers::NONE
    }),
    syntax: Syntax::Colons,
    precedence: Precedence::First,
    ignores_case: true,
    ..RouteStyle::PLAIN
};
