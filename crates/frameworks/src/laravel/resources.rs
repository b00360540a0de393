//! The routes of a resource controller: <https://laravel.com/docs/controllers#resource-controllers>.

use crowfly_facts::{Shape, Written};

use super::attributes::Attributes;
use super::words::singular;
use crate::php::Call;
use crate::routes::{Endpoint, Handled, PathPart};
use crate::spelled::{self, Quoted};

struct Action {
    name: &'static str,
    methods: &'static [&'static str],
    is_of_item: bool,
    ending: &'static str,
}

const fn action(
    name: &'static str,
    methods: &'static [&'static str],
    is_of_item: bool,
    ending: &'static str,
) -> Action {
    Action { name, methods, is_of_item, ending }
}

/// In the order in which Laravel adds them.
const ACTIONS: [Action; 7] = [
    action("index", &["GET"], false, ""),
    action("create", &["GET"], false, "/create"),
    action("store", &["POST"], false, ""),
    action("show", &["GET"], true, ""),
    action("edit", &["GET"], true, "/edit"),
    action("update", &["PUT", "PATCH"], true, ""),
    action("destroy", &["DELETE"], true, ""),
];

/// The resources of a call, each with its controller.
pub(super) fn declared(call: Call<'_>) -> Vec<(Quoted<'_>, &Written)> {
    let facts = call.facts;
    match (call.name, call.arguments()) {
        ("resource" | "apiResource" | "singleton" | "apiSingleton", [name, controller, ..]) => {
            Vec::from_iter(spelled::quoted(facts, name).map(|it| (it, controller)))
        }
        ("resources" | "apiResources", [Written { shape: Shape::Object(entries), .. }, ..]) => {
            spelled::entries(facts, &facts[*entries]).collect()
        }
        _ => Vec::new(),
    }
}

/// The resource `shop/orders.lines` is at `shop/orders/{order}/lines`.
pub(super) fn endpoints<'f>(
    call: Call<'f>,
    chain: &[Call<'f>],
    name: &str,
    controller: &'f Written,
    attributes: &Attributes<'f>,
) -> Vec<Endpoint<'f>> {
    let has = |modifier: &str| chain.iter().any(|it| it.name == modifier);
    let (prefix, name) = name.rsplit_once('/').unwrap_or(("", name));
    let (outer, own) = name.rsplit_once('.').unwrap_or(("", name));
    let item = |name: &str| format!("/{name}/{{{}}}", singular(name).replace('-', "_"));
    let parents = String::from_iter(outer.split('.').filter(|it| !it.is_empty()).map(item));
    let is_single = call.name.ends_with("ingleton");
    let is_usual = |action: &Action| match action.name {
        "create" | "edit" if call.name.starts_with("api") => false,
        "index" => !is_single,
        "create" | "store" => !is_single || has("creatable"),
        "destroy" => !is_single || has("creatable") || has("destroyable"),
        _ => true,
    };
    let (only, except) = (option(call, chain, "only"), option(call, chain, "except").unwrap_or_default());
    let is_wanted = |it: &&Action| {
        is_usual(it) && only.as_ref().is_none_or(|only| only.contains(&it.name)) && !except.contains(&it.name)
    };
    let endpoint = |action: &Action| {
        let is_shallow = action.is_of_item && has("shallow");
        let own_path = if action.is_of_item && !is_single { item(own) } else { format!("/{own}") };
        let path = [prefix, if is_shallow { "" } else { &parents }, &own_path, action.ending].concat();
        let handler = Handled::ByMember(controller, action.name);
        Endpoint {
            name: Some(format!("{}{}.{}", attributes.name, if is_shallow { own } else { name }, action.name)),
            ..attributes.endpoint(call, action.methods.to_vec(), PathPart::Text(path), handler)
        }
    };
    ACTIONS.iter().filter(is_wanted).map(endpoint).collect()
}

/// The strings of a call in the chain, or of that entry among the options.
fn option<'f>(call: Call<'f>, chain: &[Call<'f>], name: &str) -> Option<Vec<&'f str>> {
    let facts = call.facts;
    let entry = || match call.arguments().get(2)?.shape {
        Shape::Object(options) => facts.keyed(options, name).map(std::slice::from_ref),
        _ => None,
    };
    let values = chain.iter().find(|it| it.name == name).map(|it| it.arguments()).or_else(entry)?;
    Some(values.iter().flat_map(|it| spelled::strings(facts, it)).map(|it| it.text).collect())
}
