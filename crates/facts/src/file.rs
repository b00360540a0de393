//! The facts of one file, and the lookups within them.

use std::cmp::Reverse;
use std::hash::BuildHasher;
use std::ops::{Index, Range};
use std::sync::OnceLock;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use crate::{
    Argument, DefId, Definition, Directives, Expr, ExprId, Flags, Glob, Kind, List, NameId, Offer, Reference,
    Relation, Scope, ScopeId, ScopeKind, Span, StringId, Template, Written, WrittenId, written,
};

/// Everything that one file says. It is a pure function of the file's path and text.
///
/// Index it with a handle or a list: `facts[name]`, `facts[definition.bases]`.
#[derive(Debug, Serialize, Deserialize)]
pub struct FileFacts {
    /// The package that the file's exports belong to, in languages where files share one.
    pub package: Option<NameId>,
    /// The scope whose names other files can import.
    pub exports: ScopeId,
    /// The packages that it adds names to, each with the scope of those names, where a file may have several.
    pub packages: Vec<(NameId, ScopeId)>,
    /// Every use of a name, by offset.
    #[serde(with = "crate::deltas")]
    pub references: Vec<Reference>,
    /// Comments and docstrings, by offset.
    #[serde(with = "crate::deltas")]
    pub comments: Vec<Span>,
    /// What could not be read.
    pub problems: Vec<Problem>,
    /// What its preprocessor directives say.
    pub directives: Directives,
    /// What it offers to links.
    pub offers: Vec<Offer>,
    /// The symbols that it says hold the same data.
    pub relations: Vec<Relation>,
    pub(crate) globs: Vec<Glob>,
    pub(crate) templates: Vec<(DefId, Template)>,
    pub(crate) scopes: Vec<Scope>,
    #[serde(with = "crate::deltas")]
    pub(crate) definitions: Vec<Definition>,
    pub(crate) expressions: Vec<Expr>,
    #[serde(with = "crate::deltas")]
    pub(crate) expression_lists: Vec<ExprId>,
    #[serde(with = "crate::deltas")]
    pub(crate) definition_lists: Vec<DefId>,
    pub(crate) argument_lists: Vec<Argument>,
    pub(crate) name_text: String,
    #[serde(with = "crate::deltas")]
    pub(crate) name_ends: Vec<u32>,
    pub(crate) written: written::Tables,
    #[serde(skip)]
    pub(crate) calls_by_expression: OnceLock<Vec<u32>>,
    #[serde(skip)]
    names: OnceLock<HashTable<NameId>>,
    #[serde(skip)]
    sorted: OnceLock<Sorted>,
    #[serde(skip)]
    by_scope: OnceLock<Vec<DefId>>,
    #[serde(skip)]
    by_base: OnceLock<Vec<(NameId, DefId)>>,
    #[serde(skip)]
    containers: OnceLock<Vec<(u32, Option<DefId>)>>,
}

/// Something in a file that lowering had to step over.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    /// Where it starts.
    pub offset: u32,
    /// What is wrong, for a person to read.
    pub message: String,
}

/// Search orders, made when a file is first asked about.
#[derive(Debug)]
struct Sorted {
    /// By name, and then by scope.
    definitions: Vec<DefId>,
    /// Where those of each name start, and where the last end.
    starts: Vec<u32>,
    indirect: Vec<DefId>,
}

impl Default for FileFacts {
    fn default() -> Self {
        Self {
            package: None,
            exports: ScopeId::ROOT,
            packages: Vec::new(),
            references: Vec::new(),
            comments: Vec::new(),
            problems: Vec::new(),
            directives: Directives::default(),
            offers: Vec::new(),
            relations: Vec::new(),
            globs: Vec::new(),
            templates: Vec::new(),
            scopes: vec![Scope { kind: ScopeKind::Module, parent: None, owner: None, local: false }],
            definitions: Vec::new(),
            expressions: vec![Expr::Unknown, Expr::Null],
            expression_lists: Vec::new(),
            definition_lists: Vec::new(),
            argument_lists: Vec::new(),
            name_text: String::new(),
            name_ends: Vec::new(),
            written: written::Tables::default(),
            calls_by_expression: OnceLock::new(),
            names: OnceLock::new(),
            sorted: OnceLock::new(),
            by_scope: OnceLock::new(),
            by_base: OnceLock::new(),
            containers: OnceLock::new(),
        }
    }
}

