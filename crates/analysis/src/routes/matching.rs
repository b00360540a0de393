//! Which routes answer a request.

use std::cmp::Reverse;

use crowfly_frameworks::routes::{Declaration, Precedence, Syntax};

use super::pattern::{Expression, Segment, Takes};
use super::{Route, shortlists, table};
use crate::Analysis;
use crate::constants::HOLE;

/// A longer path fits no route.
pub(super) const MOST_SEGMENTS: usize = 48;
/// The most segments that are tried for one route, as wildcards in a row can be split in many ways.
const MOST_STEPS: usize = 4096;
/// Of more routes that fit than these, only the best are compared with each other.
const MOST_RIVALS: usize = 128;

/// A route that would answer a request.
#[derive(Clone, Debug)]
pub struct Match {
    /// The route.
    pub route: Route,
    /// Whether it fits without a guess at an unknown prefix or segment.
    pub is_whole: bool,
}

/// The path of a request.
pub(super) struct Wanted<'t> {
    pub(super) segments: Vec<&'t str>,
    /// Whether it starts with a base URL that is not known.
    is_loose: bool,
    ends_in_slash: bool,
}

/// What took a segment of the request, from the least to the most specific.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Taker {
    Rest,
    Guess,
    Parameter,
    Constraint,
    /// A fixed segment that fits the known part of the text.
    PartlyFixed,
    Fixed,
}

/// How a route fits a request's path.
pub(super) struct Fit<'r> {
    route: &'r Route,
    takers: Vec<Taker>,
    needs_prefix: bool,
    agrees_on_slash: bool,
}

/// How well a route fits, whatever its framework. Greater is better, and the first field counts most.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank<'f> {
    is_product: bool,
    fixed: usize,
    needs_no_guess: bool,
    is_closed: bool,
    is_whole: bool,
    takers: &'f [Taker],
    names_method: bool,
    agrees_on_slash: bool,
}

/// The routes that would answer a request: in each application the one that its framework picks, and of those
/// the best. The path has no host or query, and may have holes. One at its start is an unknown base URL.
pub fn answering(analysis: &Analysis<'_>, method: Option<&str>, path: &str) -> Vec<Match> {
    let (table, wanted) = (table(analysis), Wanted::new(path));
    let plain = path.rsplit_once('.').filter(|it| !it.1.contains('/')).map(|it| Wanted::new(it.0));
    let with_format =
        |route| plain.as_ref()?.fit(route).filter(|it| it.route.style.syntax == Syntax::Parentheses);
    let routes = shortlists(analysis).for_path(&wanted.segments).into_iter().map(|it| &table[it]);
    let fits = Vec::from_iter(routes.filter_map(|it| wanted.fit(it).or_else(|| with_format(it))));
    let is_head = method.is_some_and(|it| it.eq_ignore_ascii_case("HEAD"));
    match chosen(&fits, method) {
        found if found.is_empty() && is_head => chosen(&fits, Some("GET")),
        found => found,
    }
}

