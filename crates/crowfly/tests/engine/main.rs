//! Properties of lowering and resolution that are checked below the command line.

mod fuzz;
mod order;

use std::fs;
use std::path::{Path, PathBuf};

/// Writes out each resolution case whose name starts with `prefix`, and returns their roots.
fn unpack_cases(prefix: &str, into: &Path) -> Vec<PathBuf> {
    let cases = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases")).unwrap();
    let mut cases: Vec<PathBuf> = cases.map(|case| case.unwrap().path()).collect();
    cases.retain(|case| case.file_name().unwrap().to_string_lossy().starts_with(prefix));
    cases.sort();
    cases.iter().map(|case| unpack(case, into)).collect()
}

fn unpack(case: &Path, into: &Path) -> PathBuf {
    let root = into.join(case.file_stem().unwrap());
    for section in fs::read_to_string(case).unwrap().split("\n-- ").skip(1) {
        let (name, text) = section.split_once(" --").unwrap();
        fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
        fs::write(root.join(name), text).unwrap();
    }
    root
}
