//! The symbols of installed packages, as far as the workspace leads to them.

use crowfly_facts::{Expr, KeyKind, Kind, Reference, Specifier};
use crowfly_resolve::installed::Package;
use crowfly_resolve::{Certainty, FileId, Project, Symbol, Verdict};

use crate::{Analysis, View};

/// A name in more files than this is looked up in only the first of them.
const MOST_FILES: usize = 2000;

impl View<'_> {
    /// Whether an installed package declares the symbol.
    pub fn is_installed(&self, symbol: Symbol) -> bool {
        self.snapshot.source_root(symbol.file).is_installed()
    }

    /// The installed package that declares the symbol.
    pub fn package_of(&self, symbol: Symbol) -> Option<Package> {
        self.is_installed(symbol)
            .then(|| self.snapshot.rules(symbol.file)?.package_of(self.snapshot, symbol.file))?
    }
}

/// The installed symbols that the workspace uses by this name.
pub fn used_as(analysis: &Analysis<'_>, name: &str) -> Vec<Symbol> {
    let resolutions =
        references_to(analysis.view, name).map(|(file, it)| analysis.resolver.resolve(file, it));
    let external = resolutions.filter(|it| it.certainty == Certainty::External);
    distinct(analysis, external.filter_map(|it| it.targets.first().copied()))
}

/// The installed members called `name` of what the workspace knows as `owner`: a type, or a module whose
/// path `is_module` accepts.
pub fn members(
    analysis: &Analysis<'_>,
    owner: &str,
    is_module: impl Fn(&str) -> bool,
    name: &str,
) -> Vec<Symbol> {
    let view = analysis.view;
    let mut owners = Vec::from_iter(references_to(view, owner).map(|(file, it)| (file, it.expression)));
    for (key, files) in view.snapshot.keys(KeyKind::Imports) {
        let specifier = Specifier::from_key(&key);
        for &file in files.iter().take(usize::from(is_module(specifier.path))) {
            let facts = view.facts(file);
            let imports = facts
                .expressions()
                .filter(|(_, it)| matches!(**it, Expr::Module(it) if facts.specifier(it) == specifier));
            owners.extend(imports.map(|(id, _)| (file, id)));
        }
    }
    let resolver = view.resolver();
    distinct(
        analysis,
        owners.into_iter().filter_map(|(file, it)| resolver.member_after(file, it, name).first().copied()),
    )
}

/// The installed members called `name` that some types have or inherit.
pub fn members_of(analysis: &Analysis<'_>, owners: &[Symbol], name: &str) -> Vec<Symbol> {
    let resolver = analysis.view.resolver();
    distinct(analysis, owners.iter().filter_map(|&it| resolver.member_in(it, name).first().copied()))
}

/// The workspace's methods that implement one of an installed interface. Where no class has to name the
/// interface, nothing leads from them to it, so the search starts from a call.
pub(crate) fn implementations(analysis: &Analysis<'_>, method: Symbol) -> Vec<Symbol> {
    let is_of_interface = || {
        let facts = analysis.view.facts(method.file);
        facts[method.id].kind == Kind::Method
            && facts.member_of(method.id).is_some_and(|it| facts[it].kind == Kind::Interface)
    };
    if analysis.view.is_installed(method) && is_of_interface() {
        analysis.overriders(method)
    } else {
        Vec::new()
    }
}

/// Whether a reference that is not proven to name an installed symbol may still mean it. Candidates are
/// only ever the workspace's, so they do not say.
pub(crate) fn may_mean(
    view: &View<'_>,
    subject: Symbol,
    file: FileId,
    reference: &Reference,
    verdict: &Verdict,
) -> bool {
    let is_open = match verdict.resolution.certainty {
        Certainty::Possible => true,
        Certainty::External => verdict.resolution.targets.is_empty(),
        Certainty::Exact | Certainty::Local => verdict.is_also_external,
    };
    let is_bare = matches!(view.facts(file)[reference.expression], Expr::Name { .. });
    let is_member = view.facts(subject.file).member_of(subject.id).is_some();
    let family = |file| view.snapshot.rules(file).map(|it| it.dialect().family);
    is_open && !(is_bare && is_member) && family(file) == family(subject.file)
}

fn references_to<'v>(view: &'v View<'_>, word: &'v str) -> impl Iterator<Item = (FileId, &'v Reference)> {
    view.snapshot.files_that_may_contain(word).into_iter().take(MOST_FILES).flat_map(move |file| {
        let (facts, name) = (view.facts(file), view.facts(file).find_name(word));
        facts.references.iter().filter(move |it| Some(it.name) == name).map(move |it| (file, it))
    })
}

fn distinct(analysis: &Analysis<'_>, symbols: impl Iterator<Item = Symbol>) -> Vec<Symbol> {
    let mut found = Vec::from_iter(symbols.filter(|&it| analysis.view.is_installed(it)));
    found.sort_unstable();
    found.dedup();
    found.iter_mut().for_each(|it| *it = analysis.canonical(*it));
    found.sort_by_key(|&it| (analysis.view.path(it.file), it.id));
    found.dedup();
    found
}
