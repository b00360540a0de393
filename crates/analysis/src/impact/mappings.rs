//! What a change to a field means for its column, and one to a column for its fields.

use crowfly_facts::Role;
use crowfly_resolve::Symbol;

use super::affected::Affected;
use super::changes::{Change, ChangeKind};
use super::dangling::{Dangling, DanglingKind, Lost, Trees};
use crate::family::{Tie, relations};
use crate::usages::{self, Estimate, Finder, RelatedUse, Use};
use crate::{Analysis, Verdict, protobuf};

/// The columns, fields and copying methods that hold the same data as a symbol whose declaration changed.
pub(super) fn affected(after: &Analysis<'_>, changes: &[Change]) -> Vec<Affected> {
    let edited = changes.iter().filter(|it| matches!(it.kind, ChangeKind::Signature | ChangeKind::Body));
    let of_symbol = |of: Symbol| {
        relations::of(after, of).into_iter().filter(|it| it.tie != Tie::Query).map(move |it| {
            let (site, verdict) = (after.view.site_of(after.canonical(it.symbol)), Verdict::Exact);
            Affected {
                link: None,
                usage: Use { site, role: Role::Read, verdict, estimate: Estimate::Open },
                of,
                is_at_risk: true,
            }
        })
    };
    edited.filter_map(|it| it.new).flat_map(of_symbol).collect()
}

impl Trees<'_, '_> {
    /// The uses of what was generated from a symbol of a `.proto` file. They break once it is generated again.
    pub(super) fn through_generated(&self, symbol: Symbol) -> Vec<Dangling> {
        if !protobuf::is_schema(self.before.view, symbol.file) {
            return Vec::new();
        }
        let mut finder = Finder::new(self.before, usages::Options::default());
        let found = finder.find_with_families(&[self.before.canonical(symbol)]);
        let uses = found.related.iter().filter(|it| it.relative.tie == Tie::Generated);
        let dangling = |it: &RelatedUse| {
            let (site, role) = (self.unchanged(it.site)?, Some(it.role));
            Some(Dangling { kind: DanglingKind::Possible, site, role, lost: Lost::Symbol(symbol) })
        };
        uses.filter_map(dangling).collect()
    }

    /// The fields that a column which is gone stored, and that have no column now.
    pub(super) fn unstored(&self, column: Symbol) -> Vec<Dangling> {
        let (before, after) = (self.before, self.after);
        let stored = relations::of(before, column).into_iter().filter(|it| it.tie == Tie::Stored);
        let fields = stored.flat_map(|old| {
            let name = before.resolver.qualified_name(old.symbol);
            let namesakes = after.view.symbols_named(before.view.name(old.symbol)).into_iter();
            namesakes.filter(move |&it| after.resolver.qualified_name(it) == name)
        });
        let has_none = |&field: &Symbol| relations::of(after, field).iter().all(|it| it.tie != Tie::Column);
        let dangling = |field| Dangling {
            kind: DanglingKind::Exact,
            site: after.view.site_of(field),
            role: None,
            lost: Lost::Symbol(column),
        };
        fields.filter(has_none).map(dangling).collect()
    }
}
