//! The names of crowfly's MCP server, as far as the released API gives them out.
//!
//! Callers of 0.1 rely on these, and get them in answers unless they supply a [`Notation`](crate::Notation).
//! crowfly itself supplies one.

use std::fmt;

use serde_json::Value;

use crate::{Question, Request};

pub(crate) const SENDER: &str = "code-graph";

impl Question {
    /// The name of the tool that asks it.
    pub fn tool(&self) -> &'static str {
        match self {
            Self::Symbol { .. } => "query_symbol",
            Self::Callers { .. } | Self::Paths { .. } => "graph_callers",
            Self::Explore { .. } => "explore_code",
            Self::Impact { .. } => "change_impact",
            Self::Unused => "unused",
        }
    }
}

/// The tool call that asks it.
impl fmt::Display for Request {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&call(self.question.tool(), &self.arguments()))
    }
}

pub(crate) fn call(tool: &str, arguments: &[(&str, Value)]) -> String {
    let arguments: Vec<String> = arguments.iter().map(|(name, value)| format!("{name}={value}")).collect();
    format!("{tool}({})", arguments.join(", "))
}
