//! Tests of the real binary, on projects in temporary folders.

mod accounting;
mod answers;
mod audit;
mod bad_files;
mod budgets;
mod caches;
mod command_line;
#[path = "../common/mod.rs"]
mod common;
mod debug;
mod explore;
mod files;
mod formats;
mod freshness;
mod gateway;
mod hierarchy;
mod hook;
mod http;
mod impact;
mod lifetime;
mod mocks;
mod outlines;
mod paths;
mod project;
mod routes;
mod saved_forms;
mod selectors;
mod server;
mod setup;
mod stats;
mod tokens;
mod trial;
mod unused;
