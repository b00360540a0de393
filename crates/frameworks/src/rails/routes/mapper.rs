//! The calls of `ActionDispatch::Routing::Mapper`, as the guide "Rails Routing from the Outside In" describes them.

use super::resources::{Level, Resource};
use crate::routes::method_named;
use crate::sends::Send;
use crate::spelled::{Spelled, lists};

const MAX_DEPTH: usize = 32;
/// How many calls are read. A concern is read again for each use.
const MAX_STEPS: usize = 50_000;

pub(super) fn is_verb(name: &str) -> bool {
    method_named(name).is_some()
        || lists(
            "match root resources resource namespace scope controller member collection new shallow concern concerns",
            name,
        )
}

pub(super) struct Route {
    pub(super) offset: u32,
    pub(super) methods: Vec<&'static str>,
    pub(super) path: String,
    pub(super) name: Option<String>,
    /// Where its helper is defined. No other route's is there.
    pub(super) name_offset: u32,
    pub(super) controller: Option<String>,
    /// Where the controller is named, if it is here.
    pub(super) controller_offset: Option<u32>,
    pub(super) action: Option<Action>,
}

pub(super) struct Action {
    pub(super) name: String,
    pub(super) offset: u32,
    /// The token there names the action and nothing else, so that it can be renamed.
    pub(super) is_spelled: bool,
}

/// What the blocks around a call say.
#[derive(Clone, Default)]
pub(super) struct Scope {
    pub(super) path: String,
    /// What stands before the names of routes.
    pub(super) name: String,
    /// The same two without the resources around, for shallow routes.
    pub(super) shallow_path: String,
    pub(super) shallow_name: String,
    pub(super) is_shallow: bool,
    pub(super) module: String,
    pub(super) controller: Option<String>,
    pub(super) resource: Option<(Resource, Level)>,
    depth: usize,
}

pub(super) struct Mapper<'s> {
    pub(super) routes: Vec<Route>,
    concerns: Vec<(&'s str, &'s [Send])>,
    steps: usize,
}

/// Joins the parts that are not empty.
pub(super) fn joined(parts: &[&str], joint: char) -> String {
    Vec::from_iter(parts.iter().map(|it| it.trim_matches(joint)).filter(|it| !it.is_empty()))
        .join(joint.encode_utf8(&mut [0; 4]))
}

/// A whole path. The slash before an optional part belongs to that part.
pub(super) fn path_of(parts: &[&str]) -> String {
    let path = format!("/{}", joined(parts, '/')).replace("/(/", "(/").replace("/(:", "(/:");
    if path.starts_with('/') { path } else { format!("/{path}") }
}

impl<'s> Mapper<'s> {
    pub(super) fn read(calls: &'s [Send]) -> Vec<Route> {
        let mut mapper = Self { routes: Vec::new(), concerns: Vec::new(), steps: 0 };
        mapper.block(calls, &Scope::default());
        mapper.routes
    }

    pub(super) fn block(&mut self, mut calls: &'s [Send], scope: &Scope) {
        let scope = Scope { depth: scope.depth + 1, ..scope.clone() };
        while let [call, later @ ..] = calls
            && scope.depth <= MAX_DEPTH
            && self.steps < MAX_STEPS
        {
            let inner = call.within(later);
            self.steps += 1;
            self.call(call, inner, &scope);
            calls = &later[inner.len()..];
        }
    }

    fn call(&mut self, call: &'s Send, inner: &'s [Send], scope: &Scope) {
        match call.name.as_str() {
            "resources" | "resource" => {
                call.names().for_each(|name| self.resources(call, name, inner, scope))
            }
            "namespace" | "scope" | "controller" | "shallow" => self.block(inner, &scoped(call, scope)),
            "member" | "collection" | "new" => self.block(inner, &scope.at(Level::named(&call.name))),
            "concern" => self.concerns.extend(call.first().map(|it| (it.text.as_str(), inner))),
            "concerns" => self.concerns(call.names(), scope),
            _ => self.routes.extend(route(call, &scope.at(call.text("on").and_then(Level::named)))),
        }
    }

