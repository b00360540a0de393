//! The one way that lowering writes facts.

use std::hash::BuildHasher;
use std::ops::{Index, IndexMut};

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::flow::Flow;
use crate::{
    Argument, DefId, Definition, Directives, Expr, ExprId, FileFacts, Flags, Form, Glob, Kind, List, NameId,
    Namespaces, Problem, Reference, Role, Scope, ScopeId, ScopeKind, Span, StringId, Template, Visibility,
};

/// Collects the facts of one file. Index it with a [`DefId`] to fill in a definition.
pub struct Builder {
    /// The scope in which names are being defined and looked up.
    pub scope: ScopeId,
    pub(crate) facts: FileFacts,
    pub(crate) flow: Flow,
    pub(crate) strings: HashTable<StringId>,
    names: HashTable<NameId>,
    spellings: Vec<(Span, Form)>,
    bindings: FxHashMap<(ScopeId, NameId), DefId>,
    builtins: FxHashMap<NameId, ExprId>,
    primitives: FxHashMap<&'static str, ExprId>,
}

impl Default for Builder {
    fn default() -> Self {
        Self {
            scope: ScopeId::ROOT,
            facts: FileFacts::default(),
            flow: Flow::default(),
            strings: HashTable::new(),
            names: HashTable::new(),
            spellings: Vec::new(),
            bindings: FxHashMap::default(),
            builtins: FxHashMap::default(),
            primitives: FxHashMap::default(),
        }
    }
}

impl FileFacts {
    /// A builder that goes on from these facts, in the root scope. Every handle stays valid.
    pub fn reopen(self) -> Builder {
        let hash = |&name: &NameId| FxBuildHasher.hash_one(&self[name]);
        let mut names = HashTable::with_capacity(self.name_ends.len());
        for name in (0..self.name_ends.len()).map(NameId::new) {
            names.insert_unique(hash(&name), name, hash);
        }
        let bindings = self.definitions().map(|(id, it)| ((it.scope, it.name), id)).collect();
        Builder { facts: self, names, bindings, ..Builder::default() }
    }
}

impl Builder {
    /// Interns a string.
    pub fn intern(&mut self, text: &str) -> NameId {
        let facts = &mut self.facts;
        let hash = FxBuildHasher.hash_one(text);
        if let Some(&name) = self.names.find(hash, |&name| &facts[name] == text) {
            return name;
        }
        let name = NameId::new(facts.name_ends.len());
        facts.name_text.push_str(text);
        facts.name_ends.push(facts.name_text.len() as u32);
        self.names.insert_unique(hash, name, |&name| FxBuildHasher.hash_one(&facts[name]));
        name
    }

    /// Opens a scope inside the current one and makes it current. Restore `scope` to leave it.
    pub fn enter(&mut self, kind: ScopeKind, owner: Option<DefId>) -> ScopeId {
        let local = kind == ScopeKind::Block || self.facts[self.scope].local;
        self.facts.scopes.push(Scope { kind, parent: Some(self.scope), owner, local });
        self.scope = ScopeId::new(self.facts.scopes.len() - 1);
        self.scope
    }

    /// The scope for the members of `owner`, opened inside the current one on first use. The current
    /// scope stays as it is.
    pub fn members(&mut self, owner: DefId) -> ScopeId {
        if let Some(members) = self[owner].members {
            return members;
        }
        let outer = self.scope;
        let kind = if self[owner].kind == Kind::Module { ScopeKind::Module } else { ScopeKind::Members };
        let members = self.enter(kind, Some(owner));
        self.scope = outer;
        self[owner].members = Some(members);
        members
    }

    /// Defines the name whose token starts at `offset` in the current scope, in every namespace.
    pub fn define(&mut self, name: &str, kind: Kind, offset: u32) -> DefId {
        self.define_in(self.scope, name, kind, offset)
    }

