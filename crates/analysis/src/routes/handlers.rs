//! The function that a value is, names or wraps.

use crowfly_facts::{Expr, Shape, Span};
use crowfly_frameworks::routes::{Declaration, RouteStyle};
use crowfly_resolve::Symbol;

use super::arguments;
use super::code::{self, Call};
use crate::Analysis;
use crate::analysis::Target;
use crate::constants::Value;

/// The most values that are looked at for one handler.
const MOST_VALUES: usize = 48;

/// See the fields of [`Route`](super::Route).
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Handler {
    pub(super) named: Option<Symbol>,
    pub(super) function: Option<Symbol>,
    pub(super) class: Option<Symbol>,
}

impl Handler {
    /// A function or a class, which need have no name.
    pub(super) fn of(analysis: &Analysis<'_>, symbol: Symbol) -> Self {
        let is_named = analysis.view.facts(symbol.file).is_symbol(symbol.id);
        let is_class = analysis.view.definition(symbol).kind.is_class();
        Self { named: is_named.then_some(symbol), function: Some(symbol), class: is_class.then_some(symbol) }
    }
}

/// Finds one handler.
pub(super) struct Finder<'i, 'a> {
    analysis: &'i Analysis<'a>,
    style: &'static RouteStyle,
    room: usize,
    /// The call that made a handler of a class, if one did.
    pub(super) adapter: Option<Call<'a>>,
}

impl<'i, 'a> Finder<'i, 'a> {
    pub(super) fn new(analysis: &'i Analysis<'a>, style: &'static RouteStyle) -> Self {
        Self { analysis, style, room: MOST_VALUES, adapter: None }
    }

    pub(super) fn value(&mut self, value: Value<'a>) -> Option<Handler> {
        self.room = self.room.checked_sub(1)?;
        let (analysis, Value { file, written }) = (self.analysis, value);
        let facts = analysis.view.facts(file);
        match written.shape {
            Shape::String(_) | Shape::Joined(_) | Shape::Boolean(_) => return None,
            Shape::List(items) if !items.is_empty() => {
                return self.value(Value { file, written: facts[items].last()? });
            }
            Shape::Object(_) | Shape::List(_) => return self.object(value),
            _ => {}
        }
        if let Some(function) = code::inline_function(analysis, file, written.span) {
            return Some(Handler::of(analysis, function));
        }
        if let Some(exported) = code::loaded(analysis, file, written.span) {
            return self.symbol(exported);
        }
        if let Some(call) = Call::ending(analysis, file, written.span) {
            return self.call(call);
        }
        // A conversion such as Go's `http.HandlerFunc(show)` is no call.
        let span = match written.shape {
            Shape::Call => Span::new(written.span.start, written.span.end - 1),
            _ => written.span,
        };
        let token = code::last_token(facts, span)?;
        // That only one function of the workspace has the name does not make it the handler.
        let is_sure = |it: &Target| it.is_proven || analysis.resolver.judge(file, token).is_likely;
        let symbol = analysis.sole_target(file, token).filter(is_sure).map(|it| it.symbol);
        self.symbol(symbol.or_else(|| code::symbol(analysis, file, token.expression))?)
    }

    /// A variable is the handler's name even if the function that it holds is not known.
    pub(super) fn symbol(&mut self, symbol: Symbol) -> Option<Handler> {
        let (analysis, facts) = (self.analysis, self.analysis.view.facts(symbol.file));
        let definition = &facts[symbol.id];
        if definition.kind.is_class() {
            return self.class(symbol);
        }
        let named = facts.is_symbol(symbol.id).then_some(symbol);
        if analysis.view.is_callable(symbol) {
            let function = match definition.value.map(|it| facts[it]) {
                Some(Expr::Definition(id)) if named.is_none() && !definition.kind.is_function() => {
                    Symbol { id, ..symbol }
                }
                _ => symbol,
            };
            return Some(Handler::of(analysis, function));
        }
        // What is assigned to an export has no written form, but its calls do.
        let call = definition.value.and_then(|it| Call::of(analysis, symbol.file, it));
        let (held, is_wrapped) = match facts.initialiser(symbol.id) {
            Some(written) => (self.value(Value { file: symbol.file, written }), written.shape == Shape::Call),
            None => (self.call(call?), true),
        };
        let held = held.unwrap_or_default();
        // `export default wrap(show)` is better known as `show`.
        let named = held.named.or(named.filter(|_| is_wrapped || held.function.is_some()));
        Some(Handler { named, ..held })
    }

    fn call(&mut self, call: Call<'a>) -> Option<Handler> {
        self.room = self.room.checked_sub(1)?;
        let analysis = self.analysis;
        let is_adapter = self.style.views.is_some_and(|it| it.adapter == call.name());
        if is_adapter || call.name() == "bind" {
            self.adapter = is_adapter.then_some(call);
            return self.symbol(code::symbol(analysis, call.file, call.receiver()?)?);
        }
        let mut wrapped = call.arguments(analysis).positional().into_iter().rev();
        let wrapped = wrapped.find_map(|it| self.value(it).filter(|it| it.function.is_some()));
        // A function that makes the handler holds its code.
        wrapped.or_else(|| self.symbol(call.target(analysis)?).filter(|it| it.function.is_some()))
    }

    /// Options with a handler among them, or a value that serves requests itself.
    fn object(&mut self, value: Value<'a>) -> Option<Handler> {
        if let Some(handler) = arguments::entry(self.analysis, value, "handler") {
            return self.value(handler);
        }
        let tokens = self.analysis.view.facts(value.file).references_in(value.written.span);
        let mut named = tokens.iter().take(2).filter_map(|it| self.analysis.proven_target(value.file, it));
        self.class(named.find(|&it| self.analysis.view.definition(it).kind.is_class())?)
    }

    fn class(&self, class: Symbol) -> Option<Handler> {
        match &self.style.declaration {
            _ if self.style.views.is_some() => Some(Handler::of(self.analysis, class)),
            Declaration::Routers(routers) if !routers.serving_method.is_empty() => {
                Some(Handler::of(self.analysis, own_member(self.analysis, class, routers.serving_method)?))
            }
            _ => None,
        }
    }
}

/// A member that a class has, or inherits from a class of the workspace.
pub(super) fn own_member(analysis: &Analysis<'_>, class: Symbol, name: &str) -> Option<Symbol> {
    analysis.member(class, name).into_iter().find(|&it| analysis.view.is_ours(it))
}

/// A class and its ancestors in the workspace, nearest first.
pub(super) fn lineage(analysis: &Analysis<'_>, class: Symbol) -> Vec<Symbol> {
    analysis.with_supertypes(class).into_iter().filter(|&it| analysis.view.is_ours(it)).collect()
}
