//! Finds the code in a component's markup. It needs no tree, so unclosed elements do no harm.

use std::ops::Range;

use super::Framework;
use crate::words;

const SCRIPT_TYPES: [&str; 4] = ["module", "javascript", "typescript", "babel"];

/// The parts of a component, each list ascending.
#[derive(Default)]
pub(super) struct Markup {
    /// Together they are the component's module.
    pub(super) scripts: Vec<Range<usize>>,
    /// Each is a module of its own, which runs in the browser.
    pub(super) page_scripts: Vec<Range<usize>>,
    pub(super) is_typescript: bool,
    pub(super) has_jsx: bool,
    /// Whether the template sees the module's names, rather than the members of an instance.
    pub(super) sees_module: bool,
    pub(super) expressions: Vec<Range<usize>>,
    /// Code that may declare names, such as the variables of a loop. It is read word by word.
    pub(super) patterns: Vec<Range<usize>>,
    /// The name in each opening or closing tag of a component.
    pub(super) tags: Vec<Range<usize>>,
    /// The attributes that components are given.
    pub(super) passed: Vec<Passed>,
    /// Names outside of any code, which may mean whatever has them: that of a `ref`.
    pub(super) loose_names: Vec<Range<usize>>,
    /// The expressions that are also the name of their attribute.
    pub(super) shorthands: Vec<Range<usize>>,
    pub(super) comments: Vec<Range<usize>>,
}

/// The name of an attribute of a component.
pub(super) struct Passed {
    pub(super) name: Range<usize>,
    pub(super) channel: Channel,
    /// The position of its tag among [`Markup::tags`].
    pub(super) tag: usize,
}

/// What an attribute's name is to its component.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Channel {
    Prop,
    Event,
    /// A bare `v-model`, which does not spell its prop.
    Model,
}

pub(super) struct Attribute {
    pub(super) name: Range<usize>,
    /// Without its quotes or braces.
    pub(super) value: Option<Range<usize>>,
}

pub(super) struct Scanner<'t> {
    pub(super) text: &'t str,
    pub(super) found: Markup,
    framework: Framework,
    pub(super) position: usize,
    /// How many `<template>` or `<svelte:head>` elements are open.
    depth: usize,
}

impl Markup {
    pub(super) fn read(framework: Framework, text: &str) -> Self {
        let found = Self { sees_module: framework != Framework::Vue, ..Self::default() };
        let mut scanner = Scanner { text, found, framework, position: 0, depth: 0 };
        if framework == Framework::Astro {
            scanner.found.is_typescript = true;
            scanner.front_matter();
        } else if framework == Framework::Mdx {
            scanner.markdown();
        }
        while let Some(distance) = scanner.rest().find(['<', '{']) {
            scanner.position += distance;
            scanner.item();
        }
        scanner.found
    }
}

