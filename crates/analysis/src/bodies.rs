//! Which code is whose. A mapper's statement is the body of a method in another file, and a function
//! without a name is code of its own only where something sends to it.

use std::cell::RefCell;
use std::rc::Rc;

use crowfly_facts::{DefId, Flags, Kind, Span};
use crowfly_languages::Layer;
use crowfly_resolve::{FileId, Symbol};
use rustc_hash::FxHashMap;

use crate::{Analysis, Site, links};

/// A piece of the code that a symbol runs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Body {
    pub(crate) file: FileId,
    pub(crate) span: Span,
    /// What comes before this is annotations.
    pub(crate) start: u32,
}

/// The declarations of a symbol in the tree, and its statements in mappers.
pub(crate) fn of(analysis: &Analysis<'_>, symbol: Symbol) -> Vec<Body> {
    let view = analysis.view;
    let places = analysis.resolver.places(symbol).into_iter().filter(|&it| view.is_ours(it));
    let declared = |it: Symbol| Body {
        file: it.file,
        span: view.definition(it).span,
        start: view.definition(it).offset,
    };
    let mut bodies = Vec::from_iter(places.map(declared));
    if view.definition(symbol).flags.contains(Flags::ABSTRACT) {
        for file in view.snapshot.files_that_may_contain(view.name(symbol)) {
            let own = statements(analysis, file).into_iter().filter(|it| it.0 == symbol);
            bodies.extend(own.map(|(_, span)| Body { file, span, start: span.start }));
        }
    }
    bodies
}

/// The methods that a file has statements for, each with its statement. A statement is an unnamed function
/// whose value is its method.
pub(crate) fn statements(analysis: &Analysis<'_>, file: FileId) -> Vec<(Symbol, Span)> {
    if analysis.view.snapshot.format(file).is_none_or(|it| it.layer != Layer::Mapper) {
        return Vec::new();
    }
    let all = analysis.view.facts(file).definitions().map(|(_, it)| it);
    let statements = all.filter(|it| it.kind == Kind::Function && it.flags.contains(Flags::UNSPELLED));
    let methods = statements
        .filter_map(|it| Some((*analysis.resolver.proven_symbols(file, it.value?).first()?, it.span)));
    methods.collect()
}

/// The symbol whose code holds a site, which in a statement is its method.
pub(crate) fn user(analysis: &Analysis<'_>, site: Site) -> Option<Symbol> {
    let statement =
        || statements(analysis, site.file).into_iter().find(|(_, span)| span.contains(site.offset));
    analysis.view.enclosing(site).or_else(|| Some(statement()?.0))
}

/// The same, or the [inline receiver](inline_receiver) that holds it, by its canonical place. None for code at the top
/// level of a file.
pub fn caller(analysis: &Analysis<'_>, site: Site) -> Option<Symbol> {
    inline_receiver(analysis, site).or_else(|| Some(analysis.canonical(user(analysis, site)?)))
}

/// The innermost function without a name that holds a site and receives messages, as an inline handler does.
pub(crate) fn inline_receiver(analysis: &Analysis<'_>, site: Site) -> Option<Symbol> {
    let (facts, known) = (analysis.view.facts(site.file), analysis.memo(Unnamed::default));
    let of_file = || {
        let all = facts
            .definitions()
            .filter(|(_, it)| it.kind.is_function() && it.flags.contains(Flags::UNSPELLED));
        all.map(|(id, it)| (it.span, id)).collect()
    };
    let unnamed = Rc::clone(known.0.borrow_mut().entry(site.file).or_insert_with(of_file));
    let around = unnamed.iter().filter(|(span, _)| span.contains(site.offset));
    let receivers = around
        .map(|&(_, id)| Symbol { file: site.file, id })
        .filter(|&it| !links::inboxes(analysis, it).is_empty());
    receivers.max_by_key(|it| facts[it.id].span.start)
}

/// The functions without a name in each file. A large file is asked about once for each of its uses.
#[derive(Default)]
struct Unnamed(RefCell<FxHashMap<FileId, Rc<[Function]>>>);

type Function = (Span, DefId);
