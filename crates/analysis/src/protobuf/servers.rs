//! The methods that implement an `rpc`: those of a generated base's heirs, and of what is registered.

use std::cell::RefCell;
use std::rc::Rc;

use crowfly_facts::{CallSite, DefId, Flags, Kind, Shape};
use crowfly_frameworks::grpc::{
    DESCRIPTORS, GENERIC_TYPES, LIBRARIES, MARKERS, METHOD_DECORATORS, NESTED_TYPES, REGISTRARS, SERVERS,
    SERVICE_ADDERS,
};
use crowfly_resolve::{FileId, Symbol};
use rustc_hash::FxHashMap;

use super::clients::described_by;
use super::services::{Meant, Services, spellings};
use super::{folded, generated, is_schema};
use crate::constants::{self, Value};
use crate::links::Receiver;
use crate::{Analysis, origins, trail};

/// An `rpc`, and a function that is registered for it.
type Binding = (Symbol, Receiver);

#[derive(Default)]
struct Known {
    by_rpc: RefCell<FxHashMap<Symbol, Rc<[Receiver]>>>,
    registered: RefCell<FxHashMap<usize, Rc<[Binding]>>>,
}

/// The functions that implement an `rpc`, by place. None for any other symbol.
pub(crate) fn of(analysis: &Analysis<'_>, rpc: Symbol) -> Rc<[Receiver]> {
    let known = analysis.memo(Known::default);
    if let Some(servers) = known.by_rpc.borrow().get(&rpc) {
        return Rc::clone(servers);
    }
    let services = Services::of(analysis);
    let Some(service) = services.declaring(analysis, rpc) else { return Rc::default() };
    let mut found = heirs(analysis, &services, service, rpc);
    let find = || registered(analysis, &services, service).into();
    let registered = Rc::clone(known.registered.borrow_mut().entry(service).or_insert_with(find));
    found.extend(registered.iter().filter(|it| it.0 == analysis.canonical(rpc)).map(|it| it.1));
    found.retain(|it| is_written(analysis, it.symbol));
    found.iter_mut().for_each(|it| it.symbol = analysis.canonical(it.symbol));
    found.sort_by_key(|it| (it.symbol, !it.is_proven));
    found.dedup_by_key(|it| it.symbol);
    Rc::clone(known.by_rpc.borrow_mut().entry(rpc).or_insert(found.into()))
}

/// The `rpc`s that a function implements, each with the position of its service.
pub(crate) fn served_by(analysis: &Analysis<'_>, function: Symbol) -> Vec<(usize, Symbol)> {
    let (view, services) = (analysis.view, Services::of(analysis));
    if services.all.is_empty() || !view.is_callable(function) || is_schema(view, function.file) {
        return Vec::new();
    }
    let mut rpcs = services.with_method(view.name(function)).to_vec();
    // Only these languages register a function under a name that is not its own.
    if matches!(view.snapshot.language(function.file), Some("javascript" | "typescript")) {
        let added = Added::of(analysis, &services);
        rpcs.extend(added.0.iter().filter(|it| it.2.symbol == function).map(|it| (it.0, it.1)));
    }
    rpcs.sort_unstable();
    rpcs.dedup();
    rpcs.retain(|it| of(analysis, it.1).iter().any(|it| it.symbol == analysis.canonical(function)));
    rpcs
}

fn is_written(analysis: &Analysis<'_>, function: Symbol) -> bool {
    let view = analysis.view;
    view.is_ours(function)
        && view.is_callable(function)
        && !view.definition(function).flags.intersects(Flags::WITHOUT_BODY)
        && generated::sources_of(analysis, function.file).is_none()
}

/// The methods of its name whose classes inherit from the service's generated base, or satisfy its interface.
fn heirs(analysis: &Analysis<'_>, services: &Services, service: usize, rpc: Symbol) -> Vec<Receiver> {
    let view = analysis.view;
    let named = spellings(view.name(rpc)).into_iter().flat_map(|it| view.symbols_named(&it));
    let heir = |symbol: Symbol| {
        let holder = Symbol { id: view.facts(symbol.file).member_of(symbol.id)?, ..symbol };
        let classes = [Some(holder), analysis.resolver.owner(symbol)].into_iter().flatten();
        let mut meant = Vec::from_iter(classes.flat_map(|it| inherited(analysis, services, it)));
        for base in analysis.overridden(symbol).into_iter().filter_map(|it| analysis.resolver.owner(it)) {
            // Having the methods of an interface does not yet make a server.
            let satisfied = services.generated_as(analysis, SERVERS, base);
            meant.extend(satisfied.into_iter().map(|it| Meant { is_proven: false, ..it }));
        }
        let is_proven = meant.iter().filter(|it| it.service == service).map(|it| it.is_proven).max()?;
        Some(Receiver { symbol, is_proven })
    };
    named.filter(|&it| is_written(analysis, it)).filter_map(heir).collect()
}

