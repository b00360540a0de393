//! Events and jobs: one mechanism that reads the frameworks' [buses](crowfly_frameworks::events).
//!
//! [`ends`] finds where a file sends and registers, [`keys`] reads the key at each of those places, and
//! [`matching`] says whether two keys agree.

mod ends;
mod keys;
mod matching;
mod texts;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use crowfly_frameworks::events::{self, Bus, Cargo, Part, Registration};
use crowfly_resolve::{FileId, Symbol};
use rustc_hash::FxHashMap;

use self::ends::{Listener, Relay, Sending};
use self::matching::{Agreement, Atom, Key};
use super::{Channel, Inbox, Medium, Message, Receiver};
use crate::Analysis;

pub(super) const CHANNEL: Channel = Channel { sent_in, inbox };

/// The most relays that one message passes.
const MOST_RELAYS: usize = 4;
/// With more files that may register by a call, only those that spell a function's name are asked about it.
const FEW_FILES: usize = 32;

/// Every bus.
struct Buses(Vec<Known>);

/// A bus, with what has been found out about it.
struct Known {
    bus: &'static Bus,
    /// Whether the workspace has one of its markers.
    is_marked: OnceCell<bool>,
    /// The files that may register a receiver, ascending.
    files: OnceCell<Vec<FileId>>,
    listeners: RefCell<FxHashMap<FileId, Rc<[Listener]>>>,
    registries: OnceCell<Vec<Registry>>,
    relays: OnceCell<Vec<Relay>>,
}

/// A file that registers receivers.
struct Registry {
    file: FileId,
    is_test: bool,
    listeners: Rc<[Listener]>,
}

impl Buses {
    fn of(analysis: &Analysis<'_>) -> Rc<Self> {
        analysis.memo(|| {
            let new = |bus| Known {
                bus,
                is_marked: OnceCell::new(),
                files: OnceCell::new(),
                listeners: RefCell::default(),
                registries: OnceCell::new(),
                relays: OnceCell::new(),
            };
            Self(events::buses().map(new).collect())
        })
    }

    fn named(&self, analysis: &Analysis<'_>, name: &str) -> impl Iterator<Item = &Known> {
        self.0.iter().filter(move |it| it.bus.name == name && it.is_marked(analysis))
    }

    fn of_file(&self, analysis: &Analysis<'_>, file: FileId) -> impl Iterator<Item = &Known> {
        let language = analysis.view.snapshot.syntax(file);
        self.0.iter().filter(move |it| {
            language.is_some_and(|name| it.bus.languages.contains(&name)) && it.is_marked(analysis)
        })
    }
}

impl Known {
    fn is_marked(&self, analysis: &Analysis<'_>) -> bool {
        *self
            .is_marked
            .get_or_init(|| !files_with(analysis, self.bus, self.bus.markers.iter().copied()).is_empty())
    }

    fn files(&self, analysis: &Analysis<'_>) -> &[FileId] {
        let words = self.bus.receives.iter().flat_map(|it| match it.by {
            Registration::Decorator(it) | Registration::ClassDecorator(it, _) | Registration::Call(it, _) => {
                it.names
            }
            Registration::Base(_, methods) => methods,
        });
        self.files.get_or_init(|| files_with(analysis, self.bus, words.copied()))
    }

    fn listeners_in(&self, analysis: &Analysis<'_>, file: FileId) -> Rc<[Listener]> {
        let find = || ends::listeners(analysis, self.bus, file).into();
        Rc::clone(self.listeners.borrow_mut().entry(file).or_insert_with(find))
    }

    fn registries(&self, analysis: &Analysis<'_>) -> &[Registry] {
        let registry = |&file: &FileId| {
            let listeners = self.listeners_in(analysis, file);
            (!listeners.is_empty()).then(|| Registry {
                file,
                is_test: analysis.view.is_test_file(file),
                listeners,
            })
        };
        self.registries.get_or_init(|| self.files(analysis).iter().filter_map(registry).collect())
    }

    fn relays(&self, analysis: &Analysis<'_>) -> &[Relay] {
        self.relays.get_or_init(|| {
            let files = files_with(analysis, self.bus, self.bus.markers.iter().copied());
            let files = files.into_iter().filter(|_| !self.bus.relays.is_empty());
            files.flat_map(|it| ends::relays(analysis, self.bus, it)).collect()
        })
    }

    /// The registrations of one function.
    fn listeners_of(&self, analysis: &Analysis<'_>, function: Symbol) -> Vec<Listener> {
        let (all, name) = (self.files(analysis), analysis.view.name(function));
        let takes_names = self.bus.receives.iter().any(|it| matches!(it.by, Registration::Call(..)));
        let mut files = match takes_names && !name.is_empty() {
            true if all.len() <= FEW_FILES => all.to_vec(),
            true => analysis.view.snapshot.files_that_may_contain(name),
            false => vec![function.file],
        };
        files.retain(|it| all.binary_search(it).is_ok());
        let is_it = |it: &&Listener| it.function == function;
        files
            .into_iter()
            .flat_map(|it| Vec::from_iter(self.listeners_in(analysis, it).iter().filter(is_it).cloned()))
            .collect()
    }
}

/// The files in a bus's languages that may have one of some words, ascending.
fn files_with<'w>(analysis: &Analysis<'_>, bus: &Bus, words: impl Iterator<Item = &'w str>) -> Vec<FileId> {
    let (snapshot, words) = (analysis.view.snapshot, Vec::from_iter(words));
    // Every question about a function asks this of every bus.
    let files = snapshot.remembered(&format!("{:?} {words:?}", bus.languages), || {
        let mut files = analysis.view.files_with_any(&words);
        files.retain(|&it| snapshot.syntax(it).is_some_and(|name| bus.languages.contains(&name)));
        BusFiles(files)
    });
    files.0.clone()
}

