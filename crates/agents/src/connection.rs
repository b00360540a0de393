//! Talking to an MCP server as a client.

use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use rmcp::model::{ServerPeerInfo, Tool};
use rmcp::service::RunningService;
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig;
use rmcp::transport::{StreamableHttpClientTransport, TokioChildProcess};
use rmcp::{RoleClient, ServiceExt};

use crate::servers::Launch;

const MOST_PAGES: usize = 200;

/// What a server says of itself.
pub(crate) struct Catalogue {
    pub(crate) info: ServerPeerInfo,
    pub(crate) tools: Vec<Tool>,
}

/// Connects, lists the tools and disconnects.
pub(crate) async fn catalogue(launch: &Launch, patience: Duration) -> Result<Catalogue> {
    let listing = async {
        let service = connect(launch).await?;
        let info = service.peer_info().context("it did not introduce itself")?.as_ref().clone();
        let tools = service.list_all_tools_with_max_pages(MOST_PAGES).await.map(|list| list.items);
        // The listing stands, however the server takes its leave.
        let _ = service.cancel().await;
        Ok(Catalogue { info, tools: tools.context("it did not list its tools")? })
    };
    let late = |_| anyhow!("it did not answer within {} s", patience.as_secs_f64());
    tokio::time::timeout(patience, listing).await.map_err(late)?
}

async fn connect(launch: &Launch) -> Result<RunningService<RoleClient, ()>> {
    let service = match launch {
        Launch::Stdio { command, args, env, cwd } => {
            let folder = Path::new(cwd.as_deref().unwrap_or("."));
            let path = env.get("PATH").map(Into::into).or_else(|| std::env::var_os("PATH"));
            let program = which::which_in(command, path, folder)
                .map_err(|_| anyhow!("there is no program {command}"))?;
            let mut process = tokio::process::Command::new(program);
            process.args(args).envs(env).current_dir(folder).kill_on_drop(true);
            let spawned = TokioChildProcess::builder(process).stderr(Stdio::null()).spawn();
            ().serve(spawned.with_context(|| format!("cannot run {command}"))?.0).await
        }
        Launch::Http { url, headers } => {
            // It fails only if one is installed already.
            #[expect(deprecated, reason = "the successor needs minutes of C to build")]
            let _ = rustls::crypto::ring::default_provider().install_default();
            let headers = headers.iter().map(|(name, value)| Ok((name.parse()?, value.parse()?)));
            let client = reqwest::Client::builder().default_headers(headers.collect::<Result<_>>()?);
            let client = client.redirect(reqwest::redirect::Policy::none()).build()?;
            let config = StreamableHttpClientTransportConfig::with_uri(url.as_str());
            ().serve(StreamableHttpClientTransport::with_client(client, config)).await
        }
    };
    service.context("the handshake failed")
}
