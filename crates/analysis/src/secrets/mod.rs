//! Finding the secrets in a file, so that no answer quotes them.
//!
//! Searches read a file as it is, so a name within a secret's value is still found and counted. Whatever
//! is printed comes from [`Source::shown`](crate::Source::shown), which applies this module.

mod names;
mod private_keys;
mod settings;
mod tables;
mod values;

use std::ops::Range;

use crowfly_languages::language_of;

/// Stands for each byte of a secret in the text that is shown.
pub const HIDDEN: char = '\u{1a}';

macro_rules! pattern {
    ($($part:expr),+) => {
        std::sync::LazyLock::new(|| regex::Regex::new(concat!($($part),+)).expect("the pattern is valid"))
    };
}
use pattern;

type Pattern = std::sync::LazyLock<regex::Regex>;

/// What sort of file a text is from.
#[derive(Clone, Copy)]
pub(crate) enum Format {
    /// Source is quoted as it is, so that it can be edited. Only private keys are hidden in it.
    Source,
    /// Rows of fields with this separator, under a row of names.
    Table(u8),
    Other,
}

impl Format {
    pub(crate) fn of(path: &str) -> Self {
        match path.rsplit('.').next() {
            // These hold settings, prose or the output of a run beside their code.
            Some("tf" | "tofu" | "mdx" | "ipynb") => Self::Other,
            _ if language_of(path).is_some() => Self::Source,
            Some("csv") => Self::Table(b','),
            Some("tsv") => Self::Table(b'\t'),
            _ => Self::Other,
        }
    }
}

/// The text with [`HIDDEN`] for each byte of a secret, and its lines where they were. None if it has none.
pub(crate) fn hide(text: &str, format: Format) -> Option<String> {
    let mut secrets = private_keys::find(text);
    if !matches!(format, Format::Source) {
        secrets.extend(settings::find(text));
    }
    if let Format::Table(separator) = format {
        secrets.extend(tables::find(text, separator));
    }
    if secrets.is_empty() {
        return None;
    }
    secrets.sort_unstable_by_key(|it| it.start);
    let mut shown = String::with_capacity(text.len());
    for Range { start, end } in secrets {
        let start = text.floor_char_boundary(start).max(shown.len());
        let end = text.ceil_char_boundary(end).max(start);
        shown.push_str(&text[shown.len()..start]);
        shown.extend(text[start..end].bytes().map(|byte| if byte == b'\n' { '\n' } else { HIDDEN }));
    }
    shown.push_str(&text[shown.len()..]);
    Some(shown)
}

/// At most `length` bytes from an offset on.
fn ahead(text: &str, offset: usize, length: usize) -> &str {
    &text[offset..text.floor_char_boundary(offset + length)]
}

#[cfg(test)]
mod tests;
