//! Adding a member to JSON with comments, and taking it out again so that the bytes are as before.
//!
//! The parser's own editor reflows the containers that it touches, so edits are spliced in by range.

use std::ops::Range;

use anyhow::{Context, Result, bail};
use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::{Token, TokenAndRange};
use jsonc_parser::{CollectOptions, CommentCollectionStrategy, ParseOptions, ast};
use serde::Serialize;
use serde_json::ser::PrettyFormatter;
use serde_json::{Value, json};

use super::newline_of;

/// A container that was there, and empty, before something was added. The text alone cannot tell it
/// afterwards from one that was made for the addition.
pub(crate) struct Shell {
    pub(crate) keys: Vec<String>,
    pub(crate) text: String,
}

pub(super) fn parse(text: &str) -> Result<Value> {
    Ok(Document::new(text)?.root.map_or(Value::Null, Value::from))
}

/// Adds `value` as the last member of what `keys` lead to: an object if it has a `name`, else a list.
/// Containers that are missing on the way are made.
pub(crate) fn add(
    text: &str,
    keys: &[String],
    name: Option<&str>,
    value: &Value,
) -> Result<(String, Option<Shell>)> {
    let document = Document::new(text)?;
    let Some(mut container) = document.root.as_ref() else {
        let (text, _) = add(&["{}", text].concat(), keys, name, value)?;
        return Ok((text, Some(Shell { keys: Vec::new(), text: String::new() })));
    };
    let mut depth = 0;
    while let Some((_, child)) = keys.get(depth).and_then(|key| member(container, key)) {
        (container, depth) = (child, depth + 1);
    }
    let (name, value) = keys[depth..].iter().rev().fold((name, value.clone()), |(name, value), key| {
        (Some(key.as_str()), name.map_or_else(|| json!([value]), |name| json!({name: value})))
    });
    let place = if depth == 0 { "the file".to_owned() } else { keys[..depth].join(".") };
    match (container, name) {
        (ast::Value::Object(_), Some(_)) | (ast::Value::Array(_), None) => {}
        (_, Some(_)) => bail!("{place} is not a JSON object"),
        (_, None) => bail!("{place} is not a JSON list"),
    }
    let range = span(container);
    let shell = text[range.start + 1..range.end - 1].trim().is_empty();
    let shell = shell.then(|| Shell { keys: keys[..depth].to_vec(), text: text[range].to_owned() });
    Ok((document.appended(container, name, &value)?, shell))
}

/// Removes what `keys` lead to, and each container that this leaves empty, unless `shell_at` says how it
/// looked before. None if nothing is left of the file.
pub(crate) fn remove(
    text: &str,
    keys: &[String],
    shell_at: &mut dyn FnMut(&[String]) -> Option<String>,
) -> Result<Option<String>> {
    let document = Document::new(text)?;
    let root = document.root.as_ref().context("the file is empty")?;
    let Some((key, outer)) = keys.split_last() else {
        let range = span(root);
        let has_more = !text[..range.start].trim().is_empty() || !text[range.end..].trim().is_empty();
        return Ok(has_more.then(|| spliced(text, [(range, "{}")])));
    };
    let found = outer.iter().try_fold(root, |it, key| Some(member(it, key)?.1));
    let found = found.and_then(|container| Some((container, member(container, key)?.0)));
    let (container, range) = found.with_context(|| format!("{} is not there", keys.join(".")))?;
    let whole = span(container);
    let around = [&text[whole.start + 1..range.start], &text[range.end..whole.end - 1]];
    if around.iter().any(|it| !matches!(it.trim(), "" | ",")) {
        return Ok(Some(document.without(range)));
    }
    match shell_at(outer) {
        Some(shell) => Ok(Some(spliced(text, [(whole, shell.as_str())]))),
        None => remove(text, outer, shell_at),
    }
}

struct Document<'a> {
    text: &'a str,
    root: Option<ast::Value<'a>>,
    tokens: Vec<TokenAndRange<'a>>,
}

