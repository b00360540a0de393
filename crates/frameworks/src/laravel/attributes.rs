//! What the calls around a route say about it: <https://laravel.com/docs/routing#route-groups>.

use crowfly_facts::{ExprId, FileFacts, Shape, Written};

use crate::php::Call;
use crate::routes::{Endpoint, Handled, PathPart};
use crate::spelled;

/// What holds for a route or for the routes of a group.
#[derive(Clone, Default)]
pub(super) struct Attributes<'f> {
    pub(super) prefix: Vec<PathPart<'f>>,
    pub(super) name: String,
    pub(super) namespace: String,
    pub(super) controller: Option<&'f Written>,
    /// Each parameter with the regular expression that it must fit.
    pub(super) constraints: Vec<(&'f str, String)>,
}

impl<'f> Attributes<'f> {
    pub(super) fn set(&mut self, facts: &'f FileFacts, key: &str, values: &'f [Written]) {
        let Some(first) = values.first() else { return };
        let text = facts.string(first).unwrap_or_default();
        let names = || spelled::strings(facts, first).into_iter().map(|it| it.text);
        match (key, first.shape, values.get(1)) {
            ("prefix", ..) => self.prefix.push(PathPart::Written(first)),
            ("as" | "name", ..) => self.name.push_str(text),
            ("namespace", ..) => {
                self.namespace = [&self.namespace, "\\", text].concat().trim_matches('\\').to_owned()
            }
            ("controller", ..) => self.controller = Some(first),
            ("where", Shape::Object(entries), _) => {
                let entries = spelled::entries(facts, &facts[entries]);
                self.constraints
                    .extend(entries.filter_map(|(name, it)| Some((name.text, facts.string(it)?.to_owned()))));
            }
            ("where", _, Some(second)) => {
                self.constraints.extend(facts.string(second).map(|it| (text, it.to_owned())))
            }
            ("whereIn", _, Some(second)) => {
                let words =
                    Vec::from_iter(spelled::strings(facts, second).into_iter().rev().map(|it| it.text));
                self.constraints
                    .extend((!words.is_empty()).then(|| (text, format!("({})", words.join("|")))));
            }
            ("whereNumber", ..) => self.constraints.extend(names().map(|it| (it, "int".to_owned()))),
            ("whereUuid", ..) => self.constraints.extend(names().map(|it| (it, "uuid".to_owned()))),
            ("whereAlpha", ..) => self.constraints.extend(names().map(|it| (it, "alpha".to_owned()))),
            _ => {}
        }
    }

    pub(super) fn set_all(&mut self, facts: &'f FileFacts, options: &'f Written) {
        if let Shape::Object(entries) = options.shape {
            spelled::entries(facts, &facts[entries])
                .for_each(|(key, it)| self.set(facts, key.text, std::slice::from_ref(it)));
        }
    }

    pub(super) fn endpoint(
        &self,
        call: Call<'f>,
        methods: Vec<&'static str>,
        path: PathPart<'f>,
        handler: Handled<'f>,
    ) -> Endpoint<'f> {
        let token =
            call.facts.references_in(call.site.span).iter().find(|it| it.call == Some(call.site.expression));
        Endpoint {
            offset: token.map_or(call.site.span.start, |it| it.offset),
            router: call.chain().last().and_then(|it| it.receiver).unwrap_or(ExprId::UNKNOWN),
            methods,
            path: self.prefix.iter().cloned().chain([path]).collect(),
            constraints: self.constraints.clone(),
            name: None,
            handler,
        }
    }
}
