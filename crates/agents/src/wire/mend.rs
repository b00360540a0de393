//! Turning what other languages write for JSON into JSON, where its meaning is plain.

use std::fmt::Write;

/// What becomes of `NaN`, `Infinity` and numbers such as `1e999`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum NonFinite {
    /// As JavaScript writes them.
    Null,
    /// They stay, so that the text does not parse.
    Kept,
}

/// The object or list that `text` begins with, and its length there. If it is never closed, that is all of
/// `text`.
pub(super) fn first_value(text: &str, non_finite: NonFinite) -> (String, usize) {
    let (mut json, mut rest, mut depth) = (String::new(), text, 0_usize);
    let is_word = |it: char| it.is_ascii_alphanumeric() || matches!(it, '+' | '-' | '.');
    while let Some(next) = rest.chars().next() {
        if next == '"' {
            rest = string(&rest[1..], &mut json);
        } else if is_word(next) {
            let word;
            (word, rest) = rest.split_at(rest.find(|it| !is_word(it)).unwrap_or(rest.len()));
            let is_nulled =
                non_finite == NonFinite::Null && word.parse::<f64>().is_ok_and(|it| !it.is_finite());
            json += if is_nulled { "null" } else { word };
        } else {
            json.push(next);
            rest = &rest[next.len_utf8()..];
            match next {
                '{' | '[' => depth += 1,
                '}' | ']' if depth <= 1 => break,
                '}' | ']' => depth -= 1,
                _ => {}
            }
        }
    }
    (json, text.len() - rest.len())
}

/// Copies a string from behind its opening quote, and returns what follows it. Half of a surrogate pair,
/// which is what JavaScript leaves when it cuts an emoji, becomes U+FFFD. Control characters are escaped.
fn string<'t>(mut rest: &'t str, json: &mut String) -> &'t str {
    json.push('"');
    while let Some(at) = rest.find(|it| matches!(it, '"' | '\\' | ..' ')) {
        json.push_str(&rest[..at]);
        rest = &rest[at..];
        let (length, replacement) = match (rest.as_bytes()[0], code_unit(rest)) {
            (b'"', _) => {
                json.push('"');
                return &rest[1..];
            }
            (_, Some(0xD800..0xDC00)) if matches!(code_unit(&rest[6..]), Some(0xDC00..0xE000)) => (12, None),
            (_, Some(0xD800..0xE000)) => (6, Some(0xFFFD)),
            (b'\\', _) => (rest.ceil_char_boundary(2), None),
            (control, _) => (1, Some(u16::from(control))),
        };
        match replacement {
            // Writing to a string cannot fail.
            Some(unit) => drop(write!(json, "\\u{unit:04x}")),
            None => json.push_str(&rest[..length]),
        }
        rest = &rest[length..];
    }
    json.push_str(rest);
    ""
}

fn code_unit(text: &str) -> Option<u16> {
    u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_not_json_changes() {
        let mended = |text| first_value(text, NonFinite::Null).0;
        let sound = r#"{"a": ["\ud83d\ude00 \\ud83d \" } NaN é", -1.5e3, true, null]}"#;
        assert_eq!(
            first_value(&format!("{sound} }} more"), NonFinite::Null),
            (sound.to_owned(), sound.len())
        );
        assert_eq!(mended(r#"["\ude00\ud83d\ud83d\ude00\uD83D"]"#), r#"["\ufffd\ufffd\ud83d\ude00\ufffd"]"#);
        assert_eq!(mended("[NaN,-Infinity,1e999,\"\t\"]"), r#"[null,null,null,"\u0009"]"#);
        for cut in ["[\"\\", "[\"\\é", "[\"\\u12é", "{\"a\": ["] {
            assert_eq!(mended(cut), cut);
        }
    }
}
