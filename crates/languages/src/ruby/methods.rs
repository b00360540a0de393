//! Methods and their parameters.

use crowfly_facts::{DefId, Expr, ExprId, Flags, Kind, Namespaces, ScopeId, ScopeKind, Span};
use ruby_prism::{ArgumentsNode, DefNode, Node, ParametersNode};

use super::expressions::dispatch;
use super::lowering::{Body, Context, Lowering, Owner};
use super::naming::is_hook;
use super::tokens::{Token, span, word};
use super::{BLOCK, CONSTRUCTOR, READER};

/// How many of a method's `yield`s, and of their values, say what its block is given.
const MAX_YIELDED: usize = 16;

/// What belongs to the innermost method.
#[derive(Default)]
pub(super) struct Method {
    pub(super) id: Option<DefId>,
    pub(super) returns: Vec<ExprId>,
    /// The parameter that is the class in a hook such as `self.included(base)`.
    pub(super) includer: Option<DefId>,
    /// The variable that holds its block.
    pub(super) block: Option<DefId>,
    /// The values of each `yield`.
    pub(super) yields: Vec<Vec<ExprId>>,
    /// What it runs its block on, as by `instance_eval`.
    pub(super) block_receiver: Option<ExprId>,
    /// What the call expects that it hands its block to.
    pub(super) block_taker: Option<ExprId>,
    /// It does something else with the block, so that anything may run it.
    pub(super) block_escapes: bool,
}

