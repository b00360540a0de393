//! Adding a table to a TOML file, and taking it out again.

use anyhow::{Context, Result, anyhow};
use serde::Deserialize;
use serde::de::IntoDeserializer;
use serde_json::Value;
use toml_edit::{DocumentMut, Item, Table};

use super::newline_of;

pub(super) fn parse(text: &str) -> Result<Value> {
    Ok(Value::deserialize(document(text)?.into_deserializer())?)
}

/// Adds `[parent.name]` with the keys of `entry`.
pub(crate) fn add(text: &str, parent: &str, name: &str, entry: &Value) -> Result<String> {
    let mut document = document(text)?;
    let mut table = toml_edit::ser::to_document(entry)?.into_table();
    table.set_position(None);
    let parent_item = document.entry(parent).or_insert_with(|| {
        let mut table = Table::new();
        table.set_implicit(true);
        Item::Table(table)
    });
    parent_item
        .as_table_like_mut()
        .with_context(|| format!("{parent} is not a table"))?
        .insert(name, Item::Table(table));
    Ok(saved_like(text, &document))
}

/// Removes `[parent.name]`, but not the comments above it.
pub(crate) fn remove(text: &str, parent: &str, name: &str) -> Result<String> {
    let mut document = document(text)?;
    let removed = document.get_mut(parent).and_then(Item::as_table_like_mut).and_then(|it| it.remove(name));
    let above = removed.as_ref().and_then(|it| it.as_table()?.decor().prefix()?.as_str());
    if let Some(comments) = above.filter(|it| it.contains('#')) {
        document.set_trailing([comments, document.trailing().as_str().unwrap_or_default()].concat());
    }
    Ok(saved_like(text, &document))
}

/// The parser's own message quotes the line, which may hold a secret.
fn document(text: &str) -> Result<DocumentMut> {
    text.parse().map_err(|error: toml_edit::TomlError| {
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        anyhow!("{} on line {}", error.message(), before.matches('\n').count() + 1)
    })
}

/// The editor writes its own line ends, and always a last one. Lines before and after the change get theirs back.
fn saved_like(old: &str, document: &DocumentMut) -> String {
    let edited = document.to_string();
    let (before, after): (Vec<&str>, Vec<&str>) =
        (old.split_inclusive('\n').collect(), edited.lines().collect());
    let is_same = |(old, new): &(&&str, &&str)| old.lines().next() == Some(new);
    let head = before.iter().zip(&after).take_while(is_same).count();
    let tail = before[head..].iter().rev().zip(after[head..].iter().rev()).take_while(is_same).count();
    let (changed, kept) = (&after[head..after.len() - tail], &before[before.len() - tail..]);
    let mut text = String::new();
    for line in before[..head].iter().chain(changed).chain(kept) {
        text.extend([*line, if line.ends_with('\n') { "" } else { newline_of(old) }]);
    }
    if !old.is_empty() && !old.ends_with('\n') {
        text.truncate(text.strip_suffix("\r\n").or(text.strip_suffix('\n')).map_or(text.len(), str::len));
    }
    text
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn adding_then_removing_gives_the_same_bytes() {
        let texts = [
            "",
            "# only a comment\n",
            "model = 'o3' # why\n\n[mcp_servers.a]\ncommand = \"a\"\n\n# last\n",
            "[mcp_servers.a]\r\ncommand = \"a\"\r\n\r\n[tui]\r\nnote = '''\r\nx'''",
            "a = 1\r\nb = '''\nx\r\n'''\n\n[mcp_servers.a]\ncommand = \"a\"\r\n\n[tui]\r\n\r\n# last\n",
            "[mcp_servers]\n# none yet\n[tui]\n",
            "mcp_servers = { a = { command = \"a\" } }\n",
            "mcp_servers.a.command = \"a\"\nmodel = 1",
        ];
        let entry = json!({"command": "C:\\a \"b\"", "args": ["serve"]});
        for text in texts {
            let added = add(text, "mcp_servers", "ours", &entry).unwrap();
            assert_eq!(parse(&added).unwrap()["mcp_servers"]["ours"], entry, "{added}");
            assert_eq!(remove(&added, "mcp_servers", "ours").unwrap(), text, "{added}");
        }
    }
}
