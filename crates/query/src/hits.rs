//! Every occurrence of a word, and what each one is.

use crowfly_facts::{DefId, FileFacts, Flags, Reference};
use crowfly_resolve::{FileId, Resolution, Resolver};
use rayon::prelude::*;

use crate::inquiry::Inquiry;
use crate::view::View;

/// Below this many files, what the inquiry's own resolver remembers is worth more than threads.
const PARALLEL_FROM: usize = 24;

/// One occurrence of a word.
pub(crate) struct Hit<'a> {
    pub(crate) file: FileId,
    pub(crate) offset: u32,
    pub(crate) kind: HitKind<'a>,
}

pub(crate) enum HitKind<'a> {
    /// An identifier: a definition, one or two references, or both.
    Token {
        definition: Option<DefId>,
        references: Vec<(&'a Reference, Resolution)>,
    },
    Mention(Mention),
}

/// An occurrence that is no identifier of that spelling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Mention {
    /// In a string, or in a file that is not source.
    Text,
    /// In documentation or a build's own records, which no change can break.
    Prose,
    Comment,
    /// Between the underscores of a longer name.
    LongerName,
}

impl Mention {
    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Prose => "docs",
            Self::Comment => "comment",
            Self::LongerName => "longer_name",
        }
    }
}

/// How much to look for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Reach {
    References,
    /// Whatever a search of the text finds.
    Everything,
}

/// The occurrences of each word in the files that the inquiry is narrowed to, by place.
pub(crate) fn find<'a>(inquiry: &Inquiry<'a>, words: &[(String, Reach)]) -> Vec<Vec<Hit<'a>>> {
    let view = inquiry.view;
    let files_of = |(position, (word, _)): (usize, &(String, Reach))| {
        let files = if word.is_empty() { Vec::new() } else { view.snapshot.files_that_may_contain(word) };
        files.into_iter().map(move |file| (file, position))
    };
    let mut tasks: Vec<(FileId, usize)> = words.par_iter().enumerate().flat_map_iter(files_of).collect();
    tasks.retain(|&(file, _)| inquiry.admits(file));
    tasks.sort_unstable();
    let search = |resolver: &Resolver<'a>, tasks: &[(FileId, usize)]| -> Vec<(usize, Vec<Hit<'a>>)> {
        tasks
            .iter()
            .map(|&(file, at)| (at, in_file(view, resolver, file, &words[at].0, words[at].1)))
            .collect()
    };
    let found = if tasks.len() < PARALLEL_FROM {
        search(&inquiry.resolver, &tasks)
    } else {
        let share = tasks.len().div_ceil(rayon::current_num_threads() * 2);
        tasks.par_chunks(share).flat_map_iter(|tasks| search(&view.resolver(), tasks)).collect()
    };
    let mut hits: Vec<Vec<Hit<'a>>> = words.iter().map(|_| Vec::new()).collect();
    found.into_iter().for_each(|(position, more)| hits[position].extend(more));
    hits
}

fn in_file<'a>(
    view: &View<'a>,
    resolver: &Resolver<'a>,
    file: FileId,
    word: &str,
    reach: Reach,
) -> Vec<Hit<'a>> {
    let facts = view.facts(file);
    let mut hits: Vec<Hit<'a>> = Vec::new();
    if let Some(name) = facts.find_name(word) {
        let named: Vec<&Reference> = facts.references.iter().filter(|it| it.name == name).collect();
        for token in named.chunk_by(|left, right| left.offset == right.offset) {
            let references = token.iter().map(|&it| (it, resolver.resolve(file, it))).collect();
            hits.push(Hit {
                file,
                offset: token[0].offset,
                kind: HitKind::Token { definition: None, references },
            });
        }
    }
    if reach == Reach::References {
        return hits;
    }
    let (references, spots) = (hits.len(), Vec::from_iter(occurrences(&view.source(file).text, word)));
    for (&(offset, is_whole), definition) in spots.iter().zip(definitions_at(facts, &spots)) {
        let definition = definition.filter(|_| is_whole);
        if let Ok(position) = hits[..references].binary_search_by_key(&offset, |hit| hit.offset) {
            if let HitKind::Token { definition: slot, .. } = &mut hits[position].kind {
                *slot = definition;
            }
            continue;
        }
        let kind = match definition {
            Some(_) => HitKind::Token { definition, references: Vec::new() },
            None if !is_whole => HitKind::Mention(Mention::LongerName),
            None if facts.in_comment(offset) => HitKind::Mention(Mention::Comment),
            None if is_prose(view.path(file)) => HitKind::Mention(Mention::Prose),
            None => HitKind::Mention(Mention::Text),
        };
        hits.push(Hit { file, offset, kind });
    }
    hits.sort_by_key(|hit| hit.offset);
    hits
}

fn is_prose(path: &str) -> bool {
    [".md", ".mdx", ".markdown", ".rst", ".adoc", ".po", "compile_commands.json"]
        .iter()
        .any(|ending| path.ends_with(ending))
        || path.ends_with(".txt") && path.split('/').any(|folder| matches!(folder, "doc" | "docs"))
}

/// Where one token defines two things, as a parameter that is also a field does, the symbol counts.
fn definitions_at(facts: &FileFacts, spots: &[(u32, bool)]) -> Vec<Option<DefId>> {
    let mut found = vec![None; spots.len()];
    for (id, definition) in facts.definitions() {
        if let Ok(position) = spots.binary_search_by_key(&definition.offset, |&(offset, _)| offset)
            && !definition.flags.contains(Flags::UNSPELLED)
            && found[position].is_none_or(|chosen| !facts.is_symbol(chosen))
        {
            found[position] = Some(id);
        }
    }
    found
}

/// Where `word` stands in `text`, and whether as a whole word rather than a part of a longer name.
/// A letter beyond ASCII ends a word only where scripts change, as prose in Chinese has no spaces.
pub(crate) fn occurrences<'t>(text: &'t str, word: &'t str) -> impl Iterator<Item = (u32, bool)> + 't {
    memchr::memmem::find_iter(text.as_bytes(), word).filter_map(move |start| {
        let neighbours = [text[..start].chars().next_back(), text[start + word.len()..].chars().next()];
        let neighbours = || neighbours.into_iter().flatten();
        let is_inside_word =
            neighbours().any(|it| it.is_alphanumeric() && (it < '\u{2e80}' || !word.is_ascii()));
        (!is_inside_word).then(|| (start as u32, !neighbours().any(|it| it == '_')))
    })
}
