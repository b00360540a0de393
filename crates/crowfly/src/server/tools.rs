//! What the model is told of the server and its tools. Every byte is paid for in every session.

use anyhow::{Context, Result, ensure};
use crowfly_query::{
    Cancellation, DEFAULT_TOKENS, Direction, EXPLORE_TOKENS, Question, RENAME_TOKENS, Rename, Request, Shown,
    Workspace,
};
use rmcp::model::{JsonObject, MetaObject, ToolAnnotations};
use serde_json::{Value, json};

use super::arguments::Arguments;

pub(crate) const QUERY_SYMBOL: &str = "query_symbol";
pub(crate) const GRAPH_CALLERS: &str = "graph_callers";
pub(crate) const EXPLORE_CODE: &str = "explore_code";
pub(crate) const CHANGE_IMPACT: &str = "change_impact";
const RENAME_SYMBOL: &str = "rename_symbol";

/// Some clients show only the first 250 characters, so the first paragraph stands alone.
const INSTRUCTIONS: &str = "\
Before grep or reading files: query_symbol finds where a name is defined and used, explore_code how something works, \
graph_callers calls and flows, change_impact what your edit breaks. Resolved by imports and types. Always current.

query_symbol accounts for every whole-word hit of the name, in queries, SQL and templates too, so grep for it only \
in what it lists as not searched. Exact references are proven; possible ones and mentions may be uses too. Source in \
an answer is verbatim, except where it has … or [hidden]: edit from it without reading the file. Any name or \
path:line in an answer works as symbol. To change a signature or a type, edit the one declaration, then \
change_impact lists each place left to edit, and says when none is. Use grep for free text, ignored files and names \
built at run time.";

const RENAMING: &str = "\n\n\
To rename, start with rename_symbol and write=true. It edits what is proven, checks the result and lists the rest, \
which a second call can include. It needs no search before and no diff after.";

pub(super) struct Tool {
    pub(super) name: &'static str,
    description: &'static str,
    /// Whether clients should load it before the model asks for it.
    always_load: bool,
    required: &'static [&'static str],
    /// The parameters that it has besides those of every tool.
    parameters: fn() -> Value,
    action: Action,
}

