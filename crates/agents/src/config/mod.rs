//! Clients' settings files, JSON with comments or TOML: read as values, and edited without
//! disturbing a byte of anything else.

pub(crate) mod json;
pub(crate) mod toml;
mod write;

use std::path::Path;
use std::{fs, io};

use anyhow::{Context, Result};
use serde_json::Value;

pub(crate) use self::write::write_atomically;

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// The text of a file, or none if there is no such file.
pub(crate) fn read_text(path: &Path) -> Result<Option<String>> {
    match fs::read_to_string(path) {
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
            Ok(None)
        }
        outcome => outcome.map(Some).with_context(|| format!("cannot read {}", path.display())),
    }
}

/// What a file says. A missing or blank one is null.
pub(crate) fn read(path: &Path) -> Result<Value> {
    parse(path, &read_text(path)?.unwrap_or_default())
}

/// What `text` says as the content of the file at `path`.
pub(crate) fn parse(path: &Path, text: &str) -> Result<Value> {
    let (_, text) = split_mark(text);
    let value = if is_toml(path) { toml::parse(text) } else { json::parse(text) };
    value.with_context(|| format!("cannot parse {}", path.display()))
}

pub(crate) fn is_toml(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "toml")
}

/// The byte order mark, if there is one, and the rest.
pub(crate) fn split_mark(text: &str) -> (&str, &str) {
    text.strip_prefix(BYTE_ORDER_MARK).map_or(("", text), |rest| (BYTE_ORDER_MARK, rest))
}

/// The value that `keys` lead to, or null.
pub(crate) fn at<'a>(value: &'a Value, keys: &[String]) -> &'a Value {
    keys.iter().fold(value, |value, key| &value[key])
}

/// The items of a list. Anything else has none.
pub(crate) fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn newline_of(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}
