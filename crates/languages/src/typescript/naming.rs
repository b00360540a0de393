//! Names in TypeScript and JavaScript.

use crowfly_facts::Form;

use crate::{Expansion, Naming, Shorthand};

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
    expand,
    ..Naming::PLAIN
};

/// `{ a }` is `{ a: a }`. In a template `:a` is `:a="a"`, `bind:a` is `bind:a={a}`, and `{a}` is `a={a}`.
fn expand(Shorthand { path, text, token, form }: Shorthand<'_>) -> Expansion {
    match text[..token.start].trim_end().strip_suffix('{') {
        _ if form != Form::BareAttribute => Expansion { start: token.start, joint: ": ", end: "" },
        Some(before) => Expansion { start: before.len(), joint: "=", end: "" },
        None if path.ends_with(".vue") => Expansion { start: token.start, joint: "=\"", end: "\"" },
        None => Expansion { start: token.start, joint: "={", end: "}" },
    }
}
