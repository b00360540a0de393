//! From the written form of a call or a value to the expressions and symbols behind it.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::rc::Rc;

use crowfly_facts::{
    Anchor, CallSite, DEFAULT_EXPORT, DefId, Definition, Expr, ExprId, FileFacts, Kind, Reference, Role,
    Span, WHOLE_EXPORT,
};
use crowfly_frameworks::routes::RouteStyle;
use crowfly_resolve::{FileId, Imported, Module, Project, Symbol};
use rustc_hash::FxHashMap;

use super::arguments::Arguments;
use super::loops::Row;
use crate::origins::{self, Origin, Root};
use crate::{Analysis, Site, trail};

/// A value that follows a token is looked for within so many bytes.
const LONGEST_VALUE: u32 = 8192;

/// A spelled call.
#[derive(Clone, Copy)]
pub(super) struct Call<'a> {
    pub(super) file: FileId,
    pub(super) facts: &'a FileFacts,
    pub(super) spelled: &'a CallSite,
    /// The round of the loop that makes it, if it is read once for each.
    pub(super) row: Option<Row<'a>>,
}

impl<'a> Call<'a> {
    pub(super) fn of(analysis: &Analysis<'a>, file: FileId, expression: ExprId) -> Option<Self> {
        let facts = analysis.view.facts(file);
        Some(Self { file, facts, spelled: facts.call(expression)?, row: None })
    }

    /// All of a file, each after those within it.
    pub(super) fn all(analysis: &Analysis<'a>, file: FileId) -> impl Iterator<Item = Self> + use<'a> {
        let facts = analysis.view.facts(file);
        facts.calls().iter().map(move |spelled| Self { file, facts, spelled, row: None })
    }

    /// The one that a span ends with.
    pub(super) fn ending(analysis: &Analysis<'a>, file: FileId, span: Span) -> Option<Self> {
        let facts = analysis.view.facts(file);
        let spelled = facts.calls_in(span).last().filter(|it| it.span.end == span.end)?;
        Some(Self { file, facts, spelled, row: None })
    }

    pub(super) fn callee(self) -> ExprId {
        match self.facts[self.spelled.expression] {
            Expr::Call { callee, .. } | Expr::New { class: callee, .. } => callee,
            _ => ExprId::UNKNOWN,
        }
    }

    pub(super) fn name(self) -> &'a str {
        name_of(self.facts, self.callee())
    }

    pub(super) fn receiver(self) -> Option<ExprId> {
        receiver_of(self.facts, self.callee())
    }

    /// The token of its callee.
    pub(super) fn token(self) -> Option<&'a Reference> {
        trail::callee_token(self.facts, self.spelled)
    }

    pub(super) fn site(self) -> Site {
        Site { file: self.file, offset: self.token().map_or(self.spelled.span.start, |it| it.offset) }
    }

    pub(super) fn arguments<'i>(self, analysis: &'i Analysis<'a>) -> Arguments<'i, 'a> {
        Arguments::new(analysis, self.file, self.spelled.arguments).in_round(self.row)
    }

    /// The call whose result is its receiver.
    pub(super) fn previous(self) -> Option<Self> {
        Some(Self { spelled: self.facts.call(self.receiver()?)?, ..self })
    }

    /// The call of a method of its result.
    pub(super) fn next(self) -> Option<Self> {
        let token = self.facts.references_in(Span::new(self.spelled.span.end, u32::MAX)).first()?;
        let spelled = self.facts.call(token.call?)?;
        (spelled.span.start == self.spelled.span.start).then_some(Self { spelled, ..self })
    }

    /// The function or class of the workspace that it is proven to call.
    pub(super) fn target(self, analysis: &Analysis<'a>) -> Option<Symbol> {
        let by_token = self.token().and_then(|it| analysis.proven_target(self.file, it));
        by_token.or_else(|| symbol(analysis, self.file, self.callee()))
    }
}

/// An expression without its type arguments and what is known of its value.
fn bare(facts: &FileFacts, mut expression: ExprId) -> ExprId {
    while let Expr::Apply { base: inner, .. }
    | Expr::Extensible { member: inner, .. }
    | Expr::Qualifier { name: inner, .. }
    | Expr::Flow { declared: inner, .. } = facts[expression]
    {
        expression = inner;
    }
    expression
}

