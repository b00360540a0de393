//! A value in a file of the cache, behind a checksum. What is torn, or was saved under another seed, reads as missing.

use std::path::Path;
use std::{fs, io};

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64_with_seed;

pub(crate) fn load<T: DeserializeOwned>(path: &Path, seed: u64) -> Option<T> {
    let bytes = fs::read(path).ok()?;
    let (stated, encoded) = bytes.split_first_chunk()?;
    (*stated == checksum(encoded, seed)).then(|| postcard::from_bytes(encoded).ok())?
}

pub(crate) fn save(path: &Path, seed: u64, value: &impl Serialize) -> io::Result<()> {
    let encoded = postcard::to_stdvec(value).map_err(io::Error::other)?;
    fs::write(path, [&checksum(&encoded, seed)[..], &encoded].concat())
}

fn checksum(encoded: &[u8], seed: u64) -> [u8; 8] {
    xxh3_64_with_seed(encoded, seed).to_le_bytes()
}
