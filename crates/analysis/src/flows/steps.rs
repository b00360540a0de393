//! The steps of one function.

use std::collections::BTreeMap;

use crowfly_facts::{Flags, Reference, Span};
use crowfly_resolve::Symbol;

use super::{Effect, Step, Target, effects, folding};
use crate::bodies::{self, Body};
use crate::calls::{self, Edge, Unfollowed};
use crate::{Analysis, Category, Site, Verdict, links, protobuf, usages};

/// What may stand before a call whose result is dropped.
const STATEMENT_WORDS: [&str; 6] = ["", "await", "void", "go", "defer", "_ ="];
/// The most lines from one table of a query to the next.
const LONGEST_GAP: u32 = 3;

/// Every call of the workspace's code, every message and every visit to the database, in the order of their
/// lines. `position` gives a function its place among the hops.
pub(super) fn of(
    analysis: &Analysis<'_>,
    symbol: Symbol,
    keeps_tests: bool,
    position: &mut dyn FnMut(Symbol) -> usize,
) -> Vec<Step> {
    let view = analysis.view;
    let mut edges: BTreeMap<Site, Vec<Edge>> = BTreeMap::new();
    for edge in calls::callees(analysis, symbol, 1, &mut Unfollowed::default()) {
        let is_code =
            |it: Symbol| edge.link.is_some() && !view.definition(it).kind.is_schema() || view.runs_code(it);
        let is_wanted = |it: Symbol| keeps_tests || !view.is_test_file(it.file);
        if edge.far.is_some_and(|it| is_code(it) && is_wanted(it) && !is_within(analysis, it, symbol))
            && is_credible(analysis, &edge)
        {
            edges.entry(edge.site).or_default().push(edge);
        }
    }
    let mut steps = Vec::new();
    for body in bodies::of(analysis, symbol) {
        let (facts, first) = (view.facts(body.file), steps.len());
        let messages = links::sent_within(analysis, body.file, body.span).into_iter();
        let messages = BTreeMap::from_iter(messages.map(|id| (links::message(analysis, id).site, id)));
        for reference in facts.references_in(body.span) {
            let site = Site { file: body.file, offset: reference.offset };
            let mut edges = bodied(analysis, edges.remove(&site).unwrap_or_default());
            let effect = effects::of(analysis, body.file, reference, messages.get(&site).copied());
            edges.retain(|it| it.link.is_some() || effect.as_ref().and_then(Effect::message).is_none());
            let target = |it: &Edge| Some(Target { hop: position(it.far?), verdict: it.verdict });
            let targets = Vec::from_iter(edges.iter().filter_map(target));
            let span = span(analysis, symbol, body, reference);
            // Of its annotations only a query says what a function does.
            if effect.is_some()
                || !targets.is_empty() && site.offset >= body.start && !logs(analysis, site, span)
            {
                steps.push(Step {
                    site,
                    span,
                    targets,
                    effect,
                    is_statement: is_statement(analysis, site, span),
                });
            }
        }
        steps[first..].sort_by_key(|it: &Step| view.source(body.file).line(it.site.offset));
    }
    if steps.is_empty() {
        steps.extend(to_implementations(analysis, symbol, position));
    }
    steps.dedup_by_key(|it| it.site);
    join_queries(analysis, &mut steps);
    steps
}

/// A call that has only a function's name, such as a string's `split`, would lead the reader astray.
fn is_credible(analysis: &Analysis<'_>, edge: &Edge) -> bool {
    let is_likely =
        |callee| usages::estimates_at(analysis, &[callee], vec![edge.site]).any(|(_, it)| it.is_likely());
    edge.leads_on() || edge.far.is_some_and(is_likely)
}

/// Whether a function has no code of its own: it is abstract, or an `rpc`.
pub(super) fn is_declared(analysis: &Analysis<'_>, symbol: Symbol) -> bool {
    analysis.view.definition(symbol).flags.intersects(Flags::WITHOUT_BODY)
        || protobuf::is_schema(analysis.view, symbol.file)
}

