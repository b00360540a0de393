//! The trees that one process answers for.

use std::collections::hash_map::{Entry, HashMap};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use crowfly_analysis::View;
use crowfly_index::{Index, Listener, Options, Progress, Snapshot, find_root, same_repository};

use crate::export::jsonl::{self, Candidates};
use crate::inquiry::Inquiry;
use crate::notation::{DefaultNotation, Notation};
use crate::runner::{Cancellation, Deadline, Runner};
use crate::{
    Answer, Error, Format, Page, Question, Rename, Request, explain, export, inquiry, rename, status, symbol,
};

/// How often an answer is begun again because a file changed under it.
const ATTEMPTS: usize = 8;
/// Clients give up on a tool after a minute.
const TIME_LIMIT: Duration = Duration::from_secs(25);

/// Answers questions about some roots, each time from an index that has just been brought up to date.
pub struct Workspace {
    root: OnceLock<PathBuf>,
    other_roots: Vec<PathBuf>,
    /// Those of the other roots that form one graph with the default one.
    joined: Vec<PathBuf>,
    options: Options,
    indexes: Mutex<HashMap<PathBuf, Arc<Mutex<Index>>>>,
    progress: Mutex<Box<dyn FnMut(Progress) + Send>>,
    listener: Option<Listener>,
    notation: Arc<dyn Notation>,
    runner: Runner,
    time_limit: Duration,
    /// Held by the rename that may write.
    writing: Mutex<()>,
}

