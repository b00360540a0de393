//! Matching the arguments of an invocation against the left side of a rule.

use std::rc::Rc;

use super::Budget;
use super::fragments::Fragment;
use super::trees::{self, Tree};

pub(super) enum Pattern {
    Token(Rc<str>),
    /// The opening bracket, and what it holds.
    Group(Rc<str>, Vec<Pattern>),
    Metavariable(Rc<str>, Fragment),
    Repetition {
        inside: Vec<Pattern>,
        separator: Option<Rc<str>>,
        least: usize,
        most: usize,
    },
}

/// What the metavariables of a rule, or of one round of a repetition, stand for.
pub(super) type Bindings<'a> = Vec<(&'a str, Binding<'a>)>;

pub(super) enum Binding<'a> {
    One(&'a [Tree], Fragment),
    /// One for each round.
    Many(Vec<Binding<'a>>),
}

pub(super) fn patterns(mut trees: &[Tree]) -> Option<Vec<Pattern>> {
    let mut all = Vec::new();
    loop {
        let (pattern, rest) = match trees {
            [] => return Some(all),
            [dollar, Tree::Group(_, inside, _), after @ ..] if dollar.is("$") => {
                let (separator, operator) = trees::repetition(after)?;
                let repetition = Pattern::Repetition {
                    inside: patterns(inside)?,
                    separator: separator.map(|it| Rc::clone(&it.text)),
                    least: usize::from(operator == "+"),
                    most: if operator == "?" { 1 } else { usize::MAX },
                };
                (repetition, &after[1 + usize::from(separator.is_some())..])
            }
            [dollar, Tree::Leaf(name), colon, specifier, rest @ ..] if dollar.is("$") && colon.is(":") => {
                (Pattern::Metavariable(Rc::clone(&name.text), Fragment::named(specifier.text())?), rest)
            }
            [Tree::Leaf(token), rest @ ..] => (Pattern::Token(Rc::clone(&token.text)), rest),
            [Tree::Group(open, inside, _), rest @ ..] => {
                (Pattern::Group(Rc::clone(&open.text), patterns(inside)?), rest)
            }
        };
        all.push(pattern);
        trees = rest;
    }
}

/// The bindings, if the patterns take all of the trees.
pub(super) fn matched<'a>(
    patterns: &'a [Pattern],
    trees: &'a [Tree],
    budget: &mut Budget,
) -> Option<Bindings<'a>> {
    let mut bindings = Bindings::new();
    take(patterns, trees, &mut bindings, budget)?.is_empty().then_some(bindings)
}

/// Matches the start of the trees, and gives the rest. The compiler never looks ahead either, so a
/// repetition takes all that it can.
fn take<'a>(
    patterns: &'a [Pattern],
    mut trees: &'a [Tree],
    bindings: &mut Bindings<'a>,
    budget: &mut Budget,
) -> Option<&'a [Tree]> {
    for pattern in patterns {
        budget.spend(1)?;
        trees = match pattern {
            Pattern::Token(text) => after_token(text, trees)?,
            Pattern::Group(open, inside) => {
                let rest = after_token(open, trees)?;
                take(inside, trees[0].inside()?, bindings, budget)?.is_empty().then_some(rest)?
            }
            Pattern::Metavariable(name, fragment) => {
                let (taken, rest) = trees.split_at(fragment.length(trees)?);
                budget.spend(taken.len())?;
                bindings.push((name, Binding::One(taken, *fragment)));
                rest
            }
            Pattern::Repetition { inside, separator, least, most } => {
                let mut rounds = Vec::new();
                while rounds.len() < *most {
                    let mut round = Bindings::new();
                    let start = match separator.as_ref().filter(|_| !rounds.is_empty()) {
                        Some(separator) => after_token(separator, trees),
                        None => Some(trees),
                    };
                    match start.and_then(|it| take(inside, it, &mut round, budget)) {
                        Some(rest) if rest.len() < trees.len() => trees = rest,
                        _ => break,
                    }
                    rounds.push(round.into_iter());
                }
                if rounds.len() < *least {
                    return None;
                }
                // Each round binds the same names in the same order.
                for_each_name(inside, &mut |name| {
                    let each = rounds.iter_mut().filter_map(Iterator::next).map(|(_, binding)| binding);
                    bindings.push((name, Binding::Many(each.collect())));
                });
                trees
            }
        };
    }
    Some(trees)
}

fn after_token<'a>(text: &str, trees: &'a [Tree]) -> Option<&'a [Tree]> {
    let (first, rest) = trees.split_first()?;
    (first.is(text) && first.first().origin.fragment == 0).then_some(rest)
}

fn for_each_name<'a>(patterns: &'a [Pattern], visit: &mut dyn FnMut(&'a str)) {
    for pattern in patterns {
        match pattern {
            Pattern::Token(_) => {}
            Pattern::Metavariable(name, _) => visit(name),
            Pattern::Group(_, inside) | Pattern::Repetition { inside, .. } => for_each_name(inside, visit),
        }
    }
}
