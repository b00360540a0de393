//! A method overrides one whose name differs only in case.

use crowfly_facts::{Flags, Kind, Namespaces};
use crowfly_resolve::Symbol;
use crowfly_resolve::semantics::{Hierarchy, Overriding, Reach, add_new};

use super::PhpSemantics;

impl<'p> Overriding<'p> for PhpSemantics<'p> {
    fn overridden(&self, cx: &Hierarchy<'_, 'p>, member: Symbol) -> Vec<Symbol> {
        let mut found = cx.plain_overridden(member);
        add_new(&mut found, self.in_other_cases(cx, member).filter(|&it| is_below(cx, member, it)));
        found
    }

    fn overriders(&self, cx: &Hierarchy<'_, 'p>, member: Symbol) -> Vec<Symbol> {
        let mut found = cx.plain_overriders(member);
        add_new(&mut found, self.in_other_cases(cx, member).filter(|&it| is_below(cx, it, member)));
        found
    }
}

impl<'p> PhpSemantics<'p> {
    /// The methods that are not private and spell the name of `member` in another case.
    fn in_other_cases(&self, cx: &Hierarchy<'_, 'p>, member: Symbol) -> impl Iterator<Item = Symbol> {
        let is_open = |it: Symbol| cx.definition(it).kind == Kind::Method && !cx.has_flag(it, Flags::PRIVATE);
        let others = match is_open(member) {
            true => self.rules.spellings(cx.project).others(cx.name(member), false),
            false => Vec::new(),
        };
        let named = move |name| cx.candidates(name, Namespaces::METHOD, Reach::Member).to_vec();
        others.into_iter().flat_map(named).filter(move |&it| is_open(it))
    }
}

/// Whether the class of `lower` inherits from that of `upper`.
fn is_below(cx: &Hierarchy<'_, '_>, lower: Symbol, upper: Symbol) -> bool {
    let classes = cx.member_of(lower).zip(cx.member_of(upper));
    classes.is_some_and(|(lower, upper)| lower != upper && cx.ask(|| cx.inherits(lower, upper)) == Some(true))
}
