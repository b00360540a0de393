//! What one identifier means, and how it is edited.

use crowfly_facts::{Expr, FileFacts, Flags, Form, Kind, Reference, Role, Span};
use crowfly_languages::Shorthand;
use crowfly_resolve::{Symbol, Verdict};

use super::subjects::Subjects;
use super::{Cause, Edit, expansions, naming, properties};
use crate::family::spelling::capitalised;
use crate::{Analysis, Site, View};

/// An identifier with all that it defines and refers to.
pub(super) struct Token<'a> {
    site: Site,
    facts: &'a FileFacts,
    pub(super) definitions: Vec<Symbol>,
    pub(super) references: Vec<(&'a Reference, Verdict)>,
}

/// A shorthand such as `{ amount }` is a key and a value, which may take different names. Any other
/// token is just a value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Key,
    Value,
}

const SIDES: [Side; 2] = [Side::Key, Side::Value];

impl<'a> Token<'a> {
    pub(super) fn at(analysis: &Analysis<'a>, site: Site) -> Self {
        let Site { file, offset } = site;
        let facts = analysis.view.facts(file);
        let here =
            facts.definitions().filter(|(_, it)| it.offset == offset && !it.flags.contains(Flags::UNSPELLED));
        let references = facts.references_in(Span::new(offset, offset + 1)).iter();
        Self {
            site,
            facts,
            definitions: here.map(|(id, _)| Symbol { file, id }).collect(),
            references: references
                .filter(|it| it.form != Form::Implicit)
                .map(|it| (it, expansions::judge(analysis.view, &analysis.resolver, file, it)))
                .filter(|(_, verdict)| !verdict.is_text)
                .collect(),
        }
    }

