//! Which files make up each Prisma schema, and where its code is generated.

use std::collections::BTreeMap;

use crowfly_resolve::FileId;

use super::reader::Reader;
use crate::formats::prisma::{Part, Settings};
use crate::paths;

/// Where `zod-prisma-types` writes unless it is told otherwise, from the schema's folder.
const ZOD_OUTPUT: &str = "generated/zod";

/// One schema.
#[derive(Default)]
pub(in crate::typescript) struct PrismaSchema {
    pub(in crate::typescript) files: Vec<FileId>,
    /// The folders that it generates code in.
    pub(in crate::typescript) outputs: Vec<(Part, String)>,
    /// Whether its client is generated as the package `@prisma/client`.
    pub(in crate::typescript) is_packaged: bool,
}

impl PrismaSchema {
    /// A file without a data source belongs to the one that has it in the nearest folder around it. Failing
    /// that, the files of a folder are one schema.
    pub(super) fn read_all(reader: &Reader<'_>) -> Vec<Self> {
        let read = |&path: &&'_ str| {
            let file = reader.project.file(path)?;
            Some((file, Settings::read(&reader.project.text(file)?)))
        };
        let all: Vec<_> = reader.paths.iter().filter(|it| it.ends_with(".prisma")).filter_map(read).collect();
        let path_of = |file: FileId| reader.project.path(file);
        let mut heads: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for (file, _) in all.iter().filter(|it| it.1.has_data_source) {
            heads.entry(paths::folder(path_of(*file))).or_default().push(path_of(*file));
        }
        let mut schemas: BTreeMap<&str, Self> = BTreeMap::new();
        for (file, settings) in &all {
            let path = path_of(*file);
            let head = match paths::ancestors(path).find_map(|it| heads.get(it)).map(Vec::as_slice) {
                _ if settings.has_data_source => path,
                Some([only]) => only,
                _ => paths::folder(path),
            };
            schemas.entry(head).or_default().add(*file, paths::folder(path), settings);
        }
        let mut schemas: Vec<Self> = schemas.into_values().collect();
        // A generator of the client may leave a copy of the schema beside its code.
        let outputs: Vec<String> = schemas.iter().flat_map(|it| &it.outputs).map(|it| it.1.clone()).collect();
        schemas.retain(|it| !outputs.iter().any(|output| paths::folder(path_of(it.files[0])) == output));
        for schema in &mut schemas {
            schema.is_packaged |= !schema.outputs.iter().any(|it| it.0 == Part::Client);
        }
        schemas
    }

    fn add(&mut self, file: FileId, folder: &str, settings: &Settings) {
        self.files.push(file);
        for (part, output) in &settings.generators {
            match output.as_deref().or((*part == Part::Zod).then_some(ZOD_OUTPUT)) {
                Some(output) if !output.trim_end_matches('/').ends_with("node_modules/.prisma/client") => {
                    self.outputs.extend(paths::join(folder, output).map(|it| (*part, it)));
                }
                _ => self.is_packaged = true,
            }
        }
    }
}
