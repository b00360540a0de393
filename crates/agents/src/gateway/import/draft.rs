//! The gateway's file as it is going to be.

use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use serde_json::{Map, Value};

use crate::config;
use crate::gateway::settings::is_on;
use crate::servers::{Launch, Registration};

const TABLE: &str = "mcpServers";

pub(super) struct Draft {
    pub(super) text: String,
    servers: Map<String, Value>,
    pub(super) is_changed: bool,
}

impl Draft {
    pub(super) fn of(file: &Path) -> Result<Self> {
        ensure!(!config::is_toml(file), "import writes JSON. Give --config a .json file");
        let read = || -> Result<Self> {
            let text = config::read_text(file)?.unwrap_or_else(|| "\n".to_owned());
            let servers = config::parse(file, &text)?[TABLE].as_object().cloned().unwrap_or_default();
            Ok(Self { text, servers, is_changed: false })
        };
        read().map_err(|why| anyhow!("{why:#}. Mend it, and import again"))
    }

    /// Its name in the file and what was done, or why nothing could be. An entry that is there is never changed.
    pub(super) fn add(
        &mut self,
        it: &Registration,
        entry: Value,
    ) -> Result<Result<(String, String), String>> {
        let launch = Launch::of_entry(&entry)?;
        let is_same =
            |other: &Value| is_on(other) && Launch::of_entry(other).is_ok_and(|other| other.is_same(&launch));
        let is_as_strict = |other: &Value| {
            ["allow", "deny"].iter().all(|key| entry[key].is_null() || entry[key] == other[key])
        };
        if let Some((name, _)) = self.servers.iter().find(|(_, other)| is_same(other) && is_as_strict(other))
        {
            return Ok(Ok((name.clone(), format!("already there as {name}"))));
        }
        let names = [it.name.clone(), format!("{}-{}", it.name, it.client.id)];
        let Some(name) = names.into_iter().find(|name| !self.servers.contains_key(name)) else {
            return Ok(Err("the gateway has another server of this name".to_owned()));
        };
        let (mark, text) = config::split_mark(&self.text);
        self.text = mark.to_owned() + &config::json::add(text, &[TABLE.to_owned()], Some(&name), &entry)?.0;
        let what = if name == it.name { "copied".to_owned() } else { format!("copied as {name}") };
        self.servers.insert(name.clone(), entry);
        self.is_changed = true;
        Ok(Ok((name, what)))
    }
}
