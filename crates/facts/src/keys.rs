//! What a file can be found by, where a search for a word finds too much or too little.

use crate::{Expr, FileFacts, Flags, Kind};

/// A way to find files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum KeyKind {
    /// It defines a symbol, or a generated member, of this name.
    Defines,
    /// It adds members to a type of this name.
    Extends,
    /// It names this as a supertype.
    Inherits,
    /// It binds this name to a different one.
    Renames,
    /// It imports the specifier that has this [key](crate::Specifier::key).
    Imports,
    /// It belongs to this package.
    Package,
    /// It offers something under this [key](crate::LinkKind::key).
    Offers,
    /// It has a [relation](crate::Relation) of which one side ends in this name.
    Relates,
    /// It has [shared imports](crate::Directives::shared_imports). The key is empty.
    SharesImports,
}

impl FileFacts {
    /// The file's keys, sorted and without repeats.
    pub fn keys(&self) -> Vec<(KeyKind, &str)> {
        let mut keys = Vec::from_iter(self.package.map(|package| (KeyKind::Package, package)));
        keys.extend(self.packages.iter().map(|&(name, _)| (KeyKind::Package, name)));
        for (id, definition) in self.definitions() {
            if definition.kind == Kind::Extension {
                keys.push((KeyKind::Extends, definition.name));
            } else if definition.kind == Kind::Alias || definition.flags.contains(Flags::FORWARDS) {
                let original = definition.value.and_then(|value| self.last_name(value));
                keys.extend(original.filter(|&it| it != definition.name).map(|it| (KeyKind::Renames, it)));
            }
            if self.is_symbol(id) || definition.stands_for.is_some() || self.template(id).is_some() {
                keys.push((KeyKind::Defines, definition.name));
            }
            if definition.kind != Kind::TypeParameter {
                let bases = self[definition.bases].iter().filter_map(|&base| self.last_name(base));
                keys.extend(bases.map(|base| (KeyKind::Inherits, base)));
            }
        }
        keys.extend(self.expressions.iter().filter_map(|expression| match expression {
            Expr::Module(specifier) => Some((KeyKind::Imports, specifier.0)),
            _ => None,
        }));
        keys.extend(self.offers.iter().map(|it| (KeyKind::Offers, it.key)));
        let sides = self.relations.iter().flat_map(|it| [it.subject, it.relative]);
        keys.extend(sides.filter_map(|it| Some((KeyKind::Relates, self.last_name(it)?))));
        keys.sort_unstable();
        keys.dedup();
        let shares = (!self.directives.shared_imports.is_empty()).then_some((KeyKind::SharesImports, ""));
        keys.into_iter().map(|(kind, name)| (kind, &self[name])).chain(shares).collect()
    }
}
