//! The uses of a record or an enumeration that name no field: patterns, `pair.0`, and matches that must be whole.

use std::collections::BTreeSet;

use crowfly_facts::{Kind, Reference, Span};
use crowfly_resolve::{FileId, Project, Symbol};

use super::edits::squeezed;
use super::members::Member;
use super::requirements::own_members;
use super::tokens::{braces_around, code_after, code_before, spells, tokens};
use super::{Check, Checker, Finding, Reason};
use crate::Site;
use crate::usages::Finder;

impl Checker<'_, '_> {
    /// A pattern such as `Point(x, y)` takes a record apart by position.
    pub(super) fn check_pattern(&self, record: &Member, file: FileId, name: &Reference) -> Option<Check> {
        let rest = code_after(self.after.view, file, name.end());
        let is_open = rest.starts_with('(')
            && !rest.starts_with("(..)")
            && !self.is_function_type(record.new)
            && record.from.parameters != record.to.parameters
            && !self.edits.is_line_edited(Site { file, offset: name.offset });
        is_open.then(|| Finding::unsure(Reason::Read).at(file, name.span(), record.leader))
    }

    /// Facts keep no use of a numbered field, so each `.0` near the type's values may be one.
    /// The `finder` is of the earlier tree.
    pub(super) fn check_numbered_fields(
        &self,
        record: &Member,
        finder: &mut Finder<'_, '_>,
        checks: &mut Vec<Check>,
    ) {
        let view = self.after.view;
        let earlier = record.from.parameters().iter().enumerate();
        let changed = earlier
            .filter(|&(at, it)| it.name == at.to_string() && record.to.parameters().get(at) != Some(it));
        let numbers = Vec::from_iter(changed.map(|(_, it)| it.name.as_str()));
        if numbers.is_empty() || view.definition(record.new).kind != Kind::Struct {
            return;
        }
        let files = self.files_with_type(record.old, finder).into_iter();
        for file in files.filter_map(|it| view.snapshot.file(self.before.view.path(it))) {
            let all = tokens(view, file, Span::new(0, view.source(file).text.len() as u32));
            let is_in_own_block = |offset| {
                let facts = view.facts(file);
                facts.definitions().any(|(_, it)| {
                    it.kind == Kind::Extension
                        && it.span.contains(offset)
                        && facts[it.name] == *view.name(record.new)
                })
            };
            for [receiver, dot, number] in all.array_windows() {
                let reason = match receiver.text {
                    _ if dot.text != "." || !numbers.contains(&number.text) => continue,
                    "self" if is_in_own_block(dot.offset) => Reason::Read,
                    text if matches!(text, "self" | ".")
                        || text
                            .parse::<u64>()
                            .is_ok_and(|_| !code_before(view, file, receiver.offset).ends_with('.')) =>
                    {
                        continue;
                    }
                    _ => Reason::Unproven,
                };
                if !self.edits.is_line_edited(Site { file, offset: number.offset }) {
                    checks.push(Finding::unsure(reason).at(
                        file,
                        Span::new(number.offset, number.offset + 1),
                        record.leader,
                    ));
                }
            }
        }
    }

    /// A `match` without a catch-all needs an arm for a new variant. The `finder` is of the present tree.
    pub(super) fn check_matches(
        &self,
        variant: Symbol,
        finder: &mut Finder<'_, '_>,
        checks: &mut Vec<Check>,
    ) {
        let view = self.after.view;
        let siblings = self.after.resolver.owner(variant).map(|it| own_members(view, it)).unwrap_or_default();
        let siblings =
            Vec::from_iter(siblings.into_iter().filter(|&it| view.definition(it).kind == Kind::Variant));
        let mut seen = BTreeSet::new();
        for Site { file, offset } in finder.find(&siblings).uses().map(|it| it.site) {
            let Some(span) = braces_around(view, file, offset) else { continue };
            let source = view.source(file);
            let arms = outer_text(source.slice(span.range()));
            // A pattern stands between the end of one arm and the arrow of the next.
            let before = outer_text(source.slice(span.start as usize..offset as usize));
            let starts_arm = before.rsplit_once("=>").is_none_or(|(_, value)| value.contains([',', '}']));
            let is_pattern = starts_arm && arms.contains("=>") && !arms.contains(';');
            if is_pattern && seen.insert((file, span.start)) {
                let names_it = spells(view, file, span, view.name(variant));
                let finding = Finding::unsure(Reason::MissingMember);
                let is_whole = names_it || arms.contains(",_=>") || arms.contains("}_=>");
                checks.push(if is_whole { finding.trusted() } else { finding }.at(file, span, variant));
            }
        }
    }
}

/// A block without its white space, and without what is within the brackets in it.
fn outer_text(block: &str) -> String {
    let mut depth = 0;
    let is_outer = |it: &char| {
        depth -= i32::from(")]}".contains(*it));
        let is_outer = depth <= 1;
        depth += i32::from("([{".contains(*it));
        is_outer
    };
    squeezed(block).chars().filter(is_outer).collect()
}
