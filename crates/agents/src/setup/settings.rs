//! crowfly's permissions and hooks in a settings file of Claude Code.

use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use super::draft::Draft;
use super::program::{Program, is_gone};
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

/// Adds or updates the hooks that run `program`, or without one removes them. Returns the verb for what
/// changed, in the present and in the past.
pub(super) fn set_hooks(
    draft: &mut Draft<'_>,
    path: &Path,
    program: Option<&Program>,
) -> Result<Option<(&'static str, &'static str)>> {
    let (mut has_removed, mut has_added) = (false, false);
    for (event, _) in hooks_running("crowfly")?.as_object().into_iter().flatten() {
        let list = keys(&["hooks", event]);
        let mut command = program.map(|it| it.command.clone());
        // Backwards, so that a removal moves none that is still to come.
        for hook in ours(&draft.value(path, &list)?).into_iter().rev() {
            let wanted = program.map(|it| it.in_place_of(&hook.command));
            if let Some(wanted) = wanted
                && !hook.is_outdated(event, wanted)?
            {
                command = None;
                continue;
            }
            draft.remove(path, &[&list[..], &hook.keys].concat())?;
            has_removed = true;
            command = command.and(wanted.map(str::to_owned));
        }
        if let Some(command) = command {
            draft.add(path, &list, None, &hooks_running(&command)?[event][0])?;
            has_added = true;
        }
    }
    Ok(match (has_removed, has_added) {
        (true, true) => Some(("update", "updated")),
        (true, false) => Some(("remove", "removed")),
        (false, true) => Some(("add", "added")),
        (false, false) => None,
    })
}

/// The hooks by event, as they run `program`.
///
/// A command line goes to sh, Git Bash or PowerShell, which quote differently. So a path that needs quotes is
/// given with `args`, for which there is no shell. The others are not, since older versions of Claude Code
/// and the clients that borrow its hooks drop `args`.
pub(crate) fn hooks_running(program: &str) -> Result<Value> {
    let word = program.replace(std::path::MAIN_SEPARATOR, "/");
    let is_plain = word.chars().all(|it| it.is_ascii_alphanumeric() || "/:._-".contains(it));
    let mut hooks = serde_json::from_str::<Value>(HOOKS)?["hooks"].take();
    for groups in hooks.as_object_mut().into_iter().flat_map(|it| it.values_mut()) {
        let handler = &mut groups[0]["hooks"][0];
        if is_plain {
            handler["command"] = format!("{word} hook").into();
        } else {
            (handler["command"], handler["args"]) = (program.into(), json!(["hook"]));
        }
    }
    Ok(hooks)
}

/// One of crowfly's handlers.
struct Hook {
    command: String,
    group: Value,
    /// Its keys within the event's list, or its group's if it is alone there.
    keys: Vec<String>,
}

impl Hook {
    /// Whether it cannot run, or is as some release wrote it and not as this one would.
    fn is_outdated(&self, event: &str, wanted: &str) -> Result<bool> {
        let line = format!("{} hook", shlex::try_quote(&self.command)?);
        let mut first_release = json!({"hooks": [{"type": "command", "command": line, "timeout": 5}]});
        if event == "PostToolUse" {
            first_release["matcher"] = "Grep|Bash".into();
        }
        let is_unedited =
            self.group == first_release || self.group == hooks_running(&self.command)?[event][0];
        Ok(is_gone(&self.command) || is_unedited && self.group != hooks_running(wanted)?[event][0])
    }
}

fn ours(groups: &Value) -> Vec<Hook> {
    let mut hooks = Vec::new();
    for (position, group) in items(groups).iter().enumerate() {
        let handlers = items(&group["hooks"]);
        for (inner, handler) in handlers.iter().enumerate() {
            let Some(command) = program_of(handler) else { continue };
            let mut keys = keys(&[&position.to_string(), "hooks", &inner.to_string()]);
            keys.truncate(if handlers.len() == 1 { 1 } else { 3 });
            hooks.push(Hook { command, group: group.clone(), keys });
        }
    }
    hooks
}

/// The program, if the handler runs `crowfly hook`.
fn program_of(handler: &Value) -> Option<String> {
    let line = handler["command"].as_str()?;
    let words = match items(&handler["args"]) {
        [] => shlex::split(line)?,
        [argument] => vec![line.to_owned(), argument.as_str()?.to_owned()],
        _ => return None,
    };
    let [command, argument] = <[String; 2]>::try_from(words).ok()?;
    runs_crowfly(&command, &[argument], "hook").then_some(command)
}

fn keys(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.to_owned()).collect()
}
