//! What is indexed, and what is not and why.

use crowfly_index::Snapshot;
use crowfly_resolve::Project;
use serde_json::{Map, Value, json};

use crate::Format;
use crate::page::{Page, Style, counted, tally};

pub(crate) fn page(snapshot: &Snapshot, format: Format) -> Page {
    let languages = tally(snapshot.files().map(|file| snapshot.language(file).unwrap_or("other text")));
    let troubles = snapshot.files().filter_map(|file| Some((snapshot.path(file), snapshot.trouble(file)?)));
    let troubles: Vec<_> = troubles.collect();
    let (root, cache) = (snapshot.root().display(), snapshot.cache().map(|path| path.display().to_string()));
    if format == Format::Json {
        let unparsed =
            troubles.iter().map(|(path, it)| json!({"path": path, "line": it.line, "reason": it.message}));
        let skipped =
            snapshot.skipped().iter().map(|(path, why)| json!({"path": path, "reason": why.to_string()}));
        return Page::of_json(&json!({
            "root": root.to_string(),
            "cache": cache.ok(),
            "files": languages.iter().map(|&(name, count)| (name.to_owned(), count.into())).collect::<Map<_, _>>(),
            "unparsed": unparsed.collect::<Value>(),
            "skipped": skipped.collect::<Value>(),
        }));
    }
    let mut page = Page::default();
    page.put(Style::Heading, "Root: ").line(Style::Path, root);
    page.put(Style::Heading, "Cache: ")
        .line(Style::Path, cache.unwrap_or_else(|why| format!("not saved ({why})")));
    page.line(Style::Heading, format!("{} indexed", counted(snapshot.files().count(), "file")));
    for (language, count) in languages {
        page.plain("  ").put(Style::Number, count).plain(" ").line(Style::Plain, language);
    }
    if !troubles.is_empty() {
        page.line(Style::Heading, format!("{} not fully read", counted(troubles.len(), "file")));
    }
    for (path, trouble) in troubles {
        page.plain("  ")
            .put(Style::Path, format!("{path}:{}", trouble.line))
            .plain(": ")
            .line(Style::Plain, &trouble.message);
    }
    if !snapshot.skipped().is_empty() {
        page.line(Style::Heading, format!("{} skipped, besides what is ignored", snapshot.skipped().len()));
    }
    for (path, why) in snapshot.skipped() {
        page.plain("  ").put(Style::Path, path).plain(": ").line(Style::Plain, why);
    }
    page
}
