//! The SCIP export, read back and held to the rules of `scip lint`.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use protobuf::Message;
use scip::symbol::{format_symbol, is_local_symbol, parse_symbol};
use scip::types::{Index, SymbolRole};

use crate::project::{Project, sections};

pub(crate) fn export(project: &Project) -> Index {
    Index::parse_from_bytes(&project.run(&["export", "--format", "scip"]).stdout).unwrap()
}

/// The range and role of each occurrence of the symbols with this ending.
fn places(index: &Index, ending: &str) -> Vec<(Vec<i32>, i32)> {
    let all = index.documents.iter().flat_map(|it| &it.occurrences);
    all.filter(|it| it.symbol.ends_with(ending)).map(|it| (it.range.clone(), it.symbol_roles)).collect()
}

const DEFINITION: i32 = SymbolRole::Definition as i32;
const READ: i32 = SymbolRole::ReadAccess as i32;

#[test]
fn it_has_the_proven_references() {
    let index = export(&Project::new(
        "-- a.py --\nclass Größe:\n    def grow(self): ...\ndef run(size: Größe, other):\n    other.grow()",
    ));
    assert!(index.metadata.project_root.starts_with("file:///"));
    assert_eq!(places(&index, "#"), [(vec![0, 6, 11], DEFINITION), (vec![2, 14, 19], READ)]);
    assert_eq!(places(&index, "grow()."), [(vec![1, 8, 12], DEFINITION)]);
}

#[test]
fn languages_have_their_standard_names_and_a_prototype_is_a_forward_definition() {
    let index = export(&Project::new(
        "-- a.c --\nint total(void);\nint total(void) { return 1; }\n-- b.cpp --\n-- c.cs --\n-- d.tsx --\n-- e.sh --
-- f.py --\n-- g/OrderSummaryCard.vue --\n<template>\n<p/></template>",
    ));
    let languages = Vec::from_iter(index.documents.iter().map(|it| it.language.as_str()));
    assert_eq!(languages, ["C", "CPP", "CSharp", "TypeScriptReact", "ShellScript", "Python", "Vue"]);
    let forward = SymbolRole::ForwardDefinition as i32;
    assert_eq!(places(&index, "total(+1)."), [(vec![0, 4, 9], forward), (vec![1, 4, 9], DEFINITION)]);
    assert!(index.documents[6].occurrences.iter().any(|it| it.range == [0, 0, 0]));
}

#[test]
fn every_case_of_every_language_keeps_to_the_rules() {
    let project = Project::new("");
    for case in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases")).unwrap() {
        let path = case.unwrap().path();
        for (name, text) in sections(&fs::read_to_string(&path).unwrap()) {
            project.write(&format!("{}/{name}", path.file_stem().unwrap().display()), text);
        }
    }
    let index = export(&project);
    let all = || index.documents.iter().flat_map(|it| &it.symbols);
    let global: HashSet<&str> =
        all().map(|it| it.symbol.as_str()).filter(|it| !is_local_symbol(it)).collect();
    assert!(global.len() > 1000);
    let mut relationships = HashSet::new();
    for information in all() {
        for other in information.relationships.iter().map(|it| &it.symbol) {
            assert!(
                global.contains(other.as_str()) && relationships.insert((&information.symbol, other)),
                "{other}"
            );
        }
    }
    for document in &index.documents {
        let path = &document.relative_path;
        let own: HashSet<&str> = document.symbols.iter().map(|it| it.symbol.as_str()).collect();
        assert_eq!(own.len(), document.symbols.len(), "{path} describes a symbol twice");
        let text = fs::read_to_string(project.root.join(path)).unwrap();
        let widths = Vec::from_iter(text.split('\n').map(|it| it.chars().count() as i32));
        let mut seen = HashSet::new();
        for occurrence in &document.occurrences {
            let (symbol, range) = (occurrence.symbol.as_str(), &occurrence.range);
            assert!(own.contains(symbol) || global.contains(symbol), "{path}: {symbol} is not described");
            assert_eq!(format_symbol(parse_symbol(symbol).unwrap()), symbol);
            assert!(
                seen.insert((symbol, range, occurrence.symbol_roles)),
                "{path}: {symbol} twice at {range:?}"
            );
            assert!(
                range[1] <= range[2] && range[2] <= widths[range[0] as usize],
                "{path}: {symbol} at {range:?}"
            );
        }
    }
}
