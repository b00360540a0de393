//! The rules of C and C++: textual inclusion, macros, linkage and overloading. Sections of the C++
//! standard are cited by their stable names, such as `[basic.link]`.
//!
//! A file **sees** itself and whatever it includes, directly or not. Namespaces are open, and are known
//! by their **path**. A name is never searched for along the includes: the index says which files
//! define it, and only the visible ones are loaded. A reference points at the visible declarations;
//! `places.rs` joins them with the definition.

mod arguments;
mod conversions;
mod declarations;
mod expansion;
mod forwarding;
mod free_names;
mod invocations;
mod lookup;
mod macros;
pub(super) mod other_languages;
mod overloads;
mod places;
mod qualifiers;
mod signatures;

use self::declarations::Declarations;
use self::overloads::BestViableFunction;
use super::rules::CRules;
use std::sync::Arc;

use crowfly_facts::{Definition, Expr, Flags, Form, Kind, Namespaces, Reference};
use crowfly_resolve::semantics::{
    Assignable, Call, CallRules, Defined, Doubt, Evaluator, Expanded, Hierarchy, Meaning, MemberLookup,
    NameLookup, Overloading, Overriding, Program, Reach, Signature, Site, SymbolIdentity, Type, TypeRules,
    Types, WordSearch,
};
use crowfly_resolve::{FileId, Symbol, narrow_context};

/// How many definitions of one macro or member are compared with each other.
const MAX_VARIANTS: usize = 32;
/// A name with more declarations than this is not sorted out, which takes time for each pair.
const MAX_NAMESAKES: usize = 1024;

pub(super) struct CSemantics<'p> {
    rules: &'p CRules,
    declarations: Declarations<'p>,
}

/// Looks names up through includes, and joins declarations as the linker does.
struct Linkage<'e, 'p> {
    cx: &'e Evaluator<'e, 'p>,
    rules: &'p CRules,
    declarations: &'e Declarations<'p>,
}

narrow_context!(Linkage: Evaluator);

impl<'p> CSemantics<'p> {
    pub(super) fn new(rules: &'p CRules) -> Self {
        Self { rules, declarations: Declarations::default() }
    }

    fn linkage<'e>(&'e self, cx: &'e Evaluator<'e, 'p>) -> Linkage<'e, 'p> {
        Linkage { cx, rules: self.rules, declarations: &self.declarations }
    }
}

impl<'p> NameLookup<'p> for CSemantics<'p> {
    fn meaning(&self, cx: &Evaluator<'_, 'p>, site: Site) -> Meaning<'p> {
        let (facts, linkage) = (cx.facts(site.file), self.linkage(cx));
        match facts[site.id] {
            Expr::Name { name, scope, namespaces } => {
                linkage.linked_name(site, &facts[name], scope, namespaces)
            }
            Expr::Member { base, name, namespaces } => {
                linkage.linked_member(site, base, &facts[name], namespaces)
            }
            Expr::Keyword { call, name } => linkage.member_as_argument(site.with(call), &facts[name], None),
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
        match (reference.form, reference.call) {
            (Form::Implicit, Some(id)) => forwarding::forwarded(cx, Site { file, id }, meaning),
            _ => meaning,
        }
    }

    /// A prototype may be that of a function which another language defines.
    fn variants(&self, cx: &Program<'_, 'p>, target: Symbol) -> Vec<Symbol> {
        if cx.definition(target).kind != Kind::Function || !cx.has_flag(target, Flags::FORWARD) {
            return Vec::new();
        }
        other_languages::functions(cx, self.rules, cx.name(target))
    }

    fn expanded_meanings(
        &self,
        cx: &Evaluator<'_, 'p>,
        file: FileId,
        reference: &Reference,
        search: WordSearch<'_>,
    ) -> Vec<Expanded<'p>> {
        self.linkage(cx).expanded_meanings(file, reference, search)
    }

    fn candidates(&self, cx: &Evaluator<'_, 'p>, doubt: Doubt<'_, 'p>) -> Option<Arc<[Symbol]>> {
        cx.plain_candidates(match cx.expression(doubt.site) {
            // A macro may put its argument anywhere.
            Expr::FirstKnown(_) => Doubt { namespaces: Namespaces::all(), reach: Reach::Any, ..doubt },
            _ if self.linkage(cx).is_in_unknown_class(doubt.site) => Doubt { reach: Reach::Any, ..doubt },
            _ => doubt,
        })
    }
}

