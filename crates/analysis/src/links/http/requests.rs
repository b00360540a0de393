//! The calls that send an HTTP request: those of a known client, those of the project's functions that hand
//! a URL on to one, and those that only look like it.

use std::cell::Cell;

use crowfly_facts::{CallSite, Expr, FileFacts, Reference, Shape, Written};
use crowfly_frameworks::clients::{self, BASE_KEYS, Client, METHOD_KEYS, URL_KEYS};
use crowfly_frameworks::routes::{METHODS, method_named};
use crowfly_resolve::{FileId, Symbol};

use super::values::{self, NAMED, Values};
use crate::constants::{self, HOLE, Value};
use crate::origins::{self, Origin, Root};
use crate::{Analysis, Site, trail};

/// How many of the project's functions a URL is followed through, and how many calls are read in them all.
const DEEPEST_WRAPPER: u8 = 3;
const MOST_CALLS: u8 = 64;
/// The words by which an unknown function's name suggests a request, besides the methods.
const SENDING_WORDS: [&str; 4] = ["fetch", "request", "api", "ajax"];
/// The words by which a name suggests that it holds a URL.
const URL_WORDS: [&str; 4] = ["url", "uri", "endpoint", "reverse"];

/// What one call asks for.
#[derive(Clone, Debug)]
pub(super) struct Request {
    pub(super) site: Site,
    /// None if it is not known.
    pub(super) method: Option<&'static str>,
    pub(super) url: String,
    /// Whether the call is proven to reach a client.
    pub(super) is_proven: bool,
    /// Whether its URL is a parameter.
    pub(super) is_forwarded: bool,
    pub(super) follows_redirects: bool,
}

/// The requests of a file, by place.
pub(super) fn in_file(analysis: &Analysis<'_>, file: FileId) -> Vec<Request> {
    let (facts, values) = (analysis.view.facts(file), Values::new(analysis));
    let clients = Vec::from_iter(clients::of(analysis.view.snapshot.language(file).unwrap_or_default()));
    let calls = facts.references.iter().filter_map(|it| Call::new(&values, &clients, file, it));
    calls.filter_map(|it| it.request_within(DEEPEST_WRAPPER, &Cell::new(MOST_CALLS))).collect()
}

/// The HTTP method that a name is or starts with: `post`, `PostAsync`, `getForObject`.
pub(super) fn verb(name: &str) -> Option<&'static str> {
    METHODS.into_iter().find(|method| {
        name.split_at_checked(method.len()).is_some_and(|(start, rest)| {
            start.eq_ignore_ascii_case(method) && (rest.is_empty() || rest.starts_with(char::is_uppercase))
        })
    })
}

#[derive(Clone, Copy)]
struct Call<'i, 'a> {
    values: &'i Values<'i, 'a>,
    clients: &'i [&'static Client],
    file: FileId,
    callee: &'a Reference,
    site: &'a CallSite,
}

