//! What a subject's [family](crate::family) and its [names on the wire](crate::wire_names) add to its usages.

use crowfly_facts::{Expr, Flags, Kind, Reference, Role};
use crowfly_resolve::{FileId, Symbol};
use heck::ToSnakeCase;

use super::columns::Columns;
use super::{Likelihood, Mention, MentionKind, Ranking, hits, whole_words};
use crate::family::relations::column_names;
use crate::family::{self, Member, Tie};
use crate::{Analysis, Site, View, wire_names};

/// A reference that is proven to name a relative of a subject.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RelatedUse {
    /// Its token.
    pub site: Site,
    /// What it does with the subject: the call of a setter is a write.
    pub role: Role,
    /// What it names.
    pub relative: Member,
}

/// A token that has a subject's name and defines a relative.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RelatedDefinition {
    /// The token.
    pub site: Site,
    /// What it defines.
    pub relative: Member,
}

/// The relatives of some symbols that are not among them, each once.
pub(super) fn of(analysis: &Analysis<'_>, subjects: &[Symbol]) -> Vec<Member> {
    let view = analysis.view;
    let mut found: Vec<Member> = Vec::new();
    for &subject in subjects {
        // Methods that override each other have one family.
        if view.is_callable(subject) && found.iter().any(|it| it.symbol == subject && it.tie == Tie::Override)
        {
            continue;
        }
        for member in family::of(analysis, subject).members {
            // Every `__init__` of the tree would have to be resolved, for calls that do not name the type.
            let is_nameless =
                member.tie == Tie::Constructor && view.spelled_name(member.symbol) != view.name(subject);
            if !is_nameless && found.iter().all(|it| it.symbol != member.symbol) {
                found.push(member);
            }
        }
    }
    found.retain(|it| it.tie != Tie::Itself && !subjects.contains(&it.symbol));
    found
}

/// What a reference to a relative does with the subject. None for a parameter within its own function.
pub(super) fn role(view: &View<'_>, file: FileId, reference: &Reference, relative: Member) -> Option<Role> {
    let (facts, definition) = (view.facts(relative.symbol.file), view.definition(relative.symbol));
    match definition.kind {
        Kind::Parameter => {
            matches!(view.facts(file)[reference.expression], Expr::Keyword { .. }).then_some(reference.role)
        }
        Kind::Method if relative.tie == Tie::Accessor && reference.role != Role::Import => {
            let takes_value =
                facts[definition.parameters].iter().any(|&id| !facts[id].flags.contains(Flags::RECEIVER));
            Some(if takes_value { Role::Write } else { Role::Read })
        }
        _ => Some(reference.role),
    }
}

/// The role in which a relative's own definition is listed among the uses, if it is.
pub(super) fn role_of_definition(relative: Member) -> Option<Role> {
    match relative.tie {
        Tie::Column => Some(Role::Type),
        Tie::Copy => Some(Role::Call),
        _ => None,
    }
}

/// Why a word other than its name may mean a field.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Spelling {
    /// A tag or an annotation says so. A program in another language may have it as an identifier.
    Wire,
    Accessor,
    /// The field's column, where that has a name of several words.
    Column,
    /// Columns are commonly named so. It counts only where the surroundings name the field's owner.
    SnakeCase,
}

/// Where strings and other files spell a field in another way.
pub(super) fn mentions(analysis: &Analysis<'_>, subjects: &[Symbol], relatives: &[Member]) -> Vec<Mention> {
    let view = analysis.view;
    let accessors = relatives.iter().filter(|it| it.tie == Tie::Accessor).map(|it| it.symbol);
    let mut words = Vec::from_iter(accessors.map(|it| (view.name(it).to_owned(), Spelling::Accessor, it)));
    let columns =
        relatives.iter().filter(|it| it.tie == Tie::Column).map(|it| (view.name(it.symbol), it.symbol));
    let stated = |&field: &Symbol| column_names(analysis, field).into_iter().map(move |it| (it, field));
    for (name, symbol) in columns.chain(subjects.iter().flat_map(stated)) {
        let spelling = if name.contains('_') { Spelling::Column } else { Spelling::SnakeCase };
        words.push((name.to_owned(), spelling, symbol));
    }
    for &subject in subjects {
        words.extend(wire_names::of(view, subject).into_iter().map(|it| (it.name, Spelling::Wire, subject)));
        // XAML binds to the properties that a generator adds.
        let facts = view.facts(subject.file);
        let generated = facts
            .definitions()
            .filter(|(_, it)| it.stands_for == Some(subject.id) && it.kind == Kind::Property);
        words.extend(generated.map(|(_, it)| (facts[it.name].to_owned(), Spelling::Accessor, subject)));
        let name = view.name(subject);
        if view.definition(subject).kind == Kind::Field && name.contains(char::is_uppercase) {
            words.push((name.to_snake_case(), Spelling::SnakeCase, subject));
        }
    }
    words.retain(|(word, ..)| !word.is_empty() && subjects.iter().all(|&it| view.name(it) != word));
    words.sort_unstable();
    words.dedup_by(|left, right| left.0 == right.0);

    let (mut ranking, mut found) = (None, Vec::new());
    let columns = Columns::new(analysis, subjects, relatives);
    let family_of = |file| view.snapshot.language(file).and(view.snapshot.family(file));
    for (word, spelling, symbol) in words {
        let span = view.definition(symbol).span;
        for site in whole_words(analysis, &word) {
            if let Some(column) = columns.at(site, &word) {
                found.extend(columns.may_store(column).then_some(Mention { site, kind: MentionKind::Text }));
                continue;
            }
            let is_foreign = spelling == Spelling::Wire && family_of(site.file) != family_of(symbol.file);
            let is_its_own = site.file == symbol.file && span.contains(site.offset);
            if is_its_own || !is_foreign && is_token(analysis, site, &word) {
                continue;
            }
            let mut likelihood =
                || ranking.get_or_insert_with(|| Ranking::new(analysis, subjects)).rank(site).likelihood;
            if hits::mention_kind(view, site) == MentionKind::Text
                && (spelling != Spelling::SnakeCase || likelihood() == Likelihood::Likely)
            {
                found.push(Mention { site, kind: MentionKind::Text });
            }
        }
    }
    found
}

fn is_token(analysis: &Analysis<'_>, Site { file, offset }: Site, word: &str) -> bool {
    let (view, facts) = (analysis.view, analysis.view.facts(file));
    let is_name = |it| !facts.may_be_text(it) || !analysis.resolver.judge(file, it).is_text;
    view.references_in(file, offset as usize..offset as usize + 1).iter().any(is_name)
        || facts.named(word).iter().any(|&id| facts[id].offset == offset)
}
