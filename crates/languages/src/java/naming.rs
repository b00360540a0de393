//! Names in Java.

use super::modifiers::ENTRY_POINTS;
use crate::Naming;

/// JLS 3.9, and the literals of 3.10.
const KEYWORDS: &str = "\
    _ abstract assert boolean break byte case catch char class const continue default do double else enum extends \
    false final finally float for goto if implements import instanceof int interface long native new null package \
    private protected public return short static strictfp super switch synchronized this throw throws transient \
    true try void volatile while";

pub(super) static NAMING: Naming = Naming {
    keywords: KEYWORDS,
    more_letters: "$",
    is_fixed: |name| ENTRY_POINTS.contains(&name),
    // JLS 7.6.
    types_name_files: true,
    ..Naming::PLAIN
};
