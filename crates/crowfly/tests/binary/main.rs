//! Tests of the real binary, on projects in temporary folders.

mod accounting;
mod answers;
mod bad_files;
mod budgets;
mod caches;
mod cases;
mod command_line;
mod explore;
mod files;
mod formats;
mod freshness;
mod hierarchy;
mod hook;
mod http;
mod impact;
mod lifetime;
mod outlines;
mod paths;
mod project;
mod routes;
mod saved_forms;
mod selectors;
mod server;
mod setup;
mod tokens;
mod unused;
