//! The frameworks and libraries that crowfly knows, one folder each.
//!
//! **This is not a released API.** It is shared by crowfly's own crates and may change in any version.
//!
//! A [`Framework`] has up to three parts: [stubs](Stub) of its types, a step that [extends](extend) a
//! file's facts, and the ways in which it declares [routes]. It sees one file's facts at a time. It
//! never sees text or syntax, and never resolves a name. `docs/frameworks.md` says how to add one.

mod actix;
mod android;
mod angular;
mod aspnet;
mod astro;
mod axios;
mod axum;
mod bull;
mod celery;
mod chi;
mod compose;
mod coroutines;
mod django;
mod dotnet_extensions;
mod dramatiq;
mod drizzle;
mod echo;
mod efcore;
mod expo;
mod express;
mod factory_bot;
mod fastapi;
mod fastify;
mod fetch;
mod flask;
mod fluent_validation;
mod gatsby;
mod gin;
mod gorilla;
mod gorm;
mod guava;
mod hono;
mod jpa;
mod junit;
mod kafka;
mod ktor;
mod laravel;
mod lombok;
mod mapstruct;
mod mediatr;
mod mockito;
mod moq;
mod mvvm_toolkit;
mod mybatis;
mod mybatis_plus;
mod nestjs;
mod net_http;
mod nextjs;
mod node_events;
mod nsubstitute;
mod nuxt;
mod phpunit;
mod preact;
mod prisma;
mod pydantic;
mod pytest;
mod rabbitmq;
mod rails;
mod react;
mod react_email;
mod react_hook_form;
mod react_router;
mod reactor;
mod requests;
mod reqwest;
mod rocket;
mod rspec;
mod spring;
mod spring_data;
mod sqlalchemy;
mod sqlmodel;
mod standard;
mod storybook;
mod sveltekit;
mod tanstack_query;
mod tanstack_table;
mod tauri;
mod trpc;
mod ts_pattern;
mod xunit;
mod zod;
mod zustand;

mod annotations;
mod chains;
pub mod clients;
pub mod conventions;
pub mod events;
pub mod grpc;
mod imports;
mod php;
pub mod routes;
mod sends;
mod spelled;
pub mod stores;
mod templates;

use std::panic::{self, AssertUnwindSafe};

use crowfly_facts::FileFacts;
use crowfly_languages::sql::Strings;
use crowfly_languages::{Refusal, Tier, is_notebook, language_of};

use crate::clients::Client;
use crate::conventions::Convention;
use crate::events::Bus;
use crate::routes::RouteStyle;
use crate::stores::Store;
pub use crate::trpc::procedures as trpc_procedures;

const JVM: &[&str] = &["java", "kotlin"];