    /// Like [`Self::define`], in another scope.
    pub fn define_in(&mut self, scope: ScopeId, name: &str, kind: Kind, offset: u32) -> DefId {
        let span = Span::new(offset, offset + name.len() as u32);
        let name = self.intern(name);
        let id = DefId::new(self.facts.definitions.len());
        self.facts.definitions.push(Definition {
            name,
            kind,
            flags: Flags::empty(),
            namespaces: Namespaces::all(),
            scope,
            offset,
            span,
            signature: Span::default(),
            doc: Span::default(),
            visible_from: None,
            members: None,
            declared: None,
            value: None,
            type_parameters: List::EMPTY,
            parameters: List::EMPTY,
            bases: List::EMPTY,
            stands_for: None,
        });
        self.bindings.insert((scope, name), id);
        id
    }

    /// Defines something that no name finds: a lambda, a function type, a literal, an extension.
    /// `label` is empty, except for an extension (see [`Definition::name`]).
    pub fn define_unnamed(&mut self, label: &str, kind: Kind, span: Span) -> DefId {
        let id = self.define("", kind, span.start);
        self[id].name = self.intern(label);
        self[id].flags = Flags::UNSPELLED;
        self[id].namespaces = Namespaces::empty();
        self[id].span = span;
        id
    }

    /// Hides a definition from the names lowered so far, so that `let x = x` sees the older `x`.
    pub fn visible_from_here(&mut self, id: DefId) {
        self[id].visible_from = Some(self.next_expression());
    }

    /// The latest definition of a name in one scope, among those lowered so far.
    pub fn binding_in(&self, scope: ScopeId, name: NameId) -> Option<DefId> {
        self.bindings.get(&(scope, name)).copied()
    }

    /// The nearest definition of a name around `scope`, among those lowered so far.
    pub fn binding(&self, scope: ScopeId, name: NameId) -> Option<DefId> {
        self.facts.scope_chain(scope).find_map(|scope| self.binding_in(scope, name))
    }

    /// Adds an expression.
    pub fn add(&mut self, expression: Expr) -> ExprId {
        let id = self.next_expression();
        self.facts.expressions.push(expression);
        id
    }

    /// Makes a handle for an expression whose parts must mention it, such as a call; see [`Self::fill`].
    pub fn reserve(&mut self) -> ExprId {
        self.add(Expr::Unknown)
    }

    /// Gives a reserved handle its expression.
    pub fn fill(&mut self, id: ExprId, expression: Expr) -> ExprId {
        self.facts.expressions[id.index()] = expression;
        id
    }

    /// A bare name in the current scope.
    pub fn name(&mut self, name: &str, namespaces: Namespaces) -> ExprId {
        let name = self.intern(name);
        self.add(Expr::Name { name, scope: self.scope, namespaces })
    }

    /// A member of `base`.
    pub fn member(&mut self, base: ExprId, name: &str, namespaces: Namespaces) -> ExprId {
        let name = self.intern(name);
        self.add(Expr::Member { base, name, namespaces })
    }

    /// The directives so far.
    pub fn directives(&mut self) -> &mut Directives {
        &mut self.facts.directives
    }

    /// A top-level name of the prelude.
    pub fn builtin(&mut self, name: &str) -> ExprId {
        let name = self.intern(name);
        if let Some(&known) = self.builtins.get(&name) {
            return known;
        }
        let id = self.add(Expr::Builtin(name));
        self.builtins.insert(name, id);
        id
    }

    /// A literal of a builtin type. Pass an empty `text` where the value cannot matter.
    pub fn literal(&mut self, class: &str, text: &str) -> ExprId {
        let (class, text) = (self.intern(class), self.intern(text));
        self.add(Expr::Literal { class, text })
    }

    /// Some value of a builtin type. All such values of one type share a handle.
    pub fn primitive(&mut self, class: &'static str) -> ExprId {
        if let Some(&known) = self.primitives.get(class) {
            return known;
        }
        let id = self.literal(class, "");
        self.primitives.insert(class, id);
        id
    }

    /// The first of `values` that is known.
    pub fn first_known(&mut self, values: impl IntoIterator<Item = ExprId>) -> ExprId {
        let values = self.expressions(values);
        self.add(Expr::FirstKnown(values))
    }

