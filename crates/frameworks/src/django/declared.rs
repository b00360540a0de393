//! The attributes of serializers, forms, filters and factories, each of which stands for a field of their model.
//!
//! See <https://www.django-rest-framework.org/api-guide/fields/#source>.

use crowfly_facts::{DefId, FileFacts, Kind, Role};

use super::paths::{Path, Position, Start};
use crate::spelled::{self, Quoted, callee, word};

/// The fields that read no attribute of their name.
const COMPUTED: [&str; 3] = ["SerializerMethodField", "HyperlinkedIdentityField", "HiddenField"];

/// The paths that the attributes of a class with a `Meta` are, or are given.
pub(super) fn read(facts: &FileFacts, class: DefId, model: Start) -> impl Iterator<Item = Path> {
    let is_factory = facts[facts[class].bases].iter().any(|&it| word(facts, it).ends_with("Factory"));
    let fields = spelled::members(facts, class).iter().filter(|&&it| facts[it].kind == Kind::Field);
    fields.filter_map(move |&field| match is_factory {
        true => Some(Path::new(own_name(facts, field), model, Position::String).with_role(Role::Write)),
        false => source(facts, field, model),
    })
}

fn own_name(facts: &FileFacts, field: DefId) -> Quoted<'_> {
    Quoted { text: &facts[facts[field].name], offset: facts[field].offset }
}

/// What a declared field reads: the path that it is given, or else the attribute of its own name.
fn source(facts: &FileFacts, field: DefId, model: Start) -> Option<Path> {
    let call = spelled::initial_call(facts, field)?;
    let (class, option) = (word(facts, callee(facts, call)), |key| facts.keyed(call.arguments, key));
    let (given, position) = match class {
        _ if COMPUTED.contains(&class) || option("method").is_some() => return None,
        _ if class.ends_with("Filter") => (spelled::argument(facts, call, 0, "field_name"), Position::String),
        _ if class.ends_with("Field") || class.ends_with("Serializer") => {
            (option("source"), Position::Attribute)
        }
        _ => return None,
    };
    Some(Path::new(
        given.map_or(Some(own_name(facts, field)), |it| spelled::quoted(facts, it))?,
        model,
        position,
    ))
}
