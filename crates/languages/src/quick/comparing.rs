//! Whatever a quick parser takes, tree-sitter takes too, and gives the same tree for.

use std::fmt::Debug;
use std::path::PathBuf;
use std::{env, fs};

use crowfly_facts::Builder;

use super::Scanned;
use crate::syntax::{Grammar, Tree};

type Parse<G> = for<'t> fn(&'t str, &mut Builder) -> Option<Tree<'t, G>>;

/// None if the quick parser leaves the text to tree-sitter.
pub(crate) fn difference<G: Grammar<Field: Debug> + Debug>(
    parse: Parse<G>,
    text: &str,
) -> Option<Option<String>> {
    let (quick, mut builder) = (parse(text, &mut Builder::default())?, Builder::default());
    let difference = quick.difference(&Tree::parse(text, &mut builder).unwrap());
    Some(difference.or_else(|| builder.facts().problems.first().map(|it| format!("{it:?}"))))
}

/// The differences in the texts that lack or repeat one token of a sample.
pub(crate) fn when_garbled<G: Grammar<Field: Debug> + Debug>(
    parse: Parse<G>,
    sample: &Scanned<'_, G>,
) -> Vec<String> {
    let mut differences = Vec::new();
    for token in &sample.tokens {
        let (before, after) = (&sample.text[..token.start as usize], &sample.text[token.end() as usize..]);
        for text in [format!("{before} {after}"), format!("{before}{0} {0}{after}", token.text)] {
            differences.extend(difference(parse, &text).flatten());
        }
    }
    differences
}

/// Compares the files with an extension under the folder in the variable `SOURCES`.
pub(crate) fn assert_same_in_project<G: Grammar<Field: Debug> + Debug>(parse: Parse<G>, extension: &str) {
    let mut pending = vec![PathBuf::from(env::var_os("SOURCES").unwrap())];
    let (mut same, mut left, mut differences) = (0, 0, Vec::new());
    while let Some(path) = pending.pop() {
        pending.extend(fs::read_dir(&path).into_iter().flatten().map(|it| it.unwrap().path()));
        if let Some(text) =
            path.extension().filter(|&it| it == extension).and_then(|_| fs::read_to_string(&path).ok())
        {
            match difference(parse, &text.replace("\r\n", "\n")) {
                None => left += 1,
                Some(None) => same += 1,
                Some(Some(difference)) => differences.push(format!("{}: {difference}", path.display())),
            }
        }
    }
    println!("{same} files give the same tree, and {left} are left to tree-sitter");
    assert!(same > 0 && differences.is_empty(), "{}", differences.join("\n"));
}
