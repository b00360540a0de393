//! How deep ruff's parser will recurse. It grows its stack without bound.

use ruff_python_ast::token::TokenKind;
use ruff_python_parser::Mode;

use crate::limits::MAX_LEVELS;

/// No shorter text can do harm, so most files are spared a second pass.
const HARMLESS_BYTES: usize = 64 << 10;

/// Any operator may open a level, which lasts until its bracket closes or its line or list item ends.
pub(super) fn is_too_deep(text: &str) -> bool {
    if text.len() < HARMLESS_BYTES {
        return false;
    }
    let mut lexer = ruff_python_parser::lexer::lex(text, Mode::Module);
    let (mut open, mut levels) = (Vec::new(), 0);
    // A comma among a lambda's parameters ends nothing.
    let mut lambdas = 0;
    while levels + lambdas <= MAX_LEVELS {
        match lexer.next_token() {
            TokenKind::EndOfFile => return false,
            TokenKind::Lpar | TokenKind::Lsqb | TokenKind::Lbrace | TokenKind::Indent => {
                levels += 1;
                open.push(levels);
            }
            TokenKind::Rpar | TokenKind::Rsqb | TokenKind::Rbrace | TokenKind::Dedent => {
                levels = open.pop().unwrap_or(levels);
            }
            TokenKind::Comma | TokenKind::Semi => levels = open.last().copied().unwrap_or(0),
            TokenKind::Newline => (levels, lambdas) = (open.last().copied().unwrap_or(0), 0),
            TokenKind::Lambda => lambdas += 1,
            kind => levels += usize::from(kind.is_operator() || kind.is_keyword()),
        }
    }
    true
}
