//! axios, and the clients that follow it: `api.post("/orders")`.

use crate::Framework;
use crate::clients::Client;

pub(crate) const FRAMEWORK: Framework = Framework {
    languages: &["javascript", "typescript"],
    clients: &[
        Client {
            libraries: &["axios", "got", "ky", "superagent", "openapi-fetch", "@nestjs/axios", "@hey-api"],
            calls: &["default", "request"],
            factories: &["create", "extend", "createClient", "AxiosInstance", "KyInstance"],
            ..Client::WITH_VERBS
        },
        Client { libraries: &["supertest"], owners: &["default", "agent"], ..Client::WITH_VERBS },
        Client { libraries: &["@playwright/test"], owners: &["APIRequestContext"], ..Client::WITH_VERBS },
    ],
    ..Framework::EMPTY
};
