//! What a query reads from, and which of those a name belongs to.

use std::rc::Rc;

use crowfly_facts::{ExprId, Namespaces, Span};

use super::statements::{Lowering, Vocabulary};

/// A wider join is read in part. Stars could otherwise double their sources at each subquery.
pub(super) const MAX_SOURCES: usize = 64;

/// The columns of a query's result.
#[derive(Clone, Debug, Default)]
pub struct Output {
    /// Those that it lists by name.
    pub columns: Vec<OutputColumn>,
    /// The tables of which a star gives all columns. An unknown one stands for any that cannot be listed.
    pub stars: Vec<ExprId>,
}

/// One named column of a result.
#[derive(Clone, Debug)]
pub struct OutputColumn {
    /// Its alias, or the name of the column that it is.
    pub name: String,
    /// Where the file spells that name.
    pub span: Option<Span>,
    /// Whether the name is an alias.
    pub is_alias: bool,
    /// The column of a table that it passes on unchanged.
    pub column: Option<ExprId>,
}

impl Output {
    pub(super) fn of_table(table: ExprId) -> Self {
        Self { columns: Vec::new(), stars: vec![table] }
    }

    /// The column that it lists under a name.
    pub fn named(&self, name: &str) -> Option<&OutputColumn> {
        self.columns.iter().find(|it| it.name.eq_ignore_ascii_case(name))
    }
}

/// A table or a subquery, under the name that qualifies its columns.
#[derive(Clone)]
pub(super) struct Source {
    pub(super) name: String,
    pub(super) rows: Rc<Output>,
    /// What `name` means: the table if it is its own, or the variable that an alias of JPQL is.
    pub(super) table: Option<ExprId>,
}

/// The sources of one query, within those of the queries around it.
#[derive(Clone, Copy, Default)]
pub(super) struct Scope<'s> {
    pub(super) sources: &'s [Source],
    pub(super) outer: Option<&'s Scope<'s>>,
}

impl<'s> Scope<'s> {
    pub(super) fn of(sources: &'s [Source]) -> Self {
        Self { sources, outer: None }
    }

    pub(super) fn source(self, name: &str) -> Option<&'s Source> {
        self.outwards().flat_map(|it| it.sources).find(|it| it.name.eq_ignore_ascii_case(name))
    }

    fn outwards(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |it| it.outer.copied())
    }
}

impl Lowering<'_> {
    /// What a bare name means: a column of the innermost query that has one.
    pub(super) fn unqualified(&mut self, scope: Scope<'_>, name: &str) -> Option<ExprId> {
        let levels = Vec::from_iter(scope.outwards().filter_map(|it| self.column_of(it.sources, name)));
        match levels[..] {
            [] | [ExprId::UNKNOWN, ..] => None,
            [only] => Some(only),
            _ => Some(self.out.first_known(levels)),
        }
    }

    /// None if the sources are sure to lack the column. An alias is unknown, as renaming the column keeps it.
    pub(super) fn column_of(&mut self, sources: &[Source], name: &str) -> Option<ExprId> {
        if let Some(listed) = sources.iter().find_map(|it| it.rows.named(name)) {
            return Some(listed.column.filter(|_| !listed.is_alias).unwrap_or(ExprId::UNKNOWN));
        }
        let tables = Vec::from_iter(sources.iter().flat_map(|it| &it.rows.stars).copied());
        match (self.vocabulary, &tables[..]) {
            (_, []) => None,
            (Vocabulary::Tables, _) => {
                let known = self.columns.entry((tables.clone(), name.to_owned()));
                Some(*known.or_insert_with(|| self.out.column_among(tables, name)))
            }
            (Vocabulary::Entities, &[entity]) => Some(self.out.member(entity, name, Namespaces::VALUE)),
            (Vocabulary::Entities, _) => Some(ExprId::UNKNOWN),
        }
    }
}
