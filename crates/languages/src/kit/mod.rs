//! What every typed front end is built from: calls, lambdas, the keys of literals, and the types
//! that flow into them.
//!
//! A front end implements [`FrontEnd`] for its state, and [`Spelled`] for its syntax nodes. The first
//! gives it the shared steps. The second says which nodes are strings, lists and objects, so that
//! the kit can keep how arguments and initialisers are written.
//!
//! ```text
//! fn call(&mut self, node) -> ExprId {                     // orders.map(limit: 3, it => it.total)
//!     let mut call = Call::reserve(&mut self.out);
//!     let callee = self.callee(node, call.id);             // its reference mentions the call
//!     for argument in node.arguments() {
//!         let kind = match argument.label() {
//!             Some(label) => self.keyword(&call, label.text(), label.span()),
//!             None => ArgumentKind::Positional,
//!         };
//!         let value = self.expression(argument.value(), call.next());
//!         call.pass_as(kind, value);
//!     }
//!     self.finish_call(call, Callee::Value(callee), node.span(), written::arguments(node))
//! }
//!
//! fn lambda(&mut self, node, expected: Expected) -> ExprId {
//!     let function = self.expected_value(expected);
//!     let lambda = Lambda::define(&mut self.out, node.span(), function);
//!     let result = self.in_block(Some(lambda.id), |this| {
//!         let parameters = this.parameters(node);
//!         lambda.set_parameters(&mut this.out, parameters);
//!         let expected = function.map_or(Expected::Anything, Expected::Returned);
//!         this.collect(|this| &mut this.returns, expected, |this| this.body(node))
//!     });
//!     lambda.finish(&mut self.out, result)
//! }
//! ```
//!
//! A variable's value goes to [`FrontEnd::record_initialiser`], and a literal's key to
//! [`FrontEnd::fill_key`]. A decorator is lowered as the name or call that it is, and then given to
//! [`Builder::decorator`] and [`Builder::decorate`]. `tests.rs` has a table for each, with a row a language.

mod calls;
mod expected;
mod lambdas;
mod strings;
#[cfg(test)]
mod tests;
mod written;

pub(crate) use calls::{Call, Callee};
use crowfly_facts::{
    ArgumentKind, Builder, CallSite, DefId, Expr, ExprId, List, Namespaces, Role, ScopeKind, Span, Written,
};
pub(crate) use expected::{Expected, Results};
pub(crate) use lambdas::Lambda;
pub(crate) use strings::{unescape, unquote};
pub(crate) use written::{Item, Key, Spelled, Spelling};

