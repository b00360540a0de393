//! Calls, and the strings and arrays by which PHP names what is to be called:
//! <https://www.php.net/manual/en/language.types.callable.php>.

use crowfly_facts::{ArgumentKind, Expr, ExprId, Kind, LinkKind, Namespaces, Role, Span};
use php_ast::{Arg, CallableCreateKind, ExprKind, FunctionCallExpr, NewExpr};

use super::Expression;
use super::arrays::string;
use super::lowering::Lowering;
use super::names::Path;
use super::variables::split_name;
use super::written::Node;
use crate::kit::{Call, Callee, Expected, FrontEnd, Item};
use crate::words::lists;

/// The standard functions that take a callable, by the position of that argument.
const TAKE_CALLABLE: [&str; 2] = [
    "array_map call_user_func call_user_func_array forward_static_call function_exists is_callable ob_start \
     register_shutdown_function set_error_handler set_exception_handler spl_autoload_register",
    "array_all array_any array_filter array_find array_reduce array_walk array_walk_recursive preg_replace_callback \
     uasort uksort usort",
];

impl<'a> Lowering<'a> {
    /// None if the node calls nothing and makes no callable.
    pub(super) fn call_like(&mut self, node: &'a Expression<'a>) -> Option<ExprId> {
        Some(match &node.kind {
            ExprKind::FunctionCall(call) => self.function_call(call, node.span),
            ExprKind::MethodCall(call) | ExprKind::NullsafeMethodCall(call) => {
                let object = self.read(call.object);
                self.method_call(object, call.method, node.span, &call.args)
            }
            ExprKind::StaticMethodCall(call) => {
                let class = self.class_value(call.class, Role::Read);
                self.method_call(class, call.method, node.span, &call.args)
            }
            ExprKind::StaticMethodCallDynamic(call) => {
                let class = self.class_value(call.class, Role::Read);
                self.method_call(class, call.method, node.span, &call.args)
            }
            ExprKind::New(new) => self.construction(new, node.span),
            ExprKind::CallableCreate(callable) => self.first_class_callable(&callable.kind),
            ExprKind::Include(_, file) => {
                // It is kept as a call, so that a framework can tell which file is included where.
                let (mut call, callee) = (Call::reserve(&mut self.out), self.out.builtin("require"));
                call.pass(self.read(file));
                // Its span is the keyword's, as no two calls may end together.
                let keyword = Span::new(node.span.start, file.span.start);
                self.finish_call(call, Callee::Value(callee), keyword, [Item::plain(Node::Value(file))]);
                ExprId::UNKNOWN
            }
            _ => return None,
        })
    }

    fn method_call(
        &mut self,
        base: ExprId,
        name: &'a Expression<'a>,
        span: php_ast::Span,
        arguments: &'a [Arg<'a, 'a>],
    ) -> ExprId {
        let call = Call::reserve(&mut self.out);
        let method = self.member_of(base, name, Namespaces::METHOD, Role::Call, Some(call.id));
        let result = self.complete_call(call, Callee::Value(method), span, arguments);
        self.asserted(name.name_str().unwrap_or_default(), arguments);
        result
    }

    fn function_call(&mut self, node: &'a FunctionCallExpr<'a, 'a>, span: php_ast::Span) -> ExprId {
        let call = Call::reserve(&mut self.out);
        let ExprKind::Name(name) = &node.name.kind else {
            let callee = self.read(node.name);
            return self.complete_call(call, Callee::Value(callee), span, &node.args);
        };
        let (word, values) = (Path::of(name).last(), Vec::from_iter(node.args.iter().filter_map(Arg::value)));
        if self.directive(word, &values) {
            return ExprId::NULL;
        }
        let callee = self.named(name, Namespaces::METHOD, Role::Call, Some(call.id));
        if let ("assert", [condition, rest @ ..]) = (word, &values[..]) {
            self.condition(condition);
            rest.iter().for_each(|it| _ = self.read(it));
            return call.fill(&mut self.out, Callee::Value(callee));
        }
        let result = self.complete_call(call, Callee::Value(callee), span, &node.args);
        self.standard_function(word, &values, result).unwrap_or(result)
    }

