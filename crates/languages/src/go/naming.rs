//! Names in Go.

use super::declarations::CONVENTIONAL_METHODS;
use crate::Naming;

/// Those of several methods, from `context`, `io/fs`, `net`, `net/http`, `hash`, `image`, `flag`, `log/slog`
/// and `database/sql/driver`.
const STANDARD_INTERFACES: &[&str] = &[
    "Deadline Done Err Value",
    "Name Size Mode ModTime IsDir Sys",
    "Name IsDir Type Info",
    "Stat Read Close",
    "Stat Read Close ReadDir",
    "Stat Read Close Seek Readdir",
    "Network String",
    "Accept Close Addr",
    "Read Write Close LocalAddr RemoteAddr SetDeadline SetReadDeadline SetWriteDeadline",
    "Error Timeout Temporary",
    "Header Write WriteHeader",
    "Header Write WriteHeader Flush",
    "Header Write WriteHeader Hijack",
    "Write Sum Reset Size BlockSize",
    "ColorModel Bounds At",
    "Set String",
    "Enabled Handle WithAttrs WithGroup",
    "Prepare Close Begin",
    "Columns Close Next",
];

pub(super) static NAMING: Naming = Naming {
    keywords: "_ break case chan const continue default defer else fallthrough for func go goto if import \
        interface map package range return select struct switch type var",
    is_fixed: |name| matches!(name, "main" | "init" | "TestMain") || CONVENTIONAL_METHODS.contains(&name),
    standard_interfaces: STANDARD_INTERFACES,
    // "Exported identifiers" in the specification.
    is_exported: |name| name.starts_with(char::is_uppercase),
    ..Naming::PLAIN
};
