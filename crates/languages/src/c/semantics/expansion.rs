//! What a macro gives: its body, read with the types of the arguments for its parameters.

use super::Linkage;
use super::declarations::Path;
use super::lookup::Lookup;
use std::cell::Cell;
use std::rc::Rc;

use crowfly_facts::{ArgumentKind, DefId, Expr, ExprId, Kind, NameId, Namespaces};
use crowfly_resolve::semantics::{Hit, Meaning, Site, Type};
use crowfly_resolve::{FileId, Symbol};

/// A macro with the arguments of one use.
pub(super) struct Expansion<'a> {
    pub(super) definition: Symbol,
    /// The call, or the name of a macro without parameters.
    pub(super) call: Site,
    /// The expansion that the use is part of.
    pub(super) outer: Option<&'a Expansion<'a>>,
    depth: u32,
    /// The steps taken so far, with those of the expansions around it.
    steps: Rc<Cell<u32>>,
}

const MAX_DEPTH: u32 = 8;
/// A macro may double in size at each level, so the work for one use is limited too.
const MAX_STEPS: u32 = 1000;

impl<'a> Expansion<'a> {
    /// An expansion that starts an evaluation, and so has all of the depth left.
    pub(super) fn of(definition: Symbol, call: Site, outer: Option<&'a Self>) -> Self {
        Self {
            definition,
            call,
            outer,
            depth: 0,
            steps: outer.map(|it| it.steps.clone()).unwrap_or_default(),
        }
    }

    /// The use that all the others are part of.
    pub(super) fn outermost(&self) -> Site {
        self.outer.map_or(self.call, Self::outermost)
    }

    fn may_go_on(&self) -> bool {
        self.depth < MAX_DEPTH && self.steps.replace(self.steps.get().saturating_add(1)) < MAX_STEPS
    }
}

