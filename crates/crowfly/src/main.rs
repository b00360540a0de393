//! crowfly's two faces, the command line and the MCP server. Both hand a request to
//! [`crowfly_query`] and pass on its answer.

mod agents;
mod audit;
mod backend;
mod browser;
mod changes;
mod cli;
mod commands;
mod doctor;
mod gateway;
mod hook;
mod lifetime;
mod notation;
mod rename;
mod server;
mod stats;
mod stdio;
mod terminal;
mod trial;
mod upkeep;
mod view;

use std::io::{self, Write};
use std::process::ExitCode;

use crowfly_query::Page;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The exit codes are grep's: 0 found, 1 nothing found, 2 error.
fn main() -> ExitCode {
    match commands::run(cli::Arguments::of_process()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(1),
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            // With standard error closed too, there is nobody left to tell.
            let _ = write!(io::stderr(), "{}", Page::of_line(format_args!("crowfly: {error}")).text());
            ExitCode::from(2)
        }
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error
        .chain()
        .filter_map(|cause| cause.downcast_ref::<io::Error>())
        .any(|it| it.kind() == io::ErrorKind::BrokenPipe)
}
