//! The names that a format string captures: `total` and `width` in `"{total:>width$}"`.

use crowfly_facts::{DefId, Expr, Namespaces, Role};

use super::grammar::{Field, Node, Syntax};
use super::items::Attributes;
use super::lowering::{Lowering, word};
use super::macros::{text_after, text_before};
use crate::words::{is_letter, lists};

/// The macros that format, by the position of their format string. In a macro that may have fields or a
/// target before that, it is the earliest position.
const FORMATTING: [&str; 3] = [
    "anyhow bail debug eprint eprintln error eyre format format_args format_err info miette panic print \
     println todo trace unimplemented unreachable warn",
    "assert debug_assert ensure event log prop_assert write writeln",
    "assert_eq assert_ne debug_assert_eq debug_assert_ne prop_assert_eq prop_assert_ne",
];

/// The attributes of `thiserror` and `derive_more`, whose format strings capture the fields of their item.
const FORMATTING_ATTRIBUTES: &str = "debug display error";

/// A name within a string.
struct Capture<'t> {
    name: &'t str,
    start: u32,
}

impl Lowering<'_> {
    /// Records what the format string among the `arguments` of a macro captures, if it has one.
    pub(super) fn format_captures(&mut self, name: &str, arguments: Node<'_>) {
        let Some(position) = FORMATTING.iter().position(|names| lists(names, name)) else { return };
        for Capture { name, start } in captured_by(arguments, position) {
            let rebound = self.rebound_name(name, Namespaces::VALUE, start);
            let variable = rebound.unwrap_or_else(|| self.builder.name(name, Namespaces::VALUE));
            self.builder.refer_if_found(name, self.offset(start), Role::Read, variable);
        }
    }

    /// Records the fields of the struct or variant `owner` that its `attributes` format.
    pub(super) fn formatted_fields(&mut self, owner: DefId, attributes: &Attributes<'_>) {
        let formatting = attributes.named().filter(|(name, _)| lists(FORMATTING_ATTRIBUTES, name));
        let lists = formatting.filter_map(|(_, attribute)| attribute.field(Field::Arguments));
        for Capture { name, start } in lists.flat_map(|arguments| captured_by(arguments, 0)) {
            let (members, word) = (self.builder.members(owner), self.builder.intern(name));
            if let Some(field) = self.builder.binding_in(members, word) {
                let field = self.builder.add(Expr::Definition(field));
                self.builder.refer(name, self.offset(start), Role::Read, field, None);
            }
        }
    }
}

/// What the first string from `position` on captures. A named argument of the same name hides it.
fn captured_by(arguments: Node<'_>, position: usize) -> Vec<Capture<'_>> {
    if !arguments.text().contains('{') {
        return Vec::new();
    }
    let mut rest = first_tokens(arguments).into_iter().skip(position);
    let is_whole = |it: &Node<'_>| text_after(arguments, *it).starts_with([',', ')', ']', '}', '/']);
    let is_string = |it: &Node<'_>| matches!(it.kind(), Syntax::StringLiteral | Syntax::RawStringLiteral);
    let Some(string) = rest.find(|it| is_string(it) && is_whole(it)) else { return Vec::new() };
    let is_label = |it: &Node<'_>| {
        text_after(arguments, *it).strip_prefix('=').is_some_and(|after| !after.starts_with('='))
    };
    let labels: Vec<&str> = rest.filter(is_label).map(|it| word(it).0).collect();
    let names = captures(string.text()).into_iter().filter(|it| !labels.contains(it));
    let start = |name: &str| string.start() + (name.as_ptr().addr() - string.text().as_ptr().addr()) as u32;
    names.map(|name| Capture { name, start: start(name) }).collect()
}

/// The first token of each argument. The commas of `f::<A, B>()` separate none.
fn first_tokens(arguments: Node<'_>) -> Vec<Node<'_>> {
    let (mut firsts, mut is_first, mut angles, mut end) = (Vec::new(), true, 0_usize, 0);
    for token in arguments.children_and_tokens() {
        // The tree has no nodes for operators.
        let operators = text_before(arguments, token).get(end..).unwrap_or_default();
        if angles > 0 || operators.starts_with("::<") {
            angles = (angles + operators.matches('<').count()).saturating_sub(operators.matches('>').count());
        }
        firsts.extend(is_first.then_some(token));
        is_first = token.kind() == Syntax::Comma && angles == 0;
        end = (token.span().end - arguments.start()) as usize;
    }
    firsts
}

/// The names in the placeholders of a string literal, as slices of it. The syntax is that of `std::fmt`.
fn captures(literal: &str) -> Vec<&str> {
    let (has_escapes, mut rest, mut names) = (!literal.starts_with('r'), literal, Vec::new());
    while let Some(at) = rest.find(|it| it == '{' || it == '\\' && has_escapes) {
        rest = &rest[at..];
        if let Some(after) = ["{{", "\\\\", "\\u{", "\\"].iter().find_map(|it| rest.strip_prefix(it)) {
            rest = after;
            continue;
        }
        let Some((placeholder, after)) = rest[1..].split_once('}') else { break };
        let (argument, options) = placeholder.split_once(':').unwrap_or((placeholder, ""));
        let counts = options.rsplit('$').skip(1).filter_map(|it| it.rsplit(|it| !is_letter(it)).next());
        names.push(argument.trim_end());
        names.extend(counts.map(|it| it.trim_start_matches('0')));
        rest = after;
    }
    names.retain(|it| it.chars().all(is_letter) && it.starts_with(|first: char| !first.is_numeric()));
    names
}

#[cfg(test)]
mod tests {
    use super::captures;

    #[test]
    fn placeholders_name_their_argument_and_their_counts() {
        let cases = [
            (r#""{a} {b:?} {} {0} {c:#010x}""#, "a b c"),
            (r#""{{a}} {{{b}}} \u{e9} \\{c}\n{d}""#, "b c d"),
            (r#""{:width$} {0:x<0w$} {a:.p$} {:1$}""#, "width w a p"),
            (r#"r"\u{a}""#, "a"),
            (r#""{a.b} {open""#, ""),
        ];
        for (literal, names) in cases {
            assert_eq!(captures(literal).join(" "), names, "{literal}");
        }
    }
}
