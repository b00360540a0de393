//! The user's agent clients: where each keeps its settings, which servers it loads, and how crowfly
//! gets into them and out again. Nothing here knows the code graph.

mod audit;
mod clients;
mod config;
mod connection;
mod deferral;
mod doctor;
mod finding;
mod gateway;
mod hook;
mod machine;
mod permissions;
mod secrets;
mod servers;
mod setup;
mod shell;
mod stats;
mod table;
mod tokens;
mod transcripts;
mod trial;
mod wire;
mod words;

pub use audit::{Report as AuditReport, audit_clients, audit_command, audit_url};
pub use clients::{CLIENTS, Client, Scope, WORKSPACE_VARIABLE};
pub use connection::stop_servers;
pub use doctor::check_clients;
pub use finding::{Finding, Severity};
pub use gateway::{
    Gateway, Import as GatewayImport, Settings as GatewaySettings, SignIn as GatewaySignIn,
    Status as GatewayStatus,
};
pub use hook::{HookEvent, Occasion};
pub use machine::Machine;
pub use setup::Setup;
pub use stats::{Comparison, Stats};
pub use trial::{OFF_SWITCH, Trial, TrialSettings};
pub use wire::LineTransport;

/// The name under which crowfly is registered.
const SERVER_NAME: &str = "code-graph";
/// The tools that only read, which every server offers. `setup` allows these, and no other.
const TOOL_NAMES: [&str; 4] = ["query_symbol", "graph_callers", "explore_code", "change_impact"];
