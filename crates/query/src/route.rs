//! A route as text and as JSON, and what to say of a URL that leads to no handler.

use crowfly_analysis::routes::{self, Route};
use serde_json::{Value, json};

use crate::inquiry::Inquiry;
use crate::page::{Page, Style};

/// `GET /orders/{id}  path:line -> handler`.
pub(crate) fn put(inquiry: &Inquiry<'_>, route: &Route, page: &mut Page) {
    page.put(Style::Name, route).plain("  ").put(Style::Path, inquiry.view.place(route.site));
    page.plain(route.handler.map(|it| format!(" -> {}", inquiry.name(it))).unwrap_or_default());
    page.line(Style::Note, caveat(std::slice::from_ref(route)));
}

/// What follows some routes on their line. Empty if all of their paths are known whole.
pub(crate) fn caveat(routes: &[Route]) -> &'static str {
    if routes.iter().all(Route::is_complete) { "" } else { "  (prefix not followed)" }
}

pub(crate) fn json(inquiry: &Inquiry<'_>, route: &Route) -> Value {
    let mut value = json!(inquiry.view.place(route.site));
    value["route"] = route.to_string().into();
    value["handler"] = json!(route.handler.map(|it| inquiry.analysis.resolver.qualified_name(it)));
    if let Some(name) = &route.name {
        value["name"] = name.as_str().into();
    }
    if !route.is_complete() {
        value["incomplete"] = true.into();
    }
    value
}

/// Says that no route matches the URL in a text. None if one does, or the text has no URL.
pub(crate) fn unmatched(inquiry: &Inquiry<'_>, text: &str) -> Option<String> {
    let lookup = routes::lookup(&inquiry.analysis, text).filter(|it| it.routes.is_empty())?;
    let nearest = Vec::from_iter(lookup.nearest.iter().map(|it| with_place(inquiry, it))).join(", ");
    let hint = if nearest.is_empty() { nearest } else { format!(" Nearest, but no match: {nearest}.") };
    Some(format!("No route matches {}{}.{hint}", lookup.request, inquiry.narrowing()))
}

/// Why the URL in a selector selects nothing.
pub(crate) fn why_unselected(inquiry: &Inquiry<'_>, selector: &str) -> Option<String> {
    unmatched(inquiry, selector).or_else(|| {
        let lookup = routes::lookup(&inquiry.analysis, selector)?;
        let route = with_place(inquiry, lookup.routes.first()?);
        Some(format!(
            "{} goes to the route {route}, whose handler was not found in this project.",
            lookup.request
        ))
    })
}

fn with_place(inquiry: &Inquiry<'_>, route: &Route) -> String {
    format!("{route} ({})", inquiry.view.place(route.site))
}
