//! The resolver's questions.

use crate::context::State;
use crate::evidence::Findings;
use crate::explanation::{self, Explanation};
use crate::references::Judge;
use crate::references::expansions::WordSearch;
use crate::spellings::Spellings;
use crate::stand_ins::{StandIn, StandIns};
use crate::untyped::{Estimator, Survey};
use std::sync::Arc;

use crowfly_facts::{ExprId, Reference};

use crate::context::Evaluator;
use crate::hierarchy::Hierarchy;
use crate::types::Site;
use crate::{Certainty, Evidence, FileId, Project, Resolution, Symbol, Verdict};

/// Answers questions about one state of a project, remembering what it works out. It is cheap to
/// make and not `Sync`: give each thread its own.
pub struct Resolver<'p> {
    pub(crate) state: State<'p>,
}

/// What a search found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Searched<T> {
    /// The results.
    pub found: T,
    /// Some part of the search ran into the limits on depth or work, so results may be missing.
    pub is_cut_short: bool,
}

/// The questions of a [`Resolver`] that search the project, and so may be cut short.
#[derive(Clone, Copy)]
pub struct Search<'r, 'p> {
    state: &'r State<'p>,
}

impl<'p> Resolver<'p> {
    /// A resolver that knows nothing yet.
    pub fn new(project: &'p dyn Project) -> Self {
        Self { state: State::new(project) }
    }

    /// Forgets what is least likely to be needed again, if that has become much. Internal.
    #[doc(hidden)]
    pub fn trim(&self) {
        self.state.trim();
    }

    /// What a reference of `file` refers to.
    pub fn resolve(&self, file: FileId, reference: &Reference) -> Resolution {
        self.judge(file, reference).resolution
    }

    /// Like [`Self::resolve`], and says whether a possible reference is a likely one.
    pub fn judge(&self, file: FileId, reference: &Reference) -> Verdict {
        match self.state.evaluator(file) {
            Some(cx) => Judge { cx: &cx }.judge(file, reference).verdict,
            None => Findings::default().verdict(),
        }
    }

    /// One resolution for each token of a file that is a use, by offset. The two references of a
    /// shorthand token are merged, and tokens that only define or that name a whole module are left out.
    pub fn resolve_file(&self, file: FileId) -> Vec<(&'p Reference, Resolution)> {
        self.judge_file(file)
            .into_iter()
            .map(|(reference, verdict)| (reference, verdict.resolution))
            .collect()
    }

    /// Like [`Self::resolve_file`], and says which possible references are likely ones.
    pub fn judge_file(&self, file: FileId) -> Vec<(&'p Reference, Verdict)> {
        self.judge_tokens(file, |_| true)
    }

