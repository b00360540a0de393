//! Go.
//!
//! Pointers are transparent. Slices, maps and channels are generic types of the prelude, and a
//! named type has its underlying type as its base.

mod declarations;
mod expressions;
mod grammar;
mod installed;
mod literals;
mod lower;
mod manifest;
mod modules;
mod naming;
mod new_syntax;
mod quick;
mod rules;
mod semantics;
mod statements;
#[cfg(test)]
mod tests;
mod types;
mod written;

use crowfly_facts::{Anchor, Specifier};

use crate::{Extent, Family, Language};

pub(crate) static FAMILY: Family = Family {
    languages: &[Language::typed("go", &["go"])],
    lower: |path, text| lower::lower(path, text, Extent::Whole),
    lower_declarations: Some(|path, text| lower::lower(path, text, Extent::Declarations)),
    rules: || Box::new(rules::GoRules::default()),
    naming: Some(&naming::NAMING),
    preludes: &[
        ("go/builtin.go", include_str!("prelude/builtin.go")),
        ("go/cmp.go", include_str!("prelude/cmp.go")),
        ("go/errors.go", include_str!("prelude/errors.go")),
        ("go/iter.go", include_str!("prelude/iter.go")),
        ("go/maps.go", include_str!("prelude/maps.go")),
        ("go/slices.go", include_str!("prelude/slices.go")),
        ("go/sync.go", include_str!("prelude/sync.go")),
        ("go/sync/atomic.go", include_str!("prelude/atomic.go")),
        ("go/unique.go", include_str!("prelude/unique.go")),
        ("go/weak.go", include_str!("prelude/weak.go")),
    ],
};

/// The import specifier of a file's own package.
const OWN_PACKAGE: Specifier<'_> = Anchor::Ancestor(0).at("");

/// The pseudo-package through which cgo reaches C.
const C_PACKAGE: &str = "C";

/// The member of the prelude's containers for what indexing or receiving gives.
const ELEMENT: &str = "__element";

/// Files share a package when they share a folder and a package name.
fn package_key(folder: &str, name: &str) -> String {
    format!("{folder}:{name}")
}

/// The folder and the name in a [`package_key`].
fn split_package_key(key: &str) -> Option<(&str, &str)> {
    key.rsplit_once(':')
}

fn is_test_file(path: &str) -> bool {
    path.ends_with("_test.go")
}
