//! From a text to its statements.

use std::rc::Rc;

use crowfly_facts::{Builder, DefId, ExprId, Role};
use memchr::memmem;
use rustc_hash::FxHashMap;

use super::plain::plain;
use super::sources::Output;
use super::text::Text;
use super::tokens::{Token, Tokens, tokenize};

/// The rest of a longer statement is not read.
const MAX_STATEMENT_BYTES: usize = 256 << 10;
/// A file with more `INSERT … VALUES` is a dump, and the rest of them stay text.
const MAX_ROW_STATEMENTS: usize = 2000;
const VERBS: &str = "create alter drop insert replace update delete truncate";
/// The words after which a verb starts no statement: `ON UPDATE`, `OR REPLACE`, `AFTER INSERT`.
const BEFORE_NO_VERB: &str = "on for key do or after before of grant revoke instead";

/// What the names in a query are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vocabulary {
    /// Tables and columns.
    Tables,
    /// JPA's entities and their fields.
    Entities,
}

/// What some queries read and give.
#[derive(Default)]
pub struct Lowered {
    /// The result of the first.
    pub output: Output,
    /// The tables that they name.
    pub tables: Vec<ExprId>,
}

pub(super) struct Lowering<'b> {
    pub(super) out: &'b mut Builder,
    pub(super) text: &'b Text,
    pub(super) vocabulary: Vocabulary,
    /// The common table expressions in sight.
    pub(super) named_queries: Vec<(String, Rc<Output>)>,
    pub(super) tables: Vec<ExprId>,
    /// How many queries are open.
    pub(super) depth: usize,
    /// The tables that the file has created so far, by their names in lower case.
    pub(super) created: FxHashMap<String, DefId>,
    /// A dump names the same columns many times, and each expression is evaluated once.
    pub(super) columns: FxHashMap<(Vec<ExprId>, String), ExprId>,
    links: FxHashMap<String, ExprId>,
}

/// Lowers a file of SQL.
pub(super) fn lower_script(out: &mut Builder, text: &Text) {
    let (mut lowering, mut rows) = (Lowering::new(out, text, Vocabulary::Tables), 0);
    for (start, mut statement) in statements(&lowering.read()) {
        if let Some(head) = before_rows(statement) {
            rows += 1;
            statement = if rows > MAX_ROW_STATEMENTS { continue } else { head };
        }
        split(Tokens(&tokenize(statement, start))).into_iter().for_each(|it| lowering.statement(it));
    }
}

/// Lowers the queries in a mapper or a string. They define nothing.
pub fn lower_queries(out: &mut Builder, text: &Text, vocabulary: Vocabulary) -> Lowered {
    let (mut lowering, mut output) = (Lowering::new(out, text, vocabulary), None);
    for (start, statement) in statements(&plain(text.as_str()).text) {
        for query in split(Tokens(&tokenize(statement, start))).into_iter().filter(|&it| is_query(it)) {
            output.get_or_insert(lowering.query(query, None));
        }
    }
    Lowered { output: output.unwrap_or_default(), tables: lowering.tables }
}

/// The statements of a plain text, each with its start.
fn statements(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut end = 0;
    text.split_inclusive(';').map(move |statement| {
        end += statement.len();
        let statement = statement.trim_ascii_start();
        let kept = &statement[..statement.floor_char_boundary(MAX_STATEMENT_BYTES)];
        (end - statement.len(), kept.trim_end_matches([';', ' ']))
    })
}

/// What comes before the data, if a statement inserts nothing else.
fn before_rows(statement: &str) -> Option<&str> {
    statement.get(..6).filter(|it| it.eq_ignore_ascii_case("insert"))?;
    let lower = statement.to_ascii_lowercase();
    let has = |word| memmem::find(lower.as_bytes(), word).is_some();
    let end = lower.find(" values").filter(|_| !has(b"select ".as_slice()) && !has(b" on "))?;
    Some(&statement[..end])
}

fn is_query(tokens: Tokens<'_>) -> bool {
    tokens.is_query() || tokens.starts_with("insert replace update delete from")
}

/// Cuts where no semicolon does: in SQL Server's batches, and after `BEGIN` or `THEN` in a procedure.
fn split(tokens: Tokens<'_>) -> Vec<Tokens<'_>> {
    let mut head = tokens;
    tokens.cut(|previous, rest| {
        let is_call = { rest.skipped() }.group().is_some();
        let starts = if rest.starts_with("select") {
            !is_query(head) && !head.starts_with("create")
        } else if head.starts_with("alter") && rest.starts_with("alter drop") {
            rest.skipped().starts_with("table")
        } else {
            rest.starts_with(VERBS) && !is_call && !previous.is(BEFORE_NO_VERB)
        };
        let awaits_verb = head.starts_with("with");
        if starts || awaits_verb && rest.starts_with("select") {
            head = rest;
        }
        starts && !awaits_verb
    })
}

impl<'b> Lowering<'b> {
    fn new(out: &'b mut Builder, text: &'b Text, vocabulary: Vocabulary) -> Self {
        let (named_queries, tables, created, columns, links) = Default::default();
        Self { out, text, vocabulary, named_queries, tables, depth: 0, created, columns, links }
    }

    /// Records the comments, and gives the plain text.
    fn read(&mut self) -> String {
        let plain = plain(self.text.as_str());
        plain.comments.into_iter().filter_map(|it| self.text.locate(it)).for_each(|it| self.out.comment(it));
        plain.text
    }

    fn statement(&mut self, tokens: Tokens<'_>) {
        if is_query(tokens) {
            self.query(tokens, None);
        } else {
            self.definition(tokens);
        }
    }

    pub(super) fn table_named(&mut self, name: &str) -> ExprId {
        *self.links.entry(name.to_lowercase()).or_insert_with(|| self.out.table(name))
    }

    pub(super) fn refer(&mut self, token: &Token, lookup: ExprId, role: Role) {
        if let (Some(name), Some(span)) = (token.name(), self.text.locate(token.range.clone()))
            && lookup != ExprId::UNKNOWN
        {
            self.out.refer_if_found(name, span.start, role, lookup);
        }
    }
}
