//! Everything that has parameters: functions, methods, lambdas, signatures and function types.

use crowfly_facts::{DefId, Expr, ExprId, Flags, FlowState, Kind, Namespaces, ScopeKind};
use oxc_ast::ast::{self, BindingPattern, TSType};
use oxc_span::GetSpan;

use super::jsdoc::Tags;
use super::lowering::{Frame, Lowering, Receiver};
use crate::kit::{Expected, FrontEnd, Lambda};

/// The member in which a function type keeps the type of its `this`, for the functions passed as it.
pub(super) const RECEIVER: &str = "[this]";

/// The member in which a function keeps what its first argument is if it returns true, where that is inferred.
pub(super) const GUARDED: &str = "[guarded]";

/// The parts that all callable syntax shares.
#[derive(Clone, Copy)]
pub(super) struct Callable<'n, 'a> {
    pub(super) name: Option<&'n ast::BindingIdentifier<'a>>,
    pub(super) type_parameters: Option<&'n ast::TSTypeParameterDeclaration<'a>>,
    pub(super) this: Option<&'n ast::TSThisParameter<'a>>,
    pub(super) parameters: &'n ast::FormalParameters<'a>,
    pub(super) result: Option<&'n ast::TSTypeAnnotation<'a>>,
    body: Option<Body<'n, 'a>>,
    pub(super) is_arrow: bool,
    is_async: bool,
    is_generator: bool,
}

#[derive(Clone, Copy)]
enum Body<'n, 'a> {
    Block(&'n ast::FunctionBody<'a>),
    Expression(&'n ast::Expression<'a>),
}

impl<'n, 'a> Callable<'n, 'a> {
    pub(super) fn signature(
        type_parameters: Option<&'n ast::TSTypeParameterDeclaration<'a>>,
        this: Option<&'n ast::TSThisParameter<'a>>,
        parameters: &'n ast::FormalParameters<'a>,
        result: Option<&'n ast::TSTypeAnnotation<'a>>,
    ) -> Self {
        let (is_arrow, is_async, is_generator) = (false, false, false);
        Self {
            name: None,
            type_parameters,
            this,
            parameters,
            result,
            body: None,
            is_arrow,
            is_async,
            is_generator,
        }
    }

    pub(super) fn of(expression: &'n ast::Expression<'a>) -> Option<Self> {
        match expression.without_parentheses() {
            ast::Expression::FunctionExpression(it) => Some((&**it).into()),
            ast::Expression::ArrowFunctionExpression(it) => Some((&**it).into()),
            _ => None,
        }
    }
}

impl<'n, 'a> From<&'n ast::Function<'a>> for Callable<'n, 'a> {
    fn from(it: &'n ast::Function<'a>) -> Self {
        let (type_parameters, this) = (it.type_parameters.as_deref(), it.this_param.as_deref());
        Self {
            name: it.id.as_ref(),
            body: it.body.as_deref().map(Body::Block),
            is_async: it.r#async,
            is_generator: it.generator,
            ..Self::signature(type_parameters, this, &it.params, it.return_type.as_deref())
        }
    }
}

impl<'n, 'a> From<&'n ast::ArrowFunctionExpression<'a>> for Callable<'n, 'a> {
    fn from(it: &'n ast::ArrowFunctionExpression<'a>) -> Self {
        let body = match &it.body {
            ast::ArrowFunctionBody::FunctionBody(block) => Body::Block(block),
            expression => Body::Expression(expression.to_expression()),
        };
        Self {
            body: Some(body),
            is_arrow: true,
            is_async: it.r#async,
            ..Self::signature(it.type_parameters.as_deref(), None, &it.params, it.return_type.as_deref())
        }
    }
}

