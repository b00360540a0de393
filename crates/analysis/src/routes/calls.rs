//! The entries and mounts that calls and decorators add to routers.

use std::collections::BTreeSet;

use crowfly_facts::{Decorator, ExprId, Kind, Shape, Span};
use crowfly_frameworks::routes::{Action, Position, RouteStyle, Slot, Syntax, Verb, method_named};
use crowfly_resolve::{FileId, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

use super::arguments::{self, Arguments};
use super::code::{self, Call, Owner};
use super::handlers::{Finder, Handler};
use super::pattern::Piece;
use super::routers::Tracer;
use super::tree::{Entry, Mount, Router};
use super::views::{self, View};
use super::{loops, sources};
use crate::constants::{self, HOLE, Value};
use crate::{Site, origins};

/// A router is followed back through so many parameters to learn whose it is.
const DEEPEST_PARAMETER: usize = 6;
/// A chain is searched so far each way for the methods of a route.
const LONGEST_CHAIN: usize = 8;

/// Reads the files of one style.
pub(super) struct Reader<'t, 'i, 'a> {
    tracer: Tracer<'t, 'i, 'a>,
    /// The style that has read each site, as several may spell a route alike.
    taken: &'t mut FxHashMap<Site, &'static RouteStyle>,
    /// The parameters that the framework itself is seen to fill with a router.
    plugged: FxHashSet<Symbol>,
    owners: FxHashMap<Symbol, Owner>,
    /// The mounts with a prefix, each with what it was found to mount.
    prefixed: Vec<(Mount, Vec<Router>)>,
}

impl<'t, 'i, 'a> Reader<'t, 'i, 'a> {
    pub(super) fn new(
        tracer: Tracer<'t, 'i, 'a>,
        taken: &'t mut FxHashMap<Site, &'static RouteStyle>,
    ) -> Self {
        Self {
            tracer,
            taken,
            plugged: FxHashSet::default(),
            owners: FxHashMap::default(),
            prefixed: Vec::new(),
        }
    }

    pub(super) fn read(mut self, files: &[FileId]) {
        let (analysis, first) = (self.tracer.analysis, self.tracer.tree.entries.len());
        let (mut files, mut mounts, mut routes) = (files.to_vec(), Vec::new(), Vec::new());
        let mut next = 0;
        while next < files.len() {
            let calls = files[next..].iter().flat_map(|&it| Call::all(analysis, it));
            for (call, verb) in calls.filter_map(|it| Some((it, self.tracer.verb(it.name())?))) {
                let rounds = || loops::rounds(analysis, call).into_iter().map(|it| (it, verb));
                match verb.action {
                    Action::Route | Action::Register => routes.extend(rounds()),
                    Action::Mount | Action::Remount | Action::Plug | Action::Collect => {
                        mounts.extend(rounds())
                    }
                    _ => {}
                }
            }
            next = files.len();
            self.mount_all(&mut mounts);
            // A plugin or a mounted router may be in a file without any marker.
            let reached = self.tracer.tree.mounts.keys().map(|it| it.file());
            let known = FxHashSet::from_iter(files.iter().copied());
            files.extend(BTreeSet::from_iter(reached.filter(|it| !known.contains(it))));
        }
        routes.into_iter().for_each(|(call, verb)| _ = self.called(call, verb));
        files.into_iter().for_each(|it| self.decorated_in(it));
        self.finish(first);
    }

    /// A plugin's own mounts are known to be the framework's only once it has been plugged in.
    fn mount_all(&mut self, mounts: &mut Vec<(Call<'a>, &'static Verb)>) {
        for _ in 0..DEEPEST_PARAMETER {
            let before = self.plugged.len();
            mounts.retain(|&(call, verb)| self.mounted(call, verb).is_none());
            if self.plugged.len() == before {
                break;
            }
            self.owners.clear();
        }
    }

    fn finish(mut self, first: usize) {
        let routers = Vec::from_iter(self.tracer.tree.entries[first..].iter().map(|it| it.0));
        self.tracer.settle(routers.clone());
        let all = self.tracer.tree.with_outers(routers.into_iter());
        self.tracer.load(&all);
        self.tracer.doubt(&all, &self.prefixed);
    }

