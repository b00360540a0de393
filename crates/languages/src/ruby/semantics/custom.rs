//! By custom a variable is named after its class: `parent_comment` holds a `Comment`, and `comments` several.

use crowfly_facts::{KeyKind, Kind};
use crowfly_resolve::semantics::{Bindings, Type};
use crowfly_resolve::{FileId, Symbol};
use heck::ToUpperCamelCase;

use super::Ruby;

/// How many of a name's last words may be those of a class.
const MAX_WORDS: usize = 4;

impl<'p> Ruby<'_, 'p> {
    pub(super) fn suggested(&self, file: FileId, name: &str) -> Option<Type<'p>> {
        let name = Some(name.trim_end_matches(|it: char| it.is_ascii_digit() || it == '_'))
            .filter(|it| !it.starts_with(char::is_uppercase))?;
        if let Some(class) = self.class_ending(file, name) {
            return Some(Type::Parameter(class));
        }
        let mut singulars = [("ies", "y"), ("es", ""), ("s", "")]
            .into_iter()
            .filter_map(|(many, one)| Some(format!("{}{one}", name.strip_suffix(many)?)));
        let (class, array) =
            (singulars.find_map(|it| self.class_ending(file, &it))?, self.builtin_class(Some("Array"))?);
        let items: Bindings =
            self.type_parameters(array).into_iter().map(|it| (it, Type::Parameter(class))).collect();
        Some(Type::Instance(array, items))
    }

    /// The class that the most words at the end of a name spell.
    fn class_ending(&self, file: FileId, name: &str) -> Option<Symbol> {
        let words = Vec::from_iter(name.split('_'));
        // `find_user` gives one, but `comment_or_story` may be either.
        if words.iter().any(|it| matches!(*it, "or" | "for" | "by" | "to" | "with" | "in" | "of" | "from")) {
            return None;
        }
        (words.len().saturating_sub(MAX_WORDS)..words.len())
            .find_map(|start| self.sole_class(file, &words[start..].join("_").to_upper_camel_case()))
    }

    /// The workspace's class of a name: the one at the top level, or else the only one.
    fn sole_class(&self, file: FileId, name: &str) -> Option<Symbol> {
        let definer = *self.files_with_key(KeyKind::Defines, name).first()?;
        let facts = self.facts(definer);
        let table = self.paths().table(&facts[facts.find_name(name)?]);
        let is_class = |it: &Symbol| self.definition(*it).kind == Kind::Class;
        let places = table.get("").or_else(|| table.values().next().filter(|_| table.len() == 1))?;
        self.paths().seen_from(file, places).into_iter().next().filter(|it| is_class(it) && self.is_ours(*it))
    }
}
