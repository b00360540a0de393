//! C++20's modules: `[module.unit]`, `[module.import]`. An import is read as an include of the unit that declares
//! the module, so it also brings into sight what that unit does not export.

use crowfly_facts::{Anchor, Span};

use super::lookahead::HORIZON;
use super::lower::Lowering;
use super::tokens::Class;

/// The package of the unit that others import as `name`.
pub(super) fn package(name: &str) -> String {
    format!("{PACKAGE_PREFIX}{name}")
}

pub(super) const PACKAGE_PREFIX: &str = "module ";

impl Lowering<'_> {
    /// Reads `export`, or a whole `module` or `import` line, if one stands here.
    pub(super) fn module_syntax(&mut self) -> bool {
        if !self.is_cpp || !self.is_word(self.at) || self.macro_body.is_some() {
            return false;
        }
        let is_exported = self.token(self.at).text == "export";
        let keyword = self.at + usize::from(is_exported);
        if let Some(end) = self.end_of_module_line(keyword) {
            self.module_line(keyword, end, is_exported);
        } else if is_exported {
            self.pass_word();
            if self.next() == "{" {
                self.inside(|this| this.repeat(Self::declaration));
            }
        } else {
            return false;
        }
        true
    }

    /// The position of its semicolon.
    fn end_of_module_line(&self, keyword: usize) -> Option<usize> {
        if !matches!(self.token(keyword).text, "module" | "import")
            || self.depth > 0
            || !self.token(self.at).starts_line
        {
            return None;
        }
        let is_header = self.mark(keyword + 1) == "<" || self.class(keyword + 1) == Class::Text;
        let is_part = |&at: &usize| {
            self.mark(at) != ";"
                && (is_header || self.is_word(at) || matches!(self.mark(at), "." | ":" | "private"))
        };
        let end = keyword + 1 + (keyword + 1..keyword + HORIZON).take_while(is_part).count();
        (self.mark(end) == ";").then_some(end)
    }

    fn module_line(&mut self, keyword: usize, end: usize, is_exported: bool) {
        let line = Span::new(self.offset(), self.token(end).end());
        let name: String = (keyword + 1..end).map(|at| self.token(at).text).collect();
        if self.token(keyword).text == "module" {
            self.module_declaration(line, name, is_exported);
        } else if name.starts_with(['<', '"']) {
            self.include(line, &name);
        } else {
            let owner = if name.starts_with(':') { self.module.as_str() } else { "" };
            self.include_from(line, Anchor::Top.at(&format!("{owner}{name}")));
        }
        while self.at <= end {
            self.pass_word();
        }
    }

    /// A unit that is neither exported nor a partition implements the module, and sees its interface.
    fn module_declaration(&mut self, line: Span, name: String, is_exported: bool) {
        let Some(module) = name.split(':').next().filter(|it| !it.is_empty()) else { return };
        self.module = module.to_owned();
        if is_exported || name.contains(':') {
            self.out.package_scope(&package(&name));
        } else {
            self.include_from(line, Anchor::Top.at(&name));
        }
    }
}
