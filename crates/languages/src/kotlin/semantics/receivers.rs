//! What is in sight of a bare name: locals, and the implicit receivers. §11.1.

use std::rc::Rc;

use crowfly_facts::{DefId, Expr, Flags, ScopeId, ScopeKind};
use crowfly_resolve::semantics::{Bindings, Defined, Signature, Site, Type};
use crowfly_resolve::{FileId, Symbol};

use super::subtyping::opaque;
use super::tower::Query;
use super::{Kotlin, receiver_of, value_parameters};
use crate::kotlin::{CAST_THIS, NO_THIS, THIS};

/// No real code has more receivers around it, and each may be tried with each other.
const MAX_RECEIVERS: usize = 64;
/// Nor is it in more scopes. A lambda's receiver depends on all those outside it, so deeper ones are not worked out.
const MAX_SCOPES: usize = 256;

#[derive(Clone)]
pub(super) struct Receiver<'p> {
    pub(super) value: Type<'p>,
    pub(super) kind: ReceiverKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ReceiverKind {
    /// What `this` may be.
    Instance,
    /// A companion or an object around the name.
    Object,
    /// A class, for its static members.
    Static,
    /// A lambda that is given to a library without facts, and so may have a receiver or not.
    Unseen,
}

impl<'p> Kotlin<'_, 'p> {
    /// The locals of a name, a list for each scope that has some, innermost first.
    pub(super) fn locals(&self, query: &Query<'p>) -> Vec<Vec<Defined<'p>>> {
        let (facts, file) = (self.facts(query.site.file), query.site.file);
        let Some(name) = facts.find_name(query.name) else { return Vec::new() };
        let blocks = facts
            .scope_chain(query.scope)
            .filter(|&it| matches!(facts[it].kind, ScopeKind::Block | ScopeKind::Header));
        let in_block = |scope| {
            let mut ids = self.visible(query.site, scope, name, query.namespaces).to_vec();
            ids.retain(|&id| !self.is_absent(Symbol { file, id }));
            // A property of the primary constructor is also its parameter.
            let properties =
                facts.named_in(scope, name).iter().filter(|&&id| facts[id].namespaces.is_empty());
            ids.extend(properties.filter_map(|&id| facts[id].stands_for));
            Vec::from_iter(ids.into_iter().map(|id| Defined::plain([Symbol { file, id }])))
        };
        blocks.map(in_block).filter(|it| !it.is_empty()).collect()
    }

    /// Whether it is the `it` of a lambda that has no parameter.
    fn is_absent(&self, local: Symbol) -> bool {
        self.expected_of_it(local)
            .and_then(|it| self.function_of(&it))
            .is_some_and(|it| value_parameters(self, it.symbol).len() == 0)
    }

    /// The type that is expected of the lambda whose `it` this is.
    pub(super) fn expected_of_it(&self, local: Symbol) -> Option<Type<'p>> {
        let definition = self.definition(local);
        let value =
            definition.value.filter(|_| definition.flags.contains(Flags::UNSPELLED | Flags::OPTIONAL))?;
        let Expr::ParameterType { function, .. } = self.expression(local.site(value)) else { return None };
        Some(self.value(local.site(function)))
    }

    /// The signature that a lambda must have to be passed as `expected`.
    pub(super) fn function_of(&self, expected: &Type<'p>) -> Option<Signature<'p>> {
        self.callback_signatures(expected).into_iter().next()
    }

    /// The receiver that a lambda has if `expected` is expected of it.
    pub(super) fn lambda_receiver(&self, expected: &Type<'p>) -> Option<Receiver<'p>> {
        let unseen = |carries| Some(Receiver { value: opaque("", carries), kind: ReceiverKind::Unseen });
        match expected {
            Type::Foreign(foreign) => unseen(foreign.carries),
            Type::Unknown | Type::Never => unseen(true),
            _ => {
                let function = self.function_of(expected)?;
                let declared = self.parameter_type(receiver_of(self, function.symbol)?, &function.bindings);
                Some(Receiver { value: self.forget_variables(&declared), kind: ReceiverKind::Instance })
            }
        }
    }

    /// The receivers around a scope, innermost first.
    pub(super) fn receivers(&self, file: FileId, scope: ScopeId) -> Rc<[Receiver<'p>]> {
        let facts = self.facts(file);
        let named = |scope, name| facts.find_name(name).map_or(&[][..], |it| facts.named_in(scope, it));
        self.memoise(&self.own.receivers, (file, scope), Rc::default, || {
            if facts.scope_chain(scope).nth(MAX_SCOPES).is_some() {
                return Rc::from([Receiver { value: Type::Unknown, kind: ReceiverKind::Instance }]);
            }
            let (mut all, mut is_nested, mut is_early) = (Vec::new(), false, false);
            for scope in facts.scope_chain(scope) {
                if all.len() > MAX_RECEIVERS {
                    all.push(Receiver { value: Type::Unknown, kind: ReceiverKind::Instance });
                    break;
                }
                if let (ScopeKind::Members, Some(id)) = (facts[scope].kind, facts[scope].owner) {
                    self.add_class(&mut all, Symbol { file, id }, !is_nested && !is_early);
                    (is_nested, is_early) = (is_nested || facts[id].flags.contains(Flags::STATIC), false);
                } else if facts[scope].kind == ScopeKind::Block {
                    is_early |= !named(scope, NO_THIS).is_empty();
                    let defined = named(scope, CAST_THIS).iter().chain(named(scope, THIS));
                    all.extend(defined.filter_map(|&id| self.declared_receiver(file, id)));
                }
            }
            all.into()
        })
    }

    fn declared_receiver(&self, file: FileId, id: DefId) -> Option<Receiver<'p>> {
        let facts = self.facts(file);
        match facts[id].value.map(|it| facts[it]) {
            Some(Expr::Member { base, .. }) => self.lambda_receiver(&self.value(Site { file, id: base })),
            _ => {
                let value = self.plain_symbol_value(&Defined::plain([Symbol { file, id }]));
                Some(Receiver { value, kind: ReceiverKind::Instance })
            }
        }
    }

    fn add_class(&self, all: &mut Vec<Receiver<'p>>, class: Symbol, has_instance: bool) {
        let own = self.self_type(class);
        if self.has_flag(class, Flags::SINGLETON) {
            all.push(Receiver { value: own.clone(), kind: ReceiverKind::Object });
        } else if has_instance {
            all.push(Receiver { value: own.clone(), kind: ReceiverKind::Instance });
        }
        all.push(Receiver { value: own, kind: ReceiverKind::Static });
        let mut companions =
            Vec::from_iter(self.superclasses(class).into_iter().filter_map(|it| self.companion(it)));
        companions.dedup_by_key(|it| self.first_part(*it));
        let receiver =
            |it| Receiver { value: Type::Instance(it, Bindings::default()), kind: ReceiverKind::Object };
        all.extend(companions.into_iter().map(receiver));
    }

    /// What `this` is in a scope. A library's lambda may have taken it over.
    pub(super) fn this(&self, file: FileId, scope: ScopeId) -> Type<'p> {
        match self.receivers(file, scope).iter().find(|it| it.kind != ReceiverKind::Static) {
            Some(Receiver { value, kind }) if *kind != ReceiverKind::Unseen => value.clone(),
            _ => Type::Unknown,
        }
    }
}
