//! Classes and their members.

use crowfly_facts::{
    Decorator, DefId, Expr, ExprId, Flags, FlowState, Kind, List, Role, ScopeId, ScopeKind, Span,
};
use oxc_ast::ast::{self, ClassElement, Expression, MethodDefinitionKind, TSAccessibility};

use super::CONSTRUCTOR;
use super::declarations::Slot;
use super::lowering::{Lowering, Receiver};
use super::written::Part;
use crate::kit::{Expected, FrontEnd};

/// What the members of one class share.
#[derive(Clone, Copy)]
struct Body {
    members: ScopeId,
    instance: Receiver,
    class: Receiver,
}

impl Body {
    fn receiver(self, is_static: bool) -> Receiver {
        if is_static { self.class } else { self.instance }
    }
}

/// A property or an auto-accessor.
struct Field<'n, 'a> {
    span: ast::Span,
    decorators: &'n [ast::Decorator<'a>],
    key: &'n ast::PropertyKey<'a>,
    annotation: Option<&'n ast::TSTypeAnnotation<'a>>,
    value: Option<&'n Expression<'a>>,
    flags: Flags,
}

impl Lowering<'_> {
    pub(super) fn class_declaration(&mut self, class: &ast::Class, span: Span) {
        let Some(name) = &class.id else { return };
        let id = self.define(name, Kind::Class);
        let start = class.decorators.first().map_or(span.start, |first| first.span.start.min(span.start));
        self.describe(id, Span::new(start, span.end));
        self.keeping_scope(|this| this.class(id, class));
    }

    pub(super) fn class_expression(&mut self, class: &ast::Class) -> ExprId {
        let span = self.span(class.span);
        self.keeping_scope(|this| {
            let id = match &class.id {
                Some(name) => {
                    this.builder.enter(ScopeKind::Module, None);
                    this.define(name, Kind::Class)
                }
                None => this.builder.define_unnamed("", Kind::Class, span),
            };
            this.describe(id, span);
            this.class(id, class)
        })
    }

    /// Fills in the class `id` and gives its value. It may leave a scope open.
    pub(super) fn class(&mut self, id: DefId, class: &ast::Class) -> ExprId {
        let decorators = self.decorators(&class.decorators);
        self.builder.decorate(id, &decorators);
        self.sign(id, class.body.span.start);
        self.builder[id].flags.set(Flags::ABSTRACT, class.r#abstract);
        self.type_parameters(id, class.type_parameters.as_deref());
        self.heritage(id, class);
        let value = self.builder.add(Expr::Definition(id));
        let body = Body {
            members: self.builder.members(id),
            instance: Receiver { value: self.builder.add(Expr::This(id)), class: Some(id) },
            class: Receiver { value, class: Some(id) },
        };
        let outer_state = self.builder.set_flow_state(FlowState::default());
        for element in &class.body.body {
            self.class_element(element, body);
        }
        self.builder.set_flow_state(outer_state);
        value
    }

    fn heritage(&mut self, id: DefId, class: &ast::Class) {
        let tags = self.tags(self.builder[id].doc);
        self.jsdoc_templates(id, &tags);
        let mut bases = Vec::new();
        if let Some(heritage) = &class.heritage {
            let base = self.used(&heritage.expression, Role::Inherit.into());
            let base = self.constructed_type(base, heritage.type_arguments.as_deref());
            bases.push(self.jsdoc_type(&tags, "extends").unwrap_or(base));
        }
        for interface in &class.implements {
            bases.push(self.named_type(
                &interface.expression,
                interface.type_arguments.as_deref(),
                Role::Inherit,
            ));
        }
        bases.extend(self.jsdoc_type(&tags, "implements"));
        self.builder[id].bases = self.builder.expressions(bases);
    }

    /// The type that the value `class` constructs. A mixin's result has no name to stand for it.
    fn constructed_type(
        &mut self,
        class: ExprId,
        arguments: Option<&ast::TSTypeParameterInstantiation>,
    ) -> ExprId {
        let class = self.without_flow(class);
        let is_named = match self.expr(class) {
            Expr::Name { name, scope, .. } => self.builder.binding(scope, name).is_none_or(|id| {
                !matches!(self.builder[id].kind, Kind::Constant | Kind::Variable | Kind::Parameter)
            }),
            other => matches!(other, Expr::Member { .. } | Expr::Module(_)),
        };
        let class = self.applied(class, arguments);
        if is_named {
            return class;
        }
        let instance = self.builder.add(Expr::New { class, arguments: List::EMPTY });
        self.type_of(instance)
    }

    fn class_element(&mut self, element: &ClassElement, body: Body) {
        match element {
            ClassElement::MethodDefinition(it) => self.method(it, body),
            ClassElement::PropertyDefinition(it) => {
                let mut flags = modifiers(it.r#static, it.accessibility, it.key.is_private_identifier());
                flags.set(Flags::OPTIONAL, it.optional);
                flags.set(Flags::OVERRIDE, it.r#override);
                let (annotation, value) = (it.type_annotation.as_deref(), it.value.as_ref());
                let (span, decorators, key) = (it.span, &it.decorators, &it.key);
                self.field(Field { span, decorators, key, annotation, value, flags }, body);
            }
            ClassElement::AccessorProperty(it) => {
                let mut flags = modifiers(it.r#static, it.accessibility, it.key.is_private_identifier());
                flags.set(Flags::OVERRIDE, it.r#override);
                let (annotation, value) = (it.type_annotation.as_deref(), it.value.as_ref());
                let (span, decorators, key) = (it.span, &it.decorators, &it.key);
                self.field(Field { span, decorators, key, annotation, value, flags }, body);
            }
            ClassElement::StaticBlock(it) => self.keeping_scope(|this| {
                this.builder.enter(ScopeKind::Block, None);
                this.with_receiver(body.class, |this| this.statements(&it.body));
            }),
            ClassElement::TSIndexSignature(it) => self.index_signature(it, body.members),
        }
    }

    fn method(&mut self, method: &ast::MethodDefinition, body: Body) {
        let decorators = self.decorators(&method.decorators);
        let kind = match method.kind {
            MethodDefinitionKind::Constructor => Kind::Constructor,
            MethodDefinitionKind::Method => Kind::Method,
            MethodDefinitionKind::Get | MethodDefinitionKind::Set => Kind::Property,
        };
        let id = self.define_member(body.members, &method.key, kind, self.span(method.span));
        self.builder.decorate(id, &decorators);
        let is_abstract = method.r#type == ast::MethodDefinitionType::TSAbstractMethodDefinition;
        let flags = &mut self.builder[id].flags;
        *flags |= modifiers(method.r#static, method.accessibility, method.key.is_private_identifier());
        flags.set(Flags::ABSTRACT, is_abstract);
        flags.set(Flags::OVERRIDE, method.r#override);
        flags.set(Flags::OVERLOAD, method.value.body.is_none() && !is_abstract && kind != Kind::Property);
        flags.set(Flags::CALLED_IMPLICITLY, method.computed || !method.decorators.is_empty());
        self.function(id, (&*method.value).into(), Expected::Nothing, Some(body.receiver(method.r#static)));
        if method.kind == MethodDefinitionKind::Set {
            self.setter(id);
        }
    }

    /// A setter's property has the type of its parameter.
    pub(super) fn setter(&mut self, id: DefId) {
        let parameter = self.builder.facts()[self.builder[id].parameters].first().copied();
        self.builder[id].declared = parameter.and_then(|parameter| self.builder[parameter].declared);
        self.builder[id].value = Some(ExprId::NULL);
    }

    fn field(&mut self, field: Field, body: Body) {
        let decorators = self.decorators(field.decorators);
        let receiver = body.receiver(field.flags.contains(Flags::STATIC));
        self.with_receiver(receiver, |this| {
            let declared = this.annotation(field.annotation);
            let key = this.key(field.key).unwrap_or_else(|| this.unnamed_key(field.span));
            let slot = Slot::new(body.members, &key.name, key.offset, this.span(field.span), Kind::Field);
            let flags = field.flags | key.flags();
            let id = this.fill(Slot { flags, declared, receiver: Some(receiver), ..slot }, field.value);
            this.builder.decorate(id, &decorators);
            if let Some(value) = field.value {
                this.record_initialiser(id, Part::Value(value));
            }
        });
    }

    /// `constructor(private stock: Shelves)` also declares a field.
    pub(super) fn parameter_property(
        &mut self,
        parameter: DefId,
        source: &ast::FormalParameter,
        decorators: &[Decorator],
    ) {
        let (Some(class), Some(name)) = (self.receiver.class, source.pattern.get_binding_identifier()) else {
            return;
        };
        let members = self.members(class);
        let field = self.define_in(members, &name.name, Kind::Field, name.span.start);
        self.describe(field, self.span(source.span));
        self.builder[field].flags = modifiers(false, source.accessibility, false);
        self.builder[field].flags.set(Flags::OVERRIDE, source.r#override);
        self.builder.decorate(field, decorators);
        self.builder[field].declared = self.builder[parameter].declared;
        self.builder[field].value = self.builder[parameter].value;
        // The token is the field's, and so are the uses of the bare name in the constructor.
        self.builder[parameter].flags |= Flags::UNSPELLED;
        self.builder[parameter].stands_for = Some(field);
    }

    /// Defines the member that a key names.
    pub(super) fn define_member(
        &mut self,
        scope: ScopeId,
        key: &ast::PropertyKey,
        kind: Kind,
        span: Span,
    ) -> DefId {
        let key = self.key(key).unwrap_or_else(|| self.unnamed_key(ast::Span::new(span.start, span.end)));
        let name = if kind == Kind::Constructor { CONSTRUCTOR } else { &key.name };
        let id = self.define_in(scope, name, kind, key.offset);
        self.builder[id].flags =
            if kind == Kind::Method && key.is_spelled { Flags::empty() } else { key.flags() };
        self.describe(id, span);
        id
    }
}

fn modifiers(is_static: bool, accessibility: Option<TSAccessibility>, has_private_name: bool) -> Flags {
    let mut flags = Flags::empty();
    flags.set(Flags::STATIC, is_static);
    flags.set(Flags::PRIVATE, has_private_name || accessibility == Some(TSAccessibility::Private));
    flags
}
