//! Routes: <https://laravel.com/docs/routing>. A chain of calls on the router gathers attributes, which hold for its
//! route, or for all that the closure or the file of its group declares.
//!
//! ```text
//! Route::prefix('shop')->name('shop.')->controller(Orders::class)->group(function () {
//!     Route::get('/orders/{id}', 'show')->whereNumber('id')->name('order');
//! });
//! ```

use crowfly_facts::{Expr, FileFacts, Namespaces, Role, Shape, Span, Written};
use rustc_hash::FxHashSet;

use super::attributes::Attributes;
use super::{is_facade, resources};
use crate::php::{self, Call, QuotedMethod};
use crate::routes::{
    Declaration, Endpoint, Grouped, Handled, Load, PathPart, Precedence, RouteStyle, method_named,
};
use crate::spelled;

pub(super) const STYLE: RouteStyle = RouteStyle {
    libraries: super::LIBRARIES,
    markers: &["Route", "router", "withRouting", "loadRoutesFrom"],
    declaration: Declaration::Grouped(|facts| read(facts).grouped),
    precedence: Precedence::First,
    name_separator: ".",
    ..RouteStyle::PLAIN
};

/// Where a controller is that a string names, unless its name is a full one.
const CONTROLLERS: &str = "App\\Http\\Controllers";
const DEEPEST_GROUP: usize = 32;

#[derive(Default)]
struct Read<'f> {
    grouped: Grouped<'f>,
    /// The methods that a string names in the controller of its group.
    methods: Vec<QuotedMethod>,
    /// Each `Controller@method` with the namespace of its group, and its offset.
    actions: Vec<(String, String, u32)>,
    /// The methods of a controller that a resource calls, each with the first byte of the resource's name.
    implied: Vec<QuotedMethod>,
}

pub(super) fn extend(facts: FileFacts) -> FileFacts {
    if !facts.has_name("Route") && !facts.has_name("router") {
        return facts;
    }
    let Read { methods, actions, implied, .. } = read(&facts);
    if methods.is_empty() && actions.is_empty() && implied.is_empty() {
        return facts;
    }
    let mut out = facts.reopen();
    methods.iter().for_each(|it| it.write(&mut out));
    for QuotedMethod { owner, name, offset } in implied {
        let method = out.member(owner, &name, Namespaces::METHOD);
        out.refer_implicitly(&name, Span::new(offset, offset + 1), method, None);
    }
    for (action, namespace, offset) in actions {
        let (path, method) = action.split_once('@').unwrap_or((&action, ""));
        let (name, end) = (path.rsplit('\\').next().unwrap_or(path), offset + path.len() as u32);
        let mut places = vec![
            path.to_owned(),
            format!("{namespace}\\{path}"),
            format!("{CONTROLLERS}\\{namespace}\\{path}"),
        ];
        places.drain(usize::from(!namespace.is_empty() && !path.starts_with('\\'))..).for_each(|it| {
            let class = php::class(&mut out, &it);
            out.refer_if_found(name, end - name.len() as u32, Role::Read, class);
            if !method.is_empty() {
                let lookup = out.member(class, method, Namespaces::METHOD);
                out.refer_if_found(method, end + 1, Role::Read, lookup);
            }
        });
    }
    out.finish()
}

