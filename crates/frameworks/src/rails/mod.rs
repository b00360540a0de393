//! Rails: its schema, models, routes, views and tests.
//!
//! The stubs type relations, and say which symbols name a method, as a callback's do. This module adds the methods
//! that macros define, and what Rails finds by the name of a file or a class.

mod conventions;
pub(crate) mod inflection;
mod models;
mod routes;
mod schema;
mod senders;
mod views;

use crowfly_facts::FileFacts;

use crate::clients::Client;
use crate::stores::Store;
use crate::{Framework, Stub};

macro_rules! stubs {
    ($($library:literal),*) => {
        &[$(Stub {
            path: concat!("ruby/libraries/", $library, ".rbs"),
            text: include_str!(concat!("stubs/", $library, ".rbs")),
        }),*]
    };
}

pub(crate) const FRAMEWORK: Framework = Framework {
    languages: &["ruby", "erb"],
    stubs: stubs![
        "action_controller",
        "action_dispatch",
        "action_mailer",
        "action_view",
        "active_job",
        "active_model",
        "active_record",
        "active_support",
        "rails"
    ],
    routes: &[routes::STYLE],
    conventions: conventions::CONVENTIONS,
    clients: &[Client {
        libraries: &["ActionDispatch", "RSpec"],
        owners: &["IntegrationTest", "SystemTestCase", "ExampleGroup"],
        calls: &["visit"],
        ..Client::WITH_VERBS
    }],
    store: Some(Store {
        libraries: &[],
        writes: "save save! create create! update* destroy* delete* insert* upsert* touch \
                 increment! decrement! find_or_create_by*",
        reads: "find find_by find_by! find_each where all first last count exists? pluck reload",
    }),
    extend,
    ..Framework::EMPTY
};

fn extend(path: &str, facts: FileFacts) -> FileFacts {
    [schema::extend, models::extend, routes::extend, views::extend, senders::extend]
        .iter()
        .fold(facts, |facts, step| step(path, facts))
}

/// The part of a path below a folder of an application, such as `app/views/`.
fn below<'p>(path: &'p str, folder: &str) -> Option<&'p str> {
    let (before, after) = path.rsplit_once(folder)?;
    (before.is_empty() || before.ends_with('/')).then_some(after)
}
