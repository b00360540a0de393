//! One root of an index: its sweep and its watcher.

use std::path::{Path, PathBuf};

use crate::listings::Listings;
use crate::repository::Repositories;
use crate::walk::{Listing, sweep};
use crate::watch::{Verdict, Watch};
use crate::{Error, Skip};

pub(crate) struct Tree {
    pub(crate) folder: PathBuf,
    /// What the paths of its files start with.
    prefix: String,
    repositories: Repositories,
    /// The folder of the index's own cache.
    own_cache: Option<PathBuf>,
    listings: Option<Listings>,
    pub(crate) watch: Option<Watch>,
}

impl Tree {
    pub(crate) fn new(folder: &Path, prefix: String, own_cache: Option<PathBuf>) -> Self {
        let repositories = Repositories::saving_in(own_cache.clone());
        Self { folder: folder.to_owned(), prefix, repositories, own_cache, listings: None, watch: None }
    }

    /// What has happened since the last sweep. `matters` says whether the bytes of a file do.
    pub(crate) fn verdict(&mut self, matters: impl Fn(&str) -> bool) -> Verdict {
        let Some(watch) = &mut self.watch else { return Verdict::Unknown };
        watch.verdict(|path| matters(&[&self.prefix, path].concat()))
    }

    /// Lists its files. Another root that cannot be read is named as skipped, and stops no answer.
    pub(crate) fn sweep(&mut self, cache: Option<&Path>) -> Result<Listing, Error> {
        let listings =
            self.listings.get_or_insert_with(|| Listings::load(&self.folder, self.own_cache.as_deref()));
        let mut listing = match sweep(&self.folder, cache, &self.repositories, listings) {
            Err(Error::Root { cause, .. }) if !self.prefix.is_empty() => {
                let mut listing = Listing::default();
                listing
                    .omitted
                    .skipped
                    .push((self.prefix.clone(), Skip::Unreadable(cause.kind().to_string())));
                return Ok(listing);
            }
            outcome => outcome?,
        };
        listings.learn(std::mem::take(&mut listing.met));
        if let Some(watch) = &mut self.watch {
            watch.follow(listing.folders.drain(..).collect(), std::mem::take(&mut listing.witnesses));
        }
        if !self.prefix.is_empty() {
            let paths = listing.files.iter_mut().map(|(path, _)| path).chain(listing.omitted.paths_mut());
            paths.for_each(|path| *path = [&self.prefix, path.trim_start_matches("./")].concat());
        }
        Ok(listing)
    }
}