impl<'p> Linkage<'_, 'p> {
    /// The value of a macro without parameters; none if the symbol is something else.
    pub(super) fn replacement(&self, symbol: Symbol) -> Option<Type<'p>> {
        let definition = self.definition(symbol);
        let is_plain = definition.kind == Kind::Macro && definition.namespaces.contains(Namespaces::VALUE);
        is_plain.then(|| definition.value.map_or(Type::Unknown, |body| self.value(symbol.site(body))))
    }

    /// The type that a macro without parameters stands for.
    pub(super) fn replacement_type(&self, symbol: Symbol) -> Option<Type<'p>> {
        self.replacement(symbol).map(|value| self.as_type(value))
    }

    fn as_type(&self, value: Type<'p>) -> Type<'p> {
        match value {
            Type::Class(inner) => self.forget_variables(&inner),
            Type::Never | Type::Function(_) => Type::Unknown,
            value => value,
        }
    }

    /// The value at a site, if that is a call of a macro with parameters.
    pub(super) fn expanded_call(&self, call: Site) -> Option<Type<'p>> {
        self.expansion(call, None).map(|it| self.expand_body(&it))
    }

    fn expansion<'a>(&self, call: Site, outer: Option<&'a Expansion<'a>>) -> Option<Expansion<'a>> {
        let Expr::Call { callee, .. } = self.expression(call) else {
            return None;
        };
        let Expr::Name { .. } = self.expression(call.with(callee)) else { return None };
        let name = call.with(callee);
        let definition = outer.map_or_else(|| self.meaning(name), |it| self.name_in(name, it)).first()?;
        let depth = outer.map_or(0, |it| it.depth + 1);
        let has_parameters = self.definition(definition).kind == Kind::Macro
            && self.definition(definition).namespaces == Namespaces::FUNCTION_MACRO;
        has_parameters.then(|| Expansion { depth, ..Expansion::of(definition, call, outer) })
    }

    fn expand_body(&self, expansion: &Expansion<'_>) -> Type<'p> {
        match self.definition(expansion.definition).value {
            Some(body) => self.value_in(expansion.definition.site(body), Some(expansion)),
            None => Type::Unknown,
        }
    }

    /// The argument for the parameter of this name, if there is such a parameter.
    fn argument_for(&self, expansion: &Expansion<'_>, name: NameId) -> Option<Site> {
        let facts = self.facts(expansion.definition.file);
        let position =
            facts[facts[expansion.definition.id].parameters].iter().position(|&id| facts[id].name == name)?;
        let Expr::Call { arguments, .. } = self.expression(expansion.call) else { return None };
        // Nothing is known of the positions from `__VA_ARGS__` on.
        let placed = self.facts(expansion.call.file)[arguments].iter();
        let argument = placed.take_while(|it| it.kind != ArgumentKind::Spread).nth(position);
        Some(expansion.call.with(argument.map_or(ExprId::UNKNOWN, |it| it.value)))
    }

    /// The word that a name in a macro's body turns into.
    fn word_in(&self, file: FileId, name: NameId, within: Option<&Expansion<'_>>) -> Option<&'p str> {
        let Some((expansion, argument)) = within.and_then(|it| Some((it, self.argument_for(it, name)?)))
        else {
            return Some(&self.facts(file)[name]);
        };
        let Expr::Name { name, .. } = self.expression(argument) else { return None };
        self.word_in(argument.file, name, expansion.outer)
    }

    /// Types are read as values too: an argument that is a type gives an instance of it.
    pub(super) fn value_in(&self, site: Site, within: Option<&Expansion<'_>>) -> Type<'p> {
        let Some(expansion) = within else { return self.value(site) };
        expansion
            .may_go_on()
            .then(|| self.nested(|| self.step_in(site, expansion)))
            .flatten()
            .unwrap_or(Type::Unknown)
    }

    fn step_in(&self, site: Site, expansion: &Expansion<'_>) -> Type<'p> {
        let facts = self.facts(site.file);
        let value = |id| self.value_in(site.with(id), Some(expansion));
        match facts[site.id] {
            Expr::Name { name, .. } => match self.argument_for(expansion, name) {
                Some(argument) => self.value_in(argument, expansion.outer),
                None => self.value_of_name_in(site, expansion),
            },
            Expr::Member { base, name, namespaces } => match self.word_in(site.file, name, Some(expansion)) {
                Some(word) => match self.as_type(value(base)) {
                    owner if self.as_namespace(&owner).is_some() => self.value(site),
                    owner => self.value_of(&self.member(&owner, word, namespaces)),
                },
                None => Type::Unknown,
            },
            Expr::Call { callee, arguments } => match self.expansion(site, Some(expansion)) {
                Some(inner) => self.expand_body(&inner),
                None if self.is_as_written(site.with(callee), expansion) && !self.value(site).is_vague() => {
                    self.value(site)
                }
                None => {
                    let arguments: Vec<Type> = facts[arguments].iter().map(|it| value(it.value)).collect();
                    self.result_with(&value(callee), &arguments)
                }
            },
            Expr::TypeOf(inner) => value(inner),
            Expr::Instance(inner) => self.as_type(value(inner)),
            Expr::FirstKnown(parts) => {
                facts[parts].iter().map(|&it| value(it)).find(|it| !it.is_vague()).unwrap_or(Type::Unknown)
            }
            Expr::Apply { arguments, .. } => match self.annotation(site) {
                Type::Instance(class, bindings) => {
                    let given = facts[arguments].iter().map(|it| self.as_type(value(it.value)));
                    Type::Instance(
                        class,
                        bindings.iter().map(|(parameter, _)| *parameter).zip(given).collect(),
                    )
                }
                other => other,
            },
            _ => self.value(site),
        }
    }

    /// Whether it is a name that means the same in an expansion as where the macro is defined.
    fn is_as_written(&self, site: Site, expansion: &Expansion<'_>) -> bool {
        matches!(self.expression(site), Expr::Name { .. })
            && self.name_in(site, expansion).first() == self.meaning(site).first()
    }

    /// A name in what a macro leaves open for the code after it: namespaces, or a function's parameters.
    pub(super) fn left_open_by(
        &self,
        lookup: Lookup<'p>,
        used: Symbol,
        visited: &mut Vec<Path<'p>>,
    ) -> Option<Meaning<'p>> {
        let (facts, definition) = (self.facts(used.file), self.definition(used));
        match facts[definition.value?] {
            Expr::Tuple(opened) => {
                let path: Path =
                    facts[opened].iter().filter_map(|&it| Some(&facts[facts.last_name(it)?])).collect();
                (1..=path.len()).rev().find_map(|length| self.in_namespace(lookup, &path[..length], visited))
            }
            Expr::TypeOf(last) => {
                let ends_macro =
                    |id: DefId| facts[id].kind == Kind::Function && facts[id].span.end == definition.span.end;
                let is_parameter = |&&id: &&DefId| {
                    facts[id].kind == Kind::Parameter && facts[facts[id].scope].owner.is_some_and(ends_macro)
                };
                if let Some(&id) = facts.named(lookup.name).iter().find(is_parameter) {
                    return Some(Meaning::of([used.with(id)]));
                }
                let last = if let Expr::Call { callee, .. } = facts[last] { callee } else { last };
                let inner = self.meaning(used.site(last)).first()?;
                (self.definition(inner).kind == Kind::Macro)
                    .then(|| self.nested(|| self.left_open_by(lookup, inner, visited)))??
            }
            _ => None,
        }
    }

    /// The member that an argument names, if the call uses a macro that puts it after a dot.
    pub(super) fn member_as_argument(
        &self,
        call: Site,
        name: &'p str,
        within: Option<&Expansion<'_>>,
    ) -> Meaning<'p> {
        let found = self.expansion(call, within).and_then(|it| self.member_in(&it, name));
        found.unwrap_or_else(|| Hit::Unnamed(Type::Null).into())
    }

    fn member_in(&self, expansion: &Expansion<'_>, word: &'p str) -> Option<Meaning<'p>> {
        let (symbol, definition) = (expansion.definition, self.definition(expansion.definition));
        let facts = self.facts(symbol.file);
        let is_word = |name| {
            self.argument_for(expansion, name).is_some()
                && self.word_in(symbol.file, name, Some(expansion)) == Some(word)
        };
        let passes_word = |it: &crowfly_facts::Argument| matches!(facts[it.value], Expr::Name { name, .. } if is_word(name));
        let mut doubt = None;
        for id in (definition.visible_from?.index()..definition.value?.index()).map(ExprId::new) {
            let found = match facts[id] {
                Expr::Member { base, name, namespaces } if is_word(name) => Some(self.member(
                    &self.as_type(self.value_in(symbol.site(base), Some(expansion))),
                    word,
                    namespaces,
                )),
                Expr::Call { arguments, .. }
                    if facts[arguments].iter().any(passes_word) && expansion.may_go_on() =>
                {
                    self.expansion(symbol.site(id), Some(expansion))
                        .and_then(|inner| self.nested(|| self.member_in(&inner, word))?)
                }
                _ => None,
            };
            if found.as_ref().is_some_and(Meaning::is_found) {
                return found;
            }
            doubt = doubt.or(found);
        }
        doubt
    }
}
