//! The English plurals by which Laravel names tables, and the singulars by which it names parameters.

/// Endings in the singular and the plural. The first that fits counts.
const ENDINGS: [(&str, &str); 22] = [
    ("person", "people"),
    ("child", "children"),
    ("woman", "women"),
    ("index", "indices"),
    ("status", "statuses"),
    ("quiz", "quizzes"),
    ("medium", "media"),
    ("sis", "ses"),
    ("elf", "elves"),
    ("eaf", "eaves"),
    ("ife", "ives"),
    ("ay", "ays"),
    ("ey", "eys"),
    ("oy", "oys"),
    ("uy", "uys"),
    ("y", "ies"),
    ("ss", "sses"),
    ("us", "uses"),
    ("ias", "iases"),
    ("ch", "ches"),
    ("sh", "shes"),
    ("x", "xes"),
];
const UNCOUNTED: &str =
    "audio data equipment feedback information media metadata money news people series species staff";

pub(super) fn plural(name: &str) -> String {
    let by_ending = || ENDINGS.iter().find_map(|(one, many)| Some([name.strip_suffix(one)?, many].concat()));
    match name.rsplit('_').next() {
        Some(last) if crate::spelled::lists(UNCOUNTED, last) => name.to_owned(),
        _ => by_ending().unwrap_or_else(|| format!("{}s", name.trim_end_matches('s'))),
    }
}

pub(super) fn singular(name: &str) -> String {
    let mut endings = ENDINGS.iter().filter(|it| !["sis", "us", "ife"].contains(&it.0));
    let by_ending = endings.find_map(|(one, many)| Some([name.strip_suffix(many)?, one].concat()));
    by_ending.unwrap_or_else(|| name.strip_suffix('s').unwrap_or(name).to_owned())
}
