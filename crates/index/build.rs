//! Stamps the cache with a hash of the code that writes it, so that no build reads another's facts.
//!
//! That code is this crate and every crate of the workspace that it depends on, directly or not. The
//! manifests say which those are, so a new crate joins the stamp as soon as it is used.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{fs, io};

/// This crate, as its siblings in a checkout see it.
const OWN_FOLDER: &str = "../index";

fn main() -> io::Result<()> {
    let mut inputs = BTreeSet::new();
    if Path::new(OWN_FOLDER).join("build.rs").is_file() {
        add_with_dependencies(OWN_FOLDER.into(), &mut inputs)?;
        inputs.insert("../../Cargo.lock".into());
    } else {
        // A published crate has no siblings; there the version tells builds apart.
        inputs.insert("src".into());
    }
    let mut hasher = DefaultHasher::new();
    env!("CARGO_PKG_VERSION").hash(&mut hasher);
    for input in inputs.iter().filter(|input| input.exists()) {
        println!("cargo::rerun-if-changed={}", input.display());
        hash_tree(input, &mut hasher)?;
    }
    println!("cargo::rustc-env=CROWFLY_CODE_STAMP={:016x}", hasher.finish());
    Ok(())
}

/// The crate `crowfly-NAME` lives in the folder `NAME`. One that does not fails the build.
fn add_with_dependencies(folder: PathBuf, folders: &mut BTreeSet<PathBuf>) -> io::Result<()> {
    let path = folder.join("Cargo.toml");
    if !folders.insert(folder) {
        return Ok(());
    }
    let manifest = fs::read_to_string(&path)
        .map_err(|why| io::Error::other(format!("the cache's stamp needs {}: {why}", path.display())))?;
    let mut table = "";
    for line in manifest.lines().map(str::trim).filter(|line| !line.starts_with('#')) {
        if line.starts_with('[') {
            table = line;
        }
        if table.contains("dependencies") && !table.contains("dev-dependencies") {
            let words = line.split(|it: char| !it.is_alphanumeric() && it != '-' && it != '_');
            for name in words.filter_map(|word| word.strip_prefix("crowfly-")) {
                add_with_dependencies(Path::new("..").join(name), folders)?;
            }
        }
    }
    Ok(())
}

fn hash_tree(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    path.hash(hasher);
    if path.is_file() {
        fs::read(path)?.hash(hasher);
        return Ok(());
    }
    let mut children = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    // A link may dangle, as an editor's lock does.
    children.retain(|child| child.exists());
    children.sort();
    children.iter().try_for_each(|child| hash_tree(child, hasher))
}
