//! Methods, properties, fields and their like.

use crowfly_facts::{DefId, Expr, ExprId, Flags, Kind, Namespaces, Role, ScopeId, ScopeKind, Span};

use super::grammar::{Field, Node, Syntax};
use super::lower::{Lowering, word};
use super::modifiers::{
    caller_flags, has_modifier, is_called_by_language, is_shared, keyword_flags, parameter_flags,
};
use super::{CONSTRUCTOR, IMPLICIT_OPERATOR, INDEXER, VALUE};
use crate::kit::{Expected, FrontEnd};

/// What an `extension` block gives each of its methods.
pub(super) struct Receiver {
    parameter: Option<DefId>,
    type_parameters: Vec<DefId>,
    /// The members of the class around the block.
    members: ScopeId,
}

impl<'t> Lowering<'t> {
    /// A method, constructor, operator, indexer or local function.
    pub(super) fn function(&mut self, node: Node<'t>, receiver: Option<&Receiver>) {
        let body = [Field::Body, Field::Accessors, Field::Value].into_iter().find_map(|it| node.field(it));
        let Some(id) = self.keeping_scope(|this| {
            this.out.scope = receiver.map_or(this.out.scope, |it| it.members);
            this.define_function(node)
        }) else {
            return self.children(node);
        };
        self.describe(id, node, node.child(Syntax::ConstructorInitializer).or(body));
        self.keeping_scope(|this| {
            // A static method gets those of its block from the type that it is called on.
            let receiver_with_value = receiver.filter(|_| !has_modifier(node, "static"));
            let mut type_parameters =
                receiver_with_value.map(|it| it.type_parameters.clone()).unwrap_or_default();
            if node.has(Syntax::TypeParameterList) {
                this.out.enter(ScopeKind::Header, Some(id));
                type_parameters.extend(this.type_parameters(node));
            }
            this.out[id].type_parameters = this.out.definitions(type_parameters);
            let written = node.field(Field::Returns).or(node.field(Field::Type));
            let declared = written.map(|it| this.type_expression(it, Role::Type));
            this.out[id].declared = declared;
            this.out.enter(ScopeKind::Block, Some(id));
            let extended = receiver_with_value.and_then(|it| it.parameter);
            let parameters = Vec::from_iter(
                extended.into_iter().chain(this.parameters(node.field(Field::Parameters), None)),
            );
            if parameters.first().is_some_and(|&first| this.out[first].flags.contains(Flags::RECEIVER)) {
                this.out[id].flags |= Flags::STATIC;
                this.import_with_namespace(id, node);
            } else if receiver.is_some() {
                this.import_with_namespace(id, node);
            }
            this.out[id].parameters = this.out.definitions(parameters);
            this.annotate(id, node);
            node.children_of(Syntax::ConstructorInitializer).for_each(|it| this.constructor_call(it));
            body.into_iter().for_each(|body| this.body(node, body, declared));
        });
    }

    fn define_function(&mut self, node: Node<'t>) -> Option<DefId> {
        let mut flags = keyword_flags(node) | caller_flags(node);
        let token = node.field(Field::Name).or(node.child(Syntax::Operator)).or(node.child(Syntax::This))?;
        let (name, kind) = match node.kind() {
            Syntax::LocalFunctionStatement => (word(token).0.to_owned(), Kind::Function),
            Syntax::MethodDeclaration => (word(token).0.to_owned(), Kind::Method),
            Syntax::ConstructorDeclaration if !flags.contains(Flags::STATIC) => {
                (CONSTRUCTOR.to_owned(), Kind::Constructor)
            }
            Syntax::ConstructorDeclaration => ("<static>".to_owned(), Kind::Constructor),
            Syntax::DestructorDeclaration => ("<finalize>".to_owned(), Kind::Constructor),
            Syntax::IndexerDeclaration => (INDEXER.to_owned(), Kind::Method),
            Syntax::OperatorDeclaration => {
                (operator_name(token.text_until(node.field(Field::Parameters)?)), Kind::Method)
            }
            _ if node.has(Syntax::Implicit) => (IMPLICIT_OPERATOR.to_owned(), Kind::Method),
            _ => ("explicit operator".to_owned(), Kind::Method),
        };
        let is_named = name == CONSTRUCTOR || name == word(token).0 && name != INDEXER;
        flags.set(
            Flags::CALLED_IMPLICITLY,
            flags.contains(Flags::CALLED_IMPLICITLY) || !is_named || is_called_by_language(&name),
        );
        let id = self.out.define(&name, kind, word(token).1);
        self.out[id].flags = flags;
        match kind {
            Kind::Function => self.out[id].namespaces = Namespaces::METHOD,
            _ => self.place_member(id, node, Namespaces::METHOD),
        }
        Some(id)
    }

