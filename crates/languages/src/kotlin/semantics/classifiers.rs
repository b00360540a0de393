//! The names of types, and of what is imported.

use crowfly_facts::{Flags, Namespaces, ScopeId, ScopeKind};
use crowfly_resolve::semantics::{Defined, Hit, Meaning, Site, Type};
use crowfly_resolve::{Evidence, FileId, Imported, Module, Rules, Symbol};

use super::packages::Level;
use super::{Kotlin, is_classifier};

impl<'p> Kotlin<'_, 'p> {
    /// A bare name that is a type, or the first word of a package.
    pub(super) fn classifier(&self, site: Site, scope: ScopeId, name: &'p str) -> Meaning<'p> {
        let facts = self.facts(site.file);
        let mut around = facts.scope_chain(scope).take_while(|&it| it != facts.exports);
        let local = around.find_map(|scope| match (facts[scope].kind, facts[scope].owner) {
            (ScopeKind::Members, Some(id)) => self.nested_in_sight(Symbol { file: site.file, id }, name),
            _ => {
                let id = *self.visible(site, scope, facts.find_name(name)?, Namespaces::TYPE).last()?;
                Some(Meaning::of([Symbol { file: site.file, id }]))
            }
        });
        let top_level = || {
            let levels = self.top_level(site.file, name);
            let found = |level: &Level<'p>| {
                self.one_class(level, site.file).or_else(|| level.unseen.clone().map(Meaning::from))
            };
            let mut sure = levels.iter().filter(|it| !it.is_doubted || it.symbols.is_empty());
            let is_imported = levels.first().is_some_and(|it| it.is_doubted);
            (!is_imported).then(|| sure.find_map(found)).flatten().or_else(|| levels.iter().find_map(found))
        };
        local.or_else(top_level).unwrap_or_else(|| self.unbound(site.file, name))
    }

    pub(super) fn unbound(&self, file: FileId, name: &'p str) -> Meaning<'p> {
        match self.own.jvm.unbound(self.project, file, name) {
            Imported::Module(package) => Hit::Unnamed(Type::Module(package, file)).into(),
            Imported::External => Meaning::foreign(name),
            Imported::Unknown => Meaning::unknown(name),
        }
    }

    /// The classes within a class, its superclasses and their companions.
    fn nested_in_sight(&self, class: Symbol, name: &str) -> Option<Meaning<'p>> {
        let own = |holder: Symbol| {
            let found = self.own_members(holder, name, Namespaces::TYPE).first().copied();
            found.or_else(|| {
                self.own_members(self.companion(holder)?, name, Namespaces::TYPE).first().copied()
            })
        };
        let inherited = || self.superclasses(class).into_iter().find_map(own);
        own(class).or_else(inherited).map(|it| Hit::Defined(self.through_alias(Defined::plain([it]))).into())
    }

    /// The class of a level. Of namesakes in several source sets, the build must say which one counts.
    fn one_class(&self, level: &Level<'p>, from: FileId) -> Option<Meaning<'p>> {
        let mut classes =
            Vec::from_iter(level.symbols.iter().filter(|it| is_classifier(self.definition(it.symbol()))));
        let best = classes.iter().map(|it| self.visibility(from, it.symbol())).max()?;
        classes.retain(|it| !best.hides(self.visibility(from, it.symbol())));
        let evidence =
            if classes.len() > 1 || level.is_doubted { Evidence::Guessed } else { Evidence::Proven };
        Some(self.unproven(
            classes.into_iter().map(|it| Meaning::from(Hit::Defined(it.clone()))).collect(),
            evidence,
        ))
    }

    /// The word after a dot in a type or an import.
    pub(super) fn qualified(&self, base: Site, name: &'p str, namespaces: Namespaces) -> Meaning<'p> {
        let owner = self.value(base);
        let level = match &owner {
            Type::Module(Module::Package(package), _) => self.in_package(package, name, base.file),
            Type::Class(_) | Type::Instance(..) => {
                self.importable(&owner, name, namespaces, base.file).into()
            }
            Type::Foreign(_) => return self.member(&owner, name, namespaces),
            // A generated class is none of the project's symbols, and neither are its members.
            _ if self.meaning(base).hits[..] == [Hit::Unnamed(Type::Unknown)] => {
                return Hit::Unnamed(Type::Unknown).into();
            }
            _ => return Meaning::unknown(name),
        };
        let found = match namespaces {
            Namespaces::TYPE => self.one_class(&level, base.file),
            _ => {
                let all = Meaning::rivals(level.symbols.iter().cloned().map(Hit::Defined)).if_any();
                all.map(|it| {
                    self.unproven(it, if level.is_doubted { Evidence::Guessed } else { Evidence::Proven })
                })
            }
        };
        found.unwrap_or_else(|| match &owner {
            Type::Module(module, _) => self.missing_from(module, name, base.file),
            _ => Meaning::foreign(name),
        })
    }

    /// The static members of a class, or the members of an object. What it declares itself needs no bases,
    /// which may be waiting for this very import.
    fn importable(
        &self,
        owner: &Type<'p>,
        name: &'p str,
        namespaces: Namespaces,
        from: FileId,
    ) -> Vec<Defined<'p>> {
        if let Type::Instance(class, _) = self.static_side(owner)
            && let [nested] = self.own_members(class, name, namespaces)[..]
            && self.definition(nested).namespaces.contains(Namespaces::TYPE)
            && !self.has_flag(nested, Flags::PARTIAL)
        {
            return vec![self.through_alias(Defined::plain([nested]))];
        }
        let mut found = self.statics(owner, name, namespaces, from);
        if matches!(owner, Type::Instance(..)) {
            found.extend(self.members(owner, name, namespaces, from));
        }
        found
    }
}
