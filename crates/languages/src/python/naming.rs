//! Names in Python.

use crate::Naming;

pub(super) static NAMING: Naming = Naming {
    keywords: "False None True and as assert async await break class continue def del elif else except finally \
        for from global if import in is lambda nonlocal not or pass raise return try while with yield",
    is_fixed: |name| name.len() > 4 && name.starts_with("__") && name.ends_with("__"),
    has_keyword_arguments: true,
    ..Naming::PLAIN
};
