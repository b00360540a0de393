//! Functions, methods and closures: their parameters, their results and their variables.

use crowfly_facts::{DefId, Expr, ExprId, Flags, FlowState, Kind, Namespaces, ScopeKind};
use php_ast::{ArrowFunctionExpr, Block, ClosureExpr, ExprKind, FunctionDecl, Param, TypeHint};

use super::Expression;
use super::docblock::Docblock;
use super::lowering::Lowering;
use super::variables::Frame;
use super::written::Node;
use crate::Extent;
use crate::kit::{Expected, FrontEnd, Lambda};

#[derive(Clone, Copy)]
pub(super) enum Body<'a> {
    None,
    Block(&'a Block<'a, 'a>),
    Value(&'a Expression<'a>),
}

/// What all kinds of function have in common.
pub(super) struct Function<'a> {
    pub(super) parameters: &'a [Param<'a, 'a>],
    pub(super) result: Option<&'a TypeHint<'a, 'a>>,
    pub(super) body: Body<'a>,
    pub(super) doc: Docblock<'a>,
    /// A parameter that it has without spelling it, with its type.
    pub(super) implied: Option<(&'static str, Option<ExprId>)>,
    /// What it takes from the function around it.
    pub(super) captures: Captures<'a>,
    /// A value of the callable type that its place expects.
    pub(super) expected: Option<ExprId>,
}

