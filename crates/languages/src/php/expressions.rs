//! Expressions, but for calls, arrays and assignments.

use crowfly_facts::{Expr, ExprId, Namespaces, Role};
use php_ast::{
    BinaryExpr, BinaryOp, CastKind, ExprKind, PropertyAccessExpr, StaticAccessExpr, StringPart,
    UnaryPrefixOp, YieldExpr,
};

use super::Expression;
use super::arrays::{Operation, string};
use super::lowering::Lowering;
use super::names::Path;
use crate::kit::Expected;

/// A longer string is no key, and no name of a service.
const LONGEST_KEY: usize = 64;

impl<'a> Lowering<'a> {
    pub(super) fn expression(&mut self, node: &'a Expression<'a>, expected: Expected) -> ExprId {
        self.deeper(|this| this.expression_step(node, expected))
    }

    /// Like [`Self::expression`], where the value of a literal may select something.
    pub(super) fn operand(&mut self, node: &'a Expression<'a>, expected: Expected) -> ExprId {
        match (&node.kind, string(node)) {
            (ExprKind::Int(number @ 0..16), _) => self.out.literal("int", &number.to_string()),
            (_, Some(text)) if text.len() <= LONGEST_KEY && !text.contains(' ') => {
                self.out.literal("string", text)
            }
            _ => self.expression(node, expected),
        }
    }

    pub(super) fn read(&mut self, node: &'a Expression<'a>) -> ExprId {
        self.expression(node, Expected::Anything)
    }

    /// Reads some expressions, whose result is of a builtin type.
    fn reading(
        &mut self,
        nodes: impl IntoIterator<Item = &'a Expression<'a>>,
        result: &'static str,
    ) -> ExprId {
        nodes.into_iter().for_each(|it| _ = self.read(it));
        self.out.primitive(result)
    }

    fn expression_step(&mut self, node: &'a Expression<'a>, expected: Expected) -> ExprId {
        match &node.kind {
            ExprKind::Variable(name) => self.read_variable(name, node.span),
            ExprKind::Name(name) => self.named(name, Namespaces::VALUE, Role::Read, None),
            ExprKind::Assign(assignment) => self.assignment(assignment, node.span, None),
            ExprKind::Parenthesized(inner) | ExprKind::ErrorSuppress(inner) => {
                self.expression(inner, expected)
            }
            ExprKind::Array(elements) => self.array(elements, node.span, expected),
            ExprKind::ArrayAccess(access) => self.item(access),
            ExprKind::PropertyAccess(access) | ExprKind::NullsafePropertyAccess(access) => {
                let property = self.property_access(access, Role::Read);
                self.out.current(property)
            }
            ExprKind::StaticPropertyAccess(access) => {
                self.static_member(access, Namespaces::FIELD, Role::Read)
            }
            ExprKind::ClassConstAccess(access) => self.static_member(access, Namespaces::VALUE, Role::Read),
            ExprKind::ClassConstAccessDynamic { class, member }
            | ExprKind::StaticPropertyAccessDynamic { class, member } => {
                self.class_value(class, Role::Read);
                self.read(member);
                ExprId::UNKNOWN
            }
            ExprKind::Closure(closure) => self.closure(closure, node.span, expected),
            ExprKind::ArrowFunction(arrow) => self.arrow(arrow, node.span, expected),
            ExprKind::AnonymousClass(class) => self.anonymous_class(class, node.span),
            ExprKind::Binary(binary) => self.binary(binary, node),
            ExprKind::Ternary(ternary) => self.ternary(ternary),
            ExprKind::Match(matching) => self.match_arms(matching),
            ExprKind::NullCoalesce(choice) => {
                let (left, before) = (self.read(choice.left), self.out.flow_state());
                let right = self.read(choice.right);
                self.out.merge_flow(before);
                self.out.union([left, right])
            }
            ExprKind::Clone(inner) => self.read(inner),
            ExprKind::CloneWith(inner, changes) => self.clone_with(inner, changes),
            ExprKind::Yield(yielding) => self.yielding(yielding),
            ExprKind::Throw(thrown) => self.leaving(Some(thrown)),
            ExprKind::Exit(status) => self.leaving(*status),
            _ => self.call_like(node).unwrap_or_else(|| self.scalar(node)),
        }
    }

    /// The expressions that give no object, as far as anything says.
    fn scalar(&mut self, node: &'a Expression<'a>) -> ExprId {
        match &node.kind {
            ExprKind::Null => ExprId::NULL,
            ExprKind::Int(_) => self.out.primitive("int"),
            ExprKind::Float(_) => self.out.primitive("float"),
            ExprKind::Bool(_) => self.out.primitive("bool"),
            ExprKind::String(_) | ExprKind::Nowdoc { .. } | ExprKind::MagicConst(_) => {
                self.out.primitive("string")
            }
            ExprKind::InterpolatedString(parts)
            | ExprKind::Heredoc { parts, .. }
            | ExprKind::ShellExec(parts) => {
                let code =
                    parts.iter().filter_map(|it| if let StringPart::Expr(it) = it { Some(it) } else { None });
                self.reading(code, "string")
            }
            ExprKind::Isset(tested) => self.reading(tested.iter(), "bool"),
            ExprKind::Empty(inner) | ExprKind::Print(inner) => self.reading([*inner], "bool"),
            ExprKind::UnaryPostfix(unary) => self.count(unary.operand),
            ExprKind::UnaryPrefix(unary) => match unary.op {
                UnaryPrefixOp::PreIncrement | UnaryPrefixOp::PreDecrement => self.count(unary.operand),
                UnaryPrefixOp::BooleanNot => self.reading([unary.operand], "bool"),
                _ => self.reading([unary.operand], "int"),
            },
            ExprKind::Cast(CastKind::String, inner) => self.reading([*inner], "string"),
            ExprKind::Cast(CastKind::Int | CastKind::Float | CastKind::Bool, inner) => {
                self.reading([*inner], "int")
            }
            ExprKind::Cast(_, inner) | ExprKind::VariableVariable(inner) | ExprKind::Eval(inner) => {
                self.read(inner);
                ExprId::UNKNOWN
            }
            _ => ExprId::UNKNOWN,
        }
    }

