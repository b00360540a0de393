//! The uses of a member that do not spell its name.

use std::collections::BTreeSet;

use crowfly_facts::{CallSite, Expr, Kind, Role, Span};
use crowfly_resolve::fitting::Operand;
use crowfly_resolve::semantics::{self, Assignable};
use crowfly_resolve::{FileId, Project, Symbol};

use super::contract::{Parameter, header};
use super::creations::is_positional;
use super::members::Member;
use super::tokens::{before_word, chain_start, code_after, code_before, is_word, tokens};
use super::uses::reference_at;
use super::{Check, Checker, Finding, Reason};
use crate::family;
use crate::usages::{Finder, Usages};

impl Checker<'_, '_> {
    /// A subclass's constructor runs its base's without arguments, unless it names one.
    pub(super) fn check_implied_calls(&self, member: &Member, found: &Usages, checks: &mut Vec<Check>) {
        let (after, view) = (self.after, self.after.view);
        let is_broken = view.definition(member.new).kind == Kind::Constructor
            && after.resolver.fitting().dialect(member.new.file).overloads_are_symbols
            && member.was.bind(&[]).is_ok()
            && member.to.bind(&[]).is_err();
        let Some(class) = after.resolver.owner(member.new).filter(|_| is_broken) else { return };
        for subtype in after.subtypes(class).into_iter().filter(|&it| after.supertypes(it).contains(&class)) {
            let (facts, family) = (view.facts(subtype.file), family::of(after, subtype).members);
            let mut users: Vec<Symbol> = family
                .iter()
                .map(|it| it.symbol)
                .filter(|&it| view.definition(it).kind == Kind::Constructor)
                .collect();
            if users.is_empty() && facts.is_symbol(subtype.id) {
                users.push(subtype);
            }
            for user in users {
                let span = view.definition(user).span;
                let delegates = view
                    .facts(user.file)
                    .references_in(span)
                    .iter()
                    .any(|it| matches!(view.facts(user.file)[it.expression], Expr::Constructor(_)));
                if !delegates
                    && !found.uses().any(|it| {
                        it.role != Role::Inherit && it.site.file == user.file && span.contains(it.site.offset)
                    })
                {
                    let check = Finding::unsure(Reason::MissingArgument).at(
                        user.file,
                        header(view, user),
                        member.leader,
                    );
                    checks.push(Check { site: view.site_of(user), ..check });
                }
            }
        }
    }

    /// A literal such as `Point{1, 2}` sets a field by its position. The `finder` is of the present tree.
    pub(super) fn check_positional_literals(
        &self,
        field: Symbol,
        leader: Symbol,
        finder: &mut Finder<'_, '_>,
        checks: &mut Vec<Check>,
    ) {
        let view = self.after.view;
        let Some(owner) = self.after.resolver.owner(field).filter(|_| is_positional(view, field)) else {
            return;
        };
        for site in finder.find(&[owner]).exact.concat().into_iter().map(|it| it.site) {
            let Some(token) = reference_at(view, site) else { continue };
            let rest = view.source(site.file).text.get(token.end() as usize..).unwrap_or_default();
            let Some(items) = after_brace(rest) else { continue };
            let first = code_after(view, site.file, self.offset_of(site.file, items))
                .trim_start_matches(|it: char| it == '{' || it.is_whitespace());
            let is_keyed = first.starts_with('.')
                || first.trim_start_matches(is_word).trim_start().starts_with([':', '=']);
            if !is_keyed
                && !first.starts_with('}')
                && !first.starts_with("0}")
                && !self.edits.is_line_edited(site)
            {
                let span = Span::new(site.offset, self.offset_of(site.file, first) + 1);
                checks.push(Finding::unsure(Reason::Write).at(site.file, span, leader));
            }
        }
    }

    /// Whether a symbol of the present tree is a name for a function type.
    pub(super) fn is_function_type(&self, symbol: Symbol) -> bool {
        let definition = self.after.view.definition(symbol);
        definition.kind == Kind::TypeAlias || definition.kind.is_class() && definition.declared.is_some()
    }

    /// The calls of values that have a changed function type, and those of a class that only a value names, as in
    /// `cls(1)`. The `finder` is of the earlier tree.
    pub(super) fn check_calls_of_values(
        &self,
        member: &Member,
        found: &Usages,
        finder: &mut Finder<'_, '_>,
        checks: &mut Vec<Check>,
    ) {
        let (after, view, fitting) = (self.after, self.after.view, self.after.resolver.fitting());
        let kind = view.definition(member.new).kind;
        let files: BTreeSet<FileId> = if self.is_function_type(member.new) {
            let earlier = self.files_with_values_of(member.old, finder).into_iter();
            earlier.filter_map(|it| view.snapshot.file(self.before.view.path(it))).collect()
        } else if fitting.dialect(member.new.file).dynamic && (kind == Kind::Constructor || kind.is_class()) {
            let class = if kind.is_class() { Some(member.new) } else { after.resolver.owner(member.new) };
            class
                .into_iter()
                .flat_map(|it| after.subtypes(it).into_iter().chain([it]))
                .map(|it| it.file)
                .collect()
        } else {
            return;
        };
        for file in files {
            let facts = view.facts(file);
            let uses = found.uses().filter(|it| it.site.file == file);
            let spelled: BTreeSet<_> = uses.filter_map(|it| reference_at(view, it.site)?.call).collect();
            for call in facts.calls().iter().filter(|it| !spelled.contains(&it.expression)) {
                let (Expr::Call { callee, .. } | Expr::New { class: callee, .. }) = facts[call.expression]
                else {
                    continue;
                };
                if fitting
                    .callbacks(Operand::Value(semantics::Site { file, id: callee }))
                    .contains(&member.is.result.symbol)
                {
                    let finding = self.check_call_at(member, file, call, checks);
                    checks.push(finding.at(file, call.span, member.leader));
                }
            }
        }
    }

