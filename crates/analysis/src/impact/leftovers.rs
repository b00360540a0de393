//! What still spells the name of a symbol that is gone, besides the uses that it had.
//!
//! A file that changed may have new uses of the old name, and a string may name it anywhere.

use crowfly_facts::{KeyKind, Reference};
use crowfly_resolve::{Certainty, FileId, Project, Symbol};

use super::dangling::{Dangling, DanglingKind, Lost, Trees};
use crate::Site;
use crate::usages::{self, Usages};

impl Trees<'_, '_> {
    /// The references in changed files that spell its name and are not known to mean something else.
    /// `found` is of the earlier tree.
    pub(super) fn unproven_namesakes(&self, lost: Symbol, found: &Usages) -> Vec<Dangling> {
        let (before, after) = (self.before, self.after);
        let name = before.view.spelled_name(lost);
        let mut dangling = Vec::new();
        for file in self.changed_with(name) {
            let (facts, path) = (after.view.facts(file), after.view.path(file));
            let (name, others) = (facts.find_name(name), found.others.iter().map(|it| it.site));
            let ruled_out: Vec<Site> = others.filter(|it| before.view.path(it.file) == path).collect();
            // With no candidate left, even a member of an unknown receiver is nothing of the project's.
            let is_open = |reference: &Reference| {
                let resolution = after.resolver.resolve(file, reference);
                resolution.certainty == Certainty::Possible || resolution.targets.is_empty()
            };
            for reference in
                facts.references.iter().filter(|it| Some(it.name) == name && !facts.may_be_text(it))
            {
                let site = Site { file, offset: reference.offset };
                if !ruled_out.iter().any(|&old| self.is_alike(old, site)) && is_open(reference) {
                    let (kind, role) = (DanglingKind::Possible, Some(reference.role));
                    dangling.push(Dangling { kind, site, role, lost: Lost::Symbol(lost) });
                }
            }
        }
        dangling
    }

    /// The strings and other files of the present tree that may name it.
    pub(super) fn mentions(&self, lost: Symbol, found: &Usages) -> Vec<Site> {
        let (before, after) = (self.before.view, self.after.view);
        let (name, kind) = (before.spelled_name(lost), before.definition(lost).kind);
        let earlier = found.mentions.iter().filter(|it| it.may_use(before, name, kind));
        let mut sites: Vec<Site> = earlier.filter_map(|it| self.unchanged(it.site)).collect();
        for file in self.changed_with(name) {
            let mentions = usages::mentions_in(self.after, file, name).into_iter();
            sites.extend(mentions.filter(|it| it.may_use(after, name, kind)).map(|it| it.site));
        }
        sites
    }

    /// Whether a mention can only be of it, as no symbol of the tree has its name now.
    pub(super) fn is_extinct(&self, lost: Symbol) -> bool {
        let definers = self.after.view.snapshot.files_with_key(KeyKind::Defines, self.before.view.name(lost));
        definers.is_empty()
    }

    fn changed_with(&self, name: &str) -> Vec<FileId> {
        let mut files = self.after.view.snapshot.files_that_may_contain(name);
        files.retain(|&file| !name.is_empty() && self.files.iter().any(|it| it.new == Some(file)));
        files
    }
}
