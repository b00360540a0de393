//! Names in Rust.

use crate::{Expansion, Naming, Shorthand};

/// The Reference's strict and reserved keywords, of every edition.
const KEYWORDS: &str = "\
    _ Self abstract as async await become box break const continue crate do dyn else enum extern false final fn \
    for gen if impl in let loop macro match mod move mut override priv pub ref return self static struct super \
    trait true try type typeof unsafe unsized use virtual where while yield";

pub(super) static NAMING: Naming = Naming { keywords: KEYWORDS, expand, ..Naming::PLAIN };

/// The pattern `Order { ref mut amount }` is `Order { amount: ref mut amount }`.
fn expand(Shorthand { text, token, .. }: Shorthand<'_>) -> Expansion {
    let mut start = token.start;
    for mode in ["mut", "ref"] {
        let before = text[..start].trim_end();
        start = before.strip_suffix(mode).map_or(start, str::len);
    }
    Expansion { start, joint: ": ", end: "" }
}