/// The last name of an expression, as the module that it is imported from spells it.
pub(super) fn name_of(facts: &FileFacts, expression: ExprId) -> &str {
    let expression = bare(facts, expression);
    let imported = imported_as(facts, expression).and_then(|it| facts.last_name(it));
    let imported = imported.filter(|&it| ![DEFAULT_EXPORT, WHOLE_EXPORT].contains(&&facts[it]));
    imported.or_else(|| facts.last_name(expression)).map_or("", |it| &facts[it])
}

/// What the import that binds a bare name points at.
fn imported_as(facts: &FileFacts, expression: ExprId) -> Option<ExprId> {
    let Expr::Name { name, scope, .. } = facts[expression] else { return None };
    let &id = facts.scope_chain(scope).find_map(|it| facts.named_in(it, name).first())?;
    facts[id].value.filter(|_| facts[id].kind == Kind::Alias)
}

pub(super) fn receiver_of(facts: &FileFacts, callee: ExprId) -> Option<ExprId> {
    match facts[bare(facts, callee)] {
        Expr::Member { base, .. } => Some(base),
        _ => None,
    }
}

/// The last token of a span, if the span ends with it.
pub(super) fn last_token(facts: &FileFacts, span: Span) -> Option<&Reference> {
    let last = facts.references_in(span).iter().rev().take_while(|it| it.end() == span.end);
    last.min_by_key(|it| it.role == Role::Write)
}

/// The expression that a span spells, if it is a name or a call, perhaps with a mark such as `?` after it.
pub(super) fn expression_in(facts: &FileFacts, span: Span) -> Option<ExprId> {
    let (call, last) = (facts.calls_in(span).last(), facts.references_in(span).last());
    match (call, last) {
        (Some(call), _) if last.is_none_or(|it| it.end() <= call.span.end) => Some(call.expression),
        _ => Some(last_token(facts, Span::new(span.start, last?.end()))?.expression),
    }
}

/// The first name or chain of calls after a byte, as after `return` or the target of an assignment.
pub(super) fn expression_after(facts: &FileFacts, offset: u32) -> Option<ExprId> {
    let near = Span::new(offset, offset.saturating_add(LONGEST_VALUE));
    let tokens = facts.references_in(near);
    let first = tokens.first()?.offset;
    let call = facts.calls_in(near).iter().rfind(|it| (offset..=first).contains(&it.span.start));
    let dotted = || tokens.chunk_by(|one, next| next.offset <= one.end() + 1).next()?.last();
    call.map(|it| it.expression).or_else(|| Some(dotted()?.expression))
}

/// The functions of each file, by where they end.
#[derive(Default)]
struct FunctionEnds(RefCell<FxHashMap<FileId, Ends>>);

type Ends = Rc<[(u32, DefId)]>;

/// The function that a span spells.
pub(super) fn inline_function(analysis: &Analysis<'_>, file: FileId, span: Span) -> Option<Symbol> {
    let (facts, known) = (analysis.view.facts(file), analysis.memo(FunctionEnds::default));
    let ends = Rc::clone(known.0.borrow_mut().entry(file).or_insert_with(|| {
        let functions = facts.definitions().filter(|(_, it)| it.kind.is_function());
        let mut ends = Vec::from_iter(functions.map(|(id, it)| (it.span.end, id)));
        ends.sort_by_key(|&(end, id)| (end, facts[id].span.start));
        ends.into()
    }));
    let mut ending =
        ends[ends.partition_point(|it| it.0 < span.end)..].iter().take_while(|it| it.0 == span.end);
    // The span of an object's method starts at its key. One that merely ends with the value has its signature
    // before that.
    let is_it = |it: &Definition| {
        it.span.start >= span.start || it.kind == Kind::Method && it.signature.end > span.start
    };
    ending.find(|it| is_it(&facts[it.1])).map(|&(_, id)| Symbol { file, id })
}

/// The definition in the workspace that an expression is proven to name. For a module it is what that exports
/// as a whole.
pub(super) fn symbol(analysis: &Analysis<'_>, file: FileId, expression: ExprId) -> Option<Symbol> {
    let facts = analysis.view.facts(file);
    let expression = bare(facts, expression);
    let proven = analysis.resolver.proven_symbols(file, expression).into_iter().next();
    let whole = || whole_export(analysis, module(analysis, file, expression)?);
    proven.or_else(whole).filter(|&it| analysis.view.is_ours(it))
}

/// What a file exports under a name, through any aliases.
pub(super) fn export(analysis: &Analysis<'_>, file: FileId, name: &str) -> Option<Symbol> {
    let facts = analysis.view.facts(file);
    let &id = facts.named_in(facts.exports, facts.find_name(name)?).first()?;
    if facts[id].kind != Kind::Alias {
        return Some(Symbol { file, id });
    }
    let symbols = analysis.resolver.proven_symbols(file, facts[id].value?);
    symbols.into_iter().find(|&it| analysis.view.is_ours(it))
}

