//! Names, literals and operators, and the step that every statement goes through.

use crowfly_facts::{Expr, ExprId, Kind, Namespaces, Role, Span};

use super::READABLE;
use super::labels::Label;
use super::lower::Lowering;
use super::syntax::{Node, Syntax};
use crate::kit::{Expected, FrontEnd};
use crate::syntax::deeper;

/// How much of an assigned value is searched for the name of its variable.
const MAX_SEARCHED: usize = 256;

/// The function that an operator calls. Specification §9.1.
fn function_of(operator: &str) -> &'static str {
    match operator {
        "+" => "plus",
        "-" => "minus",
        "*" => "times",
        "/" => "div",
        "%" => "rem",
        ".." => "rangeTo",
        "..<" => "rangeUntil",
        "++" => "inc",
        "--" => "dec",
        _ => "compareTo",
    }
}

impl<'t> Lowering<'t> {
    /// Lowers any statement or declaration, and gives its value.
    pub(super) fn expression(&mut self, node: Node<'t>, expected: Expected) -> ExprId {
        deeper(|| match (node.kind(), node.parts()) {
            (Syntax::Word | Syntax::Member, _) => self.read(node, Role::Read),
            (Syntax::Call, _) => self.call(node, expected),
            (Syntax::Infix, Some(parts)) => self.infix_call(parts, node, expected),
            (Syntax::Lambda, _) => self.lambda(node, expected, ""),
            (Syntax::Reference, _) => self.callable_reference(node, expected),
            (Syntax::Literal, _) => self.literal(node.text()),
            (Syntax::String, _) => {
                self.children(node);
                self.out.primitive("String")
            }
            (Syntax::This, _) => {
                let label = self.used_label(node);
                let this = self.this(label);
                self.out.current(this)
            }
            (Syntax::Super, _) => self.super_expression(node),
            (Syntax::Parenthesised | Syntax::Labelled | Syntax::Annotated, _) => self.wrapped(node, expected),
            (Syntax::Prefix | Syntax::Postfix, _) => self.unary(node, expected).unwrap_or(ExprId::UNKNOWN),
            (Syntax::Binary | Syntax::Is, Some(parts)) => self.binary(node, parts, expected),
            (Syntax::As, Some([value, keyword, target])) => self.cast(value, keyword, target),
            (Syntax::Index, _) => self.index(node, "get", None),
            (Syntax::If, _) => self.if_expression(node, expected),
            (Syntax::When, _) => self.when(node, expected),
            (Syntax::Try, _) => self.try_expression(node, expected),
            (Syntax::Block, _) => self.in_block(None, |it| it.statements(node, expected)),
            (Syntax::Class, _) => self.class(node),
            (Syntax::Function, _) => self.function(node, expected),
            (Syntax::Missing, _) => ExprId::UNKNOWN,
            (Syntax::List, _) => {
                self.children(node);
                ExprId::UNKNOWN
            }
            _ => {
                self.statement(node);
                ExprId::NULL
            }
        })
    }

    /// What has no value.
    fn statement(&mut self, node: Node<'t>) {
        match (node.kind(), node.parts()) {
            (Syntax::Assignment, Some(parts)) => self.assignment(parts),
            (Syntax::Property, _) => self.property(node),
            (Syntax::Jump, _) => self.jump(node),
            (Syntax::For, _) => self.for_loop(node),
            (Syntax::While | Syntax::DoWhile, _) => self.while_loop(node),
            (Syntax::Package, _) => {}
            (Syntax::Import, _) => self.import(node),
            (Syntax::Annotation, _) => _ = self.annotation(node),
            (Syntax::TypeAlias, _) => _ = self.type_alias(node),
            (Syntax::Constructor, _) => _ = self.secondary_constructor(node),
            (Syntax::Init, _) => self.init_block(node),
            (Syntax::Entry, _) => _ = self.enum_entry(node),
            (Syntax::NamedType | Syntax::FunctionType, _) => _ = self.type_expression(node),
            _ => self.children(node),
        }
    }

    pub(super) fn children(&mut self, node: Node<'t>) {
        node.children().for_each(|it| _ = self.expression(it, Expected::Nothing));
    }

