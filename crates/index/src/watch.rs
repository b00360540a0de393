//! The watcher: it says when a tree may have changed, and where it can, proves that it has not.
//!
//! Only inotify on a local disk gives that proof. It queues an event before the write returns, so
//! once the event for a *cookie*, a file that we make in the cache, has come through, so has every
//! earlier one. Anywhere else, and at any doubt, the sweep answers.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use notify::event::{AccessKind, ModifyKind};
use notify::{Config, ErrorKind, Event, EventKind, EventKindMask, PathOp, RecommendedWatcher, Watcher};
use rustc_hash::FxHashSet;

use crate::stamp::{Witness, identity};

/// Told, from another thread, that something in a watched tree may have changed.
pub type Listener = Arc<dyn Fn() + Send + Sync>;

/// inotify pays for each folder. The other systems report a whole tree for one subscription, and on
/// Windows a watch on each folder would keep it from being renamed.
const BY_FOLDER: bool = cfg!(target_os = "linux");
const COOKIE_PATIENCE: Duration = Duration::from_millis(500);
/// More paths than this are not worth remembering one by one.
const MOST_PATHS: usize = 10_000;

/// What has happened since the last sweep. Of several trees, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Verdict {
    Unchanged,
    /// Nothing was reported, but that proves nothing.
    Unknown,
    Changed,
}

pub(crate) struct Watch {
    root: PathBuf,
    cookies: Option<PathBuf>,
    listener: Listener,
    subscription: Option<Subscription>,
    /// The system has no watches to spare, so we leave them to others.
    is_refused: bool,
}

struct Subscription {
    watcher: RecommendedWatcher,
    inbox: Arc<Inbox>,
    folders: FxHashSet<PathBuf>,
    root_identity: Option<(u64, u64)>,
    witnesses: Vec<Witness>,
    /// Whether every write to the watched folders makes an event.
    hears_all: bool,
    /// Whether a folder was listed before it was watched.
    has_gap: bool,
}

#[derive(Default)]
struct Inbox {
    news: Mutex<News>,
    cookie_came: Condvar,
}

#[derive(Default)]
struct News {
    /// Files whose bytes changed.
    written: FxHashSet<PathBuf>,
    /// What was made, removed or renamed, or got other attributes.
    rearranged: FxHashSet<PathBuf>,
    is_incomplete: bool,
    awaited_cookie: Option<PathBuf>,
}

impl Watch {
    /// Watches nothing until it is told to [follow](Self::follow) a sweep.
    pub(crate) fn new(root: PathBuf, cookies: Option<PathBuf>, listener: Listener) -> Self {
        Self { root, cookies, listener, subscription: None, is_refused: false }
    }

    pub(crate) fn is_refused(&self) -> bool {
        self.is_refused
    }

    /// Takes the news, so a caller that is told of a change must sweep. `matters` says whether the
    /// bytes of the file at a path within the root do.
    pub(crate) fn verdict(&mut self, matters: impl Fn(&str) -> bool) -> Verdict {
        let Some(subscription) = &self.subscription else {
            return if self.is_refused { Verdict::Unknown } else { Verdict::Changed };
        };
        let cookies = self.cookies.as_deref().filter(|_| subscription.hears_all);
        let is_flushed = cookies.is_some_and(|folder| subscription.inbox.flush(folder));
        let news = std::mem::take(&mut *subscription.inbox.news());
        // A watch stays with its folder, so after a folder has moved they may all be in the wrong place.
        if news.is_incomplete
            || identity(&self.root) != subscription.root_identity
            || news.rearranged.iter().any(|path| subscription.folders.contains(path))
        {
            self.subscription = None;
            return Verdict::Changed;
        }
        let is_listed = |path: &PathBuf| path.parent().is_some_and(|it| subscription.folders.contains(it));
        let matters = |path: &PathBuf| {
            let within = path.strip_prefix(&self.root).ok().and_then(Path::to_str);
            within.is_some_and(|it| matters(&it.replace(std::path::MAIN_SEPARATOR, "/")))
        };
        if subscription.has_gap || news.rearranged.iter().any(is_listed) || news.written.iter().any(matters) {
            Verdict::Changed
        } else if is_flushed && subscription.witnesses.iter().all(Witness::is_unchanged) {
            Verdict::Unchanged
        } else {
            Verdict::Unknown
        }
    }

    /// Watches the folders that a sweep has just listed, and no others.
    pub(crate) fn follow(&mut self, folders: FxHashSet<PathBuf>, witnesses: Vec<Witness>) {
        if self.is_refused {
            return;
        }
        let kept = self.subscription.take().filter(|it| it.folders.is_subset(&folders));
        let followed =
            kept.map_or_else(|| self.subscribe(), Ok).and_then(|it| it.extended(folders, witnesses));
        match followed {
            Ok(subscription) => self.subscription = Some(subscription),
            // A folder went away after it was listed.
            Err(error) if is_missing(&error) => {}
            Err(_) => self.is_refused = true,
        }
        if !self.is_refused && self.subscription.as_ref().is_none_or(|it| it.has_gap) {
            (self.listener)();
        }
    }

