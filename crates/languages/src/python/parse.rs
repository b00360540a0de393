//! Parsing that loses no definition to a bracket which was left open above it.

use ruff_python_ast::token::TokenKind;
use ruff_python_ast::{ModModule, PySourceType};
use ruff_python_parser::{Parsed, parse_unchecked_source};
use ruff_text_size::Ranged;

use crate::limits::{Refusal, refuse};

pub(super) fn parse(text: &str, source_type: PySourceType) -> Parsed<ModModule> {
    if super::nesting::is_too_deep(text) {
        refuse(Refusal::TooDeep);
    }
    parse_unchecked_source(text, source_type)
}

/// Within a bracket, the parser's recovery may take `def` or `class` for a name. This parses again
/// with a space in place of each such bracket.
pub(super) fn repaired(
    text: &str,
    source_type: PySourceType,
    parsed: &Parsed<ModModule>,
) -> Option<Parsed<ModModule>> {
    let (mut open, mut unclosed) = (Vec::new(), Vec::new());
    let mut starts_line = true;
    for token in parsed.tokens() {
        match token.kind() {
            TokenKind::Lpar | TokenKind::Lsqb | TokenKind::Lbrace => open.push(token.range()),
            TokenKind::Rpar | TokenKind::Rsqb | TokenKind::Rbrace => drop(open.pop()),
            TokenKind::Newline => open.clear(),
            _ if starts_line && matches!(&text[token.range()], "def" | "class") => unclosed.append(&mut open),
            _ => {}
        }
        starts_line = token.kind().is_any_newline();
    }
    let mut shown = Some(text.to_owned()).filter(|_| !unclosed.is_empty())?;
    unclosed
        .into_iter()
        .for_each(|bracket| shown.replace_range(std::ops::Range::<usize>::from(bracket), " "));
    Some(parse(&shown, source_type))
}
