//! Reading fixtures and JSON answers, for every suite of tests.

use serde_json::Value;

/// The name and text of each file of a fixture, in which a line `-- name --` starts a file.
pub(crate) fn sections(fixture: &str) -> Vec<(&str, String)> {
    let mut sections: Vec<(&str, String)> = Vec::new();
    for line in fixture.lines() {
        if let Some(name) = line.strip_prefix("-- ").and_then(|rest| rest.strip_suffix(" --")) {
            sections.push((name, String::new()));
        } else if let Some((_, text)) = sections.last_mut() {
            text.extend([line, "\n"]);
        }
    }
    sections
}

pub(crate) fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

pub(crate) fn path_and_line(place: &Value) -> String {
    format!("{}:{}", place["path"].as_str().unwrap(), place["line"])
}

/// `path:line:column`.
pub(crate) fn site(place: &Value) -> String {
    format!("{}:{}", path_and_line(place), place["column"])
}

/// The columns at which `name` stands in `line` with no word character beside it.
pub(crate) fn columns_of(name: &str, line: &str, is_word: impl Fn(char) -> bool) -> Vec<usize> {
    let is_whole = |&(at, _): &(usize, &str)| {
        !line[..at].ends_with(&is_word) && !line[at + name.len()..].starts_with(&is_word)
    };
    line.match_indices(name).filter(is_whole).map(|(at, _)| line[..at].chars().count() + 1).collect()
}
