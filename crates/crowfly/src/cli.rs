//! The commands and their options.

use std::path::PathBuf;

use clap::{
    Arg, ArgAction, Args, CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum, value_parser,
};
use crowfly_query::{Diagram, Direction, Format, Question, Request, Shown};

use crate::agents::SetupOptions;
use crate::audit::AuditOptions;
use crate::gateway::GatewayOptions;
use crate::rename::RenameOptions;
use crate::stats::StatsOptions;
use crate::trial::TrialOptions;
use crate::view::ViewOptions;

const EXAMPLES: &str = "\
Examples:
  crowfly symbol Order.amount           its definition and every use
  crowfly symbol src/orders.py          the file's outline and importers
  crowfly callers checkout --depth 2    who calls it, and who calls them
  crowfly explore how totals are taxed  the code that matters, from words
  crowfly impact                        what the uncommitted change breaks
  crowfly rename Order.amount total     what renaming would edit; --write does it
  crowfly view checkout                 its callers and callees, in a browser
  crowfly setup                         give your agents the same, over MCP

Exit codes: 0 found, 1 nothing found, 2 error.";

/// A code graph for coding agents: who uses a symbol, how the code works and what a change breaks.
#[derive(Parser)]
#[command(name = "crowfly", version, after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// Each `--root`, before the command or after it.
    #[arg(skip)]
    pub(crate) roots: Vec<PathBuf>,
    #[command(subcommand)]
    pub(crate) command: Command,
}

impl Arguments {
    /// Every command with its options. Of a global option, clap would keep one level's values only.
    pub(crate) fn grammar() -> clap::Command {
        fn with_root(command: clap::Command) -> clap::Command {
            let help = "The project's folder. Repeat it to ask about several as one graph [default: the git worktree or project around the working folder]";
            let root = Arg::new("root").long("root").value_name("DIR").help(help).action(ArgAction::Append);
            command.arg(root.value_parser(value_parser!(PathBuf))).mut_subcommands(with_root)
        }
        with_root(Self::command())
    }

    /// Exits with a message if they are wrong.
    pub(crate) fn of_process() -> Self {
        let matches = Self::grammar().get_matches();
        let levels = std::iter::successors(Some(&matches), |level| Some(level.subcommand()?.1));
        let roots = levels.flat_map(|level| level.get_many("root").into_iter().flatten()).cloned().collect();
        Self { roots, ..Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()) }
    }
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Show a symbol's definition and every use, or a file's outline and importers
    Symbol {
        #[command(flatten)]
        selectors: Selectors,
        /// Only this: call, read, write, import, type, inherit, possible, mention or definition
        #[arg(long)]
        role: Option<Shown>,
        #[command(flatten)]
        asking: Asking,
    },
    /// Show what calls a function, and what it calls
    Callers {
        #[command(flatten)]
        selectors: Selectors,
        /// Show the shortest call paths to this instead
        #[arg(long, value_name = "SELECTOR", conflicts_with_all = ["depth", "direction"])]
        to: Option<String>,
        /// Show what happens from here on, down to the SQL, the outgoing request or the event
        #[arg(long, conflicts_with_all = ["depth", "direction", "format"])]
        flow: bool,
        /// Draw the calls as a diagram
        #[arg(long, value_enum, conflicts_with = "json")]
        format: Option<CallersFormat>,
        /// How many calls away to go
        #[arg(long, default_value_t = 1, value_name = "N")]
        depth: u32,
        /// Which way to go: callers, callees or both
        #[arg(long, default_value = "both")]
        direction: Direction,
        #[command(flatten)]
        asking: Asking,
    },
    /// Find the code that some words are about; without any, show a map of the project
    Explore {
        /// A sentence, names, an error message or a URL path, in any mix
        query: Vec<String>,
        #[command(flatten)]
        asking: Asking,
    },
    /// Show what the uncommitted change affects, what it leaves dangling, and which tests reach it
    Impact {
        /// Compare with the merge base of HEAD and this revision, not with HEAD
        #[arg(long, value_name = "REVISION")]
        base: Option<String>,
        /// The same as --base
        #[arg(conflicts_with = "base")]
        revision: Option<String>,
        /// Print only the paths of all the tests, one a line
        #[arg(long, conflicts_with_all = ["json", "max_tokens", "offset"])]
        tests: bool,
        #[command(flatten)]
        asking: Asking,
    },
    /// Rename a symbol with its overrides, its accessors and every proven use
    Rename(RenameOptions),
    /// Show the graph in a browser: the project, a symbol, a flow or the change
    View(ViewOptions),
    /// List the symbols that nothing uses or mentions
    Unused {
        #[command(flatten)]
        asking: Asking,
    },
    /// Register crowfly with your agent clients, with its skill and hooks
    Setup(SetupOptions),
    /// Check the index and each client's registration, and say how to mend what is wrong
    Doctor {
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Show where your agent's calls, tokens and time went, from Claude Code's and Codex's transcripts
    Stats(StatsOptions),
    /// Show what your clients' MCP servers cost in tokens, or lint one server
    Audit(AuditOptions),
    /// Serve many MCP servers behind three small tools, with results cut to a limit
    Gateway(GatewayOptions),
    /// Run tasks in Claude Code with the graph and without it, and compare. This spends money, so it asks first
    Trial(TrialOptions),
    /// Answer one of Claude Code's hook events, read from standard input. `setup` installs this
    Hook {
        /// A usage error would exit with 2, which blocks the agent.
        #[arg(hide = true, allow_hyphen_values = true, trailing_var_arg = true)]
        ignored: Vec<std::ffi::OsString>,
    },
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Answer an agent over MCP. Repeat --root to serve several projects as one graph
    Serve {
        /// Let the client load every tool on demand, query_symbol too
        #[arg(long)]
        deferred: bool,
        /// Speak Streamable HTTP at this port or HOST:PORT, not standard input and output. Beyond loopback
        /// it needs a bearer token in CROWFLY_HTTP_TOKEN
        #[arg(long, value_name = "ADDR", num_args = 0..=1, default_missing_value = "7345")]
        http: Option<String>,
        /// Leave out rename_symbol, the one tool that writes. Over HTTP this is the default
        #[arg(long)]
        read_only: bool,
        /// Let a call's root name any project. For clients that do not say which one is open
        #[arg(long, conflicts_with = "http")]
        any_root: bool,
        /// Offer rename_symbol over HTTP too
        #[arg(long, conflicts_with = "read_only")]
        allow_write: bool,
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
        /// Write to this file, not to standard output
        #[arg(long, short, value_name = "FILE")]
        output: Option<PathBuf>,
        /// In JSON lines, list every candidate of a possible reference, not just the nearest 64
        #[arg(long)]
        all: bool,
    },
    /// Show how crowfly reached an answer
    #[command(subcommand)]
    Debug(DebugCommand),
}

