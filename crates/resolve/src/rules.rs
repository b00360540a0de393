//! What the resolver needs from a language.

use std::sync::Arc;

use crowfly_facts::ScopeId;

use crate::{FileId, Project};

/// Something that can be imported.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Module {
    /// The exports of one file.
    File(FileId),
    /// The exports of several files together, or a folder of modules. The language names it.
    Package(Arc<str>),
}

/// Where an import specifier leads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Imported {
    /// To a module of the project or of the prelude.
    Module(Module),
    /// Out of the project.
    External,
    /// Perhaps into the project, but the rules cannot tell where. Its names become `possible`.
    Unknown,
}

/// The module system of a language. One value serves one state of a project, so it may cache what
/// it reads from manifests.
pub trait Rules: Send + Sync {
    /// How the language's types behave.
    fn dialect(&self) -> &'static Dialect;

    /// Follows the specifier of an `Expr::Module` in the file `from`.
    fn import(&self, project: &dyn Project, from: FileId, specifier: &str) -> Imported;

    /// The name that qualifies the file's top-level symbols; empty if there is none.
    fn module_name(&self, project: &dyn Project, file: FileId) -> String;

    /// What `module.name` is when the module exports no such name.
    fn submodule(&self, _project: &dyn Project, _from: FileId, _module: &Module, _name: &str) -> Imported {
        Imported::Unknown
    }

    /// What a bare name is when no scope has it, such as the first word of a package or a sibling crate.
    fn unbound(&self, _project: &dyn Project, _from: FileId, _name: &str) -> Imported {
        Imported::External
    }

    /// The files of a package that may export `name` to the file `from`.
    fn package_files(&self, project: &dyn Project, _from: FileId, package: &str, name: &str) -> Vec<FileId> {
        self.own_definers(project, package, name)
    }

    /// [`Project::package_definers`] in this family, as another's packages may have the same names.
    fn own_definers(&self, project: &dyn Project, package: &str, name: &str) -> Vec<FileId> {
        let mut files = project.package_definers(package, name);
        files.retain(|&file| {
            project.rules(file).is_some_and(|it| it.dialect().family == self.dialect().family)
        });
        files
    }

    /// The scopes that may give a package the name `name`, as the file `from` sees it.
    fn package_scopes(
        &self,
        project: &dyn Project,
        from: FileId,
        package: &str,
        name: &str,
    ) -> Vec<(FileId, ScopeId)> {
        let files = self.package_files(project, from, package, name);
        files.into_iter().map(|file| (file, project.facts(file).exports)).collect()
    }

    /// The words that stand for `name` in the [`Dialect::neighbours`], if the project has any of those.
    fn neighbour_words(&self, _project: &dyn Project, _name: &str) -> Vec<String> {
        Vec::new()
    }

    /// The words besides `name` that may use a symbol of that name, though no import renames it.
    fn respellings(&self, project: &dyn Project, name: &str) -> Vec<String> {
        self.neighbour_words(project, name)
    }

    /// Whether a small constant of the prelude type `from` is passed as `to`, though other values are not.
    fn narrows_constant(&self, _from: &str, _to: &str) -> bool {
        false
    }

    /// With linkage: the files whose declarations `from` sees, ascending, the preludes among them.
    fn files_in_sight(&self, _project: &dyn Project, _from: FileId, _sight: Sight) -> Arc<[FileId]> {
        Arc::default()
    }

    /// With linkage: whether other files may include this one.
    fn is_included(&self, _project: &dyn Project, _file: FileId) -> bool {
        false
    }

    /// With linkage: whether the likeliest build of `from` has the code at an offset of `file`.
    fn is_built(&self, _project: &dyn Project, _from: FileId, _file: FileId, _offset: u32) -> bool {
        true
    }

    /// With linkage: the first expression of `from` that comes after the text of `file`; none if the
    /// likeliest build of `from` leaves that file out.
    fn inclusion(
        &self,
        _project: &dyn Project,
        _from: FileId,
        _file: FileId,
    ) -> Option<crowfly_facts::ExprId> {
        None
    }

    /// How a value of the prelude type `from` is passed as the different prelude type `to`, where
    /// inheritance does not connect them.
    fn conversion(&self, _from: &str, _to: &str) -> Option<Conversion> {
        None
    }
}

/// Whose includes count for a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sight {
    /// Its own.
    Own,
    /// Those that all of the files that include it have.
    Includers,
    /// Those that some file that includes it has.
    SomeIncluder,
}

