//! Lombok: the members that its annotations generate, and `val`. See <https://projectlombok.org/features/>.

mod classes;
mod conventions;
mod members;

use crowfly_facts::{DefId, ExprId, FileFacts, Kind};

use self::classes::Class;
use crate::{Framework, imports};

pub(crate) const FRAMEWORK: Framework =
    Framework { languages: &["java"], extend, conventions: conventions::CONVENTIONS, ..Framework::EMPTY };

const PACKAGE: &str = "lombok";

fn extend(_path: &str, facts: FileFacts) -> FileFacts {
    if !facts.has_name(PACKAGE) {
        return facts;
    }
    let (mut classes, mut inferred) = (Vec::new(), Vec::new());
    for (id, definition) in facts.definitions() {
        match definition.kind {
            Kind::Class | Kind::Enum | Kind::Interface => classes.push(Class::read(&facts, id)),
            Kind::Variable if is_val(&facts, id) => inferred.push(id),
            _ => {}
        }
    }
    let mut out = facts.reopen();
    inferred.into_iter().for_each(|id| out[id].declared = None);
    members::generate(&mut out, &classes);
    out.finish()
}

/// Whether a variable is declared with `val`, and so has the type of its value.
fn is_val(facts: &FileFacts, variable: DefId) -> bool {
    facts[variable].declared.is_some_and(|declared| {
        facts.last_name(declared).is_some_and(|it| &facts[it] == "val") && is_lomboks(facts, declared)
    })
}

fn is_lomboks(facts: &FileFacts, name: ExprId) -> bool {
    imports::possible(facts, name).into_iter().any(|it| imports::is_within(it, PACKAGE))
}
