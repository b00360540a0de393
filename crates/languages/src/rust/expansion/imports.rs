//! Which files invoke the macros of which others.
//!
//! A file's own facts cannot hold what another's macro declares. They only have two kinds of key: one for each
//! macro that the file defines and that may declare something, and one for each that it could not expand.

use std::collections::{BTreeMap, BTreeSet};

use crowfly_facts::{Anchor, Builder, KeyKind, Kind, Role, Specifier};
use crowfly_resolve::macros::{ImportedMacro, Macros};
use crowfly_resolve::{Certainty, FileId, Project, Resolver, Symbol};

use crate::files;
use crate::rust::lexer::{self, Lexeme};
use crate::words::lists;

const DEFINED: &str = "macro_rules! ";
const INVOKED: &str = "invokes ";
/// How many macros one file may import, with those that they invoke.
const MAX_IMPORTED: usize = 64;

pub(super) fn note_definition(builder: &mut Builder, name: &str) {
    builder.import(Anchor::Implicit.at(&[DEFINED, name].concat()));
}

pub(super) fn note_invocation(builder: &mut Builder, name: &str) {
    builder.import(Anchor::Implicit.at(&[INVOKED, name].concat()));
}

/// Whether a macro may do more than pass on the items that it is given, which are read as they stand.
pub(super) fn may_declare(definition: &str) -> bool {
    let is_keyword = |it: &str| lists("const enum fn impl mod static struct trait type union use", it);
    lexer::tokens(definition).any(|it| is_keyword(it.text)) || invoked_by(definition).next().is_some()
}

fn invoked_by(definition: &str) -> impl Iterator<Item = &str> {
    let pairs = lexer::tokens(definition).zip(lexer::tokens(definition).skip(1)).skip(1);
    pairs.filter(|(name, next)| name.kind == Lexeme::Word && next.text == "!").map(|(name, _)| name.text)
}

/// Each file that invokes a macro of another, or defines one that another invokes. `definers` gives the files
/// whose macro of some name a file can invoke without an import.
pub(in crate::rust) fn imported_macros(
    project: &dyn Project,
    definers: &dyn Fn(FileId, &str) -> Vec<FileId>,
) -> BTreeMap<FileId, Macros> {
    let (mut defined, mut invoked) = (BTreeSet::new(), Vec::new());
    for file in files::in_workspace(project).filter(|&it| project.path(it).ends_with(".rs")) {
        let specifiers = project.keys_of(file, KeyKind::Imports).into_iter().map(Specifier::from_key);
        for Specifier { path, .. } in specifiers.filter(|it| it.anchor == Anchor::Implicit) {
            defined.extend(path.strip_prefix(DEFINED));
            invoked.extend(path.strip_prefix(INVOKED).map(|name| (file, name)));
        }
    }
    let (resolver, mut all) = (Resolver::new(project), BTreeMap::<FileId, Macros>::new());
    let mut closures = BTreeMap::new();
    for (file, name) in invoked.into_iter().filter(|(_, name)| defined.contains(name)) {
        let Some(target) = meant(project, &resolver, file, name).filter(|it| it.file != file) else {
            continue;
        };
        for (symbol, imported) in
            closures.entry(target).or_insert_with(|| with_helpers(project, target, definers))
        {
            let own = &mut all.entry(file).or_default().imported;
            if symbol.file != file
                && own.len() < MAX_IMPORTED
                && own.iter().all(|it| it.name != imported.name)
            {
                own.push(imported.clone());
                all.entry(symbol.file).or_default().exported.insert(imported.name.clone());
            }
        }
    }
    all
}

/// The one macro that every invocation of a name in a file is proven to mean.
fn meant(project: &dyn Project, resolver: &Resolver<'_>, file: FileId, name: &str) -> Option<Symbol> {
    let facts = project.facts(file);
    let name = facts.find_name(name)?;
    let invocations =
        facts.references.iter().filter(|it| it.name == name && it.role == Role::Call && it.call.is_none());
    let mut targets = invocations.map(|it| {
        let resolution = resolver.resolve(file, it);
        let [only] = resolution.targets[..] else { return None };
        (resolution.certainty == Certainty::Exact).then_some(only)
    });
    let first = targets.next()??;
    targets.all(|it| it == Some(first)).then_some(first)
}

/// A macro, and those that it invokes.
fn with_helpers(
    project: &dyn Project,
    first: Symbol,
    definers: &dyn Fn(FileId, &str) -> Vec<FileId>,
) -> Vec<(Symbol, ImportedMacro)> {
    let (mut pending, mut found) = (vec![first], Vec::new());
    for next in 0..MAX_IMPORTED {
        let Some(&symbol) = pending.get(next) else { break };
        let Some(imported) = read(project, symbol) else { continue };
        for name in BTreeSet::from_iter(invoked_by(&imported.text)) {
            let named = definers(symbol.file, name).into_iter().flat_map(|file| {
                let facts = project.facts(file);
                facts
                    .named(name)
                    .iter()
                    .filter(|&&id| facts[id].kind == Kind::Macro)
                    .map(move |&id| Symbol { file, id })
            });
            if let [only] = Vec::from_iter(named)[..]
                && !pending.contains(&only)
            {
                pending.push(only);
            }
        }
        found.push((symbol, imported));
    }
    found
}

fn read(project: &dyn Project, symbol: Symbol) -> Option<ImportedMacro> {
    let facts = project.facts(symbol.file);
    let definition = &facts[symbol.id];
    let offset = definition.signature.start;
    let text = project.text(symbol.file)?.get(offset as usize..definition.span.end as usize)?.to_owned();
    (definition.kind == Kind::Macro).then(|| ImportedMacro {
        name: facts[definition.name].to_owned(),
        path: project.path(symbol.file).to_owned(),
        offset,
        text,
    })
}
