//! Types and their members.

use crowfly_facts::{DefId, Expr, ExprId, Flags, Kind, Namespaces, Role, ScopeKind};

use super::CONSTRUCTOR;
use super::grammar::{Field, Node, Syntax};
use super::lower::Lowering;
use super::modifiers::{caller_flags, has_modifier, keyword_flags};
use super::types::{is_annotation, is_inferred};
use crate::kit::{Call, Callee, Expected, FrontEnd};

impl<'t> Lowering<'t> {
    pub(super) fn class(&mut self, node: Node<'t>) {
        let Some(name) = node.field(Field::Name) else { return self.children(node) };
        let kind = match node.kind() {
            Syntax::InterfaceDeclaration | Syntax::AnnotationTypeDeclaration => Kind::Interface,
            Syntax::EnumDeclaration => Kind::Enum,
            _ => Kind::Class,
        };
        let id = self.define(name, kind, Namespaces::TYPE);
        self.out[id].flags = keyword_flags(node) | Flags::STATIC;
        let is_final = has_modifier(node, Syntax::Final) || kind == Kind::Enum;
        self.out[id].flags.set(Flags::FINAL, is_final);
        self.describe(id, node, node.field(Field::Body));
        self.annotate(id, node);
        self.within(ScopeKind::Header, Some(id), |this| {
            this.type_parameters(id, node);
            this.bases(id, node);
            this.in_class(id, |this| {
                let components = this.record_components(id, node);
                node.fields(Field::Body).for_each(|body| this.children(body));
                if node.kind() == Syntax::RecordDeclaration {
                    this.record_members(id, &components);
                }
            });
        });
    }

    /// The class that `new Base() { … }` or an enum constant's body declares.
    pub(super) fn anonymous_class(&mut self, base: ExprId, body: Node<'t>) -> ExprId {
        let id = self.out.define_unnamed("", Kind::Object, body.span());
        self.out[id].bases = self.out.expressions([base]);
        self.in_class(id, |this| this.children(body));
        self.out.add(Expr::Definition(id))
    }

    pub(super) fn in_class(&mut self, id: DefId, step: impl FnOnce(&mut Self)) {
        let outer = self.out.scope;
        self.out.scope = self.out.members(id);
        self.classes.push(id);
        step(self);
        self.classes.pop();
        self.out.scope = outer;
    }

    fn bases(&mut self, id: DefId, node: Node<'t>) {
        let mut bases = Vec::new();
        match node.kind() {
            Syntax::EnumDeclaration => {
                let (base, own) = (self.out.builtin("Enum"), self.out.add(Expr::Definition(id)));
                bases.push(self.out.apply(base, &[own]));
            }
            Syntax::AnnotationTypeDeclaration => bases.push(self.out.builtin("$Annotation")),
            _ => {}
        }
        for clause in node.children() {
            match clause.kind() {
                Syntax::Superclass => bases.extend(self.types(clause, Role::Inherit)),
                Syntax::SuperInterfaces | Syntax::ExtendsInterfaces => {
                    clause.children().for_each(|list| bases.extend(self.types(list, Role::Inherit)));
                }
                Syntax::Permits => self.visit(clause),
                _ => {}
            }
        }
        self.out[id].bases = self.out.expressions(bases);
    }

    fn record_components(&mut self, id: DefId, node: Node<'t>) -> Vec<DefId> {
        let list = node.field(Field::Parameters).into_iter().flat_map(Node::children);
        let components: Vec<DefId> = list.filter_map(|it| self.parameter(it, Kind::Field)).collect();
        self.out[id].parameters = self.out.definitions(components.iter().copied());
        components
    }

    pub(super) fn method(&mut self, node: Node<'t>) {
        let Some(name) = node.field(Field::Name) else { return self.children(node) };
        let body = node.field(Field::Body);
        let id = self.define_method(node, name);
        self.describe(id, node, body);
        self.annotate(id, node);
        let outer = self.out.scope;
        if node.field(Field::TypeParameters).is_some() {
            self.out.enter(ScopeKind::Header, Some(id));
            self.type_parameters(id, node);
        }
        if self.out[id].kind != Kind::Constructor {
            let returned = self.type_in(node, Field::Type);
            self.out[id].declared = Some(self.with_dimensions(returned, node));
        }
        node.child(Syntax::Throws).into_iter().for_each(|throws| self.visit(throws));
        node.fields(Field::Value).for_each(|default| self.visit(default));
        self.out.enter(ScopeKind::Block, Some(id));
        self.parameters(id, node);
        let expected = self.out[id].declared.map_or(Expected::Nothing, Expected::Type);
        self.with_results(
            |this| &mut this.returns,
            expected,
            |this| body.into_iter().for_each(|it| this.children(it)),
        );
        self.out.scope = outer;
    }

