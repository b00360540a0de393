//! How values and attributes are written. There is no tree, so a value is a run of tokens.

use std::ops::Range;

use crowfly_facts::{CallSite, Decorator, DefId, ExprId, List, MAX_ITEMS, Shape, Span, Written};

use super::lower::Lowering;
use super::tokens::Class;
use crate::kit::unquote;

/// Braces that lie deeper are data, and their shape is not kept.
const MAX_DEPTH: usize = 2;

impl Lowering<'_> {
    /// Records the call whose brackets open at the token `open`, and have been read.
    pub(super) fn record_call_at(&mut self, call: ExprId, open: usize) {
        let span = Span::new(self.token(open.saturating_sub(1)).start, self.last_end());
        let arguments = self.written_items(open, 0).unwrap_or(List::EMPTY);
        self.out.call_site(CallSite { expression: call, span, arguments });
    }

    /// Records the tokens from `start` up to here as the value of a variable.
    pub(super) fn record_initialiser_from(&mut self, id: DefId, start: usize) {
        if start < self.at && self.at <= self.end {
            let value = self.written(start..self.at, 0);
            self.out.initialise(id, value);
        }
    }

    /// Keeps the attributes in the inner brackets of `[[…]]` or `__attribute__((…))` for the next definition.
    pub(super) fn keep_attributes(&mut self, open: usize) {
        for run in self.runs(open) {
            let last = run.end - 1;
            let brackets = if self.mark(last) == ")" { self.token(last).partner as usize } else { run.end };
            if !(run.start + 1..=run.end).contains(&brackets) {
                continue;
            }
            let arguments = if brackets < run.end { self.written_items(brackets, 0) } else { None };
            let decorator = Decorator {
                name: self.out.intern(self.token(brackets - 1).text),
                expression: ExprId::UNKNOWN,
                span: self.extent(run),
                arguments: arguments.unwrap_or(List::EMPTY),
            };
            // A parameter's attributes lie in other brackets than those of its function.
            self.attributes.push((self.end, decorator));
        }
    }

    /// Gives a definition the attributes that were read in these brackets since the byte `start`.
    pub(super) fn attach_attributes(&mut self, id: DefId, start: u32) {
        let first =
            self.attributes.iter().rposition(|(_, it)| it.span.start < start).map_or(0, |last| last + 1);
        let own = self.attributes.drain(first..).filter(|&(end, _)| end == self.end);
        let own: Vec<Decorator> = own.map(|(_, decorator)| decorator).collect();
        self.out.decorate(id, &own);
    }

    /// The runs of tokens between the commas of the brackets that open at `open`.
    fn runs(&self, open: usize) -> Vec<Range<usize>> {
        let close = (self.token(open).partner as usize).min(self.end);
        let (mut runs, mut start, mut at) = (Vec::new(), open + 1, open + 1);
        while at < close {
            if self.mark(at) == "," {
                runs.extend((start < at).then_some(start..at));
                start = at + 1;
            }
            at = self.after(at).max(at + 1);
        }
        runs.extend((start < close).then_some(start..close));
        runs
    }

    fn written_items(&mut self, open: usize, depth: usize) -> Option<List<Written>> {
        let runs = self.runs(open);
        if depth > 0 && runs.len() > MAX_ITEMS {
            return None;
        }
        let items: Vec<Written> = runs.into_iter().map(|run| self.written(run, depth)).collect();
        Some(self.out.items(items))
    }

    fn written(&mut self, mut run: Range<usize>, depth: usize) -> Written {
        let is_designated = run.len() > 3 && self.mark(run.start) == "." && self.mark(run.start + 2) == "=";
        let key = is_designated.then(|| {
            let (span, word) = (self.extent(run.start + 1..run.start + 2), self.token(run.start + 1).text);
            let shape = self.out.string(word, Some(0));
            run.start += 3;
            self.out.key(Written { span, key: None, shape })
        });
        Written { span: self.extent(run.clone()), key, shape: self.shape(run, depth) }
    }

    fn shape(&mut self, run: Range<usize>, depth: usize) -> Shape {
        let first = *self.token(run.start);
        if run.clone().all(|at| self.class(at) == Class::Text) {
            let value = match run.len() {
                1 => unquote(first.text),
                _ => run.map(|at| unquote(self.token(at).text)).collect::<String>().into(),
            };
            let is_verbatim =
                first.text.strip_prefix('"').and_then(|it| it.strip_suffix('"')) == Some(&*value);
            return self.out.string(&value, is_verbatim.then_some(1));
        }
        match first.text {
            "{" if depth < MAX_DEPTH && self.after(run.start) == run.end => {
                let shape = if self.mark(run.start + 1) == "." { Shape::Object } else { Shape::List };
                self.written_items(run.start, depth + 1).map_or(Shape::Other, shape)
            }
            _ if self.is_call(run) => Shape::Call,
            _ => Shape::Other,
        }
    }

    /// Whether the tokens are names, members and brackets, and end in arguments.
    fn is_call(&self, run: Range<usize>) -> bool {
        let mut parts = std::iter::successors(Some(run.start), |&at| Some(self.after(at).max(at + 1)))
            .take_while(|&at| at < run.end);
        self.mark(run.end - 1) == ")"
            && self.is_word(run.start)
            && parts.all(|at| matches!(self.mark(at), "" | "." | "->" | "::" | "(" | "["))
    }

    fn extent(&self, run: Range<usize>) -> Span {
        Span::new(self.token(run.start).start, self.token(run.end - 1).end())
    }
}
