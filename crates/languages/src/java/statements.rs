//! Statements, local variables and patterns.

use crowfly_facts::{DefId, Expr, ExprId, Flags, Kind, Namespaces, Role};

use super::grammar::{Field, Node, Syntax};
use super::lower::Lowering;
use super::types::is_inferred;
use crate::kit::{Expected, FrontEnd};
use crate::syntax::deeper;

impl<'t> Lowering<'t> {
    pub(super) fn statement(&mut self, node: Node<'t>) {
        match node.kind() {
            Syntax::Block | Syntax::ConstructorBody | Syntax::ForStatement | Syntax::CatchClause => {
                self.in_block(None, |this| this.children(node))
            }
            Syntax::TryWithResourcesStatement => self.try_with_resources(node),
            Syntax::LocalVariableDeclaration => self.local_variables(node),
            Syntax::Resource if node.field(Field::Name).is_some() => self.local_variables(node),
            Syntax::CatchFormalParameter => self.caught(node),
            Syntax::EnhancedForStatement => self.for_each(node),
            Syntax::IfStatement | Syntax::WhileStatement => self.conditional(node),
            Syntax::TypePattern | Syntax::RecordPattern | Syntax::RecordPatternComponent => {
                self.pattern(node)
            }
            Syntax::ExplicitConstructorInvocation => self.constructor_call(node),
            Syntax::ReturnStatement => {
                let value = node.first().map(|value| self.expression(value, self.returns.expected));
                self.returns.values.extend(value);
            }
            Syntax::YieldStatement => self.yielded(node),
            Syntax::LabeledStatement => self.in_block(None, |this| {
                for child in node.children() {
                    match child.kind() {
                        Syntax::Identifier => _ = this.define(child, Kind::Variable, Namespaces::LABEL),
                        _ => this.visit(child),
                    }
                }
            }),
            Syntax::BreakStatement | Syntax::ContinueStatement => {
                if let Some(label) = node.first() {
                    self.name(label, Namespaces::LABEL, Role::Read);
                }
            }
            _ => _ = self.expression(node, Expected::Nothing),
        }
    }

    fn local(&mut self, name: Node<'t>, declared: Option<ExprId>) -> DefId {
        let id = self.define(name, Kind::Variable, Namespaces::VALUE);
        self.out[id].declared = declared;
        self.out[id].flags = Flags::SHADOWS;
        self.out.visible_from_here(id);
        id
    }

    /// The type that a declaration writes, unless it leaves it to inference.
    fn written_type(&mut self, node: Node<'t>) -> Option<ExprId> {
        self.annotations(node);
        let written = node.field(Field::Type).filter(|&written| !is_inferred(written))?;
        Some(self.type_expression(written, Role::Type))
    }

    fn local_variables(&mut self, node: Node<'t>) {
        let written = self.written_type(node);
        let resource = Some(node).filter(|node| node.kind() == Syntax::Resource);
        for declarator in node.fields(Field::Declarator).chain(resource) {
            let Some(name) = declarator.field(Field::Name) else { continue };
            let declared = written.map(|written| self.with_dimensions(written, declarator));
            let id = self.local(name, declared);
            declarator.fields(Field::Value).for_each(|value| self.record_initialiser(id, value));
            let Some(value) = declarator.field(Field::Value) else { continue };
            match declared {
                Some(declared) if needs_target_type(value) || !may_be_inferred(node) => {
                    self.initialiser(value, declared)
                }
                _ => self.out[id].value = Some(self.expression(value, Expected::Anything)),
            }
        }
    }

    /// Resources are visible in the body, but not in `catch` or `finally`.
    fn try_with_resources(&mut self, node: Node<'t>) {
        let outer = self.out.scope;
        self.in_block(None, |this| {
            for child in node.children() {
                this.visit(child);
                if child.role() == Some(Field::Body) {
                    this.out.scope = outer;
                }
            }
        });
    }

    fn caught(&mut self, node: Node<'t>) {
        self.annotations(node);
        let types = node.child(Syntax::CatchType).map(|it| self.types(it, Role::Type)).unwrap_or_default();
        let declared = self.out.union(types);
        if let Some(name) = node.field(Field::Name) {
            self.local(name, Some(declared));
        }
    }

    fn for_each(&mut self, node: Node<'t>) {
        let declared = self.written_type(node).map(|written| self.with_dimensions(written, node));
        let items = self.expression_in(node, Field::Value, Expected::Anything);
        self.in_block(None, |this| {
            if let Some(name) = node.field(Field::Name) {
                let id = this.local(name, declared);
                if declared.is_none() || may_be_inferred(node) {
                    let iterator = this.out.call_member(items, "iterator", &[]);
                    this.out[id].value = Some(this.out.call_member(iterator, "next", &[]));
                }
            }
            node.fields(Field::Body).for_each(|body| this.visit(body));
        });
    }

