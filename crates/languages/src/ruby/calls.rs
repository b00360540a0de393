//! Calls and their arguments.

use crowfly_facts::{ArgumentKind, CallSite, DefId, Expr, ExprId, Flags, Form, Kind, Role, Span};
use ruby_prism::{ArgumentsNode, AssocNode, CallNode, Location, Node};

use super::lowering::{Context, Lowering, Owner};
use super::makers::Maker;
use super::tokens::{Token, extent, span, word};
use super::{BLOCK, READER, VARIABLE, WRITER};
use crate::kit::{Call, Callee};
use crate::lists;

const MAX_SENT_PATTERNS: usize = 32;
/// How the names of methods start whose keywords give values, rather than ask for them.
const WRITING: [&str; 7] = ["new", "create", "build", "update", "assign", "insert", "upsert"];

/// How a call's block is read.
#[derive(Clone, Copy)]
pub(super) enum Reading {
    /// The callee says what it runs on.
    Plain,
    /// It is known to run in this context.
    Within(Context),
}

pub(super) fn arguments_of<'n>(call: &CallNode<'n>) -> impl Iterator<Item = Node<'n>> + use<'n> {
    call.arguments().into_iter().flat_map(|it| it.arguments().iter())
}

impl Lowering<'_> {
    pub(super) fn call(&mut self, node: &CallNode<'_>) -> ExprId {
        if let Some(maker) = Maker::of(node) {
            return self.anonymous_class(maker, node);
        }
        if let Some(value) = self.sorbet_call(node) {
            return value;
        }
        let (name, escapes) = (word(&node.name()), self.method.block_escapes);
        let token = node.message_loc().map(|it| Token::at(&it)).filter(|it| it.is_word());
        let receiver = node.receiver().map_or(self.context.this, |it| self.expression(&it));
        if let Some(token) = token.filter(|_| node.is_attribute_write()) {
            let value = self.values(node.arguments()).pop().unwrap_or(ExprId::UNKNOWN);
            let (setter, mut call) =
                (self.write_attribute(receiver, token, value), Call::reserve(&mut self.out));
            call.pass(value);
            self.finish_call(call, setter, node);
            return value;
        }
        let mut call = Call::reserve(&mut self.out);
        if name == "new" {
            self.recast(receiver, Role::Call, Some(call.id));
        }
        let callee = self.out.member(receiver, name, READER);
        if let Some(token) = token {
            self.out.refer(name, token.offset, Role::Call, callee, Some(call.id));
        }
        let role = if WRITING.iter().any(|it| name.starts_with(it)) { Role::Write } else { Role::Read };
        if !self.mixin_call(node, receiver) && !self.macro_call(node, receiver) {
            self.arguments(&mut call, node.arguments(), role);
        }
        if lists("call yield nil? arity", name)
            && node.receiver().is_some_and(|it| self.is_block_parameter(&it))
        {
            self.method.block_escapes = escapes;
            self.method.yields.push(call.arguments().iter().map(|it| it.value).collect());
        }
        if let Some(block) = node.block() {
            self.call_block(&mut call, node, receiver, &block);
        }
        let is_bare = token.is_some() && call.arguments().is_empty();
        let result = self.finish_call(call, callee, node);
        if lists("raise fail", name) && node.receiver().is_none() {
            self.out.stop_flow();
            return ExprId::NULL;
        }
        // Without arguments it reads like a member, and is known by that member's name.
        let plain =
            if is_bare { self.out.add(Expr::Flow { declared: callee, current: result }) } else { result };
        self.reflective_call(node, receiver).unwrap_or(plain)
    }

    fn finish_call(&mut self, call: Call, callee: ExprId, node: &CallNode<'_>) -> ExprId {
        let head =
            node.closing_loc().or_else(|| node.arguments().map(|it| it.location())).or(node.message_loc());
        let whole = span(&node.location());
        let site = Span::new(whole.start, head.map_or(whole.end, |it| it.end()));
        let arguments = self.record_arguments(arguments_of(node));
        self.out.call_site(CallSite { expression: call.id, span: site, arguments });
        call.fill(&mut self.out, Callee::Value(callee))
    }

    fn call_block(&mut self, call: &mut Call, node: &CallNode<'_>, receiver: ExprId, block: &Node<'_>) {
        let name = word(&node.name());
        let (declared, reading) = match self.spec_call(node).or_else(|| self.defining_block(node, receiver)) {
            Some((declared, context)) => (declared, Reading::Within(context)),
            None if lists("instance_eval instance_exec class_eval module_eval class_exec", name) => {
                (None, Reading::Within(Context { this: receiver, is_loose: true, ..self.context }))
            }
            None => (None, Reading::Plain),
        };
        // `return` leaves the method that the block becomes.
        let outer = declared.map(|_| std::mem::take(&mut self.method));
        let function = self.pass_block(call, block, reading);
        if let Some((id, outer)) = declared.zip(outer) {
            let returns = std::mem::replace(&mut self.method, outer).returns;
            let result = self.out.add(Expr::ReturnType(function));
            self.out[id].value = Some(self.out.union(returns.into_iter().chain([result])));
        }
    }

    fn pass_block(&mut self, call: &mut Call, block: &Node<'_>, reading: Reading) -> ExprId {
        let slot = u16::try_from(call.arguments().len()).ok().map(|index| (call.id, index));
        let function = self.block(block, slot, reading);
        call.pass_as(ArgumentKind::Named(self.out.intern(BLOCK)), function);
        function
    }

    fn arguments(&mut self, call: &mut Call, arguments: Option<ArgumentsNode<'_>>, role: Role) {
        for argument in arguments.iter().flat_map(|it| it.arguments().iter()) {
            if let Some(keywords) = argument.as_keyword_hash_node() {
                keywords.elements().iter().for_each(|it| self.keyword(call, &it, role));
                // A method without keywords takes them all as one more positional argument.
                call.pass_as(ArgumentKind::Spread, ExprId::UNKNOWN);
                continue;
            }
            let is_spread = matches!(argument, Node::SplatNode { .. } | Node::ForwardingArgumentsNode { .. });
            let value = self.argument(call, &argument);
            call.pass_as(if is_spread { ArgumentKind::Spread } else { ArgumentKind::Positional }, value);
        }
    }

    fn keyword(&mut self, call: &mut Call, node: &Node<'_>, role: Role) {
        let Some((entry, key)) =
            node.as_assoc_node().and_then(|it| Token::symbol(&it.key()).map(|key| (it, key)))
        else {
            self.expression(node);
            return;
        };
        let name = self.out.intern(key.text);
        let target = self.out.add(Expr::Keyword { call: call.id, name });
        let is_shorthand = self.note_shorthand(&entry);
        self.out.refer_if_found(key.text, key.offset, if is_shorthand { Role::Write } else { role }, target);
        let value = self.argument(call, &entry.value());
        call.pass_as(ArgumentKind::Named(name), value);
    }

    pub(super) fn entry(&mut self, entry: &AssocNode<'_>) {
        self.note_shorthand(entry);
        self.expression(&entry.key());
        self.expression(&entry.value());
    }

    /// Whether an entry is written as `total:`, without its value.
    fn note_shorthand(&mut self, entry: &AssocNode<'_>) -> bool {
        let is_shorthand = entry.value().as_implicit_node().is_some();
        if is_shorthand {
            self.out.spell(extent(&entry.key()), Form::Shorthand);
        }
        is_shorthand
    }

    /// The next argument of a call. Its parameter's type may say that a symbol names a member.
    fn argument(&mut self, call: &Call, node: &Node<'_>) -> ExprId {
        let Ok(index) = u16::try_from(call.arguments().len()) else { return self.expression(node) };
        let expected = Expr::ArgumentType { call: call.id, index };
        if let Some(lambda) = node.as_lambda_node() {
            let expected = self.out.add(expected);
            return self.passed_lambda(&lambda, expected);
        }
        let items = node.as_array_node().into_iter().flat_map(|it| it.elements().iter());
        for symbol in Token::symbol(node)
            .into_iter()
            .chain(items.filter_map(|it| Token::symbol(&it)))
            .filter(|it| it.is_word())
        {
            let (expected, name) = (self.out.add(expected), self.out.intern(symbol.text));
            let member = self.out.add(Expr::Key { expected, name });
            self.out.refer_if_found(symbol.text, symbol.offset, Role::Read, member);
        }
        self.expression(node)
    }

    /// The member that `send(:name)` and its like name, and the result if they call it.
    fn reflective_call(&mut self, node: &CallNode<'_>, receiver: ExprId) -> Option<ExprId> {
        let (method, first) = (word(&node.name()), arguments_of(node).next()?);
        let sends = lists("send __send__ public_send try try!", method);
        if sends {
            self.note_sent_pattern(&first);
        }
        let token = Token::literal(&first)?;
        let (name, namespaces) = match method {
            "instance_variable_get" | "instance_variable_set" | "instance_variable_defined?" => {
                (token.without_sigil(), VARIABLE)
            }
            _ if sends || lists("method public_method respond_to?", method) => token.as_method(),
            _ => return None,
        };
        let member = name.is_word().then(|| self.out.member(receiver, name.text, namespaces))?;
        let call = (sends && namespaces == READER).then(|| {
            let arguments = self
                .out
                .arguments([crowfly_facts::Argument { kind: ArgumentKind::Spread, value: ExprId::UNKNOWN }]);
            self.out.add(Expr::Call { callee: member, arguments })
        });
        let role = if call.is_some() {
            Role::Call
        } else if namespaces == WRITER {
            Role::Write
        } else {
            Role::Read
        };
        // A socket sends strings too.
        let lookup =
            if first.as_symbol_node().is_some() { member } else { self.out.add(Expr::IfFound(member)) };
        self.out.refer(name.text, name.offset, role, lookup, call);
        call
    }

    fn note_sent_pattern(&mut self, name: &Node<'_>) {
        let parts = name.as_interpolated_string_node().map(|it| it.parts());
        let Some(parts) = parts.or_else(|| name.as_interpolated_symbol_node().map(|it| it.parts())) else {
            return;
        };
        let text = |part: Option<Node<'_>>| {
            part.and_then(|it| Some(Token::literal(&it)?.text.to_owned())).unwrap_or_default()
        };
        if self.sent_patterns.len() < MAX_SENT_PATTERNS {
            self.sent_patterns.push((text(parts.first()), text(parts.last())));
        }
    }

    /// `send("visit_#{kind}")` may call each method of the file whose name starts so.
    pub(super) fn mark_sent_methods(&mut self) {
        if self.sent_patterns.is_empty() {
            return;
        }
        let facts = self.out.facts();
        let is_sent = |name: &str| {
            self.sent_patterns.iter().any(|(start, end)| name.starts_with(start) && name.ends_with(end))
        };
        let sent = facts.definitions().filter(|(_, it)| it.kind == Kind::Method && is_sent(&facts[it.name]));
        for id in Vec::<DefId>::from_iter(sent.map(|(id, _)| id)) {
            self.out[id].flags |= Flags::CALLED_IMPLICITLY;
        }
    }

    pub(super) fn super_call(
        &mut self,
        location: &Location<'_>,
        arguments: Option<ArgumentsNode<'_>>,
        block: Option<Node<'_>>,
    ) -> ExprId {
        let mut call = Call::reserve(&mut self.out);
        let mut callee = ExprId::UNKNOWN;
        if let Some(method) = self.method.id {
            let Owner { class: owner, .. } = self.context.owner;
            let (after, name) =
                (self.this_of(self.context.owner), self.out.facts()[self.out[method].name].to_owned());
            let base = self.out.add(Expr::SuperAfter { owner, after });
            callee = self.out.member(base, &name, self.out[method].namespaces - VARIABLE);
            let keyword = Span::new(location.start(), location.start() + "super".len() as u32);
            self.out.refer(&name, keyword.start, Role::Call, callee, Some(call.id));
            self.out.spell(keyword, Form::Implicit);
        }
        if arguments.is_none() {
            call.pass_as(ArgumentKind::Spread, ExprId::UNKNOWN);
        }
        self.arguments(&mut call, arguments, Role::Write);
        match block {
            Some(block) => _ = self.pass_block(&mut call, &block, Reading::Plain),
            None => self.method.block_escapes = true,
        }
        call.fill(&mut self.out, Callee::Value(callee))
    }
}
