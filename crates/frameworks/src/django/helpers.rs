//! What a form, a serializer or a view gets from the model that it is about: typed members, and hooks.

use crowfly_facts::{Builder, DefId, Expr, FileFacts, Kind, RelationKind};

use super::models::django;
use super::paths::{self, Start};
use crate::spelled::{self, word};

/// The endings of bases, each with the class of the stubs that types what such a base gives.
const BASES: [(&str, &str); 5] = [
    ("Form", "Editor"),
    ("Serializer", "Editor"),
    ("View", "Viewer"),
    ("ViewSet", "Viewer"),
    ("Admin", "Viewer"),
];
/// What the names of the methods that a form or a serializer calls for one field start with.
const HOOKS: [&str; 2] = ["clean_", "validate_"];

pub(super) struct Helper {
    class: DefId,
    model: Start,
    base: Option<&'static str>,
    /// Each with the name of its field.
    hooks: Vec<(DefId, String)>,
}

impl Helper {
    pub(super) fn read(facts: &FileFacts, class: DefId, model: Start) -> Self {
        let has_base = |ending| facts[facts[class].bases].iter().any(|&it| word(facts, it).ends_with(ending));
        let methods = spelled::members(facts, class).iter().filter(|&&it| facts[it].kind == Kind::Method);
        let hooks = methods.filter_map(|&method| {
            let field = HOOKS.iter().find_map(|it| facts[facts[method].name].strip_prefix(it))?;
            Some((method, field.to_owned()))
        });
        let base = BASES.iter().find(|it| has_base(it.0)).map(|it| it.1);
        Self { class, model, base, hooks: hooks.collect() }
    }

    pub(super) fn write(&self, out: &mut Builder) {
        let model = self.model.value(out);
        for (method, field) in &self.hooks {
            let (field, method) = (paths::attribute(out, model, field), out.add(Expr::Definition(*method)));
            out.relate(RelationKind::Query, field, method);
        }
        if let Some(base) = self.base.map(|it| django(out, it)) {
            // It comes last, so that whatever the written bases declare wins.
            let row = paths::row(out, model);
            let (row, mut bases) = (out.add(Expr::TypeOf(row)), out.facts()[out[self.class].bases].to_vec());
            bases.push(out.apply(base, &[row]));
            out[self.class].bases = out.expressions(bases);
        }
    }
}
