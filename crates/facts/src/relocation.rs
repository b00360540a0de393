//! Moving facts from a text that was taken out of a file to their places in that file.

use crate::{Builder, FileFacts, Span};

impl Builder {
    /// The finished facts, with each offset passed through `locate`, which must keep their order.
    pub fn finish_at(self, locate: impl Fn(u32) -> u32) -> FileFacts {
        let mut facts = self.finish();
        let span = |it: &mut Span| *it = Span::new(locate(it.start), locate(it.end));
        for reference in &mut facts.references {
            let end = locate(reference.end());
            reference.offset = locate(reference.offset);
            reference.length = u16::try_from(end - reference.offset).unwrap_or(u16::MAX);
        }
        for definition in &mut facts.definitions {
            definition.offset = locate(definition.offset);
            let spans = [&mut definition.span, &mut definition.signature, &mut definition.doc];
            spans.into_iter().filter(|it| **it != Span::default()).for_each(span);
        }
        facts.comments.iter_mut().for_each(span);
        facts.problems.iter_mut().for_each(|it| it.offset = locate(it.offset));
        facts.directives.branches.iter_mut().for_each(|it| span(&mut it.span));
        facts.directives.includes.iter_mut().for_each(|it| it.offset = locate(it.offset));
        facts.written.relocate(&locate);
        facts
    }
}
