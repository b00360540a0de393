//! Lowering an expansion into the facts of the file that has the invocation.

use std::cell::LazyCell;
use std::rc::Rc;

use crowfly_facts::{Anchor, Builder, DefId, Expr, ExprId, Kind, Namespaces, ScopeId, Span};
use crowfly_resolve::macros::Macros;

use super::settling::Unsettled;
use super::source_map::{Origin, Source, SourceMap};
use super::{Budget, Macro, imports, transcription, trees};
use crate::kit::Expected;
use crate::rust::grammar::{Field, Node, Syntax, Tree};
use crate::rust::lowering::Lowering;
use crate::rust::macros::inside;
use crate::rust::tentative::Tokens;
use crate::syntax::deeper;

/// How many expansions may lie within each other.
const MAX_DEPTH: u32 = 64;
/// How many tokens the expansions of one file may match and write.
const MAX_STEPS: usize = 1_000_000;
/// How many bytes an expansion may pass to one within it. A macro that doubles its arguments stops here.
const MAX_NESTED_ARGUMENTS: usize = 32 << 10;

/// What an invocation stands for.
#[derive(Clone, Copy)]
pub(in crate::rust) enum Position {
    Items(ScopeId),
    Type,
    Value,
}

/// A macro that may be invoked. Most never are, where it would be expanded.
struct Known {
    rules: LazyCell<Option<Macro>, Box<dyn FnOnce() -> Option<Macro>>>,
    may_declare: bool,
}

/// A macro of the file itself.
struct Own {
    name: String,
    scope: ScopeId,
    /// None if the text does not say which of several definitions a build has, or an expansion defines it.
    known: Option<Rc<Known>>,
}

/// The state of expanding the macros of one file.
pub(in crate::rust) struct Expansions<'t> {
    pub(super) macros: &'t Macros,
    imported: Vec<Rc<Known>>,
    /// In the order of the text.
    own: Vec<Own>,
    budget: Budget,
    depth: u32,
    /// Something within the outermost expansion ran into the limits.
    is_cut_short: bool,
    /// That of the innermost expansion, while one is being lowered.
    map: Option<SourceMap>,
    /// The variables of the outermost expansion, each with the mark of its name.
    variables: Vec<(DefId, u32)>,
    pub(super) unsettled: Unsettled,
}

impl Known {
    fn new(text: &str, source: Source, start: u32) -> Rc<Self> {
        let owned = text.to_owned();
        let read = move || Macro::read(&owned, &|at| Origin::new(source, start + at as u32));
        Rc::new(Self { rules: LazyCell::new(Box::new(read)), may_declare: imports::may_declare(text) })
    }
}

impl<'t> Expansions<'t> {
    pub(in crate::rust) fn new(macros: &'t Macros) -> Self {
        let imported = macros.imported.iter().enumerate();
        Self {
            macros,
            imported: imported
                .map(|(position, it)| Known::new(&it.text, Source::Imported(position), it.offset))
                .collect(),
            own: Vec::new(),
            budget: Budget { steps: MAX_STEPS, last_number: 0 },
            depth: 0,
            is_cut_short: false,
            map: None,
            variables: Vec::new(),
            unsettled: Unsettled::default(),
        }
    }

    pub(in crate::rust) fn is_active(&self) -> bool {
        self.map.is_some()
    }

    /// Where in the file an offset of the text that is being lowered is.
    pub(in crate::rust) fn offset(&self, offset: u32) -> u32 {
        self.map.as_ref().map_or(offset, |it| it.offset(offset))
    }

    /// The same for a span. Of an expansion, only what was written with the token at `with` counts.
    pub(in crate::rust) fn span(&self, span: Span, with: u32) -> Span {
        self.map.as_ref().map_or(span, |it| it.span(span, with))
    }

    /// Whether the token at an offset stands in its file as it does here. `Self { $field }` is no shorthand there.
    pub(in crate::rust) fn is_as_written(&self, offset: u32) -> bool {
        self.map.as_ref().is_none_or(|it| it.follows_neighbour(offset))
    }
}