    /// Says who can reach a member. An explicit implementation is reached only through its interface.
    fn place_member(&mut self, id: DefId, declaration: Node<'t>, mut namespaces: Namespaces) {
        let in_interface = self.classes.last().is_some_and(|&class| self.out[class].kind == Kind::Interface);
        let contract = declaration.child(Syntax::ExplicitInterfaceSpecifier);
        if let Some(contract) = contract {
            self.types(contract, Role::Type);
            namespaces = Namespaces::CONTRACT;
        } else if in_interface {
            namespaces |= Namespaces::CONTRACT;
            self.out[id].flags.set(Flags::ABSTRACT, declaration.field(Field::Body).is_none());
        } else if !is_shared(declaration) && !self.is_prelude {
            self.out[id].flags |= Flags::PRIVATE;
        }
        self.out[id].namespaces =
            self.occupied(declaration.field(Field::Name).unwrap_or(declaration), namespaces);
    }

    /// Importing its namespace, or its class, brings an extension member into sight.
    fn import_with_namespace(&mut self, id: DefId, node: Node<'t>) {
        let Some(name) = node.field(Field::Name) else { return };
        let (scope, namespaces) = (self.namespace_scope(), self.occupied(name, Namespaces::EXTENSION));
        self.out[id].namespaces |= namespaces;
        let method = self.out.add(Expr::Definition(id));
        let alias = self.alias_in(scope, word(name).0, name, namespaces, method);
        self.classes.last().copied().into_iter().chain([id]).for_each(|it| self.share_access(it, alias));
    }

    pub(super) fn extension_block(&mut self, node: Node<'t>) {
        let members = self.out.scope;
        self.keeping_scope(|this| {
            let block = this.out.define_unnamed("", Kind::Extension, node.span());
            this.out.enter(ScopeKind::Header, Some(block));
            let type_parameters = this.type_parameters(node);
            this.out[block].type_parameters = this.out.definitions(type_parameters.iter().copied());
            let parameter = node.child(Syntax::ReceiverParameter).and_then(|it| {
                this.attributes(it);
                let declared = this.type_in(it, Field::Type);
                this.out[block].declared = Some(declared);
                let id = this.define_in(this.out.scope, it.field(Field::Name)?, Kind::Parameter, VALUE);
                this.out[id].declared = Some(declared);
                this.out[id].flags = Flags::RECEIVER;
                Some(id)
            });
            let receiver = Receiver { parameter, type_parameters, members };
            for member in node.child(Syntax::ExtensionBody).into_iter().flat_map(Node::children) {
                match member.kind() {
                    Syntax::PropertyDeclaration => this.property_in(members, member),
                    _ => this.function(member, Some(&receiver)),
                }
            }
        });
    }

    /// Defines a list of parameters in the current scope, as members if they have a `member_kind`.
    pub(super) fn parameters(&mut self, list: Option<Node<'t>>, member_kind: Option<Kind>) -> Vec<DefId> {
        let Some(list) = list else { return Vec::new() };
        // The grammar makes no node for a `params` parameter: its parts are the list's.
        let nodes = list.children_of(Syntax::Parameter).chain([list]);
        nodes.filter_map(|node| self.parameter(node, node == list, member_kind)).collect()
    }

    fn parameter(&mut self, node: Node<'t>, is_variadic: bool, member_kind: Option<Kind>) -> Option<DefId> {
        let name = node.field(Field::Name)?;
        let attributes = self.attributes(node);
        let declared = node.field(Field::Type).map(|it| self.type_expression(it, Role::Type));
        let id = self.define_in(self.out.scope, name, member_kind.unwrap_or(Kind::Parameter), VALUE);
        self.out[id].declared = declared;
        self.out[id].flags |= parameter_flags(node);
        self.out.decorate(id, &attributes);
        if let Some(default) = node.children().last().filter(|last| last.start() > name.start()) {
            self.out[id].flags |= Flags::OPTIONAL;
            self.expression(default, declared.map_or(Expected::Anything, Expected::Type));
        }
        if let Some(collection) = declared.filter(|_| is_variadic) {
            self.out[id].flags |= Flags::VARIADIC;
            self.out[id].value = Some(self.out.add(Expr::Instance(collection)));
            self.out[id].declared = Some(self.first_type_argument(collection));
        } else if member_kind.is_some() {
            self.describe(id, node, None);
        }
        Some(id)
    }