/// Every framework. They extend a file's facts in this order.
pub static FRAMEWORKS: &[Framework] = &[
    actix::FRAMEWORK,
    android::FRAMEWORK,
    angular::FRAMEWORK,
    aspnet::FRAMEWORK,
    astro::FRAMEWORK,
    axios::FRAMEWORK,
    axum::FRAMEWORK,
    bull::FRAMEWORK,
    celery::FRAMEWORK,
    chi::FRAMEWORK,
    compose::FRAMEWORK,
    coroutines::FRAMEWORK,
    django::FRAMEWORK,
    dotnet_extensions::FRAMEWORK,
    dramatiq::FRAMEWORK,
    drizzle::FRAMEWORK,
    echo::FRAMEWORK,
    efcore::FRAMEWORK,
    expo::FRAMEWORK,
    express::FRAMEWORK,
    factory_bot::FRAMEWORK,
    fastapi::FRAMEWORK,
    fastify::FRAMEWORK,
    fetch::FRAMEWORK,
    flask::FRAMEWORK,
    fluent_validation::FRAMEWORK,
    gatsby::FRAMEWORK,
    gin::FRAMEWORK,
    gorilla::FRAMEWORK,
    gorm::FRAMEWORK,
    grpc::FRAMEWORK,
    guava::FRAMEWORK,
    hono::FRAMEWORK,
    jpa::FRAMEWORK,
    junit::FRAMEWORK,
    kafka::FRAMEWORK,
    ktor::FRAMEWORK,
    laravel::FRAMEWORK,
    lombok::FRAMEWORK,
    mapstruct::FRAMEWORK,
    mediatr::FRAMEWORK,
    mockito::FRAMEWORK,
    moq::FRAMEWORK,
    mvvm_toolkit::FRAMEWORK,
    mybatis::FRAMEWORK,
    mybatis_plus::FRAMEWORK,
    nestjs::FRAMEWORK,
    net_http::FRAMEWORK,
    nextjs::FRAMEWORK,
    node_events::FRAMEWORK,
    nsubstitute::FRAMEWORK,
    nuxt::FRAMEWORK,
    phpunit::FRAMEWORK,
    preact::FRAMEWORK,
    prisma::FRAMEWORK,
    pydantic::FRAMEWORK,
    pytest::FRAMEWORK,
    rabbitmq::FRAMEWORK,
    rails::FRAMEWORK,
    react::FRAMEWORK,
    react_email::FRAMEWORK,
    react_hook_form::FRAMEWORK,
    react_router::FRAMEWORK,
    reactor::FRAMEWORK,
    requests::FRAMEWORK,
    reqwest::FRAMEWORK,
    rocket::FRAMEWORK,
    rspec::FRAMEWORK,
    spring::FRAMEWORK,
    spring_data::FRAMEWORK,
    sqlalchemy::FRAMEWORK,
    sqlmodel::FRAMEWORK,
    standard::FRAMEWORK,
    storybook::FRAMEWORK,
    sveltekit::FRAMEWORK,
    tanstack_query::FRAMEWORK,
    tanstack_table::FRAMEWORK,
    tauri::FRAMEWORK,
    templates::FRAMEWORK,
    trpc::FRAMEWORK,
    ts_pattern::FRAMEWORK,
    xunit::FRAMEWORK,
    zod::FRAMEWORK,
    zustand::FRAMEWORK,
];

/// The functions that give an instance of the class that they are handed.
pub const INJECTORS: &[&str] = &["inject"];

/// What one framework or library adds to its languages.
pub struct Framework {
    /// The languages, by name, of the files whose facts it extends and whose routes it declares.
    pub languages: &'static [&'static str],
    /// Declarations of the types through which it hands a project its own types back.
    pub stubs: &'static [Stub],
    /// The ways in which it declares routes.
    pub routes: &'static [RouteStyle],
    /// What it reaches without any code naming it.
    pub conventions: &'static [Convention],
    /// The ways in which it carries events and jobs.
    pub buses: &'static [Bus],
    /// The ways in which it sends HTTP requests.
    pub clients: &'static [Client],
    /// The ways in which it goes to the database.
    pub store: Option<Store>,
    /// Gives the facts of the file at a path, with its own added.
    ///
    /// It runs for every file of its languages, so it starts with a cheap test such as
    /// [`FileFacts::has_name`]. It reads all that it needs, and only then [reopens](FileFacts::reopen) the facts.
    extend: fn(path: &str, facts: FileFacts) -> FileFacts,
    /// The same for the strings that hold its own kind of query. Those that it leaves are read as SQL.
    read_queries: fn(strings: Strings<'_>, facts: FileFacts) -> FileFacts,
}

impl Framework {
    const EMPTY: Self = Self {
        languages: &[],
        stubs: &[],
        routes: &[],
        conventions: &[],
        buses: &[],
        clients: &[],
        store: None,
        extend: |_, facts| facts,
        read_queries: |_, facts| facts,
    };
}

