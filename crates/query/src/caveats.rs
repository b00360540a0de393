//! What an answer must admit: the files and manifests that were not read, and the searches that were cut short.

use crowfly_analysis::{Gaps, Site, Sought, View};
use crowfly_index::Unread;
use crowfly_resolve::UnreadManifest;
use serde_json::{Value, json};

use crate::inquiry::Inquiry;
use crate::outline::window;
use crate::page::{Page, Style, some_of};

/// The most paths, and the most searches, that an answer names.
const MOST_NAMED: usize = 3;
pub(crate) const LATE_REMEDY: &str = "Narrow it with path, or run the command with --all, which has no limit";

pub(crate) fn page(view: &View<'_>) -> Page {
    let (gaps, mut page) = (view.gaps(), Page::default());
    if !gaps.unread.is_empty() {
        page.line(Style::Note, format!("Not searched: {}.", unread(&gaps.unread)));
    }
    if !gaps.manifests.is_empty() {
        let listed =
            some_of(gaps.manifests.iter().map(|it| format!("{} ({})", it.path, it.reason)), MOST_NAMED);
        page.line(
            Style::Note,
            format!("Manifests not followed, so uses may be unproven or missing: {listed}."),
        );
    }
    if !gaps.imports.is_empty() {
        let listed = some_of(gaps.imports.iter().map(|it| format!("{}:{}", it.path, it.line)), MOST_NAMED);
        page.line(Style::Note, format!("Imports not followed, which may take a default export: {listed}."));
    }
    let cut_short = cut_short(&gaps);
    if !cut_short.is_empty() {
        let listed = some_of(cut_short.into_iter(), MOST_NAMED);
        page.line(Style::Note, format!("Too deep to search in full, so some may be missing: {listed}."));
    }
    if !gaps.past_limit.is_empty() {
        let listed = some_of(gaps.past_limit.iter().cloned(), MOST_NAMED);
        page.line(
            Style::Note,
            format!(
                "Stopped at the limit on work, so this is a part. Not searched: {listed}. {LATE_REMEDY}."
            ),
        );
    }
    let restless = view.snapshot.restless();
    if !restless.is_empty() {
        let listed = some_of(restless.into_iter(), MOST_NAMED);
        page.line(Style::Note, format!("Still being written, and read as of this question: {listed}."));
    }
    if let Err(why) = view.snapshot.cache() {
        let remedy = "Set CROWFLY_CACHE_DIR to mend that.";
        page.line(Style::Note, format!("The index is not saved ({why}), which costs only time. {remedy}"));
    }
    page
}

/// Adds a key to an object for each kind of gap that there is.
pub(crate) fn add_to(object: &mut Value, view: &View<'_>) {
    let gaps = view.gaps();
    if !gaps.unread.is_empty() {
        object["not_searched"] = unread_json(&gaps.unread);
    }
    if !gaps.manifests.is_empty() {
        let manifests: Value = window(&gaps.manifests, 0, MOST_NAMED).iter().map(|it| manifest(it)).collect();
        object["unread_manifests"] = json!({"count": gaps.manifests.len(), "manifests": manifests});
    }
    if !gaps.imports.is_empty() {
        let places = Vec::from_iter(gaps.imports.iter().take(MOST_NAMED));
        object["unfollowed_imports"] = json!({"count": gaps.imports.len(), "places": places});
    }
    let searches = cut_short(&gaps);
    if !searches.is_empty() {
        object["cut_short"] = json!({"count": searches.len(), "searches": window(&searches, 0, MOST_NAMED)});
    }
    if !gaps.past_limit.is_empty() {
        let searches = Vec::from_iter(gaps.past_limit.iter().take(MOST_NAMED));
        object["past_limit"] = json!({"count": gaps.past_limit.len(), "searches": searches});
    }
    let restless = view.snapshot.restless();
    if !restless.is_empty() {
        object["still_changing"] =
            json!({"count": restless.len(), "paths": window(&restless, 0, MOST_NAMED)});
    }
}

/// The first few paths, each with its reason.
pub(crate) fn unread(all: &[Unread]) -> String {
    some_of(all.iter().map(|it| format!("{} ({})", it.path, it.reason)), MOST_NAMED)
}

pub(crate) fn unread_json(all: &[Unread]) -> Value {
    let named = window(all, 0, MOST_NAMED);
    let paths: Value = named.iter().map(|it| it.path.as_str()).collect();
    let reasons: Value = named.iter().map(|it| it.reason.to_string()).collect();
    json!({"count": all.len(), "paths": paths, "reasons": reasons})
}

/// The first few lines that some sites are on.
pub(crate) fn places(view: &View<'_>, sites: &[Site]) -> String {
    let mut places: Vec<String> = sites.iter().map(|&it| view.place(it).to_string()).collect();
    places.dedup();
    some_of(places.into_iter(), MOST_NAMED)
}

/// How many sites there are, with the first few places, or with all if there is no budget.
pub(crate) fn places_json(inquiry: &Inquiry<'_>, sites: &[Site]) -> Value {
    let most = if inquiry.budget.0.is_some() { MOST_NAMED } else { sites.len() };
    let places = Vec::from_iter(sites.iter().take(most).map(|&it| inquiry.view.place(it)));
    json!({"count": sites.len(), "places": places})
}

pub(crate) fn manifest(UnreadManifest { path, reason }: &UnreadManifest) -> Value {
    json!({"path": path, "reason": reason})
}

fn cut_short(gaps: &Gaps<'_>) -> Vec<String> {
    gaps.cut_short.iter().map(|it| format!("{} {}", label(it.sought), it.subject)).collect()
}

fn label(sought: Sought) -> &'static str {
    match sought {
        Sought::Spellings => "aliases of",
        Sought::Members => "members of",
        Sought::Supertypes => "supertypes of",
        Sought::Subtypes => "subtypes of",
        Sought::Overridden => "what is overridden by",
        Sought::Overriders => "overrides of",
        Sought::Importers => "importers of",
    }
}
