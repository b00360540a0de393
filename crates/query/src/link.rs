//! A link as text and as JSON. A hop over one always shows its kind and key.

use crowfly_analysis::calls::Edge;
use crowfly_analysis::links::{self, Medium, MessageId};
use crowfly_analysis::{Verdict, routes};
use crowfly_facts::Role;
use crowfly_resolve::Symbol;
use serde_json::Value;

use crate::inquiry::Inquiry;
use crate::page::{Page, Style, some_of};
use crate::route;

/// The most keys that are named for one receiver.
const MOST_KEYS: usize = 4;

/// `via POST /orders`, with the place of an `rpc` or of a declared client's method.
pub(crate) fn via(inquiry: &Inquiry<'_>, id: MessageId) -> String {
    let message = links::message(&inquiry.analysis, id);
    let contract = message.contract.map(|it| format!(" ({})", inquiry.view.place_of(it)));
    format!("via {message}{}", contract.unwrap_or_default())
}

/// How an edge leads to its callee, in brackets after a space. Empty for a proven call.
pub(crate) fn way(inquiry: &Inquiry<'_>, edge: &Edge) -> String {
    match (edge.link, edge.verdict) {
        (Some(id), Verdict::Possible) => format!(" (possible, {})", via(inquiry, id)),
        (Some(id), _) => format!(" ({})", via(inquiry, id)),
        (None, Verdict::Exact) if edge.role == Role::Call || names_table(inquiry, edge) => String::new(),
        (None, Verdict::Exact) => " (passed as a value)".to_owned(),
        (None, Verdict::Via(base)) => format!(" (via {})", inquiry.name(base)),
        (None, Verdict::Possible) => " (possible)".to_owned(),
    }
}

fn names_table(inquiry: &Inquiry<'_>, edge: &Edge) -> bool {
    edge.far.into_iter().chain([edge.near]).any(|it| inquiry.view.definition(it).kind.is_schema())
}

/// Adds `via` and `link` to the object of a use or a call.
pub(crate) fn mark(inquiry: &Inquiry<'_>, id: MessageId, value: &mut Value) {
    let message = links::message(&inquiry.analysis, id);
    value["via"] = message.to_string().into();
    value["link"] = message.medium.label().into();
}

/// What a function is registered for: `GET /orders`, `event OrderPaid`.
pub(crate) fn keys(inquiry: &Inquiry<'_>, symbol: Symbol, is_wanted: fn(Medium) -> bool) -> Option<String> {
    let inboxes = links::inboxes(&inquiry.analysis, symbol);
    let wanted = inboxes.iter().filter(|it| is_wanted(it.medium));
    let keys = Vec::from_iter(wanted.flat_map(|inbox| inbox.keys.iter().map(|it| inbox.medium.describe(it))));
    (!keys.is_empty()).then(|| some_of(keys.into_iter(), MOST_KEYS))
}

/// A line that says what a function handles, if anything.
pub(crate) fn put_inboxes(inquiry: &Inquiry<'_>, symbol: Symbol, page: &mut Page) {
    if let Some(keys) = keys(inquiry, symbol, |_| true) {
        page.plain(format!("Handles {keys}"));
        page.line(Style::Note, route::caveat(&routes::of_handler(&inquiry.analysis, symbol)));
    }
}
