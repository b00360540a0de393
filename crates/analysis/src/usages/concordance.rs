//! Where words stand in one file: in its text, its references and its definitions.

use std::cell::OnceCell;

use crowfly_facts::{DefId, FileFacts, Flags, NameId, Reference};

/// For more words than this, sorting the file once is quicker than scanning it for each.
const MOST_SCANS: usize = 48;

/// Where a word stands in a text.
pub(super) struct Occurrence {
    pub(super) offset: u32,
    /// False between the underscores of a longer name.
    pub(super) is_whole: bool,
}

pub(super) struct Concordance<'f> {
    facts: &'f FileFacts,
    is_sorted: bool,
    /// By name, and then by offset.
    references: OnceCell<Vec<&'f Reference>>,
    /// Each run of ASCII letters and digits with its offset, ascending.
    runs: OnceCell<Vec<(&'f str, usize)>>,
    /// Those that have a token, by its offset.
    definitions: OnceCell<Vec<(u32, DefId)>>,
}

impl<'f> Concordance<'f> {
    /// For asking about so many words.
    pub(super) fn new(facts: &'f FileFacts, words: usize) -> Self {
        let (references, runs, definitions) = Default::default();
        Self { facts, is_sorted: words > MOST_SCANS, references, runs, definitions }
    }

    /// By offset.
    pub(super) fn references(&self, name: NameId) -> Vec<&'f Reference> {
        if !self.is_sorted {
            return self.facts.references.iter().filter(|it| it.name == name).collect();
        }
        let all = self.references.get_or_init(|| {
            let mut all = Vec::from_iter(&self.facts.references);
            all.sort_by_key(|it| it.name);
            all
        });
        all[all.partition_point(|it| it.name < name)..]
            .iter()
            .copied()
            .take_while(|it| it.name == name)
            .collect()
    }

    /// The same as [`occurrences`]. The text is always the file's.
    pub(super) fn occurrences(&self, text: &'f str, word: &str) -> Vec<Occurrence> {
        let starts_of = |(run, within): (&str, usize)| {
            let all = self.runs.get_or_init(|| {
                let mut all = Vec::from_iter(runs(text));
                all.sort_unstable();
                all
            });
            let from = &all[all.partition_point(|it| it.0 < run)..];
            (&from[..from.partition_point(|it| it.0 == run)], within)
        };
        let rarest =
            runs(word).filter(|_| self.is_sorted).map(starts_of).min_by_key(|(found, _)| found.len());
        let Some((found, within)) = rarest else { return occurrences(text, word).collect() };
        let starts = found.iter().filter_map(|&(_, offset)| offset.checked_sub(within));
        let starts = starts.filter(|&it| text.get(it..).is_some_and(|rest| rest.starts_with(word)));
        starts.filter_map(|it| occurrence(text, word, it)).collect()
    }

    /// Where one token defines two things, as a parameter that is also a field does, the symbol counts.
    pub(super) fn definition_at(&self, offset: u32) -> Option<DefId> {
        let all = self.definitions.get_or_init(|| {
            let spelled = self.facts.definitions().filter(|(_, it)| !it.flags.contains(Flags::UNSPELLED));
            let mut all = Vec::from_iter(spelled.map(|(id, it)| (it.offset, id)));
            all.sort();
            all
        });
        let here = all[all.partition_point(|it| it.0 < offset)..].iter().take_while(|it| it.0 == offset);
        here.map(|it| it.1).reduce(|chosen, next| if self.facts.is_symbol(chosen) { chosen } else { next })
    }
}

fn runs(text: &str) -> impl Iterator<Item = (&str, usize)> {
    let runs = text.split(|it: char| !it.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
    runs.map(|run| (run, run.as_ptr().addr() - text.as_ptr().addr()))
}

/// Where `word` stands in `text`, alone or between underscores.
pub(super) fn occurrences<'t>(text: &'t str, word: &'t str) -> impl Iterator<Item = Occurrence> + 't {
    memchr::memmem::find_iter(text.as_bytes(), word).filter_map(move |start| occurrence(text, word, start))
}

/// A letter beyond ASCII ends a word only where scripts change, as prose in Chinese has no spaces.
fn occurrence(text: &str, word: &str, start: usize) -> Option<Occurrence> {
    let neighbours = [text[..start].chars().next_back(), text[start + word.len()..].chars().next()];
    let neighbours = || neighbours.into_iter().flatten();
    let is_inside_word = neighbours().any(|it| it.is_alphanumeric() && (it < '\u{2e80}' || !word.is_ascii()));
    (!is_inside_word)
        .then(|| Occurrence { offset: start as u32, is_whole: !neighbours().any(|it| it == '_') })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sorted_file_gives_what_a_scan_does() {
        let (facts, text) = (FileFacts::default(), "net_a $net_a a net_ab _net_a_ 金额net_a größe net__a _");
        let (scanned, sorted) = (Concordance::new(&facts, 1), Concordance::new(&facts, MOST_SCANS + 1));
        for (word, count) in [("net_a", 4), ("$net_a", 1), ("a", 6), ("größe", 1), ("_net", 1), ("net_b", 0)]
        {
            let [sorted, scanned] = [&sorted, &scanned].map(|it| {
                Vec::from_iter(it.occurrences(text, word).iter().map(|it| (it.offset, it.is_whole)))
            });
            assert_eq!((sorted.len(), sorted), (count, scanned), "{word}");
        }
    }
}
