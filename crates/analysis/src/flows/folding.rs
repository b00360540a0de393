//! What a reader of a flow skips: accessors, logging and the making of data.

use crowfly_facts::Kind;
use crowfly_resolve::Symbol;
use heck::ToSnakeCase;

use super::{Effect, Hop};
use crate::{Analysis, Category};

const LOGGING_WORDS: [&str; 7] = ["log", "logger", "logging", "slog", "console", "tracing", "telemetry"];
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
                step.targets.retain(|it| !is_folded[it.hop]);
            }
            step.effect.is_some() || !step.targets.is_empty()
        });
    }
}

/// Whether a function is an accessor, logs, makes data or is generated.
pub fn is_noise(analysis: &Analysis<'_>, symbol: Symbol) -> bool {
    let view = analysis.view;
    let (lines, name) = (view.lines_of(symbol), view.name(symbol).to_snake_case());
    let is_accessor = lines.last - lines.first < LONGEST_ACCESSOR
        && analysis.resolver.owner(symbol).is_some()
        && name.split('_').next().is_some_and(|it| ACCESSOR_WORDS.contains(&it));
    is_accessor
        || matches!(view.definition(symbol).kind, Kind::Constructor | Kind::Property)
        || is_logging(&analysis.resolver.display_name(symbol))
        || Category::of_file(view, symbol.file) >= Category::Generated
}

/// Whether a callee such as `this.logger.warn` or `AuditLog.write` only logs, going by the last word of its
/// owner or by its own name. `log_in` does more.
pub fn is_logging(callee: &str) -> bool {
    let last_word = |name: &str| name.to_snake_case().rsplit('_').next().map(str::to_owned);
    let mut names = callee.split(['.', ':']).filter(|it| !it.is_empty()).rev();
    let (own, owner) = (names.next().map(str::to_lowercase), names.next().and_then(last_word));
    own.into_iter().chain(owner).any(|it| LOGGING_WORDS.contains(&it.as_str()))
}
