//! The calls that define methods or mix modules in: those of `Module` and `Forwardable`, and the few of
//! Active Support that any class may use.

use crowfly_facts::{Argument, ArgumentKind, DefId, Expr, ExprId, Flags, Kind, Namespaces, Role, Span};
use ruby_prism::{CallNode, Node};

use super::calls::arguments_of;
use super::classes::Qualifier;
use super::lowering::{Body, Context, Lowering, Owner};
use super::tokens::{Token, span, word};
use super::{BLOCK, Mixing, READER, VARIABLE, WRITER};
use crate::lists;

/// The value of a keyword argument.
fn option<'n>(call: &CallNode<'n>, key: &str) -> Option<Node<'n>> {
    let entries = call.arguments()?.arguments().last()?.as_keyword_hash_node()?.elements();
    let mut entries = entries.iter().filter_map(|it| it.as_assoc_node());
    Some(entries.find(|it| Token::symbol(&it.key()).is_some_and(|it| it.text == key))?.value())
}

impl Lowering<'_> {
    /// Reads `include` and its like with their arguments, if the class that they change is known.
    pub(super) fn mixin_call(&mut self, node: &CallNode<'_>, receiver: ExprId) -> bool {
        let (mut name, mut arguments) = (word(&node.name()), arguments_of(node));
        if lists("send __send__ public_send", name) {
            name = arguments.next().and_then(|it| Token::symbol(&it)).map_or("", |it| it.text);
        }
        let Some((holder, mixing)) = Mixing::named(name).and_then(|it| self.mixed_into(node, receiver, it))
        else {
            return false;
        };
        let lower = |node: Node<'_>| {
            let is_self = matches!(node, Node::SelfNode { .. });
            let module = if is_self {
                self.out.add(Expr::Definition(self.context.holder))
            } else {
                self.expression(&node)
            };
            self.recast(module, Role::Inherit, None);
            module
        };
        // `include A, B` searches `A` first.
        for module in Vec::from_iter(arguments.map(lower)).into_iter().rev() {
            let facts = self.out.facts();
            if mixing == Mixing::Extend
                && facts.last_name(module).is_some_and(|it| &facts[it] == "Concern")
                && let Err(position) = self.concerns.binary_search(&holder)
            {
                self.concerns.insert(position, holder);
            }
            self.mix(holder, mixing, module);
        }
        true
    }

    fn mixed_into(
        &mut self,
        node: &CallNode<'_>,
        receiver: ExprId,
        mixing: Mixing,
    ) -> Option<(DefId, Mixing)> {
        let (context, offset) = (self.context, node.location().start());
        let on_includer = if mixing == Mixing::Extend { Mixing::PassOn } else { Mixing::Include };
        if node.receiver().is_some_and(|it| self.is_variable(&it, self.method.includer)) {
            return Some((context.owner.class, on_includer));
        }
        if node.receiver().is_some_and(|it| super::control::is_class_name(&it)) {
            return Some((self.extension(receiver, offset), mixing));
        }
        match context.body {
            _ if receiver != context.this || context.is_loose => None,
            Body::Method => None,
            Body::Script if mixing == Mixing::Include => {
                let object = self.constant_named(Some(Qualifier::Top), "Object");
                Some((self.extension(object, offset), mixing))
            }
            Body::Script => Some((context.holder, Mixing::Include)),
            _ if context.runs_on_includer => Some((context.holder, on_includer)),
            _ if self.definee().is_static => Some((context.holder, Mixing::Extend)),
            _ => Some((context.holder, mixing)),
        }
    }

    /// Reads a call that defines or names methods of the class around it, with its arguments.
    pub(super) fn macro_call(&mut self, node: &CallNode<'_>, receiver: ExprId) -> bool {
        if receiver != self.context.this || self.context.body == Body::Script && !self.context.is_loose {
            return false;
        }
        let (name, whole) = (word(&node.name()), span(&node.location()));
        let names = || Vec::from_iter(arguments_of(node).filter_map(|it| Token::literal(&it)));
        match name {
            "attr" | "attr_reader" => self.attributes(&names(), READER),
            "attr_writer" => self.attributes(&names(), WRITER),
            "attr_accessor" => self.attributes(&names(), READER | WRITER),
            "class_attribute"
            | "cattr_accessor"
            | "cattr_reader"
            | "cattr_writer"
            | "mattr_accessor"
            | "mattr_reader"
            | "mattr_writer"
            | "thread_mattr_accessor"
            | "config_accessor" => self.class_attributes(&names()),
            "alias_method" => match &Vec::from_iter(arguments_of(node))[..] {
                [new, old] => {
                    self.alias(new, old, whole);
                    return true;
                }
                _ => return false,
            },
            "delegate" => self.delegate(node, &names()),
            "def_delegators" | "def_instance_delegators" | "def_delegator" | "def_instance_delegator" => {
                self.forward(node, name.ends_with('s'));
            }
            "module_function" if self.context.body == Body::Class => {
                self.context.copies_to_module |= node.arguments().is_none();
                arguments_of(node).for_each(|it| self.module_function(&it));
                return true;
            }
            "private" | "public" | "protected" | "remove_method" | "undef_method" | "ruby2_keywords"
                if self.context.body == Body::Class =>
            {
                self.context.copies_to_module &= node.arguments().is_some();
                arguments_of(node).for_each(|it| _ = self.refer_to_own(&it, Role::Read));
                return true;
            }
            "private_constant" | "public_constant" | "deprecate_constant" | "autoload" => {
                let count = if name == "autoload" { 1 } else { usize::MAX };
                names().into_iter().take(count).for_each(|it| _ = self.constant(None, it, Role::Read));
            }
            _ => return false,
        }
        arguments_of(node).for_each(|it| _ = self.expression(&it));
        true
    }

    fn attributes(&mut self, names: &[Token<'_>], namespaces: Namespaces) {
        let declared = self.sig.take().and_then(|it| it.result);
        for &name in names.iter().filter(|it| it.is_word()) {
            let id = self.define_member(name, Kind::Field, namespaces | VARIABLE);
            self.out[id].declared = declared;
        }
    }

    /// Attributes of the class, which its instances can read too.
    fn class_attributes(&mut self, names: &[Token<'_>]) {
        for &name in names.iter().filter(|it| it.is_word()) {
            let id = self.define_member(name, Kind::Field, READER | WRITER | VARIABLE);
            let flags = Flags::STATIC | self.passed_on();
            self.out[id].flags |= flags;
            self.twin(name.text, READER | WRITER, Owner { class: self.context.holder, is_static: true });
        }
    }

    fn module_function(&mut self, node: &Node<'_>) {
        let defined = node.as_def_node().map(|it| Token::at(&it.name_loc()));
        self.refer_to_own(node, Role::Read);
        defined.or_else(|| Token::symbol(node)).into_iter().for_each(|it| self.copy_to_module(it.text));
    }

    /// Lowers an argument that, if it is a symbol, names a method of the class around it.
    pub(super) fn refer_to_own(&mut self, node: &Node<'_>, role: Role) -> ExprId {
        let Some(name) = Token::literal(node) else {
            self.expression(node);
            return ExprId::UNKNOWN;
        };
        let this = if self.context.is_loose { ExprId::UNKNOWN } else { self.this_of(self.definee()) };
        self.pass_call_on(this, name, role)
    }

    /// The result of calling the method `name` of `receiver` with any arguments.
    fn pass_call_on(&mut self, receiver: ExprId, name: Token<'_>, role: Role) -> ExprId {
        let (name, namespaces) = name.as_method();
        let callee = self.out.member(receiver, name.text, namespaces);
        let arguments = self.out.arguments([Argument { kind: ArgumentKind::Spread, value: ExprId::UNKNOWN }]);
        let call = self.out.add(Expr::Call { callee, arguments });
        if name.is_word() {
            self.out.refer(name.text, name.offset, role, callee, (role == Role::Call).then_some(call));
        }
        call
    }

    /// Defines a method that takes any arguments.
    fn define_forwarder(&mut self, name: Token<'_>, whole: Span, result: Option<ExprId>) -> DefId {
        let id = self.define_method(name, whole);
        let parameters = [
            self.hidden_parameter("", Flags::VARIADIC),
            self.hidden_parameter(BLOCK, Flags::KEYWORD | Flags::OPTIONAL),
        ];
        (self.out[id].parameters, self.out[id].value) = (self.out.definitions(parameters), result);
        id
    }

    pub(super) fn alias(&mut self, new: &Node<'_>, old: &Node<'_>, whole: Span) -> ExprId {
        let mut result = self.refer_to_own(old, Role::Call);
        // If the class then defines the old name anew, the alias keeps what it inherited.
        if let Some(name) = Token::literal(old).filter(|_| !self.context.is_loose) {
            let after = self.this_of(self.definee());
            let base = self.out.add(Expr::SuperAfter { owner: self.context.holder, after });
            let inherited = self.out.call_member(base, name.text, &[]);
            result = self.out.first_known([result, inherited]);
        }
        match Token::literal(new) {
            Some(name) => _ = self.define_forwarder(name, whole, Some(result)),
            None => _ = self.expression(new),
        }
        ExprId::NULL
    }

    /// The object that a symbol such as `:customer`, `:@lines` or `:class` names.
    fn delegation_target(&mut self, node: &Node<'_>) -> ExprId {
        match Token::literal(node).filter(|it| it.without_sigil().is_word()) {
            Some(name) if name.text.starts_with(char::is_uppercase) => self.constant(None, name, Role::Read),
            Some(name) if name.text.starts_with('@') => {
                let (this, name) = (self.this_of(self.definee()), name.without_sigil());
                let variable = self.out.member(this, name.text, VARIABLE);
                self.out.refer(name.text, name.offset, Role::Read, variable, None);
                variable
            }
            Some(_) => self.refer_to_own(node, Role::Read),
            None => ExprId::UNKNOWN,
        }
    }

    /// `delegate :name, to: :customer, prefix: true`.
    fn delegate(&mut self, node: &CallNode<'_>, names: &[Token<'_>]) {
        let Some(to) = option(node, "to") else { return };
        let target = self.delegation_target(&to);
        let prefix = option(node, "prefix")
            .and_then(|it| Token::literal(if it.as_true_node().is_some() { &to } else { &it }));
        for &name in names {
            let result = self.pass_call_on(target, name, Role::Call);
            // A name with a prefix is spelled nowhere, so it stands at the colon.
            let prefixed = prefix.map(|it| format!("{}_{}", it.text, name.text));
            let colon = name.offset.saturating_sub(1);
            let own = prefixed.as_deref().map_or(name, |text| Token { text, offset: colon });
            self.define_forwarder(own, Span::new(colon, name.span().end), Some(result));
        }
    }

    /// `def_delegators :@lines, :size, :first`, or `def_delegator :@lines, :size, :count`.
    fn forward(&mut self, node: &CallNode<'_>, takes_many: bool) {
        let target = arguments_of(node).next().map_or(ExprId::UNKNOWN, |it| self.delegation_target(&it));
        let names = Vec::from_iter(arguments_of(node).skip(1).filter_map(|it| Token::literal(&it)));
        for group in names.chunks(if takes_many { 1 } else { 2 }) {
            let (theirs, own) = (group[0], group[group.len() - 1]);
            let result = self.pass_call_on(target, theirs, Role::Call);
            self.define_forwarder(own, Span::new(theirs.offset, own.span().end), Some(result));
        }
    }

    /// The context of a block that is the body of a class or of a method, with that method.
    pub(super) fn defining_block(
        &mut self,
        node: &CallNode<'_>,
        receiver: ExprId,
    ) -> Option<(Option<DefId>, Context)> {
        let (name, holder) = (word(&node.name()), self.context.holder);
        let is_own = receiver == self.context.this;
        let context = match name {
            "define_method" if is_own => return Some(self.method_from_block(node)),
            "included" | "prepended" | "class_methods"
                if is_own && self.concerns.binary_search(&holder).is_ok() =>
            {
                let flags =
                    if name == "class_methods" { Flags::STATIC | Flags::VIRTUAL } else { Flags::empty() };
                Context { runs_on_includer: true, flags, ..self.class_context(holder) }
            }
            "class_eval" | "module_eval" | "class_exec" | "instance_eval" => {
                let target = node.receiver()?;
                if self.is_variable(&target, self.method.includer) {
                    Context { runs_on_includer: true, ..self.class_context(self.context.owner.class) }
                } else if name != "instance_eval" && super::control::is_class_name(&target) {
                    let extension = self.extension(receiver, node.location().start());
                    self.class_context(extension)
                } else {
                    return None;
                }
            }
            _ => return None,
        };
        Some((None, context))
    }

    fn method_from_block(&mut self, node: &CallNode<'_>) -> (Option<DefId>, Context) {
        let name = arguments_of(node).next().and_then(|it| Token::literal(&it));
        let id = name.map(|it| self.define_forwarder(it, span(&node.location()), None));
        // In a loop in the body of a class, it still defines that class's methods.
        let is_known = self.context.body == Body::Class;
        let context = self.method_context(self.definee());
        (id, if is_known { context } else { Context { this: ExprId::UNKNOWN, ..context } })
    }
}
