//! The types and extensions that a type gets its members from.

use std::rc::Rc;

use crowfly_facts::{ANY_TYPE, Flags, KeyKind, Kind};

use crate::evaluator::Evaluator;
use crate::inference::Inference;
use crate::types::{Bindings, Type};
use crate::{Inheritance, Symbol};

/// A type, its extensions and its bases, in the order that members are searched.
#[derive(Debug, Default)]
pub(crate) struct Lineage<'p> {
    pub(crate) ancestors: Vec<Ancestor<'p>>,
    /// A library may give it members that we cannot see.
    pub(crate) has_foreign_base: bool,
    /// One of its bases could not be worked out.
    pub(crate) has_unknown_base: bool,
}

/// One source of members.
#[derive(Clone, Debug)]
pub(crate) struct Ancestor<'p> {
    /// The definition that has the members.
    pub(crate) holder: Symbol,
    /// The type that they belong to: the holder, or what it extends or is merged with.
    pub(crate) class: Symbol,
    /// The holder's type parameters, in terms of those of the lineage's own type.
    pub(crate) bindings: Bindings<'p>,
    /// How many bases away it is.
    pub(crate) distance: u32,
}

impl<'p> Evaluator<'p> {
    pub(crate) fn lineage(&self, class: Symbol) -> Rc<Lineage<'p>> {
        let unfinished = || Rc::new(Lineage { ancestors: self.declarations(class), ..Lineage::default() });
        self.memoise(&self.memos.lineages, class, unfinished, || {
            let mut own = self.declarations(class);
            own.extend(self.extensions_of(class));
            let mut lineage = Lineage { ancestors: own.clone(), ..Lineage::default() };
            let mut inherited = Vec::new();
            for ancestor in &own {
                for base in self.bases(ancestor.holder) {
                    self.inherit(&self.substitute(&base, &ancestor.bindings), &mut inherited, &mut lineage);
                }
            }
            let root = self.builtin_class(self.dialect.root_class).filter(|&root| root != class);
            inherited.retain(|it| it.class != class && Some(it.class) != root);
            lineage.ancestors.extend(self.linearize(inherited));
            if let Some(root) = root {
                let members = self.declarations(root).into_iter();
                lineage.ancestors.extend(members.map(|it| Ancestor { distance: u32::MAX / 2, ..it }));
                lineage.has_foreign_base |= self.is_prelude(class);
            } else {
                lineage.has_foreign_base |= self.is_prelude(class) && self.dialect.root_class.is_none();
            }
            Rc::new(lineage)
        })
    }

    /// The supertypes that a definition names, or the bounds of a type parameter.
    pub(crate) fn bases(&self, symbol: Symbol) -> impl Iterator<Item = Type<'p>> {
        let bases = &self.facts(symbol.file)[self.definition(symbol).bases];
        bases.iter().map(move |&base| self.annotation(symbol.site(base)))
    }

    /// The class and the declarations that are merged with it.
    fn declarations(&self, class: Symbol) -> Vec<Ancestor<'p>> {
        let facts = self.facts(class.file);
        let own = self.definition(class);
        let merged = if own.spaces.is_empty() { &[][..] } else { facts.named_in(own.scope, own.name) };
        let merges = |&id: &crowfly_facts::DefId| {
            id != class.id
                && (facts[id].kind.is_class() || facts[id].kind == Kind::Module)
                && (self.dialect.dynamic
                    || facts[id].kind == own.kind && facts[id].spaces.intersects(own.spaces))
        };
        let others: Vec<Symbol> = match own.flags.contains(Flags::PARTIAL) {
            true => self.parts(class).iter().copied().filter(|&part| part != class).collect(),
            false => merged.iter().copied().filter(merges).map(|id| class.with(id)).collect(),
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

    /// Each type parameter of `symbol` bound to itself.
    pub(crate) fn identity(&self, symbol: Symbol) -> Bindings<'p> {
        self.type_parameters(symbol)
            .iter()
            .map(|&parameter| (parameter, Type::Parameter(parameter)))
            .collect()
    }

    /// The extensions that name their target by `name`, each with that target.
    pub(crate) fn extensions_named(&self, name: &'p str) -> Rc<[(Symbol, Type<'p>)]> {
        self.memoise(&self.memos.extensions, name, Rc::default, || {
            let files = self.files_with_key(KeyKind::Extends, name).into_iter();
            let named = files
                .flat_map(|file| self.facts(file).named(name).iter().map(move |&id| Symbol { file, id }));
            named
                .filter(|&symbol| self.definition(symbol).kind == Kind::Extension)
                .map(|extension| (extension, self.expand(&self.self_type(extension))))
                .collect()
        })
    }

    /// Those without a trait come first.
    fn extensions_of(&self, class: Symbol) -> Vec<Ancestor<'p>> {
        let name = self.name(class);
        if name.is_empty() || self.definition(class).kind == Kind::Extension {
            return Vec::new();
        }
        let instance = Type::Instance(class, self.identity(class));
        let mut found: Vec<Ancestor> = Vec::new();
        for (extension, target) in self.extensions_named(name).iter() {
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

    /// Whether two definitions declare one class: merged declarations, or variants for two platforms.
    pub(crate) fn is_same_class(&self, left: Symbol, right: Symbol) -> bool {
        let (ours, theirs) = (self.definition(left), self.definition(right));
        left == right
            || left.file == right.file
                && (ours.scope, ours.name) == (theirs.scope, theirs.name)
                && (ours.spaces.intersects(theirs.spaces) || self.dialect.dynamic && !ours.spaces.is_empty())
            || ours.flags.contains(Flags::PARTIAL) && self.parts(left).contains(&right)
    }

    /// What an extension's type parameters are when it applies to `instance`.
    pub(crate) fn extension_bindings(&self, extension: Symbol, instance: &Type<'p>) -> Bindings<'p> {
        let variables = self.variables(extension);
        if variables.is_empty() {
            return variables;
        }
        let mut inference = Inference::new(variables.clone());
        self.unify(&self.substitute(&self.self_type(extension), &variables), instance, &mut inference);
        variables.map(|variable| self.solve(variable, &inference, &variables))
    }

    /// The blanket extensions, whose target is a type parameter.
    pub(crate) fn blanket_extensions(&self) -> Rc<[(Symbol, Type<'p>)]> {
        self.extensions_named(ANY_TYPE)
    }

    fn inherit(&self, base: &Type<'p>, inherited: &mut Vec<Ancestor<'p>>, lineage: &mut Lineage<'p>) {
        match self.expand(base) {
            Type::Instance(class, bindings) => {
                let theirs = self.lineage(class);
                let bindings = self.complete(class, &bindings);
                lineage.has_foreign_base |= theirs.has_foreign_base;
                lineage.has_unknown_base |= theirs.has_unknown_base;
                inherited.extend(theirs.ancestors.iter().map(|it| Ancestor {
                    bindings: self.rebind(it, &bindings),
                    distance: it.distance + 1,
                    ..*it
                }));
            }
            Type::Intersection(parts) | Type::Union(parts) => {
                for part in parts.iter() {
                    self.nested(|| self.inherit(part, inherited, lineage));
                }
            }
            Type::Foreign(_) | Type::Function(_) | Type::Tuple(_) => lineage.has_foreign_base = true,
            _ => lineage.has_unknown_base = true,
        }
    }

    /// The bindings of an ancestor for an instance of the lineage's type that has `bindings`.
    pub(crate) fn rebind(&self, ancestor: &Ancestor<'p>, bindings: &Bindings<'p>) -> Bindings<'p> {
        if ancestor.holder == ancestor.class && ancestor.distance == 0 {
            return bindings.clone();
        }
        let own = ancestor.bindings.map(|bound| self.substitute(bound, bindings));
        let is_visible = |parameter| {
            self.captures(ancestor.holder, parameter) || self.member_of(parameter) == Some(ancestor.holder)
        };
        own.and(bindings.iter().filter(|(parameter, _)| is_visible(*parameter)).cloned())
    }

    /// Keeps one entry for each holder: the shallowest when embedding, else the last, which puts a
    /// shared base after all of its subtypes as C3 does.
    fn linearize(&self, mut all: Vec<Ancestor<'p>>) -> Vec<Ancestor<'p>> {
        let is_nominal = self.dialect.inheritance == Inheritance::Nominal;
        if is_nominal {
            all.reverse();
        } else {
            all.sort_by_key(|it| it.distance);
        }
        let mut positions = rustc_hash::FxHashMap::default();
        let mut kept: Vec<Ancestor> = Vec::new();
        for ancestor in all {
            let position = *positions.entry(ancestor.holder).or_insert(kept.len());
            match kept.get_mut(position) {
                // Only one of the ways to a trait may bind its associated types.
                Some(known) => known.bindings = known.bindings.and(ancestor.bindings.iter().cloned()),
                None => kept.push(ancestor),
            }
        }
        if is_nominal {
            kept.reverse();
        }
        kept
    }

    /// The bindings of `ancestor` for a value of type `subject`, if that is a subtype of it.
    pub(crate) fn upcast(&self, subject: &Type<'p>, ancestor: Symbol) -> Option<Bindings<'p>> {
        match self.apparent(subject) {
            Type::Instance(class, bindings) if class == ancestor => Some(bindings),
            Type::Instance(class, bindings) => {
                let lineage = self.lineage(class);
                let found = lineage.ancestors.iter().find(|it| it.holder == ancestor)?;
                Some(self.rebind(found, &self.complete(class, &bindings)))
            }
            Type::Intersection(parts) => {
                parts.iter().find_map(|part| self.nested(|| self.upcast(part, ancestor))?)
            }
            _ => None,
        }
    }

    /// Whether `class` is `ancestor` or inherits from it.
    pub(crate) fn inherits(&self, class: Symbol, ancestor: Symbol) -> bool {
        class == ancestor || self.lineage(class).ancestors.iter().any(|it| it.holder == ancestor)
    }
}