    /// Whether a callee or a decorator is the framework's.
    fn admits(&mut self, file: FileId, callee: ExprId) -> bool {
        let (analysis, style) = (self.tracer.analysis, self.tracer.style);
        match code::owner(analysis, style, file, callee) {
            Owner::Unknown => {
                let receiver = code::receiver_of(analysis.view.facts(file), callee);
                let router = receiver.and_then(|it| self.tracer.of(file, it));
                router.is_some_and(|it| self.owner_of(it, DEEPEST_PARAMETER) == Owner::Framework)
            }
            owner => owner == Owner::Framework,
        }
    }

    /// Whose a router without a type is, going by what it is given.
    fn owner_of(&mut self, router: Router, depth: usize) -> Owner {
        let (analysis, style) = (self.tracer.analysis, self.tracer.style);
        let holder = match (router, self.tracer.tree.groups.get(&router).and_then(|it| it.outer)) {
            _ if depth == 0 => return Owner::Unknown,
            (_, Some(outer)) => return self.owner_of(outer, depth - 1),
            (Router::Made(file, call), None) => return code::owner(analysis, style, file, call),
            (Router::Held(holder), None) => holder,
        };
        if self.plugged.contains(&holder) || origins::of_symbol(analysis, holder).is_from(style.libraries) {
            return Owner::Framework;
        }
        if let Some(&owner) = self.owners.get(&holder) {
            return owner;
        }
        let given = self.tracer.given_to(holder);
        let definition = analysis.view.definition(holder);
        let is_customary = definition.kind == Kind::Parameter
            && self.tracer.rules.customary.contains(&analysis.view.name(holder))
            && given.is_empty();
        let is_ours =
            is_customary || given.into_iter().any(|it| self.owner_of(it.1, depth - 1) == Owner::Framework);
        *self.owners.entry(holder).or_insert(if is_ours { Owner::Framework } else { Owner::Unknown })
    }

    /// None if the call is not known to be the framework's.
    fn mounted(&mut self, call: Call<'a>, verb: &Verb) -> Option<()> {
        let (analysis, arguments) = (self.tracer.analysis, call.arguments(self.tracer.analysis));
        let mut targets = arguments.values(verb.target);
        let has_prefix = !arguments.values(verb.path).is_empty();
        targets.retain(|it| !matches!(it.written.shape, Shape::String(_) | Shape::Joined(_)));
        if targets.is_empty() || !self.admits(call.file, call.callee()) {
            return targets.is_empty().then_some(());
        }
        let mount = Mount {
            prefixes: arguments.paths(verb, self.tracer.style.syntax),
            namespace: arguments.text(verb.name),
            replaces: verb.action == Action::Remount,
            ..Mount::new(self.tracer.of(call.file, call.spelled.expression)?, call.site())
        };
        for target in targets {
            let routers = match verb.action {
                Action::Collect => self.collected(target),
                Action::Plug => Vec::from_iter(self.plug(target)),
                _ => arguments::items(analysis, target).into_iter().flat_map(|it| self.routers(it)).collect(),
            };
            if has_prefix && verb.action == Action::Mount {
                self.prefixed.push((mount.clone(), routers.clone()));
            }
            routers.into_iter().for_each(|it| self.tracer.tree.mount(analysis, it, mount.clone()));
        }
        Some(())
    }

    /// The routers that a mounted value may be. A decorated function stands for its own routes.
    fn routers(&mut self, value: Value<'a>) -> Vec<Router> {
        let analysis = self.tracer.analysis;
        match self.tracer.of_value(value) {
            Some(Router::Held(holder)) => self.tracer.given_to(holder).into_iter().map(|it| it.1).collect(),
            Some(router) => vec![router],
            None => {
                let named = constants::symbol(analysis, value.file, value.written);
                Vec::from_iter(named.filter(|&it| analysis.view.is_callable(it)).map(Router::Held))
            }
        }
    }

    /// The parameter in which a plugin gets its router.
    fn plug(&mut self, plugin: Value<'a>) -> Option<Router> {
        let analysis = self.tracer.analysis;
        let function = Finder::new(analysis, self.tracer.style).value(plugin)?.function?;
        let &parameter = sources::parameters(analysis, analysis.view.held_function(function)).first()?;
        self.plugged.insert(parameter);
        Some(Router::Held(parameter))
    }

