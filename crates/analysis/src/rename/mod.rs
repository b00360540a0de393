//! Renaming a symbol with its family.
//!
//! [`plan`] finds the *subjects*, which are all symbols that must take a new name, and sorts each hit of
//! their names: it is edited, it is proven to be something else, or it is *left* for the caller to decide.
//! [`check`] applies a plan in memory and resolves the result. Nothing here writes a file.

mod check;
mod collisions;
mod comments;
mod expansions;
mod groups;
mod hazards;
mod hits;
mod lookalikes;
mod meetings;
mod names;
mod namesakes;
mod offsets;
mod properties;
mod queries;
mod refusal;
mod resume;
mod subjects;
mod surroundings;
mod tokens;

use std::collections::BTreeMap;

use crowfly_facts::{Role, Span};
use crowfly_index::Rewrite;
use crowfly_languages::{FAMILIES, Naming};
use crowfly_resolve::{FileId, Symbol};
use rustc_hash::FxHashSet;

pub use self::check::{Checked, check};
pub use self::groups::{Doubt, Group};
pub use self::hazards::Hazard;
pub use self::refusal::Refusal;
pub use self::resume::resume;
use self::subjects::Subjects;
pub use self::subjects::{Bond, Subject};
use crate::usages::{self, Finder, Other};
use crate::{Analysis, Site, View};

/// How many other symbols of each kind are offered for renaming along. Each costs a search.
const MOST_OFFERED: usize = 20;

/// All that a rename does, and all that it leaves.
#[derive(Default)]
pub struct Plan {
    /// What takes a new name. Those that were asked for come first.
    pub subjects: Vec<Subject>,
    /// The relatives that keep theirs, since other code may depend on it.
    pub kept: Vec<Symbol>,
    /// By place.
    pub edits: Vec<Edit>,
    /// The files that take a new path.
    pub moves: BTreeMap<FileId, String>,
    /// What may be a subject and is not edited, the likeliest first.
    pub left: Vec<Group>,
    /// The hits that are proven to be something else.
    pub others: Vec<Other>,
    /// Where an old name stands within a longer one.
    pub longer_names: Vec<Site>,
    /// How often old migrations spell an old name.
    pub in_migrations: usize,
    /// What the edits may break beyond the code that was searched.
    pub hazards: Vec<Hazard>,
}

/// One replacement.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    /// The old name.
    pub site: Site,
    /// What is replaced, which for a shorthand may start before the name.
    pub span: Span,
    /// What replaces it.
    pub text: String,
    /// Why.
    pub cause: Cause,
}

/// Why a place is edited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    /// It defines a subject.
    Definition,
    /// It is proven to use one.
    Use(Role),
    /// It is a comment that plainly names one.
    Comment,
    /// The caller asked for it.
    Included,
}

/// Plans to give a new name to a symbol, or to several overloads.
pub fn plan(analysis: &Analysis<'_>, symbols: &[Symbol], new: &str) -> Result<Plan, Refusal> {
    symbols.iter().try_for_each(|&symbol| names::admit(analysis, symbol, new))?;
    let mut finder = Finder::new(analysis, usages::Options::ACCOUNTING);
    let (subjects, usages) = Subjects::gather(analysis, &mut finder, symbols, new);
    refusal::admit(analysis, &subjects, &usages)?;
    let libraries = meetings::with_library(analysis, subjects.all.iter().map(|it| it.symbol));
    if let Some(file) = libraries.implementer {
        return Err(Refusal::LibraryImplements(file));
    }
    let mut plan = hits::sort(analysis, &subjects, usages);
    plan.hazards.extend((subjects.unsearched > 0).then_some(Hazard::Unsearched(subjects.unsearched)));
    plan.hazards.extend(libraries.interfaces.into_iter().map(Hazard::LibraryInterface));
    collisions::admit(analysis, &plan.edits, &subjects)?;
    plan.offer_namesakes(analysis, &mut finder, &subjects);
    plan.moves = moves(analysis.view, &plan.subjects);
    plan.hazards.extend(hazards::of(analysis, &plan));
    match analysis.view.gaps().cut_short.pop_first() {
        Some(search) => Err(Refusal::CutShort(search)),
        None => Ok(plan),
    }
}

