//! The dependencies between Gradle's projects: <https://docs.gradle.org/current/userguide/java_library_plugin.html>.
//!
//! A script is a program, and none is run. What one declares under a condition or in a loop is only assumed.

use crowfly_resolve::Project;
use rustc_hash::{FxHashMap, FxHashSet};

use super::script::{self, Statement, Token};
use super::settings::Settings;
use super::source_sets::{MAIN, SourceSet, TEST, TEST_FIXTURES};
use super::{Dependency, Gap, Modules, Scope};
use crate::paths;
use crate::visibility::Visibility;

/// The configurations that are compiled against. Those of other source sets start with the set's name.
const CONFIGURATIONS: [(&str, Scope); 6] = [
    ("compileOnlyApi", Scope::Api),
    ("compileOnly", Scope::CompileOnly),
    ("implementation", Scope::Implementation),
    ("providedCompile", Scope::Implementation),
    ("compile", Scope::Api),
    ("api", Scope::Api),
];
/// Blocks whose `dependencies` are not the project's.
const OTHER_BLOCKS: [&str; 3] = ["buildscript", "constraints", "dependencyManagement"];
/// The words between `sourceSets` and the name of one.
const ACCESSORS: [&str; 7] = ["named", "getByName", "get", "create", "register", "maybeCreate", "val"];
/// How many scripts one project's may apply.
const MAX_APPLIED: usize = 64;

/// Every script by its path; none if it could not be read.
type Scripts<'p> = FxHashMap<&'p str, Option<Vec<Statement>>>;

pub(super) fn read(project: &dyn Project, files: &[&str], modules: &mut Modules) {
    let mut scripts = Scripts::default();
    let mut plugins = FxHashMap::<&str, Vec<&str>>::default();
    let mut builds = FxHashMap::<&str, Settings>::default();
    for (path, stem) in files.iter().filter_map(|&it| Some((it, stem(it)?))) {
        let parsed = project.manifest(path).and_then(|text| script::parse(&text));
        if parsed.is_none() {
            modules.add_unread(path, "its brackets do not pair");
        }
        let folder = paths::folder(path);
        if stem == "settings" {
            builds.insert(folder, Settings::new(folder, parsed.as_deref().unwrap_or_default()));
        } else if path.contains("src/main/") {
            plugins.entry(stem).or_default().push(path);
        }
        scripts.insert(path, parsed);
    }
    let listed: FxHashSet<String> = builds.values().flat_map(|it| it.folders.values().cloned()).collect();
    for folder in files.iter().filter(|&&it| stem(it) == Some("build")).map(|it| paths::folder(it)) {
        if !listed.contains(folder) {
            // The settings around it may include it in a loop.
            let outer =
                paths::ancestors(folder).find(|&it| builds.get(it).is_some_and(|it| it.folders.len() < 2));
            let is_unread = outer.is_some_and(|it| matches!(script_in(&scripts, it, "settings"), Some(None)));
            modules.add_gap(folder, if is_unread { Gap::Unread } else { Gap::Computed });
            builds.insert(folder, Settings::new(folder, &[]));
        }
    }
    for settings in builds.values() {
        let (scripts, plugins, builds) = (&scripts, &plugins, &builds);
        let mut reader = Reader { project, scripts, plugins, builds, settings, modules, applied: Vec::new() };
        reader.build();
        reader.binary_plugins(files);
    }
}

/// The name of a script without its extensions.
fn stem(path: &str) -> Option<&str> {
    paths::file_name(path).trim_end_matches(".kts").strip_suffix(".gradle")
}

fn script_in<'a>(scripts: &'a Scripts<'_>, folder: &str, stem: &str) -> Option<&'a Option<Vec<Statement>>> {
    ["gradle", "gradle.kts"]
        .iter()
        .find_map(|it| scripts.get(&*paths::join(folder, &format!("{stem}.{it}"))?))
}

/// Reads the scripts of one build.
struct Reader<'a> {
    project: &'a dyn Project,
    scripts: &'a Scripts<'a>,
    /// The paths of the precompiled script plugins of each id.
    plugins: &'a FxHashMap<&'a str, Vec<&'a str>>,
    builds: &'a FxHashMap<&'a str, Settings>,
    settings: &'a Settings,
    modules: &'a mut Modules,
    /// The scripts that the current project's has applied.
    applied: Vec<String>,
}

/// What a block configures.
#[derive(Clone)]
struct Subject<'a> {
    /// The folder of the project whose script has it.
    home: &'a str,
    /// The folders of the projects.
    projects: Vec<&'a str>,
    visibility: Visibility,
}

impl Subject<'_> {
    fn conditional(&self) -> Self {
        Self { visibility: Visibility::Assumed, ..self.clone() }
    }
}

