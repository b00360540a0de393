//! `config/routes.rb`: each route's action, and the helpers that give its path.

mod mapper;
mod resources;

use crowfly_facts::{
    Builder, ExprId, FileFacts, Flags, Kind, LinkKind, Namespaces, Role, ScopeId, Shape, Span, Written,
};
use rustc_hash::FxHashSet;

use self::mapper::{Mapper, Route};
use super::inflection::class_name;
use super::views::HELPERS;
use crate::routes::{Declaration, Listed, Precedence, RouteStyle, Syntax, method_named};
use crate::sends::{Send, constant, generate, object, take_anything};

pub(super) const STYLE: RouteStyle = RouteStyle {
    markers: &["draw", "resources", "resource", "namespace"],
    declaration: Declaration::Listed(list),
    syntax: Syntax::Parentheses,
    // Rails takes the first that fits, but what a resource nests comes before the resource itself.
    precedence: Precedence::Specific,
    ..RouteStyle::PLAIN
};

/// The label of the variables that keep the routes. Each holds its action, and is written as
/// its path, name and methods.
const ROUTE: &str = " route";

pub(super) fn extend(path: &str, facts: FileFacts) -> FileFacts {
    let is_drawn = super::below(path, "config/routes/").is_some();
    if !is_drawn && super::below(path, "config/routes.rb").is_none() {
        return facts;
    }
    let mut calls = Send::all(&facts, mapper::is_verb);
    calls.retain(|it| it.class.is_some());
    let mut out = facts.reopen();
    let ((helpers, scope), mut names) = (object(&mut out), FxHashSet::default());
    out.offer(LinkKind::Context, HELPERS, helpers);
    out.offer(LinkKind::Context, "routes", helpers);
    let mut spelled = FxHashSet::default();
    for mut route in Mapper::read(&calls) {
        // The first route that would get a name has it.
        route.name = route.name.filter(|it| names.insert(it.clone()));
        route.name.iter().for_each(|it| define_helper(&mut out, scope, it, &route));
        let action = refer_to_action(&mut out, &route, &mut spelled);
        keep(&mut out, &route, action);
    }
    out.finish()
}

/// A token gets one reference, however many routes it is part of.
fn refer_to_action(out: &mut Builder, route: &Route, spelled: &mut FxHashSet<u32>) -> ExprId {
    let Some((controller, action)) = route.controller.as_ref().zip(route.action.as_ref()) else {
        return ExprId::UNKNOWN;
    };
    let name = class_name(controller) + "Controller";
    let class = constant(out, ScopeId::ROOT, &name);
    if let Some(offset) = route.controller_offset.filter(|&it| spelled.insert(it)) {
        out.refer_implicitly(
            name.rsplit("::").next().unwrap_or_default(),
            Span::new(offset, offset + 1),
            class,
            None,
        );
    }
    let instance = out.add(crowfly_facts::Expr::Instance(class));
    let method = out.member(instance, &action.name, Namespaces::METHOD);
    match (spelled.insert(action.offset), action.is_spelled) {
        (false, _) => {}
        (true, true) => out.refer_if_found(&action.name, action.offset, Role::Read, method),
        (true, false) => {
            out.refer_implicitly(&action.name, Span::new(action.offset, action.offset + 1), method, None)
        }
    }
    method
}

/// `story_path` and `story_url`, which return the path without its optional parts.
fn define_helper(out: &mut Builder, scope: ScopeId, name: &str, route: &Route) {
    let (id, text) = (
        out.define_in(scope, &format!("{name}_path"), Kind::Method, route.name_offset),
        out.builtin("String"),
    );
    let span = Span::new(route.name_offset, route.name_offset + 1);
    (out[id].span, out[id].flags, out[id].namespaces, out[id].declared) =
        (span, Flags::CALLED_IMPLICITLY, Namespaces::METHOD, Some(text));
    let shape = out.string(route.path.split('(').next().unwrap_or_default(), None);
    out.returns(Written { span, key: None, shape });
    take_anything(out, id);
    generate(out, id, &format!("{name}_url"), text);
}

fn keep(out: &mut Builder, route: &Route, action: ExprId) {
    let span = Span::new(route.offset, route.offset);
    let id = out.define_unnamed(ROUTE, Kind::Variable, span);
    out[id].value = Some(action);
    let texts = [route.path.as_str(), route.name.as_deref().unwrap_or_default()]
        .into_iter()
        .chain(route.methods.iter().copied());
    let items = Vec::from_iter(texts.map(|it| Written { span, key: None, shape: out.string(it, None) }));
    let shape = Shape::List(out.items(items));
    out.initialise(id, Written { span, key: None, shape });
}

fn list(facts: &FileFacts) -> Vec<Listed<'_>> {
    let route = |&id: &crowfly_facts::DefId| {
        let Shape::List(items) = facts.initialiser(id)?.shape else { return None };
        let mut texts = facts[items].iter().map(|it| facts.string(it).unwrap_or_default());
        let (path, name) = (texts.next()?, texts.next().filter(|it| !it.is_empty()));
        Some(Listed {
            offset: facts[id].offset,
            methods: texts.filter_map(method_named).collect(),
            path,
            name,
            handler: facts[id].value?,
        })
    };
    facts.named(ROUTE).iter().filter_map(route).collect()
}
