//! The types that JavaScript states in JSDoc comments.
//!
//! Each is parsed by oxc as a TypeScript type, and lowered with its offsets shifted into the comment.

use crowfly_facts::{DefId, Expr, ExprId, Flags, Kind, Namespaces, ScopeKind, Span};
use oxc_allocator::Allocator;
use oxc_ast::ast::{self, Statement};
use oxc_span::SourceType;

use super::lowering::Lowering;
use super::parse::parse;
use crate::kit::FrontEnd;

const TYPE_PREFIX: &str = "type T=";
/// Templates belong to all the types of their comment, which is read again for each of them.
const MAX_GENERIC_COMMENT: usize = 8 * 1024;

/// One `@tag {type} name`.
#[derive(Clone, Copy)]
pub(super) struct Tag<'s> {
    tag: &'s str,
    /// All that follows the tag, up to the next one.
    text: &'s str,
    written_type: Option<&'s str>,
    name: &'s str,
}

pub(super) type Tags<'s> = Vec<Tag<'s>>;

impl<'s> Lowering<'s> {
    /// The tags of a doc comment. TypeScript files take no types from comments.
    pub(super) fn tags(&self, doc: Span) -> Tags<'s> {
        let comment = self.text[doc.range()].strip_prefix("/**").and_then(|it| it.strip_suffix("*/"));
        let Some(comment) = comment.filter(|_| self.is_javascript && self.comment_shift.is_none()) else {
            return Tags::new();
        };
        let starts_tag = |&at: &usize| at == 0 || comment[..at].ends_with([' ', '\t', '\n', '*']);
        let starts: Vec<usize> = comment.match_indices('@').map(|(at, _)| at).filter(starts_tag).collect();
        let ends = starts.iter().skip(1).copied().chain([comment.len()]);
        starts.iter().zip(ends).map(|(start, end)| Tag::parse(&comment[start + 1..end])).collect()
    }

    pub(super) fn jsdoc_type(&mut self, tags: &[Tag], wanted: &str) -> Option<ExprId> {
        self.written_type(tags.iter().find(|tag| tag.tag == wanted)?.written_type?)
    }

    /// The `@type` above a declaration.
    pub(super) fn documented_type(&mut self, declaration: Span) -> Option<ExprId> {
        if !self.is_javascript {
            return None;
        }
        let tags = self.tags(self.doc_before(declaration.start));
        self.jsdoc_type(&tags, "type")
    }

    pub(super) fn is_jsdoc_cast(&self, parenthesized: &ast::ParenthesizedExpression) -> bool {
        self.is_javascript
            && self.tags(self.doc_before(parenthesized.span.start)).iter().any(|it| it.tag == "type")
    }

    pub(super) fn jsdoc_cast(&mut self, parenthesized: &ast::ParenthesizedExpression) -> Option<ExprId> {
        self.documented_type(self.span(parenthesized.span))
    }

    /// A named parameter is documented by name, a pattern by position.
    pub(super) fn jsdoc_parameter(
        &mut self,
        tags: &[Tag],
        parameter: &ast::FormalParameter,
        index: usize,
    ) -> Option<ExprId> {
        let mut own = tags.iter().filter(|tag| tag.tag == "param" && !tag.name.contains('.'));
        let tag = match parameter.pattern.get_identifier_name() {
            Some(name) => own.find(|tag| tag.name == name.as_str()),
            None => own.nth(index),
        };
        let Some(tag) = tag else { return self.documented_type(self.span(parameter.span)) };
        let fields: Vec<Tag> = tags.iter().filter_map(|field| field.within(tag.name)).collect();
        if fields.is_empty() {
            self.written_type(tag.written_type?)
        } else {
            Some(self.documented_object(&fields))
        }
    }

    /// Opens the scope of the `@template` parameters of `owner`, if it has any.
    pub(super) fn jsdoc_templates(&mut self, owner: DefId, tags: &[Tag]) {
        let mut parameters = Vec::new();
        for tag in tags.iter().filter(|tag| tag.tag == "template") {
            if parameters.is_empty() {
                self.builder.enter(ScopeKind::Header, Some(owner));
            }
            let names = &self.text
                [self.offset_of(tag.name) as usize..(self.offset_of(tag.text) as usize + tag.text.len())];
            for name in names.lines().next().unwrap_or_default().split(',').map(leading_name) {
                let id = self.define_in(self.builder.scope, name, Kind::TypeParameter, self.offset_of(name));
                let bound = tag.written_type.and_then(|bound| self.written_type(bound));
                self.builder[id].bases = self.builder.expressions(bound);
                self.builder[id].flags = Flags::UNSPELLED;
                parameters.push(id);
            }
        }
        if !parameters.is_empty() {
            self.builder[owner].type_parameters = self.builder.definitions(parameters);
        }
    }

    /// Defines every `@typedef`, `@callback` and `@import` of the file at its top level.
    pub(super) fn jsdoc_declarations(&mut self) {
        if !self.is_javascript {
            return;
        }
        for comment in self.builder.facts().comments.clone() {
            let tags = self.tags(comment);
            for (position, tag) in tags.iter().enumerate() {
                if tag.tag == "import" {
                    self.jsdoc_import(tag.text);
                } else if tag.declares() {
                    let later = &tags[position + 1..];
                    self.typedef(
                        *tag,
                        &later[..later.iter().take_while(|it| !it.declares()).count()],
                        comment,
                    );
                }
            }
        }
    }

    fn jsdoc_import(&mut self, text: &str) {
        self.in_comment("import", text, |this, statement| {
            if let Some(import) = statement.as_module_declaration() {
                this.module_declaration(import);
            }
            None
        });
    }

    fn typedef(&mut self, tag: Tag, details: &[Tag], comment: Span) {
        let id = self.define_in(self.builder.scope, tag.name, Kind::TypeAlias, self.offset_of(tag.name));
        self.builder[id].span = comment;
        let fields: Vec<Tag> =
            details.iter().copied().filter(|it| it.tag == "property" && !it.name.contains('.')).collect();
        self.builder[id].declared = self.keeping_scope(|this| {
            if this.text[comment.range()].len() < MAX_GENERIC_COMMENT {
                this.jsdoc_templates(id, &this.tags(comment));
            }
            match tag.tag {
                "callback" => Some(this.documented_function(details, comment)),
                _ if fields.is_empty() => this.written_type(tag.written_type?),
                _ => Some(this.documented_object(&fields)),
            }
        });
        // `@typedef {import("./order").Order} Order` is how JSDoc imports.
        if let Some(original) = self.builder[id].declared
            && matches!(self.expr(original), Expr::Member { .. } | Expr::Module(_))
        {
            let definition = &mut self.builder[id];
            (definition.kind, definition.declared, definition.value) = (Kind::Alias, None, Some(original));
        }
        let typedef = self.builder.add(Expr::Definition(id));
        let export = self.alias(self.exports, tag.name, None, typedef);
        self.builder[export].namespaces = Namespaces::TYPE;
    }

    fn documented_object(&mut self, fields: &[Tag]) -> ExprId {
        let start = fields.first().map_or(0, |first| self.offset_of(first.name));
        let object = self.builder.define_unnamed("", Kind::Object, Span::new(start, start));
        let members = self.builder.members(object);
        for field in fields {
            let id = self.define_in(members, field.name, Kind::Field, self.offset_of(field.name));
            self.builder[id].flags = Flags::OPTIONAL;
            self.builder[id].declared = field.written_type.and_then(|written| self.written_type(written));
        }
        self.builder.add(Expr::Definition(object))
    }

    fn documented_function(&mut self, details: &[Tag], comment: Span) -> ExprId {
        let function = self.builder.define_unnamed("", Kind::Function, comment);
        self.builder.enter(ScopeKind::Block, Some(function));
        let mut parameters = Vec::new();
        for tag in details.iter().filter(|tag| tag.tag == "param" && !tag.name.contains('.')) {
            let id = self.builder.define_unnamed("", Kind::Parameter, comment);
            self.builder[id].flags |= Flags::OPTIONAL;
            self.builder[id].declared = tag.written_type.and_then(|written| self.written_type(written));
            parameters.push(id);
        }
        self.builder[function].parameters = self.builder.definitions(parameters);
        self.builder[function].declared = self.jsdoc_type(details, "returns");
        self.builder.add(Expr::Definition(function))
    }

    /// None if it says nothing that the code may not say better.
    fn written_type(&mut self, written: &str) -> Option<ExprId> {
        let written = written.trim().trim_end_matches('=');
        let builtin = match written {
            "*" | "?" | "any" | "Object" | "object" => return Some(ExprId::UNKNOWN),
            "const" => return None,
            "string" => "String",
            "number" => "Number",
            "boolean" => "Boolean",
            "function" => "Function",
            _ => {
                return self.in_comment(TYPE_PREFIX, written, |this, statement| match statement {
                    Statement::TSTypeAliasDeclaration(alias) => Some(this.ty(&alias.type_annotation)),
                    _ => None,
                });
            }
        };
        Some(self.builder.builtin(builtin))
    }

    /// Parses `prefix` followed by `text`, a part of a comment, and lowers the statement with `step`.
    fn in_comment(
        &mut self,
        prefix: &str,
        text: &str,
        step: impl FnOnce(&mut Self, &Statement) -> Option<ExprId>,
    ) -> Option<ExprId> {
        let code = format!("{prefix}{}", as_typescript(text));
        let allocator = Allocator::default();
        let program = parse(&allocator, &code, SourceType::ts()).ok()?;
        let statement = program.body.first()?;
        self.comment_shift = Some(self.offset_of(text).wrapping_sub(prefix.len() as u32));
        let lowered = step(self, statement);
        self.comment_shift = None;
        lowered
    }

    /// Where a slice of the file's text starts. An empty part may be no slice of it.
    fn offset_of(&self, part: &str) -> u32 {
        part.as_ptr().addr().saturating_sub(self.text.as_ptr().addr()).min(self.text.len()) as u32
    }
}

