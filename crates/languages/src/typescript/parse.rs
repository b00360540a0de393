//! Gets a syntax tree out of any text.
//!
//! oxc gives up at the first serious error. The lines at fault are then blanked, at equal length,
//! and the text parsed again, so that a file in mid-edit keeps its other symbols.

use std::ops::Range;

use crowfly_facts::{Builder, FileFacts};
use oxc_allocator::Allocator;
use oxc_ast::ast::Program;
use oxc_parser::{ParseOptions, Parser};
use oxc_span::SourceType;

use super::components::{self, Framework};
use super::lowering::Lowering;
use super::{is_declaration_file, is_javascript, nesting};
use crate::limits::{Refusal, refuse};
use crate::mending::{Apostrophe, mended, without_conflict_markers};

const MAX_REPAIRS: usize = 16;
/// Further into a file, a statement with errors is blanked whole, since each repair costs several parses.
const MOST_REPAIRED_BYTES: usize = 256 << 10;
const MAX_MISSING_BRACES: usize = 4;

pub(super) fn lower(path: &str, text: &str) -> FileFacts {
    if let Some(framework) = Framework::of(path) {
        return components::lower(framework, path, text);
    }
    let (mut builder, allocator) = (Builder::default(), Allocator::default());
    match leniently(&allocator, text, source_type(path), &mut builder) {
        Some(program) => super::angular::extend(path, text, Lowering::file(builder, path, text, &program)),
        None => builder.finish(),
    }
}

/// Parses as much of `text` as repairs can save, and records its first error.
pub(super) fn leniently<'a>(
    allocator: &'a Allocator,
    text: &'a str,
    mut source_type: SourceType,
    builder: &mut Builder,
) -> Option<Program<'a>> {
    let mut error = match parse(allocator, text, source_type) {
        Ok(program) => return Some(program),
        Err(Failure::TooDeep) => refuse(Refusal::TooDeep),
        Err(Failure::At(offset)) => offset,
    };
    if source_type.is_javascript() {
        // Most of Flow's annotations are valid TypeScript.
        source_type = SourceType::tsx().with_unambiguous(true);
        match parse(allocator, text, source_type) {
            Ok(program) => return Some(program),
            Err(Failure::At(offset)) => error = error.max(offset),
            Err(Failure::TooDeep) => {}
        }
    }
    builder.problem(error as u32, "syntax error");
    let repaired = repair(text, source_type).unwrap_or_else(|| salvage(text, source_type));
    parse(allocator, allocator.alloc_str(&repaired), source_type).ok()
}

pub(super) enum Failure {
    TooDeep,
    At(usize),
}

pub(super) fn parse<'a>(
    allocator: &'a Allocator,
    text: &'a str,
    source_type: SourceType,
) -> Result<Program<'a>, Failure> {
    let stack = nesting::stack_needed(text).ok_or(Failure::TooDeep)?;
    let options = ParseOptions { allow_return_outside_function: true, ..ParseOptions::default() };
    let parser = Parser::new(allocator, text, source_type).with_options(options);
    let parsed = stacker::maybe_grow(stack, stack, || parser.parse());
    if !parsed.panicked {
        return Ok(parsed.program);
    }
    let label = parsed.diagnostics.iter().rev().find_map(|diagnostic| diagnostic.labels.first());
    Err(Failure::At(text.floor_char_boundary(label.map_or(0, |label| label.offset() as usize))))
}

fn source_type(path: &str) -> SourceType {
    let source_type = match path {
        _ if is_javascript(path) => SourceType::jsx(),
        _ if is_declaration_file(path) => SourceType::d_ts(),
        _ if path.ends_with('x') => SourceType::tsx(),
        _ => SourceType::ts(),
    };
    source_type.with_unambiguous(true)
}

fn first_error(text: &str, source_type: SourceType) -> Option<usize> {
    match parse(&Allocator::default(), text, source_type) {
        Ok(_) => None,
        Err(Failure::TooDeep) => Some(0),
        Err(Failure::At(offset)) => Some(offset),
    }
}

