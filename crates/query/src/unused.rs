//! Which symbols does nothing use?

use crowfly_facts::{Flags, Kind, Role};
use crowfly_resolve::{FileId, Symbol};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use crate::hits::{Mention, Reach};
use crate::inquiry::Inquiry;
use crate::outline::{describe, symbols_of, window};
use crate::page::{Page, Style, counted};
use crate::select::identity;
use crate::standing::Standing;
use crate::usage::{Other, Search, Site, Usage};
use crate::view::View;
use crate::{Answer, Format};

pub(crate) fn answer(inquiry: &Inquiry<'_>) -> Answer {
    let (view, offset) = (inquiry.view, inquiry.request.offset);
    let unused = find(inquiry);
    let left = unused.len().saturating_sub(offset);
    let page = if inquiry.request.format == Format::Json {
        inquiry.budget.longest(left, |count| {
            let symbols: Value =
                window(&unused, offset, count).iter().map(|&it| describe(inquiry, it)).collect();
            inquiry.json_page(
                json!({"symbols": symbols, "next_offset": (count < left).then_some(offset + count)}),
            )
        })
    } else {
        inquiry.compose(&[()], |(), budget| {
            budget.longest(left, |count| {
                let mut page = Page::default();
                let heading = format!(
                    "{} with no use and no mention{}",
                    counted(unused.len(), "symbol"),
                    inquiry.narrowing()
                );
                page.line(Style::Heading, heading);
                for in_file in window(&unused, offset, count).chunk_by(|left, right| left.file == right.file)
                {
                    page.line(Style::Path, view.path(in_file[0].file));
                    for &symbol in in_file {
                        page.plain("  ").put(Style::Number, view.place_of(symbol).line);
                        page.plain(format!(" {} ", view.definition(symbol).kind.label()))
                            .line(Style::Name, inquiry.name(symbol));
                    }
                }
                if count < left {
                    page.line(
                        Style::Note,
                        format!("Not shown: {} more: --offset {}, or --all.", left - count, offset + count),
                    );
                }
                if !unused.is_empty() {
                    page.line(
                        Style::Note,
                        "Other projects, and names built at run time, may still use them.",
                    );
                }
                page
            })
        })
    };
    Answer::new(page, !unused.is_empty())
}

fn find(inquiry: &Inquiry<'_>) -> Vec<Symbol> {
    let view = inquiry.view;
    let files: Vec<FileId> = view.source_files().collect();
    // Resolving forwards settles most symbols at once. The rest get the full search of `symbol`.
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
    let is_used = |symbol| inquiry.resolver.places(symbol).iter().any(|it| used.contains(it));
    // `path` says which symbols to list. Their users may be anywhere.
    let everywhere = inquiry.unnarrowed(view);
    let mut candidates = Vec::new();
    // Examples and the configuration of docs define things for a reader or a tool.
    let least = if inquiry.narrowing().is_empty() { Standing::Product } else { Standing::Example };
    for &file in files.iter().filter(|&&it| inquiry.admits(it) && Standing::of_file(view, it) <= least) {
        let symbols = symbols_of(view, file);
        // A type is an entry point if one of its members is.
        let entered: FxHashSet<Symbol> = symbols
            .iter()
            .filter(|(it, _)| is_entry_point(inquiry, *it))
            .filter_map(|(it, _)| inquiry.resolver.owner(*it))
            .collect();
        let symbols =
            symbols.into_iter().map(|(it, _)| it).filter(|it| !used.contains(it) && !entered.contains(it));
        candidates.extend(
            symbols.filter(|&it| identity(inquiry, it) == it && !is_used(it) && can_be_unused(inquiry, it)),
        );
    }
    let mut search = Search::new(&everywhere, Reach::Everything);
    search.prepare(&candidates);
    candidates.retain(|&symbol| {
        let (usage, definition) = (search.usage(&[symbol]), view.definition(symbol));
        let is_own = |site: Site| {
            is_within(view, site, symbol) || site.file == symbol.file && definition.doc.contains(site.offset)
        };
        // Query languages spell a field inside longer names, as in `amount__gt`.
        let mut mentions = usage
            .mentions
            .iter()
            .filter(|(_, it)| *it != Mention::LongerName || definition.kind == Kind::Field);
        usage.exact[0].iter().chain(&usage.possible).all(|it| is_own(it.site))
            && mentions.all(|(site, _)| is_own(*site))
            && !may_implement(inquiry, symbol, &usage)
    });
    let all: FxHashSet<Symbol> = candidates.iter().copied().collect();
    candidates.retain(|&it| inquiry.resolver.owner(it).is_none_or(|owner| !all.contains(&owner)));
    candidates
}

/// Go's methods implement a library's interface without saying so. The signs are a library's method of
/// the same name, and an exported method on a type that is not exported.
fn may_implement(inquiry: &Inquiry<'_>, symbol: Symbol, usage: &Usage) -> bool {
    let view = inquiry.view;
    let is_exported = |it| view.name(it).starts_with(char::is_uppercase);
    view.path(symbol.file).ends_with(".go")
        && view.definition(symbol).kind == Kind::Method
        && is_exported(symbol)
        && (usage.others.iter().any(|(_, it)| *it == Other::External)
            || !inquiry.resolver.owner(symbol).is_some_and(is_exported))
}

fn is_within(view: &View<'_>, site: Site, symbol: Symbol) -> bool {
    site.file == symbol.file && view.definition(symbol).span.contains(site.offset)
}

fn is_entry_point(inquiry: &Inquiry<'_>, symbol: Symbol) -> bool {
    let (view, name) = (inquiry.view, inquiry.view.name(symbol));
    name.eq_ignore_ascii_case("main")
        || view.definition(symbol).flags.contains(Flags::CALLED_IMPLICITLY) && !name.starts_with("__")
}

fn can_be_unused(inquiry: &Inquiry<'_>, symbol: Symbol) -> bool {
    let (view, resolver) = (inquiry.view, &inquiry.resolver);
    let (facts, definition, name) = (view.facts(symbol.file), view.definition(symbol), view.name(symbol));
    let is_data = facts.member_of(symbol.id).is_some_and(|owner| facts[owner].kind == Kind::Object);
    let is_special = name == "_" || name.starts_with("__") && name.ends_with("__");
    // Whatever decorates a declaration may register it.
    let head = view.references_in(symbol.file, definition.span.start as usize..definition.offset as usize);
    let is_decorated = definition.kind.is_class() && head.iter().any(|it| it.role == Role::Call)
        || view.is_outline(symbol.file) && view.head(symbol).contains('@');
    !(is_data
        || is_special
        || is_decorated
        || view.says_override(symbol)
        || matches!(definition.kind, Kind::Constructor | Kind::Module | Kind::TypeParameter)
        || is_entry_point(inquiry, symbol)
        || Standing::of(view, symbol) == Standing::Test
        || facts.member_of(symbol.id).is_some()
            && (resolver.has_foreign_base(symbol) || !resolver.overridden(symbol).is_empty()))
}
