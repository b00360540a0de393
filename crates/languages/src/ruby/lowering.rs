//! The state of lowering one file, and its entry point.

use std::collections::BTreeMap;

use crowfly_facts::{Builder, DefId, Expr, ExprId, FileFacts, Flags, Kind, NameId, ScopeId, ScopeKind, Span};
use ruby_prism::Options;
use rustc_hash::FxHashMap;

use super::methods::Method;
use super::sorbet::Sig;
use super::tokens::span;
use crate::limits::{Refusal, refuse};

/// Prism gives up at this depth, and each level takes a few frames of its own.
const PARSER_LEVELS: usize = 10_000;
const STACK_PER_LEVEL: usize = 8 << 10;
/// Prism also recurses over chains such as `a && b && c`, whose length it does not limit.
const STACK_PER_BYTE: usize = 128;
/// Prism takes quadratic time over a run of prefix operators, and cannot be interrupted.
const MAX_PREFIXES: usize = 1024;

pub(super) struct Lowering<'t> {
    pub(super) text: &'t str,
    pub(super) out: Builder,
    pub(super) context: Context,
    pub(super) method: Method,
    /// The scopes whose variables are in sight, outermost first.
    pub(super) locals: Vec<ScopeId>,
    /// The values that leave the innermost block by `next`.
    pub(super) block_results: Vec<ExprId>,
    /// The signature that the next method or attribute gets.
    pub(super) sig: Option<Sig>,
    /// Each holder's superclass and included modules, in the order of the source.
    pub(super) bases: BTreeMap<DefId, Vec<ExprId>>,
    /// All that is assigned to each local variable.
    pub(super) assigned: BTreeMap<DefId, Vec<ExprId>>,
    /// How often each variable with a sigil is assigned, by its scope and name, and where last.
    pub(super) assignments: FxHashMap<(ScopeId, NameId, bool), (usize, DefId)>,
    /// How the names start and end that `send` is given with a hole in them.
    pub(super) sent_patterns: Vec<(String, String)>,
    /// The modules that extend `ActiveSupport::Concern`, ascending.
    pub(super) concerns: Vec<DefId>,
    pub(super) depth: usize,
    comments: Vec<Span>,
}

/// What a piece of code runs on, and where it defines things.
#[derive(Clone, Copy)]
pub(super) struct Context {
    pub(super) body: Body,
    /// The members of the innermost class or module, which has the constants.
    pub(super) lexical: ScopeId,
    /// What `def` defines methods on, and with which flags.
    pub(super) holder: DefId,
    pub(super) flags: Flags,
    /// The code may run on any class, so what it defines gets a holder of its own.
    pub(super) is_loose: bool,
    /// The holder is a module, and the code runs on each class that includes it.
    pub(super) runs_on_includer: bool,
    /// A bare `module_function` has been called.
    pub(super) copies_to_module: bool,
    pub(super) this: ExprId,
    /// Whose instance variables it has.
    pub(super) owner: Owner,
}

/// What kind of code is being lowered. A plain block is of the kind around it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Body {
    Script,
    Class,
    /// A group of RSpec's examples.
    Group,
    Method,
}

/// A class, or its instances.
#[derive(Clone, Copy)]
pub(super) struct Owner {
    pub(super) class: DefId,
    pub(super) is_static: bool,
}

impl<'t> Lowering<'t> {
    pub(super) fn new(text: &'t str) -> Self {
        let mut out = Builder::default();
        // The first definition is always what the top level runs on.
        let main = out.define_unnamed("", Kind::Object, Span::default());
        out.members(main);
        let context = Context {
            body: Body::Script,
            lexical: ScopeId::ROOT,
            holder: main,
            flags: Flags::empty(),
            is_loose: false,
            runs_on_includer: false,
            copies_to_module: false,
            this: out.add(Expr::This(main)),
            owner: Owner { class: main, is_static: false },
        };
        let (method, locals, block_results, sig, comments) = Default::default();
        let (bases, assigned, assignments, sent_patterns, concerns) = Default::default();
        Self {
            text,
            out,
            context,
            method,
            locals,
            block_results,
            sig,
            bases,
            assigned,
            assignments,
            sent_patterns,
            concerns,
            depth: 0,
            comments,
        }
    }

