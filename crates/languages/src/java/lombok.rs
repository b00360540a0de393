//! The accessors, constructors and builders that Lombok's annotations generate.

use crowfly_facts::{DefId, Expr, ExprId, Flags, Kind, Spaces};

use super::generated::Written;
use super::grammar::{Field, Node, Syntax};
use super::lower::Lowering;
use super::modifiers::{annotations_of, has_modifier};

/// One field of the class being completed.
struct Property<'t> {
    id: DefId,
    name: &'t str,
    declared: ExprId,
    declaration: Node<'t>,
    is_static: bool,
    is_final: bool,
    is_initialised: bool,
}

impl Property<'_> {
    fn is_assignable(&self) -> bool {
        !(self.is_static || self.is_final && self.is_initialised)
            || annotation(self.declaration, &["Default"]).is_some()
    }

    fn is_required(&self) -> bool {
        let is_checked = annotation(self.declaration, &["NonNull"]).is_some();
        !self.is_static && !self.is_initialised && (self.is_final || is_checked)
    }

    /// Whether the field's own annotation, else one of its class's, asks for an accessor.
    fn has_accessor(&self, class: Node<'_>, names: &[&str]) -> bool {
        let inherited = || annotation(class, names).filter(|_| !self.is_static);
        let found = annotation(self.declaration, names).or_else(inherited);
        found.is_some_and(|it| !option(it, "value").is_some_and(|level| level.ends_with("NONE")))
    }
}

impl<'t> Lowering<'t> {
    pub(super) fn lombok_members(&mut self, id: DefId, class: Node<'t>) {
        let written = self.written_methods(id);
        let properties = self.properties(id, class);
        properties.iter().for_each(|property| self.accessors(id, class, property, &written));
        self.constructors(id, class, &properties, &written);
        if let Some(builder) = annotation(class, &["Builder", "SuperBuilder"]) {
            let assignable: Vec<_> = properties.into_iter().filter(Property::is_assignable).collect();
            let own = self.out.add(Expr::Definition(id));
            self.builder(id, builder, &assignable, own, &written);
        }
        for member in members(class) {
            if let Some(builder) = annotation(member, &["Builder"]) {
                self.builder_of_method(id, member, builder, &written);
            }
        }
    }