/// A text that parses, in which everything that is left has its old offset.
fn repair(text: &str, source_type: SourceType) -> Option<String> {
    let paired = mended(text.as_bytes(), Apostrophe::String).and_then(|it| String::from_utf8(it).ok());
    if let Some(paired) = paired.filter(|it| first_error(it, source_type).is_none()) {
        return Some(paired);
    }
    let mut text = String::from_utf8(without_conflict_markers(text.as_bytes())).ok()?;
    let mut error = first_error(&text, source_type);
    for _ in 0..MAX_REPAIRS {
        let Some(offset) = error else { break };
        (text, error) = attempts(&text, offset).find_map(|(attempt, blanked_to)| {
            let next = first_error(&attempt, source_type);
            next.is_none_or(|next| next > offset && next >= blanked_to).then_some((attempt, next))
        })?;
    }
    error.is_none().then_some(text)
}

/// For a text with too many errors to repair: each top-level statement repaired alone, or else blanked.
fn salvage(text: &str, source_type: SourceType) -> String {
    let mut saved = String::with_capacity(text.len());
    while saved.len() < text.len() {
        let start = saved.len();
        let statement = &text[start..statement_end(text, start)];
        let is_sound = first_error(statement, source_type).is_none();
        let repaired = match is_sound {
            true => Some(statement.to_owned()),
            false => (start + statement.len() <= MOST_REPAIRED_BYTES)
                .then(|| repair(statement, source_type))
                .flatten(),
        };
        let in_place = repaired.filter(|it| it.len() == statement.len());
        saved += &in_place.unwrap_or_else(|| blank(statement, 0..statement.len()));
    }
    saved
}

/// Where the next line starts a top-level statement. A block comment is one of its own.
fn statement_end(text: &str, start: usize) -> usize {
    let comment =
        text[start..].strip_prefix("/*").map_or(0, |rest| rest.find("*/").unwrap_or(rest.len()) + 2);
    let lines = text[start + comment..].match_indices('\n').map(|(at, _)| start + comment + at + 1);
    let mut starts = lines.filter(|&line| starts_statement(&text[line..]) || text[line..].starts_with("/*"));
    starts.next().unwrap_or(text.len())
}

fn starts_statement(line: &str) -> bool {
    line.starts_with(|first: char| first.is_alphabetic() || first == '@')
}

/// Repairs for an error at `offset`, the gentlest first, each with the offset that it must get past.
fn attempts(text: &str, offset: usize) -> impl Iterator<Item = (String, usize)> {
    let at_end = text[offset..].trim().is_empty();
    let braces = (1..=MAX_MISSING_BRACES).filter(move |_| at_end);
    let closed = braces.map(move |count| (format!("{text}{}", "\n}".repeat(count)), usize::MAX));
    let line = line_start(text, offset);
    let previous = line_start(text, text[..line].trim_end().len());
    // An unfinished line is only noticed at the first tokens of the next.
    let blocks = if text[line..offset].trim().is_empty() { [previous, line] } else { [line, previous] };
    let statement = top_level_start(text, if at_end { previous } else { line });
    let earlier_statement = top_level_start(text, line_start(text, text[..statement].trim_end().len()));
    let blanked = blocks.into_iter().chain([statement, earlier_statement]).map(move |start| {
        let block = start..block_end(text, start);
        (blank(text, block.clone()), block.end)
    });
    closed.chain(blanked)
}

fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |newline| newline + 1)
}

fn top_level_start(text: &str, mut line: usize) -> usize {
    while line > 0 && !starts_statement(&text[line..]) {
        line = line_start(text, line - 1);
    }
    line
}

/// The end of the line at `start`, of the lines indented under it, and of those that close them.
fn block_end(text: &str, start: usize) -> usize {
    let indentation = |line: &str| line.len() - line.trim_start().len();
    let mut lines = text[start..].split_inclusive('\n');
    let first = lines.next().unwrap_or_default();
    let belongs = |line: &&str| {
        let closes =
            indentation(line) == indentation(first) && line.trim_start().starts_with([')', ']', '}']);
        closes || line.trim().is_empty() || indentation(line) > indentation(first)
    };
    start + first.len() + lines.take_while(belongs).map(str::len).sum::<usize>()
}

fn blank(text: &str, range: Range<usize>) -> String {
    let spaces = text[range.clone()].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' });
    text[..range.start].chars().chain(spaces).chain(text[range.end..].chars()).collect()
}
