//! Inferring type arguments by matching declared types against actual ones.

use crowfly_facts::{Flags, Namespaces};

use crate::context::Types;
use crate::meaning::Hit;
use crate::types::substitution::replace_variables;
use crate::types::{Bindings, Signature, Type};
use crate::{Symbol, narrow_context};

/// How many members deep two types are compared by structure.
const MAX_STRUCTURAL_DEPTH: u32 = 2;

/// What the variables of one call have been found to be.
#[derive(Default)]
pub struct Inference<'p> {
    solved: Vec<(Symbol, Type<'p>)>,
    /// The bindings that the variables' bounds are read with.
    context: Bindings<'p>,
    structural_depth: u32,
}

impl<'p> Inference<'p> {
    /// Nothing solved yet. The variables' bounds are read with `context`.
    pub fn new(context: Bindings<'p>) -> Self {
        Self { context, ..Self::default() }
    }

    /// What a variable has been found to be.
    pub fn get(&self, variable: Symbol) -> Option<&Type<'p>> {
        self.solved.iter().find(|(known, _)| *known == variable).map(|(_, solution)| solution)
    }

    /// Whether a type has a variable that is not solved yet.
    pub(crate) fn leaves_open(&self, subject: &Type<'p>) -> bool {
        subject.any(&mut |inner| matches!(inner, Type::Variable(it) if self.get(*it).is_none()))
    }
}

impl<'p> Types<'_, 'p> {
    /// Replaces the variables in `subject` by what was inferred, else by their defaults or bounds.
    pub fn solve(&self, subject: &Type<'p>, inference: &Inference<'p>, context: &Bindings<'p>) -> Type<'p> {
        replace_variables(subject, &|variable| match inference.get(variable) {
            Some(solution) => solution.clone(),
            None => replace_variables(&self.unspecified(variable, context), &|other| {
                inference.get(other).cloned().unwrap_or(Type::Unknown)
            }),
        })
    }

    /// Learns about the variables in `pattern` from a value of type `actual` being passed as it.
    pub fn unify(&self, pattern: &Type<'p>, actual: &Type<'p>, inference: &mut Inference<'p>) {
        if pattern.has_variables() && !matches!(actual, Type::Never | Type::Null) {
            self.nested(|| Unifier { cx: self }.unify_step(pattern, actual, inference));
        }
    }
}

struct Unifier<'e, 'p> {
    cx: &'e Types<'e, 'p>,
}

narrow_context!(Unifier: Types);

