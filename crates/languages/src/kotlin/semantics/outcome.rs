//! From what the tower has found to a meaning, and how surely that is known.

use std::rc::Rc;

use crowfly_facts::Expr;
use crowfly_resolve::semantics::{Assignable, Callee, Foreign, Hit, Meaning, Site, Type, prefer};
use crowfly_resolve::{Evidence, Symbol};

use super::applicability::Misfit;
use super::callables::Candidate;
use super::receivers::{Receiver, ReceiverKind};
use super::subtyping::{opaque, primitive_name};
use super::tower::{Passage, Query, Tower, Usage};
use crate::words::lists;

/// The numbers that arithmetic gives, narrowest first.
const NUMBERS: [&str; 4] = ["int", "long", "float", "double"];

/// What a name means, and what its call runs.
#[derive(Default)]
pub(super) struct Resolved<'p> {
    pub(super) meaning: Meaning<'p>,
    /// Empty if it calls something without a signature.
    pub(super) callees: Rc<[Callee<'p>]>,
}

impl<'p> From<Meaning<'p>> for Resolved<'p> {
    fn from(meaning: Meaning<'p>) -> Self {
        Self { meaning, callees: Rc::default() }
    }
}

impl<'p> Tower<'_, 'p> {
    /// The operators of numbers are too many to declare. The wider operand decides their type.
    pub(super) fn arithmetic(&self) -> Option<Resolved<'p>> {
        let (base, [argument]) = (self.query.base?, self.arguments.as_deref()?) else { return None };
        if !lists("plus minus times div rem", self.query.name) {
            return None;
        }
        let (left, right) =
            (primitive_name(self, &self.value(base))?, primitive_name(self, &self.type_passed(argument))?);
        let widest = NUMBERS.into_iter().rfind(|&it| it == left || it == right).unwrap_or("int");
        let result = self.literal(if left == "char" && right != "char" { left } else { widest }, "");
        Some(Resolved {
            meaning: Hit::Unnamed(opaque("", false)).into(),
            callees: Rc::new([Callee::Opaque(result)]),
        })
    }

    pub(super) fn outcome(mut self) -> Resolved<'p> {
        let mut found = std::mem::take(&mut self.applicable);
        prefer(&mut found, |it| it.evidence > Evidence::Guessed);
        if found.is_empty() {
            return self.without_candidate();
        }
        if !found.iter().any(|it| self.is_ours_named(it)) {
            prefer(&mut found, |it| it.fit.receiver > Assignable::Maybe);
            found.truncate(1);
        }
        let visibility = |it: &Candidate<'p>| it.symbol().map(|it| self.visibility(self.query.site.file, it));
        if found.len() > 1 && found.iter().all(|it| it.fit.worst() > Assignable::Maybe) {
            let best = found.iter().filter_map(visibility).max();
            found.retain(|it| !best.zip(visibility(it)).is_some_and(|(best, own)| best.hides(own)));
        }
        let evidence = found.iter().map(|it| self.evidence(it)).min().unwrap_or_default();
        self.resolved(found, evidence)
    }

    fn is_ours_named(&self, candidate: &Candidate<'p>) -> bool {
        candidate.symbol().is_some_and(|it| self.is_ours(it))
    }

    /// A member that facts do not show comes before an extension, and a library's import before a package.
    fn evidence(&self, candidate: &Candidate<'p>) -> Evidence {
        let fit = &candidate.fit;
        let is_local = candidate.symbol().is_some_and(|it| self.facts(it.file).is_local(it.id));
        let may_be_librarys = self.passed.import
            || fit.is_on_library && fit.worst() == Assignable::Maybe
            || fit.receiver == Assignable::Maybe && !(fit.is_unread && is_local);
        if may_be_librarys { candidate.evidence.min(Evidence::Inferred) } else { candidate.evidence }
    }

    fn resolved(&self, found: Vec<Candidate<'p>>, evidence: Evidence) -> Resolved<'p> {
        let mut meaning = Meaning { are_rivals: true, ..Meaning::default() };
        let mut callees = Vec::new();
        for candidate in &found {
            let symbol = candidate.symbol();
            if symbol.is_none() || !meaning.defined().any(|it| Some(it.symbol()) == symbol) {
                meaning.push(candidate.named.clone());
            }
            callees.extend(self.callee(candidate));
        }
        if callees.len() < found.len() || evidence == Evidence::Guessed {
            callees.clear();
        }
        let mut meaning = self.unproven(meaning, evidence);
        if self.passed.unknown
            && self.namesakes(&self.query).iter().any(|it| !meaning.places().any(|own| own == *it))
        {
            meaning.push(Hit::Unknown(self.query.name));
            meaning = self.unproven(meaning, Evidence::Inferred);
            callees.extend(
                found.iter().any(|it| self.is_ours_named(it)).then_some(Callee::Opaque(Type::Unknown)),
            );
        }
        Resolved { meaning, callees: callees.into() }
    }

    fn callee(&self, candidate: &Candidate<'p>) -> Option<Callee<'p>> {
        match (&candidate.signature, self.query.usage) {
            (Some(signature), _) => Some(Callee::Known(vec![signature.clone()])),
            (None, Usage::Reference(_)) => {
                Some(Callee::Opaque(self.value_of(&candidate.named.clone().into())))
            }
            (None, _) => None,
        }
    }

    /// The code is likelier to be right than our knowledge of its types, so what was ruled out by them stays
    /// possible.
    fn without_candidate(mut self) -> Resolved<'p> {
        let Passage { library, unknown, import } = self.passed;
        let is_elsewhere = library || unknown || import || self.has_unseen_receiver();
        let mut rejected = std::mem::take(&mut self.rejected);
        rejected.retain(|(it, misfit)| match misfit {
            Misfit::Unseen => !import,
            Misfit::Types => self.is_ours_named(it) || !is_elsewhere,
            Misfit::Shape | Misfit::Receiver => !is_elsewhere && self.is_ours_named(it),
        });
        let Some(least) = rejected.iter().map(|it| it.1).min() else { return self.not_found().into() };
        let mut kept = Vec::from_iter(rejected.into_iter().filter(|it| it.1 == least).map(|it| it.0));
        kept.dedup_by(|left, right| left.is_same_as(right));
        let is_local = |it: &Candidate<'p>| it.symbol().is_some_and(|it| self.facts(it.file).is_local(it.id));
        let constructs =
            |it: &Candidate<'p>| it.symbol().is_some_and(|it| self.definition(it).kind.is_class());
        let evidence = match least {
            Misfit::Shape | Misfit::Types
                if !is_elsewhere && matches!(&kept[..], [only] if constructs(only)) =>
            {
                Evidence::Proven
            }
            Misfit::Unseen if kept.first().is_some_and(is_local) || !is_elsewhere => Evidence::Proven,
            Misfit::Types if is_elsewhere => Evidence::Guessed,
            Misfit::Receiver => Evidence::Guessed,
            _ => Evidence::Inferred,
        };
        if least == Misfit::Unseen || !kept.iter().any(|it| self.is_ours_named(it)) {
            kept.truncate(1);
        }
        self.resolved(kept, evidence)
    }

    fn has_unseen_receiver(&self) -> bool {
        let Query { site, scope, base, .. } = self.query;
        base.is_none() && self.receivers(site.file, scope).iter().any(|it| it.kind == ReceiverKind::Unseen)
    }

    fn not_found(&self) -> Meaning<'p> {
        match self.query.base {
            Some(base) => self.missing_member(base),
            None => self.missing_name(),
        }
    }

    fn missing_member(&self, base: Site) -> Meaning<'p> {
        let Query { site, name, namespaces, .. } = self.query;
        let value = match self.expression(base) {
            Expr::Super(id) => self.self_type(Symbol { file: base.file, id }),
            _ => self.value(base),
        };
        if let Type::Module(module, _) = &value {
            return self.missing_from(module, name, site.file);
        }
        let subject = self.static_side(&value);
        if self.passed.unknown || self.is_unknown(&subject) {
            // A generated class is none of the project's symbols, and neither are its static members.
            let is_generated = self.is_generated(base) && self.query.usage == Usage::Read;
            return if is_generated { Hit::Unnamed(Type::Unknown).into() } else { Meaning::unknown(name) };
        }
        let parts = self.parts_of(&subject);
        let carries = self.carries_project(&subject);
        match parts.iter().find(|it| matches!(it, Type::Foreign(_))).or(parts.first()) {
            Some(Type::Foreign(foreign)) => {
                self.member(&Type::Foreign(Foreign { carries, ..*foreign }), name, namespaces)
            }
            Some(&Type::Instance(class, _)) => {
                // A library's extension may hand back what it is given.
                let may_extend = carries
                    && self.top_level(site.file, name).iter().any(|it| it.unseen.is_some() || it.is_open);
                Hit::Missing {
                    class,
                    name,
                    has_foreign_base: self.mro(class).has_foreign_base && !may_extend,
                }
                .into()
            }
            _ => Hit::Unnamed(Type::Unknown).into(),
        }
    }

    /// Whether a qualifier is a name that an import or a package of the workspace has, though no file declares it.
    fn is_generated(&self, qualifier: Site) -> bool {
        let is_class = |it: &str| it.starts_with(char::is_uppercase);
        let (facts, is_unseen) =
            (self.facts(qualifier.file), self.meaning(qualifier).hits[..] == [Hit::Unnamed(Type::Unknown)]);
        is_unseen
            && match facts[qualifier.id] {
                Expr::Name { name, .. } => is_class(&facts[name]),
                Expr::Member { base, name, .. } => {
                    is_class(&facts[name]) || self.is_generated(qualifier.with(base))
                }
                _ => false,
            }
    }

    fn missing_name(&self) -> Meaning<'p> {
        let Query { site, scope, name, usage, .. } = self.query;
        let (receivers, levels) = (self.receivers(site.file, scope), self.top_level(site.file, name));
        let imported = levels.first().and_then(|it| it.unseen.clone());
        let may_be_ours =
            |it: &Receiver<'p>| it.kind == ReceiverKind::Unseen && self.carries_project(&it.value);
        let is_open = self.passed.unknown || imported.is_none() && receivers.iter().any(may_be_ours);
        if is_open && !self.namesakes(&self.query).is_empty() {
            return Meaning::unknown(name);
        }
        if imported.is_none()
            && let Some(class) = receivers.iter().find_map(|it| self.with_heir_that_has(&it.value, name))
        {
            return Hit::Missing { class, name, has_foreign_base: false }.into();
        }
        let found = imported.map(Meaning::from).unwrap_or_else(|| self.unbound(site.file, name));
        let carries = || {
            let mut values =
                receivers.iter().filter(|it| it.kind != ReceiverKind::Static).map(|it| &it.value);
            !name.starts_with(char::is_uppercase) && values.any(|it| self.may_hand_back(it, name))
        };
        match found.hits[..] {
            [Hit::Unnamed(Type::Module(..))] if usage != Usage::Read => Meaning::foreign(name),
            [Hit::Unnamed(Type::Foreign(foreign))] => {
                // What is written in lower case is a value, whose name says nothing of its type.
                let name = if name.starts_with(char::is_lowercase) { "" } else { foreign.name };
                Hit::Unnamed(Type::Foreign(Foreign { name, carries: carries(), ..foreign })).into()
            }
            _ => found,
        }
    }

    /// Whether a library's member or extension of a receiver may give one of the project's types.
    fn may_hand_back(&self, receiver: &Type<'p>, name: &'p str) -> bool {
        self.parts_of(receiver).iter().any(|part| match *part {
            Type::Instance(class, _) if self.is_ours(class) => {
                let inherited =
                    || self.value_of(&Hit::Missing { class, name, has_foreign_base: true }.into());
                self.mro(class).has_foreign_base && inherited() == Type::Unknown
            }
            _ => self.carries_project(part),
        })
    }
}