fn read(facts: &FileFacts) -> Read<'_> {
    let continued = FxHashSet::from_iter(Call::all(facts).filter_map(|it| it.receiver));
    let mut ends = Vec::from_iter(Call::all(facts).filter(|it| !continued.contains(&it.site.expression)));
    ends.sort_by_key(|it| it.site.span.start);
    let (mut read, mut open) = (Read::default(), Vec::<(Span, Attributes<'_>)>::new());
    for last in ends {
        while open.pop_if(|it| !it.0.contains(last.site.span.start)).is_some() {}
        let mut chain = Vec::from_iter(last.chain());
        chain.reverse();
        let around = || open.last().map(|it| it.1.clone()).unwrap_or_default();
        if is_router(chain[0]) {
            let group = read.chain(&chain, around());
            open.extend(group.filter(|_| open.len() < DEEPEST_GROUP));
        } else {
            chain.into_iter().for_each(|it| read.loads(it, around));
        }
    }
    read
}

/// The facade, or a variable that has the router's type or its customary name.
fn is_router(first: Call<'_>) -> bool {
    let (facts, Some(receiver)) = (first.facts, first.receiver) else { return false };
    let is_it = |&id: &crowfly_facts::DefId| match facts[id].declared {
        Some(declared) => php::full_name(facts, declared)
            .is_some_and(|it| it.0.starts_with("Illuminate.") && ["Router", "Registrar"].contains(&it.1)),
        None => &facts[facts[id].name] == "router" && php::uses_namespace(facts, "Illuminate"),
    };
    is_facade(facts, Some(receiver), "Route") || spelled::bindings(facts, receiver).iter().any(is_it)
}

impl<'f> Read<'f> {
    /// Reads one chain on the router. Gives the closure of a group, with what holds within it.
    fn chain(
        &mut self,
        chain: &[Call<'f>],
        mut attributes: Attributes<'f>,
    ) -> Option<(Span, Attributes<'f>)> {
        let (facts, inherited) = (chain[0].facts, attributes.name.len());
        chain.iter().for_each(|it| attributes.set(facts, it.name, it.arguments()));
        for &call in chain {
            let (methods, position) = match (call.name, call.arguments()) {
                ("group", [options @ .., body]) => {
                    options.iter().for_each(|it| attributes.set_all(facts, it));
                    self.load(facts, body, &attributes);
                    return Some((body.span, attributes));
                }
                ("match", [methods, ..]) => (
                    spelled::strings(facts, methods)
                        .iter()
                        .rev()
                        .filter_map(|it| method_named(it.text))
                        .collect(),
                    1,
                ),
                ("any" | "redirect" | "permanentRedirect", _) => (Vec::new(), 0),
                ("view", _) => (vec!["GET"], 0),
                ("fallback", [action]) => {
                    let handler = self.handler(facts, action, &attributes);
                    let path = PathPart::Text("{*fallback}".to_owned());
                    self.grouped.endpoints.push(attributes.endpoint(call, vec!["GET"], path, handler));
                    continue;
                }
                (name, _) if let Some(method) = method_named(name) => (vec![method], 0),
                _ => {
                    self.resource(call, chain, &attributes);
                    continue;
                }
            };
            let is_served = !matches!(call.name, "view" | "redirect" | "permanentRedirect");
            let mut action = call.argument(position + 1, "action").filter(|_| is_served);
            if let Some(options @ &Written { shape: Shape::Object(entries), .. }) = action {
                attributes.set_all(facts, options);
                action = facts.keyed(entries, "uses").or(facts[entries].iter().find(|it| it.key.is_none()));
            }
            let handler = action.map_or(Handled::Otherwise, |it| self.handler(facts, it, &attributes));
            let endpoint = attributes.endpoint(
                call,
                methods,
                PathPart::Written(call.argument(position, "uri")?),
                handler,
            );
            let name = (attributes.name.len() > inherited).then(|| attributes.name.clone());
            self.grouped.endpoints.push(Endpoint { name, ..endpoint });
        }
        None
    }

    fn resource(&mut self, call: Call<'f>, chain: &[Call<'f>], attributes: &Attributes<'f>) {
        for (name, controller) in resources::declared(call) {
            self.note_action(call.facts, controller, attributes);
            for endpoint in resources::endpoints(call, chain, name.text, controller, attributes) {
                if let (Handled::ByMember(_, method), [class]) =
                    (endpoint.handler, call.facts.references_in(controller.span))
                {
                    self.implied.push(QuotedMethod {
                        owner: class.expression,
                        name: method.to_owned(),
                        offset: name.offset - 1,
                    });
                }
                self.grouped.endpoints.push(endpoint);
            }
        }
    }

    fn handler(
        &mut self,
        facts: &'f FileFacts,
        action: &'f Written,
        attributes: &Attributes<'f>,
    ) -> Handled<'f> {
        let controller = attributes.controller.and_then(|it| facts.references_in(it.span).first());
        match (spelled::quoted(facts, action), controller) {
            (Some(method), Some(class)) if !method.text.contains(['@', '\\']) => {
                self.methods.push(QuotedMethod::new(class.expression, method))
            }
            _ => self.note_action(facts, action, attributes),
        }
        match facts.string(action) {
            Some(text) if !text.contains('@') && controller.is_none() => {
                Handled::ByMember(action, "__invoke")
            }
            None if action.shape == Shape::Other && is_class_name(facts, action) => {
                Handled::ByMember(action, "__invoke")
            }
            _ => Handled::By(action),
        }
    }

    fn note_action(&mut self, facts: &FileFacts, action: &Written, attributes: &Attributes<'_>) {
        let string = spelled::quoted(facts, action);
        self.actions.extend(string.map(|it| (it.text.to_owned(), attributes.namespace.clone(), it.offset)));
    }

    /// The files that a call loads, other than a group's.
    fn loads(&mut self, call: Call<'f>, around: impl Fn() -> Attributes<'f>) {
        let facts = call.facts;
        match call.name {
            "require" | "loadRoutesFrom" => {
                call.arguments().iter().for_each(|it| self.load(facts, it, &around()))
            }
            "withRouting" => {
                let given = facts.keyed(call.site.arguments, "apiPrefix");
                let prefix = vec![given.map_or_else(|| PathPart::Text("api".to_owned()), PathPart::Written)];
                call.argument(1, "web").iter().for_each(|it| self.load(facts, it, &Attributes::default()));
                call.argument(2, "api").iter().for_each(|it| {
                    self.load(facts, it, &Attributes { prefix: prefix.clone(), ..Attributes::default() })
                });
            }
            _ => {}
        }
    }

    /// `base_path('routes/api.php')` or `__DIR__ . '/api.php'`, or a list of them.
    fn load(&mut self, facts: &'f FileFacts, file: &'f Written, attributes: &Attributes<'f>) {
        let last = match file.shape {
            Shape::List(files) => return facts[files].iter().for_each(|it| self.load(facts, it, attributes)),
            Shape::Joined(parts) => facts[parts].last(),
            Shape::Call => facts.call_in(file).and_then(|it| facts[it.arguments].first()),
            _ => Some(file),
        };
        if let Some(ending) = last.and_then(|it| facts.string(it)).filter(|it| it.ends_with(".php")) {
            let ending = ending.rsplit("./").next().unwrap_or(ending).trim_start_matches('/');
            self.grouped.loads.push(Load {
                ending,
                prefix: attributes.prefix.clone(),
                name: attributes.name.clone(),
            });
        }
    }
}

/// Whether a value is `Orders::class`, and no closure that names a class.
fn is_class_name(facts: &FileFacts, value: &Written) -> bool {
    matches!(facts.references_in(value.span), [only]
        if only.end() + "::class".len() as u32 == value.span.end && matches!(facts[only.expression], Expr::Member { .. }))
}
