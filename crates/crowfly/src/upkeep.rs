//! The commands that look after the index: `index` and `clean`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::mpsc;
use std::time::Instant;

use anyhow::{Result, bail, ensure};
use crowfly_index::{Cache, Options, find_root};
use crowfly_query::Workspace;

use crate::changes::Changes;
use crate::terminal;

const UNWATCHED: &str = "the system has no file watches left. Raise fs.inotify.max_user_watches, or do without: \
    every question brings the index up to date by itself";

pub(crate) fn index(mut workspace: Workspace, watch: bool) -> Result<()> {
    let changes = watch.then(|| Changes::of(&mut workspace));
    let ((sender, counts), mut bar) = (mpsc::channel(), terminal::progress_bar());
    workspace.on_progress(move |progress| {
        bar(progress);
        if progress.done == progress.total && progress.indexed > 0 {
            let _ = sender.send(progress.indexed);
        }
    });
    let started = Instant::now();
    let snapshot = workspace.refresh(None)?;
    let (root, seconds) = (snapshot.root().display(), started.elapsed().as_secs_f64());
    let (all, new) = (files(snapshot.files().count()), counts.try_recv().unwrap_or(0));
    terminal::say(format!("{all} of {root} up to date in {seconds:.2} s ({new} indexed anew)."))?;
    if let Err(why) = snapshot.cache() {
        bail!("the index could not be saved ({why}). Set CROWFLY_CACHE_DIR to a folder that can be written");
    }
    let Some(changes) = changes else {
        // The process is about to end, and freeing an index piece by piece would only delay that.
        std::mem::forget((workspace, snapshot));
        return Ok(());
    };
    ensure!(workspace.is_watched(), UNWATCHED);
    writeln!(io::stdout(), "Watching for changes. Press Ctrl-C to stop.")?;
    changes.for_each(|| {
        workspace.catch_up()?;
        counts.try_iter().try_for_each(|count| terminal::say(format!("Indexed {}.", files(count))))?;
        ensure!(workspace.is_watched(), UNWATCHED);
        Ok(())
    })
}

/// Removes the cache of one root, or all caches.
pub(crate) fn clean(root: Option<PathBuf>, all: bool) -> Result<()> {
    let options = Options::from_environment();
    let mut caches = options.cache.as_deref().map(Cache::all).unwrap_or_default();
    if !all {
        let root = match root {
            Some(root) => dunce::canonicalize(&root).or_else(|_| std::path::absolute(root))?,
            None => find_root(".".as_ref(), &options)?,
        };
        caches.retain(|cache| cache.root.to_string_lossy() == root.to_string_lossy());
    }
    let shared = options.cache.as_deref().filter(|_| all).and_then(Cache::shared);
    if caches.is_empty() && shared.is_none() {
        terminal::say("There is no cache to remove.")?;
    }
    for cache in caches {
        let megabytes = cache.remove()? as f64 / 1e6;
        terminal::say(format!("Removed the cache of {} ({megabytes:.1} MB).", cache.root.display()))?;
    }
    if let Some(shared) = shared {
        let megabytes = shared.remove()? as f64 / 1e6;
        terminal::say(format!("Removed the cache of installed packages ({megabytes:.1} MB)."))?;
    }
    Ok(())
}

fn files(count: usize) -> String {
    format!("{count} file{}", if count == 1 { "" } else { "s" })
}
