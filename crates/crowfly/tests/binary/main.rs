//! Tests of the real binary, on projects in temporary folders.

mod accounting;
mod answers;
mod bad_files;
mod budgets;
mod caches;
mod cases;
mod command_line;
mod files;
mod freshness;
mod hierarchy;
mod lifetime;
mod project;
mod saved_forms;
mod selectors;
mod server;
