//! Names in Go.

use super::declarations::CONVENTIONAL_METHODS;
use crate::Naming;

pub(super) static NAMING: Naming = Naming {
    keywords: "_ break case chan const continue default defer else fallthrough for func go goto if import \
        interface map package range return select struct switch type var",
    is_fixed: |name| matches!(name, "main" | "init" | "TestMain") || CONVENTIONAL_METHODS.contains(&name),
    // "Exported identifiers" in the specification.
    is_exported: |name| name.starts_with(char::is_uppercase),
    ..Naming::PLAIN
};
