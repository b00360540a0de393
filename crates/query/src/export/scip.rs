//! The graph as a SCIP index. SCIP cannot say "possible", so only proven references are in it.

use std::io::{self, Write};

use crowfly_analysis::{Site, View, canonical};
use crowfly_facts::{Flags, Kind, Role};
use crowfly_resolve::{FileId, Resolver, Symbol};
use protobuf::Message;
use scip::types::descriptor::Suffix;
use scip::types::{
    self, Descriptor, Document, Index, Occurrence, Relationship, SymbolInformation, SymbolRole,
    symbol_information,
};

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
    let facts = view.facts(file);
    let occurrence = |offset, token: &str, symbol, role: SymbolRole| {
        let place = view.place(Site { file, offset });
        let (line, column) = (place.line as i32 - 1, place.column as i32 - 1);
        let range = vec![line, column, column + token.chars().count() as i32];
        Occurrence { range, symbol, symbol_roles: role as i32, ..Default::default() }
    };
    let mut document = Document {
        language: view.snapshot.syntax(file).unwrap_or_default().to_owned(),
        relative_path: view.path(file).to_owned(),
        position_encoding: types::PositionEncoding::UTF32CodeUnitOffsetFromLineStart.into(),
        ..Default::default()
    };
    for (id, definition) in facts.definitions() {
        let symbol = Symbol { file, id };
        let is_spelled = !definition.flags.contains(Flags::UNSPELLED)
            && !matches!(definition.kind, Kind::Alias | Kind::Extension);
        let Some(name) = is_spelled.then(|| name(view, resolver, symbol, file)).flatten() else { continue };
        if facts.is_symbol(id) && canonical(view, resolver, symbol) == symbol {
            document.symbols.push(information(view, resolver, symbol, name.clone()));
        }
        document.occurrences.push(occurrence(
            definition.offset,
            view.spelled_name(symbol),
            name,
            SymbolRole::Definition,
        ));
    }
    for (reference, resolution) in resolver.resolve_file(file) {
        let role = match reference.role {
            Role::Import => SymbolRole::Import,
            Role::Write => SymbolRole::WriteAccess,
            _ => SymbolRole::ReadAccess,
        };
        let target = resolution.targets.first().filter(|_| resolution.certainty.is_proven());
        let target = target.and_then(|&it| name(view, resolver, it, file));
        document
            .occurrences
            .extend(target.map(|it| occurrence(reference.offset, &facts[reference.name], it, role)));
    }
    document.occurrences.sort_by(|left, right| left.range.cmp(&right.range));
    document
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
    let relationship = |base| {
        let symbol = name(view, resolver, base, symbol.file)?;
        Some(Relationship {
            symbol,
            is_implementation: true,
            is_reference: !kind.is_class(),
            ..Default::default()
        })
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
        _ => Scip::UnspecifiedKind,
    };
    let signature = types::Signature { text: signature(view, symbol), ..Default::default() };
    SymbolInformation {
        symbol: own_name,
        display_name: view.spelled_name(symbol).to_owned(),
        kind: kind.into(),
        documentation: summary(view, symbol).into_iter().collect(),
        signature_documentation: Some(signature).into(),
        relationships: bases.into_iter().filter_map(relationship).collect(),
        ..Default::default()
    }
}

/// The symbol's name in SCIP, if `document` can refer to it: its file, its owners and itself.
fn name(view: &View<'_>, resolver: &Resolver<'_>, symbol: Symbol, document: FileId) -> Option<String> {
    let symbol = canonical(view, resolver, symbol);
    if !view.is_ours(symbol) {
        return None;
    }
    let facts = view.facts(symbol.file);
    if !facts.is_symbol(symbol.id) {
        return (symbol.file == document).then(|| format!("local {}", symbol.id.index()));
    }
    let descriptor = |name: &str, suffix: Suffix| Descriptor {
        name: name.to_owned(),
        suffix: suffix.into(),
        ..Default::default()
    };
    let chain = std::iter::successors(Some(symbol), |&inner| resolver.owner(inner)).take(32);
    let mut descriptors: Vec<Descriptor> = chain
        .filter(|&it| !view.name(it).is_empty())
        .map(|it| {
            descriptor(
                view.name(it),
                match view.definition(it).kind {
                    Kind::Module => Suffix::Namespace,
                    Kind::Macro => Suffix::Macro,
                    kind if kind.is_function() => Suffix::Method,
                    kind if kind.is_class() || kind == Kind::TypeAlias => Suffix::Type,
                    _ => Suffix::Term,
                },
            )
        })
        .collect();
    descriptors.push(descriptor(view.path(symbol.file), Suffix::Namespace));
    descriptors.reverse();
    // Overloads and other namesakes are told apart by their order in the file.
    let shown = resolver.display_name(symbol);
    let earlier = facts.named(view.name(symbol)).iter().filter(|&&id| id < symbol.id && facts.is_symbol(id));
    match (
        earlier.filter(|&&id| resolver.display_name(Symbol { id, ..symbol }) == shown).count(),
        descriptors.last_mut(),
    ) {
        (0, _) => {}
        (rank, Some(last)) if last.suffix == Suffix::Method.into() => last.disambiguator = format!("+{rank}"),
        (rank, _) => descriptors.push(descriptor(&rank.to_string(), Suffix::Meta)),
    }
    let package = Some(types::Package::default()).into();
    Some(scip::symbol::format_symbol(types::Symbol {
        scheme: "crowfly".into(),
        package,
        descriptors,
        ..Default::default()
    }))
}
