//! The gateway's file of servers.

use std::env;
use std::path::{Path, PathBuf};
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
    /// Or why the entry cannot be used.
    pub(super) launch: Result<Launch, String>,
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
            let entry = Entry {
                names: vec![name.clone()],
                description: written["description"].as_str().map(str::to_owned),
                choice: Choice::of_entry(written),
                launch: launch(written).map_err(|why| why.to_string()),
            };
            let is_same = |it: &&mut Entry| matches!((&it.launch, &entry.launch), (Ok(one), Ok(other)) if one.is_same(other));
            match entries.iter_mut().find(is_same) {
                Some(first) => first.merge(entry),
                None => entries.push(entry),
            }
        }
        Ok(entries)
    }
}

impl Entry {
    /// What else a search may know the server by.
    pub(super) fn context(&self) -> String {
        self.names[1..].iter().chain(&self.description).map(String::as_str).collect::<Vec<_>>().join(" ")
    }

    /// A denial under either name holds, since both names reach the same tools.
    fn merge(&mut self, Entry { names, description, choice, .. }: Entry) {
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

pub(super) fn launch(written: &Value) -> Result<Launch> {
    let launch = Launch::of_entry(written)?.expanded(&|name| env::var(name).ok());
    if let Some(name) = launch.unset_variable() {
        bail!("the variable {name} is not set. Set it for the gateway, or write ${{{name}:-default}}");
    }
    Ok(launch)
}
