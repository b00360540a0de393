//! The factors of Okapi BM25. A term adds this to the score of a document:
//!
//! ```text
//! idf(documents, having) * saturate(frequency / length_norm(length, usual_length, effect))
//! ```
//!
//! They are separate so that a caller can add up several weighted fields before it saturates, as BM25F does.

/// BM25's `k1`: the frequency that earns half of a term's worth.
const SATURATION: f32 = 1.2;

/// The inverse document frequency of a term that `having` of the `documents` have. It is never negative.
pub fn idf(documents: usize, having: usize) -> f32 {
    let (documents, having) = (documents as f32, having as f32);
    (1.0 + (documents - having + 0.5) / (having + 0.5)).ln()
}

/// From 0 to 1: the second occurrence says less than the first.
pub fn saturate(frequency: f32) -> f32 {
    frequency / (frequency + SATURATION)
}

/// What a frequency is divided by, so that a word counts for less in a longer text. `effect` is BM25's
/// `b`: at 0 the length is ignored, and at 1 only the word's share of the text counts.
pub fn length_norm(length: f32, usual_length: f32, effect: f32) -> f32 {
    1.0 - effect + effect * length / usual_length
}

#[cfg(test)]
mod tests {
    use super::{idf, length_norm, saturate};

    #[test]
    fn rare_words_in_short_texts_count_most() {
        assert!(idf(100, 1) > idf(100, 50) && idf(100, 100) > 0.0);
        assert!(saturate(2.0) - saturate(1.0) < saturate(1.0) && saturate(1000.0) < 1.0);
        assert_eq!([0.0, 0.75, 1.0].map(|effect| length_norm(20.0, 10.0, effect)), [1.0, 1.75, 2.0]);
    }
}
