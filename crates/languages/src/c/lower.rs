//! The state of lowering one file, and the steps that everything else is made of.
//!
//! There is no syntax tree. The reader decides by looking ahead (`lookahead.rs`), never goes back, and
//! writes facts as it goes. A mistake cannot outlast the brackets that it is made in, and any word
//! that was stepped over becomes a possible use.

use std::ops::ControlFlow;

use crowfly_facts::{
    Builder, Decorator, DefId, Expr, ExprId, FileFacts, Flags, Kind, Namespaces, Problem, Role, ScopeId,
    ScopeKind, Span,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::source::{Source, is_opener, pair_brackets};
use super::tokens::{Class, Token, classify};
use super::{POINTER, is_c_source, is_cpp_by_name};
use crate::kit::FrontEnd;
use crate::limits::{Refusal, in_time, refuse};
use crate::mending::{Apostrophe, mended};
use crate::syntax::deeper;

/// Code that is nested deeper than this is only searched for words.
pub(super) const MAX_DEPTH: u32 = 400;
const STEPS_BETWEEN_CLOCKS: u32 = 256;

pub(super) fn lower(path: &str, text: &str) -> FileFacts {
    in_time(text.len(), |go_on| lower_until(path, text, go_on))
}

fn lower_until(path: &str, text: &str, go_on: &mut dyn FnMut() -> ControlFlow<()>) -> FileFacts {
    let mut source = Source::read(text);
    let mut out = Builder::default();
    let is_cpp = is_cpp_by_name(path) || !is_c_source(path) && source.shows_cpp();
    classify(&mut source.code, is_cpp);
    classify(&mut source.set_aside, is_cpp);
    if let Some(offset) = pair_brackets(&mut source.code) {
        let paired = mended(text.as_bytes(), Apostrophe::Character).and_then(|it| String::from_utf8(it).ok());
        if let Some(paired) = paired.filter(|it| pair_brackets(&mut Source::read(it).code).is_none()) {
            let mut facts = lower_until(path, &paired, go_on);
            facts.problems.push(Problem { offset, message: "syntax error".to_owned() });
            return facts;
        }
        out.problem(offset, "syntax error");
    }
    source.directives.reverse();
    let mut lowering = Lowering {
        out,
        text,
        end: source.code.len(),
        tokens: source.code,
        directives: source.directives,
        comments: source.comments,
        is_cpp,
        has_c_linkage: is_c_source(path),
        go_on: Some(go_on),
        ..Lowering::default()
    };
    lowering.is_list = lowering.holds_only_invocations();
    lowering.repeat(Lowering::declaration);
    lowering.directives_before(u32::MAX);
    lowering.tokens.extend(source.set_aside);
    lowering.doubt_the_rest();
    lowering.comments.iter().for_each(|&comment| lowering.out.comment(comment));
    lowering.out.finish()
}

#[derive(Default)]
pub(super) struct Lowering<'t> {
    pub(super) out: Builder,
    pub(super) text: &'t str,
    /// The tokens of the file, or of the directive that is being read.
    pub(super) tokens: Vec<Token<'t>>,
    pub(super) at: usize,
    /// Where the innermost brackets end. Nothing past it can be seen.
    pub(super) end: usize,
    pub(super) depth: u32,
    steps: u32,
    go_on: Option<&'t mut dyn FnMut() -> ControlFlow<()>>,
    /// Those still to be read, the next one last.
    pub(super) directives: Vec<Span>,
    /// The positions of the open branches of `#if`, the innermost last.
    pub(super) branches: Vec<usize>,
    comments: Vec<Span>,
    pub(super) is_cpp: bool,
    /// The file is a list of macro uses, to which each file that includes it gives a meaning.
    pub(super) is_list: bool,
    /// The name of the module that the file is a unit of, without any partition.
    pub(super) module: String,
    pub(super) has_c_linkage: bool,
    pub(super) in_unnamed_namespace: bool,
    /// A `>` ends a list of template arguments here.
    pub(super) in_angles: bool,
    /// The macro whose body is being read.
    pub(super) macro_body: Option<DefId>,
    /// The value that ends a macro's body, if that is a declaration without its semicolon.
    pub(super) last_initialiser: Option<ExprId>,
    /// The namespaces that the macro being read opens and does not close.
    pub(super) left_open: Vec<ExprId>,
    /// The function whose body is being read, with the scope of its parameters and labels.
    pub(super) function: Option<(DefId, ScopeId)>,
    /// The owner of the template parameters just read, which the next definition becomes.
    pub(super) template: Option<DefId>,
    /// What holds the members that each scope defines for each qualifier.
    pub(super) extensions: FxHashMap<(ScopeId, &'t str), DefId>,
    /// The macros that may have opened a namespace in each scope.
    pub(super) openers: FxHashSet<(ScopeId, &'t str)>,
    /// The attributes that no definition has taken yet, each with the end of the brackets around it.
    pub(super) attributes: Vec<(usize, Decorator)>,
    literals: FxHashMap<(&'static str, &'t str), ExprId>,
}

impl<'t> FrontEnd<'t> for Lowering<'t> {
    fn builder(&mut self) -> &mut Builder {
        &mut self.out
    }

    fn text(&self) -> &'t str {
        self.text
    }
}