fn chosen(fits: &[Fit<'_>], method: Option<&str>) -> Vec<Match> {
    let competes =
        |it: &&Fit<'_>| it.route.allows(method) || it.route.style.precedence == Precedence::FirstPath;
    let mut rivals = Vec::from_iter(fits.iter().filter(competes));
    if rivals.len() > MOST_RIVALS {
        rivals.sort_by_key(|it| Reverse(it.rank(method)));
        rivals.truncate(MOST_RIVALS);
    }
    // Without a method, a route only hides those that have no method that it lacks.
    let covers = |one: &Route, other: &Route| {
        method.is_some() || one.methods.is_empty() || one.methods == other.methods
    };
    let is_hidden =
        |it: &Fit<'_>| rivals.iter().any(|rival| covers(rival.route, it.route) && rival.hides(it));
    let standing = Vec::from_iter(rivals.iter().filter(|it| it.route.allows(method) && !is_hidden(it)));
    let best = standing.iter().map(|it| it.rank(method)).max();
    let winners = standing.into_iter().filter(|it| Some(it.rank(method)) == best);
    winners.map(|it| Match { route: it.route.clone(), is_whole: it.is_whole() }).collect()
}

impl Fit<'_> {
    fn fixed(&self) -> usize {
        self.takers.iter().filter(|&&it| it >= Taker::PartlyFixed).count()
    }

    fn is_whole(&self) -> bool {
        !self.needs_prefix && !self.takers.iter().any(|it| matches!(it, Taker::Guess | Taker::PartlyFixed))
    }

    fn takes_rest(&self) -> bool {
        self.takers.contains(&Taker::Rest)
            || self.route.pattern.segments.last().is_some_and(|it| matches!(it.takes, Takes::Rest(_)))
    }

    fn rank(&self, method: Option<&str>) -> Rank<'_> {
        Rank {
            is_product: !self.route.is_test,
            fixed: self.fixed(),
            needs_no_guess: !self.takers.contains(&Taker::Guess),
            is_closed: !self.takes_rest(),
            is_whole: self.is_whole(),
            takers: &self.takers,
            names_method: method.is_some() && !self.route.methods.is_empty(),
            agrees_on_slash: self.agrees_on_slash,
        }
    }

    /// Whether the framework would pick this one, and never get to the other.
    fn hides(&self, other: &Self) -> bool {
        let (own, route) = (self.route, other.route);
        if own.application.is_none() || own.application != route.application || !self.is_whole() {
            return false;
        }
        // A list of a library's routes may have none that fits.
        let is_foreign_list = own.function.is_none() && self.takes_rest();
        let hands_on =
            own.methods.is_empty() && (is_foreign_list || own.style.precedence == Precedence::Chain);
        let is_rival =
            other.is_whole() && (self.agrees_on_slash || !other.agrees_on_slash || other.takes_rest());
        match own.style.precedence {
            Precedence::Specific => is_rival && self.takers > other.takers,
            _ => is_rival && !hands_on && is_earlier(own, route),
        }
    }
}

/// False also if they are added in different files, whose order is not known.
fn is_earlier(one: &Route, other: &Route) -> bool {
    let parting = one.order.iter().zip(other.order.iter()).find(|(one, other)| one != other);
    parting.is_some_and(|(one, other)| one.file == other.file && one.offset < other.offset)
}

impl<'t> Wanted<'t> {
    pub(super) fn new(path: &'t str) -> Self {
        let segments = path.trim_start_matches(HOLE).split('/').filter(|it| !it.is_empty());
        Self {
            segments: segments.collect(),
            is_loose: path.starts_with(HOLE),
            ends_in_slash: path.ends_with('/'),
        }
    }

    pub(super) fn fit<'r>(&self, route: &'r Route) -> Option<Fit<'r>> {
        if self.segments.len() > MOST_SEGMENTS {
            return None;
        }
        let (own, wanted) = (&route.pattern.segments[..], &self.segments[..]);
        let mut walk = Walk { ignores_case: route.style.ignores_case, takers: Vec::new(), room: MOST_STEPS };
        let unknown_to_route = (1..wanted.len()).take_while(|_| route.pattern.is_loose).map(|it| (0, it));
        let unknown_to_request = (1..own.len()).take_while(|_| self.is_loose).map(|it| (it, 0));
        // After a base URL, a word is far more likely a fixed segment than the value of a parameter.
        let starts_alike = |&(at, _): &(usize, usize)| {
            matches!(own[at].takes, Takes::Fixed(_)) || wanted.first().is_some_and(|it| is_hole(it))
        };
        let mut starts =
            [(0, 0)].into_iter().chain(unknown_to_route).chain(unknown_to_request.filter(starts_alike));
        let (at, from) = starts.find(|&(at, from)| walk.fits(&own[at..], &wanted[from..]))?;
        let mut fit = Fit {
            route,
            takers: walk.takers,
            needs_prefix: at + from > 0,
            agrees_on_slash: route.path().ends_with('/') == self.ends_in_slash,
        };
        if let Declaration::Procedures(procedures) = &route.style.declaration {
            // The endpoint's own route takes all below it, and must not win over the procedure.
            match wanted[..from].contains(&procedures.endpoint) {
                true => fit.takers.resize(wanted.len(), Taker::Fixed),
                false if !route.path().contains('.') => return None,
                false => {}
            }
        }
        if fit.fixed() > 0 {
            return Some(fit);
        }
        // Without any fixed segment, whatever is unknown on either side would make all fit.
        let is_baseless = self.is_loose || !fit.is_whole();
        fit.needs_prefix = !route.is_complete() && !wanted.is_empty();
        (!is_baseless).then_some(fit)
    }
}

