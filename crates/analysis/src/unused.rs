//! Which symbols does nothing use?

use crowfly_facts::{Flags, Kind, Role};
use crowfly_resolve::{FileId, Symbol};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::usages::{self, Finder, MentionKind, Owner, Usages};
use crate::{Analysis, Category, PathFilter, Site, View};

/// The symbols that have no use, possible use or mention, and that nothing is known to call implicitly.
/// The analysis's filter says which symbols to list. Their users may be anywhere.
pub fn find(analysis: &Analysis<'_>) -> Vec<Symbol> {
    let view = analysis.view;
    let files: Vec<FileId> = view.source_files().collect();
    // Resolving forwards settles most symbols at once. The rest get a full search.
    let used: FxHashSet<Symbol> = files
        .par_iter()
        .map_init(
            || view.resolver(),
            |resolver, &file| {
                let mut used = FxHashSet::default();
                for (reference, resolution) in resolver.resolve_file(file) {
                    let site = Site { file, offset: reference.offset };
                    used.extend(resolution.targets.iter().filter(|&&it| !is_within(view, site, it)).copied());
                }
                used
            },
        )
        .flatten_iter()
        .collect();
    let is_used = |symbol| analysis.resolver.places(symbol).iter().any(|it| used.contains(it));
    let everywhere = Analysis::new(view);
    let mut candidates = Vec::new();
    // Examples and the configuration of docs define things for a reader or a tool.
    let least =
        if matches!(analysis.filter, PathFilter::Everything) { Category::Product } else { Category::Example };
    for &file in files.iter().filter(|&&it| analysis.includes(it) && Category::of_file(view, it) <= least) {
        let symbols = view.symbols_in(file);
        // A type is an entry point if one of its members is.
        let entered: FxHashSet<Symbol> = symbols
            .iter()
            .filter(|&it| is_entry_point(analysis, *it))
            .filter_map(|it| analysis.resolver.owner(*it))
            .collect();
        let symbols = symbols.into_iter().filter(|it| !used.contains(it) && !entered.contains(it));
        candidates.extend(
            symbols.filter(|&it| analysis.canonical(it) == it && !is_used(it) && can_be_unused(analysis, it)),
        );
    }
    let mut finder = Finder::new(&everywhere, usages::Options::ACCOUNTING);
    finder.prefetch(&candidates);
    candidates.retain(|&symbol| {
        let (found, definition) = (finder.find(&[symbol]), view.definition(symbol));
        let is_own = |site: Site| {
            is_within(view, site, symbol) || site.file == symbol.file && definition.doc.contains(site.offset)
        };
        // Query languages spell a field inside longer names, as in `amount__gt`.
        let mut mentions = found
            .mentions
            .iter()
            .filter(|it| it.kind != MentionKind::LongerName || definition.kind == Kind::Field);
        found.uses().all(|it| is_own(it.site))
            && mentions.all(|it| is_own(it.site))
            && !everywhere.note_gaps(symbol, &everywhere.spellings(symbol))
            && !may_implement(analysis, symbol, &found)
    });
    let all: FxHashSet<Symbol> = candidates.iter().copied().collect();
    candidates.retain(|&it| analysis.resolver.owner(it).is_none_or(|owner| !all.contains(&owner)));
    candidates
}

/// Go's methods implement a library's interface without saying so. The signs are a library's method of
/// the same name, and an exported method on a type that is not exported.
fn may_implement(analysis: &Analysis<'_>, symbol: Symbol, found: &Usages) -> bool {
    let view = analysis.view;
    let is_exported = |it| view.name(it).starts_with(char::is_uppercase);
    view.path(symbol.file).ends_with(".go")
        && view.definition(symbol).kind == Kind::Method
        && is_exported(symbol)
        && (found.others.iter().any(|it| it.owner == Owner::External)
            || !analysis.resolver.owner(symbol).is_some_and(is_exported))
}

fn is_within(view: &View<'_>, site: Site, symbol: Symbol) -> bool {
    site.file == symbol.file && view.definition(symbol).span.contains(site.offset)
}

fn is_entry_point(analysis: &Analysis<'_>, symbol: Symbol) -> bool {
    let (view, name) = (analysis.view, analysis.view.name(symbol));
    name.eq_ignore_ascii_case("main")
        || view.definition(symbol).flags.contains(Flags::CALLED_IMPLICITLY) && !name.starts_with("__")
}

fn can_be_unused(analysis: &Analysis<'_>, symbol: Symbol) -> bool {
    let view = analysis.view;
    let (facts, definition, name) = (view.facts(symbol.file), view.definition(symbol), view.name(symbol));
    let is_data = facts.member_of(symbol.id).is_some_and(|owner| facts[owner].kind == Kind::Object);
    let is_special = name == "_" || name.starts_with("__") && name.ends_with("__");
    // Whatever decorates a declaration may register it.
    let head = view.references_in(symbol.file, definition.span.start as usize..definition.offset as usize);
    let is_decorated = definition.kind.is_class() && head.iter().any(|it| it.role == Role::Call)
        || view.is_outline(symbol.file) && definition.flags.contains(Flags::DECORATED);
    !(is_data
        || is_special
        || is_decorated
        || definition.flags.intersects(Flags::OVERRIDE | Flags::TENTATIVE)
        || matches!(definition.kind, Kind::Constructor | Kind::Module | Kind::TypeParameter)
        // Whatever else has the database may query it.
        || definition.kind.is_schema()
        || is_entry_point(analysis, symbol)
        || Category::of(view, symbol) == Category::Test
        || facts.member_of(symbol.id).is_some()
            && (analysis.has_foreign_base(symbol) || !analysis.overridden(symbol).is_empty()))
}
