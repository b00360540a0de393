//! What the grammar does not know yet: `new(value)` of Go 1.26, and the type parameters of a method of Go 1.27.
//! It is shown a text of the same length that it does know.

use std::borrow::Cow;
use std::ops::Range;

use crowfly_facts::Builder;

use super::grammar::Tree;
use crate::words::{is_letter, parenthesised_length};

/// The trees of a file.
pub(super) struct Trees<'t> {
    /// Each generic method is a function here.
    pub(super) whole: Tree<'t>,
    /// Those methods with their receivers and nothing else.
    pub(super) receivers: Option<Tree<'t>>,
}

pub(super) fn parse<'t>(text: &'t str, out: &mut Builder) -> Option<Trees<'t>> {
    let mut shown = Cow::Borrowed(text.as_bytes());
    // The grammar also wants a type after a `make` that the code has declared itself.
    let has_own_make = ["make :=", "make =", "func make("].iter().any(|it| text.contains(it));
    for word in ["new"].into_iter().chain(has_own_make.then_some("make")) {
        for start in memchr::memmem::find_iter(text.as_bytes(), word) {
            let rest = &text[start + word.len()..];
            if rest.starts_with('(') && !text[..start].ends_with(is_letter) && !takes_type(rest) {
                // To the grammar it is then a call like any other.
                shown.to_mut()[start].make_ascii_uppercase();
            }
        }
    }
    let methods = Vec::from_iter(generic_methods(text));
    let receivers = (!methods.is_empty()).then(|| {
        let mut heads = vec![b'\n'; text.len()];
        for Head { start, receiver, bracket } in methods {
            heads[start..bracket].copy_from_slice(&text.as_bytes()[start..bracket]);
            heads[bracket..bracket + 2].copy_from_slice(b"()");
            shown.to_mut()[receiver].fill(b' ');
        }
        Tree::parse_as(text, &heads, &mut Builder::default())
    });
    let quick = matches!(shown, Cow::Borrowed(_)).then(|| super::quick::parse(text, out)).flatten();
    Some(Trees {
        whole: quick.or_else(|| Tree::parse_as(text, &shown, out))?,
        receivers: receivers.flatten(),
    })
}

/// Whether the first argument in the parentheses that `rest` starts with has the syntax of a type. A name has, whatever it names.
fn takes_type(rest: &str) -> bool {
    let Some(length) = parenthesised_length(rest) else { return rest.starts_with("(struct") };
    let argument = rest[1..length - 1].trim().trim_start_matches('*');
    let is_name =
        !argument.starts_with(char::is_numeric) && argument.chars().all(|it| is_letter(it) || it == '.');
    if is_name {
        return argument.matches('.').count() < 2 && !matches!(argument, "true" | "false");
    }
    let (declaration, mut scratch) = (format!("var _ = make({argument})\n"), Builder::default());
    Tree::parse(&declaration, &mut scratch).is_some() && scratch.facts().problems.is_empty()
}

/// Where the parts of `func (s Sack) Grind[` are.
struct Head {
    start: usize,
    receiver: Range<usize>,
    bracket: usize,
}

fn generic_methods(text: &str) -> impl Iterator<Item = Head> {
    memchr::memmem::find_iter(text.as_bytes(), "\nfunc").filter_map(|newline| {
        let open = text.len()
            - text[newline + "\nfunc".len()..].trim_start_matches(' ').strip_prefix('(')?.len()
            - 1;
        let receiver = open..open + parenthesised_length(&text[open..])?;
        let rest = text[receiver.end..].trim_start_matches(' ');
        let after = rest.trim_start_matches(is_letter);
        let (name, list) = (&rest[..rest.len() - after.len()], after.strip_prefix('[')?);
        // The result of a function literal may have brackets too.
        let has_parameters = !matches!(name, "" | "map") && list.trim_start().starts_with(is_letter);
        let is_plain = !text[receiver.clone()].contains(['`', '"', '/']);
        (has_parameters && is_plain).then_some(Head {
            start: newline + 1,
            receiver,
            bracket: text.len() - after.len(),
        })
    })
}
