//! What a server puts into the context before the first word.

use std::iter::Sum;

use rmcp::model::Tool;
use serde::Serialize;
use serde_json::json;

use crate::servers::spelled;
use crate::tokens;

/// Claude Code cuts instructions and descriptions after this many characters.
pub(super) const CUT_OFF: usize = 4096;

/// Estimates. The instructions count in both.
#[derive(Clone, Copy, Default, Serialize)]
pub(super) struct Cost {
    /// With only the names of tools, except for those that are always loaded.
    pub(super) deferred: u64,
    /// With every definition.
    pub(super) loaded: u64,
}

impl Cost {
    pub(super) fn of_tool(server: &str, tool: &Tool, is_always_loaded: bool) -> Self {
        let name = format!("mcp__{}__{}", spelled(server), tool.name);
        let definition =
            json!({"name": name, "description": tool.description, "input_schema": tool.input_schema});
        let loaded = tokens::estimate(&definition.to_string());
        Self { deferred: if is_always_loaded { loaded } else { tokens::estimate(&(name + "\n")) }, loaded }
    }

    pub(super) fn of_instructions(text: &str) -> Self {
        let tokens = tokens::estimate(&text.chars().take(CUT_OFF).collect::<String>());
        Self { deferred: tokens, loaded: tokens }
    }

    pub(super) fn paid(self, defers: bool) -> u64 {
        if defers { self.deferred } else { self.loaded }
    }
}

impl Sum for Cost {
    fn sum<I: Iterator<Item = Self>>(costs: I) -> Self {
        costs.fold(Self::default(), |sum, it| Self {
            deferred: sum.deferred + it.deferred,
            loaded: sum.loaded + it.loaded,
        })
    }
}
