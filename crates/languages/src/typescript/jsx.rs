//! JSX. A tag calls its component with one object, which holds the attributes.

use crowfly_facts::{Expr, ExprId, Flags, Kind, Namespaces, Role, ScopeId};
use oxc_ast::ast::{
    self, JSXAttributeItem, JSXAttributeValue, JSXChild, JSXElementName, JSXMemberExpressionObject,
};

use super::expressions::Usage;
use super::lowering::Lowering;
use super::written::extent;
use crate::kit::{Call, Callee, Expected, FrontEnd};
use crate::syntax::deeper;

/// The object that a component receives.
#[derive(Clone, Copy)]
struct Props {
    members: ScopeId,
    value: ExprId,
    /// A value of the type that the component declares for it.
    wanted: ExprId,
}

impl Lowering<'_> {
    pub(super) fn jsx_element(&mut self, element: &ast::JSXElement) -> ExprId {
        let opening = &element.opening_element;
        let mut call = Call::reserve(&mut self.builder);
        let component = self.tag_name(&opening.name, Usage { role: Role::Call, call: Some(call.id) });
        let props = component.map(|_| self.props(opening, call.id));
        let wanted = props.map(|props| props.wanted);
        self.attributes(opening, props);
        if let Some((component, props)) = component.zip(props) {
            let callee = self.applied(component, opening.type_arguments.as_deref());
            call.pass(props.value);
            call.fill(&mut self.builder, Callee::Value(callee));
        }
        let children = wanted.map(|wanted| Expected::Member(wanted, self.builder.intern("children")));
        self.children(&element.children, children.unwrap_or(Expected::Nothing));
        if let Some(closing) = &element.closing_element {
            self.tag_name(&closing.name, Role::Read.into());
        }
        self.builder.primitive("Object")
    }

    pub(super) fn jsx_fragment(&mut self, fragment: &ast::JSXFragment) -> ExprId {
        self.children(&fragment.children, Expected::Nothing);
        self.builder.primitive("Object")
    }

    /// The component that a tag names; none for an element of the platform.
    fn tag_name(&mut self, name: &JSXElementName, usage: Usage) -> Option<ExprId> {
        match name {
            JSXElementName::IdentifierReference(it) => return Some(self.identifier(it, usage)),
            JSXElementName::MemberExpression(it) => return Some(self.tag_member(it, usage)),
            JSXElementName::ThisExpression(_) => return Some(self.this()),
            JSXElementName::Identifier(it) if !it.name.contains('-') => {
                self.refer_foreign(&it.name, it.span, usage.role)
            }
            JSXElementName::Identifier(_) | JSXElementName::NamespacedName(_) => {}
        }
        None
    }

    fn tag_member(&mut self, member: &ast::JSXMemberExpression, usage: Usage) -> ExprId {
        let base = match &member.object {
            JSXMemberExpressionObject::IdentifierReference(it) => self.identifier(it, Role::Read.into()),
            JSXMemberExpressionObject::MemberExpression(it) => {
                deeper(|| self.tag_member(it, Role::Read.into()))
            }
            JSXMemberExpressionObject::ThisExpression(_) => self.this(),
        };
        let property = &member.property;
        let reached = self.builder.member(base, &property.name, Namespaces::VALUE);
        self.builder.refer(&property.name, property.span.start, usage.role, reached, usage.call);
        reached
    }

    fn props(&mut self, opening: &ast::JSXOpeningElement, call: ExprId) -> Props {
        let object = self.builder.define_unnamed("", Kind::Object, self.span(opening.span));
        // Children and spreads supply members that are not listed.
        self.builder[object].bases = self.builder.expressions([ExprId::UNKNOWN]);
        let value = self.builder.add(Expr::Definition(object));
        let declared = self.builder.add(Expr::ArgumentType { call, index: 0 });
        Props { members: self.builder.members(object), value, wanted: self.admitting(declared, value) }
    }

    fn attributes(&mut self, opening: &ast::JSXOpeningElement, props: Option<Props>) {
        for item in &opening.attributes {
            match item {
                JSXAttributeItem::Attribute(attribute) => self.attribute(attribute, props),
                JSXAttributeItem::SpreadAttribute(spread) => {
                    self.expression(
                        &spread.argument,
                        props.map_or(Expected::Nothing, |it| Expected::Value(it.wanted)),
                    );
                }
            }
        }
    }

    fn attribute(&mut self, attribute: &ast::JSXAttribute, props: Option<Props>) {
        let key = attribute.name.as_identifier().filter(|key| !key.name.contains('-'));
        let Some((key, props)) = key.zip(props) else {
            if let Some(key) = key {
                self.refer_foreign(&key.name, key.span, Role::Write);
            }
            let handler = key
                .filter(|key| key.name.starts_with("on"))
                .map(|_| self.builder.builtin("IntrinsicEventHandler"));
            self.attribute_value(attribute, handler.map_or(Expected::Nothing, Expected::Type));
            return;
        };
        let name = self.builder.intern(&key.name);
        self.fill_key(props.wanted, &key.name, extent(key.span));
        let field = self.define_in(props.members, &key.name, Kind::Field, key.span.start);
        self.builder[field].flags = Flags::UNSPELLED;
        self.builder[field].span = self.span(attribute.span);
        self.builder[field].value =
            Some(self.attribute_value(attribute, Expected::Member(props.wanted, name)));
    }

    fn attribute_value(&mut self, attribute: &ast::JSXAttribute, expected: Expected) -> ExprId {
        match &attribute.value {
            None => self.literal("Boolean", "true"),
            Some(JSXAttributeValue::StringLiteral(text)) => self.literal("String", &text.value),
            Some(JSXAttributeValue::ExpressionContainer(it)) => self.embedded(it, expected),
            Some(JSXAttributeValue::Element(it)) => deeper(|| self.jsx_element(it)),
            Some(JSXAttributeValue::Fragment(it)) => deeper(|| self.jsx_fragment(it)),
        }
    }

    fn children(&mut self, children: &[JSXChild], expected: Expected) {
        for child in children {
            deeper(|| match child {
                JSXChild::Text(_) => ExprId::UNKNOWN,
                JSXChild::Element(it) => self.jsx_element(it),
                JSXChild::Fragment(it) => self.jsx_fragment(it),
                JSXChild::ExpressionContainer(it) => self.embedded(it, expected),
                JSXChild::Spread(it) => self.value(&it.expression),
            });
        }
    }

    fn embedded(&mut self, container: &ast::JSXExpressionContainer, expected: Expected) -> ExprId {
        container.expression.as_expression().map_or(ExprId::NULL, |it| self.expression(it, expected))
    }
}
