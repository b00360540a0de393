//! Which router an expression stands for, through variables, results and chains of calls.

use crowfly_facts::{Expr, ExprId, Kind, Shape, Span};
use crowfly_frameworks::routes::{Action, RouteStyle, Routers, Verb};
use crowfly_resolve::{FileId, Symbol};
use rustc_hash::FxHashMap;

use super::code::{self, Call};
use super::sources::{self, Sources};
use super::tree::{Group, Router, Tree};
use crate::constants::Value;
use crate::{Analysis, Site, origins};

const DEEPEST_VALUE: usize = 48;
/// Rust's wrappers, which hand on what they are given.
const WRAPPERS: [&str; 2] = ["Ok", "Some"];

/// Finds the routers of one style, and notes their groups in the tree.
pub(super) struct Tracer<'t, 'i, 'a> {
    pub(super) analysis: &'i Analysis<'a>,
    pub(super) style: &'static RouteStyle,
    pub(super) rules: &'static Routers,
    pub(super) tree: &'t mut Tree,
    pub(super) sources: Sources<'i, 'a>,
    known: FxHashMap<(FileId, ExprId), Option<Router>>,
    depth: usize,
}

impl<'t, 'i, 'a> Tracer<'t, 'i, 'a> {
    pub(super) fn new(
        analysis: &'i Analysis<'a>,
        style: &'static RouteStyle,
        rules: &'static Routers,
        tree: &'t mut Tree,
    ) -> Self {
        Self {
            analysis,
            style,
            rules,
            tree,
            sources: Sources::new(analysis),
            known: FxHashMap::default(),
            depth: 0,
        }
    }

