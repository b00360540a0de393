//! The gateway's file of servers.

use std::env;
use std::path::{MAIN_SEPARATOR_STR, Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;
use xxhash_rust::xxh3::xxh3_64;

use crate::config;
use crate::machine::{Base, Machine, Place};
use crate::servers::{Choice, Launch};

const USUAL_FILE: Place = Place(Base::Movable("XDG_CONFIG_HOME", ".config"), "crowfly/gateway.json");
/// Tells a server which gateways it runs behind, so that a file that names its own gateway ends there.
pub(super) const CHAIN_VARIABLE: &str = "CROWFLY_GATEWAY_CHAIN";

/// How a gateway is to run.
#[derive(Clone)]
pub struct Settings {
    /// The `mcpServers` file.
    pub file: PathBuf,
    /// crowfly's cache folder, if there is one.
    pub cache: Option<PathBuf>,
    /// Results with more tokens are cut.
    pub max_result_tokens: u64,
    /// How long a server gets to start and list its tools.
    pub patience: Duration,
    /// The wait before the first retry. Each later one is twice the last.
    pub retry_delay: Duration,
}

/// One server, under each name that the file has for it.
pub(super) struct Entry {
    pub(super) names: Vec<String>,
    pub(super) description: Option<String>,
    pub(super) choice: Choice,
    pub(super) rooting: Rooting,
    /// With its variables, or why the entry cannot be used.
    written: Result<Launch, String>,
}

/// Which roots a server gets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rooting {
    None,
    Clients,
    /// The client's, and the folders among its own arguments.
    WithArguments,
}

impl Settings {
    /// Where the file is unless the user names another.
    pub fn usual_file() -> Result<PathBuf> {
        Ok(Machine::new(None, None)?.path(USUAL_FILE))
    }

    /// The same for each spelling of the file's path.
    pub(super) fn key(&self) -> String {
        let path = dunce::canonicalize(&self.file).unwrap_or_else(|_| self.file.clone());
        format!("{:016x}", xxh3_64(path.as_os_str().as_encoded_bytes()))
    }

    /// The value of [`CHAIN_VARIABLE`] for this gateway's servers.
    pub(super) fn chain(&self) -> Result<String> {
        let chain = env::var(CHAIN_VARIABLE).unwrap_or_default();
        ensure!(
            !chain.contains(&self.key()),
            "{} names the gateway itself. Remove that entry",
            self.file.display()
        );
        Ok(format!("{chain} {}", self.key()))
    }

    pub(super) fn entries(&self) -> Result<Vec<Entry>> {
        let mut entries: Vec<Entry> = Vec::new();
        let is_on = |entry: &Value| entry["disabled"] != true && entry["enabled"] != false;
        for (name, written) in table(&self.file)?.iter().filter(|(_, it)| is_on(it)) {
            let entry = Entry::new(name, written);
            let launch = entry.launch_anywhere();
            let is_same = |it: &&mut Entry| matches!((it.launch_anywhere(), &launch), (Some(one), Some(other)) if one.is_same(other));
            match entries.iter_mut().find(is_same) {
                Some(first) => first.merge(entry),
                None => entries.push(entry),
            }
        }
        Ok(entries)
    }
}

impl Entry {
    pub(super) fn new(name: &str, written: &Value) -> Self {
        Self {
            names: vec![name.to_owned()],
            description: written["description"].as_str().map(str::to_owned),
            choice: Choice::of_entry(written),
            rooting: match written["roots"].as_bool() {
                Some(false) => Rooting::None,
                Some(true) => Rooting::Clients,
                None => Rooting::WithArguments,
            },
            written: Launch::of_entry(written).map_err(|why| why.to_string()),
        }
    }

    /// How the server is started for a client that works in `workspace`.
    pub(super) fn launch(&self, workspace: Option<&Path>) -> Result<Launch> {
        let launch = self.expanded(workspace)?;
        match launch.unset_variable() {
            _ if workspace.is_none() && format!("{launch:?}").contains("${workspaceFolder") => bail!(
                "${{workspaceFolder}} has no value, since the client names no root and the gateway does not run in a \
                 project. Start it in one, or give it --root DIR"
            ),
            Some(name) => {
                bail!("the variable {name} is not set. Set it for the gateway, or write ${{{name}:-default}}")
            }
            None => Ok(launch),
        }
    }

    /// The launch with a stand-in for the workspace.
    pub(super) fn launch_anywhere(&self) -> Option<Launch> {
        self.launch(Some(Path::new("<workspace>"))).ok()
    }

    pub(super) fn depends_on_workspace(&self) -> bool {
        self.expanded(None).ok() != self.expanded(Some(Path::new("<workspace>"))).ok()
    }

    fn expanded(&self, workspace: Option<&Path>) -> Result<Launch> {
        Ok(self.written.clone().map_err(anyhow::Error::msg)?.expanded(&|name| variable(name, workspace)))
    }

    /// What else a search may know the server by.
    pub(super) fn context(&self) -> String {
        self.names[1..].iter().chain(&self.description).map(String::as_str).collect::<Vec<_>>().join(" ")
    }

    /// A denial under either name holds, since both names reach the same tools.
    fn merge(&mut self, Entry { names, description, choice, rooting, .. }: Entry) {
        if rooting == Rooting::None {
            self.rooting = rooting;
        }
        self.names.extend(names);
        self.description = self.description.take().or(description);
        self.choice.allowed.extend(choice.allowed);
        self.choice.denied.extend(choice.denied);
        self.choice.always_loaded.extend(choice.always_loaded);
    }
}

fn table(file: &Path) -> Result<serde_json::Map<String, Value>> {
    let shown = file.display();
    // The command line shows only the outermost message.
    let flat = |why: anyhow::Error| anyhow::anyhow!("{why:#}");
    let text = config::read_text(file).map_err(flat)?;
    let text = text
        .with_context(|| format!("there is no {shown}. Run crowfly gateway import, or give --config FILE"))?;
    let content = config::parse(file, &text).map_err(flat)?;
    let table = ["mcpServers", "servers", "mcp_servers"].iter().find_map(|key| content[key].as_object());
    table
        .cloned()
        .with_context(|| format!("{shown} has no object \"mcpServers\". Put the servers in one, by name"))
}

/// The environment's, or one of those that editors define.
fn variable(name: &str, workspace: Option<&Path>) -> Option<String> {
    env::var(name).ok().or_else(|| match name {
        "workspaceFolder" => Some(workspace?.to_string_lossy().into_owned()),
        "workspaceFolderBasename" => Some(workspace?.file_name()?.to_string_lossy().into_owned()),
        "userHome" => Some(env::home_dir()?.to_string_lossy().into_owned()),
        "pathSeparator" | "/" => Some(MAIN_SEPARATOR_STR.to_owned()),
        _ => None,
    })
}
