//! Carrying out a command.

use std::io;

use anyhow::Result;
use crowfly_index::Options;
use crowfly_query::{Question, Workspace};

use crate::cli::{self, Arguments, Command, ExportFormat};
use crate::{server, terminal, upkeep};

/// Returns whether the command found what it was asked for.
pub(crate) fn run(Arguments { root, command }: Arguments) -> Result<bool> {
    let mut workspace = Workspace::new(root.clone(), Options::from_environment());
    if !matches!(command, Command::Serve { .. }) {
        workspace.on_progress(terminal::progress_bar());
    }
    let request = match command {
        Command::Symbol { role, asking } => asking.request(|symbol| Question::Symbol { symbol, role }),
        Command::Callers { depth, direction, asking } => {
            asking.request(|symbol| Question::Callers { symbol, depth, direction })
        }
        Command::Serve { deferred, also } => {
            workspace.allow(also);
            server::serve(workspace, deferred)?;
            return Ok(true);
        }
        Command::Index { watch } => return upkeep::index(workspace, watch).map(|()| true),
        Command::Clean { all } => return upkeep::clean(root, all).map(|()| true),
        Command::Status { json } => {
            terminal::print(&workspace.status(cli::format(json))?)?;
            return Ok(true);
        }
        Command::Export { format: ExportFormat::Jsonl } => {
            workspace.export(&mut io::stdout())?;
            return Ok(true);
        }
    };
    let answer = workspace.ask(&request)?;
    terminal::print(&answer.page)?;
    // The process is about to end, and freeing an index piece by piece would only delay that.
    std::mem::forget(workspace);
    Ok(answer.found)
}
