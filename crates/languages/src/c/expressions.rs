//! Operators and operands. Precedence matters only as far as it decides a type.

use crowfly_facts::{Expr, ExprId, Kind, Namespaces, Role, ScopeKind};

use super::lower::Lowering;
use super::tokens::Class;
use super::{ELEMENT, NUMBER};
use crate::kit::FrontEnd;

impl<'t> Lowering<'t> {
    /// Reads whatever is left within the brackets.
    pub(super) fn expressions(&mut self) {
        self.repeat(Self::fragment);
    }

    /// Reads at least one token of something that need not be an expression, such as a macro's argument.
    pub(super) fn fragment(&mut self) {
        let before = self.at;
        match self.next() {
            "if" | "for" | "while" | "switch" | "return" | "goto" | "using" => _ = self.statement(),
            "." | "->" if self.is_word(before + 1) => _ = self.postfix(ExprId::UNKNOWN),
            _ => _ = self.operand_or_type(ExprId::UNKNOWN),
        }
        if self.at == before {
            self.skip();
        }
    }

    /// Reads an expression, or a type or declaration as macros take them. A type gives an instance of it.
    pub(super) fn operand_or_type(&mut self, expected: ExprId) -> ExprId {
        let is_named =
            self.is_word(self.at) && self.is_word(self.at + 1) && matches!(self.mark(self.at + 2), "=" | ";");
        if !self.is_type(self.at) && !is_named {
            return self.assignment(expected);
        }
        let declared = self.type_id();
        if self.is_word(self.at) && self.home_kind() == ScopeKind::Block {
            let id = self.define_next(Kind::Variable, Namespaces::VALUE);
            self.out[id].declared = Some(declared);
            self.out.visible_from_here(id);
        }
        self.instance(declared)
    }

    pub(super) fn expression(&mut self) -> ExprId {
        let mut value = self.assignment(ExprId::UNKNOWN);
        while self.eat(",") {
            value = self.assignment(ExprId::UNKNOWN);
        }
        value
    }

    /// Reads an expression up to a comma. `expected` is a value of the type that braces would make.
    pub(super) fn assignment(&mut self, expected: ExprId) -> ExprId {
        self.nested(|this| this.operations(expected)).unwrap_or(ExprId::UNKNOWN)
    }

    fn operations(&mut self, expected: ExprId) -> ExprId {
        let mut value = self.unary(expected);
        let mut is_test = false;
        loop {
            let operator = self.next();
            let is_shift = operator == ">" && self.mark(self.at + 1).starts_with('>');
            match operator {
                "?" => return self.conditional(),
                _ if is_assignment(operator) || is_shift && self.mark(self.at + 1) == ">=" => {
                    self.at += 1 + usize::from(is_shift);
                    self.assignment(value);
                    return value;
                }
                "+" | "-" | "*" | "/" | "%" | "&" | "|" | "^" | "<<" | "xor" => {}
                ">" if is_shift => self.at += 1,
                "==" | "!=" | "<" | ">" | "<=" | ">=" | "&&" | "||" | "and" | "or" => is_test = true,
                "<=>" | ".*" | "->*" => value = ExprId::UNKNOWN,
                _ => return if is_test { self.literal("$bool", "") } else { value },
            }
            self.at += 1;
            let right = self.unary(ExprId::UNKNOWN);
            if !is_test {
                value = self.operation(value, if is_shift { ">>" } else { operator }, right);
            }
        }
    }

    fn operation(&mut self, left: ExprId, operator: &str, right: ExprId) -> ExprId {
        let is_literal = |it: ExprId| matches!(self.out.facts()[it], Expr::Literal { .. });
        match operator {
            _ if is_literal(left) && is_literal(right) => self.literal(NUMBER, ""),
            "+" if is_literal(left) && !self.is_cpp => right,
            _ if self.is_cpp => self.out.call_member(left, &format!("operator{operator}"), &[right]),
            "+" | "-" => left,
            _ => self.literal(NUMBER, ""),
        }
    }

