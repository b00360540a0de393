//! The commands that deal with the user's agent clients.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use crowfly_agents::{Client, Machine, Scope, Setup};
use crowfly_index::{Options, find_root, main_worktree};

use crate::terminal;

#[derive(Args)]
pub(crate) struct SetupOptions {
    /// Which clients, repeated or with commas [default: those that are installed]
    #[arg(long, value_parser = client_parser(), value_delimiter = ',', num_args = 1..)]
    client: Vec<&'static Client>,
    /// user: you, everywhere. project: everyone, through files to commit. local: you, here (Claude Code only)
    #[arg(long, default_value = "user")]
    scope: Scope,
    /// Say what would change, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Undo the setup
    #[arg(long)]
    remove: bool,
    /// Leave out Claude Code's hooks
    #[arg(long)]
    no_hooks: bool,
}

pub(crate) fn setup(root: Option<PathBuf>, options: SetupOptions) -> Result<()> {
    let SetupOptions { client: clients, scope, dry_run, remove, no_hooks } = options;
    let lines = Setup { clients, scope, hooks: !no_hooks, remove, dry_run }.run(&machine(root)?)?;
    Ok(lines.iter().try_for_each(terminal::say)?)
}

/// The surroundings of the given root, or else of the project that the working folder is in.
pub(crate) fn machine(root: Option<PathBuf>) -> Result<Machine> {
    let root = root.or_else(|| find_root(".".as_ref(), &Options::from_environment()).ok());
    Machine::new(root.as_deref(), root.as_deref().and_then(main_worktree))
}

pub(crate) fn block_on<T>(work: impl Future<Output = T>) -> Result<T> {
    Ok(tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(work))
}

pub(crate) fn client_parser() -> impl TypedValueParser<Value = &'static Client> {
    let names =
        Client::all().map(|client| PossibleValue::new(client.id).aliases(client.aliases.iter().copied()));
    PossibleValuesParser::new(names).try_map(|name| {
        Client::all().find(|it| it.id == name || it.aliases.contains(&name.as_str())).ok_or("no such client")
    })
}
