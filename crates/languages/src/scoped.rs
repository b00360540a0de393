//! Lowering within a scope.

use crowfly_facts::{Builder, DefId, ScopeKind};

/// A front end whose steps need the whole of it, so that the builder cannot run them itself.
pub(crate) trait Scoped: Sized {
    fn builder(&mut self) -> &mut Builder;

    /// Runs `step` in a new scope.
    fn within<T>(&mut self, kind: ScopeKind, owner: Option<DefId>, step: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.builder().scope;
        self.builder().enter(kind, owner);
        let result = step(self);
        self.builder().scope = outer;
        result
    }
}
