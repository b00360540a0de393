//! Query expressions: `from order in orders select order.Total`.

use crowfly_facts::{Expr, ExprId};

use super::grammar::{Field, Node, Syntax};
use super::lower::Lowering;
use crate::kit::{Expected, FrontEnd};

impl<'t> Lowering<'t> {
    pub(super) fn query(&mut self, node: Node<'t>) -> ExprId {
        self.in_block(None, |this| {
            let (mut source, mut selected) = (None, ExprId::UNKNOWN);
            for clause in node.children() {
                match clause.kind() {
                    Syntax::FromClause | Syntax::JoinClause => {
                        source = source.or(Some(this.range_variable(clause)))
                    }
                    Syntax::LetClause => {
                        let value = this.clause_values(clause).pop();
                        clause.fields(Field::Name).for_each(|name| _ = this.local(name, None, value));
                    }
                    Syntax::SelectClause => selected = this.operand(clause, Expected::Anything),
                    Syntax::GroupClause => {
                        let values = this.clause_values(clause);
                        selected = this.operate("Group", &values);
                    }
                    // The name after `into`.
                    Syntax::Identifier => _ = this.local(clause, None, Some(selected)),
                    _ => this.children(clause),
                }
            }
            this.operate("Query", &[source.unwrap_or(ExprId::UNKNOWN), selected])
        })
    }

    fn clause_values(&mut self, clause: Node<'t>) -> Vec<ExprId> {
        clause
            .children()
            .filter(|it| it.role().is_none())
            .map(|it| self.expression(it, Expected::Anything))
            .collect()
    }

    /// Defines the variable of a `from` or `join`, and gives the sequence that it runs over.
    fn range_variable(&mut self, clause: Node<'t>) -> ExprId {
        let declared = self.declared_type(clause);
        let mut rest = clause.children().filter(|it| it.role().is_none());
        let source = rest.next().map_or(ExprId::UNKNOWN, |it| self.expression(it, Expected::Anything));
        let element = match declared {
            Some(declared) => self.out.add(Expr::Instance(declared)),
            None => self.element_of(clause, source),
        };
        clause.fields(Field::Name).for_each(|name| _ = self.local(name, None, Some(element)));
        for part in rest {
            match part.field(Field::Name).filter(|_| part.kind() == Syntax::JoinIntoClause) {
                Some(name) => {
                    let matches = self.operate("Sequence", &[element]);
                    self.local(name, None, Some(matches));
                }
                None => self.visit(part),
            }
        }
        source
    }
}
