//! Answering `call_tool`: finding the tool that is meant, and passing the call on.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use rmcp::model::{CallToolResult, ContentBlock, ErrorCode, JsonObject};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer};

use super::arguments::{self, Arguments};
use super::upstream::Upstream;
use super::{SHORT_WAIT, Shared, definition, named, results, tool_names};
use crate::connection::Miss;
use crate::secrets::pattern;
use crate::table::shortened;

pattern!(
    COMPLAINT,
    r"(?i-u)-32602|validation (error|failed)|invalid (argument|param|input|type)|(required|missing)( \w+)? (argument|param|field|property)"
);

impl Shared {
    pub(super) async fn call(
        &self,
        mut arguments: Arguments,
        context: &RequestContext<RoleServer>,
    ) -> Result<CallToolResult> {
        let server = arguments.name(&["server", "server_name"]);
        let tool = arguments
            .name(&["tool", "tool_name", "name"])
            .context("tool is missing. Find one with search_tools")?;
        let (upstream, tool) = match server {
            Some(server) => {
                let upstream = named(&self.upstreams, &server)?;
                (
                    upstream,
                    unqualified(upstream, &tool).filter(|_| upstream.tool(&tool).is_none()).unwrap_or(&tool),
                )
            }
            None => self.owner(&tool).await?,
        };
        self.forward(upstream, tool, arguments.inner(), context).await
    }

    async fn owner<'t>(&self, tool: &'t str) -> Result<(&Arc<Upstream>, &'t str)> {
        self.wait_for_catalogues(|_| true, SHORT_WAIT).await;
        let name_in = |it: &Upstream| it.tool(tool).map(|_| tool).or_else(|| unqualified(it, tool));
        let owners: Vec<_> = self.upstreams.iter().filter_map(|it| Some((it, name_in(it)?))).collect();
        match owners[..] {
            [only] => Ok(only),
            [] => {
                bail!("server is missing, and no server is known to have {tool}. Find it with search_tools")
            }
            _ => {
                let names: Vec<&str> = owners.iter().map(|(it, _)| it.name()).collect();
                bail!("server is missing. These have {tool}: {}", names.join(", "))
            }
        }
    }

    pub(super) async fn forward(
        &self,
        upstream: &Arc<Upstream>,
        tool: &str,
        arguments: Result<JsonObject, String>,
        context: &RequestContext<RoleServer>,
    ) -> Result<CallToolResult> {
        let server = upstream.name();
        let is_allowed = upstream.entry.choice.allows(tool) || upstream.tool(tool).is_some();
        ensure!(is_allowed, "{tool} of {server} is denied: it is not allowed by the gateway's settings");
        let unsent = |failure| {
            anyhow!(
                "The server {server} failed: {failure}. The call was not sent{}",
                upstream.remedy(&failure)
            )
        };
        // The cached catalogue may be out of date, so the arguments are held against the server's own.
        let Some(connection) = context.ct.run_until_cancelled(upstream.connection()).await else {
            bail!("the call was cancelled")
        };
        let connection = connection.map_err(unsent)?;
        if upstream.tool(tool).is_none() {
            upstream.refresh(&connection).await;
        }
        drop(connection);
        let tool = upstream.tool(tool).with_context(|| {
            format!("{server} has no tool {tool}. Its tools: {}", shortened(&tool_names(upstream), 2000))
        })?;
        let schema = || format!("The tool's schema: {}", definition(server, &tool));
        let wrong = |faults: &str| anyhow!("Wrong arguments: {faults}. {}", schema());
        let arguments = arguments.map_err(|it| wrong(&it))?;
        let faults = arguments::faults(&tool.input_schema, &arguments);
        ensure!(faults.is_empty(), wrong(&faults.join("; ")));
        let (mut result, is_invalid) = match upstream.call(&tool.name, &arguments, context).await {
            Ok(result) => (result, false),
            Err(Miss::Rejected(ErrorData { code, message, .. })) => {
                let text = format!("{server} answered with error {}: {message}", code.0);
                (CallToolResult::error(vec![ContentBlock::text(text)]), code == ErrorCode::INVALID_PARAMS)
            }
            Err(Miss::NotSent(failure)) => return Err(unsent(failure)),
            Err(Miss::Lost(failure)) => bail!(
                "The server {server} failed during the call: {failure}. The call may have taken effect, and was not sent again"
            ),
        };
        let complains =
            || result.content.iter().filter_map(results::text_of).any(|it| COMPLAINT.is_match(it));
        let wants_schema = is_invalid || result.is_error == Some(true) && complains();
        result.content.extend(wants_schema.then(|| ContentBlock::text(schema())));
        Ok(result)
    }
}

/// The tool in `server.tool`, `server/tool`, `server:tool`, `server__tool` or `mcp__server__tool`.
fn unqualified<'t>(upstream: &Upstream, tool: &'t str) -> Option<&'t str> {
    let rests = upstream
        .entry
        .names
        .iter()
        .filter_map(|it| tool.trim_start_matches("mcp__").strip_prefix(it.as_str()));
    rests.filter_map(|rest| rest.strip_prefix("__").or(rest.strip_prefix(['.', '/', ':']))).next()
}
