//! Routes that are calls within the lambdas of other calls: `route("/orders") { get("{id}") { … } }`.
//!
//! A function with routes outside of all such lambdas is a router, which each of its calls mounts.

use std::cmp::Reverse;

use crowfly_facts::{Expr, ExprId, Role, Span};
use crowfly_frameworks::routes::{Action, Blocks, RouteStyle, Slot, Verb};
use crowfly_resolve::{FileId, Symbol};
use rustc_hash::FxHashMap;

use super::arguments::Arguments;
use super::code::{self, Call, Owner};
use super::handlers::Handler;
use super::pattern::Piece;
use super::tree::{Entry, Mount, Router, Tree};
use crate::Analysis;

/// Classes that stand for paths may name each other as their parents.
const MOST_PARENTS: usize = 8;

pub(super) fn read(
    analysis: &Analysis<'_>,
    style: &'static RouteStyle,
    rules: &Blocks,
    tree: &mut Tree,
    files: &[FileId],
) {
    let mut reader = Reader { analysis, style, rules, tree, others: FxHashMap::default(), parts: Vec::new() };
    files.iter().for_each(|&file| reader.file(file));
    reader.mount_functions();
}

struct Reader<'i, 'a> {
    analysis: &'i Analysis<'a>,
    style: &'static RouteStyle,
    rules: &'i Blocks,
    tree: &'i mut Tree,
    /// The calls that are not the framework's, by name, each with the router of the block around it.
    others: FxHashMap<&'a str, Vec<(Call<'a>, Option<Router>)>>,
    /// The functions that are routers, and whose calls are yet to be found.
    parts: Vec<Symbol>,
}

/// A lambda that the framework is given.
struct Block {
    span: Span,
    /// None in a handler.
    router: Option<Router>,
    methods: Vec<&'static str>,
}

impl<'a> Reader<'_, 'a> {
    fn file(&mut self, file: FileId) {
        let mut calls = Vec::from_iter(Call::all(self.analysis, file));
        calls.sort_by_key(|it| (it.spelled.span.start, Reverse(it.spelled.span.end)));
        let mut open: Vec<Block> = Vec::new();
        for call in calls {
            let start = call.spelled.span.start;
            while open.pop_if(|it| it.span.end <= start).is_some() {}
            let around = open.iter().rfind(|it| it.span.start <= start);
            if around.is_some_and(|it| it.router.is_none()) {
                continue;
            }
            match self.block(call, around) {
                Some(block) => open.push(block),
                None => {
                    self.others.entry(call.name()).or_default().push((call, around.and_then(|it| it.router)))
                }
            }
        }
    }

    /// Adds what a call of the framework declares. None for any other call.
    fn block(&mut self, call: Call<'a>, around: Option<&Block>) -> Option<Block> {
        let (analysis, name) = (self.analysis, call.name());
        let verb = self.rules.verbs.iter().find(|it| it.is_called(name) && call.receiver().is_none());
        let span = call.facts[call.spelled.arguments].last()?.span;
        if verb.is_none() && name != self.rules.outermost || !self.is_frameworks(call, around.is_some()) {
            return None;
        }
        let lambda = code::inline_function(analysis, call.file, span)?;
        let made = Router::Made(call.file, call.spelled.expression);
        let Some(verb) = verb else { return Some(Block { span, router: Some(made), methods: Vec::new() }) };
        let outer = self.router_around(call, around.and_then(|it| it.router))?;
        let (path, mut methods) = (self.path(call, verb), call.arguments(analysis).methods(verb, name));
        if methods.is_empty() {
            methods.extend(around.into_iter().flat_map(|it| &it.methods));
        }
        if verb.action == Action::Group {
            self.tree.mount(analysis, made, Mount { prefixes: path, ..Mount::new(outer, call.site()) });
            return Some(Block { span, router: Some(made), methods });
        }
        let entry = Entry::new(self.style, call.site(), Handler::of(analysis, lambda));
        self.tree.entries.push((outer, Entry { path, methods, ..entry }));
        Some(Block { span, router: None, methods: Vec::new() })
    }

    /// What is a member of a block's receiver, as `handle` is, has no import.
    fn is_frameworks(&self, call: Call<'a>, is_in_block: bool) -> bool {
        let owner = |expression| code::owner(self.analysis, self.style, call.file, expression);
        let is_imported = || {
            let mut imports = call.facts.references.iter().filter(|it| it.role == Role::Import);
            imports.any(|it| owner(it.expression) == Owner::Framework)
        };
        call.target(self.analysis).is_none()
            && match owner(call.callee()) {
                Owner::Framework => true,
                _ if call.receiver().is_some() => is_imported(),
                owner => owner == Owner::Unknown && is_in_block,
            }
    }

    /// That of the block around a call, or else the function that it is in.
    fn router_around(&mut self, call: Call<'a>, of_block: Option<Router>) -> Option<Router> {
        of_block.or_else(|| {
            let function = self.analysis.view.enclosing(call.site())?;
            if self.tree.parts.insert(Router::Held(function)) {
                self.parts.push(function);
            }
            Some(Router::Held(function))
        })
    }

    fn mount_functions(&mut self) {
        let analysis = self.analysis;
        while let Some(function) = self.parts.pop() {
            let mut calls = self.others.get(analysis.view.name(function)).cloned().unwrap_or_default();
            calls.retain(|(call, _)| {
                call.token()
                    .and_then(|it| analysis.sole_target(call.file, it))
                    .is_some_and(|it| it.symbol == function)
            });
            for (call, of_block) in calls {
                if let Some(outer) = self.router_around(call, of_block) {
                    self.tree.mount(analysis, Router::Held(function), Mount::new(outer, call.site()));
                }
            }
        }
    }

    /// The path that a call is given before its lambda, or else that of the class that is its type argument.
    fn path(&self, call: Call<'a>, verb: &Verb) -> Vec<Piece> {
        if call.facts[call.spelled.arguments].len() > 1 {
            return call.arguments(self.analysis).paths(verb, self.style.syntax);
        }
        let Expr::Apply { arguments, .. } = call.facts[call.callee()] else { return Vec::new() };
        let class = call.facts[arguments].first().and_then(|it| self.resource(call.file, it.value));
        let parent = |&(class, _): &(Symbol, String)| {
            let facts = self.analysis.view.facts(class.file);
            let members = facts.definitions().filter(|&(id, _)| facts.member_of(id) == Some(class.id));
            let mut fields = members.filter(|(_, it)| !it.kind.is_function());
            fields.find_map(|(_, it)| self.resource(class.file, it.declared?))
        };
        let outwards = Vec::from_iter(std::iter::successors(class, parent).take(MOST_PARENTS));
        outwards.into_iter().rev().map(|(_, path)| Piece::new(path, self.style.syntax)).collect()
    }

    /// The class that a type names, if it stands for a path, and that path.
    fn resource(&self, file: FileId, written: ExprId) -> Option<(Symbol, String)> {
        let class = code::symbol(self.analysis, file, written)?;
        let facts = self.analysis.view.facts(class.file);
        let decorator = facts.decorators(class.id).find(|it| &facts[it.name] == self.rules.resource)?;
        Some((class, Arguments::new(self.analysis, class.file, decorator.arguments).text(Slot::FIRST)?))
    }
}
