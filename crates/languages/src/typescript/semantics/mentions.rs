//! Which type parameters a part of a declaration file mentions.
//!
//! A type carries the bindings of the parameters around it. Each step of a builder would double them, as
//! `this` holds all the earlier ones. A declaration file infers nothing, so there the text says which are needed.

use std::cell::RefCell;
use std::rc::Rc;

use crowfly_facts::{DefId, Expr, ExprId, FileFacts, Kind, NameId};
use crowfly_resolve::semantics::{Program, Site};
use crowfly_resolve::{FileId, Symbol};
use rustc_hash::FxHashMap;

use crate::typescript::is_declaration_file;

/// What may mention a parameter.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Part {
    Definition(Symbol),
    Operator(Site),
}

#[derive(Default)]
pub(super) struct Mentions {
    /// Ascending.
    names: RefCell<FxHashMap<Part, Rc<[NameId]>>>,
    /// The types of each file that mention their own `this`.
    polymorphic: RefCell<FxHashMap<FileId, Rc<[DefId]>>>,
}

impl Mentions {
    /// Whether a part may mention a parameter of its own file. That of a class stands for `this`.
    pub(super) fn include(&self, cx: &Program<'_, '_>, part: Part, parameter: Symbol) -> bool {
        let facts = cx.facts(parameter.file);
        // `infer T` is no reference, though it mentions `T`.
        let is_inferred = facts[parameter.id].kind == Kind::TypeParameter
            && facts[facts[parameter.id].scope].owner.is_none();
        if is_inferred || !is_declaration_file(cx.project.path(parameter.file)) {
            return true;
        }
        if facts[parameter.id].kind != Kind::TypeParameter {
            let mut known = self.polymorphic.borrow_mut();
            return known.entry(parameter.file).or_insert_with(|| polymorphic(facts)).contains(&parameter.id);
        }
        let mut known = self.names.borrow_mut();
        known
            .entry(part)
            .or_insert_with(|| names_in(facts, part))
            .binary_search(&facts[parameter.id].name)
            .is_ok()
    }
}

/// A class has one such expression whether or not it uses it.
fn polymorphic(facts: &FileFacts) -> Rc<[DefId]> {
    let mut counts: FxHashMap<DefId, usize> = FxHashMap::default();
    for (_, expression) in facts.expressions() {
        if let Expr::This(owner) = expression {
            *counts.entry(*owner).or_default() += 1;
        }
    }
    counts
        .into_iter()
        .filter(|&(it, count)| count > usize::from(facts[it].kind == Kind::Class))
        .map(|(it, _)| it)
        .collect()
}

fn names_in(facts: &FileFacts, part: Part) -> Rc<[NameId]> {
    let (mut names, mut expressions, mut definitions) = (Vec::new(), Vec::new(), Vec::new());
    match part {
        Part::Definition(symbol) => definitions.push(symbol.id),
        Part::Operator(site) => expressions.push(site.id),
    }
    loop {
        while let Some(id) = expressions.pop() {
            match facts[id] {
                Expr::Name { name, .. } => names.push(name),
                Expr::Definition(id) => definitions.push(id),
                Expr::Mapped { key, .. } => definitions.extend(facts[facts[key].scope].owner),
                Expr::Apply { base, arguments } => {
                    expressions.extend(facts[arguments].iter().map(|it| it.value).chain([base]))
                }
                Expr::Indexed { object, key } => expressions.extend([object, key]),
                Expr::Member { base: it, .. }
                | Expr::KeyOf(it)
                | Expr::Spread(it)
                | Expr::TypeOf(it)
                | Expr::Instance(it) => expressions.push(it),
                Expr::Union(parts)
                | Expr::Intersection(parts)
                | Expr::Tuple(parts)
                | Expr::Conditional(parts)
                | Expr::Template(parts) => expressions.extend(&facts[parts]),
                _ => {}
            }
        }
        let Some(id) = definitions.pop() else { break };
        let definition = &facts[id];
        if definition.kind == Kind::TypeParameter {
            names.push(definition.name);
            expressions.extend(&facts[definition.bases]);
            continue;
        }
        let first = facts.references.partition_point(|it| it.offset < definition.span.start);
        names.extend(
            facts.references[first..]
                .iter()
                .take_while(|it| it.offset < definition.span.end)
                .map(|it| it.name),
        );
        expressions.extend(bounds_of_keys(facts, id));
    }
    names.sort_unstable();
    names.dedup();
    names.into()
}

/// A mapping over `K extends keyof T` needs `T`, whose members it keeps.
fn bounds_of_keys(facts: &FileFacts, object: DefId) -> Option<ExprId> {
    let Expr::Mapped { keys, .. } = facts[facts[object].declared?] else { return None };
    let Expr::Name { name, scope, .. } = facts[keys] else { return None };
    let parameter = facts.scope_chain(scope).find_map(|it| facts.named_in(it, name).first())?;
    facts[facts[*parameter].bases].first().copied().filter(|&it| matches!(facts[it], Expr::KeyOf(_)))
}
