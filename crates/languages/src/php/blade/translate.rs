//! From a template to PHP that has the same code in the same conditions and loops. Its text is left out.
//!
//! ```text
//! @foreach($orders as $order) {{ $order->total }} @endforeach      foreach ($orders as $order) { echo $order->total; }
//! @include('row', ['a' => 1])                                      __blade_include('row', ['a' => 1]);
//! ```

use std::ops::Range;

use crowfly_facts::Span;
use php_rs_parser::bumpalo::Bump;
use rustc_hash::FxHashSet;

use super::DIRECTIVE;
use crate::php::parse::{self, SourceMap};
use crate::php::variables::split_name;
use crate::words::lists;

/// The directives besides `@if` that `@else` may follow. Each ends with `@end` and its name, or with `@endif`.
const CONDITIONS: &str = "auth can canany cannot empty env error guest hasSection hasStack isset once production \
    sectionMissing session";
/// The arguments of a directive are looked for within so many bytes.
const LONGEST_ARGUMENTS: usize = 16 << 10;
/// The most parentheses that may be left open before no more directives are taken to have arguments.
const MOST_UNCLOSED: usize = 64;

/// Whether each piece of code is parsed by itself first, so that a broken one takes no other along.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Care {
    Trusting,
    Checking,
}

#[derive(Default)]
pub(super) struct Translation {
    pub(super) code: String,
    pub(super) map: SourceMap,
    pub(super) comments: Vec<Span>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Block {
    Condition,
    /// The last branch of one.
    Otherwise,
    Loop,
}

pub(super) struct Translator<'t> {
    pub(super) text: &'t str,
    out: Translation,
    care: Care,
    open: Vec<Block>,
    /// The marks that the rest of the text is known to lack.
    lacking: FxHashSet<&'static str>,
    unclosed: usize,
}

pub(super) fn translate(text: &str, care: Care) -> Translation {
    let (out, open, lacking) = Default::default();
    let mut translator = Translator { text, out, care, open, lacking, unclosed: 0 };
    translator.emit("<?php ");
    let mut position = 0;
    while let Some(found) = memchr::memchr3(b'@', b'{', b'<', &text.as_bytes()[position..]) {
        position = translator.step(position + found).unwrap_or(position + found + 1);
    }
    translator.emit(&"}".repeat(translator.open.len()));
    translator.out
}

