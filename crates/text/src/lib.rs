//! What every search by words needs: splitting text and names, stemming, and BM25's weights.
//!
//! Nothing here knows what is searched. A caller chooses its fields, their weights and its stop words.

pub mod bm25;
mod stemming;
mod words;

pub use stemming::{stem, stem_bytes};
pub use words::{LONGEST_WORD, for_each_part, for_each_word, parts_of};
