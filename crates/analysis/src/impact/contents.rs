//! One version of a file, reduced to the code of each symbol so that two can be compared.

use std::collections::BTreeMap;

use crowfly_facts::{DefId, Kind, Role};
use crowfly_resolve::{FileId, Resolver, Symbol};

use crate::{View, canonical};

/// One symbol with its code, which leaves out comments, blank lines and its members.
pub(super) struct Version {
    pub(super) symbol: Symbol,
    pub(super) name: String,
    pub(super) signature: String,
    pub(super) code: String,
}

/// One version of a file.
#[derive(Default)]
pub(super) struct Contents {
    pub(super) symbols: Vec<Version>,
    /// The code outside any symbol, without imports.
    pub(super) top_level: String,
}

pub(super) fn contents(view: &View<'_>, resolver: &Resolver<'_>, file: FileId) -> Contents {
    let (facts, source) = (view.facts(file), view.source(file));
    let listed = view.symbols_in(file);
    let mut codes: BTreeMap<Option<DefId>, String> =
        listed.iter().map(|it| (Some(it.id), String::new())).collect();
    // What is declared within a function is part of the function's code.
    let holder = |offset: u32, codes: &BTreeMap<Option<DefId>, String>| {
        let outwards = |&id: &DefId| {
            facts[id].span.start.checked_sub(1).and_then(|it| facts.enclosing(it)).filter(|&it| it != id)
        };
        let around = std::iter::successors(facts.enclosing(offset), outwards).take(1 << 12);
        around.filter(|&id| facts[id].span.contains(offset)).find(|&id| codes.contains_key(&Some(id)))
    };
    let imports: Vec<u32> = facts
        .references
        .iter()
        .filter(|it| it.role == Role::Import)
        .map(|it| source.line(it.offset))
        .collect();
    let (mut line, mut range) = (0, 0..0);
    let mut comments = facts.comments.iter().peekable();
    let (mut position, mut last, mut is_after_quote) = (0, None, false);
    while let Some(token) =
        source.text[position..].split_inclusive(|it: char| !it.is_alphanumeric() && it != '_').next()
    {
        let (offset, word) = (position as u32, token.trim_end());
        position += token.len();
        if word.is_empty() {
            continue;
        }
        while comments.next_if(|it| it.end <= offset).is_some() {}
        if let Some(comment) = comments.peek().filter(|it| it.contains(offset)) {
            position = source.text.ceil_char_boundary(comment.end as usize);
            continue;
        }
        if !range.contains(&(offset as usize)) {
            line = source.line(offset);
            range = source.line_range(line);
        }
        let owner = holder(offset, &codes);
        let is_import =
            || imports.binary_search(&line).is_ok() || is_import_line(source.slice(range.clone()));
        // The punctuation and modifiers around a declaration come and go with it.
        let is_beside = owner.is_none_or(|id| view.definition(Symbol { file, id }).kind.is_class())
            && matches!(word, ";" | "," | "export" | "const" | "let" | "var" | "type");
        if is_beside || owner.is_none() && is_import() {
            continue;
        }
        let code = codes.entry(owner).or_default();
        let before = source.slice(range.start..offset as usize);
        let gap = &before[before.trim_end().len()..];
        let is_new_line = last.replace(line) != Some(line);
        is_after_quote &= !is_new_line;
        // Indentation can be syntax, and spaces in a string are data. Other spaces only align.
        match gap {
            _ if code.is_empty() => {}
            _ if is_new_line => code.extend(["\n", gap]),
            _ if is_after_quote || gap.is_empty() => code.push_str(gap),
            _ => code.push(' '),
        }
        is_after_quote |= word.ends_with(['"', '\'', '`']);
        code.push_str(word);
    }
    let mut symbols: Vec<Version> = Vec::new();
    let mut positions: BTreeMap<Symbol, usize> = BTreeMap::new();
    for place in listed {
        let (definition, code) = (view.definition(place), codes.remove(&Some(place.id)).unwrap_or_default());
        let written = source
            .slice(definition.signature.range())
            .split_whitespace()
            .collect::<String>()
            .replace(",)", ")");
        // The line of a variable holds its value too, which is its body.
        let is_data =
            matches!(definition.kind, Kind::Variable | Kind::Constant | Kind::Field | Kind::Variant)
                && !view.is_callable(place);
        let signature =
            if is_data { written.split('=').next().unwrap_or_default().to_owned() } else { written };
        let canonical = canonical(view, resolver, place);
        let symbol = if canonical.file == file { canonical } else { place };
        match positions.get(&symbol) {
            Some(&position) => {
                symbols[position].signature.push_str(&signature);
                symbols[position].code.push_str(&code);
            }
            None => {
                positions.insert(symbol, symbols.len());
                symbols.push(Version { symbol, name: resolver.display_name(place), signature, code });
            }
        }
    }
    Contents { symbols, top_level: codes.remove(&None).unwrap_or_default() }
}

/// Whether a line belongs to an import that no reference marks, such as one of a whole module.
fn is_import_line(line: &str) -> bool {
    let line = line.trim();
    let is_bare = |it: char| "(){};,".contains(it);
    ["import ", "from ", "use ", "using ", "#include", "} from "].iter().any(|it| line.starts_with(it))
        || line.chars().all(is_bare)
        || line.starts_with('"') && line.ends_with('"') && !line.contains(' ')
}
