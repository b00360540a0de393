//! The calls of clients.

use crowfly_facts::{CallSite, ExprId, Flags, Reference};
use crowfly_frameworks::grpc::{
    CLIENT_FACTORIES, CLIENTS, DESCRIPTORS, GENERIC_TYPES, LIBRARIES, LOADER, NESTED_TYPES,
};
use crowfly_resolve::{Certainty, FileId, Symbol};

use super::generated;
use super::services::{Meant, Services, spellings};
use crate::constants::{self, Value};
use crate::links::mocks::is_expectation;
use crate::origins::{self, Root};
use crate::trail::{self, Step};
use crate::{Analysis, Site};

/// A call of an `rpc`.
pub(crate) struct ClientCall {
    pub(crate) site: Site,
    pub(crate) meant: Meant,
    pub(crate) rpc: Symbol,
}

/// Those that hand-written code makes in a file.
pub(crate) fn calls_in(analysis: &Analysis<'_>, file: FileId) -> Vec<ClientCall> {
    let (services, mut found) = (Services::of(analysis), Vec::new());
    if services.all.is_empty() {
        return found;
    }
    let facts = analysis.view.facts(file);
    let mut calls = trail::calls_of(facts, |it| !services.with_method(it).is_empty()).peekable();
    if calls.peek().is_none() || generated::sources_of(analysis, file).is_some() {
        return found;
    }
    for (reference, _) in calls.filter(|it| !is_expectation(analysis, file, it.1)) {
        let (site, rpcs) =
            (Site { file, offset: reference.offset }, services.with_method(&facts[reference.name]));
        let meant = services_of(analysis, &services, file, reference);
        found.extend(rpcs.iter().filter_map(|&(service, rpc)| {
            let meant = meant.iter().filter(|it| it.service == service).max_by_key(|it| it.is_proven)?;
            Some(ClientCall { site, meant: *meant, rpc })
        }));
    }
    found
}

/// Whether the token at a site is proven to call an `rpc`.
pub(crate) fn is_proven(analysis: &Analysis<'_>, Site { file, offset }: Site, rpc: Symbol) -> bool {
    let (services, offset) = (Services::of(analysis), offset as usize);
    let service = services.declaring(analysis, rpc);
    let mut meant = analysis
        .view
        .references_in(file, offset..offset + 1)
        .iter()
        .flat_map(|it| services_of(analysis, &services, file, it));
    meant.any(|it| it.is_proven && Some(it.service) == service)
}

/// At least every file that calls an `rpc`.
pub(crate) fn files_calling(analysis: &Analysis<'_>, rpc: Symbol) -> Vec<FileId> {
    let view = analysis.view;
    let mut files = view.files_with_any(spellings(view.name(rpc)));
    files.retain(|&it| view.snapshot.language(it).is_some());
    files
}

/// The services of which a call's receiver is a client.
fn services_of(
    analysis: &Analysis<'_>,
    services: &Services,
    file: FileId,
    reference: &Reference,
) -> Vec<Meant> {
    let (view, facts) = (analysis.view, analysis.view.facts(file));
    let Some(receiver) = trail::receiver_of(facts, reference.expression) else { return Vec::new() };
    let resolution = analysis.resolver.resolve(file, reference);
    let is_decided = resolution.certainty != Certainty::Possible;
    if let Some(&target) = resolution.targets.first().filter(|_| is_decided) {
        let owner = analysis.resolver.owner(target).filter(|&it| view.is_ours(it));
        let meant = owner.map(|it| services.generated_as(analysis, CLIENTS, it)).unwrap_or_default();
        // A client may stand behind an interface or a library's mapped type, but not behind a method with a body.
        let definition = view.definition(target);
        let has_body = definition.kind.is_function() && !definition.flags.intersects(Flags::WITHOUT_BODY);
        let is_builtin = !view.is_ours(target) && !view.is_installed(target);
        if !meant.is_empty() || has_body || is_builtin {
            return meant;
        }
    }
    // What an `rpc` returns is a message, whose getter may be named like another.
    let is_response = |it: &Step<'_>| it.call.is_some() && !services.with_method(it.name).is_empty();
    let trail = trail::until(analysis, file, receiver, is_response);
    let steps = trail.iter().enumerate();
    let meant = Vec::from_iter(steps.flat_map(|(at, it)| made_by(analysis, services, it, &trail[at + 1..])));
    if meant.is_empty() && !is_decided && !trail.iter().any(is_response) {
        return guessed(analysis, services, file, receiver, &facts[reference.name]);
    }
    meant
}

/// The services of which a step is the client's type or constructor. `rest` is the trail behind it.
fn made_by<'a>(
    analysis: &Analysis<'a>,
    services: &Services,
    step: &Step<'a>,
    rest: &[Step<'a>],
) -> Vec<Meant> {
    let is_librarys =
        || step.symbol.is_none() && origins::of(analysis, step.file, step.expression).is_from(LIBRARIES);
    if let Some(call) = step.call.filter(|_| CLIENT_FACTORIES.contains(&step.name) && is_librarys()) {
        return described_by(analysis, services, step.file, call);
    }
    if NESTED_TYPES.contains(&step.name) || GENERIC_TYPES.contains(&step.name) && is_librarys() {
        return rest.first().map(|it| services.meant_by(analysis, DESCRIPTORS, it)).unwrap_or_default();
    }
    let meant = services.meant_by(analysis, CLIENTS, step);
    if meant.is_empty() && step.call.is_some() && is_loaded(analysis, step, rest) {
        return services.called(step.name);
    }
    meant
}

/// The services whose descriptor or name is the first argument of a call.
pub(super) fn described_by<'a>(
    analysis: &Analysis<'a>,
    services: &Services,
    file: FileId,
    call: &CallSite,
) -> Vec<Meant> {
    let Some(written) = analysis.view.facts(file)[call.arguments].first() else { return Vec::new() };
    if let Some(name) = constants::whole_text(analysis, file, written) {
        return services.called(&name);
    }
    let trail = trail::of_value(analysis, Value { file, written });
    let mut meant =
        trail.iter().enumerate().map(|(at, it)| match is_loaded(analysis, it, &trail[at + 1..]) {
            true => services.called(it.name),
            false => services.meant_by(analysis, DESCRIPTORS, it),
        });
    meant.find(|it| !it.is_empty()).unwrap_or_default()
}

/// Whether a step is a member of what was loaded from a `.proto` file at run time.
fn is_loaded(analysis: &Analysis<'_>, step: &Step<'_>, rest: &[Step<'_>]) -> bool {
    // The package `grpc` had a `load` of its own.
    let is_loader = |it: &Step<'_>| {
        it.name == LOADER
            || it.name == "load" && origins::of(analysis, it.file, it.expression).is_from(LIBRARIES)
    };
    step.symbol.is_none()
        && (rest.iter().any(is_loader) || analysis.view.facts(step.file).find_name(LOADER).is_some())
}

/// A receiver without a type may be any client, if the method's name is no everyday one.
fn guessed(
    analysis: &Analysis<'_>,
    services: &Services,
    file: FileId,
    receiver: ExprId,
    method: &str,
) -> Vec<Meant> {
    let is_telling = method.contains(|it: char| it.is_uppercase());
    if !is_telling || origins::of(analysis, file, receiver).root != Root::Unknown {
        return Vec::new();
    }
    services.with_method(method).iter().map(|it| Meant { service: it.0, is_proven: false }).collect()
}
