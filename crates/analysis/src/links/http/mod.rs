//! From an HTTP client's call to the handler of its route.

mod declared;
mod destinations;
mod redirects;
mod requests;
mod values;

use std::cell::RefCell;
use std::rc::Rc;

use crowfly_frameworks::clients;
use crowfly_resolve::{FileId, Symbol};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use self::destinations::Destination;
use self::requests::Request;
use super::{Channel, Inbox, Medium, Message, Receiver};
use crate::routes::{self, Route};
use crate::{Analysis, Category, Site};

pub(super) const CHANNEL: Channel = Channel { sent_in, inbox };

/// A request that may arrive at handlers besides those that it is linked to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OpenRequest {
    pub(crate) site: Site,
    /// Whether its URL is a parameter, so that it is its function's callers that say where it goes.
    pub(crate) is_forwarded: bool,
}

/// What one file sends.
#[derive(Default)]
struct Sent {
    messages: Vec<Message>,
    open: Vec<OpenRequest>,
}

#[derive(Default)]
struct Known(RefCell<FxHashMap<FileId, Rc<Sent>>>);

/// The files that may send a request.
struct Senders(Rc<[FileId]>);

/// The requests of a file whose URL is not known, or the redirect that they follow.
pub(crate) fn open_requests(analysis: &Analysis<'_>, file: FileId) -> Vec<OpenRequest> {
    sent(analysis, file).open.clone()
}

fn sent_in(analysis: &Analysis<'_>, file: FileId) -> Vec<Message> {
    sent(analysis, file).messages.clone()
}

fn inbox(analysis: &Analysis<'_>, symbol: Symbol) -> Option<Inbox> {
    let (view, keys) =
        (analysis.view, Vec::from_iter(routes::of_handler(analysis, symbol).iter().map(Route::to_string)));
    // A URL may come from a constant in any file, so no word tells which files send it.
    let senders = || {
        let files = Vec::from_iter(view.source_files().filter(|&it| may_send(analysis, it)));
        files.par_iter().for_each(|&file| _ = view.facts(file));
        Senders(files.into())
    };
    (!keys.is_empty()).then(|| Inbox {
        medium: Medium::Http,
        keys,
        senders: analysis.memo(senders).0.to_vec(),
    })
}

fn may_send(analysis: &Analysis<'_>, file: FileId) -> bool {
    let language = analysis.view.snapshot.language(file);
    language.is_some_and(|it| clients::of(it).next().is_some())
        && Category::of_path(analysis.view, file) != Category::Vendored
}

fn sent(analysis: &Analysis<'_>, file: FileId) -> Rc<Sent> {
    let known = analysis.memo(Known::default);
    if let Some(sent) = known.0.borrow().get(&file) {
        return Rc::clone(sent);
    }
    let sent = if may_send(analysis, file) { read(analysis, file) } else { Sent::default() };
    Rc::clone(known.0.borrow_mut().entry(file).or_insert(Rc::new(sent)))
}

fn read(analysis: &Analysis<'_>, file: FileId) -> Sent {
    let declared =
        declared::in_file(analysis, file).into_iter().map(|(request, method)| (request, Some(method)));
    let called = requests::in_file(analysis, file).into_iter().map(|request| (request, None));
    let mut sent = Sent::default();
    for (request, contract) in declared.chain(called) {
        let Request { site, is_forwarded, .. } = request;
        // `app.get("/orders", list)` is written as a request is.
        if !request.is_proven && routes::table(analysis).iter().any(|it| it.site == site) {
            continue;
        }
        let destination = destinations::of(analysis, request.method, &request.url);
        let further = if request.follows_redirects {
            redirects::from(analysis, &destination.handlers())
        } else {
            Some(Vec::new())
        };
        if destination.is_open || further.is_none() {
            sent.open.push(OpenRequest { site, is_forwarded: is_forwarded && !request.follows_redirects });
        }
        if request.is_proven || !destination.routes.is_empty() {
            let mut message = message(analysis, &request, &destination, contract);
            let further = further.unwrap_or_default().into_iter();
            message.receivers.extend(further.map(|symbol| Receiver { symbol, is_proven: false }));
            sent.messages.push(message);
        }
    }
    sent
}

fn message(
    analysis: &Analysis<'_>,
    request: &Request,
    destination: &Destination,
    contract: Option<Symbol>,
) -> Message {
    let symbols = destination.handlers();
    // A declared client calls another service, which may have a path that this one has too.
    let module = |file| analysis.view.path(file).split_once("src/main/").map(|it| it.0);
    let is_own = |it: &Symbol| module(it.file).is_some() && module(it.file) == module(request.site.file);
    let is_proven = request.is_proven
        && destination.is_whole
        && matches!(&symbols[..], [only] if contract.is_none() || !is_own(only));
    let path = match destination.routes.first() {
        Some(route) => format!("/{}", route.path().trim_start_matches('/')),
        None => destination.shown.clone(),
    };
    Message {
        site: request.site,
        medium: Medium::Http,
        key: request.method.map_or_else(|| path.clone(), |method| format!("{method} {path}")),
        contract,
        receivers: symbols.into_iter().map(|symbol| Receiver { symbol, is_proven }).collect(),
    }
}
