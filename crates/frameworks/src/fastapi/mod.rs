//! FastAPI: `@router.get("/x")` and `add_api_route`.

use crate::Framework;
use crate::clients::Client;
use crate::routes::{Case, Keywords, MethodNames, RouteStyle};

pub(crate) const FRAMEWORK: Framework = Framework {
    languages: &["python"],
    routes: &[DECORATORS, CALLS],
    clients: &[Client {
        libraries: &["fastapi.testclient", "starlette.testclient"],
        owners: &["TestClient"],
        calls: &["request", "stream", "websocket_connect"],
        ..Client::WITH_VERBS
    }],
    ..Framework::EMPTY
};

const KEYWORDS: Keywords =
    Keywords { path: &["path"], methods: &["methods"], prefix: &["prefix"], ..Keywords::NONE };

const DECORATORS: RouteStyle = RouteStyle {
    markers: &["fastapi", "router", "app", "api", "include_router"],
    // Litestar's decorators are the same, without a router before them.
    libraries: &["fastapi", "litestar"],
    by_method: MethodNames::bare(Case::Lower),
    by_arguments: &["api_route", "websocket"],
    implied_method: Some("GET"),
    is_rooted: true,
    keywords: KEYWORDS,
    groups: &["APIRouter"],
    mounts: &["include_router"],
    ..RouteStyle::DECORATED
};

const CALLS: RouteStyle = RouteStyle {
    markers: &["add_api_route"],
    by_arguments: &["add_api_route"],
    keywords: KEYWORDS,
    ..RouteStyle::CALLED
};
