//! One run of headless Claude Code, with the graph or without it.
//!
//! Both arms keep the user's settings, but no MCP server of theirs and not their copy of crowfly's plugin
//! or skill. One arm then gets what `setup` installs, and in the other crowfly is put out of reach.

use std::ffi::OsString;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{env, io};

use anyhow::{Context, Result, anyhow, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::process;
use super::worktree::Worktree;
use crate::clients::Scope;
use crate::config::{items, write_atomically};
use crate::servers::Inventory;
use crate::{Machine, SERVER_NAME, setup, table};

/// While this environment variable is set, crowfly answers nothing and its hooks are silent.
pub const OFF_SWITCH: &str = "CROWFLY_DISABLED";

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Arm {
    Without,
    With,
}

/// Claude Code, ready to be run.
pub(super) struct Agent {
    claude: PathBuf,
    crowfly: String,
    /// The settings that switch off the user's own installation of crowfly.
    settings: Value,
}

/// How a run ended, if Claude Code itself did not fail.
pub(super) struct Ending {
    /// Its `stream-json` output.
    pub(super) log: PathBuf,
    pub(super) seconds: f64,
    pub(super) timed_out: bool,
    pub(super) model: Option<String>,
    pub(super) cost_usd: Option<f64>,
}

impl Arm {
    pub(super) fn name(self) -> &'static str {
        if self == Self::With { "with" } else { "without" }
    }
}

impl Agent {
    pub(super) fn find(machine: &Machine) -> Result<Self> {
        let claude =
            which::which("claude").context("claude is not on the PATH. Install Claude Code, and log in")?;
        let mut plugins = Map::new();
        for (_, settings) in Inventory::of(machine).claude_settings {
            let ids = settings["enabledPlugins"].as_object().into_iter().flat_map(Map::keys);
            plugins.extend(ids.filter(|id| id.starts_with("crowfly@")).map(|id| (id.clone(), false.into())));
        }
        let settings = json!({"enabledPlugins": plugins, "skillOverrides": {setup::SKILL_NAME: "off"}});
        Ok(Self {
            claude: std::path::absolute(claude)?,
            crowfly: setup::Program::for_scope(Scope::User)?.command,
            settings,
        })
    }

    pub(super) async fn run(
        &self,
        worktree: &Worktree,
        arm: Arm,
        prompt: &str,
        model: Option<&str>,
        limit: Duration,
    ) -> Result<Ending> {
        let file = |name: &str| worktree.scratch.path().join(name);
        let saved = |name: &str, text: &str| write_atomically(&file(name), text, true).map(|()| file(name));
        let mut claude = process::command(&self.claude, &worktree.folder);
        claude.args(["-p", "--output-format", "stream-json", "--verbose", "--no-session-persistence"]);
        claude.args(model.iter().flat_map(|model| ["--model", model]));
        claude.env("CLAUDE_CODE_DISABLE_AUTO_MEMORY", "1");
        let (mut settings, mut servers, mut tools) =
            (self.settings.clone(), json!({}), "Bash,Skill".to_owned());
        if arm == Arm::With {
            servers[SERVER_NAME] = json!({"command": self.crowfly, "args": ["serve"]});
            // This allows renames too. The run has a worktree of its own, and both arms may edit it.
            tools += &format!(",mcp__{SERVER_NAME}");
            settings["hooks"] = setup::hooks_running(&self.crowfly)?;
            saved("plugin/.claude-plugin/plugin.json", &json!({"name": SERVER_NAME}).to_string())?;
            saved(&format!("plugin/skills/{}/SKILL.md", setup::SKILL_NAME), setup::SKILL)?;
            claude.arg("--plugin-dir").arg(file("plugin")).env("CROWFLY_CACHE_DIR", file("cache"));
        } else {
            claude.env(OFF_SWITCH, "1").env("PATH", path_without_crowfly(&file("path"))?);
        }
        claude.arg("--settings").arg(saved("settings.json", &settings.to_string())?);
        claude.arg("--mcp-config").arg(saved("mcp.json", &json!({"mcpServers": servers}).to_string())?);
        claude.args(["--strict-mcp-config", "--allowedTools", &tools, "--permission-mode", "acceptEdits"]);
        let (log, errors) = (file("log.jsonl"), file("errors"));
        claude
            .stdin(File::open(saved("prompt", prompt)?)?)
            .stdout(File::create(&log)?)
            .stderr(File::create(&errors)?);

        let started = Instant::now();
        let status = process::run(claude, limit).await.map_err(|why| anyhow!("cannot run claude: {why}"))?;
        let seconds = started.elapsed().as_secs_f64();
        let (opening, result) = opening_and_result(&log)?;
        let has_failed = status.is_some_and(|it| !it.success() || result["is_error"] == true);
        // Running out of turns or money is the agent's doing. A refused key or a rate limit is not.
        let has_run_out = result["subtype"].as_str().is_some_and(|it| it.starts_with("error_max"));
        let reason = result["result"]
            .as_str()
            .map_or_else(|| process::last_words(&errors), |it| table::shortened(it, 300));
        ensure!(!has_failed || has_run_out, "Claude Code failed: {reason}");
        ensure!(status.is_some() || has_answered(&log)?, "the model did not answer in time");
        let graph = items(&opening["mcp_servers"]).iter().find(|it| it["name"] == SERVER_NAME);
        ensure!(
            graph.is_none_or(|it| it["status"] != "failed"),
            "the graph's server did not start. Run crowfly doctor"
        );
        let (model, cost_usd) =
            (opening["model"].as_str().map(str::to_owned), result["total_cost_usd"].as_f64());
        Ok(Ending { log, seconds, timed_out: status.is_none(), model, cost_usd })
    }
}

fn events(log: &Path) -> io::Result<impl Iterator<Item = Value>> {
    let lines = BufReader::new(File::open(log)?).split(b'\n').map_while(Result::ok);
    Ok(lines.filter_map(|line| serde_json::from_slice(&line).ok()))
}

fn has_answered(log: &Path) -> io::Result<bool> {
    Ok(events(log)?.any(|it| it["type"] == "assistant"))
}

/// Either is null if it is missing.
fn opening_and_result(log: &Path) -> io::Result<(Value, Value)> {
    let opening = events(log)?.find(|it| it["subtype"] == "init");
    Ok((
        opening.unwrap_or_default(),
        events(log)?.filter(|it| it["type"] == "result").last().unwrap_or_default(),
    ))
}

/// The PATH, with each folder that has crowfly replaced by links, below `links`, to its other programs.
/// Windows has no links without privileges, so there the off switch must do.
fn path_without_crowfly(links: &Path) -> Result<OsString> {
    let mut folders: Vec<PathBuf> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    #[cfg(unix)]
    for (number, folder) in folders.iter_mut().enumerate().filter(|(_, it)| it.join("crowfly").is_file()) {
        let (original, copy) = (std::path::absolute(folder.join("."))?, links.join(number.to_string()));
        std::fs::create_dir_all(&copy)?;
        for program in std::fs::read_dir(original)?.flatten().filter(|it| it.file_name() != "crowfly") {
            std::os::unix::fs::symlink(program.path(), copy.join(program.file_name()))?;
        }
        *folder = copy;
    }
    #[cfg(not(unix))]
    let _ = (links, &mut folders);
    Ok(env::join_paths(folders)?)
}
