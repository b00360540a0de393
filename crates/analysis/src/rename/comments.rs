//! The comments that plainly name a subject.

use crowfly_facts::Span;
use crowfly_resolve::{FileId, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

use super::groups::Undecided;
use super::subjects::{Subject, Subjects};
use super::surroundings::qualifier;
use super::{Edit, Plan};
use crate::{Analysis, View};

pub(super) struct Comments<'i, 'a> {
    view: &'a View<'a>,
    subjects: &'i Subjects,
    /// The names of the types and modules that have a subject.
    owners: FxHashSet<String>,
    /// The doc comments of the subjects. A parameter's is its function's.
    docs: Vec<(FileId, Span)>,
    users: FxHashSet<FileId>,
    /// For each old word, the files in which some identifier spells it and is not edited.
    shared: FxHashMap<&'a str, FxHashSet<FileId>>,
}

impl<'i, 'a> Comments<'i, 'a> {
    pub(super) fn new(
        analysis: &Analysis<'a>,
        subjects: &'i Subjects,
        plan: &Plan,
        left: &[Undecided],
    ) -> Self {
        let view = analysis.view;
        let (mut owners, mut docs) = (FxHashSet::default(), Vec::new());
        for symbol in subjects.all.iter().map(|it| it.symbol) {
            let qualified = analysis.resolver.qualified_name(symbol);
            owners.extend(
                qualified.rsplit(['.', ':', '/']).filter(|it| !it.is_empty()).nth(1).map(str::to_owned),
            );
            let documented = |it: Symbol| {
                if view.facts(it.file).is_symbol(it.id) { Some(it) } else { view.enclosing(view.site_of(it)) }
            };
            let places = analysis.resolver.places(symbol).into_iter().filter_map(documented);
            docs.extend(places.map(|it| (it.file, view.definition(it).doc)));
        }
        let unedited = plan.others.iter().map(|it| it.site).chain(left.iter().map(|it| it.edit.site));
        let users = plan.edits.iter().map(|it| it.site.file).collect();
        let mut shared: FxHashMap<&str, FxHashSet<FileId>> = FxHashMap::default();
        for edit in unedited.filter_map(|it| subjects.word_edit(view, it)) {
            shared
                .entry(view.source(edit.site.file).slice(edit.span.range()))
                .or_default()
                .insert(edit.site.file);
        }
        Self { view, subjects, owners, docs, users, shared }
    }

    /// The word must read as code, and nothing else of its name may be meant.
    pub(super) fn plainly_names(&self, Edit { site, span, .. }: &Edit) -> bool {
        let text = &self.view.source(site.file).text;
        let (before, word, after) =
            (&text[..span.start as usize], &text[span.range()], &text[span.end as usize..]);
        if before.ends_with('/') && !before.ends_with("//") || after.starts_with('/') {
            return false;
        }
        let rivals = self.shared.get(word);
        let has_rival_here = rivals.is_some_and(|it| it.contains(&site.file));
        let is_compound = crowfly_text::parts_of(word).nth(1).is_some() || word.starts_with('_');
        if let Some(qualifier) = qualifier(before) {
            let is_unique = rivals.is_none() && (is_compound || after.starts_with('('));
            return self.owners.contains(qualifier) && self.is_sole_member() || is_unique;
        }
        let is_marked = ["`", "#", "{@link ", "{@code ", "@see ", "cref=\"", "name=\"", "@param ", ":param "]
            .iter()
            .any(|it| before.ends_with(it))
            || after.starts_with('(');
        let own_doc = self.docs.iter().find(|&&(file, doc)| file == site.file && doc.contains(site.offset));
        if let Some((_, doc)) = own_doc {
            // Go's doc comments, and many others, start with the name.
            let is_first = !text[doc.start as usize..span.start as usize].contains(char::is_alphanumeric);
            let is_parameter = ["name=\"", "@param ", ":param "].iter().any(|it| before.ends_with(it));
            let is_local = |it: &Subject| !self.view.facts(it.symbol.file).is_symbol(it.symbol.id);
            if is_parameter {
                return self.subjects.all.iter().any(|it| it.old == word && is_local(it));
            }
            if is_first && (is_compound || before.ends_with("// ") && !before.ends_with("/// "))
                || !has_rival_here && is_marked
            {
                return true;
            }
        }
        let is_ours_here = self.users.contains(&site.file) && !has_rival_here;
        is_compound && rivals.is_none() || is_ours_here && (is_compound || is_marked)
    }

    /// Whether `Owner.name` can mean nothing but a subject, as it could if an overload kept the name.
    fn is_sole_member(&self) -> bool {
        self.subjects.all.iter().all(|subject| {
            let (facts, definition) =
                (self.view.facts(subject.symbol.file), self.view.definition(subject.symbol));
            let namesakes = facts.named_in(definition.scope, definition.name).iter();
            namesakes
                .filter(|&&id| facts.is_symbol(id))
                .all(|&id| self.subjects.has(Symbol { id, ..subject.symbol }))
        })
    }
}
