//! `@router.get("/x")`, `include_router` and `mount`. Django Ninja and Litestar spell theirs alike.

use crate::routes::Action::{Decorate, Group, Mount, Route};
use crate::routes::{Case, Declaration, Joint, Precedence, RouteStyle, Routers, Slot, Verb};

const PATH: Slot = Slot::at(0).or(&["path"]);
const METHODS: Slot = Slot::keyed(&["methods"]);
const PREFIX: Slot = Slot::keyed(&["prefix"]);

pub(super) const STYLE: RouteStyle = RouteStyle {
    libraries: &["fastapi", "starlette", "ninja", "litestar", "blacksheep"],
    signs: &["fastapi", "starlette", "ninja", "litestar", "blacksheep"],
    markers: &["fastapi", "router", "route", "app", "api", "litestar", "get", "post"],
    declaration: Declaration::Routers(Routers {
        verbs: &[
            Verb::by_method(Decorate, Case::Lower).path(PATH),
            Verb::new(Decorate, &["api_route", "route", "websocket", "websocket_route"])
                .path(PATH)
                .methods(METHODS, &["GET"]),
            Verb::new(
                Route,
                &["add_api_route", "add_route", "add_api_websocket_route", "add_websocket_route"],
            )
            .path(PATH)
            .target(Slot::at(1).or(&["endpoint", "route"]))
            .methods(METHODS, &["GET"]),
            Verb::new(Group, &["APIRouter"]).path(PREFIX),
            Verb::new(Mount, &["include_router"]).path(PREFIX).target(Slot::at(0).or(&["router"])),
            Verb::new(Mount, &["mount", "add_router"]).path(PATH).target(Slot::at(1).or(&["app", "router"])),
        ],
        parts: &["APIRouter", "Router", "NinjaAPI"],
        applications: &["FastAPI", "Starlette"],
        customary: &["app", "router"],
        ..Routers::NONE
    }),
    joint: Joint::TrailingSlash,
    precedence: Precedence::First,
    ..RouteStyle::PLAIN
};
