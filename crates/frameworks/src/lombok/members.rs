//! The accessors, constructors and builders that Lombok's annotations generate.

use crowfly_facts::{Builder, DefId, Expr, ExprId, Flags, Kind, Namespaces};
use rustc_hash::{FxHashMap, FxHashSet};

use super::classes::{Annotation, Class, Property, Signature};

/// The member name of every constructor in Java's facts.
const CONSTRUCTOR: &str = "<init>";

/// The annotations that give a class the field `log`.
const LOGGERS: [&str; 9] =
    ["CommonsLog", "CustomLog", "Flogger", "JBossLog", "Log", "Log4j", "Log4j2", "Slf4j", "XSlf4j"];

/// Adds members to the classes of one file.
struct Generator<'b> {
    out: &'b mut Builder,
    /// The methods that each class has so far.
    methods: FxHashMap<DefId, FxHashSet<Signature>>,
}

/// A method to generate.
#[derive(Clone, Copy)]
struct Method<'a> {
    name: &'a str,
    /// What its uses count as uses of.
    origin: DefId,
    /// It takes the types of these.
    parameters: &'a [DefId],
    returned: ExprId,
    flags: Flags,
}

impl<'a> Method<'a> {
    fn new(name: &'a str, origin: DefId, returned: ExprId) -> Self {
        Self { name, origin, parameters: &[], returned, flags: Flags::empty() }
    }
}

pub(super) fn generate(out: &mut Builder, classes: &[Class]) {
    let methods = classes.iter().map(|class| (class.id, class.methods.clone())).collect();
    let mut generator = Generator { out, methods };
    for class in classes {
        class.fields.iter().for_each(|field| generator.accessors(class, field));
        generator.constructors(class);
        generator.builders(class);
        generator.logger(class);
    }
}

