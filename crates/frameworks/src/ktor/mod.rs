//! Ktor: routes in nested blocks, its client, and the types that its bodies are read as.

use crate::clients::Client;
use crate::routes::{Action, Blocks, Case, Declaration, RouteStyle, Slot, Verb};
use crate::{Framework, JVM, Stub};

macro_rules! stub {
    ($package:literal, $text:expr) => {
        Stub {
            path: concat!("kotlin/libraries/io.ktor.", $package, ".kt"),
            text: concat!("package io.ktor.", $package, "\n", $text),
        }
    };
}

pub(crate) const FRAMEWORK: Framework = Framework {
    languages: JVM,
    stubs: &[
        stub!("client.call", "fun <T> Any.body(): T"),
        stub!("server.request", "fun <T> Any.receive(): T\nfun <T> Any.receiveNullable(): T"),
    ],
    routes: &[RouteStyle {
        libraries: &["io.ktor.server", "io.ktor.routing", "io.ktor.websocket"],
        signs: &["ktor"],
        markers: &["routing", "Routing", "Route"],
        declaration: Declaration::Blocks(Blocks {
            verbs: &[
                Verb::by_method(Action::Route, Case::Lower).path(PATH),
                Verb::new(Action::Route, &["handle"]).path(Slot::NONE),
                Verb::new(Action::Route, &["webSocket", "webSocketRaw", "sse"])
                    .path(PATH)
                    .methods(Slot::NONE, &["GET"]),
                Verb::new(Action::Group, &["route"]).path(PATH).methods(Slot::at(1).or(&["method"]), &[]),
                Verb::new(Action::Group, &["method"]).path(Slot::NONE).methods(Slot::FIRST, &[]),
            ],
            outermost: "routing",
            resource: "Resource",
        }),
        ..RouteStyle::PLAIN
    }],
    clients: &[Client {
        libraries: &["io.ktor.client", "io.ktor.server.testing"],
        owners: &["HttpClient", "client", "createClient"],
        calls: &["request"],
        ..Client::WITH_VERBS
    }],
    ..Framework::EMPTY
};

const PATH: Slot = Slot::FIRST.or(&["path"]);
