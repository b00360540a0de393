//! crowfly's permissions and hooks in a settings file of Claude Code.

use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use super::draft::Draft;
use super::is_gone;
use crate::config::items;
use crate::servers::runs_crowfly;
use crate::{SERVER_NAME, TOOL_NAMES};

/// The plugin's hooks, which setup installs too.
const HOOKS: &str = include_str!("../../plugin/hooks/hooks.json");

/// Adds or removes the rules that allow the tools. Returns whether anything changed.
pub(super) fn allow_tools(draft: &mut Draft<'_>, path: &Path, is_wanted: bool) -> Result<bool> {
    let (list, mut is_changed) = (keys(&["permissions", "allow"]), false);
    // Removal goes backwards, so that it undoes each addition in turn.
    let mut rules = TOOL_NAMES.map(|tool| json!(format!("mcp__{SERVER_NAME}__{tool}")));
    if !is_wanted {
        rules.reverse();
    }
    for rule in rules {
        match items(&draft.value(path, &list)?).iter().position(|it| *it == rule) {
            None if is_wanted => draft.add(path, &list, None, &rule)?,
            Some(position) if !is_wanted => {
                draft.remove(path, &[&list[..], &[position.to_string()]].concat())?
            }
            _ => continue,
        }
        is_changed = true;
    }
    Ok(is_changed)
}

/// Adds the hooks that run `program`, or without one removes them. Returns whether anything changed.
pub(super) fn set_hooks(draft: &mut Draft<'_>, path: &Path, program: Option<&str>) -> Result<bool> {
    let (template, mut is_changed) = (serde_json::from_str::<Value>(HOOKS)?, false);
    for event in template["hooks"].as_object().into_iter().flat_map(|it| it.keys()) {
        let list = keys(&["hooks", event]);
        let is_unwanted = |command: &str| program.is_none() || is_gone(command);
        while let Some(place) = find_ours(&draft.value(path, &list)?, is_unwanted) {
            draft.remove(path, &[list.clone(), place].concat())?;
            is_changed = true;
        }
        if let Some(program) = program
            && find_ours(&draft.value(path, &list)?, |_| true).is_none()
        {
            draft.add(path, &list, None, &hooks_running(program)?[event][0])?;
            is_changed = true;
        }
    }
    Ok(is_changed)
}

/// The hooks by event, as they run `program`.
pub(crate) fn hooks_running(program: &str) -> Result<Value> {
    // The hook runs in a POSIX shell, on Windows too.
    let program = program.replace(std::path::MAIN_SEPARATOR, "/");
    let mut hooks = serde_json::from_str::<Value>(HOOKS)?["hooks"].take();
    for groups in hooks.as_object_mut().into_iter().flat_map(|it| it.values_mut()) {
        groups[0]["hooks"][0]["command"] = format!("{} hook", shlex::try_quote(&program)?).into();
    }
    Ok(hooks)
}

/// The keys, within an event's list, of one of crowfly's handlers, or of its group if it is alone there.
fn find_ours(groups: &Value, accepts: impl Fn(&str) -> bool) -> Option<Vec<String>> {
    let is_ours = |handler: &Value| {
        let words = handler["command"].as_str().and_then(shlex::split).unwrap_or_default();
        words.split_first().is_some_and(|(command, args)| {
            args.len() == 1 && runs_crowfly(command, args, "hook") && accepts(command)
        })
    };
    items(groups).iter().enumerate().find_map(|(group, it)| {
        let handlers = items(&it["hooks"]);
        let within = keys(&[&group.to_string(), "hooks", &handlers.iter().position(is_ours)?.to_string()]);
        Some(if handlers.len() == 1 { within[..1].to_vec() } else { within })
    })
}

fn keys(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.to_owned()).collect()
}
