//! Maven's modules: <https://maven.apache.org/guides/introduction/introduction-to-dependency-mechanism.html>.

use crowfly_resolve::Project;
use rustc_hash::FxHashMap;

use super::source_sets::{MAIN, SourceSet, TEST};
use super::{Dependency, Gap, Modules, Scope};
use crate::visibility::Visibility;
use crate::xml::Element;
use crate::{files, paths};

/// How long a chain of parents or aggregators may be, and how many properties one value may use.
const MAX_STEPS: usize = 32;

/// Where a POM names source folders, with their source set.
const SOURCE_FOLDERS: [(&str, &str); 2] =
    [("build/sourceDirectory", MAIN), ("build/testSourceDirectory", TEST)];
/// The goals of the build helper plugin that add more.
const SOURCE_GOALS: [(&str, &str); 2] = [("add-source", MAIN), ("add-test-source", TEST)];

/// Every readable POM, by its folder.
struct Poms<'p> {
    project: &'p dyn Project,
    by_folder: FxHashMap<&'p str, Element>,
    /// The folders of each artifact.
    by_artifact: FxHashMap<String, Vec<&'p str>>,
    /// The folder of the POM that lists each folder as a module.
    aggregators: FxHashMap<String, &'p str>,
}

/// A POM with what it inherits.
struct Pom<'a> {
    folder: &'a str,
    /// Itself, then its parents.
    chain: Vec<&'a Element>,
}

pub(super) fn read(project: &dyn Project, files: &[&str], modules: &mut Modules) {
    let (by_folder, by_artifact, aggregators) = Default::default();
    let (mut poms, mut unread) = (Poms { project, by_folder, by_artifact, aggregators }, Vec::new());
    for &path in files.iter().filter(|it| paths::file_name(it) == "pom.xml") {
        match project.manifest(path).and_then(|text| Element::parse(&text)) {
            Some(root) => poms.add(paths::folder(path), root),
            None => {
                modules.add_unread(path, "not valid XML");
                modules.add_gap(paths::folder(path), Gap::Unread);
                unread.push(paths::folder(path));
            }
        }
    }
    for (&folder, root) in &poms.by_folder {
        let pom = poms.effective(folder, root);
        modules.at(folder).name = pom.value(root, "artifactId").unwrap_or_else(|| "?".to_owned());
        if parent_folder(folder, root).is_some_and(|it| unread.contains(&&*it)) {
            modules.add_gap(folder, Gap::Unread);
        }
        pom.add_source_folders(modules);
        poms.add_dependencies(&pom, modules);
    }
}

impl<'p> Poms<'p> {
    fn add(&mut self, folder: &'p str, root: Element) {
        let artifact = Pom { folder, chain: vec![&root] }.value(&root, "artifactId");
        self.by_artifact.entry(artifact.unwrap_or_default()).or_default().push(folder);
        for module in root.all("modules/module") {
            self.aggregators.extend(paths::join(folder, module.text()).map(|it| (it, folder)));
        }
        self.by_folder.insert(folder, root);
    }

    fn effective<'a>(&'a self, folder: &'a str, root: &'a Element) -> Pom<'a> {
        let folders = std::iter::successors(Some(folder), |&it| self.parent(it)).take(MAX_STEPS).skip(1);
        Pom { folder, chain: std::iter::once(root).chain(folders.map(|it| &self.by_folder[it])).collect() }
    }

    /// The POM at the relative path if it is the artifact, or else the only one that is.
    fn parent(&self, folder: &str) -> Option<&'p str> {
        let root = &self.by_folder[folder];
        let named = self.by_artifact.get(root.child("parent")?.child("artifactId")?.text())?;
        let relative = parent_folder(folder, root);
        let found = named.iter().find(|&&it| Some(it) == relative.as_deref());
        found.or(named.first().filter(|_| named.len() == 1)).copied().filter(|&it| it != folder)
    }

    /// The outermost POM that builds a module.
    fn reactor<'a>(&'a self, folder: &'a str) -> Option<&'a str> {
        std::iter::successors(Some(folder), |&it| self.aggregators.get(it).copied()).take(MAX_STEPS).last()
    }

    fn add_dependencies(&self, pom: &Pom<'_>, modules: &mut Modules) {
        let lists = [
            ("dependencies/dependency", Visibility::Dependency),
            ("profiles/profile/dependencies/dependency", Visibility::Assumed),
        ];
        for (list, visibility) in lists {
            for element in pom.all(list) {
                let Some(artifact) = pom.value(element, "artifactId") else {
                    modules.add_gap(pom.folder, Gap::Computed);
                    continue;
                };
                for target in self.providers(pom, element, &artifact) {
                    let dependency = pom.dependency(element, target);
                    modules.at(pom.folder).dependencies.push(Dependency { visibility, ..dependency });
                }
            }
        }
    }

    /// The modules that have a dependency's coordinates. Those of its own reactor come first.
    fn providers(&self, pom: &Pom<'_>, dependency: &Element, artifact: &str) -> Vec<&'p str> {
        let mut found = self.by_artifact.get(artifact).cloned().unwrap_or_default();
        found.retain(|&folder| {
            let theirs = self.effective(folder, &self.by_folder[folder]);
            // Another root stands in for any version.
            let is_other_root =
                files::root_of(self.project, folder) != files::root_of(self.project, pom.folder);
            let parts: &[&str] = if is_other_root { &["groupId"] } else { &["groupId", "version"] };
            parts.iter().all(|part| {
                let wanted = pom.managed(dependency, part).filter(|it| !it.starts_with(['[', '(']));
                let given = theirs.expand(&format!("${{project.{part}}}"));
                wanted.zip(given).is_none_or(|(wanted, given)| wanted == given)
            })
        });
        let is_beside = |it: &&str| self.reactor(it) == self.reactor(pom.folder);
        if found.iter().any(is_beside) {
            found.retain(is_beside);
        }
        found
    }
}