/// The services whose generated bases a class or an `impl` has.
fn inherited(analysis: &Analysis<'_>, services: &Services, class: Symbol) -> Vec<Meant> {
    let (bases, mut meant) = (trail::of_bases(analysis, class), Vec::new());
    for (at, step) in bases.iter().enumerate() {
        let is_trait = analysis.view.definition(class).kind == Kind::Extension && step.is_direct;
        let is_argument = at > 0 && [GENERIC_TYPES, NESTED_TYPES].concat().contains(&bases[at - 1].name);
        if is_trait || is_argument {
            meant.extend(services.meant_by(analysis, DESCRIPTORS, step));
        } else if step.is_direct || step.name.ends_with("Grpc") {
            meant.extend(services.meant_by(analysis, SERVERS, step));
        }
    }
    meant
}

/// The functions that calls register for a service, each after its `rpc`.
fn registered(analysis: &Analysis<'_>, services: &Services, service: usize) -> Vec<Binding> {
    let (view, added) = (analysis.view, Added::of(analysis, services));
    let mut found = Vec::from_iter(added.0.iter().filter(|it| it.0 == service).map(|it| (it.1, it.2)));
    for name in REGISTRARS.iter().map(|it| it.replace("{}", &services.all[service].name)) {
        let mut files = view.snapshot.files_that_may_contain(&name);
        files.retain(|&it| generated::sources_of(analysis, it).is_none());
        for file in files {
            for (reference, call) in trail::calls_of(view.facts(file), |it| it == name) {
                let callee = trail::until(analysis, file, reference.expression, |_| true);
                let meant = callee.iter().flat_map(|it| services.meant_by(analysis, REGISTRARS, it));
                for meant in meant.filter(|it| it.service == service) {
                    found.extend(given(analysis, services, meant, file, call, 0));
                }
            }
        }
    }
    found
}

/// What the libraries that work from descriptors are given: the service, the `rpc` and its function.
struct Added(Vec<(usize, Symbol, Receiver)>);

impl Added {
    fn of(analysis: &Analysis<'_>, services: &Services) -> Rc<Self> {
        analysis.memo(|| {
            let snapshot = analysis.view.snapshot;
            let mut files = analysis.view.files_with_any(MARKERS);
            files.retain(|&it| matches!(snapshot.language(it), Some("javascript" | "typescript")));
            let in_file =
                |it| [added_in(analysis, services, it), decorated_in(analysis, services, it)].concat();
            Self(files.into_iter().flat_map(in_file).collect())
        })
    }
}

fn added_in(analysis: &Analysis<'_>, services: &Services, file: FileId) -> Vec<(usize, Symbol, Receiver)> {
    let mut found = Vec::new();
    for (_, call) in trail::calls_of(analysis.view.facts(file), |it| SERVICE_ADDERS.contains(&it)) {
        for meant in described_by(analysis, services, file, call) {
            let functions = given(analysis, services, meant, file, call, 1);
            found.extend(functions.into_iter().map(|(rpc, it)| (meant.service, rpc, it)));
        }
    }
    found
}

/// Without arguments, the decorator takes the names of the class and the method.
fn decorated_in(
    analysis: &Analysis<'_>,
    services: &Services,
    file: FileId,
) -> Vec<(usize, Symbol, Receiver)> {
    let (facts, mut found) = (analysis.view.facts(file), Vec::new());
    for (id, decorator) in facts.decorated().filter(|it| METHOD_DECORATORS.contains(&&facts[it.1.name])) {
        let name = |position: usize, default: Option<_>| match facts[decorator.arguments].get(position) {
            Some(written) => constants::whole_text(analysis, file, written),
            None => default.map(|it: DefId| facts[facts[it].name].to_owned()),
        };
        if origins::of(analysis, file, decorator.expression).is_from(LIBRARIES)
            && let (Some(service), Some(method)) = (name(0, facts.member_of(id)), name(1, Some(id)))
        {
            found.extend(services.called(&service).into_iter().filter_map(|Meant { service, is_proven }| {
                let rpc = *services.all[service].rpcs.get(&folded(&method))?;
                Some((service, rpc, Receiver { symbol: Symbol { file, id }, is_proven }))
            }));
        }
    }
    found
}

/// The functions for a service's `rpc`s in the objects that a call is given, from the argument `first` on.
fn given<'a>(
    analysis: &Analysis<'a>,
    services: &Services,
    meant: Meant,
    file: FileId,
    call: &CallSite,
    first: usize,
) -> Vec<Binding> {
    let (view, rpcs, mut found) = (analysis.view, &services.all[meant.service].rpcs, Vec::new());
    for (position, written) in view.facts(file)[call.arguments].iter().enumerate().skip(first) {
        let value = constants::value(analysis, file, written);
        let facts = view.facts(value.file);
        if let Shape::Object(entries) = value.written.shape {
            found.extend(facts[entries].iter().filter_map(|written| {
                Some((
                    *rpcs.get(&folded(facts.key(written)?))?,
                    trail::function(analysis, Value { written, ..value })?,
                ))
            }));
        }
        let argument = trail::argument(view.facts(file), call, position);
        for class in
            argument.into_iter().flat_map(|it| analysis.resolver.classes_of(file, it)).map(|it| it[0])
        {
            for &rpc in rpcs.values() {
                let members =
                    spellings(view.name(rpc)).into_iter().flat_map(|it| analysis.member(class, &it));
                found.extend(members.map(|it| (rpc, it)));
            }
        }
    }
    found.into_iter().map(|(rpc, symbol)| (rpc, Receiver { symbol, is_proven: meant.is_proven })).collect()
}
