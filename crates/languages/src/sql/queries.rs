//! `SELECT`, `INSERT`, `UPDATE` and `DELETE`.

use std::rc::Rc;

use crowfly_facts::{Expr, ExprId, Kind, LinkKind, Role, ScopeKind};
use sqlparser::tokenizer::Token as Lexeme;

use super::clauses::{self, Clause};
use super::sources::{MAX_SOURCES, Output, OutputColumn, Scope, Source};
use super::statements::{Lowering, Vocabulary};
use super::tokens::{Token, Tokens};

/// Queries that nest deeper are not read.
const MAX_DEPTH: usize = 32;
/// The words that may follow a table or an expression, and are not its alias.
const NO_ALIASES: &str = "and left right inner outer full cross natural with use force ignore end null true false values default fetch";

impl Lowering<'_> {
    /// Lowers a query, and gives its result. That of a union is its first part's.
    pub(super) fn query(&mut self, mut tokens: Tokens<'_>, outer: Option<&Scope<'_>>) -> Output {
        let known = self.named_queries.len();
        if self.depth == MAX_DEPTH {
            return Output::of_table(ExprId::UNKNOWN);
        }
        self.depth += 1;
        if tokens.eat("with") {
            self.common_tables(&mut tokens, outer);
        }
        let output = if tokens.starts_with("insert replace") {
            self.insert(tokens);
            Output::default()
        } else {
            let blocks = tokens.cut(|previous, rest| {
                rest.starts_with("select") || previous.is("union except intersect all") && rest.is_query()
            });
            let outputs = Vec::from_iter(blocks.into_iter().map(|it| self.block(it, outer)));
            outputs.into_iter().next().unwrap_or_default()
        };
        self.named_queries.truncate(known);
        self.depth -= 1;
        output
    }

    fn common_tables(&mut self, tokens: &mut Tokens<'_>, outer: Option<&Scope<'_>>) {
        tokens.eat("recursive");
        while let Some(name) = tokens.name().and_then(Token::name) {
            let renames_columns = tokens.group().is_some();
            tokens.eat_all("as not materialized");
            let Some(body) = tokens.group() else { return };
            // It may name itself.
            let position = self.named_queries.len();
            self.named_queries.push((name.to_owned(), Rc::new(Output::of_table(ExprId::UNKNOWN))));
            let output = self.query(body, outer);
            if !renames_columns {
                self.named_queries[position].1 = Rc::new(output);
            }
            if !tokens.eat_lexeme(&Lexeme::Comma) {
                return;
            }
        }
    }

    fn block(&mut self, tokens: Tokens<'_>, outer: Option<&Scope<'_>>) -> Output {
        if let Some(inside) = { tokens }.group().filter(|it| it.is_query()) {
            return self.query(inside, outer);
        }
        let role = if tokens.starts_with("update delete") { Role::Write } else { Role::Read };
        let (mut sources, mut rest) = (Vec::new(), Vec::new());
        self.gather(clauses::of(tokens), role, outer, &mut sources, &mut rest);
        let (scope, mut output) = (Scope { sources: &sources, outer }, Output::default());
        for (clause, tokens) in rest {
            match clause {
                Clause::Outputs => self.outputs(tokens, scope, &mut output),
                Clause::Set => self.assignments(tokens, scope),
                Clause::Order => {
                    let columns = output.columns.iter().filter(|it| it.is_alias).cloned().collect();
                    let rows = Rc::new(Output { columns, stars: Vec::new() });
                    let aliases = [Source { name: String::new(), rows, table: None }];
                    self.expressions(tokens, Scope { sources: &aliases, outer: Some(&scope) });
                }
                _ => self.expressions(tokens, scope),
            }
        }
        output
    }

    /// Lowers the sources among some clauses, and keeps the clauses that need those.
    fn gather<'t>(
        &mut self,
        clauses: Vec<(Clause, Tokens<'t>)>,
        role: Role,
        outer: Option<&Scope<'_>>,
        sources: &mut Vec<Source>,
        rest: &mut Vec<(Clause, Tokens<'t>)>,
    ) {
        for (clause, tokens) in clauses {
            let mut items = tokens.items().into_iter();
            match clause {
                Clause::Sources => {}
                Clause::On => rest.extend(items.next().map(|it| (clause, it))),
                Clause::Other => continue,
                _ => {
                    rest.push((clause, tokens));
                    continue;
                }
            }
            for item in items {
                let role = if sources.is_empty() { role } else { Role::Read };
                if let Some(joins) = { item }.group().filter(|it| !it.is_query()) {
                    let mut clauses = clauses::of(joins);
                    clauses[0].0 = Clause::Sources;
                    self.gather(clauses, role, outer, sources, rest);
                } else if sources.len() < MAX_SOURCES {
                    let source = self.source(item, role, Scope { sources, outer });
                    sources.push(source);
                }
            }
        }
    }

    /// One item of `FROM`. `scope` has those before it.
    fn source(&mut self, mut tokens: Tokens<'_>, role: Role, scope: Scope<'_>) -> Source {
        let is_lateral = tokens.eat("lateral");
        tokens.eat_all("only low_priority ignore or replace fetch");
        let mut source = if let Some(query) = tokens.group() {
            let rows = Rc::new(self.query(query, if is_lateral { Some(&scope) } else { scope.outer }));
            Source { name: String::new(), rows, table: None }
        } else {
            let path = tokens.path();
            match tokens.group() {
                Some(arguments) => {
                    self.expressions(arguments, scope);
                    unknown_source("")
                }
                None if self.vocabulary == Vocabulary::Entities => self.entity(&path, scope),
                None => self.table(&path, role),
            }
        };
        tokens.eat("as");
        if let Some(token) = tokens.name().filter(|it| !it.is(NO_ALIASES))
            && let Some(alias) = token.name()
        {
            source = match tokens.group() {
                Some(_) => unknown_source(alias),
                None => Source { name: alias.to_owned(), table: self.variable(token), ..source },
            };
        }
        source
    }

    /// Defines an alias of JPQL. Those are often spelled like fields, of which they would otherwise be mentions.
    fn variable(&mut self, alias: &Token) -> Option<ExprId> {
        let span =
            self.text.locate(alias.range.clone()).filter(|_| self.vocabulary == Vocabulary::Entities)?;
        let (name, outer) = (alias.name()?, self.out.scope);
        self.out.enter(ScopeKind::Block, None);
        let id = self.out.define(name, Kind::Variable, span.start);
        self.out.scope = outer;
        Some(self.out.add(Expr::Definition(id)))
    }

    /// Refers to the table that a path ends in.
    pub(super) fn table(&mut self, path: &[&Token], role: Role) -> Source {
        let Some((token, name)) = path.last().and_then(|&it| Some((it, it.name()?))) else {
            return unknown_source("");
        };
        if let Some((_, rows)) = self.named_queries.iter().rfind(|(it, _)| it.eq_ignore_ascii_case(name)) {
            return Source { name: name.to_owned(), rows: rows.clone(), table: None };
        }
        // The database's own catalogue has tables with ordinary names.
        if path.len() > 1 && path[path.len() - 2].is("information_schema pg_catalog sys mysql") {
            return unknown_source(name);
        }
        let table = self.table_named(name);
        self.refer(token, table, role);
        self.tables.push(table);
        Source { name: name.to_owned(), rows: Rc::new(Output::of_table(table)), table: Some(table) }
    }

    /// JPQL's `Order`, or the `o.lines` of a join.
    fn entity(&mut self, path: &[&Token], scope: Scope<'_>) -> Source {
        let value = match path {
            [only] if let Some(name) = only.name() => {
                let class = self.out.link(LinkKind::Entity, name);
                // An entity that is given a name keeps it when its class is renamed.
                let written = self.out.link(LinkKind::Entity, &format!("class {name}"));
                self.refer(only, written, Role::Type);
                self.out.add(Expr::Instance(class))
            }
            _ => self.path(path, scope, Role::Read).map_or(ExprId::UNKNOWN, |it| {
                let element = super::element_of(self.out, it);
                self.out.first_known([element, it])
            }),
        };
        Source { name: String::new(), rows: Rc::new(Output::of_table(value)), table: None }
    }

    fn outputs(&mut self, mut tokens: Tokens<'_>, scope: Scope<'_>, output: &mut Output) {
        tokens.eat_all("distinct all sql_calc_found_rows");
        if tokens.eat("on top") {
            self.expressions(tokens.before(tokens.skipped()), scope);
            tokens = tokens.skipped();
        }
        for item in tokens.items() {
            let (value, alias) = without_alias(item);
            let mut rest = value;
            let path = rest.path();
            let last = path.last().filter(|_| rest.is_empty());
            let column = match last {
                Some(last) if last.name().is_some() => self.path(&path, scope, Role::Read),
                Some(_) if alias.is_none() => {
                    expand_star(&path, scope, output);
                    continue;
                }
                _ => {
                    self.expressions(value, scope);
                    None
                }
            };
            if let Some(token) = alias.or(last.copied())
                && let Some(name) = token.name()
            {
                let span = self.text.locate(token.range.clone());
                let is_alias = alias.is_some();
                output.columns.push(OutputColumn { name: name.to_owned(), span, is_alias, column });
            }
        }
    }

    /// `a = 1, t.b = 2`. A bare name on the left is the first table's, if that has it.
    fn assignments(&mut self, tokens: Tokens<'_>, scope: Scope<'_>) {
        let target = Scope { sources: scope.sources.get(..1).unwrap_or_default(), outer: Some(&scope) };
        for item in tokens.items() {
            let mut value = item;
            let path = value.path();
            if value.eat_lexeme(&Lexeme::Eq) {
                self.path(&path, target, Role::Write);
                self.expressions(value, scope);
            } else {
                self.expressions(item, scope);
            }
        }
    }

    fn insert(&mut self, mut tokens: Tokens<'_>) {
        tokens.eat_all("insert replace or ignore abort fail rollback low_priority delayed into");
        let mut target = self.table(&tokens.path(), Role::Write);
        if tokens.eat("as") {
            let name = tokens.name().and_then(Token::name).unwrap_or_default().to_owned();
            target = Source { name, table: None, ..target };
        }
        let excluded = [Source { name: "excluded".to_owned(), table: None, ..target.clone() }];
        let scope = Scope { sources: std::slice::from_ref(&target), outer: Some(&Scope::of(&excluded)) };
        if !tokens.is_query() {
            tokens.group().into_iter().for_each(|it| self.column_list(it, scope, Role::Write));
        }
        let parts = tokens.cut(|previous, rest| {
            rest.starts_with("set returning")
                || rest.starts_with("on") && rest.skipped().starts_with("conflict duplicate")
                || previous.is("key") && rest.starts_with("update")
        });
        for mut part in parts {
            if part.is_query() {
                self.query(part, None);
            } else if part.eat("set update") {
                self.assignments(part, scope);
            } else if part.eat("values value") {
                self.expressions(part, Scope::default());
            } else if part.eat("on returning") {
                part.eat_all("conflict duplicate key");
                self.expressions(part, scope);
            }
        }
    }

    /// `a, b(10), c DESC`, in which expressions may stand too.
    pub(super) fn column_list(&mut self, tokens: Tokens<'_>, scope: Scope<'_>, role: Role) {
        for mut item in tokens.items() {
            if let Some(name) = item.name() {
                self.path(&[name], scope, role);
            }
            self.expressions(item, scope);
        }
    }
}

