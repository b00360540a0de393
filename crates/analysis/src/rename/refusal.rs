//! Why a rename is not made, and the reasons that lie in the subjects themselves.

use crowfly_facts::{Expr, Flags, Form, Kind, Reference, Role};
use crowfly_index::RewriteError;
use crowfly_resolve::{Certainty, FileId, Project, Symbol};

use super::subjects::{Bond, Subject, Subjects};
use super::tokens::Token;
use super::{naming, properties};
use crate::calls::{ImplicitCaller, implicit_caller};
use crate::family::Tie;
use crate::usages::Usages;
use crate::usages::is_dispatched;
use crate::{Analysis, CutShort, Site, protobuf};

/// Why a rename is not made.
#[derive(Debug)]
pub enum Refusal {
    /// No use in the symbol's language is ever proven.
    Untyped(Symbol),
    /// This symbol of a `.proto` file gives a subject its name, or is one.
    Protobuf(Symbol),
    /// No token spells the symbol's name.
    Nameless(Symbol),
    /// A constructor is named by its type or its language.
    Constructor(Symbol),
    /// A module is named by its file.
    Module(Symbol),
    /// The new name is the old one.
    SameName,
    /// The new name is none in the symbol's language.
    NoIdentifier(Symbol),
    /// The symbol's language reserves the new name.
    Keyword(Symbol),
    /// The language or its standard library looks for the symbol under its name.
    FixedName(Symbol),
    /// The language calls a subject here without naming it.
    UnspelledUse(Site),
    /// It overrides, fills or embeds something of a library's.
    Library(Symbol),
    /// In this file a library's type is given for the subject's interface, and so has a method of that name.
    LibraryImplements(FileId),
    /// This use means a library's member too.
    SharedWithLibrary(Site),
    /// The new name would hide the symbol from this use in another package.
    Unexported(Site),
    /// This definition has the new name already.
    Collision(Symbol),
    /// Under the new name the symbol would override another, or be overridden.
    Overriding(Symbol),
    /// This use would lead to something else afterwards.
    Capture(Site),
    /// This use would no longer be proven afterwards.
    Lost(Site),
    /// This file would no longer parse.
    Unparsable(FileId),
    /// Some of the family or its uses may not have been found.
    CutShort(CutShort),
    /// A file cannot take its edits.
    Rewrite(RewriteError),
}

/// Refuses if something that is not ours to edit depends on the name of a subject.
pub(super) fn admit(analysis: &Analysis<'_>, subjects: &Subjects, usages: &Usages) -> Result<(), Refusal> {
    let view = analysis.view;
    for (subject, uses) in subjects.all.iter().zip(&usages.exact) {
        let &Subject { symbol, ref old, ref new, .. } = subject;
        if let Some(declared) = protobuf::naming(analysis, symbol) {
            return Err(Refusal::Protobuf(declared));
        }
        let naming = naming(view, symbol.file).ok_or(Refusal::Untyped(symbol))?;
        if view.definition(symbol).kind == Kind::Constructor {
            continue;
        }
        if is_fixed(analysis, symbol) {
            return Err(Refusal::FixedName(symbol));
        }
        if is_a_librarys(analysis, symbol) {
            return Err(Refusal::Library(symbol));
        }
        properties::admit(analysis, subject, uses.iter().map(|it| it.site))?;
        let is_class = view.definition(symbol).kind.is_class();
        let is_unspelled = |site: Site| {
            let references = view.references_in(site.file, site.offset as usize..site.offset as usize + 1);
            let mut named = references.iter().filter(|it| view.facts(site.file)[it.name] == **old).peekable();
            // Ruby's bare `super` calls what its own method is named, which is renamed too. A type keeps its constructors.
            let follows =
                |it: &Reference| !is_dispatched(view.facts(site.file), it) || is_class && it.call.is_some();
            named.peek().is_some() && named.all(|it| it.form == Form::Implicit && !follows(it))
        };
        // What is named after a field is found through that.
        if subject.bond != Bond::Family(Tie::Query)
            && let Some(unspelled) = uses.iter().find(|it| is_unspelled(it.site))
        {
            return Err(Refusal::UnspelledUse(unspelled.site));
        }
        let is_shared = |site| Token::at(analysis, site).references.iter().any(|(_, it)| it.is_also_external);
        if let Some(shared) = uses.iter().find(|it| is_shared(it.site)) {
            return Err(Refusal::SharedWithLibrary(shared.site));
        }
        let folder = |file: FileId| view.path(file).rsplit_once('/').map_or("", |(folder, _)| folder);
        let package = |file: FileId| view.facts(file).package.map(|it| &view.facts(file)[it]);
        let is_outside = |file| folder(file) != folder(symbol.file) || package(file) != package(symbol.file);
        if (naming.is_exported)(old)
            && !(naming.is_exported)(new)
            && let Some(outside) = (uses.iter().map(|it| it.site))
                .chain(subjects.all.iter().map(|it| view.site_of(it.symbol)))
                .find(|it| is_outside(it.file))
        {
            return Err(Refusal::Unexported(outside));
        }
    }
    Ok(())
}

