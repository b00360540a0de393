//! The trees that one process answers for.

use std::collections::hash_map::{Entry, HashMap};
use std::io::Write;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crowfly_analysis::View;
use crowfly_index::{Index, Listener, Options, Progress, Snapshot, find_root, same_repository};

use crate::inquiry::Inquiry;
use crate::notation::{DefaultNotation, Notation};
use crate::{
    Answer, Error, Format, Page, Question, Rename, Request, explain, export, inquiry, rename, status, symbol,
};

/// How often an answer is begun again because a file changed under it.
const ATTEMPTS: usize = 8;

/// Answers questions about some roots, each time from an index that has just been brought up to date.
pub struct Workspace {
    root: Option<PathBuf>,
    other_roots: Vec<PathBuf>,
    /// Those of the other roots that form one graph with the default one.
    joined: Vec<PathBuf>,
    options: Options,
    indexes: HashMap<PathBuf, Index>,
    progress: Box<dyn FnMut(Progress) + Send>,
    listener: Option<Listener>,
    notation: Arc<dyn Notation>,
}

impl Workspace {
    /// Touches nothing yet. Without a root, the default one is the project around the working folder.
    pub fn new(root: Option<PathBuf>, options: Options) -> Self {
        Self {
            root,
            other_roots: Vec::new(),
            joined: Vec::new(),
            options,
            indexes: HashMap::new(),
            progress: Box::new(|_| {}),
            listener: None,
            notation: Arc::new(DefaultNotation),
        }
    }

    /// Lets requests name these roots too.
    pub fn allow(&mut self, roots: Vec<PathBuf>) {
        self.other_roots.extend(roots);
    }

    /// [Allows](Self::allow) these roots, and makes one graph of them and the default one. A package that
    /// one of them provides then resolves to its source there, and answers cover them all.
    pub fn join(&mut self, roots: Vec<PathBuf>) {
        self.joined.extend(roots.iter().cloned());
        self.allow(roots);
        self.indexes.clear();
    }

    /// Sets how answers spell the questions that they suggest.
    pub fn set_notation(&mut self, notation: impl Notation + 'static) {
        self.notation = Arc::new(notation);
    }

    /// Has `listener` told of each file that is read while an index is brought up to date.
    pub fn on_progress(&mut self, listener: impl FnMut(Progress) + Send + 'static) {
        self.progress = Box::new(listener);
    }

    /// Watches each tree from its first question on, and tells `listener` when it is time to
    /// [catch up](Self::catch_up). Answers are as fresh without this, but may take longer.
    pub fn watch(&mut self, listener: Listener) {
        self.indexes.values_mut().for_each(|index| index.watch(Arc::clone(&listener)));
        self.listener = Some(listener);
    }

    /// Whether every tree that has been asked about is being watched.
    pub fn is_watched(&self) -> bool {
        self.indexes.values().all(Index::is_watched)
    }

    /// Indexes the changes that have been noticed. A tree that can no longer be read is let go.
    pub fn catch_up(&mut self) -> Result<(), Error> {
        let mut outcome = Ok(());
        self.indexes.retain(|_, index| {
            let Err(error) = index.catch_up(&mut self.progress) else { return true };
            outcome = Err(error.into());
            false
        });
        outcome
    }

    /// Answers a question.
    pub fn ask(&mut self, request: &Request) -> Result<Answer, Error> {
        let notation = Arc::clone(&self.notation);
        self.settled(request.root.as_deref(), |snapshot| {
            inquiry::answer(&View::new(snapshot), request, &*notation)
        })
    }

    /// Renames a symbol with its family, or says what that would do. This alone changes a project's files,
    /// and only if the request says `write`. An [`Error::Argument`] is a refusal, with its reason.
    pub fn rename(&mut self, request: &Rename) -> Result<Answer, Error> {
        let notation = Arc::clone(&self.notation);
        let (answer, draft) = self.settled(request.root.as_deref(), |snapshot| {
            rename::prepare(&View::new(snapshot), request, &*notation)
        })?;
        if request.write {
            draft.write().map_err(|why| Error::Argument(format!("the rename was not written: {why}")))?;
        }
        Ok(answer)
    }

    /// At most 150 tokens on what a name is, for an agent that has searched the text for it.
    pub fn hint(&mut self, name: &str) -> Result<Option<Page>, Error> {
        let notation = Arc::clone(&self.notation);
        let request = Request::new(Question::symbol(name.to_owned(), None));
        self.settled(None, |snapshot| {
            Ok(symbol::hint(&Inquiry::new(&View::new(snapshot), &request, &*notation)?, name))
        })
    }

