//! A first look at a project: its parts, its entry points and its most used symbols.

use crowfly_analysis::Category;
use crowfly_analysis::explore::{self, Map, UsedSymbol};
use serde_json::{Value, json};

use super::services;
use crate::excerpt::{summary, title};
use crate::inquiry::Inquiry;
use crate::outline::describe;
use crate::page::{Page, Style, counted, some_of, tally};
use crate::{Answer, Format, route};

/// The longest that a list gets within a budget.
const MOST_ITEMS: usize = 20;

pub(super) fn answer(inquiry: &Inquiry<'_>) -> Answer {
    let map = explore::map(&inquiry.analysis);
    let most = if inquiry.budget.0.is_some() { MOST_ITEMS } else { usize::MAX / 4 };
    let page = match inquiry.request.format {
        Format::Json => inquiry.budget.longest(most, |count| json(inquiry, &map, count)),
        _ => inquiry.compose(&[()], |(), budget| budget.longest(most, |count| text(inquiry, &map, count))),
    };
    Answer::new(page, !map.files.is_empty())
}

fn text(inquiry: &Inquiry<'_>, map: &Map<'_>, count: usize) -> Page {
    let (view, mut page) = (inquiry.view, Page::default());
    let languages = tally(map.files.iter().filter_map(|&file| view.snapshot.language(file)));
    let languages = some_of(languages.iter().map(|(name, files)| format!("{name} {files}")), 5);
    let colon = if map.files.is_empty() { "" } else { ": " };
    page.line(
        Style::Heading,
        format!("{}{}{colon}{languages}", counted(map.files.len(), "source file"), inquiry.narrowing()),
    );
    for part in map.parts.iter().take(count * 3 / 2) {
        page.plain("  ").put(Style::Path, if part.folder.is_empty() { "./" } else { part.folder });
        let categories = tally(part.files.iter().map(|&file| Category::of_path(view, file)));
        let counts = some_of(categories.iter().map(|(it, files)| format!("{files} {}", label(*it))), 5);
        let is_inside = |it: &&UsedSymbol| part.files.binary_search(&it.symbol.file).is_ok();
        let names: Vec<String> =
            map.most_used.iter().filter(is_inside).take(3).map(|it| inquiry.name(it.symbol)).collect();
        let noun = if part.files.len() == 1 { "file" } else { "files" };
        page.plain(format!("  {counts} {noun}{}", if names.is_empty() { "" } else { ": " }))
            .line(Style::Name, names.join(", "));
    }
    put_more(map.parts.len(), count * 3 / 2, "folders", &mut page);
    services::put(&map.services, count * 3, &mut page);
    if !map.mains.is_empty() || !map.routes.is_empty() {
        page.line(Style::Heading, "Entry points");
    }
    for &main in map.mains.iter().take(count.div_ceil(2)) {
        title(inquiry, main, page.plain("  "));
        page.end_line();
    }
    put_more(map.mains.len(), count.div_ceil(2), "main functions", &mut page);
    map.routes.iter().take(count).for_each(|it| route::put(inquiry, it, page.plain("  ")));
    put_more(map.routes.len(), count, "routes", &mut page);
    if !map.most_used.is_empty() {
        let among = map.sample_size.map(|size| format!(", in a sample of {size}")).unwrap_or_default();
        page.line(Style::Heading, format!("Most used, by number of other files{among}"));
    }
    for &UsedSymbol { symbol, files } in map.most_used.iter().take(count.min(MOST_ITEMS)) {
        title(inquiry, symbol, page.plain(format!("  {files} ")));
        page.line(Style::Note, summary(view, symbol).map(|it| format!("  {it}")).unwrap_or_default());
    }
    page
}

fn json(inquiry: &Inquiry<'_>, map: &Map<'_>, count: usize) -> Page {
    let used = |&UsedSymbol { symbol, files }: &UsedSymbol| {
        let mut value = describe(inquiry, symbol);
        value["files"] = files.into();
        value
    };
    inquiry.json_page(json!({
            "symbols": map.most_used.iter().take(count.min(MOST_ITEMS)).map(used).collect::<Value>(),
            "parts": map.parts.iter().take(count).map(|it| json!({"path": it.folder, "files": it.files.len()})).collect::<Value>(),
            "services": services::services_json(&map.services, count * 3),
            "arrows": services::arrows_json(&map.services, count * 3),
            "sampled": map.services.is_sampled,
            "entry_points": map.mains.iter().take(count).map(|&it| describe(inquiry, it)).collect::<Value>(),
            "routes": map.routes.iter().take(count).map(|it| route::json(inquiry, it)).collect::<Value>(),
        }))
}

fn put_more(total: usize, shown: usize, what: &str, page: &mut Page) {
    if total > shown {
        page.line(Style::Note, format!("  and {} more {what}: narrow with path", total - shown));
    }
}

fn label(category: Category) -> &'static str {
    match category {
        Category::Product => "source",
        Category::Example => "example",
        Category::Test => "test",
        Category::Generated => "generated",
        Category::Vendored => "vendored",
    }
}
