//! The layers of an application, by which a list of uses is divided.

use crowfly_analysis::{Site, View};
use crowfly_languages::Layer;

use crate::listing::Entry;

/// None for code.
pub(crate) fn of(view: &View<'_>, site: Site) -> Option<Layer> {
    view.snapshot.format(site.file).map(|it| it.layer)
}

/// The files of a layer, in text.
pub(crate) fn label(layer: Layer) -> &'static str {
    match layer {
        Layer::Schema => "schemas and SQL",
        Layer::Mapper => "mappers",
        Layer::Template => "templates",
    }
}

/// Its name in JSON.
pub(crate) fn key(layer: Layer) -> &'static str {
    match layer {
        Layer::Schema => "schema",
        Layer::Mapper => "mapper",
        Layer::Template => "template",
    }
}

/// Puts the code first and then each layer, and keeps the order within each.
pub(crate) fn sorted(view: &View<'_>, entries: impl Iterator<Item = Entry>) -> Vec<Entry> {
    let mut entries = Vec::from_iter(entries);
    entries.sort_by_key(|it| of(view, it.site));
    entries
}
