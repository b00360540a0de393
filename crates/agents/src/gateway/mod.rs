//! The gateway: an MCP server that puts many others behind three small tools.

mod arguments;
mod import;
mod lookup;
mod ranking;
mod relay;
mod results;
mod settings;
mod sign_in;
mod status;
mod store;
mod tools;
mod upstream;
mod workplace;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use rmcp::model::{
    CacheScope, CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    InputRequiredResult, ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
};
use rmcp::service::{NotificationContext, RequestContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::{Value, json};
use tokio::sync::OnceCell;
use tokio::time::{Instant, timeout_at};

use self::arguments::Arguments;
pub use self::import::Import;
use self::results::Results;
use self::settings::Entry;
pub use self::settings::Settings;
pub use self::sign_in::SignIn;
use self::status::Row;
pub use self::status::Status;
use self::store::Board;
pub(crate) use self::tools::tokens_up_front;
use self::upstream::{Surroundings, Upstream};
use crate::connection::{Catalogue, Class, Failure};
use crate::servers::{Choice, spelled};

/// On a first run, how long an answer waits for the catalogues that are still missing.
const SHORT_WAIT: Duration = Duration::from_secs(4);
/// No answer waits for them beyond this time from the gateway's start.
const WARM_UP: Duration = Duration::from_secs(15);
const TOOL_LIST_TTL_MS: u64 = 60 * 1000;

/// The server. Its clones share everything.
#[derive(Clone)]
pub struct Gateway(Arc<Shared>);

struct Shared {
    surroundings: Arc<Surroundings>,
    upstreams: Vec<Arc<Upstream>>,
    results: Results,
    started: Instant,
    /// Settled when first needed, so that the tool list never changes.
    direct: OnceCell<Vec<Direct>>,
}

/// A server's tool that the gateway lists as its own.
struct Direct {
    listed: Tool,
    upstream: Arc<Upstream>,
    name: String,
}

/// Starts the server of one entry as a gateway in `project` would for a client without roots, and ends it again.
/// It is tried once, with any stored sign-in. The catalogue has the denied tools too, and is not cached.
async fn try_entry(entry: &Value, project: &Path, settings: &Settings) -> Result<Catalogue, Failure> {
    let settings = Settings { cache: None, ..settings.clone() };
    let surroundings =
        Surroundings::new(&settings, project).map_err(|why| Failure::new(Class::Other, why))?;
    let mut entry = Entry::new("", entry);
    entry.choice = Choice::of_entry(&Value::Null);
    Upstream::new(entry, &surroundings).try_once().await
}

impl Gateway {
    /// Servers without a cached catalogue start in the background. It needs a single-threaded runtime.
    pub fn start(settings: &Settings) -> Result<Self> {
        Self::start_in(settings, Path::new("."))
    }

    /// The same, with the folder that servers get as their root if the client names none.
    pub fn start_in(settings: &Settings, project: &Path) -> Result<Self> {
        let surroundings = Surroundings::new(settings, project)?;
        surroundings.workplace.expect_roots();
        let upstreams = surroundings.upstreams()?;
        upstreams
            .iter()
            .filter(|it| it.state().catalogue.is_none() || it.cache.is_old())
            .for_each(Upstream::start);
        if let Some(board) = Board::put_up(settings) {
            let (upstreams, surroundings) = (upstreams.clone(), surroundings.clone());
            tokio::spawn(async move {
                loop {
                    board.show(&upstreams.iter().map(Row::of).collect::<Vec<_>>());
                    surroundings.changes.notified().await;
                }
            });
        }
        let results = Results::new(settings.max_result_tokens);
        Ok(Self(Arc::new(Shared {
            surroundings,
            upstreams,
            results,
            started: Instant::now(),
            direct: OnceCell::new(),
        })))
    }

    /// Closes every connection.
    pub fn disconnect(&self) {
        self.0.upstreams.iter().for_each(|it| it.disconnect());
    }
}

impl ServerHandler for Gateway {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("crowfly-gateway", env!("CARGO_PKG_VERSION")))
            .with_instructions(tools::instructions(&self.0.upstreams))
    }

    async fn on_initialized(&self, context: NotificationContext<RoleServer>) {
        self.0.surroundings.workplace.ask_legacy(&context.peer).await;
    }

    async fn on_roots_list_changed(&self, context: NotificationContext<RoleServer>) {
        self.0.surroundings.workplace.ask_legacy(&context.peer).await;
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        self.0.surroundings.workplace.meet(&context);
        let mut tools = tools::own_tools();
        tools.extend(self.0.direct().await.iter().map(|it| it.listed.clone()));
        Ok(ListToolsResult::with_all_items(tools)
            .with_ttl_ms(TOOL_LIST_TTL_MS)
            .with_cache_scope(CacheScope::Private))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        if let Some(question) = self.0.learn_roots(&call, &context) {
            return Ok(question.into());
        }
        let (shared, arguments) = (&self.0, Arguments(call.arguments.unwrap_or_default()));
        let outcome = match &*call.name {
            tools::SEARCH => Ok(shared.search(arguments).await),
            tools::CALL => shared.call(arguments, &context).await,
            tools::READ => shared.read(arguments),
            name => match shared.direct().await.iter().find(|it| it.listed.name == name) {
                Some(it) => shared.forward(&it.upstream, &it.name, Ok(arguments.0), &context).await,
                None => {
                    let message = format!(
                        "no tool is called {name}. Find it with search_tools, and run it with call_tool"
                    );
                    return Err(ErrorData::invalid_params(message, None));
                }
            },
        };
        let mut result =
            outcome.unwrap_or_else(|why| CallToolResult::error(vec![ContentBlock::text(why.to_string())]));
        if call.name != tools::READ {
            result = shared.results.bounded(result);
        }
        // The server's protocol version need not be the client's.
        result.result_type = CallToolResult::success(Vec::new()).result_type;
        Ok(result.into())
    }
}

