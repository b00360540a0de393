//! Expressions.
//!
//! Syntax alone cannot tell `handlers[i](x)` from `convert[T](x)`, so brackets are lowered both
//! ways and the reading that gives a type wins. Untyped constants and booleans have no members, so
//! they are null: in a sum they leave the type to the other operand.

use crowfly_facts::{ArgumentKind, Expr, ExprId, Kind, Namespaces, Role};

use super::grammar::{Field, Node, Syntax};
use super::lower::{ANY, Lowering};
use crate::kit::{Call, Callee, FrontEnd, Item};
use crate::syntax::deeper;

impl<'t> Lowering<'t> {
    pub(super) fn expression(&mut self, node: Node<'t>) -> ExprId {
        self.operand(node, Role::Read, None)
    }

    /// The expression in a field of `node`.
    pub(super) fn expression_in(&mut self, node: Node<'t>, field: Field) -> ExprId {
        node.field(field).map_or(ExprId::UNKNOWN, |child| self.expression(child))
    }

    /// An expression whose last word has `role`, and may be the callee of `call`.
    pub(super) fn operand(&mut self, node: Node<'t>, role: Role, call: Option<ExprId>) -> ExprId {
        use Syntax::*;
        deeper(|| match node.kind() {
            Identifier if node.text() == "_" => ExprId::UNKNOWN,
            Identifier | TypeIdentifier | PackageIdentifier => {
                let name = self.out.name(node.text(), ANY);
                self.refer(node, role, name, call);
                name
            }
            SelectorExpression => self.selector(node, [Field::Operand, Field::Field], role, call),
            QualifiedType => self.selector(node, [Field::Package, Field::Name], role, call),
            ParenthesizedExpression | ParenthesizedType | PointerType | TypeElem => {
                node.children().fold(ExprId::UNKNOWN, |_, inner| self.operand(inner, role, call))
            }
            UnaryExpression => self.unary(node, role),
            BinaryExpression => self.binary(node),
            IndexExpression | GenericType | TypeInstantiationExpression => {
                let (base, inside) = self.brackets(node, role, call);
                self.indexed(base, &inside, role)
            }
            SliceExpression => {
                node.children().skip(1).for_each(|bound| self.visit(bound));
                self.expression_in(node, Field::Operand)
            }
            CallExpression => self.call(node),
            TypeConversionExpression => self.conversion(node),
            TypeAssertionExpression => self.cast(node),
            CompositeLiteral => self.composite_literal(node),
            FuncLiteral => self.unnamed_function(node),
            SliceType
            | ArrayType
            | ImplicitLengthArrayType
            | MapType
            | ChannelType
            | StructType
            | InterfaceType
            | FunctionType
            | NegatedType => self.type_expression(node, Role::Type),
            InterpretedStringLiteral
            | RawStringLiteral
            | IntLiteral
            | FloatLiteral
            | ImaginaryLiteral
            | RuneLiteral
            | True
            | False
            | Iota
            | Nil => ExprId::NULL,
            _ => {
                self.children(node);
                ExprId::UNKNOWN
            }
        })
    }

    fn selector(
        &mut self,
        node: Node<'t>,
        [base, word]: [Field; 2],
        role: Role,
        call: Option<ExprId>,
    ) -> ExprId {
        let base = self.expression_in(node, base);
        let Some(word) = node.field(word) else { return ExprId::UNKNOWN };
        self.selected(base, word, ANY, role, call)
    }

    /// A member, with its reference. cgo spells C's `struct valve` as `C.struct_valve`.
    pub(super) fn selected(
        &mut self,
        base: ExprId,
        word: Node<'t>,
        namespaces: Namespaces,
        role: Role,
        call: Option<ExprId>,
    ) -> ExprId {
        let facts = self.out.facts();
        let is_of_c = matches!(facts[base], Expr::Name { name, .. } if &facts[name] == super::C_PACKAGE);
        let tag = || ["struct_", "union_", "enum_"].iter().find_map(|it| word.text().strip_prefix(it));
        let name = is_of_c.then(tag).flatten().unwrap_or(word.text());
        let member = self.out.member(base, name, namespaces);
        self.out.refer(name, word.span().end - name.len() as u32, role, member, call);
        member
    }

    fn unary(&mut self, node: Node<'t>, role: Role) -> ExprId {
        let role = if role == Role::Type { role } else { Role::Read };
        let operand = node.field(Field::Operand).map_or(ExprId::UNKNOWN, |it| self.operand(it, role, None));
        if node.has(Syntax::Receive) { self.element(operand) } else { operand }
    }

    fn binary(&mut self, node: Node<'t>) -> ExprId {
        use Syntax::*;
        let operands = [Field::Left, Field::Right].map(|side| self.expression_in(node, side));
        match node.field(Field::Operator).map(Node::kind) {
            Some(And | Or | Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual) => ExprId::NULL,
            Some(ShiftLeft | ShiftRight) => operands[0],
            _ => self.out.union(operands),
        }
    }

