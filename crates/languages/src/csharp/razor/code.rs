//! The C# in a Razor file: where it starts, where it ends, and where it gives way to markup.

use super::markup::Until;
use super::scanner::{Scanner, is_letter, starts_word};
use crate::syntax::deeper;
use crate::words::lists;

const STATEMENTS: &str = "do for foreach if lock switch try using while";

impl Scanner<'_> {
    /// Reads from an `@` in markup.
    pub(super) fn transition(&mut self) {
        let follows_word = self.text[..self.position].ends_with(char::is_alphanumeric);
        if self.eat("@@") || self.comment("@*", "*@") || !self.eat("@") {
            return;
        }
        if self.eat("{") {
            self.code_until('}');
            self.write(";");
        } else if self.rest().starts_with('(') {
            self.rendered(Self::expression);
        // An e-mail address is text.
        } else if starts_word(self.rest()) && !follows_word && !self.directive() {
            match lists(STATEMENTS, self.next_word()) {
                true => self.statement(),
                false => self.rendered(Self::expression),
            }
        }
    }

    /// Makes a statement of the expression that `read` gives.
    pub(super) fn rendered(&mut self, read: impl FnOnce(&mut Self)) {
        self.write("_ = (");
        read(self);
        self.write(");\n");
    }

    /// Reads on from just after `@`: brackets, or a chain of members, calls and indexes.
    pub(super) fn expression(&mut self) {
        if self.rest().starts_with('(') {
            return self.brackets();
        }
        self.copying(|it| it.eat("await "));
        loop {
            self.copying(|it| it.take_while(is_letter));
            while ["(", "[", "?[", "!["].iter().any(|it| self.rest().starts_with(it)) {
                self.copying(|it| it.take_while(|it| it == '?' || it == '!'));
                self.brackets();
            }
            let goes_on = |dot: &&str| self.rest().strip_prefix(dot).is_some_and(starts_word);
            let Some(dot) = [".", "?.", "!."].into_iter().find(goes_on) else { return };
            self.copying(|it| it.eat(dot));
        }
    }

    /// `if`, `try` or a loop, with all of its clauses.
    fn statement(&mut self) {
        let mut keyword = self.next_word();
        loop {
            while !self.rest().starts_with('{') {
                let skipped = self.copying(|it| it.take_while(|it| is_letter(it) || it.is_whitespace()));
                if self.rest().starts_with('(') {
                    self.brackets();
                } else if !self.comment("@*", "*@") && !self.comment("//", "\n") && skipped.is_empty() {
                    return self.write(";");
                }
            }
            self.brackets();
            match (keyword, self.next_word()) {
                ("if" | "else", next @ "else")
                | ("try" | "catch", next @ ("catch" | "finally"))
                | ("do", next @ "while") => keyword = next,
                _ => return,
            }
        }
    }

    /// Copies from an opening bracket to the one that matches it.
    fn brackets(&mut self) {
        let closing = match self.rest().chars().next() {
            Some('(') => ')',
            Some('[') => ']',
            _ => '}',
        };
        self.copying(|it| it.take(1));
        match deeper(|| self.code_until(closing)) {
            true => self.copy(self.position - 1..self.position),
            false => self.code.text.push(closing),
        }
    }

    /// Copies code up to `end`, and steps over that. False if the file ends first.
    pub(super) fn code_until(&mut self, end: char) -> bool {
        loop {
            self.copying(|it| it.take_while(|it| it != end && !"([{\"'/@<#".contains(it)));
            match self.rest().chars().next() {
                None => return false,
                Some(next) if next == end => return !self.take(1).is_empty(),
                Some('(' | '[' | '{') => self.brackets(),
                Some('"' | '\'') => self.copying(Self::literal),
                Some('<') if end == '}' && self.is_between_statements() => self.markup(Until::Closed),
                Some('@') if !self.rest().starts_with("@\"") && !self.rest().starts_with("@$") => {
                    self.mark(end)
                }
                Some('#') => self.skip_past("\n"),
                _ if self.comment("//", "\n") || self.comment("/*", "*/") => self.write("\n"),
                _ => _ = self.copying(|it| it.take(1)),
            }
        }
    }

    fn is_between_statements(&self) -> bool {
        self.code.text.trim_end().ends_with(['{', '}', ';', ':'])
    }

    /// An `@` within code.
    fn mark(&mut self, end: char) {
        if self.eat("@:") {
            self.markup(Until::Line);
        } else if self.rest().starts_with("@<") {
            self.take(1);
            self.write(if self.is_component { "() => {" } else { "(dynamic item) => {" });
            self.markup(Until::Closed);
            self.write("}");
        } else if self.rest().starts_with("@*") || end == '}' && self.is_between_statements() {
            deeper(|| self.transition());
        } else {
            self.copying(|it| it.take(1));
        }
    }

    /// Steps over a string or a character.
    fn literal(&mut self) {
        let prefix = &self.text[self.text[..self.position].trim_end_matches(['@', '$']).len()..self.position];
        if self.eat("\"\"\"") {
            return self.skip_past("\"\"\"");
        }
        let (quote, mut holes) = (&self.text[self.take(1)], 0_usize);
        while let Some(next) = self.rest().chars().next() {
            match next {
                _ if holes == 0 && (self.eat("{{") || prefix.contains('@') && self.eat("\"\"")) => continue,
                _ if holes == 0 && self.eat(quote) => return,
                '\n' if !prefix.contains('@') && holes == 0 => return,
                '\\' if !prefix.contains('@')
                    && (self.eat("\\\\") || self.eat("\\\"") || self.eat("\\'")) =>
                {
                    continue;
                }
                '{' if prefix.contains('$') => holes += 1,
                '}' => holes = holes.saturating_sub(1),
                _ => {}
            }
            self.take(next.len_utf8());
        }
    }
}
