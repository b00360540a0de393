//! What a class and its annotations ask of Lombok, read from its facts.

use crowfly_facts::{Decorator, DefId, Expr, ExprId, FileFacts, Flags, Kind, Shape, Span, Written};
use rustc_hash::{FxHashMap, FxHashSet};

use super::is_lomboks;

pub(super) struct Class {
    pub(super) id: DefId,
    pub(super) annotations: Annotations,
    pub(super) fields: Vec<Property>,
    /// The constructors and factories that have a builder.
    pub(super) factories: Vec<Factory>,
    pub(super) methods: FxHashSet<Signature>,
    pub(super) has_constructor: bool,
}

/// Lombok leaves out a method if the class has one with the same name and number of parameters.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Signature {
    pub(super) name: String,
    pub(super) arity: usize,
}

/// A field, or a parameter that a builder fills.
pub(super) struct Property {
    pub(super) id: DefId,
    pub(super) name: String,
    pub(super) declared: ExprId,
    pub(super) annotations: Annotations,
    pub(super) is_static: bool,
    pub(super) is_final: bool,
    pub(super) is_initialised: bool,
    pub(super) is_non_null: bool,
    pub(super) is_boolean: bool,
}

pub(super) struct Factory {
    pub(super) id: DefId,
    pub(super) annotations: Annotations,
    pub(super) parameters: Vec<Property>,
}

/// Those of Lombok's that one declaration has.
pub(super) struct Annotations(pub(super) Vec<Annotation>);

pub(super) struct Annotation {
    pub(super) name: String,
    pub(super) span: Span,
    /// Each element's string or boolean, or the last word of its constant.
    options: FxHashMap<String, String>,
}

impl Class {
    pub(super) fn read(facts: &FileFacts, id: DefId) -> Self {
        let annotations = Annotations::read(facts, id);
        let members = facts[id].members.map_or(&[][..], |scope| facts.definitions_in(scope));
        let all_final = annotations.find(&["Value"]).is_some()
            || annotations.find(&["FieldDefaults"]).is_some_and(|it| it.option("makeFinal") == Some("true"));
        let fields = members.iter().filter(|&&it| facts[it].kind == Kind::Field);
        let mut fields = Vec::from_iter(fields.filter_map(|&it| Property::read(facts, it)));
        fields.iter_mut().for_each(|field| field.is_final |= all_final);
        let methods = members.iter().copied().filter(|&it| facts[it].kind.is_function());
        let signature = |id: DefId| Signature {
            name: facts[facts[id].name].to_owned(),
            arity: facts[facts[id].parameters].len(),
        };
        Self {
            id,
            annotations,
            factories: methods.clone().filter_map(|it| Factory::read(facts, it, &fields)).collect(),
            fields,
            methods: methods.clone().map(signature).collect(),
            has_constructor: methods.clone().any(|it| facts[it].kind == Kind::Constructor),
        }
    }
}

impl Property {
    fn read(facts: &FileFacts, id: DefId) -> Option<Self> {
        let (definition, declared) = (&facts[id], facts[id].declared?);
        Some(Self {
            id,
            name: facts[definition.name].to_owned(),
            declared,
            annotations: Annotations::read(facts, id),
            is_static: definition.flags.contains(Flags::STATIC),
            is_final: definition.flags.contains(Flags::ASSIGNED_ONCE),
            is_initialised: facts.initialiser(id).is_some(),
            // Lombok honours other libraries' annotations of this name too.
            is_non_null: facts.decorators(id).any(|it| &facts[it.name] == "NonNull"),
            is_boolean: matches!(facts[declared], Expr::Builtin(name) if &facts[name] == "boolean"),
        })
    }

    pub(super) fn is_assignable(&self) -> bool {
        !(self.is_static || self.is_final && self.is_initialised)
            || self.annotations.find(&["Default"]).is_some()
    }

    pub(super) fn is_required(&self) -> bool {
        !self.is_static && !self.is_initialised && (self.is_final || self.is_non_null)
    }

    /// Whether the field's own annotation, else one of its class's, asks for an accessor.
    pub(super) fn has_accessor(&self, class: &Class, names: &[&str]) -> bool {
        let inherited = || class.annotations.find(names).filter(|_| !self.is_static);
        self.annotations.find(names).or_else(inherited).is_some_and(|it| it.option("value") != Some("NONE"))
    }
}

impl Factory {
    /// A parameter that is named like a field counts as that field.
    fn read(facts: &FileFacts, id: DefId, fields: &[Property]) -> Option<Self> {
        let annotations = Annotations::read(facts, id);
        annotations.find(&["Builder"])?;
        let parameters = facts[facts[id].parameters].iter().filter_map(|&parameter| {
            let property = Property::read(facts, parameter)?;
            let field = fields.iter().find(|it| it.name == property.name);
            Some(Property { id: field.map_or(parameter, |it| it.id), ..property })
        });
        Some(Self { id, annotations, parameters: parameters.collect() })
    }
}

impl Annotations {
    fn read(facts: &FileFacts, id: DefId) -> Self {
        let own = facts.decorators(id).filter(|it| is_lomboks(facts, it.expression));
        Self(own.map(|it| Annotation::read(facts, it)).collect())
    }

    /// The one that has the earliest of `names`.
    pub(super) fn find(&self, names: &[&str]) -> Option<&Annotation> {
        names.iter().find_map(|&name| self.0.iter().find(|it| it.name == name))
    }
}

impl Annotation {
    fn read(facts: &FileFacts, decorator: &Decorator) -> Self {
        let option = |element: &Written| {
            let value = match element.shape {
                Shape::Boolean(value) => value.to_string(),
                Shape::Other => facts[facts.references_in(element.span).last()?.name].to_owned(),
                _ => facts.string(element)?.to_owned(),
            };
            Some((facts.key(element).unwrap_or("value").to_owned(), value))
        };
        Self {
            name: facts[decorator.name].to_owned(),
            span: decorator.span,
            options: facts[decorator.arguments].iter().filter_map(option).collect(),
        }
    }

    pub(super) fn option(&self, key: &str) -> Option<&str> {
        self.options.get(key).map(String::as_str)
    }
}