    fn count(&mut self, counter: &'a Expression<'a>) -> ExprId {
        let number = self.out.primitive("int");
        self.store(counter, number);
        number
    }

    fn binary(&mut self, binary: &'a BinaryExpr<'a, 'a>, node: &'a Expression<'a>) -> ExprId {
        match binary.op {
            BinaryOp::Instanceof
            | BinaryOp::BooleanAnd
            | BinaryOp::BooleanOr
            | BinaryOp::LogicalAnd
            | BinaryOp::LogicalOr => {
                let otherwise = self.condition(node);
                self.out.merge_flow(otherwise);
                self.out.primitive("bool")
            }
            BinaryOp::Pipe => {
                let (argument, function) = (self.read(binary.left), self.read(binary.right));
                self.out.call(function, &[argument])
            }
            // `+` also joins arrays.
            BinaryOp::Add => {
                let operands = [self.read(binary.left), self.read(binary.right)];
                self.out.union(operands)
            }
            BinaryOp::Concat => self.reading([binary.left, binary.right], "string"),
            _ => self.reading([binary.left, binary.right], "int"),
        }
    }

    /// Gives the property, not what it holds here.
    pub(super) fn property_access(&mut self, access: &'a PropertyAccessExpr<'a, 'a>, role: Role) -> ExprId {
        let object = self.read(access.object);
        self.member_of(object, access.property, Namespaces::FIELD, role, None)
    }

    /// The member that `name` spells. Unknown if that is computed.
    pub(super) fn member_of(
        &mut self,
        base: ExprId,
        name: &'a Expression<'a>,
        namespaces: Namespaces,
        role: Role,
        call: Option<ExprId>,
    ) -> ExprId {
        let ExprKind::Identifier(word) = &name.kind else {
            self.read(name);
            self.note_computed(base, namespaces);
            return ExprId::UNKNOWN;
        };
        let member = self.out.member(base, word, namespaces);
        self.note_spelling(word, namespaces);
        self.refer(word, name.span, role, member, call);
        member
    }

    pub(super) fn static_member(
        &mut self,
        access: &'a StaticAccessExpr<'a, 'a>,
        namespaces: Namespaces,
        role: Role,
    ) -> ExprId {
        let class = self.class_value(access.class, Role::Read);
        match &access.member.kind {
            ExprKind::Identifier(word)
                if namespaces == Namespaces::VALUE && word.eq_ignore_ascii_case("class") =>
            {
                if matches!(access.class.kind, ExprKind::Name(_)) { class } else { self.class_of(class) }
            }
            _ => self.member_of(class, access.member, namespaces, role, None),
        }
    }

    pub(super) fn class_of(&mut self, instance: ExprId) -> ExprId {
        let class = self.out.add(Expr::TypeOf(instance));
        self.out.add(Expr::ClassOf(class))
    }

    /// What stands before `::`. Through `self` a call keeps the late binding of `static`.
    pub(super) fn class_value(&mut self, node: &'a Expression<'a>, role: Role) -> ExprId {
        let ExprKind::Name(name) = &node.kind else { return self.read(node) };
        let path = Path::of(name);
        match (&self.class, path.is("parent"), path.is("self") || path.is("static")) {
            (Some(class), true, _) => self.out.add(Expr::Super(class.id)),
            (Some(class), _, true) => self.out.add(Expr::ClassOf(class.this)),
            (None, true, _) | (None, _, true) => ExprId::UNKNOWN,
            _ => self.named(name, Namespaces::TYPE, role, None),
        }
    }

    /// The keys of `clone($order, ['total' => 0])` are properties.
    fn clone_with(&mut self, original: &'a Expression<'a>, changes: &'a Expression<'a>) -> ExprId {
        let object = self.read(original);
        self.read(changes);
        if let ExprKind::Array(elements) = &changes.kind {
            for key in elements.iter().filter_map(|it| it.key.as_ref()) {
                self.quoted_member(object, key, Namespaces::FIELD, Role::Write);
            }
        }
        object
    }

    fn yielding(&mut self, node: &'a YieldExpr<'a, 'a>) -> ExprId {
        node.key.iter().for_each(|it| _ = self.read(it));
        let value = node.value.map_or(ExprId::NULL, |it| self.read(it));
        let item = if node.is_from { Operation::Values.of(&mut self.out, &[value]) } else { value };
        self.frame.yielded.push(item);
        ExprId::UNKNOWN
    }

    pub(super) fn leaving(&mut self, value: Option<&'a Expression<'a>>) -> ExprId {
        value.iter().for_each(|it| _ = self.read(it));
        self.out.stop_flow();
        ExprId::NULL
    }
}
