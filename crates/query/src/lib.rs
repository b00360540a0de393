//! The questions that crowfly answers, as text or JSON under a budget.
//!
//! A [`Workspace`] takes a [`Request`], brings the index up to date and gives an [`Answer`]. Each
//! question first gathers a typed report, then renders it at the richest detail that fits. Nothing
//! here knows whether an agent or a terminal is asking.

mod brackets;
mod budget;
mod callers;
mod error;
mod excerpt;
mod explore;
mod export;
mod hits;
mod impact;
mod inquiry;
mod listing;
mod outline;
mod page;
mod path_filter;
mod request;
mod routes;
mod select;
mod selector;
mod source;
mod standing;
mod status;
mod suggest;
mod symbol;
mod unused;
mod usage;
mod view;
mod workspace;

pub use budget::{DEFAULT_TOKENS, EXPLORE_TOKENS, MAX_TOKENS, MIN_TOKENS};
pub use error::Error;
pub use export::Archive;
pub use page::{Page, Style};
pub use request::{Answer, Diagram, Direction, Format, MAX_DEPTH, Question, Request, Shown};
pub use workspace::Workspace;
