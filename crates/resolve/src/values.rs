//! Reading expressions as values.

use crowfly_facts::{Expr, ExprId, Flags, Kind, List, Spaces};

use crate::Symbol;
use crate::evaluator::Evaluator;
use crate::meaning::{Access, Defined, Hit, Meaning};
use crate::types::{Bindings, Foreign, Signature, Site, Type};

impl<'p> Evaluator<'p> {
    /// The type of the value at `site`.
    pub(crate) fn value(&self, site: Site) -> Type<'p> {
        match site.id {
            ExprId::UNKNOWN => Type::Unknown,
            ExprId::NULL => Type::Null,
            _ => self.memoise(&self.memos.values, site, || Type::Never, || self.compute_value(site)),
        }
    }

    fn compute_value(&self, site: Site) -> Type<'p> {
        let facts = self.facts(site.file);
        let value = |id| self.value(site.with(id));
        let values = |list: List<ExprId>| facts[list].iter().map(|&id| value(id));
        match facts[site.id] {
            Expr::Unknown => Type::Unknown,
            Expr::Null => Type::Null,
            Expr::Name { spaces, .. } | Expr::Member { spaces, .. } => {
                match self.value_of(&self.meaning(site)) {
                    Type::Class(inner)
                        if !spaces.contains(Spaces::TYPE)
                            && matches!(*inner, Type::Instance(class, _) if self.has_flag(class, Flags::SINGLETON)) =>
                    {
                        self.forget_variables(&inner)
                    }
                    value => value,
                }
            }
            Expr::Key { .. } | Expr::Keyword { .. } | Expr::Builtin(_) | Expr::Definition(_) => {
                self.value_of(&self.meaning(site))
            }
            Expr::Constructor(class) => Type::class(self.annotation(site.with(class))),
            Expr::Module(specifier) => self.module_value(site.file, specifier),
            Expr::This(id) => Type::Parameter(Symbol { file: site.file, id }),
            Expr::Super(id) => {
                self.bases(Symbol { file: site.file, id }).next().map_or(Type::Unknown, Type::class)
            }
            Expr::Literal { class, text } => self.literal(&facts[class], &facts[text]),
            Expr::Call { .. } | Expr::New { .. } => self.call_result(site),
            Expr::Apply { base, .. } => self.applied_value(site, &value(base)),
            Expr::Instance(annotation) => self.annotation(site.with(annotation)),
            Expr::TypeOf(inner)
            | Expr::Extensible { member: inner, .. }
            | Expr::Qualifier { name: inner, .. } => value(inner),
            Expr::ClassOf(annotation) => Type::class(self.annotation(site.with(annotation))),
            Expr::Union(parts) => Type::union(values(parts)),
            Expr::Intersection(parts) => Type::intersection(values(parts)),
            Expr::Tuple(parts) => Type::tuple(values(parts)),
            Expr::Part { base, index, otherwise } => self.part(&value(base), index, site.with(otherwise)),
            Expr::FirstKnown(parts) => {
                values(parts).find(|it| !self.expand(it).is_vague()).unwrap_or(Type::Unknown)
            }
            Expr::Flow { current, .. } => value(current),
            Expr::Assigned { target, value } => self.assigned(site.with(target), site.with(value)),
            Expr::Narrow { base, test, holds } => self.narrow(&value(base), site.file, test, holds),
            Expr::ArgumentType { call, index } => self.argument_type(site.with(call), index.into()),
            Expr::ParameterType { function, index } => self.parameter_type_of(&value(function), index.into()),
            Expr::ReturnType(function) => self.result_without_arguments(&value(function)),
            Expr::Indexed { .. } | Expr::KeyOf(_) | Expr::Conditional(_) | Expr::Mapped { .. } => {
                self.annotation(site)
            }
        }
    }

    pub(crate) fn literal(&self, class: &'p str, text: &'p str) -> Type<'p> {
        match self.builtin_class(Some(class)) {
            Some(class) if text.is_empty() => Type::Instance(class, Bindings::default()),
            Some(class) => Type::Literal(class, text),
            None => Foreign::instance(class, false),
        }
    }

    fn part(&self, whole: &Type<'p>, index: i16, otherwise: Site) -> Type<'p> {
        let part = |arm: &Type<'p>| match arm {
            Type::Tuple(parts) => {
                let position = if index < 0 {
                    parts.len().checked_add_signed(index.into())
                } else {
                    Some(index as usize)
                };
                position
                    .and_then(|position| parts.get(position))
                    .cloned()
                    .unwrap_or_else(|| self.value(otherwise))
            }
            Type::Never => Type::Never,
            Type::Foreign(foreign) => self.foreign_result(foreign.carries),
            _ => match self.tuple_base(arm) {
                Some(tuple) => self.part(&tuple, index, otherwise),
                None => self.value(otherwise),
            },
        };
        Type::union(self.expand(whole).arms().iter().map(part))
    }

    /// The tuple that a type is declared as, as a named tuple is.
    fn tuple_base(&self, subject: &Type<'p>) -> Option<Type<'p>> {
        let Type::Instance(class, bindings) = self.apparent(subject) else { return None };
        let lineage = self.lineage(class);
        lineage.ancestors.iter().find_map(|ancestor| {
            let tuple = self.bases(ancestor.holder).find(|base| matches!(base, Type::Tuple(_)))?;
            Some(self.substitute(&tuple, &self.rebind(ancestor, &self.complete(class, &bindings))))
        })
    }

    /// The type of the value that a lookup found.
    pub(crate) fn value_of(&self, meaning: &Meaning<'p>) -> Type<'p> {
        let values = meaning.hits.iter().map(|hit| match hit {
            Hit::Defined(defined) => self.defined_value(defined),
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

    fn defined_value(&self, defined: &Defined<'p>) -> Type<'p> {
        // A mapped type keeps a member's declaration but gives it a type of its own.
        if let Some(mapped) = defined.bindings.get(defined.symbol()).filter(|_| self.is_retyped(defined)) {
            return mapped.clone();
        }
        if let Some(replacement) = self.replacement(defined.symbol()) {
            return replacement;
        }
        // Where a type and a value share a name, the value is meant.
        let is_value = |&&place: &&Symbol| {
            let definition = self.definition(place);
            definition.kind != Kind::Module && definition.spaces != Spaces::TYPE
        };
        let symbol = *defined.places.iter().find(is_value).unwrap_or(&defined.symbol());
        let definition = self.definition(symbol);
        match definition.kind {
            Kind::Module => Type::Instance(symbol, Bindings::default()),
            Kind::Object => Type::Instance(symbol, Bindings::default()),
            Kind::TypeParameter => Type::class(self.substitute(&Type::Parameter(symbol), &defined.bindings)),
            Kind::Extension => Type::class(Type::Parameter(symbol)),
            kind if kind.is_class() || kind == Kind::TypeAlias => {
                let symbol = self.first_part(symbol);
                Type::class(self.named_type(symbol, self.variables(symbol), &defined.bindings))
            }
            _ if self.is_callable(symbol) => self.function_value(defined),
            _ => self.read_through_descriptor(self.data_value(defined), defined),
        }
    }

    fn is_callable(&self, symbol: Symbol) -> bool {
        let definition = self.definition(symbol);
        definition.kind.is_function() || definition.kind == Kind::Variant && !definition.parameters.is_empty()
    }

    fn function_value(&self, defined: &Defined<'p>) -> Type<'p> {
        let functions = defined.places.iter().copied().filter(|&place| self.is_callable(place));
        let has_overloads = functions.clone().any(|place| self.has_flag(place, Flags::OVERLOAD));
        // Only some languages call a method through its class with the instance as first argument.
        let has_instance = defined.access == Access::Instance || self.dialect.ranking.is_some();
        let signature = |symbol| Signature {
            symbol,
            bindings: defined.bindings.clone(),
            is_bound: !self.is_extension_method(symbol)
                && (has_instance || self.has_flag(symbol, Flags::STATIC)),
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
            Type::union(values)
        });
        self.substitute(&own, &defined.bindings)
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

    fn read_through_descriptor(&self, attribute: Type<'p>, defined: &Defined<'p>) -> Type<'p> {
        let is_class_attribute = defined.access != Access::Plain
            && self.definition(defined.symbol()).kind == Kind::Field
            && !self.has_flag(defined.symbol(), Flags::ASSIGNED);
        let (Some(getter), Type::Instance(..), true) =
            (self.dialect.descriptor, &attribute, is_class_attribute)
        else {
            return attribute;
        };
        let getter = self.member(&attribute, getter, Spaces::all());
        if !getter.is_found() {
            return attribute;
        }
        let owner = self.member_of(defined.symbol()).and_then(|owner| defined.bindings.get(owner));
        let owner = owner.cloned().unwrap_or(Type::Unknown);
        let instance = if defined.access == Access::Class { Type::Null } else { owner.clone() };
        self.result_with(&self.value_of(&getter), &[instance, Type::class(owner)])
    }
}
