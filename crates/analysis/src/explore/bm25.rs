//! The arithmetic of BM25.

/// The usual constants of BM25.
const SATURATION: f32 = 1.2;
const LENGTH_EFFECT: f32 = 0.75;

/// What a term is worth if `having` of all `documents` have it.
pub(super) fn rarity(having: f32, documents: f32) -> f32 {
    (1.0 + (documents - having + 0.5) / (having + 0.5)).ln()
}

/// From 0 to 1: the second occurrence says less than the first.
pub(super) fn saturate(frequency: f32) -> f32 {
    frequency / (frequency + SATURATION)
}

/// What a frequency is divided by, given the text's length over the usual one.
pub(super) fn dilution(relative_length: f32) -> f32 {
    1.0 - LENGTH_EFFECT + LENGTH_EFFECT * relative_length
}
