//! What one project file says of its assembly.

use crowfly_resolve::{FileId, UnreadManifest};
use rustc_hash::FxHashSet;

use super::msbuild::{self, Evaluated, Item, Listing, Operation};
use crate::paths;
use crate::visibility::Visibility;

/// An evaluated `.csproj`.
pub(super) struct ProjectFile {
    /// The assembly's name in lower case; none if it is not known.
    pub(super) name: Option<String>,
    /// Its folder, and the namespace of the Razor components that lie right there.
    pub(super) root_namespace: Option<(String, String)>,
    pub(super) sources: FxHashSet<FileId>,
    pub(super) references: Vec<Reference>,
    /// The names, in lower case, of the packages and assemblies that it references.
    pub(super) libraries: Vec<String>,
    /// Whether it also gets the references of the projects that it references.
    pub(super) is_transitive: bool,
    /// The assemblies that see what is `internal`, as [`friend_name`] gives them.
    pub(super) friends: Vec<String>,
    pub(super) usings: Vec<Using>,
    /// What could not be followed, so that it may have more of any of these.
    pub(super) unread: Vec<UnreadManifest>,
}

pub(super) struct Reference {
    /// The other project's file.
    pub(super) target: FileId,
    pub(super) visibility: Visibility,
    /// The projects that reference this one do not get it.
    pub(super) is_private: bool,
}

/// A `<Using>` item, which acts as a `global using`.
pub(super) struct Using {
    /// The full name of a namespace or a type.
    pub(super) target: String,
    pub(super) kind: UsingKind,
}

#[derive(PartialEq, Eq)]
pub(super) enum UsingKind {
    Namespace,
    Static,
    Alias(String),
}

/// What the SDKs import into every file. Code that compiles without them means the same with them.
const IMPLICIT_USINGS: [&str; 16] = [
    "System",
    "System.Collections.Generic",
    "System.IO",
    "System.Linq",
    "System.Net.Http",
    "System.Net.Http.Json",
    "System.Threading",
    "System.Threading.Tasks",
    "Microsoft.AspNetCore.Builder",
    "Microsoft.AspNetCore.Http",
    "Microsoft.AspNetCore.Routing",
    "Microsoft.Extensions.DependencyInjection",
    "Microsoft.Extensions.Hosting",
    "Microsoft.AspNetCore.Hosting",
    "Microsoft.Extensions.Configuration",
    "Microsoft.Extensions.Logging",
];

/// The friend whose name could not be worked out.
pub(super) const ANY_FRIEND: &str = "*";

/// The name in `Tests, PublicKey=…`, in lower case.
pub(super) fn friend_name(written: &str) -> String {
    let name = written.split(',').next().unwrap_or_default().trim();
    if msbuild::is_known(name) { name.to_lowercase() } else { ANY_FRIEND.to_owned() }
}

/// The files that a project's items may name.
pub(super) struct Tree {
    pub(super) sources: Listing,
    pub(super) projects: Listing,
}

impl ProjectFile {
    /// For the files that no project has.
    pub(super) fn implied() -> Self {
        let using = |it: &str| Using { target: it.to_owned(), kind: UsingKind::Namespace };
        Self {
            name: None,
            root_namespace: None,
            sources: FxHashSet::default(),
            references: Vec::new(),
            libraries: Vec::new(),
            is_transitive: true,
            friends: Vec::new(),
            usings: IMPLICIT_USINGS.map(using).into(),
            unread: Vec::new(),
        }
    }

