//! The statements that define tables and columns.
//!
//! Each statement that gives a table a column is a place of that table. No order of migrations is known, so a
//! column that is dropped or renamed stays a symbol.

use crowfly_facts::{DefId, Expr, Flags, Kind, LinkKind, Role, Span};
use sqlparser::tokenizer::Token as Lexeme;

use super::sources::{Scope, Source};
use super::statements::Lowering;
use super::tokens::{Token, Tokens};

const IF_EXISTS: &str = "if not exists only";
const CONSTRAINTS: &str = "constraint primary foreign unique check fulltext spatial exclude like";

/// The table that a statement is about.
struct Table<'t> {
    token: &'t Token,
    statement: Tokens<'t>,
    source: Source,
    /// The statement's place of it, once it has defined a column.
    place: Option<DefId>,
}

impl Lowering<'_> {
    pub(super) fn definition(&mut self, statement: Tokens<'_>) {
        let mut rest = statement;
        if rest.eat("create") {
            let kinds = "table view index trigger policy function procedure type";
            let Some(kind) = rest.rests().find(|it| it.starts_with(kinds)) else { return };
            if kind.starts_with("table view") {
                self.create(statement, kind.skipped());
            } else if kind.starts_with("index trigger policy")
                && let Some(on) = kind.rests().find(|it| it.starts_with("on"))
            {
                self.constraint_on(on.skipped());
            }
        } else if rest.eat("alter") && rest.eat("table") {
            self.alter(statement, rest);
        } else if rest.eat("rename") && rest.eat("table") {
            rest.items().into_iter().for_each(|it| self.alter(statement, it));
        } else if rest.eat("truncate") || rest.eat("drop") && rest.starts_with("table view") {
            rest.eat_all("table view if exists");
            rest.items().into_iter().for_each(|mut it| _ = self.table(&it.path(), Role::Write));
        } else if rest.eat("copy") {
            self.constraint_on(rest);
        } else if rest.eat("comment") && rest.eat("on") {
            self.comment_on(rest);
        }
    }

    fn subject<'t>(&mut self, statement: Tokens<'t>, rest: &mut Tokens<'t>) -> Option<Table<'t>> {
        rest.eat_all(IF_EXISTS);
        let token = *rest.path().last()?;
        let (name, table) = (token.name()?.to_owned(), self.table_named(token.name()?));
        let source = Source { name, rows: super::Output::of_table(table).into(), table: Some(table) };
        Some(Table { token, statement, source, place: None })
    }

    fn create<'t>(&mut self, statement: Tokens<'t>, mut rest: Tokens<'t>) {
        let Some(mut table) = self.subject(statement, &mut rest) else { return };
        let Some(id) = self.place(&mut table) else { return };
        self.created.insert(table.source.name.to_lowercase(), id);
        let elements = if rest.is_query() { None } else { rest.group() };
        for element in elements.unwrap_or_default().items() {
            self.element(&mut table, element);
        }
        let mut is_complete = elements.is_some() && !rest.starts_with("inherits");
        if rest.eat("like") {
            self.out[id].value = self.table(&rest.path(), Role::Read).table;
        } else if let Some(query) = rest.rests().find(|it| it.is_query()) {
            let output = self.query(query, None);
            is_complete |= output.stars.is_empty();
            let scope = self.out.members(id);
            for column in output.columns.iter().filter(|_| elements.is_none()) {
                column.span.map(|it| self.out.define_in(scope, &column.name, Kind::Column, it.start));
            }
        }
        self.out[id].flags.set(Flags::PARTIAL, !is_complete);
    }

    fn alter<'t>(&mut self, statement: Tokens<'t>, mut rest: Tokens<'t>) {
        let Some(mut table) = self.subject(statement, &mut rest) else { return };
        rest.eat_all("with check nocheck");
        // SQL Server says `ADD` once for several columns.
        let mut is_adding = false;
        for mut action in rest.items() {
            if action.starts_with("rename to change modify alter drop") {
                is_adding = false;
                self.change(&mut table, action);
            } else if action.eat("add") || is_adding {
                is_adding = true;
                action.eat_all("column if not exists");
                let elements = action.group().unwrap_or(action).items();
                elements.into_iter().for_each(|it| self.element(&mut table, it));
            }
        }
        if let (None, Some(link)) = (table.place, table.source.table) {
            self.refer(table.token, link, Role::Write);
        }
    }

    fn change<'t>(&mut self, table: &mut Table<'t>, mut action: Tokens<'t>) {
        let renames = action.starts_with("rename change");
        action.eat("rename change modify alter drop");
        if action.eat("to as") {
            return self.rename_table(table, action);
        }
        if !action.eat("column") && (action.starts_with(CONSTRAINTS) || action.starts_with("index key")) {
            return;
        }
        action.eat_all(IF_EXISTS);
        let Some(old) = action.name() else { return };
        self.path(&[old], Scope::of(std::slice::from_ref(&table.source)), Role::Write);
        action.eat("to");
        if renames {
            self.element(table, action);
        }
    }

    fn rename_table<'t>(&mut self, old: &Table<'t>, mut rest: Tokens<'t>) {
        // SQLite changes a table by filling a new one, which then takes its name.
        if let Some(&id) = self.created.get(&old.source.name.to_lowercase())
            && let Some(name) = { rest }.path().last().and_then(|it| it.name())
        {
            let target = self.out.add(Expr::Definition(id));
            self.out.offer(LinkKind::Table, &name.to_lowercase(), target);
        }
        if let Some(id) = self.subject(old.statement, &mut rest).and_then(|mut new| self.place(&mut new)) {
            self.out[id].value = old.source.table;
        }
    }

    /// A column or a constraint.
    fn element(&mut self, table: &mut Table<'_>, element: Tokens<'_>) {
        let mut rest = element;
        if !is_constraint(element)
            && let Some(token) = rest.name()
            && let Some(place) = self.place(table)
        {
            let outer = self.out.scope;
            self.out.scope = self.out.members(place);
            self.define(token, Kind::Column, element);
            self.out.scope = outer;
            // Its type, which may have parentheses of its own.
            rest = rest.skipped();
            rest.group();
        }
        self.constraints(rest, &table.source);
    }

    /// The columns that keys, checks and the like name.
    fn constraints(&mut self, mut rest: Tokens<'_>, table: &Source) {
        let scope = Scope::of(std::slice::from_ref(table));
        while !rest.is_empty() {
            if rest.eat("references") {
                let other = [self.table(&rest.path(), Role::Read)];
                rest.group().into_iter().for_each(|it| self.column_list(it, Scope::of(&other), Role::Read));
            } else if rest.eat("where") {
                return self.expressions(rest, scope);
            } else if rest.eat("check as using") {
                rest.group().into_iter().for_each(|it| self.expressions(it, scope));
            } else if let Some(columns) = rest.group() {
                self.column_list(columns, scope, Role::Read);
            } else {
                rest = rest.skipped();
            }
        }
    }

    /// `t (a, b) WHERE c`, as in an index.
    fn constraint_on(&mut self, mut rest: Tokens<'_>) {
        rest.eat("only");
        let table = self.table(&rest.path(), Role::Read);
        self.constraints(rest, &table);
    }

    fn comment_on(&mut self, mut rest: Tokens<'_>) {
        if rest.eat("table view") {
            self.table(&rest.path(), Role::Read);
        } else if rest.eat("column")
            && let [table @ .., column] = &rest.path()[..]
        {
            let table = [self.table(table, Role::Read)];
            self.path(&[column], Scope::of(&table), Role::Read);
        }
    }

    fn place(&mut self, table: &mut Table<'_>) -> Option<DefId> {
        if table.place.is_none() {
            let id = self.define(table.token, Kind::Table, table.statement)?;
            self.out[id].flags |= Flags::PARTIAL;
            self.out.members(id);
            let target = self.out.add(Expr::Definition(id));
            self.out.offer(LinkKind::Table, &table.source.name.to_lowercase(), target);
            table.place = Some(id);
        }
        table.place
    }

    fn define(&mut self, token: &Token, kind: Kind, declaration: Tokens<'_>) -> Option<DefId> {
        let name = self.text.locate(token.range.clone())?;
        let id = self.out.define(token.name()?, kind, name.start);
        let (first, last) = (declaration.0.first()?, declaration.0.last()?);
        let span = self.text.locate(first.range.start..last.range.end).unwrap_or(name);
        self.out[id].span = Span::new(span.start, span.end.max(name.end));
        Some(id)
    }
}

/// MySQL's `KEY name (a)` is an index, but elsewhere `key VARCHAR(9)` is a column.
fn is_constraint(mut element: Tokens<'_>) -> bool {
    if !element.eat("key index") {
        return element.starts_with(CONSTRAINTS);
    }
    element.name();
    let lists_columns = |it: &Token| matches!(it.lexeme, Lexeme::Word(_) | Lexeme::LParen) && !it.is("max");
    element.starts_with("using") || element.group().is_some_and(|it| it.0.first().is_some_and(lists_columns))
}
