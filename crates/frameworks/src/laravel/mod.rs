//! Laravel: its routes, Eloquent's models, migrations, views and the service container.
//!
//! One file cannot tell whether a class is a model or a value a query, as bases and types lie elsewhere. So the facts
//! that are added here count only where PHP's rules find the receiver to inherit from one of the stubs.

mod attributes;
mod migrations;
mod models;
mod queries;
mod resources;
mod routes;
mod services;
mod views;
mod words;

use crowfly_facts::{ExprId, FileFacts};

use crate::clients::Client;
use crate::conventions::Convention;
use crate::stores::Store;
use crate::{Framework, Stub, php};

const LIBRARIES: &[&str] = &["Illuminate"];

pub(crate) const FRAMEWORK: Framework = Framework {
    languages: &["php"],
    stubs: &[
        Stub { path: "php/libraries/global.laravel.php", text: include_str!("stubs/helpers.php") },
        Stub { path: "php/libraries/Illuminate.database.php", text: include_str!("stubs/database.php") },
        Stub { path: "php/libraries/Illuminate.foundation.php", text: include_str!("stubs/foundation.php") },
        Stub { path: "php/libraries/Illuminate.support.php", text: include_str!("stubs/support.php") },
    ],
    routes: &[routes::STYLE],
    conventions: CONVENTIONS,
    clients: &[Client {
        libraries: LIBRARIES,
        owners: &["MakesHttpRequests", "Http", "PendingRequest"],
        calls: &["call", "json"],
        reversers: &["route"],
        ..Client::WITH_VERBS
    }],
    store: Some(Store {
        libraries: &["Illuminate.Database"],
        writes: "attach create* decrement delete destroy detach firstOrCreate forceCreate forceDelete increment insert* \
            restore save* sync* truncate update* upsert",
        reads: "all avg chunk* count cursor* doesntExist exists find* first* get lazy* max min paginate pluck \
            simplePaginate sole sum value",
    }),
    extend,
    ..Framework::EMPTY
};

const CONVENTIONS: &[Convention] = &[
    // What it finds by its folder or by the name of a model.
    Convention::exports(
        LIBRARIES,
        "{Broadcasting,Commands,Listeners,Livewire,Policies,View/Components,database/factories,database/seeders}/**/*.php",
        "*",
    ),
    Convention::subtypes(LIBRARIES, "{Command,Component,Factory,Migration,Seeder}"),
    Convention::members(LIBRARIES, "{Listeners,Observers,Policies}/**/*.php", "*"),
    // Those of jobs, middleware, listeners, view composers, rules, casts, and the traits of models and tests.
    Convention::members(
        LIBRARIES,
        "*.php",
        "{backoff,boot*,broadcast*,compose,connection,delay,failed,handle,initialize*,maxExceptions,middleware,queue,\
         retryUntil,setUp*,subscribe,tags,tearDown*,terminate,timeout,tries,uniqueFor,uniqueId}",
    ),
];

fn extend(_: &str, facts: FileFacts) -> FileFacts {
    let steps = [
        models::extend,
        queries::extend,
        migrations::extend,
        views::extend,
        services::extend,
        routes::extend,
    ];
    steps.into_iter().fold(facts, |facts, step| step(facts))
}

/// Whether an expression names one of Laravel's facades, or its global alias.
fn is_facade(facts: &FileFacts, expression: Option<ExprId>, facade: &str) -> bool {
    let name = expression.and_then(|it| php::full_name(facts, it));
    name.is_some_and(|(namespace, name)| {
        name == facade && ["", "Illuminate.Support.Facades"].contains(&namespace)
    })
}
