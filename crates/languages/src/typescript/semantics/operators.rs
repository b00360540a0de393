//! TypeScript's "Creating Types from Types": indexed access and `keyof`, and the way to the other operators.

use crowfly_facts::{ANY_MEMBER, ANY_POSITION, Expr, ExprId, Flags, Kind, Namespaces};
use crowfly_resolve::semantics::{Access, Bindings, Site, Type, Types};
use crowfly_resolve::{FileId, Imported, Module, Symbol, narrow_context};

use super::keys::Doubtful;

/// The builtin type whose literals name members.
const KEY_CLASS: &str = "String";
const DIGITS: &str = "0123456789";

#[derive(Clone, Copy)]
pub(super) struct Operators<'e, 'p> {
    pub(super) cx: &'e Types<'e, 'p>,
}

narrow_context!(Operators: Types);

impl<'p> Operators<'_, 'p> {
    /// The type that the operator at `site` gives under `bindings`.
    pub(super) fn apply_operator(&self, site: Site, bindings: &Bindings<'p>) -> Type<'p> {
        let facts = self.facts(site.file);
        let operand = |id: ExprId| self.operand(site.with(id), bindings);
        match facts[site.id] {
            Expr::Indexed { object, key } => self.indexed(&operand(object), &operand(key)),
            Expr::KeyOf(object) => self.keys_of(&operand(object)),
            Expr::Conditional(parts) => self.conditional(site, &facts[parts], bindings),
            Expr::Tuple(parts) => self.spread_tuple(site, &facts[parts], bindings),
            Expr::Template(parts) => match facts[parts] {
                [only] if let text @ Type::Literal(..) = self.expand(&operand(only)) => text,
                _ => self.key_type(""),
            },
            _ => self.mapping_at(site).map_or(Type::Unknown, |mapping| self.mapped(mapping, bindings)),
        }
    }

    pub(super) fn operand(&self, site: Site, bindings: &Bindings<'p>) -> Type<'p> {
        self.substitute(&self.annotation(site), bindings)
    }

    /// Applies `operator` to the type at `site`. A bare type parameter stands for each of its arms in turn.
    pub(super) fn distribute(
        &self,
        site: Site,
        bindings: &Bindings<'p>,
        operator: impl Fn(&Type<'p>, &Bindings<'p>) -> Type<'p>,
    ) -> Type<'p> {
        let whole = self.reduced(&self.operand(site, bindings), Doubtful::Unknown);
        let whole = if whole.arms().iter().any(|it| matches!(it, Type::Intersection(_))) {
            self.distributed(&whole)
        } else {
            whole
        };
        match (self.annotation(site), &whole) {
            (Type::Parameter(parameter), Type::Union(arms)) => {
                Type::union(arms.iter().map(|arm| operator(arm, &rebound(bindings, parameter, arm))))
            }
            (Type::Parameter(_), Type::Never) => Type::Never,
            // However it came to be unknown, the result is the same.
            (Type::Parameter(parameter), Type::Unknown) => {
                operator(&whole, &rebound(bindings, parameter, &whole))
            }
            _ => operator(&whole, bindings),
        }
    }

    pub(super) fn indexed(&self, object: &Type<'p>, keys: &Type<'p>) -> Type<'p> {
        let (objects, keys) = (self.expand(object), self.reduced(keys, Doubtful::Kept));
        let keys = Type::union(keys.arms().iter().map(|key| self.bound_of_key(key)));
        let of_object = |object| keys.arms().iter().map(move |key| self.indexed_by(object, key));
        Type::union(objects.arms().iter().flat_map(of_object))
    }

    fn bound_of_key(&self, key: &Type<'p>) -> Type<'p> {
        match key {
            Type::Parameter(parameter) => self.expand(&self.bound(*parameter)),
            _ => key.clone(),
        }
    }

    fn indexed_by(&self, object: &Type<'p>, key: &Type<'p>) -> Type<'p> {
        let read = |name| self.member(object, name, Namespaces::VALUE).if_found();
        let named = match (object, key) {
            (Type::Never, _) => return Type::Never,
            (Type::Tuple(parts), Type::Literal(_, text))
                if let Some(part) = text.parse().ok().and_then(|it: usize| parts.get(it)) =>
            {
                return part.clone();
            }
            (Type::Tuple(parts), Type::Literal(_, "length")) => {
                return self.literal("Number", DIGITS.get(parts.len()..=parts.len()).unwrap_or_default());
            }
            (_, Type::Never) => return Type::Never,
            (_, Type::Literal(_, name)) => read(name),
            _ => None,
        };
        let found = named.or_else(|| read(ANY_POSITION)).or_else(|| read(ANY_MEMBER));
        found.map_or(Type::Unknown, |found| self.value_of(&found))
    }

    /// The names of a type's members. An unknown arm stands for those that cannot be listed.
    pub(super) fn keys_of(&self, object: &Type<'p>) -> Type<'p> {
        let step = || match self.apparent(object) {
            Type::Union(parts) | Type::Intersection(parts) => {
                Type::union(parts.iter().map(|it| self.keys_of(it)))
            }
            Type::Class(inner) => match *inner {
                Type::Instance(class, _) => self.member_names(class, Access::Class),
                _ => Type::Unknown,
            },
            Type::Instance(class, bindings) => match self.mapping_of(class) {
                Some(mapping) => self.keys_of_mapping(mapping, &bindings),
                None => Type::union([
                    self.member_names(class, Access::Instance),
                    self.keys_of_mapped_bases(class, &bindings),
                ]),
            },
            Type::Module(Module::File(file), _) if self.project.source_root(file).is_workspace() => {
                self.exported_names(file)
            }
            Type::Never => Type::Never,
            _ => Type::Unknown,
        };
        self.nested(step).unwrap_or(Type::Unknown)
    }

    /// The values that a module exports, with those of each `export *`.
    fn exported_names(&self, file: FileId) -> Type<'p> {
        let (mut pending, mut seen, mut names) = (vec![file], vec![file], Vec::new());
        while let Some(file) = pending.pop() {
            let facts = self.facts(file);
            let module = Type::Module(Module::File(file), file);
            for name in facts.definitions_in(facts.exports).iter().map(|&id| &facts[facts[id].name]) {
                let is_value = self.member(&module, name, Namespaces::VALUE).is_found();
                names.extend(is_value.then(|| self.key_type(name)));
            }
            for glob in facts.globs_of(facts.exports) {
                let (Expr::Module(specifier), Some(rules)) = (facts[glob.source], self.project.rules(file))
                else {
                    return Type::Unknown;
                };
                match rules.import(self.project, file, facts.specifier(specifier)) {
                    Imported::Module(Module::File(next)) if seen.contains(&next) => {}
                    Imported::Module(Module::File(next)) => {
                        seen.push(next);
                        pending.push(next);
                    }
                    _ => names.push(Type::Unknown),
                }
            }
        }
        if names.is_empty() { Type::Unknown } else { Type::union(names) }
    }

    fn member_names(&self, class: Symbol, access: Access) -> Type<'p> {
        let mro = self.mro(class);
        if self.is_stub(class) {
            return Type::Unknown;
        }
        let holders = mro.ancestors.iter().map(|it| it.holder).filter(|&it| !self.is_stub(it));
        let members = holders.flat_map(|holder| self.members_of(holder));
        let key = |member: Symbol| match self.name(member) {
            ANY_MEMBER | ANY_POSITION => Type::Unknown,
            _ if self.has_flag(member, Flags::PRIVATE)
                || self.definition(member).kind == Kind::Constructor =>
            {
                Type::Never
            }
            name => self.key_type(name),
        };
        let names =
            members.filter(|&it| self.has_flag(it, Flags::STATIC) == (access == Access::Class)).map(key);
        let is_open = mro.has_foreign_base || mro.has_unknown_base;
        Type::union(names.chain(is_open.then_some(Type::Unknown)))
    }

    pub(super) fn key_type(&self, name: &'p str) -> Type<'p> {
        self.literal(KEY_CLASS, name)
    }
}

/// The bindings with `parameter` standing for `bound`, whatever it stood for.
pub(super) fn rebound<'p>(bindings: &Bindings<'p>, parameter: Symbol, bound: &Type<'p>) -> Bindings<'p> {
    Bindings::from_iter([(parameter, bound.clone())]).and(bindings.iter().cloned())
}