fn unknown_source(name: &str) -> Source {
    Source { name: name.to_owned(), rows: Rc::new(Output::of_table(ExprId::UNKNOWN)), table: None }
}

/// Adds what `*` or `t.*` gives. A hole may give anything.
fn expand_star(path: &[&Token], scope: Scope<'_>, output: &mut Output) {
    let sources = match path {
        [star] if star.lexeme == Lexeme::Mul => Some(scope.sources),
        [.., table, star] if star.lexeme == Lexeme::Mul => {
            table.name().and_then(|it| scope.source(it)).map(std::slice::from_ref)
        }
        _ => None,
    };
    output.stars.extend(sources.is_none().then_some(ExprId::UNKNOWN));
    for source in sources.unwrap_or_default() {
        let new = Vec::from_iter(source.rows.columns.iter().filter(|it| output.named(&it.name).is_none()));
        output.columns.extend(new.into_iter().cloned());
        output.stars.extend(&source.rows.stars);
    }
    output.stars.sort_unstable();
    output.stars.dedup();
}

/// Splits `a + b AS c` and `a b`.
fn without_alias(item: Tokens<'_>) -> (Tokens<'_>, Option<&Token>) {
    let [value @ .., previous, last] = item.0 else { return (item, None) };
    let ends_value = match previous.lexeme {
        Lexeme::Word(_) => !previous.is("and or not is like in when then else distinct"),
        Lexeme::RParen | Lexeme::Number(..) | Lexeme::SingleQuotedString(_) | Lexeme::Placeholder(_) => true,
        _ => false,
    };
    if last.name().is_none() || last.is(NO_ALIASES) || !ends_value {
        (item, None)
    } else {
        (Tokens(&item.0[..value.len() + usize::from(!previous.is("as"))]), Some(last))
    }
}
