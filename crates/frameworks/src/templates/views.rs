//! Django's class-based views, and its filters and tags.
//!
//! See <https://docs.djangoproject.com/en/stable/topics/class-based-views/generic-display/>.

use crowfly_facts::{DefId, Expr, ExprId, FileFacts};

use super::{Context, Rendering, Value, Variable};
use crate::django::options::models_of;
use crate::spelled::{self, word};

/// The generic views that give a template one row.
const OF_ONE: [&str; 3] = ["DetailView", "UpdateView", "DeleteView"];
/// The decorators that make a function a filter or a tag.
const REGISTERS: [&str; 5] = ["filter", "tag", "simple_tag", "simple_block_tag", "inclusion_tag"];

pub(super) fn read(facts: &FileFacts) -> Vec<Rendering> {
    let view = |class| {
        let template = spelled::quoted(facts, spelled::attribute(facts, class, "template_name")?)?;
        Some(Rendering::of(template, context(facts, class)))
    };
    spelled::classes(facts).filter_map(view).collect()
}

fn context(facts: &FileFacts, class: DefId) -> Context {
    let mut context = match spelled::member(facts, class, "get_context_data") {
        Some(method) => {
            Context::added_to(facts, facts[method].span, |it| !spelled::bindings(facts, it).is_empty())
        }
        None => Context::default(),
    };
    // A base or a mixin may add more.
    context.is_open = true;
    let bases = facts[facts[class].bases].iter().filter(|&&it| spelled::is_from(facts, it, "django.views"));
    let bases = Vec::from_iter(bases.map(|&it| word(facts, it)));
    let [model] = models_of(facts, class)[..] else { return context };
    let own = root_name(facts, model).to_lowercase();
    let (value, general, usual) = match () {
        () if bases.contains(&"ListView") => {
            (Value::Rows(model), &["object_list", "page_obj"][..], format!("{own}_list"))
        }
        () if bases.iter().any(|it| OF_ONE.contains(it)) => (Value::Row(model), &["object"][..], own),
        () => return context,
    };
    let chosen = spelled::attribute(facts, class, "context_object_name").and_then(|it| facts.string(it));
    let names = general.iter().copied().chain([chosen.unwrap_or(&usual)]);
    context.variables.extend(names.map(|name| Variable { name: name.to_owned(), offset: None, value }));
    context
}

/// `Ship` in `Ship.objects.all()`, and in `models.Ship`.
fn root_name(facts: &FileFacts, value: ExprId) -> &str {
    let chain = std::iter::successors(Some(value), |&it| match facts[it] {
        Expr::Member { base, .. } | Expr::Call { callee: base, .. } => Some(base),
        _ => None,
    });
    chain.map(|it| word(facts, it)).find(|it| it.starts_with(char::is_uppercase)).unwrap_or_default()
}

/// The functions that a library of tags registers, each with the name that templates use.
pub(super) fn filters(facts: &FileFacts) -> Vec<(String, DefId)> {
    if facts.find_name("Library").is_none() {
        return Vec::new();
    }
    let registered = facts.decorated().filter(|(_, it)| REGISTERS.contains(&&facts[it.name]));
    let filters = registered.map(|(function, decorator)| {
        let first = facts[decorator.arguments]
            .first()
            .filter(|it| it.key.is_none() && &facts[decorator.name] != "inclusion_tag");
        let given = facts.keyed(decorator.arguments, "name").or(first).and_then(|it| facts.string(it));
        (given.unwrap_or(&facts[facts[function].name]).to_owned(), function)
    });
    filters.collect()
}
