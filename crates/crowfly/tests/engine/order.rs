//! No answer depends on the questions before it.
//!
//! This checks the resolution cases. `ORDER_ROOTS`, a list of folders as in `PATH`, checks those too.

use std::env;
use std::path::Path;

use crowfly_index::{Index, Options};
use crowfly_resolve::{Project, Resolver};
use rayon::prelude::*;

#[test]
fn shuffling_the_questions_changes_no_answer() {
    let scratch = tempfile::tempdir().unwrap();
    let mut roots = crate::unpack_cases("", scratch.path());
    roots.extend(env::var_os("ORDER_ROOTS").iter().flat_map(env::split_paths));
    let checked: usize = roots.iter().map(|root| check(root)).sum();
    println!("{checked} references in {} trees", roots.len());
    assert!(checked > roots.len());
}

/// Returns how many references it checked.
fn check(root: &Path) -> usize {
    let snapshot = Index::open(root, &Options::default()).unwrap().refresh(&mut |_| {}).unwrap();
    let files = snapshot.files();
    let sites: Vec<_> =
        files.flat_map(|file| snapshot.facts(file).references.iter().map(move |it| (file, it))).collect();
    let answers = |seed: Option<u64>| {
        let mut order: Vec<usize> = (0..sites.len()).collect();
        seed.into_iter().for_each(|seed| fastrand::Rng::with_seed(seed).shuffle(&mut order));
        let resolver = Resolver::new(&*snapshot);
        let mut answers: Vec<_> =
            order.into_iter().map(|it| (it, resolver.resolve(sites[it].0, sites[it].1))).collect();
        answers.sort_by_key(|&(position, _)| position);
        answers
    };
    let runs: Vec<_> = [None, Some(1), Some(2)].into_par_iter().map(answers).collect();
    for ((position, expected), (_, found)) in
        runs[1..].iter().flat_map(|shuffled| runs[0].iter().zip(shuffled))
    {
        let (file, reference) = sites[*position];
        assert_eq!(
            found,
            expected,
            "{}: {} at byte {}",
            root.display(),
            snapshot.path(file),
            reference.offset
        );
    }
    sites.len()
}
