//! Lists of routes that include each other, as Django's `urlpatterns` do.
//!
//! Each variable or function that holds a list is a router. All that the statements which fill it name is
//! either an item or a further list.

use crowfly_facts::{Anchor, Expr, Kind, Reference, Role, Shape, Span};
use crowfly_frameworks::routes::{Action, Lists, RouteStyle, Slot, Syntax, Verb};
use crowfly_resolve::{FileId, Project, Symbol};

use super::arguments;
use super::code::{self, Call, Owner};
use super::handlers::{Finder, Handler, own_member};
use super::pattern::Piece;
use super::tree::{Entry, Group, Mount, Router, Tree};
use super::views;
use crate::constants::{self, HOLE, Value};
use crate::{Analysis, Site, origins};

const GROWERS: [&str; 3] = ["append", "extend", "insert"];

struct Reader<'t, 'i, 'a> {
    analysis: &'i Analysis<'a>,
    style: &'static RouteStyle,
    rules: &'static Lists,
    tree: &'t mut Tree,

    /// The code that is yet to be read, with the router that it fills.
    waiting: Vec<(Router, FileId, Span)>,
}

pub(super) fn read(
    analysis: &Analysis<'_>,
    style: &'static RouteStyle,
    rules: &'static Lists,
    tree: &mut Tree,
    files: &[FileId],
) {
    let mut reader = Reader { analysis, style, rules, tree, waiting: Vec::new() };
    let roots = reader.roots();
    for &file in files {
        let facts = analysis.view.facts(file);
        let providers = rules.providers.iter().flat_map(|it| facts.named(it)).map(|&id| Symbol { file, id });
        let own = reader.list_of(file);
        for list in own.into_iter().chain(providers) {
            let router = reader.holder(list);
            if Some(list) != own || !roots.is_empty() && !roots.contains(&file) {
                reader.tree.parts.insert(router);
            }
        }
    }
    while let Some((router, file, span)) = reader.waiting.pop() {
        reader.items(router, file, span);
    }
}

impl<'a> Reader<'_, '_, 'a> {
    /// The modules that a setting names as outermost.
    fn roots(&self) -> Vec<FileId> {
        let view = self.analysis.view;
        let module = |Symbol { file, id }| {
            self.module(file, view.facts(file).string(view.facts(file).initialiser(id)?)?)
        };
        view.symbols_named(self.rules.root_setting).into_iter().filter_map(module).collect()
    }

    fn module(&self, from: FileId, name: &str) -> Option<FileId> {
        let project = self.analysis.view.snapshot;
        code::own_file(
            self.analysis,
            &project.rules(from)?.import(project, from, Anchor::SearchPath.at(name)),
        )
    }

    fn list_of(&self, module: FileId) -> Option<Symbol> {
        code::export(self.analysis, module, self.rules.variable)
    }

    /// The router of a variable or function, whose code will be read.
    fn holder(&mut self, symbol: Symbol) -> Router {
        let symbol = self.analysis.canonical(symbol);
        let router = Router::Held(symbol);
        if self.tree.settled.insert(router) {
            self.waiting.extend(self.fillers(symbol).into_iter().map(|it| (router, symbol.file, it)));
        }
        router
    }

    /// What is assigned or added to a variable, or what a function returns.
    fn fillers(&self, Symbol { file, id }: Symbol) -> Vec<Span> {
        let (facts, text) = (self.analysis.view.facts(file), self.analysis.view.source(file));
        let definition = &facts[id];
        if definition.kind.is_function() {
            let body = text.slice(definition.span.range());
            let returns = body.match_indices("return ").map(|it| definition.span.start + it.0 as u32);
            return returns.map(|it| statement_from(&text.text, it)).collect();
        }
        let places = facts.named_in(definition.scope, definition.name);
        let mut spans = Vec::from_iter(places.iter().filter_map(|&it| Some(facts.initialiser(it)?.span)));
        let scope = facts[definition.scope].owner.map_or(Span::new(0, u32::MAX), |it| facts[it].span);
        for token in facts.references_in(scope).iter().filter(|it| it.name == definition.name) {
            let after = text.text.get(token.end() as usize..).unwrap_or_default().trim_start();
            let grows =
                after.strip_prefix('.').is_some_and(|it| GROWERS.iter().any(|name| it.starts_with(name)));
            if grows || after.starts_with("+=") {
                spans.push(statement_from(&text.text, token.end()));
            }
        }
        spans
    }

