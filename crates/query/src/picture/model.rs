//! What a picture consists of.

use std::path::PathBuf;

use super::{Action, Address, Key};

/// One answer.
#[derive(Debug)]
pub struct Picture {
    /// Where it is. A search that has one meaning is at the address of that meaning.
    pub address: Address,
    /// The folder that its places are relative to.
    pub root: PathBuf,
    /// The folders above its subject, outermost first.
    pub trail: Vec<Choice>,
    /// Its subject.
    pub title: String,
    /// What it shows, or why it shows nothing and what to do then.
    pub summary: Vec<String>,
    /// What can be done in it, where there is a server.
    pub hint: &'static str,
    /// A selector for its subject, if paths can start there.
    pub start: Option<String>,
    /// The boxes.
    pub nodes: Vec<Node>,
    /// The arrows.
    pub edges: Vec<Edge>,
    /// Whether its arrows must run from left to right.
    pub runs_across: bool,
    /// What stands in place of boxes, such as the results of a search.
    pub lists: Vec<Section>,
    /// About what is selected.
    pub panel: Option<Panel>,
    /// What it leaves out, or may have missed.
    pub caveats: Vec<String>,
}

/// Words that can be clicked.
#[derive(Clone, Debug)]
pub struct Choice {
    /// The words.
    pub text: String,
    /// What the click does.
    pub action: Action,
}

/// A box.
#[derive(Clone, Debug)]
pub struct Node {
    /// Its own in the picture.
    pub key: Key,
    /// What it stands for.
    pub look: Look,
    /// Its first line.
    pub title: String,
    /// Its second line, which may be empty.
    pub detail: String,
    /// All that tells it from the others, for those who cannot see it or want more.
    pub description: String,
    /// A word or number on its edge.
    pub badge: Option<String>,
    /// What a click on it does.
    pub action: Option<Action>,
    /// Where the picture can grow from it.
    pub handle: Option<Handle>,
    /// Whether the panel is about it.
    pub is_selected: bool,
}

/// What a box stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    /// A folder with its own manifest or entry point.
    Service,
    /// Any other folder.
    Folder,
    /// A file, or the code at its top level.
    File,
    /// A symbol.
    Symbol,
    /// The symbol that the picture is about.
    Subject,
    /// A test, or a file of them.
    Test,
    /// A route, or a message that leaves the workspace.
    Message,
    /// A table, or the database.
    Table,
    /// What the diff has edited.
    Changed,
    /// What it has added.
    Added,
    /// What it has removed.
    Removed,
    /// What it has broken, or may have.
    Broken,
    /// Several things that are not drawn.
    Fold,
    /// A remark where boxes would be.
    Remark,
}

/// A button on a box that shows or hides its callers or callees.
#[derive(Clone, Debug)]
pub struct Handle {
    /// Which of the two.
    pub side: Side,
    /// Whether they are shown.
    pub is_open: bool,
    /// What a click does, in words.
    pub description: String,
    /// The same.
    pub action: Action,
}

/// One side of a symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// What leads to it.
    Callers,
    /// What it leads to.
    Callees,
}

/// An arrow.
#[derive(Clone, Debug, Default)]
pub struct Edge {
    /// The position of the box that it leaves.
    pub from: usize,
    /// The position of the box that it points at.
    pub to: usize,
    /// It may be empty.
    pub label: String,
    /// All that it says, in a sentence.
    pub description: String,
    /// How many places it stands for.
    pub weight: usize,
    /// Whether none of them is proven.
    pub is_possible: bool,
    /// Whether it is a request, an event or their like.
    pub is_link: bool,
    /// Whether it is the fault that the picture is to show: it closes a cycle, or it dangles.
    pub is_alarming: bool,
    /// Whether it runs against the others.
    pub is_backward: bool,
    /// Whether it only ties a fold or a remark to its box.
    pub is_tether: bool,
    /// What a click on it does.
    pub action: Option<Action>,
    /// Whether the panel is about it.
    pub is_selected: bool,
}

