//! The markup of a template: its text and its tags.

use std::ops::Range;

use crowfly_facts::{ExprId, ScopeKind, Span};

use super::bindings::Attribute;
use super::template::Template;
use crate::words::is_void_element;

/// Whatever nests deeper stays text, as each name is looked for in every scope around it.
const MAX_DEPTH: usize = 512;

impl Template<'_, '_> {
    pub(super) fn markup(&mut self, range: Range<usize>) {
        self.unread = range;
        while let Some(distance) =
            self.rest().find(['<', '{', '}', '@']).filter(|_| self.open.len() < MAX_DEPTH)
        {
            let start = self.take(distance).end;
            if self.eat("<!--") {
                self.take_until("-->");
                self.out.comment(Span::from(start..self.unread.start));
            } else if self.eat("</") {
                let name = self.tag_name();
                self.close(&self.text[name]);
            } else if self.eat("<") {
                self.element();
            } else if !self.sees("{{{") && self.eat("{{") {
                self.interpolation();
            } else if self.eat("{") {
                self.message();
            } else if self.eat("}") {
                self.close("{");
            } else if self.eat("@") {
                self.block();
            }
        }
    }

    /// Reads on from just after `{{`.
    pub(super) fn interpolation(&mut self) {
        let code = self.take_code("}}");
        self.within(code, Self::value);
    }

    /// The code up to an `end` that is in no string and no brackets. Steps over both.
    pub(super) fn take_code(&mut self, end: &str) -> Range<usize> {
        let (rest, mut depth, mut quote) = (self.rest(), 0_usize, None);
        let length = rest.char_indices().find(|&(at, letter)| {
            let is_end = depth == 0 && quote.is_none() && rest[at..].starts_with(end);
            match letter {
                _ if quote.is_some() => _ = quote.take_if(|it| *it == letter && !rest[..at].ends_with('\\')),
                '\'' | '"' | '`' => quote = Some(letter),
                '(' | '[' | '{' => depth += 1,
                ')' | ']' | '}' => depth = depth.saturating_sub(1),
                _ => {}
            }
            is_end
        });
        let code = self.take(length.map_or(rest.len(), |(at, _)| at));
        self.eat(end);
        code
    }

    /// `{count, plural, one {…} other {…}}`, or one of its cases.
    fn message(&mut self) {
        self.push("{");
        let rest = self.rest();
        let length = rest.find([',', '{', '}', '<']).unwrap_or(rest.len());
        let kind = rest[length..].strip_prefix(',').unwrap_or_default().trim_start();
        if kind.starts_with("plural") || kind.starts_with("select") {
            let code = self.take(length);
            self.within(code, Self::value);
        }
    }

    fn tag_name(&mut self) -> Range<usize> {
        self.take_while(|it| it.is_alphanumeric() || "-_.:".contains(it))
    }

    fn element(&mut self) {
        if !self.rest().starts_with(char::is_alphabetic) {
            return;
        }
        let (tag, attributes) = (self.tag_name(), self.attributes());
        let name = &self.text[tag.clone()];
        let is_empty = self.text[..self.unread.start].ends_with("/>") || is_void_element(name);
        self.push(name);
        self.bind(tag, &attributes);
        if name == "ng-template" {
            self.out.enter(ScopeKind::Block, None);
            let variables = attributes.iter().filter(|it| self.text[it.name.clone()].starts_with("let-"));
            for Attribute { name, .. } in Vec::from_iter(variables) {
                self.variable(name.start + "let-".len()..name.end, ExprId::UNKNOWN);
            }
        }
        let is_plain = matches!(name, "script" | "style")
            || attributes.iter().any(|it| &self.text[it.name.clone()] == "ngNonBindable");
        if is_plain && !is_empty {
            self.take_until(&format!("</{name}"));
        }
        if is_plain || is_empty {
            self.close(name);
        }
    }

    /// Reads to the end of the tag.
    fn attributes(&mut self) -> Vec<Attribute> {
        let mut attributes = Vec::new();
        loop {
            self.take_while(|it| it.is_whitespace() || it == '/');
            if self.eat(">") || self.unread.is_empty() || self.sees("<") {
                return attributes;
            }
            let is_bracketed = self.sees("[");
            let name = self
                .take_while(|it| !it.is_whitespace() && !"=<>".contains(it) && (it != '/' || is_bracketed));
            let value = if self.eat("=") { self.attribute_value() } else { name.end..name.end };
            attributes.push(Attribute { name, value });
        }
    }

    fn attribute_value(&mut self) -> Range<usize> {
        match ["\"", "'"].into_iter().find(|it| self.eat(it)) {
            Some(quote) => self.take_until(quote),
            None => self.take_while(|it| !it.is_whitespace() && it != '>'),
        }
    }
}
