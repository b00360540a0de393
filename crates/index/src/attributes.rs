//! The languages that the `.gitattributes` files of a tree assign with `linguist-language` (gitattributes(5)).

use std::path::Path;

use crowfly_languages::heeds_attribute;
use gix_attributes::parse::Kind;
use gix_ignore::glob::pattern::Case;
use gix_ignore::glob::{Pattern, wildmatch};

use crate::reader::read_bytes;

const FILE: &str = ".gitattributes";
const ATTRIBUTE: &str = "linguist-language";

/// The lines that have the attribute, weakest first.
#[derive(Default)]
pub(crate) struct Attributes(Vec<Line>);

struct Line {
    /// Empty, or with a last `/`.
    folder: String,
    pattern: Pattern,
    /// None if the line takes the language away.
    language: Option<String>,
}

impl Attributes {
    /// Reads those among the files of a tree.
    pub(crate) fn read<'p>(root: &Path, paths: impl Iterator<Item = &'p str>) -> Self {
        let folders =
            paths.filter_map(|it| it.strip_suffix(FILE)).filter(|it| it.is_empty() || it.ends_with('/'));
        let mut folders = Vec::from_iter(folders);
        folders.sort_unstable();
        let mut lines = Vec::new();
        for folder in folders {
            let bytes = read_bytes(&root.join(folder).join(FILE)).unwrap_or_default();
            for (kind, assignments, _) in gix_attributes::parse(&bytes).flatten() {
                let own = assignments.flatten().filter(|it| it.name.as_str() == ATTRIBUTE).last();
                let (Kind::Pattern(pattern), Some(own)) = (kind, own) else { continue };
                // One language for a whole project is a wish about its statistics, not a fact about each file.
                if folder.is_empty() && pattern.text.iter().all(|it| b"*./".contains(it)) {
                    continue;
                }
                let language = own.state.as_bstr().map(ToString::to_string);
                lines.push(Line { folder: folder.to_owned(), pattern, language });
            }
        }
        Self(lines)
    }

    /// The language that is assigned to a file, if that may decide how it is read.
    pub(crate) fn language(&self, path: &str) -> Option<&str> {
        let line = self.0.iter().rev().find(|line| {
            let path = path.strip_prefix(&line.folder).filter(|it| !it.starts_with("../"));
            path.is_some_and(|path| {
                let (name, mode) =
                    (path.rfind('/').map(|it| it + 1), wildmatch::Mode::NO_MATCH_SLASH_LITERAL);
                line.pattern.matches_repo_relative_path(path.into(), name, Some(false), Case::Sensitive, mode)
            })
        })?;
        line.language.as_deref().filter(|_| heeds_attribute(path))
    }
}
