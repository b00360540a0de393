//! What one file uses of the workspace, and what it sends there.

use crowfly_resolve::{Certainty, FileId, Resolver, Symbol};

use super::Weight;
use crate::links::{self, Medium, MessageId};
use crate::{Analysis, Site, View};

/// A token that leads to a symbol of the workspace.
#[derive(Clone, Copy, Debug)]
pub struct Dependency {
    /// The token.
    pub site: Site,
    /// What it names, or what receives its message.
    pub target: Symbol,
    /// Whether it is proven to lead there.
    pub is_proven: bool,
    /// What it sends, if that is how it leads there.
    pub link: Option<MessageId>,
    pub(super) medium: Option<Medium>,
}

impl Dependency {
    pub(super) fn weight(&self) -> Weight {
        Weight { proven: usize::from(self.is_proven), possible: usize::from(!self.is_proven) }
    }
}

/// A guess counts only in a language whose uses are never proven, and only with one candidate.
pub(super) fn uses(view: &View<'_>, resolver: &Resolver<'_>, file: FileId) -> Vec<Dependency> {
    let is_outline = view.is_outline(file);
    let resolved = resolver.resolve_file(file).into_iter().filter_map(|(reference, resolution)| {
        let is_proven = resolution.certainty == Certainty::Exact;
        let is_guess =
            is_outline && resolution.certainty == Certainty::Possible && resolution.targets.len() == 1;
        let target =
            *resolution.targets.first().filter(|&&it| (is_proven || is_guess) && view.is_ours(it))?;
        Some(Dependency {
            site: Site { file, offset: reference.offset },
            target,
            is_proven,
            link: None,
            medium: None,
        })
    });
    resolved.collect()
}

/// By message, and for each the proven receivers first.
pub(super) fn messages(analysis: &Analysis<'_>, file: FileId) -> Vec<Dependency> {
    let mut links = links::from(analysis, file, crowfly_facts::Span::new(0, u32::MAX));
    links.sort_by_key(|it| (it.message, !it.receiver.is_proven));
    let dependency = |it: links::Link| Dependency {
        site: it.site,
        target: it.receiver.symbol,
        is_proven: it.receiver.is_proven,
        link: Some(it.message),
        medium: Some(links::message(analysis, it.message).medium),
    };
    links.into_iter().map(dependency).collect()
}
