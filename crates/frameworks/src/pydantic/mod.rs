//! pydantic: its models, and the fields that validators and `model_dump` name in strings.
//!
//! See <https://docs.pydantic.dev/latest/concepts/validators/>.

mod conventions;

use crowfly_facts::{Expr, FileFacts, Namespaces, Role};

use crate::spelled::{self, callee, word};
use crate::{Framework, Stub};

pub(crate) const FRAMEWORK: Framework = Framework {
    languages: &["python"],
    stubs: &[Stub { path: "python/libraries/pydantic.pyi", text: include_str!("pydantic.pyi") }],
    extend,
    conventions: conventions::CONVENTIONS,
    ..Framework::EMPTY
};

/// The decorators whose strings are fields of their class.
const DECORATORS: [&str; 3] = ["field_validator", "field_serializer", "validator"];

fn extend(_: &str, facts: FileFacts) -> FileFacts {
    let mut found = Vec::new();
    let mut add = |holder: Expr, value| {
        found
            .extend(spelled::strings(&facts, value).iter().map(|it| (holder, it.text.to_owned(), it.offset)));
    };
    for (method, decorator) in facts.decorated().filter(|(_, it)| DECORATORS.contains(&&facts[it.name])) {
        if let Some(class) =
            facts.member_of(method).filter(|_| spelled::is_from(&facts, decorator.expression, "pydantic"))
        {
            facts[decorator.arguments]
                .iter()
                .filter(|it| it.key.is_none())
                .for_each(|it| add(Expr::This(class), it));
        }
    }
    for call in facts.calls().iter().filter(|it| word(&facts, callee(&facts, it)).starts_with("model_dump")) {
        let lists = ["include", "exclude"].into_iter().filter_map(|it| facts.keyed(call.arguments, it));
        if let Some(model) = spelled::receiver(&facts, call) {
            lists.for_each(|it| add(Expr::TypeOf(model), it));
        }
    }
    if found.is_empty() {
        return facts;
    }
    let mut out = facts.reopen();
    for (holder, name, offset) in found {
        let holder = out.add(holder);
        let field = out.member(holder, &name, Namespaces::all());
        out.refer_if_found(&name, offset, Role::Read, field);
    }
    out.finish()
}