impl<'t> Lowering<'t> {
    pub(super) fn token(&self, at: usize) -> &Token<'t> {
        if at < self.end { &self.tokens[at] } else { &Token::END }
    }

    pub(super) fn class(&self, at: usize) -> Class {
        self.token(at).class
    }

    pub(super) fn is_word(&self, at: usize) -> bool {
        self.class(at) == Class::Word
    }

    /// The text of a keyword or of punctuation; empty for an identifier.
    pub(super) fn mark(&self, at: usize) -> &'t str {
        let token = self.token(at);
        if token.class == Class::Word { "" } else { token.text }
    }

    pub(super) fn next(&self) -> &'t str {
        self.mark(self.at)
    }

    pub(super) fn eat(&mut self, mark: &str) -> bool {
        let is_next = self.next() == mark;
        self.at += usize::from(is_next);
        is_next
    }

    /// The position after a token or, if it opens brackets, after those.
    pub(super) fn after(&self, at: usize) -> usize {
        let token = self.token(at);
        if !is_opener(token.text) {
            return at + 1;
        }
        let close = (token.partner as usize).min(self.end);
        close + usize::from(self.token(close).partner as usize == at)
    }

    pub(super) fn skip(&mut self) {
        self.at = self.after(self.at).min(self.end);
    }

    /// Runs `step` on the contents of the brackets that open here, and moves past them.
    pub(super) fn inside<T>(&mut self, step: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let (after, outer) = (self.after(self.at), (self.end, self.in_angles));
        self.end = (self.token(self.at).partner as usize).min(self.end);
        (self.at, self.in_angles) = (self.at + 1, false);
        let result = self.nested(step);
        (self.at, (self.end, self.in_angles)) = (after, outer);
        result
    }

    /// Runs a step that may lead to itself, unless that has gone too deep.
    pub(super) fn nested<T>(&mut self, step: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.count_step();
        self.depth += 1;
        let result = (self.depth < MAX_DEPTH).then(|| deeper(|| step(self)));
        self.depth -= 1;
        result
    }

    fn count_step(&mut self) {
        self.steps = (self.steps + 1) % STEPS_BETWEEN_CLOCKS;
        if self.steps == 0 && self.go_on.as_mut().is_some_and(|go_on| go_on().is_break()) {
            refuse(Refusal::TooSlow);
        }
    }

    /// Runs `step` until the brackets end, stepping over whatever it cannot read.
    pub(super) fn repeat(&mut self, mut step: impl FnMut(&mut Self)) {
        while self.at < self.end {
            self.count_step();
            let before = self.at;
            self.directives_before(self.tokens[before].start);
            step(self);
            if self.at == before {
                self.skip();
            }
        }
    }

    pub(super) fn in_scope<T>(&mut self, scope: ScopeId, step: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.out.scope, scope);
        let result = step(self);
        self.out.scope = outer;
        result
    }

    pub(super) fn nearest_scope(&self, is_wanted: impl Fn(ScopeKind) -> bool) -> ScopeId {
        let facts = self.out.facts();
        facts.scope_chain(self.out.scope).find(|&it| is_wanted(facts[it].kind)).unwrap_or(ScopeId::ROOT)
    }

    /// The scope that a declaration here goes into.
    pub(super) fn home(&self) -> ScopeId {
        self.nearest_scope(|kind| kind != ScopeKind::Header)
    }

    pub(super) fn home_kind(&self) -> ScopeKind {
        self.out.facts()[self.home()].kind
    }

    /// The namespace around this place. What a macro declares stays within the macro.
    pub(super) fn namespace_scope(&self) -> ScopeId {
        if self.macro_body.is_some() {
            self.home()
        } else {
            self.nearest_scope(|kind| kind == ScopeKind::Module)
        }
    }

    /// The class whose body this is.
    pub(super) fn own_class(&self) -> Option<DefId> {
        let scope = &self.out.facts()[self.home()];
        scope.owner.filter(|_| scope.kind == ScopeKind::Members)
    }

    /// What a word is known to be from this file alone.
    pub(super) fn binding(&mut self, at: usize) -> Option<DefId> {
        let name = self.out.intern(self.token(at).text);
        self.out.binding(self.out.scope, name)
    }

    /// Whether the word is surely no type. A macro's parameter may be one.
    pub(super) fn is_variable(&mut self, at: usize) -> bool {
        let is_data = |it: DefId, this: &Self| {
            matches!(this.out[it].kind, Kind::Variable | Kind::Parameter)
                && !this.out[it].flags.contains(Flags::TENTATIVE)
        };
        self.binding(at).is_some_and(|it| is_data(it, self)) && !self.is_macro_parameter(at)
    }

    pub(super) fn is_macro_parameter(&mut self, at: usize) -> bool {
        let Some(owner) = self.macro_body else { return false };
        self.binding(at).is_some_and(|it| self.out.facts()[self.out[owner].parameters].contains(&it))
    }

    /// Defines `name` at a token.
    pub(super) fn define(
        &mut self,
        scope: ScopeId,
        name: &str,
        at: usize,
        kind: Kind,
        namespaces: Namespaces,
    ) -> DefId {
        if kind == Kind::Variant
            || kind != Kind::Parameter && self.out.facts()[scope].owner == self.macro_body
        {
            self.note_declared(name);
        }
        self.tokens[at].is_recorded = true;
        let start = self.tokens[at].start;
        let id = match self.template.take_if(|_| kind != Kind::Parameter) {
            Some(id) => {
                let name = self.out.intern(name);
                let it = &mut self.out[id];
                (it.name, it.kind, it.scope, it.offset, it.flags) =
                    (name, kind, scope, start, Flags::empty());
                id
            }
            None => self.out.define_in(scope, name, kind, start),
        };
        self.out[id].namespaces = namespaces;
        let is_internal = self.in_unnamed_namespace && self.out.facts()[scope].kind == ScopeKind::Module;
        self.out[id].flags.set(Flags::INTERNAL_LINKAGE, is_internal);
        if let Some(owner) = self.macro_body.filter(|_| name.contains(super::PASTE)) {
            self.out[id].flags |= Flags::UNSPELLED;
            if kind.is_class() || kind == Kind::TypeAlias {
                self.note_pasted_type(owner, name);
            }
        }
        id
    }

    /// Defines the next word in the current scope, and moves past it.
    pub(super) fn define_next(&mut self, kind: Kind, namespaces: Namespaces) -> DefId {
        self.at += 1;
        self.define(self.home(), self.tokens[self.at - 1].text, self.at - 1, kind, namespaces)
    }

    pub(super) fn define_unnamed(&mut self, kind: Kind) -> DefId {
        let start = self.offset();
        self.out.define_unnamed("", kind, Span::new(start, start))
    }

    /// Where the next token starts, or else where the last one ended.
    pub(super) fn offset(&self) -> u32 {
        self.tokens.get(self.at).map_or_else(|| self.last_end(), |it| it.start)
    }

    pub(super) fn last_end(&self) -> u32 {
        self.tokens[..self.at.min(self.tokens.len())].last().map_or(0, Token::end)
    }

    /// Fills in what answers show of a declaration that ends here, and whose head ended at `head_end`.
    pub(super) fn describe(&mut self, id: DefId, start: u32, head_end: u32) {
        let start = if self.out[id].span.start < start { self.out[id].span.start } else { start };
        let end = self.last_end().max(start);
        self.out[id].span = Span::new(start, end);
        self.attach_attributes(id, start);
        if self.out.facts().is_symbol(id) {
            self.out[id].signature = Span::new(start, head_end.clamp(start, end));
            self.out[id].doc = self.comments_above(start);
        }
    }

    /// The comments that have the lines just above `offset` to themselves.
    fn comments_above(&self, offset: u32) -> Span {
        let earlier = self.comments[..self.comments.partition_point(|it| it.end <= offset)].iter().rev();
        let mut next = offset as usize;
        let mut run = earlier.take_while(|comment| {
            let gap = &self.text[comment.end as usize..std::mem::replace(&mut next, comment.start as usize)];
            let before = self.text[..next].bytes().rfind(|byte| !matches!(byte, b' ' | b'\t'));
            gap.trim_start().is_empty()
                && gap.matches('\n').count() <= 1
                && matches!(before, None | Some(b'\n'))
        });
        run.next().map_or(Span::default(), |last| Span::new(run.last().unwrap_or(last).start, last.end))
    }

    pub(super) fn refer(&mut self, at: usize, role: Role, expression: ExprId, call: Option<ExprId>) {
        let token = &mut self.tokens[at];
        if token.class == Class::Word && !std::mem::replace(&mut token.is_recorded, true) {
            self.out.refer(token.text, token.start, role, expression, call);
        }
    }

    /// Moves past a word that stands for nothing declared, such as `override`.
    pub(super) fn pass_word(&mut self) {
        self.refer(self.at, Role::Read, ExprId::NULL, None);
        self.at += 1;
    }

    /// An expression whose doubts extend to members and to top-level names alike.
    pub(super) fn anywhere(&mut self, readings: &[ExprId]) -> ExprId {
        let readings = self.out.expressions(readings.iter().copied());
        self.out.add(Expr::FirstKnown(readings))
    }

    /// Makes a possible use of each word that was stepped over.
    pub(super) fn doubt_the_rest(&mut self) {
        for at in 0..self.tokens.len() {
            if self.tokens[at].class == Class::Word && !self.tokens[at].is_recorded {
                let unknown = self.out.member(ExprId::UNKNOWN, self.tokens[at].text, Namespaces::all());
                let doubted = self.anywhere(&[unknown]);
                self.refer(at, Role::Read, doubted, None);
            }
        }
    }

    pub(super) fn literal(&mut self, class: &'static str, text: &'t str) -> ExprId {
        *self.literals.entry((class, text)).or_insert_with(|| self.out.literal(class, text))
    }

    /// The type of a pointer to, or an array of, a type.
    pub(super) fn pointer_to(&mut self, target: ExprId) -> ExprId {
        let pointer = self.out.builtin(POINTER);
        self.out.apply(pointer, &[target])
    }

    pub(super) fn instance(&mut self, declared: ExprId) -> ExprId {
        if declared == ExprId::UNKNOWN { declared } else { self.out.add(Expr::Instance(declared)) }
    }
}
