//! requests, and the clients that follow it: `session.post(url)`.

use crate::Framework;
use crate::clients::Client;

pub(crate) const FRAMEWORK: Framework = Framework {
    languages: &["python"],
    clients: &[Client {
        libraries: &["requests", "httpx", "aiohttp", "niquests"],
        owners: &["", "Session", "session"],
        calls: &["request", "stream"],
        factories: &["Client", "AsyncClient", "ClientSession"],
        follows_redirects: &["follow_redirects"],
        ..Client::WITH_VERBS
    }],
    ..Framework::EMPTY
};
