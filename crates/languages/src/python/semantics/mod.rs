//! Python's rules of attributes and typing.

mod attributes;
mod callees;
mod markers;
mod order;
mod records;
mod type_variables;
mod typed_dicts;

use std::rc::Rc;
use std::sync::Arc;

use crowfly_facts::{Expr, Flags, Kind, Namespaces, Reference, Role};
use crowfly_resolve::semantics::{
    Access, Ancestor, Assignable, CallRules, Defined, Doubt, Evaluator, Hit, Meaning, MemberLookup,
    MemberQuery, Memo, Mro, NameLookup, Overriding, Program, Signature, Site, SymbolIdentity, Type,
    TypeRules, Types, without_repeats,
};
use crowfly_resolve::{Evidence, FileId, Symbol};

use self::attributes::Attributes;
use self::callees::{Callees, LooseOverrides};
use self::markers::Markers;
use self::order::{Base, Orders};
use self::typed_dicts::TypedDicts;

#[derive(Default)]
pub(super) struct PythonSemantics<'p> {
    orders: Orders<'p>,
    loose_overrides: LooseOverrides<'p>,
    type_variables: Memo<Symbol, Rc<[Symbol]>>,
}

impl SymbolIdentity<'_> for PythonSemantics<'_> {}
impl Overriding<'_> for PythonSemantics<'_> {}

impl<'p> CallRules<'p> for PythonSemantics<'p> {
    /// PEP 484, "The numeric tower".
    fn passes(
        &self,
        cx: &Evaluator<'_, 'p>,
        _value: Option<Site>,
        actual: &Type<'p>,
        declared: &Type<'p>,
    ) -> Assignable {
        match cx.builtin_pair(&cx.apparent(actual), declared) {
            Some(("bool", "int") | ("bool" | "int", "float") | ("bool" | "int" | "float", "complex")) => {
                Assignable::Yes
            }
            _ => cx.assignable(actual, declared),
        }
    }
}

impl<'p> NameLookup<'p> for PythonSemantics<'p> {
    fn meaning(&self, cx: &Evaluator<'_, 'p>, site: Site) -> Meaning<'p> {
        let (facts, typed_dicts) = (cx.facts(site.file), TypedDicts { cx });
        match facts[site.id] {
            Expr::Entry { base, name, .. } => typed_dicts.entry(&cx.value(site.with(base)), &facts[name]),
            Expr::Keyword { call, name } => {
                let (call, name) = (site.with(call), &facts[name]);
                let field =
                    Markers { cx }.keyword(cx, call, name).or_else(|| typed_dicts.keyword(call, name));
                let field = field.or_else(|| records::unnamed_keyword(cx, call, name));
                field.unwrap_or_else(|| cx.lexical_meaning(site))
            }
            Expr::Member { .. } => {
                let found = cx.lexical_meaning(site);
                typed_dicts.hidden_method(&found).unwrap_or(found)
            }
            _ => cx.lexical_meaning(site),
        }
    }

    fn refine(
        &self,
        cx: &Evaluator<'_, 'p>,
        file: FileId,
        reference: &Reference,
        meaning: Meaning<'p>,
    ) -> Meaning<'p> {
        Attributes { cx, orders: &self.orders }.weigh(Site { file, id: reference.expression }, meaning)
    }

    fn candidates(&self, cx: &Evaluator<'_, 'p>, doubt: Doubt<'_, 'p>) -> Option<Arc<[Symbol]>> {
        let mut found = Attributes { cx, orders: &self.orders }.after_super(doubt);
        if let (Hit::Defined(defined), Role::Call) = (doubt.hit, doubt.role) {
            found.extend(Callees { cx, loose_overrides: &self.loose_overrides }.besides(defined));
        }
        let all = cx.plain_candidates_and(doubt, found)?;
        // No import leads to a notebook.
        let is_hidden =
            |it: &Symbol| it.file != doubt.site.file && super::is_notebook(cx.project.path(it.file));
        Some(if all.iter().any(is_hidden) {
            all.iter().copied().filter(|it| !is_hidden(it)).collect()
        } else {
            all
        })
    }
}

