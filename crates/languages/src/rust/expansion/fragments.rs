//! How far a fragment such as `$value:expr` reaches ("Metavariables").
//!
//! Nothing is parsed. Code that compiles has one of a few tokens after each kind of fragment ("Follow-set
//! Ambiguity Restrictions"), so it is enough to know how one may start and what cannot go on with it.

use super::trees::Tree;
use crate::rust::lexer::{self, Lexeme};
use crate::words::lists;

/// The keywords after which an operand is still to come.
const PREFIXES: &str = "as async box break const dyn else extern fn for if impl in let loop match move mut raw ref \
    return static unsafe while yield";
const STARTS_NO_EXPRESSION: &str =
    "as dyn else enum extern fn impl in let mod mut pub ref struct trait type use where";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fragment {
    Block,
    Expression,
    Identifier,
    Item,
    Lifetime,
    Literal,
    Meta,
    Path,
    Pattern,
    /// A pattern without `|` at its top.
    SinglePattern,
    Statement,
    Tree,
    Type,
    Visibility,
}

impl Fragment {
    pub(super) fn named(specifier: &str) -> Option<Self> {
        Some(match specifier {
            "block" => Self::Block,
            "expr" | "expr_2021" => Self::Expression,
            "ident" => Self::Identifier,
            "item" => Self::Item,
            "lifetime" => Self::Lifetime,
            "literal" => Self::Literal,
            "meta" => Self::Meta,
            "path" => Self::Path,
            "pat" => Self::Pattern,
            "pat_param" => Self::SinglePattern,
            "stmt" => Self::Statement,
            "tt" => Self::Tree,
            "ty" => Self::Type,
            "vis" => Self::Visibility,
            _ => return None,
        })
    }

    /// "Forwarding a matched fragment": another macro sees the tokens of only these.
    pub(super) fn is_transparent(self) -> bool {
        matches!(self, Self::Identifier | Self::Lifetime | Self::Tree)
    }

    /// How many of the trees it takes. None if they do not start with such a fragment.
    pub(super) fn length(self, trees: &[Tree]) -> Option<usize> {
        if self == Self::Visibility {
            return Some(visibility(trees));
        }
        let first = trees.first()?;
        let opaque = first.first().origin.fragment;
        let is_word = first.kind() == Lexeme::Word;
        let length = match self {
            Self::Tree if opaque != 0 => {
                trees.iter().take_while(|it| it.first().origin.fragment == opaque).count()
            }
            Self::Tree => 1,
            Self::Identifier => usize::from(is_word && opaque == 0 && !first.is("_")),
            Self::Lifetime => usize::from(first.kind() == Lexeme::Lifetime),
            Self::Block => usize::from(first.is("{")),
            Self::Literal => literal(trees),
            Self::Item if is_word || first.is("#") => item(trees),
            Self::Statement if first.is("let") => until(trees, "; , =>"),
            Self::Statement if is_word && lists(STARTS_NO_EXPRESSION, first.text()) => item(trees),
            Self::Expression | Self::Statement => expression(trees),
            Self::Meta if is_word || first.is("::") => until(trees, ", ; =>"),
            Self::Path if is_word || first.is("::") => a_type(trees),
            Self::Type => a_type(trees),
            Self::Pattern if !first.is("@") => until(trees, ", ; : = => if in"),
            Self::SinglePattern if !first.is("@") => until(trees, ", ; : = => if in |"),
            _ => 0,
        };
        (length > 0).then_some(length)
    }
}

fn until(trees: &[Tree], followers: &str) -> usize {
    trees.iter().take_while(|it| !lists(followers, it.text())).count()
}

fn visibility(trees: &[Tree]) -> usize {
    let is_restriction = |it: &Tree| {
        let first = it.inside().and_then(<[Tree]>::first);
        it.is("(") && first.is_some_and(|it| lists("crate in self super", it.text()))
    };
    match trees {
        [keyword, rest @ ..] if keyword.is("pub") => {
            1 + usize::from(rest.first().is_some_and(is_restriction))
        }
        _ => 0,
    }
}

fn literal(trees: &[Tree]) -> usize {
    let sign = usize::from(trees[0].is("-"));
    let is_literal = |it: &Tree| it.kind() == Lexeme::Literal || it.is("true") || it.is("false");
    if trees.get(sign).is_some_and(is_literal) { sign + 1 } else { 0 }
}

