//! Functions, methods, named types, variables and constants.

use crowfly_facts::{DefId, Expr, ExprId, Flags, Kind, LinkKind, Namespaces, Role, ScopeKind, Span};

use super::grammar::{Field, Node, Syntax};
use super::lower::Lowering;
use super::types::type_name;
use crate::kit::FrontEnd;

/// Parameters or results that share a type.
struct Group<'t> {
    node: Node<'t>,
    names: Vec<Node<'t>>,
    declared: ExprId,
}

/// Methods that the standard library calls through its own interfaces.
pub(super) const CONVENTIONAL_METHODS: &[&str] = &[
    "As",
    "Close",
    "Error",
    "Format",
    "GoString",
    "Is",
    "Len",
    "Less",
    "LogValue",
    "MarshalBinary",
    "MarshalJSON",
    "MarshalText",
    "MarshalXML",
    "MarshalYAML",
    "Pop",
    "Push",
    "Read",
    "ReadAt",
    "ReadFrom",
    "RoundTrip",
    "Scan",
    "Seek",
    "ServeHTTP",
    "String",
    "Swap",
    "UnmarshalBinary",
    "UnmarshalJSON",
    "UnmarshalText",
    "UnmarshalXML",
    "UnmarshalYAML",
    "Unwrap",
    "Value",
    "Write",
    "WriteAt",
    "WriteTo",
];

impl<'t> Lowering<'t> {
    pub(super) fn function_declaration(&mut self, node: Node<'t>) {
        let Some(name) = node.field(Field::Name) else { return self.children(node) };
        let id = self.define(name, Kind::Function, Namespaces::VALUE);
        let flags = match name.text() {
            // A package may have many of these, and each is a function of its own.
            "init" => Flags::CALLED_IMPLICITLY | Flags::SHADOWS,
            "main" | "TestMain" => Flags::CALLED_IMPLICITLY,
            name => self.test_flags(name),
        };
        self.out[id].flags |= flags;
        self.describe(id, node, node.field(Field::Body));
        self.export_to_c(id);
        let outer = self.out.scope;
        self.enter_type_parameters(id, node);
        self.function(id, node, None);
        self.out.scope = outer;
    }

    fn enter_type_parameters(&mut self, function: DefId, node: Node<'t>) {
        if node.field(Field::TypeParameters).is_some() {
            self.out.enter(ScopeKind::Header, Some(function));
            self.type_parameters(function, node);
        }
    }

    /// With cgo, `//export name` above a function lets C call it. The two names must agree.
    fn export_to_c(&mut self, function: DefId) {
        const DIRECTIVE: &str = "//export ";
        let doc = self.out[function].doc;
        let Some((before, rest)) = self.text()[doc.range()].split_once(DIRECTIVE) else { return };
        let name = rest.lines().next().unwrap_or_default().trim_end();
        if *name == self.out.facts()[self.out[function].name] {
            let exported = self.out.add(Expr::Definition(function));
            self.out.refer(
                name,
                doc.start + (before.len() + DIRECTIVE.len()) as u32,
                Role::Import,
                exported,
                None,
            );
            self.out.offer(LinkKind::Export, name, exported);
            self.out[function].flags |= Flags::CALLED_IMPLICITLY;
        }
    }

    fn test_flags(&self, name: &str) -> Flags {
        let mut rests =
            ["Test", "Benchmark", "Fuzz", "Example"].into_iter().filter_map(|it| name.strip_prefix(it));
        let is_test = self.is_test && rests.any(|rest| !rest.starts_with(char::is_lowercase));
        if is_test { Flags::TEST | Flags::CALLED_IMPLICITLY } else { Flags::empty() }
    }

    pub(super) fn method(&mut self, node: Node<'t>, receivers: Option<Node<'t>>) {
        let receiver = receivers.and_then(Node::first);
        let written = receiver.and_then(|it| it.field(Field::Type));
        let (Some(name), Some(receiver), Some(written)) = (node.field(Field::Name), receiver, written) else {
            return self.children(node);
        };
        let outer = self.out.scope;
        let (extension, declared) = self.extension(node, written);
        let id = self.define_member(extension, name, Kind::Method, Namespaces::METHOD);
        let flags = self.test_flags(name.text());
        self.out[id].flags |= flags;
        if CONVENTIONAL_METHODS.contains(&name.text()) {
            self.out[id].flags |= Flags::CALLED_IMPLICITLY;
        }
        self.describe(id, node, node.field(Field::Body));
        self.enter_type_parameters(id, node);
        self.function(id, node, Some((receiver, declared)));
        if let Some(string) = node.field(Field::Body).and_then(returned_string) {
            self.out[id].value = Some(self.out.literal("string", &crate::kit::unquote(string.text())));
        }
        self.out.scope = outer;
    }

