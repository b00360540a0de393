//! A file of JSON lines, read in bounded memory.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use serde_json::Value;

const MOST_LINE_BYTES: u64 = 32 << 20;

/// Each line that is not blank: none if it is not JSON, or is too long.
pub(super) fn of(path: &Path) -> io::Result<impl Iterator<Item = io::Result<Option<Value>>>> {
    let (mut file, mut line) = (BufReader::with_capacity(1 << 16, File::open(path)?), Vec::new());
    let mut next = move || loop {
        line.clear();
        let length = file.by_ref().take(MOST_LINE_BYTES).read_until(b'\n', &mut line)? as u64;
        if length == 0 {
            return Ok(None);
        } else if length == MOST_LINE_BYTES && !line.ends_with(b"\n") {
            return file.skip_until(b'\n').map(|_| Some(None));
        }
        let content = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
        if !content.is_empty() {
            return Ok(Some(serde_json::from_slice(content).ok().or_else(|| mended(content))));
        }
    };
    Ok(std::iter::from_fn(move || next().transpose()))
}

/// JavaScript writes half of a surrogate pair where it has cut a string, and no Rust string can hold that.
fn mended(line: &[u8]) -> Option<Value> {
    let mut text = String::from_utf8_lossy(line).into_owned();
    for surrogate in ["\\ud8", "\\ud9", "\\uda", "\\udb", "\\udc", "\\udd", "\\ude", "\\udf"] {
        text = text.replace(surrogate, "\\u25");
    }
    serde_json::from_str(&text).ok()
}
