//! The resolver's questions.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use crowfly_facts::{Flags, Reference, Spaces};

use crate::evaluator::Evaluator;
use crate::{Certainty, FileId, Project, Resolution, Symbol};

/// Answers questions about one state of a project, remembering what it works out. It is cheap to
/// make and not `Sync`: give each thread its own.
pub struct Resolver<'p> {
    project: &'p dyn Project,
    evaluators: RefCell<Vec<Rc<Evaluator<'p>>>>,
}

impl<'p> Resolver<'p> {
    /// A resolver that knows nothing yet.
    pub fn new(project: &'p dyn Project) -> Self {
        Self { project, evaluators: RefCell::default() }
    }

    /// What a reference of `file` refers to.
    pub fn resolve(&self, file: FileId, reference: &Reference) -> Resolution {
        self.evaluator(file)
            .map_or_else(Resolution::external, |evaluator| evaluator.resolve(file, reference).0)
    }

    /// One resolution for each token of a file that is a use, by offset. The two references of a
    /// shorthand token are merged, and tokens that only define or that name a whole module are left out.
    pub fn resolve_file(&self, file: FileId) -> Vec<(&'p Reference, Resolution)> {
        let Some(evaluator) = self.evaluator(file) else { return Vec::new() };
        let tokens = self.project.facts(file).references.chunk_by(|left, right| left.offset == right.offset);
        tokens
            .filter_map(|token| {
                let uses = token.iter().filter_map(|reference| {
                    let (resolution, is_use) = evaluator.resolve(file, reference);
                    (is_use && !resolution.defines).then_some((reference, resolution))
                });
                uses.reduce(merge)
            })
            .collect()
    }

    /// Every place of the symbol that `symbol` is one place of. The first identifies the symbol. A
    /// reference uses the symbol if any of its targets is among these.
    pub fn places(&self, symbol: Symbol) -> Vec<Symbol> {
        let places = |evaluator: &Evaluator<'p>| match evaluator.has_flag(symbol, Flags::PARTIAL) {
            true => evaluator.parts(symbol).to_vec(),
            false => evaluator.places(symbol),
        };
        self.ask(symbol.file, places).unwrap_or_else(|| vec![symbol])
    }

    /// Every word that a use of the symbol may spell: its name first, then its renames, generated
    /// accessors, and for a constructor the names of its classes and `super` or `this`.
    pub fn spellings(&self, symbol: Symbol) -> Vec<String> {
        self.survey(symbol.file, |evaluator| {
            let mut words = evaluator.spellings(symbol);
            let mut more = evaluator.rules.respellings(self.project, evaluator.name(symbol));
            more.retain(|word| !words.contains(word));
            words.append(&mut more);
            words
        })
    }

    /// The type, namespace or function that holds the symbol.
    pub fn owner(&self, symbol: Symbol) -> Option<Symbol> {
        self.ask(symbol.file, |evaluator| evaluator.owner(symbol))?
    }

    /// The symbol's name after those of its owners: `Order.amount`.
    pub fn display_name(&self, symbol: Symbol) -> String {
        self.survey(symbol.file, |evaluator| evaluator.display_name(symbol))
    }

    /// The display name after the name of its module: `shop.orders.Order.amount`.
    pub fn qualified_name(&self, symbol: Symbol) -> String {
        self.survey(symbol.file, |evaluator| {
            let module = match self.project.facts(symbol.file).namespace_of(symbol.id) {
                Some((namespace, _)) => namespace.to_owned(),
                None => evaluator.rules.module_name(self.project, symbol.file),
            };
            let separator = if module.is_empty() { "" } else { evaluator.dialect.separator };
            format!("{module}{separator}{}", evaluator.display_name(symbol))
        })
    }

    /// The members of this name that a type has or inherits, overloads included.
    pub fn member(&self, owner: Symbol, name: &str) -> Vec<Symbol> {
        self.survey(owner.file, |evaluator| {
            let lineage = evaluator.lineage(owner);
            let mut holders = lineage.ancestors.iter().filter(|it| !evaluator.is_prelude(it.holder));
            let has_member = |holder| !evaluator.own_members(holder, name, Spaces::all()).is_empty();
            let Some(nearest) = holders.clone().find(|it| has_member(it.holder)) else { return Vec::new() };
            let parts = holders.by_ref().filter(|it| it.class == nearest.class);
            let members = parts.flat_map(|it| evaluator.own_members(it.holder, name, Spaces::all()));
            members.map(|member| evaluator.written(member)).collect()
        })
    }

    /// The types of the project that a type directly extends or implements.
    pub fn supertypes(&self, symbol: Symbol) -> Vec<Symbol> {
        self.survey(symbol.file, |evaluator| evaluator.supertypes(symbol))
    }

    /// The types that extend or implement a type, directly or not, nearest first.
    pub fn subtypes(&self, symbol: Symbol) -> Vec<Symbol> {
        self.survey(symbol.file, |evaluator| evaluator.subtypes(symbol))
    }

    /// The members that a member overrides or implements, nearest first, the prelude's included.
    /// A call of any of them may arrive at it.
    pub fn overridden(&self, symbol: Symbol) -> Vec<Symbol> {
        self.survey(symbol.file, |evaluator| evaluator.overridden(symbol))
    }

    /// The members that override or implement a member.
    pub fn overriders(&self, symbol: Symbol) -> Vec<Symbol> {
        self.survey(symbol.file, |evaluator| evaluator.overriders(symbol))
    }

    /// Whether a member's type inherits from something outside the project, which may call it.
    pub fn has_foreign_base(&self, symbol: Symbol) -> bool {
        self.survey(symbol.file, |evaluator| evaluator.has_foreign_base(symbol))
    }

    /// The files that import `file`, or a name from it.
    pub fn importers(&self, file: FileId) -> Vec<FileId> {
        self.survey(file, |evaluator| evaluator.importers(file))
    }

    /// The answer to a question, unless it ran into the limits.
    fn ask<T>(&self, file: FileId, question: impl FnOnce(&Evaluator<'p>) -> T) -> Option<T> {
        let evaluator = self.evaluator(file)?;
        evaluator.tracker.ask(|| question(&evaluator))
    }

    /// The answer to a question whose parts are worth having even if one ran into the limits.
    fn survey<T: Default>(&self, file: FileId, question: impl FnOnce(&Evaluator<'p>) -> T) -> T {
        let mut answer = T::default();
        self.ask(file, |evaluator| answer = question(evaluator));
        answer
    }

    fn evaluator(&self, file: FileId) -> Option<Rc<Evaluator<'p>>> {
        let rules = self.project.rules(file)?;
        let mut evaluators = self.evaluators.borrow_mut();
        if let Some(known) = evaluators.iter().find(|it| it.dialect.family == rules.dialect().family) {
            return Some(known.clone());
        }
        evaluators.push(Rc::new(Evaluator::new(self.project, rules)));
        evaluators.last().cloned()
    }
}

/// Keeps the surer of a token's two resolutions, with the other's targets if they are as sure.
fn merge<'p>(
    left: (&'p Reference, Resolution),
    right: (&'p Reference, Resolution),
) -> (&'p Reference, Resolution) {
    let ((reference, mut kept), (_, other)) =
        if right.1.certainty < left.1.certainty { (right, left) } else { (left, right) };
    if kept.certainty == other.certainty && kept.certainty != Certainty::External {
        let more = other.targets.iter().filter(|it| !kept.targets.contains(it));
        kept.targets = kept.targets.iter().chain(more).copied().collect::<Arc<[_]>>();
    }
    (reference, kept)
}
