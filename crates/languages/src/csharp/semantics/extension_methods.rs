//! C#'s extension method invocations (§12.8.10.3): static methods that are called as if they were
//! members of their first argument. The nearest scope that imports an applicable one wins.

use super::applicability::{is_passed_as_declared, takes_type_arguments};
use super::conversions::Conversions;
use super::overloads::BetterFunctionMember;
use crate::visibility::Visibility;
use crowfly_facts::{Expr, ExprId, FileFacts, Flags, NameId, Namespaces, ScopeId};
use crowfly_resolve::semantics::{
    Argument, Assignable, Callee, Defined, Evaluator, Hit, Invocation, Meaning, Memo, Overloading, Program,
    Signature, Site, Slot, Type, prefer,
};
use crowfly_resolve::{Evidence, FileId, Symbol, narrow_context};

/// The extension methods that a call runs one of.
#[derive(Clone, Debug)]
pub(super) struct ExtensionCall<'p> {
    signatures: Vec<Signature<'p>>,
    /// Unless proven, the receiver may not suit them, and a library's method may be meant.
    evidence: Evidence,
}

impl<'p> ExtensionCall<'p> {
    pub(super) fn callee(self) -> Callee<'p> {
        if self.evidence == Evidence::Proven {
            Callee::Known(self.signatures)
        } else {
            Callee::Opaque(Type::Unknown)
        }
    }

    pub(super) fn meaning(self) -> Meaning<'p> {
        let hits = self.signatures.iter().map(|it| Hit::Defined(Defined::plain([it.symbol])));
        Meaning { evidence: self.evidence, ..Meaning::rivals(hits) }
    }
}

#[derive(Default)]
pub(super) struct ExtensionMemos<'p> {
    calls: Memo<Site, Option<ExtensionCall<'p>>>,
    imported: Memo<(FileId, ScopeId, NameId, Namespaces), Meaning<'p>>,
}

/// Looks for the extension method that one call runs.
pub(super) struct ExtensionMethods<'e, 'p> {
    pub(super) cx: &'e Evaluator<'e, 'p>,
    pub(super) call: Site,
    pub(super) memos: &'e ExtensionMemos<'p>,
    pub(super) overloading: BetterFunctionMember<'e, 'p>,
}

narrow_context!(ExtensionMethods: Evaluator);

pub(super) fn is_extension_method(cx: &Program<'_, '_>, symbol: Symbol) -> bool {
    cx.definition(symbol).namespaces.intersects(Namespaces::EXTENSION.in_any_build())
        && has_receiver(cx, symbol)
}

/// Whether its first parameter takes what stands before the dot.
pub(super) fn has_receiver(cx: &Program<'_, '_>, symbol: Symbol) -> bool {
    let first = cx.facts(symbol.file)[cx.definition(symbol).parameters].first();
    first.is_some_and(|&id| cx.has_flag(symbol.with(id), Flags::RECEIVER))
}