impl<'i, 'a> Call<'i, 'a> {
    fn new(
        values: &'i Values<'i, 'a>,
        clients: &'i [&'static Client],
        file: FileId,
        callee: &'a Reference,
    ) -> Option<Self> {
        let site =
            values.analysis.view.facts(file).call(callee.call?).filter(|it| !it.arguments.is_empty())?;
        Some(Self { values, clients, file, callee, site })
    }

    fn request_within(self, depth: u8, room: &Cell<u8>) -> Option<Request> {
        let (analysis, name) = (self.values.analysis, &self.facts()[self.callee.name]);
        // Within a wrapper, any name may hold the URL.
        let is_outermost = depth == DEEPEST_WRAPPER;
        let has_url =
            !is_outermost || self.facts()[self.site.arguments].iter().any(|it| may_be_url(self.facts(), it));
        if !has_url && verb(name).is_none() && !self.clients.iter().any(|it| it.calls.contains(&name)) {
            return None;
        }
        let (found, is_library) = match values::function(analysis, self.file, self.callee) {
            Some(function) if has_url && depth > 0 => (self.through(function, depth, room), false),
            Some(_) => return None,
            None => {
                let origin = origins::of(analysis, self.file, self.callee.expression);
                let by_any =
                    |origin: &Origin<'_>| self.clients.iter().find_map(|it| self.by_client(it, origin));
                let declared = || origins::of_declaration(analysis, self.file, self.callee.expression);
                (
                    by_any(&origin).or_else(|| by_any(&declared()?)),
                    matches!(origin.root, Root::Import(_)) && origin.names.last() == Some(&name),
                )
            }
        };
        found.or_else(|| if is_library || !is_outermost { None } else { self.guessed() })
    }

    fn by_client(self, client: &Client, origin: &Origin<'_>) -> Option<Request> {
        // `with` and `await` stand between a client and its call.
        let mut names = origin.names.iter().rev().copied().filter(|it| !it.starts_with("__"));
        let (name, owner) = (names.next()?, names.next().unwrap_or_default());
        // An instance that is itself called has its factory's name last.
        let is_instance = client.factories.contains(&name) && &self.facts()[self.callee.name] != name;
        let sends = is_instance || client.has_verbs && verb(name).is_some() || client.calls.contains(&name);
        let is_owned = client.owners.contains(&owner) || client.factories.contains(&owner);
        if !sends || !is_owned || !origin.is_from(client.libraries) {
            return None;
        }
        let mut request = self.request(verb(name).or_else(|| verb(owner)))?;
        if (is_instance || client.factories.contains(&owner)) && !request.url.contains("://") {
            let (base, path) = (self.base_url(), request.url.trim_start_matches('/'));
            request.url = format!("{}/{path}", base.trim_end_matches('/'));
        }
        let follows = self.option(client.follows_redirects);
        request.follows_redirects = follows.is_some_and(|it| it.written.shape != Shape::Boolean(false));
        Some(request)
    }

    /// The request that a function of the project makes for a URL that this call gives it.
    fn through(self, function: Symbol, depth: u8, room: &Cell<u8>) -> Option<Request> {
        let url = self.url().map(|it| self.values.text(it)).filter(|it| it.contains(['/', NAMED]))?;
        let (view, inner) = (self.values.analysis.view, self.values.entering(function, self.file, self.site));
        let references = view.facts(function.file).references_in(view.definition(function).span);
        let calls = references.iter().filter_map(|it| Call::new(&inner, self.clients, function.file, it));
        let given = url.trim_start_matches(['/', HOLE]);
        let found = calls
            .take_while(|_| room.replace(room.get().saturating_sub(1)) > 0)
            .filter_map(|it| it.request_within(depth - 1, room))
            .find(|it| it.url.contains(given))?;
        Some(Request {
            site: Site { file: self.file, offset: self.callee.offset },
            is_forwarded: false,
            ..found
        })
    }

    /// A call of something unknown that is written as a request is: `client.post("/orders")`, `request({url})`.
    fn guessed(self) -> Option<Request> {
        let (facts, name) = (self.facts(), self.facts()[self.callee.name].to_lowercase());
        let method =
            METHODS.into_iter().find(|it| it.eq_ignore_ascii_case(&name) || name == "del" && *it == "DELETE");
        if method.is_none() && !SENDING_WORDS.iter().any(|it| name.contains(it)) {
            return None;
        }
        let mut request = Request { is_proven: false, ..self.request(method)? };
        let is_on_client = matches!(facts[self.callee.expression], Expr::Member { base, .. }
            if facts.last_name(base).is_some_and(|it| facts[it].to_lowercase().ends_with("client")));
        let is_path = request.url.trim_start_matches(HOLE).starts_with(['/', NAMED]);
        // An unknown wrapper may put a prefix before the path, which a test's client does not.
        if !is_on_client && request.url.starts_with('/') {
            request.url.insert(0, HOLE);
        }
        (is_path || is_on_client && method.is_some()).then_some(request)
    }

    fn request(self, named: Option<&'static str>) -> Option<Request> {
        let url = self.url()?;
        Some(Request {
            site: Site { file: self.file, offset: self.callee.offset },
            method: named.or_else(|| self.method()),
            url: self.values.text(url),
            is_proven: true,
            is_forwarded: self.values.is_parameter(url),
            follows_redirects: false,
        })
    }

    fn url(self) -> Option<Value<'a>> {
        let others = || self.positional().filter(|&it| self.method_in(it).is_none());
        // A context or a response may come first. What comes later is the body.
        let path = || others().take(2).find(|&it| self.values.text(it).contains(['/', NAMED]));
        self.option_among(URL_KEYS, 1).or_else(path).or_else(|| others().next())
    }

    /// The method that the arguments give. It is GET if they are all in sight and give none.
    fn method(self) -> Option<&'static str> {
        if let Some(value) = self.option(METHOD_KEYS) {
            return self.method_in(value);
        }
        let is_in_sight = |value: Value<'a>| match self.values.meant(value) {
            Value { file, written: &Written { shape: Shape::Object(entries), .. } } => {
                self.values.analysis.view.facts(file)[entries].iter().all(|it| it.key.is_some())
            }
            _ => self.values.text(value).contains(['/', NAMED]),
        };
        let given = self.positional().find_map(|it| self.method_in(it));
        given.or_else(|| self.positional().all(is_in_sight).then_some("GET"))
    }

    /// The method in `"post"`, `HttpMethod.POST` or `http.MethodPost`.
    fn method_in(self, value: Value<'a>) -> Option<&'static str> {
        let Value { file, written } = self.values.meant(value);
        let (analysis, facts) = (self.values.analysis, self.values.analysis.view.facts(file));
        let member = constants::name(analysis, file, written)
            .filter(|it| matches!(facts[it.expression], Expr::Member { .. }))
            .map(|it| facts[it.name].trim_start_matches("Method"))
            .filter(|it| it.starts_with(char::is_uppercase));
        let word = facts.string(written).or(member)?;
        method_named(word)
    }

    fn option(self, keys: &[&str]) -> Option<Value<'a>> {
        self.option_among(keys, usize::MAX)
    }

    /// The argument with one of some keys, or that entry of an object among the first `count` arguments.
    fn option_among(self, keys: &[&str], count: usize) -> Option<Value<'a>> {
        let view = self.values.analysis.view;
        let keyed = |file, list| {
            let written = keys.iter().find_map(|key| view.facts(file).keyed(list, key))?;
            Some(Value { file, written })
        };
        let entry = |value| match self.values.meant(value) {
            Value { file, written: &Written { shape: Shape::Object(entries), .. } } => keyed(file, entries),
            _ => None,
        };
        keyed(self.file, self.site.arguments).or_else(|| self.positional().take(count).find_map(entry))
    }

    /// The base URL of the instance that is called: empty if it is made without one.
    fn base_url(self) -> String {
        let (analysis, facts) = (self.values.analysis, self.facts());
        let instance = match facts[self.callee.expression] {
            Expr::Member { base, .. } => base,
            _ => self.callee.expression,
        };
        let maker =
            analysis.resolver.proven_symbols(self.file, instance).first().and_then(|&Symbol { file, id }| {
                let Value { file, written } =
                    self.values.meant(Value { file, written: analysis.view.facts(file).initialiser(id)? });
                let site = analysis.view.facts(file).call_in(written)?;
                Some(Self {
                    file,
                    callee: trail::callee_token(analysis.view.facts(file), site)?,
                    site,
                    ..self
                })
            });
        match maker.map(|it| (it.option(BASE_KEYS), it.positional().next())) {
            Some((Some(base), _)) => self.values.text(base),
            Some((None, None)) => String::new(),
            _ => HOLE.to_string(),
        }
    }

    fn positional(self) -> impl Iterator<Item = Value<'a>> {
        let (all, file) = (self.facts()[self.site.arguments].iter(), self.file);
        all.filter(|it| it.key.is_none()).map(move |written| Value { file, written })
    }

    fn facts(self) -> &'a FileFacts {
        self.values.analysis.view.facts(self.file)
    }
}

/// Whether an argument is written as a URL is. It resolves nothing, as it is asked of every argument.
fn may_be_url(facts: &FileFacts, value: &Written) -> bool {
    let is_named_so = |it: &Reference| {
        let name = facts[it.name].as_bytes();
        URL_WORDS
            .iter()
            .any(|word| name[name.len().saturating_sub(word.len())..].eq_ignore_ascii_case(word.as_bytes()))
    };
    match value.shape {
        Shape::String(_) => facts.string(value).is_some_and(|it| it.contains('/') && !it.contains(' ')),
        Shape::Joined(pieces) => facts[pieces].iter().any(|it| may_be_url(facts, it)),
        Shape::Object(entries) => URL_KEYS.iter().any(|key| facts.keyed(entries, key).is_some()),
        Shape::Other | Shape::Call => facts.references_in(value.span).iter().take(3).any(is_named_so),
        Shape::Boolean(_) | Shape::List(_) | Shape::Spread => false,
    }
}
