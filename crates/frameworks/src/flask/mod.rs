//! Flask, and the frameworks that follow it: `@app.route("/x")` and `add_url_rule`.

mod conventions;

use crate::Framework;
use crate::clients::Client;
use crate::routes::{Case, Keywords, MethodNames, RouteStyle};

pub(crate) const FRAMEWORK: Framework = Framework {
    languages: &["python"],
    routes: &[DECORATORS, CALLS],
    conventions: conventions::CONVENTIONS,
    clients: &[Client {
        libraries: &["flask"],
        owners: &["test_client", "FlaskClient"],
        calls: &["open"],
        follows_redirects: &["follow_redirects"],
        reversers: &["url_for"],
        ..Client::WITH_VERBS
    }],
    ..Framework::EMPTY
};

/// Bottle spells two of them `path` and `method`.
const KEYWORDS: Keywords = Keywords {
    path: &["rule", "path"],
    handler: &["view_func"],
    methods: &["methods", "method"],
    prefix: &["url_prefix"],
};

const DECORATORS: RouteStyle = RouteStyle {
    markers: &["flask", "route", "app", "api", "bp", "blueprint", "register_blueprint"],
    libraries: &["flask", "flask_classful", "bottle", "blacksheep", "klein"],
    by_method: MethodNames::bare(Case::Lower),
    by_arguments: &["route", "websocket"],
    implied_method: Some("GET"),
    is_rooted: true,
    keywords: KEYWORDS,
    groups: &["Blueprint"],
    mounts: &["register_blueprint"],
    ..RouteStyle::DECORATED
};

const CALLS: RouteStyle = RouteStyle {
    markers: &["add_url_rule"],
    libraries: &["flask"],
    by_arguments: &["add_url_rule"],
    keywords: KEYWORDS,
    adapters: &["as_view"],
    ..RouteStyle::CALLED
};
