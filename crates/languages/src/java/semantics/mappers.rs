//! What a name in one of MyBatis's statements means, as its `ParamNameResolver` and `TypeAliasRegistry` decide.

use crowfly_facts::{DefId, Expr, KeyKind, LinkKind, Namespaces};
use crowfly_resolve::semantics::{Evaluator, Hit, Meaning, Site, Type};
use crowfly_resolve::{Evidence, FileId, Symbol, narrow_context};

use crate::java::rules::JavaRules;
use crate::visibility::Visibility;

/// The parameters that MyBatis takes for itself.
const SPECIAL_TYPES: [&str; 2] = ["RowBounds", "ResultHandler"];
/// The names of a lone parameter that is a collection or an array.
const COLLECTION_NAMES: [&str; 3] = ["collection", "list", "array"];

pub(super) struct Mappers<'e, 'p> {
    pub(super) cx: &'e Evaluator<'e, 'p>,
    pub(super) rules: &'p JavaRules,
}

narrow_context!(Mappers: Evaluator);

impl<'p> Mappers<'_, 'p> {
    /// None for Java's own expressions. It has no keyword arguments, so each is a name in a statement.
    pub(super) fn own_meaning(&self, site: Site) -> Option<Meaning<'p>> {
        let facts = self.facts(site.file);
        match facts[site.id] {
            Expr::Keyword { call, name } => Some(self.argument(site.with(call), &facts[name])),
            Expr::Link { key, name } if facts[key].starts_with(LinkKind::TypeAlias.label()) => {
                self.linked(&facts[key]).if_any().or_else(|| self.class_named(site.file, &facts[name]))
            }
            _ => None,
        }
    }

    /// `call` has the statement's method, and the `parameterType` that stands in for it as its argument.
    fn argument(&self, call: Site, name: &'p str) -> Meaning<'p> {
        let Expr::Call { callee, arguments } = self.expression(call) else { return Meaning::unknown(name) };
        let methods = self.meaning(call.with(callee));
        if methods.first().is_none_or(|it| !self.is_ours(it)) {
            let declared = self.facts(call.file)[arguments].first().map(|it| self.value(call.with(it.value)));
            return self.member(&declared.unwrap_or(Type::Unknown), name, Namespaces::VALUE);
        }
        methods.places().map(|it| self.argument_of(it, name)).collect()
    }

    fn argument_of(&self, method: Symbol, name: &'p str) -> Meaning<'p> {
        let facts = self.facts(method.file);
        let mut parameters = facts[self.definition(method).parameters].to_vec();
        parameters.retain(|&id| {
            let class = facts[id].declared.and_then(|it| facts.last_name(it));
            !class.is_some_and(|it| SPECIAL_TYPES.contains(&&facts[it]))
        });
        // `@Param("x")` defines `x` beside the parameter, where no code sees it.
        let named = |id: DefId| {
            facts.definitions_in(facts[id].scope).iter().copied().find(|&it| {
                it != id
                    && facts[it].namespaces == Namespaces::ATTRIBUTE
                    && facts[it].declared == facts[id].declared
            })
        };
        let value = |id| self.value_of(&Meaning::of([method.with(id)]));
        if let [only] = parameters[..]
            && named(only).is_none()
        {
            let property = self.member(&value(only), name, Namespaces::VALUE);
            return match property.first() {
                Some(found) if self.is_ours(found) => property,
                _ if &facts[facts[only].name] == name => Meaning::of([method.with(only)]),
                _ if name == "_parameter" || COLLECTION_NAMES.contains(&name) => {
                    Hit::Unnamed(value(only)).into()
                }
                _ => Meaning::unknown(name),
            };
        }
        let by_name =
            parameters.iter().map(|&id| named(id).unwrap_or(id)).find(|&id| &facts[facts[id].name] == name);
        let by_position = || {
            let number = |prefix| name.strip_prefix(prefix)?.parse::<usize>().ok();
            let position = number("arg").or_else(|| number("param")?.checked_sub(1))?;
            Some(Hit::Unnamed(value(*parameters.get(position)?)).into())
        };
        by_name
            .map(|id| Meaning::of([method.with(id)]))
            .or_else(by_position)
            .unwrap_or_else(|| Meaning::unknown(name))
    }

    /// A scanned package registers each class under its own name. Which packages are scanned is not read.
    fn class_named(&self, from: FileId, name: &'p str) -> Option<Meaning<'p>> {
        let files = self.files_with_key(KeyKind::Defines, name).into_iter();
        let mut classes = Vec::from_iter(files.flat_map(|file| self.named(file, name)));
        classes.retain(|&it| {
            self.is_ours(it)
                && self.definition(it).kind.is_class()
                && self.definition(it).scope == self.facts(it.file).exports
                && self.rules.visibility(self.project, from, it.file) > Visibility::Hidden
        });
        let evidence = if classes.len() == 1 { Evidence::Inferred } else { Evidence::Guessed };
        Some(Meaning {
            evidence,
            ..classes.into_iter().map(|it| Meaning::of([it])).collect::<Meaning>().if_any()?
        })
    }
}
