//! Choosing among C++ overloads that differ only in constness, or in taking a temporary: the last
//! rules of `[over.ics.rank]`.

use super::conversions::pointee;
use crowfly_facts::{Expr, Flags, Kind, ScopeId};
use crowfly_resolve::semantics::{Callee, Evaluator, Signature, Site, Type, prefer};
use crowfly_resolve::{Symbol, narrow_context};

/// How many arguments of a call are looked at.
const MAX_ARGUMENTS: usize = 16;

pub(super) struct Qualifiers<'e, 'p> {
    pub(super) cx: &'e Evaluator<'e, 'p>,
}

narrow_context!(Qualifiers: Evaluator);

impl<'p> Qualifiers<'_, 'p> {
    /// Narrows signatures that the types of a call's arguments could not tell apart.
    pub(super) fn by_qualifiers(&self, mut rivals: Vec<Signature<'p>>, call: Site) -> Vec<Signature<'p>> {
        let Expr::Call { callee, arguments } = self.expression(call) else {
            return rivals;
        };
        let differ = |rivals: &[Signature], flag, of: &dyn Fn(&Signature) -> Option<Symbol>| {
            let has = |it| of(it).map(|it| self.has_flag(it, flag));
            rivals.iter().any(|it| has(it) != has(&rivals[0]))
        };
        let are_alike = rivals.iter().all(|it| self.has_same_parameters(it, &rivals[0]));
        if !are_alike {
            return rivals;
        }
        // A stub's overloads give the same types, so which is meant makes no difference.
        if self.is_stub(rivals[0].symbol) {
            rivals.truncate(1);
        }
        if differ(&rivals, Flags::READ_ONLY_RECEIVER, &|it| Some(it.symbol))
            && let Some(is_read_only) = self.has_read_only_receiver(call.with(callee))
        {
            prefer(&mut rivals, |it| self.has_flag(it.symbol, Flags::READ_ONLY_RECEIVER) == is_read_only);
        }
        for (position, argument) in self.facts(call.file)[arguments].iter().enumerate().take(MAX_ARGUMENTS) {
            let parameter = |it: &Signature| {
                let facts = self.facts(it.symbol.file);
                facts[facts[it.symbol.id].parameters].get(position).map(|&id| it.symbol.with(id))
            };
            let value = call.with(argument.value);
            let test = |flag| {
                if flag == Flags::TEMPORARY { self.is_temporary(value) } else { self.is_read_only(value) }
            };
            for flag in [Flags::TEMPORARY, Flags::READ_ONLY] {
                if differ(&rivals, flag, &parameter)
                    && let Some(holds) = test(flag)
                {
                    prefer(&mut rivals, |it| {
                        parameter(it).is_some_and(|it| self.has_flag(it, flag) == holds)
                    });
                }
            }
        }
        rivals
    }

    fn is_temporary(&self, value: Site) -> Option<bool> {
        match self.expression(value) {
            Expr::Name { .. } | Expr::Member { .. } => Some(false),
            Expr::Literal { .. } | Expr::Builtin(_) => Some(true),
            Expr::Call { callee, .. } => {
                let callee = self.meaning(value.with(callee)).first()?;
                match self.definition(callee) {
                    it if it.kind.is_class() || it.flags.contains(Flags::TEMPORARY) => Some(true),
                    it => it.flags.contains(Flags::READ_ONLY).then_some(false),
                }
            }
            _ => None,
        }
    }

    fn has_read_only_receiver(&self, callee: Site) -> Option<bool> {
        match self.expression(callee) {
            Expr::Name { scope, .. } => Some(self.is_in_read_only_method(callee, scope)),
            Expr::Member { base, .. } if matches!(self.value(callee.with(base)), Type::Class(_)) => {
                self.has_read_only_receiver(callee.with(base))
            }
            Expr::Member { base, .. } => self.is_read_only(callee.with(base)),
            Expr::Apply { base, .. } => self.has_read_only_receiver(callee.with(base)),
            _ => None,
        }
    }

    fn is_in_read_only_method(&self, site: Site, scope: ScopeId) -> bool {
        let facts = self.facts(site.file);
        facts
            .scope_chain(scope)
            .filter_map(|it| facts[it].owner)
            .any(|id| facts[id].flags.contains(Flags::READ_ONLY_RECEIVER))
    }

    /// Whether a value, or what it points at, is read-only; none if that cannot be told.
    fn is_read_only(&self, value: Site) -> Option<bool> {
        self.nested(|| match self.expression(value) {
            Expr::Name { .. } | Expr::Member { .. } | Expr::Definition(_) => {
                self.is_variable_read_only(value)
            }
            Expr::Builtin(_) => Some(true),
            Expr::Call { callee, .. } => self.is_result_read_only(value, value.with(callee)),
            _ => None,
        })?
    }

    fn is_variable_read_only(&self, site: Site) -> Option<bool> {
        let variable = self.meaning(site).first()?;
        let definition = self.definition(variable);
        let is_pointer = || pointee(self, &self.value(site)).is_some();
        match (definition.declared, definition.value) {
            _ if definition.flags.contains(Flags::READ_ONLY) => Some(true),
            (Some(declared), _) if matches!(self.annotation(variable.site(declared)), Type::Alias(it, _) if self.has_flag(it, Flags::READ_ONLY)) => {
                Some(true)
            }
            (None, Some(value)) => self.is_read_only(variable.site(value)).filter(|&it| !it || is_pointer()),
            _ if definition.kind == Kind::Field
                && !is_pointer()
                && !definition.flags.contains(Flags::STATIC) =>
            {
                self.has_read_only_receiver(site)
            }
            _ => Some(false),
        }
    }

    fn is_result_read_only(&self, call: Site, callee: Site) -> Option<bool> {
        let callees = self.callees(call);
        let [Callee::Known(signatures)] = &callees[..] else { return None };
        let [only] = &signatures[..] else { return None };
        match self.expression(callee) {
            _ if !self.is_stub(only.symbol) => Some(self.has_flag(only.symbol, Flags::READ_ONLY)),
            Expr::Member { base, .. } if pointee(self, &self.value(callee.with(base))).is_some() => {
                self.is_read_only(callee.with(base))
            }
            // A method that is `const` itself, as a smart pointer's are, passes no constness on.
            Expr::Member { .. } if self.has_flag(only.symbol, Flags::READ_ONLY_RECEIVER) => {
                Some(self.has_flag(only.symbol, Flags::READ_ONLY))
            }
            Expr::Member { base, .. } => self.is_read_only(callee.with(base)),
            _ => None,
        }
    }
}
