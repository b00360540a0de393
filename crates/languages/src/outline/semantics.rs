//! The rules of a language whose uses are matched by name.

use std::sync::Arc;

use crowfly_facts::Reference;
use crowfly_resolve::semantics::{
    CallRules, Doubt, Evaluator, Meaning, MemberLookup, NameLookup, Overriding, Reach, SymbolIdentity,
    TypeRules,
};
use crowfly_resolve::{Evidence, FileId, Symbol};

pub(super) struct ByName;

impl SymbolIdentity<'_> for ByName {}
impl MemberLookup<'_> for ByName {}
impl TypeRules<'_> for ByName {}
impl CallRules<'_> for ByName {}
impl Overriding<'_> for ByName {}

impl<'p> NameLookup<'p> for ByName {
    /// Only a variable in scope is proven. Not even a name that the project lacks is proven a library's.
    fn refine(
        &self,
        _cx: &Evaluator<'_, 'p>,
        _file: FileId,
        _reference: &Reference,
        meaning: Meaning<'p>,
    ) -> Meaning<'p> {
        if meaning.first().is_some() { meaning } else { Meaning { evidence: Evidence::Guessed, ..meaning } }
    }

    fn candidates(&self, cx: &Evaluator<'_, 'p>, doubt: Doubt<'_, 'p>) -> Option<Arc<[Symbol]>> {
        cx.plain_candidates(Doubt { reach: Reach::Unlimited, ..doubt })
    }
}
