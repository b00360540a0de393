//! The code in Vue's directives, and in Svelte's blocks and directives.

use std::ops::Range;

use super::contract::UPDATE;
use super::markup::{Attribute, Channel, Passed, Scanner};

impl Scanner<'_> {
    /// Returns the prop or event that the attribute may name.
    pub(super) fn vue_attribute(&mut self, Attribute { name, value }: Attribute) -> Option<Passed> {
        let written = &self.text[name.clone()];
        let bound = [":", "v-bind:", "v-model:"].iter().find(|&prefix| written.starts_with(prefix));
        let prop = bound.map(|prefix| self.before(name.start + prefix.len()..name.end, "."));
        if let (Some(open), Some(close)) = (written.find('['), written.rfind(']')) {
            self.found.patterns.push(name.start + open..name.start + close.max(open));
        }
        let is_directive = written.starts_with([':', '@', '#', '.']) || written.starts_with("v-");
        let is_slot = written.starts_with('#') || written.starts_with("v-slot") || written == "slot-scope";
        match value {
            Some(value) if written == "v-for" => {
                let (variables, list) = self.split(value, &["in", "of"]);
                self.found.patterns.push(variables);
                self.found.expressions.push(list);
            }
            Some(value) if is_slot => self.found.patterns.push(value),
            Some(value) if written == "ref" => self.found.loose_names.push(value),
            Some(value) if is_directive => self.found.expressions.push(value),
            // `:total` is short for `:total="total"`.
            None if let Some(prop) = &prop => {
                if self.text[prop.clone()].contains('-') || prop.end < name.end {
                    self.found.loose_names.push(prop.clone());
                    return None;
                }
                self.shorthand(prop.clone());
            }
            _ => {}
        }
        let event = ["@", "v-on:"].iter().find_map(|prefix| written.strip_prefix(prefix));
        let last = |part: &str| self.before(name.end - part.len()..name.end, ".");
        match (event, event.and_then(|it| it.strip_prefix(UPDATE))) {
            (_, Some(updated)) => Some(self.passed(last(updated), Channel::Prop)),
            (Some(event), _) => Some(self.passed(last(event), Channel::Event)),
            _ if &self.text[last(written)] == "v-model" => Some(self.passed(last(written), Channel::Model)),
            _ => Some(self.passed(if is_directive { prop? } else { name }, Channel::Prop)),
        }
    }

    fn shorthand(&mut self, name: Range<usize>) {
        self.found.expressions.push(name.clone());
        self.found.shorthands.push(name);
    }

    /// Returns the prop that the attribute may fill.
    pub(super) fn svelte_attribute(&mut self, Attribute { name, value }: Attribute) -> Option<Passed> {
        let Some((directive, _)) = self.text[name.clone()].split_once(':') else {
            return Some(self.passed(name, Channel::Prop));
        };
        let subject = self.before(name.start + directive.len() + 1..name.end, "|");
        match (directive, value) {
            ("let", value) => self.found.patterns.push(value.unwrap_or(subject.clone())),
            ("bind" | "class" | "style", None) => self.shorthand(subject.clone()),
            ("use" | "transition" | "in" | "out" | "animate", _) => {
                self.found.expressions.push(subject.clone())
            }
            _ => {}
        }
        (directive == "bind").then(|| self.passed(subject, Channel::Prop))
    }

    pub(super) fn svelte_braces(&mut self, content: Range<usize>) {
        let code = self.text[content.clone()].trim_start();
        if !code.starts_with(['#', ':', '@']) {
            let closes_block =
                code.strip_prefix('/').is_some_and(|it| it.trim_end().chars().all(char::is_alphabetic));
            return self.found.expressions.extend((!closes_block).then_some(content));
        }
        let keyword = code.split(char::is_whitespace).next().unwrap_or_default();
        let rest = content.end - code.len() + keyword.len()..content.end;
        let (expression, pattern) = match keyword {
            "#each" => self.split(rest, &["as"]),
            "#await" => self.split(rest, &["then", "catch"]),
            ":else" => (self.split(rest, &["if"]).1, 0..0),
            "@const" => {
                let (pattern, value) = self.split(rest, &["="]);
                (value, pattern)
            }
            "#if" | "#key" | "@html" | "@render" | "@debug" | "@attach" => (rest, 0..0),
            _ => (0..0, rest),
        };
        self.found.expressions.push(expression);
        self.found.patterns.push(pattern);
    }

    fn before(&self, range: Range<usize>, mark: &str) -> Range<usize> {
        range.start..self.text[range.clone()].find(mark).map_or(range.end, |at| range.start + at)
    }

    /// What stands before and after the first of `keywords` that has space around it.
    fn split(&self, range: Range<usize>, keywords: &[&str]) -> (Range<usize>, Range<usize>) {
        let keyword = self.text[range.clone()].split_whitespace().find(|it| keywords.contains(it));
        let Some(keyword) = keyword else { return (range, 0..0) };
        let start = keyword.as_ptr().addr() - self.text.as_ptr().addr();
        (range.start..start, start + keyword.len()..range.end)
    }
}
