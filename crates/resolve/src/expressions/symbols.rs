//! The types of the values that lookups find.

use crowfly_facts::{Flags, Kind, Namespaces};

use crate::context::{Evaluator, Types};
use crate::meaning::{Defined, Hit, Meaning};
use crate::names::MAX_ASSIGNMENTS;
use crate::types::{Bindings, Signature, Type};
use crate::{Evidence, Symbol};

impl<'p> Types<'_, 'p> {
    /// The type of the value that a lookup found.
    pub fn value_of(&self, meaning: &Meaning<'p>) -> Type<'p> {
        if meaning.evidence == Evidence::Guessed {
            return Type::Unknown;
        }
        let values = meaning.hits.iter().map(|hit| match hit {
            Hit::Defined(defined) => {
                let cx = self.in_language_of(defined.symbol().file);
                cx.semantics().symbol_value(&cx, defined)
            }
            Hit::Unnamed(unnamed) => unnamed.clone(),
            Hit::Missing { class, has_foreign_base: true, .. } if !self.dialect.dynamic => {
                self.inherited_foreign_result(*class)
            }
            Hit::Missing { .. } | Hit::Unknown(_) => Type::Unknown,
        });
        if !meaning.are_rivals {
            return Type::union(values);
        }
        let (mut signatures, mut others) = (Vec::new(), Vec::new());
        for value in values {
            match value {
                Type::Function(more) => signatures.extend(more.iter().cloned()),
                other => others.push(other),
            }
        }
        if signatures.is_empty() { Type::union(others) } else { Type::Function(signatures.into()) }
    }

    /// The type that one of a symbol's places declares.
    pub(crate) fn declared_type(&self, places: &[Symbol]) -> Option<Type<'p>> {
        places.iter().find_map(|&place| {
            let definition = self.definition(place);
            match definition.kind {
                _ if definition.flags.contains(Flags::VARIADIC) => None,
                kind if kind.is_function() || kind == Kind::TypeAlias => None,
                _ => definition.declared.map(|declared| self.annotation(place.site(declared))),
            }
        })
    }
}

impl<'p> Evaluator<'_, 'p> {
    /// The default of [`TypeRules::symbol_value`](crate::semantics::TypeRules::symbol_value).
    pub fn plain_symbol_value(&self, defined: &Defined<'p>) -> Type<'p> {
        // Where a type and a value share a name, the value is meant.
        let is_value = |&&place: &&Symbol| {
            let definition = self.definition(place);
            definition.kind != Kind::Module && definition.namespaces != Namespaces::TYPE
        };
        let symbol = *defined.places.iter().find(is_value).unwrap_or(&defined.symbol());
        let definition = self.definition(symbol);
        match definition.kind {
            Kind::Module | Kind::Object => Type::Instance(symbol, Bindings::default()),
            Kind::TypeParameter => Type::class(self.substitute(&Type::Parameter(symbol), &defined.bindings)),
            Kind::Extension => Type::class(Type::Parameter(symbol)),
            kind if kind.is_class() || kind == Kind::TypeAlias => {
                let symbol = self.first_part(symbol);
                Type::class(self.named_type(symbol, self.variables(symbol), &defined.bindings))
            }
            _ if self.is_callable(symbol) => self.function_value(defined),
            _ => self.data_value(defined),
        }
    }

    fn is_callable(&self, symbol: Symbol) -> bool {
        let definition = self.definition(symbol);
        definition.kind.is_function() || definition.kind == Kind::Variant && !definition.parameters.is_empty()
    }

    fn function_value(&self, defined: &Defined<'p>) -> Type<'p> {
        let functions = defined.places.iter().copied().filter(|&place| self.is_callable(place));
        let has_overloads = functions.clone().any(|place| self.has_flag(place, Flags::OVERLOAD));

        let signature = |symbol| Signature {
            symbol,
            bindings: defined.bindings.clone(),
            is_bound: self.semantics().is_bound(self, symbol, defined.access),
            constructs: None,
        };
        let offered = functions.filter(|&place| !has_overloads || self.has_flag(place, Flags::OVERLOAD));
        Type::Function(offered.map(signature).collect())
    }

    /// The declared type of a variable, field or property, else that of everything assigned to it.
    fn data_value(&self, defined: &Defined<'p>) -> Type<'p> {
        let own = self.declared_type(&defined.places).unwrap_or_else(|| {
            let values = defined.places.iter().filter_map(|&place| {
                let definition = self.definition(place);
                let is_open = definition.kind == Kind::Parameter || defined.places.len() == 1;
                definition
                    .value
                    .map(|value| self.value(place.site(value)))
                    .or(is_open.then_some(Type::Unknown))
            });
            // The assignments that were left out may give it any value.
            let is_cut = defined.places.len() == MAX_ASSIGNMENTS
                && self.definition(defined.places[1]).kind == Kind::Variable;
            Type::union(values.chain(is_cut.then_some(Type::Unknown)))
        });
        self.substitute(&own, &defined.bindings)
    }
}
