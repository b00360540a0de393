//! Tests of the real binary, on projects in temporary folders.

mod accounting;
mod answers;
mod budgets;
mod cases;
mod command_line;
mod files;
mod hierarchy;
mod project;
mod selectors;
mod server;