impl Shared {
    /// Returns the question that a modern client must answer before its call is carried out.
    fn learn_roots(
        &self,
        call: &CallToolRequestParams,
        context: &RequestContext<RoleServer>,
    ) -> Option<InputRequiredResult> {
        let workplace = &self.surroundings.workplace;
        workplace.meet(context);
        if workplace.corrects_a_guess(call) {
            // No call has reached them yet, and they may not follow a change.
            self.upstreams.iter().filter(|it| it.has_asked_for_roots()).for_each(|it| it.disconnect());
        }
        let cares = |it: &Arc<Upstream>| it.has_asked_for_roots() || it.entry.depends_on_workspace();
        let reaches_a_server = ![tools::SEARCH, tools::READ].contains(&&*call.name);
        workplace.question(call, context, reaches_a_server && self.upstreams.iter().any(cares))
    }

    async fn wait_for_catalogues(&self, is_wanted: impl Fn(&Upstream) -> bool, most: Duration) {
        let deadline = (Instant::now() + most).min(self.started + WARM_UP);
        for upstream in self.upstreams.iter().filter(|it| is_wanted(it)) {
            if upstream.state().catalogue.is_none() && upstream.is_outdated() {
                upstream.start();
            }
            // The answer then does without it.
            let _ = timeout_at(deadline, upstream.catalogued()).await;
        }
    }

    async fn direct(&self) -> &[Direct] {
        let settle = || async {
            self.wait_for_catalogues(|it| !it.entry.choice.always_loaded.is_empty(), SHORT_WAIT).await;
            let mut chosen: Vec<(&Arc<Upstream>, Tool)> = Vec::new();
            for upstream in &self.upstreams {
                let tools = upstream.state().catalogue.map(|it| it.tools.clone()).unwrap_or_default();
                chosen.extend(
                    tools
                        .into_iter()
                        .filter(|it| upstream.entry.choice.always_loads(it))
                        .map(|it| (upstream, it)),
                );
            }
            let direct = |(upstream, tool): &(&Arc<Upstream>, Tool)| {
                let mut listed = tools::always_loaded(tool.clone());
                // A result that is cut could not keep to it.
                listed.output_schema = None;
                let is_own = [tools::SEARCH, tools::CALL, tools::READ].contains(&&*tool.name);
                if is_own || chosen.iter().filter(|(_, it)| it.name == tool.name).count() > 1 {
                    listed.name = format!("{}__{}", spelled(upstream.name()), tool.name).into();
                }
                Direct { listed, upstream: Arc::clone(upstream), name: tool.name.to_string() }
            };
            chosen.iter().map(direct).collect()
        };
        self.direct.get_or_init(settle).await
    }

    fn read(&self, mut arguments: Arguments) -> Result<CallToolResult> {
        let id = arguments
            .name(&["id", "result_id"])
            .context("id is missing. It is in the note of the result that was cut")?;
        let (offset, pattern) = (arguments.number("offset")?.unwrap_or(0), arguments.text(&["pattern"]));
        Ok(CallToolResult::success(self.results.read(&id, offset, pattern.as_deref())?))
    }
}

/// The server with this name, or else with this name in another case.
fn named<'u>(upstreams: &'u [Arc<Upstream>], server: &str) -> Result<&'u Arc<Upstream>> {
    let by = |is_same: fn(&str, &str) -> bool| {
        upstreams.iter().find(|it| it.entry.names.iter().any(|it| is_same(it, server)))
    };
    let upstream = by(|one, other| one == other).or_else(|| by(str::eq_ignore_ascii_case));
    upstream.with_context(|| format!("there is no server {server}. The servers: {}", names(upstreams)))
}

fn names(upstreams: &[Arc<Upstream>]) -> String {
    upstreams.iter().map(|it| it.name()).collect::<Vec<_>>().join(", ")
}

fn definition(server: &str, tool: &Tool) -> Value {
    let mut definition = json!({"server": server, "name": tool.name, "description": tool.description, "inputSchema": tool.input_schema});
    if let Some(annotations) = &tool.annotations {
        definition["annotations"] = json!(annotations);
    }
    definition
}

fn tool_names(upstream: &Upstream) -> String {
    let catalogue = upstream.state().catalogue;
    catalogue.iter().flat_map(|it| &it.tools).map(|it| &*it.name).collect::<Vec<_>>().join(", ")
}
