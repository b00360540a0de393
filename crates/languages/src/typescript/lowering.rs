//! The state of lowering one file, and its smallest steps.

use crowfly_facts::{
    Anchor, Builder, DefId, Expr, ExprId, FileFacts, Flags, FlowState, Form, Kind, NameId, Namespaces, Role,
    ScopeId, ScopeKind, Span,
};
use oxc_ast::ast;
use rustc_hash::{FxHashMap, FxHashSet};

use super::components::Contract;
use super::conditions::Condition;
use super::is_javascript;
use crate::kit::{Expected, FrontEnd};

/// Longer strings are prose, never a key or a discriminant.
const MAX_LITERAL_LENGTH: usize = 48;

pub(super) struct Lowering<'s> {
    pub(super) builder: Builder,
    pub(super) path: &'s str,
    pub(super) text: &'s str,
    pub(super) is_javascript: bool,
    /// Whether the file imports or exports. Otherwise it is a script, and its names are global.
    pub(super) is_module: bool,
    /// Whether the file is a symbol itself, which an unnamed default export only describes.
    pub(super) is_component: bool,
    /// Set in a Vue component.
    pub(super) contract: Option<Contract>,
    /// Where `export` puts names: the file's exports, or those of the namespace being lowered.
    pub(super) exports: ScopeId,
    pub(super) frame: Frame,
    pub(super) receiver: Receiver,
    /// Where `infer` declares its type parameter, and those declared there so far.
    pub(super) inferring: Option<(ScopeId, Vec<ExprId>)>,
    /// Set while lowering a type parsed out of a comment: what to add to its offsets.
    pub(super) comment_shift: Option<u32>,
    /// Where the names in those types are. A comment may be lowered for several declarations.
    documented_names: FxHashSet<u32>,
    /// Function declarations that are defined but not yet lowered, by the offset of their name.
    pub(super) hoisted: FxHashMap<u32, DefId>,
    /// Variables with neither type nor initial value, with all that is assigned to them.
    pub(super) open_variables: FxHashMap<DefId, Vec<ExprId>>,
    /// What the outcomes of comparisons say, for those that are stored or returned.
    pub(super) conditions: FxHashMap<ExprId, Condition>,
    /// How often each member has been declared by assignment.
    pub(super) assignment_counts: FxHashMap<(ScopeId, NameId), usize>,
    /// The module of the platform's names, once one is used.
    platform: Option<ExprId>,
}

/// What belongs to the function being lowered.
pub(super) struct Frame {
    /// Where `var` declares.
    pub(super) variables: ScopeId,
    /// Earlier expressions belong to the code around the function.
    pub(super) first_expression: ExprId,
    pub(super) expected_result: Expected,
    pub(super) expected_yield: Expected,
    pub(super) returns: Vec<ExprId>,
    pub(super) yields: Vec<ExprId>,
    /// The states at each `break` of the innermost `switch`; none inside a loop.
    pub(super) breaks: Option<Vec<FlowState>>,
    /// The start of a literal that is the whole body of a top-level lambda, and the scope around that.
    pub(super) declared_literal: Option<(u32, ScopeId)>,
}

impl Frame {
    pub(super) fn new(variables: ScopeId, first_expression: ExprId) -> Self {
        let (returns, yields) = (Vec::new(), Vec::new());
        Self {
            variables,
            first_expression,
            expected_result: Expected::Nothing,
            expected_yield: Expected::Nothing,
            returns,
            yields,
            breaks: None,
            declared_literal: None,
        }
    }
}

/// What `this` means.
#[derive(Clone, Copy)]
pub(super) struct Receiver {
    pub(super) value: ExprId,
    /// The type that `super` and the type `this` refer to.
    pub(super) class: Option<DefId>,
}

impl Receiver {
    pub(super) const UNKNOWN: Self = Self::of(ExprId::UNKNOWN);

    pub(super) const fn of(value: ExprId) -> Self {
        Self { value, class: None }
    }
}

impl<'t> FrontEnd<'t> for Lowering<'t> {
    fn builder(&mut self) -> &mut Builder {
        &mut self.builder
    }

    fn text(&self) -> &'t str {
        self.text
    }

    fn part_of(&mut self, base: ExprId, index: usize) -> ExprId {
        self.part(base, index)
    }

    fn locate(&self, span: Span) -> Span {
        self.span(ast::Span::new(span.start, span.end))
    }
}

impl<'s> Lowering<'s> {
    pub(super) fn file(builder: Builder, path: &'s str, text: &'s str, program: &ast::Program) -> FileFacts {
        let mut lowering = Self::new(builder, path, text);
        lowering.program(program);
        lowering.builder.finish()
    }

