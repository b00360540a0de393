//! Python's rules of attributes and typing.

mod type_variables;

use std::rc::Rc;

use crowfly_facts::{Flags, Kind, Namespaces};
use crowfly_resolve::Symbol;
use crowfly_resolve::semantics::{
    Access, CallRules, Defined, Evaluator, MemberLookup, Memo, NameLookup, Overriding, Program,
    SymbolIdentity, Type, TypeRules, Types,
};

#[derive(Default)]
pub(super) struct PythonSemantics {
    type_variables: Memo<Symbol, Rc<[Symbol]>>,
}

impl NameLookup<'_> for PythonSemantics {}
impl SymbolIdentity<'_> for PythonSemantics {}
impl CallRules<'_> for PythonSemantics {}
impl Overriding<'_> for PythonSemantics {}

impl<'p> MemberLookup<'p> for PythonSemantics {
    /// A dataclass generates an `__init__`, which hides the one that it inherits.
    fn inherits_constructors(&self, cx: &Program<'_, 'p>, class: Symbol) -> bool {
        !cx.has_flag(class, Flags::RECORD)
    }

    /// An attribute that a subclass only assigns is the one that its base declares a type for.
    fn prefers_inherited(&self, cx: &Program<'_, 'p>, inherited: &Defined<'p>, nearer: &Defined<'p>) -> bool {
        let is_typed = |defined: &Defined| {
            let mut places = defined.places.iter().map(|&it| cx.definition(it));
            places.any(|it| it.declared.is_some() || !matches!(it.kind, Kind::Field | Kind::Variant))
        };
        is_typed(inherited) && !is_typed(nearer)
    }
}

impl<'p> TypeRules<'p> for PythonSemantics {
    fn symbol_value(&self, cx: &Evaluator<'_, 'p>, defined: &Defined<'p>) -> Type<'p> {
        let value = cx.plain_symbol_value(defined);
        through_descriptor(cx, &value, defined).unwrap_or(value)
    }

    /// Type checkers narrow a declared variable to the very type that is assigned, unless that says
    /// less, as in `orders: list[Order] = []`.
    fn assigned(&self, cx: &Types<'_, 'p>, value: &Type<'p>, declared: Type<'p>) -> Type<'p> {
        let says_less = matches!(value, Type::Foreign(_) | Type::Function(_))
            || value.any(&mut |inner| inner.is_vague())
            || matches!(value, Type::Instance(class, _) if !cx.is_ours(*class));
        if says_less || declared == Type::Never { declared } else { value.clone() }
    }

    fn implied_type_parameters(&self, cx: &Evaluator<'_, 'p>, symbol: Symbol) -> Option<Rc<[Symbol]>> {
        Some(
            cx.memoise(&self.type_variables, symbol, Rc::default, || {
                type_variables::mentioned_by(cx, symbol)
            }),
        )
    }

    fn captures(&self, cx: &Program<'_, 'p>, symbol: Symbol, parameter: Symbol) -> bool {
        match type_variables::is_type_variable(cx, parameter) {
            true => cx.definition(symbol).namespaces.is_empty() || cx.facts(symbol.file).is_local(symbol.id),
            false => cx.is_in_scope_of(symbol, parameter),
        }
    }
}

/// The data model, "Invoking Descriptors": reading a class attribute whose type has `__get__` calls that.
fn through_descriptor<'p>(
    cx: &Types<'_, 'p>,
    attribute: &Type<'p>,
    defined: &Defined<'p>,
) -> Option<Type<'p>> {
    let symbol = defined.symbol();
    let is_class_attribute = defined.access != Access::Plain
        && cx.definition(symbol).kind == Kind::Field
        && !cx.has_flag(symbol, Flags::ASSIGNED);
    if !is_class_attribute || !matches!(attribute, Type::Instance(..)) {
        return None;
    }
    let getter = cx.member(attribute, "__get__", Namespaces::all()).if_found()?;
    let owner =
        cx.member_of(symbol).and_then(|owner| defined.bindings.get(owner)).cloned().unwrap_or(Type::Unknown);
    let instance = if defined.access == Access::Class { Type::Null } else { owner.clone() };
    Some(cx.result_with(&cx.value_of(&getter), &[instance, Type::class(owner)]))
}
