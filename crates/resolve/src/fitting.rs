//! Whether one type suits another, for checking code rather than resolving it.
//!
//! Overload resolution assumes that the code is right, so its yes and no are only good enough to choose
//! by. Here each is a claim about the code, and whatever the facts leave open is a maybe.

use crowfly_facts::{Expr, ExprId, Flags, Kind, Namespaces};

use crate::calls::signatures::Invocation;
use crate::calls::{Callee, Slot};
use crate::context::{Evaluator, State};
use crate::meaning::Hit;
use crate::types::assignability::Assignable;
use crate::types::{Signature, Site, Type};
use crate::{Dialect, FileId, Symbol, narrow_context};

/// Something that has a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// The value of an expression.
    Value(Site),
    /// What a variable, field or parameter declares, or the result that a function does.
    Declared(Symbol),
}

impl Operand {
    fn file(self) -> FileId {
        match self {
            Self::Value(site) => site.file,
            Self::Declared(symbol) => symbol.file,
        }
    }
}

/// What a type has under some name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MemberType {
    /// A member whose types are all known, written so that those of two trees can be compared.
    Known(String),
    /// Surely nothing.
    Missing,
    /// Too little is known to say.
    Unknown,
}

/// The questions of a [`Resolver`](crate::Resolver) that check code.
#[derive(Clone, Copy)]
pub struct Fitting<'r, 'p> {
    pub(crate) state: &'r State<'p>,
}

impl<'p> Fitting<'_, 'p> {
    /// The traits of a file's language.
    pub fn dialect(self, file: FileId) -> &'static Dialect {
        self.state.evaluator(file).map_or(&Dialect::PLAIN, |cx| cx.dialect)
    }

    /// Whether `given` can be passed, assigned or returned where `wanted` is declared.
    pub fn passes(self, given: Operand, wanted: Operand) -> Assignable {
        let site = if let Operand::Value(site) = given { Some(site) } else { None };
        self.ask(given.file(), |cx| cx.passes(site, &cx.type_of_operand(given), &cx.type_of_operand(wanted)))
            .unwrap_or(Assignable::Maybe)
    }

    /// Whether two operands have one type.
    pub fn is_identical(self, ours: Operand, theirs: Operand) -> Assignable {
        self.ask(ours.file(), |cx| cx.is_identical(&cx.type_of_operand(ours), &cx.type_of_operand(theirs)))
            .unwrap_or(Assignable::Maybe)
    }

    /// Whether an override may have the result `ours` where its base has `theirs`.
    pub fn may_return(self, ours: Operand, theirs: Operand) -> Assignable {
        let answer = |cx: &Checker<'_, 'p>| {
            let (ours, theirs) = (cx.type_of_operand(ours), cx.type_of_operand(theirs));
            match cx.is_identical(&ours, &theirs) {
                Assignable::Yes => Assignable::Yes,
                _ if cx.dialect.dynamic && theirs == Type::Null => Assignable::Maybe,
                _ if cx.dialect.dynamic => cx.passes(None, &ours, &theirs),
                // A subtype may do, but a number that would be converted does not.
                Assignable::No if cx.dialect.overloads_are_symbols && ours != Type::Null => {
                    let is_converted = matches!((&ours, &theirs), (&Type::Instance(ours, _), &Type::Instance(theirs, _))
                        if cx.is_builtin(ours) && cx.has_flag(theirs, Flags::FINAL));
                    if is_converted {
                        Assignable::No
                    } else {
                        cx.passes(None, &ours, &theirs).min(Assignable::Maybe)
                    }
                }
                answer => answer,
            }
        };
        self.ask(ours.file(), answer).unwrap_or(Assignable::Maybe)
    }

    /// What the type of an operand has under a name.
    pub fn member(self, of: Operand, name: &'p str) -> MemberType {
        self.ask(of.file(), |cx| cx.member_type(&cx.type_of_operand(of), name)).unwrap_or(MemberType::Unknown)
    }

    /// How each argument of a call finds its parameter. One that fills the receiver has no slot.
    pub fn slots(self, call: Site) -> Vec<Option<Slot<'p>>> {
        let slots = |cx: &Checker<'_, 'p>| {
            let skipped = usize::from(cx.passes_receiver(call));
            let shifted = |slot| match slot {
                Slot::Position(position) => position.checked_sub(skipped).map(Slot::Position),
                other => Some(other),
            };
            cx.some_arguments(call, |_| false).into_iter().map(|it| shifted(it.slot)).collect()
        };
        self.ask(call.file, slots).unwrap_or_else(|| vec![Some(Slot::Anywhere)])
    }

    /// The parameter that an argument fills, in each overload that takes as many as the call has.
    pub fn parameters_for(self, call: Site, index: usize) -> Vec<Symbol> {
        let parameters = |cx: &Checker<'_, 'p>| {
            let (callee, invocation) = match cx.expression(call) {
                Expr::Call { callee, .. } => (callee, Invocation::Call),
                Expr::New { class, .. } => (class, Invocation::New),
                _ => return Vec::new(),
            };
            let shape = cx.some_arguments(call, |_| false);
            let overloads = cx.signatures_of(&cx.value(call.with(callee)), invocation);
            let fitting = overloads.iter().filter(|it| cx.takes_count(it, &shape));
            fitting.filter_map(|it| cx.parameter_for(it, shape.get(index)?.slot)).collect()
        };
        self.ask(call.file, parameters).unwrap_or_default()
    }

    /// The function types, or methods of functional interfaces, that a function given as this must match.
    pub fn callbacks(self, wanted: Operand) -> Vec<Symbol> {
        let callbacks = |cx: &Checker<'_, 'p>| {
            cx.callback_signatures(&cx.type_of_operand(wanted)).iter().map(|it| it.symbol).collect()
        };
        self.ask(wanted.file(), callbacks).unwrap_or_default()
    }

    fn ask<T>(self, file: FileId, question: impl FnOnce(&Checker<'_, 'p>) -> T) -> Option<T> {
        let cx = self.state.evaluator(file)?;
        cx.ask(|| question(&Checker { cx: &cx }))
    }
}

