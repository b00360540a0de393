//! How tests come to code that they do not call: by a request, an event or a job.

use crowfly_facts::{Flags, Span};
use crowfly_resolve::{FileId, Symbol};
use rustc_hash::FxHashSet;

use crate::links::{self, Link, Medium, http};
use crate::routes::{self, Route};
use crate::usages::Finder;
use crate::{Analysis, Category, Site, family};

/// The functions that receive messages for a symbol: itself, or the methods of a class.
pub(super) fn receivers(analysis: &Analysis<'_>, symbol: Symbol) -> Vec<Symbol> {
    let mut all = vec![symbol];
    if analysis.view.definition(symbol).kind.is_class() {
        all.extend(family::members(analysis, symbol).into_iter().filter(|&it| analysis.view.is_callable(it)));
    }
    all.retain(|&it| !links::inboxes(analysis, it).is_empty());
    all
}

/// The links that end at some receivers.
pub(super) fn links_to(analysis: &Analysis<'_>, receivers: &[Symbol]) -> Vec<Link> {
    receivers.iter().flat_map(|&it| links::to(analysis, it)).collect()
}

pub(super) fn handles_requests(analysis: &Analysis<'_>, receiver: Symbol) -> bool {
    links::inboxes(analysis, receiver).iter().any(|it| it.medium == Medium::Http)
}

/// Whether a use of a handler lies in the declaration of one of its routes.
pub(super) fn is_registration(analysis: &Analysis<'_>, handler: Symbol, site: Site) -> bool {
    let facts = analysis.view.facts(site.file);
    let holds_site = |route: &Route| {
        let callees = facts.references_in(Span::new(route.site.offset, route.site.offset + 1));
        callees.iter().filter_map(|it| facts.call(it.call?)).any(|it| it.span.contains(site.offset))
    };
    routes::of_handler(analysis, handler).iter().any(|it| it.site.file == site.file && holds_site(it))
}

/// Where test code sends a request that may arrive at any handler.
pub(super) fn open_requests(analysis: &Analysis<'_>, finder: &mut Finder<'_, '_>) -> Vec<Site> {
    let (mut sites, mut forwarders) = (Vec::new(), FxHashSet::default());
    for request in test_files(analysis).flat_map(|it| http::open_requests(analysis, it)) {
        let is_helper =
            |it: &Symbol| request.is_forwarded && !analysis.view.definition(*it).flags.contains(Flags::TEST);
        match analysis.view.enclosing(request.site).filter(is_helper) {
            Some(helper) => _ = forwarders.insert(helper),
            None => sites.push(request.site),
        }
    }
    // A call that gives such a helper a known URL is linked like any other request.
    let is_linked =
        |site: &Site| !links::from(analysis, site.file, Span::new(site.offset, site.offset + 1)).is_empty();
    let calls = finder.find(&Vec::from_iter(forwarders));
    sites.extend(calls.uses().map(|it| it.site).filter(|it| !is_linked(it)));
    sites.sort_unstable();
    sites
}

/// Where test code sends any request.
pub(super) fn all_requests(analysis: &Analysis<'_>) -> Vec<Site> {
    let of_file = |file| {
        let messages = links::sent_in(analysis, file);
        let sent = messages.iter().filter(|it| it.medium == Medium::Http).map(|it| it.site);
        Vec::from_iter(sent.chain(http::open_requests(analysis, file).iter().map(|it| it.site)))
    };
    test_files(analysis).flat_map(of_file).collect()
}

fn test_files(analysis: &Analysis<'_>) -> impl Iterator<Item = FileId> {
    analysis.view.source_files().filter(|&it| Category::of_path(analysis.view, it) == Category::Test)
}
