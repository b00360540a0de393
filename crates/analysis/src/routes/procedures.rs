//! tRPC's procedures, whose paths are the keys of nested routers.

use crowfly_facts::{Shape, Span};
use crowfly_frameworks::routes::{Procedures, RouteStyle};
use crowfly_resolve::{FileId, Symbol};
use rustc_hash::FxHashSet;

use super::code::{self, Call};
use super::handlers::{Finder, Handler};
use super::pattern::Piece;
use super::tree::{Entry, Place};
use super::{Route, arguments};
use crate::constants::{self, Value};
use crate::{Analysis, Site, origins};

const DEEPEST_ROUTER: usize = 12;
/// The most entries that are read, as routers that hold each other twice double at each step.
const MOST_ENTRIES: usize = 50_000;

struct Reader<'i, 'a> {
    analysis: &'i Analysis<'a>,
    style: &'static RouteStyle,
    rules: &'static Procedures,
    /// The routers that another holds.
    nested: FxHashSet<(FileId, u32)>,
    room: usize,
}

pub(super) fn routes(
    analysis: &Analysis<'_>,
    style: &'static RouteStyle,
    rules: &'static Procedures,
    files: &[FileId],
) -> Vec<Route> {
    let mut reader = Reader { analysis, style, rules, nested: FxHashSet::default(), room: MOST_ENTRIES };
    let routers = Vec::from_iter(
        files.iter().flat_map(|&it| Call::all(analysis, it)).filter(|&it| reader.is_router(it)),
    );
    let mut read = Vec::new();
    for call in routers {
        let mut entries = Vec::new();
        if !reader.nested.contains(&key(call)) {
            reader.router(call, &[], DEEPEST_ROUTER, &mut entries);
        }
        read.push((call, entries));
    }
    // The endpoint is set where the router is served, which is not followed.
    let place = Place { is_loose: true, ..Place::default() };
    let outermost = read.into_iter().filter(|it| !reader.nested.contains(&key(it.0)));
    outermost.flat_map(|it| it.1).map(|it| it.at(analysis, &place)).collect()
}

fn key(call: Call<'_>) -> (FileId, u32) {
    (call.file, call.spelled.span.end)
}

impl<'a> Reader<'_, 'a> {
    fn is_router(&self, call: Call<'a>) -> bool {
        call.name().to_ascii_lowercase().contains(self.rules.router) && {
            let origin = origins::of(self.analysis, call.file, call.callee());
            origin.is_from(self.style.libraries) && origin.passes(&[self.rules.router, self.rules.merge])
        }
    }

    fn router(&mut self, call: Call<'a>, path: &[&'a str], depth: usize, out: &mut Vec<Entry>) {
        for argument in call.arguments(self.analysis).positional() {
            self.value(argument, path, depth, out);
        }
    }

    /// A procedure, a router, or an object of those.
    fn value(
        &mut self,
        value: Value<'a>,
        path: &[&'a str],
        depth: usize,
        out: &mut Vec<Entry>,
    ) -> Option<()> {
        let (analysis, depth) = (self.analysis, depth.checked_sub(1)?);
        self.room = self.room.checked_sub(1)?;
        let Value { file, written } = self.resolved(value);
        let facts = analysis.view.facts(file);
        if let Shape::Object(entries) = written.shape {
            for written in &facts[entries] {
                let path = [path, facts.key(written).as_slice()].concat();
                self.value(Value { file, written }, &path, depth, out);
            }
            return Some(());
        }
        let call = Call::ending(analysis, file, written.span)?;
        if let Some(&(_, method)) = self.rules.kinds.iter().find(|it| it.0 == call.name()) {
            out.push(self.procedure(value, call, method, path.join(".")));
        } else if self.is_router(call) {
            if !analysis.view.is_test_file(value.file) || analysis.view.is_test_file(file) {
                self.nested.insert(key(call));
            }
            self.router(call, path, depth, out);
        }
        Some(())
    }

    /// Also through a spread.
    fn resolved(&self, value: Value<'a>) -> Value<'a> {
        let spread = || {
            let token = code::last_token(self.analysis.view.facts(value.file), value.written.span)?;
            let Symbol { file, id } = self.analysis.proven_target(value.file, token)?;
            Some(Value { file, written: self.analysis.view.facts(file).initialiser(id)? })
        };
        let start = if value.written.shape == Shape::Spread { spread().unwrap_or(value) } else { value };
        arguments::resolved(self.analysis, start)
    }

    fn procedure(&self, entry: Value<'a>, call: Call<'a>, method: &'static str, name: String) -> Entry {
        let (analysis, facts) = (self.analysis, self.analysis.view.facts(entry.file));
        let resolver = call.arguments(analysis).positional().pop();
        let handler = resolver.and_then(|it| Finder::new(analysis, self.style).value(it)).unwrap_or_default();
        let key: Span = entry.written.key.map_or(entry.written.span, |it| facts[it].span);
        let site = Site { file: entry.file, offset: key.start };
        let of_key = || {
            let id =
                *facts.named(facts.key(entry.written)?).iter().find(|&&it| facts[it].offset == key.start)?;
            facts.is_symbol(id).then_some(Symbol { file: entry.file, id })
        };
        let named =
            handler.named.or_else(|| constants::symbol(analysis, entry.file, entry.written)).or_else(of_key);
        Entry {
            methods: vec![method],
            path: vec![Piece::new(&name, self.style.syntax)],
            name: Some(name),
            ..Entry::new(self.style, site, Handler { named, ..handler })
        }
    }
}
