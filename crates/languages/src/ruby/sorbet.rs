//! Sorbet's signatures and assertions, which are written as calls.

use crowfly_facts::{DefId, Expr, ExprId, Flags, Kind, Role};
use ruby_prism::{CallNode, Node};

use super::calls::arguments_of;
use super::lowering::{Body, Lowering};
use super::tokens::{Token, word};
use super::{READER, VARIABLE, WRITER};

/// What a `sig` says of the method after it.
pub(super) struct Sig {
    pub(super) start: u32,
    pub(super) result: Option<ExprId>,
    /// Each name with its offset and its type.
    parameters: Vec<(String, u32, ExprId)>,
}

fn is_on_t(call: &CallNode<'_>) -> bool {
    call.receiver().is_some_and(|it| matches!(it.location().as_slice(), b"T" | b"::T"))
}

impl Lowering<'_> {
    /// The value of a call that is Sorbet's.
    pub(super) fn sorbet_call(&mut self, call: &CallNode<'_>) -> Option<ExprId> {
        let is_declaration = call.receiver().is_none() && self.context.body != Body::Method;
        let mut arguments = arguments_of(call);
        match (word(&call.name()), arguments.next(), arguments.next()) {
            ("sig", ..) if is_declaration => self.sig = Some(self.read_sig(call)?),
            ("let" | "cast", Some(value), Some(annotation)) if is_on_t(call) => {
                let (value, annotation) = (self.expression(&value), self.sorbet_type(&annotation));
                let declared = self.out.add(Expr::Instance(annotation));
                arguments.for_each(|it| _ = self.expression(&it));
                return Some(if annotation == ExprId::UNKNOWN {
                    self.out.union([value, declared])
                } else {
                    declared
                });
            }
            ("must", Some(value), None) if is_on_t(call) => return Some(self.expression(&value)),
            (name @ ("const" | "prop"), Some(symbol), Some(annotation))
                if is_declaration
                    && matches!(
                        annotation,
                        Node::CallNode { .. } | Node::ConstantReadNode { .. } | Node::ConstantPathNode { .. }
                    ) =>
            {
                let namespaces = if name == "prop" { READER | WRITER } else { READER };
                let id = self.define_member(Token::symbol(&symbol)?, Kind::Field, namespaces | VARIABLE);
                self.out[id].declared = Some(self.sorbet_type(&annotation));
                arguments.for_each(|it| _ = self.expression(&it));
            }
            _ => return None,
        }
        Some(ExprId::NULL)
    }

    fn read_sig(&mut self, call: &CallNode<'_>) -> Option<Sig> {
        let body = call.block()?.as_block_node()?.body()?.as_statements_node()?.body();
        let last = body.first().filter(|_| body.len() == 1)?.as_call_node()?;
        let mut sig = Sig { start: call.location().start(), result: None, parameters: Vec::new() };
        for step in std::iter::successors(Some(last), |it| it.receiver()?.as_call_node()) {
            for argument in arguments_of(&step) {
                let Some(keywords) = argument.as_keyword_hash_node() else {
                    let annotation = self.sorbet_type(&argument);
                    sig.result = sig.result.or((word(&step.name()) == "returns").then_some(annotation));
                    continue;
                };
                for entry in keywords.elements().iter().filter_map(|it| it.as_assoc_node()) {
                    let annotation = self.sorbet_type(&entry.value());
                    sig.parameters.extend(
                        Token::symbol(&entry.key()).map(|it| (it.text.to_owned(), it.offset, annotation)),
                    );
                }
            }
        }
        sig.result = sig.result.filter(|&it| it != ExprId::UNKNOWN);
        Some(sig)
    }

    pub(super) fn apply_sig(&mut self, sig: &Sig, method: DefId) {
        self.out[method].declared = sig.result;
        for (name, offset, annotation) in &sig.parameters {
            let Some(id) = self.local(name) else { continue };
            let parameter = self.local_name(id);
            self.out.refer(name, *offset, Role::Type, parameter, None);
            if *annotation != ExprId::UNKNOWN && !self.out[id].flags.contains(Flags::VARIADIC) {
                self.out[id].declared = Some(*annotation);
            }
        }
    }

    fn sorbet_type(&mut self, node: &Node<'_>) -> ExprId {
        let Some(call) = node.as_call_node().filter(|it| is_on_t(it) || word(&it.name()) == "[]") else {
            let value = self.expression(node);
            self.recast(value, Role::Type, None);
            return if self.is_constant(value) { value } else { ExprId::UNKNOWN };
        };
        let parts = self.nested(|this| Vec::from_iter(arguments_of(&call).map(|it| this.sorbet_type(&it))));
        match (word(&call.name()), &parts[..]) {
            ("nilable" | "any", _) => self.out.union(parts),
            ("class_of", &[class]) => self.out.add(Expr::ClassOf(class)),
            ("self_type" | "attached_class", []) => self.out.add(Expr::This(self.context.holder)),
            ("[]", _) => {
                let receiver = call.receiver();
                let generic = receiver.as_ref().and_then(|it| it.location().as_slice().strip_prefix(b"T::"));
                let generic = match generic.and_then(|it| std::str::from_utf8(it).ok()) {
                    Some(builtin @ ("Array" | "Hash" | "Set" | "Enumerable" | "Enumerator")) => {
                        self.out.builtin(builtin)
                    }
                    _ => self.optional(receiver),
                };
                self.out.apply(generic, &parts)
            }
            _ => ExprId::UNKNOWN,
        }
    }
}
