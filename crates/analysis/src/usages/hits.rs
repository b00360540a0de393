//! Every occurrence of a word, and what each one is.

use crowfly_facts::{DefId, FileFacts, Reference};
use crowfly_resolve::{FileId, Resolver, Verdict};
use rayon::prelude::*;

use super::MentionKind;
use super::concordance::{Concordance, Occurrence};
use crate::{Analysis, Site, View};

/// One occurrence of a word.
pub(super) struct Hit {
    pub(super) site: Site,
    pub(super) kind: HitKind,
}

pub(super) enum HitKind {
    /// An identifier: a definition, one or two references, or both.
    Token {
        definition: Option<DefId>,
        references: Vec<(Reference, Verdict)>,
    },
    Mention(MentionKind),
}

/// A word to search for.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Word {
    pub(super) text: String,
    /// Whether all that a search of the text finds is wanted, and not just references.
    pub(super) accounting: bool,
}

/// One file to search for one word.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Task {
    file: FileId,
    /// The position of the word.
    word: usize,
}

/// The occurrences of each word in the files that the analysis is narrowed to, by place.
pub(super) fn find(analysis: &Analysis<'_>, words: &[Word]) -> Vec<Vec<Hit>> {
    let view = analysis.view;
    let tasks_of = |(word, Word { text, .. }): (usize, &Word)| {
        let files = if text.is_empty() { Vec::new() } else { view.snapshot.files_that_may_contain(text) };
        files.into_iter().map(move |file| Task { file, word })
    };
    let mut tasks: Vec<Task> = words.par_iter().enumerate().flat_map_iter(tasks_of).collect();
    tasks.retain(|task| analysis.includes(task.file));
    tasks.sort_unstable();
    let by_file = Vec::from_iter(tasks.chunk_by(|left, right| left.file == right.file));
    let search = |view: &View<'_>, resolver: &Resolver<'_>, tasks: &&[Task]| -> Vec<Option<Vec<Hit>>> {
        let file = tasks[0].file;
        if view.snapshot.is_late() {
            return tasks.iter().map(|_| None).collect();
        }
        let concordance = Concordance::new(view.facts(file), tasks.len());
        tasks
            .iter()
            .map(|task| Some(in_file(view, resolver, file, &concordance, &words[task.word])))
            .collect()
    };
    let found = analysis.map_files(&by_file, |tasks| tasks[0].file, search);
    let mut hits: Vec<Vec<Hit>> = words.iter().map(|_| Vec::new()).collect();
    let mut skipped = vec![0; words.len()];
    for (task, more) in tasks.iter().zip(found.into_iter().flatten()) {
        skipped[task.word] += usize::from(more.is_none());
        hits[task.word].extend(more.into_iter().flatten());
    }
    for (word, count) in words.iter().zip(skipped).filter(|&(_, count)| count > 0) {
        view.is_late(|| format!("{} in {count} of its files", word.text));
    }
    hits
}

pub(super) fn in_file<'v>(
    view: &'v View<'_>,
    resolver: &Resolver<'_>,
    file: FileId,
    concordance: &Concordance<'v>,
    word: &Word,
) -> Vec<Hit> {
    let facts = view.facts(file);
    let mut hits: Vec<Hit> = Vec::new();
    if let Some(name) = facts.find_name(&word.text) {
        for token in concordance.references(name).chunk_by(|left, right| left.offset == right.offset) {
            let judged = token.iter().map(|&it| (it.clone(), resolver.judge(file, it)));
            let references: Vec<_> = judged.filter(|(_, verdict)| !verdict.is_text).collect();
            if references.is_empty() {
                continue;
            }
            hits.push(Hit {
                site: Site { file, offset: token[0].offset },
                kind: HitKind::Token { definition: None, references },
            });
        }
    }
    if !word.accounting {
        return hits;
    }
    let references = hits.len();
    for Occurrence { offset, is_whole } in concordance.occurrences(&view.source(file).text, &word.text) {
        let definition = is_whole.then(|| concordance.definition_at(offset)).flatten();
        if let Ok(position) = hits[..references].binary_search_by_key(&offset, |hit| hit.site.offset) {
            if let HitKind::Token { definition: slot, .. } = &mut hits[position].kind {
                *slot = definition;
            }
            continue;
        }
        let kind = match definition {
            Some(_) => HitKind::Token { definition, references: Vec::new() },
            None if !is_whole || starts_marked_name(facts, &view.source(file).text, offset, &word.text) => {
                HitKind::Mention(MentionKind::LongerName)
            }
            None => HitKind::Mention(mention_kind(view, Site { file, offset })),
        };
        hits.push(Hit { site: Site { file, offset }, kind });
    }
    hits.sort_by_key(|hit| hit.site.offset);
    hits
}

/// Whether a word only starts a name that ends in a mark, as `save` starts Ruby's `save!`.
fn starts_marked_name(facts: &FileFacts, text: &str, offset: u32, word: &str) -> bool {
    let marked = text.get(offset as usize..=offset as usize + word.len());
    marked.is_some_and(|it| it.ends_with(['?', '!']) && facts.find_name(it).is_some())
}

/// What a whole word that is no identifier stands in.
pub(super) fn mention_kind(view: &View<'_>, site: Site) -> MentionKind {
    if view.facts(site.file).in_comment(site.offset) {
        MentionKind::Comment
    } else if is_prose(view.path(site.file)) {
        MentionKind::Prose
    } else {
        MentionKind::Text
    }
}

fn is_prose(path: &str) -> bool {
    [".md", ".mdx", ".markdown", ".rst", ".adoc", ".po", "compile_commands.json"]
        .iter()
        .any(|ending| path.ends_with(ending))
        || path.ends_with(".txt") && path.split('/').any(|folder| matches!(folder, "doc" | "docs"))
}
