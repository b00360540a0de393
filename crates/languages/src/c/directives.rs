//! Preprocessor directives: includes, macros and conditions.

use crowfly_facts::{
    Anchor, Branch, DefId, Expr, ExprId, Flags, Include, Kind, Namespaces, Role, ScopeId, ScopeKind, Span,
    Specifier,
};

use super::lower::Lowering;
use super::source::pair_brackets;
use super::tokens::{Class, Lexer, Token, classify};
use super::{MACRO_NAME, OBJECT_MACRO};
use crate::kit::FrontEnd;

impl<'t> Lowering<'t> {
    /// Reads the directives that start before an offset, each as tokens of its own.
    pub(super) fn directives_before(&mut self, offset: u32) {
        while let Some(span) = self.directives.pop_if(|it| it.start < offset) {
            let mut tokens = paste(self.text, Lexer::new(self.text, span).skip(1));
            // `#define inline` and `#if` must keep their first words.
            let words = tokens.len().min(2);
            classify(&mut tokens[words..], self.is_cpp);
            pair_brackets(&mut tokens);
            let position = (self.at, self.end, self.in_angles);
            (self.at, self.end, self.in_angles) = (1, tokens.len(), false);
            let outer = (std::mem::replace(&mut self.tokens, tokens), std::mem::take(&mut self.directives));
            let enclosing = (self.function.take(), self.template.take());
            self.directive(span);
            (self.function, self.template) = enclosing;
            (self.tokens, self.directives) = outer;
            (self.at, self.end, self.in_angles) = position;
        }
    }

    fn directive(&mut self, span: Span) {
        let rest = self.text.get(self.token(0).end() as usize..span.end as usize).unwrap_or_default().trim();
        match self.token(0).text {
            "define" if self.is_word(1) => return self.definition(span),
            "include" | "include_next" | "import" if !self.is_word(1) => {
                return self.include(span, rest);
            }
            "if" | "ifdef" | "ifndef" => self.branch(span, rest, None),
            "elif" | "elifdef" | "elifndef" | "else" | "endif" => {
                let Some(ended) = self.branches.pop() else { return };
                self.out.directives().branches[ended].span.end = span.start;
                if self.token(0).text != "endif" {
                    self.branch(span, rest, Some(ended));
                }
            }
            "undef" | "include" => {}
            _ => return,
        }
        for at in 1..self.end {
            if self.is_word(at) && self.tokens[at].text != "defined" {
                let name = self.out.intern(self.tokens[at].text);
                let name = self.out.add(Expr::Name { name, scope: ScopeId::ROOT, namespaces: MACRO_NAME });
                self.refer(at, Role::Read, name, None);
            }
        }
    }

    pub(super) fn include(&mut self, span: Span, operand: &str) {
        let anchor = if operand.starts_with('<') { Anchor::SearchPath } else { Anchor::Folder };
        let path = operand.trim_start_matches(['"', '<']).split(['"', '>']).next().unwrap_or_default();
        self.include_from(span, anchor.at(&path.replace('\\', "/")));
    }

    pub(super) fn include_from(&mut self, span: Span, specifier: Specifier<'_>) {
        let specifier = self.out.specifier(specifier);
        self.out.add(Expr::Module(specifier));
        let include = Include { specifier, offset: span.start, next: self.out.next_expression() };
        self.out.directives().includes.push(include);
    }

    fn branch(&mut self, span: Span, test: &str, previous: Option<usize>) {
        let test = match self.token(0).text {
            "else" => "1".to_owned(),
            "ifdef" | "elifdef" => format!("defined {}", self.token(1).text),
            "ifndef" | "elifndef" => format!("!defined {}", self.token(1).text),
            _ => test.replace('\r', ""),
        };
        let branch = Branch {
            span: Span::new(span.start, self.text.len() as u32),
            condition: self.out.intern(&test),
            parent: self.branches.last().copied(),
            previous,
        };
        let all = &mut self.out.directives().branches;
        self.branches.push(all.len());
        all.push(branch);
    }