impl<'p> ExtensionMethods<'_, 'p> {
    /// None if a member of the receiver suits the call, or no extension method does.
    pub(super) fn chosen(&self) -> Option<ExtensionCall<'p>> {
        let call = self.call;
        let facts = self.facts(call.file);
        let Expr::Call { callee, .. } = facts[call.id] else { return None };
        let (member, scope) = extensible(facts, callee)?;
        let Expr::Member { base, name, namespaces } = facts[member] else { return None };
        let namespaces = if namespaces.intersects(Namespaces::DORMANT) {
            Namespaces::EXTENSION.in_any_build()
        } else {
            Namespaces::EXTENSION
        };
        let choose = || {
            let importing = facts.scope_chain(scope).filter(|&it| facts.globs_of(it).next().is_some());
            let groups = importing.map(|it| self.imported_extensions(call.file, it, name, namespaces));
            let mut groups = groups.filter(Meaning::is_found).peekable();
            groups.peek()?;
            let receiver = self.expand(&self.value(call.with(base)));
            let is_value = !matches!(receiver, Type::Class(_) | Type::Module(..)) && !receiver.is_vague();
            if !is_value || self.has_suitable_member(call.with(callee)) {
                return None;
            }
            groups.find_map(|group| self.choose_extension(call.with(callee), &receiver, &group))
        };
        self.memoise(&self.memos.calls, call, || None, choose)
    }

    fn imported_extensions(
        &self,
        file: FileId,
        scope: ScopeId,
        name: NameId,
        namespaces: Namespaces,
    ) -> Meaning<'p> {
        self.memoise(&self.memos.imported, (file, scope, name, namespaces), Meaning::default, || {
            let facts = self.facts(file);
            let sources = facts.globs_of(scope).map(|glob| self.value(Site { file, id: glob.source }));
            let mut found: Meaning = sources.map(|it| self.member(&it, &facts[name], namespaces)).collect();
            found
                .hits
                .retain(|hit| matches!(hit, Hit::Defined(it) if is_extension_method(self, it.symbol())));
            found
        })
    }

    fn has_suitable_member(&self, callee: Site) -> bool {
        let mut members = self.signatures_of(&self.value(callee), Invocation::Call);
        members.retain(|it| takes_type_arguments(self, it, callee));
        !members.is_empty() && !self.overloading.best(&members, &self.arguments(self.call)).is_empty()
    }

    fn choose_extension(
        &self,
        callee: Site,
        receiver: &Type<'p>,
        group: &Meaning<'p>,
    ) -> Option<ExtensionCall<'p>> {
        let mut methods = self.value_of(group);
        if matches!(self.expression(callee), Expr::Apply { .. }) {
            methods = self.applied_value(callee, &methods);
        }
        let receives = |it: &Signature<'p>| {
            let declared =
                self.parameter_at(it, 0).map(|first| self.parameter_type(first, &self.call_bindings(it)));
            declared.map_or(Assignable::No, |declared| {
                Conversions { cx: self }.converts_by_standard(receiver, &declared)
            })
        };
        let mut signatures = self.signatures_of(&methods, Invocation::Call);
        signatures.retain(|it| receives(it) > Assignable::No);
        if signatures.is_empty() {
            return None;
        }
        prefer(&mut signatures, |it| is_passed_as_declared(self, self.parameters(it).skip(1), self.call));
        let shifted = self.arguments(self.call).into_iter().map(|it| match it.slot {
            Slot::Position(position) => Argument { slot: Slot::Position(position + 1), ..it },
            _ => it,
        });
        let first = Argument { slot: Slot::Position(0), value: receiver.clone() };
        let best = self.overloading.best(&signatures, &Vec::from_iter([first].into_iter().chain(shifted)));
        // A stub's method only lends the call its types.
        let is_proven = best.iter().all(|it| receives(it) == Assignable::Yes || self.is_stub(it.symbol));
        let visibility =
            |it: &Signature| self.overloading.rules.visibility(self.project, callee.file, it.symbol);
        let is_proven = is_proven && best.iter().all(|it| visibility(it) != Visibility::Doubtful);
        let evidence = if is_proven { Evidence::Proven } else { Evidence::Inferred };
        let bound = |it: Signature<'p>| {
            let bindings = it.bindings.and(self.member_of(it.symbol).map(|owner| (owner, receiver.clone())));
            Signature { bindings, is_bound: true, ..it }
        };
        (!best.is_empty())
            .then(|| ExtensionCall { signatures: best.into_iter().map(bound).collect(), evidence })
    }
}

/// The member and the scope of a callee, with or without type arguments.
fn extensible(facts: &FileFacts, callee: ExprId) -> Option<(ExprId, ScopeId)> {
    let callee = if let Expr::Apply { base, .. } = facts[callee] { base } else { callee };
    if let Expr::Extensible { member, scope } = facts[callee] { Some((member, scope)) } else { None }
}
