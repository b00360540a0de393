//! Types computed from other types: indexed, key-of, conditional and mapped.
//!
//! A mapped type over an object is not worked out whole. It stays an instance of its **mapping**, an
//! object without members whose `declared` is the operator, and each member is made when asked for.

use crowfly_facts::{ANY_MEMBER, ANY_POSITION, Expr, ExprId, Flags, Kind, Spaces};

use crate::Symbol;
use crate::evaluator::Evaluator;
use crate::inference::Inference;
use crate::meaning::{Defined, Hit, Meaning};
use crate::overloads::Fit;
use crate::types::{Bindings, Site, Type};

/// The parts of an [`Expr::Mapped`].
#[derive(Clone, Copy)]
struct Mapping {
    key: Symbol,
    keys: Site,
    value: Site,
    /// The type whose members keep their declarations in the result.
    source: Option<Site>,
    /// Whether they keep their types too.
    is_identity: bool,
}

impl<'p> Evaluator<'p> {
    /// The type that the operator at `site` gives under `bindings`.
    pub(crate) fn apply_operator(&self, site: Site, bindings: &Bindings<'p>) -> Type<'p> {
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

    fn operand(&self, site: Site, bindings: &Bindings<'p>) -> Type<'p> {
        self.substitute(&self.annotation(site), bindings)
    }

    /// Applies `operator` to the type at `site`. A bare type parameter stands for each of its arms in turn.
    fn distribute(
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
        let read = |name| Some(self.member(object, name, Spaces::VALUE)).filter(Meaning::is_found);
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
    fn keys_of(&self, object: &Type<'p>) -> Type<'p> {
        let step = || match self.apparent(object) {
            Type::Union(parts) | Type::Intersection(parts) => {
                Type::union(parts.iter().map(|it| self.keys_of(it)))
            }
            Type::Class(inner) => match *inner {
                Type::Instance(class, _) => self.member_names(class, true),
                _ => Type::Unknown,
            },
            Type::Instance(class, bindings) => match self.mapping_of(class) {
                Some(mapping) => self.expand(&self.operand(mapping.keys, &bindings)),
                None => Type::union([
                    self.member_names(class, false),
                    self.keys_of_mapped_bases(class, &bindings),
                ]),
            },
            Type::Never => Type::Never,
            _ => Type::Unknown,
        };
        self.nested(step).unwrap_or(Type::Unknown)
    }

    fn member_names(&self, class: Symbol, are_static: bool) -> Type<'p> {
        let lineage = self.lineage(class);
        if self.is_prelude(class) {
            return Type::Unknown;
        }
        let holders = lineage.ancestors.iter().map(|it| it.holder).filter(|&it| !self.is_prelude(it));
        let members = holders.flat_map(|holder| self.members_of(holder));
        let names = members.filter(|&it| self.has_flag(it, Flags::STATIC) == are_static).map(|it| match self
            .name(it)
        {
            ANY_MEMBER | ANY_POSITION => Type::Unknown,
            _ if self.has_flag(it, Flags::PRIVATE) || self.definition(it).kind == Kind::Constructor => {
                Type::Never
            }
            name => self.key_type(name),
        });
        let is_open = lineage.has_foreign_base || lineage.has_unknown_base;
        Type::union(names.chain(is_open.then_some(Type::Unknown)))
    }

    fn key_type(&self, name: &'p str) -> Type<'p> {
        self.dialect.key_class.map_or(Type::Unknown, |class| self.literal(class, name))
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
        let fit = match (check, self.apparent(check)) {
            _ if pattern.id == ExprId::UNKNOWN => Fit::Yes,
            // Unions leave null out, so nothing says whether a written null is among their arms.
            (Type::Null, _) if self.annotation(pattern) != Type::Null && inferred.is_empty() => Fit::Maybe,
            (Type::Null, _) if !inferred.is_empty() => Fit::No,
            // The second branch serves a type parameter better than guesses at what it may contain.
            (Type::Parameter(_), Type::Unknown)
                if then.id != ExprId::NULL && self.operand(otherwise, bindings) == *check =>
            {
                Fit::No
            }
            _ => self.conformance(check, &wanted),
        };
        match fit {
            Fit::Yes => matched(),
            Fit::No => self.operand(otherwise, bindings),
            Fit::Maybe | Fit::Boxed => Type::union([matched(), self.operand(otherwise, bindings)]),
        }
    }

    /// A variable that is the whole of a pattern's rest parameter takes all the parameters, as a tuple.
    fn unify_parameter_lists(&self, pattern: &Type<'p>, actual: &Type<'p>, inference: &mut Inference<'p>) {
        let Type::Function(patterns) = pattern else { return };
        let (Some(ours), Some(theirs)) = (patterns.first(), self.callback_signatures(actual).pop()) else {
            return;
        };
        let rest = self.parameters(ours).enumerate().find(|&(_, it)| self.has_flag(it, Flags::VARIADIC));
        let Some((position, all)) =
            rest.and_then(|(position, it)| Some((position, it.site(self.definition(it).value?))))
        else {
            return;
        };
        if let variable @ Type::Variable(_) = self.substitute(&self.value(all), &ours.bindings) {
            let bindings = self.complete(theirs.symbol, &theirs.bindings);
            let types = self.parameters(&theirs).skip(position).map(|it| self.parameter_type(it, &bindings));
            self.unify(&variable, &Type::tuple(types), inference);
        }
    }

    /// Like [`Self::fit`], and also compares the literal members that tell the arms of a union apart.
    pub(crate) fn conformance(&self, actual: &Type<'p>, declared: &Type<'p>) -> Fit {
        let of_arm = |arm: &Type<'p>| match (self.fit(actual, arm), arm) {
            (Fit::No, _) => Fit::No,
            (_, Type::Instance(class, _)) if self.contradicts(actual, arm, *class) => Fit::No,
            (fit, _) => fit,
        };
        match self.expand(actual) {
            Type::Union(_) => self.fit(actual, declared),
            _ => self.expand(declared).arms().iter().map(of_arm).max().unwrap_or(Fit::No),
        }
    }

    fn contradicts(&self, actual: &Type<'p>, declared: &Type<'p>, class: Symbol) -> bool {
        let mut fields = self.members_of(class).filter(|&it| self.definition(it).kind == Kind::Field);
        !self.is_prelude(class) && fields.any(|field| self.tags_differ(actual, declared, self.name(field)))
    }

    /// Whether both types allow only literals for the member `name`, and none in common.
    pub(crate) fn tags_differ(&self, actual: &Type<'p>, declared: &Type<'p>, name: &'p str) -> bool {
        let tag = |of: &Type<'p>| {
            let tag = self.expand(&self.value_of(&self.member(of, name, Spaces::VALUE)));
            tag.arms().iter().all(|arm| matches!(arm, Type::Literal(..))).then_some(tag)
        };
        let Some(wanted) = tag(declared) else { return false };
        tag(actual).is_some_and(|given| !given.arms().iter().any(|arm| wanted.arms().contains(arm)))
    }

    fn mapping_at(&self, site: Site) -> Option<Mapping> {
        let facts = self.facts(site.file);
        let Expr::Mapped { key, keys, value } = facts[site.id] else { return None };
        let key = Symbol { file: site.file, id: key };
        let copied = match facts[value] {
            Expr::Indexed { object, key: index }
                if self.annotation(site.with(index)) == Type::Parameter(key) =>
            {
                Some(object)
            }
            _ => None,
        };
        let listed = match facts[keys] {
            Expr::KeyOf(source) => Some(source),
            _ => None,
        };
        let source = copied.or(listed).map(|id| site.with(id));
        Some(Mapping {
            key,
            keys: site.with(keys),
            value: site.with(value),
            source,
            is_identity: copied.is_some(),
        })
    }

    fn mapping_of(&self, object: Symbol) -> Option<Mapping> {
        let definition = self.definition(object);
        self.mapping_at(object.site(definition.declared.filter(|_| definition.kind == Kind::Object)?))
    }

    fn mapped(&self, mapping: Mapping, bindings: &Bindings<'p>) -> Type<'p> {
        let facts = self.facts(mapping.key.file);
        let Some(object) = facts[facts[mapping.key.id].scope].owner else { return Type::Unknown };
        let lazy = |bindings: &Bindings<'p>| {
            self.named_type(mapping.key.with(object), Bindings::default(), bindings)
        };
        let Expr::KeyOf(listed) = facts[mapping.keys.id] else { return lazy(bindings) };
        let listed = mapping.keys.with(listed);
        let is_copy = mapping.is_identity
            && mapping.source.is_some_and(|it| self.annotation(it) == self.annotation(listed));
        self.distribute(listed, bindings, |source, bindings| {
            let value = |key: Type<'p>, bindings: &Bindings<'p>| {
                self.operand(mapping.value, &rebound(bindings, mapping.key, &key))
            };
            match (source, self.annotation(listed)) {
                _ if is_copy => source.clone(),
                (Type::Unknown | Type::Null | Type::Literal(..), _) => source.clone(),
                // Each part is mapped as the only one of its tuple, which any key selects.
                (Type::Tuple(parts), Type::Parameter(whole)) => Type::tuple(parts.iter().map(|part| {
                    value(Type::Unknown, &rebound(bindings, whole, &Type::tuple([part.clone()])))
                })),
                (Type::Instance(class, elements), _)
                    if Some(*class) == self.builtin_class(self.dialect.tuple_class) =>
                {
                    Type::Instance(
                        *class,
                        self.complete(*class, elements).map(|_| value(Type::Unknown, bindings)),
                    )
                }
                _ => lazy(bindings),
            }
        })
    }

    /// Whether the lookup bound a member's own symbol, which is how a mapping gives it a new type.
    pub(crate) fn is_retyped(&self, member: &Defined<'p>) -> bool {
        matches!(self.definition(member.symbol()).kind, Kind::Field | Kind::Method | Kind::Property)
    }

    fn member_of_mapping(
        &self,
        object: Symbol,
        bindings: &Bindings<'p>,
        name: &'p str,
        spaces: Spaces,
    ) -> Option<Meaning<'p>> {
        let mapping = self.mapping_of(object)?;
        let is_any = matches!(name, ANY_MEMBER | ANY_POSITION);
        let keys = self.expand(&self.operand(mapping.keys, bindings));
        let offers = |key: &Type<'p>| match key {
            Type::Literal(_, text) => is_any || *text == name,
            Type::Null | Type::Never => false,
            _ => true,
        };
        if !keys.arms().iter().any(offers) {
            return Some(Hit::Missing { class: object, name, has_foreign_base: false }.into());
        }
        let key = if is_any { keys } else { self.key_type(name) };
        let value = || self.operand(mapping.value, &rebound(bindings, mapping.key, &key));
        let Some(source) = mapping.source.filter(|_| !is_any) else {
            let is_call = Some(name) == self.dialect.call_member || self.dialect.constructors.contains(&name);
            let value = value();
            return Some(if value.is_vague() || is_call {
                Meaning::unknown(name)
            } else {
                Hit::Unnamed(value).into()
            });
        };
        let mut found = self.member(&self.operand(source, bindings), name, spaces);
        for hit in found.hits.iter_mut().filter(|_| !mapping.is_identity) {
            match hit {
                Hit::Defined(defined) => {
                    defined.bindings = Bindings::from_iter([(defined.symbol(), value())])
                }
                Hit::Unnamed(unnamed) => *unnamed = value(),
                Hit::Missing { .. } | Hit::Unknown(_) => {}
            }
        }
        Some(found)
    }

    /// The member that an instance of `class` has because it is a mapping or extends one.
    pub(crate) fn mapped_member(
        &self,
        class: Symbol,
        bindings: &Bindings<'p>,
        name: &'p str,
        spaces: Spaces,
    ) -> Option<Meaning<'p>> {
        self.mapped_bases(class, bindings).iter().find_map(|(object, bindings)| {
            let found = self.member_of_mapping(*object, bindings, name, spaces)?;
            (*object == class || found.hits.iter().any(|hit| !matches!(hit, Hit::Missing { .. })))
                .then_some(found)
        })
    }

    fn keys_of_mapped_bases(&self, class: Symbol, bindings: &Bindings<'p>) -> Type<'p> {
        let bases = self.mapped_bases(class, bindings).into_iter();
        Type::union(bases.map(|(object, bindings)| self.keys_of(&Type::Instance(object, bindings))))
    }

    fn mapped_bases(&self, class: Symbol, bindings: &Bindings<'p>) -> Vec<(Symbol, Bindings<'p>)> {
        let lineage = self.lineage(class);
        let mappings = lineage.ancestors.iter().filter(|it| self.mapping_of(it.holder).is_some());
        mappings.map(|it| (it.holder, self.rebind(it, bindings))).collect()
    }
}

/// The bindings with `parameter` standing for `bound`, whatever it stood for.
fn rebound<'p>(bindings: &Bindings<'p>, parameter: Symbol, bound: &Type<'p>) -> Bindings<'p> {
    Bindings::from_iter([(parameter, bound.clone())]).and(bindings.iter().cloned())
}