    /// The name that the reference at a site spells. Empty if there is none.
    pub(super) fn word_at(view: &View<'a>, Site { file, offset }: Site) -> &'a str {
        let facts = view.facts(file);
        facts.references_in(Span::new(offset, offset + 1)).first().map_or("", |it| &facts[it.name])
    }

    /// The edit that is proven to be due.
    pub(super) fn proven_edit(&self, view: &View<'_>, subjects: &Subjects) -> Option<Edit> {
        let is_proven = |(_, verdict): &&(&Reference, Verdict)| {
            !verdict.resolution.defines && means_subject(verdict, subjects)
        };
        let cause =
            self.references.iter().find(is_proven).map_or(Cause::Definition, |it| Cause::Use(it.0.role));
        self.edit(view, subjects, cause, |side| self.is_subject(side, subjects))
    }

    /// The edit that is due if a reference that may mean a subject does.
    pub(super) fn unproven_edit(&self, view: &View<'_>, subjects: &Subjects) -> Option<Edit> {
        let may_mean = |(_, Verdict { resolution, .. }): &(&Reference, Verdict)| {
            let is_forwarder = |&it: &Symbol| view.definition(it).flags.contains(Flags::FORWARDS);
            if resolution.certainty.is_proven() {
                !resolution.targets.iter().all(is_forwarder)
                    && resolution.also_possible.iter().any(|&it| subjects.has(it))
            } else {
                resolution.targets.iter().any(|&it| subjects.has(it))
            }
        };
        let is_open = |side| !self.is_subject(side, subjects) && self.references_on(side).any(may_mean);
        SIDES.into_iter().find(|&side| is_open(side))?;
        self.edit(view, subjects, Cause::Included, |side| is_open(side) || self.is_subject(side, subjects))
    }

    /// The other symbols that a side which means a subject is proven to mean too.
    pub(super) fn sharers(&self, view: &View<'_>, subjects: &Subjects) -> Vec<Symbol> {
        let mut found = Vec::new();
        for side in SIDES {
            let mut meant = Vec::from_iter(self.definitions_on(side));
            for (_, Verdict { resolution, .. }) in self.references_on(side) {
                let Some(&first) = resolution.targets.first().filter(|_| resolution.certainty.is_proven())
                else {
                    continue;
                };
                // What stands in for the target in another build is declared beside it.
                let is_variant = |it: &Symbol| {
                    it.file == first.file && view.definition(*it).scope == view.definition(first).scope
                };
                meant.extend(
                    resolution
                        .targets
                        .iter()
                        .copied()
                        .chain(resolution.also_possible.iter().copied().filter(is_variant)),
                );
            }
            if meant.iter().any(|&it| subjects.has(it)) {
                found.extend(meant.into_iter().filter(|&it| !subjects.has(it) && view.is_ours(it)));
            }
        }
        found.retain(|&it| !matches!(view.definition(it).kind, Kind::Alias | Kind::Extension | Kind::Column));
        found
    }

    pub(super) fn is_wholly_subject(&self, subjects: &Subjects) -> bool {
        !self.is_shorthand() && self.is_subject(Side::Value, subjects)
    }

    fn is_subject(&self, side: Side, subjects: &Subjects) -> bool {
        self.definitions_on(side).any(|it| subjects.has(it))
            || self.references_on(side).any(|(_, it)| means_subject(it, subjects))
    }

    fn edit(
        &self,
        view: &View<'_>,
        subjects: &Subjects,
        cause: Cause,
        is_renamed: impl Fn(Side) -> bool,
    ) -> Option<Edit> {
        let (is_key, is_value) = (is_renamed(Side::Key), is_renamed(Side::Value));
        if !is_key && !is_value {
            return None;
        }
        let (site, text) = (self.site, &view.source(self.site.file).text);
        let is_result =
            |it: &&(&Reference, Verdict)| it.0.form == Form::ResultColumn && means_subject(&it.1, subjects);
        if let Some(&(column, _)) = self.references.iter().find(is_result) {
            return Some(super::queries::with_alias(
                text,
                site,
                column,
                subjects.new_word(&self.facts[column.name])?,
            ));
        }
        let reference = self.references.first().map(|(it, _)| *it);
        let old = reference.map_or_else(
            || self.definitions.first().map(|&it| view.spelled_name(it)),
            |it| Some(&self.facts[it.name]),
        )?;
        let new = match reference.map(|it| it.form) {
            Some(Form::KebabCase) => subjects.new_kebab_word(old)?,
            Some(Form::SnakeCase) => heck::ToSnakeCase::to_snake_case(subjects.new_word(old)?),
            Some(Form::Capitalised) => capitalised(subjects.new_word(old)?),
            _ if let Some(new) = subjects.new_property(old).filter(|_| properties::is_at(view, site)) => {
                new.to_owned()
            }
            _ => subjects.new_word(old)?.to_owned(),
        };
        let span = self.name_span(text, old).or(reference.map(Reference::span))?;
        if !self.is_shorthand() || is_key && is_value {
            return Some(Edit { site, span, text: new, cause });
        }
        let shorthand =
            Shorthand { path: view.path(site.file), text, token: span.range(), form: reference?.form };
        let long = (naming(view, site.file)?.expand)(shorthand);
        let (key, value) = if is_key { (new.as_str(), old) } else { (old, new.as_str()) };
        let text = [key, long.joint, &text[long.start..span.start as usize], value, long.end].concat();
        // Ruby's shorthand ends in a colon, which the long form has after its key.
        Some(Edit { site, span: Span::new(long.start as u32, span.end.max(reference?.end())), text, cause })
    }

    /// The name within the token, which may have a quote or a mark of a raw name before it.
    fn name_span(&self, text: &str, name: &str) -> Option<Span> {
        let rest = text.get(self.site.offset as usize..)?;
        let mark = ["", "\"", "'", "`", "r#", "@", "$"]
            .into_iter()
            .find(|mark| rest.strip_prefix(mark).is_some_and(|it| it.starts_with(name)))?;
        let start = self.site.offset + mark.len() as u32;
        Some(Span::new(start, start + name.len() as u32))
    }

    /// An import or export in the form of a shorthand passes one name on, and so is not split.
    fn is_shorthand(&self) -> bool {
        self.references.iter().any(|(it, _)| matches!(it.form, Form::Shorthand | Form::BareAttribute))
            && !self.definitions.iter().any(|it| self.facts[it.id].kind == Kind::Alias)
    }

    fn references_on(&self, side: Side) -> impl Iterator<Item = &(&'a Reference, Verdict)> {
        // A member is the key of a pattern, but the value of `new { order.Id }`.
        let has_other_value = self.references.len() > 1 || self.definitions_on(Side::Value).next().is_some();
        self.references.iter().filter(move |(it, _)| {
            let is_key = match self.facts[it.expression] {
                Expr::Key { .. } | Expr::Keyword { .. } => true,
                // The attribute of a component.
                Expr::FirstKnown(_) | Expr::IfFound(_) => it.role == Role::Write,
                Expr::Member { .. } => has_other_value,
                _ => false,
            };
            (is_key && self.is_shorthand()) == (side == Side::Key)
        })
    }

    fn definitions_on(&self, side: Side) -> impl Iterator<Item = Symbol> {
        let has_name =
            self.references.iter().any(|(it, _)| matches!(self.facts[it.expression], Expr::Name { .. }));
        self.definitions.iter().copied().filter(move |it| {
            let is_key = has_name || self.facts.member_of(it.id).is_some();
            (is_key && self.is_shorthand()) == (side == Side::Key)
        })
    }
}

/// A call that is proven to be one of some overloads means a subject if all of them are.
fn means_subject(verdict: &Verdict, subjects: &Subjects) -> bool {
    let mut targets = verdict.resolution.targets.iter();
    if verdict.resolution.certainty.is_proven() {
        targets.any(|&it| subjects.has(it))
    } else {
        verdict.is_one_of_targets && targets.all(|&it| subjects.has(it))
    }
}
