//! Cutting results that are too large, and keeping them whole to be read in parts.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use regex::{Regex, RegexBuilder};
use rmcp::model::{CallToolResult, ContentBlock, ResourceContents};
use serde_json::json;

use crate::table::counted;
use crate::tokens;

/// A page leaves this much of the limit for the estimate's error, and some tokens for the note.
const PAGE_SHARE: f64 = 0.85;
const NOTE_TOKENS: u64 = 70;
const FEWEST_PAGE_TOKENS: u64 = 20;
/// Links and blobs stay beside a page if they take no more than this of the limit.
const ATTACHMENT_SHARE: f64 = 0.1;
/// Of a longer line, a filter shows only the surroundings of each match.
const LONGEST_LINE: usize = 600;

pub(super) struct Results {
    limit: u64,
    spool: Mutex<Spool>,
}

/// One file without a name, so that results take no memory and are gone with the process.
#[derive(Default)]
struct Spool {
    file: Option<File>,
    /// Where each result starts, and its length.
    places: Vec<(u64, usize)>,
}

impl Results {
    pub(super) fn new(limit: u64) -> Self {
        Self { limit, spool: Mutex::default() }
    }

    /// Content and structured content each have the limit, since clients show one or the other. Images and
    /// audio do not count, since a model does not get them as text. What cannot be kept is not cut.
    pub(super) fn bounded(&self, mut result: CallToolResult) -> CallToolResult {
        let text = result.content.iter().filter_map(text_of).collect::<Vec<_>>().join("\n");
        let attachments = result.content.iter().filter(|it| is_attachment(it));
        let attachments: Vec<String> = attachments.map(|it| json!(it).to_string()).collect();
        let (count, attachments) = (attachments.len(), attachments.join("\n"));
        let (mut room, mut notes) = (self.limit, Vec::new());
        if fits(&attachments, (self.limit as f64 * ATTACHMENT_SHARE) as u64) {
            room -= tokens::estimate(&attachments);
        } else if !fits(&format!("{text}{attachments}"), self.limit)
            && let Some(id) = self.keep(&attachments)
        {
            // A page of base64 tells a model nothing.
            let has_blob = result.content.iter().any(|it| is_attachment(it) && it.as_resource().is_some());
            result.content.retain(|it| !is_attachment(it));
            if text.is_empty() && !has_blob {
                notes = self.page(&id, &attachments, 0);
            } else {
                notes.push(ContentBlock::text(format!(
                    "[Result cut: {} of links or binary data, {} characters. read_result(id=\"{id}\") gives them as JSON, one a line.]",
                    counted(count as u64, "block"),
                    attachments.chars().count()
                )));
                room = room.saturating_sub(NOTE_TOKENS);
            }
        }
        result.meta.take_if(|it| !fits(&json!(it).to_string(), self.limit));
        if !fits(&text, room)
            && let Some(id) = self.keep(&text)
        {
            let position = result.content.iter().position(|it| text_of(it).is_some()).unwrap_or(0);
            result.content.retain(|it| text_of(it).is_none());
            result.content.splice(position..position, self.page(&id, &text, 0));
        }
        result.content.extend(notes);
        if let Some(structured) = result.structured_content.as_ref().map(ToString::to_string)
            && !fits(&structured, self.limit)
            && let Some(id) = self.keep(&structured)
        {
            result.structured_content = None;
            if text.is_empty() && attachments.is_empty() {
                result.content.extend(self.page(&id, &structured, 0));
            } else {
                result.content.push(ContentBlock::text(format!(
                    "[Its structured content was cut too, and is kept as {id}.]"
                )));
            }
        }
        result
    }

    /// `offset` is in characters.
    pub(super) fn read(&self, id: &str, offset: usize, pattern: Option<&str>) -> Result<Vec<ContentBlock>> {
        let text = self.spool.lock().unwrap_or_else(PoisonError::into_inner).get(id)?;
        let length = text.chars().count();
        ensure!(offset <= length, "offset {offset} is past the end: {id} has {length} characters");
        let Some(pattern) = pattern else { return Ok(self.page(id, &text, offset)) };
        // `total (net)` is a valid regex, but is meant as it stands.
        let built = |source: &str| {
            RegexBuilder::new(source).multi_line(true).crlf(true).case_insensitive(true).build()
        };
        let regex = built(pattern)
            .ok()
            .filter(|it| it.is_match(&text))
            .map_or_else(|| built(&regex::escape(pattern)), Ok);
        Ok(self.matches(id, &text, offset, &regex.ok().context("the pattern is too long")?))
    }

