//! Columns, which any language may name. Their tables are declared in SQL, or by the schema of an ORM.

use crowfly_facts::{ExprId, Flags, Kind, Namespaces};

use crate::context::Evaluator;
use crate::meaning::{Hit, Meaning};
use crate::types::{Site, Type};
use crate::{Evidence, Symbol};

/// How many renamings of a table are followed. They may form a cycle.
const MAX_RENAMES: usize = 4;

impl<'p> Evaluator<'_, 'p> {
    /// What an [`Expr::Column`](crowfly_facts::Expr::Column) means. A database refuses an ambiguous name, so
    /// a table that has the column settles it, whatever the unknown ones have.
    pub(super) fn column(&self, site: Site, tables: &[ExprId], name: &'p str) -> Meaning<'p> {
        let (mut found, mut are_known) = (Meaning::default(), true);
        for &table in tables {
            let table = self.meaning(site.with(table));
            are_known &= table.places().any(|it| !self.has_flag(it, Flags::PARTIAL));
            let column = self.column_in(&table, name);
            if found.is_found() && column.is_found() && column.hits != found.hits {
                found.evidence = Evidence::Guessed;
            }
            found.extend(column);
        }
        let otherwise = || if are_known { Hit::Unnamed(Type::Null).into() } else { Meaning::unknown(name) };
        found.if_found().unwrap_or_else(otherwise)
    }

    /// The column in all declarations of one table.
    fn column_in(&self, table: &Meaning<'p>, name: &'p str) -> Meaning<'p> {
        let is_sql = |it: &Symbol| self.definition(*it).kind == Kind::Table;
        let mut places = self.columns_named(table.places().filter(is_sql).collect(), name);
        for model in table.defined().filter(|it| !is_sql(&it.symbol())) {
            let value = self.value_of(&Hit::Defined(model.clone()).into());
            let member = self.member(&value, name, Namespaces::all());
            match member.first() {
                Some(_) => places.extend(member.places()),
                None => places.extend(self.members_in_any_case(model.symbol(), name)),
            }
        }
        let column: Meaning = places.into_iter().map(|it| Meaning::of([it])).collect();
        self.unproven(column, table.evidence)
    }

    /// The places of a column among those of a table. A renamed table has those of its former self.
    pub fn columns_named(&self, mut tables: Vec<Symbol>, name: &str) -> Vec<Symbol> {
        for _ in 0..MAX_RENAMES {
            let found = Vec::from_iter(tables.iter().flat_map(|&it| self.members_in_any_case(it, name)));
            if !found.is_empty() {
                return found;
            }
            let former = tables.iter().filter_map(|&it| Some(it.site(self.definition(it).value?)));
            tables = former.flat_map(|it| Vec::from_iter(self.meaning(it).places())).collect();
            tables.sort_unstable();
            tables.dedup();
        }
        Vec::new()
    }

    fn members_in_any_case(&self, table: Symbol, name: &str) -> impl Iterator<Item = Symbol> {
        self.members_of(table).filter(move |&it| self.name(it).eq_ignore_ascii_case(name))
    }

    /// A token of SQL means the database's own table or column, and an ORM's only where no SQL declares one.
    pub(crate) fn prefer_schema(&self, mut meaning: Meaning<'p>) -> Meaning<'p> {
        let is_schema =
            |hit: &Hit| matches!(hit, Hit::Defined(it) if self.definition(it.symbol()).kind.is_schema());
        if meaning.hits.len() > 1 && meaning.hits.iter().any(is_schema) {
            meaning.hits.retain(|hit| is_schema(hit));
        }
        meaning
    }
}
