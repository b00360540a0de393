//! The name that Nuxt gives a component: "Component Names" in its documentation.
//!
//! It is the folders and the file's name in a row, without the folders that the file's name repeats:
//! `base/foo/Button.vue` and `base/foo/FooButton.vue` are both `BaseFooButton`.

use crate::paths;
use crate::typescript::manifests::ComponentFolder;
use crate::words::capitalised;

/// The endings that say where a component is rendered.
const MODES: [&str; 4] = [".island", ".global", ".client", ".server"];

/// The name of the file at `relative` within a folder of components.
pub(super) fn name_in(folder: &ComponentFolder, relative: &str) -> String {
    let file = paths::file_name(relative);
    let stem = file.rsplit_once('.').map_or(file, |it| it.0);
    let stem = match MODES.iter().fold(stem, |stem, mode| stem.trim_end_matches(mode)) {
        stem if !stem.eq_ignore_ascii_case("index") => stem,
        _ if folder.has_path_prefix => "",
        _ => paths::file_name(paths::folder(relative)),
    };
    let folders = paths::folder(relative).split('/').filter(|_| folder.has_path_prefix);
    let (mut prefix, own) = (words(&folder.prefix), words(stem));
    prefix.extend(folders.flat_map(words));
    let is_repeated = |&start: &usize| {
        let suffix = &prefix[start..];
        suffix.len() <= own.len()
            && suffix.iter().zip(&own).all(|(left, right)| left.eq_ignore_ascii_case(right))
    };
    let kept = (0..prefix.len()).find(is_repeated).unwrap_or(prefix.len());
    prefix[..kept].iter().chain(&own).map(|it| capitalised(it)).collect()
}

/// Splits at separators, before a capital, and before the last capital of a run: `HTML`, `Parser`.
fn words(name: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for part in name.split(['-', '_', '.', ' ']).filter(|it| !it.is_empty()) {
        let letters: Vec<(usize, char)> = part.char_indices().collect();
        let mut start = 0;
        for (position, &(at, letter)) in letters.iter().enumerate().skip(1) {
            let ends_run = letters.get(position + 1).is_some_and(|it| it.1.is_lowercase());
            if letter.is_uppercase() && (letters[position - 1].1.is_lowercase() || ends_run) {
                words.push(&part[std::mem::replace(&mut start, at)..at]);
            }
        }
        words.push(&part[start..]);
    }
    words
}
