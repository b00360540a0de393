//! What an import asks for, before a language's rules find it.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::{Builder, Expr, ExprId, FileFacts, NameId};

/// A module as one file names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Specifier<'a> {
    /// Where the search for it starts.
    pub anchor: Anchor,
    /// The way from there. Empty if the anchor is the module.
    pub path: &'a str,
}

/// Where a [`Specifier`] starts. Each language uses only a few of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Anchor {
    /// The language's search path: `import os`, `#include <stdio.h>`, `extern crate serde`.
    SearchPath,
    /// The project's root. Lowering turns `./tax` and `from . import tax` into such paths.
    Root,
    /// The file's folder, before other places that the language tries: `#include "tax.h"`, `#[path]`.
    Folder,
    /// The file's folder and each one above it. A member comes from the nearest module that has it.
    AnyFolderAbove,
    /// The file's own module, of which this declares a child: `mod tax;`.
    Child,
    /// The module that many levels above the file's own: `super`. Zero is its own module or package.
    Ancestor(u8),
    /// The top of the file's tree of modules: `crate`.
    Top,
    /// What the file sees without an import: globals, global usings, macros.
    Implicit,
    /// Something that no project defines, such as HTML's tags.
    Outside,
}

/// The handle of a [`Specifier`]; see [`FileFacts::specifier`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SpecifierId(pub(crate) NameId);

/// A key starts with its anchor's position here, plus [`FIRST_TAG`]. Ancestors follow, by level.
const TAGGED: [Anchor; 8] = [
    Anchor::SearchPath,
    Anchor::Root,
    Anchor::Folder,
    Anchor::AnyFolderAbove,
    Anchor::Child,
    Anchor::Top,
    Anchor::Implicit,
    Anchor::Outside,
];
/// The start of a private use area of Unicode, which no module's name has.
const FIRST_TAG: u32 = 0xe000;

impl Anchor {
    /// The specifier that follows `path` from here.
    pub const fn at(self, path: &str) -> Specifier<'_> {
        Specifier { anchor: self, path }
    }

    fn tag(self) -> Option<char> {
        let position = match self {
            Self::Ancestor(levels) => TAGGED.len() + usize::from(levels),
            _ => TAGGED.iter().position(|&it| it == self)?,
        };
        char::from_u32(FIRST_TAG + position as u32)
    }

    fn of_key(key: &str) -> Option<Self> {
        let position = u32::from(key.chars().next()?).checked_sub(FIRST_TAG)? as usize;
        TAGGED
            .get(position)
            .copied()
            .or_else(|| u8::try_from(position - TAGGED.len()).ok().map(Self::Ancestor))
    }
}

impl<'a> Specifier<'a> {
    /// One text for it, by which [`KeyKind::Imports`](crate::KeyKind::Imports) finds files. A name on the
    /// search path is its own key.
    pub fn key(self) -> Cow<'a, str> {
        if self.anchor == Anchor::SearchPath && Anchor::of_key(self.path).is_none() {
            return Cow::Borrowed(self.path);
        }
        Cow::Owned(self.anchor.tag().into_iter().chain(self.path.chars()).collect())
    }

    /// The specifier that has this [`key`](Self::key).
    pub fn from_key(key: &'a str) -> Self {
        let mut characters = key.chars();
        characters.next();
        Anchor::of_key(key).map_or(Anchor::SearchPath.at(key), |anchor| anchor.at(characters.as_str()))
    }
}

impl FileFacts {
    /// What an [`Expr::Module`] or an [`Include`](crate::Include) asks for.
    pub fn specifier(&self, id: SpecifierId) -> Specifier<'_> {
        Specifier::from_key(&self[id.0])
    }
}

impl Builder {
    /// Interns a specifier.
    pub fn specifier(&mut self, specifier: Specifier<'_>) -> SpecifierId {
        SpecifierId(self.intern(&specifier.key()))
    }

    /// The module that `specifier` names.
    pub fn import(&mut self, specifier: Specifier<'_>) -> ExprId {
        let id = self.specifier(specifier);
        self.add(Expr::Module(id))
    }

    /// The module of this name on the search path.
    pub fn module(&mut self, name: &str) -> ExprId {
        self.import(Anchor::SearchPath.at(name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_gives_its_specifier_back() {
        for anchor in TAGGED.into_iter().chain([0, 1, 255].map(Anchor::Ancestor)) {
            for path in ["", "a/b", "é", "\u{e001}x"] {
                assert_eq!(Specifier::from_key(&anchor.at(path).key()), anchor.at(path));
            }
        }
    }
}
