//! One place that leads from some code to other code, and the words for it.

use crowfly_analysis::calls;
use crowfly_analysis::links::{self, MessageId};
use crowfly_analysis::usages::{Estimate, Usages};
use crowfly_analysis::{Site, Verdict};
use crowfly_facts::{Kind, Role};
use crowfly_resolve::Symbol;

use super::Row;
use super::code::Code;
use crate::estimates;
use crate::excerpt::line_at;
use crate::inquiry::Inquiry;

#[derive(Clone, Copy, Debug)]
pub(super) struct Way {
    pub(super) site: Site,
    pub(super) is_proven: bool,
    pub(super) estimate: Estimate,
    pub(super) means: Means,
}

/// How a place leads to its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Means {
    /// It names it.
    Use(Role),
    /// It names this member, which the target overrides.
    Dispatch(Symbol),
    /// It names this relative of the target, such as its getter.
    Relative(Role, Symbol),
    Link(MessageId),
    Other(&'static str),
}

impl Way {
    pub(super) fn new(site: Site, is_proven: bool, means: Means) -> Self {
        Self { site, is_proven, estimate: Estimate::Open, means }
    }

    pub(super) fn of(site: Site, role: Role, verdict: Verdict, link: Option<MessageId>) -> Self {
        let means = link.map(Means::Link).or(verdict.via().map(Means::Dispatch)).unwrap_or(Means::Use(role));
        Self::new(site, verdict == Verdict::Exact, means)
    }

    pub(super) fn of_call(edge: &calls::Edge) -> Self {
        Self { estimate: edge.estimate, ..Self::of(edge.site, edge.role, edge.verdict, edge.link) }
    }

    /// Every use of one symbol, the proven ones first.
    pub(super) fn all(usages: &Usages) -> Vec<Self> {
        let own = |it: &crowfly_analysis::usages::Use| Self {
            estimate: it.estimate,
            ..Self::of(it.site, it.role, it.verdict, None)
        };
        let related = usages
            .related
            .iter()
            .map(|it| Self::new(it.site, true, Means::Relative(it.role, it.relative.symbol)));
        let links =
            usages.links.iter().map(|it| Self::new(it.site, it.receiver.is_proven, Means::Link(it.message)));
        usages
            .exact
            .iter()
            .flatten()
            .map(own)
            .chain(related)
            .chain(links)
            .chain(usages.possible.iter().map(own))
            .collect()
    }

    pub(super) fn is_link(&self) -> bool {
        matches!(self.means, Means::Link(_))
    }

    /// Lower is surer. A link that is not proven has a key that fits.
    pub(super) fn doubt(&self) -> u8 {
        match self.means {
            _ if self.is_proven => 0,
            Means::Link(_) | Means::Dispatch(_) => 1,
            _ if self.estimate.is_likely() => 2,
            _ if self.estimate.is_unlikely() => 4,
            _ => 3,
        }
    }

    /// What an arrow says of it. Nothing for a plain call.
    pub(super) fn label(&self, inquiry: &Inquiry<'_>) -> String {
        match self.means {
            Means::Use(Role::Call) | Means::Relative(Role::Call, _) => String::new(),
            Means::Relative(Role::Type, relative) if inquiry.view.definition(relative).kind.is_schema() => {
                "column".to_owned()
            }
            Means::Use(role) | Means::Relative(role, _) => role.label().to_owned(),
            Means::Dispatch(base) => {
                let owner = inquiry.analysis.resolver.owner(base).map(|it| inquiry.view.definition(it).kind);
                format!(
                    "via {}",
                    owner
                        .filter(|it| matches!(it, Kind::Interface | Kind::Trait))
                        .map_or("base", Kind::label)
                )
            }
            Means::Link(id) => links::message(&inquiry.analysis, id).to_string(),
            Means::Other(words) => words.to_owned(),
        }
    }

    /// What a list says of it.
    pub(super) fn tag(&self, inquiry: &Inquiry<'_>) -> String {
        let means = match self.means {
            Means::Use(role) => role.label().to_owned(),
            Means::Relative(role, relative) => format!("{} via {}", role.label(), inquiry.name(relative)),
            Means::Dispatch(base) => format!("via {}", inquiry.name(base)),
            Means::Link(_) => format!("via {}", self.label(inquiry)),
            Means::Other(words) => words.to_owned(),
        };
        match estimates::reason(&inquiry.analysis.resolver, self.estimate) {
            Some(reason) if self.estimate.is_likely() => format!("{means}, likely: {reason}"),
            Some(reason) => format!("{means}, unlikely: {reason}"),
            None => means,
        }
    }

    /// It is named after the code that it is in, and leads to the picture of that.
    pub(super) fn row(&self, inquiry: &Inquiry<'_>) -> Row {
        Row {
            tag: self.tag(inquiry),
            is_possible: !self.is_proven,
            place: Some(inquiry.view.place(self.site).into()),
            source: line_at(inquiry.view, self.site),
            ..Code::around(inquiry, self.site).row(inquiry)
        }
    }
}
