//! Functions, methods and lambdas.

use crowfly_facts::{Decorator, DefId, Expr, ExprId, Flags, FlowState, Kind, Role, ScopeKind, Span};
use ruff_python_ast as ast;

use super::lowering::{Frame, Lowering, last_name, span};
use crate::Extent;
use crate::kit::{Expected, Lambda};

/// Decorators that do not hand the function to anyone who would call it.
const PLAIN_DECORATORS: &[&str] = &[
    "abstractmethod",
    "asynccontextmanager",
    "cache",
    "cached_property",
    "classmethod",
    "contextmanager",
    "deleter",
    "final",
    "getter",
    "lru_cache",
    "overload",
    "override",
    "property",
    "setter",
    "staticmethod",
    "wraps",
];

/// A parameter, lowered where the function is defined, before it is bound in the body.
struct Parameter<'s> {
    name: &'s ast::Identifier,
    flags: Flags,
    declared: Option<ExprId>,
    default: Option<ExprId>,
    /// The `TypedDict` that all of `**keywords: Unpack[…]` is.
    unpacked: Option<ExprId>,
}

impl Lowering<'_> {
    pub(super) fn function(&mut self, function: &ast::StmtFunctionDef) {
        let decorators: Vec<&str> =
            function.decorator_list.iter().map(|it| last_name(&it.expression)).collect();
        let written = self.decorators(&function.decorator_list);
        let class = self.frame.class.as_ref().map(|class| class.id);
        let id = self.builder.define_in(
            self.frame.scope,
            &function.name,
            kind_of(function, class, &decorators),
            span(&function.name).start,
        );
        self.builder[id].flags = self.function_flags(function, class, &decorators);
        self.builder.decorate(id, &written);
        let header_end = function.returns.as_deref().map_or(span(&*function.parameters), span).end;
        self.describe(id, span(function), &function.name, header_end, &function.body);

        let outer = self.builder.scope;
        let closure = match &function.type_params {
            Some(parameters) => self.header(id, Some(parameters)),
            None => self.frame.closure,
        };
        let mut parameters = self.parameters(&function.parameters);
        let declared = function.returns.as_deref().map(|returns| self.annotation(returns));
        let receiver = class.filter(|_| !decorators.contains(&"staticmethod")).zip(parameters.first_mut());
        let receiver =
            receiver.filter(|(_, first)| !first.flags.intersects(Flags::VARIADIC | Flags::KEYWORD));
        let receiver = receiver.map(|(class, first)| {
            first.flags |= Flags::RECEIVER;
            (self.builder.intern(first.name), class)
        });

        self.builder.scope = closure;
        let mut frame = Frame::new(self.builder.enter(ScopeKind::Block, Some(id)));
        frame.receiver = receiver.or(self.frame.receiver);
        frame.result = declared.map_or(Expected::Nothing, Expected::Type);
        let (outer_frame, outer_flow) =
            (std::mem::replace(&mut self.frame, frame), self.builder.set_flow_state(FlowState::default()));
        self.bind_parameters(id, &parameters, |lowering, position| {
            receiver.filter(|_| position == 0).map(|(_, class)| lowering.receiver_value(id, class))
        });
        match self.extent {
            Extent::Whole => self.block(&function.body),
            Extent::Declarations => self.declarations_in(function),
        }
        let frame = std::mem::replace(&mut self.frame, outer_frame);
        self.builder.set_flow_state(outer_flow);
        self.builder.scope = outer;

        self.builder[id].flags.set(Flags::GENERATOR, !frame.yields.is_empty());
        self.set_result(id, function, &decorators, declared, frame);
        if class.is_some() {
            self.builder.visible_from_here(id);
        }
    }

    fn function_flags(
        &self,
        function: &ast::StmtFunctionDef,
        class: Option<DefId>,
        decorators: &[&str],
    ) -> Flags {
        let name = function.name.as_str();
        let has = |decorator| decorators.contains(&decorator);
        let is_special = name.starts_with("__") && name.ends_with("__");
        let takes_class = matches!(name, "__new__" | "__init_subclass__" | "__class_getitem__");
        let is_test = self.is_test_file && name.starts_with("test");
        let is_guard =
            function.returns.as_deref().is_some_and(|it| matches!(last_name(it), "TypeGuard" | "TypeIs"));
        let mut flags = Flags::empty();
        flags.set(
            Flags::STATIC,
            class.is_some()
                && (takes_class || has("staticmethod") || has("classmethod") || has("classproperty")),
        );
        flags.set(Flags::OVERRIDE, has("override"));
        flags.set(Flags::OVERLOAD, has("overload"));
        flags.set(Flags::ABSTRACT, has("abstractmethod"));
        flags.set(Flags::TYPE_GUARD, is_guard);
        flags.set(Flags::ASYNC, function.is_async);
        flags.set(Flags::TEST, is_test);
        flags.set(
            Flags::CALLED_IMPLICITLY,
            is_test
                || is_special && name != "__init__"
                || decorators.iter().any(|it| !PLAIN_DECORATORS.contains(it)),
        );
        flags
    }

    /// Fills in the spans of a function or class. Its signature starts on the line of its name.
    pub(super) fn describe(
        &mut self,
        id: DefId,
        whole: Span,
        name: &ast::Identifier,
        header_end: u32,
        body: &[ast::Stmt],
    ) {
        let before = self.text.get(Span::new(whole.start, span(name).start).range()).unwrap_or_default();
        let keywords = before.rsplit('\n').next().unwrap_or_default().trim_start();
        let docstring =
            body.first().and_then(ast::Stmt::as_expr_stmt).filter(|it| it.value.is_string_literal_expr());
        let definition = &mut self.builder[id];
        definition.span = whole;
        definition.signature = Span::new(span(name).start - keywords.len() as u32, header_end);
        definition.doc = docstring.map(span).unwrap_or_default();
    }

    pub(super) fn decorators(&mut self, decorators: &[ast::Decorator]) -> Vec<Decorator> {
        let lower = |decorator: &ast::Decorator| {
            let value = self.used_as(&decorator.expression, Role::Call, None);
            self.builder.decorator(span(decorator), value)
        };
        decorators.iter().map(lower).collect()
    }

    fn receiver_value(&mut self, method: DefId, class: DefId) -> ExprId {
        let instance = self.builder.add(Expr::This(class));
        if self.builder[method].flags.contains(Flags::STATIC) {
            self.builder.add(Expr::ClassOf(instance))
        } else {
            instance
        }
    }

    fn parameters<'s>(&mut self, parameters: &'s ast::Parameters) -> Vec<Parameter<'s>> {
        let with_default = |flags: Flags| {
            move |it: &'s ast::ParameterWithDefault| (&it.parameter, it.default.as_deref(), flags)
        };
        let rest = |it: &'s Option<Box<ast::Parameter>>, flags: Flags| {
            it.as_deref().map(|it| (it, None, flags | Flags::VARIADIC))
        };
        let all = (parameters.posonlyargs.iter().chain(&parameters.args).map(with_default(Flags::empty())))
            .chain(rest(&parameters.vararg, Flags::empty()))
            .chain(parameters.kwonlyargs.iter().map(with_default(Flags::KEYWORD)))
            .chain(rest(&parameters.kwarg, Flags::KEYWORD));
        all.map(|(parameter, default, flags)| self.parameter(parameter, default, flags)).collect()
    }

    fn parameter<'s>(
        &mut self,
        source: &'s ast::Parameter,
        default: Option<&ast::Expr>,
        flags: Flags,
    ) -> Parameter<'s> {
        let annotation = source.annotation.as_deref();
        let declared = annotation.map(|it| self.annotation(it));
        let unpacked =
            declared.filter(|_| flags.contains(Flags::KEYWORD)).and_then(|it| self.unpacked_type(it));
        if let Some((default, declared)) = default.zip(declared) {
            self.expect_keys(default, Expected::Type(declared));
        }
        Parameter {
            name: &source.name,
            flags: if default.is_some() { flags | Flags::OPTIONAL } else { flags },
            declared: declared.filter(|_| unpacked.is_none()),
            default: default.map(|default| self.value(default)),
            unpacked,
        }
    }

    /// Defines the parameters in the current scope. `given` says what a caller is known to pass.
    fn bind_parameters(
        &mut self,
        function: DefId,
        parameters: &[Parameter],
        given: impl Fn(&mut Self, usize) -> Option<ExprId>,
    ) {
        let mut ids = Vec::with_capacity(parameters.len());
        for (position, parameter) in parameters.iter().enumerate() {
            let value = if let Some(whole) = parameter.unpacked {
                Some(self.instance_of(whole))
            } else if parameter.flags.contains(Flags::VARIADIC) {
                let item = parameter.declared.map_or(ExprId::UNKNOWN, |declared| self.instance_of(declared));
                let collection =
                    if parameter.flags.contains(Flags::KEYWORD) { "__keywords" } else { "__tuple" };
                Some(self.builder.call_builtin(collection, &[item]))
            } else {
                let default = parameter.default.filter(|_| parameter.declared.is_none());
                given(self, position)
                    .or_else(|| default.map(|default| self.builder.union([default, ExprId::UNKNOWN])))
            };
            let id = self.builder.define(parameter.name, Kind::Parameter, span(parameter.name).start);
            let definition = &mut self.builder[id];
            (definition.flags, definition.declared, definition.value) =
                (parameter.flags, parameter.declared, value);
            ids.push(id);
        }
        self.builder[function].parameters = self.builder.definitions(ids);
    }

    /// Says what a call gives, which for a coroutine, generator or context manager wraps the result.
    fn set_result(
        &mut self,
        id: DefId,
        function: &ast::StmtFunctionDef,
        decorators: &[&str],
        declared: Option<ExprId>,
        body: Frame,
    ) {
        if self.builder[id].kind == Kind::Constructor
            || decorators.iter().any(|it| matches!(*it, "setter" | "deleter"))
        {
            return;
        }
        let is_generator = !body.yields.is_empty();
        let is_manager = decorators.iter().any(|it| it.ends_with("contextmanager"));
        let is_coroutine = function.is_async && !is_generator;
        let wrapper = match (is_manager, is_coroutine) {
            (true, _) => Some("__context_manager"),
            (false, true) => Some("__coroutine"),
            (false, false) => None,
        };
        let Some(declared) = declared else {
            // A body that only raises or passes is there to be overridden.
            let returned =
                if body.returns.is_empty() { ExprId::UNKNOWN } else { self.builder.union(body.returns) };
            let yielded = self.builder.union(body.yields);
            let value =
                if is_generator { self.builder.call_builtin("__generator", &[yielded]) } else { returned };
            self.builder[id].value =
                Some(wrapper.map_or(value, |wrapper| self.builder.call_builtin(wrapper, &[value])));
            return;
        };
        self.builder[id].declared = Some(wrapper.map_or(declared, |wrapper| {
            let result = self.instance_of(declared);
            let wrapped = self.builder.call_builtin(wrapper, &[result]);
            self.builder.add(Expr::TypeOf(wrapped))
        }));
    }

    /// A lambda, which is passed where a value of `expected` is.
    pub(super) fn lambda(&mut self, lambda: &ast::ExprLambda, expected: Option<ExprId>) -> ExprId {
        let parameters = lambda.parameters.as_deref().map(|it| self.parameters(it)).unwrap_or_default();
        let function = Lambda::define(&mut self.builder, span(lambda), expected);
        let (outer, flow) = (self.builder.scope, self.builder.flow_state());
        self.enter_closure(Some(function.id));
        self.bind_parameters(function.id, &parameters, |lowering, position| {
            match parameters[position].default {
                Some(_) => None,
                None => function.argument(&mut lowering.builder, position),
            }
        });
        let result = self.value(&lambda.body);
        self.builder.scope = outer;
        self.builder.set_flow_state(flow);
        function.finish(&mut self.builder, Some(result))
    }

    /// Opens the scope of a lambda or comprehension.
    pub(super) fn enter_closure(&mut self, owner: Option<DefId>) {
        if self.builder.scope == self.frame.scope {
            self.builder.scope = self.frame.closure;
        }
        self.builder.enter(ScopeKind::Block, owner);
    }
}

fn kind_of(function: &ast::StmtFunctionDef, class: Option<DefId>, decorators: &[&str]) -> Kind {
    let is_property =
        |name: &&str| name.ends_with("property") || matches!(*name, "getter" | "setter" | "deleter");
    match function.name.as_str() {
        _ if class.is_none() => Kind::Function,
        _ if decorators.iter().any(is_property) => Kind::Property,
        "__init__" | "__new__" => Kind::Constructor,
        _ => Kind::Method,
    }
}