/// It ends with `;`, or with braces that are no part of a value or an import.
fn item(trees: &[Tree]) -> usize {
    let (mut angles, mut needs_semicolon) = (0, false);
    let ends = |tree: &Tree| {
        angles += lexer::angles(tree.text());
        needs_semicolon |= tree.is("use") || angles == 0 && matches!(tree.text(), "=" | ">=" | ">>=");
        tree.is(";") || tree.is("{") && angles == 0 && !needs_semicolon
    };
    trees.iter().position(ends).map_or(0, |it| it + 1)
}

fn a_type(trees: &[Tree]) -> usize {
    let (mut angles, mut has_operand) = (0, false);
    let goes_on = |tree: &&Tree| {
        let (outer, text) = (angles, tree.text());
        angles += lexer::angles(text);
        let fits = match tree.kind() {
            _ if angles < 0 => false,
            _ if outer > 0 => true,
            Lexeme::Word | Lexeme::Lifetime => !has_operand && text != "as" && text != "where",
            Lexeme::Open => text == "(" || text != "{" && !has_operand,
            Lexeme::Literal => false,
            _ if has_operand => lists(":: < << + -> !", text),
            _ => lists(":: < << & && * ! ?", text),
        };
        // What follows a lifetime or the angles of `for<'a>` is still part of the type.
        has_operand = match tree.kind() {
            Lexeme::Word => !lists(PREFIXES, text),
            Lexeme::Open => true,
            _ => angles < outer && !trees[0].is("for"),
        };
        fits
    };
    trees.iter().take_while(goes_on).count()
}

fn expression(trees: &[Tree]) -> usize {
    if lists(STARTS_NO_EXPRESSION, trees[0].text()) {
        return 0;
    }
    let (mut at, mut has_operand) = (0, false);
    while let Some(tree) = trees.get(at) {
        let (text, rest) = (tree.text(), &trees[at + 1..]);
        let (length, is_operand) = match tree.kind() {
            Lexeme::Word if text == "as" => (1 + a_type(rest), true),
            Lexeme::Word if has_operand && (text == "else" || text == "in" && trees[0].is("for")) => {
                (1, false)
            }
            Lexeme::Word | Lexeme::Literal if has_operand => break,
            Lexeme::Word => (1, !lists(PREFIXES, text)),
            Lexeme::Literal | Lexeme::Open => (1, true),
            Lexeme::Lifetime => (1 + usize::from(rest.first().is_some_and(|it| it.is(":"))), false),
            _ if has_operand && text == "?" => (1, true),
            _ if has_operand && lists(", ; : => -> @ # $ ~", text) => break,
            _ if has_operand => (1, false),
            _ if text == "|" => (2 + until(rest, "|"), false),
            _ if text == "->" && at > 0 => (1 + a_type(rest), true),
            _ if text == "<" => (angle_brackets(&trees[at..]), true),
            _ if lists("- ! * & && || :: .. ..=", text) => (1, false),
            _ => break,
        };
        (at, has_operand) = (at + length, is_operand);
    }
    at.min(trees.len())
}

fn angle_brackets(trees: &[Tree]) -> usize {
    let mut angles = 0;
    let closes = |tree: &Tree| {
        angles += lexer::angles(tree.text());
        angles <= 0
    };
    trees.iter().position(closes).map_or(trees.len(), |it| it + 1)
}

#[cfg(test)]
mod tests {
    use super::super::source_map::{Origin, Source};
    use super::super::trees;
    use super::*;

    #[test]
    fn a_fragment_ends_where_the_compiler_ends_it() {
        for (specifier, taken, left) in [
            ("ty", "&'a mut HashMap<K, Vec<V>>", ", x"),
            ("ty", "Box<dyn Fn(u8) -> u8 + Send>", "= 1"),
            ("ty", "<T as Trait>::Item", "[1]"),
            ("ty", "Order", "for Shop"),
            ("ty", "", "@inner"),
            ("expr", "|a, b| parse::<A, B>(a)? as Map<A, B>", ", x"),
            ("expr", "if a < b { 1 } else { 2 }", "=> x"),
            ("expr", "port", ": u16"),
            ("expr", "", "pub x"),
            ("item", "#[a] const A: B<C> = B { c: 1 };", "fn f() {}"),
            ("item", "impl<T> A for B<Item = T> {}", "struct C;"),
            ("vis", "pub", "(u8, u8)"),
            ("literal", "-1", "- 2"),
        ] {
            let parse = |text: &str| trees::parse(text, &|_| Origin::new(Source::Here, 0)).unwrap();
            let length = Fragment::named(specifier).unwrap().length(&parse(&format!("{taken} {left}")));
            assert_eq!(length.unwrap_or(0), parse(taken).len(), "{taken} {left}");
        }
    }
}
