//! The command line and the MCP server.

use std::path::PathBuf;

use clap::{Parser, Subcommand};
use crowfly_index::{Index, Options};
use crowfly_query::{View, export_jsonl};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Parser)]
struct Arguments {
    #[arg(long, global = true, default_value = ".")]
    root: PathBuf,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Export {
        #[arg(long, value_parser = ["jsonl"])]
        format: Option<String>,
    },
}

fn main() -> anyhow::Result<()> {
    let arguments = Arguments::parse();
    let snapshot = Index::open(&arguments.root, &Options::from_environment())?.refresh(&mut |_| {})?;
    Ok(export_jsonl(&View::new(&snapshot), &mut std::io::stdout().lock())?)
}