impl<'p> SymbolIdentity<'p> for CSemantics<'p> {
    fn places(&self, cx: &Evaluator<'_, 'p>, symbol: Symbol) -> Vec<Symbol> {
        self.linkage(cx).linked_places(symbol)
    }

    /// A template's specialisations have its name and are other types.
    fn stands_alone(&self, definition: &Definition) -> bool {
        definition.kind.is_class()
    }

    fn declaration(&self, cx: &Evaluator<'_, 'p>, member: Symbol) -> Symbol {
        self.linkage(cx).declaration(member)
    }

    /// `struct point;` only declares a type, which is complete somewhere else.
    fn definitions(&self, cx: &Evaluator<'_, 'p>, declaration: Symbol) -> Option<Vec<Symbol>> {
        if !cx.definition(declaration).kind.is_class() || !cx.has_flag(declaration, Flags::FORWARD) {
            return None;
        }
        let definitions = self.linkage(cx).completions(declaration);
        (!definitions.is_empty()).then_some(definitions)
    }
}

impl MemberLookup<'_> for CSemantics<'_> {}

impl<'p> TypeRules<'p> for CSemantics<'p> {
    fn value(&self, cx: &Evaluator<'_, 'p>, site: Site) -> Type<'p> {
        self.linkage(cx).expanded_call(site).unwrap_or_else(|| cx.plain_value(site))
    }

    fn symbol_value(&self, cx: &Evaluator<'_, 'p>, defined: &Defined<'p>) -> Type<'p> {
        self.linkage(cx).replacement(defined.symbol()).unwrap_or_else(|| cx.plain_symbol_value(defined))
    }

    fn symbol_type(&self, cx: &Evaluator<'_, 'p>, symbol: Symbol) -> Option<Type<'p>> {
        self.linkage(cx).replacement_type(symbol)
    }

    fn is_same_type(&self, cx: &Types<'_, 'p>, ours: &Type<'p>, theirs: &Type<'p>) -> bool {
        signatures::is_same_type(cx, ours, theirs)
    }
}

impl<'p> CallRules<'p> for CSemantics<'p> {
    fn choose_overloads(
        &self,
        cx: &Types<'_, 'p>,
        all: Vec<Signature<'p>>,
        call: Call<'_, 'p>,
    ) -> Vec<Signature<'p>> {
        BestViableFunction { cx }.resolve(all, call)
    }

    fn passes(
        &self,
        cx: &Evaluator<'_, 'p>,
        _value: Option<Site>,
        actual: &Type<'p>,
        declared: &Type<'p>,
    ) -> Assignable {
        conversions::Conversions { cx }.passes(actual, declared)
    }
}

/// C++ has no interfaces, so a method that a class inherits never overrides that of another base.
impl<'p> Overriding<'p> for CSemantics<'p> {
    fn overridden(&self, cx: &Hierarchy<'_, 'p>, member: Symbol) -> Vec<Symbol> {
        cx.overridden_in_bases(member)
    }

    fn overriders(&self, cx: &Hierarchy<'_, 'p>, member: Symbol) -> Vec<Symbol> {
        cx.overriders_in_subtypes(member)
    }

    /// `[class.virtual]`: a method hides those that neither are virtual nor override one that is.
    fn keep_overridden(
        &self,
        cx: &Program<'_, 'p>,
        member: Symbol,
        mut inherited: Vec<Symbol>,
    ) -> Vec<Symbol> {
        inherited.retain(|&it| signatures::has_same_qualifiers(cx, member, it));
        inherited.truncate(
            inherited.iter().rposition(|&it| cx.has_flag(it, Flags::VIRTUAL)).map_or(0, |last| last + 1),
        );
        inherited
    }
}
