//! Expressions, lowered to what their values are.

use crowfly_facts::{Argument, ArgumentKind, Expr, ExprId, Role};
use ruff_python_ast::{self as ast, Operator};

use super::annotations::is_generic_class;
use super::lowering::{Lowering, last_name, span};
use super::written;
use crate::kit::{Call, Callee, Expected, FrontEnd};
use crate::syntax::deeper;

/// A literal collection with more kinds of items than this is not worth typing.
const MAX_ITEM_TYPES: usize = 32;

impl Lowering<'_> {
    pub(super) fn value(&mut self, expression: &ast::Expr) -> ExprId {
        self.used_as(expression, Role::Read, None)
    }

    pub(super) fn optional_value(&mut self, expression: Option<&ast::Expr>) -> ExprId {
        expression.map_or(ExprId::NULL, |expression| self.value(expression))
    }

    /// Lowers an expression whose last name, if it ends in one, has `role`.
    pub(super) fn used_as(&mut self, expression: &ast::Expr, role: Role, call: Option<ExprId>) -> ExprId {
        let (token, named) = match expression {
            ast::Expr::Name(name) => (name.range, self.name(&name.id)),
            ast::Expr::Attribute(attribute) => {
                let base = deeper(|| self.value(&attribute.value));
                (attribute.attr.range, self.member(base, &attribute.attr))
            }
            ast::Expr::Subscript(generic) if is_generic_class(generic) => {
                let class =
                    self.used_as(&generic.value, if role == Role::Call { role } else { Role::Type }, call);
                let arguments = super::lowering::parts(&generic.slice).iter();
                let arguments: Vec<ExprId> = arguments.map(|argument| self.annotation(argument)).collect();
                return self.builder.apply(class, &arguments);
            }
            ast::Expr::Subscript(item) => {
                return deeper(|| self.subscript(item, if role == Role::Write { role } else { Role::Read }));
            }
            _ => return deeper(|| self.compound(expression)),
        };
        self.refer(token, role, named, call);
        self.builder.current(named)
    }

    fn compound(&mut self, expression: &ast::Expr) -> ExprId {
        match expression {
            ast::Expr::Call(call) => self.call(call),
            ast::Expr::Lambda(lambda) => self.lambda(lambda, None),
            ast::Expr::BoolOp(_) | ast::Expr::Compare(_) => {
                let (value, otherwise) = self.condition(expression);
                self.builder.merge_flow(otherwise);
                value
            }
            ast::Expr::If(choice) => {
                let (_, otherwise) = self.condition(&choice.test);
                let then = self.value(&choice.body);
                let after_then = self.builder.set_flow_state(otherwise);
                let arms = [then, self.value(&choice.orelse)];
                self.builder.merge_flow(after_then);
                self.builder.union(arms)
            }
            ast::Expr::Named(walrus) => self.walrus(walrus),
            ast::Expr::BinOp(operation) => {
                let (left, right) = (self.value(&operation.left), self.value(&operation.right));
                let is_formatting = operation.op == Operator::Mod && operation.left.is_string_literal_expr();
                if is_formatting {
                    left
                } else {
                    self.builder.call_member(left, operation.op.dunder(), &[right])
                }
            }
            ast::Expr::UnaryOp(operation) => {
                let operand = self.value(&operation.operand);
                if operation.op == ast::UnaryOp::Not { self.builder.primitive("bool") } else { operand }
            }
            ast::Expr::Await(pending) => {
                let pending = self.value(&pending.value);
                self.awaited(pending)
            }
            ast::Expr::Yield(item) => {
                let item = self.optional_value(item.value.as_deref());
                self.frame.yields.push(item);
                ExprId::UNKNOWN
            }
            ast::Expr::YieldFrom(items) => {
                let items = self.value(&items.value);
                let item = self.element(items, false);
                self.frame.yields.push(item);
                ExprId::UNKNOWN
            }
            ast::Expr::Starred(rest) => {
                let rest = self.value(&rest.value);
                self.element(rest, false)
            }
            ast::Expr::Slice(slice) => {
                for bound in [&slice.lower, &slice.upper, &slice.step] {
                    self.optional_value(bound.as_deref());
                }
                self.builder.primitive("slice")
            }
            ast::Expr::FString(string) => self.interpolations(string.value.elements()),
            ast::Expr::TString(string) => self.interpolations(string.value.elements()),
            ast::Expr::StringLiteral(_) => self.builder.primitive("str"),
            ast::Expr::BytesLiteral(_) => self.builder.primitive("bytes"),
            ast::Expr::NumberLiteral(number) => {
                self.builder.primitive(if number.value.is_int() { "int" } else { "float" })
            }
            ast::Expr::BooleanLiteral(_) => self.exact_literal(expression).unwrap_or(ExprId::UNKNOWN),
            ast::Expr::NoneLiteral(_) => ExprId::NULL,
            _ => self.collection(expression),
        }
    }

    /// A string or boolean with its value, where that may choose an overload or an arm of a union.
    pub(super) fn exact_literal(&mut self, expression: &ast::Expr) -> Option<ExprId> {
        match expression {
            ast::Expr::StringLiteral(string) => Some(self.builder.literal("str", string.value.to_str())),
            ast::Expr::BooleanLiteral(truth) => {
                Some(self.builder.literal("bool", if truth.value { "True" } else { "False" }))
            }
            _ => None,
        }
    }

    fn walrus(&mut self, walrus: &ast::ExprNamed) -> ExprId {
        let value = self.value(&walrus.value);
        let Some(name) = walrus.target.as_name_expr() else { return value };
        // It binds in the function, even from within a comprehension.
        let inner = std::mem::replace(&mut self.builder.scope, self.frame.scope);
        self.bind_name(name, value, span(walrus));
        self.builder.scope = inner;
        let named = self.name(&name.id);
        self.builder.current(named)
    }

    fn interpolations<'e>(
        &mut self,
        elements: impl Iterator<Item = &'e ast::InterpolatedStringElement>,
    ) -> ExprId {
        let mut pending: Vec<&ast::InterpolatedStringElement> = elements.collect();
        while let Some(element) = pending.pop() {
            if let Some(interpolation) = element.as_interpolation() {
                self.value(&interpolation.expression);
                pending.extend(interpolation.format_spec.iter().flat_map(|it| it.elements.iter()));
            }
        }
        self.builder.primitive("str")
    }

    pub(super) fn subscript(&mut self, subscript: &ast::ExprSubscript, role: Role) -> ExprId {
        let (base, key) = (self.value(&subscript.value), self.value(&subscript.slice));
        let item = self.builder.call_member(base, "__getitem__", &[key]);
        let literal = self.text.get(span(&*subscript.slice).range()).filter(|text| text.len() < 4);
        match literal.and_then(|text| text.parse().ok()) {
            Some(index) if base != ExprId::UNKNOWN => {
                self.builder.add(Expr::Part { base, index, otherwise: item })
            }
            _ => self.entry(base, &subscript.slice, role, item),
        }
    }

    fn collection(&mut self, expression: &ast::Expr) -> ExprId {
        match expression {
            ast::Expr::Tuple(tuple)
                if tuple.len() <= MAX_ITEM_TYPES && !tuple.iter().any(ast::Expr::is_starred_expr) =>
            {
                let parts: Vec<ExprId> = tuple.iter().map(|part| self.value(part)).collect();
                let parts = self.builder.expressions(parts);
                self.builder.add(Expr::Tuple(parts))
            }
            ast::Expr::Tuple(tuple) => self.filled("__tuple", &tuple.elts),
            ast::Expr::List(list) => self.filled("__list", &list.elts),
            ast::Expr::Set(set) => self.filled("__set", &set.elts),
            ast::Expr::Dict(dict) => {
                let (mut keys, mut values) = (Vec::new(), Vec::new());
                for item in dict {
                    keys.push(item.key.as_ref().map_or(ExprId::UNKNOWN, |key| self.value(key)));
                    let value = self.value(&item.value);
                    values.push(if item.key.is_some() { value } else { ExprId::UNKNOWN });
                }
                let entry = [self.item_type(keys), self.item_type(values)];
                self.builder.call_builtin("__dict", &entry)
            }
            ast::Expr::ListComp(list) => self.comprehension("__list", &list.generators, &[&list.elt]),
            ast::Expr::SetComp(set) => self.comprehension("__set", &set.generators, &[&set.elt]),
            ast::Expr::Generator(lazy) => self.comprehension("__generator", &lazy.generators, &[&lazy.elt]),
            ast::Expr::DictComp(dict) => {
                let entry: Vec<&ast::Expr> = dict.key.as_deref().into_iter().chain([&*dict.value]).collect();
                self.comprehension("__dict", &dict.generators, &entry)
            }
            _ => ExprId::UNKNOWN,
        }
    }

    fn filled(&mut self, maker: &str, items: &[ast::Expr]) -> ExprId {
        let items = items.iter().map(|item| self.value(item)).collect();
        let item = self.item_type(items);
        self.builder.call_builtin(maker, &[item])
    }

    fn item_type(&mut self, mut items: Vec<ExprId>) -> ExprId {
        items.sort_unstable();
        items.dedup();
        if items.len() > MAX_ITEM_TYPES {
            items.truncate(MAX_ITEM_TYPES);
            items.push(ExprId::UNKNOWN);
        }
        if items.iter().all(|&item| item == ExprId::NULL) {
            ExprId::UNKNOWN
        } else {
            self.builder.union(items)
        }
    }

    fn comprehension(&mut self, maker: &str, loops: &[ast::Comprehension], results: &[&ast::Expr]) -> ExprId {
        let (outer, flow) = (self.builder.scope, self.builder.flow_state());
        for (position, each) in loops.iter().enumerate() {
            let iterable = self.value(&each.iter);
            if position == 0 {
                self.enter_closure(None);
            }
            let item = self.element(iterable, each.is_async);
            self.bind(&each.target, item, span(&each.target));
            for filter in &each.ifs {
                self.condition(filter);
            }
        }
        let results: Vec<ExprId> = results.iter().map(|result| self.value(result)).collect();
        self.builder.scope = outer;
        self.builder.set_flow_state(flow);
        self.builder.call_builtin(maker, &results)
    }

    fn call(&mut self, call: &ast::ExprCall) -> ExprId {
        let mut lowered = Call::reserve(&mut self.builder);
        let callee = self.used_as(&call.func, Role::Call, Some(lowered.id));
        self.note_added_items(call);
        self.note_added_names(call);
        let name = if call.func.is_call_expr() || call.func.is_subscript_expr() {
            ""
        } else {
            last_name(&call.func)
        };
        for (position, argument) in call.arguments.args.iter().enumerate() {
            let value = match (name, position) {
                ("cast", 0) if call.arguments.len() == 2 => self.annotation(argument),
                ("isinstance" | "issubclass", 1) => self.classes(argument),
                _ => self.argument(argument, lowered.next()),
            };
            let kind =
                if argument.is_starred_expr() { ArgumentKind::Spread } else { ArgumentKind::Positional };
            lowered.pass_as(kind, value);
        }
        let copied = self.copied_record(name, callee, lowered.arguments());
        for keyword in &call.arguments.keywords {
            let value = self.argument(&keyword.value, lowered.next());
            let kind = match (&keyword.arg, copied) {
                (None, _) => ArgumentKind::Spread,
                (Some(token), None) => self.keyword(&lowered, token, span(token)),
                (Some(token), Some(record)) => {
                    self.fill_key(record, token, span(token));
                    ArgumentKind::Named(self.builder.intern(token))
                }
            };
            lowered.pass_as(kind, value);
        }
        match lowered.arguments() {
            [first, _] if name == "cast" && call.arguments.args.len() == 2 => {
                self.expect_keys(&call.arguments.args[1], Expected::Type(first.value));
            }
            [first, ..] => self.note_reflection(call, first.value),
            [] => {}
        }
        let special = self.special_call(call, name, lowered.arguments());
        let id =
            self.finish_call(lowered, Callee::Value(callee), span(call), written::arguments(&call.arguments));
        special.unwrap_or_else(|| self.keyed_call(call, callee, id))
    }

    fn argument(&mut self, argument: &ast::Expr, expected: Expected) -> ExprId {
        self.expect_keys(argument, expected);
        let ast::Expr::Lambda(lambda) = argument else { return self.value(argument) };
        let function = self.expected_value(expected);
        self.lambda(lambda, function)
    }

    /// The record whose fields the keywords of `replace(order, amount=1)` or `point._replace(x=1)` set.
    fn copied_record(&self, name: &str, callee: ExprId, positional: &[Argument]) -> Option<ExprId> {
        match (name, positional, self.builder.facts()[callee]) {
            ("_replace", [], Expr::Member { base, .. }) => Some(base),
            ("replace" | "evolve", [record], _) => Some(record.value),
            _ => None,
        }
    }

    /// The value of the calls that no signature can describe.
    fn special_call(&mut self, call: &ast::ExprCall, name: &str, arguments: &[Argument]) -> Option<ExprId> {
        match (name, arguments) {
            ("super", _) if call.func.is_name_expr() => {
                let (_, owner) = self.frame.receiver?;
                let facts = self.builder.facts();
                let is_own = |it: &&Argument| {
                    facts.last_name(it.value) == Some(facts[owner].name)
                        && matches!(facts[it.value], Expr::Name { .. })
                };
                let after = arguments.first().filter(|it| !is_own(it));
                Some(
                    self.builder.add(
                        after.map_or(Expr::Super(owner), |it| Expr::SuperAfter { owner, after: it.value }),
                    ),
                )
            }
            ("cast", [annotation, _]) if call.arguments.args.len() == 2 => {
                Some(self.instance_of(annotation.value))
            }
            ("type", [value]) if call.func.is_name_expr() => {
                let instance = self.builder.add(Expr::TypeOf(value.value));
                Some(self.builder.add(Expr::ClassOf(instance)))
            }
            _ => None,
        }
    }
}
