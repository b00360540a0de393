//! From tags to facts. A declaration belongs to the one whose text encloses it.

use crowfly_facts::{
    Builder, DefId, Expr, ExprId, FileFacts, Flags, Kind, Namespaces, Role, ScopeId, ScopeKind, Span,
};
use rustc_hash::FxHashMap;

use super::tags::{Declaration, Tag, TagsQuery, Token, Word};
use crate::syntax::doc_before;

/// Modifiers are looked for this far into a declaration, which any number of names may share.
const MAX_HEAD_BYTES: usize = 2048;

pub(super) fn lower(query: &TagsQuery, text: &str) -> FileFacts {
    let mut out = Builder::default();
    let tags = query.tags(text, &mut out).unwrap_or_default();
    let file = Frame::new(Span::new(0, u32::MAX), ScopeId::ROOT, ScopeId::ROOT);
    let mut lowering =
        Lowering { out, text, frame: file, outer: Vec::new(), extensions: FxHashMap::default() };
    for (span, tag) in tags {
        lowering.leave_before(span, matches!(tag, Tag::Declaration(_)));
        match tag {
            Tag::Declaration(declaration) => lowering.declaration(span, declaration),
            Tag::Scope => lowering.open_block(span, None),
            Tag::Token(word, token) => lowering.token(word, token),
        }
    }
    lowering.out.finish()
}

struct Lowering<'t> {
    out: Builder,
    text: &'t str,
    frame: Frame<'t>,
    outer: Vec<Frame<'t>>,
    /// The members that are written outside of each owner.
    extensions: FxHashMap<(ScopeId, &'t str), ScopeId>,
}

/// A declaration or block whose end is yet to come.
struct Frame<'t> {
    span: Span,
    scope: ScopeId,
    /// That of the nearest type, or else of the file.
    members: ScopeId,
    variables: FxHashMap<&'t str, DefId>,
}

impl Frame<'_> {
    fn new(span: Span, scope: ScopeId, members: ScopeId) -> Self {
        Self { span, scope, members, variables: FxHashMap::default() }
    }
}

impl<'t> Lowering<'t> {
    /// Goes out to the frame that holds `span`. Names that share one declaration do not hold each other.
    fn leave_before(&mut self, span: Span, is_declaration: bool) {
        while (self.frame.span.end < span.end || is_declaration && self.frame.span == span)
            && let Some(outer) = self.outer.pop()
        {
            self.frame = outer;
        }
        self.out.scope = self.frame.scope;
    }

    fn open(&mut self, span: Span, scope: ScopeId, members: ScopeId) {
        self.outer.push(std::mem::replace(&mut self.frame, Frame::new(span, scope, members)));
    }

    fn open_block(&mut self, span: Span, owner: Option<DefId>) {
        let scope = self.out.enter(ScopeKind::Block, owner);
        self.open(span, scope, self.frame.members);
    }

    fn declaration(&mut self, span: Span, declaration: Declaration<'t>) {
        let Declaration { kind, name, owner, flags, body } = declaration;
        if kind == Kind::Extension {
            self.refer(name, Role::Type);
            let members = self.members_of(name.text, span);
            return self.open(span, members, members);
        }
        let is_assigned = flags.contains(Flags::ASSIGNED);
        let scope = match owner {
            Some(owner) => self.members_of(owner, span),
            None if is_assigned && kind == Kind::Field => self.frame.members,
            None if is_assigned => ScopeId::ROOT,
            None => self.frame.scope,
        };
        let key = self.out.intern(name.text);
        let is_known =
            || self.out.binding_in(scope, key).is_some() || self.frame.variables.contains_key(name.text);
        let Some(kind) = self.kind_in(scope, kind).filter(|_| !(is_assigned && is_known())) else {
            return self.refer(name, Role::Write);
        };
        let id = self.out.define_in(scope, name.text, kind, name.offset);
        self.out[id].flags = flags;
        self.out[id].namespaces = Namespaces::VALUE;
        self.describe(id, span, body);
        self.out.scope = scope;
        if kind == Kind::Constructor {
            self.call_by_class_name(id);
        }
        if kind.is_class() || kind == Kind::Module {
            let members = self.out.members(id);
            self.open(span, members, members);
        } else if !is_assigned {
            self.open_block(span, Some(id));
        }
    }

