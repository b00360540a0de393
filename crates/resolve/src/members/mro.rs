//! The method resolution order (MRO): the types and extensions that a type gets its members from.

use std::rc::Rc;

use crowfly_facts::{DefId, KeyKind, Kind};
use rustc_hash::FxHashMap;

use crate::context::Types;
use crate::types::inference::Inference;
use crate::types::{Bindings, Type};
use crate::{FileId, Symbol, narrow_context};

/// The distance of the class that every type inherits from, which is searched last.
const ROOT_DISTANCE: u32 = u32::MAX / 2;

/// A type, its extensions and its bases, in the order that members are searched.
#[derive(Debug, Default)]
pub struct Mro<'p> {
    /// The sources of members, the type itself first.
    pub ancestors: Vec<Ancestor<'p>>,
    /// A library may give it members that we cannot see.
    pub has_foreign_base: bool,
    /// One of its bases could not be worked out.
    pub has_unknown_base: bool,
}

/// One source of members.
#[derive(Clone, Debug)]
pub struct Ancestor<'p> {
    /// The definition that has the members.
    pub holder: Symbol,
    /// The type that they belong to: the holder, or what it extends or is merged with.
    pub class: Symbol,
    /// The holder's type parameters, in terms of those of the MRO's own type.
    pub bindings: Bindings<'p>,
    /// How many bases away it is.
    pub distance: u32,
}

impl Ancestor<'_> {
    /// Whether it is the class that every type inherits from.
    pub fn is_root(&self) -> bool {
        self.distance >= ROOT_DISTANCE
    }
}

impl<'p> Types<'_, 'p> {
    /// Where a type gets its members from.
    pub fn mro(&self, class: Symbol) -> Rc<Mro<'p>> {
        let unfinished = || {
            let ancestors = Linearizer { cx: &self.in_language_of(class.file) }.declarations(class);
            Rc::new(Mro { ancestors, ..Mro::default() })
        };
        let compute = || Rc::new(Linearizer { cx: &self.in_language_of(class.file) }.compute(class));
        self.memoise(&self.state.memos.mros, class, unfinished, compute)
    }

    /// The supertypes that a definition names, or the bounds of a type parameter.
    pub fn bases(&self, symbol: Symbol) -> impl Iterator<Item = Type<'p>> {
        let bases = &self.facts(symbol.file)[self.definition(symbol).bases];
        bases.iter().map(move |&base| self.annotation(symbol.site(base)))
    }

    /// The extensions that name their target by `name`, each with that target.
    pub fn extensions_named(&self, name: &'p str) -> Rc<[(Symbol, Type<'p>)]> {
        self.memoise(&self.language.extensions, name, Rc::default, || {
            self.extensions_in(self.files_with_key(KeyKind::Extends, name), name).collect()
        })
    }

    /// The same among some files.
    pub fn extensions_in(
        &self,
        files: Vec<FileId>,
        name: &'p str,
    ) -> impl Iterator<Item = (Symbol, Type<'p>)> {
        let named = files.into_iter().flat_map(move |file| self.named(file, name));
        named
            .filter(|&symbol| self.definition(symbol).kind == Kind::Extension)
            .map(|extension| (extension, self.expand(&self.self_type(extension))))
    }

    /// What an extension's type parameters are when it applies to `instance`.
    pub fn extension_bindings(&self, extension: Symbol, instance: &Type<'p>) -> Bindings<'p> {
        let variables = self.variables(extension);
        if variables.is_empty() {
            return variables;
        }
        let mut inference = Inference::new(variables.clone());
        self.unify(&self.substitute(&self.self_type(extension), &variables), instance, &mut inference);
        variables.map(|variable| self.solve(variable, &inference, &variables))
    }

    /// The bindings of an ancestor for an instance of the MRO's type that has `bindings`.
    pub fn rebind(&self, ancestor: &Ancestor<'p>, bindings: &Bindings<'p>) -> Bindings<'p> {
        if ancestor.holder == ancestor.class && ancestor.distance == 0 {
            return bindings.clone();
        }
        let own = ancestor.bindings.map(|bound| self.substitute(bound, bindings));
        let is_visible = |parameter| {
            self.captures(ancestor.holder, parameter) || self.member_of(parameter) == Some(ancestor.holder)
        };
        own.and(bindings.iter().filter(|(parameter, _)| is_visible(*parameter)).cloned())
    }

    /// The bindings of `ancestor` for a value of type `subject`, if that is a subtype of it.
    pub fn upcast(&self, subject: &Type<'p>, ancestor: Symbol) -> Option<Bindings<'p>> {
        match self.apparent(subject) {
            Type::Instance(class, bindings) if class == ancestor => Some(bindings),
            Type::Instance(class, bindings) => {
                let mro = self.mro(class);
                let found = mro.ancestors.iter().find(|it| it.holder == ancestor)?;
                Some(self.rebind(found, &self.complete(class, &bindings)))
            }
            Type::Intersection(parts) => {
                parts.iter().find_map(|part| self.nested(|| self.upcast(part, ancestor))?)
            }
            _ => None,
        }
    }

    /// Whether `class` is `ancestor` or inherits from it.
    pub fn inherits(&self, class: Symbol, ancestor: Symbol) -> bool {
        class == ancestor || self.mro(class).ancestors.iter().any(|it| it.holder == ancestor)
    }
}

struct Linearizer<'e, 'p> {
    cx: &'e Types<'e, 'p>,
}

narrow_context!(Linearizer: Types);

