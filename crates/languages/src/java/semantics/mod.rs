//! Java's rules of typing and overloading. Sections are those of the Java Language Specification.

mod conversions;
mod functional;
mod overloads;

use self::overloads::MostSpecificMethod;
use crowfly_resolve::semantics::{
    Assignable, Call, CallRules, Evaluator, MemberLookup, NameLookup, Overloading, Overriding, Signature,
    SymbolIdentity, Type, TypeRules, Types,
};

pub(super) struct JavaSemantics;

impl NameLookup<'_> for JavaSemantics {}
impl SymbolIdentity<'_> for JavaSemantics {}
impl MemberLookup<'_> for JavaSemantics {}
impl Overriding<'_> for JavaSemantics {}

impl<'p> TypeRules<'p> for JavaSemantics {
    fn assignable(&self, cx: &Evaluator<'_, 'p>, actual: &Type<'p>, declared: &Type<'p>) -> Assignable {
        match actual {
            Type::Function(given) => functional::assignable(cx, given, declared),
            _ => conversions::assignable(cx, actual, declared),
        }
    }

    /// §8.4.2: signatures are compared after erasure, which leaves only arrays their element types.
    fn is_same_type(&self, cx: &Types<'_, 'p>, ours: &Type<'p>, theirs: &Type<'p>) -> bool {
        match (ours, theirs) {
            (Type::Instance(left, _), Type::Instance(right, _))
                if left == right && !conversions::is_array(cx, *left) =>
            {
                true
            }
            _ => cx.is_plainly_same_type(ours, theirs),
        }
    }
}

impl<'p> CallRules<'p> for JavaSemantics {
    fn choose_overloads(
        &self,
        cx: &Types<'_, 'p>,
        all: Vec<Signature<'p>>,
        call: Call<'_, 'p>,
    ) -> Vec<Signature<'p>> {
        MostSpecificMethod { cx }.resolve(all, call)
    }

    fn accepts(&self, cx: &Types<'_, 'p>, overloads: &[Signature<'p>], call: Call<'_, 'p>) -> bool {
        let arguments = call.arguments();
        let is_applicable =
            |it| !MostSpecificMethod { cx }.candidates(std::slice::from_ref(it), &arguments).is_empty();
        overloads.iter().any(|it| cx.takes_count(it, &arguments) && is_applicable(it))
    }

    fn callback_signatures(&self, cx: &Types<'_, 'p>, expected: &Type<'p>) -> Vec<Signature<'p>> {
        functional::function_type(cx, expected)
    }
}
