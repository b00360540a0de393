//! The text and the elements of a Razor file.

use std::ops::Range;

use super::scanner::{ComponentTag, Scanner};
use crate::limits::{Refusal, refuse};
use crate::syntax::deeper;
use crate::words::is_void_element;

/// A closing tag is matched with no element that is further out.
const MAX_UNCLOSED: usize = 64;
/// A file with more blocks within each other, or more open elements, is searched as text.
const MAX_DEPTH: usize = 128;
const MAX_OPEN: usize = 1024;

/// Where some markup ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Until {
    End,
    Line,
    /// With the element that it starts with.
    Closed,
    /// At a `}` that nothing in it opens.
    Brace,
}

/// An element that is yet to be closed.
pub(super) struct Element<'t> {
    pub(super) name: &'t str,
    /// Its position among the components, if it is one.
    pub(super) component: Option<usize>,
}

impl<'t> Scanner<'t> {
    pub(super) fn markup(&mut self, until: Until) {
        let (mut open, mut braces) = (Vec::new(), 0_usize);
        self.depth += 1;
        loop {
            if self.depth > MAX_DEPTH || open.len() > MAX_OPEN {
                refuse(Refusal::TooDeep);
            }
            self.take_while(|it| !"<@{}\n".contains(it));
            match self.rest().chars().next() {
                None => break,
                Some('@') => deeper(|| self.transition()),
                Some('<') => self.tag(&mut open),
                Some(next) => {
                    self.take(1);
                    if matches!((until, next, braces), (Until::Line, '\n', _) | (Until::Brace, '}', 0)) {
                        break;
                    }
                    braces = (braces + usize::from(next == '{')).saturating_sub(usize::from(next == '}'));
                }
            }
            if until == Until::Closed && open.is_empty() {
                break;
            }
        }
        self.close_from(&mut open, 0);
        self.depth -= 1;
    }

    /// Text in which only `@` counts, up to and including `end`.
    pub(super) fn text_until(&mut self, end: &str) {
        while !self.eat(end) {
            match self.rest().chars().next() {
                None => return,
                Some('@') => deeper(|| self.transition()),
                Some(next) => _ = self.take(next.len_utf8()),
            }
        }
    }

    fn tag(&mut self, open: &mut Vec<Element<'t>>) {
        // A view runs the code in its comments.
        if self.is_component && self.comment("<!--", "-->") {
            return;
        }
        if self.eat("<!--") {
            return self.text_until("-->");
        }
        if self.eat("</") {
            return self.closing_tag(open);
        }
        self.take(1);
        if self.rest().starts_with(|it: char| it.is_alphabetic() || it == '@') {
            self.opening_tag(open);
        }
    }

    fn tag_name(&mut self) -> Range<usize> {
        self.take_while(|it| it.is_alphanumeric() || "-_.:".contains(it))
    }

    fn opening_tag(&mut self, open: &mut Vec<Element<'t>>) {
        let range = self.tag_name();
        let (name, last) = (&self.text[range.clone()], self.last_word(range.clone()));
        let is_component = self.is_component
            && self.text[last.clone()].starts_with(char::is_uppercase)
            && !name.contains(['-', ':']);
        let element = Element { name, component: is_component.then_some(self.notes.components.len()) };
        if let Some(position) = element.component {
            let parent = open.last().and_then(|it| it.component);
            self.notes.components.push(ComponentTag { name: last, closing: None, parent });
            // Its type arguments are inferred, so even a library's may hand the project's own types to a lambda.
            self.code
                .write(&format!("{{ var __{position} = new "))
                .copy(self.text, range)
                .write("<dynamic>();");
        }
        self.attributes(&element);
        let is_empty = self.text[..self.position].ends_with("/>") || is_void_element(name);
        if matches!(name, "script" | "style") && !is_empty {
            return self.text_until(&format!("</{name}>"));
        }
        open.push(element);
        if is_empty {
            self.close_from(open, open.len() - 1);
        }
    }

    fn closing_tag(&mut self, open: &mut Vec<Element<'t>>) {
        let range = self.tag_name();
        self.text_until(">");
        let distance =
            open.iter().rev().take(MAX_UNCLOSED).position(|it| it.name == &self.text[range.clone()]);
        let Some(position) = distance.map(|it| open.len() - 1 - it) else { return };
        if let Some(component) = open[position].component {
            self.notes.components[component].closing = Some(self.last_word(range));
        }
        self.close_from(open, position);
    }

    /// The content of a component is a block.
    fn close_from(&mut self, open: &mut Vec<Element<'t>>, position: usize) {
        open.drain(position..).filter(|it| it.component.is_some()).for_each(|_| self.write("}"));
    }

    fn last_word(&self, name: Range<usize>) -> Range<usize> {
        self.text[name.clone()].rfind('.').map_or(name.start, |at| name.start + at + 1)..name.end
    }
}
