//! The names in `#{…}`, and in the OGNL of `${…}`, `test`, `collection` and `value`.

use crowfly_facts::{ExprId, Flags, Kind, Namespaces, Role};

use super::statements::Statement;
use super::tree::Value;
use crate::{sql, words};

const KEYWORDS: &str =
    "and band bor eq false gt gte in instanceof lt lte neq new not null or shl shr true xor";

impl<'m> Statement<'_, 'm> {
    pub(super) fn placeholders(&mut self, mut text: Value<'m>) {
        while let Some((open, close)) =
            text.text.find('{').and_then(|it| Some((it, it + text.text[it..].find('}')?)))
        {
            let inside = text.part(open + 1..close);
            if text.text[..open].ends_with('$') {
                self.expression(inside);
            } else if text.text[..open].ends_with('#') {
                // Options follow the property.
                inside.split(&[',', ':']).first().into_iter().for_each(|&it| _ = self.path(it, Role::Read));
            }
            text = text.part(close + 1..text.text.len());
        }
    }

    /// Refers to the names in an expression. Gives its value, if it is just one path.
    pub(super) fn expression(&mut self, mut rest: Value<'m>) -> ExprId {
        let (whole, mut value) = (rest.text.len(), ExprId::UNKNOWN);
        while let Some(first) = rest.text.chars().next() {
            let up_to = |closing| rest.text[1..].find(closing).map_or(rest.text.len(), |it| it + 2);
            let word = || {
                rest.text
                    .char_indices()
                    .skip(1)
                    .find(|it| !is_in_word(it.1))
                    .map_or(rest.text.len(), |it| it.0)
            };
            let length = match first {
                '\'' | '"' => up_to(first),
                '&' if let Some(string) = rest.text.strip_prefix("&quot;") => {
                    string.find("&quot;").map_or(rest.text.len(), |it| it + 2 * "&quot;".len())
                }
                // An entity, a static member, a variable, or a member of something unknown.
                '&' | '@' | '#' | '.' | '0'..='9' => word(),
                _ if !is_in_word(first) => first.len_utf8(),
                _ if words::lists(KEYWORDS, &rest.text[..word()]) => word(),
                _ => {
                    let (length, path) = self.path(rest, Role::Read);
                    value = if length == whole { path } else { ExprId::UNKNOWN };
                    length.max(first.len_utf8())
                }
            };
            rest = rest.part(length..rest.text.len());
        }
        value
    }

    /// Refers to the `a.b[0].c()` that a text starts with, and gives its length and its value.
    pub(super) fn path(&mut self, text: Value<'m>, role: Role) -> (usize, ExprId) {
        let (mut end, mut value) = (0, None);
        loop {
            let rest = &text.text[end..];
            let word = text.part(end..end + rest.find(|it| !is_in_word(it)).unwrap_or(rest.len()));
            end += word.text.len();
            let is_call = text.text[end..].starts_with('(');
            let namespaces = if is_call { Namespaces::METHOD } else { Namespaces::VALUE };
            let mut current = match value {
                Some(base) => self.mapper.out.member(base, word.text, namespaces),
                None => self.root(word.text),
            };
            self.mapper.refer(word, current, if is_call { Role::Call } else { role });
            if text.text[end..].starts_with("()") {
                (end, current) = (end + 2, self.mapper.out.call(current, &[]));
            }
            let index = text.text[end..].strip_prefix('[').map(|it| it.trim_start_matches(is_in_word));
            if let Some(after) = index.and_then(|it| it.strip_prefix(']')) {
                (end, current) = (text.text.len() - after.len(), sql::element_of(self.mapper.out, current));
            }
            if !text.text[end..].starts_with('.') {
                return (end, current);
            }
            (end, value) = (end + 1, Some(current));
        }
    }

    /// Defines a variable of a `<foreach>`, a `<bind>` or an `<include>`.
    pub(super) fn define(&mut self, name: Option<Value<'m>>, value: ExprId) {
        if let Some((name, span)) = name.and_then(|it| Some((it.text, self.mapper.locate(it)?))) {
            let id = self.mapper.out.define(name, Kind::Variable, span.start);
            self.mapper.out[id].value = Some(value);
            self.mapper.out[id].flags = Flags::SHADOWS;
        }
    }
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}
