//! Prisma's client. The schema itself is a format of `crowfly-languages`.
//!
//! Types lead most uses to the schema. This adds those that no value spells: the keys in the type argument of
//! `Prisma.TreeGetPayload<{ include: { grove: true } }>`, and the strings in `by` and `distinct`.

use crowfly_facts::{Builder, CallSite, DefId, Expr, ExprId, FileFacts, Kind, Namespaces, Role, Shape};

use crate::spelled::{Spelled, called, spelled_strings};
use crate::stores::Store;
use crate::{Framework, Stub};

pub(crate) const FRAMEWORK: Framework = Framework {
    languages: &["typescript", "javascript", "vue", "svelte", "astro"],
    stubs: &[Stub { path: "typescript/libraries/.prisma/client.d.ts", text: include_str!("client.d.ts") }],
    extend,
    store: Some(Store {
        libraries: &["@prisma/client"],
        writes: "create* update* upsert delete* $executeRaw*",
        reads: "find* count aggregate groupBy $queryRaw*",
    }),
    ..Framework::EMPTY
};

const PAYLOAD: &str = "GetPayload";
/// The operations that take the names of fields, and the keys under which they do.
const OPERATIONS: [&str; 4] = ["groupBy", "findMany", "findFirst", "findFirstOrThrow"];
const NAME_LISTS: [&str; 2] = ["by", "distinct"];
/// The options of an operation in which a field is only read.
const READING: [&str; 5] = ["where", "select", "include", "orderBy", "having"];
/// The stub's member of an operation's argument that has the model's fields. No other type has it.
const FIELDS: &str = "__fields";

fn extend(_path: &str, facts: FileFacts) -> FileFacts {
    let payloads = if facts.has_name("Prisma") { payloads(&facts) } else { Vec::new() };
    let names: Vec<_> = facts.calls().iter().flat_map(|call| named_fields(&facts, call)).collect();
    let reads = if facts.has_name("where") { read_keys(&facts) } else { Vec::new() };
    if payloads.is_empty() && names.is_empty() && reads.is_empty() {
        return facts;
    }
    let mut builder = facts.reopen();
    reads.into_iter().for_each(|it| builder.references_mut()[it].role = Role::Read);
    for Payload { namespace, model, keys } in payloads {
        let arguments = builder.member(namespace, &format!("{model}DefaultArgs"), Namespaces::TYPE);
        let arguments = builder.add(Expr::Instance(arguments));
        refer_to_keys(&mut builder, arguments, &keys);
    }
    for (call, Spelled { text: name, offset }) in names {
        let argument = builder.add(Expr::ArgumentType { call, index: 0 });
        let fields = builder.member(argument, FIELDS, Namespaces::VALUE);
        let field = builder.member(fields, &name, Namespaces::VALUE);
        builder.refer_if_found(&name, offset, Role::Read, field);
    }
    builder.finish()
}

/// The positions among the references of the keys that filter, select or sort. Any other key of a literal is a write.
fn read_keys(facts: &FileFacts) -> Vec<usize> {
    let options = facts
        .definitions()
        .map(|(_, it)| it)
        .filter(|it| it.kind == Kind::Field && READING.contains(&&facts[it.name]));
    let keys = options.flat_map(|option| {
        let first = facts.references.partition_point(|it| it.offset <= option.offset);
        (first..facts.references.len()).take_while(move |&it| facts.references[it].offset < option.span.end)
    });
    keys.filter(|&it| matches!(facts[facts.references[it].expression], Expr::Key { .. })).collect()
}

/// One `GetPayload` whose argument is a type literal.
struct Payload {
    namespace: ExprId,
    model: String,
    /// The keys at any depth, each after the one that it lies in, with the position of that.
    keys: Vec<(DefId, Option<usize>)>,
}

fn payloads(facts: &FileFacts) -> Vec<Payload> {
    let payload = |expression: &Expr| {
        let Expr::Apply { base, arguments } = *expression else { return None };
        let Expr::Member { base: namespace, name, .. } = facts[base] else { return None };
        let model = facts[name].strip_suffix(PAYLOAD)?.to_owned();
        Some(Payload { namespace, model, keys: keys_in(facts, facts[arguments].first()?.value) })
    };
    facts.expressions().filter_map(|(_, it)| payload(it)).collect()
}

fn keys_in(facts: &FileFacts, literal: ExprId) -> Vec<(DefId, Option<usize>)> {
    let (mut keys, mut pending) = (Vec::new(), vec![(literal, None)]);
    while let Some((literal, outer)) = pending.pop() {
        let Expr::Definition(id) = facts[literal] else { continue };
        let Some(members) = facts[id].members.filter(|_| facts[id].kind == Kind::Object) else { continue };
        for &key in facts.definitions_in(members).iter().filter(|&&it| facts.is_symbol(it)) {
            pending.extend(facts[key].declared.map(|it| (it, Some(keys.len()))));
            keys.push((key, outer));
        }
    }
    keys
}

fn refer_to_keys(builder: &mut Builder, arguments: ExprId, keys: &[(DefId, Option<usize>)]) {
    let mut lookups: Vec<ExprId> = Vec::new();
    for &(key, outer) in keys {
        let (name, offset) = (builder.facts()[builder[key].name].to_owned(), builder[key].offset);
        let lookup = builder.member(outer.map_or(arguments, |it| lookups[it]), &name, Namespaces::VALUE);
        builder.refer_if_found(&name, offset, Role::Type, lookup);
        lookups.push(lookup);
    }
}

/// The strings of a call that may name fields, each with the call.
fn named_fields(facts: &FileFacts, call: &CallSite) -> Vec<(ExprId, Spelled)> {
    let Some(Shape::Object(entries)) = facts[call.arguments].first().map(|it| it.shape) else {
        return Vec::new();
    };
    if !called(facts, call).is_some_and(|it| OPERATIONS.contains(&it)) {
        return Vec::new();
    }
    let lists = NAME_LISTS.iter().filter_map(|key| facts.keyed(entries, key));
    lists.flat_map(|it| spelled_strings(facts, it)).map(|it| (call.expression, it)).collect()
}
