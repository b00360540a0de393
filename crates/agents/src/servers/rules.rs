//! What a client's settings forbid of a server's tools, outside the server's own entry.

use std::fs;

use anyhow::Result;
use serde_json::Value;

use super::choice::matches;
use super::{Registration, spelled};
use crate::clients::GEMINI_HOME;
use crate::config::{self, items};
use crate::machine::Base::{Home, Project};
use crate::machine::{Machine, Place};

/// A client's rules, as they bear on one server. Each is a tool's full name, in which `*` stands for anything.
pub(crate) struct Rules {
    /// What the client puts before the names of this server's tools.
    prefix: String,
    denied: Vec<String>,
    /// Those that need the user's word, or are denied only at times.
    guarded: Vec<String>,
}

impl Rules {
    /// It fails if a file that may hold some cannot be read.
    pub(crate) fn of(registration: &Registration, machine: &Machine) -> Result<Self> {
        let Registration { client, name, entry, .. } = registration;
        let mut places = Vec::from_iter(client.settings.iter().map(|it| it.1));
        let prefix = match client.id {
            "claude" | "qwen" => format!("mcp__{}__", spelled(name)),
            "gemini" => format!("mcp_{name}_"),
            "opencode" => format!("{}_", spelled(name)),
            "zed" => format!("mcp:{name}:"),
            _ => format!("{name}:"),
        };
        match client.id {
            "cursor" => {
                places.extend([Place(Home, ".cursor/cli-config.json"), Place(Project, ".cursor/cli.json")])
            }
            "gemini" | "qwen" | "opencode" | "zed" => {
                places.extend(client.server_files.iter().map(|it| it.place))
            }
            _ => {}
        }
        let mut rules = Self { prefix, denied: Vec::new(), guarded: Vec::new() };
        for place in places {
            let settings = config::read(&machine.path(place))?;
            match client.id {
                "opencode" => rules.read_opencode(&settings),
                "zed" => rules.read_zed(&settings["agent"], name),
                _ => rules.read_lists(&settings),
            }
        }
        match client.id {
            "gemini" => rules.read_policies(machine)?,
            "codex" => rules.read_codex(entry),
            _ => {}
        }
        Ok(rules)
    }

    /// The denied tools by their own names. With the server's `tools`, also those that the client spells otherwise.
    pub(crate) fn denied(&self, tools: &[&str]) -> Vec<String> {
        let mut names = Vec::from_iter(self.denied.iter().filter_map(|it| rest(it, &self.prefix)));
        for &tool in tools {
            let full = [&*self.prefix, &spelled(tool)].concat();
            let is_denied = self.denied.iter().any(|it| matches(it, &full) || it == tool);
            if is_denied && !names.iter().any(|it| matches(it, tool)) {
                names.push(tool.to_owned());
            }
        }
        names
    }

    /// A rule that only the client can enforce. One for every server will hold for the gateway too.
    pub(crate) fn guard(&self) -> Option<&str> {
        let is_general =
            |rule: &str| rule.strip_suffix('*').is_some_and(|it| "mcp__".starts_with(it) || it == "mcp_*_");
        self.guarded.iter().map(String::as_str).find(|it| !is_general(it) && rest(it, &self.prefix).is_some())
    }

    /// Claude Code's lists, and those that Cursor, Gemini CLI and Qwen Code have like them.
    fn read_lists(&mut self, settings: &Value) {
        let (permissions, tools) = (&settings["permissions"], &settings["tools"]);
        let lists = [
            (&permissions["deny"], "deny"),
            (&tools["exclude"], "deny"),
            (&tools["disabled"], "deny"),
            (&permissions["ask"], "ask"),
        ];
        for (list, verdict) in lists {
            for rule in items(list).iter().filter_map(Value::as_str) {
                let rule = rule.strip_prefix("Mcp(").and_then(|it| it.strip_suffix(')')).unwrap_or(rule);
                match rule.split_once('(') {
                    Some((name, _)) => self.add(name, "ask"),
                    None if self.prefix.strip_suffix("__") == Some(rule) => {
                        self.add(&format!("{rule}__*"), verdict)
                    }
                    None => self.add(rule, verdict),
                }
            }
        }
    }

