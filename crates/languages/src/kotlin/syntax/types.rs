//! Types, their parameters and their arguments.

use super::parser::{MAX_LOOKAHEAD, Mark, Parser};
use super::tree::Syntax;

/// Where a type stands.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Alone,
    /// Before the dot and the name of an extension.
    Receiver,
}

impl Parser<'_> {
    pub(super) fn type_reference(&mut self) {
        self.type_in(Place::Alone);
    }

    /// The type after a colon, if one is next.
    pub(super) fn declared(&mut self) {
        if self.eat(":") {
            self.node(Syntax::Declared, Self::type_reference);
        }
    }

    /// The receiver of an extension with its dot, if one is next.
    pub(super) fn receiver(&mut self) {
        let follower = self.text_at(self.after(self.position));
        let has_receiver = match self.peek(0) {
            "@" => true,
            "(" => matches!(follower, "." | "?"),
            _ => self.at_name() && matches!(follower, "." | "?" | "<"),
        };
        if has_receiver {
            self.node(Syntax::Receiver, |it| it.type_in(Place::Receiver));
            self.expect(".");
        }
    }

    fn type_in(&mut self, place: Place) {
        self.nested(|this| {
            let mark = this.mark();
            if this.at_type_modifier() {
                this.node(Syntax::Modifiers, Self::type_modifiers);
                this.type_in(place);
                return this.finish(mark, Syntax::Annotated);
            }
            match this.peek(0) {
                "(" if this.text_at(this.after(this.position)) == "->" => return this.function_type(mark),
                "(" => this.bracketed("(", Self::type_reference),
                _ if this.at_name() => this.named_type(place),
                _ => return this.missing(),
            }
            while this.goes_on_with("?") && !this.at_pair("?", ":") {
                this.advance();
                this.finish(mark, Syntax::Nullable);
            }
            if place == Place::Alone && this.at(".") && this.peek(1) == "(" {
                this.finish(mark, Syntax::Receiver);
                this.advance();
                this.function_type(mark);
            } else if this.eat("&") {
                this.type_in(place);
                this.finish(mark, Syntax::Intersection);
            }
        });
    }

    fn at_type_modifier(&self) -> bool {
        let is_before_type = matches!(self.peek(1), "(" | "@") || self.is_name(self.position + 1);
        self.at("@") || self.at("suspend") && is_before_type || self.at("context") && self.peek(1) == "("
    }

    fn type_modifiers(&mut self) {
        while self.at_type_modifier() {
            if self.at("@") { self.annotation() } else { self.modifier() }
        }
    }

    fn function_type(&mut self, mark: Mark) {
        self.unnamed_parameters();
        self.expect("->");
        self.node(Syntax::Declared, Self::type_reference);
        self.finish(mark, Syntax::FunctionType);
    }

    /// Parameters whose names may be left out.
    pub(super) fn unnamed_parameters(&mut self) {
        let parameter = |this: &mut Self| {
            if this.text_at(this.after_annotations(this.position) + 1) == ":" {
                this.parameter();
            } else {
                this.node(Syntax::Parameter, |it| it.node(Syntax::Declared, Self::type_reference));
            }
        };
        self.node(Syntax::Parameters, |it| it.list("(", parameter));
    }

    pub(super) fn plain_named_type(&mut self) {
        self.named_type(Place::Alone);
    }

    fn named_type(&mut self, place: Place) {
        let mark = self.mark();
        loop {
            self.name();
            if self.goes_on_with("<") && self.after_type_arguments(self.position).is_some() {
                self.type_arguments();
            }
            let is_extension = place == Place::Receiver && !matches!(self.peek(2), "." | "?" | "<");
            if !self.at(".") || !self.is_name(self.position + 1) || is_extension {
                return self.finish(mark, Syntax::NamedType);
            }
            self.advance();
        }
    }

    /// The position after the type arguments that start at one, unless they are no types.
    pub(super) fn after_type_arguments(&self, mut position: usize) -> Option<usize> {
        let mut depth = 0;
        for _ in 0..MAX_LOOKAHEAD {
            match self.text_at(position) {
                "<" => depth += 1,
                ">" if depth == 1 => return Some(position + 1),
                ">" => depth -= 1,
                "." | "," | "?" | "*" | "->" | "(" | "@" | "&" | "in" => {}
                _ if self.is_name(position) => {}
                _ => return None,
            }
            position = self.after(position);
        }
        None
    }

    pub(super) fn type_arguments(&mut self) {
        self.angled(Syntax::TypeArguments, |this| {
            let has_variance =
                matches!(this.peek(0), "in" | "out") && !matches!(this.peek(1), "," | ">" | "." | "<");
            this.position += usize::from(has_variance);
            if this.at("*") { this.take(Syntax::Star) } else { this.type_reference() }
        });
    }

    /// Type parameters, if any are next.
    pub(super) fn type_parameters(&mut self) {
        if self.at("<") {
            self.angled(Syntax::TypeParameters, |it| it.node(Syntax::TypeParameter, Self::type_parameter));
        }
    }

    fn type_parameter(&mut self) {
        self.modifiers();
        self.name();
        self.declared();
    }

    /// A `where` clause, if one is next.
    pub(super) fn constraints(&mut self) {
        let mut goes_on = self.at("where") && (self.peek(2) == ":" || self.peek(1) == "@");
        while goes_on {
            self.advance();
            self.node(Syntax::Constraint, Self::type_parameter);
            goes_on = self.at(",");
        }
    }

    fn angled(&mut self, kind: Syntax, item: impl Fn(&mut Self)) {
        self.node(kind, |this| {
            this.advance();
            while !this.at(">") {
                item(this);
                if !this.eat(",") {
                    break;
                }
            }
            this.expect(">");
        });
    }
}