impl FileFacts {
    /// Every definition, in the order of lowering.
    pub fn definitions(&self) -> impl Iterator<Item = (DefId, &Definition)> {
        self.definitions.iter().enumerate().map(|(index, definition)| (DefId::new(index), definition))
    }

    /// The definitions that lead to another: aliases, generated members and variables that forward calls.
    pub fn indirect_definitions(&self) -> impl Iterator<Item = (DefId, &Definition)> {
        self.sorted().indirect.iter().map(|&id| (id, &self[id]))
    }

    /// Roughly how much memory it takes.
    pub fn bytes(&self) -> usize {
        let tables = [
            size_of_val(&*self.references),
            size_of_val(&*self.definitions),
            size_of_val(&*self.expressions),
            size_of_val(&*self.directives.branches),
            size_of_val(&*self.directives.includes),
            size_of_val(&*self.argument_lists),
            size_of_val(&*self.expression_lists),
            size_of_val(&*self.definition_lists),
            size_of_val(&*self.comments),
            // With the search orders.
            size_of_val(&*self.name_ends) * 4 + self.definitions.len() * 16,
            self.written.bytes(),
        ];
        size_of::<Self>() + tables.iter().sum::<usize>() + size_of_val(&*self.scopes) + self.name_text.len()
    }

    /// Every expression.
    pub fn expressions(&self) -> impl Iterator<Item = (ExprId, &Expr)> {
        self.expressions.iter().enumerate().map(|(index, expression)| (ExprId::new(index), expression))
    }

    /// The call of `callee`, if that is the next expression.
    pub fn call_after(&self, callee: ExprId) -> Option<ExprId> {
        let next = callee.index() + 1;
        matches!(self.expressions.get(next), Some(Expr::Call { callee: it, .. }) if *it == callee)
            .then(|| ExprId::new(next))
    }

    /// The handle of `text`, if the file has that name anywhere.
    pub fn find_name(&self, text: &str) -> Option<NameId> {
        let hash = |name: &NameId| FxBuildHasher.hash_one(&self[*name]);
        let names = self.names.get_or_init(|| {
            let mut names = HashTable::with_capacity(self.name_ends.len());
            (0..self.name_ends.len())
                .map(NameId::new)
                .for_each(|it| _ = names.insert_unique(hash(&it), it, hash));
            names
        });
        names
            .find(FxBuildHasher.hash_one(text), |&name| {
                self.name_text.as_bytes()[self.name_range(name)] == *text.as_bytes()
            })
            .copied()
    }

    /// Whether the file has that name anywhere. For one question it is cheaper than [`Self::find_name`].
    pub fn has_name(&self, text: &str) -> bool {
        (0..self.name_ends.len()).any(|index| &self[NameId::new(index)] == text)
    }

    /// The definitions of a name in any scope.
    pub fn named(&self, text: &str) -> &[DefId] {
        self.find_name(text).map_or(&[], |name| self.with_name(name))
    }

    /// The definitions of a name in one scope, in the order of lowering.
    pub fn named_in(&self, scope: ScopeId, name: NameId) -> &[DefId] {
        let all = self.with_name(name);
        let from = &all[all.partition_point(|&id| self[id].scope < scope)..];
        &from[..from.partition_point(|&id| self[id].scope == scope)]
    }

    /// The definitions of one scope, in the order of lowering.
    pub fn definitions_in(&self, scope: ScopeId) -> &[DefId] {
        let all = self.by_scope.get_or_init(|| {
            let mut all: Vec<DefId> = self.definitions().map(|(id, _)| id).collect();
            all.sort_by_key(|&id| self[id].scope);
            all
        });
        let from = &all[all.partition_point(|&id| self[id].scope < scope)..];
        &from[..from.partition_point(|&id| self[id].scope == scope)]
    }

