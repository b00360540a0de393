//! reqwest: `client.post(url)`.

use crate::Framework;
use crate::clients::Client;

pub(crate) const FRAMEWORK: Framework = Framework {
    languages: &["rust"],
    clients: &[Client {
        libraries: &["reqwest"],
        owners: &["", "blocking", "Client", "new", "build", "unwrap", "expect"],
        calls: &["request"],
        ..Client::WITH_VERBS
    }],
    ..Framework::EMPTY
};
