//! `#if`: which code the default build has, and how to show the grammar as much of the rest as it can take.
//!
//! The default build is a debug build for a current .NET. A branch that it leaves out is *dormant*.
//! A dormant branch that cannot be parsed beside its siblings is *hidden*.

use std::ops::Range;

use crowfly_facts::Builder;

use super::grammar::Tree;

/// How many branches are hidden one by one, each costing a parse, before all the dormant ones are.
const MAX_RETRIES: usize = 6;
const MAX_CONDITION_LENGTH: usize = 1000;

#[derive(Default)]
pub(super) struct Directives {
    lines: Vec<Range<usize>>,
    /// Ascending by start, so each comes before those within it.
    branches: Vec<Branch>,
    /// The outermost dormant branches.
    dormant: Vec<Range<usize>>,
}

#[derive(Clone)]
struct Branch {
    range: Range<usize>,
    is_hidden: bool,
}

/// An `#if` whose `#endif` is yet to come.
#[derive(Default)]
struct Chain {
    /// Each branch with whether it is the one taken.
    branches: Vec<(Range<usize>, bool)>,
}

impl Directives {
    pub(super) fn read(text: &str) -> Self {
        let (mut found, mut open, mut defined) = (Self::default(), Vec::<Chain>::new(), Vec::new());
        let mut end = 0;
        for line in text.split_inclusive('\n') {
            let start = end;
            end += line.len();
            let Some(directive) = line.trim_start().strip_prefix('#').map(str::trim_start) else { continue };
            let (keyword, rest) =
                directive.split_at(directive.bytes().take_while(u8::is_ascii_lowercase).count());
            let rest = rest.split("//").next().unwrap_or_default().trim();
            match keyword {
                "define" if open.iter().all(Chain::is_taking) => defined.push(rest),
                "if" => open.push(Chain::default()),
                _ => {}
            }
            let Some(chain) = open.last_mut().filter(|_| matches!(keyword, "if" | "elif" | "else" | "endif"))
            else {
                continue;
            };
            found.lines.push(start..end);
            chain.branches.last_mut().into_iter().for_each(|(range, _)| range.end = start);
            if keyword == "endif" {
                open.pop().into_iter().for_each(|chain| found.close(text, chain));
            } else {
                let is_open = !chain.branches.iter().any(|&(_, is_taken)| is_taken);
                chain.branches.push((end..end, is_open && (keyword == "else" || holds(rest, &defined))));
            }
        }
        found.branches.sort_by_key(|it| it.range.start);
        found.dormant = outermost(found.branches.iter());
        found
    }

    fn close(&mut self, text: &str, chain: Chain) {
        let has_rival = chain.branches.iter().any(|(range, is_taken)| *is_taken && !range.is_empty());
        for (range, _) in chain.branches.into_iter().filter(|&(_, is_taken)| !is_taken) {
            let mut lines = text[range.clone()].lines().rev().map(str::trim);
            let last = lines.find(|it| !it.is_empty() && !it.starts_with(['#', '/', '*'])).unwrap_or(";");
            let is_whole = last.contains("//") || last.ends_with([';', '}', ']', ',']);
            self.branches.push(Branch { range, is_hidden: has_rival && !is_whole });
        }
    }

    pub(super) fn is_dormant(&self, offset: u32) -> bool {
        let offset = offset as usize;
        self.dormant
            .get(self.dormant.partition_point(|it| it.end <= offset))
            .is_some_and(|it| it.contains(&offset))
    }

    pub(super) fn hidden(&self) -> Vec<Range<usize>> {
        outermost(self.branches.iter().filter(|it| it.is_hidden))
    }

    /// Parses `text`, hiding the dormant branches that cause syntax errors.
    pub(super) fn parse<'t>(&mut self, text: &'t str) -> (Option<Tree<'t>>, Builder) {
        let (first, at_first) = (self.parse_shown(text), self.branches.clone());
        let mut error = first_error(&first.1);
        for retry in 0..=MAX_RETRIES {
            let Some(offset) = error else { break };
            let shown = self.branches.iter_mut().filter(|it| !it.is_hidden);
            let distance =
                |it: &&mut Branch| offset.abs_diff(it.range.start).min(offset.abs_diff(it.range.end));
            match retry {
                MAX_RETRIES => shown.for_each(|it| it.is_hidden = true),
                _ => match shown.min_by_key(distance) {
                    Some(nearest) => nearest.is_hidden = true,
                    None => break,
                },
            }
            let attempt = self.parse_shown(text);
            error = first_error(&attempt.1);
            if error.is_none() {
                return attempt;
            }
        }
        self.branches = at_first;
        first
    }

    fn parse_shown<'t>(&self, text: &'t str) -> (Option<Tree<'t>>, Builder) {
        let (mut shown, mut builder) = (text.as_bytes().to_vec(), Builder::default());
        super::disguises::disguise(text, &mut shown);
        for range in self.lines.iter().cloned().chain(self.hidden()) {
            shown[range].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
        }
        (Tree::parse_as(text, &shown, &mut builder), builder)
    }
}

impl Chain {
    fn is_taking(&self) -> bool {
        self.branches.last().is_some_and(|&(_, is_taken)| is_taken)
    }
}

fn first_error(builder: &Builder) -> Option<usize> {
    builder.facts().problems.first().map(|problem| problem.offset as usize)
}

fn outermost<'b>(branches: impl Iterator<Item = &'b Branch>) -> Vec<Range<usize>> {
    let mut ranges: Vec<Range<usize>> = branches.map(|it| it.range.clone()).collect();
    ranges.dedup_by(|inner, outer| inner.start < outer.end);
    ranges
}

/// Whether a condition is true of the default build.
fn holds(condition: &str, defined: &[&str]) -> bool {
    let condition = condition.trim();
    if condition.len() > MAX_CONDITION_LENGTH {
        return false;
    }
    let holds = |part| holds(part, defined);
    for operator in ["||", "&&", "==", "!="] {
        let is_outside =
            |&at: &usize| condition[..at].matches('(').count() == condition[..at].matches(')').count();
        if let Some(at) = condition.match_indices(operator).map(|(at, _)| at).find(is_outside) {
            let (left, right) = (holds(&condition[..at]), holds(&condition[at + 2..]));
            return match operator {
                "||" => left || right,
                "&&" => left && right,
                _ => (left == right) == (operator == "=="),
            };
        }
    }
    if let Some(negated) = condition.strip_prefix('!') {
        return !holds(negated);
    }
    if let Some(inner) = condition.strip_prefix('(').and_then(|it| it.strip_suffix(')')) {
        return holds(inner);
    }
    let is_current =
        condition.strip_suffix("_OR_GREATER").is_some_and(|it| it.starts_with("NET") && it.contains('_'));
    is_current
        || matches!(condition, "true" | "DEBUG" | "TRACE" | "NET" | "NETCOREAPP")
        || defined.contains(&condition)
}
