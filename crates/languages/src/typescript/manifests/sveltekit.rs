//! SvelteKit's aliases: `$lib`, and `kit.alias` in `svelte.config.js`. The config is code, so only what is
//! written out in it is known.

use oxc_allocator::Allocator;
use oxc_ast::ast::{self, Expression, ObjectPropertyKind};
use oxc_ast_visit::{Visit, walk};
use oxc_span::SourceType;
use rustc_hash::FxHashMap;

use super::code::{Constants, property};
use super::reader::Reader;
use super::workspaces::Packages;
use crate::paths;
use crate::typescript::parse::parse;

const CONFIGS: [&str; 3] = ["svelte.config.js", "svelte.config.ts", "svelte.config.mjs"];
const LIBRARY: &str = "$lib";

/// One application.
#[derive(Default)]
pub(in crate::typescript) struct SvelteKit {
    /// In the order in which Vite tries them.
    aliases: Vec<Alias>,
    /// It may have further aliases.
    pub(in crate::typescript) is_partial: bool,
}

struct Alias {
    key: String,
    /// From the application's folder. None if it is computed.
    target: Option<String>,
}

impl SvelteKit {
    pub(super) fn read_all(reader: &mut Reader<'_>, packages: &Packages) -> FxHashMap<String, Self> {
        let mut kits = FxHashMap::default();
        for path in reader.indexed(&CONFIGS) {
            let text = reader.project.manifest(path).unwrap_or_default();
            let kit = match Self::read(&text) {
                Some(kit) => kit,
                None if packages.depends_on(path, &["@sveltejs/kit"]) => Self::default(),
                None => continue,
            };
            if kit.is_partial || kit.aliases.iter().any(|it| it.target.is_none()) {
                reader.note(path, "its aliases cannot be read without running it");
            }
            kits.insert(paths::folder(path).to_owned(), kit);
        }
        for package in packages.by_folder.values().filter(|it| it.dependency("@sveltejs/kit").is_some()) {
            kits.entry(package.folder.clone()).or_default();
        }
        for kit in kits.values_mut() {
            kit.aliases.push(Alias { key: LIBRARY.to_owned(), target: Some("src/lib".to_owned()) });
        }
        kits
    }

    /// None if the config has no `kit`.
    fn read(text: &str) -> Option<Self> {
        let allocator = Allocator::default();
        let Ok(program) = parse(&allocator, text, SourceType::ts().with_module(true)) else {
            return Some(Self { is_partial: true, ..Self::default() });
        };
        let mut finder = Finder { constants: Constants::of(&program), kit: None };
        finder.visit_program(&program);
        finder.kit
    }

    /// The path, from the application's folder, that an alias gives a specifier. The inner none is a computed one.
    pub(in crate::typescript) fn aliased(&self, specifier: &str) -> Option<Option<String>> {
        self.aliases.iter().find_map(|Alias { key, target }| {
            let rest = specifier.strip_prefix(key.trim_end_matches("/*"))?;
            let has_own_pattern = || self.aliases.iter().any(|it| it.key.strip_suffix("/*") == Some(key));
            let matches = match key.ends_with("/*") {
                true => rest.starts_with('/'),
                false => rest.is_empty() || rest.starts_with('/') && !has_own_pattern(),
            };
            matches.then(|| target.as_ref().map(|it| format!("{}{rest}", it.trim_end_matches("/*"))))
        })
    }
}

/// Looks for the property `kit`.
struct Finder<'n, 'a> {
    constants: Constants<'n, 'a>,
    kit: Option<SvelteKit>,
}

impl<'a> Visit<'a> for Finder<'_, 'a> {
    fn visit_object_property(&mut self, property: &ast::ObjectProperty<'a>) {
        if !property.key.is_specific_static_name("kit") {
            return walk::walk_object_property(self, property);
        }
        let mut kit = SvelteKit::default();
        // Of two, nothing says which is exported.
        kit.is_partial = self.read_kit(&property.value, &mut kit.aliases).is_none() || self.kit.is_some();
        self.kit = Some(kit);
    }
}

impl<'a> Finder<'_, 'a> {
    /// None if some aliases may be missing.
    fn read_kit(&self, kit: &Expression<'a>, aliases: &mut Vec<Alias>) -> Option<()> {
        let kit = self.constants.object(kit)?;
        if let Some(files) = property(kit, "files") {
            let library = property(self.constants.object(files)?, "lib");
            aliases
                .extend(library.map(|it| Alias { key: LIBRARY.to_owned(), target: self.constants.path(it) }));
        }
        let Some(table) = property(kit, "alias") else {
            return (!kit.properties.iter().any(ObjectPropertyKind::is_spread)).then_some(());
        };
        for entry in &self.constants.object(table)?.properties {
            let entry = entry.as_property()?;
            aliases.push(Alias {
                key: entry.key.static_name()?.into_owned(),
                target: self.constants.path(&entry.value),
            });
        }
        Some(())
    }
}
