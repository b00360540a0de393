//! What assignments and tests say about a value.

use crowfly_facts::{Flags, Kind, Namespaces, Test};

use crate::calls::Callee;
use crate::calls::signatures::Invocation;
use crate::context::{Evaluator, Types};
use crate::meaning::Hit;
use crate::types::assignability::Assignable;
use crate::types::{Site, Type};
use crate::{FileId, narrow_context};

/// An intersection of unions with more combinations than this is not narrowed.
const MAX_PRODUCTS: usize = 64;

pub(super) struct Narrowing<'e, 'p> {
    pub(super) cx: &'e Evaluator<'e, 'p>,
}

narrow_context!(Narrowing: Evaluator);

impl<'p> Narrowing<'_, 'p> {
    /// What `target` holds once `value` is assigned to it.
    pub(super) fn assigned(&self, target: Site, value: Site) -> Type<'p> {
        let meaning = self.meaning(target);
        let value = self.value(value);
        let is_computed = meaning.defined().any(|it| self.definition(it.symbol()).kind == Kind::Property);
        if !is_computed && meaning.defined().all(|it| self.declared_type(&it.places).is_none()) {
            return value;
        }
        let declared = self.expand(&self.value_of(&meaning));
        let value = self.expand(&value);
        if is_computed || value.arms().iter().any(|arm| arm.is_vague() && *arm != Type::Null) {
            return declared;
        }
        let narrowed = |arm: &Type<'p>| {
            let taking = declared.arms().iter().filter(|it| self.assignable(arm, it) > Assignable::No);
            self.semantics().assigned(self, arm, Type::union(taking.cloned()))
        };
        match Type::union(value.arms().iter().filter(|arm| **arm != Type::Null).map(narrowed)) {
            Type::Never if value == Type::Null && matches!(declared, Type::Union(_)) => Type::Null,
            Type::Never => declared,
            narrowed => narrowed,
        }
    }

    /// The part of `subject` for which a test in `file` gives `holds`.
    pub(super) fn narrow(&self, subject: &Type<'p>, file: FileId, test: Test, holds: bool) -> Type<'p> {
        let facts = self.facts(file);
        match test {
            Test::Is(id) => self.narrow_by_type(subject, &self.annotation(Site { file, id }), holds),
            Test::Guard(id) => match self.semantics().guarded_type(self, Site { file, id }) {
                Some(guarded) => self.narrow_by_guard(subject, &guarded, holds),
                None => subject.clone(),
            },
            Test::Has(name) => self.narrow_by_member(subject, &facts[name], holds),
            // Only a language that has this test can say what it leaves.
            Test::Admits(_) => subject.clone(),
            Test::Equals(name, id) => {
                let wanted = self.expand(&self.value(Site { file, id }));
                if !matches!(wanted, Type::Literal(..) | Type::Null) {
                    return subject.clone();
                }
                self.keep_arms(subject, |arm| {
                    let member = self.member(arm, &facts[name], Namespaces::all());
                    let shared =
                        if matches!(arm, Type::Intersection(_)) { self.tag(arm, &facts[name]) } else { None };
                    let tag = shared.unwrap_or_else(|| self.expand(&self.value_of(&member)));
                    let is_optional = member.defined().any(|it| self.has_flag(it.symbol(), Flags::OPTIONAL));
                    if holds {
                        may_equal(&tag, &wanted)
                    } else {
                        tag != wanted || is_optional && tag != Type::Null
                    }
                })
            }
        }
    }

    fn narrow_by_member(&self, subject: &Type<'p>, name: &'p str, holds: bool) -> Type<'p> {
        let member = |arm: &Type<'p>| self.member(arm, name, Namespaces::all());
        if !holds {
            let is_required =
                |arm: &Type<'p>| member(arm).defined().any(|it| !self.has_flag(it.symbol(), Flags::OPTIONAL));
            return self.keep_arms(subject, |arm| !is_required(arm));
        }
        let lacks = |arm: &Type<'p>| member(arm).hits.iter().any(|hit| matches!(hit, Hit::Missing { .. }));
        let kept = self.keep_arms(subject, |arm| !lacks(arm));
        // What has a member that its type lacks is something else too.
        if lacks(&kept) { Type::union([kept, Type::Unknown]) } else { kept }
    }

    fn narrow_by_type(&self, subject: &Type<'p>, target: &Type<'p>, holds: bool) -> Type<'p> {
        let (subject, target) = (self.distributed(&self.expand(subject)), self.expand(target));
        match holds {
            true => self.narrow_to(&subject, &target),
            false => {
                Type::union(subject.arms().iter().filter(|arm| !self.is_within_type(arm, &target)).cloned())
            }
        }
    }

    /// Like [`Self::narrow_by_type`], for a guard. What it proves adds to what was known, and a test that
    /// every arm seems to pass may still look at more than their types.
    fn narrow_by_guard(&self, subject: &Type<'p>, guarded: &Type<'p>, holds: bool) -> Type<'p> {
        let narrowed = self.narrow_by_type(subject, guarded, holds);
        let is_replaced =
            narrowed == self.expand(guarded) && self.assignable(&narrowed, subject) == Assignable::No;
        match self.expand(subject) {
            _ if narrowed == Type::Unknown => Type::union([subject.clone(), narrowed]),
            _ if narrowed.is_vague() => subject.clone(),
            known @ (Type::Instance(..) | Type::Intersection(_)) if is_replaced && self.dialect.dynamic => {
                Type::intersection([known, narrowed])
            }
            _ => narrowed,
        }
    }
}