/// Where the language ties a file's name to its type, the file follows.
fn moves(view: &View<'_>, subjects: &[Subject]) -> BTreeMap<FileId, String> {
    let moved = |Subject { symbol, old, new, .. }: &Subject| {
        let (facts, path) = (view.facts(symbol.file), view.path(symbol.file));
        let (folder, name) = path.split_at(path.rfind('/').map_or(0, |it| it + 1));
        let (stem, extension) = name.rsplit_once('.')?;
        let is_top_level = facts.member_of(symbol.id).is_none() && !facts.is_local(symbol.id);
        let naming = naming(view, symbol.file)?;
        let stem_for = |name: &String| match naming.types_name_files && is_top_level {
            true => Some(name.clone()),
            false => (naming.autoloaded_stem)(path, name),
        };
        let new = stem_for(new).filter(|_| stem_for(old).as_deref() == Some(stem))?;
        Some((symbol.file, format!("{folder}{new}.{extension}")))
    };
    subjects.iter().filter_map(moved).collect()
}

fn naming(view: &View<'_>, file: FileId) -> Option<&'static Naming> {
    FAMILIES[view.snapshot.family(file)?].naming
}

impl Plan {
    /// Edits the places of [`Self::left`] that `is_wanted`.
    pub fn include(&mut self, is_wanted: impl Fn(&Group, Site) -> bool) {
        let mut included = Vec::new();
        for group in &mut self.left {
            let edits = std::mem::take(&mut group.edits);
            let (wanted, rest): (Vec<Edit>, Vec<Edit>) =
                edits.into_iter().partition(|it| is_wanted(group, it.site));
            group.edits = rest;
            included.extend(wanted);
        }
        self.left.retain(|it| !it.edits.is_empty());
        // One half of a shorthand may be edited already. The included edit covers both.
        included.append(&mut self.edits);
        included.sort_by_key(|it| it.site);
        included.dedup_by_key(|it| it.site);
        self.edits = included;
    }

    fn offer_namesakes<'a>(
        &mut self,
        analysis: &Analysis<'a>,
        finder: &mut Finder<'_, 'a>,
        subjects: &Subjects,
    ) {
        let lookalikes = lookalikes::of(analysis, subjects);
        self.hazards.extend(lookalikes.get(MOST_OFFERED).map(|&it| Hazard::Lookalike(it)));
        let namesakes = namesakes::of(analysis, subjects, self);
        for (symbols, doubt) in [(lookalikes, Doubt::Lookalike), (namesakes, Doubt::Namesake)] {
            for symbol in symbols.into_iter().take(MOST_OFFERED) {
                let site = analysis.view.site_of(symbol);
                let has_it = |group: &Group| {
                    group.doubt >= Doubt::Lookalike && group.edits.iter().any(|it| it.site == site)
                };
                if !self.left.iter().any(has_it)
                    && let Some(namesake) = namesakes::offer(analysis, finder, subjects, self, symbol)
                {
                    self.left.push(groups::of_namesake(analysis, namesake, doubt));
                }
            }
        }
        let open = self.left.iter().filter(|it| it.doubt == Doubt::Lookalike).flat_map(|it| &it.edits);
        let open: FxHashSet<Site> = open.map(|it| it.site).collect();
        self.others.retain(|it| !open.contains(&it.site));
        groups::tell_apart(&mut self.left);
    }

    /// Where an unedited place is once the edits are made, in the text of its file.
    pub fn offset_after(&self, site: Site) -> u32 {
        let earlier = self.edits[..self.edits.partition_point(|it| it.site < site)].iter().rev();
        let earlier = earlier.take_while(|it| it.site.file == site.file);
        earlier.fold(site.offset, |offset, it| offset + it.text.len() as u32 - (it.span.end - it.span.start))
    }

    fn rewrites(&self) -> Vec<Rewrite> {
        let rewrite = |edits: &[Edit]| Rewrite {
            file: edits[0].site.file,
            edits: edits.iter().map(|it| (it.span, it.text.clone())).collect(),
            moved_to: self.moves.get(&edits[0].site.file).cloned(),
        };
        self.edits.chunk_by(|left, right| left.site.file == right.site.file).map(rewrite).collect()
    }
}
