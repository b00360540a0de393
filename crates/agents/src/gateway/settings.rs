//! The gateway's file of servers.

use std::collections::BTreeMap;
use std::env;
use std::num::NonZeroU16;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;
use xxhash_rust::xxh3::xxh3_64;

use crate::config;
use crate::connection::LoginOptions;
use crate::machine::{Base, Machine, Place};
use crate::servers::{Choice, Launch, editor_variable};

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
    oauth: Value,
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

    /// The command that signs in to a server of this file.
    pub(super) fn login_command(&self, server: &str) -> String {
        let is_usual = Self::usual_file().is_ok_and(|file| Self { file, ..self.clone() }.key() == self.key());
        let file = std::path::absolute(&self.file).unwrap_or_else(|_| self.file.clone());
        let option =
            if is_usual { String::new() } else { format!(" --config {}", quoted(&file.to_string_lossy())) };
        format!("crowfly gateway login {}{option}", quoted(server))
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
            oauth: written["oauth"].clone(),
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

    /// Only `login` reads these, so a running gateway needs none of their variables.
    pub(super) fn login_options(&self) -> Result<LoginOptions> {
        let text = |value: &Value| {
            let written = match value {
                Value::Null => return Ok(None),
                Value::String(text) => text.clone(),
                other => other.to_string(),
            };
            // Variables are expanded as in any url.
            let launch = Launch::Http { url: written, headers: BTreeMap::new() }
                .expanded(&|name| variable(name, None));
            match (launch.unset_variable(), launch) {
                (Some(name), _) => {
                    bail!("the variable {name} in its oauth is not set. Set it for this command")
                }
                (None, Launch::Http { url: text, .. }) => Ok(Some(text).filter(|it| !it.is_empty())),
                (None, Launch::Stdio { .. }) => Ok(None),
            }
        };
        let scopes = &self.oauth["scopes"];
        let scopes = scopes.as_array().map_or(std::slice::from_ref(scopes), Vec::as_slice);
        let scopes: Vec<Option<String>> = scopes.iter().map(text).collect::<Result<_>>()?;
        let port = text(&self.oauth["callbackPort"])?.map(|it| it.parse::<NonZeroU16>()).transpose();
        let options = LoginOptions {
            client_id: text(&self.oauth["clientId"])?,
            client_secret: text(&self.oauth["clientSecret"])?,
            scopes: scopes.iter().flatten().flat_map(|it| it.split_whitespace()).map(str::to_owned).collect(),
            callback_port: port
                .ok()
                .context("its oauth.callbackPort is no port. Give a number from 1 to 65535")?
                .map(NonZeroU16::get),
        };
        ensure!(
            options.client_id.is_some() || options.client_secret.is_none(),
            "its oauth has a clientSecret but no clientId. Add that"
        );
        Ok(options)
    }

    fn expanded(&self, workspace: Option<&Path>) -> Result<Launch> {
        Ok(self.written.clone().map_err(anyhow::Error::msg)?.expanded(&|name| variable(name, workspace)))
    }

    /// What else a search may know the server by.
    pub(super) fn context(&self) -> String {
        self.names[1..].iter().chain(&self.description).map(String::as_str).collect::<Vec<_>>().join(" ")
    }

    /// A denial under either name holds, since both names reach the same tools.
    fn merge(&mut self, Entry { names, description, choice, rooting, oauth, .. }: Entry) {
        if !self.oauth.is_object() {
            self.oauth = oauth;
        }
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

pub(super) fn is_on(entry: &Value) -> bool {
    entry["disabled"] != true && entry["enabled"] != false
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
    env::var(name).ok().or_else(|| editor_variable(name, workspace))
}

/// A word as the user's shell takes it.
fn quoted(word: &str) -> String {
    if !cfg!(windows) {
        return shlex::try_quote(word).map_or_else(|_| word.to_owned(), Into::into);
    }
    let is_plain = word.chars().all(|it| it.is_alphanumeric() || "-_.:\\/".contains(it));
    if is_plain { word.to_owned() } else { format!("\"{word}\"") }
}
