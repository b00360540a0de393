//! tRPC: from a client's `trpc.hive.get.useQuery(…)`, or a caller's `caller.hive.get(…)`, to the resolver.
//!
//! The stubs make `get` the key in the router, so the link follows that key's value to the function.

use crowfly_facts::{CallSite, Expr, ExprId, FileFacts, Kind, Reference};
use crowfly_frameworks::trpc_procedures::{CALLS, DECLARATIONS, MARKER};
use crowfly_resolve::{FileId, Project, Symbol};

use super::{Channel, Inbox, Medium, Message, Receiver};
use crate::constants::Value;
use crate::{Analysis, Site, origins, trail};

pub(super) const CHANNEL: Channel = Channel { sent_in, inbox };

struct IsUsed(bool);

fn is_used(analysis: &Analysis<'_>) -> bool {
    analysis.memo(|| IsUsed(!analysis.view.snapshot.files_that_may_contain(MARKER).is_empty())).0
}

fn is_script(analysis: &Analysis<'_>, file: FileId) -> bool {
    analysis.view.snapshot.rules(file).is_some_and(|it| it.dialect().family == "typescript")
}

fn sent_in(analysis: &Analysis<'_>, file: FileId) -> Vec<Message> {
    if !is_script(analysis, file) || !is_used(analysis) {
        return Vec::new();
    }
    let calls = trail::calls_of(analysis.view.facts(file), |_| true);
    calls.filter_map(|(reference, _)| message(analysis, file, reference)).collect()
}

fn message(analysis: &Analysis<'_>, file: FileId, reference: &Reference) -> Option<Message> {
    let (view, facts) = (analysis.view, analysis.view.facts(file));
    let receiver = trail::receiver_of(facts, reference.expression)?;
    let is_method = CALLS.contains(&&facts[reference.name]);
    let paths = [is_method.then_some(receiver), Some(reference.expression)];
    paths.into_iter().flatten().find_map(|path| {
        let key = *analysis.resolver.proven_symbols(file, path).first()?;
        if !view.is_ours(key) || view.definition(key).kind != Kind::Field {
            return None;
        }
        let steps = trail::until(analysis, file, path, |it| it.call.is_some());
        let made = steps.iter().find(|it| it.call.is_some() && DECLARATIONS.contains(&it.name))?;
        let symbol = resolver(analysis, made.file, made.expression, made.call?)?;
        Some(Message {
            site: Site { file, offset: reference.offset },
            medium: Medium::Rpc,
            key: spelled_path(facts, path),
            contract: Some(key),
            receivers: vec![Receiver { symbol, is_proven: true }],
        })
    })
}

/// The function that a call makes a procedure of.
fn resolver(analysis: &Analysis<'_>, file: FileId, callee: ExprId, call: &CallSite) -> Option<Symbol> {
    let written = analysis.view.facts(file)[call.arguments].first()?;
    let is_stubs = |it: &Symbol| analysis.view.path(it.file).contains("@trpc/server");
    let is_trpcs = analysis.resolver.proven_symbols(file, callee).iter().any(is_stubs)
        || origins::of(analysis, file, callee).is_from(&["@trpc/server"]);
    trail::function(analysis, Value { file, written }).filter(|_| is_trpcs)
}

/// The members after the client: `hive.get`.
fn spelled_path(facts: &FileFacts, mut path: ExprId) -> String {
    let mut names = Vec::new();
    while let Some(base) = trail::receiver_of(facts, path) {
        names.extend(facts.last_name(path).map(|it| &facts[it]));
        path = base;
    }
    names.reverse();
    names.join(".")
}

fn inbox(analysis: &Analysis<'_>, function: Symbol) -> Option<Inbox> {
    let view = analysis.view;
    if !is_script(analysis, function.file) || !view.is_callable(function) || !is_used(analysis) {
        return None;
    }
    let mut files = vec![function.file];
    if !view.name(function).is_empty() {
        files.extend(view.snapshot.files_that_may_contain(view.name(function)));
    }
    let mut keys = Vec::from_iter(files.into_iter().flat_map(|it| procedures_of(analysis, it, function)));
    keys.sort_unstable();
    keys.dedup();
    let senders = keys.iter().flat_map(|&it| view.snapshot.files_that_may_contain(view.name(it))).collect();
    let keys = Vec::from_iter(keys.into_iter().map(|it| analysis.resolver.display_name(it)));
    (!keys.is_empty()).then_some(Inbox { medium: Medium::Rpc, keys, senders })
}

/// The keys that routers give the procedures which a file makes of a function.
fn procedures_of(analysis: &Analysis<'_>, file: FileId, function: Symbol) -> Vec<Symbol> {
    let (view, facts) = (analysis.view, analysis.view.facts(file));
    let may_be_it = |call: &CallSite| {
        facts[call.arguments].first().is_some_and(|it| {
            file == function.file && it.span.end == view.definition(function).span.end
                || facts
                    .references_in(it.span)
                    .last()
                    .is_some_and(|it| &facts[it.name] == view.name(function))
        })
    };
    let mut found = Vec::new();
    for (reference, call) in trail::calls_of(facts, |it| DECLARATIONS.contains(&it)) {
        if may_be_it(call) && resolver(analysis, file, reference.expression, call) == Some(function) {
            let holders = facts.definitions().filter(|it| it.1.value == Some(call.expression));
            found.extend(holders.flat_map(|(id, _)| keys_for(analysis, Symbol { file, id })));
        }
    }
    found
}

/// The keys whose value is a variable. A key, or a variable that none holds, stands for itself.
fn keys_for(analysis: &Analysis<'_>, holder: Symbol) -> Vec<Symbol> {
    let (view, mut keys) = (analysis.view, Vec::new());
    if view.definition(holder).kind != Kind::Field {
        for file in analysis.spellings(holder).iter().flat_map(|it| view.snapshot.files_that_may_contain(it))
        {
            let facts = view.facts(file);
            let holds_it = |value: ExprId| {
                matches!(facts[value], Expr::Name { .. } | Expr::Member { .. } | Expr::Flow { .. })
                    && analysis.resolver.proven_symbols(file, value).contains(&holder)
            };
            let fields = facts
                .definitions()
                .filter(|(_, it)| it.kind == Kind::Field && it.value.is_some_and(holds_it));
            keys.extend(fields.map(|(id, _)| Symbol { file, id }));
        }
    }
    if keys.is_empty() { vec![holder] } else { keys }
}