struct Walk {
    ignores_case: bool,
    takers: Vec<Taker>,
    room: usize,
}

impl Walk {
    /// Whether the segments take all of the path. If so, `takers` says how.
    fn fits(&mut self, own: &[Segment], wanted: &[&str]) -> bool {
        let Some((first, rest)) = own.split_first() else { return wanted.is_empty() };
        if self.room == 0 || own.len() > MOST_SEGMENTS {
            return false;
        }
        self.room -= 1;
        let counts = match first.takes {
            Takes::Rest(least) => least..=wanted.len(),
            Takes::Several(_) | Takes::Unknown => 0..=wanted.len(),
            _ => 1..=wanted.len().min(1),
        };
        for count in counts {
            let Some(taker) = self.taker(&first.takes, &wanted[..count]) else { continue };
            let before = self.takers.len();
            self.takers.resize(before + count, taker);
            if self.fits(rest, &wanted[count..]) {
                return true;
            }
            self.takers.truncate(before);
        }
        first.is_optional && self.fits(rest, wanted)
    }

    fn taker(&self, takes: &Takes, texts: &[&str]) -> Option<Taker> {
        let fitting = |expression: &Expression, text: &str, taker| match expression.matches(text) {
            Some(fits) => fits.then_some(taker),
            None => Some(Taker::Guess),
        };
        match (takes, texts) {
            (Takes::Rest(_), _) => Some(Taker::Rest),
            (Takes::Unknown, _) => Some(Taker::Guess),
            (Takes::One, _) => Some(Taker::Parameter),
            (Takes::Fitting(_) | Takes::Several(_), [text]) if is_hole(text) => Some(Taker::Parameter),
            (Takes::Fitting(_), [text]) if text.contains(HOLE) => Some(Taker::Constraint),
            (Takes::Fitting(expression), [text]) => fitting(expression, text, Taker::Constraint),
            (Takes::Several(expression), _) => {
                let text = texts.join("/").replace(HOLE, "1");
                let taker = if texts.len() == 1 { Taker::Constraint } else { Taker::Rest };
                fitting(expression, &text, taker).or_else(|| fitting(expression, &(text + "/"), taker))
            }
            (Takes::Fixed(_), [text]) if is_hole(text) => Some(Taker::Guess),
            (Takes::Fixed(own), [text]) if text.contains(HOLE) => {
                may_be(text, own).then_some(Taker::PartlyFixed)
            }
            (Takes::Fixed(own), [text]) => {
                (own == text || self.ignores_case && own.eq_ignore_ascii_case(text)).then_some(Taker::Fixed)
            }
            _ => None,
        }
    }
}

fn is_hole(text: &str) -> bool {
    text.chars().all(|it| it == HOLE)
}

/// Whether a text with holes may come to another, as far as its two ends say.
fn may_be(text: &str, whole: &str) -> bool {
    let (start, end) = (text.split(HOLE).next(), text.rsplit(HOLE).next());
    whole.strip_prefix(start.unwrap_or_default()).is_some_and(|it| it.ends_with(end.unwrap_or_default()))
}