    /// The definitions that have a base whose last name is this, in the order of lowering.
    pub fn derived_from(&self, name: &str) -> impl Iterator<Item = DefId> + use<'_> {
        let all = self.by_base.get_or_init(|| {
            let bases = |(id, it): (DefId, &Definition)| {
                self[it.bases].iter().filter_map(move |&base| Some((self.last_name(base)?, id)))
            };
            let mut all = Vec::from_iter(self.definitions().flat_map(bases));
            all.sort_unstable();
            all.dedup();
            all
        });
        let name = self.find_name(name);
        let from = &all[all.partition_point(|it| Some(it.0) < name)..];
        from.iter().take_while(move |it| Some(it.0) == name).map(|it| it.1)
    }

    /// The modules and types whose members `scope` imports wholesale.
    pub fn globs_of(&self, scope: ScopeId) -> impl Iterator<Item = &Glob> {
        self.globs_in(scope).iter()
    }

    /// The same as a list.
    pub fn globs_in(&self, scope: ScopeId) -> &[Glob] {
        let from = &self.globs[self.globs.partition_point(|glob| glob.scope < scope)..];
        &from[..from.partition_point(|glob| glob.scope == scope)]
    }

    /// `scope` and the scopes around it, innermost first.
    pub fn scope_chain(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self[scope].parent)
    }

    /// Whether a person would ask about it: it has a name token and is neither an alias, a
    /// parameter nor a local variable. A nested function is a symbol.
    pub fn is_symbol(&self, id: DefId) -> bool {
        let definition = &self[id];
        let scope = &self[definition.scope];
        !definition.flags.contains(Flags::UNSPELLED)
            && match definition.kind {
                Kind::Alias | Kind::Parameter | Kind::Extension => false,
                Kind::TypeParameter => scope.kind != ScopeKind::Header && !scope.local,
                Kind::Variable | Kind::Constant => !scope.local,
                _ => true,
            }
    }

    /// Where another file's macro spells its name, if one does.
    pub fn template(&self, id: DefId) -> Option<Template> {
        self.templates.binary_search_by_key(&id, |it| it.0).ok().map(|position| self.templates[position].1)
    }

    /// Whether it lives within a function or block, or is a parameter.
    pub fn is_local(&self, id: DefId) -> bool {
        let scope = &self[self[id].scope];
        scope.local || scope.kind == ScopeKind::Header
    }

    /// The type, object or extension that it is a member of.
    pub fn member_of(&self, id: DefId) -> Option<DefId> {
        let scope = &self[self[id].scope];
        scope.owner.filter(|_| scope.kind == ScopeKind::Members)
    }

    /// The one of [`Self::packages`] that holds it, with the outermost definition around it.
    pub fn package_of(&self, id: DefId) -> Option<(&str, DefId)> {
        let outermost = self.scope_chain(self[id].scope).filter_map(|it| self[it].owner).last().unwrap_or(id);
        let &(name, _) = self.packages.iter().find(|&&(_, scope)| scope == self[outermost].scope)?;
        Some((&self[name], outermost))
    }

    /// The innermost symbol whose declaration holds the byte at `offset`. Inside a function that is
    /// a function or type, never a field that the function assigns.
    pub fn enclosing(&self, offset: u32) -> Option<DefId> {
        let is_container = |id: DefId, definition: &Definition| {
            let is_data = matches!(definition.kind, Kind::Field | Kind::Variant);
            !(is_data && (definition.flags.contains(Flags::ASSIGNED) || self.is_local(id)))
        };
        let changes = self.containers.get_or_init(|| {
            let containers =
                self.definitions().filter(|&(id, it)| self.is_symbol(id) && is_container(id, it));
            innermost(containers.map(|(id, it)| (it.span, id)).collect())
        });
        changes[..changes.partition_point(|&(start, _)| start <= offset)].last()?.1
    }

    /// The references that start within a span.
    pub fn references_in(&self, span: Span) -> &[Reference] {
        let from = &self.references[self.references.partition_point(|it| it.offset < span.start)..];
        &from[..from.partition_point(|it| it.offset < span.end)]
    }

    /// Whether the byte at `offset` lies in a comment or docstring.
    pub fn in_comment(&self, offset: u32) -> bool {
        let after = self.comments.partition_point(|comment| comment.start <= offset);
        after > 0 && self.comments[after - 1].contains(offset)
    }

    /// The last name that an expression spells: `b` in `a.b<T>`.
    pub fn last_name(&self, mut expression: ExprId) -> Option<NameId> {
        loop {
            match self[expression] {
                Expr::Name { name, .. }
                | Expr::Member { name, .. }
                | Expr::Link { name, .. }
                | Expr::Column { name, .. }
                | Expr::Builtin(name) => {
                    return Some(name);
                }
                Expr::Definition(id) => return Some(self[id].name),
                Expr::Apply { base, .. } | Expr::Flow { declared: base, .. } => expression = base,
                _ => return None,
            }
        }
    }

    /// Drops the search orders, which know nothing of what was added after they were made.
    pub(crate) fn forget_orders(&mut self) {
        self.calls_by_expression.take();
        self.names.take();
        self.sorted.take();
        self.by_scope.take();
        self.by_base.take();
        self.containers.take();
    }

    fn with_name(&self, name: NameId) -> &[DefId] {
        let Sorted { definitions, starts, .. } = self.sorted();
        let Some(&[start, end, ..]) = starts.get(name.index()..) else { return &[] };
        &definitions[start as usize..end as usize]
    }

    #[inline]
    fn name_range(&self, name: NameId) -> Range<usize> {
        let start = name.index().checked_sub(1).map_or(0, |previous| self.name_ends[previous]);
        start as usize..self.name_ends[name.index()] as usize
    }

    fn sorted(&self) -> &Sorted {
        self.sorted.get_or_init(|| {
            let mut keys = Vec::from_iter(self.definitions().map(|(id, it)| (it.name, it.scope, id)));
            keys.sort_unstable();
            let definitions = keys.into_iter().map(|(.., id)| id).collect();
            let mut starts = vec![0; self.name_ends.len() + 1];
            self.definitions.iter().for_each(|it| starts[it.name.index() + 1] += 1);
            (1..starts.len()).for_each(|position| starts[position] += starts[position - 1]);
            let is_indirect = |it: &Definition| {
                it.kind == Kind::Alias || it.stands_for.is_some() || it.flags.contains(Flags::FORWARDS)
            };
            let indirect = self.definitions().filter(|(_, it)| is_indirect(it)).map(|(id, _)| id).collect();
            Sorted { definitions, starts, indirect }
        })
    }
}

