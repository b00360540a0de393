//! How likely it is that a hit which nothing proves means a subject. It orders hits, and decides nothing.
//!
//! A *cue* is a name that tells whose member a word is: the subject's owner, a subtype or its table, in any
//! style (`OmsOrder`, `oms_order`, `omsOrders`). For what has no owner it is the name of its file. The
//! owners of namesakes are *rivals*. A hit goes by the closest of either: in its receiver or callee, on its
//! line, or in the lines around it. The name of its file counts too.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crowfly_resolve::{FileId, Symbol};
use crowfly_text::parts_of;
use regex::bytes::{Regex, RegexBuilder};
use rustc_hash::FxHashMap;

use super::{Context, context_at};
use crate::category::is_remote;
use crate::{Analysis, Category, Site, View, wire_names};

/// How many lines away a cue still counts.
const NEARBY_LINES: u32 = 12;
/// A name with more owners than this keeps only some of them as cues, and as many as rivals.
const MOST_OWNERS: usize = 100;
/// What a cue adds to a hit's score, and a rival takes from it.
const IN_ITS_CONTEXT: i32 = 6;
const ON_ITS_LINE: i32 = 4;
const NEARBY: i32 = 2;
const IN_THE_FILE_NAME: i32 = 2;
const IN_THE_FILE: i32 = 1;
/// What it adds that a hit is spelled as a member is, such as `event.kind` in a template.
const AFTER_A_DOT: i32 = 1;

/// Whether a hit seems to mean a subject, likeliest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likelihood {
    /// Its surroundings name the subject's owner, table or file.
    Likely,
    /// They tell nothing.
    Open,
    /// They name the owner of a namesake.
    Unlikely,
    /// It is in a translation, a fixture, a migration, a dump or vendored code.
    Remote,
}

/// The place of a hit among others. The likeliest sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    /// What decides first.
    pub likelihood: Likelihood,
    /// The product comes before its tests and what is generated.
    category: Category,
    score: Reverse<i32>,
}

/// Ranks the mentions and the unproven uses of some symbols.
pub struct Ranking<'a> {
    view: &'a View<'a>,
    /// In lower case and without separators.
    sides: BTreeMap<String, Side>,
    pattern: Option<Regex>,
    has_members: bool,
    files: FxHashMap<FileId, Surroundings>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Cue,
    Rival,
}

/// A cue or a rival in a text.
#[derive(Clone, Copy)]
struct Sign {
    offset: u32,
    side: Side,
}

/// What one file says.
struct Surroundings {
    category: Category,
    /// What the file as a whole adds to the score. None if it is remote.
    score: Option<i32>,
    signs: Vec<Sign>,
}

impl<'a> Ranking<'a> {
    /// Reads no text yet.
    pub fn new(analysis: &Analysis<'a>, subjects: &[Symbol]) -> Self {
        let view = analysis.view;
        let (mut sides, mut patterns) = (BTreeMap::new(), Vec::new());
        let mut names = Vec::from_iter(subjects.iter().map(|&it| view.name(it)));
        names.sort_unstable();
        names.dedup();
        let cues = subjects.iter().flat_map(|&it| cues(analysis, it)).take(MOST_OWNERS);
        let namesakes = names.iter().flat_map(|name| view.symbols_named(name));
        let rivals =
            namesakes.filter_map(|it| class_of(analysis, it)).map(|it| view.name(it)).take(MOST_OWNERS);
        for (name, side) in cues.map(|it| (it, Side::Cue)).chain(rivals.map(|it| (it, Side::Rival))) {
            let key = folded(name);
            // A hit is no cue to itself.
            if key.len() > 1 && names.iter().all(|it| folded(it) != key) && !sides.contains_key(&key) {
                let parts = name.split(['-', '.']).flat_map(parts_of).map(regex::escape);
                patterns.push((Reverse(key.len()), Vec::from_iter(parts).join("[_-]?")));
                sides.insert(key, side);
            }
        }
        // The longest wins, so that `OrderReturn` is not taken for `Order`.
        patterns.sort_unstable();
        let pattern = Vec::from_iter(patterns.into_iter().map(|it| it.1)).join("|");
        let pattern = RegexBuilder::new(&pattern).case_insensitive(true).unicode(false).build().ok();
        let has_members = subjects.iter().any(|&it| class_of(analysis, it).is_some());
        Self {
            view,
            has_members,
            pattern: pattern.filter(|_| !sides.is_empty()),
            sides,
            files: FxHashMap::default(),
        }
    }

