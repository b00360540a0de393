//! What providers bind to a name in the service container, and the classes of users.

use crowfly_facts::{Expr, ExprId, FileFacts, LinkKind, Shape};

use crate::php::{Call, full_name};
use crate::spelled::{self, lists};

const BINDERS: &str = "bind bindIf instance scoped singleton singletonIf";
const USERS: [(&str, &str); 2] =
    [("Illuminate.Foundation.Auth", "User"), ("Illuminate.Contracts.Auth", "Authenticatable")];

pub(super) fn extend(facts: FileFacts) -> FileFacts {
    let mut services = Vec::from_iter(Call::all(&facts).filter_map(bound));
    let mut users = Vec::new();
    for class in spelled::classes(&facts) {
        for property in
            ["bindings", "singletons"].into_iter().filter_map(|it| spelled::attribute(&facts, class, it))
        {
            let Shape::Object(entries) = property.shape else { continue };
            let classes = spelled::entries(&facts, &facts[entries]);
            services.extend(classes.filter_map(|(name, it)| {
                Some((name.text.to_owned(), facts.references_in(it.span).first()?.expression))
            }));
        }
        let is_user = facts[facts[class].bases]
            .iter()
            .any(|&it| full_name(&facts, it).is_some_and(|it| USERS.contains(&it)));
        users.extend(is_user.then_some(class));
    }
    if services.is_empty() && users.is_empty() {
        return facts;
    }
    let mut out = facts.reopen();
    services.extend(users.into_iter().map(|it| ("$user".to_owned(), out.add(Expr::Definition(it)))));
    services.into_iter().for_each(|(name, made)| out.offer(LinkKind::Service, &name, made));
    out.finish()
}

/// The name, and the class, the instance or the closure that makes one.
fn bound(call: Call<'_>) -> Option<(String, ExprId)> {
    let [first, second, ..] = call.arguments() else { return None };
    let (name, made) = match call.name {
        "alias" => (second, first),
        name if lists(BINDERS, name) => (first, second),
        _ => return None,
    };
    let is_container = lists("app App container", spelled::word(call.facts, call.receiver?))
        || call.previous().is_some_and(|it| it.name == "app");
    Some((call.facts.string(name).filter(|_| is_container)?.to_owned(), call.value(made)?))
}