#[derive(Subcommand)]
pub(crate) enum DebugCommand {
    /// Show each step by which one reference was resolved, and the evidence for it
    Resolve {
        /// Any character of the name. Lines and columns count from 1
        #[arg(value_name = "PATH:LINE:COLUMN")]
        place: String,
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum ExportFormat {
    /// One JSON object a line
    Jsonl,
    /// A database with the tables symbols, refs and calls
    Sqlite,
    /// A SCIP index of the proven references
    Scip,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum CallersFormat {
    /// A Mermaid flowchart
    Mermaid,
    /// A Graphviz graph
    Dot,
}

impl From<CallersFormat> for Format {
    fn from(format: CallersFormat) -> Self {
        Self::Diagram(match format {
            CallersFormat::Mermaid => Diagram::Mermaid,
            CallersFormat::Dot => Diagram::Dot,
        })
    }
}

#[derive(Args)]
pub(crate) struct Selectors {
    /// name, Owner.name, path:name, path:line, path or 'GET /orders/7'
    #[arg(required = true, value_name = "SELECTOR")]
    selectors: Vec<String>,
}

impl Selectors {
    pub(crate) fn joined(&self) -> String {
        self.selectors.join(",")
    }
}

/// What the questions have in common.
#[derive(Args)]
pub(crate) struct Asking {
    /// Only this file, folder or glob
    #[arg(long)]
    path: Option<String>,
    #[command(flatten)]
    paging: Paging,
}

/// How much of an answer is printed, and in what form.
#[derive(Args)]
pub(crate) struct Paging {
    /// Skip this many items, to get the next page
    #[arg(long, default_value_t = 0, value_name = "N")]
    pub(crate) offset: usize,
    /// The answer's budget, from 300 to 9000 [default: 2000, for explore and rename 4000]
    #[arg(long, value_name = "N")]
    max_tokens: Option<usize>,
    /// Print everything, without a budget
    #[arg(long, conflicts_with = "max_tokens")]
    all: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Paging {
    pub(crate) fn max_tokens(&self, default: usize) -> Option<usize> {
        (!self.all).then(|| self.max_tokens.unwrap_or(default))
    }

    pub(crate) fn format(&self) -> Format {
        format(self.json)
    }
}

impl Asking {
    pub(crate) fn request(self, question: Question) -> Request {
        Request {
            path: self.path,
            offset: self.paging.offset,
            max_tokens: self.paging.max_tokens(question.default_tokens()),
            format: self.paging.format(),
            ..Request::new(question)
        }
    }
}

pub(crate) fn format(json: bool) -> Format {
    if json { Format::Json } else { Format::Text }
}