impl<'a> Document<'a> {
    fn new(text: &'a str) -> Result<Self> {
        // What no client reads is a mistake that the user should hear of.
        let options = ParseOptions {
            allow_comments: true,
            allow_trailing_commas: true,
            allow_loose_object_property_names: false,
            allow_missing_commas: false,
            allow_single_quoted_strings: false,
            allow_hexadecimal_numbers: false,
            allow_unary_plus_numbers: false,
            allow_bare_decimal_point_numbers: false,
            allow_non_finite_numbers: false,
            allow_extended_string_escapes: false,
        };
        let collect = CollectOptions { comments: CommentCollectionStrategy::AsTokens, tokens: true };
        let parsed = jsonc_parser::parse_to_ast(text, &collect, &options)?;
        Ok(Self { text, root: parsed.value, tokens: parsed.tokens.unwrap_or_default() })
    }

    fn appended(&self, container: &ast::Value<'_>, name: Option<&str>, value: &Value) -> Result<String> {
        let (text, whole, newline) = (self.text, span(container), newline_of(self.text));
        let last = members(container).pop().map(|(_, range, _)| range);
        let end = text[..whole.end - 1].trim_end().len();
        let is_blank = end == whole.start + 1;
        let unit = self.indent_unit();
        let label = name.map(|name| format!("{}: ", json!(name))).unwrap_or_default();
        let member = if is_blank || text[whole.clone()].contains('\n') {
            let own_line = last.as_ref().filter(|it| text[whole.start..it.start].contains('\n'));
            let indent = own_line.map_or_else(
                || [self.indent_at(whole.start), unit].concat(),
                |it| self.indent_at(it.start).to_owned(),
            );
            let mut pretty = Vec::new();
            let formatter = PrettyFormatter::with_indent(unit.as_bytes());
            value.serialize(&mut serde_json::Serializer::with_formatter(&mut pretty, formatter))?;
            format!("\n{label}{}", String::from_utf8(pretty)?).replace('\n', &[newline, &indent].concat())
        } else {
            format!(" {label}{value}")
        };
        Ok(match last {
            None if is_blank => spliced(
                text,
                [(end..whole.end - 1, &*[&member, newline, self.indent_at(whole.start)].concat())],
            ),
            None => spliced(text, [(end..end, &*member)]),
            Some(last) if self.comma_after(last.end).is_some() => {
                spliced(text, [(end..end, &*(member + ","))])
            }
            Some(last) => spliced(text, [(last.end..last.end, ","), (end..end, &member)]),
        })
    }

    /// The text without a member, the space before it and one comma.
    fn without(&self, member: Range<usize>) -> String {
        let before = &self.tokens[..self.tokens.partition_point(|it| it.range.end <= member.start)];
        let comma = self.comma_after(member.end).or_else(|| comma_among(before.iter().rev()));
        let end = comma.as_ref().map_or(member.end, |comma| comma.end.max(member.end));
        // What follows on this line must not move up into a comment.
        let keeps_line = before.last().is_some_and(|it| matches!(it.token, Token::CommentLine(_)))
            && !self.text[end..].trim_start_matches([' ', '\t']).starts_with(['\r', '\n']);
        let start = if keeps_line { member.start } else { self.text[..member.start].trim_end().len() };
        let mut cuts: Vec<_> = comma.into_iter().chain(std::iter::once(start..member.end)).collect();
        cuts.sort_by_key(|it| it.start);
        spliced(self.text, cuts.into_iter().map(|range| (range, "")))
    }

    fn comma_after(&self, offset: usize) -> Option<Range<usize>> {
        comma_among(self.tokens[self.tokens.partition_point(|it| it.range.start < offset)..].iter())
    }

    fn indent_at(&self, offset: usize) -> &'a str {
        let line = self.text[..offset].rsplit('\n').next().unwrap_or_default();
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    fn indent_unit(&self) -> &'a str {
        let first = self.root.as_ref().and_then(|root| members(root).into_iter().next());
        first.map(|(_, range, _)| self.indent_at(range.start)).filter(|it| !it.is_empty()).unwrap_or("  ")
    }
}

/// The first of `tokens` that is no comment, if it is a comma.
fn comma_among<'t, 'a: 't>(mut tokens: impl Iterator<Item = &'t TokenAndRange<'a>>) -> Option<Range<usize>> {
    let first = tokens.find(|it| !matches!(it.token, Token::CommentLine(_) | Token::CommentBlock(_)))?;
    (first.token == Token::Comma).then(|| span(first))
}

