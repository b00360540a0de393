//! The graph as a SCIP index. SCIP cannot say "possible", so only proven references are in it.

mod names;

use std::io::{self, Write};

use crowfly_analysis::{Site, View, canonical};
use crowfly_facts::{Flags, Kind, Role};
use crowfly_resolve::{FileId, Resolver, Symbol};
use protobuf::Message;
use rustc_hash::FxHashSet;
use scip::symbol::is_global_symbol;
use scip::types::{
    self, Document, Index, Occurrence, Relationship, SymbolInformation, SymbolRole, symbol_information,
};

use self::names::{language, name};
use super::in_order;
use crate::excerpt::{signature, summary};

/// Protobuf messages in a row read as one, so the index is written a document at a time.
pub(super) fn write(view: &View<'_>, output: &mut (dyn Write + Send)) -> io::Result<()> {
    let tool = types::ToolInfo {
        name: "crowfly".into(),
        version: env!("CARGO_PKG_VERSION").into(),
        ..Default::default()
    };
    let root = view.snapshot.root().to_string_lossy().replace('\\', "/");
    let escaped = root.trim_start_matches('/').bytes().map(|byte| match byte {
        _ if byte.is_ascii_alphanumeric() || b"/:-._~".contains(&byte) => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    });
    let metadata = types::Metadata {
        tool_info: Some(tool).into(),
        project_root: format!("file:///{}", escaped.collect::<String>()),
        text_document_encoding: types::TextEncoding::UTF8.into(),
        ..Default::default()
    };
    output.write_all(&Index { metadata: Some(metadata).into(), ..Default::default() }.write_to_bytes()?)?;
    let encode = |view: &View<'_>, resolver: &Resolver<'_>, file| {
        Index { documents: vec![document(view, resolver, file)], ..Default::default() }.write_to_bytes()
    };
    in_order(view, encode, |bytes| output.write_all(&bytes?))
}

fn document(view: &View<'_>, resolver: &Resolver<'_>, file: FileId) -> Document {
    let (facts, source) = (view.facts(file), view.source(file));
    let rest_of_line = |offset: u32| {
        let end = source.line_range(source.line(offset)).end.max(offset as usize);
        source.shown(offset as usize..end).trim_end_matches(['\r', '\n'])
    };
    let occurrence = |offset: u32, length: usize, symbol, role: SymbolRole| {
        let place = view.place(Site { file, offset });
        let (line, column) = (place.line as i32 - 1, place.column as i32 - 1);
        let width = rest_of_line(offset).char_indices().take_while(|&(at, _)| at < length).count();
        Occurrence {
            range: vec![line, column, column + width as i32],
            symbol,
            symbol_roles: role as i32,
            ..Default::default()
        }
    };
    let mut occurrences = Vec::new();
    for (reference, resolution) in resolver.resolve_file(file) {
        let role = match reference.role {
            Role::Import => SymbolRole::Import,
            Role::Write => SymbolRole::WriteAccess,
            _ => SymbolRole::ReadAccess,
        };
        let target = resolution.targets.first().filter(|_| resolution.certainty.is_proven());
        let target = target.and_then(|&it| name(view, resolver, it, file));
        occurrences.extend(target.map(|it| occurrence(reference.offset, reference.length.into(), it, role)));
    }
    let used: FxHashSet<String> = occurrences.iter().map(|it| it.symbol.clone()).collect();
    let (mut symbols, mut described) = (Vec::new(), FxHashSet::default());
    for (id, definition) in facts.definitions() {
        let symbol = Symbol { file, id };
        let Some(name) = name(view, resolver, symbol, file) else { continue };
        let is_spelled = !definition.flags.contains(Flags::UNSPELLED)
            && !matches!(definition.kind, Kind::Alias | Kind::Extension);
        // Another file may use a symbol that no token spells, such as a generated member.
        let is_wanted = is_spelled || facts.is_symbol(id) || used.contains(&name);
        if is_wanted && canonical(view, resolver, symbol) == symbol && described.insert(name.clone()) {
            symbols.push(information(view, resolver, symbol, name.clone()));
        }
        if is_spelled {
            let is_forward = definition.flags.contains(Flags::FORWARD);
            let role = if is_forward { SymbolRole::ForwardDefinition } else { SymbolRole::Definition };
            let length = spelled_length(view.spelled_name(symbol), rest_of_line(definition.offset));
            occurrences.push(occurrence(definition.offset, length, name, role));
        }
    }
    let key = |it: &Occurrence| (it.range.clone(), it.symbol_roles, it.symbol.clone());
    occurrences.sort_by_cached_key(key);
    occurrences.dedup();
    Document {
        language: language(view, file),
        relative_path: view.path(file).to_owned(),
        position_encoding: types::PositionEncoding::UTF32CodeUnitOffsetFromLineStart.into(),
        occurrences,
        symbols,
        ..Default::default()
    }
}

/// How many bytes at the start of `source` spell `name`, or its first words. A component is named by its
/// file, and so by none.
fn spelled_length(name: &str, source: &str) -> usize {
    let pairs = source.chars().zip(name.chars());
    let length =
        pairs.take_while(|(left, right)| left.eq_ignore_ascii_case(right)).map(|it| it.0.len_utf8()).sum();
    let is_within_word = length < name.len() && source[length..].starts_with(char::is_alphanumeric);
    if is_within_word { 0 } else { length }
}

fn information(
    view: &View<'_>,
    resolver: &Resolver<'_>,
    symbol: Symbol,
    own_name: String,
) -> SymbolInformation {
    use symbol_information::Kind as Scip;
    let kind = view.definition(symbol).kind;
    let bases = if kind.is_class() { resolver.supertypes(symbol) } else { resolver.overridden(symbol) };
    let mut bases = Vec::from_iter(bases.into_iter().filter_map(|it| name(view, resolver, it, symbol.file)));
    // A relationship holds across documents, where a local's name means nothing.
    let mut seen = FxHashSet::from_iter([own_name.clone()]);
    bases.retain(|it| is_global_symbol(it) && is_global_symbol(&own_name) && seen.insert(it.clone()));
    let relationship = |symbol| Relationship {
        symbol,
        is_implementation: true,
        is_reference: !kind.is_class(),
        ..Default::default()
    };
    let kind = match kind {
        Kind::Module => Scip::Module,
        Kind::Class => Scip::Class,
        Kind::Struct => Scip::Struct,
        Kind::Interface => Scip::Interface,
        Kind::Trait => Scip::Trait,
        Kind::Mixin => Scip::Module,
        Kind::Enum => Scip::Enum,
        Kind::TypeAlias => Scip::TypeAlias,
        Kind::Function => Scip::Function,
        Kind::Method => Scip::Method,
        Kind::Constructor => Scip::Constructor,
        Kind::Property => Scip::Property,
        Kind::Field => Scip::Field,
        Kind::Variant => Scip::EnumMember,
        Kind::Variable => Scip::Variable,
        Kind::Constant => Scip::Constant,
        Kind::Macro => Scip::Macro,
        Kind::Parameter => Scip::Parameter,
        _ => Scip::UnspecifiedKind,
    };
    let is_global = is_global_symbol(&own_name);
    let signature =
        is_global.then(|| types::Signature { text: signature(view, symbol), ..Default::default() });
    SymbolInformation {
        symbol: own_name,
        display_name: view.spelled_name(symbol).to_owned(),
        kind: kind.into(),
        documentation: is_global.then(|| summary(view, symbol)).into_iter().flatten().collect(),
        signature_documentation: signature.into(),
        relationships: bases.into_iter().map(relationship).collect(),
        ..Default::default()
    }
}
