//! The head of a rename's answer: what is edited, what is not the symbol, and what to beware of.

use crowfly_analysis::family::Tie;
use crowfly_analysis::other_names::{OtherKind, OtherName};
use crowfly_analysis::rename::{Bond, Cause, Doubt, Edit, Hazard, Subject};
use crowfly_analysis::usages::{self, Owner};

use super::Outcome;
use crate::inquiry::Inquiry;
use crate::listing::{self, Entry};
use crate::page::{Page, Style, counted, some_of, tally};
use crate::symbol::other_owners;
use crate::{caveats, layers};

const MOST_FILES: usize = 8;
const MOST_NAMED: usize = 4;

pub(super) fn page(inquiry: &Inquiry<'_>, outcome: &Outcome<'_>) -> Page {
    let (view, plan, mut page) = (inquiry.view, &outcome.plan, Page::default());
    let Some(Subject { symbol, old, new, .. }) = plan.subjects.first() else { return page };
    let mut lines = Vec::from_iter(
        plan.edits.iter().map(|it| (it.site.file, view.source(it.site.file).line(it.site.offset))),
    );
    lines.dedup();
    let files = tally(lines.iter().map(|&(file, _)| file));
    let extent = format!("{} in {}", counted(lines.len(), "line"), counted(files.len(), "file"));
    let included = plan.edits.iter().filter(|it| it.cause == Cause::Included).count();
    let (name, is_written) = (inquiry.name(*symbol), outcome.request.write);
    let is_open = plan.left.iter().any(|it| matches!(it.doubt, Doubt::Unproven | Doubt::Lookalike))
        || plan.hazards.iter().any(|it| matches!(it, Hazard::Unsearched(_)));
    let proof = if included == 0 && !is_open { ", all proven" } else { "" };
    page.line(
        Style::Heading,
        match (outcome.is_resumed, is_written) {
            (true, _) if plan.edits.is_empty() => {
                format!("{name} has that name already, and nothing is called {old}.")
            }
            (true, true) => format!("Finished renaming {old} to {name}: {extent}."),
            (true, false) => format!("Would finish renaming {old} to {name}: {extent}."),
            (false, true) => format!("Renamed {name} to {new}: {extent}{proof}."),
            (false, false) => format!("Would rename {name} to {new}: {extent}{proof}."),
        },
    );
    if plan.edits.is_empty() {
        return page;
    }
    if !outcome.is_resumed {
        put_causes(inquiry, outcome, &mut page);
    }
    let most = if inquiry.budget.0.is_some() { MOST_FILES } else { files.len() };
    let name_of = |file| view.path(file).rsplit('/').next().unwrap_or_default();
    let described = files.iter().map(|&(file, count)| {
        let is_clear = files.iter().filter(|it| name_of(it.0) == name_of(file)).count() == 1;
        format!("{} {count}", if is_clear { name_of(file) } else { view.path(file) })
    });
    page.put(Style::Heading, "Files").plain(": ").line(Style::Plain, some_of(described, most));
    for (&file, path) in &plan.moves {
        page.put(Style::Heading, "Move")
            .plain(": ")
            .put(Style::Path, view.path(file))
            .plain(" to ")
            .line(Style::Path, path);
    }
    put_untouched(inquiry, outcome, &mut page);
    put_hazards(inquiry, outcome, &mut page);
    let checked =
        "every file parses, each edited use finds the renamed symbol, and no other changes its target";
    match &outcome.unconfirmed[..] {
        [] => page.line(Style::Note, format!("Checked: {checked}.")),
        sites => page.line(
            Style::Note,
            format!("Checked: these uses hang on undecided places: {}.", caveats::places(view, sites)),
        ),
    }
    page
}

fn put_causes(inquiry: &Inquiry<'_>, outcome: &Outcome<'_>, page: &mut Page) {
    let plan = &outcome.plan;
    let count = |cause| plan.edits.iter().filter(|it| it.cause == cause).count();
    // The key of a literal is a use to the reader, though it defines something too.
    let is_defined_apart = |it: &&Subject| {
        let site = inquiry.view.site_of(it.symbol);
        it.bond != Bond::SharedToken
            || !plan.edits.iter().any(|edit| edit.site == site && edit.cause != Cause::Definition)
    };
    let others = plan.subjects[1..].iter().filter(is_defined_apart);
    let relatives = tally(others.clone().map(|it| it.bond)).into_iter().map(|(bond, count)| {
        let those = others.clone().filter(|it| it.bond == bond);
        let owners = || {
            // The key of a literal may have no owner to be named by.
            let name = |it: &Subject| match inquiry.name(it.symbol) {
                name if name == it.old => inquiry.label(it.symbol),
                name => name,
            };
            some_of(Vec::from_iter(those.clone().map(name)).into_iter(), MOST_NAMED)
        };
        match bond {
            Bond::Family(Tie::Itself) => counted(count, "overload"),
            Bond::Family(Tie::Override) => format!("{} ({})", counted(count, "override"), owners()),
            Bond::Family(Tie::Accessor | Tie::Query | Tie::Copy) => {
                let renamed = tally(those.clone().map(|it| format!("{} to {}", it.old, it.new)));
                some_of(renamed.into_iter().map(|(it, _)| it), MOST_NAMED)
            }
            Bond::Family(Tie::Parameter) => counted(count, "parameter"),
            Bond::Family(Tie::Constructor) => counted(count, "constructor"),
            Bond::Family(Tie::Column) => counted(count, "column"),
            Bond::Family(Tie::Stored) => counted(count, "stored field"),
            Bond::Family(Tie::Server | Tie::Generated) => counted(count, "counterpart"),
            Bond::Family(Tie::Embedding) => counted(count, "embedding field"),
            Bond::SameShape => format!("{count} of types that stand in for it ({})", owners()),
            Bond::SharedToken => format!("{count} that a use means too ({})", owners()),
        }
    });
    let relatives = Vec::from_iter(relatives).join(", ");
    let with = if relatives.is_empty() { relatives } else { format!(", with {relatives}") };
    page.line(Style::Plain, format!("  {}{with}", counted(count(Cause::Definition), "definition")));
    let entry = |&Edit { site, cause, .. }: &Edit| match cause {
        Cause::Use(role) => Some(Entry { site, role: Some(role), target: None }),
        _ => None,
    };
    let mut parts = vec![listing::roles(&Vec::from_iter(plan.edits.iter().filter_map(entry)))];
    parts.extend((count(Cause::Comment) > 0).then(|| format!("{} in comments", count(Cause::Comment))));
    parts.extend((count(Cause::Included) > 0).then(|| format!("{} included", count(Cause::Included))));
    let layers = tally(plan.edits.iter().filter_map(|it| layers::of(inquiry.view, it.site)));
    let layers =
        Vec::from_iter(layers.into_iter().map(|(it, count)| format!("{count} in {}", layers::label(it))));
    parts.extend((!layers.is_empty()).then(|| format!("of which {}", layers.join(", "))));
    parts.retain(|it| !it.is_empty());
    if !parts.is_empty() {
        page.line(Style::Plain, format!("  {}", parts.join(", ")));
    }
}