impl Workspace {
    /// Touches nothing yet. Without a root, the default one is the project around the working folder.
    pub fn new(root: Option<PathBuf>, options: Options) -> Self {
        Self {
            root: root.map(OnceLock::from).unwrap_or_default(),
            other_roots: Vec::new(),
            joined: Vec::new(),
            options,
            indexes: Mutex::default(),
            progress: Mutex::new(Box::new(|_| {})),
            listener: None,
            notation: Arc::new(DefaultNotation),
            runner: Runner::default(),
            time_limit: TIME_LIMIT,
            writing: Mutex::default(),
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
        lock(&self.indexes).clear();
    }

    /// Sets how answers spell the questions that they suggest.
    pub fn set_notation(&mut self, notation: impl Notation + 'static) {
        self.notation = Arc::new(notation);
    }

    /// Sets how long a question with a budget may search before it answers with what it has.
    pub fn set_time_limit(&mut self, limit: Duration) {
        self.time_limit = limit;
    }

    /// Has `listener` told of each file that is read while an index is brought up to date.
    pub fn on_progress(&mut self, listener: impl FnMut(Progress) + Send + 'static) {
        self.progress = Mutex::new(Box::new(listener));
    }

    /// Watches each tree from its first question on, and tells `listener` when it is time to
    /// [catch up](Self::catch_up). Answers are as fresh without this, but may take longer.
    pub fn watch(&mut self, listener: Listener) {
        lock(&self.indexes).values().for_each(|index| lock(index).watch(Arc::clone(&listener)));
        self.listener = Some(listener);
    }

    /// Whether every tree that has been asked about is being watched.
    pub fn is_watched(&self) -> bool {
        self.open_indexes().iter().all(|(_, index)| lock(index).is_watched())
    }

    /// Indexes the changes that have been noticed. A tree that can no longer be read is let go.
    pub fn catch_up(&mut self) -> Result<(), Error> {
        self.catch_up_all()
    }

    /// For a thread in the background, while others ask: indexes the default root unless some root has been, and else
    /// [catches up](Self::catch_up).
    pub fn warm_up(&self) -> Result<(), Error> {
        let is_cold = lock(&self.indexes).is_empty();
        if is_cold { self.snapshot(None).map(drop) } else { self.catch_up_all() }
    }

    fn catch_up_all(&self) -> Result<(), Error> {
        let mut outcome = Ok(());
        for (root, index) in self.open_indexes() {
            let caught_up = lock(&index).catch_up(&mut |it| lock(&self.progress)(it));
            if let Err(error) = caught_up {
                lock(&self.indexes).remove(&root);
                outcome = Err(error.into());
            }
        }
        outcome
    }

    /// Answers a question.
    pub fn ask(&mut self, request: &Request) -> Result<Answer, Error> {
        self.ask_until(request, &Cancellation::default())
    }

    /// The same, unless it is cancelled first. Threads may ask side by side.
    pub fn ask_until(&self, request: &Request, cancellation: &Cancellation) -> Result<Answer, Error> {
        // Whoever asks for everything is ready to wait for it.
        let limit = request.max_tokens.map(|_| self.time_limit);
        self.settled_within(request.root.as_deref(), cancellation, limit, |snapshot| {
            inquiry::answer(&View::new(snapshot), request, &*self.notation)
        })
    }

    /// Renames a symbol with its family, or says what that would do. This alone changes a project's files,
    /// and only if the request says `write`. An [`Error::Argument`] is a refusal, with its reason.
    pub fn rename(&mut self, request: &Rename) -> Result<Answer, Error> {
        self.rename_until(request, &Cancellation::default())
    }

    /// The same, unless it is cancelled before it begins to write.
    pub fn rename_until(&self, request: &Rename, cancellation: &Cancellation) -> Result<Answer, Error> {
        let _alone = request.write.then(|| lock(&self.writing));
        let (answer, draft) =
            self.settled_within(request.root.as_deref(), cancellation, None, |snapshot| {
                rename::prepare(&View::new(snapshot), request, &*self.notation)
            })?;
        if request.write {
            cancellation.check()?;
            draft.write().map_err(|why| Error::Argument(format!("the rename was not written: {why}")))?;
        }
        Ok(answer)
    }

    /// At most 150 tokens on what a name is, for an agent that has searched the text for it.
    pub fn hint(&mut self, name: &str) -> Result<Option<Page>, Error> {
        let request = Request::new(Question::symbol(name.to_owned(), None));
        self.settled(|snapshot| {
            Ok(symbol::hint(&Inquiry::new(&View::new(snapshot), &request, &*self.notation)?, name))
        })
    }

    /// What is indexed, and what is not and why.
    pub fn status(&mut self, format: Format) -> Result<Page, Error> {
        self.settled(|snapshot| Ok(status::page(snapshot, format)))
    }

    /// Each step by which the reference at `PATH:LINE:COLUMN` was resolved, with its evidence.
    pub fn explain(&mut self, place: &str, format: Format) -> Result<Page, Error> {
        self.settled(|snapshot| explain::page(&View::new(snapshot), place, format))
    }

    /// Writes every definition and reference, one JSON object a line. Of very many candidates it lists the nearest.
    pub fn export(&mut self, output: &mut (dyn Write + Send)) -> Result<(), Error> {
        self.write_lines(Candidates::Nearest, output)
    }

    /// The same with every candidate of each possible reference.
    pub fn export_all(&mut self, output: &mut (dyn Write + Send)) -> Result<(), Error> {
        self.write_lines(Candidates::All, output)
    }

    fn write_lines(&self, candidates: Candidates, output: &mut (dyn Write + Send)) -> Result<(), Error> {
        let mut is_begun = false;
        self.settled(|snapshot| {
            // What is written cannot be taken back, so trouble after the first line means no new attempt.
            let view = (!is_begun).then(|| export::load(snapshot)).flatten().ok_or(Error::Unsettled)?;
            is_begun = true;
            Ok(jsonl::write(&view, candidates, output)?)
        })
    }

    /// Brings the index of the default root, or of another that is allowed, up to date.
    pub fn refresh(&mut self, root: Option<&str>) -> Result<Arc<Snapshot>, Error> {
        self.snapshot(root)
    }

    fn snapshot(&self, root: Option<&str>) -> Result<Arc<Snapshot>, Error> {
        let index = match lock(&self.indexes).entry(self.choose_root(root)?) {
            Entry::Occupied(entry) => Arc::clone(entry.get()),
            Entry::Vacant(entry) => {
                let graph = self.root.get().into_iter().chain(&self.joined).cloned().collect();
                let mut index = Index::open_with(entry.key(), &others_in(graph, entry.key()), &self.options)?;
                if let Some(listener) = &self.listener {
                    index.watch(Arc::clone(listener));
                }
                Arc::clone(entry.insert(Arc::new(Mutex::new(index))))
            }
        };
        Ok(lock(&index).refresh(&mut |it| lock(&self.progress)(it))?)
    }

    fn open_indexes(&self) -> HashMap<PathBuf, Arc<Mutex<Index>>> {
        lock(&self.indexes).clone()
    }

    fn settled<T: Send>(&self, work: impl FnMut(&Snapshot) -> Result<T, Error> + Send) -> Result<T, Error> {
        self.settled_within(None, &Cancellation::default(), None, work)
    }

    /// The same under the time limit of a question, for threads that ask side by side.
    pub(crate) fn settled_in_time<T: Send>(
        &self,
        cancellation: &Cancellation,
        work: impl FnMut(&Snapshot) -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        self.settled_within(None, cancellation, Some(self.time_limit), work)
    }

    /// Runs `work` on a fresh snapshot, again if files changed under it.
    fn settled_within<T: Send>(
        &self,
        root: Option<&str>,
        cancellation: &Cancellation,
        limit: Option<Duration>,
        mut work: impl FnMut(&Snapshot) -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        let mut deadline = None;
        for _ in 0..ATTEMPTS {
            cancellation.check()?;
            let snapshot = self.snapshot(root)?;
            deadline = deadline.or(limit.map(|limit| Deadline { start: Instant::now(), limit }));
            let outcome = self.runner.run(&snapshot, cancellation, deadline, &mut work);
            if !snapshot.is_outdated() {
                return outcome;
            }
        }
        Err(Error::Unsettled)
    }

    fn choose_root(&self, wanted: Option<&str>) -> Result<PathBuf, Error> {
        if self.root.get().is_none() {
            let _ = self.root.set(find_root(".".as_ref(), &self.options)?);
        }
        let canonical = |path: &PathBuf| dunce::canonicalize(path).unwrap_or_else(|_| path.clone());
        let served: Vec<PathBuf> =
            self.root.get().into_iter().chain(&self.other_roots).map(canonical).collect();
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

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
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