    /// The extension for a method's receiver, and the receiver's type. Each method of a generic
    /// type names the type parameters anew, so it has an extension of its own.
    fn extension(&mut self, method: Node<'t>, written: Node<'t>) -> (DefId, ExprId) {
        let name = type_name(written).map_or("", Node::text);
        let generic =
            std::iter::successors(Some(written), |it| it.first()).find(|it| it.kind() == Syntax::GenericType);
        if let (None, Some(&shared)) = (generic, self.extensions.get(name)) {
            return (shared, self.type_expression(written, Role::Type));
        }
        let id = self.out.define_unnamed(name, Kind::Extension, method.span());
        let declared = match generic {
            Some(generic) => self.generic_receiver(id, generic),
            None => {
                self.extensions.insert(name, id);
                self.type_expression(written, Role::Type)
            }
        };
        self.out[id].declared = Some(declared);
        (id, declared)
    }

    /// Enters a scope with the receiver's type parameters, which have the bounds of the type's own.
    fn generic_receiver(&mut self, extension: DefId, generic: Node<'t>) -> ExprId {
        let base = self.type_in(generic, Field::Type);
        self.out.enter(ScopeKind::Header, Some(extension));
        let names = generic.fields(Field::TypeArguments).flat_map(Node::children).filter_map(type_name);
        let parameters: Vec<_> =
            names.map(|it| self.define(it, Kind::TypeParameter, Namespaces::TYPE)).collect();
        let arguments: Vec<_> = parameters.iter().map(|&it| self.out.add(Expr::Definition(it))).collect();
        self.out[extension].type_parameters = self.out.definitions(parameters);
        self.out.apply(base, &arguments)
    }

    /// A function literal or a function type.
    pub(super) fn unnamed_function(&mut self, node: Node<'t>) -> ExprId {
        let id = self.out.define_unnamed("", Kind::Function, node.span());
        self.function(id, node, None);
        self.out.add(Expr::Definition(id))
    }

