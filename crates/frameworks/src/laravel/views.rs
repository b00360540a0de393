//! The calls that render a Blade template, and the variables that they offer to its [context](LinkKind::Context).

use crowfly_facts::{Builder, DefId, Expr, ExprId, FileFacts, Flags, Kind, LinkKind, Namespaces, Role, Span};
use rustc_hash::FxHashMap;

use super::is_facade;
use crate::php::{Call, full_name};
use crate::spelled::{self, lists};

/// The methods in which a component or a mail renders a template, which then has its public properties.
const OWN_VIEWS: &str = "build content render";

struct Rendering {
    /// With dots, and without a package's prefix.
    template: String,
    /// Where the string of the name ends.
    end: u32,
    /// Each is an array, or the value of the variable that it names. The last comes first.
    data: Vec<(Option<String>, ExprId)>,
    class: Option<DefId>,
}

pub(super) fn extend(facts: FileFacts) -> FileFacts {
    let mut renderings = Vec::new();
    // By the last call of each chain so far.
    let mut chains = FxHashMap::<ExprId, usize>::default();
    for call in Call::all(&facts) {
        if let Some(rendering) = read(call) {
            chains.insert(call.site.expression, renderings.len());
            renderings.push(rendering);
        } else if let Some(position) = call.receiver.and_then(|it| chains.remove(&it)) {
            chains.insert(call.site.expression, position);
            renderings[position].data.extend(added(call));
        }
    }
    if renderings.is_empty() {
        return facts;
    }
    let mut out = facts.reopen();
    renderings.iter().for_each(|it| it.write(&mut out));
    out.finish()
}

fn read(call: Call<'_>) -> Option<Rendering> {
    let facts = call.facts;
    let is_factory =
        || is_facade(facts, call.receiver, "View") || call.previous().is_some_and(|it| it.name == "view");
    let (name, data) = match call.name {
        "view" if is_facade(facts, call.chain().last()?.receiver, "Route") => {
            (call.argument(1, "view")?, call.argument(2, "data"))
        }
        "view" | "markdown" => (call.argument(0, "view")?, call.argument(1, "data")),
        "make" if is_factory() => (call.argument(0, "view")?, call.argument(1, "data")),
        "Content"
            if full_name(facts, spelled::callee(facts, call.site))?.0 == "Illuminate.Mail.Mailables" =>
        {
            (call.argument(0, "view").or_else(|| call.argument(3, "markdown"))?, call.argument(4, "with"))
        }
        _ => return None,
    };
    let name = spelled::quoted(facts, name)?;
    let method = facts.enclosing(name.offset).filter(|&it| lists(OWN_VIEWS, &facts[facts[it].name]));
    Some(Rendering {
        template: name.text.rsplit("::").next()?.replace('/', "."),
        end: name.offset + name.text.len() as u32,
        data: Vec::from_iter(data.and_then(|it| Some((None, call.value(it)?)))),
        class: method.and_then(|it| facts.member_of(it)).filter(|&it| !facts[it].bases.is_empty()),
    })
}

/// `->with('total', $total)` or `->with([…])`.
fn added(call: Call<'_>) -> Option<(Option<String>, ExprId)> {
    match (call.name, call.arguments()) {
        ("with", [array]) => Some((None, call.value(array)?)),
        ("with", [name, value]) => Some((Some(call.facts.string(name)?.to_owned()), call.value(value)?)),
        _ => None,
    }
}

impl Rendering {
    fn write(&self, out: &mut Builder) {
        let (last, template) = (
            self.template.rsplit('.').next().unwrap_or_default(),
            out.link(LinkKind::Template, &self.template),
        );
        out.refer_if_found(last, self.end - last.len() as u32, Role::Call, template);
        let array = |(name, value): &(Option<String>, ExprId)| {
            name.as_ref().map_or(*value, |it| array_with(out, it, *value))
        };
        let mut arrays = Vec::from_iter(self.data.iter().rev().map(array));
        arrays.extend(self.class.map(|it| out.add(Expr::This(it))));
        let context = out.first_known(arrays);
        out.offer(LinkKind::Context, &self.template, context);
    }
}

/// `[$key => $value]`, as PHP's lowering has it.
fn array_with(out: &mut Builder, key: &str, value: ExprId) -> ExprId {
    let (id, array) = (out.define_unnamed("", Kind::Object, Span::default()), out.builtin("array"));
    out[id].bases = out.expressions([array]);
    let scope = out.members(id);
    let entry = out.define_in(scope, key, Kind::Field, 0);
    (out[entry].flags, out[entry].namespaces, out[entry].value) =
        (Flags::UNSPELLED, Namespaces::LABEL, Some(value));
    out.add(Expr::Definition(id))
}
