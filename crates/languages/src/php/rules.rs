//! PHP's namespaces as modules. What a namespace has is looked up in `semantics/globals.rs`.

use std::sync::OnceLock;

use crowfly_facts::Specifier;
use crowfly_resolve::installed::{Installation, Package};
use crowfly_resolve::semantics::Semantics;
use crowfly_resolve::untyped::Untyped;
use crowfly_resolve::{Dialect, FileId, Imported, Module, Project, Rules, UnreadManifest};

use super::composer::Composer;
use super::semantics::PhpSemantics;
use super::spellings::Spellings;

static DIALECT: Dialect = Dialect {
    family: "php",
    dynamic: true,
    untyped: Some(&UNTYPED),
    builtins: &["php/core.php"],
    tuple_class: Some("array"),
    constructors: &["__construct"],
    constructor_words: &["self", "static"],
    call_member: Some("__invoke"),
    ..Dialect::PLAIN
};

static UNTYPED: Untyped = Untyped {
    applies_to: |_| true,
    adders: &[],
    library_members: "add all append close count create current debug delete error exec execute exists fetch filter \
        find first format get getAttribute getCode getIterator getMessage getName getType getValue has id info invoke \
        key map name next prepare push put query read remove save send set toArray update value warning write",
    surplus_arguments: None,
};

#[derive(Default)]
pub(super) struct PhpRules {
    composer: OnceLock<Composer>,
    spellings: OnceLock<Spellings>,
}

impl PhpRules {
    pub(super) fn composer(&self, project: &dyn Project) -> &Composer {
        self.composer.get_or_init(|| Composer::read(project))
    }

    pub(super) fn spellings(&self, project: &dyn Project) -> &Spellings {
        self.spellings.get_or_init(|| Spellings::read(project))
    }
}

impl Rules for PhpRules {
    fn dialect(&self) -> &'static Dialect {
        &DIALECT
    }

    fn semantics<'p>(&'p self) -> Box<dyn Semantics<'p> + 'p> {
        Box::new(PhpSemantics::new(self))
    }

    fn import(&self, _project: &dyn Project, _from: FileId, specifier: Specifier<'_>) -> Imported {
        Imported::Module(Module::Package(specifier.path.into()))
    }

    fn unread_manifests(&self, project: &dyn Project) -> Vec<UnreadManifest> {
        self.composer(project).unread.clone()
    }

    fn installations(&self, project: &dyn Project) -> Vec<Installation> {
        self.composer(project).installations(project)
    }

    fn package_of(&self, project: &dyn Project, file: FileId) -> Option<Package> {
        self.composer(project).package_of(project, project.path(file))
    }

    fn module_name(&self, _project: &dyn Project, _file: FileId) -> String {
        String::new()
    }

    fn respellings(&self, project: &dyn Project, name: &str) -> Vec<String> {
        let others = [true, false].map(|is_class| self.spellings(project).others(name, is_class));
        others.concat().into_iter().map(str::to_owned).collect()
    }
}