    /// The statements of a block, in the current scope. The last gives its value.
    pub(super) fn statements(&mut self, block: Node<'t>, expected: Expected) -> ExprId {
        let mut statements = block.children();
        let last = statements.next_back();
        statements.for_each(|it| _ = self.expression(it, Expected::Nothing));
        last.map_or(ExprId::NULL, |it| self.expression(it, expected))
    }

    fn wrapped(&mut self, node: Node<'t>, expected: Expected) -> ExprId {
        self.annotations(node);
        match (node.child(Syntax::Label), node.last()) {
            (Some(word), Some(inner)) if inner.kind() != Syntax::Label => {
                let label = Label { text: word.text(), named: None };
                self.labelled(label, |this| this.argument(inner, expected, label))
            }
            (_, inner) => inner.map_or(ExprId::UNKNOWN, |it| self.expression(it, expected)),
        }
    }

    /// What stands before a dot: a value, a class or a package.
    pub(super) fn qualifier(&mut self, node: Node<'t>) -> ExprId {
        let word = if node.kind() == Syntax::Member { node.last() } else { Some(node) };
        // This decides how a use is listed, never what it means.
        let is_type = |it: &str| {
            it.starts_with(char::is_uppercase)
                && it.contains(char::is_lowercase)
                && !self.variables.contains(it)
        };
        match word.filter(|it| it.kind() == Syntax::Word) {
            Some(word) if is_type(word.text()) => deeper(|| self.read(node, Role::Type)),
            _ => self.expression(node, Expected::Anything),
        }
    }

    fn read(&mut self, node: Node<'t>, role: Role) -> ExprId {
        let declared = self.variable(node, role);
        self.out.current(declared)
    }

    /// A name or a member, with its reference.
    fn variable(&mut self, node: Node<'t>, role: Role) -> ExprId {
        let namespaces = if role == Role::Write { Namespaces::VALUE } else { READABLE };
        let (variable, word) = match node.parts() {
            Some([receiver, word]) if word.kind() == Syntax::Word => {
                let base = self.qualifier(receiver);
                (self.member(base, word.text(), namespaces), word)
            }
            Some([receiver, function]) => {
                self.qualifier(receiver);
                return self.expression(function, Expected::Anything);
            }
            None => (self.bare_name(node.text(), namespaces), node),
        };
        self.refer(word, role, variable, None);
        variable
    }

    fn literal(&mut self, text: &str) -> ExprId {
        let is_decimal = !text.starts_with("0x") && !text.starts_with("0X");
        let class = match text {
            "null" => return ExprId::NULL,
            "true" | "false" => "boolean",
            _ if text.starts_with('\'') => "char",
            _ if text.ends_with("uL") || text.ends_with("UL") => "ULong",
            _ if text.ends_with(['u', 'U']) => "UInt",
            _ if text.ends_with('L') => "long",
            _ if is_decimal && text.ends_with(['f', 'F']) => "float",
            _ if is_decimal && text.contains(['.', 'e', 'E']) => "double",
            _ => "int",
        };
        self.out.primitive(class)
    }

    fn super_expression(&mut self, node: Node<'t>) -> ExprId {
        let label = self.used_label(node);
        if let Some(base) = node.within(Syntax::TypeArguments) {
            let base = self.type_expression(base);
            return self.out.add(Expr::Instance(base));
        }
        let mut classes = self.receivers.iter().rev().filter(|it| self.out[it.id].kind.is_class());
        let class = classes.find(|it| label.is_none_or(|label| it.label == label)).map(|it| it.id);
        class.map_or(ExprId::UNKNOWN, |it| self.out.add(Expr::Super(it)))
    }

    fn unary(&mut self, node: Node<'t>, expected: Expected) -> Option<ExprId> {
        let (keyword, operand) =
            (node.child(Syntax::Keyword)?, node.children().find(|it| it.kind() != Syntax::Keyword)?);
        let (name, value) = match keyword.text() {
            "!!" => return Some(self.expression(operand, expected)),
            "-" | "+" if operand.kind() == Syntax::Literal => return Some(self.literal(operand.text())),
            operator @ ("++" | "--") => (function_of(operator), self.target(operand)),
            "!" => ("not", self.expression(operand, Expected::Anything)),
            "-" => ("unaryMinus", self.expression(operand, Expected::Anything)),
            _ => ("unaryPlus", self.expression(operand, Expected::Anything)),
        };
        Some(self.implied_call(value, name, &[], Some(keyword.span())))
    }

