//! Every occurrence of a word, and what each one is.

use crowfly_facts::{DefId, FileFacts, Flags, Reference};
use crowfly_resolve::{FileId, Resolver, Verdict};
use rayon::prelude::*;

use super::MentionKind;
use crate::{Analysis, Site, View};

/// Below this many files, what the analysis's own resolver remembers is worth more than threads.
const PARALLEL_FROM: usize = 24;

/// One occurrence of a word.
pub(super) struct Hit<'a> {
    pub(super) site: Site,
    pub(super) kind: HitKind<'a>,
}

pub(super) enum HitKind<'a> {
    /// An identifier: a definition, one or two references, or both.
    Token {
        definition: Option<DefId>,
        references: Vec<(&'a Reference, Verdict)>,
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

/// Where a word stands in a text.
pub(super) struct Occurrence {
    pub(super) offset: u32,
    /// False between the underscores of a longer name.
    pub(super) is_whole: bool,
}

/// One file to search for one word.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Task {
    file: FileId,
    /// The position of the word.
    word: usize,
}

/// The occurrences of each word in the files that the analysis is narrowed to, by place.
pub(super) fn find<'a>(analysis: &Analysis<'a>, words: &[Word]) -> Vec<Vec<Hit<'a>>> {
    let view = analysis.view;
    let tasks_of = |(word, Word { text, .. }): (usize, &Word)| {
        let files = if text.is_empty() { Vec::new() } else { view.snapshot.files_that_may_contain(text) };
        files.into_iter().map(move |file| Task { file, word })
    };
    let mut tasks: Vec<Task> = words.par_iter().enumerate().flat_map_iter(tasks_of).collect();
    tasks.retain(|task| analysis.includes(task.file));
    tasks.sort_unstable();
    let search = |resolver: &Resolver<'a>, tasks: &[Task]| -> Vec<Vec<Hit<'a>>> {
        tasks.iter().map(|task| in_file(view, resolver, task.file, &words[task.word])).collect()
    };
    let found = if tasks.len() < PARALLEL_FROM {
        search(&analysis.resolver, &tasks)
    } else {
        let share = tasks.len().div_ceil(rayon::current_num_threads() * 2);
        tasks.par_chunks(share).flat_map_iter(|tasks| search(&view.resolver(), tasks)).collect()
    };
    let mut hits: Vec<Vec<Hit<'a>>> = words.iter().map(|_| Vec::new()).collect();
    tasks.iter().zip(found).for_each(|(task, more)| hits[task.word].extend(more));
    hits
}

pub(super) fn in_file<'a>(
    view: &View<'a>,
    resolver: &Resolver<'a>,
    file: FileId,
    word: &Word,
) -> Vec<Hit<'a>> {
    let facts = view.facts(file);
    let mut hits: Vec<Hit<'a>> = Vec::new();
    if let Some(name) = facts.find_name(&word.text) {
        let named: Vec<&Reference> = facts.references.iter().filter(|it| it.name == name).collect();
        for token in named.chunk_by(|left, right| left.offset == right.offset) {
            let judged = token.iter().map(|&it| (it, resolver.judge(file, it)));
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
    let (references, spots) = (hits.len(), Vec::from_iter(occurrences(&view.source(file).text, &word.text)));
    for (&Occurrence { offset, is_whole }, definition) in spots.iter().zip(definitions_at(facts, &spots)) {
        let definition = definition.filter(|_| is_whole);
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

/// Where one token defines two things, as a parameter that is also a field does, the symbol counts.
fn definitions_at(facts: &FileFacts, spots: &[Occurrence]) -> Vec<Option<DefId>> {
    let mut found = vec![None; spots.len()];
    for (id, definition) in facts.definitions() {
        if let Ok(position) = spots.binary_search_by_key(&definition.offset, |it| it.offset)
            && !definition.flags.contains(Flags::UNSPELLED)
            && found[position].is_none_or(|chosen| !facts.is_symbol(chosen))
        {
            found[position] = Some(id);
        }
    }
    found
}

/// Where `word` stands in `text`, alone or between underscores.
/// A letter beyond ASCII ends a word only where scripts change, as prose in Chinese has no spaces.
pub(super) fn occurrences<'t>(text: &'t str, word: &'t str) -> impl Iterator<Item = Occurrence> + 't {
    memchr::memmem::find_iter(text.as_bytes(), word).filter_map(move |start| {
        let neighbours = [text[..start].chars().next_back(), text[start + word.len()..].chars().next()];
        let neighbours = || neighbours.into_iter().flatten();
        let is_inside_word =
            neighbours().any(|it| it.is_alphanumeric() && (it < '\u{2e80}' || !word.is_ascii()));
        (!is_inside_word)
            .then(|| Occurrence { offset: start as u32, is_whole: !neighbours().any(|it| it == '_') })
    })
}