impl<'p> Linearizer<'_, 'p> {
    fn compute(&self, class: Symbol) -> Mro<'p> {
        let mut own = self.declarations(class);
        own.extend(self.extensions_of(class));
        let mut mro = Mro { ancestors: own.clone(), ..Mro::default() };
        let mut inherited = Vec::new();
        for ancestor in &own {
            for base in self.bases(ancestor.holder) {
                self.inherit(&self.substitute(&base, &ancestor.bindings), &mut inherited, &mut mro);
            }
        }
        let root = self.builtin_class(self.dialect.root_class).filter(|&root| root != class);
        inherited.retain(|it| it.class != class && Some(it.class) != root);
        mro.ancestors.extend(self.semantics().linearize(self, class, inherited));
        let universal = root.into_iter().flat_map(|root| self.declarations(root));
        mro.ancestors.extend(universal.map(|it| Ancestor { distance: ROOT_DISTANCE, ..it }));
        // The stub of the root class is complete, or no type could be known to lack a member.
        mro.has_foreign_base |= self.is_stub(class) && (root.is_some() || self.dialect.root_class.is_none());
        mro
    }

    /// The class and the declarations that are merged with it.
    fn declarations(&self, class: Symbol) -> Vec<Ancestor<'p>> {
        let facts = self.facts(class.file);
        let own = self.definition(class);
        let merged = if own.namespaces.is_empty() { &[][..] } else { facts.named_in(own.scope, own.name) };
        let merges = |&id: &DefId| {
            id != class.id
                && (facts[id].kind.is_class() || facts[id].kind == Kind::Module)
                && (self.dialect.dynamic
                    || facts[id].kind == own.kind && facts[id].namespaces.intersects(own.namespaces))
        };
        let others: Vec<Symbol> = match self.parts(class) {
            Some(parts) => parts.iter().copied().filter(|&part| part != class).collect(),
            None => merged.iter().copied().filter(merges).map(|id| class.with(id)).collect(),
        };
        std::iter::once(class)
            .chain(others)
            .map(|holder| {
                let theirs = &self.facts(holder.file)[self.definition(holder).type_parameters];
                let shared = theirs.iter().zip(&facts[own.type_parameters]);
                let bindings =
                    shared.map(|(&theirs, &ours)| (holder.with(theirs), Type::Parameter(class.with(ours))));
                Ancestor { holder, class, bindings: bindings.collect(), distance: 0 }
            })
            .map(|it| if it.holder == class { Ancestor { bindings: self.identity(class), ..it } } else { it })
            .collect()
    }

    /// Those without a trait come first.
    fn extensions_of(&self, class: Symbol) -> Vec<Ancestor<'p>> {
        let name = self.name(class);
        if name.is_empty() || self.definition(class).kind == Kind::Extension {
            return Vec::new();
        }
        let instance = Type::Instance(class, self.identity(class));
        let mut found: Vec<Ancestor> = Vec::new();
        let installed = match self.is_installed(class) {
            true => self.language.rules.installed_extenders(self.project, class.file, name),
            false => Vec::new(),
        };
        let installed = Vec::from_iter(self.extensions_in(installed, name));
        for (extension, target) in installed.iter().chain(self.extensions_named(name).iter()) {
            // A type that is declared once for each platform is a union of those declarations.
            if target
                .arms()
                .iter()
                .any(|it| matches!(it, Type::Instance(it, _) if self.is_same_class(*it, class)))
            {
                let bindings = self.extension_bindings(*extension, &instance);
                found.push(Ancestor { holder: *extension, class, bindings, distance: 0 });
            }
        }
        found.sort_by_key(|it| !self.definition(it.holder).bases.is_empty());
        found
    }

    fn inherit(&self, base: &Type<'p>, inherited: &mut Vec<Ancestor<'p>>, mro: &mut Mro<'p>) {
        match self.expand(base) {
            Type::Instance(class, bindings) => {
                let theirs = self.mro(class);
                let bindings = self.complete(class, &bindings);
                mro.has_foreign_base |= theirs.has_foreign_base;
                mro.has_unknown_base |= theirs.has_unknown_base;
                inherited.extend(theirs.ancestors.iter().map(|it| Ancestor {
                    bindings: self.rebind(it, &bindings),
                    distance: it.distance + 1,
                    ..*it
                }));
            }
            Type::Intersection(parts) | Type::Union(parts) => {
                mro.has_unknown_base |= self.dialect.dynamic && base.arms().len() > 1;
                for part in parts.iter() {
                    self.nested(|| self.inherit(part, inherited, mro));
                }
            }
            Type::Foreign(_) | Type::Function(_) | Type::Tuple(_) => mro.has_foreign_base = true,
            _ => mro.has_unknown_base = true,
        }
    }
}

/// Keeps the last entry of each holder, which puts a shared base after all of its subtypes. For one
/// base that is the chain of bases.
pub(crate) fn bases_last(inherited: Vec<Ancestor<'_>>) -> Vec<Ancestor<'_>> {
    let mut kept = without_repeats(inherited.into_iter().rev());
    kept.reverse();
    kept
}

/// Keeps the first entry of each holder.
pub fn without_repeats<'p>(all: impl IntoIterator<Item = Ancestor<'p>>) -> Vec<Ancestor<'p>> {
    let mut positions = FxHashMap::default();
    let mut kept: Vec<Ancestor> = Vec::new();
    for ancestor in all {
        let position = *positions.entry(ancestor.holder).or_insert(kept.len());
        match kept.get_mut(position) {
            // Only one of the ways to a base may bind its associated types.
            Some(known) => known.bindings = known.bindings.and(ancestor.bindings.iter().cloned()),
            None => kept.push(ancestor),
        }
    }
    kept
}
