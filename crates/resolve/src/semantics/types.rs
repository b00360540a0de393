//! The seam for types.

use std::rc::Rc;

use crate::context::{Evaluator, Program, Types};
use crate::meaning::Defined;
use crate::types::assignability::Assignable;
use crate::types::{Bindings, Foreign, Site, Type};
use crate::{FileId, Symbol};

/// The types of expressions and symbols, and how types relate.
pub trait TypeRules<'p> {
    /// The type of the value at `site`.
    fn value(&self, cx: &Evaluator<'_, 'p>, site: Site) -> Type<'p> {
        cx.plain_value(site)
    }

    /// The type that the expression at `site` spells.
    fn annotation(&self, cx: &Evaluator<'_, 'p>, site: Site) -> Type<'p> {
        cx.plain_annotation(site)
    }

    /// The type of a symbol that is read as a value.
    fn symbol_value(&self, cx: &Evaluator<'_, 'p>, defined: &Defined<'p>) -> Type<'p> {
        cx.plain_symbol_value(defined)
    }

    /// The type that a symbol stands for, if that is not the one that it declares.
    fn symbol_type(&self, _cx: &Evaluator<'_, 'p>, _symbol: Symbol) -> Option<Type<'p>> {
        None
    }

    /// What a library's generic type is with the type arguments at `applied`, if it is not opaque.
    fn foreign_generic(
        &self,
        _cx: &Types<'_, 'p>,
        _foreign: Foreign<'p>,
        _applied: Site,
    ) -> Option<Type<'p>> {
        None
    }

    /// Works out a [`Type::Deferred`] that the language's [`Self::annotation`] made.
    fn apply_operator(&self, _cx: &Types<'_, 'p>, _site: Site, _bindings: &Bindings<'p>) -> Type<'p> {
        Type::Unknown
    }

    /// The type that a call proves its first argument to have, if it calls a type guard.
    fn guarded_type(&self, cx: &Evaluator<'_, 'p>, call: Site) -> Option<Type<'p>> {
        cx.plain_guarded_type(call)
    }

    /// What custom says that a variable or member of this name holds. Only estimates use it.
    fn suggested_by_name(&self, _cx: &Evaluator<'_, 'p>, _file: FileId, _name: &str) -> Option<Type<'p>> {
        None
    }

    /// What a variable holds once `value` is assigned to it. `declared` is the part of its declared
    /// type that takes the value.
    fn assigned(&self, _cx: &Types<'_, 'p>, _value: &Type<'p>, declared: Type<'p>) -> Type<'p> {
        declared
    }

    /// The type parameters of a definition that lists none.
    fn implied_type_parameters(&self, _cx: &Evaluator<'_, 'p>, _symbol: Symbol) -> Option<Rc<[Symbol]>> {
        None
    }

    /// Whether a definition may mention a type parameter, and so carries its binding along.
    fn captures(&self, cx: &Program<'_, 'p>, symbol: Symbol, parameter: Symbol) -> bool {
        cx.is_in_scope_of(symbol, parameter)
    }

    /// The same for a [`Type::Deferred`] in the parameter's file.
    fn operator_captures(&self, _cx: &Program<'_, 'p>, _operator: Site, _parameter: Symbol) -> bool {
        true
    }

    /// Whether a value of type `actual` can be given where `declared` is wanted. Both are expanded.
    fn assignable(&self, cx: &Evaluator<'_, 'p>, actual: &Type<'p>, declared: &Type<'p>) -> Assignable {
        cx.plain_assignable(actual, declared)
    }

    /// Whether two expanded types count as one in a method's signature.
    fn is_same_type(&self, cx: &Types<'_, 'p>, ours: &Type<'p>, theirs: &Type<'p>) -> bool {
        cx.is_plainly_same_type(ours, theirs)
    }
}
