//! The transport of a server that its client has started.

use crowfly_agents::LineTransport;
use rmcp::RoleServer;
use tokio::io::{Stdin, Stdout};

/// A request that cannot be parsed is mended or answered with an error, and never dropped.
pub(crate) fn transport() -> LineTransport<RoleServer, Stdin, Stdout> {
    LineTransport::new(tokio::io::stdin(), tokio::io::stdout())
}
