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

/// The editor writes its own line ends, and always a last one.
fn saved_like(old: &str, document: &DocumentMut) -> String {
    let text = document.to_string().replace("\r\n", "\n");
    let text =
        if old.is_empty() || old.ends_with('\n') { &text } else { text.strip_suffix('\n').unwrap_or(&text) };
    text.replace('\n', newline_of(old))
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