    /// Lowers `code`, which has the text's code at the same offsets.
    pub(super) fn program(mut self, code: &[u8]) -> FileFacts {
        if has_too_many_prefixes(code) {
            refuse(Refusal::TooDeep);
        }
        // The text has been decoded, whatever a magic comment says.
        let options = Options::default().partial_script(true).encoding("UTF-8").encoding_locked(true).build();
        let stack = (1 << 20) + code.len().min(PARSER_LEVELS) * STACK_PER_LEVEL + code.len() * STACK_PER_BYTE;
        let parsed = stacker::maybe_grow(stack, stack, || ruby_prism::parse_with_options(code, &options));
        if let Some(error) = parsed.errors().next() {
            let offset = self.text.floor_char_boundary(error.location().start() as usize);
            self.out.problem(
                offset as u32,
                format!("syntax error: {}", String::from_utf8_lossy(error.message())),
            );
        }
        self.comments = parsed.comments().map(|it| span(&it.location())).collect();
        self.comments.sort_unstable_by_key(|it| it.start);
        self.comments.iter().for_each(|&it| self.out.comment(it));
        if let Some(program) = parsed.node().as_program_node() {
            self.with_own_locals(None, |this| this.statements(Some(program.statements())));
        }
        self.finish()
    }

    pub(super) fn finish(mut self) -> FileFacts {
        // The module that is included last is searched first.
        for (holder, bases) in std::mem::take(&mut self.bases) {
            self.out[holder].bases = self.out.expressions(bases.into_iter().rev());
        }
        for (variable, values) in std::mem::take(&mut self.assigned) {
            self.out[variable].value = Some(self.out.union(values));
        }
        self.mark_sent_methods();
        self.out.finish()
    }

    /// Runs `step` in another context.
    pub(super) fn within<T>(&mut self, context: Context, step: impl FnOnce(&mut Self) -> T) -> T {
        let (outer, scope) = (std::mem::replace(&mut self.context, context), self.out.scope);
        let result = step(self);
        (self.context, self.out.scope) = (outer, scope);
        result
    }

    /// Runs `step` in a scope that sees no variables from outside, as the body of a class or method does.
    pub(super) fn with_own_locals<T>(
        &mut self,
        owner: Option<DefId>,
        step: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let scope = self.out.enter(ScopeKind::Block, owner);
        let locals = std::mem::replace(&mut self.locals, vec![scope]);
        let flow = self.out.set_flow_state(Default::default());
        let result = step(self);
        self.out.set_flow_state(flow);
        self.locals = locals;
        result
    }

    /// `self` in the methods of a class or of its instances.
    pub(super) fn this_of(&mut self, owner: Owner) -> ExprId {
        let instance = self.out.add(Expr::This(owner.class));
        if owner.is_static { self.out.add(Expr::ClassOf(instance)) } else { instance }
    }

    /// The context in the body of a class.
    pub(super) fn class_context(&mut self, class: DefId) -> Context {
        let owner = Owner { class, is_static: true };
        Context {
            body: Body::Class,
            lexical: self.context.lexical,
            holder: class,
            flags: Flags::empty(),
            is_loose: false,
            runs_on_includer: false,
            copies_to_module: false,
            this: self.this_of(owner),
            owner,
        }
    }

    /// The context in the body of a method.
    pub(super) fn method_context(&mut self, owner: Owner) -> Context {
        // Where an `end` is missing, the methods after it seem to be nested.
        let is_loose = self.out.facts().problems.is_empty();
        Context { body: Body::Method, is_loose, this: self.this_of(owner), owner, ..self.context }
    }

    /// The lines of comment right above an offset.
    pub(super) fn comment_above(&self, offset: u32) -> Span {
        let before = &self.comments[..self.comments.partition_point(|it| it.start < offset)];
        let mut doc = Span::new(offset, offset);
        for comment in before.iter().rev() {
            let gap = self.text.get(comment.end as usize..doc.start as usize).unwrap_or("-");
            let line = self.text.get(..comment.start as usize).unwrap_or("-").trim_end_matches([' ', '\t']);
            let is_next = gap.trim_start().is_empty() && gap.matches('\n').nth(1).is_none();
            if !is_next || !(line.is_empty() || line.ends_with('\n')) {
                break;
            }
            doc = Span::new(comment.start, if doc.is_empty() { comment.end } else { doc.end });
        }
        if doc.is_empty() { Span::default() } else { doc }
    }
}

fn has_too_many_prefixes(code: &[u8]) -> bool {
    let is_prefix = |byte: &&u8| matches!(byte, b'-' | b'+' | b'!' | b'~');
    let mut runs = code.split(|byte| !is_prefix(&byte) && !byte.is_ascii_whitespace());
    runs.any(|run| run.len() > MAX_PREFIXES && run.iter().filter(is_prefix).count() > MAX_PREFIXES)
}
