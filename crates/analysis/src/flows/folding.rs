//! What a reader of a flow skips: accessors, logging and the making of data.

use crowfly_facts::Kind;
use crowfly_resolve::Symbol;
use heck::ToSnakeCase;

use super::{Effect, Hop};
use crate::{Analysis, Category, Verdict};

const LOGGING_WORDS: [&str; 9] =
    ["log", "logger", "logging", "debug", "warn", "trace", "span", "metrics", "telemetry"];
const ACCESSOR_WORDS: [&str; 5] = ["get", "set", "is", "has", "with"];
/// An accessor has no more lines than this, with its annotations.
const LONGEST_ACCESSOR: u32 = 6;

/// Takes the calls of such functions out of the steps. Whatever has an effect stays.
pub(super) fn fold(analysis: &Analysis<'_>, hops: &mut [Hop]) {
    let is_folded =
        Vec::from_iter(hops.iter().map(|it| it.effects.is_empty() && is_noise(analysis, it.symbol)));
    let has_effects = Vec::from_iter(hops.iter().map(|it| !it.effects.is_empty()));
    for hop in hops {
        hop.steps.retain_mut(|step| {
            if let Some(Effect::Database(..)) = step.effect {
                step.targets.retain(|it| has_effects[it.hop]);
            } else if step.effect.is_none() {
                // A guess by name is worth a line only if something lies behind it.
                step.targets.retain(|it| {
                    !is_folded[it.hop] && (it.verdict != Verdict::Possible || has_effects[it.hop])
                });
            }
            step.effect.is_some() || !step.targets.is_empty()
        });
    }
}

fn is_noise(analysis: &Analysis<'_>, symbol: Symbol) -> bool {
    let (view, words) = (analysis.view, analysis.resolver.display_name(symbol).to_snake_case());
    let (lines, name) = (view.lines_of(symbol), view.name(symbol).to_snake_case());
    let is_accessor = lines.last - lines.first < LONGEST_ACCESSOR
        && analysis.resolver.owner(symbol).is_some()
        && name.split('_').next().is_some_and(|it| ACCESSOR_WORDS.contains(&it));
    is_accessor
        || matches!(view.definition(symbol).kind, Kind::Constructor | Kind::Property)
        || words.split('_').any(|it| LOGGING_WORDS.contains(&it))
        || Category::of_file(view, symbol.file) >= Category::Generated
}
