//! Flask, and the frameworks that follow it.

mod conventions;
mod routes;

use crate::Framework;
use crate::clients::Client;

pub(crate) const FRAMEWORK: Framework = Framework {
    languages: &["python"],
    routes: &[routes::STYLE],
    conventions: conventions::CONVENTIONS,
    clients: &[Client {
        libraries: &["flask"],
        owners: &["test_client", "FlaskClient"],
        calls: &["open"],
        follows_redirects: &["follow_redirects"],
        redirects: &["redirect"],
        reversers: &["url_for"],
        ..Client::WITH_VERBS
    }],
    ..Framework::EMPTY
};
