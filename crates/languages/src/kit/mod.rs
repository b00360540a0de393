//! What every typed front end is built from.

mod strings;
#[cfg(test)]
mod tests;
mod written;

use crowfly_facts::{Builder, CallSite, DefId, ExprId, List, ScopeKind, Span, Written};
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

    /// Runs `step` in a new scope.
    fn within<T>(&mut self, kind: ScopeKind, owner: Option<DefId>, step: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.builder().scope;
        self.builder().enter(kind, owner);
        let result = step(self);
        self.builder().scope = outer;
        result
    }

    /// Records how arguments are written.
    fn record_items<N: Spelled>(&mut self, items: impl IntoIterator<Item = Item<N>>) -> List<Written> {
        written::items(self, items, 0)
    }

    /// Records how a call is written, once its arguments are lowered.
    fn record_call<N: Spelled>(
        &mut self,
        call: ExprId,
        span: Span,
        items: impl IntoIterator<Item = Item<N>>,
    ) {
        let (span, arguments) = (self.locate(span), self.record_items(items));
        self.builder().call_site(CallSite { expression: call, span, arguments });
    }

    /// Records how the value that a definition is declared with is written.
    fn record_initialiser(&mut self, id: DefId, value: impl Spelled) {
        let value = written::item(self, Item::plain(value), 0);
        self.builder().initialise(id, value);
    }
}