impl<'p> Unifier<'_, 'p> {
    fn unify_step(&self, pattern: &Type<'p>, actual: &Type<'p>, inference: &mut Inference<'p>) {
        match (pattern, actual) {
            (Type::Variable(variable), _) => self.learn(*variable, actual, inference),
            (Type::Alias(alias, ours), Type::Alias(same, theirs)) if alias == same => {
                self.unify_bindings(ours, theirs, inference)
            }
            (_, Type::Unknown) => self.learn_all(pattern, actual, inference),
            (Type::Alias(..), _) => self.unify(&self.expand(pattern), actual, inference),
            (Type::Deferred(..), _) => {}
            (_, Type::Alias(..) | Type::Deferred(..)) => self.unify(pattern, &self.expand(actual), inference),
            (_, Type::Union(arms)) => arms.iter().for_each(|arm| self.unify(pattern, arm, inference)),
            (Type::Union(arms), _) => self.unify_union(arms, actual, inference),
            (Type::Intersection(parts), _) => {
                parts.iter().for_each(|part| self.unify(part, actual, inference))
            }
            (Type::Class(ours), _) => self.unify(ours, &self.instance_of(actual), inference),
            (Type::Tuple(ours), Type::Tuple(theirs)) => {
                ours.iter().zip(theirs.iter()).for_each(|(ours, theirs)| self.unify(ours, theirs, inference));
            }
            (_, Type::Foreign(foreign)) => {
                self.learn_all(pattern, &self.foreign_result(foreign.carries), inference)
            }
            (Type::Function(_), _) => self.unify_functions(pattern, actual, inference),
            (Type::Instance(class, ours), _) => match self.upcast(actual, *class) {
                Some(theirs) => self.unify_bindings(ours, &theirs, inference),
                None if matches!(actual, Type::Function(_) | Type::Class(_)) => {
                    self.unify_functions(pattern, actual, inference)
                }
                None => self.unify_structurally(*class, pattern, actual, inference),
            },
            _ => {}
        }
    }

    /// Where nothing is known of a value's parts, every variable in `pattern` learns the same.
    fn learn_all(&self, pattern: &Type<'p>, unseen: &Type<'p>, inference: &mut Inference<'p>) {
        pattern.any(&mut |inner| {
            if let Type::Variable(variable) = inner {
                self.learn(*variable, unseen, inference);
            }
            false
        });
    }

    fn learn(&self, variable: Symbol, actual: &Type<'p>, inference: &mut Inference<'p>) {
        if matches!(actual, Type::Variable(_)) && inference.get(variable).is_some() {
            return;
        }
        match inference.solved.iter_mut().find(|(known, _)| *known == variable) {
            Some((_, solution)) if solution.is_vague() => *solution = actual.clone(),
            // Where types are static, the first argument that says anything has settled it.
            Some((_, solution)) if self.dialect.dynamic && !actual.is_vague() => {
                *solution = Type::union([solution.clone(), actual.clone()]);
            }
            Some(_) => {}
            None => {
                inference.solved.push((variable, actual.clone()));
                let context = inference.context.clone();
                for bound in self.bases(variable) {
                    self.unify(&self.substitute(&bound, &context), actual, inference);
                }
            }
        }
    }

    fn unify_bindings(&self, ours: &Bindings<'p>, theirs: &Bindings<'p>, inference: &mut Inference<'p>) {
        for (parameter, pattern) in ours.iter() {
            if let Some(actual) = theirs.get(*parameter) {
                self.unify(pattern, actual, inference);
            }
        }
    }

    /// In `Promise<T> | T`, the bare variable takes only what the other arms do not match.
    fn unify_union(&self, arms: &[Type<'p>], actual: &Type<'p>, inference: &mut Inference<'p>) {
        let (bare, shaped): (Vec<_>, Vec<_>) = arms.iter().partition(|arm| matches!(arm, Type::Variable(_)));
        for arm in shaped {
            if !arm.has_variables() && arm == actual {
                return;
            }
            let mut trial = Inference {
                structural_depth: inference.structural_depth,
                ..Inference::new(inference.context.clone())
            };
            self.unify(arm, actual, &mut trial);
            if !trial.solved.is_empty() {
                trial
                    .solved
                    .iter()
                    .for_each(|(variable, solution)| self.learn(*variable, solution, inference));
                return;
            }
        }
        if let Some(variable) = bare.first() {
            self.unify(variable, actual, inference);
        }
    }

    fn unify_functions(&self, pattern: &Type<'p>, actual: &Type<'p>, inference: &mut Inference<'p>) {
        let expected = self.callback_signatures(pattern);
        let Some(expected) = expected.first() else { return };
        let given = self.callback_signatures(actual);
        let arity = self.parameters(expected).count();
        let same_arity = given.iter().find(|it| self.parameters(it).count() == arity);
        let Some(given) = same_arity.or(given.first()) else { return };

        for (ours, theirs) in self.parameters(expected).zip(self.parameters(given)) {
            let ours = self.parameter_type(ours, &expected.bindings);
            if inference.leaves_open(&ours)
                && self.definition(theirs).declared.is_some()
                && self.type_parameters(given.symbol).is_empty()
            {
                self.unify(&ours, &self.parameter_type(theirs, &given.bindings), inference);
            }
        }
        let guarded = |it: &Signature<'p>| {
            let declared =
                self.definition(it.symbol).declared.filter(|_| self.has_flag(it.symbol, Flags::TYPE_GUARD));
            declared.map(|id| self.substitute(&self.annotation(it.symbol.site(id)), &it.bindings))
        };
        if let (Some(ours), Some(theirs)) = (guarded(expected), guarded(given)) {
            return self.unify(&ours, &theirs, inference);
        }
        let returned = self.return_type(expected, &expected.bindings);
        if !returned.has_variables() {
            return;
        }
        let result = if self.call_bindings(given).iter().any(|(_, bound)| bound.has_variables()) {
            let passed = self.parameters(expected).map(|it| self.parameter_type(it, &expected.bindings));
            let passed: Vec<Type> = passed.map(|it| self.solve(&it, inference, &inference.context)).collect();
            self.result_with(actual, &passed)
        } else {
            self.plain_result(given)
        };
        self.unify(&returned, &result, inference);
    }

    /// Matches the members of an interface that `actual` implements without saying so.
    fn unify_structurally(
        &self,
        class: Symbol,
        pattern: &Type<'p>,
        actual: &Type<'p>,
        inference: &mut Inference<'p>,
    ) {
        if !self.is_structural(class) {
            return self.unify_dereferenced(pattern, actual, inference);
        }
        if inference.structural_depth >= MAX_STRUCTURAL_DEPTH {
            return;
        }
        inference.structural_depth += 1;
        let mro = self.mro(class);
        let holders = mro.ancestors.iter().filter(|it| !it.is_root()).map(|it| it.holder);
        for name in holders.flat_map(|holder| self.members_of(holder)).map(|member| self.name(member)) {
            let ours = self.value_of(&self.member(pattern, name, Namespaces::all()));
            if !inference.leaves_open(&ours) {
                continue;
            }
            let theirs = self.member(actual, name, Namespaces::all());
            if theirs.hits.iter().any(|hit| matches!(hit, Hit::Defined(_))) {
                self.unify(&ours, &self.value_of(&theirs), inference);
            }
        }
        inference.structural_depth -= 1;
    }

    /// A smart pointer passes as what it points at, and a type may have bases that it does not name.
    fn unify_dereferenced(&self, pattern: &Type<'p>, actual: &Type<'p>, inference: &mut Inference<'p>) {
        let Type::Instance(class, ours) = pattern else { return };
        if let Some(theirs) = self.semantics().implied_base(self, actual, *class) {
            return self.unify_bindings(ours, &theirs, inference);
        }
        if let Some(target) = self.dereferenced(actual) {
            self.unify(pattern, &target, inference);
        }
    }
}
