//! C#'s rules of lookup and overloading. Sections are those of the C# standard (ECMA-334), as its
//! draft for version 8 numbers them.

mod applicability;
mod conversions;
mod extension_blocks;
mod extension_methods;
mod lookup;
mod names;
mod overloads;
mod partial;

use self::conversions::Conversions;
use self::extension_methods::{ExtensionMemos, ExtensionMethods, is_extension_method};
use self::lookup::Lookup;
use self::overloads::BetterFunctionMember;
use self::partial::Partial;
use super::MANY_TYPE_PARAMETERS;
use super::rules::CSharpRules;
use std::rc::Rc;
use std::sync::Arc;

use crowfly_facts::{Definition, Expr, Flags, Kind, Namespaces, Reference};
use crowfly_resolve::semantics::{
    Access, Ancestor, Assignable, Call, CallRules, Callee, Doubt, Evaluator, Meaning, MemberLookup,
    NameLookup, Overloading, Overriding, Program, Signature, Site, SymbolIdentity, Type, TypeRules, Types,
    prefer,
};
use crowfly_resolve::{FileId, Symbol};

pub(super) struct CSharpSemantics<'p> {
    rules: &'p CSharpRules,
    partial: Partial<'p>,
    extensions: ExtensionMemos<'p>,
}

impl<'p> CSharpSemantics<'p> {
    pub(super) fn new(rules: &'p CSharpRules) -> Self {
        Self { rules, partial: Partial::new(rules), extensions: ExtensionMemos::default() }
    }

    fn overloading<'e>(&'e self, cx: &'e Types<'e, 'p>, call: Call<'_, 'p>) -> BetterFunctionMember<'e, 'p> {
        BetterFunctionMember {
            cx,
            rules: self.rules,
            partial: &self.partial,
            from: call.site().map(|it| it.file),
        }
    }

    fn is_accepted(&self, cx: &Evaluator<'_, 'p>, call: Site) -> bool {
        let accepts = |it: &Callee<'p>| match it {
            Callee::Known(overloads) => self.accepts(cx, overloads, Call::Written(cx, call)),
            Callee::Opaque(_) => false,
        };
        cx.callees(call).iter().any(accepts)
    }

    fn extension_methods<'e>(&'e self, cx: &'e Evaluator<'e, 'p>, call: Site) -> ExtensionMethods<'e, 'p> {
        ExtensionMethods {
            cx,
            call,
            memos: &self.extensions,
            overloading: self.overloading(cx, Call::Written(cx, call)),
        }
    }
}

impl<'p> NameLookup<'p> for CSharpSemantics<'p> {
    fn meaning(&self, cx: &Evaluator<'_, 'p>, site: Site) -> Meaning<'p> {
        super::razor::meaning(cx, site).unwrap_or_else(|| Lookup { cx, rules: self.rules }.meaning(site))
    }

    fn candidates(&self, cx: &Evaluator<'_, 'p>, doubt: Doubt<'_, 'p>) -> Option<Arc<[Symbol]>> {
        Lookup { cx, rules: self.rules }.open_symbols(doubt)
    }

    fn refine(
        &self,
        cx: &Evaluator<'_, 'p>,
        file: FileId,
        reference: &Reference,
        meaning: Meaning<'p>,
    ) -> Meaning<'p> {
        let facts = cx.facts(file);
        let meaning = match facts[reference.expression] {
            Expr::Qualifier { member, .. } => names::variable_or_type(cx, meaning, &facts[member]),
            _ => meaning,
        };
        let extension = reference.call.and_then(|id| self.extension_methods(cx, Site { file, id }).chosen());
        match (extension, reference.call) {
            (Some(extension), _) => extension.meaning(),
            // A method that does not suit an implicit call leaves it to one that the compiler or a library has.
            (None, Some(id)) if facts.may_be_text(reference) && !self.is_accepted(cx, Site { file, id }) => {
                Meaning::default()
            }
            _ => meaning,
        }
    }

    fn variants(&self, cx: &Program<'_, 'p>, target: Symbol) -> Vec<Symbol> {
        names::variants(cx, target)
    }
}

