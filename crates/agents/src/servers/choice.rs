//! Which of a server's tools an entry allows, and which it loads up front, in any client's spelling.

use rmcp::model::Tool;
use serde_json::Value;

use crate::config::items;

pub(crate) const ALWAYS_LOAD_MARK: &str = "anthropic/alwaysLoad";
const ALLOWING: [&str; 6] = ["allow", "allowTools", "allowedTools", "includeTools", "enabled_tools", "tools"];
const DENYING: [&str; 7] = [
    "deny",
    "denyTools",
    "deniedTools",
    "disallowedTools",
    "excludeTools",
    "disabledTools",
    "disabled_tools",
];

/// Each list has names, in which `*` stands for anything.
#[derive(Clone)]
pub(crate) struct Choice {
    pub(crate) allowed: Vec<String>,
    pub(crate) denied: Vec<String>,
    pub(crate) always_loaded: Vec<String>,
}

impl Choice {
    pub(crate) fn of_entry(entry: &Value) -> Self {
        let listed = |keys: &[&str]| {
            let lists = keys.iter().flat_map(|key| [names(&entry[key]), names(&entry["tools"][key])]);
            lists.flatten().reduce(|all, more| [all, more].concat())
        };
        let everything = || vec!["*".to_owned()];
        Self {
            allowed: listed(&ALLOWING).unwrap_or_else(everything),
            denied: listed(&DENYING).unwrap_or_default(),
            always_loaded: if entry["alwaysLoad"] == true {
                everything()
            } else {
                listed(&["alwaysLoad"]).unwrap_or_default()
            },
        }
    }

    pub(crate) fn allows(&self, tool: &str) -> bool {
        any_matches(&self.allowed, tool) && !any_matches(&self.denied, tool)
    }

    /// By the entry's word or by the server's own.
    pub(crate) fn always_loads(&self, tool: &Tool) -> bool {
        let mark = tool.meta.as_ref().and_then(|meta| meta.0.get(ALWAYS_LOAD_MARK));
        mark == Some(&Value::Bool(true)) || any_matches(&self.always_loaded, &tool.name)
    }
}

fn names(list: &Value) -> Option<Vec<String>> {
    match list {
        Value::String(names) => Some(names.split(',').map(|it| it.trim().to_owned()).collect()),
        Value::Array(_) => Some(items(list).iter().filter_map(Value::as_str).map(str::to_owned).collect()),
        _ => None,
    }
}

fn any_matches(patterns: &[String], name: &str) -> bool {
    patterns.iter().any(|pattern| matches(pattern, name))
}

pub(super) fn matches(pattern: &str, name: &str) -> bool {
    let Some((pattern, end)) = pattern.rsplit_once('*') else { return pattern == name };
    let mut pieces = pattern.split('*');
    let rest = name.strip_prefix(pieces.next().unwrap_or_default());
    let rest = rest.and_then(|rest| pieces.try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1)));
    rest.is_some_and(|rest| rest.ends_with(end))
}
