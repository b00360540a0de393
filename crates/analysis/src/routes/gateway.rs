//! The routes that `google.api.http` options declare. Each leads to its `rpc`, and so on to the servers.

use crowfly_frameworks::routes::{RouteStyle, method_named};

use super::Route;
use super::handlers::Handler;
use super::pattern::Piece;
use super::tree::{Entry, Place};
use crate::Analysis;
use crate::protobuf::gateway::{self, HttpRule};

pub(super) fn routes(analysis: &Analysis<'_>, style: &'static RouteStyle) -> Vec<Route> {
    let entry = |HttpRule { method, path, site, rpc }| Entry {
        methods: Vec::from_iter(method_named(method)),
        path: vec![Piece::new(&path, style.syntax)],
        ..Entry::new(style, site, Handler::of(analysis, rpc))
    };
    gateway::rules(analysis).into_iter().map(|it| entry(it).at(analysis, &Place::default())).collect()
}