fn put_untouched(inquiry: &Inquiry<'_>, outcome: &Outcome<'_>, page: &mut Page) {
    let (view, plan) = (inquiry.view, &outcome.plan);
    if !plan.kept.is_empty() {
        let described =
            plan.kept.iter().map(|&it| format!("{} {}", view.definition(it).kind.label(), inquiry.label(it)));
        page.line(
            Style::Note,
            format!("Relatives that keep their names: {}.", some_of(described, MOST_NAMED)),
        );
    }
    let others = Vec::from_iter(plan.others.iter().copied().filter(|it| it.owner != Owner::Module));
    if !others.is_empty() {
        let owners =
            other_owners(inquiry, &others, &Vec::from_iter(plan.subjects.iter().map(|it| it.symbol)));
        let listed = some_of(owners.iter().map(|(owner, count)| format!("{owner} {count}")), MOST_NAMED);
        page.line(
            Style::Note,
            format!("Left alone, as they are other symbols: {} ({listed}).", counted(others.len(), "hit")),
        );
    }
    if plan.in_migrations > 0 {
        page.line(
            Style::Note,
            format!("Left alone, as they are in old migrations: {}.", counted(plan.in_migrations, "hit")),
        );
    }
    let longer = Vec::from_iter(usages::commonest_names(view, &plan.longer_names).map(str::to_owned));
    if !longer.is_empty() {
        page.line(
            Style::Note,
            format!("Left alone, as they are longer names: {}.", some_of(longer.into_iter(), MOST_NAMED)),
        );
    }
}

fn put_hazards(inquiry: &Inquiry<'_>, outcome: &Outcome<'_>, page: &mut Page) {
    let hazards = &outcome.plan.hazards;
    for hazard in hazards.iter().take(MOST_NAMED) {
        page.put(Style::Heading, "Beware").plain(": ").line(Style::Plain, describe(inquiry, hazard));
    }
    if hazards.len() > MOST_NAMED {
        page.line(Style::Note, format!("{} more such warnings.", hazards.len() - MOST_NAMED));
    }
}

pub(super) fn describe(inquiry: &Inquiry<'_>, hazard: &Hazard) -> String {
    match *hazard {
        Hazard::OtherName(OtherName { ref name, kind, follows_field, ref origin }) => {
            let origin = if origin.is_empty() { String::new() } else { format!(" ({origin})") };
            let fate = match (follows_field, kind) {
                (false, _) => "stays",
                (true, OtherKind::Table) => "changes with the type's name. Write a migration that renames it",
                (true, OtherKind::Column) => {
                    "changes with the field's name. Write a migration, or map the field to that name"
                }
                (true, OtherKind::Key) => {
                    "changes with the field's name. Its readers and writers must follow"
                }
                (true, OtherKind::FormField) => {
                    "changes with the field's name. Whatever posts the form must follow"
                }
            };
            format!("the {} {name:?}{origin} {fate}.", kind.label())
        }
        Hazard::Implied(it) => {
            format!(
                "the old name leads to {}. Name that in the declaration, or rename it too.",
                inquiry.name(it)
            )
        }
        Hazard::Copied(it) => {
            format!(
                "{} copies it by name. Add a @Mapping there, or rename its counterpart too.",
                inquiry.label(it)
            )
        }
        Hazard::Lookalike(it) => format!("more types have the same shape, as that of {}.", inquiry.label(it)),
        Hazard::Unsearched(files) => format!(
            "the search for types that stand in for this one stopped {} short. Run the type checker.",
            counted(files, "file")
        ),
        Hazard::LibraryInterface(ref name) => {
            format!("its type serves as a library's {name}, which may ask for the method.")
        }
        Hazard::Generated(file) => {
            format!("{} is generated. Change its source too.", inquiry.view.path(file))
        }
        Hazard::LibraryBase(it) => {
            format!("{} may override a member of a library's base class.", inquiry.name(it))
        }
    }
}