/// Each member's key, which in a list is its position, with its range and its value.
fn members<'v, 'a>(container: &'v ast::Value<'a>) -> Vec<(String, Range<usize>, &'v ast::Value<'a>)> {
    match container {
        ast::Value::Object(object) => {
            object.properties.iter().map(|it| (it.name.as_str().to_owned(), span(it), &it.value)).collect()
        }
        ast::Value::Array(array) => array
            .elements
            .iter()
            .enumerate()
            .map(|(position, it)| (position.to_string(), span(it), it))
            .collect(),
        _ => Vec::new(),
    }
}

/// Of two members with one key, the last counts.
fn member<'v, 'a>(container: &'v ast::Value<'a>, key: &str) -> Option<(Range<usize>, &'v ast::Value<'a>)> {
    members(container).into_iter().rfind(|(name, ..)| name == key).map(|(_, range, value)| (range, value))
}

fn span(node: &impl Ranged) -> Range<usize> {
    node.start()..node.end()
}

/// `edits` are in ascending order.
fn spliced<'e>(text: &str, edits: impl IntoIterator<Item = (Range<usize>, &'e str)>) -> String {
    let (mut result, mut done) = (String::new(), 0);
    for (range, new) in edits {
        result.extend([&text[done..range.start], new]);
        done = range.end;
    }
    result + &text[done..]
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    fn gap(random: &mut Rng) -> &'static str {
        random.choice(["", "", " ", "\n  ", "\r\n\t", " /* , } */ ", " // \"a\": 1,\n", "\n\n"]).unwrap()
    }

    fn object(random: &mut Rng, depth: usize) -> String {
        let mut members = Vec::new();
        for key in ["x", "a", "y"].into_iter().filter(|_| random.bool()).collect::<Vec<_>>() {
            let value =
                if key == "a" && depth > 0 { object(random, depth - 1) } else { "[1, \"é,\"]".to_owned() };
            members.push(format!("{}\"{key}\":{}{value}{}", gap(random), gap(random), gap(random)));
        }
        let comma = if !members.is_empty() && random.bool() { "," } else { "" };
        format!("{{{}{comma}{}}}", members.join(","), gap(random))
    }

    #[test]
    fn adding_then_removing_gives_the_same_bytes_in_any_layout() {
        let mut random = Rng::with_seed(1);
        let keys = ["a", "a", "ours"].map(String::from);
        for round in 0..3000 {
            let root = if round % 50 == 0 { String::new() } else { object(&mut random, 2) };
            let text = [gap(&mut random), &root, gap(&mut random)].concat();
            let (added, shell) = add(&text, &keys[..2], Some("ours"), &json!({"k": ["v"]})).unwrap();
            let mut expected = parse(&text).unwrap();
            expected["a"]["a"]["ours"] = json!({"k": ["v"]});
            assert_eq!(parse(&added).unwrap(), expected, "{added}");
            let mut shell_at =
                |keys: &[String]| shell.as_ref().filter(|it| it.keys == keys).map(|it| it.text.clone());
            assert_eq!(remove(&added, &keys, &mut shell_at).unwrap(), Some(text), "{added}");
        }
    }

    #[test]
    fn removing_a_member_that_the_user_has_moved_keeps_the_rest() {
        let mut random = Rng::with_seed(2);
        for _ in 0..3000 {
            let text = object(&mut random, 0);
            let mut expected = parse(&text).unwrap();
            if expected.as_object_mut().unwrap().shift_remove("a").is_some() {
                let rest = remove(&text, &["a".to_owned()], &mut |_| Some("{}".to_owned())).unwrap().unwrap();
                assert_eq!(parse(&rest).unwrap(), expected, "{text}");
            }
        }
    }

    #[test]
    fn an_addition_follows_the_layout_of_the_file() {
        let text = "{\n\t\"list\": [\n\t\t1 // one\n\t]\n}\n";
        let (added, _) = add(text, &["list".to_owned()], None, &json!({"k": 2})).unwrap();
        assert_eq!(added, "{\n\t\"list\": [\n\t\t1, // one\n\t\t{\n\t\t\t\"k\": 2\n\t\t}\n\t]\n}\n");
    }
}
