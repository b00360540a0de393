//! What stands before a use, by which a reader can decide many unproven ones at once.

use crate::{Site, View};

/// How much of a callee is kept.
const MOST_BYTES: usize = 40;

/// What a use hangs on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Context<'v> {
    /// `order` in `order.amount`.
    Receiver(&'v str),
    /// `Order.objects.create` in `Order.objects.create(amount=1)`.
    Callee(&'v str),
    /// A bare name, a literal's key, or a receiver that is no chain of names.
    Other,
}

/// The context of the use at a site.
pub fn context_at<'v>(view: &'v View<'_>, site: Site) -> Context<'v> {
    match view.receiver_at(site) {
        "" => callee_of_keyword(view, site).map_or(Context::Other, Context::Callee),
        receiver => Context::Receiver(receiver),
    }
}

fn callee_of_keyword<'v>(view: &'v View<'_>, site: Site) -> Option<&'v str> {
    let (facts, source) = (view.facts(site.file), view.source(site.file));
    // Calls are ordered by their ends, so the first that holds the site is the innermost.
    let later = &facts.calls()[facts.calls().partition_point(|it| it.span.end <= site.offset)..];
    let call = later.iter().find(|it| it.span.start <= site.offset)?;
    let arguments = &facts[call.arguments];
    arguments.iter().find(|it| it.key.is_some_and(|key| facts[key].span.contains(site.offset)))?;
    let first = arguments[0].key.map_or(arguments[0].span, |key| facts[key].span);
    let (callee, _) = source.shown(call.span.start as usize..first.start as usize).rsplit_once('(')?;
    let callee = &callee[callee.ceil_char_boundary(callee.len().saturating_sub(MOST_BYTES))..];
    let head = callee.trim_end_matches(|it: char| it.is_alphanumeric() || "_$.".contains(it));
    let name = callee[head.len()..].trim_start_matches('.');
    (!name.is_empty()).then_some(name)
}
