//! What carries control where no call does: requests, RPCs, events and jobs.
//!
//! A token *sends* a [`Message`] under a key, such as `POST /orders`, and the functions that are registered
//! for that key *receive* it. A [`Link`] is one such pair. Each [`Channel`] finds one sort of them. Links
//! are only ever found from the sender's file, so a search backwards agrees with one forwards.

mod events;
mod grpc;
pub(crate) mod http;
pub(crate) mod mocks;
mod repositories;
mod trpc;

use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;

use crowfly_facts::Span;
use crowfly_resolve::{FileId, Symbol};
use rustc_hash::FxHashMap;

use crate::{Analysis, Site, Verdict};

static CHANNELS: &[Channel] =
    &[http::CHANNEL, repositories::CHANNEL, grpc::CHANNEL, trpc::CHANNEL, events::CHANNEL];

/// One way in which messages travel.
pub(crate) struct Channel {
    /// The messages that a file sends. It is asked about every file on a walk, so it starts with a cheap test.
    pub(crate) sent_in: fn(&Analysis<'_>, FileId) -> Vec<Message>,
    /// What a function, named or not, is registered for. It is asked about every symbol on a walk, so it is
    /// quick to say none.
    pub(crate) inbox: fn(&Analysis<'_>, Symbol) -> Option<Inbox>,
}

/// What a message is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Medium {
    /// An HTTP request.
    Http,
    /// A call of a remote procedure: gRPC, tRPC, a command of Tauri.
    Rpc,
    /// An event or a signal, or a request to a mediator.
    Event,
    /// A job, or a message to a queue or a topic.
    Queue,
    /// The SQL that a library writes for a repository. Its receiver is a table.
    Sql,
}

/// What one token sends.
#[derive(Clone, Debug)]
pub struct Message {
    /// The token: `fetch`, `publishEvent`, the method of a client.
    pub site: Site,
    /// What it is.
    pub medium: Medium,
    /// As a person would write it: `POST /orders/{id}`, `shop.Till/Pay`, `OrderPaid`.
    pub key: String,
    /// What declares it between the two ends: an `rpc`, a method of a Feign client.
    pub contract: Option<Symbol>,
    /// Empty if it leaves the workspace, or its key is not known.
    pub receivers: Vec<Receiver>,
}

/// A function that a message may run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Receiver {
    /// The function, which may have no name. It is a class where a library's base class does the work.
    pub symbol: Symbol,
    /// Whether both ends are proven to be the framework's, and the key is known well enough to leave no doubt.
    pub is_proven: bool,
}

/// What a function is registered for.
#[derive(Clone, Debug)]
pub struct Inbox {
    /// What it receives.
    pub medium: Medium,
    /// Their keys, as a person would write them.
    pub keys: Vec<String>,
    /// At least every file that sends it a message.
    pub senders: Vec<FileId>,
}

/// A message's place among those of its file. See [`message`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MessageId {
    file: FileId,
    position: usize,
}

/// A message with one of its receivers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link {
    /// What is sent.
    pub message: MessageId,
    /// The token that sends it.
    pub site: Site,
    /// Where it arrives.
    pub receiver: Receiver,
}

impl Medium {
    /// Its name in answers.
    pub fn label(self) -> &'static str {
        match self {
            Self::Http => "http",
            Self::Rpc => "rpc",
            Self::Event => "event",
            Self::Queue => "queue",
            Self::Sql => "sql",
        }
    }

    /// A key with its kind, which a request's method and path show by themselves.
    pub fn describe(self, key: &str) -> String {
        if self == Self::Http { key.to_owned() } else { format!("{} {key}", self.label()) }
    }
}

/// `POST /orders`, `event OrderPaid`.
impl fmt::Display for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.medium.describe(&self.key))
    }
}

impl Link {
    /// How sure it is.
    pub fn verdict(&self) -> Verdict {
        if self.receiver.is_proven { Verdict::Exact } else { Verdict::Possible }
    }
}

