//! Which symbols does nothing use?
//!
//! Listing a symbol invites deleting it, so any sign of a use keeps it off the list: a possible use, a
//! mention, a framework's [convention](conventions), or a [hidden](hidden) way to reach it.

mod conventions;
mod data;
mod hidden;
mod macros;
mod modules;
mod open;
mod patches;
mod survey;

use crowfly_facts::{Definition, Flags, Kind};
use crowfly_resolve::{FileId, Symbol};
use rustc_hash::FxHashSet;

use self::conventions::Conventions;
use self::survey::Survey;
use crate::category::is_migration;
use crate::pattern_imports::is_script;
use crate::usages::{self, Finder, MentionKind};
use crate::{Analysis, Category, PathFilter, Site, View, links, routes};

/// What the rules of this module judge by.
struct Context<'i, 'a> {
    /// Of the whole tree, as users may be anywhere.
    analysis: &'i Analysis<'a>,
    survey: Survey,
    conventions: Conventions,
    handlers: FxHashSet<Symbol>,
}

/// The symbols that have no use, possible use or mention, and that nothing is known to call implicitly.
/// The analysis's filter says which symbols to list. Their users may be anywhere.
pub fn find(analysis: &Analysis<'_>) -> Vec<Symbol> {
    let (view, everywhere) = (analysis.view, Analysis::new(analysis.view));
    let context = Context {
        analysis: &everywhere,
        survey: Survey::of(&everywhere),
        conventions: Conventions::of(view),
        handlers: routes::all(&everywhere, |_| true).iter().filter_map(|it| it.handler).collect(),
    };
    // Examples and the configuration of docs define things for a reader or a tool.
    let least =
        if matches!(analysis.filter, PathFilter::Everything) { Category::Product } else { Category::Example };
    // Whatever else has the database may query a schema, and the names of other formats are data too.
    let is_listed = |&file: &FileId| {
        analysis.includes(file)
            && view.snapshot.language(file).is_some()
            && Category::of_file(view, file) <= least
            && !is_migration(view, file)
    };
    // Whatever was not searched may hold a use, so from the limit on nothing more is listed.
    let is_late = || view.is_late(|| "some symbols, which are not listed".to_owned());
    let files = view.source_files().take_while(|_| !is_late()).filter(is_listed);
    let mut candidates = Vec::from_iter(files.flat_map(|it| context.candidates(it)));
    // Resolving forwards has settled most symbols. The rest get a full search.
    let mut finder = Finder::new(&everywhere, usages::Options::ACCOUNTING);
    finder.prefetch(&candidates);
    candidates.retain(|&symbol| !context.has_sign_of_use(&mut finder, symbol) && !is_late());
    candidates = candidates
        .chunk_by(|left, right| left.file == right.file)
        .flat_map(|it| modules::without_loaded_by_path(&everywhere, it))
        .collect();
    // A type stands for its members. One that no code names is created by something that may call them too.
    let all = FxHashSet::from_iter(candidates.iter().copied());
    candidates.retain(|&symbol| {
        let is_private = view.definition(symbol).flags.contains(Flags::PRIVATE);
        everywhere.resolver.owner(symbol).is_none_or(|owner| {
            let is_created_elsewhere = view.definition(owner).kind.is_class() && !context.is_used(owner);
            !all.contains(&owner) && (is_private || !is_created_elsewhere)
        })
    });
    candidates
}

impl Context<'_, '_> {
    /// The symbols of a file that no reference leads to, and that no rule excuses.
    fn candidates(&self, file: FileId) -> Vec<Symbol> {
        let (analysis, view) = (self.analysis, self.analysis.view);
        let mut symbols = view.symbols_in(file);
        // A type is needed if a member is entered, or is used without it, as an extension method is.
        let is_needed = |it: &&Symbol| {
            self.is_entry_point(**it)
                || stands_alone(view.definition(**it)) && self.survey.is_used_outside_owner(**it)
        };
        let owners = |&it: &Symbol| {
            std::iter::successors(analysis.resolver.owner(it), |&it| analysis.resolver.owner(it)).take(8)
        };
        let needed = FxHashSet::from_iter(symbols.iter().filter(is_needed).flat_map(owners));
        let invocations = macros::invocations(view, file);
        let is_from_macro = |symbol| {
            let offset = view.definition(symbol).offset;
            invocations
                .get(invocations.partition_point(|it| it.end <= offset))
                .is_some_and(|it| it.contains(offset))
        };
        symbols.retain(|&it| {
            !self.survey.is_used(it)
                && can_be_unused(view, it)
                && !is_from_macro(it)
                && !needed.contains(&it)
                && analysis.canonical(it) == it
                && !self.is_used(it)
                && !self.is_entry_point(it)
                && !self.conventions.reaches(analysis, it)
                && !modules::is_loaded(self, it)
                && !data::is_bound(self, it)
                && !hidden::may_be_reached(self, it)
                && !patches::is_in_library(analysis, it)
                && !self.receives_links(it)
        });
        symbols
    }

