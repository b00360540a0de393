//! Import statements.

use crowfly_facts::{Anchor, ExprId, Form, Kind, Role, Span};
use ruff_python_ast as ast;

use super::lowering::{Lowering, span};
use crate::paths;

impl Lowering<'_> {
    pub(super) fn import(&mut self, import: &ast::StmtImport) {
        for alias in &import.names {
            self.refer_to_modules(&alias.name, None);
            match &alias.asname {
                Some(name) => {
                    let module = self.builder.module(&alias.name);
                    self.refer(name, Role::Import, module, None);
                    self.builder.spell(span(name), Form::Alias);
                    self.alias(name, span(name).start, module);
                }
                None => {
                    let top = alias.name.split('.').next().unwrap_or_default();
                    let module = self.builder.module(top);
                    self.alias(top, span(&alias.name).start, module);
                }
            }
        }
    }

    pub(super) fn import_from(&mut self, import: &ast::StmtImportFrom) {
        let up = import.level.checked_sub(1);
        let folder = up.map(|up| paths::ancestors(self.path).nth(up as usize).unwrap_or(".."));
        let module = match &import.module {
            Some(name) => self.refer_to_modules(name, folder),
            None => self.builder.import(Anchor::Root.at(folder.unwrap_or_default())),
        };
        for alias in &import.names {
            if alias.name.as_str() == "*" {
                self.builder.glob(self.frame.scope, module);
                continue;
            }
            let original = self.member(module, &alias.name);
            self.refer(&alias.name, Role::Import, original, None);
            let name = alias.asname.as_ref().unwrap_or(&alias.name);
            if alias.asname.is_some() {
                self.refer(name, Role::Import, original, None);
                self.builder.spell(span(name), Form::Alias);
            }
            self.alias(name, span(name).start, original);
        }
    }

    /// Records each word of a dotted name as a use of its module, and returns the last module.
    /// A relative import starts in a `folder`.
    fn refer_to_modules(&mut self, dotted: &ast::Identifier, folder: Option<&str>) -> ExprId {
        let whole = span(dotted);
        let (anchor, separator) =
            if folder.is_some() { (Anchor::Root, "/") } else { (Anchor::SearchPath, ".") };
        let mut path = folder.unwrap_or_default().to_owned();
        let mut module = ExprId::UNKNOWN;
        let mut rest = Span::new(whole.start, whole.end);
        for word in dotted.split('.') {
            path.extend([if path.is_empty() { "" } else { separator }, word]);
            module = self.builder.import(anchor.at(&path));
            if let Some(found) = self.text.get(rest.range()).and_then(|text| text.find(word)) {
                self.builder.refer(word, rest.start + found as u32, Role::Import, module, None);
                rest.start += (found + word.len()) as u32;
            }
        }
        module
    }

    fn alias(&mut self, name: &str, offset: u32, original: ExprId) {
        let scope = self.outer_scope(name).unwrap_or(self.frame.scope);
        let id = self.builder.define_in(scope, name, Kind::Alias, offset);
        self.builder[id].value = Some(original);
    }
}
