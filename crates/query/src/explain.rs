//! Each step by which one reference was resolved.

use crowfly_analysis::usages::Estimate;
use crowfly_analysis::{Site, View};
use crowfly_facts::Reference;
use crowfly_resolve::{
    Certainty, Evidence, Explanation, FileId, Outcome, Project, Resolver, RootKind, Step, StepKind, Symbol,
};
use serde_json::{Value, json};

use crate::excerpt::line_at;
use crate::page::{Page, Style, some_of};
use crate::selector::{line_and_column, path_splits};
use crate::{Error, Format, estimates, path};

/// The most targets that the text names. JSON has them all.
const MOST_TARGETS: usize = 8;

/// Explains the references of the token at `PATH:LINE:COLUMN`. A shorthand such as `{ amount }` has two.
pub(crate) fn page(view: &View<'_>, place: &str, format: Format) -> Result<Page, Error> {
    let (file, references) = token_at(view, place)?;
    let explainer = Explainer { view, resolver: view.resolver(), file };
    let explained = references.iter().map(|it| (it, explainer.resolver.explain(file, it)));
    if format == Format::Json {
        let all: Vec<Value> = explained.map(|(reference, it)| explainer.json(reference, &it)).collect();
        return Ok(Page::of_json(&json!({"references": all})));
    }
    let mut page = Page::default();
    for (position, (reference, explanation)) in explained.enumerate() {
        if position > 0 {
            page.end_line();
        }
        explainer.text(reference, &explanation, &mut page);
    }
    Ok(page)
}

/// The references of the token that covers a place.
fn token_at<'s>(view: &View<'s>, place: &str) -> Result<(FileId, &'s [Reference]), Error> {
    let parsed = path_splits(place).find_map(|(path, rest)| {
        let (line, column) = line_and_column(rest)?;
        Some((path::relative(view.snapshot, path), line, column?))
    });
    let Some((path, line, column)) = parsed else {
        return Err(Error::Argument(format!(
            "{place:?} is not a place. Give PATH:LINE:COLUMN, such as src/cart.py:12:17"
        )));
    };
    let file_at = |path: &str| view.source_files().find(|&file| view.path(file) == path);
    let Some(file) = file_at(&path).or_else(|| file_at(path::respelled(view.snapshot, &path)?)) else {
        return Err(Error::Argument(format!(
            "{path} is not an indexed source file. Give a path within {}; status lists what is skipped",
            view.snapshot.root().display()
        )));
    };
    let (facts, source) = (view.facts(file), view.source(file));
    let range = source.line_range(line);
    let column_at = |offset| view.place(Site { file, offset }).column;
    let tokens = facts.references.chunk_by(|left, right| left.offset == right.offset);
    let on_line: Vec<_> = tokens.filter(|it| range.contains(&(it[0].offset as usize))).collect();
    let covers = |it: &Reference| (column_at(it.offset)..column_at(it.span().end)).contains(&column);
    if let Some(token) = on_line.iter().rfind(|it| it.iter().any(covers)) {
        return Ok((file, token));
    }
    let others =
        on_line.iter().map(|it| format!("{} at column {}", &facts[it[0].name], column_at(it[0].offset)));
    Err(Error::Argument(match others.len() {
        0 => format!("line {line} of {path} has no reference. Give the place of a name's use"),
        _ => format!("no reference is at {path}:{line}:{column}. The line has {}", some_of(others, 12)),
    }))
}

struct Explainer<'v, 's> {
    view: &'v View<'s>,
    resolver: Resolver<'s>,
    file: FileId,
}

impl Explainer<'_, '_> {
    fn text(&self, reference: &Reference, explanation: &Explanation, page: &mut Page) {
        let site = Site { file: self.file, offset: reference.offset };
        page.put(Style::Name, &self.view.facts(self.file)[reference.name]);
        page.plain(format!(" ({})  ", reference.role.label())).line(Style::Path, self.place(site));
        page.plain("  ").line(Style::Plain, line_at(self.view, site));
        for (number, step) in (1..).zip(&explanation.steps) {
            page.put(Style::Number, format!("{number}. ")).put(Style::Name, &step.name).plain("  ");
            page.put(Style::Path, self.place(Site { file: step.file, offset: step.offset }));
            page.plain(format!("  {}: ", lookup(&step.kind))).line(Style::Heading, evidence(step));
            for outcome in &step.outcomes {
                page.plain("   ").line(Style::Plain, self.outcome(outcome));
            }
        }
        if explanation.is_cut_short {
            page.line(Style::Note, "Cut short by the limits on depth and work, so only the name is known.");
        }
        let resolution = &explanation.verdict.resolution;
        let estimated = self.estimates(reference, explanation);
        let likely = if is_likely(explanation, &estimated) { ", likely" } else { "" };
        page.line(Style::Heading, format!("Verdict: {}{likely}", resolution.certainty.label()));
        self.list("", &resolution.targets, page);
        self.list("also possible: ", &resolution.also_possible, page);
        for &(symbol, estimate) in estimated.iter().take(MOST_TARGETS) {
            let word = if estimate.is_likely() { "likely" } else { "unlikely" };
            let reason = estimates::reason(&self.resolver, estimate).unwrap_or_default();
            page.plain("   ").line(Style::Plain, format!("{word}, as {reason}: {}", self.label(symbol)));
        }
        if estimated.len() > MOST_TARGETS {
            page.plain("   ")
                .line(Style::Note, format!("and {} more estimates", estimated.len() - MOST_TARGETS));
        }
        if resolution.targets.is_empty() && resolution.certainty == Certainty::External {
            page.plain("   ").line(Style::Plain, "nothing that the project defines can be meant");
        }
    }

