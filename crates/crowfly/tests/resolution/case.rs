//! A case's files in a temporary folder, and what crowfly says of them.

use std::collections::BTreeMap;
use std::fs;
use std::sync::Arc;

use crowfly_index::{Options, Snapshot};
use crowfly_query::{Format, Question, Request, Workspace};
use serde_json::Value;
use tempfile::TempDir;

use crate::common::{items, sections, site};

pub(crate) struct Case<'a> {
    /// Each path with its text.
    pub(crate) files: Vec<(&'a str, String)>,
    pub(crate) expectations: Vec<String>,
    /// The symbols in `export`, by site.
    pub(crate) definitions: BTreeMap<String, Value>,
    /// The references in `export`, in its order.
    pub(crate) references: Vec<Value>,
    pub(crate) snapshot: Arc<Snapshot>,
    workspace: Workspace,
    _root: TempDir,
}

impl<'a> Case<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        let mut files = sections(text);
        let (_, expectations) =
            files.pop_if(|(name, _)| *name == "expect").expect("a case ends with its expectations");
        let root = TempDir::new().unwrap();
        for (path, text) in &files {
            let path = root.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let mut workspace = Workspace::new(Some(root.path().to_owned()), Options::default());
        let mut export = Vec::new();
        workspace.export(&mut export).unwrap();
        let lines = serde_json::Deserializer::from_slice(&export).into_iter::<Value>().map(Result::unwrap);
        let (references, definitions): (Vec<_>, Vec<_>) = lines.partition(|it| it["type"] == "reference");
        Self {
            files,
            expectations: expectations.lines().filter(|it| !it.trim().is_empty()).map(Into::into).collect(),
            definitions: definitions.into_iter().map(|it| (site(&it), it)).collect(),
            references,
            snapshot: workspace.refresh(None).unwrap(),
            workspace,
            _root: root,
        }
    }

    /// What `export` says of the reference at `path:line:column`.
    pub(crate) fn reference(&self, at: &str) -> Option<&Value> {
        self.references.iter().find(|it| site(it) == at)
    }

    /// Everything that `symbol` says of the symbols that the selectors match.
    pub(crate) fn symbols(&mut self, selectors: &str) -> Vec<Value> {
        let question = Question::Symbol { symbol: selectors.to_owned(), role: None };
        let request = Request { max_tokens: None, format: Format::Json, ..Request::new(question) };
        let answer = self.workspace.ask(&request).unwrap();
        assert_eq!(answer.caveats.text(), "");
        items(&serde_json::from_str::<Value>(answer.page.text()).unwrap()["symbols"]).to_vec()
    }
}
