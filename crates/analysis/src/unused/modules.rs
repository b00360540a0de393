//! Modules that are loaded as a whole, so that any of their exports may be taken.

use crowfly_facts::{Expr, ExprId, FileFacts, Kind, Role};
use crowfly_resolve::{FileId, Imported, Module, Symbol};
use rustc_hash::FxHashSet;

use super::{Context, holder};
use crate::imports::module_name;
use crate::pattern_imports::{self, is_script};
use crate::usages::{self, MentionKind};
use crate::{Analysis, View};

/// A module whose name more files have is taken to be named by one of them.
const MOST_SEARCHED: usize = 400;

/// The names under which other files get a symbol. Where a language has no exports, that is its own.
pub(super) fn exported_names<'a>(view: &View<'a>, symbol: Symbol) -> Vec<&'a str> {
    let (facts, name) = (view.facts(symbol.file), view.definition(symbol).name);
    if !is_script(view, symbol.file) {
        return vec![&facts[name]];
    }
    let exports = facts
        .definitions_in(facts.exports)
        .iter()
        .filter(|&&id| id == symbol.id || facts[id].value.and_then(|it| facts.last_name(it)) == Some(name));
    let mut names = Vec::from_iter(exports.map(|&id| &facts[facts[id].name]));
    // The script of a component shares its names with its template.
    if !matches!(view.snapshot.language(symbol.file), Some("javascript" | "typescript")) {
        names.push(&facts[name]);
    }
    names
}

/// Whether the symbol is an export of a module that is in hand as a whole, or describes code elsewhere.
pub(super) fn is_loaded(context: &Context<'_, '_>, symbol: Symbol) -> bool {
    let view = context.analysis.view;
    is_ambient(view, symbol)
        || context.survey.is_loaded_whole(symbol.file)
            && holder(view, symbol).is_none()
            && !exported_names(view, symbol).is_empty()
}

/// In `declare module` and `declare global` a declaration adds to what a library or the platform declares.
fn is_ambient(view: &View<'_>, symbol: Symbol) -> bool {
    let facts = view.facts(symbol.file);
    let owners = facts.scope_chain(facts[symbol.id].scope).filter_map(|it| facts[it].owner);
    let outermost = &facts[owners.last().unwrap_or(symbol.id)];
    let is_global =
        facts.package.is_some() && outermost.scope == facts.exports && outermost.kind == Kind::Interface;
    is_script(view, symbol.file)
        && (outermost.kind == Kind::Module || is_global || view.path(symbol.file).contains(".d."))
}

/// The modules that a file loads by a pattern or with `import()`, or passes on as a value.
pub(super) fn loaded_whole(view: &View<'_>, file: FileId) -> FxHashSet<FileId> {
    if !is_script(view, file) && view.snapshot.language(file) != Some("python") {
        return FxHashSet::default();
    }
    let facts = view.facts(file);
    let promised = facts.expressions().filter_map(|(_, expression)| match *expression {
        Expr::Apply { arguments, .. } => facts[arguments].first().map(|it| it.value),
        _ => None,
    });
    let mut waiting =
        Vec::from_iter(promised.chain(passed_on(view, file)).filter_map(|it| follow(view, file, it)));
    waiting.extend(pattern_imports::loaded_by(view, file));
    let mut loaded = FxHashSet::default();
    while let Some(module) = waiting.pop() {
        if loaded.insert(module) {
            let facts = view.facts(module);
            waiting.extend(facts.globs_of(facts.exports).filter_map(|it| follow(view, module, it.source)));
        }
    }
    loaded
}

/// The modules whose local name is read without a member after it, as `schema` in `connect({ schema })`.
fn passed_on(view: &View<'_>, file: FileId) -> Vec<ExprId> {
    let (facts, source) = (view.facts(file), view.source(file));
    let reads = facts.references.iter().filter(|it| it.role == Role::Read);
    let modules = reads.filter_map(|reference| {
        let module = facts
            .named(&facts[reference.name])
            .iter()
            .find_map(|&id| module_value(facts, facts[id].value?))?;
        (!source.slice(reference.end() as usize..source.text.len()).trim_start().starts_with('.'))
            .then_some(module)
    });
    modules.collect()
}

fn module_value(facts: &FileFacts, value: ExprId) -> Option<ExprId> {
    matches!(facts[value], Expr::Module(_)).then_some(value)
}

fn follow(view: &View<'_>, file: FileId, module: ExprId) -> Option<FileId> {
    let facts = view.facts(file);
    let Expr::Module(specifier) = facts[module] else { return None };
    match view.follow_import(file, &facts.specifier(specifier).key()) {
        Imported::Module(Module::File(target)) => Some(target),
        _ => None,
    }
}

/// The symbols of one file, without its exports if no file imports it but a setting or a script names it.
pub(super) fn without_loaded_by_path(analysis: &Analysis<'_>, symbols: &[Symbol]) -> Vec<Symbol> {
    let (view, mut symbols) = (analysis.view, symbols.to_vec());
    let Some(file) = symbols.first().map(|it| it.file) else { return symbols };
    let is_module = is_script(view, file) || view.snapshot.language(file) == Some("python");
    let is_export = |it: Symbol| holder(view, it).is_none() && !exported_names(view, it).is_empty();
    if is_module
        && symbols.iter().any(|&it| is_export(it))
        && analysis.importers(file).is_empty()
        && is_named_by_path(analysis, file)
    {
        symbols.retain(|&it| !is_export(it));
    }
    symbols
}

/// Whether a string or a file of settings has `worker.ts`, `jobs/worker` or `jobs.worker`.
fn is_named_by_path(analysis: &Analysis<'_>, file: FileId) -> bool {
    let (view, path) = (analysis.view, analysis.view.path(file));
    let name = module_name(path);
    let Some((folders, rest)) = path.rfind(name).map(|at| (&path[..at], &path[at + name.len()..])) else {
        return false;
    };
    let folder = folders.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
    let word = name.rsplit(|it: char| !it.is_alphanumeric() && it != '_').next().unwrap_or(name);
    let names_it = |other: FileId| {
        let source = view.source(other);
        usages::mentions_in(analysis, other, word).iter().filter(|it| it.kind == MentionKind::Text).any(
            |it| {
                let end = it.site.offset as usize + word.len();
                let Some(before) = source.slice(0..end).strip_suffix(name) else { return false };
                let after = source.slice(end..source.text.len());
                let is_in_folder = before.strip_suffix(['/', '.']).is_some_and(|it| it.ends_with(folder));
                after.starts_with(rest) || is_in_folder && !after.starts_with(['/', '.'])
            },
        )
    };
    let files = view.snapshot.files_that_may_contain(word);
    files.len() > MOST_SEARCHED || files.into_iter().filter(|&it| it != file).any(names_it)
}
