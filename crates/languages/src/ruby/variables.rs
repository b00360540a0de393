//! Reading and assigning variables and attributes.

use crowfly_facts::{DefId, Expr, ExprId, Flags, Kind, Namespaces, Role, ScopeId, Span};
use ruby_prism::{ArgumentsNode, MultiWriteNode, Node, NodeList};

use super::control::is_class_name;
use super::expressions::dispatch;
use super::lowering::{Lowering, Owner};
use super::tokens::{Token, extent};
use super::{READER, VARIABLE, WRITER};

/// Further assignments to one variable are only uses of it, and it may then hold anything.
const MAX_PLACES: usize = 32;

/// What an assignment does with the value that was there.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Update {
    /// `=`
    Replace,
    /// `||=` and `&&=`
    Keep,
    /// `+=` and its like.
    Combine,
}

impl Lowering<'_> {
    pub(super) fn variable(&mut self, node: &Node<'_>) -> Option<ExprId> {
        dispatch! { node, it:
            as_local_variable_read_node => Some(self.read_local(Token::starting(&it.name(), &it.location()))),
            as_instance_variable_read_node | as_class_variable_read_node | as_global_variable_read_node =>
                Some(self.read(Token::at(&it.location()))),
            as_local_variable_write_node | as_instance_variable_write_node | as_class_variable_write_node
                | as_global_variable_write_node =>
                Some(self.write(Token::at(&it.name_loc()), Update::Replace, &it.value())),
            as_local_variable_or_write_node | as_instance_variable_or_write_node
                | as_class_variable_or_write_node | as_global_variable_or_write_node
                | as_local_variable_and_write_node | as_instance_variable_and_write_node
                | as_class_variable_and_write_node | as_global_variable_and_write_node =>
                Some(self.write(Token::at(&it.name_loc()), Update::Keep, &it.value())),
            as_local_variable_operator_write_node | as_instance_variable_operator_write_node
                | as_class_variable_operator_write_node | as_global_variable_operator_write_node =>
                Some(self.write(Token::at(&it.name_loc()), Update::Combine, &it.value())),
            as_call_or_write_node | as_call_and_write_node | as_call_operator_write_node =>
                Some(self.update_attribute(it.receiver(), it.message_loc().map(|it| Token::at(&it)), &it.value())),
            as_index_or_write_node | as_index_and_write_node | as_index_operator_write_node =>
                Some(self.update_item(it.receiver(), it.arguments(), &it.value())),
            as_multi_write_node => Some(self.multiple_write(&it)),
            as_capture_pattern_node => Some(self.capture(&it.value(), &it.target().as_node())),
        }
        match node {
            Node::ItLocalVariableReadNode { .. } => Some(self.read_local(Token { text: "it", offset: 0 })),
            Node::LocalVariableTargetNode { .. } => {
                self.target(node, ExprId::UNKNOWN);
                Some(ExprId::UNKNOWN)
            }
            _ => None,
        }
    }

    pub(super) fn local(&mut self, name: &str) -> Option<DefId> {
        let name = self.out.intern(name);
        self.locals.iter().rev().find_map(|&scope| self.out.binding_in(scope, name))
    }

    pub(super) fn local_name(&mut self, id: DefId) -> ExprId {
        self.out.add(Expr::Name {
            name: self.out[id].name,
            scope: self.out[id].scope,
            namespaces: Namespaces::VALUE,
        })
    }

    fn read_local(&mut self, name: Token<'_>) -> ExprId {
        let Some(id) = self.local(name.text) else { return ExprId::UNKNOWN };
        self.method.block_escapes |= self.method.block == Some(id);
        let variable = self.local_name(id);
        if !self.out[id].flags.contains(Flags::UNSPELLED) {
            self.out.refer(name.text, name.offset, Role::Read, variable, None);
        }
        self.out.current(variable)
    }

    /// Whose variable a name with `@` is.
    fn owner_of(&self, name: Token<'_>) -> Owner {
        let lexical = self.out.facts()[self.context.lexical].owner;
        match lexical.filter(|_| name.text.starts_with("@@")) {
            Some(class) => Owner { class, is_static: true },
            None => self.context.owner,
        }
    }

    /// Records a use of a variable with a sigil.
    fn refer_to_variable(&mut self, name: Token<'_>, role: Role) -> ExprId {
        let bare = name.without_sigil();
        if !bare.is_word() {
            return ExprId::UNKNOWN;
        }
        let variable = if name.text.starts_with('$') {
            let name = self.out.intern(bare.text);
            self.out.add(Expr::Name { name, scope: ScopeId::ROOT, namespaces: VARIABLE })
        } else {
            let this = self.this_of(self.owner_of(name));
            self.out.member(this, bare.text, VARIABLE)
        };
        self.out.refer(bare.text, bare.offset, role, variable, None);
        variable
    }

    fn read(&mut self, name: Token<'_>) -> ExprId {
        let variable = self.refer_to_variable(name, Role::Read);
        self.out.current(variable)
    }

    fn write(&mut self, name: Token<'_>, update: Update, node: &Node<'_>) -> ExprId {
        // A variable is in scope in its own initialiser.
        let (target, place) = self.assignee(name, Span::new(name.offset, extent(node).end));
        let before = self.out.current(target);
        let value = self.expression(node);
        let given =
            if update == Update::Combine { self.out.call_member(before, "+", &[value]) } else { value };
        let after = if update == Update::Keep { self.out.union([before, value]) } else { given };
        if let Some(id) = place {
            self.hold(id, given);
            // `@total ||= sum` reads the variable that it defines.
            if update != Update::Replace && self.out[id].kind == Kind::Field {
                self.out[id].flags |= Flags::CALLED_IMPLICITLY;
            }
            if update == Update::Replace && self.out[id].offset == name.without_sigil().offset {
                self.record_initialiser(id, node);
            }
        }
        self.out.assign(target, after);
        after
    }

    /// The variable that a name assigns to, and the definition that takes the value.
    fn assignee(&mut self, name: Token<'_>, whole: Span) -> (ExprId, Option<DefId>) {
        if name.text.starts_with(['@', '$']) {
            let target = self.refer_to_variable(name, Role::Write);
            return (
                target,
                (target != ExprId::UNKNOWN).then(|| self.define_variable(name, whole)).flatten(),
            );
        }
        let known = self.local(name.text);
        let id = known.unwrap_or_else(|| {
            let scope = self.locals.last().copied().unwrap_or(self.out.scope);
            let id = self.out.define_in(scope, name.text, Kind::Variable, name.offset);
            self.out[id].span = whole;
            id
        });
        let target = self.local_name(id);
        if known.is_some() {
            self.out.refer(name.text, name.offset, Role::Write, target, None);
        }
        (target, Some(id))
    }

    fn define_variable(&mut self, name: Token<'_>, whole: Span) -> Option<DefId> {
        let (bare, owner, is_global) =
            (name.without_sigil(), self.owner_of(name), name.text.starts_with('$'));
        let scope = if is_global { ScopeId::ROOT } else { self.out.members(owner.class) };
        let key = (scope, self.out.intern(bare.text), owner.is_static);
        let (count, last) = self.assignments.get(&key).copied().unwrap_or((0, owner.class));
        if count == MAX_PLACES {
            self.out[last].value = Some(ExprId::UNKNOWN);
            return None;
        }
        let id = self.out.define_in(
            scope,
            bare.text,
            if is_global { Kind::Variable } else { Kind::Field },
            bare.offset,
        );
        self.assignments.insert(key, (count + 1, id));
        self.out[id].flags.set(Flags::ASSIGNED, !is_global);
        self.out[id].flags.set(Flags::STATIC, !is_global && owner.is_static);
        (self.out[id].namespaces, self.out[id].span) = (VARIABLE, whole);
        // A method that keeps its value in a variable of its own name is one symbol with it.
        if let Some(method) = self.method.id
            && (self.out[method].name, self.out[method].scope) == (self.out[id].name, self.out[id].scope)
            && self.out[method].flags.contains(Flags::STATIC) == owner.is_static
        {
            self.out[method].namespaces |= VARIABLE;
        }
        Some(id)
    }

    fn hold(&mut self, id: DefId, value: ExprId) {
        match self.out[id].kind {
            // Its own value is what it is passed, and the flow has the rest.
            Kind::Parameter => {}
            Kind::Variable if self.out[id].scope != ScopeId::ROOT => {
                self.assigned.entry(id).or_default().push(value)
            }
            _ => self.out[id].value = Some(value),
        }
    }

    /// Records `receiver.name = value`, and gives the setter.
    pub(super) fn write_attribute(&mut self, receiver: ExprId, name: Token<'_>, value: ExprId) -> ExprId {
        let (name, _) = name.as_method();
        let target = self.out.member(receiver, name.text, WRITER);
        self.out.refer(name.text, name.offset, Role::Write, target, None);
        self.out.add(Expr::Assigned { target, value });
        target
    }

    fn update_attribute(
        &mut self,
        receiver: Option<Node<'_>>,
        name: Option<Token<'_>>,
        value: &Node<'_>,
    ) -> ExprId {
        let receiver = receiver.map_or(self.context.this, |it| self.expression(&it));
        let value = self.expression(value);
        if let Some(name) = name {
            self.write_attribute(receiver, name, value);
            let reader = self.out.member(receiver, name.text, READER);
            self.out.refer(name.text, name.offset, Role::Write, reader, None);
        }
        self.out.union([value, ExprId::UNKNOWN])
    }

    /// `orders[key] ||= value`.
    fn update_item(
        &mut self,
        container: Option<Node<'_>>,
        keys: Option<ArgumentsNode<'_>>,
        value: &Node<'_>,
    ) -> ExprId {
        let container = self.optional(container);
        self.values(keys);
        let value = self.expression(value);
        self.out.call_member(container, "[]=", &[ExprId::UNKNOWN, value]);
        self.out.union([value, ExprId::UNKNOWN])
    }

    /// Assigns to the left side of a multiple assignment, or to the variable of a loop or `rescue`.
    pub(super) fn target(&mut self, node: &Node<'_>, value: ExprId) {
        dispatch! { node, it:
            as_local_variable_target_node => self.store(Token::starting(&it.name(), &it.location()), value),
            as_required_parameter_node | as_instance_variable_target_node | as_class_variable_target_node
                | as_global_variable_target_node =>
                self.store(Token::at(&it.location()), value),
            as_multi_target_node =>
                self.nested(|this| this.destructure(&it.lefts(), it.rest(), &it.rights(), value)),
            as_splat_node => it.expression().iter().for_each(|it| self.target(it, ExprId::UNKNOWN)),
            as_constant_target_node =>
                _ = self.define_constant(None, Token::at(&it.location()), Kind::Constant),
            as_constant_path_target_node => _ = self.optional(it.parent()),
        }
        match node.as_call_target_node() {
            Some(call) => {
                let receiver = self.expression(&call.receiver());
                self.write_attribute(receiver, Token::at(&call.message_loc()), value);
            }
            None => _ = self.expression(node),
        }
    }

    fn store(&mut self, name: Token<'_>, value: ExprId) {
        let (target, place) = self.assignee(name, name.span());
        place.into_iter().for_each(|id| self.hold(id, value));
        self.out.assign(target, value);
    }

    fn multiple_write(&mut self, node: &MultiWriteNode<'_>) -> ExprId {
        let is_plain = |items: &NodeList<'_>| items.iter().all(|it| it.as_splat_node().is_none());
        let value = match node.value().as_array_node().map(|it| it.elements()).filter(is_plain) {
            Some(items) => {
                let parts = Vec::from_iter(items.iter().map(|it| self.expression(&it)));
                let parts = self.out.expressions(parts);
                self.out.add(Expr::Tuple(parts))
            }
            None => self.expression(&node.value()),
        };
        self.destructure(&node.lefts(), node.rest(), &node.rights(), value);
        value
    }

    fn destructure(
        &mut self,
        first: &NodeList<'_>,
        rest: Option<Node<'_>>,
        last: &NodeList<'_>,
        whole: ExprId,
    ) {
        for (index, target) in first.iter().enumerate() {
            let part = |index| self.out.add(Expr::Part { base: whole, index, otherwise: ExprId::UNKNOWN });
            let part = i16::try_from(index).map_or(ExprId::UNKNOWN, part);
            self.target(&target, part);
        }
        rest.into_iter().chain(last.iter()).for_each(|it| self.target(&it, ExprId::UNKNOWN));
    }

    /// The pattern `Order => order`.
    fn capture(&mut self, pattern: &Node<'_>, variable: &Node<'_>) -> ExprId {
        let class = self.expression(pattern);
        let value =
            if is_class_name(pattern) { self.out.add(Expr::Instance(class)) } else { ExprId::UNKNOWN };
        self.target(variable, value);
        value
    }
}
