//! The calls by which an ORM or a driver goes to the database. A flow ends at them.

use crate::{FRAMEWORKS, Framework};

/// One library's ways to the database. A name that ends in `*` stands for all that start so.
pub struct Store {
    /// The modules that they come from. Those of the framework's stubs count too.
    pub libraries: &'static [&'static str],
    /// The methods that change rows.
    pub writes: &'static str,
    /// The methods that read them.
    pub reads: &'static str,
}

/// What a call does in the database.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    /// It changes rows.
    Write,
    /// It only reads them.
    Read,
}

impl Store {
    /// What a method of this name does.
    pub fn access(&self, name: &str) -> Option<Access> {
        let fits = |it: &str| it.strip_suffix('*').map_or(it == name, |start| name.starts_with(start));
        let lists = [(self.writes, Access::Write), (self.reads, Access::Read)];
        lists.into_iter().find(|(names, _)| names.split(' ').any(fits)).map(|(_, access)| access)
    }
}

/// The stores of a language, each with its framework.
pub fn of(language: &str) -> impl Iterator<Item = (&'static Framework, &'static Store)> {
    let frameworks = FRAMEWORKS.iter().filter(move |it| it.languages.contains(&language));
    frameworks.filter_map(|it| Some((it, it.store.as_ref()?)))
}
