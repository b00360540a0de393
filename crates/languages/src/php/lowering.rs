//! The state of lowering one file.

use crowfly_facts::{Builder, DefId, ExprId, FileFacts, Kind, Role, ScopeId, ScopeKind, Span};
use php_rs_parser::bumpalo::Bump;
use php_rs_parser::diagnostics::ParseError;
use rustc_hash::{FxHashMap, FxHashSet};

use super::classes::Class;
use super::names::Namespace;
use super::parse::{self, Parsed, SourceMap};
use super::variables::{Frame, Reassignments};
use crate::Extent;
use crate::kit::FrontEnd;
use crate::limits::{MAX_LEVELS, Refusal, refuse};

pub(super) struct Lowering<'a> {
    pub(super) out: Builder,
    pub(super) path: &'a str,
    /// The text of the file. For a template it is not what the parser read.
    pub(super) text: &'a str,
    pub(super) map: SourceMap,
    pub(super) extent: Extent,
    pub(super) namespace: Namespace<'a>,
    pub(super) modules: FxHashMap<String, ExprId>,
    /// The spellings that the file has offered, each with whether it is a class's.
    pub(super) spellings: FxHashSet<(&'a str, bool)>,
    /// The class around the code.
    pub(super) class: Option<Class<'a>>,
    /// The innermost function, and those around it.
    pub(super) frame: Frame<'a>,
    pub(super) outer_frames: Vec<Frame<'a>>,
    /// The type parameters and type aliases that docblocks have declared, innermost last.
    pub(super) doc_types: Vec<(&'a str, ExprId)>,
    /// Where the types start that have been read for a variable of a statement's docblock.
    pub(super) documented: FxHashSet<u32>,
    pub(super) reassignments: Reassignments<'a>,
    /// In a template, what its variables come from.
    pub(super) context: Option<ExprId>,
    depth: usize,
}

pub(super) fn lower(path: &str, text: &str, extent: Extent) -> FileFacts {
    let arena = Bump::new();
    let parsed = parse::parse(&arena, text);
    let mut lowering = Lowering::new(path, text, SourceMap::default(), extent);
    lowering.note_faults(&parsed);
    let parsed = parse::repaired(&arena, &parsed).unwrap_or(parsed);
    lowering.program(&parsed, None);
    lowering.out.finish()
}

impl<'a> Lowering<'a> {
    pub(super) fn new(path: &'a str, text: &'a str, map: SourceMap, extent: Extent) -> Self {
        Self {
            out: Builder::default(),
            path,
            text,
            map,
            extent,
            namespace: Namespace::default(),
            modules: FxHashMap::default(),
            spellings: FxHashSet::default(),
            class: None,
            frame: Frame::new(ScopeId::ROOT),
            outer_frames: Vec::new(),
            doc_types: Vec::new(),
            documented: FxHashSet::default(),
            reassignments: Reassignments::default(),
            context: None,
            depth: 0,
        }
    }

    pub(super) fn note_faults(&mut self, parsed: &Parsed<'_>) {
        for fault in parse::faults(parsed) {
            if matches!(fault, ParseError::NestingTooDeep { .. }) {
                refuse(Refusal::TooDeep);
            }
            self.out.problem(self.map.position(fault.span().start), "syntax error");
        }
    }

    /// Variables outside functions are local too, as no declaration says which files share them.
    pub(super) fn program(&mut self, parsed: &'a Parsed<'a>, template: Option<DefId>) {
        parsed.comments.iter().for_each(|it| self.out.comment(self.span(it.span)));
        self.reassignments = Reassignments::of(parsed.source);
        self.frame = Frame::new(self.out.enter(ScopeKind::Block, template));
        self.statements(&parsed.program.stmts);
        let frame = std::mem::replace(&mut self.frame, Frame::new(ScopeId::ROOT));
        self.settle_variables(frame.written);
    }

    /// Where a span of the parser's is in the file.
    pub(super) fn span(&self, span: php_ast::Span) -> Span {
        self.locate(Span::new(span.start, span.end))
    }

    /// Where `name` starts, if the file spells it at the end of `span`. Generated code has no tokens.
    pub(super) fn token(&self, name: &str, span: php_ast::Span) -> Option<u32> {
        let start = span.end.checked_sub(name.len() as u32)?;
        // `"${name}"` ends in a brace.
        let mut starts = [start, start.saturating_sub(1)].into_iter().map(|it| self.map.position(it));
        starts.find(|&it| {
            !name.is_empty() && self.text.get(it as usize..).is_some_and(|it| it.starts_with(name))
        })
    }

    /// Records the reference at the end of `span`.
    pub(super) fn refer(
        &mut self,
        name: &str,
        span: php_ast::Span,
        role: Role,
        lookup: ExprId,
        call: Option<ExprId>,
    ) {
        if let Some(offset) = self.token(name, span) {
            self.out.refer(name, offset, role, lookup, call);
        }
    }

    /// Defines the name at the end of `span`.
    pub(super) fn define(&mut self, scope: ScopeId, name: &str, kind: Kind, span: php_ast::Span) -> DefId {
        let offset = self.token(name, span).unwrap_or(self.span(span).start);
        self.out.define_in(scope, name, kind, offset)
    }

    /// Runs one step of the walk. The parser bounds nesting, but not the length of a chain or a sum.
    pub(super) fn deeper<T>(&mut self, step: impl FnOnce(&mut Self) -> T) -> T {
        if self.depth == MAX_LEVELS {
            refuse(Refusal::TooDeep);
        }
        self.depth += 1;
        let result = crate::syntax::deeper(|| step(self));
        self.depth -= 1;
        result
    }
}

impl<'a> FrontEnd<'a> for Lowering<'a> {
    fn builder(&mut self) -> &mut Builder {
        &mut self.out
    }

    fn text(&self) -> &'a str {
        self.text
    }

    fn locate(&self, span: Span) -> Span {
        let start = self.map.position(span.start);
        Span::new(start, self.map.position(span.end).max(start))
    }
}
