//! Two common macros whose arguments are nearly code. A few tokens are replaced by as many others, so that
//! the rest parses where it stands.

use crowfly_facts::ExprId;

use super::grammar::{Field, Node, Syntax};
use super::lexer::{self, Lexeme, Token};
use super::lowering::Lowering;
use super::macros::inside;
use crate::kit::{Expected, FrontEnd};
use crate::words::lists;

const LOGGING: &str = "debug error event info span trace warn";
/// What stands around an arm of `select!` while it is parsed.
const ARM: (&str, &str) = ("const _:_=if let ", "\n};");

impl Lowering<'_> {
    /// `info!(parent: span, user.id = %id, "…")`, as the values that it records.
    pub(super) fn logged(&mut self, name: &str, arguments: Node<'_>) -> Option<ExprId> {
        if !lists(LOGGING, name.trim_end_matches("_span")) {
            return None;
        }
        let mut code = inside(arguments).to_owned();
        for field in outermost(inside(arguments)).split(|it| it.text == ",") {
            let key = field.iter().take_while(|it| it.kind == Lexeme::Word || it.text == ".").count();
            let value = field.get(key).filter(|it| matches!(it.text, "=" | ":")).map_or(0, |_| key + 1);
            let sigil = field.get(value).is_some_and(|it| matches!(it.text, "%" | "?"));
            field[..value + usize::from(sigil)].iter().for_each(|it| replace(&mut code, it, ""));
        }
        self.list(arguments, &code).map(|_| ExprId::UNKNOWN)
    }

    /// `select! { pattern = future, if condition => result, … }`, each arm as an `if let` on the future's output.
    pub(super) fn selected(&mut self, arguments: Node<'_>) -> Option<ExprId> {
        let tokens = outermost(inside(arguments));
        let mut rest = &tokens[tokens.iter().take_while(|it| matches!(it.text, "biased" | ";")).count()..];
        let mut arms = Vec::new();
        while !rest.is_empty() {
            let arrow = rest.iter().position(|it| it.text == "=>")?;
            let (head, result) = (&rest[..arrow], &rest[arrow + 1..]);
            let (arm, after) = rest.split_at(arrow + 1 + result_length(result));
            arms.push((arm.first()?.start, as_if_let(inside(arguments), head, arm)?));
            rest = after.split_first().filter(|(it, _)| it.text == ",").map_or(after, |(_, after)| after);
        }
        // Nothing may be lowered unless all can be.
        for (_, code) in &arms {
            self.reparse(arguments, code, ARM, |_, _| Some(ExprId::NULL))?;
        }
        for (start, code) in &arms {
            self.shift += *start as i64;
            self.reparse(arguments, code, ARM, Self::selected_arm);
            self.shift -= *start as i64;
        }
        Some(ExprId::UNKNOWN)
    }

    fn selected_arm(&mut self, root: Node<'_>) -> Option<ExprId> {
        let arm = root.first()?.field(Field::Value)?;
        let condition = arm.field(Field::Condition)?;
        let binding = condition.child(Syntax::LetCondition).unwrap_or(condition);
        condition
            .children()
            .filter(|&it| it != binding && condition != binding)
            .for_each(|it| _ = self.value(it));
        let future = self.optional_value(binding.field(Field::Value));
        let output = self.implied(future, "__await", &[]);
        self.in_block(None, |this| {
            binding.fields(Field::Pattern).for_each(|pattern| this.pattern(pattern, output));
            Some(this.expression(arm.field(Field::Consequence)?, Expected::Nothing))
        })
    }
}

/// How many tokens the result of an arm has. As in a `match`, a block needs no comma.
fn result_length(tokens: &[Token<'_>]) -> usize {
    let is_block = tokens.first().is_some_and(|it| matches!(it.text, "{" | "match" | "if"));
    let ends = |(position, token): (usize, &Token<'_>)| match token.text {
        "," => Some(position),
        "}" if is_block
            && tokens.get(position + 1).is_none_or(|it| !matches!(it.text, "else" | "." | "?")) =>
        {
            Some(position + 1)
        }
        _ => None,
    };
    tokens.iter().enumerate().find_map(ends).unwrap_or(tokens.len())
}

/// The text of an arm with `{` for its arrow and `&&` for its `, if`.
fn as_if_let(text: &str, head: &[Token<'_>], arm: &[Token<'_>]) -> Option<String> {
    let start = arm.first()?.start;
    let mut code = text.get(start..arm.last()?.end())?.to_owned();
    let mut put =
        |token: &Token<'_>, with| replace(&mut code, &Token { start: token.start - start, ..*token }, with);
    if let [otherwise] = head {
        put(otherwise, "_=()");
    } else if let Some([comma, keyword]) = head.windows(2).find(|it| it[0].text == "," && it[1].text == "if")
    {
        put(comma, "");
        put(keyword, "&&");
    }
    put(arm.get(head.len())?, " {");
    Some(code)
}

/// The tokens that no bracket holds, with those brackets.
fn outermost(text: &str) -> Vec<Token<'_>> {
    let mut depth = 0;
    let is_outermost = |token: &Token<'_>| {
        let outer = depth;
        depth += i32::from(token.kind == Lexeme::Open) - i32::from(token.kind == Lexeme::Close);
        token.kind != Lexeme::Comment && outer.min(depth) == 0
    };
    lexer::tokens(text).filter(is_outermost).collect()
}

/// Puts ASCII text in the place of a token, if it fits.
fn replace(code: &mut String, token: &Token<'_>, with: &str) {
    if with.len() <= token.text.len() {
        code.replace_range(token.start..token.end(), &format!("{with:0$}", token.text.len()));
    }
}
