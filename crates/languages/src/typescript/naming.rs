//! Names in TypeScript and JavaScript.

use crate::Naming;

/// ECMAScript's reserved words, those of strict mode and modules included.
const KEYWORDS: &str = "\
    arguments await break case catch class const continue debugger default delete do else enum eval export extends \
    false finally for function if implements import in instanceof interface let new null package private protected \
    public return static super switch this throw true try typeof var void while with yield";

pub(super) static NAMING: Naming = Naming {
    keywords: KEYWORDS,
    members_take_keywords: true,
    more_letters: "$",
    is_fixed: |name| matches!(name, "constructor" | "then" | "toJSON" | "toString" | "valueOf"),
    ..Naming::PLAIN
};
