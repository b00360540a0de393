//! The uses of a `.proto` file's symbols that no lookup finds, as the generated code is absent or untyped.

use crowfly_facts::{Expr, Kind, Reference, Role};
use crowfly_frameworks::grpc::ACCESSORS;
use crowfly_resolve::{Certainty, FileId, Symbol};
use heck::ToUpperCamelCase;
use rustc_hash::FxHashSet;

use super::services::spellings;
use super::{clients, generated, is_schema};
use crate::usages::{Estimate, Usages, Use, has_whole_word};
use crate::{Analysis, Site, Verdict};

/// Adds them to the usages of some subjects, and drops the uses within generated code.
pub(crate) fn add(analysis: &Analysis<'_>, subjects: &[Symbol], usages: &mut Usages) {
    let declared = || subjects.iter().enumerate().filter(|it| is_schema(analysis.view, it.1.file));
    if declared().next().is_none() {
        return;
    }
    let is_written = |site: Site| generated::sources_of(analysis, site.file).is_none();
    usages.related.retain(|it| is_written(it.site));
    usages.possible.retain(|it| is_written(it.site));
    let mut added = FxHashSet::default();
    for (position, &subject) in declared() {
        let is_rpc = analysis.view.definition(subject).kind == Kind::Method;
        let mut found = if is_rpc { calls(analysis, subject) } else { unresolved(analysis, subject) };
        found.retain(|it| analysis.includes(it.site.file) && added.insert(it.site));
        let sites = FxHashSet::from_iter(found.iter().map(|it| it.site));
        usages.possible.retain(|it| !sites.contains(&it.site));
        usages.related.retain(|it| !sites.contains(&it.site));
        let (exact, possible): (Vec<Use>, Vec<Use>) =
            found.into_iter().partition(|it| it.verdict == Verdict::Exact);
        usages.exact[position].extend(exact);
        usages.possible.extend(possible);
    }
    usages.others.retain(|it| !added.contains(&it.site));
}

fn calls(analysis: &Analysis<'_>, rpc: Symbol) -> Vec<Use> {
    let files = clients::files_calling(analysis, rpc).into_iter();
    let calls = files.flat_map(|it| clients::calls_in(analysis, it)).filter(|it| it.rpc == rpc);
    let verdict = |is_proven| if is_proven { Verdict::Exact } else { Verdict::Possible };
    calls.map(|it| Use { verdict: verdict(it.meant.is_proven), ..Use::exact(it.site, Role::Call) }).collect()
}

/// The names that are spelled as a generator would spell the symbol, and lead to nothing of the workspace, in
/// the files that work with its message.
fn unresolved(analysis: &Analysis<'_>, symbol: Symbol) -> Vec<Use> {
    let (view, words) = (analysis.view, words(analysis, symbol));
    let mut files = view.files_with_any(&words);
    let signs = signs(analysis, symbol);
    let is_near = |file| signs.iter().any(|it| has_whole_word(&view.source(file).text, it));
    files.retain(|&it| {
        view.snapshot.language(it).is_some() && is_near(it) && generated::sources_of(analysis, it).is_none()
    });
    let is_field = view.definition(symbol).kind == Kind::Field;
    let in_file = |file: FileId| {
        let (facts, words) = (view.facts(file), &words);
        let is_spelled = move |it: &&Reference| {
            words.contains(&facts[it.name])
                && !(is_field && matches!(facts[it.expression], Expr::Name { .. }))
        };
        let is_open = move |it: &&Reference| {
            let resolution = analysis.resolver.resolve(file, it);
            // Generated code whose source is not known may be this symbol's.
            let is_stray = |&it: &Symbol| {
                generated::sources_of(analysis, it.file).is_some()
                    && generated::source(analysis, it).is_none()
            };
            !facts.may_be_text(it)
                && (resolution.certainty == Certainty::Possible || resolution.targets.iter().all(is_stray))
        };
        facts.references.iter().filter(is_spelled).filter(is_open).map(move |it| Use {
            site: Site { file, offset: it.offset },
            role: it.role,
            verdict: Verdict::Possible,
            estimate: Estimate::Open,
        })
    };
    files.into_iter().flat_map(in_file).collect()
}

fn words(analysis: &Analysis<'_>, symbol: Symbol) -> FxHashSet<String> {
    let name = analysis.view.name(symbol);
    let (upper, mut words) = (name.to_upper_camel_case(), FxHashSet::from_iter([name.to_owned()]));
    match analysis.view.definition(symbol).kind {
        Kind::Field => {
            for accessor in ACCESSORS.iter().map(|it| it.replace("{}", &upper)) {
                let (first, rest) = accessor.split_at(accessor.ceil_char_boundary(1));
                words.extend([first.to_lowercase() + rest, accessor.clone()]);
            }
        }
        Kind::Variant => words.extend([upper]),
        _ => {}
    }
    words
}

/// The words by which a file shows that it may hold the symbol's message: its name, that of the module that
/// Python generates, or that of an `rpc` of its file.
fn signs(analysis: &Analysis<'_>, symbol: Symbol) -> Vec<String> {
    let (view, facts) = (analysis.view, analysis.view.facts(symbol.file));
    let owner = facts.member_of(symbol.id).unwrap_or(symbol.id);
    let stem = view.path(symbol.file).rsplit('/').next().unwrap_or_default().trim_end_matches(".proto");
    let mut signs = vec![facts[facts[owner].name].to_owned(), format!("{stem}_pb2")];
    let rpcs = facts.definitions().filter(|it| it.1.kind == Kind::Method);
    signs.extend(rpcs.flat_map(|it| spellings(&facts[it.1.name])));
    signs
}