    fn properties(&mut self, id: DefId, class: Node<'t>) -> Vec<Property<'t>> {
        let all_final = annotation(class, &["Value"]).is_some()
            || annotation(class, &["FieldDefaults"]).and_then(|it| option(it, "makeFinal")) == Some("true");
        let defined: Vec<DefId> =
            self.members_of(id).into_iter().filter(|&it| self.out[it].kind == Kind::Field).collect();
        let components = class.fields(Field::Parameters).flat_map(Node::children).map(|it| (it, it));
        let fields = members(class).filter(|member| member.kind() == Syntax::FieldDeclaration);
        let declarators = fields.flat_map(|field| field.fields(Field::Declarator).map(move |it| (field, it)));
        let property = |(declaration, declarator): (Node<'t>, Node<'t>)| {
            let name = declarator.field(Field::Name)?;
            let id = defined[defined.binary_search_by_key(&name.start(), |&it| self.out[it].offset).ok()?];
            Some(Property {
                id,
                name: name.text(),
                declared: self.out[id].declared?,
                declaration,
                is_static: has_modifier(declaration, Syntax::Static),
                is_final: all_final || has_modifier(declaration, Syntax::Final),
                is_initialised: declarator.field(Field::Value).is_some(),
            })
        };
        components.chain(declarators).filter_map(property).collect()
    }

    fn accessors(&mut self, id: DefId, class: Node<'t>, property: &Property<'t>, written: &Written) {
        let style = |key| {
            [property.declaration, class]
                .into_iter()
                .find_map(|it| option(annotation(it, &["Accessors"])?, key))
        };
        let is_fluent = style("fluent") == Some("true");
        let is_chained = style("chain").map_or(is_fluent, |chain| chain == "true");
        let is_flag = property.declaration.field(Field::Type).is_some_and(|it| it.text() == "boolean");
        let unprefixed = style("prefix").and_then(|prefix| property.name.strip_prefix(prefix));
        let name = unprefixed.unwrap_or(property.name);
        let stem = name.strip_prefix("is").filter(|rest| is_flag && rest.starts_with(char::is_uppercase));
        let accessor = |verb| if is_fluent { name.to_owned() } else { prefixed(verb, stem.unwrap_or(name)) };
        let field = [property.id];
        let mut generated = Vec::new();
        if property.has_accessor(class, &["Getter", "Data", "Value"]) {
            let getter = accessor(if is_flag { "is" } else { "get" });
            generated.extend(self.generate_method(written, &getter, property.id, &[], property.declared));
        }
        if !property.is_final && property.has_accessor(class, &["Setter", "Data"]) {
            let returned = if is_chained { self.out.add(Expr::Definition(id)) } else { ExprId::NULL };
            generated.extend(self.generate_method(written, &accessor("set"), property.id, &field, returned));
        }
        if property.has_accessor(class, &["With", "Wither"]) {
            let (wither, own) = (prefixed("with", stem.unwrap_or(name)), self.out.add(Expr::Definition(id)));
            generated.extend(self.generate_method(written, &wither, property.id, &field, own));
        }
        generated
            .into_iter()
            .for_each(|method| self.out[method].flags.set(Flags::STATIC, property.is_static));
    }

    fn constructors(&mut self, id: DefId, class: Node<'t>, properties: &[Property<'t>], written: &Written) {
        let is_explicit = members(class).any(|member| member.kind() == Syntax::ConstructorDeclaration)
            || annotations_of(class).any(|(name, _)| name.ends_with("ArgsConstructor"));
        for (name, node) in annotations_of(class) {
            let takes: fn(&Property<'t>) -> bool = match name {
                "NoArgsConstructor" => |_| false,
                "RequiredArgsConstructor" => Property::is_required,
                "AllArgsConstructor" => Property::is_assignable,
                "Data" if !is_explicit => Property::is_required,
                "Value" if !is_explicit => Property::is_assignable,
                _ => continue,
            };
            let fields: Vec<DefId> = properties.iter().filter(|it| takes(it)).map(|it| it.id).collect();
            self.generate_constructor(id, &fields);
            if let Some(factory) = option(node, "staticName").or_else(|| option(node, "staticConstructor")) {
                let own = self.out.add(Expr::Definition(id));
                let method = self.generate_method(written, factory, id, &fields, own);
                method.into_iter().for_each(|method| self.out[method].flags |= Flags::STATIC);
            }
        }
    }

    /// A builder of a constructor or factory has a method for each of its parameters. One that is
    /// named like a field counts as that field.
    fn builder_of_method(&mut self, id: DefId, method: Node<'t>, options: Node<'t>, written: &Written) {
        let start = method.field(Field::Name).map(Node::start);
        let Some(defined) = self.members_of(id).into_iter().find(|&it| Some(self.out[it].offset) == start)
        else {
            return;
        };
        let facts = self.out.facts();
        let declarations = method.fields(Field::Parameters).flat_map(Node::children);
        let property = |(&parameter, declaration): (&DefId, Node<'t>)| {
            let field = self.out.binding_in(self.out.scope, facts[parameter].name);
            Some(Property {
                id: field.map(|it| facts[it].stands_for.unwrap_or(it)).unwrap_or(parameter),
                name: declaration.field(Field::Name)?.text(),
                declared: facts[parameter].declared?,
                declaration,
                is_static: false,
                is_final: false,
                is_initialised: false,
            })
        };
        let properties: Vec<_> =
            facts[facts[defined].parameters].iter().zip(declarations).filter_map(property).collect();
        let built = self.out[defined].declared.unwrap_or_else(|| self.out.add(Expr::Definition(id)));
        self.builder(id, options, &properties, built, written);
    }