    /// What a declaration is where it stands. A field that no type holds only fills something in.
    fn kind_in(&self, scope: ScopeId, kind: Kind) -> Option<Kind> {
        let scope = &self.out.facts()[scope];
        Some(match (kind, scope.kind) {
            (Kind::Function, ScopeKind::Members) => Kind::Method,
            (Kind::Variable, ScopeKind::Members) => Kind::Field,
            (Kind::Object, _) if scope.local => Kind::Variable,
            (Kind::Field, _) if scope.kind == ScopeKind::Block || scope.owner.is_none() => return None,
            _ => kind,
        })
    }

    fn describe(&mut self, id: DefId, span: Span, body: Option<u32>) {
        let name = self.out[id].offset;
        self.out[id].span = span;
        let head = self.text.get(Span::new(span.start, name).range()).unwrap_or_default();
        let head = &head[..head.floor_char_boundary(MAX_HEAD_BYTES)];
        let mut words = head.split(|it: char| !it.is_alphanumeric() && it != '_');
        self.out[id].flags.set(Flags::OVERRIDE, words.any(|it| matches!(it, "override" | "Override")));
        self.out[id].flags.set(Flags::DECORATED, head.contains('@'));
        self.out[id].doc =
            doc_before(self.text, &self.out.facts().comments, span.start, |it| !it.starts_with("#!"));
        if let Some(body) = body.filter(|&body| body > name && name >= span.start) {
            // Annotations on lines of their own are not part of the signature.
            let line = self.text[Span::new(span.start, name).range()].rfind('\n').unwrap_or(0);
            let head = self.text[span.start as usize + line..body as usize].trim_start();
            let start = body - head.len() as u32;
            self.out[id].signature = Span::new(start, start + head.trim_end().len() as u32);
        }
    }

    /// Lets calls of the class, and no other use of it, find a constructor.
    fn call_by_class_name(&mut self, constructor: DefId) {
        let Some(class) = self.out.facts().member_of(constructor) else { return };
        let name = self.out.facts()[self.out[class].name].to_owned();
        if self.out[class].name == self.out[constructor].name {
            self.out[constructor].namespaces = Namespaces::METHOD;
            return;
        }
        let twin = self.out.define(&name, Kind::Constructor, self.out[constructor].offset);
        self.out[twin].flags = Flags::UNSPELLED;
        self.out[twin].namespaces = Namespaces::METHOD;
        self.out[twin].span = self.out[constructor].span;
        self.out[twin].stands_for = Some(constructor);
    }

    /// The scope for members of `owner`: its own if it is declared beside them.
    fn members_of(&mut self, owner: &'t str, span: Span) -> ScopeId {
        let (scope, name) = (self.frame.scope, self.out.intern(owner));
        let declared = self.out.binding_in(scope, name).and_then(|id| self.out[id].members);
        declared.unwrap_or_else(|| {
            *self.extensions.entry((scope, owner)).or_insert_with(|| {
                let extension = self.out.define_unnamed(owner, Kind::Extension, span);
                self.out[extension].declared = Some(ExprId::UNKNOWN);
                self.out.members(extension)
            })
        })
    }

    fn token(&mut self, word: Word<'t>, token: Token) {
        match (token, self.frame.variables.get(word.text)) {
            (Token::Reference(role), _) => self.refer(word, role),
            (Token::Bare, None) => self.refer(word, Role::Call),
            (Token::Bare, Some(_)) => self.refer(word, Role::Read),
            (Token::Local, Some(&variable)) => {
                let variable = self.out.add(Expr::Definition(variable));
                self.out.refer(word.text, word.offset, Role::Read, variable, None);
            }
            (Token::Local | Token::Binding, _) => {
                if !self.out.facts()[self.frame.scope].local {
                    self.out.enter(ScopeKind::Block, None);
                }
                let variable = self.out.define(word.text, Kind::Parameter, word.offset);
                self.out[variable].namespaces = Namespaces::empty();
                self.frame.variables.insert(word.text, variable);
            }
            (Token::Keyword, _) => {}
        }
    }

    fn refer(&mut self, word: Word<'t>, role: Role) {
        let namespaces =
            if role == Role::Call { Namespaces::VALUE | Namespaces::METHOD } else { Namespaces::VALUE };
        let anything = self.out.member(ExprId::UNKNOWN, word.text, namespaces);
        self.out.refer(word.text, word.offset, role, anything, None);
    }
}
