//! Choosing the overload to which no argument converts worse, and one better, than to any other.
//!
//! Each way that an overload could take the arguments is a *form*. A form drops out only if another
//! beats it whatever the unknown types turn out to be.

use std::cmp::Ordering;

use crowfly_facts::{ExprId, Flags, Kind};

use crate::calls::{Callee, Passed, Slot};
use crate::evaluator::Evaluator;
use crate::overloads::{Fit, prefer};
use crate::types::{Signature, Site, Type};
use crate::{FileId, Symbol};

/// Comparing every pair takes too long beyond this many, and the call stays ambiguous.
const MAX_FORMS: usize = 64;

struct Form<'p> {
    signature: Signature<'p>,
    /// The class that first declares it. The forms of a subclass hide those of its bases.
    level: Option<Symbol>,
    /// For each argument: the type of its parameter, with the type arguments that were inferred.
    expected: Vec<Type<'p>>,
    fits: Vec<Fit>,
    /// Its type arguments are known to meet their constraints.
    is_allowed: bool,
    /// What counts against it in a tie: being generic, taking a list item by item, leaving
    /// parameters to their defaults, and how many are bare type parameters.
    drawbacks: (bool, bool, bool, usize),
}

impl<'p> Evaluator<'p> {
    /// The overloads that a call may run; all that take its number of arguments if none seems to suit.
    pub(crate) fn rank_overloads(&self, mut all: Vec<Signature<'p>>, call: Site) -> Vec<Signature<'p>> {
        let counted = self.some_arguments(call, |_| false);
        prefer(&mut all, |it| self.filled(it, &counted).is_some());
        prefer(&mut all, |it| self.is_passed_as_declared(it, call, 0));
        if all.len() == 1 {
            return all;
        }
        let best = self.best_overloads(all.clone(), &self.arguments(call), call.file);
        if best.is_empty() { all } else { best }
    }

    /// Whether a call does not suit the only method in sight, while a library's base may have another.
    pub(crate) fn misses_only_overload(&self, method: Symbol, call: Site) -> bool {
        let suits = |callee: &Callee<'p>| match callee {
            Callee::Known(all) => {
                !self.best_overloads(all.clone(), &self.arguments(call), call.file).is_empty()
            }
            Callee::Opaque(_) => true,
        };
        self.definition(method).kind == Kind::Method
            && !self.is_prelude(method)
            && self.has_foreign_base(method)
            && !self.callees(call).iter().any(suits)
    }