    fn builder(
        &mut self,
        id: DefId,
        options: Node<'t>,
        properties: &[Property<'t>],
        built: ExprId,
        written: &Written,
    ) {
        let builder = self.builder_class(id, options);
        let returned = self.out.add(Expr::Definition(builder));
        let factory = option(options, "builderMethodName").unwrap_or("builder");
        if let Some(factory) = self.generate_method(written, factory, id, &[], returned) {
            self.out[factory].flags |= Flags::STATIC;
        }
        if option(options, "toBuilder") == Some("true") {
            self.generate_method(written, "toBuilder", id, &[], returned);
        }
        let written = self.written_methods(builder);
        let own = self.out.add(Expr::This(builder));
        let prefix = option(options, "setterPrefix").unwrap_or("");
        self.in_class(builder, |this| {
            this.generate_method(
                &written,
                option(options, "buildMethodName").unwrap_or("build"),
                id,
                &[],
                built,
            );
            for property in properties {
                this.generate_method(
                    &written,
                    &prefixed(prefix, property.name),
                    property.id,
                    &[property.id],
                    own,
                );
                let Some(singular) = annotation(property.declaration, &["Singular"]) else { continue };
                this.generate_method(&written, &prefixed("clear", property.name), property.id, &[], own);
                let one = option(singular, "value").map_or_else(|| singular_of(property.name), str::to_owned);
                let item = this.out.define_unnamed("", Kind::Parameter, singular.span());
                this.out[item].flags |= Flags::VARIADIC;
                this.generate_method(&written, &prefixed(prefix, &one), property.id, &[item], own);
            }
        });
    }

    /// The class that the source has begun, or a new one. A `@SuperBuilder` extends its parent's.
    fn builder_class(&mut self, id: DefId, options: Node<'t>) -> DefId {
        let facts = self.out.facts();
        let parent = facts[facts[id].bases].first().and_then(|&base| Some((base, facts.last_name(base)?)));
        let parent = parent.map(|(base, name)| (base, format!("{}Builder", &facts[name])));
        let usual = || format!("{}Builder", &facts[facts[id].name]);
        let name = option(options, "builderClassName").map_or_else(usual, str::to_owned);
        let interned = self.out.intern(&name);
        if let Some(begun) = self.out.binding_in(self.out.scope, interned) {
            return begun;
        }
        let builder = self.generate(&name, Kind::Class, id);
        self.out[builder].flags |= Flags::STATIC;
        if let Some((base, name)) = parent
            && options.field(Field::Name).is_some_and(|it| it.text().ends_with("SuperBuilder"))
        {
            let inherited = self.out.member(base, &name, Spaces::TYPE);
            self.out[builder].bases = self.out.expressions([inherited]);
        }
        builder
    }
}

/// The member declarations of a class or enum.
fn members(class: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let body = class.field(Field::Body);
    body.map(|body| body.child(Syntax::EnumBodyDeclarations).unwrap_or(body))
        .into_iter()
        .flat_map(Node::children)
}

/// The annotation of a declaration that has the earliest of `names`.
fn annotation<'t>(declaration: Node<'t>, names: &[&str]) -> Option<Node<'t>> {
    names.iter().find_map(|&name| Some(annotations_of(declaration).find(|&(found, _)| found == name)?.1))
}

/// The text of an annotation's element, without quotes.
fn option<'t>(annotation: Node<'t>, key: &str) -> Option<&'t str> {
    let value = annotation.field(Field::Arguments)?.children().find_map(|argument| {
        match argument.field(Field::Key) {
            Some(name) => argument.field(Field::Value).filter(|_| name.text() == key),
            None => (key == "value").then_some(argument),
        }
    });
    Some(value?.text().trim_matches('"'))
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
