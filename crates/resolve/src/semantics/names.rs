//! The seam for names and imports.

use std::sync::Arc;

use crowfly_facts::{Namespaces, Reference};

use crate::context::{Evaluator, Program, Types};
use crate::meaning::Meaning;
use crate::references::candidates::Doubt;
use crate::references::expansions::{Expanded, WordSearch};
use crate::types::{Site, Type};
use crate::{FileId, Module, Symbol};

/// What names mean. The default is lexical scope, with imports as aliases.
pub trait NameLookup<'p> {
    /// What the expression at `site` names.
    fn meaning(&self, cx: &Evaluator<'_, 'p>, site: Site) -> Meaning<'p> {
        cx.lexical_meaning(site)
    }

    /// What a token means once the code after it is considered, such as the call that it makes.
    fn refine(
        &self,
        _cx: &Evaluator<'_, 'p>,
        _file: FileId,
        _reference: &Reference,
        meaning: Meaning<'p>,
    ) -> Meaning<'p> {
        meaning
    }

    /// What a token in a macro's body means at the places that expand it. One that cannot be followed
    /// has a meaning without hits.
    fn expanded_meanings(
        &self,
        _cx: &Evaluator<'_, 'p>,
        _file: FileId,
        _reference: &Reference,
        _search: WordSearch<'_>,
    ) -> Vec<Expanded<'p>> {
        Vec::new()
    }

    /// The project's symbols that one hit of a lookup leaves open; none if the hit settles it.
    fn candidates(&self, cx: &Evaluator<'_, 'p>, doubt: Doubt<'_, 'p>) -> Option<Arc<[Symbol]>> {
        cx.plain_candidates(doubt)
    }

    /// What a use of `target` may mean in another build of the same code.
    fn variants(&self, _cx: &Program<'_, 'p>, _target: Symbol) -> Vec<Symbol> {
        Vec::new()
    }

    /// What importing all members of a type, or of another value that is no module, brings under `name`.
    fn glob_member(
        &self,
        cx: &Types<'_, 'p>,
        source: &Type<'p>,
        name: &'p str,
        namespaces: Namespaces,
    ) -> Option<Meaning<'p>> {
        cx.member(source, name, namespaces).if_found()
    }

    /// Whether the glob whose source is at `importer` may stand within the module that is, or is in, `file`.
    fn may_import_from_within(&self, _cx: &Program<'_, 'p>, _importer: Site, _file: FileId) -> bool {
        true
    }

    /// What a module stands for where it is called or used as a type.
    fn whole_export(&self, _cx: &Evaluator<'_, 'p>, _module: &Module) -> Option<Meaning<'p>> {
        None
    }

    /// What importing a name gives that a module does not export. `from` is the importing file.
    fn missing_export(
        &self,
        _cx: &Evaluator<'_, 'p>,
        _module: &Module,
        _from: FileId,
        _name: &'p str,
        _namespaces: Namespaces,
    ) -> Option<Meaning<'p>> {
        None
    }

    /// Whether each importer chooses its own name for the export that is filed under `name`.
    fn is_named_by_importer(&self, _name: &str) -> bool {
        false
    }
}
