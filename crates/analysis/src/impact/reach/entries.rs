//! How tests come to code that they do not call: by a request, an event, a job or a name in a string.

use crowfly_facts::{Flags, LinkKind, Role, Shape, Span, Written};
use crowfly_frameworks::clients::WITH_OWN_PAGES;
use crowfly_frameworks::stores;
use crowfly_resolve::{FileId, Symbol};
use rustc_hash::FxHashSet;

use crate::links::{self, Link, Medium, Message, http};
use crate::origins::{self, Root};
use crate::routes::{self, Route};
use crate::usages::{self, Finder, MentionKind, Use};
use crate::{Analysis, Site, Verdict, family};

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
    // Such a helper is often named `get`, as are a dictionary's methods.
    let is_call = |it: &&Use| {
        it.verdict != Verdict::Possible || matches!(analysis.view.receiver_at(it.site), "self" | "this")
    };
    sites.extend(calls.uses().filter(is_call).map(|it| it.site).filter(|it| !is_linked(it)));
    sites.sort_unstable();
    sites
}

/// Which of the tests' requests may run code that nothing names.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Occasion {
    /// Any, as for middleware.
    AnyRequest,
    /// Those that a library answers itself, as Django's admin does.
    LibraryPage,
}

/// Where test code sends such requests.
pub(super) fn requests(analysis: &Analysis<'_>, occasion: Occasion) -> Vec<Site> {
    let is_wanted = |it: &&Message| {
        it.medium == Medium::Http && (occasion == Occasion::AnyRequest || it.receivers.is_empty())
    };
    let of_file = |file| {
        let messages = links::sent_in(analysis, file);
        let sent = messages.iter().filter(is_wanted).map(|it| it.site);
        Vec::from_iter(sent.chain(http::open_requests(analysis, file).iter().map(|it| it.site)))
    };
    test_files(analysis).flat_map(of_file).collect()
}

/// When a framework may run what a library's decorator has registered with it.
pub(super) fn by_decorator(analysis: &Analysis<'_>, symbol: Symbol) -> Option<Occasion> {
    let decorators = analysis.view.facts(symbol.file).decorators(symbol.id);
    let origins = decorators.map(|it| origins::of(analysis, symbol.file, it.expression));
    let origins = Vec::from_iter(origins.filter(|it| matches!(it.root, Root::Import(_) | Root::Unbound(_))));
    let has_own_pages = origins.iter().any(|it| it.is_from(WITH_OWN_PAGES));
    (!origins.is_empty()).then_some(if has_own_pages { Occasion::LibraryPage } else { Occasion::AnyRequest })
}

/// Where a constructor's class or a subclass is passed on, to be constructed under another name.
pub(super) fn handovers(
    analysis: &Analysis<'_>,
    finder: &mut Finder<'_, '_>,
    constructor: Symbol,
) -> Vec<Site> {
    let Some(class) = analysis.resolver.owner(constructor).map(|it| analysis.canonical(it)) else {
        return Vec::new();
    };
    let classes = Vec::from_iter(analysis.subtypes(class).into_iter().chain([class]));
    let is_whole = |it: &&Use| {
        let rest = &analysis.view.source(it.site.file).text[it.site.offset as usize..];
        it.role == Role::Read
            && !rest.trim_start_matches(|it: char| it.is_alphanumeric() || it == '_').starts_with(['.', ':'])
    };
    finder.find(&classes).exact.iter().flatten().filter(is_whole).map(|it| it.site).collect()
}

/// The strings in code that may load a symbol by its dotted path, as `"shop.middleware.Audit"` does.
pub(super) fn dotted_paths(analysis: &Analysis<'_>, symbol: Symbol) -> Vec<Site> {
    let view = analysis.view;
    let mut mentions = usages::find(analysis, &[symbol], usages::Options::ACCOUNTING).mentions;
    mentions.retain(|it| {
        it.kind == MentionKind::Text
            && view.snapshot.language(it.site.file).is_some()
            && view.source(it.site.file).slice(0..it.site.offset as usize).ends_with(['.', ':'])
    });
    mentions.into_iter().map(|it| it.site).collect()
}

