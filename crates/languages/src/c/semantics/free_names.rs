//! A name that a macro's body neither declares nor takes as a parameter means what it does where the macro
//! is expanded: `[cpp.rescan]`.

use crowfly_facts::{Expr, Kind, Namespaces, ScopeId, ScopeKind};
use crowfly_resolve::Symbol;
use crowfly_resolve::semantics::{Meaning, Site, Type};

use super::Linkage;
use super::expansion::Expansion;

/// What a name in a macro's body was found to be.
struct Found<'a, 'p> {
    meaning: Meaning<'p>,
    /// The expansion whose macro declares it.
    declared_in: Option<&'a Expansion<'a>>,
}

impl<'p> Linkage<'_, 'p> {
    /// What the name at a site of a macro's body means in one expansion.
    pub(super) fn name_in(&self, site: Site, expansion: &Expansion<'_>) -> Meaning<'p> {
        self.find_in(site, expansion).meaning
    }

    /// Its value. The type of a macro's own variable may depend on the arguments.
    pub(super) fn value_of_name_in(&self, site: Site, expansion: &Expansion<'_>) -> Type<'p> {
        let Found { meaning, declared_in } = self.find_in(site, expansion);
        let source = declared_in.and(meaning.first()).and_then(|local| {
            Some(local.site(self.definition(local).declared.or(self.definition(local).value)?))
        });
        source.map_or_else(|| self.value_of(&meaning), |it| self.value_in(it, declared_in))
    }

    fn find_in<'a>(&self, site: Site, expansion: &'a Expansion<'a>) -> Found<'a, 'p> {
        let own = self.meaning(site);
        let Expr::Name { name, namespaces, .. } = self.expression(site) else {
            return Found { meaning: own, declared_in: None };
        };
        let is_declared = |it: Symbol| {
            it.file == site.file
                && self.definition(expansion.definition).span.contains(self.definition(it).offset)
        };
        if own.first().is_some_and(|it| it != expansion.definition && is_declared(it)) {
            return Found { meaning: own, declared_in: Some(expansion) };
        }
        let word = &self.facts(site.file)[name];
        // A macro's own name is not replaced again, so it is looked up without the macro.
        let outside =
            (word != self.name(expansion.definition)).then(|| self.around(word, namespaces, expansion));
        let is_macro = |it: &Meaning| it.first().is_some_and(|it| self.definition(it).kind == Kind::Macro);
        // No variable hides a macro that is called, since that is replaced first.
        let is_called_macro = namespaces.contains(Namespaces::FUNCTION_MACRO) && is_macro(&own);
        outside
            .flatten()
            .filter(|it| !is_called_macro || is_macro(&it.meaning))
            .unwrap_or(Found { meaning: own, declared_in: None })
    }

    /// Searches the variables of the macros around an expansion, and then the code that uses the outermost.
    fn around<'a>(
        &self,
        word: &'p str,
        namespaces: Namespaces,
        expansion: &'a Expansion<'a>,
    ) -> Option<Found<'a, 'p>> {
        let (place, facts) = (expansion.call, self.facts(expansion.call.file));
        let scope = self.scope_of(place)?;
        let owner = facts
            .scope_chain(scope)
            .filter_map(|it| facts[it].owner)
            .find(|&id| facts[id].kind == Kind::Macro);
        let Some(owner) = owner else {
            let meaning = self.linked_name(place, word, scope, namespaces).if_found()?;
            return Some(Found { meaning, declared_in: None });
        };
        // Parameters are replaced before the inner macro is expanded, so it cannot see them.
        let is_parameter = |it: Symbol| facts[facts[owner].parameters].contains(&it.id);
        let blocks = facts.scope_chain(scope).take_while(|&it| facts[it].kind != ScopeKind::Module);
        let mut locals =
            blocks.filter_map(|it| self.local_name(place, it, facts.find_name(word)?, namespaces));
        match locals.find(|it| !it.places().any(is_parameter)) {
            Some(meaning) => Some(Found { meaning, declared_in: expansion.outer }),
            None => self.around(word, namespaces, expansion.outer?),
        }
    }

    /// The scope of a macro's name, or of its call.
    fn scope_of(&self, place: Site) -> Option<ScopeId> {
        match self.expression(place) {
            Expr::Name { scope, .. } => Some(scope),
            Expr::Call { callee, .. } => self.scope_of(place.with(callee)),
            _ => None,
        }
    }
}
