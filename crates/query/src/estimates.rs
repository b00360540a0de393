//! The words for what speaks for or against a use that is not proven.

use std::iter::repeat_n;

use crowfly_analysis::usages::{Estimate, Origin, Reason};
use crowfly_resolve::{Resolver, Symbol};
use serde_json::Value;

use crate::page::{some_of, tally};

/// The most reasons that a heading names.
const MOST_REASONS: usize = 3;

/// The reason in a few words; none if nothing tells.
pub(crate) fn reason(resolver: &Resolver<'_>, estimate: Estimate) -> Option<String> {
    let unnamed = if estimate.is_likely() { "its object" } else { "another object" };
    let name =
        |class: Option<Symbol>| class.map_or_else(|| unnamed.to_owned(), |it| resolver.display_name(it));
    let (Estimate::Likely(reason) | Estimate::Unlikely(reason)) = estimate else { return None };
    Some(match reason {
        Reason::Lookup => "the lookup leads here".to_owned(),
        Reason::Flow(Origin::Assigned, class) => format!("it is given {}", name(class)),
        Reason::Flow(Origin::Subclass, class) => format!("a subclass makes it {}", name(class)),
        Reason::Flow(Origin::Passed, class) => format!("callers pass {}", name(class)),
        Reason::Flow(Origin::Contained, class) => format!("{} is put in", name(class)),
        Reason::Flow(Origin::Named, class) => format!("a name suggests {}", name(class)),
        Reason::Flow(Origin::Estimated, class) => format!("it seems to hold {}", name(class)),
        Reason::Members(class) => format!("the members used fit {}", name(class)),
        Reason::Name(class) => format!("it is named like {}", name(Some(class))),
        Reason::OnlyName => "no other class has the name".to_owned(),
        Reason::Arguments if estimate.is_likely() => "the arguments fit no other class".to_owned(),
        Reason::Arguments => "the arguments do not fit".to_owned(),
    })
}

/// The commonest reasons of some uses: `callers pass Cart 8, it is named like Cart 2`.
pub(crate) fn reasons(resolver: &Resolver<'_>, estimates: impl IntoIterator<Item = Estimate>) -> String {
    // Classes of one name give the same words.
    let worded =
        tally(estimates).into_iter().filter_map(|(it, count)| Some(repeat_n(reason(resolver, it)?, count)));
    match &tally(worded.flatten())[..] {
        [(only, _)] => only.clone(),
        several => some_of(several.iter().map(|(reason, count)| format!("{reason} {count}")), MOST_REASONS),
    }
}

/// Adds `likely` or `unlikely`, and `reason`, to the JSON of a use.
pub(crate) fn mark(resolver: &Resolver<'_>, estimate: Estimate, value: &mut Value) {
    if let Some(reason) = reason(resolver, estimate) {
        value[if estimate.is_likely() { "likely" } else { "unlikely" }] = true.into();
        value["reason"] = reason.into();
    }
}
