//! The values that a parameter is passed or a field is assigned, anywhere in the workspace.

use std::rc::Rc;

use crowfly_facts::{Expr, ExprId, Flags, Kind, Namespaces, Role, WHOLE_EXPORT};
use crowfly_resolve::{FileId, Symbol};
use rustc_hash::FxHashMap;

use super::code::{self, Call};
use crate::{Analysis, Site};

/// A name that is in more files than these is too common to follow.
const MOST_FILES: usize = 512;

/// The calls that spell one word, by what they may call.
type Calls<'a> = FxHashMap<Symbol, Vec<Call<'a>>>;

pub(super) struct Sources<'i, 'a> {
    analysis: &'i Analysis<'a>,
    known: FxHashMap<Symbol, Rc<[(Site, ExprId)]>>,
    calls: FxHashMap<String, Calls<'a>>,
}

impl<'i, 'a> Sources<'i, 'a> {
    pub(super) fn new(analysis: &'i Analysis<'a>) -> Self {
        Self { analysis, known: FxHashMap::default(), calls: FxHashMap::default() }
    }

    pub(super) fn of(&mut self, holder: Symbol) -> Rc<[(Site, ExprId)]> {
        if let Some(sources) = self.known.get(&holder) {
            return Rc::clone(sources);
        }
        let sources = match self.analysis.view.definition(holder).kind {
            Kind::Parameter => self.passed(holder).unwrap_or_default(),
            Kind::Field | Kind::Variable => self.assigned(holder),
            _ => Vec::new(),
        };
        Rc::clone(self.known.entry(holder).or_insert(sources.into()))
    }

    fn passed(&mut self, parameter: Symbol) -> Option<Vec<(Site, ExprId)>> {
        let (analysis, facts) = (self.analysis, self.analysis.view.facts(parameter.file));
        let mut owners = facts.scope_chain(facts[parameter.id].scope).filter_map(|it| facts[it].owner);
        let id = owners.find(|&it| facts[facts[it].parameters].contains(&parameter.id))?;
        let function = Symbol { id, ..parameter };
        let mut calls = self.calls_of(name_giver(analysis, function)?);
        calls.sort_by_key(|it| (it.file, it.spelled.expression));
        calls.dedup_by_key(|it| (it.file, it.spelled.expression));
        let argument =
            |call: Call<'a>| Some((call.site(), argument_for(analysis, call, function, parameter)?));
        Some(calls.into_iter().filter_map(argument).collect())
    }

    fn calls_of(&mut self, function: Symbol) -> Vec<Call<'a>> {
        let analysis = self.analysis;
        let targets = [vec![analysis.canonical(function)], analysis.overridden(function)].concat();
        let mut found = Vec::new();
        for word in analysis.spellings(function) {
            let calls = self.calls.entry(word).or_insert_with_key(|word| calls_spelling(analysis, word));
            found.extend(targets.iter().filter_map(|it| calls.get(it)).flatten());
        }
        // `require("./orders")(app)` spells no name.
        if code::export(analysis, function.file, WHOLE_EXPORT) == Some(function) {
            let calls = analysis.importers(function.file).into_iter().flat_map(|it| Call::all(analysis, it));
            found.extend(calls.filter(|it| it.token().is_none() && it.target(analysis) == Some(function)));
        }
        found
    }

    fn assigned(&self, holder: Symbol) -> Vec<(Site, ExprId)> {
        let (analysis, name) = (self.analysis, self.analysis.view.name(holder));
        let is_local = analysis.view.facts(holder.file).is_local(holder.id);
        let files = if is_local { vec![holder.file] } else { files_with(analysis, name) };
        let (holder, mut found) = (analysis.canonical(holder), Vec::new());
        for file in files {
            let facts = analysis.view.facts(file);
            let writes =
                facts.references.iter().filter(|it| it.role == Role::Write && &facts[it.name] == name);
            for write in writes.filter(|it| analysis.proven_target(file, it) == Some(holder)) {
                let value = code::expression_after(facts, write.end());
                found.extend(value.map(|it| (Site { file, offset: write.offset }, it)));
            }
        }
        found
    }
}

fn files_with(analysis: &Analysis<'_>, word: &str) -> Vec<FileId> {
    let files = analysis.view.snapshot.files_that_may_contain(word);
    if files.len() > MOST_FILES { Vec::new() } else { files }
}

fn calls_spelling<'a>(analysis: &Analysis<'a>, word: &str) -> Calls<'a> {
    let mut calls = Calls::default();
    for file in files_with(analysis, word) {
        let facts = analysis.view.facts(file);
        for token in facts.references.iter().filter(|it| &facts[it.name] == word) {
            let Some(call) = token.call.and_then(|it| Call::of(analysis, file, it)) else { continue };
            let resolution = analysis.resolver.resolve(file, token);
            if resolution.certainty.is_proven() || resolution.targets.len() == 1 {
                resolution
                    .targets
                    .iter()
                    .for_each(|&it| calls.entry(analysis.canonical(it)).or_default().push(call));
            }
        }
    }
    calls
}

/// The function itself, or the variable that holds one without a name.
fn name_giver(analysis: &Analysis<'_>, function: Symbol) -> Option<Symbol> {
    let facts = analysis.view.facts(function.file);
    let holds_it = |value: ExprId| facts[value] == Expr::Definition(function.id);
    if !facts[function.id].flags.contains(Flags::UNSPELLED)
        || !facts.is_local(function.id) && !analysis.view.name(function).is_empty()
    {
        return Some(function);
    }
    let mut holders =
        facts.definitions().filter(|(_, it)| !it.kind.is_function() && it.value.is_some_and(holds_it));
    holders.next().map(|(id, _)| Symbol { id, ..function })
}

/// Whether it is a C# extension method. In a language without namespaces a function is in all of them.
fn is_extension(analysis: &Analysis<'_>, function: Symbol) -> bool {
    let namespaces = analysis.view.definition(function).namespaces;
    namespaces.contains(Namespaces::EXTENSION) && !namespaces.contains(Namespaces::TYPE)
}

/// The parameters that a call's arguments fill.
pub(super) fn parameters(analysis: &Analysis<'_>, function: Symbol) -> Vec<Symbol> {
    let facts = analysis.view.facts(function.file);
    let is_extension = is_extension(analysis, function);
    let all = facts[facts[function.id].parameters].iter();
    let filled = all.filter(|&&it| is_extension || !facts[it].flags.contains(Flags::RECEIVER));
    filled.map(|&id| Symbol { id, ..function }).collect()
}

/// What a call passes for a parameter of its function.
pub(super) fn argument_for<'a>(
    analysis: &Analysis<'a>,
    call: Call<'a>,
    function: Symbol,
    parameter: Symbol,
) -> Option<ExprId> {
    let position = parameters(analysis, function).iter().position(|&it| it == parameter)?;
    let is_type = |it: ExprId| {
        code::symbol(analysis, call.file, it).is_some_and(|it| analysis.view.definition(it).kind.is_class())
    };
    let extended = call.receiver().filter(|&it| is_extension(analysis, function) && !is_type(it));
    let Some(position) = position.checked_sub(usize::from(extended.is_some())) else { return extended };
    let by_name = call.facts.keyed(call.spelled.arguments, analysis.view.name(parameter));
    let by_position =
        || call.facts[call.spelled.arguments].iter().filter(|it| it.key.is_none()).nth(position);
    code::expression_in(call.facts, by_name.or_else(by_position)?.span)
}
