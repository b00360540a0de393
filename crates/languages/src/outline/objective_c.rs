//! Hides Apple's macros from the Objective-C grammar, which knows few of them.

use crate::words::{self, lists, parenthesised_length};

/// What the names of attribute macros start with.
const PREFIXES: [&str; 6] = ["NS_", "CF_", "API_", "UI_APPEARANCE", "__IOS_", "__OSX_"];
const EXPORTS: &str = "FOUNDATION_EXPORT FOUNDATION_EXTERN UIKIT_EXTERN APPKIT_EXTERN";
/// Each declares an enumeration: `typedef NS_ENUM(NSInteger, Tide) { … };`.
const ENUMERATIONS: &str = "NS_ENUM NS_OPTIONS NS_CLOSED_ENUM NS_ERROR_ENUM CF_ENUM CF_OPTIONS";

/// The text with each attribute macro blanked, and with `enum Tide` for the macros that declare one.
pub(super) fn without_macros(text: &str) -> Vec<u8> {
    let mut shown = text.as_bytes().to_vec();
    let is_macro = |word: &str| PREFIXES.iter().any(|it| word.starts_with(it)) || lists(EXPORTS, word);
    for (word, start) in words::words(text, 0..text.len()).filter(|(word, _)| is_macro(word)) {
        let (before, after) = (text[..start].trim_end_matches([' ', '(', '!']), start + word.len());
        if ["define", "defined", "if", "ifdef", "ifndef"].iter().any(|it| before.ends_with(it)) {
            continue;
        }
        let end = after + parenthesised_length(&text[after..]).unwrap_or(0);
        let name = words::words(text, after..end).last().filter(|_| lists(ENUMERATIONS, word));
        let from = before.strip_suffix("typedef").filter(|_| name.is_some()).map_or(start, str::len);
        shown[from..end].iter_mut().filter(|it| **it != b'\n').for_each(|it| *it = b' ');
        if let Some((name, at)) = name {
            shown[from..from + 4].copy_from_slice(b"enum");
            shown[at..at + name.len()].copy_from_slice(name.as_bytes());
        }
    }
    shown
}
