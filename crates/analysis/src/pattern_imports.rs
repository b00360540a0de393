//! Imports that name many modules at once, which a bundler expands.
//!
//! ```text
//! import.meta.glob(["./games/*.ts", "!**/old.ts"])      Vite
//! require.context("./games", true, /\.ts$/)             webpack
//! import(`./games/${name}.ts`)                          both
//! ```

use std::sync::LazyLock;

use crowfly_facts::{CallSite, FileFacts, Shape};
use crowfly_resolve::FileId;
use globset::{GlobBuilder, GlobMatcher};
use regex::Regex;

use crate::{Analysis, View};

const GLOB: &str = "import.meta.glob";
const CONTEXT: &str = "require.context";

static INTERPOLATED_IMPORT: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"\b(?:import|require)\(\s*(?:/\*[^\n]*?\*/\s*)?`([^`$]*/[^`$]*)\$\{").ok());

/// Whether the file is in JavaScript's family of languages.
pub(crate) fn is_script(view: &View<'_>, file: FileId) -> bool {
    matches!(
        view.snapshot.language(file),
        Some("javascript" | "typescript" | "vue" | "svelte" | "astro" | "mdx")
    )
}

/// The files whose `import.meta.glob` or `require.context` loads `file`.
pub(crate) fn importers(analysis: &Analysis<'_>, file: FileId) -> Vec<FileId> {
    struct Loaders(Vec<(FileId, Vec<FileId>)>);
    let view = analysis.view;
    if !is_script(view, file) {
        return Vec::new();
    }
    let loaders = analysis.memo(|| {
        let with_both = |[first, second]: [&str; 2]| {
            let (mut files, others) =
                (view.snapshot.files_that_may_contain(first), view.snapshot.files_that_may_contain(second));
            files.retain(|it| others.binary_search(it).is_ok());
            files
        };
        let files =
            [["meta", "glob"], ["meta", "globEager"], ["require", "context"]].into_iter().flat_map(with_both);
        Loaders(files.map(|it| (it, loaded_by(view, it))).collect())
    });
    loaders.0.iter().filter(|(_, loaded)| loaded.contains(&file)).map(|it| it.0).collect()
}

/// The source files that the patterns of a file load.
pub(crate) fn loaded_by(view: &View<'_>, file: FileId) -> Vec<FileId> {
    if !is_script(view, file) {
        return Vec::new();
    }
    let (facts, source, path) = (view.facts(file), view.source(file), view.path(file));
    let mut loaded = Vec::new();
    let mut load = |matches: &dyn Fn(&str) -> bool| {
        loaded.extend(view.source_files().filter(|&it| it != file && matches(view.path(it))));
    };
    for call in facts.calls() {
        let text = source.slice(call.span.range());
        // The calls that follow in a chain start at the same place.
        let first =
            facts[call.arguments].first().map_or(0, |it| it.span.start.saturating_sub(call.span.start));
        let is_own =
            |name| text.starts_with(name) && text.get(..first as usize).is_some_and(|it| !it.contains(')'));
        if is_own(GLOB) {
            let (wanted, unwanted) = globs(facts, path, call);
            load(&|it| {
                wanted.iter().any(|glob| glob.is_match(it)) && !unwanted.iter().any(|glob| glob.is_match(it))
            });
        } else if is_own(CONTEXT)
            && let Some((folder, filter)) = context(view, file, call)
        {
            load(&|it| {
                folder.is_match(it) && filter.as_ref().is_none_or(|filter| passes(filter, &folder, it))
            });
        }
    }
    for found in INTERPOLATED_IMPORT.iter().flat_map(|it| it.captures_iter(&source.text)) {
        let start = globset::escape(&found[1]);
        let globs =
            Vec::from_iter(["*", "*/**"].iter().filter_map(|end| matcher(path, &format!("{start}{end}"))));
        load(&|it| globs.iter().any(|glob| glob.is_match(it)));
    }
    loaded
}

/// The patterns that add files, and those that take some away.
fn globs(facts: &FileFacts, path: &str, call: &CallSite) -> (Vec<GlobMatcher>, Vec<GlobMatcher>) {
    let items = facts[call.arguments].first().map_or(&[][..], |first| match first.shape {
        Shape::List(items) => &facts[items],
        _ => std::slice::from_ref(first),
    });
    let patterns = items.iter().filter_map(|it| facts.string(it));
    let wanted = patterns.clone().filter(|it| !it.starts_with('!')).filter_map(|it| matcher(path, it));
    (wanted.collect(), patterns.filter_map(|it| matcher(path, it.strip_prefix('!')?)).collect())
}

/// The files of a context's folder, and its regular expression if that can be read.
fn context(view: &View<'_>, file: FileId, call: &CallSite) -> Option<(GlobMatcher, Option<Regex>)> {
    let facts = view.facts(file);
    let arguments = &facts[call.arguments];
    let folder = globset::escape(facts.string(arguments.first()?)?.trim_end_matches('/'));
    let is_flat = arguments.get(1).is_some_and(|it| it.shape == Shape::Boolean(false));
    let filter = arguments.get(2).and_then(|it| {
        let (pattern, flags) =
            view.source(file).slice(it.span.range()).strip_prefix('/')?.rsplit_once('/')?;
        Regex::new(&format!("{}{pattern}", if flags.contains('i') { "(?i)" } else { "" })).ok()
    });
    Some((matcher(view.path(file), &format!("{folder}/{}", if is_flat { "*" } else { "**" }))?, filter))
}

/// webpack tests the path from the context's folder on, with `./` before it. An alias hides where that is.
fn passes(filter: &Regex, folder: &GlobMatcher, path: &str) -> bool {
    let start = folder.glob().glob().trim_start_matches("**/").trim_end_matches('*');
    path.split_once(start).is_none_or(|(_, below)| filter.is_match(&format!("./{below}")))
}

/// A pattern as the file at `from` means it. After `/` or an alias such as `@/`, it may start in any folder.
fn matcher(from: &str, pattern: &str) -> Option<GlobMatcher> {
    let glob = if pattern.starts_with('.') {
        let mut folders = Vec::from_iter(from.split('/').map(globset::escape));
        folders.pop();
        for part in pattern.split('/').filter(|it| *it != ".") {
            if part == ".." {
                folders.pop();
            } else {
                folders.push(part.to_owned());
            }
        }
        folders.join("/")
    } else {
        format!("**/{}", pattern.split_once('/')?.1)
    };
    Some(GlobBuilder::new(&glob).literal_separator(true).build().ok()?.compile_matcher())
}
