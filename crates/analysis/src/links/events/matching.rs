//! Whether the key that is sent is the one that a receiver waits for.

use crowfly_frameworks::events::Bus;
use crowfly_resolve::Symbol;

use crate::constants::HOLE;
use crate::{Analysis, trail};

/// The most words of a key that are matched against wildcards.
const MOST_WORDS: usize = 32;

/// The values of each part.
pub(super) type Key = Vec<Vec<Atom>>;

/// One value of a part of a key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Atom {
    /// It agrees with everything.
    Any,
    Unknown,
    /// It has a [`HOLE`] for each unknown run.
    Text(String),
    /// A constant whose text is not known.
    Constant(Symbol),
    /// A function.
    Symbol(Symbol),
    /// A class of the workspace. Unless it is exact, the value may be of a subclass.
    Type {
        class: Symbol,
        is_exact: bool,
    },
    /// A class that only a variable's name suggests.
    Guess(Symbol),
    /// A library's class.
    Foreign(String),
    /// An object, with the variable that it was made for and its class in the workspace, as far as known.
    Object {
        home: Option<Symbol>,
        class: Option<Symbol>,
    },
}

/// How well two keys agree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Agreement {
    None,
    /// Nothing speaks for it or against it.
    Open,
    /// Something speaks for it, and something is not known.
    Partial,
    Whole,
}

pub(super) fn agreement(analysis: &Analysis<'_>, bus: &Bus, sent: &Key, awaited: &Key) -> Agreement {
    let (mut worst, mut is_telling) = (Agreement::Whole, false);
    for (sent, awaited) in sent.iter().zip(awaited) {
        let pairs = sent.iter().flat_map(|left| awaited.iter().map(move |right| (left, right)));
        let part =
            pairs.map(|(left, right)| of_atoms(analysis, bus, left, right)).max().unwrap_or(Agreement::None);
        if part == Agreement::None {
            return part;
        }
        // The last part names the message itself. The others only say where it goes.
        is_telling = part > Agreement::Open && !awaited.contains(&Atom::Any)
            || is_telling && awaited.contains(&Atom::Any);
        worst = worst.min(part);
    }
    if is_telling { worst.max(Agreement::Partial) } else { worst }
}

fn of_atoms(analysis: &Analysis<'_>, bus: &Bus, sent: &Atom, awaited: &Atom) -> Agreement {
    let inherited = if bus.delivers_subtypes { Agreement::Whole } else { Agreement::Partial };
    let only_if = |holds: bool, agreement| if holds { agreement } else { Agreement::None };
    match (sent, awaited) {
        (Atom::Guess(_), Atom::Any) => Agreement::Partial,
        (Atom::Guess(sent), Atom::Type { class, .. }) => only_if(sent == class, Agreement::Partial),
        (_, Atom::Any) => Agreement::Whole,
        (Atom::Symbol(_), _) | (_, Atom::Symbol(_)) => only_if(sent == awaited, Agreement::Whole),
        (Atom::Unknown | Atom::Any, _) | (_, Atom::Unknown) => Agreement::Open,
        (Atom::Text(sent), Atom::Text(awaited)) => of_texts(bus, sent, awaited),
        (Atom::Constant(_), Atom::Text(text)) | (Atom::Text(text), Atom::Constant(_)) => {
            only_if(!text.is_empty(), Agreement::Open)
        }
        (&Atom::Type { class: sent, is_exact }, &Atom::Type { class: awaited, .. }) => match () {
            () if sent == awaited => Agreement::Whole,
            () if inherits(analysis, sent, awaited) => inherited,
            () => only_if(!is_exact && inherits(analysis, awaited, sent), Agreement::Partial),
        },
        (&Atom::Type { class, .. }, Atom::Foreign(name)) => {
            let is_base = trail::of_bases(analysis, class).iter().any(|it| it.is_direct && it.name == name);
            only_if(is_base || name == "Object", inherited)
        }
        (&Atom::Object { home, class }, &Atom::Object { home: other_home, class: other_class }) => {
            match (home.zip(other_home), class.zip(other_class)) {
                (Some((home, other)), _) => only_if(home == other, Agreement::Whole),
                (_, Some((class, other))) => only_if(
                    class == other || inherits(analysis, class, other) || inherits(analysis, other, class),
                    Agreement::Whole,
                ),
                _ => Agreement::None,
            }
        }
        _ => only_if(sent == awaited, Agreement::Whole),
    }
}