/// What one analysis has found out.
#[derive(Default)]
struct Known {
    messages: RefCell<FxHashMap<FileId, Rc<[Message]>>>,
    inboxes: RefCell<FxHashMap<Symbol, Rc<[Inbox]>>>,
    /// The links of each file, by their receivers.
    links: RefCell<FxHashMap<FileId, Rc<[Link]>>>,
}

/// The messages that a file sends, by place.
pub fn sent_in(analysis: &Analysis<'_>, file: FileId) -> Rc<[Message]> {
    let known = analysis.memo(Known::default);
    if let Some(messages) = known.messages.borrow().get(&file) {
        return Rc::clone(messages);
    }
    let mut messages = Vec::from_iter(CHANNELS.iter().flat_map(|it| (it.sent_in)(analysis, file)));
    messages.sort_by_key(|it| it.site);
    Rc::clone(known.messages.borrow_mut().entry(file).or_insert(messages.into()))
}

/// The message that an id stands for.
pub fn message(analysis: &Analysis<'_>, id: MessageId) -> Message {
    sent_in(analysis, id.file)[id.position].clone()
}

/// The messages that are sent within some bytes of a file.
pub fn sent_within(analysis: &Analysis<'_>, file: FileId, span: Span) -> Vec<MessageId> {
    let messages = sent_in(analysis, file);
    let position = |offset| messages.partition_point(|it| it.site.offset < offset);
    (position(span.start)..position(span.end)).map(|position| MessageId { file, position }).collect()
}

/// The links that start within some bytes of a file.
pub fn from(analysis: &Analysis<'_>, file: FileId, span: Span) -> Vec<Link> {
    let messages = sent_in(analysis, file);
    let links = |message: MessageId| {
        let Message { site, receivers, .. } = &messages[message.position];
        receivers.iter().map(move |&receiver| Link { message, site: *site, receiver })
    };
    sent_within(analysis, file, span).into_iter().flat_map(links).collect()
}

/// What a function is registered for; nothing for most.
pub fn inboxes(analysis: &Analysis<'_>, symbol: Symbol) -> Rc<[Inbox]> {
    let known = analysis.memo(Known::default);
    if let Some(inboxes) = known.inboxes.borrow().get(&symbol) {
        return Rc::clone(inboxes);
    }
    let inboxes = CHANNELS.iter().filter_map(|it| (it.inbox)(analysis, symbol)).collect();
    Rc::clone(known.inboxes.borrow_mut().entry(symbol).or_insert(inboxes))
}

/// The links that end at a function, from the files that the analysis includes, by place.
pub fn to(analysis: &Analysis<'_>, symbol: Symbol) -> Vec<Link> {
    let mut files = Vec::from_iter(inboxes(analysis, symbol).iter().flat_map(|it| it.senders.clone()));
    files.retain(|&it| analysis.includes(it));
    files.sort_unstable();
    files.dedup();
    let in_file = |file| {
        let links = by_receiver(analysis, file);
        let first = links.partition_point(|it| it.receiver.symbol < symbol);
        Vec::from_iter(links[first..].iter().copied().take_while(|it| it.receiver.symbol == symbol))
    };
    files.into_iter().flat_map(in_file).collect()
}

/// The links of a file, sorted by their receivers, which are canonical.
fn by_receiver(analysis: &Analysis<'_>, file: FileId) -> Rc<[Link]> {
    let known = analysis.memo(Known::default);
    if let Some(links) = known.links.borrow().get(&file) {
        return Rc::clone(links);
    }
    let (mut links, mut canonical) = (from(analysis, file, Span::new(0, u32::MAX)), FxHashMap::default());
    for Receiver { symbol, .. } in links.iter_mut().map(|it| &mut it.receiver) {
        if analysis.view.facts(symbol.file).is_symbol(symbol.id) {
            *symbol = *canonical.entry(*symbol).or_insert_with(|| analysis.canonical(*symbol));
        }
    }
    links.sort_by_key(|it| it.receiver.symbol);
    Rc::clone(known.links.borrow_mut().entry(file).or_insert(links.into()))
}
