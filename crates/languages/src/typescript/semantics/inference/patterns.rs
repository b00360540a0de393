//! Taking a pattern apart: its aliases, unions and operators.

use crowfly_facts::Expr;
use crowfly_resolve::semantics::{Bindings, Site, Type};

use super::{Inference, Priority};
use crate::typescript::semantics::mapped::Mapping;
use crate::typescript::semantics::sequences::split_by_template;

impl<'p> Inference<'_, 'p> {
    pub(super) fn step(&mut self, pattern: &Type<'p>, actual: &Type<'p>) {
        match pattern {
            Type::Alias(..) if self.is_utility(pattern, "NoInfer") => {}
            Type::Alias(alias, ours) => {
                match self.unfold(actual, |it| matches!(it, Type::Alias(same, _) if same == alias)) {
                    Type::Alias(_, theirs) => self.learn_arguments(ours, &self.complete(*alias, &theirs)),
                    _ => self.learn(&self.expand_once(pattern).unwrap_or(Type::Unknown), actual),
                }
            }
            Type::Deferred(site, bindings) => self.learn_operator(pattern, *site, bindings, actual),
            Type::Union(arms) => self.learn_union(arms, actual),
            Type::Intersection(parts) => parts.iter().for_each(|part| self.learn(part, actual)),
            _ => self.expand(actual).arms().iter().for_each(|arm| self.learn_shape(pattern, arm)),
        }
    }

    pub(super) fn learn_arguments(&mut self, ours: &Bindings<'p>, theirs: &Bindings<'p>) {
        theirs.pairs(ours).for_each(|(actual, pattern)| self.learn(pattern, actual));
    }

    /// In `Promise<T> | T`, the bare variable takes only what the other arms do not match.
    fn learn_union(&mut self, arms: &[Type<'p>], actual: &Type<'p>) {
        let (bare, shaped): (Vec<_>, Vec<_>) = arms.iter().partition(|arm| matches!(arm, Type::Variable(_)));
        let (open, fixed): (Vec<_>, Vec<_>) = shaped.into_iter().partition(|arm| arm.has_variables());
        let fixed = self.expand(&Type::union(fixed.into_iter().cloned()));
        let whole = self.expand(actual);
        let mut left = Vec::new();
        for arm in whole.arms() {
            if fixed.arms().contains(arm)
                || matches!(arm, Type::Literal(..)) && fixed.arms().contains(&self.apparent(arm))
            {
                continue;
            }
            let before = self.matches;
            let given = if matches!(whole, Type::Union(_)) { arm } else { actual };
            let alike: Vec<&Type> =
                open.iter().copied().filter(|pattern| self.is_same_kind(pattern, arm)).collect();
            (if alike.is_empty() { &open } else { &alike })
                .iter()
                .for_each(|pattern| self.learn(pattern, given));
            if self.matches == before && alike.is_empty() {
                left.push(arm.clone());
            }
        }
        match bare.first() {
            Some(variable) if left == whole.arms() => self.learn(variable, actual),
            Some(variable) => left.iter().for_each(|arm| self.learn(variable, arm)),
            None => {}
        }
    }

    fn is_same_kind(&self, pattern: &Type<'p>, actual: &Type<'p>) -> bool {
        match self.unfold(pattern, |it| matches!(it, Type::Deferred(..))) {
            Type::Instance(class, _) => self.upcast(actual, class).is_some(),
            pattern => matches!((pattern, actual), (Type::Function(_), Type::Function(_))),
        }
    }

    fn learn_operator(&mut self, pattern: &Type<'p>, site: Site, bindings: &Bindings<'p>, actual: &Type<'p>) {
        if let Some(variadic) = self.variadic(pattern) {
            match self.expand(actual) {
                Type::Tuple(parts) => {
                    variadic
                        .pairs(&parts)
                        .iter()
                        .flatten()
                        .for_each(|(ours, theirs)| self.learn(ours, theirs));
                }
                list => {
                    let element = self.element(&list);
                    variadic.before.iter().chain(&variadic.after).for_each(|it| self.learn(it, &element));
                    self.learn(&variadic.rest, &list);
                }
            }
        } else if let Some(parts) = self.template(pattern) {
            let Type::Literal(_, text) = self.expand(actual) else { return self.give_up(pattern) };
            for (part, text) in parts.iter().zip(split_by_template(&parts, text).unwrap_or_default()) {
                self.learn(part, &self.key_type(text));
            }
        } else if let Some(mapping) = self.mapping_at(site)
            && self.learn_mapping(mapping, bindings, actual)
        {
        } else if let Some(applied) = self.expand_once(pattern) {
            match self.expression(site) {
                Expr::Conditional(_) => {
                    self.at(Priority::Indirect, |this| {
                        applied.arms().iter().for_each(|it| this.learn(it, actual))
                    });
                }
                _ => self.learn(&applied, actual),
            }
        }
    }

    /// Says whether the mapping's keys are a variable's, so that it cannot be applied yet.
    fn learn_mapping(&mut self, mapping: Mapping, bindings: &Bindings<'p>, actual: &Type<'p>) -> bool {
        if let Some(listed) = mapping.listed
            && let variable @ Type::Variable(_) = self.expand(&self.operand(listed, bindings))
        {
            if !self.horizon.is_some_and(|it| it.hides(self, actual)) {
                let reversed = self.reversed(mapping, bindings, actual);
                self.at(Priority::Indirect, |this| this.learn(&variable, &reversed));
            }
            return true;
        }
        let keys @ Type::Variable(_) = self.operand(mapping.keys, bindings) else { return false };
        self.at(Priority::Indirect, |this| this.learn(&keys, &this.keys_of(actual)));
        match mapping.source {
            Some(source) => {
                self.at(Priority::Indirect, |this| this.learn(&this.operand(source, bindings), actual))
            }
            None => self.learn_values(&self.operand(mapping.value, bindings), actual),
        }
        true
    }
}