    pub(super) fn element(&mut self, container: ExprId) -> ExprId {
        self.out.member(container, super::ELEMENT, ANY)
    }

    /// What stands before brackets, and what stands in them.
    fn brackets(&mut self, node: Node<'t>, role: Role, call: Option<ExprId>) -> (ExprId, Vec<ExprId>) {
        let mut parts = node.children();
        let inner_role = if role == Role::Type { role } else { Role::Read };
        let base_role = if role == Role::Write { Role::Read } else { role };
        let base = parts.next().map_or(ExprId::UNKNOWN, |base| self.operand(base, base_role, call));
        let inside = match node.field(Field::TypeArguments) {
            Some(list) => list.children().map(|it| self.operand(it, inner_role, None)).collect(),
            None => parts.map(|it| self.operand(it, inner_role, None)).collect(),
        };
        (base, inside)
    }

    fn indexed(&mut self, base: ExprId, inside: &[ExprId], role: Role) -> ExprId {
        match (role, inside) {
            (Role::Type, _) | (_, [_, _, ..]) => self.out.apply(base, inside),
            (Role::Call, [only]) if *only != ExprId::NULL => {
                let readings = [self.element(base), self.out.apply(base, inside)];
                self.out.first_known(readings)
            }
            _ => self.element(base),
        }
    }

    fn call(&mut self, node: Node<'t>) -> ExprId {
        let Some(function) = node.field(Field::Function) else { return ExprId::UNKNOWN };
        let mut arguments = node.fields(Field::Arguments).flat_map(Node::children);
        if matches!(function.text(), "new" | "make") && !self.is_redeclared(function) {
            self.name(function, ANY, Role::Call);
            let made = arguments.next().map_or(ExprId::UNKNOWN, |it| self.allocated(it));
            arguments.for_each(|size| self.visit(size));
            return made;
        }
        let call = Call::reserve(&mut self.out);
        let mut callee = self.operand(function, Role::Call, Some(call.id));
        if let Some(list) = node.field(Field::TypeArguments) {
            let inside: Vec<_> = list.children().map(|it| self.expression(it)).collect();
            callee = self.indexed(callee, &inside, Role::Call);
        }
        self.complete(call, callee, node, node.fields(Field::Arguments).flat_map(Node::children))
    }

    /// What `new` or `make` gives for its first argument, which for `new` may be a value.
    fn allocated(&mut self, argument: Node<'t>) -> ExprId {
        use Syntax::*;
        let start = std::iter::successors(Some(argument), |it| it.first()).last().unwrap_or(argument);
        let name = self.out.intern(start.text());
        let is_variable = self
            .out
            .binding(self.out.scope, name)
            .is_some_and(|it| matches!(self.out[it].kind, Kind::Variable | Kind::Parameter | Kind::Constant));
        match argument.kind() {
            TypeIdentifier | QualifiedType | GenericType | PointerType | ParenthesizedType
                if !is_variable =>
            {
                let named = self.operand(argument, Role::Type, None);
                let instance = self.out.add(Expr::Instance(named));
                self.out.first_known([instance, named])
            }
            SliceType | ArrayType | MapType | ChannelType | StructType | InterfaceType | FunctionType => {
                let written = self.type_expression(argument, Role::Type);
                self.out.add(Expr::Instance(written))
            }
            _ => self.expression(argument),
        }
    }

    fn is_redeclared(&mut self, builtin: Node<'t>) -> bool {
        let name = self.out.intern(builtin.text());
        self.out.binding(self.out.scope, name).is_some()
    }

    /// Lowers the arguments of the call `whole`, and ends it.
    fn complete(
        &mut self,
        mut call: Call,
        callee: ExprId,
        whole: Node<'t>,
        arguments: impl Iterator<Item = Node<'t>> + Clone,
    ) -> ExprId {
        for node in arguments.clone() {
            match (node.kind(), node.first()) {
                (Syntax::VariadicArgument, Some(items)) => {
                    call.pass_as(ArgumentKind::Spread, self.expression(items))
                }
                _ => call.pass(self.expression(node)),
            }
        }
        self.finish_call(call, Callee::Value(callee), whole.span(), arguments.map(Item::plain))
    }

    /// The grammar also reads a call with brackets and one argument as a conversion.
    fn conversion(&mut self, node: Node<'t>) -> ExprId {
        let Some(target) = node.field(Field::Type).filter(|&it| super::types::type_name(it).is_some()) else {
            return self.cast(node);
        };
        let call = Call::reserve(&mut self.out);
        let callee = self.operand(target, Role::Call, Some(call.id));
        self.complete(call, callee, node, node.fields(Field::Operand))
    }

    fn cast(&mut self, node: Node<'t>) -> ExprId {
        self.expression_in(node, Field::Operand);
        let target = self.type_in(node, Field::Type);
        self.out.add(Expr::Instance(target))
    }
}