impl Evaluator<'_, '_> {
    /// Whether a declaration spells the type of a value. That of a constant may depend on where it goes.
    pub fn has_written_type(&self, value: Site) -> bool {
        match self.expression(value) {
            Expr::Flow { declared, .. } => self.has_written_type(value.with(declared)),
            Expr::Name { .. } | Expr::Member { .. } => {
                self.meaning(value).first().is_some_and(|it| self.definition(it).declared.is_some())
            }
            expression => matches!(expression, Expr::Call { .. } | Expr::New { .. }),
        }
    }
}

struct Checker<'e, 'p> {
    cx: &'e Evaluator<'e, 'p>,
}

narrow_context!(Checker: Evaluator);

impl<'p> Checker<'_, 'p> {
    fn type_of_operand(&self, operand: Operand) -> Type<'p> {
        self.expand(&match operand {
            Operand::Value(site) => self.value(site),
            Operand::Declared(symbol) => {
                self.annotation(symbol.site(self.definition(symbol).declared.unwrap_or(ExprId::UNKNOWN)))
            }
        })
    }

    fn passes(&self, site: Option<Site>, actual: &Type<'p>, declared: &Type<'p>) -> Assignable {
        let step = || match (&self.expand(actual), &self.expand(declared)) {
            (_, &Type::Instance(class, _)) if self.takes_anything(class) => Assignable::Yes,
            (_, Type::Unknown | Type::Parameter(_) | Type::Variable(_) | Type::Null) => Assignable::Maybe,
            (Type::Union(arms), declared) => {
                let answers: Vec<_> = arms.iter().map(|arm| self.passes(site, arm, declared)).collect();
                if answers.iter().all(|&it| it == answers[0]) { answers[0] } else { Assignable::Maybe }
            }
            (actual, Type::Union(arms)) => {
                Assignable::of_best(arms.iter().map(|arm| self.passes(site, actual, arm)))
            }
            (Type::Function(_), _) | (_, Type::Function(_)) => Assignable::Maybe,
            (actual, declared) => match self.semantics().passes(self, site, actual, declared) {
                Assignable::No => Assignable::maybe_when(self.may_pass_unseen(actual, declared)),
                Assignable::Maybe => Assignable::Maybe,
                Assignable::Yes | Assignable::Converted => self.passes_in_detail(actual, declared),
            },
        };
        self.nested(step).unwrap_or(Assignable::Maybe)
    }

    fn takes_anything(&self, class: Symbol) -> bool {
        let is_empty = || self.members_of(class).next().is_none() && self.bases(class).next().is_none();
        Some(class) == self.builtin_class(self.dialect.root_class)
            || self.is_structural(class) && self.is_builtin(class) && !self.dialect.dynamic && is_empty()
    }

    /// A stub leaves out some supertypes, and a test may have narrowed a value where types are dynamic.
    fn may_pass_unseen(&self, actual: &Type<'p>, declared: &Type<'p>) -> bool {
        let is_open = match *declared {
            Type::Instance(class, _) => {
                self.is_stub(class) && matches!(self.definition(class).kind, Kind::Interface | Kind::Trait)
            }
            _ => matches!(declared, Type::Foreign(_)) && self.dialect.dynamic,
        };
        is_open || self.dialect.dynamic && self.assignable(declared, actual) == Assignable::Yes
    }

    /// Assignability goes by the names of an interface's members, and may not look at type arguments.
    fn passes_in_detail(&self, actual: &Type<'p>, declared: &Type<'p>) -> Assignable {
        let (class, wanted) = match declared {
            Type::Instance(class, wanted) => (*class, wanted),
            Type::Foreign(foreign) if foreign.carries => return Assignable::Maybe,
            _ => return Assignable::Yes,
        };
        let Some(given) = self.upcast(&self.apparent(actual), class) else {
            let is_plain = wanted.is_empty() && !self.is_structural(class);
            return if is_plain { Assignable::Yes } else { Assignable::Maybe };
        };
        Assignable::of_all(given.pairs(wanted).map(|(ours, theirs)| match self.is_identical(ours, theirs) {
            Assignable::No if self.dialect.dynamic => self.passes(None, ours, theirs),
            Assignable::No => Assignable::maybe_when(
                self.passes(None, ours, theirs).max(self.passes(None, theirs, ours)) > Assignable::No,
            ),
            answer => answer,
        }))
    }

    fn is_identical(&self, ours: &Type<'p>, theirs: &Type<'p>) -> Assignable {
        let all = |pairs: &mut dyn Iterator<Item = (&Type<'p>, &Type<'p>)>| {
            Assignable::of_all(pairs.map(|(ours, theirs)| self.is_identical(ours, theirs)))
        };
        let step = || match (&self.expand(ours), &self.expand(theirs)) {
            (Type::Null, Type::Null) => Assignable::Yes,
            (Type::Instance(left, given), Type::Instance(right, wanted)) if left == right => {
                all(&mut given.pairs(wanted))
            }
            (Type::Tuple(left), Type::Tuple(right)) if left.len() == right.len() => {
                all(&mut left.iter().zip(right.iter()))
            }
            (Type::Foreign(left), Type::Foreign(right)) if left.name == right.name && !left.carries => {
                if left.name.is_empty() { Assignable::Maybe } else { Assignable::Yes }
            }
            // A library's name may be another name for anything but what the project declares.
            (Type::Foreign(_), &Type::Instance(class, _)) | (&Type::Instance(class, _), Type::Foreign(_)) => {
                Assignable::maybe_when(!self.is_ours(class))
            }
            (
                ours @ (Type::Instance(..) | Type::Tuple(_) | Type::Null),
                theirs @ (Type::Instance(..) | Type::Tuple(_) | Type::Null),
            ) => Assignable::maybe_when(self.is_same_type(ours, theirs)),
            _ => Assignable::Maybe,
        };
        self.nested(step).unwrap_or(Assignable::Maybe)
    }

    fn member_type(&self, owner: &Type<'p>, name: &'p str) -> MemberType {
        let meaning = self.member(owner, name, Namespaces::all());
        let is_missing = |hit: &Hit| matches!(*hit, Hit::Missing { class, has_foreign_base: false, .. } if self.is_ours(class));
        if !meaning.hits.is_empty() && meaning.hits.iter().all(is_missing) {
            return MemberType::Missing;
        }
        let of_signature = |it: &Signature<'p>| {
            let taken = self.parameters(it).map(|parameter| self.parameter_type(parameter, &it.bindings));
            Type::tuple(taken.chain([self.plain_result(it)]))
        };
        let types = match self.value_of(&meaning) {
            Type::Function(signatures) => signatures.iter().map(of_signature).collect(),
            other => vec![other],
        };
        let is_vague = |it: &Type<'p>| it.any(&mut |it| matches!(it, Type::Unknown | Type::Never));
        if !meaning.hits.iter().all(Hit::is_found) || types.iter().any(is_vague) {
            return MemberType::Unknown;
        }
        MemberType::Known(types.iter().map(|it| self.describe(it)).collect())
    }

    /// Whether the first argument is the instance, as in `Order.total(order)` and `Order::total`.
    fn passes_receiver(&self, call: Site) -> bool {
        let callees = self.callees(call);
        let Some(Callee::Known(signatures)) = callees.first() else { return false };
        let first = signatures.first().and_then(|it| self.parameters(it).next());
        let is_implied = self.facts(call.file).call(call.id).is_none();
        first.is_some_and(|it| {
            self.has_flag(it, Flags::RECEIVER) || is_implied && self.definition(it).kind.is_class()
        })
    }
}
