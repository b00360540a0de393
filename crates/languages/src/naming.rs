//! What a language asks of names, as far as a rename must know.

use std::ops::Range;

use crowfly_facts::Form;

/// A typed language's rules for names.
pub struct Naming {
    /// Its reserved words, with white space between them.
    pub(crate) keywords: &'static str,
    /// Whether a member may be named by a keyword, as in `map.delete`.
    pub(crate) members_take_keywords: bool,
    /// What a name may hold besides letters, digits and underscores.
    pub(crate) more_letters: &'static str,
    /// Whether the language or its standard library looks for a function or method of this name.
    pub is_fixed: fn(name: &str) -> bool,
    /// Where a type satisfies an interface by its methods alone: the names that each of the standard
    /// library's asks for, with spaces between them.
    pub standard_interfaces: &'static [&'static str],
    /// Whether other packages may use a name, where its spelling decides that.
    pub is_exported: fn(name: &str) -> bool,
    /// Whether a call may name a parameter.
    pub has_keyword_arguments: bool,
    /// Whether a top-level type must be in the file of its name.
    pub types_name_files: bool,
    /// The name without its extension that an autoloader expects of the file at a path, if it defines this type.
    pub autoloaded_stem: fn(path: &str, name: &str) -> Option<String>,
    /// How to write a shorthand in full.
    pub expand: fn(Shorthand<'_>) -> Expansion,
}

/// A token that is both a key and a value.
pub struct Shorthand<'t> {
    /// The path of its file.
    pub path: &'t str,
    /// The text of its file.
    pub text: &'t str,
    /// Its bytes.
    pub token: Range<usize>,
    /// What its references say of it.
    pub form: Form,
}

/// The long form of a shorthand: the key and `joint` go in at `start`, and `end` follows the token.
pub struct Expansion {
    /// The first byte of the item that holds the token.
    pub start: usize,
    /// What stands between the key and the value.
    pub joint: &'static str,
    /// What closes the value.
    pub end: &'static str,
}

impl Naming {
    pub(crate) const PLAIN: Self = Self {
        keywords: "",
        members_take_keywords: false,
        more_letters: "",
        is_fixed: |name| name == "main",
        standard_interfaces: &[],
        is_exported: |_| true,
        has_keyword_arguments: false,
        types_name_files: false,
        autoloaded_stem: |_, _| None,
        expand: |it| Expansion { start: it.token.start, joint: ": ", end: "" },
    };

    /// Whether a text has the form of a name.
    pub fn is_identifier(&self, text: &str) -> bool {
        let is_more = |letter: char| letter == '_' || self.more_letters.contains(letter);
        let mut letters = text.chars();
        letters.next().is_some_and(|it| unicode_ident::is_xid_start(it) || is_more(it))
            && letters.all(|it| unicode_ident::is_xid_continue(it) || is_more(it))
    }

    /// Whether nothing may be declared under a name, outside a type.
    pub fn is_keyword(&self, name: &str) -> bool {
        self.keywords.split_whitespace().any(|it| it == name)
    }

    /// Whether no member may have a name.
    pub fn is_keyword_for_members(&self, name: &str) -> bool {
        !self.members_take_keywords && self.is_keyword(name)
    }
}
