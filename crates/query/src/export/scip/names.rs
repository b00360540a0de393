//! What SCIP calls our symbols and languages.

use crowfly_analysis::{View, canonical};
use crowfly_facts::Kind;
use crowfly_resolve::{FileId, Resolver, Symbol};
use protobuf::Enum;
use scip::types::descriptor::Suffix;
use scip::types::{self, Descriptor, Language};

/// The symbol's name in SCIP, if `document` can refer to it: its file, its owners and itself.
pub(super) fn name(
    view: &View<'_>,
    resolver: &Resolver<'_>,
    symbol: Symbol,
    document: FileId,
) -> Option<String> {
    let symbol = canonical(view, resolver, symbol);
    // Whatever has a name must be described, and a document describes the places that stand for themselves.
    if !view.is_ours(symbol) || canonical(view, resolver, symbol) != symbol {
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

/// The file's language as SCIP's list spells it. One that is not listed keeps our name, which SCIP allows.
pub(super) fn language(view: &View<'_>, file: FileId) -> String {
    let own = view.snapshot.syntax(file).unwrap_or_default();
    let extension = view.path(file).rsplit('.').next().unwrap_or_default();
    let listed = match (own.to_lowercase().as_str(), extension) {
        (_, "tsx") => Language::TypeScriptReact,
        (_, "jsx") => Language::JavaScriptReact,
        (_, "cu" | "cuh") => Language::CUDA,
        (_, "mm") => Language::Objective_CPP,
        ("c++" | "c or c++ header", _) => Language::CPP,
        ("c#", _) => Language::CSharp,
        ("objective-c", _) => Language::Objective_C,
        ("bash", _) => Language::ShellScript,
        ("mybatis", _) => Language::XML,
        ("angular", _) => Language::HTML,
        _ => {
            let mut listed = Language::VALUES.iter().map(|it| format!("{it:?}"));
            return listed.find(|it| it.eq_ignore_ascii_case(own)).unwrap_or_else(|| own.to_owned());
        }
    };
    format!("{listed:?}")
}
