//! Statements.

use super::expressions::{Place, predeclared};
use super::{Mark, Parsed, Parser};
use crate::go::grammar::{Field, Syntax};

/// What a simple statement has turned out to be.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Simple {
    /// One expression, which is not yet a statement.
    Expression,
    Statement,
    /// An assignment of `range`.
    Range,
}

fn is_assignment(operator: &str) -> bool {
    matches!(
        operator,
        "=" | ":=" | "+=" | "-=" | "*=" | "/=" | "%=" | "&=" | "|=" | "^=" | "<<=" | ">>=" | "&^="
    )
}

impl<'t> Parser<'t> {
    pub(super) fn block(&mut self) -> Parsed {
        self.node(Syntax::Block, |it| {
            it.expect("{")?;
            it.statements()?;
            it.expect("}")
        })
    }

    fn at_end_of_statements(&self) -> bool {
        matches!(self.text(0), "}" | "case" | "default")
    }

    fn statements(&mut self) -> Parsed {
        if self.at_end_of_statements() {
            return Some(());
        }
        self.node(Syntax::Other, |it| {
            while !it.at_end_of_statements() {
                it.statement()?;
                it.terminator().or(it.at_end_of_statements().then_some(()))?;
            }
            Some(())
        })
    }

    fn statement(&mut self) -> Parsed {
        let keyword = self.text(0);
        match keyword {
            "const" | "var" | "type" => self.declaration(),
            "{" => self.block(),
            "if" => self.conditional(),
            "for" => self.for_statement(),
            "switch" => self.switch(),
            "return" | "go" | "defer" | "break" | "continue" | "goto" | "fallthrough" | "select" => self
                .node(Syntax::Other, |it| {
                    it.next += 1;
                    let is_bare = matches!(it.text(0), "\n" | ";" | "}");
                    match keyword {
                        "return" | "break" | "continue" | "fallthrough" if is_bare => Some(()),
                        "return" => it.expressions(),
                        "go" | "defer" => it.expression(),
                        "select" => it.cases(Syntax::CommunicationCase, Self::communication),
                        "fallthrough" => None,
                        _ => it.word(Syntax::LabelName),
                    }
                }),
            _ if self.text(1) == ":" && predeclared(keyword).is_none() => self.node(Syntax::Other, |it| {
                it.field(Field::Label, |it| it.word(Syntax::LabelName))?;
                it.next += 1;
                // Only the last label may lack a statement.
                if it.at("}") {
                    Some(())
                } else {
                    it.statement().filter(|()| it.tokens[it.next - 1].text != ":")
                }
            }),
            _ => self.simple_statement(Place::Elsewhere),
        }
    }

    fn simple_statement(&mut self, place: Place) -> Parsed {
        let mark = self.mark();
        let simple = self.simple(place)?;
        self.as_statement(mark, simple)
    }

    fn as_statement(&mut self, mark: Mark, simple: Simple) -> Parsed {
        match simple {
            Simple::Expression => self.close(mark, Syntax::Other),
            Simple::Statement => Some(()),
            Simple::Range => None,
        }
    }

    fn simple(&mut self, place: Place) -> Option<Simple> {
        let mark = self.mark();
        self.expression_in(place)?;
        let kind = match self.text(0) {
            "++" => self.expect("++").map(|()| Syntax::IncStatement)?,
            "--" => self.expect("--").map(|()| Syntax::DecStatement)?,
            "<-" => self.sent(place)?,
            next if next == "," || is_assignment(next) => {
                let operator = self.assigned(mark, place)?;
                if matches!(operator, "=" | ":=") && self.at("range") {
                    return self.range(mark).map(|()| Simple::Range);
                }
                self.field(Field::Right, |it| it.expressions_in(place))?;
                if operator == ":=" { Syntax::ShortVarDeclaration } else { Syntax::AssignmentStatement }
            }
            _ => return Some(Simple::Expression),
        };
        self.close(mark, kind).map(|()| Simple::Statement)
    }

    /// The rest of a send, after its channel.
    fn sent(&mut self, place: Place) -> Option<Syntax> {
        self.expect("<-")?;
        self.field(Field::Value, |it| it.expression_in(place)).map(|()| Syntax::Other)
    }

