//! The MCP server. Standard output carries the protocol and nothing else.

mod arguments;
mod http;
mod projects;
mod roots;
mod tools;

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use crowfly_index::Progress;
use rmcp::model::{
    CacheScope, CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    JsonObject, ListToolsResult, PaginatedRequestParams, ProgressNotificationParam, ServerCapabilities,
    ServerConfig, Tool,
};
use rmcp::service::{NotificationContext, RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};

use self::arguments::Arguments;
use self::projects::{Projects, Reach};
use self::roots::Roots;
pub(crate) use self::tools::{CHANGE_IMPACT, EXPLORE_CODE, GRAPH_CALLERS, QUERY_SYMBOL};
use crate::lifetime;

/// What clients know the server as.
pub(crate) const NAME: &str = "code-graph";

/// The tool list never changes while a binary runs, but the next session may have a newer binary.
const TOOL_LIST_TTL_MS: u64 = 5 * 60 * 1000;
const MOST_LOGGED_BYTES: usize = 1000;

#[derive(Clone)]
struct Server {
    projects: Arc<Projects>,
    roots: Arc<Roots>,
    tools: Vec<Tool>,
    logs_calls: bool,
}

/// How to serve.
pub(crate) struct Options {
    /// Whether clients may load every tool on demand.
    pub(crate) deferred: bool,
    /// Whether the tool that writes is offered.
    pub(crate) may_write: bool,
    /// Whether a call's `root` may name any project.
    pub(crate) any_root: bool,
    /// The address to listen on, instead of standard input.
    pub(crate) http: Option<String>,
}

/// Serves until a signal comes, or without an HTTP address until the input ends or the parent dies.
/// The handshake comes before the tree.
pub(crate) fn serve(roots: Vec<PathBuf>, options: &Options) -> anyhow::Result<()> {
    let address = options.http.as_deref();
    let offered = tools::TOOLS.iter().filter(|tool| options.may_write || !tool.writes());
    let orphaned = lifetime::orphaned();
    let reach = match address {
        Some(_) => Reach::None,
        None if options.any_root => Reach::Any,
        None => Reach::Client,
    };
    let projects = Arc::new(Projects::new(roots, reach));
    let server = Server {
        projects: Arc::clone(&projects),
        roots: Arc::default(),
        tools: offered.map(|tool| tool.describe(options.deferred)).collect(),
        logs_calls: std::env::var_os("CROWFLY_LOG").is_some_and(|value| !value.is_empty() && value != "0"),
    };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let serving = async {
        if let Some(address) = address {
            return http::serve(server, address).await;
        }
        match server.serve(crate::stdio::transport()).await {
            Ok(running) => {
                // A legacy client's roots come first, once it is ready to be asked.
                let has_roots = running.peer_info().is_some_and(|it| it.capabilities.roots.is_some());
                if !(has_roots && projects.wants_roots()) {
                    projects.warm_up(&[]);
                }
                running.waiting().await.map(drop).map_err(anyhow::Error::from)
            }
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(error.into()),
        }
    };
    let outcome = runtime.block_on(async {
        let signalled = lifetime::signalled()?;
        tokio::select! {
            outcome = serving => outcome,
            () = signalled => Ok(()),
            () = orphaned, if address.is_none() => Ok(()),
        }
    });
    // Nobody is left to read an answer that is still being made.
    runtime.shutdown_background();
    outcome
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new(NAME, env!("CARGO_PKG_VERSION")))
            .with_instructions(tools::instructions(&self.tools))
    }

    async fn on_initialized(&self, context: NotificationContext<RoleServer>) {
        if self.projects.wants_roots() {
            self.projects.warm_up(&self.roots.ask(&context.peer).await);
        }
    }

    async fn on_roots_list_changed(&self, context: NotificationContext<RoleServer>) {
        self.on_initialized(context).await;
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let list = ListToolsResult::with_all_items(self.tools.clone());
        Ok(list.with_ttl_ms(TOOL_LIST_TTL_MS).with_cache_scope(CacheScope::Public))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let names: Vec<&str> = self.tools.iter().map(|tool| &*tool.name).collect();
        let Some(tool) = tools::TOOLS.iter().find(|it| it.name == call.name && names.contains(&it.name))
        else {
            let message = format!("no tool is called {}. Use one of: {}", call.name, names.join(", "));
            return Err(ErrorData::invalid_params(message, None));
        };
        let roots = if self.projects.wants_roots() {
            self.roots.of_call(&call, &context).await
        } else {
            Ok(Vec::new())
        };
        let roots = match roots {
            Ok(roots) => roots,
            Err(question) => return Ok((*question).into()),
        };
        let (started, arguments) = (Instant::now(), call.arguments.unwrap_or_default());
        let outcome = self.answer(tool, &arguments, &roots, &context).await;
        if self.logs_calls {
            log(tool.name, arguments, started, &outcome);
        }
        // Text only: given structured content too, some clients show the model nothing else.
        Ok(match outcome {
            Ok(text) => CallToolResult::success(vec![ContentBlock::text(text)]),
            Err(error) => CallToolResult::error(vec![ContentBlock::text(error.to_string())]),
        }
        .into())
    }
}

impl Server {
    async fn answer(
        &self,
        tool: &tools::Tool,
        arguments: &JsonObject,
        roots: &[PathBuf],
        context: &RequestContext<RoleServer>,
    ) -> anyhow::Result<String> {
        let job = tool.job(&Arguments(arguments))?;
        let wanted = Arguments(arguments).text("root")?;
        let backend = self.projects.backend(roots, wanted.as_deref())?;
        let report = |Progress { done, total, .. }| async move {
            let Some(token) = context.meta.get_progress_token() else { return };
            let notice = ProgressNotificationParam::new(token, done as f64).with_total(total as f64);
            // A client that has gone needs no telling.
            let _ = context
                .peer
                .notify_progress(notice.with_message(format!("indexing {done} of {total}")))
                .await;
        };
        let answer =
            context.ct.run_until_cancelled(backend.run(|workspace, it| job.run(workspace, it), report)).await;
        let text = answer.unwrap_or_else(|| anyhow::bail!("the call was cancelled"))?;
        Ok(match self.projects.guess(roots).filter(|_| wanted.is_none()) {
            Some(project) => {
                format!("In {}. For another project, give its path as root.\n{text}", project.display())
            }
            None => text,
        })
    }
}

fn log(tool: &str, arguments: JsonObject, started: Instant, outcome: &anyhow::Result<String>) {
    let result = outcome
        .as_ref()
        .map_or_else(|error| format!("error: {error}"), |text| format!("{} bytes", text.len()));
    let arguments = serde_json::Value::Object(arguments).to_string();
    let arguments = &arguments[..arguments.floor_char_boundary(MOST_LOGGED_BYTES)];
    let milliseconds = started.elapsed().as_millis();
    // A log that cannot be written must not cost the answer.
    let _ = writeln!(io::stderr(), "crowfly: {tool} {arguments} {milliseconds} ms, {result}");
}
