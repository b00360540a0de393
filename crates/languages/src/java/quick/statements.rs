//! Statements, and switches with their patterns.

use super::{Parsed, Parser};
use crate::java::grammar::{Field, Syntax};

impl Parser<'_> {
    pub(super) fn block(&mut self) -> Parsed {
        self.braced(Syntax::Block, Self::statement)
    }

    pub(super) fn statement(&mut self) -> Parsed {
        let keyword = self.text(0);
        let after = |it: &mut Self, kind, read: fn(&mut Self) -> Parsed| it.clause(keyword, kind, read);
        let ended = |it: &mut Self| it.expression().and_then(|()| it.expect(";"));
        match keyword {
            ";" => self.expect(";"),
            "{" => self.block(),
            "if" => after(self, Syntax::IfStatement, Self::conditional),
            "while" => after(self, Syntax::WhileStatement, |it| it.condition().and_then(|()| it.body())),
            "do" => after(self, Syntax::Other, |it| {
                it.body()?;
                it.expect("while")?;
                it.condition()?;
                it.expect(";")
            }),
            "for" => self.for_statement(),
            "try" => self.try_statement(),
            // What follows may also go on with it as an expression.
            "switch" => self.switch().filter(|()| !matches!(self.text(0), ";" | "+" | "-" | "<")),
            "return" if self.text(1) == ";" => after(self, Syntax::ReturnStatement, |it| it.expect(";")),
            "return" => after(self, Syntax::ReturnStatement, ended),
            "throw" => after(self, Syntax::ThrowStatement, ended),
            "break" => after(self, Syntax::BreakStatement, Self::label),
            "continue" => after(self, Syntax::ContinueStatement, Self::label),
            "yield" if matches!(self.text(1), "(" | "+" | "-" | "++" | "--") => None,
            "yield" => after(self, Syntax::YieldStatement, ended),
            "assert" => after(self, Syntax::Other, |it| {
                it.expression()?;
                if it.eat(":") {
                    it.expression()?;
                }
                it.expect(";")
            }),
            "synchronized" => after(self, Syntax::Other, |it| {
                it.parenthesized().and_then(|()| it.field(Field::Body, Self::block))
            }),
            _ if self.text(1) == ":" => self.node(Syntax::LabeledStatement, |it| {
                it.identifier()?;
                it.expect(":")?;
                it.statement()
            }),
            _ => self.declaration_or_expression(),
        }
    }

    fn declaration_or_expression(&mut self) -> Parsed {
        let mark = self.mark();
        if self.attempt(Self::before_name) {
            return self.declarators(mark, Syntax::LocalVariableDeclaration);
        }
        self.modifiers()?;
        if self.next > mark.token || self.at_type_declaration() {
            self.type_declaration(mark)
        } else {
            self.expression_statement()
        }
    }

    fn expression_statement(&mut self) -> Parsed {
        self.node(Syntax::ExpressionStatement, |it| it.expression().and_then(|()| it.expect(";")))
    }

    /// The modifiers and the type of a variable.
    fn before_name(&mut self) -> Parsed {
        self.modifiers()?;
        self.field(Field::Type, Self::unannotated_type).filter(|()| self.is_name(0))
    }

    fn label(&mut self) -> Parsed {
        if self.is_name(0) {
            self.identifier()?;
        }
        self.expect(";")
    }

    fn body(&mut self) -> Parsed {
        self.inner(Field::Body)
    }

    fn condition(&mut self) -> Parsed {
        self.field(Field::Condition, Self::parenthesized)
    }

    /// An empty statement is no node, and so fills no field.
    fn inner(&mut self, field: Field) -> Parsed {
        if self.eat(";") { Some(()) } else { self.field(field, Self::statement) }
    }

    fn conditional(&mut self) -> Parsed {
        self.condition()?;
        self.inner(Field::Consequence)?;
        if self.eat("else") { self.inner(Field::Alternative) } else { Some(()) }
    }

    fn for_statement(&mut self) -> Parsed {
        let mark = self.mark();
        self.expect("for")?;
        self.expect("(")?;
        let start = self.mark();
        if self.attempt(Self::before_name) {
            if self.attempt(|it| it.declared_name().and_then(|()| it.expect(":"))) {
                self.field(Field::Value, Self::expression)?;
                self.expect(")")?;
                self.body()?;
                return self.close(mark, Syntax::EnhancedForStatement);
            }
            self.declarators(start, Syntax::LocalVariableDeclaration)?;
        } else {
            self.expressions_until(";")?;
        }
        if !self.at(";") {
            self.field(Field::Condition, Self::expression)?;
        }
        self.expect(";")?;
        self.expressions_until(")")?;
        self.body()?;
        self.close(mark, Syntax::ForStatement)
    }

    fn expressions_until(&mut self, end: &str) -> Parsed {
        if !self.at(end) {
            self.separated(",", Self::expression)?;
        }
        self.expect(end)
    }

    fn try_statement(&mut self) -> Parsed {
        let mark = self.mark();
        self.expect("try")?;
        let has_resources = self.at("(");
        self.clause("(", Syntax::Other, |it| {
            loop {
                it.node(Syntax::Resource, Self::resource)?;
                if !it.eat(";") || it.at(")") {
                    return it.expect(")");
                }
            }
        })?;
        self.field(Field::Body, Self::block)?;
        (has_resources || matches!(self.text(0), "catch" | "finally")).then_some(())?;
        while self.at("catch") {
            self.clause("catch", Syntax::CatchClause, Self::catch)?;
        }
        self.clause("finally", Syntax::Other, Self::block)?;
        self.close(mark, if has_resources { Syntax::TryWithResourcesStatement } else { Syntax::Other })
    }

    fn resource(&mut self) -> Parsed {
        if !self.attempt(Self::before_name) {
            return self.expression().filter(|()| self.has_read(&[Syntax::Identifier, Syntax::FieldAccess]));
        }
        self.declared_name()?;
        self.expect("=")?;
        self.field(Field::Value, Self::expression)
    }

    fn catch(&mut self) -> Parsed {
        self.expect("(")?;
        self.node(Syntax::CatchFormalParameter, |it| {
            it.modifiers()?;
            it.node(Syntax::CatchType, |it| it.separated("|", Self::any_type))?;
            it.declared_name()
        })?;
        self.expect(")")?;
        self.field(Field::Body, Self::block)
    }

    pub(super) fn switch(&mut self) -> Parsed {
        self.clause("switch", Syntax::SwitchExpression, |it| {
            it.condition()?;
            let mut has_rules = None;
            it.field(Field::Body, |it| it.braced(Syntax::Other, |it| it.case(&mut has_rules)))
        })
    }

    /// A rule, or some labels with their statements. One switch has only one sort.
    fn case(&mut self, has_rules: &mut Option<bool>) -> Parsed {
        let mark = self.mark();
        self.node(Syntax::SwitchLabel, Self::switch_label)?;
        if *has_rules.get_or_insert(self.at("->")) {
            self.expect("->")?;
            match self.text(0) {
                "{" | "throw" => self.statement()?,
                _ => self.expression_statement()?,
            }
            return self.close(mark, Syntax::SwitchRule);
        }
        self.expect(":")?;
        while !matches!(self.text(0), "case" | "default" | "}") {
            self.statement()?;
        }
        self.close(mark, Syntax::Other)
    }

    fn switch_label(&mut self) -> Parsed {
        if self.at("default") {
            return self.sign(Syntax::Default, 1);
        }
        self.expect("case")?;
        let type_pattern = |it: &mut Self| it.node(Syntax::TypePattern, Self::typed_name);
        if !self.attempt(|it| it.node(Syntax::Other, type_pattern)) {
            // A call is no constant, so it is the pattern of a record.
            return self
                .separated(",", |it| it.binary(0).filter(|()| !it.has_read(&[Syntax::MethodInvocation])));
        }
        self.clause("when", Syntax::Other, |it| it.binary(0))
    }

    fn typed_name(&mut self) -> Parsed {
        self.modifiers()?;
        self.unannotated_type()?;
        (!self.at("when")).then(|| self.identifier())?
    }
}