    /// The same for the tokens of which some reference is wanted. Internal.
    #[doc(hidden)]
    pub fn judge_tokens(
        &self,
        file: FileId,
        is_wanted: impl Fn(&Reference) -> bool,
    ) -> Vec<(&'p Reference, Verdict)> {
        let Some(cx) = self.state.evaluator(file) else { return Vec::new() };
        let judge = Judge { cx: &cx };
        let tokens = cx.facts(file).references.chunk_by(|left, right| left.offset == right.offset);
        let tokens = tokens.filter(|token| token.iter().any(&is_wanted));
        let uses = |token: &'p [Reference]| {
            let judged = token.iter().map(|reference| (reference, judge.judge(file, reference)));
            let uses = judged.filter(|(_, it)| it.is_use && !it.verdict.resolution.defines);
            uses.map(|(reference, it)| (reference, it.verdict)).reduce(merge)
        };
        tokens.filter_map(uses).collect()
    }

    /// The symbols that an expression of `file` is proven to name. Internal.
    #[doc(hidden)]
    pub fn proven_symbols(&self, file: FileId, expression: ExprId) -> Vec<Symbol> {
        let named = |cx: &Evaluator<'_, 'p>| {
            let meaning = cx.ask(|| cx.meaning(Site { file, id: expression }))?;
            (meaning.evidence == Evidence::Proven)
                .then(|| meaning.places().map(|it| cx.written(it)).collect())
        };
        self.search().run(file, named).found.unwrap_or_default()
    }

    /// The classes that a value of `file` is, or is an instance of, each before those of its type arguments. Internal.
    #[doc(hidden)]
    pub fn classes_of(&self, file: FileId, value: ExprId) -> Vec<Vec<Symbol>> {
        let classes = |cx: &Evaluator<'_, 'p>| cx.ask(|| cx.classes_in(&cx.value(Site { file, id: value })));
        self.search().run(file, classes).found.unwrap_or_default()
    }

    /// The pairs of types of which a file gives one where the other is expected. Internal.
    #[doc(hidden)]
    pub fn stand_ins(&self, file: FileId) -> Vec<StandIn<'p>> {
        self.state.evaluator(file).map(|cx| StandIns { cx: &cx }.in_file(file)).unwrap_or_default()
    }

    /// What a reference in a macro's body means, going by the macro's expansions. Internal.
    #[doc(hidden)]
    pub fn judge_expansions(
        &self,
        file: FileId,
        reference: &Reference,
        search: WordSearch<'_>,
    ) -> Option<Verdict> {
        Judge { cx: &self.state.evaluator(file)? }.judge_expansions(file, reference, search)
    }

    /// The second pass, which says which candidates of untyped code are likely. Internal.
    #[doc(hidden)]
    pub fn estimator<'r>(&'r self, survey: &'r dyn Survey) -> Estimator<'r, 'p> {
        Estimator::new(&self.state, survey)
    }

    /// Resolves a reference afresh, and records each step.
    pub fn explain(&self, file: FileId, reference: &Reference) -> Explanation {
        explanation::explain(self.state.project, file, reference)
    }

    /// Every place of the symbol that `symbol` is one place of. The first identifies the symbol. A
    /// reference uses the symbol if any of its targets is among these.
    pub fn places(&self, symbol: Symbol) -> Vec<Symbol> {
        let cx = self.state.evaluator(symbol.file);
        cx.and_then(|cx| cx.ask(|| cx.places(symbol))).unwrap_or_else(|| vec![symbol])
    }

    /// The type, namespace or function that holds the symbol.
    pub fn owner(&self, symbol: Symbol) -> Option<Symbol> {
        let cx = self.state.evaluator(symbol.file)?;
        cx.ask(|| cx.owner(symbol))?
    }

    /// The symbol's name after those of its owners: `Order.amount`.
    pub fn display_name(&self, symbol: Symbol) -> String {
        self.search().run(symbol.file, |cx| cx.display_name(symbol)).found
    }

    /// The display name after the name of its module: `shop.orders.Order.amount`.
    pub fn qualified_name(&self, symbol: Symbol) -> String {
        self.search().run(symbol.file, |cx| cx.qualified_name(symbol)).found
    }

    /// The searches, each of which says whether it was cut short. The methods below give just what they found.
    pub fn search(&self) -> Search<'_, 'p> {
        Search { state: &self.state }
    }

    /// Internal: the questions that check code. They may change in any release.
    #[doc(hidden)]
    pub fn fitting(&self) -> crate::fitting::Fitting<'_, 'p> {
        crate::fitting::Fitting { state: &self.state }
    }

    /// See [`Search::spellings`].
    pub fn spellings(&self, symbol: Symbol) -> Vec<String> {
        self.search().spellings(symbol).found
    }

    /// See [`Search::member`].
    pub fn member(&self, owner: Symbol, name: &str) -> Vec<Symbol> {
        self.search().member(owner, name).found
    }

    /// See [`Search::supertypes`].
    pub fn supertypes(&self, symbol: Symbol) -> Vec<Symbol> {
        self.search().supertypes(symbol).found
    }

    /// See [`Search::subtypes`].
    pub fn subtypes(&self, symbol: Symbol) -> Vec<Symbol> {
        self.search().subtypes(symbol).found
    }

    /// See [`Search::overridden`].
    pub fn overridden(&self, symbol: Symbol) -> Vec<Symbol> {
        self.search().overridden(symbol).found
    }

    /// See [`Search::overriders`].
    pub fn overriders(&self, symbol: Symbol) -> Vec<Symbol> {
        self.search().overriders(symbol).found
    }

    /// See [`Search::has_foreign_base`].
    pub fn has_foreign_base(&self, symbol: Symbol) -> bool {
        self.search().has_foreign_base(symbol).found
    }

    /// See [`Search::importers`].
    pub fn importers(&self, file: FileId) -> Vec<FileId> {
        self.search().importers(file).found
    }
}

