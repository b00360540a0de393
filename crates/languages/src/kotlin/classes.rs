//! Classes, objects, their constructors, and the members that `data` and `enum` add.

use crowfly_facts::{DefId, Expr, ExprId, Flags, Kind, Namespaces, Role, ScopeId, ScopeKind};

use super::lower::{Class, Lowering, Receiver};
use super::modifiers::Modifiers;
use super::syntax::{Node, Syntax};
use super::{CONSTRUCTOR, NO_THIS};
use crate::kit::{Call, Callee, Expected, FrontEnd};

/// A supertype whose arguments or delegate are yet to be lowered.
struct Supertype<'t> {
    node: Node<'t>,
    base: ExprId,
    call: Option<Call>,
}

impl<'t> Lowering<'t> {
    /// A class, an interface, an object or an object literal. Gives its value.
    pub(super) fn class(&mut self, node: Node<'t>) -> ExprId {
        let outer = self.holder().map(|it| it.id).filter(|_| Modifiers::of(node).has("companion"));
        let id = self.define_class(node, outer.is_some());
        let own = self.out.add(Expr::Definition(id));
        self.annotate(id, node);
        if let Some(outer) = outer {
            self.companion(outer, id);
        }
        self.within(ScopeKind::Header, Some(id), |this| {
            this.type_parameters(id, node);
            let mut supertypes = this.supertypes(id, node);
            if this.out[id].kind == Kind::Object {
                supertypes.drain(..).for_each(|it| this.construct(it));
            }
            this.in_class(id, outer, |this, initialisers| {
                this.primary_constructor(id, node, initialisers);
                this.keeping_scope(|this| {
                    this.out.scope = initialisers;
                    this.without_this(|this| supertypes.into_iter().for_each(|it| this.construct(it)));
                });
                this.members(node);
            });
        });
        own
    }

    fn define_class(&mut self, node: Node<'t>, is_companion: bool) -> DefId {
        let (modifiers, keyword) = (Modifiers::of(node), node.keyword());
        let kind = match keyword {
            "interface" => Kind::Interface,
            _ if modifiers.has("enum") => Kind::Enum,
            _ => Kind::Class,
        };
        let mut flags = self.declaration_flags(node);
        let id = match node.child(Syntax::Word) {
            Some(word) => self.define(word, kind, Namespaces::TYPE),
            // Its members go by the name of the class that it belongs to.
            None if is_companion => {
                self.out.define_unnamed("", kind, node.child(Syntax::Keyword).unwrap_or(node).span())
            }
            None => return self.out.define_unnamed("", Kind::Object, node.span()),
        };
        let is_open =
            kind == Kind::Interface || ["open", "abstract", "sealed"].iter().any(|it| modifiers.has(it));
        flags.set(Flags::FINAL, !is_open);
        flags.set(
            Flags::STATIC,
            !modifiers.has("inner") && self.out.facts()[self.out.scope].kind != ScopeKind::Block,
        );
        flags.set(Flags::SINGLETON, keyword == "object");
        if modifiers.has("sealed") {
            flags |= Flags::ABSTRACT;
        }
        self.out[id].flags |= flags;
        self.describe(id, node, &[Syntax::Body]);
        id
    }

    /// The flags of a declaration's modifiers, and those that it has from where it stands.
    pub(super) fn declaration_flags(&self, node: Node<'t>) -> Flags {
        let mut flags = Modifiers::of(node).flags();
        match self.holder().map(|it| self.out[it.id].flags) {
            Some(around) if around.contains(Flags::FORWARD) => flags |= Flags::PARTIAL | Flags::FORWARD,
            None if self.is_script => flags |= Flags::PRIVATE,
            _ => {}
        }
        flags
    }

    /// A class's name, as a value, is its companion.
    fn companion(&mut self, class: DefId, companion: DefId) {
        let value = self.out.add(Expr::Definition(companion));
        self.out[class].value = Some(value);
        if self.out[companion].flags.contains(Flags::UNSPELLED) {
            let alias = self.define_implied("Companion", Kind::Alias, self.out[companion].offset);
            self.out[alias].namespaces = super::READABLE;
            self.out[alias].flags |= Flags::STATIC;
            self.out[alias].value = Some(value);
        }
    }