    pub(super) fn new(mut builder: Builder, path: &'s str, text: &'s str) -> Self {
        let globals = builder.import(Anchor::Implicit.at(""));
        builder.glob(ScopeId::ROOT, globals);
        let top = builder.enter(ScopeKind::Module, None);
        let exports = builder.enter(ScopeKind::Module, None);
        builder.scope = top;
        builder.set_exports(exports);
        Self {
            builder,
            path,
            text,
            is_javascript: is_javascript(path),
            is_module: [".mjs", ".cjs", ".mts", ".cts"].iter().any(|ending| path.ends_with(ending)),
            is_component: false,
            contract: None,
            exports,
            frame: Frame::new(top, ExprId::UNKNOWN),
            receiver: Receiver::UNKNOWN,
            inferring: None,
            comment_shift: None,
            documented_names: FxHashSet::default(),
            hoisted: FxHashMap::default(),
            open_variables: FxHashMap::default(),
            conditions: FxHashMap::default(),
            assignment_counts: FxHashMap::default(),
            platform: None,
        }
    }

    pub(super) fn comments(&mut self, program: &ast::Program) {
        for comment in &program.comments {
            self.builder.comment(self.span(comment.span));
        }
    }

    pub(super) fn program(&mut self, program: &ast::Program) {
        self.comments(program);
        self.jsdoc_declarations();
        self.statements(&program.body);
        self.close_variables();
        self.publish(program);
    }

    /// The bytes of a node. Braces that were added to repair the file lie past its end.
    pub(super) fn span(&self, span: ast::Span) -> Span {
        let shifted = |offset: u32| offset.wrapping_add(self.comment_shift.unwrap_or(0));
        let length = self.text.len() as u32;
        Span::new(shifted(span.start).min(length), shifted(span.end).min(length))
    }