    fn conditional(&mut self) -> ExprId {
        self.at += 1;
        let then = self.expression();
        self.eat(":");
        let otherwise = self.assignment(ExprId::UNKNOWN);
        let is_literal = matches!(self.out.facts()[then], Expr::Literal { .. });
        self.anywhere(&if is_literal { [otherwise, then] } else { [then, otherwise] })
    }

    pub(super) fn unary(&mut self, expected: ExprId) -> ExprId {
        let operand = |this: &mut Self| {
            this.at += 1;
            this.nested(|this| this.unary(ExprId::UNKNOWN)).unwrap_or(ExprId::UNKNOWN)
        };
        match self.next() {
            "+" | "-" | "~" | "++" | "--" | "__extension__" => operand(self),
            "!" | "not" => {
                operand(self);
                self.literal("$bool", "")
            }
            "*" => {
                let pointer = operand(self);
                self.element(pointer, "operator*", &[])
            }
            "&" => {
                let target = operand(self);
                self.out.call_builtin("$address", &[target])
            }
            "sizeof" | "alignof" | "_Alignof" | "__alignof__" | "noexcept" => {
                self.at += usize::from(self.mark(self.at + 1) == "...");
                if self.mark(self.at + 1) == "(" && self.is_type(self.at + 2) {
                    self.at += 1;
                    self.inside(Self::expressions);
                } else {
                    operand(self);
                }
                self.literal("$ulong", "")
            }
            "delete" | "throw" | "co_await" | "co_yield" => {
                self.at += if self.mark(self.at + 1) == "[" && self.mark(self.at + 2) == "]" { 2 } else { 0 };
                operand(self);
                ExprId::UNKNOWN
            }
            "::" if matches!(self.mark(self.at + 1), "new" | "delete") => operand(self),
            "new" => self.allocation(),
            "(" if self.is_cast() => self.cast(),
            "{" if self.holds_statements(self.at) => self.block(),
            "{" => self.initialiser(expected),
            _ => {
                let value = self.primary();
                self.postfix(value)
            }
        }
    }

    /// What `*` or `[]` gives. Only C++ can redefine them.
    pub(super) fn element(&mut self, pointer: ExprId, operator: &str, arguments: &[ExprId]) -> ExprId {
        match self.is_cpp {
            true => self.out.call_member(pointer, operator, arguments),
            false => self.out.member(pointer, ELEMENT, Namespaces::VALUE),
        }
    }

    pub(super) fn element_of_range(&mut self, range: ExprId) -> ExprId {
        let (of_array, begin) =
            (self.out.member(range, ELEMENT, Namespaces::VALUE), self.out.call_member(range, "begin", &[]));
        let of_iterator = self.element(begin, "operator*", &[]);
        self.anywhere(&[of_array, of_iterator])
    }

    fn cast(&mut self) -> ExprId {
        let read = |this: &mut Self| {
            // `(name)(argument)` may as well be a call.
            let declared = match this.at + 1 == this.end && this.is_word(this.at) {
                true => this.type_path(super::VALUE_NAME).map_or(ExprId::UNKNOWN, |path| {
                    this.refer(path.token, Role::Type, path.name, None);
                    path.name
                }),
                false => this.type_id(),
            };
            this.expressions();
            declared
        };
        let declared = self.inside(read).unwrap_or(ExprId::UNKNOWN);
        let (value, is_literal) = (self.instance(declared), self.next() == "{");
        self.nested(|this| this.unary(value));
        if is_literal { self.postfix(value) } else { value }
    }

