//! Blocks and lambdas, which see the variables around them but may run on another `self`.

use crowfly_facts::{DefId, Expr, ExprId, Flags, Role, ScopeKind, Span, Test};
use ruby_prism::{BlockArgumentNode, LambdaNode, Node};

use super::READER;
use super::calls::Reading;
use super::lowering::{Body, Context, Lowering, Owner};
use super::tokens::{Token, extent, span};
use crate::kit::Lambda;

/// A call, and the position of one of its arguments.
pub(super) type Slot = (ExprId, u16);

impl Lowering<'_> {
    /// The block that a call is given.
    pub(super) fn block(&mut self, node: &Node<'_>, slot: Option<Slot>, reading: Reading) -> ExprId {
        let expected =
            slot.map_or(ExprId::UNKNOWN, |(call, index)| self.out.add(Expr::ArgumentType { call, index }));
        if let Some(argument) = node.as_block_argument_node() {
            return self.block_value(&argument, expected, reading);
        }
        let Some(block) = node.as_block_node() else { return self.expression(node) };
        let context = match reading {
            Reading::Within(context) => context,
            Reading::Plain => self.block_context(expected),
        };
        self.closure(extent(node), block.parameters(), block.body(), expected, context)
    }

    /// A lambda that is no argument runs where it is written, unless it is later given to `instance_exec`.
    pub(super) fn lambda(&mut self, node: &LambdaNode<'_>) -> ExprId {
        self.passed_lambda(node, ExprId::UNKNOWN)
    }

    pub(super) fn passed_lambda(&mut self, node: &LambdaNode<'_>, expected: ExprId) -> ExprId {
        let context = self.block_context(expected);
        self.closure(span(&node.location()), node.parameters(), node.body(), expected, context);
        self.out.primitive("Proc")
    }

    fn block_context(&mut self, expected: ExprId) -> Context {
        let outer = self.context;
        // A block in the body of a class that has instance variables is nearly always a callback.
        let owner = Owner { is_static: outer.owner.is_static && outer.body == Body::Method, ..outer.owner };
        let this = self.out.add(Expr::BlockThis { expected, outer: outer.this });
        Context { is_loose: true, this, owner, ..outer }
    }

    fn closure(
        &mut self,
        whole: Span,
        parameters: Option<Node<'_>>,
        body: Option<Node<'_>>,
        expected: ExprId,
        context: Context,
    ) -> ExprId {
        let lambda = Lambda::define(&mut self.out, whole, Some(expected));
        // It may run any number of times.
        let (mark, results) = (self.out.flow_mark(), std::mem::take(&mut self.block_results));
        let last = self.within(context, |this| {
            this.locals.push(this.out.enter(ScopeKind::Block, Some(lambda.id)));
            let parameters = parameters.map(|it| this.block_parameters(&it, expected)).unwrap_or_default();
            this.out[lambda.id].parameters = this.out.definitions(parameters);
            let last = this.optional(body);
            this.locals.pop();
            last
        });
        self.out.end_loop(&mark);
        let results = std::mem::replace(&mut self.block_results, results);
        let result = self.out.union(results.into_iter().chain([last]));
        lambda.finish(&mut self.out, Some(result))
    }

    fn block_parameters(&mut self, node: &Node<'_>, expected: ExprId) -> Vec<DefId> {
        if let Some(list) = node.as_block_parameters_node() {
            for local in list.locals().iter() {
                self.define_parameter(Some(Token::at(&local.location())), Flags::empty(), None);
            }
            return self.parameters(list.parameters(), Some(expected));
        }
        let count = node.as_numbered_parameters_node().map(|it| usize::from(it.maximum()));
        let implied = |index: usize| {
            let id = self.hidden_parameter(
                &count.map_or("it".to_owned(), |_| format!("_{}", index + 1)),
                Flags::empty(),
            );
            self.out[id].value = Some(self.block_argument(expected, index, count > Some(1)));
            id
        };
        (0..count.unwrap_or(1)).map(implied).collect()
    }

    /// What a block is given at a position. One with several parameters spreads an array over them.
    pub(super) fn block_argument(&mut self, function: ExprId, index: usize, is_spread: bool) -> ExprId {
        let Ok(index) = u16::try_from(index) else { return ExprId::UNKNOWN };
        let base = self.out.add(Expr::ParameterType { function, index });
        if !is_spread || index > 0 {
            return base;
        }
        let test = Test::Is(self.out.builtin("Array"));
        self.out.add(Expr::Narrow { base, test, holds: false })
    }

    /// `&:name`, `&block` or `&`.
    fn block_value(
        &mut self,
        argument: &BlockArgumentNode<'_>,
        expected: ExprId,
        reading: Reading,
    ) -> ExprId {
        let node = argument.expression();
        if let Some(name) = node.as_ref().and_then(Token::symbol) {
            let lambda = Lambda::define(&mut self.out, name.span(), Some(expected));
            let item = self.block_argument(expected, 0, false);
            let method = self.out.member(item, name.text, READER);
            let call = self.out.call(method, &[]);
            if name.is_word() {
                self.out.refer(name.text, name.offset, Role::Call, method, Some(call));
            }
            return lambda.finish(&mut self.out, Some(call));
        }
        let (is_own, escapes) =
            (node.as_ref().is_none_or(|it| self.is_block_parameter(it)), self.method.block_escapes);
        self.optional(node);
        if is_own {
            self.method.block_escapes = escapes;
            match reading {
                Reading::Within(context) => self.method.block_receiver = Some(context.this),
                Reading::Plain => {
                    self.method.block_escapes |= self.method.block_taker.replace(expected).is_some()
                }
            }
        }
        ExprId::UNKNOWN
    }
}
