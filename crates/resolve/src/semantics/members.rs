//! The seam for members.

use crowfly_facts::Namespaces;

use crate::Symbol;
use crate::context::{Evaluator, Program, Types};
use crate::meaning::{Defined, Meaning};
use crate::members::MemberQuery;
use crate::members::mro::bases_last;
use crate::members::mro::{Ancestor, Mro};
use crate::types::{Bindings, Type};

/// Where a type gets its members from. The default is inheritance, in which the nearest one wins.
pub trait MemberLookup<'p> {
    /// What a member of `instance` is, if the language does not search its MRO for that.
    fn own_search(
        &self,
        _cx: &Evaluator<'_, 'p>,
        _instance: &Type<'p>,
        _query: MemberQuery<'_, 'p>,
    ) -> Option<Meaning<'p>> {
        None
    }

    /// The namespaces that a name after a dot may be in, where nothing is known of the receiver.
    fn after_dot(&self) -> Namespaces {
        Namespaces::all()
    }

    /// Puts what a type inherits in the order of search, each holder once. It comes base by base,
    /// each base followed by its own ancestors.
    fn linearize(
        &self,
        _cx: &Types<'_, 'p>,
        _class: Symbol,
        inherited: Vec<Ancestor<'p>>,
    ) -> Vec<Ancestor<'p>> {
        bases_last(inherited)
    }

    /// Whether the members of one ancestor among `all` count as the type's own.
    fn inherits_members(
        &self,
        _cx: &Program<'_, 'p>,
        _ancestor: &Ancestor<'p>,
        _all: &[Ancestor<'p>],
    ) -> bool {
        true
    }

    /// Whether a class without a constructor of its own is built by an inherited one.
    fn inherits_constructors(&self, cx: &Evaluator<'_, 'p>, _class: Symbol) -> bool {
        !cx.dialect.overloads_are_symbols
    }

    /// What `Self` is in the members of an ancestor that has `bindings`, when reached through `receiver`.
    fn self_in(&self, _ancestor: &Ancestor<'p>, _bindings: &Bindings<'p>, receiver: &Type<'p>) -> Type<'p> {
        receiver.clone()
    }

    /// Whether the members of `holder` compete with their namesakes in the type's other holders, as
    /// overloads do.
    fn has_rival_members(&self, _cx: &Program<'_, 'p>, _holder: Symbol) -> bool {
        false
    }

    /// Whether a member that was found cannot be reached that way, so that it hides no inherited one.
    fn is_out_of_reach(&self, _cx: &Program<'_, 'p>, _member: &Defined<'p>) -> bool {
        false
    }

    /// Whether an inherited member is what is meant, although the type has a `nearer` one.
    fn prefers_inherited(
        &self,
        _cx: &Program<'_, 'p>,
        _inherited: &Defined<'p>,
        _nearer: &Defined<'p>,
    ) -> bool {
        false
    }

    /// A member that `subject` has although none of its ancestors declares it.
    fn implied_member(
        &self,
        _cx: &Types<'_, 'p>,
        _subject: &Type<'p>,
        _query: MemberQuery<'_, 'p>,
    ) -> Option<Meaning<'p>> {
        None
    }

    /// What a member is that no search has found, if `subject` may have some that its facts do not show.
    fn unseen_member(
        &self,
        _cx: &Types<'_, 'p>,
        _subject: &Type<'p>,
        _query: MemberQuery<'_, 'p>,
    ) -> Option<Meaning<'p>> {
        None
    }

    /// The bindings of a base that `subject` has although its MRO lacks it.
    fn implied_base(&self, _cx: &Types<'_, 'p>, _subject: &Type<'p>, _base: Symbol) -> Option<Bindings<'p>> {
        None
    }

    /// Whether a library may have given `class` a member that its MRO lacks.
    fn may_have_foreign_members(&self, _cx: &Program<'_, 'p>, _class: Symbol, mro: &Mro<'p>) -> bool {
        mro.has_foreign_base
    }
}
