//! A fuzzer for lowering and resolution: it damages the files of the resolution cases, token by
//! token, and asks every question about what is left.
//!
//! As a test it makes a few seeded rounds. For a real run, name a language and a time:
//!
//! ```text
//! FUZZ=java FUZZ_SECONDS=180 FUZZ_SEED=1 cargo test --test engine fuzz -- --nocapture
//! ```

use std::path::Path;
use std::time::{Duration, Instant};
use std::{env, fs, panic};

use crowfly_index::{Index, Options, Snapshot};
use crowfly_resolve::{FileId, Project, Resolver, Symbol};
use fastrand::Rng;

const ROUNDS_IN_A_TEST: usize = 4;
const ROUNDS_IN_A_RUN: usize = 40;
const STRANGE: &[&str] =
    &["é", "名", "\u{301}", "\n", "\"", "'", "`", "\\", "/*", "#", "$", "@", "<", "...", "=>", "0"];

#[test]
fn damaged_source_never_breaks_lowering_or_resolution() {
    let number = |name| env::var(name).ok().map(|text| text.parse::<u64>().unwrap());
    let deadline = number("FUZZ_SECONDS").map(|seconds| Instant::now() + Duration::from_secs(seconds));
    let mut random = Rng::with_seed(number("FUZZ_SEED").unwrap_or(0));
    let scratch = tempfile::tempdir().unwrap();
    let roots = crate::unpack_cases(&env::var("FUZZ").map(|it| it + "-").unwrap_or_default(), scratch.path());
    assert!(!roots.is_empty(), "no case is of that language");
    let mut inputs = 0;
    while inputs == 0 || deadline.is_some_and(|deadline| Instant::now() < deadline) {
        let rounds = if deadline.is_some() { ROUNDS_IN_A_RUN } else { ROUNDS_IN_A_TEST };
        inputs += roots.iter().map(|root| fuzz(root, rounds, &mut random)).sum::<usize>();
    }
    println!("{inputs} inputs");
}

/// Returns how many inputs it tried.
fn fuzz(root: &Path, rounds: usize, random: &mut Rng) -> usize {
    let mut index = Index::open(root, &Options::default()).unwrap();
    let clean = index.refresh(&mut |_| {}).unwrap();
    let sources = clean.files().filter(|&file| clean.syntax(file).is_some());
    let sources: Vec<(&str, String)> =
        sources.map(|file| (clean.path(file), clean.text(file).unwrap())).collect();
    let vocabulary: Vec<&str> = sources.iter().flat_map(|(_, text)| tokens(text)).collect();
    for _ in 0..rounds {
        let (path, text) = &sources[random.usize(..sources.len())];
        let damaged = damage(text, &vocabulary, random);
        fs::write(root.join(path), &damaged).unwrap();
        let snapshot = index.refresh(&mut |_| {}).unwrap();
        let check = || {
            assert_eq!(snapshot.unread_code().next(), None, "lowering panicked or hung");
            rayon::scope(|_| snapshot.files().for_each(|file| ask_everything(&snapshot, file)));
        };
        let outcome = panic::catch_unwind(panic::AssertUnwindSafe(check));
        assert!(outcome.is_ok(), "{}, with this as {path}:\n{damaged}", root.display());
        fs::write(root.join(path), text).unwrap();
    }
    rounds
}

/// Words, and every other character on its own.
fn tokens(text: &str) -> Vec<&str> {
    let is_word = |character: char| character.is_alphanumeric() || character == '_';
    let mut rest = text;
    let next = || {
        let length = rest.find(|it| !is_word(it)).unwrap_or(rest.len()).max(rest.chars().next()?.len_utf8());
        let (token, after) = rest.split_at(length);
        rest = after;
        Some(token)
    };
    std::iter::from_fn(next).collect()
}

fn damage(text: &str, vocabulary: &[&str], random: &mut Rng) -> String {
    let is_word = |token: &&str| token.starts_with(char::is_alphabetic);
    let words: Vec<&str> = vocabulary.iter().copied().filter(is_word).collect();
    let mut tokens = tokens(text);
    // Swapping names alone keeps the syntax, and ties types and imports into knots.
    let kinds = if random.bool() { 1 } else { 6 };
    for _ in 0..random.usize(1..12) {
        let start = random.usize(..=tokens.len());
        let run = start..tokens.len().min(start + random.usize(1..30));
        match random.usize(..kinds) {
            0 => tokens[start..]
                .iter_mut()
                .filter(|it| is_word(it))
                .take(1)
                .for_each(|it| *it = random.choice(&words).unwrap()),
            1 => tokens.insert(start, random.choice(vocabulary).unwrap()),
            2 => tokens.insert(start, random.choice(STRANGE).unwrap()),
            3 => drop(tokens.drain(run)),
            4 => drop(tokens.drain(run.start..run.end.min(start + 1))),
            _ => {
                let (copy, to) = (tokens[run].to_vec(), random.usize(..=tokens.len()));
                tokens.splice(to..to, copy);
            }
        }
    }
    tokens.concat()
}

fn ask_everything(snapshot: &Snapshot, file: FileId) {
    let (facts, text, resolver) =
        (snapshot.facts(file), snapshot.text(file).unwrap(), Resolver::new(snapshot));
    for (reference, _) in resolver.resolve_file(file) {
        assert!(
            text.get(reference.offset as usize..).is_some_and(|it| !it.is_empty()),
            "{reference:?} is outside the text"
        );
    }
    for (id, definition) in facts.definitions().filter(|&(id, _)| facts.is_symbol(id)) {
        assert!(
            text.is_char_boundary(definition.offset as usize) && text.get(definition.span.range()).is_some(),
            "{definition:?}"
        );
        let symbol = Symbol { file, id };
        assert!(resolver.places(symbol).contains(&symbol), "{definition:?} is no place of itself");
        resolver.qualified_name(symbol);
        resolver.spellings(symbol);
        resolver.subtypes(symbol);
        resolver.overridden(symbol);
        resolver.overriders(symbol);
    }
    resolver.importers(file);
}