    /// A call with positional arguments.
    pub fn call(&mut self, callee: ExprId, arguments: &[ExprId]) -> ExprId {
        let arguments = self.arguments(arguments.iter().copied().map(Argument::from));
        self.add(Expr::Call { callee, arguments })
    }

    /// A call of a member that the source implies without spelling it, such as `__iter__`.
    pub fn call_member(&mut self, base: ExprId, name: &str, arguments: &[ExprId]) -> ExprId {
        if base == ExprId::UNKNOWN {
            return base;
        }
        let callee = self.member(base, name, Namespaces::all());
        self.call(callee, arguments)
    }

    /// A call of a prelude function.
    pub fn call_builtin(&mut self, name: &str, arguments: &[ExprId]) -> ExprId {
        let callee = self.builtin(name);
        self.call(callee, arguments)
    }

    /// A generic type with positional type arguments.
    pub fn apply(&mut self, base: ExprId, arguments: &[ExprId]) -> ExprId {
        let arguments = self.arguments(arguments.iter().copied().map(Argument::from));
        self.add(Expr::Apply { base, arguments })
    }

    /// Any one of `parts`; null if there are none.
    pub fn union(&mut self, parts: impl IntoIterator<Item = ExprId>) -> ExprId {
        let mut parts: Vec<ExprId> = parts.into_iter().filter(|&part| part != ExprId::NULL).collect();
        parts.dedup();
        match parts[..] {
            [] => ExprId::NULL,
            [only] => only,
            _ => {
                let parts = self.expressions(parts);
                self.add(Expr::Union(parts))
            }
        }
    }

    /// Stores a list of expressions.
    pub fn expressions(&mut self, items: impl IntoIterator<Item = ExprId>) -> List<ExprId> {
        List::append(&mut self.facts.expression_lists, items)
    }

    /// Stores a list of definitions.
    pub fn definitions(&mut self, items: impl IntoIterator<Item = DefId>) -> List<DefId> {
        List::append(&mut self.facts.definition_lists, items)
    }

    /// Stores a list of arguments.
    pub fn arguments(&mut self, items: impl IntoIterator<Item = Argument>) -> List<Argument> {
        List::append(&mut self.facts.argument_lists, items)
    }

    /// Records that the token `name` at `offset` is reached by `expression`.
    pub fn refer(&mut self, name: &str, offset: u32, role: Role, expression: ExprId, call: Option<ExprId>) {
        let (length, name) = (token_length(name.len()), self.intern(name));
        let reference = Reference { offset, length, form: Form::Plain, name, role, expression, call };
        self.facts.references.push(reference);
    }

    /// Records a name, such as one within a string, that is a use only if `lookup` finds a symbol of the workspace.
    pub fn refer_if_found(&mut self, name: &str, offset: u32, role: Role, lookup: ExprId) {
        let expression = self.add(Expr::IfFound(lookup));
        self.refer(name, offset, role, expression, None);
    }

    /// Like [`Self::refer_if_found`], for a token that spells `name` in some other way.
    pub fn refer_in_form(&mut self, name: &str, token: Span, form: Form, role: Role, lookup: ExprId) {
        let (name, expression) = (self.intern(name), self.add(Expr::IfFound(lookup)));
        let (offset, length) = (token.start, token_length(token.range().len()));
        self.facts.references.push(Reference { offset, length, form, name, role, expression, call: None });
    }

    /// Records that the code at `token` makes `call` without spelling `name`, if `lookup` finds a symbol
    /// of the workspace. No other name may start at `token`.
    pub fn refer_implicitly(&mut self, name: &str, token: Span, lookup: ExprId, call: Option<ExprId>) {
        let (name, expression) = (self.intern(name), self.add(Expr::IfFound(lookup)));
        let (offset, length) = (token.start, token_length(token.range().len()));
        let role = if call.is_some() { Role::Call } else { Role::Read };
        let reference = Reference { offset, length, form: Form::Implicit, name, role, expression, call };
        self.facts.references.push(reference);
    }

    /// The references so far, in the order of lowering.
    pub fn references_mut(&mut self) -> &mut Vec<Reference> {
        &mut self.facts.references
    }