/// The state of lowering one file. The kit's steps run on it, so that they can call back into it.
pub(crate) trait FrontEnd<'t>: Sized {
    fn builder(&mut self) -> &mut Builder;

    /// The text of the file.
    fn text(&self) -> &'t str;

    /// Where in the file a span of the parser's is. They differ where part of the text is parsed again.
    fn locate(&self, span: Span) -> Span {
        span
    }

    /// The value at a position of a tuple. A language whose other collections have positions adds those.
    fn part_of(&mut self, base: ExprId, index: usize) -> ExprId {
        let part = |index| self.builder().add(Expr::Part { base, index, otherwise: ExprId::UNKNOWN });
        i16::try_from(index).map_or(ExprId::UNKNOWN, part)
    }

    /// Runs `step`, then returns to the current scope.
    fn keeping_scope<T>(&mut self, step: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.builder().scope;
        let result = step(self);
        self.builder().scope = outer;
        result
    }

    /// Runs `step` in a new scope.
    fn within<T>(&mut self, kind: ScopeKind, owner: Option<DefId>, step: impl FnOnce(&mut Self) -> T) -> T {
        self.keeping_scope(|this| {
            this.builder().enter(kind, owner);
            step(this)
        })
    }

    /// Runs `step` in a new block.
    fn in_block<T>(&mut self, owner: Option<DefId>, step: impl FnOnce(&mut Self) -> T) -> T {
        self.within(ScopeKind::Block, owner, step)
    }

    /// A value of the expected type, if one is expected.
    fn expected_value(&mut self, expected: Expected) -> Option<ExprId> {
        let expression = match expected {
            Expected::Nothing | Expected::Anything => return None,
            Expected::Value(value) => return Some(value),
            Expected::Part(base, index) => return Some(self.part_of(base, index)),
            Expected::Type(declared) => Expr::Instance(declared),
            Expected::Argument(call, index) => Expr::ArgumentType { call, index },
            Expected::Returned(function) => Expr::ReturnType(function),
            Expected::Member(base, name) => Expr::Member { base, name, namespaces: Namespaces::VALUE },
        };
        Some(self.builder().add(expression))
    }

    /// Runs `body` with fresh `results`, and gives the union of the values that it adds to them.
    fn collect(
        &mut self,
        results: fn(&mut Self) -> &mut Results,
        expected: Expected,
        body: impl FnOnce(&mut Self),
    ) -> Option<ExprId> {
        let values = self.with_results(results, expected, body);
        (!values.is_empty()).then(|| self.builder().union(values))
    }

    /// Like [`Self::collect`], where the values are not needed as one.
    fn with_results(
        &mut self,
        results: fn(&mut Self) -> &mut Results,
        expected: Expected,
        body: impl FnOnce(&mut Self),
    ) -> Vec<ExprId> {
        let around = std::mem::replace(results(self), Results { expected, values: Vec::new() });
        body(self);
        std::mem::replace(results(self), around).values
    }

    /// Makes the `token` that names an argument a use of its parameter.
    fn keyword(&mut self, call: &Call, name: &str, token: Span) -> ArgumentKind {
        let name = self.builder().intern(name);
        write(self, token, Expr::Keyword { call: call.id, name });
        ArgumentKind::Named(name)
    }

    /// Makes the `token` of a literal's key a use of that member of the value `expected`.
    fn fill_key(&mut self, expected: ExprId, name: &str, token: Span) {
        let name = self.builder().intern(name);
        write(self, token, Expr::Key { expected, name });
    }

    /// Ends a call, and records how it is written.
    fn finish_call<N: Spelled>(
        &mut self,
        call: Call,
        callee: Callee,
        span: Span,
        items: impl IntoIterator<Item = Item<N>>,
    ) -> ExprId {
        let (span, arguments) = (self.locate(span), self.record_items(items));
        self.builder().call_site(CallSite { expression: call.id, span, arguments });
        call.fill(self.builder(), callee)
    }

    /// Records how arguments are written.
    fn record_items<N: Spelled>(&mut self, items: impl IntoIterator<Item = Item<N>>) -> List<Written> {
        written::items(self, items, 0)
    }

    /// Records how one value is written.
    fn record_value(&mut self, value: impl Spelled) -> Written {
        written::item(self, Item::plain(value), 0)
    }

    /// Records how the value that a definition is declared with is written.
    fn record_initialiser(&mut self, id: DefId, value: impl Spelled) {
        let value = self.record_value(value);
        self.builder().initialise(id, value);
    }

    /// Records how a returned value is written, if it is a string that may be a URL.
    fn record_returned(&mut self, value: impl Spelled) {
        let is_text =
            matches!(value.spelling(), Spelling::String(_) | Spelling::Sum(..) | Spelling::Joined(_));
        if is_text && self.text().get(self.locate(value.extent()).range()).is_some_and(|it| it.contains('/'))
        {
            let value = self.record_value(value);
            self.builder().returns(value);
        }
    }
}

fn write<'t>(front: &mut impl FrontEnd<'t>, token: Span, target: Expr) {
    let (token, target) = (front.locate(token), front.builder().add(target));
    if let Some(word) = front.text().get(token.range()).filter(|word| !word.is_empty()) {
        front.builder().refer(word, token.start, Role::Write, target, None);
    }
}
