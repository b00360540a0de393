//! Classes whose constructor takes their fields, though it does not say so.

use crowfly_facts::{Flags, Kind, Namespaces};
use crowfly_resolve::Symbol;
use crowfly_resolve::semantics::{Callee, Evaluator, Meaning, Signature, Site, Type};

const TRANSFORM: &str = "dataclass_transform";

/// A dataclass, or a class that a decorator, a base or a metaclass makes one. See "The
/// `dataclass_transform` decorator" in the typing specification.
pub(super) fn is_dataclass(cx: &Evaluator<'_, '_>, class: Symbol) -> bool {
    let is_marked = |it: Symbol| {
        let facts = cx.facts(it.file);
        facts.decorators(it.id).any(|decorator| &facts[decorator.name] == TRANSFORM)
    };
    let has_marked_metaclass = |it: Symbol| match metaclass(cx, it) {
        Some(metaclass) => cx.mro(metaclass).ancestors.iter().any(|it| is_marked(it.holder)),
        None => false,
    };
    let decorators = cx.facts(class.file).decorators(class.id);
    let mut decorators = decorators.map(|it| cx.meaning(class.site(it.expression)));
    let mro = cx.mro(class);
    cx.has_flag(class, Flags::RECORD)
        || decorators.any(|it| it.places().any(is_marked))
        || mro.ancestors.iter().skip(1).any(|it| is_marked(it.holder) || has_marked_metaclass(it.holder))
}

fn metaclass(cx: &Evaluator<'_, '_>, class: Symbol) -> Option<Symbol> {
    let value = cx.definition(class).value.filter(|_| cx.has_flag(class, Flags::HAS_METACLASS))?;
    match cx.expand(&cx.value(class.site(value))) {
        Type::Instance(metaclass, _) => Some(metaclass),
        _ => None,
    }
}

/// What a keyword means that a library's `__init__(self, **values)` does not name. In a class of the project
/// it fills a field, as when that library is not installed. Otherwise it may name anything, such as a setting.
pub(super) fn unnamed_keyword<'p>(cx: &Evaluator<'_, 'p>, call: Site, name: &'p str) -> Option<Meaning<'p>> {
    let callees = cx.callees(call);
    let [Callee::Known(signatures)] = &callees[..] else { return None };
    let is_open = |it: &Signature<'p>| {
        cx.is_installed(it.symbol) && cx.parameters(it).all(|parameter| cx.name(parameter) != name)
    };
    let instance = signatures.first()?.constructs.as_ref().filter(|_| signatures.iter().all(is_open))?;
    let has_fields = matches!(cx.apparent(instance), Type::Instance(class, _) if cx.is_ours(class) || is_dataclass(cx, class));
    let field = cx.member(instance, name, Namespaces::VALUE);
    let is_field = field.defined().any(|it| cx.definition(it.symbol()).kind == Kind::Field);
    Some(if has_fields && is_field { field } else { Meaning::unknown(name) })
}
