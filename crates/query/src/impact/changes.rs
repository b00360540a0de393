//! What differs between two versions of a file, symbol by symbol.

use std::collections::BTreeMap;

use crowfly_facts::{DefId, Expr, ExprId, FileFacts, Kind, Role};
use crowfly_resolve::{FileId, Symbol};

use crate::inquiry::Inquiry;
use crate::outline::symbols_of;
use crate::select::identity;

/// How a symbol changed, from what breaks most to what breaks least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum How {
    Removed,
    Renamed,
    Moved,
    Signature,
    Body,
    Added,
}

impl How {
    pub(super) fn label(self) -> &'static str {
        match self {
            Self::Removed => "removed",
            Self::Renamed => "renamed",
            Self::Moved => "moved",
            Self::Signature => "signature",
            Self::Body => "body",
            Self::Added => "added",
        }
    }
}

/// One symbol in the earlier tree, the present one or both.
#[derive(Clone, Copy)]
pub(super) struct Change {
    pub(super) how: How,
    pub(super) old: Option<Symbol>,
    pub(super) new: Option<Symbol>,
}

/// One symbol with its code, which leaves out comments, blank lines and its members.
struct Version {
    symbol: Symbol,
    name: String,
    signature: String,
    code: String,
}

/// One version of a file.
#[derive(Default)]
struct Contents {
    symbols: Vec<Version>,
    /// The code outside any symbol, without imports.
    top_level: String,
}

/// The symbols that changed, and the present files whose code outside any symbol did.
pub(super) fn compare(
    before: &Inquiry<'_>,
    after: &Inquiry<'_>,
    files: &[(Option<FileId>, Option<FileId>)],
) -> (Vec<Change>, Vec<FileId>) {
    let (mut changes, mut top_levels, mut removed, mut added) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for &(old_file, new_file) in files {
        let old = old_file.map(|file| contents(before, file)).unwrap_or_default();
        let new = new_file.map(|file| contents(after, file)).unwrap_or_default();
        if let Some((old_file, new_file)) = old_file.zip(new_file)
            && (old.top_level != new.top_level
                || is_rebound(before.view.facts(old_file), after.view.facts(new_file)))
        {
            top_levels.push(new_file);
        }
        let (mut old, mut new) = (old.symbols, new.symbols);
        // Overloads share a name, so those that kept their signature find each other first.
        for (old, new) in pair(&mut old, &mut new, |it| Some((it.name.clone(), it.signature.clone()))) {
            changes.extend((old.code != new.code).then(|| changed(How::Body, &old, &new)));
        }
        changes.extend(
            pair(&mut old, &mut new, |it| Some(it.name.clone()))
                .iter()
                .map(|(old, new)| changed(How::Signature, old, new)),
        );
        removed.append(&mut old);
        added.append(&mut new);
    }
    let moved = pair(&mut removed, &mut added, |it| Some((it.name.clone(), it.signature.clone())));
    changes.extend(moved.iter().map(|(old, new)| changed(How::Moved, old, new)));
    let nameless = |inquiry: &Inquiry<'_>, it: &Version| {
        let name = inquiry.view.spelled_name(it.symbol);
        let owner = it.name.strip_suffix(name).unwrap_or_default().to_owned();
        (inquiry.view.path(it.symbol.file).to_owned(), owner, without_word(&it.code, name))
    };
    let mut by_code = BTreeMap::new();
    added
        .iter()
        .enumerate()
        .rev()
        .for_each(|(position, it)| _ = by_code.insert(nameless(after, it), position));
    let mut renamed = Vec::new();
    for old in &removed {
        let new = by_code.remove(&nameless(before, old)).inspect(|&position| renamed.push(position));
        let how = if new.is_some() { How::Renamed } else { How::Removed };
        changes.push(Change { how, old: Some(old.symbol), new: new.map(|position| added[position].symbol) });
    }
    let fresh = added.iter().enumerate().filter(|(position, _)| !renamed.contains(position));
    changes.extend(fresh.map(|(_, it)| Change { how: How::Added, old: None, new: Some(it.symbol) }));
    changes.sort_by_key(|it| (it.how, it.new.or(it.old)));
    (changes, top_levels)
}

