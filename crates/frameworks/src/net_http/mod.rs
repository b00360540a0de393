//! Go's `net/http`, and the routers that follow it: `mux.HandleFunc("GET /x", show)`.

use crate::Framework;
use crate::clients::Client;
use crate::routes::RouteStyle;

pub(crate) const FRAMEWORK: Framework = Framework {
    languages: &["go"],
    routes: &[RouteStyle {
        markers: &["http"],
        libraries: &["net/http"],
        by_arguments: &["Handle", "HandleFunc"],
        ..RouteStyle::CALLED
    }],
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
