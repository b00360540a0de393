//! The queries that Spring Data derives from the names of methods, as its `PartTree` and `PropertyPath` do.
//!
//! ```text
//! findTop3ByOwnerNameAndAgeLessThanOrderByAgeDesc       `ownerName`, or else `owner.name`; `age`; `age`
//! ```

use std::ops::Range;

use crowfly_facts::{Builder, DefId, Expr, ExprId, Form, Namespaces, RelationKind, Role, Span, Test};

use crate::annotations::{decapitalised, name_of};

const VERBS: &str = "find read get query search stream count exists delete remove";
/// What may end a part. Each comes before any that it ends in, and may follow `Is`.
const OPERATORS: &str = "NotNull Null Between LessThanEqual LessThan GreaterThanEqual GreaterThan Before After \
    NotLike Like StartingWith StartsWith EndingWith EndsWith NotEmpty Empty NotContaining NotContains Containing \
    Contains NotIn In Near Within MatchesRegex Matches Regex Exists True False Not Equals";
const CASES: &str = "AllIgnoreCase AllIgnoringCase IgnoreCase IgnoringCase";
/// A part with more words is not tried as a path, as each doubles the ways to split it.
const MAX_WORDS: usize = 6;

pub(super) fn has_verb(name: &str) -> bool {
    VERBS.split(' ').any(|it| name.strip_prefix(it).is_some_and(|rest| rest.starts_with(char::is_uppercase)))
}

struct Method<'b> {
    out: &'b mut Builder,
    name: String,
    offset: u32,
    expression: ExprId,
}

/// Refers to the properties of `entity` that a method's name spells, and relates them to it.
pub(super) fn lower(out: &mut Builder, id: DefId, entity: ExprId) {
    let (name, offset) = (name_of(out.facts(), id).to_owned(), out[id].offset);
    // `findById` means the identifier, whatever that is called.
    if ["findById", "findAllById", "existsById", "deleteById", "deleteAllById", "getById"]
        .contains(&name.as_str())
    {
        return;
    }
    let expression = out.add(Expr::Definition(id));
    let mut method = Method { out, name, offset, expression };
    for part in parts(&method.name) {
        // An underscore is a dot.
        let (mut owners, mut start) = (vec![entity], part.start);
        for length in Vec::from_iter(method.name[part].split('_').map(str::len)) {
            owners = owners
                .into_iter()
                .take(MAX_WORDS)
                .flat_map(|it| method.path(it, start..start + length))
                .collect();
            start += length + 1;
        }
    }
}

/// Where a name spells property paths.
fn parts(name: &str) -> Vec<Range<usize>> {
    let Some(by) = breaks(name, 0..name.len(), "By").next() else { return Vec::new() };
    let end = without(name, by.end..name.len(), CASES).end;
    let order = breaks(name, by.end..end, "OrderBy").next().unwrap_or(end..end);
    let conditions = between(name, without(name, by.end..order.start, CASES), "And Or");
    let conditions = conditions
        .into_iter()
        .map(|it| without(name, without(name, without(name, it, CASES), OPERATORS), "Is"));
    conditions.chain(between(name, order.end..end, "Asc Desc")).filter(|it| !it.is_empty()).collect()
}

/// Where one of some keywords stands before a capital, or at the end.
fn breaks(name: &str, within: Range<usize>, keywords: &str) -> impl Iterator<Item = Range<usize>> {
    within.clone().filter_map(move |start| {
        let rest = name.get(start..within.end)?;
        let ends_word = |it: &&str| {
            rest.strip_prefix(it).is_some_and(|it| it.chars().next().is_none_or(char::is_uppercase))
        };
        Some(start..start + keywords.split(' ').find(ends_word)?.len())
    })
}

fn between(name: &str, within: Range<usize>, keywords: &str) -> Vec<Range<usize>> {
    let mut start = within.start;
    let ends = breaks(name, within.clone(), keywords).chain(std::iter::once(within.end..within.end));
    ends.map(|it| std::mem::replace(&mut start, it.end)..it.start).collect()
}

fn without(name: &str, part: Range<usize>, endings: &str) -> Range<usize> {
    let text = name.get(part.clone()).unwrap_or_default();
    let rest = endings.split(' ').find_map(|it| text.strip_suffix(it).filter(|it| !it.is_empty()));
    part.start..part.start + rest.unwrap_or(text).len()
}

impl Method<'_> {
    /// Refers to each way of reading some words as a path, and gives their values. The longest first
    /// property wins, so each shorter one is looked up on an owner that lacks the longer ones.
    fn path(&mut self, mut owner: ExprId, words: Range<usize>) -> Vec<ExprId> {
        let capitals =
            self.name[words.clone()].match_indices(char::is_uppercase).map(|it| words.start + it.0);
        let mut ends = Vec::from_iter(capitals.filter(|&it| it > words.start));
        ends.truncate(if ends.len() < MAX_WORDS { MAX_WORDS } else { 0 });
        let mut values = Vec::new();
        for end in [words.end].into_iter().chain(ends.into_iter().rev()) {
            let name = decapitalised(&self.name[words.start..end]);
            let property = self.out.member(owner, &name, Namespaces::VALUE);
            let token = Span::new(self.offset + words.start as u32, self.offset + end as u32);
            self.out.refer_in_form(&name, token, Form::Capitalised, Role::Read, property);
            self.out.relate(RelationKind::Query, property, self.expression);
            let element = crowfly_languages::sql::element_of(self.out, property);
            let value = self.out.first_known([element, property]);
            values.extend(if end == words.end { vec![value] } else { self.path(value, end..words.end) });
            let test = Test::Has(self.out.intern(&name));
            owner = self.out.add(Expr::Narrow { base: owner, test, holds: false });
        }
        values
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn parts_are_what_keywords_leave() {
        let cases = [
            ("findTop3ByOwnerNameAndAgeLessThanOrderByAgeDescNameAsc", "OwnerName Age Age Name"),
            ("findByOrderIdOrOriginIsNotNullAllIgnoreCase", "OrderId Origin"),
            ("findAllByOrderByDescription", "Description"),
            ("countByAndroidContainingIgnoreCase", "Android"),
            ("findAll", ""),
            ("findBy", ""),
        ];
        for (name, wanted) in cases {
            assert_eq!(Vec::from_iter(super::parts(name).into_iter().map(|it| &name[it])).join(" "), wanted);
        }
    }
}
