//! Names that only arguments explain: functions beside their arguments' types
//! (`[basic.lookup.argdep]`), and the arguments that macros declare.

use super::lookup::Lookup;
use super::{Linkage, MAX_VARIANTS};
use crate::c::PASTE;
use crate::c::includes::IncludeScope;
use crowfly_facts::{Expr, ExprId, Flags, KeyKind, Kind, Namespaces, ScopeKind, Span};
use crowfly_resolve::semantics::{Argument, Defined, Hit, Meaning, Site, Type};
use crowfly_resolve::{Evidence, FileId, Symbol};

/// How many macros are searched for the one that declares a name.
const MAX_MACROS: usize = 24;

impl<'p> Linkage<'_, 'p> {
    /// What ordinary lookup `found`, with the functions that a call's arguments add. They add none to a
    /// member, to a declaration in a block, or to what is no function.
    pub(super) fn with_associated(&self, lookup: Lookup<'p>, mut found: Meaning<'p>) -> Meaning<'p> {
        let is_free = |it: Symbol| self.definition(it).kind == Kind::Function && self.path_of(it).is_some();
        let Some(call) = self.facts(lookup.site.file).call_after(lookup.site.id) else { return found };
        if !found.places().all(is_free) {
            return found;
        }
        let declared = self.visible_declarations(lookup.site.file, IncludeScope::Own, lookup.name);
        let searched: Vec<_> = found.places().take(MAX_VARIANTS).map(|it| self.path_of(it)).collect();
        let is_elsewhere = |&it: &Symbol| {
            is_free(it)
                && self.is_ours(it)
                && !self.has_flag(it, Flags::TENTATIVE)
                && !searched.contains(&self.path_of(it))
        };
        let others: Vec<Symbol> = declared.iter().copied().filter(is_elsewhere).collect();
        if others.is_empty() {
            return found;
        }
        let is_open = |it: &Argument<'p>| {
            self.expand(&it.value).any(&mut |inner| matches!(inner, Type::Unknown | Type::Parameter(_)))
        };
        // An argument whose type is not known may be of any namespace.
        let more = if self.arguments(lookup.site.with(call)).iter().any(is_open) {
            Some(Meaning::rivals(others.into_iter().map(|it| Hit::Defined(Defined::plain([it])))))
        } else {
            self.beside_arguments(lookup)
        };
        if let Some(more) = more {
            self.add_overloads(&mut found, more);
        }
        found
    }

    /// The functions in the namespaces of the types that a call passes, of their bases and of their
    /// template arguments.
    pub(super) fn beside_arguments(&self, lookup: Lookup<'p>) -> Option<Meaning<'p>> {
        let call = lookup.site.with(self.facts(lookup.site.file).call_after(lookup.site.id)?);
        let declared = self.visible_declarations(call.file, IncludeScope::Own, lookup.name);
        declared.iter().find(|&&it| {
            self.definition(it).kind == Kind::Function && !self.has_flag(it, Flags::TENTATIVE)
        })?;
        let mut classes = Vec::new();
        for argument in self.arguments(call) {
            self.expand(&argument.value).any(&mut |inner| {
                // A number or a pointer is of no namespace.
                if let Type::Instance(class, _) = self.apparent(inner)
                    && !(self.is_stub(class) && self.path_of(class).is_some_and(|it| it.is_empty()))
                {
                    classes.extend(self.mro(class).ancestors.iter().map(|it| it.class));
                }
                false
            });
        }
        let (mut found, mut visited) = (Meaning::default(), Vec::new());
        for class in classes {
            let facts = self.facts(class.file);
            let scope =
                facts.scope_chain(facts[class.id].scope).find(|&it| facts[it].kind == ScopeKind::Module)?;
            if let Some(more) = self.in_namespace(lookup, &self.scope_path(class.file, scope), &mut visited) {
                self.add_overloads(&mut found, more);
            }
        }
        found.if_found()
    }

    /// Whether a macro in sight may declare a type of the name, by pasting an argument to one end of it.
    pub(super) fn may_be_pasted(&self, Lookup { site, name, namespaces, .. }: Lookup<'p>) -> bool {
        let is_pasted = |pattern: String| {
            !self.visible_files(site.file, IncludeScope::Own, KeyKind::Package, &pattern).is_empty()
        };
        let mut splits = name.char_indices().skip(1).map(|(at, _)| name.split_at(at));
        namespaces.contains(Namespaces::TYPE)
            && self.rules.has_pasted_types(self.project)
            && splits.any(|(start, end)| {
                is_pasted(format!("{start}{PASTE}")) || is_pasted(format!("{PASTE}{end}"))
            })
    }

    /// The argument of a macro that has the name. It is proven if the macro declares that
    /// argument, or if a function of the name is defined for the linker to find.
    pub(super) fn declared_by_macro(
        &self,
        lookup: Lookup<'p>,
        search: impl Fn(Lookup<'p>) -> Option<Meaning<'p>>,
    ) -> Option<Meaning<'p>> {
        let from = lookup.site.file;
        let declared = self.visible_declarations(from, IncludeScope::Own, lookup.name);
        declared.iter().find(|&&it| self.has_flag(it, Flags::TENTATIVE))?;
        let found = search(Lookup { is_tentative: true, ..lookup })?;
        let is_linked = |it: &Symbol| self.has_external_linkage(*it) && !self.has_flag(*it, Flags::TENTATIVE);
        let is_proven = |it: Symbol| {
            self.definition(it).kind == Kind::Function
                && self.declared_anywhere(lookup.name).iter().any(is_linked)
                || self
                    .argument_at(it)
                    .is_some_and(|(call, _)| self.declares(call, lookup.name, from, &mut Vec::new()))
        };
        let evidence = if found.places().any(is_proven) { Evidence::Proven } else { Evidence::Guessed };
        Some(self.unproven(Meaning { evidence: Evidence::Proven, ..found }, evidence))
    }

    /// Whether a declaration has the name that it is filed under. A function whose head is a macro has it only if the
    /// macro says so: `COMMAND(dim) { … }` may define `command_dim`. None if that macro is not in sight.
    pub(super) fn has_its_name(&self, symbol: Symbol) -> Option<bool> {
        let (facts, definition) = (self.facts(symbol.file), self.definition(symbol));
        if definition.kind != Kind::Function || !definition.flags.contains(Flags::CALLED_IMPLICITLY) {
            return Some(true);
        }
        let before = facts.references_in(Span::new(definition.span.start, definition.offset));
        let head = before.iter().find_map(|it| Some((it.name, it.call?)));
        let takes_name = |&(_, call): &(_, ExprId)| match facts[call] {
            Expr::Call { arguments, .. } => {
                facts[arguments].iter().any(|it| facts.last_name(it.value) == Some(definition.name))
            }
            _ => false,
        };
        let Some((head, call)) = head.filter(takes_name) else { return Some(true) };
        self.visible_declarations(symbol.file, IncludeScope::Own, &facts[head]).first()?;
        Some(self.declares(symbol.site(call), self.name(symbol), symbol.file, &mut Vec::new()))
    }

    /// What a macro's argument names, if it turns out to be declared elsewhere.
    pub(super) fn named_by_argument(&self, symbol: Symbol) -> Option<Symbol> {
        let is_open = self.has_flag(symbol, Flags::TENTATIVE) && self.definition(symbol).kind != Kind::Field;
        let (_, name) = is_open.then(|| self.argument_at(symbol))??;
        let named = self.meaning(name).first()?;
        (!self.has_flag(named, Flags::TENTATIVE) && self.is_ours(named)).then_some(named)
    }

    /// The call that a definition's token is an argument of, and the token as a name.
    fn argument_at(&self, symbol: Symbol) -> Option<(Site, Site)> {
        let facts = self.facts(symbol.file);
        let position =
            facts.references.binary_search_by_key(&facts[symbol.id].offset, |it| it.offset).ok()?;
        let Expr::FirstKnown(readings) = facts[facts.references[position].expression] else { return None };
        let [member, name] = facts[readings] else { return None };
        let Expr::Keyword { call, .. } = facts[member] else { return None };
        Some((symbol.site(call), symbol.site(name)))
    }

    /// Whether some macro that `from` sees declares the argument `word` when `call` uses it.
    fn declares(&self, call: Site, word: &str, from: FileId, met: &mut Vec<(Symbol, usize)>) -> bool {
        let facts = self.facts(call.file);
        let Expr::Call { callee, arguments } = facts[call.id] else { return false };
        let spelled = |id: ExprId| match facts[id] {
            Expr::Name { name, .. } => Some(&facts[name]),
            _ => None,
        };
        let position = facts[arguments].iter().position(|it| spelled(it.value) == Some(word));
        let (Some(name), Some(position)) = (spelled(callee), position) else {
            return false;
        };
        let mut declares = |symbol: Symbol| {
            if met.len() >= MAX_MACROS || met.contains(&(symbol, position)) {
                return None;
            }
            met.push((symbol, position));
            let (facts, definition) = (self.facts(symbol.file), self.definition(symbol));
            let parameter = &facts[*facts[definition.parameters].get(position)?];
            let mut body = (definition.visible_from?.index()..definition.value?.index()).map(ExprId::new);
            let passes_on = |id| self.declares(symbol.site(id), &facts[parameter.name], from, met);
            Some(parameter.flags.contains(Flags::DECLARES_ARGUMENT) || body.any(passes_on))
        };
        let all = self.visible_declarations(from, IncludeScope::Own, name);
        all.iter().any(|&it| self.definition(it).kind == Kind::Macro && declares(it) == Some(true))
    }
}
