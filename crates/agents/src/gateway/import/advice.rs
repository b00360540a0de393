//! What the user must change in a client, once the gateway has its servers.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::clients::{Client, Scope};
use crate::config;
use crate::machine::Machine;
use crate::secrets::pattern;
use crate::servers::Registration;

pattern!(VARIABLE, r"\$\{([A-Za-z_][A-Za-z0-9_]*)");
/// The gateway knows these by itself.
const BUILT_IN: [&str; 4] = ["userHome", "workspaceFolder", "workspaceFolderBasename", "pathSeparator"];
/// These give a server few variables, or none that is named like a secret, unless its entry asks for them.
const FILTERING: [&str; 5] = ["codex", "gemini", "windsurf", "cline", "kiro"];

/// `moved` has each server whose copy has answered, with that copy.
pub(super) fn lines(
    client: &Client,
    moved: &[&(&Registration, Value)],
    machine: &Machine,
    gateway: &Path,
) -> Result<Vec<String>> {
    let mut lines = vec![String::new(), format!("To finish, in {}:", client.name)];
    for file in moved.iter().map(|(it, _)| &it.file).collect::<BTreeSet<&PathBuf>>() {
        let names: Vec<&str> =
            moved.iter().filter(|(it, _)| it.file == *file).map(|(it, _)| it.name.as_str()).collect();
        lines.push(format!("  Remove {} from {}", names.join(", "), machine.shown(file)));
    }
    let files = || client.files_of(Scope::User);
    let file = files().find(|it| machine.path(it.place).exists()).or(files().next()).context("no file")?;
    let (path, table) = (machine.path(file.place), file.keys(machine).join("."));
    // A client may not pass on what locates the usual file.
    let (program, gateway) = (std::env::current_exe()?, std::path::absolute(gateway)?);
    let mut entry =
        (file.entry)(&program.to_string_lossy(), &["gateway", "--config", &gateway.to_string_lossy()]);
    for name in variables(moved).into_iter().filter(|_| FILTERING.contains(&client.id)) {
        match client.syntax.reference(&name) {
            Some(reference) => entry["env"][name] = reference.into(),
            None => entry["env_vars"] = json!([config::items(&entry["env_vars"]), &[json!(name)]].concat()),
        }
    }
    if config::is_toml(&path) {
        lines.push(format!("  Add to {}:", machine.shown(&path)));
        lines.extend(config::toml::add("", &table, "gateway", &entry)?.lines().map(|it| format!("    {it}")));
    } else {
        lines.push(format!("  Add to \"{table}\" in {}:", machine.shown(&path)));
        lines.push(format!("    \"gateway\": {entry}"));
    }
    lines.push("  Its per-tool permissions will then see only call_tool. Put denials in the gateway's file, under \"deny\".".to_owned());
    Ok(lines)
}

/// The environment variables that the copies use.
fn variables(moved: &[&(&Registration, Value)]) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for (original, copy) in moved {
        names.extend(VARIABLE.captures_iter(&copy.to_string()).map(|it| it[1].to_owned()));
        names.extend(
            config::items(&original.entry["env_vars"]).iter().filter_map(Value::as_str).map(str::to_owned),
        );
    }
    names.retain(|it| !BUILT_IN.contains(&it.as_str()));
    names
}
