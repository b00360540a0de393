//! The value of each kind of node. In Ruby every statement has one.

use crowfly_facts::{Expr, ExprId};
use ruby_prism::{self as prism, Node, NodeList, StatementsNode, Visit};

use super::lowering::Lowering;
use crate::limits::{MAX_LEVELS, Refusal, refuse};
use crate::syntax::deeper;

/// How many items of an array say what it holds.
const MAX_TYPED_ITEMS: usize = 16;

/// Returns what the first arm gives whose cast takes the node.
macro_rules! dispatch {
    ($node:ident, $it:ident: $($($cast:ident)|+ => $value:expr,)*) => {
        $($(if let Some($it) = $node.$cast() {
            return $value;
        })+)*
    };
}
pub(super) use dispatch;

/// Lowers each child of a node that only holds others.
struct Children<'l, 't>(&'l mut Lowering<'t>);

impl<'n> Visit<'n> for Children<'_, '_> {
    fn visit(&mut self, node: &Node<'n>) {
        self.0.expression(node);
    }
}

impl Lowering<'_> {
    pub(super) fn expression(&mut self, node: &Node<'_>) -> ExprId {
        self.nested(|this| {
            let value = this.common(node).or_else(|| this.variable(node)).or_else(|| this.control(node));
            value.or_else(|| this.declaration(node)).unwrap_or_else(|| this.literal(node))
        })
    }

    /// Runs one level of a recursion over the syntax.
    pub(super) fn nested<T>(&mut self, step: impl FnOnce(&mut Self) -> T) -> T {
        if self.depth >= MAX_LEVELS {
            refuse(Refusal::TooDeep);
        }
        self.depth += 1;
        let result = deeper(|| step(self));
        self.depth -= 1;
        result
    }

    pub(super) fn optional(&mut self, node: Option<Node<'_>>) -> ExprId {
        node.map_or(ExprId::NULL, |it| self.expression(&it))
    }

    pub(super) fn statements(&mut self, statements: Option<StatementsNode<'_>>) -> ExprId {
        statements.map_or(ExprId::NULL, |it| self.last_of(&it.body()))
    }

    pub(super) fn last_of(&mut self, nodes: &NodeList<'_>) -> ExprId {
        nodes.iter().fold(ExprId::NULL, |_, it| self.expression(&it))
    }

    fn common(&mut self, node: &Node<'_>) -> Option<ExprId> {
        dispatch! { node, it:
            as_call_node => Some(self.call(&it)),
            as_statements_node => Some(self.last_of(&it.body())),
            as_parentheses_node => Some(self.optional(it.body())),
            as_implicit_node => Some(self.expression(&it.value())),
            as_shareable_constant_node => Some(self.expression(&it.write())),
            as_lambda_node => Some(self.lambda(&it)),
            as_yield_node => Some(self.yielded(it.arguments())),
            as_super_node => Some(self.super_call(&it.location(), it.arguments(), it.block())),
            as_forwarding_super_node =>
                Some(self.super_call(&it.location(), None, it.block().map(|it| it.as_node()))),
        }
        matches!(node, Node::SelfNode { .. }).then_some(self.context.this)
    }

    fn literal(&mut self, node: &Node<'_>) -> ExprId {
        if let Some(array) = node.as_array_node() {
            return self.array(&array.elements());
        }
        self.children(node);
        match node {
            Node::NilNode { .. } => ExprId::NULL,
            Node::StringNode { .. } | Node::InterpolatedStringNode { .. } => self.out.primitive("String"),
            Node::SymbolNode { .. } | Node::InterpolatedSymbolNode { .. } => self.out.primitive("Symbol"),
            Node::IntegerNode { .. } => self.out.primitive("Integer"),
            Node::FloatNode { .. } => self.out.primitive("Float"),
            Node::TrueNode { .. } | Node::FalseNode { .. } => self.out.primitive("TrueClass"),
            Node::RangeNode { .. } => self.out.primitive("Range"),
            Node::RegularExpressionNode { .. } | Node::InterpolatedRegularExpressionNode { .. } => {
                self.out.primitive("Regexp")
            }
            Node::HashNode { .. } | Node::KeywordHashNode { .. } => self.hash(),
            _ => ExprId::UNKNOWN,
        }
    }

    fn array(&mut self, items: &NodeList<'_>) -> ExprId {
        let mut values = Vec::from_iter(items.iter().map(|it| self.expression(&it)));
        values.truncate(MAX_TYPED_ITEMS);
        // Anything may be put in later.
        let item = self.out.union(values.into_iter().chain([ExprId::UNKNOWN]));
        self.array_of(item)
    }

    pub(super) fn array_of(&mut self, item: ExprId) -> ExprId {
        let item = self.out.add(Expr::TypeOf(item));
        self.instance_of("Array", &[item])
    }

    pub(super) fn hash(&mut self) -> ExprId {
        self.instance_of("Hash", &[ExprId::UNKNOWN; 2])
    }

    fn instance_of(&mut self, class: &str, arguments: &[ExprId]) -> ExprId {
        let class = self.out.builtin(class);
        let applied = self.out.apply(class, arguments);
        self.out.add(Expr::Instance(applied))
    }

    fn children(&mut self, node: &Node<'_>) {
        macro_rules! visit {
            ($($cast:ident $visit:ident)*) => {
                dispatch! { node, it: $($cast => prism::$visit(&mut Children(self), &it),)* }
            };
        }
        visit! {
            as_alias_global_variable_node visit_alias_global_variable_node
            as_alternation_pattern_node visit_alternation_pattern_node
            as_arguments_node visit_arguments_node
            as_array_pattern_node visit_array_pattern_node
            as_assoc_splat_node visit_assoc_splat_node
            as_block_argument_node visit_block_argument_node
            as_defined_node visit_defined_node
            as_embedded_statements_node visit_embedded_statements_node
            as_embedded_variable_node visit_embedded_variable_node
            as_error_recovery_node visit_error_recovery_node
            as_find_pattern_node visit_find_pattern_node
            as_flip_flop_node visit_flip_flop_node
            as_hash_node visit_hash_node
            as_hash_pattern_node visit_hash_pattern_node
            as_index_target_node visit_index_target_node
            as_interpolated_match_last_line_node visit_interpolated_match_last_line_node
            as_interpolated_regular_expression_node visit_interpolated_regular_expression_node
            as_interpolated_string_node visit_interpolated_string_node
            as_interpolated_symbol_node visit_interpolated_symbol_node
            as_interpolated_x_string_node visit_interpolated_x_string_node
            as_keyword_hash_node visit_keyword_hash_node
            as_match_predicate_node visit_match_predicate_node
            as_match_required_node visit_match_required_node
            as_match_write_node visit_match_write_node
            as_pinned_expression_node visit_pinned_expression_node
            as_pinned_variable_node visit_pinned_variable_node
            as_post_execution_node visit_post_execution_node
            as_pre_execution_node visit_pre_execution_node
            as_range_node visit_range_node
            as_splat_node visit_splat_node
        }
        if let Some(entry) = node.as_assoc_node() {
            self.entry(&entry);
        }
    }
}
