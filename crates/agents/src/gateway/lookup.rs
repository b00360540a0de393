//! Answering `search_tools`.

use std::sync::Arc;

use rmcp::model::{CallToolResult, ContentBlock};
use serde_json::json;

use super::arguments::Arguments;
use super::ranking::{self, Candidate};
use super::results::fits;
use super::upstream::{Link, Upstream};
use super::{SHORT_WAIT, Shared, WARM_UP, definition, names, tool_names};
use crate::table::shortened;
use crate::tokens;

const MOST_FOUND: usize = 5;
const MOST_FOUND_TOKENS: u64 = 8000;
/// Of the limit for results. The rest is for the tools that are only named.
const FOUND_SHARE: f64 = 0.8;
const MOST_BRIEF_CHARACTERS: usize = 300;

impl Shared {
    pub(super) async fn search(&self, mut arguments: Arguments) -> CallToolResult {
        let query = arguments.name(&["query", "q", "keywords", "name", "tool"]).filter(|it| it != "*");
        self.wait_for_catalogues(|_| true, SHORT_WAIT).await;
        let mut result = match query {
            None => self.overview(),
            Some(query) => {
                let mut found = self.found(&query);
                if found.is_none() {
                    self.wait_for_catalogues(|_| true, WARM_UP).await;
                    found = self.found(&query);
                }
                let text = found.unwrap_or_else(|| {
                    format!(
                        "No tool matches. Try other words, or an empty query for a list. The servers: {}",
                        names(&self.upstreams)
                    )
                });
                CallToolResult::success(vec![ContentBlock::text(text)])
            }
        };
        let absent = self.upstreams.iter().filter_map(|it| {
            let state = Some(it.state()).filter(|it| it.catalogue.is_none())?;
            let why = match &state.link {
                Link::Failed(failure, _) | Link::Pending(Some(failure)) => {
                    shortened(&failure.message, 200) + &it.remedy(failure)
                }
                _ => "it is still starting".to_owned(),
            };
            Some(format!("Not searched: {} ({why}).", it.name()))
        });
        let absent = Some(absent.collect::<Vec<_>>().join("\n")).filter(|it| !it.is_empty());
        result.content.extend(absent.map(ContentBlock::text));
        result
    }

    /// A JSON list of definitions, one a line.
    fn found(&self, query: &str) -> Option<String> {
        let servers: Vec<_> =
            self.upstreams.iter().map(|it| (it, it.state().catalogue, it.entry.context())).collect();
        let candidates: Vec<Candidate<'_>> = servers
            .iter()
            .flat_map(|(upstream, catalogue, context)| {
                catalogue.iter().flat_map(|it| &it.tools).map(|tool| Candidate {
                    server: upstream.name(),
                    context,
                    tool,
                })
            })
            .collect();
        let mut found = ranking::named(&candidates, query);
        // A plain word may be one tool's name and still be meant as a keyword.
        if found.is_empty() || query.chars().all(|it| it.is_lowercase() || it == ' ') {
            found = ranking::ranked(&candidates, query).into_iter().take(MOST_FOUND).collect();
        }
        let most = MOST_FOUND_TOKENS.min((self.results.limit() as f64 * FOUND_SHARE) as u64);
        let mut room = most;
        let line = |Candidate { server, tool, .. }: &Candidate<'_>| {
            let mut line = definition(server, tool).to_string();
            if !fits(&line, most)
                && let Some(id) = self.results.keep(&line)
            {
                let description =
                    shortened(tool.description.as_deref().unwrap_or_default(), MOST_BRIEF_CHARACTERS);
                let note = format!("cut: read_result(id=\"{id}\") gives the whole definition");
                let mut brief =
                    json!({"server": server, "name": tool.name, "description": description, "note": note});
                let schema = json!(tool.input_schema);
                if fits(&format!("{brief}{schema}"), room) {
                    brief["inputSchema"] = schema;
                }
                line = brief.to_string();
            } else if !fits(&line, room) {
                line = json!({"server": server, "name": tool.name, "note": "search for this name to get its schema"}).to_string();
            }
            room = room.saturating_sub(tokens::estimate(&line));
            line
        };
        (!found.is_empty())
            .then(|| format!("[{}]", found.into_iter().map(line).collect::<Vec<_>>().join(",\n")))
    }

    fn overview(&self) -> CallToolResult {
        let line = |it: &Arc<Upstream>| format!("{}: {}", it.name(), tool_names(it));
        let text = self.upstreams.iter().map(line).collect::<Vec<_>>().join("\n");
        CallToolResult::success(vec![ContentBlock::text(text)])
    }
}