    /// What a standard function does with names and variables. Gives its result, where no stub can say that.
    fn standard_function(
        &mut self,
        name: &str,
        nodes: &[&'a Expression<'a>],
        call: ExprId,
    ) -> Option<ExprId> {
        let Expr::Call { arguments, .. } = self.out.facts()[call] else { return None };
        let first = self.out.facts()[arguments].first()?.value;
        match (name, nodes) {
            ("compact", _) => {
                let names = Vec::from_iter(nodes.iter().filter_map(|it| self.quoted(it)));
                let entries = Vec::from_iter(
                    names.into_iter().map(|(name, span)| (name, self.quoted_variable(name, span))),
                );
                return (entries.len() == nodes.len()).then(|| self.shape(entries, Span::default()));
            }
            ("array_merge" | "array_replace", _) => {
                let arguments = self.out.facts()[arguments].to_vec();
                let is_plain = arguments.iter().all(|it| it.kind == ArgumentKind::Positional);
                return is_plain.then(|| self.out.union(arguments.iter().map(|it| it.value)));
            }
            ("get_class", _) => return Some(self.class_of(first)),
            ("method_exists", [_, method]) => {
                self.quoted_member(first, method, Namespaces::METHOD, Role::Read)
            }
            ("property_exists", [_, property]) => {
                self.quoted_member(first, property, Namespaces::FIELD, Role::Read)
            }
            ("array_push" | "array_unshift", [array, _, ..]) => {
                let values = Vec::from_iter(self.out.facts()[arguments][1..].iter().map(|it| it.value));
                let (element, known) = (self.out.union(values), self.out.references_mut().len());
                if matches!(array.kind, ExprKind::Variable(_)) || self.peek(array) != ExprId::UNKNOWN {
                    let added = self.array_of(element);
                    self.add_to(array, added);
                    self.out.references_mut().truncate(known);
                }
            }
            ("define", [constant, value, ..]) => self.defined_constant(constant, value),
            ("class_alias", [_, alias, ..]) => {
                let alias = string(alias)?.trim_start_matches('\\').replace('\\', ".");
                self.out.offer(LinkKind::TypeAlias, &format!(".{alias}").to_lowercase(), first);
            }
            _ => {
                let position = TAKE_CALLABLE.iter().position(|it| lists(it, name))?;
                self.quoted_callable(nodes.get(position)?);
            }
        }
        None
    }

    fn defined_constant(&mut self, name: &'a Expression<'a>, value: &'a Expression<'a>) {
        let Some((name, span)) = self.quoted(name).filter(|it| split_name(it.0).1.is_empty()) else { return };
        let scope = self.out.package_scope("");
        let id = self.out.define_in(scope, name, Kind::Constant, span.start);
        self.out[id].namespaces = Namespaces::VALUE;
        self.record_initialiser(id, Node::Value(value));
    }

    fn construction(&mut self, node: &'a NewExpr<'a, 'a>, span: php_ast::Span) -> ExprId {
        let call = Call::reserve(&mut self.out);
        let class = match &node.class.kind {
            ExprKind::AnonymousClass(_) => {
                let object = self.read(node.class);
                let constructor = self.out.member(object, "__construct", Namespaces::METHOD);
                self.complete_call(call, Callee::Value(constructor), span, &node.args);
                return object;
            }
            ExprKind::Name(name) => match self.relative_class(Path::of(name)) {
                Some(class) => {
                    let constructor = self.out.add(Expr::Constructor(class));
                    self.refer(Path::of(name).last(), name.span(), Role::Call, constructor, Some(call.id));
                    constructor
                }
                None => self.named(name, Namespaces::TYPE, Role::Call, Some(call.id)),
            },
            _ => self.read(node.class),
        };
        self.complete_call(call, Callee::New(class), span, &node.args)
    }

    pub(super) fn complete_call(
        &mut self,
        mut call: Call,
        callee: Callee,
        span: php_ast::Span,
        arguments: &'a [Arg<'a, 'a>],
    ) -> ExprId {
        let mut items = Vec::new();
        for argument in arguments {
            let Some(node) = argument.value() else { continue };
            let label = argument.name.as_ref().map(|it| (Path::of(it).last(), Node::span_of(it.span())));
            let kind = match label {
                Some((name, token)) => self.keyword(&call, name, token),
                None if argument.is_spread() => ArgumentKind::Spread,
                None => ArgumentKind::Positional,
            };
            let value = match call.arguments() {
                [] => self.operand(node, call.next()),
                _ => self.expression(node, call.next()),
            };
            call.pass_as(kind, value);
            let node = if argument.is_spread() { Node::Spread(argument.span) } else { Node::Value(node) };
            items.push(Item::named(label.map(|it| it.1), node));
        }
        self.finish_call(call, callee, Node::span_of(span), items)
    }