impl<'p> MemberLookup<'p> for PythonSemantics<'p> {
    fn linearize(
        &self,
        cx: &Types<'_, 'p>,
        class: Symbol,
        inherited: Vec<Ancestor<'p>>,
    ) -> Vec<Ancestor<'p>> {
        let mut ancestors = without_repeats(inherited);
        if cx.bases(class).nth(1).is_some() {
            let order = self.orders.of(cx, class);
            ancestors.sort_by_cached_key(|it| {
                order.iter().position(|&base| base == Base::Class(it.class)).unwrap_or(usize::MAX)
            });
        }
        ancestors
    }

    /// The data model, "Customizing attribute access": a hook or a metaclass may supply any name.
    fn implied_member(
        &self,
        cx: &Types<'_, 'p>,
        subject: &Type<'p>,
        query: MemberQuery<'_, 'p>,
    ) -> Option<Meaning<'p>> {
        let Type::Instance(class, _) = *subject else { return None };
        let markers = Markers { cx };
        if cx.definition(class).kind == Kind::Object {
            return Some(markers.variable(class, query.name));
        }
        if let Some(linked) = markers.linked_member(class, query.name) {
            return Some(linked);
        }
        let supplies = |holder: Symbol| match query.access {
            Access::Class => cx.has_flag(holder, Flags::HAS_METACLASS),
            _ => ["__getattr__", "__getattribute__"]
                .iter()
                .any(|it| !cx.own_members(holder, it, Namespaces::all()).is_empty()),
        };
        // A library's object may stand in for one of the project's, or be given attributes from outside.
        let is_open = cx.is_installed(class)
            || cx.mro(class).ancestors.iter().any(|it| cx.is_ours(it.holder) && supplies(it.holder));
        if is_open {
            return Some(Meaning::unknown(query.name));
        }
        // A base that a library computes is still the library's.
        let is_librarys = cx.mro(class).has_unknown_base
            && !self.orders.of(cx, class).iter().any(|it| matches!(it, Base::Unknown(_)));
        is_librarys.then(|| Hit::Missing { class, name: query.name, has_foreign_base: true }.into())
    }

    fn may_have_foreign_members(&self, cx: &Program<'_, 'p>, _class: Symbol, mro: &Mro<'p>) -> bool {
        attributes::has_library_base(cx, mro)
    }

    /// A dataclass generates an `__init__`, which hides the one that it inherits.
    fn inherits_constructors(&self, cx: &Evaluator<'_, 'p>, class: Symbol) -> bool {
        !records::is_dataclass(cx, class)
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

impl<'p> TypeRules<'p> for PythonSemantics<'p> {
    fn value(&self, cx: &Evaluator<'_, 'p>, site: Site) -> Type<'p> {
        if matches!(cx.expression(site), Expr::Entry { .. })
            && let Some(field) = cx.meaning(site).if_found().filter(|it| it.evidence == Evidence::Proven)
        {
            return cx.value_of(&field);
        }
        if matches!(cx.expression(site), Expr::Call { .. })
            && let Some(linked) = (Markers { cx }).linked_result(cx, site)
        {
            return linked;
        }
        let (value, attributes) = (cx.plain_value(site), Attributes { cx, orders: &self.orders });
        let is_retyped = matches!(cx.expression(site), Expr::Member { .. })
            && cx.meaning(site).defined().any(|it| attributes.is_retyped(it));
        if is_retyped { Type::union([value, Type::Unknown]) } else { value }
    }

    fn symbol_value(&self, cx: &Evaluator<'_, 'p>, defined: &Defined<'p>) -> Type<'p> {
        let value = cx.plain_symbol_value(defined);
        through_descriptor(cx, &value, defined).unwrap_or_else(|| {
            match may_be_replaced(cx, &value, defined) {
                true => Type::Unknown,
                false => value,
            }
        })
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

/// Whether a class attribute holds a library's object that the library may put something else in place of,
/// as a metaclass does with `customer = ForeignKey(Customer)`.
fn may_be_replaced<'p>(cx: &Types<'_, 'p>, value: &Type<'p>, defined: &Defined<'p>) -> bool {
    let symbol = defined.symbol();
    let has_installed_base = |class| cx.mro(class).ancestors.iter().any(|it| cx.is_installed(it.holder));
    cx.definition(symbol).kind == Kind::Field
        && !cx.has_flag(symbol, Flags::ASSIGNED)
        && defined.places.iter().all(|&it| cx.definition(it).declared.is_none())
        && matches!(value, Type::Instance(class, _) if cx.is_installed(*class))
        && cx.member_of(symbol).is_some_and(has_installed_base)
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
    let (instance, getter) = match defined.access {
        Access::Class => (Type::Null, overloads_for_none(cx, cx.value_of(&getter))),
        _ => (owner.clone(), cx.value_of(&getter)),
    };
    Some(cx.result_with(&getter, &[instance, Type::class(owner)]))
}

/// Leaves out the overloads of `__get__` that want an instance of one of the project's classes.
fn overloads_for_none<'p>(cx: &Types<'_, 'p>, getter: Type<'p>) -> Type<'p> {
    let Type::Function(overloads) = &getter else { return getter };
    let wants_instance = |overload: &Signature<'p>| {
        let wanted = cx.parameter_at(overload, 0).map(|it| cx.parameter_type(it, &overload.bindings));
        matches!(wanted, Some(Type::Instance(class, _)) if cx.is_ours(class))
    };
    Type::Function(overloads.iter().filter(|it| !wants_instance(it)).cloned().collect())
}