/// An implicit conversion between builtin types. An overload that needs only the earlier kind wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Conversion {
    /// As good as subtyping: `int` to `long`.
    Widening,
    /// A last resort: `int` to `Integer`.
    Boxing,
}

/// The traits of a type system that one resolver cannot read from facts. Start from
/// [`Dialect::PLAIN`].
#[derive(Debug)]
pub struct Dialect {
    /// Languages of one family use each other's symbols.
    pub family: &'static str,
    /// Other families whose symbols it can use, though no such use is ever proven.
    pub neighbours: &'static [&'static str],
    /// The prelude files, below [`PRELUDE_ROOT`](crate::PRELUDE_ROOT), that `Expr::Builtin` searches.
    pub builtins: &'static [&'static str],
    /// What joins the parts of a qualified name.
    pub separator: &'static str,
    /// Objects may have members that no type declares, and libraries may hand back the project's objects.
    pub dynamic: bool,
    /// Nothing is proven: a use may mean any symbol of its name, or something unseen.
    pub matches_by_name: bool,
    /// A bare name finds the members, inherited ones too, of the types around it.
    pub implicit_this: bool,
    /// Each overload is a symbol of its own.
    pub overloads_are_symbols: bool,
    /// Files see each other by textual inclusion, macros are textual, and a linker joins declarations.
    pub has_linkage: bool,
    /// The builtin type of pointers. Where there is one, overloads are ranked by their conversions.
    pub pointer_class: Option<&'static str>,
    /// How members are inherited.
    pub inheritance: Inheritance,
    /// Assigning to a declared variable gives it the value's type, not just one arm of a union.
    pub assignment_narrows: bool,
    /// A subtype's attribute without a declared type is the declared one of its base.
    pub declarations_govern_subtypes: bool,
    /// Type parameters may be defined on their own, and then belong to whatever mentions them.
    pub free_type_parameters: bool,
    /// Bases are traits, which other files may implement for any type, a library's too.
    pub bases_are_traits: bool,
    /// Generic types that libraries commonly offer, each with the builtin type that it acts like.
    pub stand_ins: &'static [(&'static str, &'static str)],
    /// The builtin type that every type inherits from.
    pub root_class: Option<&'static str>,
    /// The builtin type, generic in its element, whose members tuples have.
    pub tuple_class: Option<&'static str>,
    /// The builtin type whose literals name members, in `Expr::KeyOf`.
    pub key_class: Option<&'static str>,
    /// The builtin type whose members functions have.
    pub function_class: Option<&'static str>,
    /// The member names that constructors are defined under, in order of preference.
    pub constructors: &'static [&'static str],
    /// The keywords that call a constructor without naming its class.
    pub constructor_words: &'static [&'static str],
    /// If set, overloads are ranked argument by argument, by these conversions.
    pub ranking: Option<Ranking>,
    /// A class has only the members of its interfaces that it declares too.
    pub redeclares_interfaces: bool,
    /// The member that runs when an instance is called.
    pub call_member: Option<&'static str>,
    /// The method whose result is searched next when a type lacks a member.
    pub dereference: Option<&'static str>,
    /// The method that a class attribute's type may have to say what reading the attribute gives.
    pub descriptor: Option<&'static str>,
}

impl Dialect {
    /// A statically typed language with nothing unusual.
    pub const PLAIN: Self = Self {
        family: "",
        neighbours: &[],
        builtins: &[],
        separator: ".",
        dynamic: false,
        matches_by_name: false,
        implicit_this: false,
        overloads_are_symbols: false,
        has_linkage: false,
        pointer_class: None,
        inheritance: Inheritance::Nominal,
        assignment_narrows: false,
        declarations_govern_subtypes: false,
        free_type_parameters: false,
        bases_are_traits: false,
        stand_ins: &[],
        root_class: None,
        tuple_class: None,
        key_class: None,
        function_class: None,
        constructors: &[],
        constructor_words: &["super", "this"],
        ranking: None,
        redeclares_interfaces: false,
        call_member: None,
        dereference: None,
        descriptor: None,
    };
}

/// The implicit conversions of a language whose structs and enums are value types.
#[derive(Clone, Copy, Debug)]
pub struct Ranking {
    /// The builtin type that lets a value type be null. Around any other type it means nothing.
    pub nullable_class: &'static str,
    /// The name of the static methods by which a type converts to or from another.
    pub converter: &'static str,
}

/// How a type gets members from its bases.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inheritance {
    /// Bases are supertypes, searched left to right, each after all of its subtypes.
    Nominal,
    /// Bases are embedded: the shallowest member wins and nothing overrides. A type implements
    /// every interface whose methods it has.
    Embedding,
}