    /// A pattern's variables end with the branch that it guards, unless it is negated: then they
    /// live on in the block around it.
    fn conditional(&mut self, node: Node<'t>) {
        if !node.field(Field::Condition).is_some_and(binds_when_true) {
            return self.children(node);
        }
        let is_else = |child: &Node<'t>| child.role() == Some(Field::Alternative);
        self.in_block(None, |this| {
            node.children().filter(|it| !is_else(it)).for_each(|child| this.visit(child))
        });
        node.children().filter(is_else).for_each(|child| self.visit(child));
    }

    pub(super) fn instance_test(&mut self, node: Node<'t>) {
        self.expression_in(node, Field::Left, Expected::Nothing);
        self.annotations(node);
        node.fields(Field::Pattern).for_each(|pattern| self.pattern(pattern));
        let tested = self.type_in(node, Field::Right);
        if let Some(name) = node.field(Field::Name) {
            self.local(name, Some(tested));
        }
    }

    fn pattern(&mut self, node: Node<'t>) {
        self.pattern_of(node, None);
    }

    /// `component` is the record type around the pattern and the pattern's position in it.
    fn pattern_of(&mut self, node: Node<'t>, component: Option<(ExprId, u16)>) {
        self.annotations(node);
        let mut parts = node.children().filter(|it| it.kind() != Syntax::Modifiers);
        let Some(written) = parts.next() else { return };
        let declared = (!is_inferred(written)).then(|| self.type_expression(written, Role::Type));
        let Some(rest) = parts.next() else { return };
        if node.kind() == Syntax::RecordPattern {
            for (part, index) in rest.children().zip(0..=u16::MAX) {
                deeper(|| self.pattern_of(part, declared.map(|record| (record, index))));
            }
            return;
        }
        let id = self.local(rest, declared);
        if let (None, Some((function, index))) = (declared, component) {
            self.out[id].value = Some(self.out.add(Expr::ParameterType { function, index }));
        }
    }

    pub(super) fn switch(&mut self, node: Node<'t>, expected: Expected) -> ExprId {
        let subject = self.expression_in(node, Field::Condition, Expected::Anything);
        let arms = |this: &mut Self| {
            for arm in node.fields(Field::Body).flat_map(Node::children) {
                match arm.kind() {
                    Syntax::SwitchRule => this.in_block(None, |this| this.switch_arm(arm, subject)),
                    _ => this.switch_arm(arm, subject),
                }
            }
        };
        let mut values =
            self.with_results(|this| &mut this.yields, expected, |this| this.in_block(None, arms));
        if expected == Expected::Nothing {
            // A `yield` within a switch statement belongs to the switch expression around it.
            self.yields.values.append(&mut values);
        }
        if expected.reads_value() { self.out.union(values) } else { ExprId::UNKNOWN }
    }

    fn switch_arm(&mut self, arm: Node<'t>, subject: ExprId) {
        for child in arm.children() {
            match child.kind() {
                Syntax::SwitchLabel => child.children().for_each(|label| self.switch_label(label, subject)),
                Syntax::ExpressionStatement
                    if arm.kind() == Syntax::SwitchRule && self.yields.expected != Expected::Nothing =>
                {
                    self.yielded(child);
                }
                _ => self.visit(child),
            }
        }
    }

    /// A bare label is a constant of the subject's enum before it is anything else.
    fn switch_label(&mut self, label: Node<'t>, subject: ExprId) {
        if label.kind() != Syntax::Identifier {
            return self.visit(label);
        }
        self.in_block(None, |this| {
            this.out.glob(this.out.scope, subject);
            this.name(label, Namespaces::VALUE, Role::Read);
        });
    }

    fn yielded(&mut self, statement: Node<'t>) {
        let value = statement.first().map(|value| self.expression(value, self.yields.expected));
        self.yields.values.extend(value);
    }
}

fn binds_when_true(condition: Node<'_>) -> bool {
    deeper(|| match condition.kind() {
        Syntax::InstanceofExpression => {
            condition.field(Field::Name).is_some() || condition.has(Syntax::RecordPattern)
        }
        Syntax::ParenthesizedExpression => condition.children().any(binds_when_true),
        Syntax::BinaryExpression => condition.has(Syntax::And) && condition.children().any(binds_when_true),
        _ => false,
    })
}

/// Whether a local's type is named in lower case, as `var` is. An annotation processor may then infer it,
/// so the local keeps its value beside its type, and a framework can drop the type.
fn may_be_inferred(declaration: Node<'_>) -> bool {
    declaration.field(Field::Type).is_some_and(|written| {
        let word = written.text().rsplit('.').next().unwrap_or_default();
        matches!(written.kind(), Syntax::TypeIdentifier | Syntax::ScopedTypeIdentifier)
            && word.bytes().all(|it| it.is_ascii_lowercase())
    })
}

/// Whether a value has no type of its own to infer.
fn needs_target_type(value: Node<'_>) -> bool {
    matches!(value.kind(), Syntax::ArrayInitializer | Syntax::LambdaExpression | Syntax::MethodReference)
}