    fn definition(&mut self, span: Span) {
        let name = self.tokens[1];
        let has_parameters = self.mark(2) == "(" && self.tokens[2].start == name.end();
        let id = self.define(
            ScopeId::ROOT,
            name.text,
            1,
            Kind::Macro,
            if has_parameters { Namespaces::FUNCTION_MACRO } else { OBJECT_MACRO },
        );
        self.out.visible_from_here(id);
        self.at = 2;
        let mut head_end = name.end();
        if !has_parameters && self.end == 3 && self.class(2) == Class::Number {
            self.macro_body = Some(id);
            self.out[id].value = Some(self.unary(ExprId::UNKNOWN));
        } else if !has_parameters && self.holds_members() {
            self.macro_body = Some(id);
            self.members_of_macro(id, span);
        } else if self.end > 2 {
            self.within(ScopeKind::Block, Some(id), |this| {
                if has_parameters {
                    this.macro_parameters(id);
                    this.pasted_parameters();
                    head_end = this.last_end();
                }
                this.macro_body = Some(id);
                this.note_enumerator();
                this.replacement(id);
            });
        }
        self.macro_body = None;
        self.at = self.end;
        self.describe(id, span.start, head_end);
        self.tokens[0].is_recorded = true;
        self.doubt_the_rest();
    }

    fn macro_parameters(&mut self, id: DefId) {
        let mut parameters = Vec::new();
        self.inside(|this| {
            this.repeat(|this| {
                if this.next() == "..." {
                    let rest = this.define_unnamed(Kind::Parameter);
                    this.out[rest].flags |= Flags::VARIADIC;
                    parameters.push(rest);
                } else if this.next() != "," {
                    parameters.push(this.define_next(Kind::Parameter, super::VALUE_NAME | Namespaces::MACRO));
                }
            });
        });
        self.out[id].parameters = self.out.definitions(parameters);
    }

    /// Whether the body is such as `int name(int count)`, for a parameter `name`.
    fn heads_function(&mut self) -> bool {
        let open = (self.at + 2..self.end).find(|&at| self.mark(at) == "(");
        open.is_some_and(|open| {
            self.is_word(open - 1) && self.is_macro_parameter(open - 1) && !self.is_nested_declarator(open)
        })
    }

    /// The body is read as a type if it is one, and else as statements. Its value is the last of
    /// its expressions, so that the resolver can tell which are its own.
    fn replacement(&mut self, id: DefId) {
        let is_type = self.is_type(self.at)
            && !self.tokens[self.at..].iter().any(|it| matches!(it.text, ";" | "{" | "="))
            && !self.heads_function();
        let value = if is_type && self.class(self.at) != Class::Storage {
            let declared = self.type_id();
            self.expressions();
            self.instance(declared)
        } else if self.next() == "." || self.next() == "[" && !self.is_cpp {
            self.initialiser_items(ExprId::UNKNOWN);
            ExprId::UNKNOWN
        } else {
            self.last_initialiser = None;
            let value = self.statements();
            self.last_initialiser.unwrap_or(value)
        };
        let opened = self.out.expressions(self.left_open.drain(..));
        let value = if opened.is_empty() { Expr::TypeOf(value) } else { Expr::Tuple(opened) };
        self.out[id].value = Some(self.out.add(value));
    }
}

/// Makes one word of `a ## b`, and one string of `#a`.
fn paste<'t>(text: &'t str, tokens: impl Iterator<Item = Token<'t>>) -> Vec<Token<'t>> {
    let mut pasted: Vec<Token<'t>> = Vec::new();
    let mut is_joined = false;
    for token in tokens {
        match pasted.last_mut() {
            _ if token.text == "##" => is_joined = true,
            Some(last)
                if matches!(token.class, Class::Word | Class::Number)
                    && (last.text == "#"
                        || is_joined && matches!(last.class, Class::Word | Class::Number)) =>
            {
                last.class = if last.text == "#" { Class::Text } else { last.class };
                (last.text, is_joined) = (&text[last.start as usize..token.end() as usize], false);
            }
            _ => {
                pasted.push(token);
                is_joined = false;
            }
        }
    }
    pasted
}
