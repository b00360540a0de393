//! TypeScript's "Creating Types from Types": indexed access, `keyof` and conditional types.

use crowfly_facts::{ANY_MEMBER, ANY_POSITION, Expr, ExprId, Flags, Kind, Namespaces};
use crowfly_resolve::semantics::{Access, Assignable, Bindings, Inference, Site, Type, Types};
use crowfly_resolve::{Symbol, narrow_context};

/// The builtin type whose literals name members.
const KEY_CLASS: &str = "String";

pub(super) struct Operators<'e, 'p> {
    pub(super) cx: &'e Types<'e, 'p>,
}

narrow_context!(Operators: Types);

impl<'p> Operators<'_, 'p> {
    /// The type that the operator at `site` gives under `bindings`.
    pub(super) fn apply_operator(&self, site: Site, bindings: &Bindings<'p>) -> Type<'p> {
        let facts = self.facts(site.file);
        let operand = |id: ExprId| self.operand(site.with(id), bindings);
        match facts[site.id] {
            Expr::Indexed { object, key } => self.indexed(&operand(object), &operand(key)),
            Expr::KeyOf(object) => self.keys_of(&operand(object)),
            Expr::Conditional(parts) => match &facts[parts] {
                &[check, pattern, then, otherwise, ref inferred @ ..] => {
                    let branches = [pattern, then, otherwise].map(|id| site.with(id));
                    self.distribute(site.with(check), bindings, |check, bindings| {
                        self.conditional(check, branches, inferred, bindings)
                    })
                }
                _ => Type::Unknown,
            },
            _ => self.mapping_at(site).map_or(Type::Unknown, |mapping| self.mapped(mapping, bindings)),
        }
    }

    pub(super) fn operand(&self, site: Site, bindings: &Bindings<'p>) -> Type<'p> {
        self.substitute(&self.annotation(site), bindings)
    }

    /// Applies `operator` to the type at `site`. A bare type parameter stands for each of its arms in turn.
    pub(super) fn distribute(
        &self,
        site: Site,
        bindings: &Bindings<'p>,
        operator: impl Fn(&Type<'p>, &Bindings<'p>) -> Type<'p>,
    ) -> Type<'p> {
        let whole = self.expand(&self.operand(site, bindings));
        match (self.annotation(site), &whole) {
            (Type::Parameter(parameter), Type::Union(arms)) => {
                Type::union(arms.iter().map(|arm| operator(arm, &rebound(bindings, parameter, arm))))
            }
            (_, Type::Never) => Type::Never,
            _ => operator(&whole, bindings),
        }
    }

    fn indexed(&self, object: &Type<'p>, keys: &Type<'p>) -> Type<'p> {
        let (objects, keys) = (self.expand(object), self.expand(keys));
        let keys = Type::union(keys.arms().iter().map(|key| self.bound_of_key(key)));
        let of_object = |object| keys.arms().iter().map(move |key| self.indexed_by(object, key));
        Type::union(objects.arms().iter().flat_map(of_object))
    }

    fn bound_of_key(&self, key: &Type<'p>) -> Type<'p> {
        match key {
            Type::Parameter(parameter) => self.expand(&self.bound(*parameter)),
            _ => key.clone(),
        }
    }

    fn indexed_by(&self, object: &Type<'p>, key: &Type<'p>) -> Type<'p> {
        let read = |name| self.member(object, name, Namespaces::VALUE).if_found();
        let named = match (object, key) {
            (Type::Never, _) => return Type::Never,
            (Type::Tuple(parts), Type::Literal(_, text))
                if let Some(part) = text.parse().ok().and_then(|it: usize| parts.get(it)) =>
            {
                return part.clone();
            }
            (_, Type::Literal(_, name)) => read(name),
            _ => None,
        };
        let found = named.or_else(|| read(ANY_POSITION)).or_else(|| read(ANY_MEMBER));
        found.map_or(Type::Unknown, |found| self.value_of(&found))
    }

    /// The names of a type's members. An unknown arm stands for those that cannot be listed.
    pub(super) fn keys_of(&self, object: &Type<'p>) -> Type<'p> {
        let step = || match self.apparent(object) {
            Type::Union(parts) | Type::Intersection(parts) => {
                Type::union(parts.iter().map(|it| self.keys_of(it)))
            }
            Type::Class(inner) => match *inner {
                Type::Instance(class, _) => self.member_names(class, Access::Class),
                _ => Type::Unknown,
            },
            Type::Instance(class, bindings) => match self.mapping_of(class) {
                Some(mapping) => self.expand(&self.operand(mapping.keys, &bindings)),
                None => Type::union([
                    self.member_names(class, Access::Instance),
                    self.keys_of_mapped_bases(class, &bindings),
                ]),
            },
            Type::Never => Type::Never,
            _ => Type::Unknown,
        };
        self.nested(step).unwrap_or(Type::Unknown)
    }

    fn member_names(&self, class: Symbol, access: Access) -> Type<'p> {
        let mro = self.mro(class);
        if self.is_stub(class) {
            return Type::Unknown;
        }
        let holders = mro.ancestors.iter().map(|it| it.holder).filter(|&it| !self.is_stub(it));
        let members = holders.flat_map(|holder| self.members_of(holder));
        let key = |member: Symbol| match self.name(member) {
            ANY_MEMBER | ANY_POSITION => Type::Unknown,
            _ if self.has_flag(member, Flags::PRIVATE)
                || self.definition(member).kind == Kind::Constructor =>
            {
                Type::Never
            }
            name => self.key_type(name),
        };
        let names =
            members.filter(|&it| self.has_flag(it, Flags::STATIC) == (access == Access::Class)).map(key);
        let is_open = mro.has_foreign_base || mro.has_unknown_base;
        Type::union(names.chain(is_open.then_some(Type::Unknown)))
    }

    pub(super) fn key_type(&self, name: &'p str) -> Type<'p> {
        self.literal(KEY_CLASS, name)
    }

    fn conditional(
        &self,
        check: &Type<'p>,
        [pattern, then, otherwise]: [Site; 3],
        inferred: &[ExprId],
        bindings: &Bindings<'p>,
    ) -> Type<'p> {
        let parameters = inferred.iter().filter_map(|&id| match self.annotation(pattern.with(id)) {
            Type::Parameter(parameter) => Some(parameter),
            _ => None,
        });
        let variables: Bindings =
            parameters.map(|parameter| (parameter, Type::Variable(parameter))).collect();
        let open = variables.and(bindings.iter().cloned());
        let wanted = self.operand(pattern, &open);
        let matched = || {
            let mut inference = Inference::new(open.clone());
            self.unify_parameter_lists(&wanted, check, &mut inference);
            self.unify(&wanted, check, &mut inference);
            let solved = variables.map(|variable| self.solve(variable, &inference, &open));
            self.operand(then, &solved.and(bindings.iter().cloned()))
        };
        let extends = match (check, self.apparent(check)) {
            _ if pattern.id == ExprId::UNKNOWN => Assignable::Yes,
            // Unions leave null out, so nothing says whether a written null is among their arms.
            (Type::Null, _) if self.annotation(pattern) != Type::Null && inferred.is_empty() => {
                Assignable::Maybe
            }
            (Type::Null, _) if !inferred.is_empty() => Assignable::No,
            // The second branch serves a type parameter better than guesses at what it may contain.
            (Type::Parameter(_), Type::Unknown)
                if then.id != ExprId::NULL && self.operand(otherwise, bindings) == *check =>
            {
                Assignable::No
            }
            _ => self.conformance(check, &wanted),
        };
        match extends {
            Assignable::Yes => matched(),
            Assignable::No => self.operand(otherwise, bindings),
            Assignable::Maybe | Assignable::Converted => {
                Type::union([matched(), self.operand(otherwise, bindings)])
            }
        }
    }

    /// A variable that is the whole of a pattern's rest parameter takes all the parameters, as a tuple.
    fn unify_parameter_lists(&self, pattern: &Type<'p>, actual: &Type<'p>, inference: &mut Inference<'p>) {
        let Type::Function(patterns) = pattern else { return };
        let (Some(ours), Some(theirs)) = (patterns.first(), self.callback_signatures(actual).pop()) else {
            return;
        };
        let rest = self.parameters(ours).enumerate().find(|&(_, it)| self.has_flag(it, Flags::VARIADIC));
        if let Some((position, rest)) = rest
            && self.definition(rest).value.is_some()
            && let variable @ Type::Variable(_) = self.whole_parameter_type(rest, &ours.bindings)
        {
            let bindings = self.complete(theirs.symbol, &theirs.bindings);
            let types = self.parameters(&theirs).skip(position).map(|it| self.parameter_type(it, &bindings));
            self.unify(&variable, &Type::tuple(types), inference);
        }
    }
}

/// The bindings with `parameter` standing for `bound`, whatever it stood for.
pub(super) fn rebound<'p>(bindings: &Bindings<'p>, parameter: Symbol, bound: &Type<'p>) -> Bindings<'p> {
    Bindings::from_iter([(parameter, bound.clone())]).and(bindings.iter().cloned())
}