/// Whether a name that the file still uses or passes on is imported from elsewhere now, or no longer.
fn is_rebound(old: &FileFacts, new: &FileFacts) -> bool {
    let (old_imports, new_imports) = (imports(old), imports(new));
    let is_unbound =
        |name| new.named(name).is_empty() && new.references.iter().any(|it| &new[it.name] == name);
    old_imports
        .iter()
        .any(|(&name, origin)| new_imports.get(name).map_or_else(|| is_unbound(name), |it| it != origin))
}

/// Each imported name with the names that lead to its original, as written.
fn imports(facts: &FileFacts) -> BTreeMap<&str, Vec<&str>> {
    let mut imports: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for (_, alias) in facts.definitions().filter(|(_, it)| it.kind == Kind::Alias) {
        let base = |&id: &ExprId| if let Expr::Member { base, .. } = facts[id] { Some(base) } else { None };
        let names = std::iter::successors(alias.value, base).filter_map(|id| match facts[id] {
            Expr::Member { name, .. } | Expr::Name { name, .. } | Expr::Module(name) => Some(&facts[name]),
            _ => None,
        });
        imports.entry(&facts[alias.name]).or_default().extend(names);
    }
    imports
}

fn changed(how: How, old: &Version, new: &Version) -> Change {
    Change { how, old: Some(old.symbol), new: Some(new.symbol) }
}

/// Takes from both lists the versions that have the same key.
fn pair<K: Ord>(
    old: &mut Vec<Version>,
    new: &mut Vec<Version>,
    key: impl Fn(&Version) -> K,
) -> Vec<(Version, Version)> {
    let mut waiting: BTreeMap<K, Vec<Version>> = BTreeMap::new();
    new.drain(..).rev().for_each(|it| waiting.entry(key(&it)).or_default().push(it));
    let mut pairs = Vec::new();
    for version in std::mem::take(old) {
        match waiting.get_mut(&key(&version)).and_then(Vec::pop) {
            Some(partner) => pairs.push((version, partner)),
            None => old.push(version),
        }
    }
    new.extend(waiting.into_values().flatten());
    new.sort_by_key(|it| it.symbol);
    pairs
}

fn without_word(code: &str, word: &str) -> String {
    code.split_inclusive(|it: char| !it.is_alphanumeric() && it != '_')
        .map(|piece| {
            piece
                .strip_prefix(word)
                .filter(|rest| !rest.starts_with(|it: char| it.is_alphanumeric() || it == '_'))
                .unwrap_or(piece)
        })
        .collect()
}

fn contents(inquiry: &Inquiry<'_>, file: FileId) -> Contents {
    let view = inquiry.view;
    let (facts, source) = (view.facts(file), view.source(file));
    let listed: Vec<Symbol> = symbols_of(view, file).into_iter().map(|(it, _)| it).collect();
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
    let (mut position, mut last, mut is_after_quote) = (0, None, false);
    for token in source.text.split_inclusive(|it: char| !it.is_alphanumeric() && it != '_') {
        let (offset, word) = (position as u32, token.trim_end());
        position += token.len();
        if word.is_empty() || facts.in_comment(offset) {
            continue;
        }
        let (line, owner) = (source.line(offset), holder(offset, &codes));
        let is_import =
            || imports.binary_search(&line).is_ok() || is_import_line(source.slice(source.line_range(line)));
        // The punctuation and modifiers around a declaration come and go with it.
        let is_beside = owner.is_none_or(|id| view.definition(Symbol { file, id }).kind.is_class())
            && matches!(word, ";" | "," | "export" | "const" | "let" | "var" | "type");
        if is_beside || owner.is_none() && is_import() {
            continue;
        }
        let code = codes.entry(owner).or_default();
        let before = source.slice(source.line_range(line).start..offset as usize);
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
        let symbol = Some(identity(inquiry, place)).filter(|it| it.file == file).unwrap_or(place);
        match positions.get(&symbol) {
            Some(&position) => {
                symbols[position].signature.push_str(&signature);
                symbols[position].code.push_str(&code);
            }
            None => {
                positions.insert(symbol, symbols.len());
                symbols.push(Version { symbol, name: inquiry.name(place), signature, code });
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
