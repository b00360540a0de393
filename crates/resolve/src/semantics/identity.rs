//! The seam for what makes one symbol.

use std::rc::Rc;

use crowfly_facts::Definition;

use crate::Symbol;
use crate::context::{Evaluator, Types};

/// Which declarations are places of one symbol. The default joins those of one name in one scope.
pub trait SymbolIdentity<'p> {
    /// Every place of a symbol. The first identifies it.
    fn places(&self, cx: &Evaluator<'_, 'p>, symbol: Symbol) -> Vec<Symbol> {
        cx.plain_places(symbol)
    }

    /// Whether a definition is a symbol apart from its namesakes in its scope.
    fn stands_alone(&self, _definition: &Definition) -> bool {
        false
    }

    /// All parts of a symbol that is written in several, ascending. Each part adds members.
    fn parts(&self, _cx: &Types<'_, 'p>, _symbol: Symbol) -> Option<Rc<[Symbol]>> {
        None
    }

    /// The place of a member that lookups find, if `member` is a definition outside its type.
    fn declaration(&self, _cx: &Evaluator<'_, 'p>, member: Symbol) -> Symbol {
        member
    }

    /// The definitions that a lookup should give instead of a mere declaration.
    fn definitions(&self, _cx: &Evaluator<'_, 'p>, _declaration: Symbol) -> Option<Vec<Symbol>> {
        None
    }
}