fn inherits(analysis: &Analysis<'_>, class: Symbol, ancestor: Symbol) -> bool {
    let (mut found, mut next) = (vec![class], 0);
    while let Some(&current) = found.get(next) {
        let mut more =
            Vec::from_iter(analysis.supertypes(current).into_iter().map(|it| analysis.canonical(it)));
        more.retain(|it| !found.contains(it));
        found.extend(more);
        next += 1;
    }
    found[1..].contains(&ancestor)
}

fn of_texts(bus: &Bus, sent: &str, awaited: &str) -> Agreement {
    let is_setting = |text: &str| text.contains("${") || text.contains("#{");
    let is_pattern = awaited.split('.').any(|it| matches!(it, "*" | "**" | "#"));
    if sent.contains(HOLE) || awaited.contains(HOLE) {
        let may_agree = may_be(sent, awaited) || may_be(awaited, sent) || is_pattern;
        return if may_agree { Agreement::Partial } else { Agreement::None };
    }
    let words = |text| Vec::from_iter(str::split(text, '.').take(MOST_WORDS));
    match () {
        () if sent == awaited => Agreement::Whole,
        () if is_pattern
            && (awaited == "*" && bus.relays.is_empty() || fits(&words(sent), &words(awaited))) =>
        {
            if bus.has_wildcards { Agreement::Whole } else { Agreement::Partial }
        }
        // A setting's value is in a file that is not read.
        () if is_setting(sent) != is_setting(awaited) && !sent.is_empty() && !awaited.is_empty() => {
            Agreement::Open
        }
        () => Agreement::None,
    }
}

/// Whether filling the holes of a pattern can give a text, going by what stands before and after them.
fn may_be(pattern: &str, text: &str) -> bool {
    let (Some((start, _)), Some((_, end))) = (pattern.split_once(HOLE), pattern.rsplit_once(HOLE)) else {
        return false;
    };
    let (own_start, own_end) =
        (text.split(HOLE).next().unwrap_or(text), text.rsplit(HOLE).next().unwrap_or(text));
    let is_open = text.contains(HOLE);
    (own_start.starts_with(start) || is_open && start.starts_with(own_start))
        && (own_end.ends_with(end) || is_open && end.ends_with(own_end))
}

/// Whether words fit a pattern in which `*` is one word, and `#` or `**` any number.
fn fits(words: &[&str], pattern: &[&str]) -> bool {
    // Whether the pattern so far can cover each number of words.
    let mut covered = Vec::from_iter((0..=words.len()).map(|it| it == 0));
    for &wanted in pattern {
        let next = |count: usize| match wanted {
            "#" | "**" => covered[..=count].contains(&true),
            _ => count > 0 && covered[count - 1] && (wanted == "*" || wanted == words[count - 1]),
        };
        covered = (0..=words.len()).map(next).collect();
    }
    covered[words.len()]
}

pub(super) fn is_generic(analysis: &Analysis<'_>, key: &Key) -> bool {
    let is_generic = |it: &Atom| matches!(*it, Atom::Type { class, .. } if !analysis.view.definition(class).type_parameters.is_empty());
    key.iter().flatten().any(is_generic)
}

/// A key as a person would write it: `post_save Order`, `mail welcome`.
pub(super) fn describe(analysis: &Analysis<'_>, key: &Key) -> String {
    let name = |atom: &Atom| match atom {
        Atom::Any | Atom::Object { home: None, class: None } => String::new(),
        Atom::Unknown => "…".to_owned(),
        Atom::Text(text) | Atom::Foreign(text) => text.replace(HOLE, "…"),
        Atom::Constant(it)
        | Atom::Symbol(it)
        | Atom::Guess(it)
        | Atom::Type { class: it, .. }
        | Atom::Object { home: Some(it), .. }
        | Atom::Object { class: Some(it), .. } => analysis.view.name(*it).to_owned(),
    };
    let part = |atoms: &Vec<Atom>| {
        // A task goes by its function, and by a name that says the same at more length.
        let function = atoms.iter().find(|it| matches!(it, Atom::Symbol(_)));
        function.map_or_else(|| Vec::from_iter(atoms.iter().map(name)).join("|"), name)
    };
    Vec::from_iter(key.iter().map(part).filter(|it| !it.is_empty())).join(" ")
}
