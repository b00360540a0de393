//! Unqualified and qualified name lookup: `[basic.lookup.unqual]`, `[basic.lookup.qual]`.

use super::declarations::{ImportScope, Path};
use super::{Linkage, MAX_NAMESAKES, MAX_VARIANTS, other_languages};
use crate::c::includes::IncludeScope;
use crowfly_facts::{Expr, ExprId, Flags, Kind, NameId, Namespaces, ScopeId, ScopeKind};
use crowfly_resolve::semantics::{Defined, Hit, Meaning, Reach, Site, Type};
use crowfly_resolve::{Evidence, FileId, Symbol};

/// How many members of a template's specialisations are listed.
const MAX_SPECIALISATIONS: usize = 64;

/// One name being looked up.
#[derive(Clone, Copy)]
pub(super) struct Lookup<'p> {
    pub(super) site: Site,
    pub(super) name: &'p str,
    pub(super) namespaces: Namespaces,
    pub(super) within: IncludeScope,
    /// The macro whose body has the name.
    pub(super) in_macro: Option<Symbol>,
    /// It is for the arguments that macros may declare, and for nothing else.
    pub(super) is_tentative: bool,
}

impl<'p> Linkage<'_, 'p> {
    /// What a bare name means.
    pub(super) fn linked_name(
        &self,
        site: Site,
        name: &'p str,
        scope: ScopeId,
        namespaces: Namespaces,
    ) -> Meaning<'p> {
        let facts = self.facts(site.file);
        let spelled = facts.find_name(name);
        let is_local = |scope: &ScopeId| matches!(facts[*scope].kind, ScopeKind::Block | ScopeKind::Header);
        if let Some(local) = facts
            .scope_chain(scope)
            .take_while(is_local)
            .find_map(|it| self.local_name(site, it, spelled?, namespaces))
        {
            return local;
        }
        let declared = self.visible_declarations(site.file, IncludeScope::Own, name);
        if declared.len() > MAX_NAMESAKES && self.definition(declared[0]).kind != Kind::Module {
            return Meaning::unknown(name);
        }
        let mut owners = facts.scope_chain(scope).filter_map(|it| facts[it].owner);
        let in_macro =
            owners.find(|&id| facts[id].kind == Kind::Macro).map(|id| Symbol { file: site.file, id });
        let lookup =
            Lookup { site, name, namespaces, within: IncludeScope::Own, in_macro, is_tentative: false };
        let search = |lookup| self.with_macros(lookup, || self.search_outwards(lookup, site.file, scope));
        let found = search(lookup)
            .map(|found| self.with_associated(lookup, found))
            .or_else(|| {
                let with_parameters = Lookup { namespaces: Namespaces::FUNCTION_MACRO, ..lookup };
                namespaces.contains(Namespaces::VALUE).then(|| self.with_macros(with_parameters, || None))?
            })
            .or_else(|| self.beside_arguments(lookup))
            .or_else(|| self.defined_by_includers(lookup))
            .or_else(|| search(Lookup { within: IncludeScope::AllIncluders, ..lookup }))
            .or_else(|| self.declared_by_macro(lookup, search))
            .or_else(|| self.defined_beside(lookup))
            .or_else(|| self.in_other_language(name));
        found.map_or_else(|| self.unseen(lookup, None), |found| self.unless_tied(lookup, found))
    }

    /// A header that is generated, or that is not read as C, may declare another language's function.
    fn in_other_language(&self, name: &str) -> Option<Meaning<'p>> {
        let found = Some(other_languages::functions(self, self.rules, name)).filter(|it| !it.is_empty())?;
        Some(self.unproven(Meaning::of(found), Evidence::Guessed))
    }

    /// `[cpp.include]`: which header a name finds is up to the build. If several that it may find declare
    /// the name, any may be meant, unless the linker makes them one.
    fn unless_tied(&self, lookup: Lookup<'p>, found: Meaning<'p>) -> Meaning<'p> {
        let from = lookup.site.file;
        let declared = self.visible_declarations(from, IncludeScope::Own, lookup.name);
        let is_linked =
            |it: Symbol| self.has_flag(it, Flags::FORWARD) || self.definition(it).kind == Kind::Module;
        let is_tied = |chosen: Symbol| {
            let is_rival = |&it: &Symbol| {
                it.file != chosen.file
                    && self.is_ours(it)
                    && !is_linked(it)
                    && self.definition(it).namespaces.intersects(lookup.namespaces)
                    && self.path_of(it) == self.path_of(chosen)
            };
            let certain = || self.rules.visible_files(self.project, from, IncludeScope::Certain);
            declared.iter().any(is_rival) && certain().binary_search(&chosen.file).is_err()
        };
        if declared.len() > 1 && found.places().take(MAX_VARIANTS).any(|it| self.is_ours(it) && is_tied(it)) {
            return Meaning::unknown(lookup.name);
        }
        found
    }

    pub(super) fn local_name(
        &self,
        site: Site,
        scope: ScopeId,
        name: NameId,
        namespaces: Namespaces,
    ) -> Option<Meaning<'p>> {
        let visible = self.visible(site, scope, name, namespaces);
        (!visible.is_empty()).then(|| self.follow_aliases(site.file, visible, namespaces))
    }

    /// What a name means after a dot, or after a namespace or type and its separator.
    pub(super) fn linked_member(
        &self,
        site: Site,
        base: ExprId,
        name: &'p str,
        namespaces: Namespaces,
    ) -> Meaning<'p> {
        let lookup =
            Lookup { site, name, namespaces, within: IncludeScope::Own, in_macro: None, is_tentative: false };
        let receiver = self.value(site.with(base));
        if self.as_namespace(&receiver).is_some() {
            let paths = self.paths_of(site.with(base));
            let search =
                |lookup| paths.iter().find_map(|path| self.in_namespace(lookup, path, &mut Vec::new()));
            return search(lookup)
                .or_else(|| search(Lookup { within: IncludeScope::AllIncluders, ..lookup }))
                .or_else(|| self.declared_by_macro(lookup, search))
                .map_or_else(|| self.unseen(lookup, Some(&paths)), |found| self.unless_tied(lookup, found));
        }
        self.member_on(site, &receiver, name, namespaces)
    }

    /// What a name means after a value or a type.
    pub(super) fn member_on(
        &self,
        site: Site,
        receiver: &Type<'p>,
        name: &'p str,
        namespaces: Namespaces,
    ) -> Meaning<'p> {
        let lookup =
            Lookup { site, name, namespaces, within: IncludeScope::Own, in_macro: None, is_tentative: false };
        // A method that is named through its class still gets its instance implicitly.
        let found = match receiver {
            Type::Class(class) => match self.expand(class) {
                Type::Foreign(_) => self.member(receiver, name, namespaces),
                class => self.among_specialisations(self.member(&class, name, namespaces), name, namespaces),
            },
            _ => self.member(receiver, name, namespaces),
        };
        let is_missing = |hit: &Hit| matches!(hit, Hit::Missing { class, .. } if !self.is_stub(*class) && !self.type_parameters(*class).is_empty());
        let is_replaced = || {
            let declared = self.visible_declarations(site.file, IncludeScope::Own, name);
            declared.iter().any(|&it| self.definition(it).kind == Kind::Macro && self.is_built(site.file, it))
        };
        match found.hits.iter().any(is_missing) {
            _ if found.is_found() => self.likeliest_first(found, site.file),
            _ if self.may_wrap_own_type(receiver) && self.has_own_member(name, namespaces) => {
                Meaning::unknown(name)
            }
            // A specialisation may have what its template lacks.
            true => Meaning::unknown(name),
            false if found.hits.iter().any(|it| matches!(it, Hit::Unknown(_))) && !is_replaced() => found,
            false => self.with_macros(lookup, || None).unwrap_or(found),
        }
    }

    /// Whether a library's template that has the project's types for arguments gives a type its members.
    /// It may inherit from an argument, as a mock or a mixin does.
    fn may_wrap_own_type(&self, subject: &Type<'p>) -> bool {
        let is_wrapper = |it: &Type| matches!(it, Type::Foreign(it) if it.carries);
        match self.apparent(&self.expand(subject)) {
            Type::Instance(class, _) if self.is_ours(class) => {
                self.foreign_bases(class).any(|it| is_wrapper(&it))
            }
            other => {
                is_wrapper(&other)
                    || self
                        .dereferenced(&other)
                        .is_some_and(|it| self.nested(|| self.may_wrap_own_type(&it)) == Some(true))
            }
        }
    }

    fn has_own_member(&self, name: &'p str, namespaces: Namespaces) -> bool {
        !name.starts_with("operator") && !self.candidates(name, namespaces, Reach::Member).is_empty()
    }

    /// Orders the variants that one class has of a member.
    fn likeliest_first(&self, mut found: Meaning<'p>, from: FileId) -> Meaning<'p> {
        for hit in &mut found.hits {
            if let Hit::Defined(Defined { places, .. }) = hit
                && (2..MAX_VARIANTS).contains(&places.len())
            {
                places.sort_by_key(|&it| !self.is_built(from, it));
            }
        }
        found
    }

    /// Doubts a member of a template if a specialisation has one of that name too.
    fn among_specialisations(
        &self,
        mut found: Meaning<'p>,
        name: &str,
        namespaces: Namespaces,
    ) -> Meaning<'p> {
        let owner = found.first().and_then(|it| self.member_of(it));
        let Some(template) = owner.filter(|&it| self.is_ours(it) && !self.type_parameters(it).is_empty())
        else {
            return found;
        };
        let all = self.declared_anywhere(self.name(template));
        let special = all.iter().filter(|&&it| {
            it != template
                && self.has_flag(it, Flags::SPECIALISATION)
                && self.path_of(it) == self.path_of(template)
        });
        for member in special.flat_map(|&it| self.own_members(it, name, namespaces)).take(MAX_SPECIALISATIONS)
        {
            found.push(Hit::Defined(Defined::plain([member])));
            found.evidence = Evidence::Inferred;
        }
        found
    }

    pub(super) fn as_namespace(&self, value: &Type<'p>) -> Option<Symbol> {
        match value {
            Type::Instance(symbol, _) if self.definition(*symbol).kind == Kind::Module => Some(*symbol),
            _ => None,
        }
    }

    /// The paths of the namespace that an expression names: two, if a macro opens it too.
    fn paths_of(&self, namespace: Site) -> Vec<Path<'p>> {
        let meaning = self.meaning(namespace);
        let places = meaning.places().filter(|&it| self.definition(it).kind == Kind::Module);
        places.map(|it| self.inner_path(it)).collect()
    }

    /// Searches a scope and those around it. They may be another file's, where a member is defined
    /// outside its class.
    fn search_outwards(&self, lookup: Lookup<'p>, file: FileId, scope: ScopeId) -> Option<Meaning<'p>> {
        let (facts, site) = (self.facts(file), lookup.site);
        let (mut extended, mut globs) = (None, Vec::new());
        let mut namespace = ScopeId::ROOT;
        for scope in facts.scope_chain(scope) {
            let found = match (facts[scope].kind, facts[scope].owner) {
                (ScopeKind::Module, _) => {
                    namespace = scope;
                    break;
                }
                (ScopeKind::Members, Some(id)) => {
                    let holder = Symbol { file, id };
                    if facts[id].kind == Kind::Extension
                        && let Type::Instance(class, _) = self.expand(&self.self_type(holder))
                    {
                        extended.get_or_insert(class);
                    }
                    self.in_class(lookup, holder)
                }
                _ if file == site.file => {
                    globs.extend(facts.globs_of(scope).map(|it| it.source).filter(|&it| it < site.id));
                    facts
                        .find_name(lookup.name)
                        .and_then(|name| self.local_name(site, scope, name, lookup.namespaces))
                }
                _ => None,
            };
            if found.is_some() {
                return found;
            }
        }
        let found = match extended {
            Some(class) if self.definition(class).kind == Kind::Module => {
                self.in_namespaces(lookup, &self.inner_path(class))
            }
            Some(class) => self
                .nested(|| self.search_outwards(lookup, class.file, self.definition(class).scope))
                .flatten(),
            None => None,
        };
        found.or_else(|| self.in_namespaces(lookup, &self.scope_path(file, namespace))).or_else(|| {
            globs.iter().find_map(|&source| self.through_glob(lookup, site.with(source), &mut Vec::new()))
        })
    }

    /// A member, or the name of the class or of one of its bases.
    fn in_class(&self, lookup: Lookup<'p>, holder: Symbol) -> Option<Meaning<'p>> {
        let Type::Instance(class, _) = self.expand(&self.self_type(holder)) else { return None };
        if self.definition(class).kind == Kind::Module {
            return None;
        }
        let member = self.implicit_member(holder, lookup.name, lookup.namespaces);
        if member.is_found() {
            return Some(self.likeliest_first(member, lookup.site.file));
        }
        // Its declaration in the class may be a macro's work.
        let mut outside = self.named_in_class(class, lookup.name);
        outside.retain(|&it| {
            self.definition(it).kind == Kind::Method && !self.has_flag(it, Flags::CALLED_IMPLICITLY)
        });
        if !outside.is_empty() && lookup.namespaces.contains(Namespaces::VALUE) {
            return Some(self.select(lookup.site.file, outside, lookup.namespaces));
        }
        let mro = self.mro(class);
        let named = mro
            .ancestors
            .iter()
            .find(|it| self.name(it.class) == lookup.name && lookup.namespaces.contains(Namespaces::TYPE))?;
        let is_template = !self.type_parameters(named.class).is_empty()
            || self.has_flag(named.class, Flags::SPECIALISATION);
        // With arguments, the name of a specialisation means its template.
        (!is_template || named.distance > 0).then(|| Meaning::of([named.class]))
    }

    fn in_namespaces(&self, lookup: Lookup<'p>, path: &[&'p str]) -> Option<Meaning<'p>> {
        (0..=path.len()).rev().find_map(|length| self.in_namespace(lookup, &path[..length], &mut Vec::new()))
    }

    pub(super) fn in_namespace(
        &self,
        lookup: Lookup<'p>,
        path: &[&'p str],
        visited: &mut Vec<Path<'p>>,
    ) -> Option<Meaning<'p>> {
        if visited.iter().any(|it| it[..] == *path) {
            return None;
        }
        visited.push(path.into());
        let Lookup { site, name, namespaces, within, .. } = lookup;
        let declared = self.visible_declarations(site.file, within, name);
        let is_wanted = |&it: &Symbol| {
            let definition = self.definition(it);
            definition.kind != Kind::Macro
                && definition.flags.contains(Flags::TENTATIVE) == lookup.is_tentative
                && definition.namespaces.intersects(namespaces)
                && self.path_of(it).is_some_and(|it| it[..] == *path)
                && self.has_its_name(it) == Some(true)
        };
        let mut found =
            self.select(site.file, declared.iter().copied().filter(is_wanted).collect(), namespaces);
        let has_functions =
            |found: &Meaning| found.defined().all(|it| self.definition(it.symbol()).kind.is_function());
        for ImportScope { file, scope, .. } in
            self.import_scopes(site.file, within).iter().filter(|it| it.path[..] == *path)
        {
            let facts = self.facts(*file);
            let is_earlier = |&source: &ExprId| *file != site.file || source < site.id;
            let named = facts.find_name(name).map_or(&[][..], |name| facts.named_in(*scope, name));
            let aliases = named.iter().copied().filter(|&id| {
                facts[id].kind == Kind::Alias && facts[id].value.as_ref().is_some_and(is_earlier)
            });
            if has_functions(&found) {
                self.add_overloads(&mut found, self.follow_aliases(*file, aliases.collect(), namespaces));
            }
            for source in facts.globs_of(*scope).map(|it| it.source).filter(is_earlier) {
                if has_functions(&found)
                    && let Some(more) = self.through_glob(lookup, Site { file: *file, id: source }, visited)
                {
                    self.add_overloads(&mut found, more);
                }
            }
        }
        found.if_any()
    }

    pub(super) fn add_overloads(&self, found: &mut Meaning<'p>, more: Meaning<'p>) {
        if found.defined().next().is_none() && !more.hits.is_empty() {
            *found = more;
        } else if more.defined().any(|it| self.definition(it.symbol()).kind.is_function()) {
            found.extend(more);
            found.are_rivals |= found.hits.len() > 1;
        }
    }

    fn through_glob(
        &self,
        lookup: Lookup<'p>,
        source: Site,
        visited: &mut Vec<Path<'p>>,
    ) -> Option<Meaning<'p>> {
        if let Some(used) = self
            .meaning(source)
            .defined()
            .map(Defined::symbol)
            .find(|&it| self.definition(it).kind == Kind::Macro)
            && source.file == lookup.site.file
        {
            return self.left_open_by(lookup, used, visited);
        }
        match self.value(source) {
            Type::Class(enumeration) => self.member(&enumeration, lookup.name, lookup.namespaces).if_found(),
            _ => self
                .paths_of(source)
                .iter()
                .find_map(|path| self.nested(|| self.in_namespace(lookup, path, visited))?),
        }
    }

    /// A tag declares its type, which a file that includes this one may go on to define.
    fn defined_by_includers(&self, lookup: Lookup<'p>) -> Option<Meaning<'p>> {
        let file = lookup.site.file;
        if lookup.namespaces != Namespaces::TYPE || !self.rules.is_included(self.project, file) {
            return None;
        }
        let all = self.declared_anywhere(lookup.name);
        let definitions =
            all.iter().copied().filter(|&it| self.is_complete_type(it) && self.sees(it.file, file));
        self.one_of_types(definitions.collect()).if_found()
    }

    /// A tag that a header only mentions is the type that is defined where the header is used.
    fn defined_beside(&self, lookup: Lookup<'p>) -> Option<Meaning<'p>> {
        let file = lookup.site.file;
        let is_tag = lookup.namespaces == Namespaces::TYPE && self.rules.is_included(self.project, file);
        let all = is_tag.then(|| self.visible_declarations(file, IncludeScope::SomeIncluder, lookup.name))?;
        let definitions = all.iter().copied().filter(|&it| self.is_complete_type(it) && self.is_ours(it));
        self.one_of_types(definitions.collect()).if_found()
    }

    /// What a name is that nothing visible declares. It may still be the project's, through an
    /// include that could not be followed or a declaration that a macro writes.
    fn unseen(&self, lookup: Lookup<'p>, paths: Option<&[Path<'p>]>) -> Meaning<'p> {
        let is_included = |file| self.rules.is_included(self.project, file);
        let may_be_meant = |&it: &Symbol| {
            let definition = self.definition(it);
            let is_reachable =
                is_included(it.file) || is_included(lookup.site.file) || self.has_external_linkage(it);
            let is_within = |path: Path<'p>| {
                paths.is_none_or(|all| {
                    all.contains(&path) || path.is_empty() && !all.iter().any(|it| it.first() == Some(&"std"))
                })
            };
            definition.namespaces.intersects(lookup.namespaces)
                && self.is_ours(it)
                && is_reachable
                && self.has_its_name(it) != Some(false)
                && self.path_of(it).is_some_and(is_within)
        };
        let is_bare = matches!(self.expression(lookup.site), Expr::Name { .. });
        match lookup.in_macro.is_some()
            || self.is_in_unknown_class(lookup.site)
            || self.declared_anywhere(lookup.name).iter().any(may_be_meant)
            || self.may_be_pasted(lookup)
        {
            true => Meaning::unknown(lookup.name),
            // A variable that a macro declares may have one of the project's types.
            false if is_bare && lookup.namespaces.contains(Namespaces::VALUE) => {
                Hit::Unnamed(Type::Unknown).into()
            }
            false => Meaning::foreign(lookup.name),
        }
    }

    /// Whether a bare name may be a member of a class, or of a base, that could not be worked out.
    pub(super) fn is_in_unknown_class(&self, site: Site) -> bool {
        let Expr::Name { name, scope, namespaces } = self.expression(site) else {
            return false;
        };
        let facts = self.facts(site.file);
        let classes = facts.scope_chain(scope).filter(|&it| facts[it].kind == ScopeKind::Members);
        classes.filter_map(|it| facts[it].owner).any(|id| {
            match self.expand(&self.self_type(Symbol { file: site.file, id })) {
                ref own @ Type::Instance(class, _) => {
                    self.mro(class).has_unknown_base
                        || self.may_wrap_own_type(own) && self.has_own_member(&facts[name], namespaces)
                }
                other => other == Type::Unknown,
            }
        })
    }
}