impl Lowering<'_> {
    /// A function that is not the value of a named thing.
    pub(super) fn lambda(
        &mut self,
        callable: Callable,
        span: ast::Span,
        expected: Expected,
        receiver: Receiver,
    ) -> ExprId {
        let span = self.span(span);
        self.keeping_scope(|this| {
            let id = match callable.name {
                Some(name) => {
                    this.builder.enter(ScopeKind::Module, None);
                    this.define(name, Kind::Function)
                }
                None => this.builder.define_unnamed("", Kind::Function, span),
            };
            this.describe(id, span);
            this.function(id, callable, expected, Some(receiver))
        })
    }

    /// Fills in the function `id` and gives its value. Without a `receiver`, JavaScript may call it
    /// with `new`.
    pub(super) fn function(
        &mut self,
        id: DefId,
        callable: Callable,
        expected: Expected,
        receiver: Option<Receiver>,
    ) -> ExprId {
        let value = self.builder.add(Expr::Definition(id));
        let tags = self.tags(self.builder[id].doc);
        let expected = self.jsdoc_type(&tags, "type").map_or(expected, Expected::Type);
        let expected = self.wanted(expected);
        let receiver = match receiver {
            _ if callable.is_arrow => self.receiver,
            Some(Receiver { value: ExprId::UNKNOWN, .. }) if let Some(function) = expected => {
                Receiver::of(self.builder.member(function, RECEIVER, Namespaces::VALUE))
            }
            Some(receiver) => receiver,
            None if self.is_javascript => Receiver::of(self.builder.add(Expr::This(id))),
            None => Receiver::UNKNOWN,
        };
        let outer_scope = self.builder.scope;
        self.type_parameters(id, callable.type_parameters);
        self.jsdoc_templates(id, &tags);
        let scope = self.builder.enter(ScopeKind::Block, Some(id));
        let is_closure = self.builder[id].flags.contains(Flags::UNSPELLED) || callable.is_arrow;
        let state = if is_closure { self.builder.flow_state() } else { FlowState::default() };
        let outer_state = self.builder.set_flow_state(state);
        let outer_frame = std::mem::replace(&mut self.frame, Frame::new(scope, value));
        self.with_receiver(receiver, |this| {
            this.explicit_receiver(id, callable, &tags);
            this.parameters(id, callable.parameters, expected, &tags);
            this.result_type(id, callable, &tags);
            this.body(id, callable, expected);
        });
        self.frame = outer_frame;
        self.builder.set_flow_state(outer_state);
        self.builder.scope = outer_scope;
        value
    }

    fn explicit_receiver(&mut self, id: DefId, callable: Callable, tags: &Tags) {
        let written = self.annotation(callable.this.and_then(|this| this.type_annotation.as_deref()));
        let Some(declared) = written.or_else(|| self.jsdoc_type(tags, "this")) else { return };
        self.receiver.value = self.instance(declared);
        if callable.body.is_none() {
            self.hidden_member(id, RECEIVER, declared);
        }
    }

    fn hidden_member(&mut self, function: DefId, name: &str, declared: ExprId) {
        let members = self.builder.members(function);
        let member = self.define_in(members, name, Kind::Field, self.builder[function].offset);
        self.builder[member].flags = Flags::UNSPELLED | Flags::STATIC;
        self.builder[member].declared = Some(declared);
    }

    fn parameters(&mut self, id: DefId, list: &ast::FormalParameters, expected: Option<ExprId>, tags: &Tags) {
        let mut parameters = Vec::with_capacity(list.items.len());
        for (index, item) in list.items.iter().enumerate() {
            let decorators = self.decorators(&item.decorators);
            let written = self.annotation(item.type_annotation.as_deref());
            let declared = written.or_else(|| self.jsdoc_parameter(tags, item, index));
            let offered = match declared {
                None => Lambda { id, expected }.argument(&mut self.builder, index).unwrap_or(ExprId::UNKNOWN),
                Some(_) => ExprId::UNKNOWN,
            };
            let default = item.initializer.as_ref().map(|default| {
                self.expression(default, declared.map_or(Expected::Value(offered), Expected::Type))
            });
            let value = self
                .first_known(offered, default.filter(|&it| it != ExprId::NULL).unwrap_or(ExprId::UNKNOWN));
            let parameter =
                self.parameter(&item.pattern, declared, (value != ExprId::UNKNOWN).then_some(value));
            // JavaScript lets a call leave out any argument.
            if item.optional || default.is_some() || self.is_javascript {
                self.builder[parameter].flags |= Flags::OPTIONAL;
            }
            self.builder.decorate(parameter, &decorators);
            if item.has_modifier() {
                self.parameter_property(parameter, item, &decorators);
            }
            parameters.push(parameter);
        }
        parameters.extend(list.rest.as_ref().map(|rest| self.rest_parameter(rest)));
        self.builder[id].parameters = self.builder.definitions(parameters);
    }

    fn parameter(
        &mut self,
        pattern: &BindingPattern,
        declared: Option<ExprId>,
        value: Option<ExprId>,
    ) -> DefId {
        let id = match pattern {
            BindingPattern::BindingIdentifier(name) => self.define(name, Kind::Parameter),
            _ => {
                let whole = self.builder.define_unnamed("", Kind::Parameter, self.span(pattern.span()));
                let known = value.unwrap_or(ExprId::UNKNOWN);
                let known = declared.map_or(known, |declared| self.instance(declared));
                self.bind(pattern, known, self.binder(Kind::Parameter));
                whole
            }
        };
        self.builder[id].declared = declared;
        self.builder[id].value = value;
        id
    }

    fn rest_parameter(&mut self, rest: &ast::FormalParameterRest) -> DefId {
        let decorators = self.decorators(&rest.decorators);
        let collection = self.annotation(rest.type_annotation.as_deref()).filter(|&it| it != ExprId::UNKNOWN);
        let value = match collection {
            Some(collection) => self.instance(collection),
            None => self.container_of("Array", ExprId::UNKNOWN),
        };
        let id = self.parameter(&rest.rest.argument, None, Some(value));
        self.builder[id].flags |= Flags::VARIADIC;
        self.builder.decorate(id, &decorators);
        self.builder[id].declared = collection.map(|collection| self.element_type(collection));
        id
    }

    fn result_type(&mut self, id: DefId, callable: Callable, tags: &Tags) {
        let predicate = callable.result.and_then(|result| match &result.type_annotation {
            TSType::TSTypePredicate(predicate) => Some(predicate),
            _ => None,
        });
        let Some(predicate) = predicate else {
            let written = self.annotation(callable.result);
            self.builder[id].declared = written.or_else(|| self.jsdoc_type(tags, "returns"));
            return;
        };
        let guarded = self.predicate(predicate);
        let first = callable.parameters.items.first().and_then(|it| it.pattern.get_identifier_name());
        let concerns_first = match &predicate.parameter_name {
            ast::TSTypePredicateName::Identifier(name) => first == Some(name.name),
            ast::TSTypePredicateName::This(_) => callable.parameters.items.is_empty(),
        };
        if concerns_first && guarded.is_some() {
            self.builder[id].flags |= Flags::TYPE_GUARD;
            self.builder[id].declared = guarded;
        } else {
            self.builder[id].declared = Some(self.builder.builtin("Boolean"));
        }
    }

    fn body(&mut self, id: DefId, callable: Callable, expected: Option<ExprId>) {
        let declared = self.builder[id].declared;
        let Some(body) = callable.body else {
            let end = self.builder[id].span.end;
            return self.sign(id, end);
        };
        let wanted = declared.map(Expected::Type).or(expected.map(Expected::Returned));
        self.frame.expected_result = match wanted {
            Some(wanted) if callable.is_generator => {
                let stream = self.wanted(wanted).unwrap_or(ExprId::UNKNOWN);
                self.frame.expected_yield = Expected::Value(self.async_element(stream));
                Expected::Nothing
            }
            Some(wanted) if callable.is_async => {
                let promise = self.wanted(wanted);
                promise.map_or(Expected::Nothing, |promise| Expected::Value(self.awaited(promise)))
            }
            Some(wanted) => wanted,
            None => Expected::Nothing,
        };
        match body {
            Body::Block(block) => {
                self.sign(id, block.span.start);
                self.statements(&block.statements);
            }
            Body::Expression(expression) => {
                self.sign(id, expression.span().start);
                // `create(() => ({ depth: 1 }))` declares members as much as `create({ depth: 1 })` does.
                let (function, facts) = (&self.builder[id], self.builder.facts());
                if function.flags.contains(Flags::UNSPELLED)
                    && !facts.is_local(id)
                    && function.type_parameters.is_empty()
                {
                    self.frame.declared_literal =
                        Some((expression.get_inner_expression().span().start, function.scope));
                }
                self.returned(expression);
            }
        }
        match self.implied_guard(id).filter(|_| !callable.is_async && !callable.is_generator) {
            _ if declared.is_some() => {}
            Some(class) => {
                self.builder[id].flags |= Flags::TYPE_GUARD;
                self.builder[id].declared = Some(class);
            }
            None => {
                if !self.is_javascript
                    && !callable.is_async
                    && !callable.is_generator
                    && let Some(guarded) = self.inferred_predicate(id)
                {
                    self.hidden_member(id, GUARDED, guarded);
                }
                self.builder[id].value = Some(self.inferred_result(callable));
            }
        }
    }

    fn inferred_result(&mut self, callable: Callable) -> ExprId {
        let results = if callable.is_generator { &mut self.frame.yields } else { &mut self.frame.returns };
        let result = self.builder.union(std::mem::take(results));
        match (callable.is_generator, callable.is_async) {
            (true, true) => self.container_of("AsyncGenerator", result),
            (true, false) => self.container_of("Generator", result),
            (false, true) => {
                let settled = self.awaited(result);
                self.container_of("Promise", settled)
            }
            (false, false) => result,
        }
    }
}
