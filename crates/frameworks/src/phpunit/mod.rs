//! PHPUnit, Mockery and Pest: the methods that their strings name, and the test case that Pest's `$this` is.

use crowfly_facts::{Expr, FileFacts, LinkKind};

use crate::php::{Call, QuotedMethod};
use crate::spelled::{self, lists};
use crate::{Framework, Stub};

pub(crate) const FRAMEWORK: Framework = Framework {
    languages: &["php"],
    stubs: &[
        Stub { path: "php/libraries/PHPUnit.framework.php", text: include_str!("phpunit.php") },
        Stub { path: "php/libraries/Mockery.expectations.php", text: include_str!("expectations.php") },
        Stub { path: "php/libraries/global.mockery.php", text: include_str!("mockery.php") },
    ],
    extend,
    ..Framework::EMPTY
};

/// The methods of a mock whose string is a method of the mocked class.
const EXPECTATIONS: &str =
    "allows expects method shouldHaveReceived shouldNotHaveReceived shouldNotReceive shouldReceive";
const ATTRIBUTES: &str = "PHPUnit.Framework.Attributes";

fn extend(path: &str, facts: FileFacts) -> FileFacts {
    if !path.split('/').any(|it| it.eq_ignore_ascii_case("tests") || it == "test" || it.ends_with("Test.php"))
    {
        return facts;
    }
    let methods = Vec::from_iter(Call::all(&facts).flat_map(mocked));
    let providers = Vec::from_iter(facts.decorated().filter_map(|(id, decorator)| {
        let (ATTRIBUTES, "DataProvider" | "Depends") = crate::php::full_name(&facts, decorator.expression)?
        else {
            return None;
        };
        let name = spelled::quoted(&facts, facts[decorator.arguments].first()?)?;
        Some((facts.member_of(id)?, name.text.to_owned(), name.offset))
    }));
    let binds = |it: &Call<'_>| {
        it.name == "uses" && it.receiver.is_none()
            || it.name == "extend" && it.chain().any(|it| it.name == "pest")
    };
    let cases =
        Vec::from_iter(Call::all(&facts).filter(binds).filter_map(|it| it.value(it.arguments().first()?)));
    if methods.is_empty() && providers.is_empty() && cases.is_empty() {
        return facts;
    }
    let mut out = facts.reopen();
    methods.iter().for_each(|it| it.write(&mut out));
    for (class, name, offset) in providers {
        QuotedMethod { owner: out.add(Expr::This(class)), name, offset }.write(&mut out);
    }
    for class in cases {
        let instance = out.add(Expr::Instance(class));
        out.offer(LinkKind::Service, "$this", instance);
    }
    out.finish()
}

/// The methods that a call sets up on a mock.
fn mocked(call: Call<'_>) -> Vec<QuotedMethod> {
    let class_of = |maker: Call<'_>| maker.value(maker.arguments().first()?);
    let (owner, names) = match call.name {
        "onlyMethods" | "setMethods" => {
            (call.chain().find(|it| it.name == "getMockBuilder").and_then(class_of), call.arguments().first())
        }
        "createPartialMock" => (class_of(call), call.arguments().get(1)),
        name if lists(EXPECTATIONS, name) => {
            let mock = call.previous().filter(|it| it.name == "expects").unwrap_or(call);
            (mock.receiver, call.arguments().first())
        }
        _ => return Vec::new(),
    };
    let Some((owner, names)) = owner.zip(names) else { return Vec::new() };
    spelled::strings(call.facts, names).into_iter().map(|it| QuotedMethod::new(owner, it)).collect()
}