impl<'p> SymbolIdentity<'p> for CSharpSemantics<'p> {
    fn places(&self, cx: &Evaluator<'_, 'p>, symbol: Symbol) -> Vec<Symbol> {
        self.parts(cx, symbol).map_or_else(|| cx.plain_places(symbol), |parts| parts.to_vec())
    }

    fn parts(&self, cx: &Types<'_, 'p>, symbol: Symbol) -> Option<Rc<[Symbol]>> {
        if cx.has_flag(symbol, Flags::PARTIAL) {
            return Some(self.partial.parts(cx, symbol));
        }
        self.stands_alone(cx.definition(symbol)).then(|| Rc::from([symbol]))
    }

    /// Its namesakes may have another number of type parameters.
    fn stands_alone(&self, definition: &Definition) -> bool {
        definition.namespaces.intersects(Namespaces::of_arity(MANY_TYPE_PARAMETERS))
    }
}

impl<'p> MemberLookup<'p> for CSharpSemantics<'p> {
    /// §12.5.2: a class has only those members of its interfaces that it declares too. The classes of
    /// a stub leave theirs to their interfaces.
    fn inherits_members(&self, cx: &Program<'_, 'p>, ancestor: &Ancestor<'p>, all: &[Ancestor<'p>]) -> bool {
        let is_interface = |it: &Ancestor| cx.definition(it.holder).kind == Kind::Interface;
        let is_stub_class = |it: &Ancestor| cx.is_stub(it.holder) && !is_interface(it) && !it.is_root();
        !is_interface(ancestor)
            || is_interface(&all[0])
            || cx.is_stub(ancestor.holder) && all.iter().any(is_stub_class)
    }
}

impl<'p> TypeRules<'p> for CSharpSemantics<'p> {
    fn value(&self, cx: &Evaluator<'_, 'p>, site: Site) -> Type<'p> {
        let value = cx.plain_value(site);
        if matches!(value, Type::Foreign(_)) && names::is_dynamic(cx, site) { Type::Unknown } else { value }
    }

    fn annotation(&self, cx: &Evaluator<'_, 'p>, site: Site) -> Type<'p> {
        match cx.expression(site) {
            Expr::Apply { .. } => Conversions { cx }.without_idle_nullable(cx.plain_annotation(site)),
            _ => cx.plain_annotation(site),
        }
    }

    fn assignable(&self, cx: &Evaluator<'_, 'p>, actual: &Type<'p>, declared: &Type<'p>) -> Assignable {
        match cx.builtin_pair(actual, declared) {
            Some((from, to)) if conversions::widens(from, to) => Assignable::Yes,
            _ => cx.plain_assignable(actual, declared),
        }
    }
}

impl<'p> CallRules<'p> for CSharpSemantics<'p> {
    fn callees(&self, cx: &Evaluator<'_, 'p>, call: Site) -> Rc<[Callee<'p>]> {
        match self.extension_methods(cx, call).chosen() {
            Some(extension) => Rc::from([extension.callee()]),
            None => cx.plain_callees(call),
        }
    }

    fn choose_overloads(
        &self,
        cx: &Types<'_, 'p>,
        all: Vec<Signature<'p>>,
        call: Call<'_, 'p>,
    ) -> Vec<Signature<'p>> {
        self.overloading(cx, call).resolve(all, call)
    }

    fn accepts(&self, cx: &Types<'_, 'p>, overloads: &[Signature<'p>], call: Call<'_, 'p>) -> bool {
        !self.overloading(cx, call).best(overloads, &call.arguments()).is_empty()
    }

    fn passes(
        &self,
        cx: &Evaluator<'_, 'p>,
        _value: Option<Site>,
        actual: &Type<'p>,
        declared: &Type<'p>,
    ) -> Assignable {
        Conversions { cx }.converts(actual, declared)
    }

    /// §12.8.10.2: type arguments are all written or all inferred, and their number selects overloads.
    fn instantiate(
        &self,
        cx: &Types<'_, 'p>,
        overloads: &[Signature<'p>],
        applied: Site,
    ) -> Rc<[Signature<'p>]> {
        let mut overloads = overloads.to_vec();
        prefer(&mut overloads, |it| applicability::takes_type_arguments(cx, it, applied));
        let apply = |it: Signature<'p>| Signature {
            bindings: it.bindings.and(cx.bind_arguments(it.symbol, applied).iter().cloned()),
            ..it
        };
        overloads.into_iter().map(apply).collect()
    }

    /// Only an extension method takes its receiver as an argument.
    fn is_bound(&self, cx: &Program<'_, 'p>, function: Symbol, _access: Access) -> bool {
        !is_extension_method(cx, function)
    }

    fn receives_class(&self, _cx: &Program<'_, 'p>, _method: Symbol) -> bool {
        false
    }
}

impl Overriding<'_> for CSharpSemantics<'_> {}