impl<'a> Reader<'a> {
    fn build(&mut self) {
        let (settings, scripts) = (self.settings, self.scripts);
        for (path, folder) in &settings.folders {
            let name = path.rsplit(':').next().filter(|it| !it.is_empty()).unwrap_or(&settings.root_name);
            self.modules.at(folder).name = if name.is_empty() { ":" } else { name }.to_owned();
            let subject =
                Subject { home: folder, projects: vec![folder], visibility: Visibility::Dependency };
            self.applied.clear();
            // Settings often name each script after its project.
            match ["build", name, paths::file_name(folder)]
                .iter()
                .find_map(|it| script_in(scripts, folder, it))
            {
                Some(Some(statements)) => self.block(statements, &subject),
                Some(None) => {
                    self.add_gap(&Subject { projects: self.within(folder), ..subject }, Gap::Unread)
                }
                None => {}
            }
        }
    }

    /// A plugin that is written as a class may add dependencies. Which projects apply it is not followed.
    fn binary_plugins(&mut self, files: &[&str]) {
        let root = &self.settings.root;
        let folders = self.settings.included_builds.iter().cloned().chain(paths::join(root, "buildSrc"));
        let folders = Vec::from_iter(folders.filter(|it| !paths::is_under(root, it) && it != root));
        let subject = Subject { home: root, projects: self.within(root), visibility: Visibility::Assumed };
        for path in files
            .iter()
            .filter(|it| it.ends_with(".kt") && folders.iter().any(|folder| paths::is_under(it, folder)))
        {
            let text = self.project.manifest(path).filter(|it| it.contains("project(\":"));
            self.block(&text.and_then(|it| script::parse(&it)).unwrap_or_default(), &subject);
        }
    }

    fn block(&mut self, statements: &[Statement], subject: &Subject<'a>) {
        for statement in statements {
            let is_plain = statement.tokens.len() == 1;
            match statement.head() {
                head if OTHER_BLOCKS.contains(&head) => {}
                "dependencies" if is_plain => self.dependencies(&statement.body, subject),
                // `commonMain.dependencies { … }`.
                head if statement.tokens.last().and_then(Token::word) == Some("dependencies")
                    && head != "project" =>
                {
                    self.dependencies(&statement.body, &subject.conditional());
                }
                "dependencies" => self.dependency(statement, &statement.tokens[1..], subject),
                "plugins" => statement.body.iter().for_each(|it| self.apply(it, subject)),
                "apply" => self.apply(statement, subject),
                _ if statement.has("sourceSets") && statement.head() != "project" => {
                    self.source_folders(statement, &[], subject);
                    self.block(&statement.body, &subject.conditional());
                }
                _ if statement.body.is_empty() => {}
                head @ ("allprojects" | "subprojects") if is_plain => {
                    let mut projects = self.within(subject.home);
                    projects.retain(|&it| head == "allprojects" || it != subject.home);
                    self.block(&statement.body, &Subject { projects, ..subject.clone() });
                }
                "project" if let Some(folder) = self.named_project(&statement.tokens, subject) => {
                    self.block(&statement.body, &Subject { projects: vec![folder], ..subject.clone() });
                }
                _ if ["allprojects", "subprojects", "configure", "project"]
                    .iter()
                    .any(|it| statement.has(it)) =>
                {
                    let projects = self.within(subject.home);
                    self.block(&statement.body, &Subject { projects, ..subject.conditional() });
                }
                _ => self.block(&statement.body, &subject.conditional()),
            }
        }
    }