impl Lowering<'_> {
    /// Defines a member where `def` would.
    pub(super) fn define_member(&mut self, name: Token<'_>, kind: Kind, namespaces: Namespaces) -> DefId {
        if self.context.is_loose {
            let holder = self.holder("", Kind::Object, name.offset);
            self.context = Context { holder, flags: Flags::empty(), is_loose: false, ..self.context };
        }
        let is_global = self.context.holder == DefId::new(0);
        let scope = if is_global { ScopeId::ROOT } else { self.out.members(self.context.holder) };
        let kind = if is_global && kind.is_function() { Kind::Function } else { kind };
        let id = self.out.define_in(scope, name.text, kind, name.offset);
        (self.out[id].namespaces, self.out[id].flags) = (namespaces, self.context.flags);
        id
    }

    /// Whose methods `def` defines.
    pub(super) fn definee(&self) -> Owner {
        Owner { class: self.context.holder, is_static: self.context.flags.contains(Flags::STATIC) }
    }

    pub(super) fn define_method(&mut self, spelled: Token<'_>, whole: Span) -> DefId {
        let (name, namespaces) = spelled.as_method();
        let is_constructor = name.text == CONSTRUCTOR && !self.definee().is_static;
        let id = self.define_member(
            name,
            if is_constructor { Kind::Constructor } else { Kind::Method },
            namespaces,
        );
        (self.out[id].span, self.out[id].doc) = (whole, self.comment_above(whole.start));
        let is_implicit = !name.is_word() || is_hook(name.text) && !is_constructor;
        self.out[id].flags.set(Flags::CALLED_IMPLICITLY, is_implicit);
        if self.context.copies_to_module && !self.definee().is_static {
            self.copy_to_module(name.text);
        }
        id
    }

    /// Gives a member a second way in: a class's method for an instance's, or the other way round.
    pub(super) fn twin(&mut self, name: &str, namespaces: Namespaces, original: Owner) {
        let (this, members) = (self.this_of(original), self.out.members(original.class));
        let id = self.out.define_in(members, name, Kind::Alias, 0);
        self.out[id].flags =
            if original.is_static { Flags::UNSPELLED } else { Flags::UNSPELLED | Flags::STATIC };
        self.out[id].namespaces = namespaces;
        self.out[id].value = Some(self.out.member(this, name, namespaces));
    }

    pub(super) fn copy_to_module(&mut self, name: &str) {
        self.twin(name, READER, Owner { class: self.context.holder, is_static: false });
    }

    pub(super) fn method(&mut self, node: &DefNode<'_>) -> ExprId {
        match node.receiver() {
            None => self.method_here(node),
            Some(receiver) => {
                let (holder, flags) = self.singleton_of(&receiver);
                self.within(Context { holder, flags, is_loose: false, ..self.context }, |this| {
                    this.method_here(node)
                });
            }
        }
        self.out.primitive("Symbol")
    }

    fn method_here(&mut self, node: &DefNode<'_>) {
        let (name, sig) = (Token::at(&node.name_loc()), self.sig.take());
        if name.text.is_empty() {
            self.optional(node.body());
            return;
        }
        let whole = span(&node.location());
        let id =
            self.define_method(name, Span::new(sig.as_ref().map_or(whole.start, |it| it.start), whole.end));
        let head = node
            .rparen_loc()
            .or_else(|| node.parameters().map(|it| it.location()))
            .unwrap_or(node.name_loc());
        self.out[id].signature = Span::new(whole.start, head.end());
        let is_test =
            name.text.starts_with("test_") && self.context.body == Body::Class && self.has_test_base();
        self.out[id].flags.set(Flags::TEST, is_test);
        self.inline_signature(id);
        let context = self.method_context(self.definee());
        let outer = std::mem::replace(&mut self.method, Method { id: Some(id), ..Method::default() });
        self.within(context, |this| {
            this.out.scope = this.out[id].scope;
            this.with_own_locals(Some(id), |this| {
                let mut parameters = this.parameters(node.parameters(), None);
                sig.iter().for_each(|it| this.apply_sig(it, id));
                if context.owner.is_static && matches!(name.text, "included" | "prepended") {
                    this.method.includer = parameters.first().copied();
                }
                let last = this.optional(node.body());
                let returns = std::mem::take(&mut this.method.returns);
                this.out[id].value = Some(this.out.union(returns.into_iter().chain([last])));
                parameters.push(this.block_parameter());
                this.out[id].parameters = this.out.definitions(parameters);
            });
        });
        self.method = outer;
    }

    fn has_test_base(&self) -> bool {
        let facts = self.out.facts();
        let superclass = self.bases.get(&self.context.holder).and_then(|it| facts.last_name(*it.first()?));
        superclass.is_some_and(|it| facts[it].contains("Test"))
    }

    /// The parameters that arguments fill. Those of a block hold what the function `expected` is given.
    pub(super) fn parameters(
        &mut self,
        node: Option<ParametersNode<'_>>,
        expected: Option<ExprId>,
    ) -> Vec<DefId> {
        let Some(node) = node else { return Vec::new() };
        let leading = Vec::from_iter(node.requireds().iter().chain(node.optionals().iter()));
        let is_spread = leading.len() > 1 || node.rest().is_some();
        let mut all = Vec::new();
        for (index, parameter) in leading.iter().enumerate() {
            let given = expected.map(|it| self.block_argument(it, index, is_spread));
            all.push(self.parameter(parameter, given));
        }
        let others = node.rest().into_iter().chain(node.posts().iter()).chain(node.keywords().iter());
        all.extend(others.chain(node.keyword_rest()).map(|it| self.parameter(&it, None)));
        let block = node.block().and_then(|it| it.as_block_parameter_node());
        if let Some(name) = block.and_then(|it| it.name_loc()) {
            let value = self.out.primitive("Proc");
            let id = self.define_parameter(Some(Token::at(&name)), Flags::OPTIONAL, Some(value));
            self.method.block = self.method.block.or(expected.is_none().then_some(id));
        }
        all
    }

    fn parameter(&mut self, node: &Node<'_>, given: Option<ExprId>) -> DefId {
        dispatch! { node, it:
            as_required_parameter_node =>
                self.define_parameter(Some(Token::at(&it.location())), Flags::empty(), given),
            as_required_keyword_parameter_node =>
                self.define_parameter(Some(Token::starting(&it.name(), &it.name_loc())), Flags::KEYWORD, None),
            as_optional_parameter_node | as_optional_keyword_parameter_node => {
                let default = self.expression(&it.value());
                let value = self.out.union([default, given.unwrap_or(ExprId::UNKNOWN)]);
                let is_keyword = matches!(node, Node::OptionalKeywordParameterNode { .. });
                let flags = if is_keyword { Flags::OPTIONAL | Flags::KEYWORD } else { Flags::OPTIONAL };
                self.define_parameter(Some(Token::starting(&it.name(), &it.name_loc())), flags, Some(value))
            },
            as_rest_parameter_node => {
                let items = self.array_of(ExprId::UNKNOWN);
                self.define_parameter(it.name_loc().map(|it| Token::at(&it)), Flags::VARIADIC, Some(items))
            },
            as_keyword_rest_parameter_node => {
                let entries = self.hash();
                let name = it.name_loc().map(|it| Token::at(&it));
                self.define_parameter(name, Flags::VARIADIC | Flags::KEYWORD, Some(entries))
            },
        }
        if node.as_multi_target_node().is_some() {
            self.target(node, given.unwrap_or(ExprId::UNKNOWN));
            return self.define_parameter(None, Flags::empty(), None);
        }
        // `...` passes the block on too.
        self.method.block_escapes |= matches!(node, Node::ForwardingParameterNode { .. });
        self.define_parameter(None, Flags::VARIADIC, None)
    }

    pub(super) fn define_parameter(
        &mut self,
        name: Option<Token<'_>>,
        flags: Flags,
        value: Option<ExprId>,
    ) -> DefId {
        let Some(name) = name else { return self.hidden_parameter("", flags) };
        let id = self.out.define(name.text, Kind::Parameter, name.offset);
        (self.out[id].flags, self.out[id].value) = (flags, value);
        // From here on the flow knows it, so that a later assignment adds to what it is passed.
        let (target, passed) = (self.local_name(id), self.out.add(Expr::Definition(id)));
        self.out.assign(target, passed);
        id
    }

    pub(super) fn hidden_parameter(&mut self, name: &str, flags: Flags) -> DefId {
        let id = self.out.define(name, Kind::Parameter, 0);
        (self.out[id].flags, self.out[id].span) = (flags | Flags::UNSPELLED, Span::default());
        id
    }

    /// Every method takes a block. Its type says what the method gives it, and what it runs it on.
    fn block_parameter(&mut self) -> DefId {
        let id = self.hidden_parameter(BLOCK, Flags::KEYWORD | Flags::OPTIONAL);
        let Method { yields, block_receiver, block_taker, block_escapes, .. } =
            std::mem::take(&mut self.method);
        self.out[id].declared = match (block_receiver, block_taker) {
            (None, _) if block_escapes => None,
            (None, Some(taker)) => Some(self.out.add(Expr::TypeOf(taker))),
            (None, None) if yields.is_empty() => None,
            _ => Some(self.block_type(&yields, block_receiver)),
        };
        id
    }

    fn block_type(&mut self, yields: &[Vec<ExprId>], receiver: Option<ExprId>) -> ExprId {
        let (outer, function) =
            (self.out.scope, self.out.define_unnamed("", Kind::Function, Span::default()));
        self.out.enter(ScopeKind::Block, Some(function));
        // A method that also yields leaves open what the block runs on.
        let receiver = receiver.map(|it| {
            (Flags::RECEIVER, if yields.is_empty() { it } else { self.out.union([it, ExprId::UNKNOWN]) })
        });
        let count = yields.iter().map(Vec::len).max().filter(|_| yields.len() <= MAX_YIELDED).unwrap_or(0);
        let given =
            |index| (Flags::empty(), self.out.union(yields.iter().filter_map(|it| it.get(index).copied())));
        let mut parameters = Vec::new();
        for (flags, value) in
            Vec::from_iter(receiver.into_iter().chain((0..count.min(MAX_YIELDED)).map(given)))
        {
            let id = self.hidden_parameter("", flags);
            self.out[id].declared = Some(self.out.add(Expr::TypeOf(value)));
            parameters.push(id);
        }
        self.out.scope = outer;
        self.out[function].parameters = self.out.definitions(parameters);
        self.out.add(Expr::Definition(function))
    }

    pub(super) fn yielded(&mut self, arguments: Option<ArgumentsNode<'_>>) -> ExprId {
        let values = self.values(arguments);
        self.method.yields.push(values);
        ExprId::UNKNOWN
    }

    pub(super) fn is_block_parameter(&mut self, node: &Node<'_>) -> bool {
        self.is_variable(node, self.method.block)
    }

    pub(super) fn is_variable(&mut self, node: &Node<'_>, variable: Option<DefId>) -> bool {
        variable.is_some()
            && node.as_local_variable_read_node().and_then(|it| self.local(word(&it.name()))) == variable
    }
}
