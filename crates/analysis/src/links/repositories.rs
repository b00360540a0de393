//! From a repository's method to the table of its entity, where the library writes the SQL.
//!
//! ```text
//! interface Hives extends JpaRepository<Hive, Long> { Hive findByQueen(…); }      findByQueen and hives.save(…)
//! @Table(name = "hive") class Hive                                                go to the table `hive`
//! ```

use crowfly_facts::{Expr, ExprId, KeyKind, Kind, Reference};
use crowfly_resolve::{FileId, Project, Symbol};

use super::{Channel, Inbox, Medium, Message, Receiver};
use crate::family::relations;
use crate::{Analysis, Site, database};

pub(super) const CHANNEL: Channel = Channel { sent_in, inbox };

/// Whether a file's language has repositories that name their entity as a type argument.
fn has_repositories(analysis: &Analysis<'_>, file: FileId) -> bool {
    matches!(analysis.view.snapshot.language(file), Some("java" | "kotlin"))
}

fn sent_in(analysis: &Analysis<'_>, file: FileId) -> Vec<Message> {
    let (view, facts) = (analysis.view, analysis.view.facts(file));
    if !has_repositories(analysis, file) {
        return Vec::new();
    }
    let methods = facts.definitions().map(|(id, _)| Symbol { file, id });
    let declared = methods.filter(|&it| database::declared_access(analysis, it).is_some());
    let declared = declared.filter_map(|it| Some((view.site_of(it), analysis.resolver.owner(it)?)));
    // A call of a declared method leads to the table through that method.
    let inherited = facts.references.iter().filter(|it| {
        database::access(analysis, file, it).is_some() && analysis.proven_target(file, it).is_none()
    });
    let inherited =
        inherited.filter_map(|it| Some((Site { file, offset: it.offset }, repository(analysis, file, it)?)));
    let message = |(site, repository)| {
        let symbol = table(analysis, repository)?;
        let receivers = vec![Receiver { symbol, is_proven: true }];
        Some(Message {
            site,
            medium: Medium::Sql,
            key: view.name(symbol).to_owned(),
            contract: None,
            receivers,
        })
    };
    declared.chain(inherited).filter_map(message).collect()
}

fn inbox(analysis: &Analysis<'_>, table: Symbol) -> Option<Inbox> {
    let view = analysis.view;
    if view.definition(table).kind != Kind::Table {
        return None;
    }
    let holders = |name: &str| view.snapshot.files_that_may_contain(name);
    let mut senders = Vec::new();
    for entity in relations::stored_as(analysis, table) {
        for file in holders(view.name(entity)).into_iter().filter(|&it| has_repositories(analysis, it)) {
            let classes =
                view.symbols_in(file).into_iter().filter(|&it| self::table(analysis, it) == Some(table));
            for name in classes.map(|it| view.name(it)) {
                senders.extend(
                    holders(name).iter().chain(view.snapshot.files_with_key(KeyKind::Inherits, name).iter()),
                );
            }
        }
    }
    (!senders.is_empty()).then_some(Inbox { medium: Medium::Sql, keys: Vec::new(), senders })
}

/// The declared type of what a method is called on.
fn repository(analysis: &Analysis<'_>, file: FileId, call: &Reference) -> Option<Symbol> {
    let (view, facts) = (analysis.view, analysis.view.facts(file));
    let around = || analysis.resolver.owner(view.enclosing(Site { file, offset: call.offset })?);
    match facts[call.expression] {
        Expr::Member { base, .. } if !matches!(facts[base], Expr::This(_) | Expr::Super(_)) => {
            let holder = named(analysis, file, base)?;
            if view.is_ours(holder) {
                named(analysis, holder.file, view.definition(holder).declared?)
            } else {
                around()
            }
        }
        _ => around(),
    }
}

/// The table of the first entity among the type arguments of a class's bases.
fn table(analysis: &Analysis<'_>, class: Symbol) -> Option<Symbol> {
    let facts = analysis.view.facts(class.file);
    let arguments = facts[facts[class.id].bases].iter().flat_map(|&base| match facts[base] {
        Expr::Apply { arguments, .. } => &facts[arguments],
        _ => &[],
    });
    let entities = arguments.filter_map(|it| named(analysis, class.file, it.value));
    entities.filter(|&it| analysis.view.is_ours(it)).find_map(|it| relations::table_of(analysis, it))
}

fn named(analysis: &Analysis<'_>, file: FileId, expression: ExprId) -> Option<Symbol> {
    analysis.resolver.proven_symbols(file, expression).first().copied()
}
