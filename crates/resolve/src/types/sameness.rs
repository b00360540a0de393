//! Whether two methods have one signature.

use crowfly_facts::Flags;

use crate::Symbol;
use crate::context::Types;
use crate::types::{Signature, Type};

impl<'p> Types<'_, 'p> {
    /// Whether two methods take the same types, as far as those are known. Receivers do not count.
    pub fn has_same_parameters(&self, ours: &Signature<'p>, theirs: &Signature<'p>) -> bool {
        let parameters = |method: Symbol| {
            let all = self.facts(method.file)[self.definition(method).parameters].iter();
            all.map(move |&id| method.with(id)).filter(|&it| !self.has_flag(it, Flags::RECEIVER))
        };
        parameters(ours.symbol).count() == parameters(theirs.symbol).count()
            && parameters(ours.symbol).zip(parameters(theirs.symbol)).all(|(left, right)| {
                self.is_same_type(
                    &self.whole_parameter_type(left, &ours.bindings),
                    &self.whole_parameter_type(right, &theirs.bindings),
                )
            })
    }

    /// Whether two types count as one in a signature. What is unknown may be the same as anything.
    pub fn is_same_type(&self, ours: &Type<'p>, theirs: &Type<'p>) -> bool {
        let step = || self.semantics().is_same_type(self, &self.expand(ours), &self.expand(theirs));
        ours == theirs || self.nested(step).unwrap_or(true)
    }

    /// The default of [`TypeRules::is_same_type`](crate::semantics::TypeRules::is_same_type). A type
    /// parameter counts as its bound.
    pub fn is_plainly_same_type(&self, ours: &Type<'p>, theirs: &Type<'p>) -> bool {
        match (ours, theirs) {
            (Type::Unknown, _) | (_, Type::Unknown) => true,
            (parameter @ Type::Parameter(_), other) | (other, parameter @ Type::Parameter(_)) => {
                self.is_same_type(&self.apparent(parameter), other)
            }
            (Type::Intersection(parts), other) | (other, Type::Intersection(parts)) => {
                self.is_same_type(&parts[0], other)
            }
            (Type::Instance(left, given), Type::Instance(right, wanted)) if left == right => {
                given.pairs(wanted).all(|(ours, theirs)| self.is_same_type(ours, theirs))
            }
            (Type::Instance(left, _), Type::Instance(right, _)) => {
                self.name(*left) == self.name(*right)
                    && (self.name(*left).is_empty() || self.evaluator().places(*left).contains(right))
            }
            (Type::Foreign(left), Type::Foreign(right)) => left.name == right.name,
            (Type::Tuple(left), Type::Tuple(right)) => {
                left.len() == right.len()
                    && left.iter().zip(right.iter()).all(|(left, right)| self.is_same_type(left, right))
            }
            (Type::Function(_), Type::Function(_)) | (Type::Null, Type::Null) => true,
            _ => false,
        }
    }
}