    /// Gives a class its bases, the superclass first.
    fn supertypes(&mut self, id: DefId, node: Node<'t>) -> Vec<Supertype<'t>> {
        let mut supertypes = Vec::from_iter(node.all(Syntax::Supertype).filter_map(|node| {
            let call = node.child(Syntax::Arguments).map(|_| Call::reserve(&mut self.out));
            let base = self.called_type(node.first()?, Role::Inherit, call.as_ref().map(|it| it.id));
            Some(Supertype { node, base, call })
        }));
        supertypes.sort_by_key(|it| it.call.is_none());
        let implied = (self.out[id].kind == Kind::Enum).then(|| {
            let (base, own) = (self.out.builtin("Enum"), self.out.add(Expr::Definition(id)));
            self.out.apply(base, &[own])
        });
        self.out[id].bases =
            self.out.expressions(implied.into_iter().chain(supertypes.iter().map(|it| it.base)));
        supertypes
    }

    fn construct(&mut self, Supertype { node, base, call }: Supertype<'t>) {
        if let Some(call) = call {
            self.complete(call, Callee::New(base), node, Expected::Type(base));
        }
        if let Some(delegate) = node.within(Syntax::Delegate) {
            self.expression(delegate, Expected::Type(base));
        }
    }

    fn without_this(&mut self, step: impl FnOnce(&mut Self)) {
        self.in_block(None, |this| {
            this.define_implied(NO_THIS, Kind::Variable, 0);
            step(this);
        });
    }

    /// Runs `step` among the members of a class. It is given the scope of the class's initialisers.
    fn in_class(&mut self, id: DefId, outer: Option<DefId>, step: impl FnOnce(&mut Self, ScopeId)) {
        let definition = &self.out[id];
        let name =
            definition.offset as usize..definition.offset as usize + self.out.facts()[definition.name].len();
        let label = match self.tree.text.get(name).unwrap_or_default() {
            "" if outer.is_some() => "Companion",
            name => name,
        };
        self.keeping_scope(|this| {
            this.out.scope = this.out.members(id);
            let initialisers = this.in_block(None, |it| it.out.scope);
            let around = this.class.replace(Class { id, initialisers, outer });
            let own = this.label_of(id, label);
            this.with_receiver(Some(Receiver { label, id }), |it| {
                it.labelled(own, |it| it.aside(|it| step(it, initialisers)))
            });
            this.class = around;
        });
    }

    fn members(&mut self, node: Node<'t>) {
        let Some(Class { id, .. }) = self.class else { return };
        for member in node.all(Syntax::Body).flat_map(Node::children) {
            self.expression(member, Expected::Nothing);
        }
        if self.out[id].kind == Kind::Enum {
            let (list, own) = (self.out.builtin("EnumEntries"), self.out.add(Expr::Definition(id)));
            let entries = self.define_implied("entries", Kind::Field, self.out[id].offset);
            self.out[entries].flags |= Flags::STATIC;
            self.out[entries].declared = Some(self.out.apply(list, &[own]));
        }
        if self.out[id].flags.contains(Flags::SINGLETON) {
            self.instance_field(id);
        }
    }

    /// It has no token of its own, so its calls count as uses of the class.
    fn primary_constructor(&mut self, class: DefId, node: Node<'t>, initialisers: ScopeId) {
        let Some(written) = node.child(Syntax::Constructor) else { return };
        let id = self.generate(CONSTRUCTOR, Kind::Constructor, class);
        let flags = self.declaration_flags(written);
        self.out[id].flags |= flags;
        self.annotate(id, written);
        let list = Vec::from_iter(written.all(Syntax::Parameters).flat_map(Node::children));
        let is_annotation = Modifiers::of(node).has("annotation");
        let parameters = Vec::from_iter(list.iter().filter_map(|&it| match it.keyword() {
            "" => self.keeping_scope(|this| {
                this.out.scope = initialisers;
                this.parameter(it)
            }),
            _ => self.constructor_property(it, initialisers),
        }));
        self.out[id].parameters = self.out.definitions(parameters.iter().copied());
        if Modifiers::of(node).has("data") {
            self.data_members(class, &parameters);
        } else if is_annotation {
            parameters.iter().for_each(|&it| self.annotation_element(it));
        }
    }

    /// `component1()` and its like, and `copy`.
    fn data_members(&mut self, class: DefId, properties: &[DefId]) {
        for (position, &property) in properties.iter().enumerate() {
            let id = self.generate(&format!("component{}", position + 1), Kind::Method, property);
            self.out[id].declared = self.out[property].declared;
        }
        let copy = self.define_implied("copy", Kind::Method, self.out[class].offset);
        self.out[copy].namespaces = Namespaces::METHOD;
        self.out[copy].value = Some(self.out.add(Expr::This(class)));
        let parameter = |this: &mut Self, property: DefId| {
            let name = this.out.facts()[this.out[property].name].to_owned();
            let id = this.generate(&name, Kind::Parameter, property);
            this.out[id].flags |= Flags::OPTIONAL;
            this.out[id].namespaces = Namespaces::empty();
            this.out[id].declared = this.out[property].declared;
            id
        };
        let parameters = self
            .in_block(Some(copy), |this| Vec::from_iter(properties.iter().map(|&it| parameter(this, it))));
        self.out[copy].parameters = self.out.definitions(parameters);
    }

    pub(super) fn secondary_constructor(&mut self, node: Node<'t>) -> Option<()> {
        let (class, keyword) = (self.class?.id, node.child(Syntax::Keyword)?);
        let id = self.out.define(CONSTRUCTOR, Kind::Constructor, keyword.start());
        self.out[id].namespaces = callable_namespace(node);
        self.out[id].flags = self.declaration_flags(node) | Modifiers::of(node).caller_flags("");
        self.describe(id, node, &[Syntax::Delegation, Syntax::Block]);
        self.annotate(id, node);
        self.in_block(Some(id), |this| {
            this.parameters(id, node, None);
            if let Some(delegation) = node.child(Syntax::Delegation) {
                this.without_this(|it| it.delegation(class, delegation));
            }
            this.body(id, node, "");
        });
        Some(())
    }

    /// `this(…)` or `super(…)`.
    fn delegation(&mut self, class: DefId, node: Node<'t>) {
        let constructed = match node.keyword() {
            "this" => self.out.add(Expr::Definition(class)),
            _ => self.out.facts()[self.out[class].bases].first().copied().unwrap_or(ExprId::UNKNOWN),
        };
        let callee = self.out.add(Expr::Constructor(constructed));
        let call = Call::reserve(&mut self.out);
        // A primary constructor's calls are sought by the name of its class.
        let name = self.out.facts().last_name(constructed).unwrap_or(self.out[class].name);
        let name = self.out.facts()[name].to_owned();
        node.all(Syntax::Keyword)
            .for_each(|it| self.out.refer_implicitly(&name, it.span(), callee, Some(call.id)));
        self.complete(call, Callee::Value(callee), node, Expected::Nothing);
    }

    pub(super) fn init_block(&mut self, node: Node<'t>) {
        self.keeping_scope(|this| {
            this.out.scope = this.class.map_or(this.out.scope, |it| it.initialisers);
            this.aside(|this| this.children(node));
        });
    }

    pub(super) fn enum_entry(&mut self, node: Node<'t>) -> Option<()> {
        let own = self.out.add(Expr::Definition(self.class?.id));
        let Some(word) = node.child(Syntax::Word) else {
            self.children(node);
            return None;
        };
        let id = self.define(word, Kind::Variant, Namespaces::VALUE);
        self.out[id].flags = Flags::STATIC | self.declaration_flags(node);
        self.out[id].declared = Some(own);
        self.describe(id, node, &[Syntax::Body]);
        self.annotate(id, node);
        if node.child(Syntax::Arguments).is_some() {
            let call = Call::reserve(&mut self.out);
            self.without_this(|it| _ = it.complete(call, Callee::New(own), node, Expected::Nothing));
        }
        let object = self.out.define_unnamed("", Kind::Object, node.child(Syntax::Body)?.span());
        self.out[object].bases = self.out.expressions([own]);
        self.in_class(object, None, |this, _| this.members(node));
        Some(())
    }

    pub(super) fn type_alias(&mut self, node: Node<'t>) -> Option<()> {
        let id = self.define(node.child(Syntax::Word)?, Kind::TypeAlias, Namespaces::TYPE);
        self.out[id].flags = self.declaration_flags(node) | Flags::STATIC;
        self.describe(id, node, &[]);
        self.annotate(id, node);
        self.within(ScopeKind::Header, Some(id), |this| {
            this.type_parameters(id, node);
            this.out[id].declared = this.type_in(node, Syntax::Declared);
        });
        Some(())
    }
}

/// No source can call a function that is deprecated as `HIDDEN`.
pub(super) fn callable_namespace(node: Node<'_>) -> Namespaces {
    if Modifiers::of(node).is_hidden() { Namespaces::METHOD.dormant() } else { Namespaces::METHOD }
}