    pub(super) fn concerns<'n>(&mut self, names: impl Iterator<Item = &'n Spelled>, scope: &Scope) {
        for name in names {
            let calls = self.concerns.iter().find(|it| it.0 == name.text).map(|it| it.1);
            self.block(calls.unwrap_or_default(), scope);
        }
    }
}

fn scoped(call: &Send, outer: &Scope) -> Scope {
    let (first, is_namespace) = (call.first().map(|it| it.text.as_str()), call.name == "namespace");
    let outer = if is_namespace { outer.nested() } else { outer.clone() };
    let option = |key| call.text(key).or(first.filter(|_| is_namespace)).unwrap_or_default();
    let path = call.text("path").or(first.filter(|_| call.name != "controller")).unwrap_or_default();
    let module = joined(&[&outer.module, option("module")], '/');
    let controller = call.text("controller").or(first.filter(|_| call.name == "controller"));
    Scope {
        path: joined(&[&outer.path, path], '/'),
        name: joined(&[&outer.name, option("as")], '_'),
        shallow_path: joined(&[&outer.shallow_path, path], '/'),
        shallow_name: joined(&[&outer.shallow_name, option("as")], '_'),
        is_shallow: outer.is_shallow || call.name == "shallow" || call.is_set("shallow"),
        controller: controller.map(|it| in_module(&module, it)).or(outer.controller.clone()),
        module,
        ..outer
    }
}

pub(super) fn in_module(module: &str, controller: &str) -> String {
    joined(&[if controller.starts_with('/') { "" } else { module }, controller], '/')
}

/// `get "about", to: "pages#about"`, `get "about" => "pages#about"` or `root "pages#home"`.
fn route(call: &Send, scope: &Scope) -> Option<Route> {
    let is_root = call.name == "root";
    let pair = call.arguments.first().filter(|it| !is_root && it.key.is_some());
    let given = if is_root { None } else { Some(pair.map_or(call.first(), |it| it.key.as_ref())?) };
    let target =
        pair.or(call.option("to")).or(call.arguments.first().filter(|it| is_root && it.key.is_none()));
    let word = given.map_or("root", |it| it.text.trim_matches('/'));
    let is_word = word.chars().all(|it| it.is_alphanumeric() || "_-/".contains(it));
    let own_name = match call.option("as") {
        Some(given) => given.texts.first().map(|it| it.text.clone()),
        None => is_word.then(|| word.replace(['/', '-'], "_")),
    };
    let (path, name) = scope.place(
        call.text("path").or(given.map(|it| it.text.as_str())).unwrap_or_default(),
        own_name.as_deref().unwrap_or_default(),
    );
    let via = call.option("via").into_iter().flat_map(|it| &it.texts).map(|it| it.text.as_str());
    let mut route = Route {
        offset: call.span.start,
        methods: via.chain([if is_root { "get" } else { &call.name }]).filter_map(method_named).collect(),
        path,
        name: own_name.filter(|it| !it.is_empty()).map(|_| name),
        name_offset: call.span.start,
        controller: call
            .text("controller")
            .map(|it| in_module(&scope.module, it))
            .or(scope.controller.clone()),
        controller_offset: call.spelled("controller").map(|it| it.offset.saturating_sub(1)),
        action: None,
    };
    match target.or(call.option("action")) {
        Some(target) => route.lead_to(target.texts.first(), '#', true, scope),
        None => route.lead_to(given.filter(|_| is_word), '/', false, scope),
    }
    Some(route)
}

impl Route {
    /// Takes the action from a text, and the controller too if a `separator` stands between them.
    fn lead_to(&mut self, target: Option<&Spelled>, separator: char, is_spelled: bool, scope: &Scope) {
        let Some(target) = target else { return };
        let (controller, action) = target.text.rsplit_once(separator).unwrap_or(("", &target.text));
        if !controller.is_empty() {
            let controller = if is_spelled { controller } else { controller.trim_start_matches('/') };
            self.controller = Some(in_module(&scope.module, controller));
            self.controller_offset = Some(target.offset.saturating_sub(1));
        }
        let offset = target.offset + (target.text.len() - action.len()) as u32;
        self.action = Some(Action { name: action.replace('-', "_"), offset, is_spelled });
    }
}
