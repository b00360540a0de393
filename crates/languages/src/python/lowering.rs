//! The state of lowering one Python file, and its entry point.

use crowfly_facts::{
    Builder, DefId, Expr, ExprId, FileFacts, NameId, Namespaces, Role, ScopeId, ScopeKind, Span,
};
use ruff_python_ast::token::TokenKind;
use ruff_python_ast::{self as ast, PySourceType};
use ruff_text_size::Ranged;
use rustc_hash::FxHashMap;

use super::containers::Variable;
use super::parse::{parse, repaired};
use super::public_names::PublicNames;
use crate::kit::{Expected, FrontEnd};
use crate::{Extent, paths};

pub(super) struct Lowering<'a> {
    pub(super) path: &'a str,
    pub(super) text: &'a str,
    pub(super) extent: Extent,
    pub(super) builder: Builder,
    pub(super) module_scope: ScopeId,
    pub(super) frame: Frame,
    /// Whether test runners look for tests in a file of its name.
    pub(super) is_test_file: bool,
    pub(super) public_names: PublicNames,
    /// The list, set and dict displays that local variables hold, while nothing has been added to them.
    pub(super) containers: FxHashMap<Variable, Vec<ExprId>>,
}

/// What belongs to the innermost function, class or module body.
pub(super) struct Frame {
    /// Where assignments define their names. A comprehension does not change it.
    pub(super) scope: ScopeId,
    /// The parent of the functions defined here, which do not see a class's members.
    pub(super) closure: ScopeId,
    /// The class whose body this is.
    pub(super) class: Option<ClassBody>,
    /// The name of `self` or `cls`, and its class.
    pub(super) receiver: Option<(NameId, DefId)>,
    /// Where `global` and `nonlocal` names live.
    pub(super) outer_names: Vec<(NameId, ScopeId)>,
    /// What the function declares that it returns.
    pub(super) result: Expected,
    pub(super) returns: Vec<ExprId>,
    pub(super) yields: Vec<ExprId>,
}

pub(super) struct ClassBody {
    pub(super) id: DefId,
    pub(super) is_enum: bool,
    /// Its annotated attributes, in order.
    pub(super) fields: Vec<DefId>,
}

impl Frame {
    pub(super) fn new(scope: ScopeId) -> Self {
        let (outer_names, result, returns, yields) = Default::default();
        Self { scope, closure: scope, class: None, receiver: None, outer_names, result, returns, yields }
    }
}

pub(super) fn lower(path: &str, text: &str, extent: Extent) -> FileFacts {
    module(path, text, PySourceType::Python, extent).finish()
}

pub(super) fn module(path: &str, text: &str, source_type: PySourceType, extent: Extent) -> Builder {
    let mut parsed = parse(text, source_type);
    let mut builder = Builder::default();
    if let Some(error) = parsed.errors().first() {
        builder.problem(error.location.start().into(), format!("syntax error: {}", error.error));
        parsed = repaired(text, source_type, &parsed).unwrap_or(parsed);
    }
    for token in parsed.tokens().iter().filter(|token| token.kind() == TokenKind::Comment) {
        builder.comment(span(token));
    }
    let builtins = builder.module("builtins");
    builder.glob(ScopeId::ROOT, builtins);
    let module_scope = builder.enter(ScopeKind::Module, None);
    builder.set_exports(module_scope);

    let name = paths::file_name(path);
    let mut lowering = Lowering {
        path,
        text,
        extent,
        builder,
        module_scope,
        frame: Frame::new(module_scope),
        is_test_file: name.starts_with("test") || name.ends_with("_test.py"),
        public_names: PublicNames::Unlisted,
        containers: FxHashMap::default(),
    };
    lowering.block(parsed.suite());
    lowering.hide_private_names();
    lowering.builder
}

pub(super) fn span(node: impl Ranged) -> Span {
    Span::new(node.start().into(), node.end().into())
}

/// The last name of a dotted, subscripted or called expression: `c` in `a.b.c[T](x)`.
pub(super) fn last_name(mut expression: &ast::Expr) -> &str {
    loop {
        match expression {
            ast::Expr::Name(name) => return name.id.as_str(),
            ast::Expr::Attribute(attribute) => return attribute.attr.as_str(),
            ast::Expr::Subscript(subscript) => expression = &subscript.value,
            ast::Expr::Call(call) => expression = &call.func,
            _ => return "",
        }
    }
}

/// The parts of a tuple; anything else is its only part.
pub(super) fn parts(expression: &ast::Expr) -> &[ast::Expr] {
    match expression {
        ast::Expr::Tuple(tuple) => &tuple.elts,
        _ => std::slice::from_ref(expression),
    }
}

impl<'t> FrontEnd<'t> for Lowering<'t> {
    fn builder(&mut self) -> &mut Builder {
        &mut self.builder
    }

    fn text(&self) -> &'t str {
        self.text
    }
}

impl Lowering<'_> {
    /// Records a use, spelled as in the source: the parser normalises its own copy of a name.
    pub(super) fn refer(&mut self, token: impl Ranged, role: Role, expression: ExprId, call: Option<ExprId>) {
        let token = span(token);
        if let Some(text) = self.text.get(token.range()).filter(|text| !text.is_empty()) {
            self.builder.refer(text, token.start, role, expression, call);
        }
    }

    pub(super) fn name(&mut self, name: &str) -> ExprId {
        self.builder.name(name, Namespaces::all())
    }

    pub(super) fn member(&mut self, base: ExprId, name: &str) -> ExprId {
        self.builder.member(base, name, Namespaces::all())
    }

    /// The scope that `global` or `nonlocal` has moved a name to.
    pub(super) fn outer_scope(&mut self, name: &str) -> Option<ScopeId> {
        let name = self.builder.intern(name);
        self.frame.outer_names.iter().find(|(known, _)| *known == name).map(|&(_, scope)| scope)
    }

    /// One item of what a loop runs over.
    pub(super) fn element(&mut self, iterable: ExprId, is_async: bool) -> ExprId {
        let (start, step) = if is_async { ("__aiter__", "__anext__") } else { ("__iter__", "__next__") };
        let iterator = self.builder.call_member(iterable, start, &[]);
        let item = self.builder.call_member(iterator, step, &[]);
        if is_async { self.awaited(item) } else { item }
    }

    pub(super) fn awaited(&mut self, value: ExprId) -> ExprId {
        self.builder.call_member(value, "__await__", &[])
    }

    pub(super) fn instance_of(&mut self, annotation: ExprId) -> ExprId {
        self.builder.add(Expr::Instance(annotation))
    }
}
