//! Controllers, by attributes or by convention, and minimal APIs.

use crate::routes::Action::{Decorate, Group, Route};
use crate::routes::{Case, Controllers, Conventional, Declaration, RouteStyle, Routers, Slot, Verb};

const TEMPLATE: Slot = Slot::at(0).or(&["template", "Template"]);
const PATTERN: Slot = Slot::at(0).or(&["pattern", "prefix"]);

pub(super) const CONTROLLERS: RouteStyle = RouteStyle {
    libraries: &["Microsoft.AspNetCore", "System.Web"],
    is_ambient: true,
    markers: &[
        "Route",
        "HttpGet",
        "HttpPost",
        "HttpPut",
        "HttpPatch",
        "HttpDelete",
        "Controller",
        "IActionResult",
    ],
    declaration: Declaration::Controllers(&Controllers {
        verbs: &[
            Verb::new(Decorate, &[]).around("Http", Case::Title, "").path(TEMPLATE),
            Verb::new(Decorate, &["Route"]).path(TEMPLATE),
            Verb::new(Decorate, &["AcceptVerbs"]).path(Slot::keyed(&["Route"])).methods(Slot::from(0), &[]),
        ],
        groups: &[Verb::new(Group, &["Route", "RoutePrefix"]).path(TEMPLATE)],
        absolute: &["~/", "/"],
        conventional: Some(Conventional {
            class_ending: "Controller",
            method_ending: "Async",
            patterns: &[
                Verb::new(Group, &["MapControllerRoute", "MapDefaultControllerRoute", "MapRoute"])
                    .path(Slot::at(1).or(&["pattern", "template", "url"])),
                Verb::new(Group, &["MapAreaControllerRoute"]).path(Slot::at(2).or(&["pattern"])),
            ],
            default_pattern: "{controller=Home}/{action=Index}/{id?}",
            tokens: [("area", "Area"), ("controller", ""), ("action", "ActionName")],
            exempt: "NonAction",
        }),
        ..Controllers::NONE
    }),
    ignores_case: true,
    ..RouteStyle::PLAIN
};

pub(super) const MINIMAL_APIS: RouteStyle = RouteStyle {
    markers: &["MapGet", "MapPost", "MapPut", "MapPatch", "MapDelete", "MapMethods"],
    declaration: Declaration::Routers(Routers {
        verbs: &[
            Verb::new(Route, &[])
                .around("Map", Case::Title, "")
                .path(PATTERN)
                .target(Slot::at(1).or(&["handler"])),
            Verb::new(Route, &["MapMethods"]).path(PATTERN).methods(Slot::at(1), &[]),
            Verb::new(Group, &["MapGroup"]).path(PATTERN),
        ],
        applications: &["WebApplication"],
        ..Routers::NONE
    }),
    ..CONTROLLERS
};
