//! FastAPI.

mod routes;

use crate::Framework;
use crate::clients::Client;

pub(crate) const FRAMEWORK: Framework = Framework {
    languages: &["python"],
    routes: &[routes::STYLE],
    clients: &[Client {
        libraries: &["fastapi.testclient", "starlette.testclient"],
        owners: &["TestClient"],
        calls: &["request", "stream", "websocket_connect"],
        ..Client::WITH_VERBS
    }],
    ..Framework::EMPTY
};
