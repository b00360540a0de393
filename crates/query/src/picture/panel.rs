//! The panel about a symbol or a file: its source, its relatives and its uses by layer.

use std::collections::BTreeMap;

use crowfly_analysis::hierarchy::{self, Hierarchy, Relatives};
use crowfly_analysis::usages::MentionKind;
use crowfly_analysis::{Category, Site, View, recall};
use crowfly_resolve::{FileId, Symbol};
use rustc_hash::FxHashMap;

use super::canvas::Canvas;
use super::code::{Code, locator};
use super::way::{Means, Way};
use super::{Action, Address, Choice, Excerpt, Line, LineKind, Panel, Row, Scene, Section};
use crate::excerpt::{Doc, declaration_lines, source_line};
use crate::inquiry::Inquiry;
use crate::{layers, link};

/// How many lines of source there are for each row that a list may have.
pub(super) const LINES_PER_ROW: usize = 5;
/// How many lines are shown before and after a marked one, in a file's top level.
const CONTEXT: u32 = 2;

pub(super) fn of(canvas: &Canvas<'_, '_>, code: Code) -> Panel {
    let (inquiry, address) = (canvas.inquiry, &canvas.picture.address);
    let mut panel = head(inquiry, address, code);
    match code {
        Code::Symbol(symbol) => {
            let Hierarchy { places, relatives } = hierarchy::of(&inquiry.analysis, symbol);
            let lines = declaration_lines(inquiry.view, places[0], Doc::Included);
            panel.excerpts.push(excerpt(inquiry.view, address, places[0].file, &lines, &canvas.marks()));
            panel.sections.extend(uses(inquiry, address, symbol));
            panel.sections.extend(kin(inquiry, address, symbol, relatives));
        }
        Code::File(file) => panel.excerpts.extend(around_marks(inquiry.view, address, file, &canvas.marks())),
    }
    panel
}

/// What it is, and which other pictures there are of it.
pub(super) fn head(inquiry: &Inquiry<'_>, address: &Address, code: Code) -> Panel {
    let mut panel =
        Panel { place: Some(code.place(inquiry)), ..Panel::new(code.kind(inquiry), code.name(inquiry)) };
    let mut scenes = Vec::new();
    match code {
        Code::Symbol(symbol) => {
            let runs_code = inquiry.view.runs_code(symbol);
            scenes.push((if runs_code { "Callers and callees" } else { "Its users" }, code.scene(inquiry)));
            scenes.extend(runs_code.then(|| ("Flow from here", Scene::flow(locator(inquiry, symbol)))));
            panel.remarks.extend(link::keys(inquiry, symbol, |_| true).map(|it| format!("Handles {it}.")));
        }
        Code::File(_) => scenes.push(("Its symbols", code.scene(inquiry))),
    }
    let others = scenes.into_iter().filter(|(_, scene)| *scene != address.scene);
    panel
        .choices
        .extend(others.map(|(text, scene)| Choice { text: text.to_owned(), action: Action::Go(scene) }));
    panel
}

/// The first of some lines. Those with a mark come too, however far down they are.
pub(super) fn excerpt(
    view: &View<'_>,
    address: &Address,
    file: FileId,
    numbers: &[u32],
    marks: &[Site],
) -> Excerpt {
    let (source, most) = (view.source(file), address.rows() * LINES_PER_ROW);
    let marked = Vec::from_iter(marks.iter().filter(|it| it.file == file).map(|it| source.line(it.offset)));
    let shown = numbers.iter().enumerate().filter(|&(position, it)| position < most || marked.contains(it));
    let line = |(_, &number): (usize, &u32)| {
        let text = source_line(view, file, number);
        let start = source.line_range(number).start + text.len() - text.trim_start().len();
        let kind = match view.facts(file).in_comment(start as u32) {
            _ if marked.contains(&number) => LineKind::Marked,
            true => LineKind::Comment,
            false => LineKind::Plain,
        };
        Line { number, text, kind }
    };
    let lines = Vec::from_iter(shown.map(line).take(most * 2));
    Excerpt { path: Some(view.path(file).to_owned()), left_out: numbers.len() - lines.len(), lines }
}

/// None if the file has no mark.
pub(super) fn around_marks(
    view: &View<'_>,
    address: &Address,
    file: FileId,
    marks: &[Site],
) -> Option<Excerpt> {
    let source = view.source(file);
    let marked = marks.iter().filter(|it| it.file == file).map(|it| source.line(it.offset));
    let around = |line: u32| line.saturating_sub(CONTEXT).max(1)..=(line + CONTEXT).min(source.line_count());
    let mut numbers = Vec::from_iter(marked.flat_map(around));
    numbers.sort_unstable();
    numbers.dedup();
    (!numbers.is_empty()).then(|| excerpt(view, address, file, &numbers, marks))
}

/// A list for each layer, with the proven uses first.
fn uses(inquiry: &Inquiry<'_>, address: &Address, symbol: Symbol) -> Vec<Section> {
    let (view, usages) = (inquiry.view, recall::usages(inquiry.view, symbol));
    let mut by_layer: BTreeMap<_, Vec<Way>> = BTreeMap::new();
    let mut groups = FxHashMap::default();
    for way in Way::all(&usages) {
        let group = *groups.entry(way.site.file).or_insert_with(|| match layers::of(view, way.site) {
            _ if view.is_test_file(way.site.file) => (Category::Test, None),
            None if Category::of_file(view, way.site.file) == Category::Generated => {
                (Category::Generated, None)
            }
            layer => (Category::Product, layer),
        });
        by_layer.entry(group).or_default().push(way);
    }
    let mut sections = Vec::from_iter(by_layer.into_iter().filter_map(|((category, layer), ways)| {
        let layer = match category {
            Category::Test => "tests",
            Category::Generated => "generated code",
            _ => layer.map_or("code", layers::label),
        };
        Section::of(address, format!("Uses in {layer}"), ways, |it| it.row(inquiry))
    }));
    let mentions = usages.mentions.iter().filter(|it| it.kind == MentionKind::Text);
    let row = |site| Row { tag: String::new(), ..Way::new(site, false, Means::Other("")).row(inquiry) };
    sections.extend(Section::of(
        address,
        "Mentions in strings and other files",
        mentions.map(|it| it.site),
        row,
    ));
    sections
}

fn kin(inquiry: &Inquiry<'_>, address: &Address, symbol: Symbol, relatives: Relatives) -> Vec<Section> {
    let lists = match relatives {
        Relatives::Type { supertypes, subtypes } => {
            let mut members = inquiry.view.symbols_in(symbol.file);
            members.retain(|&it| inquiry.analysis.resolver.owner(it) == Some(symbol));
            vec![("Members", members), ("Supertypes", supertypes), ("Subtypes", subtypes)]
        }
        Relatives::Member { overrides, overridden_by, .. } => {
            vec![("Overrides", overrides), ("Overridden by", overridden_by)]
        }
        Relatives::None => Vec::new(),
    };
    let section =
        |(heading, symbols)| Section::of(address, heading, symbols, |it| Code::Symbol(it).row(inquiry));
    lists.into_iter().filter_map(section).collect()
}
