//! All that `crowfly-query` exports.

use std::fmt::{Debug, Display};
use std::io::{self, Write};
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::{Arc, mpsc};

use crowfly_facts::Role;
use crowfly_index::{Listener, Options, Progress, RevisionError, Snapshot};
use crowfly_query::{
    Answer, Archive, Cancellation, DEFAULT_TOKENS, Diagram, Direction, EXPLORE_TOKENS, Error, Format,
    MAX_DEPTH, MAX_TOKENS, MIN_TOKENS, Page, Question, Request, Shown, Style, Workspace,
};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{implements, project};

fn workspace(root: &TempDir) -> Workspace {
    Workspace::new(Some(root.path().to_owned()), Options::default())
}

fn symbol(name: &str) -> Request {
    Request::new(Question::Symbol { symbol: name.to_owned(), role: None })
}

#[test]
fn types_keep_their_traits_and_constants_their_values() {
    implements!(Request: Clone + Debug + Eq + Display + Send + Sync);
    implements!(Question: Clone + Debug + Eq + Send + Sync);
    implements!(Format: Copy + Debug + Eq);
    implements!(Diagram: Copy + Debug + Eq);
    implements!(Archive: Copy + Debug + Eq);
    implements!(Style: Copy + Debug + Eq);
    implements!(Shown: Copy + Debug + Eq + FromStr<Err = Error>);
    implements!(Direction: Copy + Debug + Default + Eq + FromStr<Err = Error>);
    implements!(Answer: Debug + Send + Sync);
    implements!(Page: Clone + Debug + Default + Send + Sync);
    implements!(Workspace: Send);
    implements!(Error: std::error::Error + Send + Sync + 'static);
    implements!(Error: From<io::Error> + From<crowfly_index::Error> + From<RevisionError>);

    let budgets: [usize; 4] = [MIN_TOKENS, DEFAULT_TOKENS, EXPLORE_TOKENS, MAX_TOKENS];
    assert_eq!((budgets, MAX_DEPTH), ([300, 2000, 4000, 9000], 10_u32));
}

#[test]
fn each_question_is_answered() {
    let root = project();
    let mut workspace = workspace(&root);
    let questions = [
        Question::Symbol { symbol: "Square.area".to_owned(), role: Some(Shown::Role(Role::Call)) },
        Question::Callers { symbol: "measure".to_owned(), depth: 2_u32, direction: Direction::Callers },
        Question::Paths { symbol: "report".to_owned(), to: "Square.area".to_owned() },
        Question::Explore { query: "explain failures".to_owned() },
        Question::Impact { base: Some("main".to_owned()), only_tests: false },
        Question::Unused,
    ];
    for question in questions {
        let (tool, tokens, expected) = match &question {
            Question::Symbol { symbol: _, role: _ } => ("query_symbol", DEFAULT_TOKENS, "tile.area()"),
            Question::Callers { symbol: _, depth: _, direction: _ } => {
                ("graph_callers", DEFAULT_TOKENS, "report")
            }
            Question::Paths { symbol: _, to: _ } => ("graph_callers", DEFAULT_TOKENS, "measure"),
            Question::Explore { query: _ } => ("explore_code", EXPLORE_TOKENS, "def explain"),
            Question::Impact { base: _, only_tests: _ } => {
                ("change_impact", DEFAULT_TOKENS, "not in a git repository")
            }
            Question::Unused => ("unused", DEFAULT_TOKENS, "report"),
        };
        assert_eq!((question.tool(), question.default_tokens()), (tool, tokens));
        let request = Request {
            question: question.clone(),
            path: None::<String>,
            root: None::<String>,
            offset: 0_usize,
            max_tokens: Some(tokens),
            format: Format::Text,
        };
        assert_eq!(request, Request::new(question));
        let text = match workspace.ask(&request) {
            Ok(Answer { page, found, caveats }) => {
                assert!(found && caveats.text().is_empty());
                page.text().to_owned()
            }
            Err(error) => error.to_string(),
        };
        assert!(text.contains(expected), "{request}: {text}");
    }
    assert!(!workspace.ask(&symbol("Nowhere")).unwrap().found);
    assert_eq!(Request { offset: 3, ..symbol("a") }.to_string(), r#"query_symbol(symbol="a", offset=3)"#);
}

#[test]
fn each_format_is_written() {
    let root = project();
    let mut workspace = workspace(&root);
    let question = Question::Callers { symbol: "measure".to_owned(), depth: 1, direction: Direction::Both };
    for format in
        [Format::Text, Format::Json, Format::Diagram(Diagram::Mermaid), Format::Diagram(Diagram::Dot)]
    {
        let start = match format {
            Format::Text => "function measure",
            Format::Json => "{",
            Format::Diagram(Diagram::Mermaid) => "flowchart",
            Format::Diagram(Diagram::Dot) => "digraph",
        };
        let page = workspace.ask(&Request { format, ..Request::new(question.clone()) }).unwrap().page;
        assert!(page.text().starts_with(start) && page.text().contains("report"), "{}", page.text());
    }

    let snapshot: Arc<Snapshot> = workspace.refresh(None::<&str>).unwrap();
    for archive in [Archive::Sqlite, Archive::Scip] {
        let mark = match archive {
            Archive::Sqlite => "SQLite format 3",
            Archive::Scip => "Square#area().",
        };
        let mut bytes = Vec::new();
        let written: Result<(), Error> = archive.write(&snapshot, &mut bytes as &mut (dyn Write + Send));
        written.unwrap();
        assert!(String::from_utf8_lossy(&bytes).contains(mark), "{archive:?}");
    }

    let mut lines = Vec::new();
    workspace.export(&mut lines as &mut (dyn Write + Send)).unwrap();
    assert!(String::from_utf8(lines).unwrap().contains(r#""qualified_name":"shapes.Square.area""#));
}

#[test]
fn a_workspace_serves_and_watches_its_roots() {
    let (root, other) = (project(), project());
    std::fs::write(other.path().join("more.py"), "def elsewhere(): pass\n").unwrap();
    let mut workspace = workspace(&root);
    let (sender, receiver) = mpsc::channel::<Progress>();
    workspace.on_progress(move |progress| sender.send(progress).unwrap());
    let listener: Listener = Arc::new(|| {});
    workspace.watch(listener);
    assert!(workspace.is_watched());

    let status: Page = workspace.status(Format::Json).unwrap();
    assert_eq!(serde_json::from_str::<Value>(status.text()).unwrap()["files"]["python"], 2);
    assert!(receiver.try_iter().any(|progress| progress.done > 0));
    let hint: Option<Page> = workspace.hint("area").unwrap();
    assert!(hint.unwrap().text().contains("Square.area"));
    let caught_up: Result<(), Error> = workspace.catch_up();
    caught_up.unwrap();

    let request = Request { root: other.path().to_str().map(Into::into), ..symbol("elsewhere") };
    assert_eq!(kind(&workspace.ask(&request).unwrap_err()), "argument");
    workspace.allow(vec![PathBuf::from(other.path())]);
    assert!(workspace.ask(&request).unwrap().found);
}

fn kind(error: &Error) -> &'static str {
    match error {
        Error::Index(_) => "index",
        Error::Revision(RevisionError::NoRepository(_)) => "no repository",
        Error::Revision(
            RevisionError::NoGit(_)
            | RevisionError::UnknownBase(_)
            | RevisionError::Unrelated(_)
            | RevisionError::Git(_),
        ) => "revision",
        Error::Argument(_) => "argument",
        Error::Unsettled => "unsettled",
        Error::Fault(_) => "fault",
        Error::Output(_) => "output",
    }
}

#[test]
fn errors_say_what_kind_they_are() {
    let _: [fn(String) -> Error; 2] = [Error::Argument, Error::Fault];

    let root = project();
    let mut absent = Workspace::new(Some(root.path().join("absent")), Options::default());
    let mut workspace = workspace(&root);
    let errors = [
        absent.ask(&symbol("area")).unwrap_err(),
        workspace.ask(&Request::new(Question::Impact { base: None, only_tests: true })).unwrap_err(),
        workspace.ask(&symbol("")).unwrap_err(),
        workspace.export(&mut [0_u8; 1].as_mut_slice()).unwrap_err(),
    ];
    assert_eq!(errors.each_ref().map(kind), ["index", "no repository", "argument", "output"]);
}

#[test]
fn choices_are_read_from_their_labels() {
    let label = |shown| match shown {
        Shown::Role(Role::Call) => "call",
        Shown::Role(Role::Read) => "read",
        Shown::Role(Role::Write) => "write",
        Shown::Role(Role::Import) => "import",
        Shown::Role(Role::Type) => "type",
        Shown::Role(Role::Inherit) => "inherit",
        Shown::Possible => "possible",
        Shown::Mention => "mention",
        Shown::Definition => "definition",
    };
    assert_eq!(Shown::all().count(), 9);
    for shown in Shown::all() {
        assert_eq!((shown.label(), label(shown).parse::<Shown>().unwrap()), (label(shown), shown));
    }

    let directions: [Direction; 3] = Direction::ALL;
    for direction in directions {
        let label = match direction {
            Direction::Callers => "callers",
            Direction::Callees => "callees",
            Direction::Both => "both",
        };
        assert_eq!((direction.label(), label.parse::<Direction>().unwrap()), (label, direction));
    }
    assert_eq!(Direction::default(), Direction::Both);
    assert_eq!(kind(&"sideways".parse::<Direction>().unwrap_err()), "argument");
}

#[test]
fn a_page_is_made_of_styled_pieces() {
    let answer = Answer { page: Page::of_line(12), found: true, caveats: Page::of_json(&json!({"a": 1})) };
    assert_eq!((answer.page.text(), answer.caveats.text()), ("12\n", "{\"a\":1}\n"));

    let root = project();
    let page = workspace(&root).ask(&symbol("measure")).unwrap().page;
    assert_eq!(page.pieces().map(|(_, text): (Style, &str)| text).collect::<String>(), page.text());
    let is_path = |&(style, _): &(Style, &str)| match style {
        Style::Path => true,
        Style::Plain | Style::Heading | Style::Number | Style::Name | Style::Note => false,
    };
    assert!(page.pieces().find(is_path).unwrap().1.starts_with("main.py"));
}

#[test]
fn a_cancelled_question_is_an_error_and_costs_no_other() {
    let root = TempDir::new().unwrap();
    std::fs::write(root.path().join("a.py"), "def target(): ...\ntarget()\n").unwrap();
    let (workspace, cancelled) = (workspace(&root), Cancellation::default());
    cancelled.cancel();
    std::thread::scope(|scope| {
        let asked = scope.spawn(|| workspace.ask_until(&symbol("target"), &Cancellation::default()));
        let error = workspace.ask_until(&symbol("target"), &cancelled).unwrap_err();
        assert!(error.to_string().contains("cancelled"), "{error}");
        assert!(asked.join().unwrap().unwrap().page.text().contains("1 reference"));
    });
}
