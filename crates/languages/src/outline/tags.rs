//! Runs a tags query, and settles what each token is.

use std::cmp::Reverse;
use std::sync::OnceLock;

use crowfly_facts::{Builder, Flags, Kind, Role, Span};
use rustc_hash::FxHashMap;
use tree_sitter::{
    Language, Node, Parser, Query, QueryCursor, QueryCursorOptions, QueryMatch, StreamingIterator, Tree,
};

use crate::{limits, syntax};

const KINDS: [Kind; 16] = [
    Kind::Class,
    Kind::Constant,
    Kind::Constructor,
    Kind::Enum,
    Kind::Extension,
    Kind::Field,
    Kind::Function,
    Kind::Interface,
    Kind::Macro,
    Kind::Module,
    Kind::Object,
    Kind::Struct,
    Kind::Trait,
    Kind::TypeAlias,
    Kind::Variable,
    Kind::Variant,
];

/// A grammar with its query, which is compiled when a file first needs it.
pub(super) struct TagsQuery {
    language: fn() -> Language,
    source: &'static str,
    /// Makes a text of equal length that the grammar may read better.
    shown: Option<fn(&str) -> Vec<u8>>,
    compiled: OnceLock<(Query, Vec<Capture>)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Capture {
    Definition(Kind),
    Name,
    Owner,
    Flag(Flags),
    Token(Token),
    Scope,
    Comment,
    Package,
    /// One that only a predicate reads.
    Helper,
}

/// What a word is, unless it is the name of a declaration.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Token {
    Reference(Role),
    /// A call, unless the function has a variable of that name.
    Bare,
    /// It declares a parameter or a local variable.
    Binding,
    /// A variable that can only be local. Its first occurrence declares it.
    Local,
    Keyword,
}

#[derive(Clone, Copy)]
pub(super) struct Word<'t> {
    pub(super) text: &'t str,
    pub(super) offset: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Declaration<'t> {
    pub(super) kind: Kind,
    pub(super) name: Word<'t>,
    /// The type or table that it is written outside of.
    pub(super) owner: Option<&'t str>,
    pub(super) flags: Flags,
    pub(super) body: Option<u32>,
}

#[derive(Clone, Copy)]
pub(super) enum Tag<'t> {
    Declaration(Declaration<'t>),
    /// A lambda or block, whose variables are local.
    Scope,
    Token(Word<'t>, Token),
}

impl TagsQuery {
    pub(super) const fn new(language: fn() -> Language, source: &'static str) -> Self {
        Self { language, source, shown: None, compiled: OnceLock::new() }
    }

    pub(super) const fn showing(mut self, shown: fn(&str) -> Vec<u8>) -> Self {
        self.shown = Some(shown);
        self
    }

    fn parse(&self, text: &str) -> Option<Tree> {
        let mut parser = Parser::new();
        parser.set_language(&(self.language)()).ok()?;
        match self.shown.and_then(|shown| limits::parse(&mut parser, &shown(text))) {
            Some(helped) if !helped.root_node().has_error() => Some(helped),
            helped => limits::parse(&mut parser, text.as_bytes())
                .into_iter()
                .chain(helped)
                .min_by_key(syntax::damage),
        }
    }

    /// The tags of `text`, each before those within it. Records its comments, package and first error.
    pub(super) fn tags<'t>(&self, text: &'t str, out: &mut Builder) -> Option<Vec<(Span, Tag<'t>)>> {
        let (query, captures) = self.compiled.get_or_init(|| {
            let query = Query::new(&(self.language)(), self.source).expect("the query suits its grammar");
            let captures = query.capture_names().iter().map(|name| Capture::named(name)).collect();
            (query, captures)
        });
        let tree = self.parse(text)?;
        syntax::report_first_error(&tree, out);
        let mut found = Found { text, captures, ..Found::default() };
        limits::in_time(text.len(), |go_on| {
            let mut progress = |_: &tree_sitter::QueryCursorState| go_on();
            let (mut cursor, options) =
                (QueryCursor::new(), QueryCursorOptions::new().progress_callback(&mut progress));
            let matches = cursor.matches_with_options(query, tree.root_node(), text.as_bytes(), options);
            matches.for_each(|it| found.add(it));
        });
        Some(found.finish(out))
    }
}

impl Capture {
    fn named(name: &str) -> Self {
        let known = match name.split_once('.').unwrap_or((name, "")) {
            ("definition", kind) => KINDS.into_iter().find(|it| it.label() == kind).map(Self::Definition),
            ("reference", "bare") => Some(Self::Token(Token::Bare)),
            ("reference", role) => Role::ALL
                .into_iter()
                .find(|it| it.label() == role)
                .map(|it| Self::Token(Token::Reference(it))),
            ("name", _) => Some(Self::Name),
            ("owner", _) => Some(Self::Owner),
            ("assigned", _) => Some(Self::Flag(Flags::ASSIGNED)),
            ("implicit", _) => Some(Self::Flag(Flags::CALLED_IMPLICITLY)),
            ("test", _) => Some(Self::Flag(Flags::TEST)),
            ("binding", _) => Some(Self::Token(Token::Binding)),
            ("local", _) => Some(Self::Token(Token::Local)),
            ("keyword", _) => Some(Self::Token(Token::Keyword)),
            ("scope", _) => Some(Self::Scope),
            ("comment", _) => Some(Self::Comment),
            ("package", _) => Some(Self::Package),
            _ => name.starts_with('_').then_some(Self::Helper),
        };
        known.unwrap_or_else(|| panic!("`@{name}` is no capture of a tags query"))
    }
}