    /// A project and those below it.
    fn within(&self, folder: &str) -> Vec<&'a str> {
        let is_within =
            |it: &&str| folder == self.settings.root || *it == folder || paths::is_under(it, folder);
        self.settings.folders.values().map(String::as_str).filter(is_within).collect()
    }

    /// Follows `apply from`, and the ids of the build's own plugins.
    fn apply(&mut self, statement: &Statement, subject: &Subject<'a>) {
        let is_from_root = statement.has("rootProject") || statement.has("rootDir");
        let base = if is_from_root { &self.settings.root } else { subject.home };
        let plugins = statement.tokens.iter().filter_map(|it| self.plugins.get(it.name()?)).flatten();
        let files = statement.texts().filter_map(|it| self.settings.folder(base, it));
        for path in plugins.map(|&it| it.to_owned()).chain(files).collect::<Vec<_>>() {
            let Some(script) = self.scripts.get(&*path) else { continue };
            if self.applied.len() < MAX_APPLIED && !self.applied.contains(&path) {
                self.applied.push(path);
                match script {
                    Some(statements) => self.block(statements, subject),
                    None => self.add_gap(subject, Gap::Unread),
                }
            }
        }
    }

    fn dependencies(&mut self, statements: &[Statement], subject: &Subject<'a>) {
        for statement in statements.iter().filter(|it| !OTHER_BLOCKS.contains(&it.head())) {
            self.dependency(statement, &statement.tokens, subject);
            self.dependencies(&statement.body, &subject.conditional());
        }
    }

    fn dependency(&mut self, statement: &Statement, tokens: &[Token], subject: &Subject<'a>) {
        let name = tokens.iter().filter_map(Token::name).find(|&it| it != "add").unwrap_or_default();
        let declared = configuration(name);
        if declared.is_none()
            && ["runtime", "processor", "kapt", "ksp"].iter().any(|it| name.to_lowercase().contains(it))
        {
            return;
        }
        // Another configuration may be one that those for compiling extend.
        let visibility = if declared.is_some() { subject.visibility } else { Visibility::Assumed };
        let Configuration { user, scope } =
            declared.unwrap_or(Configuration { user: MAIN, scope: Scope::Implementation });
        for position in 0..tokens.len() {
            let target = match &tokens[position..] {
                rest @ [Token::Word(word), Token::Mark('('), ..] if word == "project" => {
                    self.named_project(rest, subject)
                }
                [Token::Word(word), rest @ ..] if word == "projects" => self.settings.accessed(rest),
                [Token::Word(word)] | [Token::Word(word), Token::Mark(')')] if word == "rootProject" => {
                    Some(&*self.settings.root)
                }
                [Token::Text(coordinates), ..] if let Some(folder) = self.substitute(coordinates) => {
                    Some(folder)
                }
                _ => continue,
            };
            // The settings may move a project in a loop.
            let has_files =
                |it: &&str| it.is_empty() || !self.project.files_under(&format!("{it}/")).is_empty();
            let Some(target) = target.filter(has_files) else {
                self.add_gap(subject, Gap::Computed);
                continue;
            };
            let target = SourceSet::new(target, consumed_set(statement));
            let exclusions = exclusions(statement);
            let dependency = Dependency { user: user.to_owned(), target, scope, visibility, exclusions };
            for folder in &subject.projects {
                self.modules.at(folder).dependencies.push(dependency.clone());
            }
        }
    }

    /// The folder of the `project(':a')` or `project(path: ':a')` that the tokens start with.
    fn named_project(&self, tokens: &[Token], subject: &Subject<'a>) -> Option<&'a str> {
        let mut arguments = tokens
            .iter()
            .skip(2)
            .skip_while(|it| it.name() == Some("path") || matches!(it, Token::Mark(':' | '=')));
        let path = arguments.next()?.text()?;
        matches!(arguments.next()?, Token::Mark(')' | ','))
            .then(|| self.settings.project(subject.home, path))?
    }

    /// The project of an included build that has the name in `group:name:version`.
    fn substitute(&self, coordinates: &str) -> Option<&'a str> {
        let name = coordinates.split(':').nth(1).filter(|_| !coordinates.starts_with(':'))?;
        let mut included = self.settings.included_builds.iter().filter_map(|it| self.builds.get(&**it));
        included
            .find_map(|build| build.folders.get(if build.root_name == name { "" } else { name }))
            .map(|it| &**it)
    }

    /// Finds `sourceSets.main.java.srcDir 'x'`, however that is split into blocks.
    fn source_folders(&mut self, statement: &Statement, outer: &[&str], subject: &Subject<'a>) {
        let names: Vec<&str> =
            outer.iter().copied().chain(statement.tokens.iter().filter_map(Token::name)).collect();
        statement.body.iter().for_each(|it| self.source_folders(it, &names, subject));
        let mut chain =
            names.iter().skip_while(|&&it| it != "sourceSets").skip(1).filter(|it| !ACCESSORS.contains(it));
        let Some(set) = chain.next() else { return };
        if !chain.any(|&it| it == "java" || it == "kotlin")
            || !chain.any(|it| matches!(*it, "srcDir" | "srcDirs" | "setSrcDirs"))
        {
            return;
        }
        for written in chain.filter(|&&it| statement.texts().any(|text| text == it)) {
            for module in &subject.projects {
                let base = if statement.has("rootProject") { &*self.settings.root } else { module };
                if let Some(folder) = self.settings.folder(base, written) {
                    self.modules.source_folders.entry(folder).or_default().push(SourceSet::new(module, set));
                }
            }
        }
    }

    fn add_gap(&mut self, subject: &Subject<'_>, gap: Gap) {
        subject.projects.iter().for_each(|folder| self.modules.add_gap(folder, gap));
    }
}

struct Configuration<'a> {
    /// The name of its source set.
    user: &'a str,
    scope: Scope,
}

fn configuration(name: &str) -> Option<Configuration<'_>> {
    CONFIGURATIONS.iter().find_map(|&(ending, scope)| {
        let (user, rest) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
        rest.eq_ignore_ascii_case(ending)
            .then_some(Configuration { user: if user.is_empty() { MAIN } else { user }, scope })
    })
}

/// Which source set of a project a declaration asks for.
fn consumed_set(statement: &Statement) -> &'static str {
    let is_for_tests = |name: &str| !name.starts_with(':') && name.starts_with(TEST);
    let mut names = statement.tokens.iter().filter_map(Token::name);
    if statement.has(TEST_FIXTURES) {
        TEST_FIXTURES
    } else if names.any(|it| matches!(it, "configuration" | "sourceSets")) && names.any(is_for_tests) {
        TEST
    } else {
        MAIN
    }
}

fn exclusions(declaration: &Statement) -> Vec<String> {
    let excluded = declaration.body.iter().filter_map(|statement| match statement.head() {
        "transitive" | "isTransitive" if statement.has("false") => Some("*"),
        "exclude" => statement.tokens.iter().filter_map(Token::name).skip_while(|&it| it != "module").nth(1),
        _ => None,
    });
    excluded.map(str::to_owned).collect()
}
