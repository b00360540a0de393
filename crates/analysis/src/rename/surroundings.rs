//! What the text around an undecided place says of it.

use crowfly_facts::{Role, Shape, Written};

use super::Edit;
use crate::usages::{Context, Likelihood, context_at};
use crate::{Category, Site, View};

/// How much of what stands before a word goes into its shape.
const MOST_BYTES: usize = 60;

/// The word before a dot or its like at the end of a text.
pub(super) fn qualifier(before: &str) -> Option<&str> {
    let head = ["?.", "!.", ".", "->", "::", "#"].iter().find_map(|it| before.strip_suffix(it))?;
    let word = &head[head.trim_end_matches(|it: char| it.is_alphanumeric() || "_$".contains(it)).len()..];
    (!word.is_empty()).then_some(word)
}

/// What stands before a place on its line, and its word.
fn around<'v>(view: &'v View<'_>, Edit { site, span, .. }: &Edit) -> [&'v str; 2] {
    let (source, offset) = (view.source(site.file), site.offset as usize);
    let line = source.line_range(source.line(site.offset));
    let start = source.text.ceil_char_boundary(offset.saturating_sub(MOST_BYTES).max(line.start));
    [source.shown(start..offset), source.shown(offset..span.end as usize)]
}

/// How a place is reached, if that tells it from others in any file: `ping.kind`, `Ping.objects.create(kind=)`.
pub(super) fn reached(view: &View<'_>, edit: &Edit) -> Option<String> {
    let [before, word] = around(view, edit);
    match (qualifier(before), context_at(view, edit.site)) {
        (Some("self" | "this" | "cls"), _) => None,
        (Some(receiver), _) => Some(format!("{receiver}.{word}")),
        (None, Context::Callee(callee)) => Some(format!("{callee}({word}=)")),
        _ => taker_of_literal(view, edit.site).map(|callee| format!("{callee}({{{word}:}})")),
    }
}

/// What is called with the literal whose key is at a site.
fn taker_of_literal<'v>(view: &'v View<'_>, Site { file, offset }: Site) -> Option<&'v str> {
    let facts = view.facts(file);
    let has_key = |argument: &Written| {
        let Shape::Object(entries) = argument.shape else { return false };
        facts[entries].iter().any(|it| it.key.is_some_and(|key| facts[key].span.contains(offset)))
    };
    let later = &facts.calls()[facts.calls().partition_point(|it| it.span.end <= offset)..];
    let call = later
        .iter()
        .find(|it| it.span.start <= offset)
        .filter(|it| facts[it.arguments].iter().any(has_key))?;
    let (head, _) = view.source(file).shown(call.span.range()).split_once('(')?;
    (head.len() <= MOST_BYTES && !head.contains('\n')).then_some(head)
}

pub(super) fn is_called(view: &View<'_>, Site { file, offset }: Site) -> bool {
    view.references_in(file, offset as usize..offset as usize + 1).iter().any(|it| it.role == Role::Call)
}

/// Whether a bare word in a text is most likely there by chance. `kind-simple` is a name of its own. An ordinary
/// word means nothing unless something points at it, or it is all of a string in the product's code.
pub(super) fn is_incidental(view: &View<'_>, Edit { site, span, .. }: &Edit, likelihood: Likelihood) -> bool {
    let text = &view.source(site.file).text;
    let (before, after) = (&text[..span.start as usize], &text[span.end as usize..]);
    let is_hyphenated = before.strip_suffix('-').is_some_and(|it| it.ends_with(char::is_alphabetic))
        || after.strip_prefix('-').is_some_and(|it| it.starts_with(char::is_alphabetic));
    let is_key = before.ends_with(['"', '\'', '_'])
        && after.starts_with(['"', '\'', '_'])
        && view.snapshot.language(site.file).is_some()
        && Category::of_path(view, site.file) == Category::Product;
    let is_ordinary = crowfly_text::parts_of(&text[span.range()]).nth(1).is_none();
    is_hyphenated || likelihood == Likelihood::Open && is_ordinary && !is_key
}

/// The mark that tells a word from others in its file: `property="amount"`, `#{amount}`.
pub(super) fn marked(view: &View<'_>, edit: &Edit) -> Option<String> {
    let [before, word] = around(view, edit);
    if let Some(opening) = ["#{", "${"].into_iter().find(|it| before.ends_with(it)) {
        return Some(format!("{opening}{word}}}"));
    }
    let head = before.strip_suffix(['"', '\''])?.strip_suffix('=')?;
    let attribute =
        &head[head.trim_end_matches(|it: char| it.is_alphanumeric() || "_-:".contains(it)).len()..];
    (!attribute.is_empty()).then(|| format!("{attribute}=\"{word}\""))
}
