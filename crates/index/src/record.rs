//! What is known of one version of one file.

use std::borrow::Cow;
use std::sync::Arc;

use crowfly_facts::FileFacts;
use crowfly_languages::{
    FAMILIES, FORMATS, Format, Language, Refusal, format_of, language_of, read_as, with_extension,
};
use crowfly_resolve::{RootKind, SourceRoot};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::expansions::Expansion;
use crate::keys::{self, Keys};
use crate::reader::Text;
use crate::store::{Content, Damage, Place};
use crate::stubs::Stub;
use crate::{Skip, blob, terms, words};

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
    /// A hash of all that it follows from.
    pub(crate) version: u64,
    /// The position of its family in `FAMILIES`, if it is source or has a format.
    pub(crate) family: Option<usize>,
    pub(crate) language: Option<&'static Language>,
    pub(crate) root: SourceRoot,
    pub(crate) summary: Summary,
    /// Where its words are, and its facts, keys and terms unless it has its own.
    pub(crate) place: Option<Place>,
    pub(crate) own: Option<Box<Own>>,
}

/// The content of a record that is in no segment: an installed file's, or an expanded one's.
pub(crate) struct Own {
    pub(crate) facts: Arc<FileFacts>,
    pub(crate) keys: Keys,
    terms: Vec<u8>,
    expansion: Option<Expansion>,
}

impl Own {
    pub(crate) fn new(facts: FileFacts, terms: Vec<u8>, expansion: Option<Expansion>) -> Box<Self> {
        Box::new(Self { keys: keys::pack(&facts), facts: Arc::new(facts), terms, expansion })
    }
}

/// The part of a record that every question needs.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Summary {
    #[serde(with = "postcard::fixint::le")]
    pub(crate) hash: u64,
    /// Of its text.
    pub(crate) length: u32,
    pub(crate) skip: Option<Skip>,
    /// Its position in `FORMATS`.
    pub(crate) format: Option<usize>,
    /// The `linguist-language` that it was read under.
    pub(crate) attribute: Option<Box<str>>,
    /// The extension that it is read as, if its name does not tell.
    pub(crate) read_as: Option<Box<str>>,
    pub(crate) trouble: Option<Box<Trouble>>,
}

impl Record {
    pub(crate) fn new(path: String, summary: Summary) -> Self {
        let language = summary.read_as.as_deref().map_or_else(|| language_of(&path), with_extension);
        let (family, root) = match Stub::at(&path) {
            Some(stub) => (Some(stub.family), SourceRoot::stub(stub.kind)),
            None => {
                let host = || FORMATS.get(summary.format?)?.family();
                (language.map(|(family, _)| family).or_else(host), SourceRoot::WORKSPACE)
            }
        };
        let attribute = summary.attribute.as_ref().map_or(0, |it| xxh3_64(it.as_bytes()));
        let version = xxh3_64_with_seed(path.as_bytes(), summary.hash ^ attribute);
        let language = language.map(|(_, language)| language);
        Self { path, version, family, language, root, summary, place: None, own: None }
    }

    /// An installed source file, whose content has this hash.
    pub(crate) fn of_dependency(path: String, hash: u64, facts: FileFacts) -> Self {
        Self {
            root: SourceRoot::complete(RootKind::Dependency),
            own: Some(Own::new(facts, Vec::new(), None)),
            ..Self::new(path, Summary { hash, ..Summary::default() })
        }
    }

    /// Indexes a text.
    pub(crate) fn of_text(path: String, text: &Text, attribute: Option<&str>) -> (Self, Content) {
        let skip = Skip::by_text(&path, &text.text);
        let format = format_of(&path, &text.text).filter(|_| skip.is_none());
        let read_as = read_as(&path, &text.text, attribute).filter(|_| format.is_none()).map(Box::from);
        let (attribute, length) = (attribute.map(Box::from), text.text.len() as u32);
        let summary = Summary { hash: text.hash, length, skip, format, attribute, read_as, trouble: None };
        let mut record = Self::new(path, summary);
        let mut content = Content { weight: length.into(), ..Content::default() };
        if Stub::at(&record.path).is_some_and(|it| it.is_lowered_on_demand()) {
            return (record, content);
        }
        let lowered =
            record.summary.skip.take().map_or_else(|| record.lower(&text.text).map_err(Skip::from), Err);
        let facts = match lowered {
            Ok(facts) => facts,
            Err(skip) => {
                record.summary.skip = Some(skip);
                if record.is_minified_source() {
                    content.words = words::of([&*text.text]);
                }
                return (record, content);
            }
        };
        if record.root.is_workspace() {
            let implied =
                facts.iter().flat_map(|it| it.implied_names().chain(names_after_escapes(it, &text.text)));
            content.words = words::of(implied.chain([&*text.text]));
        }
        record.summary.trouble = first_trouble(text, facts.as_ref()).map(Box::new);
        if let Some(facts) = &facts {
            (content.keys, content.facts) = (keys::pack(facts), blob::pack_facts(facts));
            if record.root.is_workspace() {
                content.terms = terms::pack(&text.text, facts);
            }
        }
        (record, content)
    }

    pub(crate) fn is_minified_source(&self) -> bool {
        self.summary.skip == Some(Skip::Minified) && self.family.is_some()
    }

    /// Only a record that one snapshot has made has one. It is never stored.
    pub(crate) fn expansion(&self) -> Option<&Expansion> {
        self.own.as_ref()?.expansion.as_ref()
    }

    /// Its packed keys of one kind.
    pub(crate) fn keys(&self, kind: usize) -> Result<&str, Damage> {
        match (&self.own, &self.place) {
            (Some(own), _) => Ok(&own.keys[kind]),
            (None, place) => place.as_ref().map_or(Ok(""), |it| it.segment.keys(it.row, kind)),
        }
    }

    /// Its packed terms; empty unless it is a source file of the tree.
    pub(crate) fn terms(&self) -> Result<&[u8], Damage> {
        match (&self.own, &self.place) {
            (Some(own), _) => Ok(&own.terms),
            (None, place) => place.as_ref().map_or(Ok(&[]), |it| it.segment.terms(it.row)),
        }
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

fn first_trouble(text: &Text, facts: Option<&FileFacts>) -> Option<Trouble> {
    let problem = facts.and_then(|facts| facts.problems.iter().min_by_key(|it| it.offset));
    let problem = problem.map(|it| (it.offset as usize, it.message.as_str()));
    let (offset, message) = problem.or(text.first_undecodable.map(|offset| (offset, UNDECODABLE)))?;
    let before = &text.text.as_bytes()[..offset.min(text.text.len())];
    Some(Trouble { line: memchr::memchr_iter(b'\n', before).count() as u32 + 1, message: message.to_owned() })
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
