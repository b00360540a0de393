//! Telling JPQL from SQL. The strings that are SQL are left to be read as in any other file.

use crowfly_facts::{Builder, DefId, Expr, FileFacts, Kind, Role, Span};
use crowfly_languages::sql::{Query, Strings, Vocabulary, lower_queries};

use crate::annotations::{Annotations, annotated, name_parameter};
use crate::spelled::called;

const PACKAGES: &[&str] = &["jakarta.persistence", "javax.persistence", "org.springframework.data.jpa"];
const PARAMETER_PACKAGES: &[&str] = &["org.springframework.data.repository"];

pub(super) fn read(strings: Strings<'_>, facts: FileFacts) -> FileFacts {
    if !["persistence", "jpa", "hibernate"].iter().any(|it| facts.has_name(it)) {
        return facts;
    }
    let annotated_queries = annotated(&facts, PACKAGES);
    let stated = Vec::from_iter(
        annotated_queries.iter().flat_map(|(_, it)| stated(it)).chain(stated_by_calls(&facts)),
    );
    let queries =
        Vec::from_iter(strings.queries(&facts).into_iter().map(|it| (facts.enclosing(it.span.start), it)));
    let parameters = annotated(&facts, PARAMETER_PACKAGES);
    let mut out = facts.reopen();
    parameters.iter().for_each(|(id, it)| name_parameter(&mut out, *id, it));
    for (owner, query) in queries {
        let own = stated.iter().find(|it| it.0.contains(query.span.start));
        let guessed =
            if names_a_class(query.text.as_str()) { Vocabulary::Entities } else { Vocabulary::Tables };
        lower_queries(&mut out, &query.text, own.map_or(guessed, |it| it.1));
        let is_declared = |&id: &DefId| out[id].kind == Kind::Method && query.span.end < out[id].offset;
        if let Some(method) = owner.filter(is_declared) {
            named_parameters(&mut out, method, &query);
        }
    }
    out.finish()
}

/// Where annotations hold queries, each with its language.
fn stated(annotations: &Annotations) -> Vec<(Span, Vocabulary)> {
    let all = ["Query", "NamedQuery", "NamedNativeQuery", "NativeQuery"]
        .into_iter()
        .flat_map(|it| annotations.all(it));
    all.map(|it| (it.span, vocabulary(it.name.contains("Native") || it.is("nativeQuery", true)))).collect()
}

fn stated_by_calls(facts: &FileFacts) -> impl Iterator<Item = (Span, Vocabulary)> {
    facts.calls().iter().filter_map(|call| {
        let is_native = match called(facts, call)? {
            "createQuery" | "createSelectionQuery" | "createMutationQuery" => false,
            "createNativeQuery" | "createSQLQuery" => true,
            _ => return None,
        };
        Some((facts[call.arguments].first()?.span, vocabulary(is_native)))
    })
}

fn vocabulary(is_native: bool) -> Vocabulary {
    if is_native { Vocabulary::Tables } else { Vocabulary::Entities }
}

/// Whether what a query reads from is spelled as a class is.
fn names_a_class(query: &str) -> bool {
    let mut words = query.split_ascii_whitespace();
    words.find(|it| it.eq_ignore_ascii_case("from") || it.eq_ignore_ascii_case("update"));
    words.next().is_some_and(|it| it.starts_with(char::is_uppercase) && it.contains(char::is_lowercase))
}

/// Refers to the parameter of `method` that each `:name` of its query stands for.
fn named_parameters(out: &mut Builder, method: DefId, query: &Query) {
    let (text, method) = (query.text.as_str(), out.add(Expr::Definition(method)));
    let call = out.call(method, &[]);
    for (colon, _) in text.match_indices(':').filter(|&(at, _)| !text[..at].ends_with(':')) {
        let word =
            text[colon + 1..].split(|it: char| !it.is_alphanumeric() && it != '_').next().unwrap_or_default();
        if let Some(span) = query.text.locate(colon + 1..colon + 1 + word.len()) {
            let name = out.intern(word);
            let parameter = out.add(Expr::Keyword { call, name });
            out.refer_if_found(word, span.start, Role::Read, parameter);
        }
    }
}
