//! pytest's fixtures: a test's parameter is a use of the fixture with its name.
//!
//! Each fixture also defines a hidden variable that holds what it provides and stands for it. A parameter
//! looks for that variable in its class, then in its module, then in each `conftest.py` above.
//! See <https://docs.pytest.org/en/stable/reference/fixtures.html#fixture-availability>.

mod conventions;

use crowfly_facts::{
    Anchor, Builder, Decorator, DefId, Expr, ExprId, FileFacts, Flags, Kind, Namespaces, Role, Shape, Span,
    Specifier,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Framework, imports};

pub(crate) const FRAMEWORK: Framework =
    Framework { languages: &["python"], extend, conventions: conventions::CONVENTIONS, ..Framework::EMPTY };

/// The module whose fixtures serve its folder and those below.
const CONFTEST: Specifier<'_> = Anchor::AnyFolderAbove.at("conftest");

/// A function that is a fixture.
struct Fixture {
    function: DefId,
    name: String,
}

/// A parameter that pytest fills.
struct Request {
    parameter: DefId,
    /// The class around it, if that or a base may have the fixture.
    class: Option<DefId>,
    is_in_module: bool,
}

fn extend(path: &str, facts: FileFacts) -> FileFacts {
    let name = path.rsplit('/').next().unwrap_or(path);
    let is_collected = name.starts_with("test") || name.ends_with("_test.py") || name == "conftest.py";
    let fixtures = fixtures(&facts, |decorator| is_collected || is_from_pytest(&facts, decorator));
    if fixtures.is_empty() && !is_collected {
        return facts;
    }
    let requests = requests(&facts, &fixtures);
    if fixtures.is_empty() && requests.is_empty() {
        return facts;
    }
    let mut out = facts.reopen();
    fixtures.iter().for_each(|fixture| provide(&mut out, fixture));
    requests.iter().for_each(|request| fill(&mut out, request));
    out.finish()
}

/// Plugins such as `pytest_asyncio` have a `fixture` of their own.
fn is_from_pytest(facts: &FileFacts, decorator: &Decorator) -> bool {
    let imports = imports::possible(facts, decorator.expression);
    imports
        .iter()
        .any(|it| it.anchor == Anchor::SearchPath && it.path.trim_start_matches('_').starts_with("pytest"))
}

fn fixtures(facts: &FileFacts, is_pytests: impl Fn(&Decorator) -> bool) -> Vec<Fixture> {
    let decorated = facts.decorated().filter(|&(id, decorator)| {
        &facts[decorator.name] == "fixture" && facts[id].kind.is_function() && is_pytests(decorator)
    });
    let fixture = |(function, decorator): (DefId, &Decorator)| {
        let renamed = facts.keyed(decorator.arguments, "name").and_then(|it| facts.string(it));
        Fixture { function, name: renamed.unwrap_or(&facts[facts[function].name]).to_owned() }
    };
    decorated.map(fixture).collect()
}

fn requests(facts: &FileFacts, fixtures: &[Fixture]) -> Vec<Request> {
    let names: FxHashMap<DefId, &str> = fixtures.iter().map(|it| (it.function, it.name.as_str())).collect();
    let (mut in_module, mut in_classes) = (FxHashSet::default(), FxHashSet::default());
    for fixture in fixtures {
        if facts.member_of(fixture.function).is_some() {
            in_classes.insert(fixture.name.as_str());
        } else if facts[fixture.function].scope == facts.exports {
            in_module.insert(fixture.name.as_str());
        }
    }
    let mut requests = Vec::new();
    for (id, function) in facts.definitions() {
        if !function.flags.contains(Flags::TEST) && !names.contains_key(&id) {
            continue;
        }
        for &parameter in &facts[function.parameters] {
            let (name, class) = (&facts[facts[parameter].name], facts.member_of(id));
            if facts[parameter].flags.intersects(Flags::RECEIVER | Flags::OPTIONAL | Flags::VARIADIC)
                || class.into_iter().chain([id]).any(|it| parametrizes(facts, it, name))
            {
                continue;
            }
            // A fixture that asks for its own name gets the one that it overrides.
            let overrides = names.get(&id) == Some(&name);
            requests.push(Request {
                parameter,
                class: class.filter(|_| in_classes.contains(name) && !overrides),
                is_in_module: in_module.contains(name) && (!overrides || class.is_some()),
            });
        }
    }
    requests
}

/// Whether `parametrize` on a function or class is what fills the parameter.
fn parametrizes(facts: &FileFacts, id: DefId, parameter: &str) -> bool {
    let marks = facts.decorators(id).filter(|it| &facts[it.name] == "parametrize");
    let lists = marks.filter_map(|it| facts.keyed(it.arguments, "argnames").or(facts[it.arguments].first()));
    let strings = lists.flat_map(|names| match names.shape {
        Shape::List(items) | Shape::Joined(items) => &facts[items],
        _ => std::slice::from_ref(names),
    });
    strings.filter_map(|it| facts.string(it)).flat_map(|it| it.split(',')).any(|it| it.trim() == parameter)
}

/// No identifier can spell it.
fn hidden_name(fixture: &str) -> String {
    format!("fixture {fixture}")
}

fn provide(out: &mut Builder, fixture: &Fixture) {
    let provided = provided(out, fixture.function);
    let function = &out[fixture.function];
    let (scope, offset, length) = (function.scope, function.offset, out.facts()[function.name].len());
    let hidden = out.define_in(scope, &hidden_name(&fixture.name), Kind::Variable, offset);
    let definition = &mut out[hidden];
    definition.flags = Flags::UNSPELLED;
    definition.value = Some(provided);
    definition.stands_for = Some(fixture.function);
    definition.span = Span::new(offset, offset + length as u32);
}

/// What a fixture returns or yields, once that has been awaited.
fn provided(out: &mut Builder, function: DefId) -> ExprId {
    let flags = out[function].flags;
    let result = match out[function].declared {
        Some(declared) => out.add(Expr::Instance(declared)),
        None => out[function].value.unwrap_or(ExprId::UNKNOWN),
    };
    let steps: &[&str] = match (flags.contains(Flags::GENERATOR), flags.contains(Flags::ASYNC)) {
        (true, true) => &["__aiter__", "__anext__", "__await__"],
        (true, false) => &["__iter__", "__next__"],
        (false, true) => &["__await__"],
        (false, false) => &[],
    };
    steps.iter().fold(result, |value, step| out.call_member(value, step, &[]))
}

fn fill(out: &mut Builder, request: &Request) {
    let word = out.facts()[out[request.parameter].name].to_owned();
    let (name, namespaces) = (out.intern(&hidden_name(&word)), Namespaces::all());
    let mut places = Vec::new();
    if let Some(class) = request.class {
        let expected = out.add(Expr::This(class));
        places.push(out.add(Expr::Key { expected, name }));
    }
    let outside = match request.is_in_module {
        true => Expr::Name { name, scope: out.facts().exports, namespaces },
        false => Expr::Member { base: out.import(CONFTEST), name, namespaces },
    };
    places.push(out.add(outside));
    let fixture = out.first_known(places);
    out.refer(&word, out[request.parameter].offset, Role::Read, fixture, None);
    out[request.parameter].value = Some(fixture);
}
