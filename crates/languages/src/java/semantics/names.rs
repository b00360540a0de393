//! What a Java name means where the class path, or code that is not there, has a say.

use crowfly_facts::{Expr, KeyKind, Namespaces};
use crowfly_resolve::semantics::{Evaluator, Hit, Meaning, Site, Type};
use crowfly_resolve::{Evidence, FileId, Module, Symbol, narrow_context};

use crate::java::rules::JavaRules;
use crate::unbound::{enclosing_types, has_unknown_base, is_unbound, may_inherit_own_type};
use crate::visibility::Visibility;
use crate::{packages, words};

/// The types of `java.lang` besides its exceptions and errors, of which the prelude has only some.
const JAVA_LANG: &str = "Appendable AutoCloseable Boolean Byte CharSequence Character Class ClassLoader ClassValue \
    Cloneable Comparable Compiler Deprecated Double Enum Float FunctionalInterface IO InheritableThreadLocal Integer \
    Iterable Long Math Module ModuleLayer Number Object Override Package Process ProcessBuilder ProcessHandle \
    Readable Record Runnable Runtime RuntimePermission SafeVarargs ScopedValue SecurityManager Short \
    StackTraceElement StackWalker StrictMath String StringBuffer StringBuilder SuppressWarnings System Thread \
    ThreadDeath ThreadGroup ThreadLocal Throwable Void";
/// The others, without their last word.
const JAVA_LANG_EXCEPTIONS: &str = " Arithmetic ArrayIndexOutOfBounds ArrayStore ClassCast ClassNotFound \
    CloneNotSupported EnumConstantNotPresent IllegalAccess IllegalArgument IllegalCaller IllegalMonitorState \
    IllegalState IllegalThreadState IndexOutOfBounds Instantiation Interrupted LayerInstantiation Match \
    NegativeArraySize NoSuchField NoSuchMethod NullPointer NumberFormat ReflectiveOperation Runtime Security \
    StringIndexOutOfBounds TypeNotPresent UnsupportedOperation WrongThread AbstractMethod Assertion BootstrapMethod \
    ClassCircularity ClassFormat ExceptionInInitializer IncompatibleClassChange Internal Linkage NoClassDefFound \
    OutOfMemory StackOverflow Unknown UnsatisfiedLink UnsupportedClassVersion Verify VirtualMachine";

/// The usual first words of libraries' packages.
const PACKAGE_ROOTS: [&str; 12] =
    ["android", "androidx", "cn", "com", "io", "jakarta", "javax", "jdk", "lombok", "net", "org", "sun"];

pub(super) struct Names<'e, 'p> {
    pub(super) cx: &'e Evaluator<'e, 'p>,
    pub(super) rules: &'p JavaRules,
}

narrow_context!(Names: Evaluator);