pub(super) enum Captures<'a> {
    Nothing,
    Named(Vec<(&'a str, DefId)>),
    Everything,
}

impl<'a> Function<'a> {
    pub(super) fn new(
        parameters: &'a [Param<'a, 'a>],
        result: Option<&'a TypeHint<'a, 'a>>,
        body: Body<'a>,
    ) -> Self {
        let (doc, captures) = (Docblock::default(), Captures::Nothing);
        Self { parameters, result, body, doc, implied: None, captures, expected: None }
    }
}

impl<'a> Lowering<'a> {
    pub(super) fn function_declaration(&mut self, function: &'a FunctionDecl<'a, 'a>, span: php_ast::Span) {
        let Some(name) = function.name.as_str() else { return };
        let scope = self.namespace_scope();
        let id = self.define(scope, name, Kind::Function, function.name.span);
        self.out[id].namespaces = Namespaces::METHOD;
        self.note_spelling(name, Namespaces::METHOD);
        let (doc, decorators) =
            (self.docblock(function.doc_comment.as_ref(), Some(id)), self.attributes(&function.attributes));
        self.describe(id, span, Some(function.body.span.start), &decorators);
        let (class, body) = (self.class.take(), Body::Block(function.body));
        self.keeping_scope(|this| {
            this.out.scope = scope;
            this.function(
                id,
                Function { doc, ..Function::new(&function.params, function.return_type.as_ref(), body) },
            );
        });
        self.class = class;
    }

    pub(super) fn closure(
        &mut self,
        closure: &'a ClosureExpr<'a, 'a>,
        span: php_ast::Span,
        expected: Expected,
    ) -> ExprId {
        self.attributes(&closure.attributes);
        let captured = Vec::from_iter(closure.use_vars.iter().filter_map(|it| self.capture(it)));
        let function =
            Function::new(&closure.params, closure.return_type.as_ref(), Body::Block(closure.body));
        self.lambda(Function { captures: Captures::Named(captured), ..function }, span, expected)
    }

    pub(super) fn arrow(
        &mut self,
        arrow: &'a ArrowFunctionExpr<'a, 'a>,
        span: php_ast::Span,
        expected: Expected,
    ) -> ExprId {
        self.attributes(&arrow.attributes);
        let function = Function::new(&arrow.params, arrow.return_type.as_ref(), Body::Value(arrow.body));
        self.lambda(Function { captures: Captures::Everything, ..function }, span, expected)
    }

    fn lambda(&mut self, function: Function<'a>, span: php_ast::Span, expected: Expected) -> ExprId {
        let (expected, span) = (self.expected_value(expected), self.span(span));
        let lambda = Lambda::define(&mut self.out, span, expected);
        self.function(lambda.id, Function { expected, ..function });
        self.out.add(Expr::Definition(lambda.id))
    }

    /// Lowers all of a function but its name.
    pub(super) fn function(&mut self, id: DefId, function: Function<'a>) {
        let (outer_scope, known_types) = (self.out.scope, self.doc_types.len());
        if function.doc.has("template") {
            self.out.enter(ScopeKind::Header, Some(id));
            self.templates(id, &function.doc);
        }
        let documented = self.documented_result(&function.doc);
        self.out[id].declared = self.declared(function.result, documented);
        let mut frame = Frame::new(self.out.enter(ScopeKind::Block, Some(id)));
        let inner_flow = match &function.captures {
            Captures::Nothing => FlowState::default(),
            Captures::Named(variables) => {
                frame.variables.extend(variables.iter().copied());
                self.out.flow_state()
            }
            Captures::Everything => {
                frame.sees_outer = true;
                self.out.flow_state()
            }
        };
        let outer_flow = self.out.set_flow_state(inner_flow);
        self.outer_frames.push(std::mem::replace(&mut self.frame, frame));
        self.parameters(id, &function);
        self.body(function.body);
        if let Some(outer) = self.outer_frames.pop() {
            let frame = std::mem::replace(&mut self.frame, outer);
            self.out[id].value = self.result_of(&frame);
            self.settle_variables(frame.written);
        }
        self.out.set_flow_state(outer_flow);
        self.doc_types.truncate(known_types);
        self.out.scope = outer_scope;
    }

    fn body(&mut self, body: Body<'a>) {
        match body {
            _ if self.extent == Extent::Declarations => {}
            Body::None => {}
            Body::Block(block) => self.statements(&block.stmts),
            Body::Value(value) => self.give_back(value),
        }
    }

    pub(super) fn give_back(&mut self, value: &'a Expression<'a>) {
        let returned = self.operand(value, Expected::Anything);
        self.frame.returned.push(returned);
        // A framework may read the keys of an array that a method returns.
        if self.class.is_some()
            && matches!(&value.kind, ExprKind::Array(elements) if elements.iter().any(|it| it.key.is_some()))
        {
            let written = self.record_value(Node::Value(value));
            self.out.returns(written);
        }
        self.record_returned(Node::Value(value));
    }

    /// What the code returns. It is kept beside a declared type, as it may say what an `array` holds.
    fn result_of(&mut self, frame: &Frame<'a>) -> Option<ExprId> {
        if frame.yielded.is_empty() {
            return (!frame.returned.is_empty()).then(|| self.out.union(frame.returned.iter().copied()));
        }
        let items = self.out.union(frame.yielded.iter().copied());
        let (generator, items) = (self.out.builtin("Generator"), self.out.add(Expr::TypeOf(items)));
        let generator = self.out.apply(generator, &[ExprId::UNKNOWN, items]);
        Some(self.out.add(Expr::Instance(generator)))
    }

    fn parameters(&mut self, owner: DefId, function: &Function<'a>) {
        let (lambda, mut all) = (Lambda { id: owner, expected: function.expected }, Vec::new());
        for (index, node) in function.parameters.iter().enumerate() {
            let Some(name) = node.name.as_str() else { continue };
            let id = self.define(self.out.scope, name, Kind::Parameter, node.name.span);
            let own_doc = self.docblock(node.doc_comment.as_ref(), None);
            let documented = self.documented_parameter(&function.doc, name);
            let documented = self.documented_variable(&own_doc, None).or(documented);
            self.out[id].declared = self.declared(node.type_hint.as_ref(), documented);
            self.out[id].flags.set(Flags::OPTIONAL, node.default.is_some());
            self.out[id].flags.set(Flags::VARIADIC, node.variadic);
            self.out[id].value = match self.out[id].declared {
                element if node.variadic => {
                    let element = self.out.add(Expr::Instance(element.unwrap_or(ExprId::UNKNOWN)));
                    Some(self.array_of(element))
                }
                _ => lambda.argument(&mut self.out, index),
            };
            node.default.iter().for_each(|it| _ = self.expression(it, Expected::Anything));
            let (decorators, property) = (self.attributes(&node.attributes), self.promote(id, node));
            self.out[id].span = self.span(node.span);
            self.describe(property.unwrap_or(id), node.span, None, &decorators);
            self.add_parameter(name, id, function.body);
            all.push(id);
        }
        if let Some((name, declared)) = function.implied {
            let id = self.out.define(name, Kind::Parameter, self.out[owner].offset);
            (self.out[id].flags, self.out[id].declared) = (Flags::UNSPELLED, declared);
            self.add_parameter(name, id, function.body);
        }
        self.out[owner].parameters = self.out.definitions(all);
    }
}
