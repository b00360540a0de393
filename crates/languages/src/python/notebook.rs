//! Jupyter notebooks (nbformat 4).
//!
//! The code cells are lowered as one module, in their order. The facts then move to where the file's JSON spells
//! that code, so that a use has a line of the file and can be edited. Each cell is a symbol, which its uses lie in.

use std::ops::Range;

use crowfly_facts::{Builder, FileFacts, Kind, Namespaces, ScopeId, ScopeKind, Span};
use jsonc_parser::ast::{Object, StringLit, Value};
use ruff_python_ast::PySourceType;

use super::lowering;
use crate::Extent;
use crate::words::lists;

/// IPython's magics whose argument or cell is Python.
const RUNNING_MAGICS: &str = "time timeit prun debug capture";
/// The magics that are often written without their `%`.
const COMMANDS: &str = "pip conda cd ls cat mkdir rm";

/// The Python of a notebook.
#[derive(Default)]
struct Code {
    text: String,
    /// From each first offset on, the text runs as the file does from the second.
    shifts: Vec<(u32, u32)>,
    /// The number of each code cell among all cells, from 1, and its part of the text.
    cells: Vec<(usize, Range<usize>)>,
}

pub(super) fn lower(path: &str, text: &str) -> FileFacts {
    let mut code = Code::default();
    match jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default()) {
        Ok(parsed) => parsed.value.iter().filter_map(Value::as_object).for_each(|it| code.read(text, it)),
        Err(error) => {
            let mut builder = Builder::default();
            builder.problem(error.range().start as u32, "not the JSON of a notebook");
            return builder.finish();
        }
    }
    let mut builder = lowering::module(path, &code.text, PySourceType::Ipynb, Extent::Whole);
    builder.scope = ScopeId::ROOT;
    builder.enter(ScopeKind::Module, None);
    for (number, range) in &code.cells {
        let id = builder.define(&format!("cell {number}"), Kind::Module, range.start as u32);
        builder[id].span = Span::from(range.clone());
        builder[id].namespaces = Namespaces::empty();
    }
    builder.finish_at(|offset| code.locate(offset))
}

impl Code {
    fn read(&mut self, file: &str, notebook: &Object<'_>) {
        let setting =
            |group, name| Some(&notebook.get_object("metadata")?.get_object(group)?.get_string(name)?.value);
        let language = setting("kernelspec", "language").or_else(|| setting("language_info", "name"));
        if language.is_some_and(|it| !it.to_lowercase().contains("python")) {
            return;
        }
        let cells = notebook.get_array("cells").into_iter().flat_map(|it| &it.elements);
        for (cell, number) in cells.zip(1..) {
            let cell =
                cell.as_object().filter(|it| it.get_string("cell_type").is_some_and(|it| it.value == "code"));
            let Some(source) = cell.and_then(|it| it.get("source")) else { continue };
            let pieces =
                source.value.as_array().map_or(std::slice::from_ref(&source.value), |it| &it.elements);
            let letters = pieces.iter().filter_map(Value::as_string_lit).flat_map(|it| letters(file, it));
            self.add_cell(number, &Vec::from_iter(letters));
        }
    }

    fn add_cell(&mut self, number: usize, letters: &[(char, Range<usize>)]) {
        let (start, mut end) = (self.text.len(), None);
        for line in letters.split_inclusive(|it| it.0 == '\n') {
            let Some(skipped) = magic_length(&String::from_iter(line.iter().map(|it| it.0))) else { break };
            for (letter, place) in &line[skipped..] {
                self.push(*letter, place.start);
                end = Some(place.end);
            }
        }
        if let Some(end) = end {
            self.cells.push((number, start..self.text.len()));
            self.push('\n', end);
        }
    }

    fn push(&mut self, letter: char, place: usize) {
        let (offset, place) = (self.text.len() as u32, place as u32);
        if self.shifts.is_empty() || self.locate(offset) != place {
            self.shifts.push((offset, place));
        }
        self.text.push(letter);
    }

    fn locate(&self, offset: u32) -> u32 {
        let before = &self.shifts[..self.shifts.partition_point(|it| it.0 <= offset)];
        before.last().map_or(0, |&(from, place)| place + offset - from)
    }
}

/// The characters of a JSON string, each with the bytes of the file that spell it.
fn letters<'s>(file: &'s str, string: &'s StringLit<'_>) -> impl Iterator<Item = (char, Range<usize>)> + 's {
    let mut end = string.range.start + 1;
    string.value.chars().map(move |letter| {
        let start = end;
        end += match file.as_bytes().get(start..start + 2) {
            Some(b"\\u") => 6 * letter.len_utf16(),
            Some([b'\\', _]) => 2,
            _ => letter.len_utf8(),
        };
        (letter, start..end)
    })
}

/// How many characters at the start of a line are IPython's and would hide or break its Python. None if the rest of
/// the cell is in another language. The parser steps over other magics by itself.
fn magic_length(line: &str) -> Option<usize> {
    let (word, rest) = line.trim_end().split_once(' ').unwrap_or((line.trim_end(), ""));
    if let Some(name) = word.strip_prefix("%%") {
        return lists(RUNNING_MAGICS, name).then_some(0);
    }
    let is_running = word.strip_prefix('%').is_some_and(|it| lists(RUNNING_MAGICS, it));
    let is_command =
        lists(COMMANDS, word) && rest.starts_with(|it: char| it.is_alphabetic() || "./~".contains(it));
    Some(match () {
        () if is_running && rest.starts_with(char::is_alphabetic) => word.len() + 1,
        () if is_command => line.trim_end().chars().count(),
        () => 0,
    })
}