    fn primary(&mut self) -> ExprId {
        let token = *self.token(self.at);
        let value = match (token.class, token.text) {
            (Class::Word, _) | (_, "::" | "operator") => return self.named_value(),
            (Class::Number, text) => self.number(text),
            (Class::Character, _) => self.literal("$char", ""),
            (Class::Text, _) => return self.text_literal(),
            (Class::Primitive | Class::TypeOf, _) | (_, "typename") => return self.functional_cast(),
            (_, "true" | "false") => self.literal("$bool", ""),
            (_, "nullptr") => ExprId::NULL,
            (_, "this") => self.this(),
            (_, "static_cast" | "dynamic_cast" | "const_cast" | "reinterpret_cast") => {
                self.at += 1;
                let declared = self.template_arguments(false).first().copied();
                return self.converted(declared.unwrap_or(ExprId::UNKNOWN));
            }
            (_, "typeid" | "static_assert" | "_Static_assert" | "_Generic") => {
                self.at += 1;
                return self.converted(ExprId::UNKNOWN);
            }
            (_, "requires") => return self.lambda(),
            (_, "[") if self.is_cpp => return self.lambda(),
            (_, "[") => return self.inside(Self::expressions).map_or(ExprId::UNKNOWN, |()| ExprId::UNKNOWN),
            (_, "(") => {
                let read = |this: &mut Self| {
                    let value = this.expression();
                    this.expressions();
                    value
                };
                return self.inside(read).unwrap_or(ExprId::UNKNOWN);
            }
            _ => return ExprId::UNKNOWN,
        };
        self.at += 1;
        value
    }

    fn functional_cast(&mut self) -> ExprId {
        let specifiers = self.specifiers(super::specifiers::Purpose::Type);
        self.converted(specifiers.declared.unwrap_or(ExprId::UNKNOWN))
    }

    /// Reads the operand of a cast to a type.
    fn converted(&mut self, declared: ExprId) -> ExprId {
        if matches!(self.next(), "(" | "{") {
            self.inside(Self::expressions);
        }
        self.instance(declared)
    }

    /// Keeps the text only of a null pointer, and of what an `#if` may test.
    fn number(&mut self, text: &'t str) -> ExprId {
        let is_hexadecimal = text.starts_with("0x") || text.starts_with("0X");
        let count = |letter: u8| text.bytes().filter(|byte| byte.eq_ignore_ascii_case(&letter)).count();
        let class = match (count(b'u') > 0, count(b'l')) {
            _ if !is_hexadecimal && text.contains(['.', 'e', 'E']) => {
                ["$double", "$float"][count(b'f').min(1)]
            }
            (false, 0) => "$int",
            (true, 0) => "$uint",
            (false, 1) => "$long",
            (true, 1) => "$ulong",
            (false, _) => "$llong",
            (true, _) => "$ullong",
        };
        let is_kept = text == "0" || self.macro_body.is_some() && !is_hexadecimal;
        self.literal(class, if is_kept { text } else { "" })
    }

    /// Strings that stand side by side are one, and the words between them are macros.
    fn text_literal(&mut self) -> ExprId {
        let is_plain = self.tokens[self.at].text.starts_with(['"', 'R']);
        while self.class(self.at) == Class::Text || self.is_word(self.at) {
            match self.is_word(self.at) {
                true if self.is_macro_parameter(self.at) => _ = self.named_value(),
                true => _ = self.macro_use(),
                false => self.at += 1,
            }
        }
        if is_plain { self.out.builtin("$text") } else { ExprId::UNKNOWN }
    }

    fn lambda(&mut self) -> ExprId {
        let (start, id) = (self.offset(), self.define_unnamed(Kind::Function));
        self.within(ScopeKind::Block, Some(id), |this| {
            if !this.eat("requires") {
                this.inside(|this| this.items(Self::capture));
            }
            if this.next() == "<" {
                this.template_parameters(id);
            }
            if !this.is_word(this.at) {
                this.signature(id);
            }
            if this.next() == "{" {
                this.function_body(id, this.out.scope);
            }
        });
        self.describe(id, start, start);
        self.out.add(Expr::Definition(id))
    }

    fn capture(&mut self) {
        self.eat("&");
        if self.is_word(self.at) && self.mark(self.at + 1) == "=" {
            let id = self.define_next(Kind::Variable, Namespaces::VALUE);
            self.at += 1;
            self.out[id].value = Some(self.assignment(ExprId::UNKNOWN));
            self.out.visible_from_here(id);
        }
    }
}

pub(super) fn is_assignment(operator: &str) -> bool {
    matches!(operator, "=" | "+=" | "-=" | "*=" | "/=" | "%=" | "&=" | "|=" | "^=" | "<<=")
}