impl<'a> Pom<'a> {
    fn all(&self, path: &str) -> impl Iterator<Item = &'a Element> {
        self.chain.iter().flat_map(move |it| it.all(path))
    }

    fn dependency(&self, element: &Element, target: &str) -> Dependency {
        let value = |name| self.managed(element, name).unwrap_or_default();
        let (user, scope) = match &*value("scope") {
            "test" | "runtime" => (TEST, Scope::Implementation),
            "provided" | "system" => (MAIN, Scope::Implementation),
            _ if value("optional") == "true" => (MAIN, Scope::Implementation),
            _ => (MAIN, Scope::Api),
        };
        let own = |name| self.value(element, name).unwrap_or_default();
        let is_test_jar = own("type") == "test-jar" || own("classifier") == "tests";
        let exclusions = element.all("exclusions/exclusion").into_iter();
        Dependency {
            user: user.to_owned(),
            target: SourceSet::new(target, if is_test_jar { TEST } else { MAIN }),
            scope,
            visibility: Visibility::Dependency,
            exclusions: exclusions.filter_map(|it| self.value(it, "artifactId")).collect(),
        }
    }

    fn add_source_folders(&self, modules: &mut Modules) {
        let mut add = |folder: &Element, set| {
            let Some(folder) = self.expand(folder.text()) else { return };
            if let Some(folder) = paths::join(self.folder, &folder.replace('\\', "/")) {
                modules.source_folders.entry(folder).or_default().push(SourceSet::new(self.folder, set));
            }
        };
        for (path, set) in SOURCE_FOLDERS {
            self.all(path).take(1).for_each(|it| add(it, set));
        }
        for execution in self.all("build/plugins/plugin/executions/execution") {
            for (goal, set) in SOURCE_GOALS {
                if execution.all("goals/goal").iter().any(|it| it.text() == goal) {
                    execution.all("configuration/sources/source").into_iter().for_each(|it| add(it, set));
                }
            }
        }
    }

    /// What a dependency says itself, or else what `dependencyManagement` says for it.
    fn managed(&self, dependency: &Element, name: &str) -> Option<String> {
        if dependency.child(name).is_some() {
            return self.value(dependency, name);
        }
        let key = |it| ["artifactId", "type", "classifier"].map(|part| self.value(it, part));
        let wanted = key(dependency);
        // A list may be long, and few of its entries need expanding.
        let may_match = |it: &&Element| {
            it.child("artifactId")
                .is_some_and(|it| wanted[0].as_deref() == Some(it.text()) || it.text().contains('$'))
        };
        let mut listed = self.all("dependencyManagement/dependencies/dependency").filter(may_match);
        self.value(listed.find(|&it| key(it) == wanted)?, name)
    }

    fn value(&self, element: &Element, name: &str) -> Option<String> {
        self.expand(element.child(name)?.text())
    }

    /// None if the text has a property that is not known.
    fn expand(&self, text: &str) -> Option<String> {
        let mut text = text.to_owned();
        for _ in 0..MAX_STEPS {
            let Some((before, rest)) = text.split_once("${") else { return Some(text) };
            let (name, after) = rest.split_once('}')?;
            text = [before, self.property(name)?, after].concat();
        }
        None
    }

    fn property(&self, name: &str) -> Option<&'a str> {
        let own = self.chain[0];
        let found = match name.strip_prefix("project.").unwrap_or(name) {
            "basedir" => return Some("."),
            part @ ("groupId" | "artifactId" | "version") => {
                own.child(part).or_else(|| own.child("parent")?.child(part))
            }
            part if part.starts_with("parent.") => own.all(&part.replace('.', "/")).pop(),
            _ => self.chain.iter().find_map(|it| it.child("properties")?.child(name)),
        };
        found.map(Element::text)
    }
}

fn parent_folder(folder: &str, root: &Element) -> Option<String> {
    let relative = root.child("parent")?.child("relativePath").map_or("..", Element::text);
    paths::join(folder, relative.trim_end_matches("pom.xml"))
}
