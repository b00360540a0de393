//! The settings that make Claude Code load every tool's definition up front, without saying so.

use std::env;

use crate::config::items;
use crate::finding::Finding;
use crate::servers::Inventory;

const COST: &str = "so Claude Code loads every MCP tool's definition into every request";

/// One finding for each setting that turns tool search off.
pub(crate) fn off_switches(inventory: &Inventory<'_>) -> Vec<Finding> {
    let settings = &inventory.claude_settings;
    // Its value, and where that is set. Settings files override the environment.
    let variable = |name: &str| {
        let in_file = settings.iter().find(|(_, it)| !it["env"][name].is_null()).map(|(path, it)| {
            (it["env"][name].to_string().trim_matches('"').to_owned(), inventory.machine.shown(path))
        });
        let found = in_file.or_else(|| Some((env::var(name).ok()?, "the environment".to_owned())));
        found
            .map(|(value, place)| (value.trim().to_lowercase(), place))
            .filter(|(value, _)| !value.is_empty())
    };
    let is_off = |value: &str| matches!(value, "false" | "0" | "no" | "off");
    let mut findings = Vec::new();
    let mut switch = |name: &str, (value, place): (String, String)| {
        let message = format!("{name}={value} in {place} turns tool search off, {COST}");
        findings.push(Finding::warning(message, format!("Remove {name} from {place}")));
    };
    let (search, betas) = ("ENABLE_TOOL_SEARCH", "CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS");
    variable(search).filter(|(value, _)| is_off(value)).into_iter().for_each(|it| switch(search, it));
    variable(betas).filter(|(value, _)| !is_off(value)).into_iter().for_each(|it| switch(betas, it));
    if let Some((url, place)) = variable("ANTHROPIC_BASE_URL").filter(|_| variable(search).is_none())
        && let Some(host) = reqwest::Url::parse(&url).ok().and_then(|url| url.host_str().map(str::to_owned))
        && !matches!(host.as_str(), "api.anthropic.com" | "localhost" | "127.0.0.1" | "[::1]")
    {
        findings.push(Finding::warning(
            format!("ANTHROPIC_BASE_URL in {place} names a relay, behind which some versions turn tool search off, {COST}"),
            format!("Set {search}=true, if the relay passes tool references on"),
        ));
    }
    for (path, _) in settings
        .iter()
        .filter(|(_, it)| items(&it["permissions"]["deny"]).iter().any(|it| it == "ToolSearch"))
    {
        let place = inventory.machine.shown(path);
        let message = format!("permissions.deny in {place} forbids ToolSearch, {COST}");
        findings
            .push(Finding::warning(message, format!("Remove ToolSearch from permissions.deny in {place}")));
    }
    findings
}
