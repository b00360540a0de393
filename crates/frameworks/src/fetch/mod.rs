//! `fetch`, and the functions that take the same arguments.

use crate::Framework;
use crate::clients::Client;

pub(crate) const FRAMEWORK: Framework = Framework {
    languages: &["javascript", "typescript"],
    clients: &[Client {
        libraries: &[
            "fetch",
            "window.fetch",
            "globalThis.fetch",
            "EventSource",
            "$fetch",
            "useFetch",
            "useLazyFetch",
            "cross-fetch",
            "node-fetch",
            "ofetch",
            "undici",
        ],
        owners: &["", "window", "globalThis"],
        has_verbs: false,
        calls: &["default", "fetch", "EventSource", "$fetch", "ofetch", "useFetch", "useLazyFetch"],
        ..Client::WITH_VERBS
    }],
    ..Framework::EMPTY
};
