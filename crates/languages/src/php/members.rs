//! The members of a class: properties, constants, cases and methods.

use crowfly_facts::{DefId, Expr, ExprId, Flags, Kind, Namespaces};
use php_ast::{
    ClassConstDecl, EnumCase, Ident, MethodDecl, Modifiers, Param, PropertyDecl, PropertyHook,
    PropertyHookBody, PropertyHookKind, TraitUseDecl, Visibility,
};

use super::Expression;
use super::classes::Class;
use super::functions::{Body, Function};
use super::lowering::Lowering;
use super::written::Node;
use crate::kit::{Expected, FrontEnd};

#[derive(Clone, Copy)]
pub(super) enum Member<'a> {
    Property(&'a PropertyDecl<'a, 'a>),
    Method(&'a MethodDecl<'a, 'a>),
    Constant(&'a ClassConstDecl<'a, 'a>),
    Case(&'a EnumCase<'a, 'a>),
    Traits(&'a TraitUseDecl<'a, 'a>),
}

fn flags(modifiers: &Modifiers) -> Flags {
    let mut flags = Flags::empty();
    flags.set(Flags::STATIC, modifiers.is_static);
    flags.set(Flags::PRIVATE, modifiers.visibility == Some(Visibility::Private));
    flags.set(Flags::ABSTRACT, modifiers.is_abstract);
    flags
}

impl<'a> Lowering<'a> {
    pub(super) fn member(&mut self, member: Member<'a>, span: php_ast::Span) {
        match member {
            Member::Property(property) => self.property(property, span),
            Member::Method(method) => self.method(method, span),
            Member::Constant(constant) => {
                let flags = flags(&constant.modifiers) | Flags::STATIC;
                let Some(id) = self.define_member(constant.name, Kind::Constant, flags) else { return };
                let (doc, decorators) = (
                    self.docblock(constant.doc_comment.as_ref(), Some(id)),
                    self.attributes(&constant.attributes),
                );
                self.describe(id, span, None, &decorators);
                let documented = self.documented_variable(&doc, None);
                self.out[id].declared = self.declared(constant.type_hint, documented);
                self.initialise(id, &constant.value);
            }
            Member::Case(case) => {
                let Some(id) = self.define_member(case.name, Kind::Variant, Flags::STATIC) else { return };
                self.docblock(case.doc_comment.as_ref(), Some(id));
                let decorators = self.attributes(&case.attributes);
                self.describe(id, span, None, &decorators);
                self.out[id].declared = self.keyword_type("self");
                case.value.iter().for_each(|it| self.initialise(id, it));
            }
            Member::Traits(_) => {}
        }
    }

    fn define_member(&mut self, name: Ident<'a>, kind: Kind, flags: Flags) -> Option<DefId> {
        let scope = self.out.members(self.class.as_ref()?.id);
        let id = self.define(scope, name.as_str()?, kind, name.span);
        self.out[id].flags = flags;
        self.out[id].namespaces = match kind {
            Kind::Field => Namespaces::FIELD,
            Kind::Method | Kind::Constructor => Namespaces::METHOD,
            _ => Namespaces::VALUE,
        };
        Some(id)
    }

    pub(super) fn initialise(&mut self, id: DefId, value: &'a Expression<'a>) {
        self.out[id].value = Some(self.operand(value, Expected::Anything));
        self.record_initialiser(id, Node::Value(value));
    }

    fn property(&mut self, property: &'a PropertyDecl<'a, 'a>, span: php_ast::Span) {
        let Some(id) = self.define_member(property.name, Kind::Field, flags(&property.modifiers)) else {
            return;
        };
        let doc = self.docblock(property.doc_comment.as_ref(), Some(id));
        // In `public A $a, $b` both have the type and the attributes, which are spelled once.
        let (is_first, known) = (span.start < property.name.span.start, self.out.references_mut().len());
        let decorators = if is_first { self.attributes(&property.attributes) } else { Vec::new() };
        let documented = self.documented_variable(&doc, None);
        self.out[id].declared = self.declared(property.type_hint.as_ref(), documented);
        if !is_first {
            self.out.references_mut().truncate(known);
        }
        let end = if property.hooks.is_empty() { None } else { Some(property.name.span.end) };
        self.describe(id, span, end, &decorators);
        property.default.iter().for_each(|it| self.initialise(id, it));
        self.hooks(id, &property.hooks);
    }

    /// The property that a constructor's parameter also is. The parameter's uses count as the property's.
    pub(super) fn promote(&mut self, parameter: DefId, node: &'a Param<'a, 'a>) -> Option<DefId> {
        let modifiers = &node.modifiers;
        let is_promoted = modifiers.visibility.is_some()
            || modifiers.set_visibility.is_some()
            || modifiers.is_readonly
            || modifiers.is_final
            || !node.hooks.is_empty();
        if !is_promoted {
            return None;
        }
        let id = self.define_member(node.name, Kind::Field, flags(modifiers))?;
        (self.out[id].declared, self.out[id].value) = (self.out[parameter].declared, Some(ExprId::UNKNOWN));
        self.out[parameter].stands_for = Some(id);
        self.out[parameter].flags |= Flags::UNSPELLED;
        self.hooks(id, &node.hooks);
        Some(id)
    }

    /// A hook's code counts as its property's.
    fn hooks(&mut self, property: DefId, hooks: &'a [PropertyHook<'a, 'a>]) {
        for hook in hooks {
            self.attributes(&hook.attributes);
            let body = match &hook.body {
                PropertyHookBody::Block(block) => Body::Block(block),
                PropertyHookBody::Expression(value) => Body::Value(value),
                _ => continue,
            };
            let id = self.out.define_unnamed("", Kind::Function, self.span(hook.span));
            let takes_value = hook.kind == PropertyHookKind::Set && hook.params.is_empty();
            let implied = takes_value.then(|| ("value", self.out[property].declared));
            self.function(id, Function { implied, ..Function::new(&hook.params, None, body) });
        }
    }

    fn method(&mut self, method: &'a MethodDecl<'a, 'a>, span: php_ast::Span) {
        let Some(name) = method.name.as_str() else { return };
        let kind = if name.eq_ignore_ascii_case("__construct") { Kind::Constructor } else { Kind::Method };
        let Some(id) = self.define_member(method.name, kind, flags(&method.modifiers)) else { return };
        self.note_spelling(name, Namespaces::METHOD);
        let (doc, decorators) =
            (self.docblock(method.doc_comment.as_ref(), Some(id)), self.attributes(&method.attributes));
        self.describe(id, span, method.body.as_ref().map(|it| it.span.start), &decorators);
        let has = |wanted: &str| decorators.iter().any(|it| &self.out.facts()[it.name] == wanted);
        let is_test = self.is_in_test_case()
            && matches!(method.modifiers.visibility, None | Some(Visibility::Public))
            && (name.starts_with("test") || has("Test") || doc.has("test"));
        let mut more = Flags::empty();
        more.set(Flags::TEST, is_test);
        more.set(Flags::CALLED_IMPLICITLY, is_test || kind == Kind::Method && name.starts_with("__"));
        more.set(Flags::OVERRIDE, has("Override"));
        more.set(Flags::ABSTRACT, method.body.is_none());
        self.out[id].flags |= more;
        self.documented_providers(&doc);
        let body = method.body.map_or(Body::None, Body::Block);
        self.function(
            id,
            Function { doc, ..Function::new(&method.params, method.return_type.as_ref(), body) },
        );
        if kind == Kind::Constructor {
            self.out[id].declared = None;
        }
    }

    /// PHPUnit runs the classes that extend its `TestCase`, which a base in another file may do for them.
    fn is_in_test_case(&self) -> bool {
        let (Some(class), facts) = (&self.class, self.out.facts()) else { return false };
        let names = class.parent.and_then(|it| facts.last_name(it)).into_iter().chain([facts[class.id].name]);
        let is_in_tests = || self.path.split('/').any(|it| it.eq_ignore_ascii_case("tests"));
        class.parent.is_some()
            && names.map(|it| &facts[it]).any(|it| it.ends_with("Test") || it.ends_with("TestCase"))
            || facts[class.id].kind == Kind::Trait && is_in_tests()
    }

    pub(super) fn note_computed(&mut self, base: ExprId, namespaces: Namespaces) {
        let (Some(class), facts) = (&mut self.class, self.out.facts()) else { return };
        if base == class.this || facts[base] == Expr::ClassOf(class.this) {
            class.computes_names |= namespaces == Namespaces::METHOD;
        }
    }

    /// Gives each property all that may be assigned to it. Without bases or `__set`, assigning also declares one.
    pub(super) fn settle_properties(&mut self, mut class: Class<'a>) {
        let scope = self.out.members(class.id);
        let members = (class.id.index()..self.out.facts().definitions().size_hint().0).map(DefId::new);
        let mut fields = Vec::from_iter(members.filter(|&it| self.out[it].scope == scope));
        let has_magic = fields.iter().any(|&it| &self.out.facts()[self.out[it].name] == "__set");
        for &id in &fields {
            if self.out[id].kind == Kind::Method && class.computes_names {
                self.out[id].flags |= Flags::CALLED_IMPLICITLY;
            }
        }
        fields.retain(|&it| self.out[it].kind == Kind::Field);
        for id in fields {
            let assigned = class.assigned.remove(&self.out.facts()[self.out[id].name]).map(|it| it.values);
            let is_open =
                !self.out[id].flags.contains(Flags::PRIVATE) || self.out[id].flags.contains(Flags::STATIC);
            let values = self.out[id].value.into_iter().chain(assigned.unwrap_or_default());
            self.out[id].value = Some(self.out.union(values.chain(is_open.then_some(ExprId::UNKNOWN))));
        }
        if has_magic || !self.out[class.id].bases.is_empty() || self.out[class.id].kind == Kind::Trait {
            return;
        }
        let mut undeclared = Vec::from_iter(
            class.assigned.into_iter().filter_map(|(name, it)| Some((it.offset?, name, it.values))),
        );
        undeclared.sort_unstable();
        for (offset, name, values) in undeclared {
            let id = self.out.define_in(scope, name, Kind::Field, offset);
            (self.out[id].namespaces, self.out[id].flags) = (Namespaces::FIELD, Flags::ASSIGNED);
            self.out[id].value = Some(self.out.union(values.into_iter().chain([ExprId::UNKNOWN])));
        }
    }
}