    pub(super) fn new(path: &str, evaluated: Evaluated<'_>, tree: &Tree) -> Self {
        let Evaluated { properties, items, uses_sdk, unread } = evaluated;
        let name = properties.get("AssemblyName");
        let mut namespace = properties.get("RootNamespace").to_string();
        if namespace.is_empty() || !msbuild::is_known(&namespace) {
            namespace = paths::file_name(path).trim_end_matches(".csproj").replace([' ', '-'], "_");
        }
        let mut file = Self {
            root_namespace: Some((paths::folder(path).to_owned(), namespace)),
            name: msbuild::is_known(&name).then(|| name.to_lowercase()),
            is_transitive: uses_sdk && !properties.is("DisableTransitiveProjectReferences", "true"),
            unread,
            ..Self::implied()
        };
        for item in &items {
            let is_followed = msbuild::is_known(&item.value) || item.operation != Operation::Include;
            if !is_followed
                && (item.kind == "ProjectReference"
                    || item.is_certain && matches!(item.kind, "Compile" | "Using"))
            {
                let reason = format!("a {} item uses a property that is not known", item.kind);
                file.unread.push(UnreadManifest { path: path.to_owned(), reason });
            }
            // What only some builds remove, the others have.
            if item.is_certain || item.operation == Operation::Include {
                file.apply(paths::folder(path), item, tree);
            }
        }
        file
    }

    fn apply(&mut self, folder: &str, item: &Item, tree: &Tree) {
        let named = |listing: &Listing| {
            let matching = |value: &String| msbuild::resolve(folder, value).map(|it| listing.matching(&it));
            let excluded: FxHashSet<FileId> = item.excluded.iter().filter_map(matching).flatten().collect();
            let files = matching(&item.value).into_iter().flatten();
            files.filter(|it| !excluded.contains(it)).collect::<FxHashSet<FileId>>()
        };
        match (item.kind, item.operation) {
            ("Compile", Operation::Include) => self.sources.extend(named(&tree.sources)),
            ("Compile", Operation::Remove) => {
                named(&tree.sources).iter().for_each(|it| _ = self.sources.remove(it))
            }
            ("ProjectReference", _) => self.change_references(item, &named(&tree.projects)),
            ("Using", Operation::Include) => {
                let kind = match item.metadata("Alias") {
                    "" if item.metadata("Static").eq_ignore_ascii_case("true") => UsingKind::Static,
                    "" => UsingKind::Namespace,
                    alias => UsingKind::Alias(alias.to_owned()),
                };
                self.usings
                    .push(Using { target: item.value.trim_start_matches("global::").to_owned(), kind });
            }
            ("Using", Operation::Remove) => {
                self.usings.retain(|it| !it.target.eq_ignore_ascii_case(&item.value))
            }
            ("InternalsVisibleTo", Operation::Include) => self.friends.push(friend_name(&item.value)),
            ("AssemblyAttribute", Operation::Include) if item.value.contains("InternalsVisibleTo") => {
                self.friends.push(friend_name(item.metadata("_Parameter1")));
            }
            ("PackageReference" | "Reference", Operation::Include) => {
                let name = friend_name(&item.value.replace('\\', "/"));
                self.libraries.push(paths::file_name(&name).trim_end_matches(".dll").to_owned());
            }
            _ => {}
        }
    }

    fn change_references(&mut self, item: &Item, targets: &FxHashSet<FileId>) {
        let has_code = |name| {
            let mut assets = item.metadata(name).split(';').map(str::trim);
            assets.any(|it| it.eq_ignore_ascii_case("all") || it.eq_ignore_ascii_case("compile"))
        };
        if item.operation == Operation::Include {
            // Only a file with `extern alias` sees a project that has one.
            let is_global =
                item.metadata("Aliases").is_empty() || item.metadata("Aliases").contains("global");
            let visibility = match item.is_certain {
                _ if !is_global => Visibility::Doubtful,
                true => Visibility::Dependency,
                false => Visibility::Assumed,
            };
            self.references.extend(targets.iter().map(|&target| Reference {
                target,
                visibility,
                is_private: false,
            }));
        }
        if item.operation == Operation::Remove
            || item.metadata("ReferenceOutputAssembly").eq_ignore_ascii_case("false")
        {
            self.references.retain(|it| !targets.contains(&it.target));
        }
        for reference in self.references.iter_mut().filter(|it| targets.contains(&it.target)) {
            reference.is_private |= has_code("PrivateAssets");
        }
    }
}