    /// Says where another file's macro spells the name of a definition.
    pub fn set_template(&mut self, id: DefId, template: Template) {
        self.facts.templates.push((id, template));
    }

    /// Gives a token's extent and form to all of its references, whenever they are recorded.
    pub fn spell(&mut self, token: Span, form: Form) {
        self.spellings.push((token, form));
    }

    /// Imports every member of `source` into `scope`.
    pub fn glob(&mut self, scope: ScopeId, source: ExprId) {
        self.glob_of(scope, source, Namespaces::all());
    }

    /// Like [`Self::glob`], for the members in some namespaces only.
    pub fn glob_of(&mut self, scope: ScopeId, source: ExprId, namespaces: Namespaces) {
        self.facts.globs.push(Glob { scope, source, namespaces, visibility: Visibility::Public });
    }

    /// Like [`Self::glob`], for names that `scope` may not pass on to all.
    pub fn glob_with(&mut self, scope: ScopeId, source: ExprId, visibility: Visibility) {
        self.facts.globs.push(Glob { scope, source, namespaces: Namespaces::all(), visibility });
    }

    /// Says which scope other files import from. It is the root scope unless this is called.
    pub fn set_exports(&mut self, scope: ScopeId) {
        self.facts.exports = scope;
    }

    /// Says which package the file belongs to.
    pub fn set_package(&mut self, package: &str) {
        self.facts.package = Some(self.intern(package));
    }

    /// The scope of the names that the file adds to one of several packages, made on first use.
    pub fn package_scope(&mut self, package: &str) -> ScopeId {
        let name = self.intern(package);
        if let Some(&(_, scope)) = self.facts.packages.iter().rfind(|&&(known, _)| known == name) {
            return scope;
        }
        let outer = std::mem::replace(&mut self.scope, ScopeId::ROOT);
        let scope = self.enter(ScopeKind::Module, None);
        self.scope = outer;
        self.facts.packages.push((name, scope));
        scope
    }

    /// Records a comment or docstring.
    pub fn comment(&mut self, span: Span) {
        self.facts.comments.push(span);
    }

    /// Records something that could not be read.
    pub fn problem(&mut self, offset: u32, message: impl Into<String>) {
        self.facts.problems.push(Problem { offset, message: message.into() });
    }

    /// The finished facts.
    pub fn finish(self) -> FileFacts {
        let mut facts = self.facts;
        facts.forget_orders();
        facts.directives.shared_imports.sort_unstable();
        facts.directives.shared_imports.dedup();
        facts.references.sort_by_key(|reference| reference.offset);
        for (token, form) in self.spellings {
            let first = facts.references.partition_point(|it| it.offset < token.start);
            for reference in facts.references[first..].iter_mut().take_while(|it| it.offset == token.start) {
                reference.length = token_length(token.range().len());
                if form != Form::Plain {
                    reference.form = form;
                }
            }
        }
        facts.written.sort();
        for &(owner, _) in &facts.written.decorated {
            facts.definitions[owner.index()].flags |= Flags::DECORATED;
        }
        facts.comments.sort_unstable_by_key(|comment| comment.start);
        facts.templates.sort_by_key(|it| it.0);
        facts.globs.sort_by_key(|glob| glob.scope);
        facts
    }

    /// The handle that the next expression will get.
    pub fn next_expression(&self) -> ExprId {
        ExprId::new(self.facts.expressions.len())
    }

    /// The facts so far. Index them; their lookups by name are for finished facts only.
    pub fn facts(&self) -> &FileFacts {
        &self.facts
    }
}

fn token_length(bytes: usize) -> u16 {
    u16::try_from(bytes).unwrap_or(u16::MAX)
}

impl Index<DefId> for Builder {
    type Output = Definition;

    fn index(&self, id: DefId) -> &Definition {
        &self.facts[id]
    }
}

impl IndexMut<DefId> for Builder {
    fn index_mut(&mut self, id: DefId) -> &mut Definition {
        &mut self.facts.definitions[id.index()]
    }
}
