//! A report as one page, with no script and nothing to fetch. All text passes through [`escaped`].

use std::cmp::Reverse;

use super::{Comparison, Conversation, Stats, figure};
use crate::table;
use crate::transcripts::Kind;

const STYLE: &str = include_str!("page.css");
const MOST_BARS: usize = 20;

/// One row of a chart.
struct Bar {
    label: String,
    /// Each with its name in the legend, which is also its class.
    parts: Vec<(&'static str, f64)>,
    /// The amount that would fill the row.
    full: f64,
    remark: String,
}

impl Stats {
    /// The report as a page.
    pub fn html(&self) -> String {
        let kinds = self
            .total
            .calls_by_kind
            .iter()
            .map(|(kind, &calls)| Bar::new(kind.name(), vec![(kind.name(), calls)]));
        let calls = |it: &Conversation| {
            it.counts.calls_by_kind.iter().map(|(kind, &calls)| (kind.name(), calls)).collect()
        };
        let tokens = |it: &Conversation| {
            let tokens = it.counts.tokens;
            vec![
                ("cached", tokens.cache_read),
                ("input", tokens.input - tokens.cache_read),
                ("output", tokens.output),
            ]
        };
        let mut body = vec![element("p", &self.summary()), element("strong", &self.verdict())];
        body.push(chart("Calls by kind", &[], scaled(kinds.collect())));
        body.push(chart(
            "Conversations with the most calls",
            &Kind::ALL.map(Kind::name),
            self.longest(calls),
        ));
        body.push(chart(
            "Conversations with the most tokens",
            &["cached", "input", "output"],
            self.longest(tokens),
        ));
        body.extend(self.sections(120).iter().map(|(title, rows)| element("h2", title) + &grid(rows)));
        body.extend(self.notes().iter().map(|note| element("p", note)));
        page("Where the agent's calls and tokens went", &body)
    }

    fn longest(&self, parts: impl Fn(&Conversation) -> Vec<(&'static str, u64)>) -> Vec<Bar> {
        let label =
            |it: &Conversation| if it.first_prompt.is_empty() { &it.id } else { &it.first_prompt }.clone();
        let mut bars: Vec<Bar> =
            self.conversations.iter().map(|it| Bar::new(&label(it), parts(it))).collect();
        bars.sort_by_key(|it| Reverse(it.full as u64));
        bars.truncate(MOST_BARS);
        scaled(bars)
    }
}

impl Comparison {
    /// The report as a page.
    pub fn html(&self) -> String {
        let mut bars = Vec::new();
        for change in self.changes().iter().filter(|it| it.before + it.after > 0.0) {
            let full = change.before.max(change.after);
            let (parts, remark) = (vec![("before", change.before)], figure(change.before));
            bars.push(Bar { label: change.name.to_owned(), parts, full, remark });
            let remark = format!("{} {}", figure(change.after), change.percent());
            bars.push(Bar { label: String::new(), parts: vec![("after", change.after)], full, remark });
        }
        let mut body =
            vec![chart("Changes", &["before", "after"], bars), element("h2", "Figures"), grid(&self.rows())];
        body.extend(self.notes().iter().map(|note| element("p", note)));
        page("The agent's calls and tokens, before and after", &body)
    }
}

impl Bar {
    fn new(label: &str, parts: Vec<(&'static str, u64)>) -> Self {
        let sum = parts.iter().map(|(_, amount)| amount).sum();
        let parts = parts.into_iter().map(|(name, amount)| (name, amount as f64)).collect();
        Self { label: label.to_owned(), parts, full: sum as f64, remark: table::grouped(sum) }
    }

    fn html(&self) -> String {
        let (mut shapes, mut x) = (String::new(), 0.0);
        for &(name, amount) in self.parts.iter().filter(|(_, amount)| *amount > 0.0) {
            let (width, hint) =
                (100.0 * amount / self.full, element("title", &format!("{name}: {}", figure(amount))));
            shapes += &format!(
                r#"<rect class="{name}" x="{x:.2}%" width="{width:.2}%" height="100%">{hint}</rect>"#
            );
            x += width;
        }
        format!("{}<svg>{shapes}</svg>{}\n", element("span", &self.label), element("span", &self.remark))
    }
}

/// The bars on one scale.
fn scaled(bars: Vec<Bar>) -> Vec<Bar> {
    let full = bars.iter().map(|it| it.full).fold(0.0, f64::max);
    bars.into_iter().map(|bar| Bar { full, ..bar }).collect()
}

fn chart(title: &str, legend: &[&str], bars: Vec<Bar>) -> String {
    let legend: String = legend.iter().map(|name| format!(r#"<i class="{name}"></i>{name} "#)).collect();
    let bars: String = bars.iter().map(Bar::html).collect();
    format!(r#"{}<p class="legend">{legend}</p><div class="chart">{bars}</div>"#, element("h2", title))
}

fn grid(rows: &[Vec<String>]) -> String {
    let figures = table::columns_of_figures(rows);
    let mut html = String::new();
    for (number, row) in rows.iter().enumerate() {
        let tag = if number == 0 { "th" } else { "td" };
        let cell = |(text, &is_figure): (&String, &bool)| {
            format!("<{tag}{}>{}</{tag}>", if is_figure { r#" class="figure""# } else { "" }, escaped(text))
        };
        html += &format!("<tr>{}</tr>\n", row.iter().zip(&figures).map(cell).collect::<String>());
    }
    format!(r#"<div class="wide"><table>{html}</table></div>"#)
}

fn page(title: &str, body: &[String]) -> String {
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
{}
<style>
{STYLE}</style>
{}
{}
</html>
"#,
        element("title", title),
        element("h1", title),
        body.join("\n")
    )
}

fn element(tag: &str, text: &str) -> String {
    format!("<{tag}>{}</{tag}>", escaped(text))
}

fn escaped(text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;");
    text.replace(char::is_control, "\u{fffd}")
}