    fn is_used(&self, symbol: Symbol) -> bool {
        self.survey.is_used(symbol)
            || self.analysis.resolver.places(symbol).iter().any(|&it| self.survey.is_used(it))
    }

    fn is_entry_point(&self, symbol: Symbol) -> bool {
        let (view, name) = (self.analysis.view, self.analysis.view.name(symbol));
        name.eq_ignore_ascii_case("main")
            || view.definition(symbol).flags.contains(Flags::CALLED_IMPLICITLY) && !name.starts_with("__")
            || self.handlers.contains(&symbol)
    }

    /// Whether it, or a member of it, is registered for a request or an event.
    fn receives_links(&self, symbol: Symbol) -> bool {
        let mut all = self.analysis.view.declared_in(symbol).chain([symbol]);
        all.any(|it| !links::inboxes(self.analysis, it).is_empty())
    }

    fn has_sign_of_use(&self, finder: &mut Finder<'_, '_>, symbol: Symbol) -> bool {
        let (analysis, view) = (self.analysis, self.analysis.view);
        let (found, definition) = (finder.find(&[symbol]), view.definition(symbol));
        let is_foreign = |site: Site| {
            !(is_within(view, site, symbol)
                || site.file == symbol.file && definition.doc.contains(site.offset))
        };
        // Query languages spell a field inside longer names, as in `amount__gt`.
        let mut mentions = found
            .mentions
            .iter()
            .filter(|it| it.kind != MentionKind::LongerName || definition.kind == Kind::Field);
        found.uses().any(|it| is_foreign(it.site))
            || mentions.any(|it| is_foreign(it.site))
            || analysis.note_gaps(symbol, &analysis.spellings(symbol))
            || hidden::may_implement(analysis, symbol, &found)
    }
}

/// Whether a member can be used without an instance of its type.
fn stands_alone(member: &Definition) -> bool {
    member.flags.contains(Flags::STATIC) || member.kind.is_class() || member.kind == Kind::Variant
}

fn is_within(view: &View<'_>, site: Site, symbol: Symbol) -> bool {
    site.file == symbol.file && view.definition(symbol).span.contains(site.offset)
}

/// The type or object in whose body a symbol is declared.
fn holder(view: &View<'_>, member: Symbol) -> Option<Symbol> {
    view.facts(member.file).member_of(member.id).map(|id| Symbol { id, ..member })
}

fn can_be_unused(view: &View<'_>, symbol: Symbol) -> bool {
    let (definition, name) = (view.definition(symbol), view.name(symbol));
    let is_data = holder(view, symbol).is_some_and(|it| view.definition(it).kind == Kind::Object);
    let is_special = name == "_" || name.starts_with("__") && name.ends_with("__");
    !(is_data
        || is_special
        || definition.flags.intersects(Flags::OVERRIDE | Flags::TENTATIVE)
        || matches!(definition.kind, Kind::Constructor | Kind::Module | Kind::TypeParameter)
        || definition.kind.is_schema()
        || is_used_in_place(view, symbol)
        || Category::of(view, symbol) == Category::Test)
}

/// Its name is beside the point: that of `Row` in `memo(function Row() {})`, or of a field that Go embeds.
fn is_used_in_place(view: &View<'_>, symbol: Symbol) -> bool {
    let definition = view.definition(symbol);
    if view.snapshot.language(symbol.file) == Some("go") {
        let token = definition.offset as usize;
        return definition.kind == Kind::Field
            && !view.references_in(symbol.file, token..token + 1).is_empty();
    }
    let source = view.source(symbol.file);
    let before = source.slice(0..definition.span.start as usize).trim_end();
    let is_operand =
        before.ends_with(['(', ',', '=', ':', '[', '?', '|', '&', '!']) || before.ends_with("=>");
    is_script(view, symbol.file)
        && matches!(definition.kind, Kind::Function | Kind::Class)
        && ["function", "async ", "class"]
            .iter()
            .any(|it| source.slice(definition.span.range()).starts_with(it))
        && is_operand
        && !view.facts(symbol.file).in_comment(before.len() as u32 - 1)
}