    /// Each constant of an enumeration runs one of its constructors.
    pub(super) fn check_variants(&self, member: &Member, checks: &mut Vec<Check>) {
        let (view, file) = (self.after.view, member.new.file);
        let facts = view.facts(file);
        if facts[member.new.id].kind != Kind::Constructor || member.to.takes_all_of(&member.from) {
            return;
        }
        let siblings = facts.definitions_in(facts[member.new.id].scope).iter().map(|&id| &facts[id]);
        for variant in siblings.filter(|it| it.kind == Kind::Variant) {
            let all = tokens(view, file, Span::new(variant.offset, variant.span.end.max(variant.offset)));
            let end =
                all.iter().find(|it| it.depth == 0 && it.text == ")").map_or(variant.offset, |it| it.offset);
            let span = Span::new(variant.offset, end + 1);
            let finding = Finding::unsure(Reason::ArgumentType);
            let is_edited = self.edits.is_edited(file, span);
            checks.push(if is_edited { finding.trusted() } else { finding }.at(file, span, member.leader));
        }
    }

    /// Within a block that extends a struct, `Self` builds it too.
    pub(super) fn check_self_literals(&self, record: &Member, found: &Usages, checks: &mut Vec<Check>) {
        let view = self.after.view;
        if view.definition(record.new).kind != Kind::Struct || record.to.takes_all_of(&record.from) {
            return;
        }
        for file in BTreeSet::from_iter(found.uses().map(|it| it.site.file)) {
            let facts = view.facts(file);
            let blocks = facts
                .definitions()
                .filter(|(_, it)| it.kind == Kind::Extension && facts[it.name] == *view.name(record.new));
            for token in blocks.flat_map(|(_, it)| tokens(view, file, it.span)).filter(|it| it.text == "Self")
            {
                let name = Span::new(token.offset, token.offset + token.text.len() as u32);
                checks.extend(self.check_keyed_literal(record, file, name, Role::Type));
                let is_call = |it: &&CallSite| {
                    it.span.start == name.start && code_after(view, file, name.end).starts_with('(')
                };
                if let Some(call) = facts.calls().iter().find(is_call) {
                    let finding = self.check_call_at(record, file, call, checks);
                    checks.push(finding.at(file, call.span, record.leader));
                }
            }
        }
    }

    /// So does an alias of the struct. The `finder` is of the present tree.
    pub(super) fn check_alias_literals(
        &self,
        record: &Member,
        found: &Usages,
        finder: &mut Finder<'_, '_>,
        checks: &mut Vec<Check>,
    ) {
        let view = self.after.view;
        if view.definition(record.new).kind != Kind::Struct {
            return;
        }
        let users = found.uses().filter_map(|it| view.enclosing(it.site));
        let is_alias = |&it: &Symbol| {
            view.definition(it).kind == Kind::TypeAlias
                && view.declared_name(it) == Some(view.name(record.new))
        };
        for site in finder.find(&Vec::from_iter(users.filter(is_alias))).uses().map(|it| it.site) {
            checks.extend(
                reference_at(view, site)
                    .and_then(|it| self.check_keyed_literal(record, site.file, it.span(), it.role)),
            );
        }
    }

    /// A literal such as `Point { x, y }` must name each field that a record has gained, unless it takes
    /// the rest from another.
    pub(super) fn check_keyed_literal(
        &self,
        record: &Member,
        file: FileId,
        name: Span,
        role: Role,
    ) -> Option<Check> {
        let view = self.after.view;
        let is_known = |it: &&Parameter| record.from.parameters().iter().any(|old| old.name == it.name);
        let mut gained =
            record.to.parameters().iter().filter(|it| it.is_required() && !is_known(it)).peekable();
        let rest = code_after(view, file, name.end);
        if gained.peek().is_none()
            || !rest.starts_with('{')
            || !matches!(view.definition(record.new).kind, Kind::Struct | Kind::Variant)
        {
            return None;
        }
        let before =
            code_before(view, file, chain_start(view, file, name.start)).trim_end_matches(['&', ' ']);
        if before.ends_with("->")
            || ["impl", "for", "mut", "struct"].iter().any(|it| before_word(before, it).is_some())
                && role == Role::Type
        {
            return None;
        }
        let mut depth = 0;
        let length = rest.find(|it| {
            depth += i32::from(it == '{') - i32::from(it == '}');
            depth == 0
        })?;
        let start = self.offset_of(file, rest);
        let span = Span::new(name.start, start + length as u32 + 1);
        let all = tokens(view, file, Span::new(start, span.end));
        let has = |word: &str| {
            all.windows(2).any(|it| matches!(it[0].text, "{" | ",") && it[1].depth == 1 && it[1].text == word)
        };
        let fits = Assignable::when(has(".") || gained.all(|it| has(&it.name)));
        Some(Finding::of(fits, Reason::MissingArgument).at(file, span, record.leader))
    }
}

/// The text after the brace of `{` or ` name[] = {`, which follows the name of a type.
fn after_brace(rest: &str) -> Option<&str> {
    let declared = || {
        let (variable, value) = rest.split_once('=')?;
        let is_plain = variable.chars().all(|it| is_word(it) || " []".contains(it));
        value.trim_start().strip_prefix('{').filter(|_| is_plain)
    };
    rest.strip_prefix('{').or_else(declared)
}
