//! Whether a client's settings let the one tool that writes run without asking.
//!
//! `setup` writes no such setting. One that the user wrote for a server that only read now covers more.

use serde_json::Value;

use crate::config::{self, items};
use crate::finding::Finding;
use crate::servers::{Inventory, Launch, Registration};

const WRITING_TOOL: &str = "rename_symbol";

/// A warning if the registration's client runs the writing tool unasked, because of a rule that does not name it.
pub(crate) fn blanket_approval(inventory: &Inventory<'_>, registration: &Registration) -> Option<Finding> {
    let Registration { client, entry, file, name, .. } = registration;
    if matches!(Launch::of_entry(entry), Ok(Launch::Stdio { args, .. }) if args.iter().any(|it| it == "--read-only"))
    {
        return None;
    }
    let (setting, path) = match client.id {
        "claude" => {
            let server = format!("mcp__{}", name.replace(':', "_"));
            let tool = format!("{server}__{WRITING_TOOL}");
            let covers = |rule: &&str| {
                *rule == server || rule.strip_suffix('*').is_some_and(|it| tool.starts_with(it))
            };
            let rules = |list: &'static str| {
                inventory.claude_settings.iter().flat_map(move |(path, settings)| {
                    items(&settings["permissions"][list])
                        .iter()
                        .filter_map(Value::as_str)
                        .map(move |it| (it, path))
                })
            };
            if rules("ask").chain(rules("deny")).any(|(rule, _)| rule == tool || covers(&rule)) {
                return None;
            }
            let (rule, path) = rules("allow").find(|(rule, _)| covers(rule))?;
            (format!("the rule {rule}"), path)
        }
        "gemini" | "qwen" if entry["trust"] == true && !names_it(&entry["excludeTools"]) => {
            ("trust".to_owned(), file)
        }
        "kiro"
            if items(&entry["autoApprove"]).iter().any(|it| it == "*")
                && !names_it(&entry["disabledTools"]) =>
        {
            ("autoApprove".to_owned(), file)
        }
        "codex"
            if entry["default_tools_approval_mode"] == "approve"
                && entry["tools"][WRITING_TOOL].is_null()
                && !names_it(&entry["disabled_tools"]) =>
        {
            ("default_tools_approval_mode".to_owned(), file)
        }
        // It runs every tool unasked by default, so only a user who has limited its edits is surprised.
        "opencode" => {
            let permission = config::read(file).ok()?["permission"].take();
            let is_ruled =
                permission.as_object()?.keys().any(|it| it == "*" || it.starts_with(name.as_str()));
            if is_ruled || permission["edit"].is_null() || permission["edit"] == "allow" {
                return None;
            }
            (format!("the lack of a permission for {name}_{WRITING_TOOL}"), file)
        }
        _ => return None,
    };
    Some(Finding::warning(
        format!(
            "{} runs {WRITING_TOOL}, which edits files, without asking: see {setting} in {}",
            client.name,
            inventory.machine.shown(path)
        ),
        "Allow only the four read-only tools by name, or add --read-only to the server's arguments",
    ))
}

fn names_it(tools: &Value) -> bool {
    items(tools).iter().any(|it| it == WRITING_TOOL)
}