    fn items(&mut self, router: Router, file: FileId, span: Span) {
        let facts = self.analysis.view.facts(file);
        let mut rest = facts.references_in(span);
        while let Some((token, after)) = rest.split_first() {
            rest = after;
            if let Some((call, verb)) = self.item_at(file, token) {
                self.item(router, call, verb);
                rest = facts.references_in(Span::new(call.spelled.span.end.min(span.end), span.end));
            } else if let Some(call) = self.localiser_at(file, token) {
                self.localise(router, call, token.end());
                rest = facts.references_in(Span::new(call.spelled.span.end.min(span.end), span.end));
            } else if let Some(inner) = self.list_at(file, token) {
                self.tree.mount(
                    self.analysis,
                    inner,
                    Mount::new(router, Site { file, offset: token.offset }),
                );
            }
        }
    }

    fn item_at(&self, file: FileId, token: &Reference) -> Option<(Call<'a>, &'static Verb)> {
        let call = Call::of(self.analysis, file, token.call?)?;
        let verb = self.rules.verbs.iter().find(|it| it.is_called(call.name()))?;
        (code::owner(self.analysis, self.style, file, call.callee()) == Owner::Framework)
            .then_some((call, verb))
    }

    fn localiser_at(&self, file: FileId, token: &Reference) -> Option<Call<'a>> {
        Call::of(self.analysis, file, token.call?).filter(|it| it.name() == self.rules.localiser.0)
    }

    /// The default language may do without its prefix.
    fn localise(&mut self, outer: Router, call: Call<'a>, arguments_start: u32) {
        let router = Router::Made(call.file, call.spelled.expression);
        let prefix = Piece { is_optional: true, ..Piece::new(self.rules.localiser.1, Syntax::Regex) };
        self.tree.mount(
            self.analysis,
            router,
            Mount { prefixes: vec![prefix], ..Mount::new(outer, call.site()) },
        );
        self.waiting.push((router, call.file, Span::new(arguments_start, call.spelled.span.end)));
    }

    /// The list that a token names, or the router whose list it is.
    fn list_at(&mut self, file: FileId, token: &Reference) -> Option<Router> {
        let (analysis, facts) = (self.analysis, self.analysis.view.facts(file));
        if &facts[token.name] == self.rules.attribute
            && let Some(router) = self.library_router(file, token)
        {
            return Some(router);
        }
        let symbol = analysis.proven_target(file, token).filter(|_| token.role != Role::Write)?;
        let value = analysis.view.facts(symbol.file).initialiser(symbol.id);
        let is_list = match analysis.view.definition(symbol).kind {
            Kind::Function | Kind::Method => token.call.is_some(),
            Kind::Variable | Kind::Constant | Kind::Field => {
                value.is_some_and(|it| !matches!(it.shape, Shape::String(_)))
            }
            _ => false,
        };
        is_list.then(|| self.holder(symbol))
    }

    /// The router in `router.urls`, as the reader of calls knows it.
    fn library_router(&self, file: FileId, attribute: &Reference) -> Option<Router> {
        let (analysis, facts) = (self.analysis, self.analysis.view.facts(file));
        let mut receiver = code::receiver_of(facts, attribute.expression)?;
        if let Expr::Flow { current, .. } = facts[receiver] {
            receiver = if let Expr::Assigned { value, .. } = facts[current] { value } else { current };
        }
        if facts.call(receiver).is_some() {
            return Some(Router::Made(file, receiver));
        }
        let Symbol { file, id } =
            code::symbol(analysis, file, code::receiver_of(facts, attribute.expression)?)?;
        let value = arguments::resolved(
            analysis,
            Value { file, written: analysis.view.facts(file).initialiser(id)? },
        );
        Some(Router::Made(value.file, analysis.view.facts(value.file).call_in(value.written)?.expression))
    }

    fn item(&mut self, router: Router, call: Call<'a>, verb: &Verb) -> Option<()> {
        let (analysis, arguments) = (self.analysis, call.arguments(self.analysis));
        let (path, target) = (arguments.paths(verb, self.style.syntax), arguments.value(verb.target)?);
        let entry = Entry { path, ..Entry::new(self.style, call.site(), Handler::default()) };
        let held = arguments::resolved(analysis, target);
        let include =
            Call::ending(analysis, held.file, held.written.span).filter(|it| it.name() == self.rules.include);
        let is_list = matches!(held.written.shape, Shape::List(_))
            || arguments::last_word(analysis, held) == self.rules.attribute;
        if include.is_some() || is_list {
            let list = include.map_or(Some(held), |it| it.arguments(analysis).value(Slot::FIRST))?;
            let namespace = include.and_then(|it| it.arguments(analysis).text(self.rules.namespace));
            self.include(router, call, entry, list, namespace);
            return Some(());
        }
        let mut finder = Finder::new(analysis, self.style);
        let handler = finder.value(target).unwrap_or_default();
        let entries = views::expanded(
            analysis,
            Entry { handler, name: arguments.text(verb.name), ..entry },
            finder.adapter,
        );
        self.tree.entries.extend(entries.into_iter().map(|it| (router, it)));
        Some(())
    }

    fn include(
        &mut self,
        outer: Router,
        call: Call<'a>,
        mut entry: Entry,
        list: Value<'a>,
        namespace: Option<String>,
    ) {
        let (analysis, router) = (self.analysis, Router::Made(call.file, call.spelled.expression));
        let (list, own_namespace) = self.without_namespace(list);
        let facts = analysis.view.facts(list.file);
        let expression =
            code::expression_in(facts, list.written.span).filter(|_| list.written.shape == Shape::Other);
        let name = Some(arguments::text(analysis, list)).filter(|it| !it.contains(HOLE));
        let module = match &name {
            Some(name) => self.module(list.file, name),
            None => expression.and_then(|it| code::module(analysis, list.file, it)),
        };
        let group = Group {
            action: Action::Group,
            outer: Some(outer),
            site: entry.site,
            prefixes: entry.path.clone(),
            namespace: namespace.or(own_namespace).or_else(|| self.namespace_of(module?)),
        };
        self.tree.groups.insert(router, group);
        if let Some(inner) = module.and_then(|it| self.list_of(it)) {
            let inner = self.holder(inner);
            return self.tree.mount(analysis, inner, Mount::new(router, entry.site));
        }
        if let Some(provider) = self.provider(list) {
            let mount = Mount { prefixes: entry.path.clone(), ..Mount::new(outer, entry.site) };
            let inner = self.holder(provider);
            self.tree.mount(analysis, inner, mount);
        } else if name.is_none() {
            self.waiting.push((router, list.file, list.written.span));
        }
        // A library's list cannot be read, but a catch-all after it must not take its requests.
        let is_foreign =
            expression.is_some_and(|it| origins::of(analysis, list.file, it).passes(&[self.rules.attribute]));
        let has_prefix = entry.path.iter().any(|it| it.text.contains(char::is_alphanumeric));
        if has_prefix && module.is_none() && (name.is_some() || is_foreign) {
            entry.path.push(Piece::new(".*", Syntax::Regex));
            self.tree.delegates.insert(entry.site, router);
            self.tree.entries.push((outer, entry));
        }
    }

    /// The method that adds to the list of `site.urls`, where the site's class is the workspace's.
    fn provider(&self, Value { file, written }: Value<'a>) -> Option<Symbol> {
        let (analysis, facts) = (self.analysis, self.analysis.view.facts(file));
        let Router::Made(file, call) = self.library_router(file, code::last_token(facts, written.span)?)?
        else {
            return None;
        };
        let class = code::symbol(analysis, file, Call::of(analysis, file, call)?.callee())?;
        self.rules
            .providers
            .iter()
            .find_map(|it| own_member(analysis, class, it))
            .filter(|_| origins::of_symbol(analysis, class).is_from(self.style.libraries))
    }

    /// Takes `(patterns, "shop")` apart.
    fn without_namespace(&self, list: Value<'a>) -> (Value<'a>, Option<String>) {
        let items = arguments::items(self.analysis, list);
        let name = items.last().and_then(|it| self.analysis.view.facts(it.file).string(it.written));
        match name {
            Some(name) if items.len() > 1 => (items[0], Some(name.to_owned())),
            _ => (list, None),
        }
    }

    fn namespace_of(&self, module: FileId) -> Option<String> {
        let Symbol { file, id } = code::export(self.analysis, module, self.rules.namespace_variable)?;
        constants::whole_text(self.analysis, file, self.analysis.view.facts(file).initialiser(id)?)
    }
}

/// From a byte to the end of its statement, going by the indentation of the lines after it.
fn statement_from(text: &str, start: u32) -> Span {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let Some((before, after)) = text.split_at_checked(start as usize) else { return Span::new(start, start) };
    let line = &text[before.rfind('\n').map_or(0, |it| it + 1)..];
    let (own, mut lines) = (indent(line), after.split_inclusive('\n'));
    let first = lines.next().map_or(0, str::len);
    let goes_on =
        |it: &&str| it.trim().is_empty() || indent(it) > own || it.trim_start().starts_with([']', ')', '#']);
    Span::new(start, start + (first + lines.take_while(goes_on).map(str::len).sum::<usize>()) as u32)
}
