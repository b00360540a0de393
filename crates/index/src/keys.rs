//! The keys of one file, packed.

use crowfly_facts::{FileFacts, KeyKind};
use xxhash_rust::xxh3::xxh3_64;

/// Room for every [`KeyKind`].
pub(crate) const KEY_KINDS: usize = KeyKind::SharesImports as usize + 1;
const END_OF_KEY: char = '\0';

/// One text for each kind.
pub(crate) type Keys = [String; KEY_KINDS];

pub(crate) fn pack(facts: &FileFacts) -> Keys {
    let mut packed = Keys::default();
    for (kind, key) in facts.keys().into_iter().filter(|(_, key)| !key.contains(END_OF_KEY)) {
        packed[kind as usize].push_str(key);
        packed[kind as usize].push(END_OF_KEY);
    }
    packed
}

/// The keys in the text of one kind.
pub(crate) fn unpack(text: &str) -> impl Iterator<Item = &str> {
    let mut start = 0;
    memchr::memchr_iter(END_OF_KEY as u8, text.as_bytes())
        .map(move |end| &text[std::mem::replace(&mut start, end + 1)..end])
}

pub(crate) fn hash(kind: usize, key: &str) -> u64 {
    xxh3_64(key.as_bytes()).wrapping_add((kind as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15))
}

/// The hash of each key of each kind.
pub(crate) fn hashes(keys: &Keys) -> impl Iterator<Item = u64> {
    keys.iter().enumerate().flat_map(|(kind, text)| unpack(text).map(move |key| hash(kind, key)))
}
