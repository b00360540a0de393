//! Evaluating expressions: as values, or as the types that they spell.

mod annotations;
mod narrowing;
mod symbols;
mod values;