/// What the matches so far say.
#[derive(Default)]
struct Found<'q, 't> {
    text: &'t str,
    captures: &'q [Capture],
    /// For the word at each offset, the earliest pattern that has it, and what that makes of it.
    words: FxHashMap<u32, (usize, Span, Tag<'t>)>,
    /// By the offset of a name.
    flags: FxHashMap<u32, Flags>,
    scopes: Vec<Span>,
    comments: Vec<Span>,
    package: Vec<&'t str>,
}

impl<'q, 't> Found<'q, 't> {
    fn add(&mut self, matched: &QueryMatch<'_, 'q>) {
        let (pattern, captures) = (matched.pattern_index, self.captures);
        let parts = matched.captures().iter().map(|it| (captures[it.index as usize], it.node));
        let part = |wanted| parts.clone().find(|&(capture, _)| capture == wanted).map(|(_, node)| node);
        for (capture, node) in parts.clone() {
            match capture {
                Capture::Definition(kind) => {
                    if let Some(name) = part(Capture::Name) {
                        self.declaration(pattern, kind, node, name, part(Capture::Owner));
                    }
                }
                Capture::Flag(flag) => {
                    if let Some(name) = self.path(node).last() {
                        *self.flags.entry(name.offset).or_default() |= flag;
                    }
                }
                Capture::Token(token) => self.token(pattern, node, token),
                Capture::Scope => self.scopes.push(node.byte_range().into()),
                Capture::Comment => self.comments.push(node.byte_range().into()),
                Capture::Package => {
                    self.package.extend(self.path(node).map(|word| word.text));
                    self.token(pattern, node, Token::Keyword);
                }
                Capture::Name | Capture::Owner | Capture::Helper => {}
            }
        }
    }

    fn declaration(&mut self, pattern: usize, kind: Kind, node: Node, path: Node, owner: Option<Node>) {
        let words: Vec<Word> = self.path(path).collect();
        let Some((&name, qualifiers)) = words.split_last() else { return };
        let written = qualifiers.first().zip(qualifiers.last());
        let written =
            written.map(|(first, last)| &self.text[first.offset as usize..last.span().end as usize]);
        let owner = owner.and_then(|it| Some(self.path(it).last()?.text)).or(written);
        let body = node.child_by_field_name("body").or_else(|| {
            node.named_child(node.named_child_count().checked_sub(1)? as u32)
                .filter(|it| it.kind().ends_with("_body"))
        });
        let body = body.map(|it| it.start_byte() as u32);
        let declaration = Declaration { kind, name, owner, flags: Flags::empty(), body };
        self.claim(name, pattern, node.byte_range().into(), Tag::Declaration(declaration));
        self.qualifiers(qualifiers);
    }

    fn token(&mut self, pattern: usize, path: Node, token: Token) {
        let is_for_all = matches!(token, Token::Keyword | Token::Reference(Role::Import));
        let mut words = self.path(path).peekable();
        while let Some(word) = words.next() {
            match is_for_all || words.peek().is_none() {
                true => self.claim(word, pattern, word.span(), Tag::Token(word, token)),
                false => self.qualifiers(&[word]),
            }
        }
    }

    fn qualifiers(&mut self, words: &[Word<'t>]) {
        for &word in words {
            self.claim(word, usize::MAX, word.span(), Tag::Token(word, Token::Reference(Role::Read)));
        }
    }

    fn claim(&mut self, word: Word<'t>, pattern: usize, span: Span, tag: Tag<'t>) {
        let claim = self.words.entry(word.offset).or_insert((pattern, span, tag));
        if pattern < claim.0 {
            *claim = (pattern, span, tag);
        }
    }

    /// The words of `a.b`, `A::B` or `A\B`, without sigils. An operator or a quoted name is one word.
    fn path(&self, node: Node) -> impl Iterator<Item = Word<'t>> + use<'t> {
        let file = self.text;
        let text = file.get(node.byte_range()).unwrap_or_default();
        let is_whole = text.starts_with('`') || !text.contains(char::is_alphanumeric);
        let parts = text.split(move |it: char| !is_whole && (it.is_whitespace() || ".:\\".contains(it)));
        let words = parts.map(|part| part.trim_start_matches(['$', '@']).trim_matches('`'));
        words
            .filter(|word| !word.is_empty())
            .map(move |text| Word { text, offset: (text.as_ptr().addr() - file.as_ptr().addr()) as u32 })
    }

    fn finish(mut self, out: &mut Builder) -> Vec<(Span, Tag<'t>)> {
        self.comments.sort_unstable_by_key(|comment| comment.start);
        self.comments.into_iter().for_each(|comment| out.comment(comment));
        if !self.package.is_empty() {
            out.set_package(&self.package.join("."));
        }
        let words = self.words.into_iter().map(|(offset, (_, span, mut tag))| {
            if let Tag::Declaration(declaration) = &mut tag {
                declaration.flags = self.flags.get(&offset).copied().unwrap_or_default();
            }
            (span, offset, tag)
        });
        let scopes = self.scopes.into_iter().map(|span| (span, u32::MAX, Tag::Scope));
        let mut tags: Vec<_> = words.chain(scopes).collect();
        tags.sort_unstable_by_key(|&(span, offset, _)| (span.start, Reverse(span.end), offset));
        tags.into_iter().map(|(span, _, tag)| (span, tag)).collect()
    }
}

impl Word<'_> {
    pub(super) fn span(self) -> Span {
        Span::new(self.offset, self.offset + self.text.len() as u32)
    }
}