/// What runs in place of a function that has no code of its own. Nothing for any other.
pub fn implementations(analysis: &Analysis<'_>, declared: Symbol) -> Vec<Symbol> {
    if !is_declared(analysis, declared) {
        return Vec::new();
    }
    let (view, mut all) = (analysis.view, analysis.overriders(declared));
    if protobuf::is_schema(view, declared.file) {
        all.extend(protobuf::servers::of(analysis, declared).iter().map(|it| it.symbol));
    }
    all.retain(|&it| view.is_ours(it) && Category::of_path(view, it.file) == Category::Product);
    all
}

fn to_implementations(
    analysis: &Analysis<'_>,
    declared: Symbol,
    position: &mut dyn FnMut(Symbol) -> usize,
) -> Option<Step> {
    let (view, all) = (analysis.view, implementations(analysis, declared));
    let targets = Vec::from_iter(
        all.into_iter().map(|it| Target { hop: position(it), verdict: Verdict::Via(declared) }),
    );
    let site = view.site_of(declared);
    let span = Span::new(site.offset, site.offset + 1);
    (!targets.is_empty()).then_some(Step { site, span, targets, effect: None, is_statement: false })
}

/// Gives the tables of one query one span.
fn join_queries(analysis: &Analysis<'_>, steps: &mut [Step]) {
    let is_table = |it: &Step| {
        let token =
            analysis.view.references_in(it.site.file, it.site.offset as usize..it.site.offset as usize + 1);
        matches!(it.effect, Some(Effect::Database(..))) && token.iter().all(|it| it.call.is_none())
    };
    let line = |it: &Step| analysis.view.source(it.site.file).line(it.site.offset);
    let is_same_query = |left: &Step, right: &Step| {
        is_table(left)
            && is_table(right)
            && left.site.file == right.site.file
            && (line(right) <= line(left) + LONGEST_GAP || left.span.end == right.span.end)
    };
    for query in steps.chunk_by_mut(is_same_query) {
        let span = Span::new(query[0].span.start, query[query.len() - 1].span.end);
        query.iter_mut().for_each(|it| it.span = span);
    }
}

/// Leaves out a method without a body, such as a generated client's, where the call leads on to others.
fn bodied(analysis: &Analysis<'_>, mut edges: Vec<Edge>) -> Vec<Edge> {
    let is_declared = |it: &Edge| it.far.is_some_and(|it| is_declared(analysis, it));
    if edges.iter().any(|it| it.link.is_some()) {
        edges.retain(|it| it.link.is_some());
    } else if !edges.iter().all(is_declared) {
        edges.retain(|it| !is_declared(it));
    }
    // The one implementation of an interface is what its calls run.
    if let [only] = &mut edges[..]
        && only.verdict.via().is_some()
    {
        only.verdict = Verdict::Exact;
    }
    edges
}

/// Whether a function is declared within another, whose steps then include its own.
fn is_within(analysis: &Analysis<'_>, inner: Symbol, outer: Symbol) -> bool {
    let view = analysis.view;
    inner.file == outer.file && view.definition(outer).span.contains(view.definition(inner).offset)
}

fn span(analysis: &Analysis<'_>, symbol: Symbol, body: Body, reference: &Reference) -> Span {
    let call = reference.call.and_then(|it| analysis.view.facts(body.file).call(it));
    let is_mapper = body.file != symbol.file && analysis.view.snapshot.format(body.file).is_some();
    call.map_or(if is_mapper { Span::new(reference.offset, body.span.end) } else { reference.span() }, |it| {
        it.span
    })
}

fn is_statement(analysis: &Analysis<'_>, site: Site, span: Span) -> bool {
    let source = analysis.view.source(site.file);
    let (first, last) =
        (source.line_range(source.line(span.start)), source.line_range(source.line(span.end)));
    let (before, after) =
        (source.slice(first.start..span.start as usize), source.slice(span.end as usize..last.end));
    let goes_on =
        source.slice(0..first.start).trim_end().ends_with(['(', '[', ',', '=', '&', '|', '?', '+', '>']);
    !goes_on
        && STATEMENT_WORDS.contains(&before.trim())
        && matches!(after.trim(), "" | ";")
        && source.slice(span.range()).ends_with(')')
}

/// Whether a call is a part of a chain that starts at a logger.
fn logs(analysis: &Analysis<'_>, site: Site, span: Span) -> bool {
    analysis.view.source(site.file).slice(span.range()).split('(').next().is_some_and(folding::is_logging)
}