    /// The candidates that the second pass speaks for, and then those that it speaks against.
    fn estimates(&self, reference: &Reference, explanation: &Explanation) -> Vec<(Symbol, Estimate)> {
        let (verdict, estimator) = (&explanation.verdict, self.resolver.estimator(self.view));
        let candidates = match verdict.resolution.certainty {
            _ if verdict.is_likely => &[][..],
            Certainty::Possible => &verdict.resolution.targets,
            _ => &verdict.resolution.also_possible,
        };
        let symbols = candidates.iter().filter(|&&it| self.resolver.places(it).first() == Some(&it));
        let all = symbols.map(|&it| (it, estimator.estimate(self.file, reference, it)));
        let mut told = Vec::from_iter(all.filter(|&(_, it)| it != Estimate::Open));
        told.sort_by_key(|(_, it)| it.order());
        told
    }

    fn list(&self, prefix: &str, symbols: &[Symbol], page: &mut Page) {
        for &symbol in symbols.iter().take(MOST_TARGETS) {
            page.plain("   ").plain(prefix).line(Style::Plain, self.label(symbol));
        }
        if symbols.len() > MOST_TARGETS {
            page.plain("   ").line(Style::Note, format!("and {} more", symbols.len() - MOST_TARGETS));
        }
    }

    fn outcome(&self, outcome: &Outcome) -> String {
        match outcome {
            Outcome::Defined(symbol, gives) => format!("{} -> {gives}", self.label(*symbol)),
            Outcome::Unnamed(gives) => format!("no definition -> {gives}"),
            Outcome::Missing(class) => format!("not a member of {}", self.label(*class)),
            _ => "nothing is known".to_owned(),
        }
    }

    /// `field Order.amount  shop/orders.py:7`. A stub has no file that the reader could open.
    fn label(&self, symbol: Symbol) -> String {
        let (kind, name) = (self.view.definition(symbol).kind.label(), self.resolver.display_name(symbol));
        match self.view.snapshot.source_root(symbol.file).is_stub {
            true => format!("{kind} {name} ({} stub)", self.root(symbol)),
            false => format!("{kind} {name}  {}", self.view.place_of(symbol)),
        }
    }

    fn root(&self, symbol: Symbol) -> &'static str {
        match self.view.snapshot.source_root(symbol.file).kind {
            RootKind::Workspace => "workspace",
            RootKind::Builtin => "builtin",
            _ => "dependency",
        }
    }

    fn place(&self, site: Site) -> String {
        let place = self.view.place(site);
        format!("{place}:{}", place.column)
    }

    fn json(&self, reference: &Reference, explanation: &Explanation) -> Value {
        let symbols = |all: &[Symbol]| all.iter().map(|&it| self.symbol_json(it)).collect::<Value>();
        let resolution = &explanation.verdict.resolution;
        let mut value = json!(self.view.place(Site { file: self.file, offset: reference.offset }));
        value["name"] = self.view.facts(self.file)[reference.name].into();
        value["role"] = reference.role.label().into();
        value["steps"] = explanation.steps.iter().map(|it| self.step_json(it)).collect();
        value["cut_short"] = explanation.is_cut_short.into();
        value["resolution"] = resolution.certainty.label().into();
        let estimated = self.estimates(reference, explanation);
        value["likely"] = is_likely(explanation, &estimated).into();
        let marked = |&(symbol, estimate): &(Symbol, Estimate)| {
            let mut value = self.symbol_json(symbol);
            estimates::mark(&self.resolver, estimate, &mut value);
            value
        };
        value["estimates"] = estimated.iter().map(marked).collect();
        value["targets"] = symbols(&resolution.targets);
        value["also_possible"] = symbols(&resolution.also_possible);
        value
    }

    fn step_json(&self, step: &Step) -> Value {
        let found = |outcome: &Outcome| match outcome {
            Outcome::Defined(symbol, gives) => json!({"symbol": self.symbol_json(*symbol), "type": gives}),
            Outcome::Unnamed(gives) => json!({"type": gives}),
            Outcome::Missing(class) => json!({"missing_from": self.symbol_json(*class)}),
            _ => json!({}),
        };
        let mut value = json!(self.view.place(Site { file: step.file, offset: step.offset }));
        value["name"] = step.name.as_str().into();
        value["lookup"] = lookup(&step.kind).into();
        value["evidence"] = evidence(step).into();
        value["found"] = step.outcomes.iter().map(found).collect();
        value
    }

    fn symbol_json(&self, symbol: Symbol) -> Value {
        let mut value = json!(self.view.place_of(symbol));
        value["name"] = self.resolver.display_name(symbol).into();
        value["kind"] = self.view.definition(symbol).kind.label().into();
        value["root"] = self.root(symbol).into();
        value
    }
}

fn is_likely(explanation: &Explanation, estimated: &[(Symbol, Estimate)]) -> bool {
    let is_possible = explanation.verdict.resolution.certainty == Certainty::Possible;
    explanation.verdict.is_likely || is_possible && estimated.iter().any(|(_, it)| it.is_likely())
}

fn lookup(kind: &StepKind) -> String {
    match kind {
        StepKind::Member(owner) => format!("member of {owner}"),
        StepKind::Key(expected) => format!("key of {expected}"),
        StepKind::Keyword => "parameter of the callee".to_owned(),
        StepKind::Constructor => "constructor".to_owned(),
        StepKind::Module => "module".to_owned(),
        StepKind::Call(arguments) => format!("call with ({})", arguments.join(", ")),
        _ => "name in scope".to_owned(),
    }
}

fn evidence(step: &Step) -> &'static str {
    step.evidence.map_or("unknown", Evidence::label)
}
