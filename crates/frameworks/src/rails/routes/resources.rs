//! `resources` and `resource`, and the routes within them.

use super::super::inflection::{plural, singular};
use super::mapper::{Action, Mapper, Route, Scope, in_module, joined, path_of};
use crate::sends::Send;
use crate::spelled::Spelled;

/// Each action with its methods, its level, and the word that its path and its name have.
/// Rails tries them in this order.
const ACTIONS: [(&str, &[&str], Level, &str); 7] = [
    ("index", &["GET"], Level::Collection, ""),
    ("create", &["POST"], Level::Collection, ""),
    ("new", &["GET"], Level::New, ""),
    ("edit", &["GET"], Level::Member, "edit"),
    ("show", &["GET"], Level::Member, ""),
    ("update", &["PATCH", "PUT"], Level::Member, ""),
    ("destroy", &["DELETE"], Level::Member, ""),
];

#[derive(Clone)]
pub(super) struct Resource {
    path: String,
    one: String,
    many: String,
    /// The name of a member's parameter. None if the resource is singular.
    parameter: Option<String>,
}

/// What a route within a resource is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Level {
    /// Something that belongs to one member.
    Nested,
    Member,
    Collection,
    New,
}

impl Level {
    pub(super) fn named(name: &str) -> Option<Self> {
        [("member", Self::Member), ("collection", Self::Collection), ("new", Self::New)]
            .into_iter()
            .find(|it| it.0 == name)
            .map(|it| it.1)
    }
}

impl Scope {
    pub(super) fn at(&self, level: Option<Level>) -> Self {
        let mut scope = self.clone();
        scope.resource.iter_mut().for_each(|it| it.1 = level.unwrap_or(it.1));
        scope
    }

    /// The scope of what is nested in the resource around, if there is one.
    pub(super) fn nested(&self) -> Self {
        let mut scope = self.clone();
        if let Some((resource, level)) = scope.resource.take() {
            scope.path = self.place("", "").0;
            scope.name = joined(
                &[&self.name, if level == Level::Collection { &resource.many } else { &resource.one }],
                '_',
            );
        }
        scope
    }

    /// The whole path and name of a route that is given these.
    pub(super) fn place(&self, path: &str, name: &str) -> (String, String) {
        let Some((Resource { path: own, one, many, parameter }, level)) = &self.resource else {
            return (path_of(&[&self.path, path]), joined(&[&self.name, name], '_'));
        };
        let is_shallow =
            self.is_shallow && parameter.is_some() && matches!(level, Level::Member | Level::Nested);
        let (base, prefix) =
            if is_shallow { (&self.shallow_path, &self.shallow_name) } else { (&self.path, &self.name) };
        let (segment, names) = match (level, parameter) {
            (Level::Collection, _) => (String::new(), [name, "", prefix, many]),
            (Level::New, _) => ("new".to_owned(), [name, "new", prefix, one]),
            (_, None) => (String::new(), [name, "", prefix, one]),
            (Level::Member, Some(parameter)) => (format!(":{parameter}"), [name, "", prefix, one]),
            (Level::Nested, Some(parameter)) => (format!(":{one}_{parameter}"), [prefix, one, "", name]),
        };
        (path_of(&[base, own, &segment, path]), joined(&names, '_'))
    }
}

impl<'s> Mapper<'s> {
    pub(super) fn resources(&mut self, call: &Send, name: &Spelled, inner: &'s [Send], outer: &Scope) {
        let (is_plural, known_as) = (call.name == "resources", call.text("as").unwrap_or(&name.text));
        let one = if is_plural { singular(known_as) } else { known_as.to_owned() };
        let resource = Resource {
            path: call.text("path").unwrap_or(&name.text).to_owned(),
            many: if is_plural && one == known_as { format!("{one}_index") } else { known_as.to_owned() },
            one,
            parameter: is_plural.then(|| call.text("param").unwrap_or("id").to_owned()),
        };
        let mut scope = outer.nested();
        scope.module = joined(&[&scope.module, call.text("module").unwrap_or_default()], '/');
        let controller = call
            .text("controller")
            .map_or_else(|| if is_plural { name.text.clone() } else { plural(&name.text) }, str::to_owned);
        scope.controller = Some(in_module(&scope.module, &controller));
        scope.is_shallow |= call.is_set("shallow");
        scope.resource = Some((resource, Level::Nested));
        self.block(inner, &scope);
        self.concerns(call.option("concerns").into_iter().flat_map(|it| &it.texts), &scope);
        let lists = |key, action| call.option(key).map(|it| it.texts.iter().any(|it| it.text == action));
        for (position, (action, methods, level, word)) in (0..).zip(ACTIONS) {
            if lists("only", action) == Some(false)
                || lists("except", action) == Some(true)
                || !is_plural && action == "index"
            {
                continue;
            }
            let (path, route_name) = scope.at(Some(level)).place(word, word);
            self.routes.push(Route {
                offset: call.span.start,
                methods: methods.to_vec(),
                path,
                name: Some(route_name),
                name_offset: name.offset + position.min(4),
                controller: scope.controller.clone(),
                controller_offset: Some(name.offset.saturating_sub(1)),
                // No token spells these actions, so each stands at a letter of the call's own name.
                action: Some(Action {
                    name: action.to_owned(),
                    offset: call.span.start + 1 + position,
                    is_spelled: false,
                }),
            });
        }
    }
}
