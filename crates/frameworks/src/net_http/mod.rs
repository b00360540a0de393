//! Go's `net/http`.

mod routes;

use crate::Framework;
use crate::clients::Client;

pub(crate) const FRAMEWORK: Framework = Framework {
    languages: &["go"],
    routes: &[routes::STYLE],
    clients: &[
        Client {
            libraries: &["net/http"],
            owners: &["", "Client", "DefaultClient"],
            calls: &["NewRequest", "NewRequestWithContext"],
            ..Client::WITH_VERBS
        },
        Client {
            libraries: &["net/http/httptest"],
            has_verbs: false,
            calls: &["NewRequest", "NewRequestWithContext"],
            ..Client::WITH_VERBS
        },
    ],
    ..Framework::EMPTY
};