impl<'p> Evaluator<'_, 'p> {
    /// The default of [`TypeRules::guarded_type`](crate::semantics::TypeRules::guarded_type).
    pub fn plain_guarded_type(&self, call: Site) -> Option<Type<'p>> {
        let callees = self.callees(call);
        let Callee::Known(signatures) = callees.first()? else { return None };
        let signature = signatures.iter().find(|it| self.has_flag(it.symbol, Flags::TYPE_GUARD))?;
        let bindings = self.call_bindings(signature);
        let declared = self.annotation(signature.symbol.site(self.definition(signature.symbol).declared?));
        let inference = self.infer(signature, &bindings, &self.arguments(call), None);
        Some(self.solve(&self.substitute(&declared, &bindings), &inference, &bindings))
    }
}

impl<'p> Types<'_, 'p> {
    /// What a value of the expanded type `subject` is, once it is known to be a `target`.
    pub fn narrow_to(&self, subject: &Type<'p>, target: &Type<'p>) -> Type<'p> {
        let narrowed = |target: &Type<'p>| match Type::union(
            subject.arms().iter().filter(|arm| self.is_within_type(arm, target)).cloned(),
        ) {
            Type::Never | Type::Null => target.clone(),
            kept => kept,
        };
        if *subject == Type::Never { Type::Never } else { Type::union(target.arms().iter().map(narrowed)) }
    }

    fn is_within_type(&self, arm: &Type<'p>, target: &Type<'p>) -> bool {
        let function_class = self.builtin_class(self.dialect.function_class);
        match target {
            Type::Instance(class, _) if Some(*class) == function_class => {
                !self.signatures_of(arm, Invocation::Call).is_empty()
            }
            _ => self.conformance(arm, target) == Assignable::Yes,
        }
    }

    /// The arms that pass, or all of them if none does.
    pub fn keep_arms(&self, subject: &Type<'p>, passes: impl Fn(&Type<'p>) -> bool) -> Type<'p> {
        let Type::Union(arms) = self.distributed(&self.apparent(subject)) else { return subject.clone() };
        match Type::union(arms.iter().filter(|arm| passes(arm)).cloned()) {
            Type::Never => subject.clone(),
            kept => kept,
        }
    }

    /// Multiplies out intersections of unions: `A & (B | C)` is `A & B | A & C`.
    pub fn distributed(&self, subject: &Type<'p>) -> Type<'p> {
        let of_arm = |arm: &Type<'p>| {
            let Type::Intersection(parts) = arm else { return arm.clone() };
            let mut products = vec![Vec::new()];
            for part in parts.iter() {
                let part = self.nested(|| self.distributed(&self.expand(part))).unwrap_or(Type::Unknown);
                if products.len() * part.arms().len() > MAX_PRODUCTS {
                    return arm.clone();
                }
                let extend = |product: &Vec<Type<'p>>, arm: &Type<'p>| {
                    [product.as_slice(), std::slice::from_ref(arm)].concat()
                };
                products =
                    products.iter().flat_map(|it| part.arms().iter().map(|arm| extend(it, arm))).collect();
            }
            Type::union(products.into_iter().map(Type::intersection))
        };
        Type::union(subject.arms().iter().map(of_arm))
    }
}

/// Only null and other literals of the same class rule a literal out. That lets a test for truth be
/// lowered as equality to `true`. Unions leave null out, so anything may equal that.
fn may_equal(tag: &Type<'_>, wanted: &Type<'_>) -> bool {
    let Type::Literal(class, text) = wanted else { return true };
    tag.arms().iter().any(|arm| match arm {
        Type::Literal(own_class, own_text) => own_class != class || own_text == text,
        _ => *arm != Type::Null,
    })
}
