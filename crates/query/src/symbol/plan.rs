//! How much an answer about a symbol says of each of its parts.

use super::definition::Extent;
use crate::listing::Detail;

/// How much is said of each part.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Plan {
    pub(super) extent: Extent,
    /// Of the exact references, or of the list that was asked for by its role.
    pub(super) main: Detail,
    /// Of the uses of relatives.
    pub(super) related: Detail,
    /// Of the possible uses that are likely.
    pub(super) likely: Unproven,
    pub(super) possible: Unproven,
    pub(super) mentions: Samples,
    /// Whether the proven uses in generated files get no more than their line numbers.
    pub(super) folds_generated: bool,
}

/// How possible uses are shown, from most to least. A reader must decide them, so none is a bare number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Unproven {
    /// Each with its source.
    Each(Detail),
    /// By receiver, each with a sample and all its places.
    Groups,
    /// The likeliest receivers, each with a sample.
    Samples,
    /// Only the heading.
    Total,
}

/// How many of the likeliest mentions get their source.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Samples {
    All,
    /// A few, and then as many as fit.
    Some,
    /// As many as fit.
    Spare,
}

/// From the richest to the barest: detail goes before places do, and proven places go last.
pub(super) const PLANS: [Plan; 15] = {
    use Detail::{Counts, Lines, Numbers, Terse};
    use Extent::{Signature, Source};
    use Samples::{All, Some, Spare};
    use Unproven::{Each, Groups, Total};
    [
        plan(Source, Lines, Lines, Each(Lines), All),
        plan(Source, Lines, Lines, Each(Lines), Some),
        plan(Signature, Lines, Lines, Each(Lines), All),
        plan(Signature, Lines, Lines, Each(Terse), Some),
        plan(Signature, Terse, Terse, Each(Terse), Some),
        plan(Signature, Terse, Terse, Groups, Some),
        plan(Signature, Terse, Terse, Unproven::Samples, Some),
        plan(Signature, Terse, Numbers, Groups, Some),
        plan(Signature, Numbers, Numbers, Each(Terse), Some),
        plan(Signature, Numbers, Numbers, Groups, Some),
        plan(Signature, Numbers, Numbers, Unproven::Samples, Some),
        plan(Signature, Numbers, Numbers, Total, Spare),
        plan(Signature, Terse, Counts, Total, Spare),
        plan(Signature, Numbers, Counts, Total, Spare),
        plan(Signature, Counts, Counts, Total, Spare),
    ]
};

/// What is paged when no plan fits.
pub(super) const BAREST: Plan =
    plan(Extent::Title, Detail::Counts, Detail::Counts, Unproven::Total, Samples::Spare);

const fn plan(extent: Extent, main: Detail, related: Detail, possible: Unproven, mentions: Samples) -> Plan {
    Plan { extent, main, related, likely: possible, possible, mentions, folds_generated: false }
}

impl Plan {
    /// Its variants that say more of the likely uses than of the other possible ones, richest first, and then itself.
    pub(super) fn favouring_likely(self) -> impl Iterator<Item = Self> {
        const SOURCE: Unproven = Unproven::Each(Detail::Terse);
        let richer: &[Unproven] = match self.possible {
            _ if self.related == Detail::Counts => &[],
            Unproven::Each(_) => &[],
            Unproven::Groups => &[SOURCE],
            Unproven::Samples | Unproven::Total => &[SOURCE, Unproven::Groups],
        };
        richer.iter().map(move |&likely| Self { likely, ..self }).chain([self])
    }
}
