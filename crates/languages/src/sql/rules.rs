//! What makes the tables of several files one symbol.

use crowfly_facts::{Expr, Flags, Kind, LinkKind, Specifier};
use crowfly_resolve::semantics::{
    CallRules, Evaluator, MemberLookup, NameLookup, Overriding, Semantics, SymbolIdentity, TypeRules,
};
use crowfly_resolve::{Dialect, FileId, Imported, Project, Rules, Symbol};

static DIALECT: Dialect = Dialect { family: "sql", ..Dialect::PLAIN };

pub(super) struct SqlRules;

impl Rules for SqlRules {
    fn dialect(&self) -> &'static Dialect {
        &DIALECT
    }

    fn semantics<'p>(&'p self) -> Box<dyn Semantics<'p> + 'p> {
        Box::new(Self)
    }

    fn import(&self, _project: &dyn Project, _from: FileId, _specifier: Specifier<'_>) -> Imported {
        Imported::Unknown
    }

    fn module_name(&self, _project: &dyn Project, _file: FileId) -> String {
        String::new()
    }

    /// Names ignore case. These are the cases that people write them in.
    fn respellings(&self, _project: &dyn Project, name: &str) -> Vec<String> {
        let (first, rest) = name.split_at(name.ceil_char_boundary(1));
        let capitalised = [rest.to_owned(), rest.to_lowercase()].map(|it| first.to_uppercase() + &it);
        [name.to_lowercase(), name.to_uppercase(), first.to_lowercase() + rest]
            .into_iter()
            .chain(capitalised)
            .collect()
    }
}

impl NameLookup<'_> for SqlRules {}
impl MemberLookup<'_> for SqlRules {}
impl TypeRules<'_> for SqlRules {}
impl CallRules<'_> for SqlRules {}
impl Overriding<'_> for SqlRules {}

impl<'p> SymbolIdentity<'p> for SqlRules {
    fn places(&self, cx: &Evaluator<'_, 'p>, symbol: Symbol) -> Vec<Symbol> {
        match cx.member_of(symbol) {
            Some(table) => cx.columns_named(table_places(cx, table), cx.name(symbol)),
            None => table_places(cx, symbol),
        }
    }
}

/// All that SQL declares under the last name that the table's file gives it. What creates it comes first.
fn table_places(cx: &Evaluator<'_, '_>, table: Symbol) -> Vec<Symbol> {
    let facts = cx.facts(table.file);
    let offer = facts.offers.iter().rfind(|it| facts[it.target] == Expr::Definition(table.id));
    let Some(key) = offer.map(|it| &facts[it.key]) else { return vec![table] };
    let mut places =
        Vec::from_iter(cx.linked(key).places().filter(|&it| cx.definition(it).kind == Kind::Table));
    let is_interim = |it| LinkKind::Table.key(&cx.name(it).to_lowercase()) != key;
    places.sort_by_cached_key(|&it| (is_interim(it), cx.has_flag(it, Flags::PARTIAL), it));
    places.dedup();
    places
}