    fn subscribe(&self) -> notify::Result<Subscription> {
        let inbox = Arc::<Inbox>::default();
        let (receiver, listener, cookies) =
            (Arc::clone(&inbox), Arc::clone(&self.listener), self.cookies.clone());
        let handler = move |event| {
            if receiver.put(event, cookies.as_deref()) {
                listener();
            }
        };
        // Closing is the only trace that a write through a memory map leaves.
        let config = Config::default().with_event_kinds(EventKindMask::CORE | EventKindMask::ACCESS_CLOSE);
        let mut watcher = RecommendedWatcher::new(handler, config.with_follow_symlinks(false))?;
        let root_identity = identity(&self.root);
        let hears_all = if BY_FOLDER {
            self.cookies.as_deref().is_some_and(|folder| {
                let _ = fs::create_dir(folder);
                watcher.watch(folder, notify::RecursiveMode::NonRecursive).is_ok()
            })
        } else {
            watcher.watch(&self.root, notify::RecursiveMode::Recursive)?;
            false
        };
        let (folders, witnesses) = Default::default();
        Ok(Subscription { watcher, inbox, folders, root_identity, witnesses, hears_all, has_gap: true })
    }
}

impl Subscription {
    fn extended(mut self, folders: FxHashSet<PathBuf>, witnesses: Vec<Witness>) -> notify::Result<Self> {
        let new: Vec<&PathBuf> = folders.difference(&self.folders).collect();
        self.has_gap = !new.is_empty();
        if BY_FOLDER && self.has_gap {
            self.hears_all = self.hears_all && new.iter().all(|folder| is_on_local_disk(folder));
            let additions = new.into_iter().map(PathOp::watch_non_recursive).collect();
            self.watcher.update_paths(additions).map_err(|error| error.source)?;
        }
        Ok(Self { folders, witnesses, ..self })
    }
}

impl Inbox {
    fn news(&self) -> MutexGuard<'_, News> {
        self.news.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns whether the event is more than a cookie.
    fn put(&self, event: notify::Result<Event>, cookies: Option<&Path>) -> bool {
        let mut news = self.news();
        let Some(Event { kind, paths, .. }) = event.ok().filter(|event| !event.need_rescan()) else {
            news.is_incomplete = true;
            self.cookie_came.notify_all();
            return true;
        };
        if paths.iter().all(|path| path.parent() == cookies) {
            if news.awaited_cookie.take_if(|cookie| paths.contains(cookie)).is_some() {
                self.cookie_came.notify_all();
            }
            return false;
        }
        news.is_incomplete |= news.written.len() + news.rearranged.len() > MOST_PATHS;
        match kind {
            _ if news.is_incomplete => {}
            EventKind::Modify(ModifyKind::Data(_)) | EventKind::Access(AccessKind::Close(_)) => {
                news.written.extend(paths);
            }
            _ => news.rearranged.extend(paths),
        }
        true
    }

    /// Waits for every event that is under way. Returns whether they have all come.
    fn flush(&self, cookies: &Path) -> bool {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        let cookie = cookies.join(format!("{}-{}", std::process::id(), now.as_nanos()));
        self.news().awaited_cookie = Some(cookie.clone());
        if File::create_new(&cookie).and_then(|_| fs::remove_file(&cookie)).is_err() {
            return false;
        }
        let is_pending = |news: &mut News| news.awaited_cookie.is_some() && !news.is_incomplete;
        let waited = self.cookie_came.wait_timeout_while(self.news(), COOKIE_PATIENCE, is_pending);
        let (mut news, _) = waited.unwrap_or_else(PoisonError::into_inner);
        news.is_incomplete |= news.awaited_cookie.is_some();
        !news.is_incomplete
    }
}

fn is_missing(error: &notify::Error) -> bool {
    match &error.kind {
        ErrorKind::Io(cause) => cause.kind() == std::io::ErrorKind::NotFound,
        kind => matches!(kind, ErrorKind::PathNotFound),
    }
}

/// Network, FUSE and WSL mounts can be written from elsewhere without an event.
#[cfg(target_os = "linux")]
pub(crate) fn is_on_local_disk(folder: &Path) -> bool {
    const EXT: u32 = 0xef53;
    const XFS: u32 = 0x5846_5342;
    const BTRFS: u32 = 0x9123_683e;
    const F2FS: u32 = 0xf2f5_2010;
    const ZFS: u32 = 0x2fc1_2fc1;
    const TMPFS: u32 = 0x0102_1994;
    const OVERLAY: u32 = 0x794c_7630;
    rustix::fs::statfs(folder)
        .is_ok_and(|system| [EXT, XFS, BTRFS, F2FS, ZFS, TMPFS, OVERLAY].contains(&(system.f_type as u32)))
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn is_on_local_disk(_: &Path) -> bool {
    false
}