    /// What is indexed, and what is not and why.
    pub fn status(&mut self, format: Format) -> Result<Page, Error> {
        self.settled(None, |snapshot| Ok(status::page(snapshot, format)))
    }

    /// Each step by which the reference at `PATH:LINE:COLUMN` was resolved, with its evidence.
    pub fn explain(&mut self, place: &str, format: Format) -> Result<Page, Error> {
        self.settled(None, |snapshot| explain::page(&View::new(snapshot), place, format))
    }

    /// Writes every definition and reference, one JSON object a line.
    pub fn export(&mut self, output: &mut (dyn Write + Send)) -> Result<(), Error> {
        let mut is_written = false;
        self.settled(None, |snapshot| {
            // What is written cannot be taken back, so a change after the first line means no new attempt.
            let view = View::new(snapshot);
            if !is_written && export::load(&view) {
                is_written = true;
                export::write_jsonl(&view, output)?;
            }
            Ok(())
        })
    }

    /// Brings the index of the default root, or of another that is allowed, up to date.
    pub fn refresh(&mut self, root: Option<&str>) -> Result<Arc<Snapshot>, Error> {
        let root = self.choose_root(root)?;
        let index = match self.indexes.entry(root) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let graph = self.root.iter().chain(&self.joined).cloned().collect();
                let mut index = Index::open_with(entry.key(), &others_in(graph, entry.key()), &self.options)?;
                if let Some(listener) = &self.listener {
                    index.watch(Arc::clone(listener));
                }
                entry.insert(index)
            }
        };
        Ok(index.refresh(&mut self.progress)?)
    }

    /// Runs `work` on a fresh snapshot, again if files changed under it. A panic costs this call alone.
    fn settled<T: Send>(
        &mut self,
        root: Option<&str>,
        mut work: impl FnMut(&Snapshot) -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        for _ in 0..ATTEMPTS {
            let snapshot = self.refresh(root)?;
            // The pool's threads have the stack that deep resolution needs.
            let outcome = panic::catch_unwind(AssertUnwindSafe(|| rayon::scope(|_| work(&snapshot))));
            if !snapshot.is_outdated() {
                return outcome.unwrap_or_else(|panic| {
                    let message = panic.downcast_ref::<String>().map(String::as_str);
                    Err(Error::Fault(
                        message.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic").to_owned(),
                    ))
                });
            }
        }
        Err(Error::Unsettled)
    }

    fn choose_root(&mut self, wanted: Option<&str>) -> Result<PathBuf, Error> {
        if self.root.is_none() {
            self.root = Some(find_root(".".as_ref(), &self.options)?);
        }
        let canonical = |path: &PathBuf| dunce::canonicalize(path).unwrap_or_else(|_| path.clone());
        let served: Vec<PathBuf> = self.root.iter().chain(&self.other_roots).map(canonical).collect();
        let Some(wanted) = wanted else { return Ok(served[0].clone()) };
        // A caller often gives its working folder, which may lie below the top of its worktree.
        let folder = dunce::canonicalize(served[0].join(wanted)).unwrap_or_default();
        let is_allowed = |top: &&Path| served.iter().any(|root| root == top || same_repository(root, top));
        folder.ancestors().find(is_allowed).map(Into::into).ok_or_else(|| {
            let served: Vec<String> = served.iter().map(|root| root.display().to_string()).collect();
            Error::Argument(format!(
                "root {wanted:?} is not served. Use {}, or a git worktree of it",
                served.join(" or ")
            ))
        })
    }
}

/// The rest of a graph's roots, if `root` is one of them. Worktrees of one repository stand in for each other.
fn others_in(graph: Vec<PathBuf>, root: &Path) -> Vec<PathBuf> {
    let is_same = |left: &Path, right: &Path| {
        dunce::canonicalize(left).is_ok_and(|it| it == right) || same_repository(left, right)
    };
    let (own, rest): (Vec<PathBuf>, _) = graph.into_iter().partition(|it| is_same(it, root));
    let mut others: Vec<PathBuf> = Vec::new();
    for other in rest.into_iter().filter(|_| !own.is_empty()) {
        if !others.iter().any(|it| same_repository(it, &other)) {
            others.push(other);
        }
    }
    others
}
