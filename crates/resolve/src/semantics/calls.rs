//! The seam for calls.

use crate::calls::overloads::{FirstMatch, MostSpecific, Overloading};
use std::rc::Rc;

use crowfly_facts::Flags;

use crate::Symbol;
use crate::calls::Callee;
use crate::calls::overloads::Call;
use crate::context::{Evaluator, Program, Types};
use crate::meaning::Access;
use crate::types::assignability::Assignable;
use crate::types::{Signature, Site, Type};

/// Which function a call runs.
pub trait CallRules<'p> {
    /// The type that a function asks of the object that it is called on, if it can say so apart from its class.
    fn expected_receiver(&self, _cx: &Evaluator<'_, 'p>, _callee: &Type<'p>) -> Type<'p> {
        Type::Unknown
    }

    /// What a call runs, for each arm of its callee.
    fn callees(&self, cx: &Evaluator<'_, 'p>, call: Site) -> Rc<[Callee<'p>]> {
        cx.plain_callees(call)
    }

    /// Whether a member that holds data is read by calling it, so that such a call gives the data.
    fn reads_by_calling(&self) -> bool {
        false
    }

    /// The overloads that a call may run. Answer with [`Overloading::resolve`].
    fn choose_overloads(
        &self,
        cx: &Types<'_, 'p>,
        all: Vec<Signature<'p>>,
        call: Call<'_, 'p>,
    ) -> Vec<Signature<'p>> {
        if cx.dialect.dynamic {
            FirstMatch { cx }.resolve(all, call)
        } else {
            MostSpecific { cx }.resolve(all, call)
        }
    }

    /// Whether any of the overloads takes the call. If none does, a library's base may have one that does.
    fn accepts(&self, _cx: &Types<'_, 'p>, _overloads: &[Signature<'p>], _call: Call<'_, 'p>) -> bool {
        true
    }

    /// Whether a value can be passed as `declared`, by every conversion that the language makes unasked.
    /// A no says that the code is wrong. `value` is its expression, if it has one.
    fn passes(
        &self,
        cx: &Evaluator<'_, 'p>,
        _value: Option<Site>,
        actual: &Type<'p>,
        declared: &Type<'p>,
    ) -> Assignable {
        cx.assignable(actual, declared)
    }

    /// The overloads with the type arguments that are written at `applied`.
    fn instantiate(
        &self,
        cx: &Types<'_, 'p>,
        overloads: &[Signature<'p>],
        applied: Site,
    ) -> Rc<[Signature<'p>]> {
        cx.plain_instantiation(overloads, applied)
    }

    /// Whether a function that is reached this way has its receiver already, or needs none.
    fn is_bound(&self, cx: &Program<'_, 'p>, function: Symbol, access: Access) -> bool {
        access == Access::Instance || cx.has_flag(function, Flags::STATIC)
    }

    /// Whether a method's receiver parameter takes the class, rather than an instance.
    fn receives_class(&self, cx: &Program<'_, 'p>, method: Symbol) -> bool {
        cx.has_flag(method, Flags::STATIC)
    }

    /// The signatures that a function must have to be passed as a type that cannot be called.
    fn callback_signatures(&self, _cx: &Types<'_, 'p>, _expected: &Type<'p>) -> Vec<Signature<'p>> {
        Vec::new()
    }
}
