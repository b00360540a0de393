//! The questions that crowfly answers.

mod export;
mod source;
mod view;

pub use export::export_jsonl;
pub use view::View;