impl<'s> Tag<'s> {
    fn parse(source: &'s str) -> Self {
        let (tag, text) =
            source.split_at(source.find(|it: char| !it.is_ascii_alphabetic()).unwrap_or(source.len()));
        let (written_type, rest) =
            braced(text.trim_start()).map_or((None, text), |(inner, rest)| (Some(inner), rest));
        let tag = match tag {
            "return" => "returns",
            "arg" | "argument" => "param",
            "prop" => "property",
            "augments" => "extends",
            other => other,
        };
        Self { tag, text, written_type, name: leading_name(rest) }
    }

    fn declares(&self) -> bool {
        matches!(self.tag, "typedef" | "callback") && !self.name.is_empty()
    }

    /// The tag for `field`, if this is `@param parent.field`.
    fn within(&self, parent: &str) -> Option<Self> {
        let name = self.name.strip_prefix(parent)?.strip_prefix('.')?;
        (self.tag == "param" && !name.contains('.')).then_some(Self { name, ..*self })
    }
}

/// The dotted name that `text` starts with, perhaps in the brackets that make it optional.
fn leading_name(text: &str) -> &str {
    let text = text.trim_start_matches(|it: char| it.is_whitespace() || it == '*' || it == '[');
    let is_part = |it: char| it.is_alphanumeric() || matches!(it, '_' | '$' | '.');
    &text[..text.find(|it| !is_part(it)).unwrap_or(text.len())]
}

/// What lies within the braces that `text` starts with, and what follows them.
fn braced(text: &str) -> Option<(&str, &str)> {
    let inner = text.strip_prefix('{')?;
    let mut depth = 1;
    let end = inner.find(|letter| {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        depth == 0
    })?;
    Some((&inner[..end], &inner[end + 1..]))
}

/// Rewrites JSDoc's own notation at equal length: `Array.<T>`, and the `*` that starts a line.
fn as_typescript(text: &str) -> String {
    let lines = text.split_inclusive('\n').enumerate().map(|(number, line)| {
        let has_margin = number > 0 && line.trim_start().starts_with('*');
        if has_margin { line.replacen('*', " ", 1) } else { line.to_owned() }
    });
    lines.collect::<String>().replace(".<", "< ")
}