    /// The rest of what is assigned to, after its first expression, and the operator.
    fn assigned(&mut self, mark: Mark, place: Place) -> Option<&'t str> {
        while self.eat(",") {
            self.expression_in(place)?;
        }
        self.close(mark, Syntax::ExpressionList)?;
        self.fill(Field::Left)?;
        let operator = Some(self.text(0)).filter(|it| is_assignment(it))?;
        self.expect(operator).map(|()| operator)
    }

    fn range(&mut self, mark: Mark) -> Parsed {
        self.next += 1;
        self.field(Field::Right, |it| it.expression_in(Place::Header))?;
        self.close(mark, Syntax::RangeClause)
    }

    fn conditional(&mut self) -> Parsed {
        self.node(Syntax::IfStatement, |it| {
            it.next += 1;
            let mark = it.mark();
            let first = it.simple(Place::Header)?;
            if first != Simple::Expression || it.at(";") {
                it.as_statement(mark, first)?;
                it.fill(Field::Initializer)?;
                it.expect(";")?;
                it.expression_in(Place::Header)?;
            }
            it.block()?;
            match it.eat("else") {
                true if it.at("if") => it.conditional(),
                true => it.block(),
                false => Some(()),
            }
        })
    }

    fn for_statement(&mut self) -> Parsed {
        self.node(Syntax::ForStatement, |it| {
            it.next += 1;
            let mark = it.mark();
            match it.text(0) {
                "{" => {}
                "range" => it.range(mark)?,
                ";" => it.steps(mark)?,
                _ => match it.simple(Place::Header)? {
                    Simple::Range | Simple::Expression if it.at("{") => {}
                    first => {
                        it.as_statement(mark, first)?;
                        it.fill(Field::Initializer)?;
                        it.steps(mark)?;
                    }
                },
            }
            it.field(Field::Body, Self::block)
        })
    }

    /// The rest of a loop's three parts, after the first.
    fn steps(&mut self, mark: Mark) -> Parsed {
        self.expect(";")?;
        if !self.at(";") {
            self.expression_in(Place::Header)?;
        }
        self.expect(";")?;
        if !self.at("{") {
            self.simple_statement(Place::Header)?;
        }
        self.close(mark, Syntax::Other)
    }

    fn switch(&mut self) -> Parsed {
        let mark = self.mark();
        self.next += 1;
        self.attempt(|it| {
            it.field(Field::Initializer, |it| it.simple_statement(Place::Header))?;
            it.expect(";")
        });
        let has_alias = self.text(1) == ":=";
        if has_alias {
            self.field(Field::Alias, Self::expressions)?;
            self.expect(":=")?;
        }
        if has_alias || !self.at("{") {
            self.field(Field::Value, |it| it.expression_in(Place::Header))?;
        }
        if !has_alias && self.at("{") {
            self.cases(Syntax::ExpressionCase, |it| it.field(Field::Value, Self::expressions))?;
            return self.close(mark, Syntax::ExpressionSwitchStatement);
        }
        [".", "(", "type", ")"].into_iter().try_for_each(|it| self.expect(it))?;
        self.cases(Syntax::Other, |it| it.separated(",", Self::typed))?;
        self.close(mark, Syntax::TypeSwitchStatement)
    }

    fn cases(&mut self, kind: Syntax, head: impl Fn(&mut Self) -> Parsed) -> Parsed {
        self.expect("{")?;
        while !self.eat("}") {
            self.node(if self.at("default") { Syntax::DefaultCase } else { kind }, |it| {
                if !it.eat("default") {
                    it.expect("case")?;
                    head(it)?;
                }
                it.expect(":")?;
                it.statements()
            })?;
        }
        Some(())
    }

    fn communication(&mut self) -> Parsed {
        let mark = self.mark();
        self.expression()?;
        if self.at("<-") {
            let kind = self.sent(Place::Elsewhere)?;
            return self.close(mark, kind);
        }
        if !self.at(":") {
            self.assigned(mark, Place::Elsewhere).filter(|&it| matches!(it, "=" | ":="))?;
            self.expression()?;
        }
        self.fill(Field::Right)?;
        self.close(mark, Syntax::ReceiveStatement)
    }
}