/// The file of the workspace that an expression names as a module.
pub(super) fn module(analysis: &Analysis<'_>, file: FileId, expression: ExprId) -> Option<FileId> {
    let (project, facts) = (analysis.view.snapshot, analysis.view.facts(file));
    let (rules, mut expression, mut names) = (project.rules(file)?, bare(facts, expression), Vec::new());
    let mut is_imported = false;
    let mut imported = loop {
        match facts[expression] {
            Expr::Module(specifier) => break rules.import(project, file, facts.specifier(specifier)),
            Expr::Member { base, name, .. } => {
                names.push(&facts[name]);
                expression = bare(facts, base);
            }
            _ if is_imported => return None,
            _ => (expression, is_imported) = (imported_as(facts, expression)?, true),
        }
    };
    for name in names.into_iter().rev() {
        let Imported::Module(outer @ (Module::File(_) | Module::Package(_))) = &imported else { return None };
        imported = rules.submodule(project, file, outer, name);
    }
    own_file(analysis, &imported)
}

pub(super) fn own_file(analysis: &Analysis<'_>, imported: &Imported) -> Option<FileId> {
    match *imported {
        Imported::Module(Module::File(file)) => {
            analysis.view.snapshot.source_root(file).is_workspace().then_some(file)
        }
        _ => None,
    }
}

/// Whose a name is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Owner {
    Framework,
    OtherLibrary,
    Unknown,
}

/// Whether a callee, a receiver or a decorator is a style's.
pub(super) fn owner(analysis: &Analysis<'_>, style: &RouteStyle, file: FileId, name: ExprId) -> Owner {
    let origin = origins::of(analysis, file, name);
    match origin {
        _ if origin.is_from(style.libraries) => Owner::Framework,
        Origin { root: Root::Import(_), .. } if !style.is_ambient || is_bare(analysis, file, name) => {
            Owner::OtherLibrary
        }
        _ if style.is_ambient && symbol(analysis, file, name).is_none() => Owner::Framework,
        _ => Owner::Unknown,
    }
}

fn is_bare(analysis: &Analysis<'_>, file: FileId, name: ExprId) -> bool {
    receiver_of(analysis.view.facts(file), name).is_none()
}

/// Those of some files that share the most folders with `file`, as the files of one application do.
pub(super) fn nearest<'t, T>(
    analysis: &Analysis<'_>,
    file: FileId,
    all: &'t [T],
    file_of: impl Fn(&T) -> FileId,
) -> Vec<&'t T> {
    let folders = |file| analysis.view.path(file).split_inclusive('/').filter(|it| it.ends_with('/'));
    let shared =
        |it: &T| folders(file).zip(folders(file_of(it))).take_while(|(own, other)| own == other).count();
    // Of those that share as many, one in a folder of its own is further away.
    let nearness = |it: &T| (shared(it), Reverse(folders(file_of(it)).count()));
    let best = all.iter().map(nearness).max();
    all.iter().filter(|it| Some(nearness(it)) == best).collect()
}

/// What a module exports as a whole, if a span spells `require("./x")` or `import("./x")`.
pub(super) fn loaded(analysis: &Analysis<'_>, file: FileId, span: Span) -> Option<Symbol> {
    let (project, text) = (analysis.view.snapshot, analysis.view.source(file).slice(span.range()));
    let quoted = text.strip_prefix("require(").or_else(|| text.strip_prefix("import("))?.strip_suffix(')')?;
    let written = quoted.trim().trim_matches(['"', '\'', '`']);
    let mut names = Vec::from_iter(analysis.view.path(file).split('/'));
    for name in [".."].into_iter().chain(written.split('/')).filter(|it| !["", "."].contains(it)) {
        if name == ".." { _ = names.pop() } else { names.push(name) }
    }
    let path = names.join("/");
    let specifier =
        if written.starts_with('.') { Anchor::Root.at(&path) } else { Anchor::SearchPath.at(written) };
    whole_export(analysis, own_file(analysis, &project.rules(file)?.import(project, file, specifier))?)
}

fn whole_export(analysis: &Analysis<'_>, module: FileId) -> Option<Symbol> {
    [WHOLE_EXPORT, DEFAULT_EXPORT].into_iter().find_map(|it| export(analysis, module, it))
}
