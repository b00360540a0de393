//! Which definitions are one symbol, and what a variable holds.
//!
//! A reader and its setter are one symbol. So are an instance variable, the attribute that reads it, and a
//! method that keeps its result in a variable of its own name. A variable is the same in a class and in its
//! subclasses. A model's method that replaces the attribute of a column is one symbol with that column.

use crowfly_facts::{Flags, Kind, ScopeId};
use crowfly_resolve::Symbol;
use crowfly_resolve::semantics::{Defined, Reach, Type, add_new};

use super::super::{CONSTANT, READER, VARIABLE, WRITER};
use super::Ruby;
use super::ancestors::{Link, Members, Object};

impl<'p> Ruby<'_, 'p> {
    /// The object that has a member.
    pub(super) fn owner_of(&self, member: Symbol) -> Option<Object> {
        let class = self.first_part(self.class_of(member)?);
        Some(Object { class, is_static: self.has_flag(member, Flags::STATIC) })
    }

    pub(super) fn all_places(&self, symbol: Symbol) -> Vec<Symbol> {
        let (definition, name) = (self.definition(symbol), self.name(symbol));
        let mut places = match self.owner_of(symbol) {
            _ if definition.namespaces == CONSTANT => self.paths().places(symbol).to_vec(),
            _ if definition.kind == Kind::Column => self.column_places(symbol),
            _ if definition.kind == Kind::Table || definition.namespaces.is_empty() => self.siblings(symbol),
            Some(owner) if definition.kind != Kind::TypeParameter => self.member_places(owner, symbol),
            None if definition.scope == ScopeId::ROOT && definition.namespaces == VARIABLE => {
                self.global(name).places().collect()
            }
            _ => self.siblings(symbol),
        };
        places.retain(|&it| it == symbol || self.is_ours(it) && !self.has_flag(it, Flags::UNSPELLED));
        add_new(&mut places, [symbol]);
        places
    }

    fn member_places(&self, owner: Object, member: Symbol) -> Vec<Symbol> {
        let (name, ancestors) = (self.name(member), self.ancestors(owner));
        let Some(position) = ancestors.links.iter().position(|it| it.is(owner)) else {
            return self.siblings(member);
        };
        let links = &ancestors.links[position..];
        let methods = self.defined_by(&links[0], name, READER | WRITER);
        if let Some(column) = self.column_behind(links, member) {
            return self.column_places(column);
        }
        let has_variable = |it: &Symbol| self.definition(*it).namespaces.contains(VARIABLE);
        match (methods.iter().any(has_variable), methods.contains(&member)) {
            (false, true) => methods,
            (false, false) => self.variable_places(links, name),
            (true, _) => {
                let mut places = self.variable_places(links, name);
                add_new(&mut places, methods);
                places
            }
        }
    }

    /// The column whose attribute a method of a model replaces. `links` start at the model.
    fn column_behind(&self, links: &[Link<'p>], method: Symbol) -> Option<Symbol> {
        let kind = |it: Symbol| self.definition(it).kind;
        let next = links
            .iter()
            .skip(1)
            .find(|it| kind(it.class) != Kind::Mixin)
            .filter(|it| kind(it.class) == Kind::Table)?;
        let is_accessor = kind(links[0].class) == Kind::Class
            && self.definition(method).namespaces.intersects(READER | WRITER);
        self.defined_by(next, self.name(method), READER | WRITER)
            .into_iter()
            .find(|&it| is_accessor && kind(it) == Kind::Column)
    }

    fn column_places(&self, column: Symbol) -> Vec<Symbol> {
        let replaces = |&method: &Symbol| {
            let Some(owner) = self.owner_of(method) else { return false };
            let links = &self.ancestors(owner).links;
            links.iter().position(|it| it.is(owner)).and_then(|at| self.column_behind(&links[at..], method))
                == Some(column)
        };
        let named = self.candidates(self.name(column), READER | WRITER, Reach::Member);
        [column].into_iter().chain(named.iter().copied().filter(replaces)).collect()
    }

    /// The places of a variable in some ancestors, from the furthest on. A method overrides, so it ends the search.
    pub(super) fn variable_places(&self, links: &[Link<'p>], name: &str) -> Vec<Symbol> {
        let mut found: Vec<Symbol> = Vec::new();
        for link in links.iter().filter(|it| self.definition(it.class).kind != Kind::Table) {
            let own = self.defined_by(link, name, VARIABLE);
            let has_method = own.iter().any(|&it| self.definition(it).kind.is_function());
            if has_method && found.iter().any(|&it| !self.has_flag(it, Flags::ASSIGNED)) {
                break;
            }
            found.splice(..0, own);
            if has_method {
                break;
            }
        }
        found
    }

    /// All that is assigned to a variable, also by subclasses. A setter may assign anything.
    pub(super) fn variable_value(&self, defined: &Defined<'p>) -> Type<'p> {
        let symbol = defined.symbol();
        let fields = || defined.places.iter().copied().filter(|&it| self.definition(it).kind == Kind::Field);
        if fields().any(|it| self.definition(it).declared.is_some()) {
            return self.plain_symbol_value(defined);
        }
        let this = self.member_of(symbol).and_then(|it| defined.bindings.get(it));
        let is_static = self.has_flag(symbol, Flags::STATIC);
        let object = this
            .and_then(|it| self.object(it))
            .map(|it| Object { is_static: it.is_static || is_static, ..it });
        let others =
            object.map(|it| self.redefinitions_of(it, self.name(symbol), VARIABLE)).unwrap_or_default();
        let value = |place: Symbol| match self.definition(place) {
            it if it.kind != Kind::Field => Type::Never,
            it if it.namespaces.contains(WRITER) => Type::Unknown,
            it => it.value.map_or(Type::Never, |value| self.value(place.site(value))),
        };
        match Type::union(fields().chain(others.iter().copied()).map(value)) {
            Type::Never => Type::Unknown,
            all => self.substitute(&all, &defined.bindings),
        }
    }

    /// The type that a signature in RBS gives a parameter of a method.
    pub(super) fn signed_type(&self, parameter: Symbol) -> Option<Type<'p>> {
        let facts = self.facts(parameter.file);
        let method = parameter.with(facts[facts[parameter.id].scope].owner?);
        let members =
            if self.has_flag(method, Flags::STATIC) { Members::Singleton } else { Members::Instance };
        let link =
            Link { class: self.owner_of(method)?.class, members, arguments: Vec::new(), is_shadowed: false };
        let position = facts[facts[method.id].parameters].iter().position(|&it| it == parameter.id)?;
        let kind = |it: Symbol| self.definition(it).flags & (Flags::KEYWORD | Flags::VARIADIC);
        let declared = |signed: Symbol| {
            let mut all =
                self.facts(signed.file)[self.definition(signed).parameters].iter().map(|&id| signed.with(id));
            let same = if kind(parameter) == Flags::KEYWORD {
                all.find(|&it| self.name(it) == self.name(parameter))
            } else {
                all.nth(position)
            };
            let same = same.filter(|&it| kind(it) == kind(parameter) && !self.has_flag(it, Flags::VARIADIC));
            same.map_or(Type::Unknown, |it| self.parameter_type(it, &Default::default()))
        };
        let signatures =
            self.defined_by(&link, self.name(method), self.definition(method).namespaces - VARIABLE);
        let types = Type::union(
            signatures.into_iter().filter(|&it| self.has_flag(it, Flags::OVERLOAD)).map(declared),
        );
        (!types.is_vague()).then_some(types)
    }
}