/// The strings in tests that name a symbol, as a template that a test writes out names a tag or another template.
pub(super) fn named_in_tests(analysis: &Analysis<'_>, symbol: Symbol) -> Vec<Site> {
    let view = analysis.view;
    let with_name = |name: &String| {
        // A template's name is more than a word.
        let word = name.split('.').next().unwrap_or_default();
        let tests =
            view.snapshot.files_that_may_contain(word).into_iter().filter(|&it| view.is_test_file(it));
        let mentions = tests.flat_map(|it| usages::mentions_in(analysis, it, word));
        let is_whole = |it: &Site| view.source(it.file).text[it.offset as usize..].starts_with(name);
        Vec::from_iter(mentions.filter(|it| it.kind == MentionKind::Text).map(|it| it.site).filter(is_whole))
    };
    analysis.spellings(symbol).iter().flat_map(with_name).collect()
}

/// Where code builds a name that may be a template's: `render(f"mail/{kind}.html")`.
pub(super) fn built_names(analysis: &Analysis<'_>, template: FileId) -> Vec<Site> {
    let (view, path) = (analysis.view, analysis.view.path(template));
    let extension = path.rsplit('.').next().unwrap_or_default();
    let in_file = |file| {
        let facts = view.facts(file);
        let fits = |value: &&Written| {
            let Shape::Joined(pieces) = value.shape else { return false };
            let mut texts = facts[pieces].iter().filter_map(|it| facts.string(it));
            texts.clone().any(|it| it.ends_with(extension) && path.ends_with(it))
                && texts.all(|it| path.contains(it))
        };
        let arguments = facts.calls().iter().flat_map(|it| &facts[it.arguments]);
        let values = arguments.chain(facts.definitions().filter_map(|(id, _)| facts.initialiser(id)));
        Vec::from_iter(values.filter(fits).map(|it| Site { file, offset: it.span.start }))
    };
    let files = view.snapshot.files_that_may_contain(extension).into_iter();
    files.filter(|&it| view.snapshot.language(it).is_some()).flat_map(in_file).collect()
}

/// Whether a file is a framework's settings, which it reads for every request.
pub(super) fn is_settings(analysis: &Analysis<'_>, file: FileId) -> bool {
    let facts = analysis.view.facts(file);
    facts.offers.iter().any(|it| facts[it.key].starts_with(LinkKind::Settings.label()))
}

/// The strings in tests that are a file's name, by which they may run it: `call_command("prune")`.
pub(super) fn runs_by_name(analysis: &Analysis<'_>, file: FileId) -> Vec<Site> {
    let view = analysis.view;
    let stem = view.path(file).rsplit('/').next().and_then(|it| it.split('.').next()).unwrap_or_default();
    let tests = view.snapshot.files_that_may_contain(stem).into_iter().filter(|&it| view.is_test_file(it));
    let in_file = |file| {
        let facts = view.facts(file);
        let firsts = facts.calls().iter().filter_map(|it| facts[it.arguments].first());
        firsts.filter(|it| facts.string(it) == Some(stem)).map(move |it| Site { file, offset: it.span.start })
    };
    tests.flat_map(in_file).collect()
}

/// Whether a method is a model's own. An ORM calls few of a model's methods, and those call the base's in turn.
pub(super) fn is_own_to_model(analysis: &Analysis<'_>, method: Symbol, owner: Symbol) -> bool {
    let (view, origin) = (analysis.view, origins::of_symbol(analysis, owner));
    let (facts, definition) = (view.facts(method.file), view.definition(method));
    stores::of(view.snapshot.language(method.file).unwrap_or_default())
        .any(|(_, it)| origin.is_from(it.libraries))
        && !facts.references_in(definition.span).iter().any(|it| {
            it.name == definition.name
                && view.receiver_at(Site { file: method.file, offset: it.offset }).starts_with("super")
        })
}

fn test_files(analysis: &Analysis<'_>) -> impl Iterator<Item = FileId> {
    analysis.view.source_files().filter(|&it| analysis.view.is_test_file(it))
}
