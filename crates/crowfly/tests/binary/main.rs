//! Tests of the real binary, on projects in temporary folders.

mod accounting;
mod answers;
mod budgets;
mod caches;
mod cases;
mod command_line;
mod files;
mod freshness;
mod hierarchy;
mod lifetime;
mod project;
mod selectors;
mod server;