impl<'p> Names<'_, 'p> {
    pub(super) fn meaning(&self, site: Site) -> Meaning<'p> {
        let (facts, mut found) = (self.facts(site.file), self.lexical_meaning(site));
        let (Expr::Name { name, namespaces, .. } | Expr::Member { name, namespaces, .. }) = facts[site.id]
        else {
            return found;
        };
        if !self.project.source_root(site.file).is_workspace() {
            return found;
        }
        if self.is_in_doubt(site.file, &found) {
            // If it is not on the class path after all, the search goes on.
            found.push(Hit::Unknown(&facts[name]));
            return self.unproven(found, Evidence::Guessed);
        }
        if !namespaces.contains(Namespaces::TYPE) && self.may_be_shadowed(site, &found) {
            return self.unproven(found, Evidence::Inferred);
        }
        let is_foreign = matches!(found.hits[..], [Hit::Unnamed(Type::Foreign(_))]);
        if is_foreign && is_unbound(self, site, &found) {
            return self.unbound(site, &facts[name], namespaces).unwrap_or(found);
        }
        found
    }

    /// §7.3: the host system decides which compilation units are observable. Here it may have any of
    /// several classes, or it is not known whether it has the one.
    fn is_in_doubt(&self, from: FileId, found: &Meaning<'p>) -> bool {
        let is_imported = |it: &Symbol| {
            let definition = self.definition(*it);
            it.file != from
                && self.is_ours(*it)
                && definition.scope == self.facts(it.file).exports
                && definition.namespaces.contains(Namespaces::TYPE)
        };
        let mut classes = found.places().filter(is_imported);
        classes.next().is_some_and(|first| {
            classes.any(|it| it.file != first.file && self.first_part(it) != self.first_part(first))
                || self.rules.visibility(self.project, from, first.file) == Visibility::Doubtful
        })
    }

    /// §6.4.1: what an inner class inherits from a library shadows the members of the classes around it.
    fn may_be_shadowed(&self, site: Site, found: &Meaning<'p>) -> bool {
        let Some(owner) = found.first().and_then(|it| self.member_of(it)) else { return false };
        let classes: Vec<Symbol> = enclosing_types(self, site).collect();
        let supplier = classes.iter().position(|&it| it == owner || self.inherits(it, owner));
        supplier
            .is_some_and(|outer| classes[..outer].iter().any(|&it| self.foreign_bases(it).next().is_some()))
    }

    /// What a package that lacks a class may have all the same.
    pub(super) fn missing_class(&self, package: &str, from: FileId, name: &'p str) -> Option<Meaning<'p>> {
        if self.rules.is_off_class_path(self.project, from, package, name) {
            return Some(Meaning::unknown(name));
        }
        // It is none of the project's symbols, but a generated class may extend or hold them.
        self.rules.may_generate(self.project, package, name).then(|| Hit::Unnamed(Type::Unknown).into())
    }

    /// None if only a library can have the name.
    fn unbound(&self, site: Site, name: &'p str, namespaces: Namespaces) -> Option<Meaning<'p>> {
        let Expr::Name { scope, .. } = self.expression(site) else { return None };
        let facts = self.facts(site.file);
        let globs = facts.scope_chain(scope).flat_map(|it| facts.globs_of(it));
        let sources: Vec<Type> = globs.map(|it| self.value(site.with(it.source))).collect();
        let is_type = namespaces.contains(Namespaces::TYPE);
        let may_declare = |source: &Type| {
            matches!(source, Type::Module(Module::Package(package), _)
                if is_type && self.rules.is_off_class_path(self.project, site.file, package, name))
        };
        if sources.iter().any(may_declare) {
            return Some(Meaning::unknown(name));
        }
        // The grammar takes the last word of `case null, default` for a name.
        if is_type && is_in_java_lang(name) || name == "default" {
            return None;
        }
        if has_unknown_base(self, site) {
            return Some(Meaning::unknown(name));
        }
        let may_supply = |source: &Type<'p>| match source {
            Type::Foreign(_) => true,
            Type::Module(Module::Package(package), _) => is_type && !self.is_own_package(package),
            Type::Class(class) => match self.expand(class) {
                Type::Instance(class, _) => self.mro(class).has_foreign_base,
                _ => true,
            },
            _ => false,
        };
        let may_be_library = sources.iter().any(may_supply)
            || enclosing_types(self, site).any(|it| self.mro(it).has_foreign_base)
            || is_type && PACKAGE_ROOTS.contains(&name);
        if !may_be_library {
            return Some(Meaning::unknown(name));
        }
        let package = packages::name_of(self.project, site.file);
        let is_derived = || words::affixes(name).any(|it| self.rules.declares(self.project, &package, it));
        let is_member = namespaces.intersects(Namespaces::VALUE | Namespaces::METHOD);
        (is_type && is_derived() || is_member && may_inherit_own_type(self, site, name))
            .then(|| Hit::Unnamed(Type::Unknown).into())
    }

    /// Whether the workspace has all of a package, or [`JAVA_LANG`] does.
    fn is_own_package(&self, package: &str) -> bool {
        let files = self.project.files_with_key(KeyKind::Package, package);
        package == "java.lang" || files.iter().any(|&it| self.project.source_root(it).is_workspace())
    }
}

fn is_in_java_lang(name: &str) -> bool {
    let (list, word) = match name.strip_suffix("Exception").or(name.strip_suffix("Error")) {
        Some(kind) => (JAVA_LANG_EXCEPTIONS, kind),
        None => (JAVA_LANG, name),
    };
    words::lists(list, word)
}