    /// A block, an arrow and its expression, or accessors, of something whose type is `declared`.
    fn body(&mut self, declaration: Node<'t>, body: Node<'t>, declared: Option<ExprId>) {
        let mut expected =
            declared.filter(|&it| it != ExprId::NULL).map_or(Expected::Nothing, Expected::Type);
        if let (Some(task), true) = (declared, has_modifier(declaration, "async")) {
            expected = Expected::Type(self.first_type_argument(task));
        }
        let lower = |this: &mut Self| match body.kind() {
            Syntax::AccessorList => body.children().for_each(|it| this.accessor(it, declared)),
            Syntax::ArrowExpressionClause => this.result(body),
            _ => this.children(body),
        };
        self.with_results(|this| &mut this.returns, expected, lower);
    }

    fn accessor(&mut self, node: Node<'t>, declared: Option<ExprId>) {
        self.attributes(node);
        let Some(body) = node.field(Field::Body) else { return };
        self.in_block(None, |this| {
            if !node.has(Syntax::Get) {
                let value = this.generate("value", node, Kind::Parameter, VALUE);
                this.out[value].declared = declared;
            }
            this.body(node, body, declared);
        });
    }

    pub(super) fn property(&mut self, node: Node<'t>) {
        self.property_in(self.out.scope, node);
    }

    fn property_in(&mut self, scope: ScopeId, node: Node<'t>) {
        let Some(name) = node.field(Field::Name) else { return self.children(node) };
        let id = self.define_in(scope, name, Kind::Property, VALUE);
        let declared = self.type_in(node, Field::Type);
        self.fill_data(id, node, node.field(Field::Type), declared);
        // Only an `extension` block defines a property outside the scope that it stands in.
        if scope != self.out.scope {
            self.import_with_namespace(id, node);
        }
        self.describe(id, node, node.field(Field::Accessors).or(node.field(Field::Value)));
        self.annotate(id, node);
        for part in node.fields(Field::Accessors).chain(node.fields(Field::Value)) {
            match part.kind() {
                Syntax::AccessorList | Syntax::ArrowExpressionClause => {
                    self.property_type = Some(declared);
                    self.in_block(Some(id), |this| this.body(node, part, Some(declared)));
                    self.property_type = None;
                }
                _ => self.initialise(id, part, declared),
            }
        }
    }

    pub(super) fn fields(&mut self, node: Node<'t>) {
        let Some(variables) = node.child(Syntax::VariableDeclaration) else { return self.children(node) };
        let attributes = self.attributes(node);
        let declared = self.type_in(variables, Field::Type);
        let is_alone = variables.children_of(Syntax::VariableDeclarator).nth(1).is_none();
        let mut first = None;
        for declarator in variables.children_of(Syntax::VariableDeclarator) {
            let Some(name) = declarator.field(Field::Name) else { continue };
            let id = self.define_member(name, Kind::Field, VALUE);
            self.out.decorate(id, &attributes);
            self.fill_data(id, node, variables.field(Field::Type), declared);
            self.out[id].namespaces =
                self.occupied(name, self.out[id].namespaces.in_any_build() - Namespaces::DORMANT);
            let described = *first.get_or_insert_with(|| {
                self.describe(id, node, None);
                id
            });
            self.out[id].doc = self.out[described].doc;
            self.out[id].signature = Span::new(self.out[described].signature.start, name.span().end);
            if !is_alone {
                self.out[id].span = declarator.span();
            }
            declarator.children().skip(1).for_each(|value| self.initialise(id, value, declared));
        }
    }

    /// A call finds a field or property only if its type could be a delegate.
    fn fill_data(&mut self, id: DefId, declaration: Node<'t>, written: Option<Node<'t>>, declared: ExprId) {
        let is_plain =
            written.is_some_and(|it| matches!(it.kind(), Syntax::PredefinedType | Syntax::ArrayType));
        self.out[id].declared = Some(declared);
        self.out[id].flags = keyword_flags(declaration);
        self.place_member(id, declaration, if is_plain { Namespaces::VALUE } else { VALUE });
    }

    fn initialise(&mut self, id: DefId, value: Node<'t>, declared: ExprId) {
        self.record_initialiser(id, value);
        self.in_initialiser(|this| this.expression(value, Expected::Type(declared)));
    }

    pub(super) fn enum_member(&mut self, node: Node<'t>) {
        let (Some(name), Some(&class)) = (node.field(Field::Name), self.classes.last()) else {
            return self.children(node);
        };
        let id = self.define_member(name, Kind::Variant, Namespaces::VALUE);
        self.out[id].flags = Flags::STATIC;
        self.out[id].declared = Some(self.out.add(Expr::Definition(class)));
        self.describe(id, node, None);
        self.annotate(id, node);
        node.fields(Field::Value).for_each(|value| self.visit(value));
    }
}

pub(super) fn operator_name(operator: &str) -> String {
    format!("operator {}", operator.trim())
}