    fn binary(
        &mut self,
        node: Node<'t>,
        [left, keyword, right]: [Node<'t>; 3],
        expected: Expected,
    ) -> ExprId {
        match keyword.text() {
            "&&" | "||" | "is" | "!is" => {
                let outcome = self.condition(node);
                self.out.set_flow_state(outcome.when_true);
                self.out.merge_flow(outcome.when_false);
            }
            "==" | "!=" | "===" | "!==" => self.children(node),
            "in" | "!in" => {
                let element = self.expression(left, Expected::Anything);
                self.containment(element, keyword, right);
            }
            "?:" => return self.elvis(left, right, expected),
            operator => {
                let (base, name) = (self.expression(left, Expected::Anything), function_of(operator));
                let result = self.operator(base, name, [right], keyword.span());
                if name != "compareTo" {
                    return result;
                }
            }
        }
        self.out.primitive("boolean")
    }

    pub(super) fn containment(&mut self, element: ExprId, keyword: Node<'t>, collection: Node<'t>) {
        let collection = self.expression(collection, Expected::Anything);
        self.implied_call(collection, "contains", &[element], Some(keyword.span()));
    }

    fn elvis(&mut self, left: Node<'t>, right: Node<'t>, expected: Expected) -> ExprId {
        let value = self.expression(left, expected);
        let expected = if expected == Expected::Anything { Expected::Value(value) } else { expected };
        let otherwise = self.aside(|it| it.expression(right, expected));
        if right.kind() == Syntax::Jump {
            self.not_null(left);
        }
        self.out.union([value, otherwise])
    }

    fn cast(&mut self, value: Node<'t>, keyword: Node<'t>, target: Node<'t>) -> ExprId {
        let (value, target) = (self.expression(value, Expected::Anything), self.type_expression(target));
        if keyword.text() == "as" {
            self.smart_cast(value, target);
        } else {
            self.safe_casts.insert(keyword.start(), (value, target));
        }
        self.out.add(Expr::Instance(target))
    }

    /// `orders[id]`, or with a value `orders[id] = order`.
    fn index(&mut self, node: Node<'t>, name: &str, value: Option<Node<'t>>) -> ExprId {
        let Some([base, list]) = node.parts() else { return ExprId::UNKNOWN };
        let (base, bracket) = (self.qualifier(base), Span::new(list.start(), list.start() + 1));
        self.operator(base, name, list.children().filter_map(Node::last).chain(value), bracket)
    }

    fn target(&mut self, node: Node<'t>) -> ExprId {
        match node.kind() {
            Syntax::Word | Syntax::Member => self.variable(node, Role::Write),
            _ => self.expression(node, Expected::Anything),
        }
    }

    fn assignment(&mut self, [left, keyword, right]: [Node<'t>; 3]) {
        let operator = keyword.text().trim_end_matches('=');
        if operator.is_empty() && left.kind() == Syntax::Index {
            self.index(left, "set", Some(right));
            return;
        }
        let target = self.target(left);
        if operator.is_empty() {
            let value = self.expression(right, Expected::Value(target));
            return self.track(target, value, right);
        }
        // Whichever of `plusAssign` and `plus` the target has is meant.
        let (name, token) = (function_of(operator), Some(keyword.span()));
        let (mut call, callee) = self.start_operator(target, &format!("{name}Assign"), token);
        let value = self.expression(right, call.next());
        call.pass(value);
        call.fill(&mut self.out, callee);
        self.implied_call(target, name, &[value], token);
    }

    /// A local variable takes the type of what is assigned to it. A value that may be made from the variable
    /// itself only ends its smart cast, as following it around a loop is costly.
    fn track(&mut self, target: ExprId, value: ExprId, written: Node<'t>) {
        let Expr::Name { name, scope, .. } = self.out.facts()[target] else { return };
        let Some(id) = self.out.binding(scope, name).filter(|&it| self.out[it].kind == Kind::Variable) else {
            return;
        };
        let start = &written.text()[..written.text().floor_char_boundary(MAX_SEARCHED)];
        let is_fresh = !start.contains(&self.out.facts()[name]);
        if self.out.facts().is_local(id) {
            self.out.assign(
                target,
                if is_fresh || written.kind() == Syntax::As { value } else { ExprId::UNKNOWN },
            );
        }
    }
}
