//! The views of Django, Flask and Starlette that render a template, and the variables that they give it.
//!
//! A view offers an object to the template's [context](LinkKind::Context). Its members are the variables.

mod calls;
mod context;
mod views;
mod wrappers;

use crowfly_facts::{Builder, Expr, ExprId, FileFacts, Flags, Kind, LinkKind, Role, ScopeKind, Span};

use self::context::{Context, Value, Variable};
use crate::Framework;
use crate::django::paths;
use crate::spelled::Quoted;

pub(crate) const FRAMEWORK: Framework = Framework { languages: &["python"], extend, ..Framework::EMPTY };

/// A template is rendered with some variables.
struct Rendering {
    template: String,
    /// Where the name of the template is written, if it is.
    offset: Option<u32>,
    context: Context,
    /// The function of the project that is given both, and that may or may not render them.
    taker: Option<ExprId>,
}

fn extend(_: &str, facts: FileFacts) -> FileFacts {
    let (mut renderings, renderers) = calls::read(&facts);
    let mut filters = Vec::new();
    if facts.has_name("django") {
        renderings.extend(views::read(&facts));
        filters = views::filters(&facts);
    }
    if renderings.is_empty() && renderers.is_empty() && filters.is_empty() {
        return facts;
    }
    let mut out = facts.reopen();
    renderings.iter().for_each(|it| it.write(&mut out));
    let renderers = renderers.into_iter().map(|it| (LinkKind::Template, "renderers".to_owned(), it));
    let filters = filters.into_iter().map(|(name, it)| (LinkKind::Component, format!("filter {name}"), it));
    for (kind, name, function) in renderers.chain(filters) {
        let function = out.add(Expr::Definition(function));
        out.offer(kind, &name, function);
    }
    out.finish()
}

impl Rendering {
    fn of(template: Quoted<'_>, context: Context) -> Self {
        Self { template: template.text.to_owned(), offset: Some(template.offset), context, taker: None }
    }

    fn write(&self, out: &mut Builder) {
        if let Some(offset) = self.offset {
            let (name, template) = (
                self.template.rsplit('/').next().unwrap_or_default(),
                out.link(LinkKind::Template, &self.template),
            );
            out.refer_if_found(
                name,
                offset + (self.template.len() - name.len()) as u32,
                Role::Call,
                template,
            );
        }
        out.scope = out.facts().exports;
        out.enter(ScopeKind::Block, None);
        let object = out.define_unnamed("", Kind::Object, Span::default());
        out[object].declared = match self.context.passed_to {
            Some(function) => {
                let name = wrappers::passed_to(&out.facts()[out[function].name]);
                let passed = out.link(LinkKind::Context, &name);
                Some(out.add(Expr::TypeOf(passed)))
            }
            None => self.context.is_open.then_some(ExprId::UNKNOWN),
        };
        let scope = out.members(object);
        for Variable { name, offset, value } in &self.context.variables {
            let id = out.define_in(scope, name, Kind::Variable, offset.unwrap_or_default());
            out[id].flags.set(Flags::UNSPELLED, offset.is_none());
            out[id].value = Some(match *value {
                Value::Of(value) => value,
                Value::Row(model) => paths::row(out, model),
                Value::Rows(model) => {
                    let row = paths::row(out, model);
                    out.call_builtin("__list", &[row])
                }
            });
        }
        let mut object = out.add(Expr::Definition(object));
        if let Some(taker) = self.taker {
            let gate = out.define_unnamed("", Kind::Object, Span::default());
            out[gate].declared = Some(out.add(Expr::TypeOf(object)));
            let scope = out.members(gate);
            let id = out.define_in(scope, "rendered by", Kind::Variable, 0);
            (out[id].flags, out[id].value) = (Flags::UNSPELLED, Some(taker));
            object = out.add(Expr::Definition(gate));
        }
        out.offer(LinkKind::Context, &self.template, object);
    }
}