impl Lowering<'_> {
    /// Makes a `macro_rules!` known to the code after it. Returns whether other files expand it.
    pub(in crate::rust) fn remember_macro(
        &mut self,
        id: DefId,
        node: Node<'_>,
        is_conditional: bool,
    ) -> bool {
        let (facts, span) = (self.builder.facts(), self.span(node.span()));
        let (name, scope) = (facts[facts[id].name].to_owned(), facts[id].scope);
        let has_rival =
            is_conditional && self.expansions.own.iter().any(|it| it.name == name && it.scope == scope);
        let known = (!has_rival && !self.expansions.is_active())
            .then(|| Known::new(node.text(), Source::Here, span.start));
        if known.as_ref().is_some_and(|it| it.may_declare) {
            imports::note_definition(&mut self.builder, &name);
        }
        let is_exported = self.expansions.macros.exported.contains(&name);
        self.expansions.unsettled.exported.extend(is_exported.then_some(span));
        self.expansions.own.push(Own { name, scope, known });
        is_exported
    }

    /// Lowers what an invocation expands to, and returns its value or type. None if it cannot be expanded.
    pub(in crate::rust) fn expand(&mut self, call: Node<'_>, position: Position) -> Option<ExprId> {
        let (path, arguments) = (call.field(Field::Macro)?, call.child(Syntax::TokenTree)?);
        let name = path.field(Field::Name).unwrap_or(path).text();
        let is_items = matches!(position, Position::Items(_));
        let known = self.known_macro(path, name);
        if known.is_none() && is_items {
            imports::note_invocation(&mut self.builder, name);
        }
        let is_wanted = match &known {
            Some(known) => !is_items || known.may_declare || self.expansions.is_active(),
            None => name == "paste" && self.expansions.is_active(),
        };
        if !is_wanted {
            return None;
        }
        let is_nested = self.expansions.is_active();
        let is_too_large = is_nested && name != "paste" && arguments.text().len() > MAX_NESTED_ARGUMENTS;
        let is_within_limits = !is_too_large
            && self.expansions.depth < MAX_DEPTH
            && self.expansions.budget.spend(arguments.text().len() / 4).is_some();
        let value = is_within_limits.then(|| self.lower_expansion(call, known, position)).flatten();
        if is_nested && value.is_none() && (!is_within_limits || self.expansions.budget.steps == 0) {
            // Reading all that has piled up would cost as much as going on.
            self.expansions.is_cut_short = true;
            return Some(ExprId::UNKNOWN);
        } else if !is_nested && std::mem::take(&mut self.expansions.is_cut_short) {
            self.loose_tokens(arguments, Tokens::Arguments);
        }
        value
    }

    /// Without a macro, it is `paste!`.
    fn lower_expansion(
        &mut self,
        call: Node<'_>,
        known: Option<Rc<Known>>,
        position: Position,
    ) -> Option<ExprId> {
        let arguments = call.child(Syntax::TokenTree)?;
        let arguments =
            trees::parse(inside(arguments), &|at| self.origin(arguments.start() + 1 + at as u32))?;
        let trees = match known {
            Some(known) => known.rules.as_ref()?.expand(&arguments, &mut self.expansions.budget)?,
            None => transcription::pasted(&arguments)?,
        };
        let anchor = self.expansions.map.as_ref().map_or_else(|| self.offset(call.start()), |it| it.anchor);
        let (code, map) = SourceMap::write(&trees, anchor);
        let (before, after) = match position {
            Position::Items(_) => ("", "\n"),
            Position::Type => ("type T=", ";"),
            Position::Value => ("fn f(){", "\n}"),
        };
        let (text, mut scratch) = ([before, &code, after].concat(), Builder::default());
        let parsed = Tree::parse(&text, &mut scratch).filter(|_| scratch.facts().problems.is_empty())?;

        let (invocation, references) = (self.span(call.span()), self.builder.references_mut().len());
        let outer =
            (self.expansions.map.replace(map), std::mem::replace(&mut self.shift, -(before.len() as i64)));
        self.expansions.depth += 1;
        let value = deeper(|| self.expanded(parsed.root(), position));
        self.expansions.depth -= 1;
        (self.expansions.map, self.shift) = outer;
        if !self.expansions.is_active() {
            self.expansions.variables.clear();
            self.settle_definitions();
            self.settle_references(references, invocation);
        }
        Some(value.unwrap_or(ExprId::UNKNOWN))
    }

    fn expanded(&mut self, root: Node<'_>, position: Position) -> Option<ExprId> {
        match position {
            Position::Items(scope) => {
                self.items(root, scope);
                None
            }
            Position::Type => self.optional_type(root.first()?.field(Field::Type)),
            Position::Value => Some(self.expression(root.first()?.field(Field::Body)?, Expected::Nothing)),
        }
    }

    /// "Scoping, Exporting, and Importing": the latest definition in the text comes before any import.
    fn known_macro(&self, path: Node<'_>, name: &str) -> Option<Rc<Known>> {
        let (facts, Expansions { macros, imported, own, .. }) = (self.builder.facts(), &self.expansions);
        let is_visible = |scope| {
            scope == facts.exports
                || facts.scope_chain(self.builder.scope).any(|it| it == scope)
                || self.modules.iter().any(|&it| facts[it].members == Some(scope))
        };
        let is_own_crate =
            |it: Node<'_>| it.text().ends_with("crate") && self.origin(it.start()).source == Source::Here;
        let own = own.iter().rfind(|it| it.name == name && is_visible(it.scope));
        match own.filter(|_| path.field(Field::Path).is_none_or(is_own_crate)) {
            Some(own) => own.known.clone(),
            None => macros.imported.iter().position(|it| it.name == name).map(|it| Rc::clone(&imported[it])),
        }
    }

    fn origin(&self, within_tree: u32) -> Origin {
        let offset = self.shifted(within_tree);
        self.expansions.map.as_ref().map_or(Origin::new(Source::Here, offset), |it| it.origin(offset))
    }

    /// `$crate` is the crate of the macro that says it.
    pub(in crate::rust) fn top_module(&mut self, token: Node<'_>) -> ExprId {
        let path = match self.origin(token.start()).source {
            Source::Imported(position) if token.text() == "$crate" => {
                &self.expansions.macros.imported[position].path
            }
            _ => "",
        };
        self.builder.import(Anchor::Top.at(path))
    }

    /// Notes where the name of a definition is from.
    pub(in crate::rust) fn note_origin(&mut self, id: DefId, token: Node<'_>) {
        if !self.expansions.is_active() {
            return;
        }
        let (origin, facts) = (self.origin(token.start()), self.builder.facts());
        if facts.is_local(id) && matches!(facts[id].kind, Kind::Variable | Kind::Parameter) {
            self.expansions.variables.push((id, origin.mark));
        }
        self.expansions.unsettled.definitions.push((id, origin));
    }

    /// "Hygiene": what a bare name means if the nearest variable of that name is from another expansion.
    pub(in crate::rust) fn hygienic_name(
        &mut self,
        name: &str,
        token: Node<'_>,
        namespaces: Namespaces,
    ) -> Option<ExprId> {
        self.expansions.variables.first()?;
        let (name, mark) = (self.builder.intern(name), self.origin(token.start()).mark);
        let (facts, nearest) = (self.builder.facts(), self.builder.binding(self.builder.scope, name)?);
        let mut variables = self.expansions.variables.iter().rev();
        variables
            .find(|it| it.0 == nearest)
            .filter(|it| it.1 != mark && namespaces.contains(Namespaces::VALUE))?;
        let scopes = || facts.scope_chain(self.builder.scope);
        let own = variables.find(|&&(id, it)| {
            it == mark && facts[id].name == name && scopes().any(|it| it == facts[id].scope)
        });
        let expression = match own {
            Some(&(id, _)) => Expr::Definition(id),
            None => Expr::Name { name, scope: scopes().find(|&it| !facts[it].local)?, namespaces },
        };
        Some(self.builder.add(expression))
    }
}
