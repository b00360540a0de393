//! A route as text and as JSON.

use crowfly_analysis::routes::Route;
use serde_json::{Value, json};

use crate::inquiry::Inquiry;
use crate::page::{Page, Style};

/// `GET /orders/{id}  path:line -> handler`.
pub(crate) fn put(inquiry: &Inquiry<'_>, route: &Route, page: &mut Page) {
    page.put(Style::Name, route).plain("  ").put(Style::Path, inquiry.view.place(route.site));
    page.line(Style::Plain, route.handler.map(|it| format!(" -> {}", inquiry.name(it))).unwrap_or_default());
}

pub(crate) fn json(inquiry: &Inquiry<'_>, route: &Route) -> Value {
    let mut value = json!(inquiry.view.place(route.site));
    value["route"] = route.to_string().into();
    value["handler"] = json!(route.handler.map(|it| inquiry.analysis.resolver.qualified_name(it)));
    value
}