    pub(super) fn source(&self, span: ast::Span) -> &'s str {
        self.text.get(self.span(span).range()).unwrap_or_default()
    }

    pub(super) fn expr(&self, expression: ExprId) -> Expr {
        self.builder.facts()[expression]
    }

    /// The name or member behind a value, whatever has been learnt about it.
    pub(super) fn without_flow(&self, expression: ExprId) -> ExprId {
        match self.expr(expression) {
            Expr::Flow { declared, .. } => declared,
            _ => expression,
        }
    }

    pub(super) fn with_receiver<T>(&mut self, receiver: Receiver, step: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.receiver, receiver);
        let result = step(self);
        self.receiver = outer;
        result
    }

    /// Defines a name in the namespaces that its kind occupies.
    pub(super) fn define_in(&mut self, scope: ScopeId, name: &str, kind: Kind, offset: u32) -> DefId {
        let id = self.builder.define_in(scope, name, kind, offset);
        self.builder[id].namespaces = match kind {
            Kind::Interface | Kind::TypeAlias | Kind::TypeParameter => Namespaces::TYPE,
            Kind::Class | Kind::Variant => Namespaces::TYPE | Namespaces::VALUE,
            Kind::Enum | Kind::Alias => Namespaces::TYPE | Namespaces::VALUE | Namespaces::NAMESPACE,
            Kind::Module => Namespaces::VALUE | Namespaces::NAMESPACE,
            _ => Namespaces::VALUE,
        };
        id
    }

    pub(super) fn define(&mut self, name: &ast::BindingIdentifier, kind: Kind) -> DefId {
        self.define_in(self.builder.scope, &name.name, kind, self.span(name.span).start)
    }

    /// Defines a token that nothing can refer to, such as the label of a tuple's part.
    pub(super) fn define_label(&mut self, name: &str, span: ast::Span) {
        let id = self.builder.define(name, Kind::Parameter, self.span(span).start);
        self.builder[id].namespaces = Namespaces::empty();
    }

    /// Defines an alias. Without a `token` of its own it is placed at the start of the file.
    pub(super) fn alias(&mut self, scope: ScopeId, name: &str, token: Option<u32>, target: ExprId) -> DefId {
        let id = self.define_in(scope, name, Kind::Alias, token.unwrap_or(0));
        self.builder[id].value = Some(target);
        if token.is_none() {
            self.builder[id].flags = Flags::UNSPELLED;
            self.builder[id].span = Span::default();
        }
        id
    }

    /// Gives a definition its whole declaration, and the comment above that.
    pub(super) fn describe(&mut self, id: DefId, span: Span) {
        self.builder[id].span = span;
        self.builder[id].doc = self.doc_before(span.start);
    }

    /// Ends the signature of a definition where its body starts.
    pub(super) fn sign(&mut self, id: DefId, body_start: u32) {
        let definition = &self.builder[id];
        let head =
            self.text.get(definition.span.start as usize..definition.offset as usize).unwrap_or_default();
        // Decorators on lines of their own are not part of it.
        let skipped = head.rfind('\n').map_or(0, |newline| head.len() - head[newline..].trim_start().len());
        let start = definition.span.start + skipped as u32;
        let length =
            self.text.get(start as usize..body_start as usize).map_or(0, |text| text.trim_end().len());
        self.builder[id].signature = Span::new(start, start + length as u32);
    }

    /// The block comment, or run of line comments, that ends right before `offset`.
    pub(super) fn doc_before(&self, offset: u32) -> Span {
        let comments = &self.builder.facts().comments;
        let mut doc = Span::new(offset, offset);
        for comment in comments[..comments.partition_point(|it| it.end <= offset)].iter().rev() {
            let gap = self.text.get(comment.end as usize..doc.start as usize).unwrap_or("?");
            let is_block = self.text[comment.range()].starts_with("/*");
            if !gap.trim_start().is_empty() || gap.matches('\n').count() > 1 + usize::from(is_block) {
                break;
            }
            let before = self.text[..comment.start as usize].trim_end_matches([' ', '\t']);
            let trails_code = gap.contains('\n') && !before.is_empty() && !before.ends_with('\n');
            if trails_code || is_block && !doc.is_empty() && !self.text[comment.range()].starts_with("/**") {
                break;
            }
            if is_block {
                return *comment;
            }
            doc = Span::new(comment.start, if doc.is_empty() { comment.end } else { doc.end });
        }
        if doc.is_empty() { Span::default() } else { doc }
    }

    /// Records a use. A name in the type of a comment is one only if it leads to the project.
    pub(super) fn refer(&mut self, name: &str, span: ast::Span, role: Role, expression: ExprId) {
        if self.comment_shift.is_none() {
            self.builder.refer(name, span.start, role, expression, None);
        } else if self.documented_names.insert(self.span(span).start) {
            self.builder.refer_if_found(name, self.span(span).start, role, expression);
        }
    }

    /// Records that a string is a use of the member of `object` that it names, if the project has that.
    pub(super) fn refer_to_key(&mut self, object: ExprId, key: &ast::StringLiteral, role: Role) {
        let token = key.span.shrink(1);
        if self.comment_shift.is_none() && super::expressions::is_name(self.source(token)) {
            let member = self.builder.member(object, &key.value, Namespaces::VALUE);
            self.builder.refer_if_found(&key.value, token.start, role, member);
        }
    }

    /// Gives the references at a token their form.
    pub(super) fn spell(&mut self, token: ast::Span, form: Form) {
        self.builder.spell(self.span(token), form);
    }

    /// Records a token whose meaning the platform gives.
    pub(super) fn refer_foreign(&mut self, name: &str, span: ast::Span, role: Role) {
        let foreign = self.foreign(name);
        self.refer(name, span, role, foreign);
    }

    /// The platform's thing of this name.
    pub(super) fn foreign(&mut self, name: &str) -> ExprId {
        let platform = *self.platform.get_or_insert_with(|| self.builder.import(Anchor::Outside.at("")));
        self.builder.member(platform, name, Namespaces::all())
    }

    /// The nearest definition of `name`, among those lowered so far.
    pub(super) fn binding(&mut self, name: &str) -> Option<DefId> {
        let name = self.builder.intern(name);
        self.builder.binding(self.builder.scope, name)
    }

    /// The scope for the members of `owner`. It lies beside the owner, wherever the first is assigned.
    pub(super) fn members(&mut self, owner: DefId) -> ScopeId {
        self.keeping_scope(|this| {
            this.builder.scope = this.builder[owner].scope;
            this.builder.members(owner)
        })
    }

    pub(super) fn literal(&mut self, class: &'static str, text: &str) -> ExprId {
        if text.len() > MAX_LITERAL_LENGTH {
            return self.builder.primitive(class);
        }
        self.builder.literal(class, text)
    }

    pub(super) fn instance(&mut self, of_type: ExprId) -> ExprId {
        if of_type <= ExprId::NULL { of_type } else { self.builder.add(Expr::Instance(of_type)) }
    }

    pub(super) fn type_of(&mut self, value: ExprId) -> ExprId {
        if value <= ExprId::NULL { value } else { self.builder.add(Expr::TypeOf(value)) }
    }

    /// An instance of a generic prelude type whose argument is the type of `value`.
    pub(super) fn container_of(&mut self, class: &str, value: ExprId) -> ExprId {
        let (class, argument) = (self.builder.builtin(class), self.type_of(value));
        let applied = self.builder.apply(class, &[argument]);
        self.instance(applied)
    }

    pub(super) fn first_known(&mut self, first: ExprId, fallback: ExprId) -> ExprId {
        if first == ExprId::UNKNOWN || fallback == ExprId::UNKNOWN {
            return first.max(fallback);
        }
        self.builder.first_known([first, fallback])
    }

    /// A value of the expected type, unless that could be anything or nothing.
    pub(super) fn wanted(&mut self, expected: Expected) -> Option<ExprId> {
        if let Expected::Type(ExprId::UNKNOWN | ExprId::NULL) = expected {
            return None;
        }
        self.expected_value(expected).filter(|&value| value > ExprId::NULL)
    }
}