    /// `strlen(...)` and `$order->total(...)`.
    fn first_class_callable(&mut self, kind: &'a CallableCreateKind<'a, 'a>) -> ExprId {
        let (base, method) = match kind {
            CallableCreateKind::Function(function) => {
                return match &function.kind {
                    ExprKind::Name(name) => self.named(name, Namespaces::METHOD, Role::Read, None),
                    _ => self.read(function),
                };
            }
            CallableCreateKind::Method { object, method }
            | CallableCreateKind::NullsafeMethod { object, method } => (self.read(object), *method),
            CallableCreateKind::StaticMethod { class, method } => {
                (self.class_value(class, Role::Read), *method)
            }
            _ => return ExprId::UNKNOWN,
        };
        self.member_of(base, method, Namespaces::METHOD, Role::Read, None)
    }

    /// `[Order::class, 'total']` names a method wherever it stands. With an object in a variable it may be any
    /// pair, so it counts only as an argument.
    pub(super) fn callable_pair(
        &mut self,
        owner: &'a Expression<'a>,
        value: ExprId,
        method: &'a Expression<'a>,
        expected: Expected,
    ) {
        let owner = match &owner.kind {
            ExprKind::ClassConstAccess(access) if access.member.name_str() == Some("class") => value,
            ExprKind::Variable(name) if name.as_str() == "this" => value,
            ExprKind::MagicConst(php_ast::MagicConstKind::Class) => {
                self.class.as_ref().map_or(ExprId::UNKNOWN, |it| it.this)
            }
            ExprKind::String(_) => match self.quoted(owner).filter(|it| it.0.contains('\\')) {
                Some((path, span)) => self.quoted_global(path, span, Namespaces::TYPE),
                None => return,
            },
            _ if matches!(expected, Expected::Argument(..)) => value,
            _ => return,
        };
        self.quoted_member(owner, method, Namespaces::METHOD, Role::Read);
    }

    /// `'strlen'` or `'Shop\Order::total'`.
    fn quoted_callable(&mut self, node: &'a Expression<'a>) {
        let Some((text, span)) = self.quoted(node) else { return };
        let Some((path, method)) = text.split_once("::") else {
            self.quoted_global(text, span, Namespaces::METHOD);
            return;
        };
        let class = match path {
            "self" | "static" => self.class.as_ref().map_or(ExprId::UNKNOWN, |it| it.this),
            _ => self.quoted_global(
                path,
                Span::new(span.start, span.start + path.len() as u32),
                Namespaces::TYPE,
            ),
        };
        let member = self.out.member(class, method, Namespaces::METHOD);
        self.out.refer_if_found(method, span.end - method.len() as u32, Role::Read, member);
    }

    /// A name in a string is a full one, whatever the file imports.
    pub(super) fn quoted_global(&mut self, text: &'a str, span: Span, namespaces: Namespaces) -> ExprId {
        let parts = Vec::from_iter(text.split('\\').filter(|it| !it.is_empty()));
        let path = Path { parts: &parts, kind: php_ast::NameKind::FullyQualified };
        if !text.ends_with(path.last())
            || parts.iter().any(|it| !split_name(it).1.is_empty())
            || parts.is_empty()
        {
            return ExprId::UNKNOWN;
        }
        let lookup = self.resolve(path, namespaces).0;
        self.out.refer_if_found(path.last(), span.end - path.last().len() as u32, Role::Read, lookup);
        lookup
    }

    pub(super) fn quoted_member(
        &mut self,
        base: ExprId,
        name: &'a Expression<'a>,
        namespaces: Namespaces,
        role: Role,
    ) {
        if let Some((name, span)) = self.quoted(name).filter(|it| split_name(it.0).1.is_empty()) {
            let member = self.out.member(base, name, namespaces);
            self.note_spelling(name, namespaces);
            self.out.refer_if_found(name, span.start, role, member);
        }
    }

    /// What stands between the quotes of a string, as the file spells it, and where.
    pub(super) fn quoted(&self, node: &'a Expression<'a>) -> Option<(&'a str, Span)> {
        string(node).filter(|it| !it.is_empty())?;
        let span = self.locate(Span::new(node.span.start + 1, node.span.end - 1));
        Some((self.text.get(span.range()).filter(|it| !it.is_empty())?, span))
    }
}
