//! A file of the cache that is one [blob](crate::blob). What is torn, or was saved under another seed, reads as missing.

use std::io::Write;
use std::path::Path;
use std::{fs, io};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::blob;
use crate::patience::patiently;

/// What the name of a file starts with while it is being written.
pub(crate) const UNFINISHED: &str = "unfinished-";

pub(crate) fn read(path: &Path, seed: u64) -> Option<Vec<u8>> {
    blob::unseal(fs::read(path).ok()?, seed)
}

pub(crate) fn write(path: &Path, seed: u64, payload: &[u8]) -> io::Result<()> {
    let mut sealed = Vec::with_capacity(payload.len() + size_of::<u64>());
    blob::seal(&mut sealed, payload, seed);
    replace(path, &sealed).map(drop)
}

pub(crate) fn load<T: DeserializeOwned>(path: &Path, seed: u64) -> Option<T> {
    postcard::from_bytes(&read(path, seed)?).ok()
}

pub(crate) fn save(path: &Path, seed: u64, value: &impl Serialize) -> io::Result<()> {
    write(path, seed, &postcard::to_stdvec(value).map_err(io::Error::other)?)
}

/// Puts a new file in the place of any old one, for its owner alone. Whoever has the old one open keeps it.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> io::Result<fs::File> {
    let mut file = tempfile::Builder::new().prefix(UNFINISHED).tempfile_in(path.with_file_name(""))?;
    file.as_file_mut().write_all(bytes)?;
    // Unlike `persist`, `rename` replaces an open file on Windows too, if its disk allows that.
    let (file, unfinished) = file.into_parts();
    patiently(|| fs::rename(&unfinished, path)).map(|()| file)
}