    /// The functions that a list names, and those of the lists that it is made of.
    fn collected(&self, list: Value<'a>) -> Vec<Router> {
        let (analysis, item_type) = (self.tracer.analysis, self.tracer.rules.item_type);
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
        let mut waiting: Vec<(FileId, Span)> = vec![(list.file, list.written.span)];
        while let Some((file, span)) = waiting.pop() {
            let tokens = analysis.view.facts(file).references_in(span).iter();
            let named = tokens.filter_map(|it| Some(analysis.sole_target(file, it)?.symbol));
            for symbol in named.filter(|&it| seen.insert(it)) {
                let (facts, definition) =
                    (analysis.view.facts(symbol.file), analysis.view.definition(symbol));
                let signature = || analysis.view.source(symbol.file).slice(definition.signature.range());
                if facts.decorators(symbol.id).any(|it| self.decorating(&facts[it.name]).is_some()) {
                    found.push(Router::Held(symbol));
                } else if definition.kind.is_function() && signature().contains(item_type) {
                    waiting.push((symbol.file, definition.span));
                } else if let Some(value) = facts.initialiser(symbol.id).filter(|_| facts.is_local(symbol.id))
                {
                    waiting.push((symbol.file, value.span));
                }
            }
        }
        found
    }

    fn called(&mut self, call: Call<'a>, verb: &'static Verb) -> Option<()> {
        let (analysis, style) = (self.tracer.analysis, self.tracer.style);
        let arguments = Some(call.arguments(analysis)).filter(|&it| are_of_route(it, verb))?;
        let mut paths = arguments.paths(verb, style.syntax);
        if paths.is_empty() {
            paths = self.path_before(call, verb);
        }
        let method = paths.first_mut().and_then(take_method);
        if !self.may_be_route(call.site(), &paths) || !self.admits(call.file, call.callee()) {
            return None;
        }
        let router = self.tracer.of(call.file, call.spelled.expression)?;
        if paths.is_empty() {
            paths.push(self.implied_path(router, verb)?);
        }
        let (target, mut finder) = (arguments.value(verb.target), Finder::new(analysis, style));
        let handler = target.and_then(|it| finder.value(it)).unwrap_or_default();
        if !self.tracer.rules.serving_method.is_empty()
            && let Some(delegate) = target.and_then(|it| self.tracer.of_value(it))
        {
            self.tracer.tree.delegates.insert(call.site(), delegate);
        }
        let methods = method.map(|it| vec![it]).or_else(|| self.restriction(call));
        let entry = Entry {
            methods: methods.unwrap_or_else(|| arguments.methods(verb, call.name())),
            name: arguments.text(verb.name).or_else(|| finder.adapter?.arguments(analysis).text(Slot::FIRST)),
            ..Entry::new(style, call.site(), handler)
        };
        self.add(router, verb, entry, paths);
        Some(())
    }

    /// In `app.get("/x", show).post(update)` the second route has the path of the first.
    fn path_before(&self, call: Call<'a>, verb: &Verb) -> Vec<Piece> {
        let earlier = std::iter::successors(call.previous(), |it| it.previous()).take(LONGEST_CHAIN);
        let routes = earlier
            .map_while(|it| Some((it, self.tracer.verb(it.name()).filter(|it| it.action == Action::Route)?)));
        let mut paths = routes
            .map(|(call, verb)| call.arguments(self.tracer.analysis).paths(verb, self.tracer.style.syntax));
        paths.find(|it| !it.is_empty() && !verb.path.is_none()).unwrap_or_default()
    }

    /// The path of a route that is given none. None if its router gives it none either.
    fn implied_path(&self, router: Router, verb: &Verb) -> Option<Piece> {
        let tree = &self.tracer.tree;
        let text = match tree.groups.get(&router).map(|it| it.action) {
            Some(Action::Subtree) => "*",
            Some(Action::Resource) => "",
            _ if verb.path.is_none() && tree.mounts.contains_key(&router) => "",
            _ => return None,
        };
        Some(Piece::new(text, self.tracer.style.syntax))
    }

