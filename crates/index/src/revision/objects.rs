//! Asking git which files differ from a commit, and for their texts.

use std::collections::BTreeMap;
use std::ops::Range;

use crowfly_git::{Error, Git};

use crate::skip::MAX_FILE_BYTES;

const SUBMODULE_MODE: &str = "160000";
const NO_MODE: &str = "000000";

/// A tracked path that differs from a commit, or was only touched.
pub(super) struct Difference {
    pub(super) path: String,
    pub(super) is_submodule: bool,
    /// Whether git finds it deleted, on disk or in its index.
    pub(super) is_deleted: bool,
    /// The id of the regular file or the submodule's commit that was there.
    pub(super) old: Option<String>,
    /// The id of what is there now, if git knows it without reading the file.
    pub(super) new: Option<String>,
}

/// Unlike `diff`, `diff-index` never rewrites the index. Paths get `prefix` before them.
pub(super) fn differences(
    git: &Git<'_>,
    prefix: &str,
    commit: Option<&str>,
) -> Result<Vec<Difference>, Error> {
    let empty_tree = || git.text(&["hash-object", "-t", "tree", "--stdin"]);
    let commit = commit.map_or_else(empty_tree, |it| Ok(it.to_owned()))?;
    // To look for edits in a submodule, git would run the programs that its configuration names.
    let options = ["--raw", "-z", "--no-abbrev", "--no-renames", "--relative", "--ignore-submodules=dirty"];
    let fields = git.list(&[&["diff-index"], &options[..], &[&commit, "--"]].concat())?;
    let difference = |[details, path]: &[String; 2]| {
        let details: Vec<&str> = details.trim_start_matches(':').split(' ').collect();
        let [old_mode, new_mode, old, new, ..] = details[..] else { return None };
        let is_submodule = old_mode == SUBMODULE_MODE || new_mode == SUBMODULE_MODE;
        let id = |mode: &str, id: &str| {
            let has_content = if is_submodule { mode == SUBMODULE_MODE } else { mode.starts_with("100") };
            (has_content && id.bytes().any(|it| it != b'0')).then(|| id.to_owned())
        };
        let path = [prefix, path].concat();
        let is_deleted = new_mode == NO_MODE;
        Some(Difference { path, is_submodule, is_deleted, old: id(old_mode, old), new: id(new_mode, new) })
    };
    Ok(fields.as_chunks().0.iter().filter_map(difference).collect())
}

/// The contents of some of git's objects.
pub(super) struct Blobs {
    output: Vec<u8>,
    /// For each id that the clone has: where its bytes are, unless they are past the size limit.
    places: BTreeMap<String, Option<Range<usize>>>,
}

impl Blobs {
    pub(super) fn read<'i>(git: &Git<'_>, ids: impl Iterator<Item = &'i str>) -> Result<Self, Error> {
        let (mut places, mut wanted, mut end) = (BTreeMap::new(), String::new(), 0);
        let ids: String = ids.flat_map(|id| [id, "\n"]).collect();
        let batch = |option, ids: &str| match ids {
            "" => Ok(Vec::new()),
            _ => git.run(&["cat-file", option], ids),
        };
        let sizes = batch("--batch-check=%(objectsize)", &ids)?;
        for (id, size) in ids.lines().zip(String::from_utf8_lossy(&sizes).lines()) {
            let Ok(length) = size.parse::<usize>() else { continue };
            let place = (length as u64 <= MAX_FILE_BYTES).then(|| {
                wanted.extend([id, "\n"]);
                // Each comes as a line with its size, its bytes and a line break.
                let start = end + size.len() + 1;
                end = start + length + 1;
                start..start + length
            });
            places.insert(id.to_owned(), place);
        }
        Ok(Self { output: batch("--batch=%(objectsize)", &wanted)?, places })
    }

    pub(super) fn get(&self, id: Option<&str>) -> Option<&[u8]> {
        self.output.get(self.places.get(id?)?.clone()?)
    }

    /// Whether there is an object, and a partial clone has not fetched it.
    pub(super) fn lacks(&self, id: Option<&str>) -> bool {
        id.is_some_and(|id| !self.places.contains_key(id))
    }
}