    /// The rank of one hit.
    pub fn rank(&mut self, site: Site) -> Rank {
        if !self.files.contains_key(&site.file) {
            self.files.insert(site.file, self.surroundings(site.file));
        }
        let Surroundings { category, score, ref signs } = self.files[&site.file];
        let Some(of_file) = score else {
            return Rank { likelihood: Likelihood::Remote, category, score: Reverse(0) };
        };
        let source = self.view.source(site.file);
        let (before, after) = signs.split_at(signs.partition_point(|it| it.offset <= site.offset));
        let distance = |sign: &Sign| source.line(sign.offset).abs_diff(source.line(site.offset));
        // Of two that are as close, the one before wins: it is the head of the statement or block.
        let closest = before.last().into_iter().chain(after.first()).min_by_key(|it| distance(it));
        let context = context_at(self.view, site);
        let in_context = match context {
            Context::Receiver(text) | Context::Callee(text) => self.signs(text).pop(),
            Context::Other => None,
        };
        let is_member_access = self.has_members && matches!(context, Context::Receiver(_));
        let score = of_file
            + if is_member_access { AFTER_A_DOT } else { 0 }
            + match (in_context, closest.map(|it| (it, distance(it)))) {
                (Some(sign), _) => sign.side.weigh(IN_ITS_CONTEXT),
                (_, Some((sign, 0))) => sign.side.weigh(ON_ITS_LINE),
                (_, Some((sign, 1..=NEARBY_LINES))) => sign.side.weigh(NEARBY),
                _ => 0,
            };
        let likelihood = match score {
            NEARBY.. => Likelihood::Likely,
            0.. => Likelihood::Open,
            _ => Likelihood::Unlikely,
        };
        Rank { likelihood, category, score: Reverse(score) }
    }

    /// What a few words say, if they name an owner. The last one counts, as in `check.ping_set`.
    pub(crate) fn of_words(&self, text: &str) -> Option<Likelihood> {
        let side = self.signs(text).last()?.side;
        Some(if side == Side::Cue { Likelihood::Likely } else { Likelihood::Unlikely })
    }

    fn surroundings(&self, file: FileId) -> Surroundings {
        let category = Category::of_file(self.view, file);
        if is_remote(self.view, file) {
            return Surroundings { category, score: None, signs: Vec::new() };
        }
        let signs = self.signs(&self.view.source(file).text);
        let name = self.view.path(file).rsplit('/').next().unwrap_or_default();
        let score = match self.signs(name).first() {
            Some(sign) => sign.side.weigh(IN_THE_FILE_NAME),
            None if signs.iter().any(|it| it.side == Side::Cue) => IN_THE_FILE,
            None => 0,
        };
        Surroundings { category, score: Some(score), signs }
    }

    fn signs(&self, text: &str) -> Vec<Sign> {
        let matches = self.pattern.iter().flat_map(|it| it.find_iter(text.as_bytes()));
        let signs = matches.filter(|it| is_whole_part(text.as_bytes(), it.range())).filter_map(|it| {
            Some(Sign { offset: it.start() as u32, side: *self.sides.get(&folded(text.get(it.range())?))? })
        });
        signs.collect()
    }
}

impl Side {
    fn weigh(self, weight: i32) -> i32 {
        if self == Self::Cue { weight } else { -weight }
    }
}

fn cues<'a>(analysis: &Analysis<'a>, subject: Symbol) -> Vec<&'a str> {
    let view = analysis.view;
    let Some(class) = class_of(analysis, subject) else {
        let stems = view.path(subject.file).rsplit('/').filter_map(|it| it.split('.').next());
        return stems
            .filter(|it| !["index", "mod", "lib", "main", "__init__"].contains(it))
            .take(1)
            .collect();
    };
    let classes = [class].into_iter().chain(analysis.resolver.subtypes(class));
    classes.flat_map(|it| [view.name(it)].into_iter().chain(wire_names::tables(view, it))).collect()
}

fn class_of(analysis: &Analysis<'_>, member: Symbol) -> Option<Symbol> {
    analysis.view.facts(member.file).member_of(member.id)?;
    analysis.resolver.owner(member).filter(|&it| analysis.view.definition(it).kind.is_class())
}

fn folded(name: &str) -> String {
    name.chars().filter(|it| it.is_alphanumeric()).map(|it| it.to_ascii_lowercase()).collect()
}

/// Whether a match starts and ends where the parts of a name do, or goes on only to a plural.
fn is_whole_part(text: &[u8], range: std::ops::Range<usize>) -> bool {
    let is_boundary = |at: usize| match (at.checked_sub(1).map(|it| text[it]), text.get(at)) {
        (Some(before), Some(here)) if before.is_ascii_alphabetic() && here.is_ascii_alphabetic() => {
            here.is_ascii_uppercase()
                && (before.is_ascii_lowercase() || text.get(at + 1).is_some_and(u8::is_ascii_lowercase))
        }
        _ => true,
    };
    let is_ending =
        |it: &&str| text[range.end..].starts_with(it.as_bytes()) && is_boundary(range.end + it.len());
    is_boundary(range.start) && ["", "s", "es"].iter().any(is_ending)
}
