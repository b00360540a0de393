//! Where a file sends, registers and relays, and whether the names there are the library's.

use crowfly_facts::{CallSite, Decorator, DefId, ExprId, FileFacts, Flags, Reference};
use crowfly_frameworks::events::{Bus, Names, Part, Registration};
use crowfly_resolve::{FileId, Symbol};

use super::keys::Spot;
use super::matching::Key;
use crate::links::mocks::is_expectation;
use crate::origins::{self, Root};
use crate::trail::{self, Step};
use crate::{Analysis, Site};

/// A call that sends.
pub(super) struct Sending {
    pub(super) site: Site,
    pub(super) key: Key,
    /// Else the object that is called has no known type.
    pub(super) is_proven: bool,
    /// It is a message even if nothing in the workspace receives it.
    pub(super) stands_alone: bool,
}

/// One registration of a function.
#[derive(Clone)]
pub(super) struct Listener {
    pub(super) function: Symbol,
    pub(super) key: Key,
    /// Else the object that it is registered with has no known type.
    pub(super) is_proven: bool,
}

/// What is sent under one key also arrives under the other.
pub(super) struct Relay {
    pub(super) from: Key,
    pub(super) to: Key,
}

/// One file, read for one bus.
#[derive(Clone, Copy)]
struct Reader<'i, 'a> {
    analysis: &'i Analysis<'a>,
    bus: &'static Bus,
    file: FileId,
    facts: &'a FileFacts,
}

pub(super) fn sendings(analysis: &Analysis<'_>, bus: &'static Bus, file: FileId) -> Vec<Sending> {
    let (reader, mut found) = (Reader::new(analysis, bus, file), Vec::new());
    for send in bus.sends {
        found.extend(reader.calls(send.call).filter_map(|(reference, call)| {
            let is_proven = send.needs_receiver || reader.is_librarys(send.call, reference)?;
            let key = Spot::of_call(analysis, file, reference, call).key(send.key)?;
            let (site, stands_alone) =
                (Site { file, offset: reference.offset }, is_proven && !send.needs_receiver);
            (!is_expectation(analysis, file, call)).then_some(Sending { site, key, is_proven, stands_alone })
        }));
    }
    found
}

pub(super) fn relays(analysis: &Analysis<'_>, bus: &'static Bus, file: FileId) -> Vec<Relay> {
    let (reader, mut found) = (Reader::new(analysis, bus, file), Vec::new());
    for relay in bus.relays {
        found.extend(reader.calls(relay.call).filter_map(|(reference, call)| {
            reader.is_librarys(relay.call, reference)?;
            let spot = Spot::of_call(analysis, file, reference, call);
            Some(Relay { from: spot.key(relay.from)?, to: spot.key(relay.to)? })
        }));
    }
    found
}

pub(super) fn listeners(analysis: &Analysis<'_>, bus: &'static Bus, file: FileId) -> Vec<Listener> {
    let (reader, mut found) = (Reader::new(analysis, bus, file), Vec::new());
    let facts = reader.facts;
    for receive in bus.receives {
        let mut add = |id: DefId, decorator: Option<&Decorator>| {
            found.extend(reader.listener(id, decorator, receive.key))
        };
        match receive.by {
            Registration::Decorator(names) => reader.decorators(names).for_each(|(id, it)| add(id, Some(it))),
            Registration::ClassDecorator(names, methods) => {
                for (class, decorator) in reader.decorators(names) {
                    let is_named = |name| methods.contains(&&facts[name]);
                    let is_wanted = |&&id: &&DefId| {
                        is_named(facts[id].name) || facts.decorators(id).any(|it| is_named(it.name))
                    };
                    let members = facts[class].members.map_or(&[][..], |it| facts.definitions_in(it));
                    members.iter().filter(is_wanted).for_each(|&id| add(id, Some(decorator)));
                }
            }
            Registration::Base(bases, methods) => {
                let named = methods.iter().flat_map(|it| facts.named(it));
                named.filter(|&&id| reader.inherits(id, bases)).for_each(|&id| add(id, None));
            }
            Registration::Call(names, argument) => {
                for (reference, call) in reader.calls(names) {
                    let spot = Spot::of_call(analysis, file, reference, call);
                    let Some(is_proven) = reader.is_librarys(names, reference) else { continue };
                    let functions =
                        spot.values(argument).into_iter().filter_map(|it| trail::function(analysis, it));
                    found.extend(functions.filter_map(|it| {
                        Some(Listener {
                            function: analysis.canonical(it),
                            key: spot.key(receive.key)?,
                            is_proven,
                        })
                    }));
                }
            }
        }
    }
    found
}

impl<'i, 'a> Reader<'i, 'a> {
    fn new(analysis: &'i Analysis<'a>, bus: &'static Bus, file: FileId) -> Self {
        Self { analysis, bus, file, facts: analysis.view.facts(file) }
    }

