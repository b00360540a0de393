//! What is known of one version of one file.

use std::borrow::Cow;
use std::sync::OnceLock;

use crowfly_facts::FileFacts;
use crowfly_languages::{
    FAMILIES, FORMATS, Format, Language, Refusal, format_of, language_of, read_as, with_extension,
};
use crowfly_resolve::{RootKind, SourceRoot};
use serde::{Deserialize, Serialize};

use crate::expansions::Expansion;
use crate::reader::Text;
use crate::stubs::Stub;
use crate::{Skip, keys, terms, words};

/// Something in an indexed file that could not be read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trouble {
    /// The line where it starts.
    pub line: u32,
    /// What is wrong.
    pub message: String,
}

/// One version of one file. Snapshots share it for as long as the file stays the same.
pub(crate) struct Record {
    pub(crate) path: String,
    /// The position of its family in `FAMILIES`, if it is source or has a format.
    pub(crate) family: Option<usize>,
    pub(crate) language: Option<&'static Language>,
    pub(crate) root: SourceRoot,
    pub(crate) summary: Summary,
    /// The filter of its words; empty outside the workspace, and for a skipped file unless it is minified source.
    pub(crate) words: Vec<u8>,
    /// Its packed terms; empty unless it is a source file of the tree.
    pub(crate) terms: Vec<u8>,
    pub(crate) facts: OnceLock<Box<FileFacts>>,
    /// Only on a record that one snapshot has made, and that is never stored.
    pub(crate) expansion: Option<Expansion>,
}

/// The part of a record that every question needs.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Summary {
    pub(crate) hash: u64,
    pub(crate) skip: Option<Skip>,
    /// Its position in `FORMATS`.
    pub(crate) format: Option<usize>,
    /// The `linguist-language` that it was read under.
    pub(crate) attribute: Option<Box<str>>,
    /// The extension that it is read as, if its name does not tell.
    pub(crate) read_as: Option<Box<str>>,
    pub(crate) trouble: Option<Trouble>,
    pub(crate) keys: String,
}

impl Record {
    pub(crate) fn new(path: String, summary: Summary, words: Vec<u8>, terms: Vec<u8>) -> Self {
        let language = summary.read_as.as_deref().map_or_else(|| language_of(&path), with_extension);
        let (family, root) = match Stub::at(&path) {
            Some(stub) => (Some(stub.family), SourceRoot::stub(stub.kind)),
            None => {
                let host = || FORMATS.get(summary.format?)?.family();
                (language.map(|(family, _)| family).or_else(host), SourceRoot::WORKSPACE)
            }
        };
        let language = language.map(|(_, language)| language);
        Self { path, family, language, root, summary, words, terms, facts: OnceLock::new(), expansion: None }
    }

    /// An installed source file, whose content has this hash.
    pub(crate) fn of_dependency(path: String, hash: u64, facts: FileFacts) -> Self {
        let summary = Summary { hash, keys: keys::pack(&facts), ..Summary::default() };
        Self {
            root: SourceRoot::complete(RootKind::Dependency),
            facts: Box::new(facts).into(),
            ..Self::new(path, summary, Vec::new(), Vec::new())
        }
    }

    pub(crate) fn without_facts(&self) -> Self {
        Self::new(self.path.clone(), self.summary.clone(), self.words.clone(), self.terms.clone())
    }

    /// Indexes a text. The facts come back apart and encoded, to be stored and loaded on demand.
    pub(crate) fn of_text(path: String, text: &Text, attribute: Option<&str>) -> (Self, Option<Vec<u8>>) {
        let skip = Skip::by_text(&path, &text.text);
        let format = format_of(&path, &text.text).filter(|_| skip.is_none());
        let read_as = read_as(&path, &text.text, attribute).filter(|_| format.is_none()).map(Box::from);
        let attribute = attribute.map(Box::from);
        let summary = Summary { hash: text.hash, skip, format, attribute, read_as, ..Summary::default() };
        let mut record = Self::new(path, summary, Vec::new(), Vec::new());
        if Stub::at(&record.path).is_some_and(|it| it.is_lowered_on_demand()) {
            return (record, None);
        }
        let lowered =
            record.summary.skip.take().map_or_else(|| record.lower(&text.text).map_err(Skip::from), Err);
        let facts = match lowered {
            Ok(facts) => facts,
            Err(skip) => {
                if skip == Skip::Minified && record.family.is_some() {
                    record.words = words::filter([&*text.text]);
                }
                record.summary.skip = Some(skip);
                return (record, None);
            }
        };
        if record.root.is_workspace() {
            let implied =
                facts.iter().flat_map(|it| it.implied_names().chain(names_after_escapes(it, &text.text)));
            record.words = words::filter(implied.chain([&*text.text]));
        }

        let problem = facts.as_ref().and_then(|facts| facts.problems.iter().min_by_key(|it| it.offset));
        let problem = problem.map(|it| (it.offset as usize, it.message.as_str()));
        let undecodable = text.first_undecodable.map(|offset| (offset, UNDECODABLE));
        record.summary.trouble = problem.or(undecodable).map(|(offset, message)| {
            let before = &text.text.as_bytes()[..offset.min(text.text.len())];
            Trouble {
                line: memchr::memchr_iter(b'\n', before).count() as u32 + 1,
                message: message.to_owned(),
            }
        });
        record.summary.keys = facts.as_ref().map(keys::pack).unwrap_or_default();
        if let Some(facts) = &facts
            && record.root.is_workspace()
        {
            record.terms = terms::pack(&text.text, facts);
        }
        let encoded = facts.and_then(|facts| postcard::to_stdvec(&facts).ok());
        (record, encoded)
    }

    pub(crate) fn format(&self) -> Option<&'static Format> {
        FORMATS.get(self.summary.format?).copied()
    }

    /// The facts, if it is source or has a format.
    pub(crate) fn lower(&self, text: &str) -> Result<Option<FileFacts>, Refusal> {
        let Some(family) = self.family else { return Ok(None) };
        if let Some(format) = self.format() {
            // One that is beyond the limits is still searched as text. Its empty facts are stored,
            // or every question would read it again.
            return Ok(Some(format.facts(&self.path, text).unwrap_or_default()));
        }
        // Front ends and frameworks go by the extension.
        let path = match &self.summary.read_as {
            Some(extension) => Cow::Owned(format!("{}.{extension}", self.path)),
            None => Cow::Borrowed(&self.path),
        };
        let facts = crowfly_frameworks::extend(&path, FAMILIES[family].facts(&path, text)?)?;
        crowfly_frameworks::read_queries(&path, text, facts).map(Some)
    }
}

/// The names that a search of the text takes for the end of a longer word, as in `\ntotal` in a notebook.
fn names_after_escapes<'f>(facts: &'f FileFacts, text: &'f str) -> impl Iterator<Item = &'f str> {
    let before = |offset: u32| text.as_bytes().get(..offset as usize).unwrap_or_default();
    facts
        .references
        .iter()
        .filter(move |it| matches!(before(it.offset), [.., b'\\', _]))
        .map(|it| &facts[it.name])
}

const UNDECODABLE: &str = "undecodable bytes; set CROWFLY_ENCODING if the project is not in UTF-8";