impl Generator<'_> {
    fn accessors(&mut self, class: &Class, field: &Property) {
        let declarations = [&field.annotations, &class.annotations];
        let style = |key| declarations.iter().find_map(|it| it.find(&["Accessors"])?.option(key));
        let is_fluent = style("fluent") == Some("true");
        let is_chained = style("chain").map_or(is_fluent, |chain| chain == "true");
        let name = style("prefix").and_then(|prefix| field.name.strip_prefix(prefix)).unwrap_or(&field.name);
        let stem =
            name.strip_prefix("is").filter(|it| field.is_boolean && it.starts_with(char::is_uppercase));
        let accessor = |verb| if is_fluent { name.to_owned() } else { prefixed(verb, stem.unwrap_or(name)) };
        let flags = if field.is_static { Flags::STATIC } else { Flags::empty() };
        let parameters = &[field.id];
        if field.has_accessor(class, &["Getter", "Data", "Value"]) {
            let name = accessor(if field.is_boolean { "is" } else { "get" });
            self.method(class.id, Method { flags, ..Method::new(&name, field.id, field.declared) });
        }
        if !field.is_final && field.has_accessor(class, &["Setter", "Data"]) {
            let returned = if is_chained { self.type_of(class.id) } else { ExprId::NULL };
            let name = accessor("set");
            self.method(class.id, Method { parameters, flags, ..Method::new(&name, field.id, returned) });
        }
        if field.has_accessor(class, &["With", "Wither"]) {
            let (name, own) = (prefixed("with", stem.unwrap_or(name)), self.type_of(class.id));
            self.method(class.id, Method { parameters, flags, ..Method::new(&name, field.id, own) });
        }
    }

    fn logger(&mut self, class: &Class) {
        let Some(annotation) = class.annotations.find(&LOGGERS) else { return };
        let scope = self.out.members(class.id);
        let id = self.out.define_in(scope, "log", Kind::Field, annotation.span.start);
        self.out[id].flags = Flags::UNSPELLED | Flags::STATIC;
        self.out[id].namespaces = Namespaces::VALUE;
        // A custom logger may be one of the project's classes, and any other is a library's.
        if annotation.name != "CustomLog" {
            let library = self.out.module("lombok.extern");
            self.out[id].declared = Some(self.out.member(library, "Logger", Namespaces::TYPE));
        }
    }

    fn constructors(&mut self, class: &Class) {
        let annotations = &class.annotations.0;
        let is_explicit =
            class.has_constructor || annotations.iter().any(|it| it.name.ends_with("ArgsConstructor"));
        for annotation in annotations {
            let takes: fn(&Property) -> bool = match annotation.name.as_str() {
                "NoArgsConstructor" => |_| false,
                "RequiredArgsConstructor" => Property::is_required,
                "AllArgsConstructor" => Property::is_assignable,
                "Data" if !is_explicit => Property::is_required,
                "Value" if !is_explicit => Property::is_assignable,
                "Builder" if !is_explicit && class.annotations.find(&["Value"]).is_none() => {
                    Property::is_assignable
                }
                _ => continue,
            };
            let parameters = &Vec::from_iter(class.fields.iter().filter(|it| takes(it)).map(|it| it.id));
            let constructor = self.member(class.id, CONSTRUCTOR, Kind::Constructor, class.id);
            self.out[constructor].parameters = self.out.definitions(parameters.iter().copied());
            if let Some(name) = annotation.option("staticName").or(annotation.option("staticConstructor")) {
                let factory = Method::new(name, class.id, self.type_of(class.id));
                self.method(class.id, Method { parameters, flags: Flags::STATIC, ..factory });
            }
        }
    }

    fn builders(&mut self, class: &Class) {
        if let Some(options) = class.annotations.find(&["Builder", "SuperBuilder"]) {
            let built = self.type_of(class.id);
            let builder = self.builder(class.id, options, built);
            for field in class.fields.iter().filter(|it| it.is_assignable()) {
                self.builder_steps(builder, options, field);
            }
        }
        for factory in &class.factories {
            let Some(options) = factory.annotations.find(&["Builder"]) else { continue };
            let built = self.out[factory.id].declared.unwrap_or_else(|| self.type_of(class.id));
            let builder = self.builder(class.id, options, built);
            factory.parameters.iter().for_each(|parameter| self.builder_steps(builder, options, parameter));
        }
    }

    /// The builder's class, with the methods that lead into it and out of it.
    fn builder(&mut self, class: DefId, options: &Annotation, built: ExprId) -> DefId {
        let builder = self.builder_class(class, options);
        let returned = self.type_of(builder);
        let factory = Method::new(options.option("builderMethodName").unwrap_or("builder"), class, returned);
        self.method(class, Method { flags: Flags::STATIC, ..factory });
        if options.option("toBuilder") == Some("true") {
            self.method(class, Method::new("toBuilder", class, returned));
        }
        self.method(builder, Method::new(options.option("buildMethodName").unwrap_or("build"), class, built));
        builder
    }

    /// The methods of a builder that fill one property.
    fn builder_steps(&mut self, builder: DefId, options: &Annotation, property: &Property) {
        let (own, prefix) = (self.out.add(Expr::This(builder)), options.option("setterPrefix").unwrap_or(""));
        let name = prefixed(prefix, &property.name);
        let step = Method::new(&name, property.id, own);
        self.method(builder, Method { parameters: &[property.id], ..step });
        let Some(singular) = property.annotations.find(&["Singular"]) else { return };
        self.method(builder, Method { name: &prefixed("clear", &property.name), ..step });
        let one = singular.option("value").map_or_else(|| singular_of(&property.name), str::to_owned);
        self.out.scope = self.out.members(builder);
        let item = self.out.define_unnamed("", Kind::Parameter, singular.span);
        self.out[item].flags |= Flags::VARIADIC;
        self.method(builder, Method { name: &prefixed(prefix, &one), parameters: &[item], ..step });
    }

    /// The class that the source has begun, or a new one. A `@SuperBuilder` extends its parent's.
    fn builder_class(&mut self, class: DefId, options: &Annotation) -> DefId {
        let facts = self.out.facts();
        let parent = facts[facts[class].bases].first().and_then(|&base| Some((base, facts.last_name(base)?)));
        let parent = parent.map(|(base, name)| (base, format!("{}Builder", &facts[name])));
        let usual = || format!("{}Builder", &facts[facts[class].name]);
        let name = options.option("builderClassName").map_or_else(usual, str::to_owned);
        let (scope, interned) = (self.out.members(class), self.out.intern(&name));
        if let Some(begun) = self.out.binding_in(scope, interned) {
            return begun;
        }
        let builder = self.member(class, &name, Kind::Class, class);
        self.out[builder].flags |= Flags::STATIC;
        self.out.scope = scope;
        self.out.members(builder);
        if let Some((base, name)) = parent
            && options.name == "SuperBuilder"
        {
            let inherited = self.out.member(base, &name, Namespaces::TYPE);
            self.out[builder].bases = self.out.expressions([inherited]);
        }
        builder
    }

    /// Generates a method, unless the class has one like it.
    fn method(&mut self, class: DefId, method: Method<'_>) {
        let signature = Signature { name: method.name.to_owned(), arity: method.parameters.len() };
        if self.methods.entry(class).or_default().insert(signature) {
            let id = self.member(class, method.name, Kind::Method, method.origin);
            self.out[id].flags |= method.flags;
            self.out[id].declared = Some(method.returned);
            self.out[id].parameters = self.out.definitions(method.parameters.iter().copied());
        }
    }

    /// Defines a member whose uses count as uses of `origin`.
    fn member(&mut self, class: DefId, name: &str, kind: Kind, origin: DefId) -> DefId {
        let scope = self.out.members(class);
        let id = self.out.define_in(scope, name, kind, self.out[origin].offset);
        self.out[id].flags = Flags::UNSPELLED;
        self.out[id].namespaces = if kind.is_function() { Namespaces::METHOD } else { Namespaces::TYPE };
        self.out[id].stands_for = Some(origin);
        id
    }

    fn type_of(&mut self, class: DefId) -> ExprId {
        self.out.add(Expr::Definition(class))
    }
}

fn prefixed(verb: &str, name: &str) -> String {
    let mut letters = name.chars();
    match letters.next() {
        Some(first) if !verb.is_empty() => format!("{verb}{}{}", first.to_uppercase(), letters.as_str()),
        _ => name.to_owned(),
    }
}

fn singular_of(plural: &str) -> String {
    const ENDINGS: &[(&str, &str)] = &[
        ("ies", "y"),
        ("sses", "ss"),
        ("tuses", "tus"),
        ("xes", "x"),
        ("ches", "ch"),
        ("shes", "sh"),
        ("ren", ""),
        ("s", ""),
    ];
    let singular =
        ENDINGS.iter().find_map(|(many, one)| Some(format!("{}{one}", plural.strip_suffix(many)?)));
    singular.unwrap_or_else(|| plural.to_owned())
}