impl Translator<'_> {
    /// Translates what starts at `start`, and gives its end. None if it is text.
    fn step(&mut self, start: usize) -> Option<usize> {
        match &self.text.as_bytes()[start..] {
            [b'{', b'{', b'-', b'-', ..] => {
                let end = self.find(start + 4, "--}}")? + 4;
                self.out.comments.push(Span::from(start..end));
                Some(end)
            }
            [b'{', b'{', b'{', ..] => self.enclosed("echo ", start + 3, "}}}"),
            [b'{', b'{', ..] => self.enclosed("echo ", start + 2, "}}"),
            [b'{', b'!', b'!', ..] => self.enclosed("echo ", start + 3, "!!}"),
            [b'<', b'?', b'=', ..] => self.enclosed("echo ", start + 3, "?>"),
            [b'<', b'?', b'p', b'h', b'p', ..] => self.enclosed("", start + 5, "?>").or_else(|| {
                self.fragment("", start + 5..self.text.len(), "\n;");
                Some(self.text.len())
            }),
            [b'<', b'x', b'-' | b':', ..] => Some(self.component(start + 3)),
            [b'@', b'{', b'{', ..] => Some(self.find(start, "}}")? + 2),
            [b'@', b'{' | b'@', ..] => Some(start + 2),
            [b'@', ..] if !self.text[..start].ends_with(|it: char| it.is_alphanumeric() || it == '_') => {
                self.directive(start + 1)
            }
            _ => None,
        }
    }

    fn enclosed(&mut self, keyword: &str, start: usize, closing: &'static str) -> Option<usize> {
        let end = self.find(start, closing)?;
        if !self.text[start..end].trim().is_empty() {
            self.fragment(keyword, start..end, "\n;");
        }
        Some(end + closing.len())
    }

    fn directive(&mut self, start: usize) -> Option<usize> {
        let name = split_name(&self.text[start..]).0;
        let after = start + name.len();
        let open = self.end_of(after, |it| it == ' ' || it == '\t');
        let has_parenthesis = !name.is_empty() && self.text[open..].starts_with('(');
        let arguments = has_parenthesis.then(|| Some(open + 1..self.closing_parenthesis(open)?)).flatten();
        match (name, arguments.clone()) {
            ("verbatim", _) => return Some(self.find(after, "@endverbatim")? + 1),
            ("php", None) => return self.enclosed("", after, "@endphp"),
            ("else", _) => {
                self.branch("else {", Block::Otherwise);
                return Some(after);
            }
            ("empty", None) => self.branch_of_loop(),
            ("endforeach" | "endforelse" | "endfor" | "endwhile", _) => self.close(|it| it == Block::Loop),
            ("endif" | "endunless", _) => self.close(|it| it != Block::Loop),
            _ if name.strip_prefix("end").is_some_and(|it| lists(CONDITIONS, it)) => {
                self.close(|it| it != Block::Loop)
            }
            (_, Some(arguments)) => self.with_arguments(name, arguments),
            (_, None) => self.opens_condition(name),
        }
        Some(arguments.map_or(after, |it| it.end + 1))
    }

    fn with_arguments(&mut self, name: &str, arguments: Range<usize>) {
        match name {
            "if" => self.head("if (", arguments, ") {", Block::Condition),
            "unless" => self.head("if (!(", arguments, ")) {", Block::Condition),
            "elseif" if self.open.pop_if(|it| *it == Block::Condition).is_some() => {
                self.emit("} else ");
                self.head("if (", arguments, ") {", Block::Condition);
            }
            "foreach" | "forelse" => self.head("foreach (", arguments, ") {", Block::Loop),
            "for" | "while" => self.head(&format!("{name} ("), arguments, ") {", Block::Loop),
            "php" => self.fragment("", arguments, ";"),
            "use" => {
                let name = self.text[arguments.clone()].split(',').next().unwrap_or_default();
                let start = arguments.start + name.len() - name.trim_start_matches([' ', '\'', '"']).len();
                let end = (arguments.start + name.trim_end_matches([' ', '\'', '"']).len()).max(start);
                self.checked("use ", start..end, ";");
            }
            // Only a directive that is registered is code. `@media (min-width: 1px)` is not.
            _ => {
                self.checked(&format!("{DIRECTIVE}{name}("), arguments, ");");
                self.opens_condition(name);
            }
        }
    }

    fn opens_condition(&mut self, name: &str) {
        if lists(CONDITIONS, name) {
            self.emit("if (1) {");
            self.open.push(Block::Condition);
        }
    }

    fn head(&mut self, before: &str, code: Range<usize>, after: &str, block: Block) {
        if self.care == Care::Trusting || is_valid(&[before, &self.text[code.clone()], after, "}"].concat()) {
            self.surrounded(before, code, after);
        } else {
            self.emit("if (1) {");
        }
        self.open.push(block);
    }

    fn branch(&mut self, head: &str, block: Block) {
        if self.open.pop_if(|it| *it == Block::Condition).is_some() {
            self.emit(&format!("}} {head}"));
            self.open.push(block);
        }
    }

    /// What follows `@empty` in a `@forelse` is outside the loop, and ends with it.
    fn branch_of_loop(&mut self) {
        if self.open.last() == Some(&Block::Loop) {
            self.emit("} {");
        }
    }

    fn close(&mut self, fits: impl Fn(Block) -> bool) {
        if self.open.pop_if(|it| fits(*it)).is_some() {
            self.emit("}");
        }
    }

    /// Takes over a piece of code. One that is broken becomes `null`.
    pub(super) fn fragment(&mut self, before: &str, code: Range<usize>, after: &str) {
        let is_item = after.ends_with(',');
        let alone = || [before, &self.text[code.clone()], after.trim_end_matches(','), ";"].concat();
        if self.care == Care::Trusting || is_valid(&alone()) {
            self.surrounded(before, code, after);
        } else if is_item {
            self.emit("null,");
        }
    }

    fn checked(&mut self, before: &str, code: Range<usize>, after: &str) {
        if is_valid(&[before, &self.text[code.clone()], after].concat()) {
            self.surrounded(before, code, after);
        }
    }

    fn surrounded(&mut self, before: &str, code: Range<usize>, after: &str) {
        self.emit(before);
        self.copy(code);
        self.emit(after);
    }

    pub(super) fn emit(&mut self, code: &str) {
        self.out.code.push_str(code);
    }

    pub(super) fn copy(&mut self, range: Range<usize>) {
        self.out.map.add(self.out.code.len(), Span::from(range.clone()));
        self.out.code.push_str(&self.text[range]);
    }

    pub(super) fn end_of(&self, start: usize, belongs: impl Fn(char) -> bool) -> usize {
        self.text.len() - self.text[start..].trim_start_matches(belongs).len()
    }

    pub(super) fn find(&mut self, start: usize, mark: &'static str) -> Option<usize> {
        if self.lacking.contains(mark) {
            return None;
        }
        let found = self.text.get(start..)?.find(mark);
        if found.is_none() {
            self.lacking.insert(mark);
        }
        Some(start + found?)
    }

    /// The partner of the parenthesis at `open`.
    pub(super) fn closing_parenthesis(&mut self, open: usize) -> Option<usize> {
        if self.unclosed == MOST_UNCLOSED {
            return None;
        }
        let (mut depth, mut quote, mut is_escaped) = (0, None, false);
        let found = self.text[open..].bytes().take(LONGEST_ARGUMENTS).position(|byte| {
            match (quote, byte) {
                (Some(_), _) if is_escaped => {}
                (Some(mark), _) if mark == byte => quote = None,
                (None, b'\'' | b'"') => quote = Some(byte),
                (None, b'(') => depth += 1,
                (None, b')') => depth -= 1,
                _ => {}
            }
            is_escaped = byte == b'\\' && !is_escaped;
            depth == 0
        });
        self.unclosed += usize::from(found.is_none());
        Some(open + found?)
    }
}

fn is_valid(code: &str) -> bool {
    let (arena, code) = (Bump::new(), format!("<?php {code}"));
    parse::faults(&parse::parse(&arena, &code)).next().is_none()
}
