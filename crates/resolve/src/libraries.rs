//! Finding a library's symbol by its name. No key leads to one, so the search starts from the code that uses it.

use crowfly_facts::{ExprId, Namespaces};

use crate::meaning::{Defined, Hit};
use crate::types::Site;
use crate::{FileId, Resolver, Symbol};

impl<'p> Resolver<'p> {
    /// What `name` would mean after an expression of `file` and a dot. Internal.
    #[doc(hidden)]
    pub fn member_after(&self, file: FileId, expression: ExprId, name: &'p str) -> Vec<Symbol> {
        let found = self.state.evaluator(file).and_then(|cx| {
            let member = || cx.member(&cx.value(Site { file, id: expression }), name, Namespaces::all());
            cx.ask(|| member().places().collect())
        });
        found.unwrap_or_default()
    }

    /// The same after a type, whoever declares the member. Internal.
    #[doc(hidden)]
    pub fn member_in(&self, owner: Symbol, name: &'p str) -> Vec<Symbol> {
        let found = self.state.evaluator(owner.file).and_then(|cx| {
            let value = || cx.value_of(&Hit::Defined(Defined::plain([owner])).into());
            cx.ask(|| cx.member(&value(), name, Namespaces::all()).places().collect())
        });
        found.unwrap_or_default()
    }
}
