//! Reading selectors as people and models write them. Nothing here looks at a project.

use crate::Error;

const MAX_BYTES: usize = 4096;
const MAX_SELECTORS: usize = 20;

/// The selectors in a list, split at the commas outside brackets, without the quotes around them.
pub(crate) fn split(list: &str) -> Result<Vec<&str>, Error> {
    if list.len() > MAX_BYTES {
        return Err(Error::Argument(format!(
            "symbol is longer than {MAX_BYTES} bytes. Give a name or path:line"
        )));
    }
    let mut depth = 0_usize;
    let is_separator = |character| {
        match character {
            '(' | '<' | '[' => depth += 1,
            ')' | '>' | ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        character == ',' && depth == 0
    };
    let mut selectors = Vec::new();
    for selector in list.split(is_separator).map(|it| it.trim().trim_matches(['`', '"', '\''])) {
        if !selector.is_empty() && !selectors.contains(&selector) {
            selectors.push(selector);
        }
    }
    match selectors.len() {
        0 => {
            Err(Error::Argument("symbol is empty. Give a name such as Order.amount, or path:line".to_owned()))
        }
        1..=MAX_SELECTORS => Ok(selectors),
        _ => Err(Error::Argument(format!(
            "symbol lists more than {MAX_SELECTORS} selectors. Ask in several calls"
        ))),
    }
}

/// Every way to read `selector` as a path and what follows it, longest path first.
pub(crate) fn path_splits(selector: &str) -> impl Iterator<Item = (&str, &str)> {
    let inner = selector.rmatch_indices([':', '#']).map(|(at, _)| (&selector[..at], &selector[at + 1..]));
    std::iter::once((selector, ""))
        .chain(inner)
        .map(|(path, rest)| (path, rest.trim_start_matches(':').trim()))
}

/// The line in `12`, `L12`, `12:5` or `12-20`, and the column if there is one.
pub(crate) fn line_and_column(text: &str) -> Option<(u32, Option<u32>)> {
    let (line, column) = text.split_once(':').unwrap_or((text, ""));
    let line = line.strip_prefix('L').unwrap_or(line).split('-').next()?;
    Some((line.parse().ok()?, column.parse().ok()))
}

/// The parts of a name, outermost first: `def Box<T>::get(self)` has `Box` and `get`.
pub(crate) fn name_parts(text: &str) -> Vec<String> {
    // Go writes a method as `(*Engine).Run`.
    let text = match text.strip_prefix('(').and_then(|rest| rest.split_once(')')) {
        Some((receiver, rest)) => [receiver, rest].concat(),
        None => text.to_owned(),
    };
    let bare = without_type_arguments(text.split('(').next().unwrap_or_default());
    let word = bare.split_whitespace().last().unwrap_or_default().trim_start_matches(['@', '*', '&']);
    let word = word.trim_end_matches(';').replace("->", ".");
    let mut parts = Vec::new();
    for part in word.split(['.', ':', '/', '\\']).filter(|part| !part.is_empty()) {
        // A `#` that starts a part belongs to a private name.
        match part.split_once('#').filter(|(owner, _)| !owner.is_empty()) {
            Some((owner, member)) => parts.extend([owner.to_owned(), member.to_owned()]),
            None => parts.push(part.to_owned()),
        }
    }
    if parts.len() > 1 {
        parts.retain(|part| !matches!(part.as_str(), "self" | "this" | "crate" | "prototype"));
    }
    parts
}

fn without_type_arguments(text: &str) -> String {
    let mut depth = 0_usize;
    let mut kept = String::new();
    for character in text.chars() {
        match character {
            '<' | '[' if depth > 0 || kept.ends_with(char::is_alphanumeric) => depth += 1,
            '>' | ']' if depth > 0 => depth -= 1,
            _ if depth == 0 => kept.push(character),
            _ => {}
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::{name_parts, split};

    #[test]
    fn names_are_read_however_they_are_dressed() {
        for text in ["Box.get", "Box::get", "Box#get", "Box.get()", "def Box<K, V>.get(a, b)", "(*Box).get"] {
            assert_eq!(name_parts(text), ["Box", "get"], "{text}");
        }
        assert_eq!(name_parts("this.#count"), ["#count"]);
        assert_eq!(name_parts("Box.<init>"), ["Box", "<init>"]);
    }

    #[test]
    fn commas_within_brackets_do_not_separate() {
        assert_eq!(split("`a`, put(K, V),, Map<K, V>.get, a").unwrap(), ["a", "put(K, V)", "Map<K, V>.get"]);
    }
}
