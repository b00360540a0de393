//! The commands and their options.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use crowfly_query::{DEFAULT_TOKENS, Direction, Format, Question, Request, Shown};

const EXAMPLES: &str = "\
Examples:
  crowfly symbol Order.amount           its definition and every use
  crowfly symbol src/orders.py          the file's outline and importers
  crowfly callers checkout --depth 2    who calls it, and who calls them
  crowfly serve                         the same, for an agent, over MCP

Exit codes: 0 found, 1 nothing found, 2 error.";

/// A code graph for coding agents: where a symbol is defined, who uses it and who calls it.
#[derive(Parser)]
#[command(name = "crowfly", version, after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// The project's folder [default: the git worktree or project around the working folder]
    #[arg(long, global = true, value_name = "DIR")]
    pub(crate) root: Option<PathBuf>,
    #[command(subcommand)]
    pub(crate) command: Command,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Show a symbol's definition and every use, or a file's outline and importers
    Symbol {
        /// Only this: call, read, write, import, type, inherit, possible, mention or definition
        #[arg(long)]
        role: Option<Shown>,
        #[command(flatten)]
        asking: Asking,
    },
    /// Show what calls a function, and what it calls
    Callers {
        /// How many calls away to go
        #[arg(long, default_value_t = 1, value_name = "N")]
        depth: u32,
        /// Which way to go: callers, callees or both
        #[arg(long, default_value = "both")]
        direction: Direction,
        #[command(flatten)]
        asking: Asking,
    },
    /// Answer an agent over MCP, on standard input and output
    Serve {
        /// Let the client load every tool on demand, query_symbol too
        #[arg(long)]
        deferred: bool,
        /// Another project that a call may name as its root; may be repeated
        #[arg(long, value_name = "DIR")]
        also: Vec<PathBuf>,
    },
    /// Build the index now. Every question does so by itself, so this is never required
    Index {
        /// Go on, and index each change as it happens
        #[arg(long)]
        watch: bool,
    },
    /// Remove this project's cache. The next question builds it again
    Clean {
        /// Remove the cache of every project
        #[arg(long)]
        all: bool,
    },
    /// Show the root, the cache, the files by language, and what was skipped and why
    Status {
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Print every definition and reference
    Export {
        /// The form of the output
        #[arg(long, value_enum, default_value_t = ExportFormat::Jsonl)]
        format: ExportFormat,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum ExportFormat {
    /// One JSON object a line
    Jsonl,
}

/// What the questions have in common.
#[derive(Args)]
pub(crate) struct Asking {
    /// name, Owner.name, path:name, path:line or path
    #[arg(required = true, value_name = "SELECTOR")]
    selectors: Vec<String>,
    /// Only uses in this file, folder or glob
    #[arg(long)]
    path: Option<String>,
    /// Skip this many items, to get the next page
    #[arg(long, default_value_t = 0, value_name = "N")]
    offset: usize,
    /// The answer's budget, from 300 to 9000
    #[arg(long, default_value_t = DEFAULT_TOKENS, value_name = "N")]
    max_tokens: usize,
    /// Print everything, without a budget
    #[arg(long, conflicts_with = "max_tokens")]
    all: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Asking {
    /// The request for the question that `question` makes of the selectors.
    pub(crate) fn request(self, question: impl FnOnce(String) -> Question) -> Request {
        Request {
            path: self.path,
            offset: self.offset,
            max_tokens: (!self.all).then_some(self.max_tokens),
            format: format(self.json),
            ..Request::new(question(self.selectors.join(",")))
        }
    }
}

pub(crate) fn format(json: bool) -> Format {
    if json { Format::Json } else { Format::Text }
}