struct BusFiles(Vec<FileId>);

fn medium(bus: &Bus) -> Medium {
    match bus.cargo {
        Cargo::Events => Medium::Event,
        Cargo::Jobs => Medium::Queue,
        Cargo::Calls => Medium::Rpc,
    }
}

fn sent_in(analysis: &Analysis<'_>, file: FileId) -> Vec<Message> {
    let (buses, mut messages) = (Buses::of(analysis), Vec::<Message>::new());
    for known in buses.of_file(analysis, file) {
        for sending in ends::sendings(analysis, known.bus, file) {
            let receivers = receivers(analysis, &buses, known.bus, &sending);
            if sending.stands_alone || !receivers.is_empty() {
                let key = matching::describe(analysis, &sending.key);
                messages.push(Message {
                    site: sending.site,
                    medium: medium(known.bus),
                    key,
                    contract: None,
                    receivers,
                });
            }
        }
    }
    // One object may be two libraries' emitter. It is one message, unless both have receivers.
    messages.sort_by_key(|it| (it.site, it.receivers.is_empty()));
    messages.dedup_by(|later, earlier| later.site == earlier.site && later.receivers.is_empty());
    messages
}

fn receivers(analysis: &Analysis<'_>, buses: &Buses, bus: &Bus, sending: &Sending) -> Vec<Receiver> {
    let (keys, mut found) = (relayed(analysis, buses, bus, &sending.key), Vec::new());
    let shares_tests = bus.cargo != Cargo::Events && analysis.view.is_test_file(sending.site.file);
    // What a test registers is there only while that test runs.
    let is_there = |it: &&Registry| !it.is_test || it.file == sending.site.file || shares_tests;
    for known in buses.named(analysis, bus.name) {
        for listener in known.registries(analysis).iter().filter(is_there).flat_map(|it| it.listeners.iter())
        {
            let agreements = keys
                .iter()
                .map(|(key, way)| matching::agreement(analysis, bus, key, &listener.key).min(*way));
            let agreement = agreements.max().unwrap_or(Agreement::None);
            // An end that is not known to be the library's counts only with the other end, and a key that says much.
            let least = match (sending.is_proven, listener.is_proven) {
                (true, true) if sending.stands_alone => Agreement::Open,
                (false, false) => continue,
                _ => Agreement::Partial,
            };
            let is_proven = agreement == Agreement::Whole && sending.is_proven && listener.is_proven;
            found.extend((agreement >= least).then_some(Receiver { symbol: listener.function, is_proven }));
        }
    }
    found.sort_by_key(|it| (it.symbol, !it.is_proven));
    found.dedup_by_key(|it| it.symbol);
    // The type arguments choose among the receivers of a generic class.
    if found.len() > 1 && matching::is_generic(analysis, &sending.key) {
        found.iter_mut().for_each(|it| it.is_proven = false);
    }
    found
}

/// A key and those that it is passed on under, each with how sure the way there is.
fn relayed(analysis: &Analysis<'_>, buses: &Buses, bus: &Bus, key: &Key) -> Vec<(Key, Agreement)> {
    let mut waiting = Vec::from_iter(buses.named(analysis, bus.name).flat_map(|it| it.relays(analysis)));
    let (mut keys, mut done) = (vec![(key.clone(), Agreement::Whole)], 0);
    for _ in 0..MOST_RELAYS {
        let last = keys[std::mem::replace(&mut done, keys.len())..].to_vec();
        waiting.retain(|relay| {
            let ways =
                last.iter().map(|(key, way)| matching::agreement(analysis, bus, key, &relay.from).min(*way));
            let way = ways.max().filter(|&it| it > Agreement::None);
            keys.extend(way.map(|it| (relay.to.clone(), it)));
            way.is_none()
        });
    }
    keys
}

fn inbox(analysis: &Analysis<'_>, function: Symbol) -> Option<Inbox> {
    if !analysis.view.is_callable(function) {
        return None;
    }
    let (buses, mut inbox) = (Buses::of(analysis), None::<Inbox>);
    for known in buses.of_file(analysis, function.file) {
        for listener in known.listeners_of(analysis, function) {
            let senders = Vec::from_iter(
                buses.named(analysis, known.bus.name).flat_map(|it| senders(analysis, it.bus, &listener)),
            );
            let reaches_it = |&file: &FileId| {
                super::sent_in(analysis, file)
                    .iter()
                    .flat_map(|it| &it.receivers)
                    .any(|it| it.symbol == function)
            };
            if listener.is_proven || senders.iter().any(reaches_it) {
                let inbox = inbox.get_or_insert_with(|| Inbox {
                    medium: medium(known.bus),
                    keys: Vec::new(),
                    senders: Vec::new(),
                });
                let key = matching::describe(analysis, &listener.key);
                inbox.keys.extend((!inbox.keys.contains(&key)).then_some(key));
                inbox.senders.extend(senders);
            }
        }
    }
    inbox
}

/// The files with a call that may send to a listener.
fn senders(analysis: &Analysis<'_>, bus: &Bus, listener: &Listener) -> Vec<FileId> {
    let may_agree = |part: &Part, atoms: &Vec<Atom>| match part {
        Part::Fixed(texts) if bus.relays.is_empty() => atoms.iter().any(|atom| {
            *atom == Atom::Unknown || matches!(atom, Atom::Text(it) if texts.contains(&it.as_str()))
        }),
        _ => true,
    };
    let sends = bus
        .sends
        .iter()
        .filter(|it| it.key.iter().zip(&listener.key).all(|(part, atoms)| may_agree(part, atoms)));
    files_with(analysis, bus, sends.flat_map(|it| it.call.names).copied())
}
