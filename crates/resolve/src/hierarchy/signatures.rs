//! Whether two methods have one signature.

use crowfly_facts::Flags;

use crate::evaluator::Evaluator;
use crate::types::{Bindings, Type};
use crate::{Inheritance, Symbol};

/// A method, with what the type parameters of its class stand for.
type Bound<'a, 'p> = (Symbol, &'a Bindings<'p>);

impl<'p> Evaluator<'p> {
    /// Whether two methods take the same types, as far as those are known. Receivers do not count.
    pub(crate) fn has_same_parameters(&self, ours: Bound<'_, 'p>, theirs: Bound<'_, 'p>) -> bool {
        let qualifiers = |method: Symbol| {
            let facts = self.facts(method.file);
            facts[facts[method.id].parameters]
                .iter()
                .map(|&id| facts[id].flags & (Flags::READ_ONLY | Flags::TEMPORARY))
        };
        (!self.dialect.has_linkage || qualifiers(ours.0).eq(qualifiers(theirs.0)))
            && self.has_same_types(ours, theirs)
    }

    /// The same, whatever the parameters' qualifiers.
    pub(crate) fn has_same_types(&self, ours: Bound<'_, 'p>, theirs: Bound<'_, 'p>) -> bool {
        let parameters = |method: Symbol| {
            let all = self.facts(method.file)[self.definition(method).parameters].iter();
            all.map(move |&id| method.with(id)).filter(|&it| !self.has_flag(it, Flags::RECEIVER))
        };
        parameters(ours.0).count() == parameters(theirs.0).count()
            && parameters(ours.0).zip(parameters(theirs.0)).all(|(left, right)| {
                self.is_same_type(
                    &self.whole_parameter_type(left, ours.1),
                    &self.whole_parameter_type(right, theirs.1),
                )
            })
    }

    pub(super) fn has_same_result(&self, ours: Symbol, theirs: Symbol) -> bool {
        let result = |it: Symbol| {
            self.definition(it).declared.map_or(Type::Unknown, |id| self.annotation(it.site(id)))
        };
        self.is_same_type(&result(ours), &result(theirs))
    }

    /// The type of a parameter as its function sees it: a collection, if it is variadic.
    pub(crate) fn whole_parameter_type(&self, parameter: Symbol, bindings: &Bindings<'p>) -> Type<'p> {
        match self.definition(parameter).value.filter(|_| self.has_flag(parameter, Flags::VARIADIC)) {
            Some(collection) => self.substitute(&self.value(parameter.site(collection)), bindings),
            None => self.parameter_type(parameter, bindings),
        }
    }

    fn is_same_type(&self, ours: &Type<'p>, theirs: &Type<'p>) -> bool {
        ours == theirs
            || self.nested(|| self.is_same_expanded(&self.expand(ours), &self.expand(theirs))).unwrap_or(true)
    }

    /// Where inheritance is declared, types are compared as erased. Where it is implied, a type
    /// parameter may turn out to be anything.
    fn is_same_expanded(&self, ours: &Type<'p>, theirs: &Type<'p>) -> bool {
        let erases = self.dialect.inheritance == Inheritance::Nominal && !self.dialect.has_linkage;
        match (ours, theirs) {
            (Type::Parameter(left), Type::Parameter(right)) if self.dialect.has_linkage => {
                self.name(*left) == self.name(*right)
            }
            (Type::Unknown, Type::Unknown) => true,
            (Type::Unknown | Type::Parameter(_), _) | (_, Type::Unknown | Type::Parameter(_))
                if self.dialect.has_linkage =>
            {
                false
            }
            (Type::Unknown, _) | (_, Type::Unknown) => true,
            (parameter @ Type::Parameter(_), other) | (other, parameter @ Type::Parameter(_)) => {
                !erases || self.is_same_type(&self.apparent(parameter), other)
            }
            (Type::Intersection(parts), other) | (other, Type::Intersection(parts)) => {
                self.is_same_type(&parts[0], other)
            }
            (Type::Instance(left, given), Type::Instance(right, wanted)) if left == right => {
                let is_array = Some(*left) == self.builtin_class(self.dialect.tuple_class);
                let mut pairs =
                    given.iter().filter_map(|(parameter, ours)| Some((ours, wanted.get(*parameter)?)));
                erases && !is_array && self.dialect.ranking.is_none()
                    || pairs.all(|(ours, theirs)| self.is_same_type(ours, theirs))
            }
            (Type::Instance(left, _), Type::Instance(right, _)) => {
                self.name(*left) == self.name(*right)
                    && (self.name(*left).is_empty() || self.places(*left).contains(right))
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