enum Action {
    Ask(fn(&Arguments<'_>) -> Result<Question>),
    Rename,
}

pub(super) const TOOLS: [Tool; 5] = [
    Tool {
        name: QUERY_SYMBOL,
        description: "Find references, usages and the definition of a function, class, field or variable: its source, \
            subtypes, overrides and its uses with line and enclosing function. A file gives its outline and importers. \
            Prefer to grep for any identifier, and before a rename or type change. Example: symbol=\"Order.amount\". \
            Then graph_callers for call chains.",
        always_load: true,
        required: &["symbol"],
        parameters: || {
            json!({
                "symbol": {"type": "string", "description": "name, Class.name, path:name, path:line or path, a library's too; commas for several"},
                "role": {"type": "string", "enum": Shown::all().map(Shown::label).collect::<Vec<_>>()},
            })
        },
        action: Action::Ask(|arguments| {
            let role = arguments.text("role")?.filter(|role| !matches!(role.as_str(), "all" | "any"));
            Ok(Question::Symbol {
                symbol: arguments.selector()?,
                role: role.map(|role| role.parse()).transpose()?,
            })
        }),
    },
    Tool {
        name: GRAPH_CALLERS,
        description: "Call graph, call hierarchy: who calls a function and what it calls, through overrides, HTTP, \
            RPC and events. flow=true traces a handler, a URL or a click down to the SQL. Prefer to grep and reading \
            files. Example: symbol=\"POST /orders\", flow=true.",
        always_load: false,
        required: &[],
        parameters: || {
            json!({
                "symbol": {"type": "string", "description": "As in query_symbol; or give file and line"},
                "file": {"type": "string"},
                "line": {"type": "integer"},
                "to": {"type": "string", "description": "Give the call paths from symbol to this one"},
                "flow": {"type": "boolean", "description": "All that happens from symbol on, with source"},
                "depth": {"type": "integer", "default": 1},
                "direction": {"type": "string", "enum": Direction::ALL.map(Direction::label)},
            })
        },
        action: Action::Ask(|arguments| {
            if let Some(to) = arguments.text("to")? {
                let symbol = arguments.text("from")?.map_or_else(|| arguments.selector(), Ok)?;
                return Ok(Question::Paths { symbol, to });
            }
            if arguments.flag("flow")? {
                return Ok(Question::flow(arguments.selector()?));
            }
            Ok(Question::Callers {
                symbol: arguments.selector()?,
                depth: arguments.number("depth")?.unwrap_or(1),
                direction: arguments.text("direction")?.map(|it| it.parse()).transpose()?.unwrap_or_default(),
            })
        }),
    },
    Tool {
        name: EXPLORE_CODE,
        description: "Search code by its words: how does X work, where is Y handled, where does this error come from. \
            Use the words that the code would use, and add likely synonyms. Gives the best symbols as source, or if \
            unsure many in a line each, by flow. Prefer to grep when you have no exact name. Example: \
            query=\"refund round cents\". Then graph_callers with flow.",
        always_load: true,
        required: &[],
        parameters: || {
            json!({
                "query": {"type": "string", "description": "Words, names, an error message or GET /a/url; none for a project map"},
                "max_tokens": {"type": "integer", "default": EXPLORE_TOKENS},
            })
        },
        action: Action::Ask(|arguments| {
            let query =
                arguments.text("query")?.or(arguments.text("question")?).or(arguments.text("symbol")?);
            Ok(Question::Explore { query: query.unwrap_or_default() })
        }),
    },
    Tool {
        name: CHANGE_IMPACT,
        description: "Impact, blast radius of the git diff, as a compiler's errors: calls and implementations left to \
            edit after a changed signature or type, dangling uses, and the tests to run. Prefer to grep after editing \
            and in review. Example: base=\"main\".",
        always_load: false,
        required: &[],
        parameters: || json!({"base": {"type": "string", "description": "Branch or commit; none for uncommitted work"}}),
        action: Action::Ask(|arguments| {
            Ok(Question::Impact { base: arguments.text("base")?, only_tests: false })
        }),
    },
    Tool {
        name: RENAME_SYMBOL,
        description: "Rename a symbol with its overrides, accessors and every proven use, checked. Lists what it \
            could not decide. Prefer to search and replace. Example: symbol=\"Order.amount\", to=\"total\", write=true.",
        always_load: false,
        required: &["symbol", "to"],
        parameters: || {
            json!({
                "symbol": {"type": "string"},
                "to": {"type": "string"},
                "write": {"type": "boolean"},
                "include": {"type": "string", "description": "Undecided groups or places to edit too"},
                "max_tokens": {"type": "integer", "default": RENAME_TOKENS},
            })
        },
        action: Action::Rename,
    },
];

/// The instructions for a server with these tools.
pub(super) fn instructions(tools: &[rmcp::model::Tool]) -> String {
    let renaming = if tools.iter().any(|it| it.name == RENAME_SYMBOL) { RENAMING } else { "" };
    [INSTRUCTIONS, renaming].concat()
}

impl Tool {
    pub(super) fn writes(&self) -> bool {
        matches!(self.action, Action::Rename)
    }

    pub(super) fn describe(&self, deferred: bool) -> rmcp::model::Tool {
        let mut properties = object((self.parameters)());
        let shared = object(json!({
            "path": {"type": "string", "description": "Only this folder or glob"},
            "offset": {"type": "integer"},
            "max_tokens": {"type": "integer", "default": DEFAULT_TOKENS},
            "root": {"type": "string", "description": "Another git worktree or project"},
        }));
        // A rename of some files only would break the others.
        let shared = shared.into_iter().filter(|(name, _)| !self.writes() || name != "path");
        shared.for_each(|(name, schema)| _ = properties.entry(name).or_insert(schema));
        let mut schema = object(json!({"type": "object", "properties": properties}));
        if !self.required.is_empty() {
            schema.insert("required".to_owned(), self.required.into());
        }
        let tool = rmcp::model::Tool::new(self.name, self.description, schema)
            .with_annotations(ToolAnnotations::new().read_only(!self.writes()));
        if self.always_load && !deferred {
            return tool.with_meta(MetaObject(object(json!({"anthropic/alwaysLoad": true}))));
        }
        tool
    }

    pub(super) fn job(&self, arguments: &Arguments<'_>) -> Result<Job> {
        let (path, root) = (arguments.text("path")?, arguments.text("root")?);
        let offset = arguments.number("offset")?.unwrap_or(0) as usize;
        let max_tokens = arguments.number("max_tokens")?.map(|tokens| tokens as usize);
        if let Action::Ask(question) = self.action {
            let request = Request::new(question(arguments)?);
            let max_tokens = max_tokens.or(request.max_tokens);
            return Ok(Job::Ask(Request { path, root, offset, max_tokens, ..request }));
        }
        ensure!(
            path.is_none(),
            "a rename covers the whole project. Leave path out, or give symbol as path:name"
        );
        let to = arguments.text("to")?.or(arguments.text("new_name")?);
        let mut rename = Rename::new(arguments.selector()?, to.context("to is missing. Give the new name")?);
        rename.write = arguments.flag("write")?;
        rename.include = Vec::from_iter(arguments.text("include")?);
        (rename.root, rename.offset, rename.max_tokens) = (root, offset, max_tokens.or(rename.max_tokens));
        Ok(Job::Rename(rename))
    }
}

fn object(value: Value) -> JsonObject {
    if let Value::Object(object) = value { object } else { JsonObject::new() }
}

/// What a call of a tool asks for.
pub(super) enum Job {
    Ask(Request),
    Rename(Rename),
}

impl Job {
    /// The text of its answer.
    pub(super) fn run(self, workspace: &Workspace, cancellation: &Cancellation) -> Result<String> {
        let answer = match self {
            Self::Ask(request) => workspace.ask_until(&request, cancellation),
            Self::Rename(rename) => workspace.rename_until(&rename, cancellation),
        };
        Ok(answer?.page.text().to_owned())
    }
}
