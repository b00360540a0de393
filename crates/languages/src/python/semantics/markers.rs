//! What stubs say through markers, as no type can.
//!
//! | Marker | Says |
//! |---|---|
//! | `FieldPath[T]` | The keywords, or the keys of this mapping, are fields of `T` |
//! | `@members_of("key")` | The class has the members of what the workspace offers under the key |
//! | `@linked("key")` | The function returns what the workspace offers under the key, if it offers anything |

use crowfly_facts::{Expr, Flags, KeyKind, Kind, LinkKind, Namespaces};
use crowfly_resolve::semantics::{Callee, Evaluator, Hit, Meaning, Signature, Site, Slot, Type, Types};
use crowfly_resolve::{Symbol, narrow_context};

const FIELD_PATH: &str = "FieldPath";

pub(super) struct Markers<'e, 'p> {
    pub(super) cx: &'e Types<'e, 'p>,
}

narrow_context!(Markers: Types);

impl<'p> Markers<'_, 'p> {
    /// The field that `name` is, if `paths` is a `FieldPath`.
    pub(super) fn field(&self, paths: &Type<'p>, name: &'p str) -> Option<Meaning<'p>> {
        let Type::Instance(class, bindings) = paths else { return None };
        let (_, row) =
            bindings.iter().next().filter(|_| self.is_stub(*class) && self.name(*class) == FIELD_PATH)?;
        let lookup = self.hidden_name(&format!("lookup {name}"));
        let of_row = |row: &Type<'p>| {
            let found = self.member(row, name, Namespaces::all());
            let is_data = found.first().is_some_and(|it| !self.definition(it).kind.is_function());
            let reverse =
                lookup.filter(|_| !is_data).and_then(|it| self.member(row, it, Namespaces::all()).if_found());
            reverse.unwrap_or(found)
        };
        Some(self.expand(row).arms().iter().map(of_row).collect())
    }

    /// The name of a generated member, if any file has one.
    fn hidden_name(&self, name: &str) -> Option<&'p str> {
        let facts = self.facts(*self.project.files_with_key(KeyKind::Defines, name).first()?);
        Some(&facts[facts.find_name(name)?])
    }

    /// The field that a keyword is, if each callee takes the rest of its keywords as a `FieldPath`.
    pub(super) fn keyword(&self, cx: &Evaluator<'_, 'p>, call: Site, name: &'p str) -> Option<Meaning<'p>> {
        let is_marked = |signature: &Signature<'p>| {
            self.parameter_for(signature, Slot::Name(name)).is_some_and(|it| {
                let (facts, parameter) = (self.facts(it.file), self.definition(it));
                let declared = parameter.declared.and_then(|it| facts.last_name(it));
                parameter.flags.contains(Flags::VARIADIC)
                    && declared.is_some_and(|it| &facts[it] == FIELD_PATH)
            })
        };
        if !cx.callees(call).iter().any(|it| matches!(it, Callee::Known(all) if all.iter().any(is_marked))) {
            return None;
        }
        let Expr::Call { arguments, .. } = self.expression(call) else { return None };
        let index = (0..self.facts(call.file)[arguments].len())
            .find(|&it| self.slot(call, it) == Slot::Name(name))?;
        let paths = self.expand(&cx.argument_type(call, index));
        Some(
            paths
                .arms()
                .iter()
                .map(|it| self.field(it, name).unwrap_or_else(|| Meaning::unknown(name)))
                .collect(),
        )
    }

    /// What the workspace offers under the key of a stub's marker.
    fn offered(&self, symbol: Symbol, marker: &str) -> Option<Meaning<'p>> {
        let facts = self.facts(symbol.file);
        let marker =
            facts.decorators(symbol.id).find(|it| self.is_stub(symbol) && &facts[it.name] == marker)?;
        Some(self.linked(facts.string(facts[marker.arguments].first()?)?))
    }

    /// A member of a class that has those of a link.
    pub(super) fn linked_member(&self, class: Symbol, name: &'p str) -> Option<Meaning<'p>> {
        let holders = self.value_of(&self.offered(class, "members_of")?);
        let found =
            holders.arms().iter().filter_map(|it| self.member(it, name, Namespaces::all()).if_found());
        Some(found.collect::<Meaning>().if_any().unwrap_or_else(|| Meaning::unknown(name)))
    }

    /// The result of a call of a function that returns what a link means.
    pub(super) fn linked_result(&self, cx: &Evaluator<'_, 'p>, call: Site) -> Option<Type<'p>> {
        let [Callee::Known(signatures)] = &cx.callees(call)[..] else { return None };
        Some(self.value_of(&self.offered(signatures.first()?.symbol, "linked")?.if_any()?))
    }

    /// Whether a context reaches its template. One that is given to a function of the project does, if that
    /// is known to render what it is given.
    fn is_rendered(&self, context: Symbol) -> bool {
        let taker = self.own_members(context, "rendered by", Namespaces::all());
        if taker.is_empty() {
            return true;
        }
        let Type::Function(signatures) = self.value_of(&Meaning::of(taker)) else { return false };
        let renderers = self.linked(&LinkKind::Template.key("renderers"));
        signatures.iter().all(|it| renderers.places().any(|renderer| renderer == it.symbol))
    }

    /// A variable of a template. A context is an object, whose declared type is that of the context around it.
    pub(super) fn variable(&self, context: Symbol, name: &'p str) -> Meaning<'p> {
        let (mut found, mut contexts, mut next) = (Meaning::default(), vec![context], 0);
        while let Some(&context) = contexts.get(next) {
            next += 1;
            if !self.is_rendered(context) {
                continue;
            }
            let own = self.own_members(context, name, Namespaces::all());
            if !own.is_empty() {
                found.extend(Meaning::of(own));
                continue;
            }
            let Some(outer) = self.definition(context).declared else { continue };
            for arm in self.annotation(context.site(outer)).arms() {
                match *arm {
                    Type::Instance(it, _) if self.definition(it).kind == Kind::Object => {
                        contexts.extend((!contexts.contains(&it)).then_some(it));
                    }
                    _ => found.push(Hit::Unknown(name)),
                }
            }
        }
        found
    }
}