impl<'p> Search<'_, 'p> {
    /// Every word that a use of the symbol may spell: its name first, then its renames, generated
    /// accessors, and for a constructor the names of its classes and `super` or `this`.
    pub fn spellings(self, symbol: Symbol) -> Searched<Vec<String>> {
        self.run(symbol.file, |cx| Spellings { cx }.spellings(symbol))
    }

    /// The members of this name that a type has or inherits, overloads included.
    pub fn member(self, owner: Symbol, name: &str) -> Searched<Vec<Symbol>> {
        self.run(owner.file, |cx| Hierarchy { cx }.nearest_members(owner, name))
    }

    /// The types of the project that a type directly extends or implements.
    pub fn supertypes(self, symbol: Symbol) -> Searched<Vec<Symbol>> {
        self.run(symbol.file, |cx| cx.semantics().supertypes(&Hierarchy { cx }, symbol))
    }

    /// The types that extend or implement a type, directly or not, nearest first.
    pub fn subtypes(self, symbol: Symbol) -> Searched<Vec<Symbol>> {
        self.run(symbol.file, |cx| Hierarchy { cx }.subtypes(symbol))
    }

    /// The members that a member overrides or implements, nearest first, those of stubs included.
    /// A call of any of them may arrive at it.
    pub fn overridden(self, symbol: Symbol) -> Searched<Vec<Symbol>> {
        self.run(symbol.file, |cx| Hierarchy { cx }.overridden(symbol))
    }

    /// The members that override or implement a member.
    pub fn overriders(self, symbol: Symbol) -> Searched<Vec<Symbol>> {
        self.run(symbol.file, |cx| Hierarchy { cx }.overriders(symbol))
    }

    /// Whether a member's type inherits from something outside the project, which may call it.
    pub fn has_foreign_base(self, symbol: Symbol) -> Searched<bool> {
        self.run(symbol.file, |cx| Hierarchy { cx }.has_foreign_base(symbol))
    }

    /// The files that import `file`, or a name from it.
    pub fn importers(self, file: FileId) -> Searched<Vec<FileId>> {
        self.run(file, |cx| Spellings { cx }.importers(file))
    }

    fn run<T: Default>(self, file: FileId, search: impl FnOnce(&Evaluator<'_, 'p>) -> T) -> Searched<T> {
        self.state
            .evaluator(file)
            .map_or_else(Searched::default, |cx| self.state.tracker.search(|| search(&cx)))
    }
}

/// Keeps the surer of a token's two verdicts, with the other's targets if they are as sure.
fn merge<'p>(left: (&'p Reference, Verdict), right: (&'p Reference, Verdict)) -> (&'p Reference, Verdict) {
    let is_right_surer = right.1.resolution.certainty < left.1.resolution.certainty;
    let ((reference, mut verdict), (_, other)) = if is_right_surer { (right, left) } else { (left, right) };
    let (kept, targets) = (&mut verdict.resolution, &other.resolution.targets);
    if kept.certainty == other.resolution.certainty && kept.certainty != Certainty::External {
        let more = targets.iter().filter(|it| !kept.targets.contains(it));
        kept.targets = kept.targets.iter().chain(more).copied().collect::<Arc<[_]>>();
        verdict.is_likely &= other.is_likely;
    }
    (reference, verdict)
}