    /// The id by which the text can be read.
    pub(super) fn keep(&self, text: &str) -> Option<String> {
        self.spool.lock().unwrap_or_else(PoisonError::into_inner).add(text).ok()
    }

    pub(super) fn limit(&self) -> u64 {
        self.limit
    }

    fn page_tokens(&self) -> u64 {
        ((self.limit as f64 * PAGE_SHARE) as u64).saturating_sub(NOTE_TOKENS).max(FEWEST_PAGE_TOKENS)
    }

    fn page(&self, id: &str, text: &str, offset: usize) -> Vec<ContentBlock> {
        let rest = &text[byte_of(text, offset)..];
        let mut page = tokens::prefix_within(rest, self.page_tokens());
        if let Some(end) = page.rfind('\n').filter(|&end| page.len() < rest.len() && end > page.len() / 2) {
            page = &page[..=end];
        }
        let (end, length) = (offset + page.chars().count(), text.chars().count());
        let note = if end < length {
            format!(
                "[Result cut: characters {offset} to {end} of {length}. read_result(id=\"{id}\", offset={end}) continues; \
                 with pattern it gives only the lines that match.]"
            )
        } else {
            format!("[End of {id}: characters {offset} to {end}.]")
        };
        vec![ContentBlock::text(page), ContentBlock::text(note)]
    }

    fn matches(&self, id: &str, text: &str, offset: usize, regex: &Regex) -> Vec<ContentBlock> {
        let (mut done, mut characters, mut room) = (byte_of(text, offset), offset, self.page_tokens());
        let mut lines = String::new();
        while let Some(found) = regex.find_at(text, done).filter(|_| done < text.len()) {
            let earliest = text.floor_char_boundary(found.start().saturating_sub(LONGEST_LINE / 2)).max(done);
            let start = text[earliest..found.start()].rfind('\n').map_or(earliest, |at| earliest + at + 1);
            let latest = text.ceil_char_boundary(start + LONGEST_LINE);
            let end = text[found.start()..latest].find('\n').map_or(latest, |at| found.start() + at + 1);
            characters += text[done..start].chars().count();
            let line = format!("{characters}: {}\n", text[start..end].trim_end_matches(['\r', '\n']));
            let cost = tokens::estimate(&line);
            if cost > room && !lines.is_empty() {
                let note = format!(
                    "[More lines match: read_result(id=\"{id}\", offset={characters}) with the same pattern.]"
                );
                return vec![ContentBlock::text(lines), ContentBlock::text(note)];
            }
            lines += &line;
            characters += text[start..end].chars().count();
            (done, room) = (end, room.saturating_sub(cost));
        }
        if lines.is_empty() {
            return vec![ContentBlock::text(format!("No line of {id} matches."))];
        }
        vec![
            ContentBlock::text(lines),
            ContentBlock::text("[No more lines match. Each begins with its offset.]"),
        ]
    }
}

impl Spool {
    fn add(&mut self, text: &str) -> io::Result<String> {
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(tempfile::tempfile()?),
        };
        let start = file.seek(SeekFrom::End(0))?;
        file.write_all(text.as_bytes())?;
        self.places.push((start, text.len()));
        Ok(format!("r{}", self.places.len()))
    }

    fn get(&mut self, id: &str) -> Result<String> {
        let number = id.trim_start_matches('r').parse::<usize>().ok();
        let place = number.and_then(|it| self.places.get(it.checked_sub(1)?)).zip(self.file.as_mut());
        let (&(start, length), file) = place.with_context(|| {
            format!("there is no result {id}. Use the id in the note of a cut result; results last until the gateway ends")
        })?;
        let mut text = String::with_capacity(length);
        file.seek(SeekFrom::Start(start))?;
        file.take(length as u64).read_to_string(&mut text)?;
        Ok(text)
    }
}

pub(super) fn fits(text: &str, tokens: u64) -> bool {
    tokens::prefix_within(text, tokens).len() == text.len()
}

/// A link or a blob.
fn is_attachment(block: &ContentBlock) -> bool {
    text_of(block).is_none() && !matches!(block, ContentBlock::Image(_) | ContentBlock::Audio(_))
}

fn byte_of(text: &str, characters: usize) -> usize {
    text.char_indices().nth(characters).map_or(text.len(), |(at, _)| at)
}

pub(super) fn text_of(block: &ContentBlock) -> Option<&str> {
    match block {
        ContentBlock::Text(it) => Some(&it.text),
        ContentBlock::Resource(it) => match &it.resource {
            ResourceContents::TextResourceContents { text, .. } => Some(text),
            _ => None,
        },
        _ => None,
    }
}
