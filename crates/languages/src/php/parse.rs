//! Parsing, and the way back from the parser's positions to the file's.

use crowfly_facts::Span;
use php_rs_parser::bumpalo::Bump;
use php_rs_parser::diagnostics::ParseError;
use php_rs_parser::{ArenaParseResult, ParseOptions, parse_arena_with};

use crate::mending::{Apostrophe, mended};

/// The parser recurses at most 512 levels, which this much stack holds in any build.
const STACK_BYTES: usize = 16 << 20;

pub(super) type Parsed<'a> = ArenaParseResult<'a, 'a>;

pub(super) fn parse<'a>(arena: &'a Bump, source: &'a str) -> Parsed<'a> {
    let options = ParseOptions::default().source_map(false);
    stacker::maybe_grow(STACK_BYTES, STACK_BYTES, || parse_arena_with(arena, source, &options))
}

/// The errors that cost a part of the tree. The others are what only the compiler would refuse.
pub(super) fn faults<'e>(parsed: &'e Parsed<'_>) -> impl Iterator<Item = &'e ParseError> {
    parsed.errors.iter().filter(|it| it.leaves_ast_incomplete())
}

/// The tree of a faulty text with its brackets paired by indentation, if that has fewer faults.
pub(super) fn repaired<'a>(arena: &'a Bump, parsed: &Parsed<'a>) -> Option<Parsed<'a>> {
    let count = faults(parsed).count();
    if count == 0 {
        return None;
    }
    let text = String::from_utf8(mended(parsed.source.as_bytes(), Apostrophe::String)?).ok()?;
    let second = parse(arena, arena.alloc_str(&text));
    (faults(&second).count() < count).then_some(second)
}

/// Where the pieces of generated code come from. Without any, the code is the file's own text.
#[derive(Default)]
pub(super) struct SourceMap {
    /// Each piece's start in the code, ascending, with its bytes in the file.
    pieces: Vec<(u32, Span)>,
}

impl SourceMap {
    pub(super) fn add(&mut self, start: usize, original: Span) {
        self.pieces.push((start as u32, original));
    }

    /// A position between pieces counts as the end of the piece before it.
    pub(super) fn position(&self, generated: u32) -> u32 {
        match self.pieces[..self.pieces.partition_point(|it| it.0 <= generated)].last() {
            Some(&(start, original)) => (original.start + (generated - start)).min(original.end),
            None if self.pieces.is_empty() => generated,
            None => 0,
        }
    }
}
