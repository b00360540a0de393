//! Static methods that are called as if they were members of their first argument.

use crowfly_facts::{Expr, ExprId, FileFacts, NameId, ScopeId, Spaces};

use crate::calls::{Callee, Passed, Slot};
use crate::evaluator::Evaluator;
use crate::meaning::{Defined, Hit, Meaning};
use crate::overloads::{Fit, prefer};
use crate::types::{Signature, Site, Type};
use crate::{FileId, Symbol};

/// The extension methods that a call runs one of.
#[derive(Clone, Debug)]
pub(crate) struct ExtensionCall<'p> {
    signatures: Vec<Signature<'p>>,
    /// Otherwise the receiver may not suit them, and a library's method may be meant.
    is_proven: bool,
}

impl<'p> ExtensionCall<'p> {
    pub(crate) fn callee(self) -> Callee<'p> {
        if self.is_proven { Callee::Known(self.signatures) } else { Callee::Opaque(Type::Unknown) }
    }
}

impl<'p> Evaluator<'p> {
    pub(crate) fn is_extension_method(&self, symbol: Symbol) -> bool {
        let definition = self.definition(symbol);
        self.dialect.ranking.is_some()
            && definition.kind.is_function()
            && definition.spaces.intersects(Spaces::EXTENSION.in_any_build())
    }

    /// What the name of a call means, if it is an extension method.
    pub(crate) fn extension_meaning(&self, call: Site) -> Option<Meaning<'p>> {
        let ExtensionCall { signatures, is_proven } = self.extension_call(call)?;
        let hits = signatures.iter().map(|it| Hit::Defined(Defined::plain([it.symbol]))).collect();
        Some(Meaning { hits, are_rivals: true, is_optional: !is_proven })
    }

    /// None if a member of the receiver suits the call, or no extension method does.
    pub(crate) fn extension_call(&self, call: Site) -> Option<ExtensionCall<'p>> {
        let facts = self.facts(call.file);
        let Expr::Call { callee, .. } = facts[call.id] else { return None };
        let (member, scope) = extensible(facts, callee)?;
        let Expr::Member { base, name, spaces } = facts[member] else { return None };
        let spaces = if spaces.intersects(Spaces::DORMANT) {
            Spaces::EXTENSION.in_any_build()
        } else {
            Spaces::EXTENSION
        };
        let choose = || {
            let importing = facts.scope_chain(scope).filter(|&it| facts.globs_of(it).next().is_some());
            let groups = importing.map(|it| self.imported_extensions(call.file, it, name, spaces));
            let mut groups = groups.filter(Meaning::is_found).peekable();
            groups.peek()?;
            let receiver = self.expand(&self.value(call.with(base)));
            let is_value = !matches!(receiver, Type::Class(_) | Type::Module(..)) && !receiver.is_vague();
            if !is_value || self.has_suitable_member(call, callee) {
                return None;
            }
            groups.find_map(|group| self.choose_extension(call, callee, &receiver, &group))
        };
        self.memoise(&self.memos.extension_calls, call, || None, choose)
    }

    fn imported_extensions(&self, file: FileId, scope: ScopeId, name: NameId, spaces: Spaces) -> Meaning<'p> {
        self.memoise(&self.memos.extension_methods, (file, scope, name, spaces), Meaning::default, || {
            let facts = self.facts(file);
            let sources = facts.globs_of(scope).map(|glob| self.value(Site { file, id: glob.source }));
            let mut found: Meaning = sources.map(|it| self.member(&it, &facts[name], spaces)).collect();
            found.hits.retain(|hit| matches!(hit, Hit::Defined(_)));
            found
        })
    }

    fn has_suitable_member(&self, call: Site, callee: ExprId) -> bool {
        let mut members = self.signatures_of(&self.value(call.with(callee)), false);
        members.retain(|it| self.takes_type_arguments(it, call.with(callee)));
        !members.is_empty() && !self.best_overloads(members, &self.arguments(call), call.file).is_empty()
    }

    fn choose_extension(
        &self,
        call: Site,
        callee: ExprId,
        receiver: &Type<'p>,
        group: &Meaning<'p>,
    ) -> Option<ExtensionCall<'p>> {
        let mut methods = self.value_of(group);
        if matches!(self.expression(call.with(callee)), Expr::Apply { .. }) {
            methods = self.applied_value(call.with(callee), &methods);
        }
        let receives = |it: &Signature<'p>| {
            let declared =
                self.parameter_at(it, 0).map(|first| self.parameter_type(first, &self.call_bindings(it)));
            declared.map_or(Fit::No, |declared| self.converts_by_standard(receiver, &declared))
        };
        let mut signatures = self.signatures_of(&methods, false);
        signatures.retain(|it| receives(it) > Fit::No);
        if signatures.is_empty() {
            return None;
        }
        prefer(&mut signatures, |it| self.is_passed_as_declared(it, call, 1));
        let shifted = self.arguments(call).into_iter().map(|it| match it.slot {
            Slot::Position(position) => Passed { slot: Slot::Position(position + 1), ..it },
            _ => it,
        });
        let first = Passed { slot: Slot::Position(0), value: receiver.clone() };
        let best =
            self.best_overloads(signatures, &Vec::from_iter([first].into_iter().chain(shifted)), call.file);
        // A prelude's method only lends the call its types.
        let is_proven = best.iter().all(|it| receives(it) == Fit::Yes || self.is_prelude(it.symbol));
        let bound = |it: Signature<'p>| {
            let bindings = it.bindings.and(self.member_of(it.symbol).map(|owner| (owner, receiver.clone())));
            Signature { bindings, is_bound: true, ..it }
        };
        (!best.is_empty())
            .then(|| ExtensionCall { signatures: best.into_iter().map(bound).collect(), is_proven })
    }
}

/// The member and the scope of a callee, with or without type arguments.
fn extensible(facts: &FileFacts, callee: ExprId) -> Option<(ExprId, ScopeId)> {
    let callee = if let Expr::Apply { base, .. } = facts[callee] { base } else { callee };
    if let Expr::Extensible { member, scope } = facts[callee] { Some((member, scope)) } else { None }
}
