//! Classes that name a model's fields in their attributes: its `Meta`, and its admins, forms and views.

use crowfly_facts::{DefId, ExprId, FileFacts, Shape, Written};

use super::helpers::Helper;
use super::paths::{Path, Position, Start};
use super::{declared, queries};
use crate::spelled::{self, callee, lists, word};

/// The options of a model's `Meta` that are paths.
const OF_MODEL: &str = "ordering unique_together index_together get_latest_by order_with_respect_to";
/// The attributes that are paths, or objects with paths as their keys.
const PATHS: &str = "search_fields list_filter ordering list_select_related date_hierarchy filter_horizontal \
    filter_vertical raw_id_fields autocomplete_fields list_editable prepopulated_fields radio_fields fk_name \
    slug_field date_field lookup_field filterset_fields ordering_fields";
/// Those that may also name a member of the class itself, or any attribute of a row.
const ATTRIBUTES: &str = "fields exclude list_display list_display_links readonly_fields sortable_by \
    read_only_fields extra_kwargs widgets labels help_texts error_messages field_classes localized_fields";

fn attributes(facts: &FileFacts, class: DefId) -> impl Iterator<Item = (&str, &Written)> {
    spelled::members(facts, class)
        .iter()
        .filter_map(|&id| Some((&facts[facts[id].name], facts.initialiser(id)?)))
}

pub(super) fn read_model(facts: &FileFacts, model: DefId, found: &mut Vec<Path>) {
    let Some(meta) = spelled::member(facts, model, "Meta") else { return };
    let start = Start::Own(model);
    for (name, value) in attributes(facts, meta) {
        found.extend(queries::within(facts, value.span, start));
        let strings = if lists(OF_MODEL, name) { spelled::strings(facts, value) } else { Vec::new() };
        found.extend(strings.into_iter().map(|it| Path::new(it, start, Position::String)));
    }
}

/// Reads each class that says which model it is about.
pub(super) fn read(facts: &FileFacts, found: &mut Vec<Path>) -> Vec<Helper> {
    let mut helpers = Vec::new();
    for class in spelled::classes(facts).filter(|&it| &facts[facts[it].name] != "Meta") {
        let models = models_of(facts, class);
        for model in models.iter().copied().map(Start::Value) {
            let holders = [Some(class), spelled::member(facts, class, "Meta")].into_iter().flatten();
            for (name, value) in holders.flat_map(|it| attributes(facts, it)) {
                read_attribute(facts, class, model, (name, value), found);
            }
            if spelled::member(facts, class, "Meta").is_some() {
                found.extend(declared::read(facts, class, model));
            }
            helpers.extend((models.len() == 1).then(|| Helper::read(facts, class, model)));
        }
    }
    helpers
}

fn read_attribute(
    facts: &FileFacts,
    class: DefId,
    model: Start,
    (name, value): (&str, &Written),
    found: &mut Vec<Path>,
) {
    let strings = match value.shape {
        _ if name.ends_with("fieldsets") => {
            fieldsets(facts, value).flat_map(|it| spelled::strings(facts, it)).collect()
        }
        Shape::Object(items) => spelled::entries(facts, &facts[items]).map(|it| it.0).collect(),
        _ => spelled::strings(facts, value),
    };
    if lists(PATHS, name) {
        found.extend(strings.into_iter().map(|it| Path::new(it, model, Position::String)));
    } else if lists(ATTRIBUTES, name) || name.ends_with("fieldsets") {
        found.extend(strings.into_iter().map(|it| match spelled::member(facts, class, it.text) {
            Some(own) => Path::new(it, Start::Own(own), Position::Itself),
            None if it.text.contains("__") => Path::new(it, model, Position::String),
            None => Path::new(it, model, Position::Attribute),
        }));
    }
}

/// The lists of fields in `[("Title", {"fields": […]})]`.
fn fieldsets<'f>(facts: &'f FileFacts, value: &Written) -> impl Iterator<Item = &'f Written> {
    let items = |value: &Written| if let Shape::List(items) = value.shape { &facts[items] } else { &[] };
    items(value).iter().flat_map(items).filter_map(|it| match it.shape {
        Shape::Object(options) => facts.keyed(options, "fields"),
        _ => None,
    })
}

/// The values that say which model a class is about: its `model` or `queryset`, or what it is registered for.
pub(crate) fn models_of(facts: &FileFacts, class: DefId) -> Vec<ExprId> {
    let own = |name| spelled::attribute(facts, class, name);
    let in_meta = || spelled::attribute(facts, spelled::member(facts, class, "Meta")?, "model");
    let mut values = Vec::from_iter(in_meta().or_else(|| own("model")).or_else(|| own("queryset")));
    let is_admins =
        |callee| word(facts, callee) == "register" && spelled::is_from(facts, callee, "django.contrib");
    values.extend(
        facts.decorators(class).filter(|it| is_admins(it.expression)).flat_map(|it| &facts[it.arguments]),
    );
    if facts[facts[class].name].contains("Admin") {
        for call in facts.calls().iter().filter(|it| word(facts, callee(facts, it)) == "register") {
            if let [model, admin] = &facts[call.arguments]
                && spelled::variable(facts, admin) == [class]
            {
                values.push(model);
            }
        }
    }
    values.into_iter().filter(|it| it.key.is_none()).filter_map(|it| spelled::expression(facts, it)).collect()
}