/// Each offset at which the innermost of some spans changes, with the one that it changes to.
fn innermost(mut spans: Vec<(Span, DefId)>) -> Vec<(u32, Option<DefId>)> {
    spans.sort_unstable_by_key(|&(span, id)| (span.start, Reverse(span.end), Reverse(id)));
    let (mut changes, mut open) = (Vec::new(), Vec::<(Span, DefId)>::new());
    let mut position = 0;
    for next in spans.into_iter().map(Some).chain([None]) {
        let start = next.map_or(u32::MAX, |(span, _)| span.start);
        while let Some((closed, _)) = open.pop_if(|(span, _)| span.end <= start) {
            position = position.max(closed.end);
            changes.push((position, open.last().map(|&(_, id)| id)));
        }
        position = start;
        changes.push((start, next.map(|(_, id)| id)));
        open.extend(next);
    }
    changes
}

impl Index<NameId> for FileFacts {
    type Output = str;

    #[inline]
    fn index(&self, name: NameId) -> &str {
        &self.name_text[self.name_range(name)]
    }
}

impl Index<StringId> for FileFacts {
    type Output = str;

    fn index(&self, string: StringId) -> &str {
        self.written.string(string)
    }
}

macro_rules! table {
    ($handle:ty => $item:ty, $($field:ident).+ [$position:ident]) => {
        impl Index<$handle> for FileFacts {
            type Output = $item;

            #[inline]
            fn index(&self, handle: $handle) -> &$item {
                &self.$($field).+[handle.$position()]
            }
        }
    };
}

table!(ScopeId => Scope, scopes[index]);
table!(DefId => Definition, definitions[index]);
table!(ExprId => Expr, expressions[index]);
table!(List<ExprId> => [ExprId], expression_lists[range]);
table!(List<DefId> => [DefId], definition_lists[range]);
table!(List<Argument> => [Argument], argument_lists[range]);
table!(WrittenId => Written, written.items[index]);
table!(List<Written> => [Written], written.items[range]);
