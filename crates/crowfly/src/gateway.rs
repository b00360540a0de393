//! `crowfly gateway`: many MCP servers behind three tools.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::{Args, Subcommand, value_parser};
use crowfly_agents::{
    Client, Gateway, GatewayImport, GatewaySettings, GatewaySignIn, GatewayStatus, stop_servers,
};
use crowfly_index::{Options, find_root};
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;

use crate::audit::{seconds, with_servers};
use crate::{agents, browser, lifetime, stdio, terminal};

const LOGIN_PATIENCE: Duration = Duration::from_secs(300);

#[derive(Args)]
pub(crate) struct GatewayOptions {
    /// The mcpServers file [default: ~/.config/crowfly/gateway.json]
    #[arg(long, global = true, value_name = "FILE")]
    config: Option<PathBuf>,
    /// How long a server gets to start and list its tools [default: 30, for import and status 10]. For login, how long you get [default: 300]
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// Cut results above this many tokens. read_result gives the rest
    #[arg(long, alias = "max-tokens", value_name = "N", default_value_t = 10_000, value_parser = value_parser!(u64).range(1..))]
    max_result_tokens: u64,
    /// The wait before the first retry of an HTTP server. Each later one is twice the last
    #[arg(long, value_name = "SECONDS", default_value = "1", value_parser = seconds)]
    retry_delay: Duration,
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Subcommand)]
enum Action {
    /// Copy a client's servers into the file, and say what to change in the client
    Import {
        /// Which clients [default: all]
        #[arg(value_name = "CLIENT", value_parser = agents::client_parser(), value_delimiter = ',')]
        named: Vec<&'static Client>,
        /// The same as CLIENT
        #[arg(long, alias = "from", value_parser = agents::client_parser(), value_delimiter = ',')]
        client: Vec<&'static Client>,
        /// Also copy the project's own servers that you have not approved in the client
        #[arg(long)]
        trust_project: bool,
        /// Say what would be copied, and write nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// Sign in to a server with OAuth, in the browser
    Login {
        /// Its name in the file
        server: String,
        /// Only print the address to open
        #[arg(long, alias = "no-open")]
        no_browser: bool,
    },
    /// Revoke and delete a server's sign-in
    Logout {
        /// Its name in the file
        server: String,
    },
    /// Show each server as connected, idle, pending or failed
    Status {
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
}

pub(crate) fn run(root: Option<PathBuf>, options: GatewayOptions) -> Result<()> {
    let GatewayOptions { config, timeout, max_result_tokens, retry_delay, action } = options;
    let settings = GatewaySettings {
        file: config.map_or_else(GatewaySettings::usual_file, Ok)?,
        cache: Options::from_environment().cache,
        max_result_tokens,
        patience: timeout.unwrap_or(Duration::from_secs(if action.is_some() { 10 } else { 30 })),
        retry_delay,
    };
    let lines = match action {
        None => return serve(&settings, &project(root)?),
        Some(Action::Import { named, client, trust_project, dry_run }) => {
            let import =
                GatewayImport { clients: [named, client].concat(), trusts_project: trust_project, dry_run };
            with_servers(import.run(&agents::machine(root)?, &settings))?
        }
        Some(Action::Login { server, no_browser }) => vec![with_servers(async {
            let sign_in = GatewaySignIn::begin(&settings, &project(root)?, &server).await?;
            terminal::say(format_args!("To sign in to {server}, open this address:"))?;
            terminal::say(sign_in.address())?;
            if !no_browser && browser::open(sign_in.address()).is_err() {
                terminal::say("No browser could be started.")?;
            }
            sign_in.finish(timeout.unwrap_or(LOGIN_PATIENCE)).await
        })?],
        Some(Action::Logout { server }) => {
            vec![with_servers(GatewaySignIn::end(&settings, &project(root)?, &server))?]
        }
        Some(Action::Status { json }) => {
            let status = with_servers(GatewayStatus::of_project(&settings, &project(root)?))?;
            if json {
                return Ok(terminal::print_json(&serde_json::to_value(status)?)?);
            }
            status.lines()
        }
    };
    Ok(lines.iter().try_for_each(terminal::say)?)
}

/// The given root, or the project that the working folder is in, or that folder.
fn project(root: Option<PathBuf>) -> Result<PathBuf> {
    let here = Path::new(".");
    let Some(root) = root else {
        return Ok(find_root(here, &Options::from_environment()).unwrap_or_else(|_| here.to_owned()));
    };
    ensure!(root.is_dir(), "there is no folder {}. Check --root", root.display());
    Ok(root)
}

/// Serves until the input ends, a signal comes or the parent dies.
fn serve(settings: &GatewaySettings, project: &Path) -> Result<()> {
    let orphaned = lifetime::orphaned();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let outcome = runtime.block_on(async {
        let (signalled, gateway) = (lifetime::signalled()?, Gateway::start_in(settings, project)?);
        let serving = async {
            match gateway.clone().serve(stdio::transport()).await {
                Ok(running) => running.waiting().await.map(drop).map_err(anyhow::Error::from),
                Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
                Err(error) => Err(error.into()),
            }
        };
        let outcome = tokio::select! {
            outcome = serving => outcome,
            () = signalled => Ok(()),
            () = orphaned => Ok(()),
        };
        gateway.disconnect();
        stop_servers().await;
        outcome
    });
    // A thread may still be reading the input.
    runtime.shutdown_background();
    outcome
}