    /// The overloads that suit the arguments and that no other beats.
    pub(crate) fn best_overloads(
        &self,
        mut all: Vec<Signature<'p>>,
        arguments: &[Passed<'p>],
        from: FileId,
    ) -> Vec<Signature<'p>> {
        all.retain(|it| self.filled(it, arguments).is_some() && self.may_call(it.symbol, from));
        let common = |it: &Passed<'p>| Passed { slot: it.slot, value: self.common_type(&it.value) };
        let arguments = &arguments.iter().map(common).collect::<Vec<_>>();
        let levelled = self.without_hidden(all).into_iter();
        let forms: Vec<Form> = levelled.filter_map(|(it, level)| self.form(it, level, arguments)).collect();
        let is_beaten = |loser: &Form<'p>| {
            forms.len() <= MAX_FORMS
                && forms.iter().any(|it| !std::ptr::eq(it, loser) && self.outranks(it, loser, arguments))
        };
        forms.iter().filter(|it| !is_beaten(it)).map(|it| it.signature.clone()).collect()
    }

    /// The arm of a union that all the others convert to, if there is one.
    fn common_type(&self, value: &Type<'p>) -> Type<'p> {
        let arms = value.arms();
        let takes_all = |wide: &&Type<'p>| arms.iter().all(|arm| self.converts(arm, wide) == Fit::Yes);
        arms.iter().filter(|_| (2..8).contains(&arms.len())).find(takes_all).unwrap_or(value).clone()
    }

    /// Whether each type parameter is given, or is mentioned where an argument can say what it is.
    fn can_infer(&self, signature: &Signature<'p>, filled: &[Symbol]) -> bool {
        let bindings = self.call_bindings(signature);
        let mentions = |parameter, variable| {
            self.parameter_type(parameter, &bindings).any(&mut |it| match it {
                Type::Foreign(foreign) => foreign.carries,
                it => *it == Type::Variable(variable) || *it == Type::Unknown,
            })
        };
        let parameters = self.type_parameters(signature.symbol);
        let mut open = parameters.iter().filter(|&&it| signature.bindings.get(it).is_none());
        signature.constructs.is_some()
            || open.all(|&it| filled.iter().any(|&parameter| mentions(parameter, it)))
    }

    fn may_call(&self, method: Symbol, from: FileId) -> bool {
        method.file == from
            || !self.has_flag(method, Flags::PRIVATE)
            || self.member_of(method).is_some_and(|class| self.parts(class).iter().any(|it| it.file == from))
    }

    /// Signatures come nearest first. One that a nearer one repeats is dropped, and an override takes its level.
    fn without_hidden(&self, all: Vec<Signature<'p>>) -> Vec<(Signature<'p>, Option<Symbol>)> {
        let is_few = all.len() <= MAX_FORMS;
        let mut kept: Vec<(Signature, Option<Symbol>)> = Vec::new();
        for further in all {
            let level = self.member_of(further.symbol);
            let repeats = |nearer: &Signature<'p>| {
                self.first_part(nearer.symbol) == self.first_part(further.symbol)
                    || self.is_below(self.member_of(nearer.symbol), level)
                        && self.type_parameters(nearer.symbol).len()
                            == self.type_parameters(further.symbol).len()
                        && self.has_same_parameters(
                            (nearer.symbol, &nearer.bindings),
                            (further.symbol, &further.bindings),
                        )
            };
            match kept.iter_mut().find(|(nearer, _)| is_few && repeats(nearer)) {
                Some((nearer, own)) if self.has_flag(nearer.symbol, Flags::OVERRIDE) => *own = level,
                Some(_) => {}
                None => {
                    // What it overrides may be a library's, and so below no class in sight.
                    let is_known = !self.has_flag(further.symbol, Flags::OVERRIDE);
                    kept.push((further, level.filter(|_| is_known)));
                }
            }
        }
        kept
    }

    fn is_below(&self, class: Option<Symbol>, base: Option<Symbol>) -> bool {
        class
            .zip(base)
            .is_some_and(|(class, base)| !self.is_same_class(class, base) && self.inherits(class, base))
    }

    /// The parameter of each argument, if all have one and no required parameter is left over.
    fn filled(&self, signature: &Signature<'p>, arguments: &[Passed<'p>]) -> Option<Vec<Symbol>> {
        let parameter = |argument: &Passed<'p>| match argument.slot {
            Slot::Name(name) => self.parameters(signature).find(|&it| self.name(it) == name),
            slot => self.parameter_for(signature, slot),
        };
        let filled: Vec<Symbol> = arguments.iter().map(parameter).collect::<Option<_>>()?;
        let is_served =
            |it: Symbol| self.has_flag(it, Flags::OPTIONAL | Flags::VARIADIC) || filled.contains(&it);
        self.parameters(signature).all(is_served).then_some(filled)
    }

    fn form(
        &self,
        signature: Signature<'p>,
        level: Option<Symbol>,
        arguments: &[Passed<'p>],
    ) -> Option<Form<'p>> {
        let filled = self.filled(&signature, arguments).filter(|it| self.can_infer(&signature, it))?;
        let bindings = self.call_bindings(&signature);
        let is_list = |it: Symbol| self.has_flag(it, Flags::VARIADIC);
        let items: Vec<_> = filled.iter().zip(arguments).filter(|(it, _)| is_list(**it)).collect();
        let is_spread = match items[..] {
            [(&list, only)] => {
                let whole = self.whole_parameter_type(list, &bindings);
                self.converts(&only.value, &whole) < Fit::Yes && !matches!(only.slot, Slot::Name(_))
            }
            _ => self.parameters(&signature).any(is_list),
        };
        // What a function returns may wait for this very choice.
        let plain = arguments.iter().filter(|it| !matches!(it.value, Type::Function(_)));
        let plain = plain.map(|it| Passed { slot: it.slot, value: self.widened(&it.value) });
        let inference = self.infer(&signature, &bindings, &plain.collect::<Vec<_>>(), None);
        let allowed = Some(self.meets_constraints(&signature, &inference)).filter(|&fit| fit > Fit::No)?;
        let (mut expected, mut fits, mut bare) = (Vec::new(), Vec::new(), 0);
        for (&parameter, argument) in filled.iter().zip(arguments) {
            let declared = match is_spread {
                true => self.parameter_type(parameter, &bindings),
                false => self.whole_parameter_type(parameter, &bindings),
            };
            let fit = self.converts(&argument.value, &declared);
            let may_be_whole =
                || self.converts(&argument.value, &self.whole_parameter_type(parameter, &bindings));
            let fit =
                if fit == Fit::No && items.len() == 1 && is_list(parameter) { may_be_whole() } else { fit };
            fits.push(Some(fit).filter(|&fit| fit > Fit::No)?);
            bare += usize::from(matches!(
                self.parameter_type(parameter, &Default::default()),
                Type::Parameter(_)
            ));
            let solve =
                |it| inference.get(it).filter(|it| !it.is_vague()).cloned().unwrap_or(Type::Variable(it));
            expected.push(self.expand(&crate::substitution::replace_variables(&declared, &solve)));
        }
        let has_defaults = self.parameters(&signature).any(|it| !is_list(it) && !filled.contains(&it));
        let drawbacks = (!self.type_parameters(signature.symbol).is_empty(), is_spread, has_defaults, bare);
        Some(Form { signature, level, expected, fits, is_allowed: allowed > Fit::Maybe, drawbacks })
    }

    /// The type of a value, without what is known of the value itself.
    fn widened(&self, value: &Type<'p>) -> Type<'p> {
        match self.expand(value) {
            Type::Parameter(it) if self.definition(it).kind == Kind::TypeParameter => Type::Parameter(it),
            Type::Parameter(_) | Type::Literal(..) => self.apparent(value),
            other => other,
        }
    }

    /// Whether `winner` applies whenever `loser` does, and is then preferred.
    fn outranks(&self, winner: &Form<'p>, loser: &Form<'p>, arguments: &[Passed<'p>]) -> bool {
        let pairs = || winner.expected.iter().zip(&loser.expected);
        let is_sure = |(&fit, (ours, theirs))| fit == Fit::Yes || self.is_identical(ours, theirs);
        if !winner.is_allowed
            || !winner.fits.iter().zip(pairs()).all(is_sure)
            || self.is_below(loser.level, winner.level)
        {
            return false;
        }
        if self.is_below(winner.level, loser.level) {
            return true;
        }
        let orders =
            pairs().zip(arguments).map(|((ours, theirs), it)| self.compare_targets(&it.value, ours, theirs));
        let Some(orders) = orders.collect::<Option<Vec<Ordering>>>() else { return false };
        !orders.contains(&Ordering::Less)
            && (orders.contains(&Ordering::Greater) || winner.drawbacks < loser.drawbacks)
    }

    fn is_identical(&self, left: &Type<'p>, right: &Type<'p>) -> bool {
        let is_hazy =
            |it: &Type| matches!(it, Type::Unknown) || matches!(it, Type::Foreign(it) if it.name.is_empty());
        let anonymous = |it| crate::substitution::replace_variables(it, &|_| Type::Never);
        match (left, right) {
            _ if left.any(&mut |it| is_hazy(it)) => false,
            (Type::Foreign(left), Type::Foreign(right)) => left.name == right.name,
            (Type::Instance(left, _), Type::Instance(right, _)) if left != right => {
                self.is_same_class(*left, *right)
            }
            _ => anonymous(left) == anonymous(right),
        }
    }

    /// Which of two types a value converts to better; none if that cannot be told.
    fn compare_targets(&self, value: &Type<'p>, ours: &Type<'p>, theirs: &Type<'p>) -> Option<Ordering> {
        if self.is_identical(ours, theirs) {
            return Some(Ordering::Equal);
        }
        let value = self.widened(value);
        let order = match &value {
            Type::Function(given) => {
                self.suits_callback(given, ours).cmp(&self.suits_callback(given, theirs))
            }
            _ => self.is_identical(&value, ours).cmp(&self.is_identical(&value, theirs)),
        };
        if order != Ordering::Equal {
            return Some(order);
        }
        let is_open = |it: &Type| matches!(it, Type::Variable(_));
        if value.is_vague() && value != Type::Null || is_open(ours) || is_open(theirs) {
            return None;
        }
        let (to, from) = (self.converts(ours, theirs), self.converts(theirs, ours));
        match (to, from) {
            (Fit::Yes, Fit::Yes) => Some(Ordering::Equal),
            (Fit::Yes, _) => Some(Ordering::Greater),
            (_, Fit::Yes) => Some(Ordering::Less),
            (Fit::No, Fit::No) => Some(self.is_favoured(ours, theirs).cmp(&self.is_favoured(theirs, ours))),
            _ => None,
        }
    }

    /// A signed type is preferred to an unsigned one, which only its constants convert to.
    fn is_favoured(&self, ours: &Type<'p>, theirs: &Type<'p>) -> bool {
        let (Type::Instance(ours, _), Type::Instance(theirs, _)) = (ours, theirs) else { return false };
        self.rules.narrows_constant(self.name(*ours), self.name(*theirs))
    }

    /// Ranks a callback type for a function: whether it is one at all, whether it keeps the result,
    /// and whether that has just the type of the function's.
    fn suits_callback(&self, given: &[Signature<'p>], declared: &Type<'p>) -> (bool, bool, bool) {
        let Some(expected) = self.signatures_of(declared, false).into_iter().next() else {
            return (matches!(declared, Type::Foreign(_)), false, false);
        };
        let keeps_result = self.definition(expected.symbol).declared != Some(ExprId::NULL);
        // The body can be asked what it gives only if no parameter waits for this very choice.
        let is_exact = |it: &Signature<'p>| {
            self.parameters(it).all(|it| self.definition(it).declared.is_some()) && {
                let (result, wanted) =
                    (self.widened(&self.plain_result(it)), self.return_type(&expected, &expected.bindings));
                self.is_identical(&result, &wanted)
                    || wanted.has_variables() && self.converts(&result, &wanted) == Fit::Yes
            }
        };
        (true, keeps_result, keeps_result && given.iter().any(is_exact))
    }
}