pub(super) fn is_fixed(analysis: &Analysis<'_>, symbol: Symbol) -> bool {
    let (view, definition) = (analysis.view, analysis.view.definition(symbol));
    definition.flags.contains(Flags::CALLED_IMPLICITLY)
        && definition.kind.is_function()
        && naming(view, symbol.file).is_some_and(|it| (it.is_fixed)(view.name(symbol)))
}

/// Whether the method's type has all methods of an interface of the standard library that asks for it.
fn completes_standard_interface(analysis: &Analysis<'_>, method: Symbol) -> bool {
    let (Some(naming), Some(owner)) = (naming(analysis.view, method.file), analysis.resolver.owner(method))
    else {
        return false;
    };
    let is_method = |&it: &Symbol| analysis.view.definition(it).kind == Kind::Method;
    let mut interfaces = naming.standard_interfaces.iter().map(|it| it.split(' '));
    is_method(&method)
        && interfaces.any(|mut names| {
            names.clone().any(|it| it == analysis.view.name(method))
                && names.all(|name| analysis.member(owner, name).iter().any(is_method))
        })
}

/// The same for an installed interface through which the workspace calls a method of this name.
fn implements_installed_interface(analysis: &Analysis<'_>, method: Symbol) -> bool {
    let view = analysis.view;
    let dialect = view.snapshot.rules(method.file).map(|it| it.dialect());
    let is_implemented = |&it: &Symbol| crate::libraries::implementations(analysis, it).contains(&method);
    view.definition(method).kind == Kind::Method
        && dialect.is_some_and(|it| it.structural_interfaces && !it.dynamic)
        && crate::libraries::used_as(analysis, view.name(method)).iter().any(is_implemented)
}

/// Whether a library is proven to have chosen the symbol's name.
pub(super) fn is_a_librarys(analysis: &Analysis<'_>, symbol: Symbol) -> bool {
    let (view, facts, definition) =
        (analysis.view, analysis.view.facts(symbol.file), analysis.view.definition(symbol));
    if definition.flags.contains(Flags::TENTATIVE) {
        // A name in the body of a macro has no holder, but its expansions do.
        let overridden = analysis.overridden(symbol);
        return overridden.iter().any(|&it| !view.is_ours(it))
            || overridden.is_empty() && analysis.has_foreign_base(symbol);
    }
    let Some(holder) = facts.member_of(symbol.id) else { return false };
    if completes_standard_interface(analysis, symbol) || implements_installed_interface(analysis, symbol) {
        return true;
    }
    let overridden = analysis.overridden(symbol);
    let has_unseen_base = overridden.is_empty() && analysis.has_foreign_base(symbol);
    let implements = facts[holder].kind == Kind::Extension && !facts[holder].bases.is_empty();
    let calls_base = || {
        facts.references_in(definition.span).iter().any(|it| {
            matches!(facts[it.expression], Expr::Member { base, name, .. }
                if name == definition.name && matches!(facts[base], Expr::Super(_) | Expr::SuperAfter { .. }))
                && !analysis.resolver.resolve(symbol.file, it).certainty.is_proven()
        })
    };
    let shares_token =
        Token::at(analysis, view.site_of(symbol)).references.iter().any(|(reference, verdict)| {
            let is_known = !verdict.resolution.targets.is_empty() && reference.form != Form::Shorthand;
            verdict.resolution.certainty == Certainty::External
                && (is_known || matches!(reference.role, Role::Type | Role::Inherit))
        });
    overridden.iter().any(|&it| !view.is_ours(it))
        || implements && overridden.is_empty()
        || has_unseen_base && (definition.flags.contains(Flags::OVERRIDE) || calls_base())
        || implicit_caller(analysis, symbol) == Some(ImplicitCaller::LibraryOverride)
        || shares_token
}