    fn define_method(&mut self, node: Node<'t>, name: Node<'t>) -> DefId {
        let class = self.classes.last().copied();
        let mut flags = keyword_flags(node) | caller_flags(node, name.text());
        let in_interface = class.is_some_and(|class| self.out[class].kind == Kind::Interface);
        let is_exported =
            in_interface || has_modifier(node, Syntax::Public) || has_modifier(node, Syntax::Protected);
        flags.set(Flags::PACKAGE_PRIVATE, !is_exported && class.is_some());
        let id = match node.kind() {
            Syntax::ConstructorDeclaration | Syntax::CompactConstructorDeclaration => {
                if class.is_some_and(|class| self.out[class].kind == Kind::Enum) {
                    flags |= Flags::CALLED_IMPLICITLY;
                }
                self.out.define(CONSTRUCTOR, Kind::Constructor, name.start())
            }
            _ => {
                if in_interface && is_open(node, flags) {
                    flags |= Flags::ABSTRACT;
                }
                if class.is_some_and(|class| self.is_named_as_test(class, node, name.text())) {
                    flags |= Flags::TEST | Flags::CALLED_IMPLICITLY;
                }
                let kind = if class.is_some() { Kind::Method } else { Kind::Function };
                self.out.define(name.text(), kind, name.start())
            }
        };
        self.out[id].flags = flags;
        self.out[id].namespaces = Namespaces::METHOD;
        id
    }

    /// JUnit 3 runs each `void test…()` of a `TestCase`.
    fn is_named_as_test(&self, class: DefId, method: Node<'t>, name: &str) -> bool {
        name.starts_with("test")
            && !self.out[class].bases.is_empty()
            && self.out.facts()[self.out[class].name].contains("Test")
            && method.has(Syntax::VoidType)
            && method.field(Field::Parameters).is_some_and(|list| list.first().is_none())
    }

    fn parameters(&mut self, id: DefId, method: Node<'t>) {
        self.out[id].parameters = match (method.field(Field::Parameters), self.classes.last()) {
            (Some(list), _) => {
                let parameters: Vec<_> =
                    list.children().filter_map(|it| self.parameter(it, Kind::Parameter)).collect();
                self.out.definitions(parameters)
            }
            (None, Some(&record)) if self.out[id].kind == Kind::Constructor => self.out[record].parameters,
            (None, _) => return,
        };
    }

    /// A parameter or a record component.
    pub(super) fn parameter(&mut self, node: Node<'t>, kind: Kind) -> Option<DefId> {
        let declarator = node.child(Syntax::VariableDeclarator).unwrap_or(node);
        let Some(name) = declarator.field(Field::Name) else {
            self.visit(node);
            return None;
        };
        let annotations = self.annotations(node);
        let written = node.children().find(|&it| it.kind() != Syntax::Modifiers && !is_annotation(it));
        let written = written.filter(|&it| it != name && it != declarator && !is_inferred(it));
        let declared = written.map(|it| self.type_expression(it, Role::Type));
        let id = self.define(name, kind, Namespaces::VALUE);
        self.out.decorate(id, &annotations);
        self.out[id].declared = declared.map(|it| self.with_dimensions(it, declarator));
        if let Some(element) = self.out[id].declared.filter(|_| node.kind() == Syntax::SpreadParameter) {
            let array = self.array_of(element);
            self.out[id].flags = Flags::VARIADIC;
            self.out[id].value = Some(self.out.add(Expr::Instance(array)));
        }
        if kind == Kind::Field {
            self.describe(id, node, None);
        }
        Some(id)
    }

    pub(super) fn fields(&mut self, node: Node<'t>) {
        let annotations = self.annotations(node);
        let written = self.type_in(node, Field::Type);
        let mut flags = keyword_flags(node);
        flags.set(Flags::ASSIGNED_ONCE, has_modifier(node, Syntax::Final));
        if node.kind() == Syntax::ConstantDeclaration {
            flags |= Flags::STATIC | Flags::ASSIGNED_ONCE;
        }
        let is_alone = node.fields(Field::Declarator).nth(1).is_none();
        let mut first = None;
        for declarator in node.fields(Field::Declarator) {
            let Some(name) = declarator.field(Field::Name) else { continue };
            let kind = if self.classes.is_empty() { Kind::Variable } else { Kind::Field };
            let id = self.define(name, kind, Namespaces::VALUE);
            let declared = self.with_dimensions(written, declarator);
            self.out[id].flags = flags;
            self.out.decorate(id, &annotations);
            self.out[id].declared = Some(declared);
            let value = declarator.field(Field::Value);
            let described = *first.get_or_insert_with(|| {
                self.describe(id, node, None);
                id
            });
            self.out[id].doc = self.out[described].doc;
            self.out[id].signature.start = self.out[described].signature.start;
            self.out[id].signature.end = name.span().end;
            if !is_alone {
                self.out[id].span = declarator.span();
            }
            if let Some(value) = value {
                self.initialiser(value, declared);
                self.record_initialiser(id, value);
            }
        }
    }

    pub(super) fn enum_constant(&mut self, node: Node<'t>) {
        let (Some(name), Some(&class)) = (node.field(Field::Name), self.classes.last()) else {
            return self.children(node);
        };
        let id = self.define(name, Kind::Variant, Namespaces::VALUE);
        let own = self.out.add(Expr::Definition(class));
        self.out[id].flags = Flags::STATIC;
        self.out[id].declared = Some(own);
        self.describe(id, node, node.field(Field::Body));
        self.annotate(id, node);
        if node.field(Field::Arguments).is_some() {
            let call = Call::reserve(&mut self.out);
            self.complete(call, Callee::New(own), node, Expected::Nothing);
        }
        if let Some(body) = node.field(Field::Body) {
            self.anonymous_class(own, body);
        }
    }
}

/// Whether a method of an interface leaves its body to implementations. A prelude's methods have
/// no bodies at all, so the keywords decide.
fn is_open(method: Node<'_>, flags: Flags) -> bool {
    method.field(Field::Body).is_none()
        && !flags.contains(Flags::STATIC)
        && !has_modifier(method, Syntax::Default)
}
