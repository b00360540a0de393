//! What is indexed, and what is not and why.

use std::collections::BTreeSet;

use crowfly_index::{Obstacle, Snapshot};
use crowfly_languages::{FAMILIES, Tier};
use crowfly_resolve::Project;
use crowfly_resolve::installed::Installation;
use serde_json::{Map, Value, json};

use crate::page::{Page, Style, counted, tally};
use crate::{Format, caveats};

pub(crate) fn page(snapshot: &Snapshot, format: Format) -> Page {
    let languages = tally(snapshot.files().map(|file| snapshot.syntax(file).unwrap_or("other text")));
    let troubles = snapshot.files().filter_map(|file| Some((snapshot.path(file), snapshot.trouble(file)?)));
    let troubles: Vec<_> = troubles.collect();
    let mut absent = snapshot.unread().to_vec();
    absent.retain(|it| !matches!(it.reason, Obstacle::Skipped(_)));
    let absent = absent.into_iter().map(|it| (it.path, it.reason.to_string()));
    let skipped = snapshot.skipped().iter().map(|(path, why)| (path.clone(), why.to_string()));
    let skipped: BTreeSet<(String, String)> = skipped.chain(absent).collect();
    let manifests = snapshot.unread_manifests(snapshot.families());
    let installed = snapshot.installations();
    let (root, cache) = (snapshot.root().display(), snapshot.cache().map(|path| path.display().to_string()));
    if format == Format::Json {
        let unparsed =
            troubles.iter().map(|(path, it)| json!({"path": path, "line": it.line, "reason": it.message}));
        let skipped = skipped.iter().map(|(path, why)| json!({"path": path, "reason": why}));
        return Page::of_json(&json!({
            "root": root.to_string(),
            "other_roots": snapshot.other_roots(),
            "cache": cache.ok(),
            "files": languages.iter().map(|&(name, count)| (name.to_owned(), count.into())).collect::<Map<_, _>>(),
            "tiers": languages.iter().filter_map(|&(name, _)| Some((name.to_owned(), tier(name)?.label().into()))).collect::<Map<_, _>>(),
            "dependencies": installed.iter().map(|it| json!({"path": it.folder, "kind": it.kind, "packages": it.packages})).collect::<Value>(),
            "unparsed": unparsed.collect::<Value>(),
            "unread_manifests": manifests.into_iter().map(caveats::manifest).collect::<Value>(),
            "skipped": skipped.collect::<Value>(),
        }));
    }
    let mut page = Page::default();
    page.put(Style::Heading, "Root: ").line(Style::Path, root);
    for other in snapshot.other_roots() {
        page.put(Style::Heading, "Joined: ").line(Style::Path, other);
    }
    page.put(Style::Heading, "Cache: ")
        .line(Style::Path, cache.unwrap_or_else(|why| format!("not saved ({why})")));
    page.line(Style::Heading, format!("{} indexed", counted(snapshot.files().count(), "file")));
    for (language, count) in languages {
        let note = match tier(language) {
            Some(Tier::Typed) => " (typed)",
            Some(Tier::Outline) => " (outline: uses are matched by name, so always possible)",
            None => "",
        };
        page.plain("  ").put(Style::Number, count).plain(" ").plain(language).line(Style::Note, note);
    }
    if !installed.is_empty() {
        page.line(Style::Heading, "Installed dependencies, read on demand");
    }
    for Installation { folder, kind, packages } in installed {
        let what = format!("{kind}, {}", counted(packages, "package"));
        page.plain("  ").put(Style::Path, folder).plain(": ").line(Style::Plain, what);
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
    if !manifests.is_empty() {
        page.line(Style::Heading, format!("{} not followed", counted(manifests.len(), "manifest")));
    }
    for manifest in manifests {
        page.plain("  ").put(Style::Path, &manifest.path).plain(": ").line(Style::Plain, &manifest.reason);
    }
    if !skipped.is_empty() {
        page.line(Style::Heading, format!("{} skipped, besides what is ignored", skipped.len()));
    }
    for (path, why) in skipped {
        page.plain("  ").put(Style::Path, path).plain(": ").line(Style::Plain, why);
    }
    page
}

fn tier(language: &str) -> Option<Tier> {
    FAMILIES.iter().flat_map(|family| family.languages).find(|it| it.name == language).map(|it| it.tier)
}