/// The details of a box, an arrow or the whole picture.
#[derive(Debug, Default)]
pub struct Panel {
    /// What its subject is: `method`, `folder`.
    pub kind: String,
    /// Its subject.
    pub title: String,
    /// Where that is.
    pub place: Option<Place>,
    /// Sentences about it.
    pub remarks: Vec<String>,
    /// Other pictures of it.
    pub choices: Vec<Choice>,
    /// Its source.
    pub excerpts: Vec<Excerpt>,
    /// Lists about it.
    pub sections: Vec<Section>,
}

/// A place that an editor can open.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// Relative to the root.
    pub path: String,
    /// From 1.
    pub line: u32,
    /// From 1.
    pub column: u32,
}

/// Lines of one file.
#[derive(Debug)]
pub struct Excerpt {
    /// None if the file is gone.
    pub path: Option<String>,
    /// Not always in a row.
    pub lines: Vec<Line>,
    /// How many more the symbol has.
    pub left_out: usize,
}

/// A line of source, without its secrets.
#[derive(Debug)]
pub struct Line {
    /// From 1.
    pub number: u32,
    /// With its indentation.
    pub text: String,
    /// How it stands out.
    pub kind: LineKind,
}

/// How a line stands out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    /// It does not.
    Plain,
    /// It is a comment.
    Comment,
    /// An arrow of the picture starts there.
    Marked,
    /// The diff has added it.
    Added,
    /// The diff has removed it. Its number is the one that it had.
    Removed,
}

/// A list.
#[derive(Debug)]
pub struct Section {
    /// What it lists.
    pub heading: String,
    /// How many items there are.
    pub total: usize,
    /// The first of them.
    pub rows: Vec<Row>,
}

/// An item of a list.
#[derive(Debug, Default)]
pub struct Row {
    /// Its name.
    pub text: String,
    /// What a click on that does.
    pub action: Option<Action>,
    /// A few words beside it.
    pub tag: String,
    /// Whether it is not proven.
    pub is_possible: bool,
    /// Where it is.
    pub place: Option<Place>,
    /// The line there, or more words.
    pub source: String,
}

impl Picture {
    pub(super) fn new(address: &Address, title: impl Into<String>) -> Self {
        Self {
            address: address.clone(),
            root: PathBuf::new(),
            trail: Vec::new(),
            title: title.into(),
            summary: Vec::new(),
            hint: "",
            start: None,
            nodes: Vec::new(),
            edges: Vec::new(),
            runs_across: false,
            lists: Vec::new(),
            panel: None,
            caveats: Vec::new(),
        }
    }
}

impl Node {
    /// One that a click selects.
    pub(super) fn new(key: Key, look: Look, title: impl Into<String>, detail: impl Into<String>) -> Self {
        let (title, detail) = (title.into(), detail.into());
        let description = if detail.is_empty() { title.clone() } else { format!("{title}, {detail}") };
        let action = Some(Action::Select(Some(key)));
        Self { key, look, title, detail, description, badge: None, action, handle: None, is_selected: false }
    }
}

impl Panel {
    pub(super) fn new(kind: &str, title: impl Into<String>) -> Self {
        Self { kind: kind.to_owned(), title: title.into(), ..Self::default() }
    }
}

impl Section {
    /// With as many rows as the address asks for. None without items.
    pub(super) fn of<T>(
        address: &Address,
        heading: impl Into<String>,
        items: impl IntoIterator<Item = T>,
        row: impl FnMut(T) -> Row,
    ) -> Option<Self> {
        let mut items = items.into_iter();
        let rows = Vec::from_iter(items.by_ref().take(address.rows()).map(row));
        (!rows.is_empty()).then(|| Self { heading: heading.into(), total: rows.len() + items.count(), rows })
    }
}

impl From<crowfly_analysis::Place<'_>> for Place {
    fn from(place: crowfly_analysis::Place<'_>) -> Self {
        Self { path: place.path.to_owned(), line: place.line, column: place.column }
    }
}
