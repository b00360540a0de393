//! The names of classes, functions and methods ignore case, so `getUrl` may be used as `getURL`.
//!
//! Searches go by exact words. So each file offers the spellings that it has, and this table groups them.

use crowfly_facts::{Builder, ExprId, KeyKind, LinkKind};
use crowfly_resolve::Project;
use rustc_hash::FxHashMap;

/// Starts the name of a class, which is apart from those of functions.
const CLASS_MARK: &str = "\\";

pub(super) fn offer(out: &mut Builder, name: &str, is_class: bool) {
    out.offer(LinkKind::Spelling, &marked(name, is_class), ExprId::UNKNOWN);
}

fn marked(name: &str, is_class: bool) -> String {
    [if is_class { CLASS_MARK } else { "" }, name].concat()
}

/// The spellings of each name, by its marked form in lower case.
pub(super) struct Spellings(FxHashMap<String, Vec<String>>);

impl Spellings {
    pub(super) fn read(project: &dyn Project) -> Self {
        let (prefix, mut groups) = (LinkKind::Spelling.key(""), FxHashMap::<_, Vec<String>>::default());
        for (key, _) in project.keys(KeyKind::Offers) {
            if let Some(name) = key.strip_prefix(&prefix) {
                let spelling = name.trim_start_matches(CLASS_MARK).to_owned();
                groups.entry(name.to_ascii_lowercase()).or_default().push(spelling);
            }
        }
        groups.retain(|_, it| it.len() > 1);
        groups.values_mut().for_each(|it| it.sort_unstable());
        Self(groups)
    }

    /// The other ways in which the workspace writes a name that it has.
    pub(super) fn others<'s>(&'s self, name: &str, is_class: bool) -> Vec<&'s str> {
        if self.0.is_empty() {
            return Vec::new();
        }
        match self.0.get(&marked(name, is_class).to_ascii_lowercase()) {
            Some(group) if group.iter().any(|it| it == name) => {
                group.iter().map(String::as_str).filter(|it| *it != name).collect()
            }
            _ => Vec::new(),
        }
    }
}