    pub(super) fn verb(&self, name: &str) -> Option<&'static Verb> {
        self.rules.verbs.iter().find(|it| it.action != Action::Decorate && it.is_called(name))
    }

    pub(super) fn of_value(&mut self, Value { file, written }: Value<'a>) -> Option<Router> {
        let facts = self.analysis.view.facts(file);
        if let Some(exported) = code::loaded(self.analysis, file, written.span) {
            return self.held(exported);
        }
        let is_literal = !matches!(written.shape, Shape::Call | Shape::Other)
            || code::inline_function(self.analysis, file, written.span).is_some();
        if is_literal { None } else { self.of(file, code::expression_in(facts, written.span)?) }
    }

    /// None for what is no value, such as a module or a type.
    pub(super) fn of(&mut self, file: FileId, expression: ExprId) -> Option<Router> {
        if let Some(&router) = self.known.get(&(file, expression)) {
            return router;
        }
        if self.depth > DEEPEST_VALUE {
            return None;
        }
        // A value that is made of itself adds nothing.
        self.known.insert((file, expression), None);
        self.depth += 1;
        let router = self.evaluate(file, expression);
        self.depth -= 1;
        self.known.insert((file, expression), router);
        router
    }

    fn evaluate(&mut self, file: FileId, expression: ExprId) -> Option<Router> {
        let facts = self.analysis.view.facts(file);
        match facts[expression] {
            Expr::Flow { declared, current } => self.of(file, current).or_else(|| self.of(file, declared)),
            Expr::Assigned { value: inner, .. }
            | Expr::Narrow { base: inner, .. }
            | Expr::Part { base: inner, .. }
            | Expr::Qualifier { name: inner, .. } => self.of(file, inner),
            Expr::Union(parts) | Expr::FirstKnown(parts) | Expr::Tuple(parts) => {
                facts[parts].iter().find_map(|&it| self.of(file, it))
            }
            Expr::Call { callee, arguments } | Expr::New { class: callee, arguments } => {
                match Call::of(self.analysis, file, expression) {
                    Some(call) if !WRAPPERS.contains(&call.name()) => self.result(call),
                    // What `await` or `?` is lowered to. An item of a list is not the list.
                    _ if is_item(code::name_of(facts, callee)) => None,
                    _ => code::receiver_of(facts, callee)
                        .or(facts[arguments].first().map(|it| it.value))
                        .and_then(|it| self.of(file, it)),
                }
            }
            Expr::Definition(id) => self.held(Symbol { file, id }),
            Expr::Name { .. } | Expr::Member { .. } | Expr::Module(_) => {
                match code::symbol(self.analysis, file, expression) {
                    Some(symbol) => self.held(symbol),
                    None => self.of(file, code::receiver_of(facts, expression)?),
                }
            }
            _ => None,
        }
    }

    fn held(&mut self, symbol: Symbol) -> Option<Router> {
        let (file, facts) = (symbol.file, self.analysis.view.facts(symbol.file));
        let definition = &facts[symbol.id];
        match definition.kind {
            Kind::Parameter => return Some(Router::Held(symbol)),
            Kind::Property => return self.returned(symbol),
            Kind::Variable | Kind::Constant | Kind::Field => {}
            _ => return None,
        }
        if let Some(module) = definition.value.filter(|&it| matches!(facts[it], Expr::Module(_))) {
            return self.of(file, module);
        }
        let written = facts.initialiser(symbol.id).and_then(|written| self.of_value(Value { file, written }));
        written.or_else(|| self.of(file, definition.value?)).or(Some(Router::Held(symbol)))
    }

    /// A call gives a new router, or hands on its receiver.
    fn result(&mut self, last: Call<'a>) -> Option<Router> {
        // A long chain is worked out from its start, so that each call finds the one before it known.
        let is_new = |it: &Call<'a>| !self.known.contains_key(&(it.file, it.spelled.expression));
        let chain =
            Vec::from_iter(std::iter::successors(last.previous(), |it| it.previous()).take_while(is_new));
        chain.into_iter().rev().for_each(|it| _ = self.of(it.file, it.spelled.expression));
        let made = Router::Made(last.file, last.spelled.expression);
        if let Some(function) = last.target(self.analysis).filter(|&it| self.is_function(it)) {
            return self.given_back(last, function).or(Some(made));
        }
        let receiver = last.receiver().and_then(|it| self.of(last.file, it));
        let makes = |it: &&Verb| {
            matches!(it.action, Action::Group | Action::Wrap | Action::Resource | Action::Subtree)
        };
        if let Some(verb) = self.verb(last.name()).or_else(|| self.inherited_verb(last)).filter(makes) {
            let arguments = last.arguments(self.analysis);
            let given = arguments.value(verb.target).filter(|_| verb.action == Action::Wrap);
            let group = Group {
                action: verb.action,
                outer: given.and_then(|it| self.of_value(it)).or(receiver),
                site: last.site(),
                prefixes: arguments.paths(verb, self.style.syntax),
                namespace: arguments.text(verb.name),
            };
            self.tree.groups.insert(made, group);
            return Some(made);
        }
        receiver.or(Some(made))
    }

    /// What makes the library's router that a class of the workspace extends.
    fn inherited_verb(&self, call: Call<'a>) -> Option<&'static Verb> {
        let origin = origins::of_symbol(self.analysis, call.target(self.analysis)?);
        self.verb(origin.names.last()?)
    }

    pub(super) fn is_function(&self, symbol: Symbol) -> bool {
        self.analysis.view.is_callable(symbol)
            && self.analysis.view.definition(symbol).kind != Kind::Constructor
    }

    /// A function that returns its own parameter gives each caller back what that passed.
    fn given_back(&mut self, call: Call<'a>, function: Symbol) -> Option<Router> {
        let function = self.analysis.view.held_function(function);
        let router = self.returned(function)?;
        let Router::Held(held) = router else { return Some(router) };
        let argument = sources::argument_for(self.analysis, call, function, held);
        argument.and_then(|it| self.of(call.file, it)).or(Some(router))
    }

    fn returned(&mut self, function: Symbol) -> Option<Router> {
        let (file, facts) = (function.file, self.analysis.view.facts(function.file));
        let definition = &facts[function.id];
        if let Some(router) = definition.value.and_then(|it| self.of(file, it)) {
            return Some(router);
        }
        // A function with a declared type keeps no value, so its last `return` or its tail says what it gives.
        let body = Span::new(definition.signature.end.max(definition.offset), definition.span.end);
        let text = self.analysis.view.source(file).slice(body.range());
        let ends_in_value = !text.trim_end_matches(['}', ' ', '\r', '\n']).ends_with(';');
        let has_tail = ends_in_value && self.analysis.view.snapshot.language(file) == Some("rust");
        let expression = match text.rfind("return ").filter(|_| !has_tail) {
            Some(at) => code::expression_after(facts, body.start + at as u32),
            None => code::expression_in(facts, body),
        };
        self.of(file, expression?)
    }

    /// The routers that a parameter or a field is given, each with the place where it is.
    pub(super) fn given_to(&mut self, holder: Symbol) -> Vec<(Site, Router)> {
        let sources = self.sources.of(holder);
        sources.iter().filter_map(|&(site, it)| Some((site, self.of(site.file, it)?))).collect()
    }
}

/// Whether lowering calls a member of this name to get at an item of a collection.
fn is_item(name: &str) -> bool {
    ["iter", "next", "item", "index", "element", "range"]
        .iter()
        .any(|it| name.to_ascii_lowercase().contains(it))
}
