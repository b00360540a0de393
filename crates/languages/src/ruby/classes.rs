//! Constants, classes and modules, and the ways in which they take each other's methods.

use crowfly_facts::{DefId, Expr, ExprId, Flags, Kind, Role, ScopeId, ScopeKind, Span};
use ruby_prism::{ConstantPathNode, Node, SingletonClassNode};

use super::calls::arguments_of;
use super::expressions::dispatch;
use super::lowering::{Context, Lowering};
use super::makers::Maker;
use super::tokens::{Token, extent, word};
use super::{CONSTANT, Mixing};

/// What stands before the last `::` of a name that is being defined.
#[derive(Clone, Copy)]
pub(super) enum Qualifier {
    Top,
    Constant(ExprId),
}

impl Lowering<'_> {
    pub(super) fn declaration(&mut self, node: &Node<'_>) -> Option<ExprId> {
        dispatch! { node, it:
            as_constant_read_node =>
                Some(self.constant(None, Token::starting(&it.name(), &it.location()), Role::Read)),
            as_constant_path_node => Some(self.constant_path(&it)),
            as_def_node => Some(self.method(&it)),
            as_class_node =>
                Some(self.class(Kind::Class, extent(node), &it.constant_path(), it.superclass(), it.body())),
            as_module_node =>
                Some(self.class(Kind::Mixin, extent(node), &it.constant_path(), None, it.body())),
            as_singleton_class_node => Some(self.singleton_class(&it)),
            as_constant_write_node | as_constant_or_write_node | as_constant_and_write_node
                | as_constant_operator_write_node =>
                Some(self.assign_constant(None, Token::at(&it.name_loc()), extent(node), &it.value())),
            as_constant_path_write_node | as_constant_path_or_write_node | as_constant_path_and_write_node
                | as_constant_path_operator_write_node => {
                let (qualifier, name) = self.defined_name(&it.target().as_node());
                Some(self.assign_constant(qualifier, name, extent(node), &it.value()))
            },
            as_alias_method_node => Some(self.alias(&it.new_name(), &it.old_name(), extent(node))),
            as_undef_node => {
                it.names().iter().for_each(|it| _ = self.refer_to_own(&it, Role::Read));
                Some(ExprId::NULL)
            },
        }
        None
    }

    /// How a constant is reached.
    pub(super) fn constant_named(&mut self, qualifier: Option<Qualifier>, name: &str) -> ExprId {
        let scope = match qualifier {
            Some(Qualifier::Constant(base)) => return self.out.member(base, name, CONSTANT),
            Some(Qualifier::Top) => ScopeId::ROOT,
            None => self.context.lexical,
        };
        let name = self.out.intern(name);
        self.out.add(Expr::Name { name, scope, namespaces: CONSTANT })
    }

    pub(super) fn constant(&mut self, qualifier: Option<Qualifier>, name: Token<'_>, role: Role) -> ExprId {
        if name.text.is_empty() {
            return ExprId::UNKNOWN;
        }
        let constant = self.constant_named(qualifier, name.text);
        self.out.refer(name.text, name.offset, role, constant, None);
        constant
    }

    fn constant_path(&mut self, path: &ConstantPathNode<'_>) -> ExprId {
        let qualifier = path.parent().map_or(Qualifier::Top, |it| Qualifier::Constant(self.expression(&it)));
        self.constant(Some(qualifier), Token::at(&path.name_loc()), Role::Read)
    }

    pub(super) fn is_constant(&self, value: ExprId) -> bool {
        matches!(
            self.out.facts()[value],
            Expr::Name { namespaces: CONSTANT, .. } | Expr::Member { namespaces: CONSTANT, .. }
        )
    }

    /// Says what the code does with the constant that was lowered last, if `value` is that.
    pub(super) fn recast(&mut self, value: ExprId, role: Role, call: Option<ExprId>) {
        let is_constant = self.is_constant(value);
        if let Some(last) =
            self.out.references_mut().last_mut().filter(|it| is_constant && it.expression == value)
        {
            (last.role, last.call) = (role, call);
        }
    }

    fn defined_name<'n>(&mut self, node: &Node<'n>) -> (Option<Qualifier>, Token<'n>) {
        let Some(path) = node.as_constant_path_node() else { return (None, Token::at(&node.location())) };
        let qualifier = match path.parent().map(|it| self.expression(&it)) {
            Some(parent) => self.is_constant(parent).then_some(Qualifier::Constant(parent)),
            None => Some(Qualifier::Top),
        };
        (qualifier, Token::at(&path.name_loc()))
    }

    /// A holder for what is added to the class `target` from outside.
    pub(super) fn extension(&mut self, target: ExprId, offset: u32) -> DefId {
        let label =
            self.out.facts().last_name(target).map_or(String::new(), |it| self.out.facts()[it].to_owned());
        let id = self.holder(&label, Kind::Extension, offset);
        self.out[id].declared = Some(target);
        id
    }

    /// Something without a name that has members.
    pub(super) fn holder(&mut self, label: &str, kind: Kind, offset: u32) -> DefId {
        let outer = std::mem::replace(&mut self.out.scope, self.context.lexical);
        let id = self.out.define_unnamed(label, kind, Span::new(offset, offset));
        self.out.members(id);
        self.out.scope = outer;
        id
    }

    pub(super) fn define_constant(
        &mut self,
        qualifier: Option<Qualifier>,
        name: Token<'_>,
        kind: Kind,
    ) -> DefId {
        let scope = match qualifier {
            Some(Qualifier::Constant(base)) => {
                let extension = self.extension(base, name.offset);
                self.out.members(extension)
            }
            Some(Qualifier::Top) => ScopeId::ROOT,
            None => self.context.lexical,
        };
        let id = self.out.define_in(scope, name.text, kind, name.offset);
        self.out[id].namespaces = CONSTANT;
        id
    }

    /// Opens the members of a class within the scope that defines it.
    fn open_members(&mut self, class: DefId) -> ScopeId {
        let around =
            if self.out[class].scope == ScopeId::ROOT { self.context.lexical } else { self.out[class].scope };
        let outer = std::mem::replace(&mut self.out.scope, around);
        let members = self.out.enter(ScopeKind::Members, Some(class));
        (self.out.scope, self.out[class].members) = (outer, Some(members));
        members
    }

    fn class(
        &mut self,
        kind: Kind,
        whole: Span,
        path: &Node<'_>,
        superclass: Option<Node<'_>>,
        body: Option<Node<'_>>,
    ) -> ExprId {
        if !matches!(path, Node::ConstantReadNode { .. } | Node::ConstantPathNode { .. }) {
            return self.optional(body);
        }
        let (qualifier, name) = self.defined_name(path);
        let id = self.define_constant(qualifier, name, kind);
        (self.out[id].span, self.out[id].doc) = (whole, self.comment_above(whole.start));
        self.out[id].signature = Span::new(whole.start, extent(superclass.as_ref().unwrap_or(path)).end);
        let members = self.open_members(id);
        if let Some(superclass) = superclass {
            match superclass.as_call_node().and_then(|it| Some((Maker::of(&it)?, it))) {
                Some((maker, call)) => self.make(id, maker, &call),
                None => self.inherit(id, &superclass),
            }
        }
        let context = Context { lexical: members, ..self.class_context(id) };
        self.class_body(context, members, body);
        self.pass_on_class_methods(id);
        ExprId::UNKNOWN
    }

    fn class_body(&mut self, context: Context, members: ScopeId, body: Option<Node<'_>>) {
        let method = std::mem::take(&mut self.method);
        self.within(context, |this| {
            this.out.scope = members;
            this.with_own_locals(None, |this| this.optional(body));
        });
        self.method = method;
    }

    pub(super) fn inherit(&mut self, class: DefId, superclass: &Node<'_>) {
        // `ActiveRecord::Migration[8.0]` is a version of that class.
        let versioned = superclass
            .as_call_node()
            .filter(|it| word(&it.name()) == "[]" && arguments_of(it).all(|it| it.as_float_node().is_some()));
        let base = self.expression(versioned.and_then(|it| it.receiver()).as_ref().unwrap_or(superclass));
        self.recast(base, Role::Inherit, None);
        self.mix(class, Mixing::Include, base);
    }

    fn singleton_class(&mut self, node: &SingletonClassNode<'_>) -> ExprId {
        let (holder, flags) = self.singleton_of(&node.expression());
        let context = Context { flags, ..self.class_context(holder) };
        let members = self.out.members(holder);
        self.class_body(context, members, node.body());
        ExprId::UNKNOWN
    }

    /// Where the methods go that are defined on one object, and with which flags.
    pub(super) fn singleton_of(&mut self, node: &Node<'_>) -> (DefId, Flags) {
        let (object, context) = (self.expression(node), self.context);
        if object == context.this && context.owner.is_static && !context.is_loose {
            return (context.holder, Flags::STATIC | self.passed_on());
        }
        if super::control::is_class_name(node) {
            let facts = self.out.facts();
            let is_own = facts.last_name(object) == Some(facts[context.holder].name)
                && node.as_constant_read_node().is_some();
            return (
                if is_own { context.holder } else { self.extension(object, extent(node).start) },
                Flags::STATIC,
            );
        }
        let holder = self.holder("", Kind::Object, extent(node).start);
        let members = self.out.members(holder);
        self.out.glob(members, object);
        (holder, Flags::empty())
    }

    fn assign_constant(
        &mut self,
        qualifier: Option<Qualifier>,
        name: Token<'_>,
        whole: Span,
        value: &Node<'_>,
    ) -> ExprId {
        let made = value.as_call_node().and_then(|it| Some((Maker::of(&it)?, it)));
        let id =
            self.define_constant(qualifier, name, made.as_ref().map_or(Kind::Constant, |it| it.0.kind()));
        (self.out[id].span, self.out[id].doc) = (whole, self.comment_above(whole.start));
        if let Some((maker, call)) = made {
            self.open_members(id);
            self.make(id, maker, &call);
        } else {
            self.out[id].value = Some(self.expression(value));
            self.record_initialiser(id, value);
        }
        self.out.add(Expr::Definition(id))
    }

    pub(super) fn mix(&mut self, holder: DefId, mixing: Mixing, module: ExprId) {
        if mixing == Mixing::Include {
            return self.bases.entry(holder).or_default().push(module);
        }
        let members = self.out.members(holder);
        let outer = std::mem::replace(&mut self.out.scope, members);
        let id = self.out.define_unnamed(mixing.label(), Kind::Extension, Span::default());
        self.out.scope = outer;
        self.out[id].declared =
            Some(self.out[holder].declared.unwrap_or_else(|| self.out.add(Expr::Definition(holder))));
        self.out[id].bases = self.out.expressions([module]);
    }

    /// A concern extends whatever includes it with its `ClassMethods`.
    fn pass_on_class_methods(&mut self, module: DefId) {
        if self.concerns.binary_search(&module).is_ok() {
            let (members, name) = (self.out.members(module), self.out.intern("ClassMethods"));
            if let Some(id) = self.out.binding_in(members, name) {
                let methods = self.out.add(Expr::Definition(id));
                self.mix(module, Mixing::PassOn, methods);
            }
        }
    }

    /// The flag of a module's singleton method that its includers get, if the code runs on an includer.
    pub(super) fn passed_on(&self) -> Flags {
        if self.context.runs_on_includer { Flags::VIRTUAL } else { Flags::empty() }
    }
}