impl<'t> Scanner<'t> {
    pub(super) fn rest(&self) -> &'t str {
        &self.text[self.position..]
    }

    pub(super) fn eat(&mut self, prefix: &str) -> bool {
        let is_there = self.rest().starts_with(prefix);
        self.position += if is_there { prefix.len() } else { 0 };
        is_there
    }

    pub(super) fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> Range<usize> {
        let start = self.position;
        self.position += self.rest().find(|it| !belongs(it)).unwrap_or(self.rest().len());
        start..self.position
    }

    /// The text up to `end`, or to the end of the file. Steps over both.
    pub(super) fn take_until(&mut self, end: &str) -> Range<usize> {
        let start = self.position;
        self.position += self.rest().find(end).unwrap_or(self.rest().len());
        let taken = start..self.position;
        self.eat(end);
        taken
    }

    fn front_matter(&mut self) {
        self.take_while(char::is_whitespace);
        if self.eat("---") {
            let script = self.take_until("\n---");
            self.found.scripts.push(script);
        }
    }

    pub(super) fn item(&mut self) {
        let start = self.position;
        if self.eat("<!--") {
            self.take_until("-->");
            self.found.comments.push(start..self.position);
        } else if self.eat("<") {
            self.tag();
        } else if self.framework != Framework::Vue {
            self.braces();
        } else if self.eat("{{") {
            let expression = self.take_until("}}");
            self.found.expressions.push(expression);
        } else {
            self.position += 1;
        }
    }

    fn tag(&mut self) {
        let is_closing = self.eat("/");
        if !self.rest().starts_with(char::is_alphabetic) {
            return;
        }
        let range = self.take_while(|it| it.is_alphanumeric() || "-_.:$".contains(it));
        let (name, attributes) = (&self.text[range.clone()], self.attributes());
        let has_content = !is_closing && !self.text[..self.position].ends_with("/>");
        let is_block = self.framework == Framework::Vue && self.depth == 0;
        let is_other_template = is_block && self.value_of(&attributes, "lang").is_some_and(|it| it != "html");
        if has_content
            && (matches!(name, "script" | "style") || is_block && (name != "template" || is_other_template))
        {
            let content = self.take_until(&format!("</{name}"));
            match name {
                "script" => self.script(content, &attributes),
                "template" => self.found.patterns.push(content),
                _ => {}
            }
            return;
        }
        if name == if self.framework == Framework::Vue { "template" } else { "svelte:head" } {
            self.depth = (self.depth + usize::from(has_content)).saturating_sub(usize::from(is_closing));
        }
        let is_component = self.framework.is_component(name);
        self.found.tags.extend(is_component.then_some(range));
        for attribute in attributes {
            let passed = match self.framework {
                Framework::Vue => self.vue_attribute(attribute),
                Framework::Svelte => self.svelte_attribute(attribute),
                Framework::Astro | Framework::Mdx => Some(self.passed(attribute.name, Channel::Prop)),
            };
            self.found.passed.extend(passed.filter(|_| is_component));
        }
    }

    /// An attribute of the latest component.
    pub(super) fn passed(&self, name: Range<usize>, channel: Channel) -> Passed {
        Passed { name, channel, tag: self.found.tags.len().saturating_sub(1) }
    }

    fn script(&mut self, content: Range<usize>, attributes: &[Attribute]) {
        if self
            .value_of(attributes, "type")
            .is_some_and(|it| !SCRIPT_TYPES.iter().any(|known| it.ends_with(known)))
        {
            return;
        }
        if self.framework.has_jsx() || self.depth > 0 {
            return self.found.page_scripts.push(content);
        }
        let language = self.value_of(attributes, "lang").unwrap_or_default();
        self.found.is_typescript |= matches!(language, "ts" | "tsx" | "typescript");
        self.found.has_jsx |= language == "tsx";
        self.found.sees_module |= self.value_of(attributes, "setup").is_some();
        self.found.scripts.push(content);
    }

    fn value_of(&self, attributes: &[Attribute], name: &str) -> Option<&'t str> {
        let attribute = attributes.iter().find(|it| &self.text[it.name.clone()] == name)?;
        Some(&self.text[attribute.value.clone().unwrap_or_default()])
    }

    /// Reads to the end of the tag.
    fn attributes(&mut self) -> Vec<Attribute> {
        let mut attributes = Vec::new();
        loop {
            self.take_while(|it| it.is_whitespace() || it == '/');
            if self.eat(">") || self.rest().is_empty() || self.rest().starts_with('<') {
                return attributes;
            }
            if self.framework != Framework::Vue && self.rest().starts_with('{') {
                // `{total}` is short for `total={total}`.
                let code = self.braces();
                let word = self.text[code.clone()].trim();
                if !word.is_empty() && word.chars().all(words::is_letter) {
                    let start = code.end - self.text[code].trim_start().len();
                    self.found.shorthands.push(start..start + word.len());
                    attributes.push(Attribute { name: start..start + word.len(), value: None });
                }
                continue;
            }
            let name = self.take_while(|it| !it.is_whitespace() && !"=<>/".contains(it));
            self.take_while(char::is_whitespace);
            let value = self.eat("=").then(|| self.value());
            attributes.push(Attribute { name, value });
        }
    }

    fn value(&mut self) -> Range<usize> {
        self.take_while(char::is_whitespace);
        let start = self.position;
        match (self.rest().chars().next(), self.framework) {
            (Some('{'), Framework::Svelte | Framework::Astro | Framework::Mdx) => self.braces(),
            (Some('`'), Framework::Astro) => {
                self.position += 1;
                self.take_until("`");
                self.found.expressions.push(start..self.position);
                start..self.position
            }
            (Some(quote @ ('"' | '\'')), framework) => {
                self.position += 1;
                let ends_text = |it| it == quote || it == '{' && framework == Framework::Svelte;
                self.take_while(|it| !ends_text(it));
                while self.rest().starts_with('{') {
                    self.braces();
                    self.take_while(|it| !ends_text(it));
                }
                start + 1..self.take_until(&quote.to_string()).end
            }
            _ => self.take_while(|it| !it.is_whitespace() && it != '>'),
        }
    }

    /// Reads from a `{` to the one that matches it.
    fn braces(&mut self) -> Range<usize> {
        let start = self.position + 1;
        let content = start..start + braced_length(&self.text[start..]);
        self.position = content.end;
        self.eat("}");
        match self.framework {
            Framework::Svelte => self.svelte_braces(content.clone()),
            _ => self.found.expressions.push(content.clone()),
        }
        content
    }
}

/// How far it is to the first `}` that nothing in `code` opens.
fn braced_length(code: &str) -> usize {
    let (bytes, mut depth, mut position) = (code.as_bytes(), 0_usize, 0);
    while let Some(&byte) = bytes.get(position) {
        // An apostrophe after a letter is prose, in the markup that Astro allows within code.
        let follows_word = position > 0 && bytes[position - 1].is_ascii_alphanumeric();
        match byte {
            b'}' if depth == 0 => return position,
            b'}' => depth -= 1,
            b'{' => depth += 1,
            b'"' | b'\'' if !follows_word => {
                let rest = &bytes[position + 1..];
                let length = crate::typescript::nesting::string_length(rest, byte);
                position += if length > 0 && rest.get(length - 1) == Some(&byte) { length } else { 0 };
            }
            _ => {}
        }
        position += 1;
    }
    code.len()
}
