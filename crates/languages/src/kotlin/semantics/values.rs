//! What expressions mean and what types they have, where that is not as in other languages.

use std::rc::Rc;

use crowfly_facts::{Expr, Flags, Kind, Namespaces, ScopeId, Test};
use crowfly_resolve::semantics::{
    Assignable, Bindings, Callee, Defined, Foreign, Hit, Meaning, Signature, Site, Type,
};
use crowfly_resolve::{Evidence, Symbol};

use super::subtyping::opaque;
use super::tower::{Query, Tower, Usage};
use super::{Kotlin, value_parameters};
use crate::kotlin::{CALLABLE, IMPORTED, RECEIVER, THIS};

impl<'p> Kotlin<'_, 'p> {
    pub(super) fn meaning_at(&self, site: Site) -> Meaning<'p> {
        let facts = self.facts(site.file);
        match facts[site.id] {
            Expr::Name { name, scope, .. } if &facts[name] == THIS => {
                Hit::Unnamed(self.this(site.file, scope)).into()
            }
            _ if let Some(query) = self.query(site) => self.resolve(query).meaning.clone(),
            Expr::Name { name, scope, .. } => self.classifier(site, scope, &facts[name]),
            Expr::Member { base, name, .. } if &facts[name] == RECEIVER => {
                let receiver = self.lambda_receiver(&self.value(site.with(base)));
                Hit::Unnamed(receiver.map_or(Type::Null, |it| it.value)).into()
            }
            Expr::Member { base, name, namespaces: namespaces @ (Namespaces::TYPE | IMPORTED) } => {
                self.qualified(site.with(base), &facts[name], namespaces)
            }
            Expr::Keyword { call, name } => self.named_parameter(site.with(call), &facts[name]),
            Expr::Constructor(class) => self.delegated_to(site, site.with(class)),
            // The lookup of an implicit `invoke`.
            Expr::Call { .. } => {
                let called = self.signatures_called(site).into_iter().map(|it| it.symbol);
                let is_named = self
                    .callee_site(site)
                    .and_then(|it| self.query(it))
                    .is_some_and(|it| it.name == "invoke");
                let operators = called.filter(|&it| self.name(it) == "invoke" && !is_named);
                let found = Meaning::rivals(operators.map(|it| Hit::Defined(Defined::plain([it]))));
                found.if_any().unwrap_or_else(|| Meaning::foreign(""))
            }
            _ => self.lexical_meaning(site),
        }
    }

    pub(super) fn value_at(&self, site: Site) -> Type<'p> {
        let facts = self.facts(site.file);
        match facts[site.id] {
            Expr::Name { .. } | Expr::Member { .. }
                if let Some(query) =
                    self.query(site).filter(|it| it.usage == Usage::Read && it.name != THIS) =>
            {
                self.read(&query)
            }
            Expr::This(id) => self.self_type(Symbol { file: site.file, id }),
            Expr::Union(parts) => self.common(facts[parts].iter().map(|&it| self.operand(site.with(it)))),
            Expr::Call { .. } | Expr::New { .. } => {
                let callees = self.callees(site);
                self.common(callees.iter().flat_map(|callee| match callee {
                    Callee::Known(signatures) => signatures.iter().map(|it| self.result(it, site)).collect(),
                    Callee::Opaque(result) => vec![result.clone()],
                }))
            }
            Expr::ArgumentType { call, index } => self.argument_at(site.with(call), index.into()),
            Expr::ParameterType { function, index } => {
                self.parameter_of(&self.value(site.with(function)), index.into())
            }
            Expr::ClassOf(qualifier) => {
                let class = self.builtin_class(Some("$Class"));
                let instance = self.static_side(&self.value(site.with(qualifier)));
                let instance =
                    if let Type::Foreign(it) = instance { opaque(it.name, it.carries) } else { instance };
                let of = |class| {
                    Type::Instance(class, self.type_parameters(class).into_iter().zip([instance]).collect())
                };
                class.map_or(Type::Unknown, of)
            }
            Expr::Narrow { base, test: Test::Is(target), .. } => {
                self.smart_cast(self.operand(site.with(base)), self.annotation(site.with(target)))
            }
            Expr::Assigned { target, value } => {
                let (declared, value) = (self.value(site.with(target)), self.operand(site.with(value)));
                let is_narrower = matches!((&value, &declared), (Type::Instance(ours, _), Type::Instance(theirs, _)) if ours != theirs)
                    && self.assignable(&value, &declared) == Assignable::Yes
                    && !value.any(&mut |it| it.is_vague());
                if is_narrower { value } else { declared }
            }
            _ => self.plain_value(site),
        }
    }

    fn read(&self, query: &Query<'p>) -> Type<'p> {
        let meaning = self.meaning(query.site);
        let of_hit = |hit: &Hit<'p>| match hit {
            Hit::Defined(getter) if self.definition(getter.symbol()).kind == Kind::Method => {
                self.plain_result(&Signature::new(getter.symbol(), getter.bindings.clone()))
            }
            // If a library's lambda has no parameter, `it` is that of a lambda around it.
            Hit::Defined(it)
                if matches!(self.expected_of_it(it.symbol()), Some(Type::Foreign(_)))
                    && self.locals(query).len() > 1 =>
            {
                Type::Unknown
            }
            _ => self.value_of(&hit.clone().into()),
        };
        match &meaning.hits[..] {
            _ if meaning.evidence == Evidence::Guessed => Type::Unknown,
            [first, others @ ..] if others.iter().all(|it| of_hit(it) == of_hit(first)) => of_hit(first),
            _ => Type::Unknown,
        }
    }

    /// The value at a site, where a class's name is no qualifier.
    pub(super) fn operand(&self, site: Site) -> Type<'p> {
        self.as_operand(self.value(site))
    }

    /// As a value, the name of a class is its companion.
    pub(super) fn as_operand(&self, value: Type<'p>) -> Type<'p> {
        if !matches!(value, Type::Class(_)) {
            return value;
        }
        match self.static_side(&value) {
            object @ Type::Instance(class, _) if self.has_flag(class, Flags::SINGLETON) => object,
            Type::Instance(class, _) if let Some(companion) = self.companion(class) => {
                Type::Instance(companion, Bindings::default())
            }
            Type::Instance(class, _) if self.is_stub(class) => opaque("Companion", false),
            Type::Instance(..) => self.literal("Object", ""),
            other => other,
        }
    }

    /// The name, the member or the type that a call calls.
    pub(super) fn callee_site(&self, call: Site) -> Option<Site> {
        let (Expr::Call { callee, .. } | Expr::New { class: callee, .. }) = self.expression(call) else {
            return None;
        };
        Some(call.with(if let Expr::Apply { base, .. } = self.facts(call.file)[callee] {
            base
        } else {
            callee
        }))
    }

    pub(super) fn signatures_called(&self, call: Site) -> Vec<Signature<'p>> {
        let known = |it: &Callee<'p>| {
            if let Callee::Known(signatures) = it { signatures.clone() } else { Vec::new() }
        };
        self.callees(call).iter().flat_map(known).collect()
    }

    pub(super) fn callees_of(&self, call: Site) -> Rc<[Callee<'p>]> {
        let Some(callee) = self.callee_site(call) else { return Rc::new([Callee::Opaque(Type::Unknown)]) };
        let signatures = match (self.expression(call), self.expression(callee)) {
            (Expr::New { class, .. }, _) | (_, Expr::Constructor(class)) => {
                self.chosen_constructors(call.with(class), call)
            }
            _ if let Some(query) = self.query(callee).filter(|it| it.usage != Usage::Read) => {
                let resolved = self.resolve(query);
                if !resolved.callees.is_empty() {
                    return Rc::clone(&resolved.callees);
                }
                Vec::new()
            }
            _ => self.invoked(callee, call),
        };
        Rc::new([if signatures.is_empty() {
            Callee::Opaque(self.opaque_result(call))
        } else {
            Callee::Known(signatures)
        }])
    }

    /// What a call runs whose callee is no name.
    fn invoked(&self, callee: Site, call: Site) -> Vec<Signature<'p>> {
        let query = Query {
            site: callee,
            scope: ScopeId::ROOT,
            name: "",
            namespaces: CALLABLE,
            base: None,
            usage: Usage::Call(call),
        };
        Tower::new(self, query)
            .operators_of(&self.operand(callee))
            .into_iter()
            .filter_map(|it| it.signature)
            .collect()
    }

    /// What a library's function gives. One that is named like a class gives an instance of that.
    fn opaque_result(&self, call: Site) -> Type<'p> {
        let (Expr::Call { callee, .. } | Expr::New { class: callee, .. }) = self.expression(call) else {
            return Type::Unknown;
        };
        let Type::Foreign(Foreign { name, is_path, carries, .. }) =
            self.static_side(&self.value(call.with(callee)))
        else {
            return Type::Unknown;
        };
        let carries =
            carries || self.passed(call).iter().any(|it| self.carries_project(&self.type_passed(it)));
        match name {
            _ if is_path && name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase) => {
                opaque(name, carries)
            }
            _ if carries => Type::Unknown,
            _ => opaque("", false),
        }
    }

    /// Where several overloads are left, a lambda has only what they agree on.
    fn argument_at(&self, call: Site, index: usize) -> Type<'p> {
        let callees = self.callees(call);
        let mut all = callees.iter().flat_map(|callee| match callee {
            Callee::Known(signatures) => {
                signatures.iter().map(|it| self.expected_argument(it, call, index)).collect()
            }
            Callee::Opaque(_) => vec![self.foreign_argument_type(call, index)],
        });
        let inputs = |it: &Type<'p>| {
            self.function_of(it)
                .map(|it| (value_parameters(self, it.symbol).len(), Vec::from_iter(self.inputs(&it))))
        };
        let Some(first) = all.next() else { return Type::Unknown };
        if all.all(|it| it == first || inputs(&it).is_some() && inputs(&it) == inputs(&first)) {
            first
        } else {
            Type::Unknown
        }
    }

    fn parameter_of(&self, expected: &Type<'p>, index: usize) -> Type<'p> {
        if matches!(expected, Type::Foreign(it) if !it.carries) {
            return opaque("", false);
        }
        let declared = |function: Signature<'p>| {
            Some(self.parameter_type(value_parameters(self, function.symbol).nth(index)?, &function.bindings))
        };
        self.function_of(expected).and_then(declared).map_or(Type::Unknown, |it| self.forget_variables(&it))
    }
}
