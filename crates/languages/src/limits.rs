//! The limits on what is parsed. A file past one is refused whole, from however deep in its front end.

use std::ops::ControlFlow;
use std::panic;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use crowfly_facts::FileFacts;

use crate::Family;

/// The deepest syntax tree. Each term of a sum and each `else if` is one level.
pub(crate) const MAX_LEVELS: usize = 20_000;
/// A parser may use this much processor time, and as much again for each 4 MB.
const PARSE_TIME: Duration = Duration::from_secs(2);

/// Why a file has no facts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// Its syntax nests beyond reason.
    TooDeep,
    /// The parser did not finish in time.
    TooSlow,
    /// The front end panicked.
    Fault,
}

impl Family {
    /// The facts of a file. Whatever it holds, it costs no more than itself.
    pub fn facts(&self, path: &str, text: &str) -> Result<FileFacts, Refusal> {
        isolated(self.lower, path, text)
    }

    /// The same for an installed file, of which only the declarations matter.
    pub fn declarations(&self, path: &str, text: &str) -> Result<FileFacts, Refusal> {
        isolated(self.lower_declarations.unwrap_or(self.lower), path, text)
    }
}

pub(crate) fn isolated(
    lower: fn(&str, &str) -> FileFacts,
    path: &str,
    text: &str,
) -> Result<FileFacts, Refusal> {
    panic::catch_unwind(|| lower(path, text))
        .map_err(|cause| cause.downcast_ref().copied().unwrap_or(Refusal::Fault))
}

/// Leaves the front end, without the message of a panic.
pub(crate) fn refuse(why: Refusal) -> ! {
    panic::resume_unwind(Box::new(why))
}

/// Runs a tree-sitter parser or query over `bytes` bytes. `work` must stop when its argument says so.
/// Processor time is what counts, so that a busy machine refuses nothing that an idle one reads.
pub(crate) fn in_time<T>(bytes: usize, work: impl FnOnce(&mut dyn FnMut() -> ControlFlow<()>) -> T) -> T {
    let allowed = PARSE_TIME.mul_f64(1.0 + bytes as f64 / 4e6);
    let (started, processor, mut is_late) = (Instant::now(), ThreadTime::now(), false);
    let outcome = work(&mut || {
        is_late = started.elapsed() > allowed && processor.elapsed() > allowed;
        if is_late { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    if is_late { refuse(Refusal::TooSlow) } else { outcome }
}

/// Parses with tree-sitter, within the limits.
pub(crate) fn parse(parser: &mut tree_sitter::Parser, text: &[u8]) -> Option<tree_sitter::Tree> {
    let tree = in_time(text.len(), |go_on| {
        let mut progress = |_: &tree_sitter::ParseState| go_on();
        let options = tree_sitter::ParseOptions::new().progress_callback(&mut progress);
        parser.parse_with_options(
            &mut |offset, _| text.get(offset..).unwrap_or_default(),
            None,
            Some(options),
        )
    })?;
    if is_too_deep(&tree) { refuse(Refusal::TooDeep) } else { Some(tree) }
}

/// Looks only into nodes with enough descendants to reach the limit, which few files have.
fn is_too_deep(tree: &tree_sitter::Tree) -> bool {
    let (mut cursor, mut depth) = (tree.walk(), 0);
    while depth <= MAX_LEVELS {
        if depth + cursor.node().descendant_count() > MAX_LEVELS && cursor.goto_first_child() {
            depth += 1;
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return false;
            }
            depth -= 1;
        }
    }
    true
}
