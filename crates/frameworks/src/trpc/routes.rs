//! Procedures, by their dotted paths.

use crate::routes::{Declaration, Procedures, RouteStyle};

pub(super) const STYLE: RouteStyle = RouteStyle {
    libraries: &["@trpc/server"],
    signs: &["initTRPC"],
    markers: &["router", "createTRPCRouter", "createRouter", "mergeRouters", "trpc"],
    declaration: Declaration::Procedures(Procedures {
        router: "router",
        merge: "mergeRouters",
        kinds: &[("query", "GET"), ("mutation", "POST"), ("subscription", "GET")],
        endpoint: "trpc",
    }),
    ..RouteStyle::PLAIN
};