    fn calls(self, wanted: Names) -> impl Iterator<Item = (&'a Reference, &'a CallSite)> {
        let (facts, (fewest, most)) = (self.facts, wanted.arguments);
        let calls = trail::calls_of(facts, move |it| wanted.names.contains(&it));
        calls.filter(move |it| (fewest..=most).contains(&facts[it.1.arguments].len()))
    }

    fn decorators(self, wanted: Names) -> impl Iterator<Item = (DefId, &'a Decorator)> {
        let named = self.facts.decorated().filter(move |it| wanted.names.contains(&&self.facts[it.1.name]));
        named.filter(move |it| self.is_decorator_of_library(it.1))
    }

    fn listener(self, id: DefId, decorator: Option<&Decorator>, parts: &[Part]) -> Option<Listener> {
        let function = Symbol { file: self.file, id };
        if !self.analysis.view.is_callable(function) || self.facts[id].flags.intersects(Flags::WITHOUT_BODY) {
            return None;
        }
        let key = Spot::of_function(self.analysis, function, decorator).key(parts)?;
        Some(Listener { function: self.analysis.canonical(function), key, is_proven: true })
    }

    fn is_decorator_of_library(self, decorator: &Decorator) -> bool {
        if decorator.expression != ExprId::UNKNOWN {
            return self.has_library(&trail::of(self.analysis, self.file, decorator.expression), &[]);
        }
        // Rust's attributes are no references, so the path is read as it is written, or imported.
        let written =
            self.analysis.view.source(self.file).slice(decorator.span.range()).trim_start_matches(['#', '[']);
        let imports = self.facts.named(&self.facts[decorator.name]).iter();
        let mut origins =
            imports.map(|&id| origins::of_symbol(self.analysis, Symbol { file: self.file, id }));
        written.split_once("::").is_some_and(|it| self.bus.libraries.contains(&it.0))
            || origins.any(|it| it.is_from(self.bus.libraries))
    }

    /// Whether the class of a method inherits from one of the library's types.
    fn inherits(self, method: DefId, bases: &[&str]) -> bool {
        let class = self.facts.member_of(method).map(|id| Symbol { file: self.file, id });
        class.is_some_and(|it| self.has_library(&trail::of_bases(self.analysis, it), bases))
    }

    /// True if a callee is proven to be the library's, false if its object has no known type, and none if it
    /// is something else.
    fn is_librarys(self, wanted: Names, reference: &Reference) -> Option<bool> {
        let (analysis, file) = (self.analysis, self.file);
        let own = analysis.proven_target(file, reference);
        let Some(subject) = trail::receiver_of(self.facts, reference.expression) else {
            let callee = trail::of(analysis, file, reference.expression);
            let around = std::iter::successors(
                analysis.view.enclosing(Site { file, offset: reference.offset }),
                |&it| analysis.resolver.owner(it),
            );
            let class = around.take(4).find(|&it| analysis.view.definition(it).kind.is_class());
            let is_inherited = || {
                matches!(analysis.view.snapshot.language(file), Some("java" | "kotlin"))
                    && class.is_some_and(|it| self.has_library(&trail::of_bases(analysis, it), wanted.on))
            };
            let is_wrapper = own.is_some_and(|it| analysis.view.is_callable(it));
            return (!is_wrapper && (self.has_library(&callee, wanted.on) || is_inherited())).then_some(true);
        };
        if own.is_some_and(|it| !analysis.view.definition(it).flags.contains(Flags::OVERRIDE)) {
            return None;
        }
        let (steps, classes) =
            (trail::of(analysis, file, subject), analysis.resolver.classes_of(file, subject));
        let is_heir = |it: &Vec<Symbol>| {
            analysis.view.is_ours(it[0]) && self.has_library(&trail::of_bases(analysis, it[0]), wanted.on)
        };
        if self.has_library(&steps, wanted.on) || classes.iter().any(is_heir) {
            return Some(true);
        }
        let is_untyped = classes.is_empty()
            && steps.iter().all(|it| it.symbol.is_some() || it.call.is_none())
            && origins::of(analysis, file, subject).root == Root::Unknown;
        // `send` and `add` are everyday words, so the object must at least be named like the library's.
        let name = steps.first().map(|it| it.name.replace('_', "").to_lowercase()).unwrap_or_default();
        let is_alike = |it: &&str| name.ends_with(&it.to_lowercase()) || it.to_lowercase().ends_with(&name);
        let is_suggestive = wanted.on.is_empty() || name.len() > 2 && wanted.on.iter().any(is_alike);
        (is_untyped && is_suggestive).then_some(false)
    }

    /// Whether a trail leads to one of these names of the library, or to any if there are none.
    fn has_library(self, steps: &[Step<'a>], names: &[&str]) -> bool {
        let foreign = steps.iter().filter(|it| it.symbol.is_none() && (it.is_direct || names.is_empty()));
        foreign.into_iter().any(|step| {
            let origin = origins::of(self.analysis, step.file, step.expression);
            let is_named = |name: &&str| names.contains(name);
            origin.is_from(self.bus.libraries)
                && (names.is_empty() || is_named(&step.name) || origin.names.last().is_none_or(is_named))
        })
    }
}
