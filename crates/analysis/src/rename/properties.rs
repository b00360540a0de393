//! Kotlin spells Java's getters and setters as properties: `order.total` for `order.getTotal()`.

use crowfly_facts::{Kind, Role};
use crowfly_resolve::Symbol;

use super::Refusal;
use super::subjects::Subject;
use crate::{Analysis, Site, View};

/// The property that a method of the JVM stands for, if its name is an accessor's.
pub(super) fn of(view: &View<'_>, method: Symbol, name: &str) -> Option<String> {
    let is_of_jvm = matches!(view.snapshot.language(method.file), Some("java" | "kotlin"));
    (is_of_jvm && view.definition(method).kind == Kind::Method).then(|| property_name(name))?
}

fn property_name(accessor: &str) -> Option<String> {
    let after = |verb| accessor.strip_prefix(verb).filter(|it| it.starts_with(char::is_uppercase));
    let Some(stem) = after("get").or(after("set")) else { return after("is").map(|_| accessor.to_owned()) };
    // `getURLPath` is `urlPath`.
    let capitals = stem.bytes().take_while(u8::is_ascii_uppercase).count();
    let starts_word = capitals > 1 && stem[capitals..].starts_with(char::is_lowercase);
    let (initials, rest) = stem.split_at(capitals - usize::from(starts_word));
    Some(initials.to_lowercase() + rest)
}

/// Whether Kotlin reads or writes a property at a site.
pub(super) fn is_at(view: &View<'_>, Site { file, offset }: Site) -> bool {
    let here = view.references_in(file, offset as usize..offset as usize + 1);
    view.snapshot.language(file) == Some("kotlin")
        && !view.source(file).text[..offset as usize].ends_with("::")
        && here.iter().any(|it| matches!(it.role, Role::Read | Role::Write))
}

/// An accessor that is a property to Kotlin needs an accessor's name afterwards too.
pub(super) fn admit(
    analysis: &Analysis<'_>,
    &Subject { symbol, ref old, ref new, .. }: &Subject,
    mut uses: impl Iterator<Item = Site>,
) -> Result<(), Refusal> {
    let view = analysis.view;
    let keeps_verb = old.starts_with("set") == new.starts_with("set");
    if of(view, symbol, old).is_none() || of(view, symbol, new).is_some() && keeps_verb {
        return Ok(());
    }
    let mut overridden = analysis.overridden(symbol).into_iter().map(|it| analysis.canonical(it));
    let property = overridden.find(|&it| view.definition(it).kind == Kind::Property);
    let site = property.map(|it| view.site_of(it)).or_else(|| uses.find(|&it| is_at(view, it)));
    site.map_or(Ok(()), |it| Err(Refusal::UnspelledUse(it)))
}
