//! What installed crates may have beyond their facts. Macros and derives give types impls that no file
//! shows, so a type that seems to lack something is as opaque as if it were not installed.

use crowfly_facts::{Flags, Kind, Namespaces};
use crowfly_resolve::semantics::{Foreign, Meaning, MemberQuery, Type, Types};

/// A member that an installed type does not show.
pub(super) fn opaque_member<'p>(
    cx: &Types<'_, 'p>,
    subject: &Type<'p>,
    query: MemberQuery<'_, 'p>,
) -> Option<Meaning<'p>> {
    let &Type::Instance(class, _) = subject else { return None };
    cx.is_installed(class).then(|| {
        let carries = cx.carries_project(subject) || cx.carries_project(query.receiver);
        cx.member(
            &Type::Foreign(Foreign { name: "", is_path: false, carries, is_attribute: false }),
            query.name,
            query.namespaces,
        )
    })
}

/// A method that a macro beside an installed type may give it, which comes before those of what it points at.
pub(super) fn member_from_macro<'p>(
    cx: &Types<'_, 'p>,
    subject: &Type<'p>,
    query: MemberQuery<'_, 'p>,
) -> Option<Meaning<'p>> {
    let &Type::Instance(class, _) = subject else { return None };
    let is_declared = cx.is_installed(class)
        && query.namespaces.contains(Namespaces::METHOD)
        && cx
            .named(class.file, query.name)
            .any(|it| cx.has_flag(it, Flags::TENTATIVE) && cx.definition(it).kind.is_function());
    is_declared.then(|| opaque_member(cx, subject, query))?
}

/// Whether a value may suit a type although no fact says so.
pub(super) fn may_suit<'p>(cx: &Types<'_, 'p>, actual: &Type<'p>, declared: &Type<'p>) -> bool {
    match (actual, declared) {
        (_, &Type::Instance(contract, _)) if cx.is_installed(contract) => {
            cx.definition(contract).kind == Kind::Trait
        }
        (&Type::Instance(class, _), &Type::Instance(contract, _)) => {
            cx.is_installed(class) && cx.is_builtin(contract) && cx.definition(contract).kind == Kind::Trait
        }
        (&Type::Instance(class, _), Type::Foreign(_)) => {
            cx.is_installed(class) || cx.mro(class).ancestors.iter().any(|it| cx.is_installed(it.holder))
        }
        _ => false,
    }
}