    /// The methods that another call of the chain gives the route.
    fn restriction(&self, call: Call<'a>) -> Option<Vec<&'static str>> {
        let before = std::iter::successors(call.previous(), |it| it.previous()).take(LONGEST_CHAIN);
        let after = std::iter::successors(call.next(), |it| it.next()).take(LONGEST_CHAIN);
        before.chain(after).find_map(|it| {
            let verb = self.tracer.verb(it.name()).filter(|it| it.action == Action::Restrict)?;
            Some(it.arguments(self.tracer.analysis).methods(verb, it.name()))
        })
    }

    /// Whether no other style has read the site, and the paths look like paths.
    fn may_be_route(&self, site: Site, paths: &[Piece]) -> bool {
        let is_rooted = |it: &Piece| {
            it.syntax == Syntax::Regex || it.text.is_empty() || it.text.starts_with(['/', '*', '{', HOLE])
        };
        self.taken.get(&site).is_none_or(|&it| std::ptr::eq(it, self.tracer.style))
            && (!self.tracer.rules.is_rooted || paths.iter().all(is_rooted))
    }

    fn decorating(&self, name: &str) -> Option<&'static Verb> {
        self.tracer.rules.verbs.iter().find(|it| it.action == Action::Decorate && it.is_called(name))
    }

    fn decorated_in(&mut self, file: FileId) {
        if self.tracer.rules.verbs.iter().any(|it| it.action == Action::Decorate) {
            let decorated = self.tracer.analysis.view.facts(file).decorated();
            decorated.for_each(|(id, it)| _ = self.decorated(Symbol { file, id }, it));
        }
    }

    fn decorated(&mut self, symbol: Symbol, decorator: &Decorator) -> Option<()> {
        let (analysis, style, file) = (self.tracer.analysis, self.tracer.style, symbol.file);
        let facts = analysis.view.facts(file);
        let name = code::name_of(facts, decorator.expression);
        let (verb, arguments) = (self.decorating(name)?, Arguments::new(analysis, file, decorator.arguments));
        let paths = arguments.paths(verb, style.syntax);
        let site =
            Site { file, offset: facts.reference_of(decorator).map_or(decorator.span.start, |it| it.offset) };
        if paths.is_empty() || !self.may_be_route(site, &paths) || !self.admits(file, decorator.expression) {
            return None;
        }
        let receiver = code::receiver_of(facts, decorator.expression).and_then(|it| self.tracer.of(file, it));
        let entry = Entry {
            methods: arguments.methods(verb, name),
            name: arguments.text(verb.name),
            ..Entry::new(style, site, Handler::of(analysis, symbol))
        };
        self.add(receiver.unwrap_or(Router::Held(symbol)), verb, entry, paths);
        Some(())
    }

    fn add(&mut self, router: Router, verb: &Verb, mut entry: Entry, paths: Vec<Piece>) {
        let analysis = self.tracer.analysis;
        if !entry.style.name_separator.is_empty() && verb.action != Action::Register {
            entry.name = entry.name.or_else(|| Some(analysis.view.name(entry.handler.named?).to_owned()));
        }
        self.taken.insert(entry.site, entry.style);
        for path in paths {
            let entry = Entry { path: vec![path], ..entry.clone() };
            let maker =
                if let Router::Made(file, call) = router { Call::of(analysis, file, call) } else { None };
            let entries = match verb.action {
                Action::Register => {
                    View::of(analysis, &entry).map_or_else(Vec::new, |it| it.registered(&entry, maker))
                }
                _ => views::expanded(analysis, entry, None),
            };
            self.tracer.tree.entries.extend(entries.into_iter().map(|it| (router, it)));
        }
    }
}

/// Whether a call has a path and a handler, as far as its verb needs them. `app.get("env")` reads a setting.
fn are_of_route(arguments: Arguments<'_, '_>, verb: &Verb) -> bool {
    match (arguments.value(verb.path), arguments.value(verb.target)) {
        (Some(path), Some(target)) => !std::ptr::eq(path.written, target.written),
        // A route may only give a name to a path.
        (Some(_), None) => !verb.name.is_none(),
        (None, target) => {
            target.is_some() && (verb.path.is_none() || verb.path.position == Position::Leading)
        }
    }
}

/// Takes the method off Go's `"GET /x"`.
fn take_method(path: &mut Piece) -> Option<&'static str> {
    let (word, rest) = path.text.split_once(' ')?;
    let method = method_named(word)?;
    path.text = rest.trim_start().to_owned();
    Some(method)
}
