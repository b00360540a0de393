//! Seeing through aliases and type parameters to the type that has the members.

use crowfly_facts::{Expr, ExprId, Kind, Namespaces};

use crate::Symbol;
use crate::calls::signatures::Invocation;
use crate::context::Types;
use crate::types::{Bindings, Foreign, Site, Type};

/// How many aliases and operators may stand for one another in a row.
const MAX_CHAIN: usize = 64;
/// How often an alias may come up among its own arms. A test that cannot be decided takes both branches, so a
/// recursive one would never end.
const MAX_FORKED: usize = 3;
/// How many are expanded for all the arms of one type.
const MAX_EXPANSIONS: u32 = 1024;
/// How many impls may each give an associated type. Arithmetic on types has dozens, and each leads to as many again.
const MAX_RIVAL_TYPES: usize = 4;

/// An arm that is yet to be expanded.
struct Pending<'p> {
    subject: Type<'p>,
    /// How many expansions led to it.
    depth: usize,
    /// How many of those came before the last union.
    fork: usize,
}

impl<'p> Types<'_, 'p> {
    /// Expands aliases and applies type operators until the outermost type, or each arm, is neither.
    pub fn expand(&self, subject: &Type<'p>) -> Type<'p> {
        if !is_expandable(subject) {
            return subject.clone();
        }
        self.nested(|| self.expand_arms(subject)).unwrap_or(Type::Unknown)
    }

    fn expand_arms(&self, subject: &Type<'p>) -> Type<'p> {
        let mut pending = vec![Pending { subject: subject.clone(), depth: 0, fork: 0 }];
        // What has been expanded on the way to the next arm: an alias, or none for an operator.
        let mut chain: Vec<Option<Symbol>> = Vec::new();
        let (mut arms, mut expansions) = (Vec::new(), 0);
        while let Some(Pending { subject, depth, fork }) = pending.pop() {
            chain.truncate(depth);
            let alias = match &subject {
                // A union of many names is costly to make again.
                Type::Union(_) if pending.is_empty() && arms.is_empty() && !is_expandable(&subject) => {
                    return subject;
                }
                Type::Union(parts) => {
                    pending.extend(parts.iter().rev().map(|it| Pending {
                        subject: it.clone(),
                        depth,
                        fork: depth,
                    }));
                    continue;
                }
                Type::Alias(alias, _) => Some(*alias),
                Type::Deferred(..) => None,
                _ => {
                    arms.push(subject);
                    continue;
                }
            };
            expansions += 1;
            let recurrences = chain[..fork].iter().filter(|it| it.is_some() && **it == alias).count();
            let may_go_on = depth < MAX_CHAIN
                && recurrences < MAX_FORKED
                && expansions <= MAX_EXPANSIONS
                && self.state.tracker.step();
            let expanded = if may_go_on { self.expand_once(&subject) } else { None };
            chain.push(alias);
            pending.push(Pending { subject: expanded.unwrap_or(Type::Unknown), depth: depth + 1, fork });
        }
        Type::union(arms)
    }

    /// What an alias or an operator stands for, which may be another. None for any other type.
    pub fn expand_once(&self, subject: &Type<'p>) -> Option<Type<'p>> {
        Some(match subject {
            Type::Alias(alias, bindings) => {
                let declared =
                    self.annotation(alias.site(self.definition(*alias).declared.unwrap_or(ExprId::UNKNOWN)));
                self.substitute(&declared, &self.complete(*alias, bindings))
            }
            Type::Deferred(site, bindings) => match self.expression(*site) {
                Expr::Member { base, name, .. } => {
                    self.project_member(*site, base, &self.facts(site.file)[name], bindings)
                }
                _ => {
                    let cx = self.in_language_of(site.file);
                    cx.semantics().apply_operator(&cx, *site, bindings)
                }
            },
            _ => return None,
        })
    }

    /// The member type at `site`, once the parameters in its base are bound.
    fn project_member(&self, site: Site, base: ExprId, name: &'p str, bindings: &Bindings<'p>) -> Type<'p> {
        let owner = self.substitute(&self.evaluator().value(site.with(base)), bindings);
        let member = self.member(&owner, name, Namespaces::TYPE);
        if member.are_rivals && member.hits.len() > MAX_RIVAL_TYPES {
            return Type::Unknown;
        }
        self.type_of(&member, None)
    }

    /// The type whose members a parameter, literal or tuple has.
    pub fn apparent(&self, subject: &Type<'p>) -> Type<'p> {
        match self.expand(subject) {
            Type::Parameter(parameter) => {
                let bound = match self.definition(parameter).kind {
                    Kind::TypeParameter => self.bound(parameter),
                    _ => self.self_type(parameter),
                };
                self.nested(|| self.apparent(&bound)).unwrap_or(Type::Unknown)
            }
            Type::Literal(class, _) => Type::Instance(class, Bindings::default()),
            Type::Tuple(parts) => match self.builtin_class(self.dialect.tuple_class) {
                Some(class) => {
                    let element = Type::union(parts.iter().cloned());
                    Type::Instance(
                        class,
                        self.type_parameters(class).iter().map(|&it| (it, element.clone())).collect(),
                    )
                }
                None => Foreign::instance("", true),
            },
            other => other,
        }
    }

    /// All that is known of a type parameter.
    pub fn bound(&self, parameter: Symbol) -> Type<'p> {
        let root = self.builtin_class(self.dialect.root_class).filter(|_| !self.dialect.dynamic);
        match root {
            _ if !self.definition(parameter).bases.is_empty() => Type::intersection(self.bases(parameter)),
            Some(root) => Type::Instance(root, Bindings::default()),
            None => self.mirrored(parameter).map_or(Type::Unknown, |it| Type::intersection(self.bases(it))),
        }
    }

    /// The type parameter of a class that one of its extension's stands for.
    fn mirrored(&self, parameter: Symbol) -> Option<Symbol> {
        let facts = self.facts(parameter.file);
        let owner = facts[facts[parameter.id].scope].owner.filter(|&id| facts[id].kind == Kind::Extension)?;
        let Type::Instance(_, bindings) = self.self_type(parameter.with(owner)) else { return None };
        bindings.iter().find(|(_, bound)| *bound == Type::Parameter(parameter)).map(|(theirs, _)| *theirs)
    }

    /// The type that `this` has inside a class, object or extension.
    pub fn self_type(&self, owner: Symbol) -> Type<'p> {
        let definition = self.definition(owner);
        match definition.kind {
            Kind::Extension => self.annotation(owner.site(definition.declared.unwrap_or(ExprId::UNKNOWN))),
            _ => Type::Instance(owner, self.identity(owner)),
        }
    }

    /// The type that a value stands for when it is used as one, as a variable holding a class does.
    pub fn instance_of(&self, value: &Type<'p>) -> Type<'p> {
        let instance = |arm: &Type<'p>| match arm {
            Type::Class(inner) => self.forget_variables(inner),
            Type::Foreign(foreign) => Foreign::instance(foreign.name, foreign.carries),
            Type::Function(signatures) => match signatures.first() {
                Some(it) if self.definition(it.symbol).declared.is_none() => {
                    Type::Instance(it.symbol, Bindings::default())
                }
                _ => self.result_without_arguments(arm),
            },
            Type::Module(module, _) => self
                .semantics()
                .whole_export(&self.evaluator(), module)
                .map_or(Type::Unknown, |whole| self.type_of(&whole, None)),
            Type::Tuple(parts) => Type::union(parts.iter().map(|part| self.instance_of(part))),
            Type::Intersection(parts) => Type::intersection(parts.iter().map(|part| self.instance_of(part))),
            Type::Instance(..) | Type::Parameter(_) => match self.signatures_of(arm, Invocation::New).first()
            {
                Some(signature) => self.plain_result(signature),
                None => Type::Unknown,
            },
            _ => Type::Unknown,
        };
        self.nested(|| Type::union(self.expand(value).arms().iter().map(instance))).unwrap_or(Type::Unknown)
    }

    /// An instance of a builtin class, whose value is `text` unless that is empty.
    pub fn literal(&self, class: &'p str, text: &'p str) -> Type<'p> {
        match self.builtin_class(Some(class)) {
            Some(class) if text.is_empty() => Type::Instance(class, Bindings::default()),
            Some(class) => Type::Literal(class, text),
            None => Foreign::instance(class, false),
        }
    }
}

fn is_expandable(subject: &Type<'_>) -> bool {
    subject.arms().iter().any(|arm| matches!(arm, Type::Alias(..) | Type::Deferred(..)))
}
