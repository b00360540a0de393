//! The fields of a `TypedDict` are keys and keywords, never attributes. See "Typed dictionaries" in the
//! specification of Python's type system.

use crowfly_facts::{Flags, Kind, Namespaces};
use crowfly_resolve::semantics::{Bindings, Callee, Evaluator, Meaning, Signature, Site, Slot, Type};
use crowfly_resolve::{Evidence, Symbol, narrow_context};

use super::markers::Markers;

pub(super) struct TypedDicts<'e, 'p> {
    pub(super) cx: &'e Evaluator<'e, 'p>,
}

narrow_context!(TypedDicts: Evaluator);

impl<'p> TypedDicts<'_, 'p> {
    /// The fields that the key `name` is in a value of type `mapping`.
    pub(super) fn entry(&self, mapping: &Type<'p>, name: &'p str) -> Meaning<'p> {
        let (mut found, mut may_be_other) = (Meaning::default(), false);
        for arm in self.expand(mapping).arms().iter().map(|it| self.apparent(it)) {
            match arm {
                _ if let Some(field) = (Markers { cx: self }).field(&arm, name) => found.extend(field),
                Type::Instance(class, _) if self.root_of(class).is_some() => {
                    let field = self.member(&arm, name, Namespaces::all());
                    if field.first().is_some_and(|it| self.is_field(it)) {
                        found.extend(field);
                    }
                }
                Type::Instance(..) => may_be_other |= self.member(&arm, "keys", Namespaces::all()).is_found(),
                Type::Null | Type::Never | Type::Literal(..) | Type::Tuple(_) => {}
                _ => may_be_other = true,
            }
        }
        if may_be_other { self.unproven(found, Evidence::Inferred) } else { found }
    }

    /// The field that a keyword fills, in a call of a `TypedDict` or of a function that unpacks one.
    pub(super) fn keyword(&self, call: Site, name: &'p str) -> Option<Meaning<'p>> {
        let of_signature = |signature: &Signature<'p>| {
            if let Some(found) = signature.constructs.as_ref().and_then(|it| self.entry(it, name).if_found())
            {
                return Some(found);
            }
            let parameter = self.parameter_for(signature, Slot::Name(name))?;
            let takes_rest = self.definition(parameter).flags.contains(Flags::VARIADIC | Flags::KEYWORD);
            let rest = takes_rest.then(|| self.whole_parameter_type(parameter, &signature.bindings))?;
            self.entry(&rest, name).if_found()
        };
        let of_callee = |callee: &Callee<'p>| match callee {
            Callee::Known(signatures) => signatures.iter().map(of_signature).collect(),
            Callee::Opaque(_) => None,
        };
        self.callees(call).iter().map(of_callee).collect::<Option<Meaning>>()?.if_found()
    }

    /// The method of `dict` that an attribute is, if all that its lookup `found` is a field of that name.
    pub(super) fn hidden_method(&self, found: &Meaning<'p>) -> Option<Meaning<'p>> {
        let field = found.first().filter(|&it| found.hits.len() == 1 && self.is_field(it))?;
        let root = Type::Instance(self.root_of(self.member_of(field)?)?, Bindings::default());
        self.member(&root, self.name(field), Namespaces::all()).if_found()
    }

    fn is_field(&self, symbol: Symbol) -> bool {
        let definition = self.definition(symbol);
        definition.kind == Kind::Field && definition.declared.is_some() && self.is_ours(symbol)
    }

    /// The stub's `TypedDict`, if a class inherits from it.
    fn root_of(&self, class: Symbol) -> Option<Symbol> {
        let is_root = |&it: &Symbol| self.is_stub(it) && self.name(it) == "TypedDict";
        self.mro(class).ancestors.iter().map(|it| it.class).find(is_root)
    }
}