/// Some of a library's declarations, in the language of its users. What it leaves out stays opaque.
pub struct Stub {
    /// `<family>/libraries/<file>`, below the root of the preludes. Its extension gives its language.
    /// In TypeScript, the file is named after the module that it stands for.
    pub path: &'static str,
    /// Its source.
    pub text: &'static str,
}

/// The stubs of all frameworks.
pub fn stubs() -> impl Iterator<Item = &'static Stub> {
    FRAMEWORKS.iter().flat_map(|framework| framework.stubs)
}

/// The facts that a language lowered from the file at `path`, with those that frameworks add.
pub fn extend(path: &str, facts: FileFacts) -> Result<FileFacts, Refusal> {
    let Some((_, language)) = language_of(path) else { return Ok(facts) };
    let frameworks = FRAMEWORKS.iter().filter(|it| it.languages.contains(&language.name));
    let run = || frameworks.fold(facts, |facts, framework| (framework.extend)(path, facts));
    panic::catch_unwind(AssertUnwindSafe(run)).map_err(|_| Refusal::Fault)
}

/// The facts of a source file, with the names in the queries that its strings hold.
pub fn read_queries(path: &str, text: &str, facts: FileFacts) -> Result<FileFacts, Refusal> {
    let Some((_, language)) = language_of(path).filter(|it| it.1.tier == Tier::Typed && !is_notebook(path))
    else {
        return Ok(facts);
    };
    let (strings, frameworks) = (Strings::new(path, text), FRAMEWORKS.iter());
    let frameworks = frameworks.filter(|it| it.languages.contains(&language.name));
    let run = || strings.lower(frameworks.fold(facts, |facts, it| (it.read_queries)(strings, facts)));
    panic::catch_unwind(AssertUnwindSafe(run)).map_err(|_| Refusal::Fault)
}

#[cfg(test)]
mod tests {
    use crowfly_languages::{FAMILIES, language_of};

    #[test]
    fn stubs_parse() {
        for stub in super::stubs() {
            let (family, _) = language_of(stub.path).unwrap();
            assert_eq!(FAMILIES[family].facts(stub.path, stub.text).unwrap().problems, [], "{}", stub.path);
        }
    }

    #[test]
    fn languages_are_named_as_they_name_themselves() {
        let known = Vec::from_iter(FAMILIES.iter().flat_map(|it| it.languages).map(|it| it.name));
        for name in super::FRAMEWORKS.iter().flat_map(|it| it.languages) {
            assert!(known.contains(name), "{name} is not among {known:?}");
        }
    }

    #[test]
    fn buses_name_known_languages_and_agree_on_their_keys() {
        let languages = FAMILIES.iter().flat_map(|it| it.languages).map(|it| it.name);
        let known = Vec::from_iter(languages.chain(crowfly_languages::FORMATS.iter().map(|it| it.name)));
        for bus in super::events::buses() {
            assert!(bus.languages.iter().all(|it| known.contains(it)), "{}", bus.name);
            let peers = super::events::buses().filter(|it| it.name == bus.name);
            let keys = peers.flat_map(|it| {
                let relayed = it.relays.iter().flat_map(|it| [it.from, it.to]);
                it.sends.iter().map(|it| it.key).chain(it.receives.iter().map(|it| it.key)).chain(relayed)
            });
            assert!(Vec::from_iter(keys).windows(2).all(|it| it[0].len() == it[1].len()), "{}", bus.name);
        }
    }

    #[test]
    fn clients_and_stores_have_a_language() {
        let mut all = super::FRAMEWORKS.iter().filter(|it| !it.clients.is_empty() || it.store.is_some());
        assert!(all.all(|it| !it.languages.is_empty()));
    }

    #[test]
    fn no_two_stubs_have_one_path() {
        let mut paths = Vec::from_iter(super::stubs().map(|it| it.path));
        paths.sort_unstable();
        assert_eq!(paths.windows(2).find(|pair| pair[0] == pair[1]), None);
    }
}
