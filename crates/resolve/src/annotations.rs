//! Reading expressions as types.

use std::rc::Rc;

use crowfly_facts::{ArgumentKind, Expr, ExprId, Kind, List, ScopeKind, Spaces};

use crate::Symbol;
use crate::evaluator::Evaluator;
use crate::meaning::{Defined, Hit, Meaning};
use crate::types::{Bindings, Foreign, Signature, Site, Type};

impl<'p> Evaluator<'p> {
    /// The type that the expression at `site` spells.
    pub(crate) fn annotation(&self, site: Site) -> Type<'p> {
        match site.id {
            ExprId::UNKNOWN => Type::Unknown,
            ExprId::NULL => Type::Null,
            _ => self.memoise(
                &self.memos.annotations,
                site,
                || Type::Unknown,
                || self.compute_annotation(site),
            ),
        }
    }

    fn compute_annotation(&self, site: Site) -> Type<'p> {
        let facts = self.facts(site.file);
        let annotation = |id| self.annotation(site.with(id));
        let annotations = |list: List<ExprId>| facts[list].iter().map(|&id| annotation(id));
        match facts[site.id] {
            Expr::Member { base, .. } if self.is_projection(site.with(base)) => {
                Type::Deferred(site, Bindings::default())
            }
            Expr::Name { .. }
            | Expr::Member { .. }
            | Expr::Builtin(_)
            | Expr::Definition(_)
            | Expr::Module(_) => self.type_of(&self.meaning(site), None),
            Expr::Apply { base, .. } => {
                self.without_idle_nullable(self.type_of(&self.meaning(site.with(base)), Some(site)))
            }
            Expr::This(id) => Type::Parameter(Symbol { file: site.file, id }),
            Expr::Instance(inner) | Expr::Flow { declared: inner, .. } => annotation(inner),
            Expr::TypeOf(value) => self.value(site.with(value)),
            Expr::ClassOf(inner) => Type::class(annotation(inner)),
            Expr::Union(parts) => Type::union(annotations(parts)),
            Expr::Intersection(parts) => Type::intersection(annotations(parts)),
            Expr::Tuple(parts) => Type::tuple(annotations(parts)),
            Expr::Indexed { .. } | Expr::KeyOf(_) | Expr::Conditional(_) | Expr::Mapped { .. } => {
                Type::Deferred(site, Bindings::default())
            }
            Expr::Literal { .. } | Expr::Null => self.value(site),
            _ => self.instance_of(&self.value(site)),
        }
    }

    /// Whether a member type of `base` depends on what a type parameter will be: `I::Item`.
    fn is_projection(&self, base: Site) -> bool {
        matches!(self.value(base), Type::Class(inner) if matches!(*inner, Type::Parameter(_) | Type::Deferred(..)))
    }

    /// The member type at `site`, once the parameters in its base are bound.
    fn project_member(&self, site: Site, base: ExprId, name: &'p str, bindings: &Bindings<'p>) -> Type<'p> {
        let owner = self.substitute(&self.value(site.with(base)), bindings);
        self.type_of(&self.member(&owner, name, Spaces::TYPE), None)
    }

    /// The type that a lookup found, with the arguments of the `Apply` at `applied`.
    fn type_of(&self, meaning: &Meaning<'p>, applied: Option<Site>) -> Type<'p> {
        let carries = || self.type_arguments(applied).any(|(_, argument)| self.carries_project(&argument));
        let types = meaning.hits.iter().map(|hit| match hit {
            Hit::Defined(defined) => self.defined_type(defined, applied),
            Hit::Unnamed(Type::Foreign(foreign))
                if applied.is_some()
                    && let Some(like) = self.stand_in(foreign.name) =>
            {
                self.type_of(&like, applied)
            }
            // With type operators, a library's `DeepPartial<User>` may have the very members of `User`.
            Hit::Unnamed(Type::Foreign(_)) if self.dialect.key_class.is_some() && carries() => Type::Unknown,
            Hit::Unnamed(Type::Foreign(foreign)) => {
                Foreign::instance(foreign.name, foreign.carries || carries())
            }
            Hit::Unnamed(value) => self.instance_of(value),
            Hit::Missing { name, has_foreign_base: true, .. } => Foreign::instance(name, true),
            Hit::Missing { .. } | Hit::Unknown(_) => Type::Unknown,
        });
        match Type::union(types) {
            Type::Never => Type::Unknown,
            found => found,
        }
    }

    fn stand_in(&self, name: &str) -> Option<Meaning<'p>> {
        let (_, builtin) = self.dialect.stand_ins.iter().find(|(foreign, _)| *foreign == name)?;
        Some(self.builtin(builtin)).filter(Meaning::is_found)
    }

    fn defined_type(&self, defined: &Defined<'p>, applied: Option<Site>) -> Type<'p> {
        if let Some(replacement) = self.replacement_type(defined.symbol()) {
            return replacement;
        }
        let is_type = |&&place: &&Symbol| {
            let kind = self.definition(place).kind;
            kind.is_class() || matches!(kind, Kind::TypeAlias | Kind::TypeParameter)
        };
        let symbol = self.first_part(*defined.places.iter().find(is_type).unwrap_or(&defined.symbol()));
        let definition = self.definition(symbol);
        match definition.kind {
            Kind::TypeParameter => self.substitute(&Type::Parameter(symbol), &defined.bindings),
            Kind::Variant if definition.members.is_none() => {
                self.value_of(&Hit::Defined(defined.clone()).into())
            }
            kind if kind.is_function() && definition.spaces.is_empty() => {
                Type::Function(Rc::new([Signature {
                    symbol,
                    bindings: Bindings::default(),
                    is_bound: true,
                    constructs: None,
                }]))
            }
            kind if kind.is_class()
                || kind.is_function()
                || matches!(kind, Kind::TypeAlias | Kind::Variant | Kind::Module) =>
            {
                self.named_type(symbol, self.bind_arguments(symbol, applied), &defined.bindings)
            }
            _ => self.instance_of(&self.value_of(&Hit::Defined(defined.clone()).into())),
        }
    }

    /// A class or alias with its own `arguments`, and those of `outer` that it can mention.
    pub(crate) fn named_type(
        &self,
        symbol: Symbol,
        arguments: Bindings<'p>,
        outer: &Bindings<'p>,
    ) -> Type<'p> {
        let bindings =
            arguments.and(outer.iter().filter(|(parameter, _)| self.captures(symbol, *parameter)).cloned());
        match self.definition(symbol).kind {
            Kind::TypeAlias => Type::Alias(symbol, bindings),
            _ => Type::Instance(symbol, bindings),
        }
    }

    pub(crate) fn type_arguments(
        &self,
        applied: Option<Site>,
    ) -> impl Iterator<Item = (Option<&'p str>, Type<'p>)> {
        applied.into_iter().flat_map(move |site| {
            let facts = self.facts(site.file);
            let arguments = match facts[site.id] {
                Expr::Apply { arguments, .. } => &facts[arguments],
                _ => &[],
            };
            arguments.iter().map(move |argument| {
                let name = match argument.kind {
                    ArgumentKind::Named(name) => Some(&facts[name]),
                    _ => None,
                };
                (name, self.annotation(site.with(argument.value)))
            })
        })
    }

    /// Pairs the type arguments at `applied` with the parameters and associated types of `symbol`.
    fn bind_arguments(&self, symbol: Symbol, applied: Option<Site>) -> Bindings<'p> {
        if applied.is_none() {
            return Bindings::default();
        }
        let parameters = self.type_parameters(symbol);
        let mut positional = parameters.iter().copied();
        let pairs = self.type_arguments(applied).filter_map(|(name, argument)| {
            let parameter = match name {
                Some(name) => self.associated_type(symbol, name),
                None => positional.next(),
            };
            Some((parameter?, argument))
        });
        pairs.collect()
    }

    fn associated_type(&self, contract: Symbol, name: &str) -> Option<Symbol> {
        let own = |holder| self.own_members(holder, name, Spaces::TYPE).first().copied();
        own(contract).or_else(|| self.lineage(contract).ancestors.iter().find_map(|it| own(it.holder)))
    }

    /// A generic class or function, as a value, with the type arguments at `site`.
    pub(crate) fn applied_value(&self, site: Site, base: &Type<'p>) -> Type<'p> {
        match base {
            Type::Function(signatures) => {
                let apply = |it: &Signature<'p>| {
                    let explicit = self.bind_arguments(it.symbol, Some(site));
                    let explicit = explicit
                        .iter()
                        .filter(|(_, it)| *it != Type::Unknown || self.dialect.ranking.is_some())
                        .cloned();
                    Signature { bindings: it.bindings.and(explicit), ..it.clone() }
                };
                let takes = |it: &&Signature<'p>| self.takes_type_arguments(it, site);
                let is_counted = self.dialect.ranking.is_some() && signatures.iter().any(|it| takes(&it));
                Type::Function(signatures.iter().filter(|it| !is_counted || takes(it)).map(apply).collect())
            }
            Type::Class(_) => Type::class(self.annotation(site)),
            Type::Foreign(foreign) => {
                let carries =
                    self.type_arguments(Some(site)).any(|(_, argument)| self.carries_project(&argument));
                Type::Foreign(Foreign { carries: carries || foreign.carries, ..*foreign })
            }
            Type::Instance(..) | Type::Alias(..) => {
                let mut signatures = self.signatures_of(base, false);
                signatures.extend(self.signatures_of(base, true));
                if signatures.is_empty() {
                    base.clone()
                } else {
                    self.applied_value(site, &Type::Function(signatures.into()))
                }
            }
            _ => base.clone(),
        }
    }

    /// The type that a value stands for when it is used as one, as a variable holding a class does.
    pub(crate) fn instance_of(&self, value: &Type<'p>) -> Type<'p> {
        let instance = |arm: &Type<'p>| match arm {
            Type::Class(inner) => self.forget_variables(inner),
            Type::Foreign(foreign) => Foreign::instance(foreign.name, foreign.carries),
            Type::Function(signatures) => match signatures.first() {
                Some(it) if self.definition(it.symbol).declared.is_none() => {
                    Type::Instance(it.symbol, Bindings::default())
                }
                _ => self.result_without_arguments(arm),
            },
            Type::Module(module, _) => {
                self.whole_export(module).map_or(Type::Unknown, |whole| self.type_of(&whole, None))
            }
            Type::Tuple(parts) => Type::union(parts.iter().map(|part| self.instance_of(part))),
            Type::Intersection(parts) => Type::intersection(parts.iter().map(|part| self.instance_of(part))),
            Type::Instance(..) | Type::Parameter(_) => match self.signatures_of(arm, true).first() {
                Some(signature) => self.plain_result(signature),
                None => Type::Unknown,
            },
            _ => Type::Unknown,
        };
        self.nested(|| Type::union(self.expand(value).arms().iter().map(instance))).unwrap_or(Type::Unknown)
    }

    /// The type that `this` has inside a class, object or extension.
    pub(crate) fn self_type(&self, owner: Symbol) -> Type<'p> {
        let definition = self.definition(owner);
        match definition.kind {
            Kind::Extension => self.annotation(owner.site(definition.declared.unwrap_or(ExprId::UNKNOWN))),
            _ => Type::Instance(owner, self.identity(owner)),
        }
    }

    /// Expands aliases and applies type operators until the outermost type, or each arm, is neither.
    pub(crate) fn expand(&self, subject: &Type<'p>) -> Type<'p> {
        let step = || match subject {
            Type::Alias(alias, bindings) => {
                let declared =
                    self.annotation(alias.site(self.definition(*alias).declared.unwrap_or(ExprId::UNKNOWN)));
                self.expand(&self.substitute(&declared, &self.complete(*alias, bindings)))
            }
            Type::Deferred(site, bindings) => self.expand(&match self.expression(*site) {
                Expr::Member { base, name, .. } => {
                    self.project_member(*site, base, &self.facts(site.file)[name], bindings)
                }
                _ => self.apply_operator(*site, bindings),
            }),
            _ => Type::union(subject.arms().iter().map(|arm| self.expand(arm))),
        };
        if subject.arms().iter().any(|arm| matches!(arm, Type::Alias(..) | Type::Deferred(..))) {
            self.nested(step).unwrap_or(Type::Unknown)
        } else {
            subject.clone()
        }
    }

    /// The type parameters that a definition lists or, failing that, the free ones that it mentions.
    pub(crate) fn type_parameters(&self, symbol: Symbol) -> Rc<[Symbol]> {
        let facts = self.facts(symbol.file);
        let definition = &facts[symbol.id];
        if !definition.type_parameters.is_empty() || !self.dialect.free_type_parameters {
            return facts[definition.type_parameters].iter().map(|&id| symbol.with(id)).collect();
        }
        self.memoise(&self.memos.free_parameters, symbol, Rc::default, || {
            let mut found = Vec::new();
            self.collect_free_parameters(symbol, &mut found);
            found.into()
        })
    }

    fn collect_free_parameters(&self, symbol: Symbol, found: &mut Vec<Symbol>) {
        let facts = self.facts(symbol.file);
        let definition = &facts[symbol.id];
        let parameters = facts[definition.parameters].iter().filter(|_| definition.kind.is_function());
        let mentions =
            facts[definition.bases].iter().copied().chain(parameters.filter_map(|&id| facts[id].declared));
        let mut pending: Vec<ExprId> = mentions.chain(definition.declared).collect();
        pending.reverse();
        while let Some(id) = pending.pop() {
            match facts[id] {
                Expr::Apply { arguments, .. } => {
                    pending.extend(facts[arguments].iter().rev().map(|it| it.value))
                }
                Expr::Union(parts) | Expr::Tuple(parts) => pending.extend(facts[parts].iter().rev()),
                Expr::ClassOf(inner) => pending.push(inner),
                Expr::Definition(function) if facts[function].kind.is_function() => {
                    self.nested(|| self.collect_free_parameters(symbol.with(function), found));
                }
                Expr::Name { .. } | Expr::Member { .. } => {
                    let named = self.meaning(symbol.site(id)).defined().next().map(Defined::symbol);
                    found.extend(named.filter(|&it| self.is_free_parameter(it) && !found.contains(&it)));
                }
                _ => {}
            }
        }
    }

    /// Whether it is a type parameter that stands alone and belongs to whatever mentions it.
    pub(crate) fn is_free_parameter(&self, symbol: Symbol) -> bool {
        let definition = self.definition(symbol);
        self.dialect.free_type_parameters
            && definition.kind == Kind::TypeParameter
            && self.facts(symbol.file)[definition.scope].kind != ScopeKind::Header
    }
}
