//! The form of every piece of the cache: bytes behind a checksum, and compressed where that pays.

use std::cell::RefCell;

use crowfly_facts::FileFacts;
use xxhash_rust::xxh3::xxh3_64_with_seed;
use zstd::bulk::{Compressor, Decompressor};

/// Higher levels take half as long again, and save a tenth.
const LEVEL: i32 = 1;
const LEAST_COMPRESSED_BYTES: usize = 512;

thread_local! {
    static COMPRESSOR: RefCell<Option<Compressor<'static>>> = RefCell::new(Compressor::new(LEVEL).ok());
    static DECOMPRESSOR: RefCell<Decompressor<'static>> = RefCell::default();
}

/// Appends a payload and its checksum. Under another seed it reads as damaged.
pub(crate) fn seal(output: &mut Vec<u8>, payload: &[u8], seed: u64) {
    output.extend_from_slice(payload);
    output.extend_from_slice(&xxh3_64_with_seed(payload, seed).to_le_bytes());
}

/// The payload, if it is intact.
pub(crate) fn unseal(mut sealed: Vec<u8>, seed: u64) -> Option<Vec<u8>> {
    let (payload, &stated) = sealed.split_last_chunk()?;
    let length = (u64::from_le_bytes(stated) == xxh3_64_with_seed(payload, seed)).then_some(payload.len())?;
    sealed.truncate(length);
    Some(sealed)
}

/// The bytes compressed, and then their length. That is zero if they are left as they are.
pub(crate) fn compress(bytes: Vec<u8>) -> Vec<u8> {
    let compress = || COMPRESSOR.with_borrow_mut(|it| it.as_mut()?.compress(&bytes).ok());
    let compressed = if bytes.len() < LEAST_COMPRESSED_BYTES { None } else { compress() };
    match compressed {
        Some(compressed) => [&compressed, &(bytes.len() as u32).to_le_bytes()[..]].concat(),
        None => [&bytes, &[0; 4][..]].concat(),
    }
}

pub(crate) fn decompress(payload: &[u8]) -> Option<Vec<u8>> {
    let (bytes, &length) = payload.split_last_chunk()?;
    match u32::from_le_bytes(length) {
        0 => Some(bytes.to_vec()),
        length => DECOMPRESSOR.with_borrow_mut(|it| it.decompress(bytes, length as usize).ok()),
    }
}

pub(crate) fn pack_facts(facts: &FileFacts) -> Vec<u8> {
    postcard::to_stdvec(facts).map(compress).unwrap_or_default()
}

pub(crate) fn unpack_facts(payload: &[u8]) -> Option<FileFacts> {
    postcard::from_bytes(&decompress(payload)?).ok()
}