    /// Lowers a signature and any body. `receiver` is its declaration and its type.
    pub(super) fn function(&mut self, id: DefId, node: Node<'t>, receiver: Option<(Node<'t>, ExprId)>) {
        let inputs = self.groups(node.field(Field::Parameters));
        let (outputs, returned) = self.results(node.field(Field::Result));
        self.out[id].declared = Some(returned);
        self.within(ScopeKind::Block, Some(id), |this| {
            let mut parameters = Vec::new();
            let own = receiver.map(|(node, declared)| Group {
                node,
                names: node.fields(Field::Name).collect(),
                declared,
            });
            for group in own.into_iter().chain(inputs) {
                this.parameters(group, &mut parameters);
            }
            if let (Some(_), Some(&first)) = (receiver, parameters.first()) {
                this.out[first].flags |= Flags::RECEIVER;
            }
            this.out[id].parameters = this.out.definitions(parameters);
            for group in outputs.into_iter().filter(|it| !it.names.is_empty()) {
                this.parameters(group, &mut Vec::new());
            }
            if this.extent == crate::Extent::Declarations {
                return;
            }
            let around = std::mem::replace(&mut this.function, this.out.scope);
            node.fields(Field::Body).for_each(|body| this.children(body));
            this.function = around;
        });
    }

    fn groups(&mut self, list: Option<Node<'t>>) -> Vec<Group<'t>> {
        let nodes = || list.into_iter().flat_map(Node::children);
        let last_named = nodes().filter(|it| it.field(Field::Name).is_some()).last();
        let (mut groups, mut names) = (Vec::new(), Vec::new());
        for node in nodes() {
            // Of ten names or more the grammar takes the first few for types, though a list never mixes the two.
            let may_be_name =
                node.field(Field::Name).is_none() && last_named.is_some_and(|it| it.start() > node.start());
            match node.field(Field::Type).filter(|it| may_be_name && it.kind() == Syntax::TypeIdentifier) {
                Some(name) => names.push(name),
                None => {
                    names.extend(node.fields(Field::Name));
                    groups.push(Group {
                        node,
                        names: std::mem::take(&mut names),
                        declared: self.type_in(node, Field::Type),
                    });
                }
            }
        }
        groups
    }

    /// The groups of a result list, and the type that a call gives.
    fn results(&mut self, result: Option<Node<'t>>) -> (Vec<Group<'t>>, ExprId) {
        if let Some(only) = result.filter(|it| it.kind() != Syntax::ParameterList) {
            return (Vec::new(), self.type_expression(only, Role::Type));
        }
        let groups = self.groups(result);
        let each = |group: &Group<'t>| std::iter::repeat_n(group.declared, group.names.len().max(1));
        let parts: Vec<ExprId> = groups.iter().flat_map(each).collect();
        let returned = match parts[..] {
            [] => ExprId::NULL,
            [only] => only,
            _ => {
                let parts = self.out.expressions(parts);
                self.out.add(Expr::Tuple(parts))
            }
        };
        (groups, returned)
    }

    fn parameters(&mut self, Group { node, names, declared }: Group<'t>, parameters: &mut Vec<DefId>) {
        let first = parameters.len();
        parameters.extend(names.into_iter().map(|it| self.define(it, Kind::Parameter, Namespaces::VALUE)));
        if parameters.len() == first {
            parameters.push(self.out.define_unnamed("", Kind::Parameter, node.span()));
        }
        for &id in &parameters[first..] {
            self.out[id].declared = Some(declared);
            if node.kind() == Syntax::VariadicParameterDeclaration {
                let slice = self.container("__Slice", &[declared]);
                self.out[id].flags |= Flags::VARIADIC;
                self.out[id].value = Some(self.out.add(Expr::Instance(slice)));
            }
        }
    }

    pub(super) fn type_declaration(&mut self, declaration: Node<'t>) {
        for spec in declaration.children() {
            match (spec.field(Field::Name), spec.field(Field::Type)) {
                (Some(name), Some(written)) => {
                    let id = self.named_type(spec, name, written);
                    let shown = if declaration.has(Syntax::Open) { spec } else { declaration };
                    self.describe(id, shown, None);
                    if matches!(written.kind(), Syntax::StructType | Syntax::InterfaceType) {
                        let keyword = written.text().split('{').next().unwrap_or_default().trim_end();
                        self.out[id].signature.end = written.start() + keyword.len() as u32;
                    }
                }
                _ => self.children(spec),
            }
        }
    }

    fn named_type(&mut self, spec: Node<'t>, name: Node<'t>, written: Node<'t>) -> DefId {
        let kind = match (spec.kind(), written.kind()) {
            (Syntax::TypeAlias, _) => Kind::TypeAlias,
            (_, Syntax::InterfaceType) => Kind::Interface,
            _ => Kind::Struct,
        };
        let id = self.define(name, kind, Namespaces::TYPE);
        if self.is_local() {
            self.out.visible_from_here(id);
        }
        self.within(ScopeKind::Header, Some(id), |this| {
            this.type_parameters(id, spec);
            match written.kind() {
                _ if kind == Kind::TypeAlias => {
                    this.out[id].declared = Some(this.type_expression(written, Role::Type))
                }
                Syntax::StructType | Syntax::InterfaceType => this.members(id, written),
                _ => {
                    let underlying = this.type_expression(written, Role::Type);
                    this.out[id].bases = this.out.expressions([underlying]);
                    this.out[id].declared = Some(underlying);
                }
            }
        });
        id
    }

    /// A constant without a value repeats the type and values of the one before it.
    pub(super) fn value_declaration(&mut self, declaration: Node<'t>) {
        let kind =
            if declaration.kind() == Syntax::ConstDeclaration { Kind::Constant } else { Kind::Variable };
        let list = declaration.child(Syntax::VarSpecList).unwrap_or(declaration);
        let is_group = list.has(Syntax::Open);
        let (mut declared, mut values) = (None, Vec::new());
        for spec in list.children() {
            if !matches!(spec.kind(), Syntax::VarSpec | Syntax::ConstSpec) {
                self.visit(spec);
                continue;
            }
            let names: Vec<_> =
                spec.fields(Field::Name).filter(|it| it.kind() == Syntax::Identifier).collect();
            if kind == Kind::Variable || spec.field(Field::Value).is_some() {
                declared = spec.field(Field::Type).map(|it| self.type_expression(it, Role::Type));
                values = self.values(spec.field(Field::Value), names.len());
            }
            let shown = if is_group { spec } else { declaration };
            let mut written = spec.fields(Field::Value).flat_map(Node::children);
            for (position, name) in names.into_iter().enumerate() {
                let id = self.variable(name, kind, values.get(position).copied());
                written.next().into_iter().for_each(|value| self.record_initialiser(id, value));
                self.out[id].declared = declared;
                if !self.is_local() {
                    self.describe(id, shown, None);
                    self.out[id].signature = Span::default();
                }
            }
        }
    }

    pub(super) fn variable(&mut self, name: Node<'t>, kind: Kind, value: Option<ExprId>) -> DefId {
        let id = self.define(name, kind, Namespaces::VALUE);
        self.out[id].value = value;
        if self.is_local() {
            self.out.visible_from_here(id);
        }
        id
    }
}

/// The string that a body does nothing but return, as a model's `TableName` does.
fn returned_string(body: Node<'_>) -> Option<Node<'_>> {
    let only = |node: &Node<'_>| node.children().nth(1).is_none();
    let mut nested = std::iter::successors(Some(body), |it| it.first().filter(|_| only(it)));
    let string =
        nested.find(|it| matches!(it.kind(), Syntax::InterpretedStringLiteral | Syntax::RawStringLiteral));
    string.filter(|it| body.text()[..(it.start() - body.start()) as usize].trim_end().ends_with("return"))
}
