//! Carrying out a command.

use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use crowfly_agents::OFF_SWITCH;
use crowfly_index::Options;
use crowfly_query::{Archive, Question, Request, Workspace};

use crate::cli::{self, Arguments, Command, DebugCommand, ExportFormat};
use crate::notation::ToolCalls;
use crate::{agents, doctor, hook, server, terminal, upkeep};

/// Returns whether the command found what it was asked for.
pub(crate) fn run(Arguments { roots, command }: Arguments) -> Result<bool> {
    if std::env::var_os(OFF_SWITCH).is_some_and(|it| !it.is_empty()) {
        ensure!(matches!(command, Command::Hook { .. }), "it is switched off here, by {OFF_SWITCH}");
        return Ok(true);
    }
    let root = roots.first().cloned();
    let takes_one = matches!(
        command,
        Command::Setup(_)
            | Command::Doctor { .. }
            | Command::Stats(_)
            | Command::Audit(_)
            | Command::Gateway(_)
            | Command::Trial(_)
            | Command::Clean { .. }
    );
    ensure!(roots.len() < 2 || !takes_one, "this command takes one --root. Run it for each in turn");
    let mut workspace = workspace(roots.clone());
    workspace.on_progress(terminal::progress_bar());
    let request = match command {
        Command::Symbol { selectors, role, asking } => {
            asking.request(Question::Symbol { symbol: selectors.joined(), role })
        }
        Command::Callers { selectors, to, flow, format, depth, direction, asking } => {
            let symbol = selectors.joined();
            let request = asking.request(match to {
                Some(to) => Question::Paths { symbol, to },
                None if flow => Question::flow(symbol),
                None => Question::Callers { symbol, depth, direction },
            });
            Request { format: format.map_or(request.format, Into::into), ..request }
        }
        Command::Explore { query, asking } => asking.request(Question::Explore { query: query.join(" ") }),
        Command::Impact { base, revision, tests, asking } => {
            let request = asking.request(Question::Impact { base: base.or(revision), only_tests: tests });
            Request { max_tokens: request.max_tokens.filter(|_| !tests), ..request }
        }
        Command::Unused { asking } => asking.request(Question::Unused),
        Command::Rename(options) => return crate::rename::run(workspace, options).map(|()| true),
        Command::View(options) => return crate::view::run(workspace, options),
        Command::Setup(options) => return agents::setup(root, options).map(|()| true),
        Command::Doctor { json } => return doctor::run(workspace, root, json),
        Command::Stats(options) => return crate::stats::run(root, options),
        Command::Audit(options) => return crate::audit::run(root, options),
        Command::Gateway(options) => return crate::gateway::run(root, options).map(|()| true),
        Command::Trial(options) => return crate::trial::run(root, options),
        Command::Hook { .. } => {
            hook::run();
            return Ok(true);
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::grammar(), "crowfly", &mut script);
            return Ok(io::stdout().write_all(&script).map(|()| true)?);
        }
        Command::Serve { deferred, http, read_only, allow_write, any_root } => {
            let may_write = allow_write || !read_only && http.is_none();
            return server::serve(roots, &server::Options { deferred, may_write, any_root, http })
                .map(|()| true);
        }
        Command::Index { watch } => return upkeep::index(workspace, watch).map(|()| true),
        Command::Clean { all } => return upkeep::clean(root, all).map(|()| true),
        Command::Status { json } => {
            terminal::print(&workspace.status(cli::format(json))?)?;
            return Ok(true);
        }
        Command::Debug(DebugCommand::Resolve { place, json }) => {
            terminal::print(&workspace.explain(&place, cli::format(json))?)?;
            return Ok(true);
        }
        Command::Export { format, output, all } => {
            return export(&mut workspace, format, output, all).map(|()| true);
        }
    };
    let answer = workspace.ask(&request)?;
    terminal::print(&answer.page)?;
    io::stderr().write_all(answer.caveats.text().as_bytes())?;
    // The process is about to end, and freeing an index piece by piece would only delay that.
    std::mem::forget(workspace);
    Ok(answer.found)
}

/// One graph of these roots. Without any, that of the project around the working folder.
pub(crate) fn workspace(roots: Vec<PathBuf>) -> Workspace {
    let mut roots = roots.into_iter();
    let mut workspace = Workspace::new(roots.next(), Options::from_environment());
    workspace.join(roots.collect());
    workspace.set_notation(ToolCalls);
    if let Some(limit) = seconds_in("CROWFLY_WORK_SECONDS") {
        workspace.set_time_limit(limit);
    }
    workspace
}

/// The time that an environment variable gives.
pub(crate) fn seconds_in(variable: &str) -> Option<Duration> {
    Duration::try_from_secs_f64(std::env::var(variable).ok()?.parse().ok()?).ok()
}

fn export(workspace: &mut Workspace, format: ExportFormat, path: Option<PathBuf>, all: bool) -> Result<()> {
    let archive = match format {
        ExportFormat::Jsonl => None,
        ExportFormat::Sqlite => Some(Archive::Sqlite),
        ExportFormat::Scip => Some(Archive::Scip),
    };
    ensure!(
        archive.is_none() || path.is_some() || !io::stdout().is_terminal(),
        "this format is not text. Give --output FILE"
    );
    // First, so that a tree that cannot be read does not cost an earlier export.
    let mut snapshot = workspace.refresh(None)?;
    if archive.is_some() {
        // An archive gets one attempt, so any damage to the cache is mended first.
        snapshot.check();
        snapshot = workspace.refresh(None)?;
    }
    let mut output: BufWriter<Box<dyn Write + Send>> = BufWriter::new(match path {
        Some(path) => {
            Box::new(File::create(&path).map_err(|why| anyhow!("cannot write {}: {why}", path.display()))?)
        }
        None => Box::new(io::stdout()),
    });
    match archive {
        Some(archive) => archive.write(&snapshot, &mut output)?,
        None if all => workspace.export_all(&mut output)?,
        None => workspace.export(&mut output)?,
    }
    Ok(output.flush()?)
}
