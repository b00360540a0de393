//! Blocks, and the expressions that have blocks.

use super::declarations::Level;
use super::parser::Parser;
use super::tokens::TokenKind;
use super::tree::Syntax;

impl Parser<'_> {
    /// Reads items up to the end of the block.
    pub(super) fn sequence(&mut self, item: impl Fn(&mut Self)) {
        while !self.at_end() {
            let start = self.position;
            if !self.eat(";") {
                item(self);
            }
            if self.position == start {
                self.skip();
            }
        }
    }

    pub(super) fn statement(&mut self) {
        if !self.declaration(Level::Local) {
            self.expression();
            if !(self.token().starts_line || self.at_end() || self.at(";")) {
                self.error();
            }
        }
    }

    pub(super) fn block(&mut self) {
        self.node(Syntax::Block, |it| it.bracketed("{", |it| it.sequence(Self::statement)));
    }

    pub(super) fn lambda(&mut self) {
        let has_arrow = self.has_arrow();
        let inside = |this: &mut Self| {
            if has_arrow {
                this.node(Syntax::Parameters, |this| {
                    while !this.at("->") {
                        this.parameter();
                        if !this.eat(",") {
                            break;
                        }
                    }
                    this.expect("->");
                });
            }
            this.node(Syntax::Block, |it| it.sequence(Self::statement));
        };
        self.node(Syntax::Lambda, |it| it.bracketed("{", inside));
    }

    /// Whether parameters follow the next token, a brace. No statement starts as they do.
    fn has_arrow(&self) -> bool {
        let first = self.after_annotations(self.position + 1);
        let is_variable = self.is_name(first) || matches!(self.text_at(first), "(" | "[");
        self.text_at(first) == "->"
            || is_variable && matches!(self.text_at(self.after(first)), "," | ":" | "->")
    }

    /// What a condition or a loop governs.
    fn governed(&mut self) {
        match self.peek(0) {
            "{" if !self.has_arrow() => self.block(),
            ";" | "else" => self.node(Syntax::Block, |_| {}),
            _ if self.declaration(Level::Local) => {}
            _ => self.expression(),
        }
    }

    fn condition(&mut self) {
        if self.at("(") { self.bracketed("(", Self::expression) } else { self.missing() }
    }

    pub(super) fn if_expression(&mut self) {
        self.advance();
        self.condition();
        self.governed();
        let keyword = self.position + usize::from(self.at(";"));
        if self.text_at(keyword) == "else" && self.text_at(keyword + 1) != "->" {
            self.position = keyword + 1;
            self.governed();
        }
    }

    pub(super) fn when(&mut self) {
        self.advance();
        if self.at("(") {
            self.bracketed("(", |this| {
                if !this.declaration(Level::Local) {
                    this.expression();
                }
            });
        }
        self.bracketed("{", |it| it.sequence(|it| it.node(Syntax::Branch, Self::branch)));
    }

    fn branch(&mut self) {
        while !self.eat("else") && !self.at("->") {
            self.branch_condition();
            if !self.eat(",") {
                break;
            }
        }
        if self.eat("if") {
            self.node(Syntax::Guard, Self::expression);
        }
        self.expect("->");
        self.governed();
    }

    fn branch_condition(&mut self) {
        let mark = self.mark();
        let is_negated = self.at_pair("!", "is") || self.at_pair("!", "in");
        let kind = match self.peek(usize::from(is_negated)) {
            "is" => Syntax::Is,
            "in" => Syntax::Binary,
            _ => return self.expression(),
        };
        self.node(Syntax::Missing, |_| {});
        self.node(Syntax::Keyword, |it| it.position += 1 + usize::from(is_negated));
        if kind == Syntax::Is {
            self.type_reference()
        } else {
            self.expression()
        }
        self.finish(mark, kind);
    }

    pub(super) fn try_expression(&mut self) {
        self.advance();
        self.block();
        while self.at("catch") && self.peek(1) == "(" {
            self.node(Syntax::Catch, |this| {
                this.advance();
                this.parameters();
                this.block();
            });
        }
        if self.eat("finally") {
            self.node(Syntax::Finally, Self::block);
        }
    }

    pub(super) fn for_loop(&mut self) {
        self.advance();
        self.bracketed("(", |this| {
            this.parameter();
            if this.at("in") {
                this.take(Syntax::Keyword)
            } else {
                this.missing()
            }
            this.expression();
        });
        self.governed();
    }

    pub(super) fn while_loop(&mut self) {
        self.advance();
        self.condition();
        self.governed();
    }

    pub(super) fn do_while_loop(&mut self) {
        self.advance();
        self.governed();
        self.expect("while");
        self.condition();
    }

    pub(super) fn jump(&mut self) {
        let takes_value = matches!(self.peek(0), "return" | "throw");
        let is_throw = self.at("throw");
        self.take(Syntax::Keyword);
        self.label();
        let ends = matches!(self.peek(0), ")" | "]" | "}" | "," | ";" | "else" | "->")
            || self.token().starts_line && !is_throw
            || self.token().kind == TokenKind::End;
        if takes_value && !ends {
            self.expression();
        }
    }

    /// The label after a keyword, if there is one.
    pub(super) fn label(&mut self) {
        if self.at("@") && self.is_attached(self.position) {
            self.advance();
            self.take(Syntax::Label);
        }
    }
}
