//! Inferring type arguments by matching declared types against actual ones.

use crowfly_facts::{Kind, Spaces};

use crate::Symbol;
use crate::evaluator::Evaluator;
use crate::meaning::Hit;
use crate::substitution::replace_variables;
use crate::types::{Bindings, Type};

/// How many members deep two types are compared by structure.
const MAX_STRUCTURAL_DEPTH: u32 = 2;

/// What the variables of one call have been found to be.
#[derive(Default)]
pub(crate) struct Inference<'p> {
    solved: Vec<(Symbol, Type<'p>)>,
    /// The bindings that the variables' bounds are read with.
    context: Bindings<'p>,
    structural_depth: u32,
}

impl<'p> Inference<'p> {
    pub(crate) fn new(context: Bindings<'p>) -> Self {
        Self { context, ..Self::default() }
    }

    pub(crate) fn get(&self, variable: Symbol) -> Option<&Type<'p>> {
        self.solved.iter().find(|(known, _)| *known == variable).map(|(_, solution)| solution)
    }
}

impl<'p> Evaluator<'p> {
    /// Replaces the variables in `subject` by what was inferred, else by their defaults or bounds.
    pub(crate) fn solve(
        &self,
        subject: &Type<'p>,
        inference: &Inference<'p>,
        context: &Bindings<'p>,
    ) -> Type<'p> {
        replace_variables(subject, &|variable| match inference.get(variable) {
            Some(solution) => solution.clone(),
            None => replace_variables(&self.unspecified(variable, context), &|other| {
                inference.get(other).cloned().unwrap_or(Type::Unknown)
            }),
        })
    }

    /// Learns about the variables in `pattern` from a value of type `actual` being passed as it.
    pub(crate) fn unify(&self, pattern: &Type<'p>, actual: &Type<'p>, inference: &mut Inference<'p>) {
        if pattern.has_variables() && !matches!(actual, Type::Never | Type::Null) {
            self.nested(|| self.unify_step(pattern, actual, inference));
        }
    }

    fn unify_step(&self, pattern: &Type<'p>, actual: &Type<'p>, inference: &mut Inference<'p>) {
        match (pattern, actual) {
            (Type::Variable(variable), _) => self.learn(*variable, actual, inference),
            (Type::Alias(alias, ours), Type::Alias(same, theirs)) if alias == same => {
                self.unify_bindings(ours, theirs, inference)
            }
            (_, Type::Unknown) => {
                pattern.any(&mut |inner| {
                    if let Type::Variable(variable) = inner {
                        self.learn(*variable, actual, inference);
                    }
                    false
                });
            }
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
                let unseen = self.foreign_result(foreign.carries);
                pattern.any(&mut |inner| {
                    if let Type::Variable(variable) = inner {
                        self.learn(*variable, &unseen, inference);
                    }
                    false
                });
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
            let is_open =
                ours.any(&mut |inner| matches!(inner, Type::Variable(it) if inference.get(*it).is_none()));
            if is_open
                && self.definition(theirs).declared.is_some()
                && self.type_parameters(given.symbol).is_empty()
            {
                self.unify(&ours, &self.parameter_type(theirs, &given.bindings), inference);
            }
        }
        let guarded = |it: &crate::types::Signature<'p>| {
            let declared = self
                .definition(it.symbol)
                .declared
                .filter(|_| self.has_flag(it.symbol, crowfly_facts::Flags::TYPE_GUARD));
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
        let is_structural = matches!(self.definition(class).kind, Kind::Interface | Kind::Object)
            && (self.dialect.dynamic || self.dialect.inheritance == crate::Inheritance::Embedding);
        if !is_structural {
            return self.unify_dereferenced(pattern, actual, inference);
        }
        if inference.structural_depth >= MAX_STRUCTURAL_DEPTH {
            return;
        }
        inference.structural_depth += 1;
        let lineage = self.lineage(class);
        let holders = lineage.ancestors.iter().filter(|it| it.distance < u32::MAX / 2).map(|it| it.holder);
        for name in holders.flat_map(|holder| self.members_of(holder)).map(|member| self.name(member)) {
            let ours = self.value_of(&self.member(pattern, name, Spaces::all()));
            if !ours.any(&mut |inner| matches!(inner, Type::Variable(it) if inference.get(*it).is_none())) {
                continue;
            }
            let theirs = self.member(actual, name, Spaces::all());
            if theirs.hits.iter().any(|hit| matches!(hit, Hit::Defined(_))) {
                self.unify(&ours, &self.value_of(&theirs), inference);
            }
        }
        inference.structural_depth -= 1;
    }

    /// A smart pointer passes as what it points at, and a blanket extension gives it more traits.
    fn unify_dereferenced(&self, pattern: &Type<'p>, actual: &Type<'p>, inference: &mut Inference<'p>) {
        let Type::Instance(class, ours) = pattern else { return };
        if let Some(theirs) = self.upcast_by_extension(actual, *class) {
            return self.unify_bindings(ours, &theirs, inference);
        }
        if let Some(target) = self.dereferenced(actual) {
            self.unify(pattern, &target, inference);
        }
    }

    fn upcast_by_extension(&self, actual: &Type<'p>, contract: Symbol) -> Option<Bindings<'p>> {
        self.blanket_extensions().iter().find_map(|(extension, _)| {
            let lineage = self.lineage(*extension);
            let ancestor = lineage.ancestors.iter().find(|it| it.holder == contract)?;
            self.blanket_applies(*extension, actual)
                .then(|| self.rebind(ancestor, &self.extension_bindings(*extension, actual)))
        })
    }
}
