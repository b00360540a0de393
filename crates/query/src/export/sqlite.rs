//! The graph as a SQLite database.

use std::io::{self, Write};

use crowfly_analysis::{Place, Site, View, canonical};
use crowfly_facts::{Kind, Role};
use crowfly_resolve::{Certainty, FileId, Resolver, Symbol};
use rusqlite::{Connection, params};

use super::{in_order, symbols};

const SCHEMA: &str = "
    PRAGMA journal_mode = OFF;
    PRAGMA synchronous = OFF;
    BEGIN;
    CREATE TABLE symbols (
        id INTEGER PRIMARY KEY, name TEXT NOT NULL, qualified_name TEXT NOT NULL, kind TEXT NOT NULL,
        path TEXT NOT NULL, line INTEGER NOT NULL, column INTEGER NOT NULL, end_line INTEGER NOT NULL
    );
    CREATE TABLE refs (
        name TEXT NOT NULL, role TEXT NOT NULL, resolution TEXT NOT NULL,
        path TEXT NOT NULL, line INTEGER NOT NULL, column INTEGER NOT NULL,
        enclosing INTEGER REFERENCES symbols, target INTEGER REFERENCES symbols
    );
    CREATE TABLE calls (
        caller INTEGER REFERENCES symbols, callee INTEGER NOT NULL REFERENCES symbols, resolution TEXT NOT NULL,
        path TEXT NOT NULL, line INTEGER NOT NULL, column INTEGER NOT NULL
    );
";
const INDEXES: &str = "
    CREATE INDEX symbols_by_name ON symbols (name);
    CREATE INDEX refs_by_target ON refs (target);
    CREATE INDEX calls_by_caller ON calls (caller);
    CREATE INDEX calls_by_callee ON calls (callee);
    COMMIT;
";
/// An unproven call with more candidates than this gets no rows in `calls`.
const MOST_CANDIDATES: usize = 8;

enum Row {
    Symbol {
        symbol: Symbol,
        name: String,
        qualified_name: String,
        kind: Kind,
        site: Site,
        end_line: u32,
    },
    Reference {
        name: String,
        role: Role,
        certainty: Certainty,
        site: Site,
        enclosing: Option<Symbol>,
        targets: Vec<Symbol>,
    },
}

pub(super) fn write(view: &View<'_>, output: &mut dyn Write) -> io::Result<()> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("export.sqlite");
    let fill = || {
        let mut connection = Connection::open(&path)?;
        connection.execute_batch(&format!("PRAGMA foreign_keys = OFF; {SCHEMA}"))?;
        let writer = &mut connection;
        in_order(view, rows, move |rows| rows.iter().try_for_each(|row| insert(view, writer, row)))?;
        connection.execute_batch(INDEXES)
    };
    fill().map_err(io::Error::other)?;
    io::copy(&mut std::fs::File::open(&path)?, output).map(drop)
}

fn rows(view: &View<'_>, resolver: &Resolver<'_>, file: FileId) -> Vec<Row> {
    let identity = |symbol| canonical(view, resolver, symbol);
    let is_listed = |it: &Symbol| view.is_ours(*it) && view.facts(it.file).is_symbol(it.id);
    let references = resolver.resolve_file(file).into_iter().map(|(reference, resolution)| {
        let is_vague =
            resolution.certainty == Certainty::Possible && resolution.targets.len() > MOST_CANDIDATES;
        let mut targets = Vec::new();
        for target in
            resolution.targets.iter().filter(|_| !is_vague).map(|&it| identity(it)).filter(is_listed)
        {
            if !targets.contains(&target) {
                targets.push(target);
            }
        }
        Row::Reference {
            name: view.facts(file)[reference.name].to_owned(),
            role: reference.role,
            certainty: resolution.certainty,
            site: Site { file, offset: reference.offset },
            enclosing: view
                .enclosing(Site { file, offset: reference.offset })
                .map(identity)
                .filter(is_listed),
            targets,
        }
    });
    let symbol = |symbol| Row::Symbol {
        symbol,
        name: view.name(symbol).to_owned(),
        qualified_name: resolver.qualified_name(symbol),
        kind: view.definition(symbol).kind,
        site: view.site_of(symbol),
        end_line: view.lines_of(symbol).last,
    };
    symbols(view, file).map(symbol).chain(references).collect()
}

fn insert(view: &View<'_>, connection: &mut Connection, row: &Row) -> rusqlite::Result<()> {
    let id = |symbol: &Symbol| i64::from(symbol.file.0) << 32 | symbol.id.index() as i64;
    match row {
        Row::Symbol { symbol, name, qualified_name, kind, site, end_line } => {
            let Place { path, line, column } = view.place(*site);
            let values =
                params![id(symbol), name, qualified_name, kind.label(), path, line, column, end_line];
            connection
                .prepare_cached("INSERT INTO symbols VALUES (?, ?, ?, ?, ?, ?, ?, ?)")?
                .execute(values)?;
        }
        Row::Reference { name, role, certainty, site, enclosing, targets } => {
            let Place { path, line, column } = view.place(*site);
            let (resolution, enclosing) = (certainty.label(), enclosing.as_ref().map(id));
            let target = targets.first().filter(|_| certainty.is_proven()).map(id);
            let values = params![name, role.label(), resolution, path, line, column, enclosing, target];
            connection.prepare_cached("INSERT INTO refs VALUES (?, ?, ?, ?, ?, ?, ?, ?)")?.execute(values)?;
            for callee in targets.iter().filter(|_| *role == Role::Call) {
                let values = params![enclosing, id(callee), resolution, path, line, column];
                connection.prepare_cached("INSERT INTO calls VALUES (?, ?, ?, ?, ?, ?)")?.execute(values)?;
            }
        }
    }
    Ok(())
}