    fn read_opencode(&mut self, settings: &Value) {
        members(&settings["tools"]).filter(|it| it.1 == false).for_each(|(name, _)| self.add(name, "deny"));
        for (name, verdict) in members(&settings["permission"]) {
            self.add(name, verdict.as_str().or(verdict["*"].as_str()).unwrap_or_default());
        }
    }

    fn read_zed(&mut self, agent: &Value, server: &str) {
        for (name, permission) in members(&agent["tool_permissions"]["tools"]) {
            self.add(name, permission["default"].as_str().unwrap_or_default());
        }
        let profile = &agent["profiles"][agent["default_profile"].as_str().unwrap_or("write")];
        for (tool, _) in members(&profile["context_servers"][server]["tools"]).filter(|it| it.1 == false) {
            self.add(&format!("{}{tool}", self.prefix), "deny");
        }
    }

    fn read_codex(&mut self, entry: &Value) {
        let modes = members(&entry["tools"]).map(|(tool, it)| (tool.as_str(), &it["approval_mode"]));
        for (tool, mode) in modes.chain([("*", &entry["default_tools_approval_mode"])]) {
            self.add(&format!("{}{tool}", self.prefix), mode.as_str().unwrap_or_default());
        }
    }

    /// Gemini CLI's policy files.
    fn read_policies(&mut self, machine: &Machine) -> Result<()> {
        let files = fs::read_dir(machine.path(Place(GEMINI_HOME, ".gemini/policies")))
            .into_iter()
            .flatten()
            .flatten();
        for path in files.map(|it| it.path()).filter(|it| config::is_toml(it)) {
            for rule in items(&config::read(&path)?["rule"]) {
                let is_conditional =
                    ["argsPattern", "toolAnnotations", "subagent"].iter().any(|it| !rule[it].is_null());
                let verdict = rule["decision"].as_str().unwrap_or_default();
                let verdict = if is_conditional && verdict == "deny" { "ask" } else { verdict };
                let server = rule["mcpName"].as_str().map(|it| format!("mcp_{it}_")).unwrap_or_default();
                let listed = Vec::from_iter(items(&rule["toolName"]).iter().filter_map(Value::as_str));
                let tools =
                    if listed.is_empty() { vec![rule["toolName"].as_str().unwrap_or("*")] } else { listed };
                tools.iter().for_each(|tool| self.add(&format!("{server}{tool}"), verdict));
            }
        }
        Ok(())
    }

    /// `verdict` is in any client's words.
    fn add(&mut self, rule: &str, verdict: &str) {
        match verdict {
            "deny" => self.denied.push(rule.to_owned()),
            "ask" | "ask_user" | "confirm" | "prompt" => self.guarded.push(rule.to_owned()),
            _ => {}
        }
    }
}

fn members(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

/// The pattern for what follows `prefix` in a name that matches `pattern`.
fn rest(pattern: &str, prefix: &str) -> Option<String> {
    let ends = pattern.char_indices().map(|(at, it)| at + it.len_utf8());
    let end = ends.rev().find(|&end| matches(&pattern[..end], prefix))?;
    let start = if pattern[..end].ends_with('*') { end - 1 } else { end };
    (start < pattern.len()).then(|| pattern[start..].to_owned())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_rule_loses_the_servers_name() {
        let cases = [
            ("mcp__db__drop", Some("drop")),
            ("mcp__db__drop_*", Some("drop_*")),
            ("mcp__*__drop", Some("drop")),
            ("mcp__d*", Some("*")),
            ("*delete*", Some("*delete*")),
            ("mcp__dbx__drop", None),
            ("Bash", None),
        ];
        for (pattern, rest) in cases {
            assert_eq!(super::rest(pattern, "mcp__db__").as_deref(), rest, "{pattern}");
        }
    }
}
