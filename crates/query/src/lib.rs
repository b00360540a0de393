//! The questions that crowfly answers, as text or JSON under a budget.
//!
//! A [`Workspace`] takes a [`Request`], brings the index up to date and gives an [`Answer`]. Each
//! question turns its selectors into symbols, gets typed results from `crowfly-analysis`, and renders
//! them at the richest detail that fits. Nothing here knows whether an agent or a terminal is asking: the
//! caller's [`Notation`] spells the questions that an answer suggests.

mod budget;
mod callers;
mod caveats;
mod compat;
mod error;
mod estimates;
mod excerpt;
mod explain;
mod explore;
mod export;
mod flow;
mod impact;
mod inquiry;
mod layers;
mod library;
mod link;
mod listing;
mod notation;
mod outline;
mod page;
mod path;
#[doc(hidden)]
pub mod picture;
mod rename;
mod request;
mod route;
mod runner;
mod select;
mod selector;
mod status;
mod suggest;
mod symbol;
mod unused;
mod workspace;

pub use budget::{DEFAULT_TOKENS, EXPLORE_TOKENS, MAX_TOKENS, MIN_TOKENS, RENAME_TOKENS};
pub use error::Error;
pub use export::Archive;
pub use notation::Notation;
pub use page::{Page, Style};
pub use rename::Rename;
pub use request::{Answer, Diagram, Direction, Format, MAX_DEPTH, Question, Request, Shown};
pub use runner::Cancellation;
pub use workspace::Workspace;
