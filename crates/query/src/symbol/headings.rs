//! The line above each list of an answer about a symbol.

use crowfly_analysis::family::Tie;
use crowfly_analysis::usages::Estimate;

use super::plan::Unproven;
use super::report::{Match, Possible, Related, Report};
use crate::listing;
use crate::page::counted;

impl Report<'_, '_> {
    pub(super) fn exact_heading(&self, it: &Match) -> String {
        let scope = self.inquiry.narrowing();
        let is_all = self.possible.is_empty()
            && self.related.is_empty()
            && self.linked.is_empty()
            && self.repeated == 0;
        let noun = if is_all { "reference" } else { "exact reference" };
        if it.repeated > 0 {
            let total = counted(it.exact.len() + it.repeated, noun);
            return match it.exact.len() {
                0 => format!("{total}{scope}, counted above."),
                more => format!("{total}{scope}: {} counted above, and {more} more", it.repeated),
            };
        }
        match (it.exact.len(), self.shown) {
            (0, Some(shown)) => format!("No {noun}s with role {}{scope}.", shown.label()),
            (0, None) => {
                format!("No {noun}s{scope}.{}", crate::callers::implicit_note(self.inquiry, it.symbol))
            }
            (count @ 2.., None) if is_all => {
                format!("{}{scope}, all exact: {}", counted(count, noun), listing::roles(&it.exact))
            }
            (count, _) => format!("{}{scope}: {}", counted(count, noun), listing::roles(&it.exact)),
        }
    }

    pub(super) fn related_heading(&self, Related { tie, sole, entries }: &Related) -> String {
        let way = match (tie, sole) {
            (Tie::Override, Some(symbol)) => format!("bound to {}", self.inquiry.name(*symbol)),
            (Tie::Override | Tie::Itself, _) => "bound to overrides".to_owned(),
            (Tie::Accessor, _) => "through accessors".to_owned(),
            (Tie::Parameter, _) => "through parameters that set it".to_owned(),
            (Tie::Constructor, _) => "through constructors".to_owned(),
            (Tie::Query, _) => "through methods that are named after it".to_owned(),
            (Tie::Copy, _) => "through methods that copy it".to_owned(),
            (Tie::Column, Some(symbol)) => format!("through its column {}", self.inquiry.name(*symbol)),
            (Tie::Column, _) => "through its columns".to_owned(),
            (Tie::Stored, _) => "through fields that it stores".to_owned(),
            (Tie::Server, _) => "straight to its servers".to_owned(),
            (Tie::Generated, _) => "through generated code".to_owned(),
            (Tie::Embedding, _) => "through fields that embed it".to_owned(),
        };
        format!("{} {way}, all proven: {}", entries.len(), listing::roles(entries))
    }

    pub(super) fn possible_heading(
        &self,
        Possible { via, entries, estimate, reasons, .. }: &Possible,
        form: Unproven,
    ) -> String {
        let heading = match (via, estimate) {
            (Some(via), _) => format!("{} possible, via {}", entries.len(), self.inquiry.name(*via)),
            (_, Estimate::Likely(_)) => format!("{} possible and likely ({reasons})", entries.len()),
            (_, Estimate::Open) => format!("{} possible (target not proven)", entries.len()),
            (_, Estimate::Unlikely(_)) => format!("{} possible but unlikely ({reasons})", entries.len()),
        };
        match form {
            Unproven::Each(_) => heading,
            Unproven::Groups | Unproven::Samples => heading + ", by receiver:",
            Unproven::Total if estimate.is_unlikely() => heading + ": role=\"possible\" lists them.",
            Unproven::Total => {
                let receivers = listing::receivers(self.inquiry, entries);
                let on = if receivers.is_empty() { "" } else { ", on " };
                format!("{heading}{on}{receivers}: role=\"possible\" lists them.")
            }
        }
    }
}
