//! The project's own managers and querysets, which seldom say whose rows they give.
//!
//! Such a class gets a hidden type parameter, which each model that uses it binds. Within the class, a row is
//! one of any of those models. See <https://docs.djangoproject.com/en/stable/topics/db/managers/>.

use crowfly_facts::{Builder, DefId, Expr, ExprId, FileFacts, Kind, LinkKind, ScopeKind, Span};

use super::models::django;
use crate::spelled::{self, callee, word};

/// An attribute such as `objects = ShipManager()` or `ShipQuerySet.as_manager()`.
pub(super) struct ManagerField {
    id: DefId,
    classes: Vec<ExprId>,
}

fn is_named_like_one(name: &str) -> bool {
    name.ends_with("Manager") || name.ends_with("QuerySet")
}

impl ManagerField {
    pub(super) fn read(facts: &FileFacts, id: DefId) -> Option<Self> {
        let call = spelled::initial_call(facts, id).filter(|_| facts[id].declared.is_none())?;
        let classes = match facts.call(callee(facts, call)) {
            Some(maker) if word(facts, callee(facts, maker)) == "from_queryset" => {
                let queryset = spelled::expression(facts, facts[maker.arguments].first()?)?;
                vec![spelled::receiver(facts, maker)?, queryset]
            }
            _ if word(facts, callee(facts, call)) == "as_manager" => vec![spelled::receiver(facts, call)?],
            _ if is_named_like_one(word(facts, callee(facts, call))) => vec![callee(facts, call)],
            _ => return None,
        };
        Some(Self { id, classes })
    }

    pub(super) fn write(&self, out: &mut Builder, model: DefId) {
        let (row, class) = (out.add(Expr::This(model)), out.add(Expr::Definition(model)));
        let mut parts = Vec::new();
        for &manager in &self.classes {
            let key = key(word(out.facts(), manager));
            out.offer(LinkKind::Model, &key, class);
            parts.push(out.apply(manager, &[row]));
        }
        out[self.id].declared = Some(match parts[..] {
            [only] => only,
            _ => {
                let parts = out.expressions(parts);
                out.add(Expr::Intersection(parts))
            }
        });
    }
}

/// The key of the models that use a manager of this name.
fn key(manager: &str) -> String {
    format!("managed by {manager}")
}

/// The type of a manager of some model's rows.
pub(super) fn of(out: &mut Builder, model: ExprId) -> ExprId {
    let manager = django(out, "Manager");
    out.apply(manager, &[model])
}

fn is_bare_base(facts: &FileFacts, base: ExprId) -> bool {
    !matches!(facts[base], Expr::Apply { .. }) && is_named_like_one(word(facts, base))
}

/// The classes that extend a manager or a queryset without a type argument.
pub(super) fn read(facts: &FileFacts) -> Vec<DefId> {
    let is_one = |&id: &DefId| {
        facts[id].type_parameters.is_empty()
            && facts[facts[id].bases].iter().any(|&it| is_bare_base(facts, it))
    };
    spelled::classes(facts).filter(is_one).collect()
}

pub(super) fn make_generic(out: &mut Builder, class: DefId) {
    let key = key(&out.facts()[out[class].name]);
    let users = out.link(LinkKind::Model, &key);
    let body = out.members(class);
    out.scope = out.facts()[body].parent.unwrap_or(body);
    if out.facts()[out.scope].owner != Some(class) {
        out.enter(ScopeKind::Header, Some(class));
    }
    let parameter = out.define_unnamed("", Kind::TypeParameter, Span::default());
    out[parameter].bases = out.expressions([users]);
    out[class].type_parameters = out.definitions([parameter]);
    let row = out.add(Expr::Definition(parameter));
    let mut bases = out.facts()[out[class].bases].to_vec();
    for base in &mut bases {
        if is_bare_base(out.facts(), *base) {
            *base = out.apply(*base, &[row]);
        }
    }
    out[class].bases = out.expressions(bases);
}
