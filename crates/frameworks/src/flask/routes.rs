//! `@app.route("/x")`, `add_url_rule`, blueprints, and the resources of Flask-RESTful and Flask-RESTX.

use crate::routes::Action::{Decorate, Group, Mount, Remount, Route, Wrap};
use crate::routes::{Case, Declaration, Joint, RouteStyle, Routers, Slot, Syntax, Verb, Views};

/// Bottle spells two of them `path` and `method`.
const RULE: Slot = Slot::at(0).or(&["rule", "path"]);
const METHODS: Slot = Slot::keyed(&["methods", "method"]);
const ENDPOINT: Slot = Slot::keyed(&["endpoint"]);
const PREFIX: Slot = Slot::keyed(&["url_prefix"]);

pub(super) const STYLE: RouteStyle = RouteStyle {
    libraries: &[
        "flask",
        "flask_classful",
        "flask_restful",
        "flask_restx",
        "flask_smorest",
        "apiflask",
        "quart",
        "bottle",
        "klein",
    ],
    signs: &["flask", "apiflask", "quart", "bottle", "klein"],
    markers: &["flask", "route", "app", "api", "bp", "blueprint", "add_url_rule", "get", "post"],
    declaration: Declaration::Routers(Routers {
        verbs: &[
            Verb::by_method(Decorate, Case::Lower).path(RULE).named(ENDPOINT),
            Verb::new(Decorate, &["route", "websocket"])
                .path(RULE)
                .methods(METHODS, &["GET"])
                .named(ENDPOINT),
            Verb::new(Route, &["add_url_rule"])
                .path(RULE)
                .target(Slot::at(2).or(&["view_func"]))
                .methods(METHODS, &["GET"])
                .named(Slot::at(1).or(&["endpoint"])),
            Verb::new(Route, &["add_resource"]).path(Slot::from(1)).target(Slot::at(0)).named(ENDPOINT),
            Verb::new(Group, &["Blueprint", "APIBlueprint"]).path(PREFIX).named(Slot::at(0).or(&["name"])),
            Verb::new(Group, &["Namespace", "namespace"]).path(Slot::at(0).or(&["path"])),
            Verb::new(Wrap, &["Api"]).path(Slot::keyed(&["prefix"])).target(Slot::at(0).or(&["app"])),
            Verb::new(Remount, &["register_blueprint"])
                .path(PREFIX)
                .target(Slot::at(0))
                .named(Slot::keyed(&["name"])),
            Verb::new(Remount, &["add_namespace"]).path(Slot::at(1).or(&["path"])).target(Slot::at(0)),
            Verb::new(Mount, &["mount"]),
        ],
        parts: &["Blueprint", "APIBlueprint", "Namespace"],
        applications: &["Flask", "Quart"],
        customary: &["app", "bp", "blueprint"],
        is_rooted: true,
        ..Routers::NONE
    }),
    syntax: Syntax::Angles,
    joint: Joint::TrailingSlash,
    views: Some(&Views {
        adapter: "as_view",
        bases: &[(&["MethodView", "Resource"], &[])],
        hooks: &["dispatch_request"],
        actions: None,
    }),
    name_separator: ".",
    ..RouteStyle::PLAIN
};
