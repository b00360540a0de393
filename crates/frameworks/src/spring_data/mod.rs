//! Spring Data: repositories and pages, and the properties that their methods and sorts name.
//!
//! The stub of `Repository<T, Id>` has a member `$entity` of type `T`. All lookups start there, so they find
//! something only in a real repository, through whatever bases of its own the project has.

mod derived;

use crowfly_facts::{CallSite, DefId, Expr, ExprId, FileFacts, Flags, Kind, Namespaces, Role};

use crate::annotations::{Annotations, Word, is_from, name_of};
use crate::spelled::{members, method_call};
use crate::stores::Store;
use crate::{Framework, JVM, Stub};

pub(crate) const FRAMEWORK: Framework = Framework {
    languages: JVM,
    stubs: &[
        Stub { path: "java/libraries/spring-domain.java", text: include_str!("spring-domain.java") },
        Stub { path: "java/libraries/spring-jpa.java", text: include_str!("spring-jpa.java") },
        Stub { path: "java/libraries/spring-jpa-domain.java", text: include_str!("spring-jpa-domain.java") },
        Stub { path: "java/libraries/spring-mongo.java", text: include_str!("spring-mongo.java") },
        Stub { path: "java/libraries/spring-repository.java", text: include_str!("spring-repository.java") },
    ],
    extend,
    store: Some(Store {
        libraries: &[
            "org.springframework.data.repository",
            "org.springframework.data.jpa",
            "org.springframework.data.mongodb",
        ],
        writes: "save* delete* remove* insert",
        reads: "find* get* read* query* search* count* exists*",
    }),
    ..Framework::EMPTY
};

const PACKAGES: &[&str] = &["org.springframework.data"];
const ENTITY: &str = "$entity";

fn extend(_path: &str, facts: FileFacts) -> FileFacts {
    let methods =
        Vec::from_iter(repository_methods(&facts).map(|it| (it, Annotations::of(&facts, it.1, PACKAGES))));
    let sorts = if facts.has_name("Sort") { sorts(&facts) } else { Vec::new() };
    if methods.is_empty() && sorts.is_empty() {
        return facts;
    }
    let mut out = facts.reopen();
    for ((repository, method), annotations) in methods {
        let repository = out.add(Expr::This(repository));
        let entity = out.member(repository, ENTITY, Namespaces::VALUE);
        if annotations.find(&["Query", "NativeQuery", "Procedure", "Aggregation"]).is_none() {
            derived::lower(&mut out, method, entity);
        }
        for path in annotations.all("EntityGraph").flat_map(|it| it.strings("attributePaths")) {
            path.refer_to_path(&mut out, Role::Read, entity);
        }
    }
    for (repository, path) in sorts {
        let entity = out.member(repository, ENTITY, Namespaces::VALUE);
        path.refer_to_path(&mut out, Role::Read, entity);
    }
    out.finish()
}

/// The methods without a body that may be derived queries, each after its interface.
fn repository_methods(facts: &FileFacts) -> impl Iterator<Item = (DefId, DefId)> {
    let interfaces = facts.definitions().filter(|(_, it)| it.kind == Kind::Interface && !it.bases.is_empty());
    interfaces.flat_map(move |(id, _)| {
        let methods = members(facts, id).iter().filter(move |&&it| {
            facts[it].flags.contains(Flags::ABSTRACT) && derived::has_verb(name_of(facts, it))
        });
        methods.map(move |&method| (id, method))
    })
}

/// The strings of each `Sort` that is made among a call's arguments, each after that call's receiver.
fn sorts(facts: &FileFacts) -> Vec<(ExprId, Word)> {
    let is_sort = |call: &&CallSite| {
        method_call(facts, call).is_some_and(|(base, name)| {
            ["by", "asc", "desc", "of"].contains(&name) && is_from(facts, base, PACKAGES)
        })
    };
    let mut found = Vec::new();
    for call in facts.calls() {
        let Some((receiver, _)) = method_call(facts, call).filter(|it| derived::has_verb(it.1)) else {
            continue;
        };
        let inner = facts[call.arguments].iter().flat_map(|it| facts.calls_in(it.span)).filter(is_sort);
        let strings = inner.flat_map(|it| &facts[it.arguments]).filter_map(|it| Word::of(facts, it));
        found.extend(strings.map(|it| (receiver, it)));
    }
    found
}
