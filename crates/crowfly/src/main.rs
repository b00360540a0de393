//! A code graph for coding agents: command line and MCP server.
fn main() {}
