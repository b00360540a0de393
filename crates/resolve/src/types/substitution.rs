//! Type parameters, and replacing them by types.

use crowfly_facts::{ExprId, Kind};
use smallvec::SmallVec;

use crate::Symbol;
use crate::context::{Program, Types};
use crate::types::{Bindings, Signature, Type};

impl<'p> Types<'_, 'p> {
    /// The type parameters of a definition.
    pub fn type_parameters(&self, symbol: Symbol) -> SmallVec<[Symbol; 4]> {
        let facts = self.facts(symbol.file);
        let listed = &facts[facts[symbol.id].type_parameters];
        if !listed.is_empty() {
            return listed.iter().map(|&id| symbol.with(id)).collect();
        }
        let cx = self.in_language_of(symbol.file);
        cx.semantics()
            .implied_type_parameters(&cx, symbol)
            .map(|all| SmallVec::from_slice(&all))
            .unwrap_or_default()
    }

    /// Replaces the parameters in `subject`. Functions, objects and operators are not looked into:
    /// they carry the bindings along until they are used.
    pub fn substitute(&self, subject: &Type<'p>, bindings: &Bindings<'p>) -> Type<'p> {
        if bindings.is_empty() {
            return subject.clone();
        }
        let inner = |own: &Bindings<'p>, captures: &dyn Fn(Symbol) -> bool| {
            let outer = bindings.iter().filter(|(parameter, _)| captures(*parameter)).cloned();
            own.map(|bound| self.substitute(bound, bindings)).and(outer)
        };
        match subject {
            Type::Parameter(parameter) => bindings.get(*parameter).unwrap_or(subject).clone(),
            Type::Instance(symbol, own) => {
                Type::Instance(*symbol, inner(own, &|it| self.captures(*symbol, it)))
            }
            Type::Alias(symbol, own) => Type::Alias(*symbol, inner(own, &|it| self.captures(*symbol, it))),
            Type::Deferred(site, own) => {
                let cx = self.in_language_of(site.file);
                Type::Deferred(
                    *site,
                    inner(own, &|it| {
                        it.file == site.file && cx.semantics().operator_captures(&cx, *site, it)
                    }),
                )
            }
            Type::Function(signatures) => {
                let bind = |it: &Signature<'p>| Signature {
                    bindings: inner(&it.bindings, &|parameter| self.captures(it.symbol, parameter)),
                    ..it.clone()
                };
                Type::Function(signatures.iter().map(bind).collect())
            }
            _ => map_parts(subject, &|part| self.substitute(part, bindings)),
        }
    }

    pub(crate) fn captures(&self, symbol: Symbol, parameter: Symbol) -> bool {
        let cx = self.in_language_of(parameter.file);
        cx.semantics().captures(&cx, symbol, parameter)
    }

    /// A class or alias with its own `arguments`, and those of `outer` that it can mention.
    pub fn named_type(&self, symbol: Symbol, arguments: Bindings<'p>, outer: &Bindings<'p>) -> Type<'p> {
        let bindings =
            arguments.and(outer.iter().filter(|(parameter, _)| self.captures(symbol, *parameter)).cloned());
        match self.definition(symbol).kind {
            Kind::TypeAlias => Type::Alias(symbol, bindings),
            _ => Type::Instance(symbol, bindings),
        }
    }

    /// The bindings with a default, or else nothing known, for each parameter of `symbol` they lack.
    pub fn complete(&self, symbol: Symbol, bindings: &Bindings<'p>) -> Bindings<'p> {
        let mut complete = bindings.clone();
        for &parameter in self.type_parameters(symbol).iter() {
            if complete.get(parameter).is_none() {
                complete = complete.and([(parameter, self.unspecified(parameter, &complete))]);
            }
        }
        complete
    }

    /// What a type parameter is when nothing says: its default, its bound, or unknown.
    pub fn unspecified(&self, parameter: Symbol, others: &Bindings<'p>) -> Type<'p> {
        let definition = self.definition(parameter);
        let default = self.annotation(parameter.site(definition.declared.unwrap_or(ExprId::UNKNOWN)));
        let known =
            if definition.declared.is_some() { default } else { Type::intersection(self.bases(parameter)) };
        self.substitute(
            &known,
            &Bindings::from_iter([(parameter, Type::Unknown)]).and(others.iter().cloned()),
        )
    }

    /// Each type parameter of `symbol` bound to itself.
    pub(crate) fn identity(&self, symbol: Symbol) -> Bindings<'p> {
        self.type_parameters(symbol)
            .iter()
            .map(|&parameter| (parameter, Type::Parameter(parameter)))
            .collect()
    }

    /// Each type parameter of `symbol` bound to a variable that inference will solve.
    pub(crate) fn variables(&self, symbol: Symbol) -> Bindings<'p> {
        self.type_parameters(symbol).iter().map(|&parameter| (parameter, Type::Variable(parameter))).collect()
    }

    /// The type with nothing known of what inference has yet to solve.
    pub fn forget_variables(&self, subject: &Type<'p>) -> Type<'p> {
        replace_variables(subject, &|_| Type::Unknown)
    }
}

impl Program<'_, '_> {
    /// Whether a definition lies within what declares a type parameter.
    pub fn is_in_scope_of(&self, symbol: Symbol, parameter: Symbol) -> bool {
        let definition = self.definition(symbol);

        if symbol.file != parameter.file {
            return false;
        }
        let facts = self.facts(symbol.file);
        let declarer = match facts[parameter.id].kind {
            Kind::TypeParameter => facts[facts[parameter.id].scope].owner,
            _ => Some(parameter.id),
        };
        declarer.is_none_or(|declarer| {
            declarer != symbol.id
                && facts.scope_chain(definition.scope).any(|scope| facts[scope].owner == Some(declarer))
        })
    }
}

/// Replaces each variable in `subject`.
pub fn replace_variables<'p>(subject: &Type<'p>, solve: &dyn Fn(Symbol) -> Type<'p>) -> Type<'p> {
    let inner = |bindings: &Bindings<'p>| bindings.map(|bound| replace_variables(bound, solve));
    match subject {
        Type::Variable(variable) => solve(*variable),
        _ if !subject.has_variables() => subject.clone(),
        Type::Instance(symbol, bindings) => Type::Instance(*symbol, inner(bindings)),
        Type::Alias(symbol, bindings) => Type::Alias(*symbol, inner(bindings)),
        Type::Deferred(site, bindings) => Type::Deferred(*site, inner(bindings)),
        Type::Function(signatures) => Type::Function(
            signatures.iter().map(|it| Signature { bindings: inner(&it.bindings), ..it.clone() }).collect(),
        ),
        _ => map_parts(subject, &|part| replace_variables(part, solve)),
    }
}

fn map_parts<'p>(subject: &Type<'p>, change: &dyn Fn(&Type<'p>) -> Type<'p>) -> Type<'p> {
    match subject {
        Type::Class(inner) => Type::class(change(inner)),
        Type::Tuple(parts) => Type::tuple(parts.iter().map(change)),
        Type::Union(parts) => Type::union(parts.iter().map(change)),
        Type::Intersection(parts) => Type::intersection(parts.iter().map(change)),
        _ => subject.clone(),
    }
}
