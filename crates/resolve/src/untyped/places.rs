//! What the code does with a place: the members that it uses on it, and the items that it puts into it.

use std::rc::Rc;

use crowfly_facts::{DefId, Expr, ExprId, FileFacts, Flags, Kind, NameId, Role, Span, Test};

use super::Pass;
use crate::FileId;
use crate::types::Site;

/// How many members away from a variable a place may be.
const MAX_CHAIN: usize = 3;

/// A variable or an instance, or a chain of members on one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Place {
    file: FileId,
    /// The variable, or the class whose methods all mean the same instance.
    root: DefId,
    members: [Option<NameId>; MAX_CHAIN],
}

/// The members that are read or called on a place, sorted.
pub(super) type Usage<'p> = Vec<&'p str>;

/// A value that is stored in a member or a container.
#[derive(Clone, Copy)]
pub(super) struct Store {
    /// The member or the container.
    pub(super) target: Site,
    pub(super) value: Site,
    /// The value is a container whose items are stored.
    pub(super) is_many: bool,
}

impl<'p> Pass<'_, 'p> {
    /// The members that are used on the same receiver as this one, in the function or class that has it.
    pub(super) fn usage(&self, receiver: Site) -> Rc<Usage<'p>> {
        let Some(place) = self.place(receiver) else { return Rc::default() };
        self.memoise(&self.memos.usages, place, Rc::default, || {
            let facts = self.facts(place.file);
            let last = facts.last_name(receiver.id);
            let used = facts.references_in(extent(facts, place.root)).iter().filter_map(|reference| {
                let Expr::Member { base, name, .. } = facts[reference.expression] else { return None };
                let counts = reference.role != Role::Write
                    && (last.is_none() || facts.last_name(base) == last)
                    && !is_tested(facts, base)
                    && self.place(receiver.with(base)) == Some(place);
                counts.then(|| &facts[name])
            });
            let mut used = Vec::from_iter(used);
            used.sort_unstable();
            used.dedup();
            Rc::new(used)
        })
    }

    fn place(&self, site: Site) -> Option<Place> {
        let facts = self.facts(site.file);
        let (mut members, mut length, mut id) = ([None; MAX_CHAIN], 0, site.id);
        let root = loop {
            match facts[id] {
                Expr::Flow { declared, .. } => id = declared,
                Expr::Member { base, name, .. } => {
                    *members.get_mut(length)? = Some(name);
                    (length, id) = (length + 1, base);
                }
                Expr::This(class) => break class,
                Expr::Name { name, scope, .. } => {
                    let variable =
                        *facts.scope_chain(scope).find_map(|it| facts.named_in(it, name).first())?;
                    let method = facts[facts[variable].scope].owner;
                    let is_receiver = facts[variable].flags.contains(Flags::RECEIVER);
                    break method
                        .filter(|_| is_receiver)
                        .and_then(|it| facts.member_of(it))
                        .unwrap_or(variable);
                }
                _ => return None,
            }
        };
        Some(Place { file: site.file, root, members })
    }

    /// Everything that a file puts into a container.
    pub(super) fn additions(&self, file: FileId) -> Rc<[Store]> {
        self.memoise(&self.memos.additions, file, Rc::default, || {
            let facts = self.facts(file);
            let adders = self.language.adders.iter().filter_map(|it| Some((facts.find_name(it.name)?, it)));
            let adders = Vec::from_iter(adders);
            let store = |target, value, is_many| Store {
                target: Site { file, id: target },
                value: Site { file, id: value },
                is_many,
            };
            let addition = |(_, expression): (ExprId, &Expr)| match *expression {
                Expr::Assigned { target, value } => Some(store(container_of(facts, target)?, value, false)),
                Expr::Call { callee, arguments } => {
                    let Expr::Member { base, name, .. } = facts[callee] else { return None };
                    let (_, adder) = adders.iter().find(|(it, _)| *it == name)?;
                    Some(store(base, facts[arguments].get(adder.argument)?.value, adder.takes_many))
                }
                _ => None,
            };
            facts.expressions().filter_map(addition).collect()
        })
    }
}

/// The container that an expression is an item of: `orders` for `orders[0]`.
pub(super) fn container_of(facts: &FileFacts, item: ExprId) -> Option<ExprId> {
    match facts[item] {
        Expr::Entry { base, .. } | Expr::Part { base, .. } | Expr::TypeOf(base) => Some(base),
        Expr::Call { callee, .. } => match facts[callee] {
            Expr::Member { base, .. } => Some(base),
            _ => None,
        },
        Expr::Instance(inner) | Expr::Indexed { object: inner, .. } => container_of(facts, inner),
        Expr::FirstKnown(parts) => container_of(facts, *facts[parts].first()?),
        _ => None,
    }
}

/// The code that sees a variable, or has an instance.
fn extent(facts: &FileFacts, root: DefId) -> Span {
    let whole = Span::new(0, u32::MAX);
    match facts[root].kind {
        Kind::Class | Kind::Object => facts[root].span,
        // The methods of a constructor function stand beside it.
        Kind::Function | Kind::Extension => whole,
        _ => facts
            .scope_chain(facts[root].scope)
            .find_map(|it| facts[it].owner)
            .map_or(whole, |it| facts[it].span),
    }
}

/// Whether a test of its type or members guards the value. What is used behind one is not asked of every value.
fn is_tested(facts: &FileFacts, value: ExprId) -> bool {
    let Expr::Flow { current, .. } = facts[value] else { return false };
    matches!(facts[current], Expr::Narrow { test: Test::Is(_) | Test::Has(_), holds: true, .. })
}
