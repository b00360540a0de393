//! Ruby has no modules to import: `require` runs a file, and all constants share one space.

use crowfly_facts::Specifier;
use crowfly_resolve::semantics::Semantics;
use crowfly_resolve::untyped::{Adder, Untyped};
use crowfly_resolve::{Dialect, FileId, Imported, Project, Rules};

use super::CONSTRUCTOR;
use super::semantics::RubySemantics;

static DIALECT: Dialect = Dialect {
    family: "ruby",
    dynamic: true,
    line_ends_statement: true,
    untyped: Some(&UNTYPED),
    builtins: &["ruby/core.rbs"],
    root_class: Some("Object"),
    tuple_class: Some("Array"),
    constructors: &[CONSTRUCTOR],
    constructor_words: &["new"],
    ..Dialect::PLAIN
};

static UNTYPED: Untyped = Untyped {
    applies_to: |_| true,
    adders: &[
        Adder { name: "<<", argument: 0, takes_many: false },
        Adder { name: "[]=", argument: 1, takes_many: false },
        Adder { name: "add", argument: 0, takes_many: false },
        Adder { name: "concat", argument: 0, takes_many: true },
        Adder { name: "push", argument: 0, takes_many: false },
        Adder { name: "unshift", argument: 0, takes_many: false },
    ],
    library_members: "add body call close debug error execute flush get id info load match message open parse path \
                      post print read rewind run start status text value warn write",
    surplus_arguments: None,
};

pub(super) struct RubyRules;

impl Rules for RubyRules {
    fn dialect(&self) -> &'static Dialect {
        &DIALECT
    }

    fn semantics<'p>(&'p self) -> Box<dyn Semantics<'p> + 'p> {
        Box::<RubySemantics>::default()
    }

    fn import(&self, _project: &dyn Project, _from: FileId, _specifier: Specifier<'_>) -> Imported {
        Imported::Unknown
    }

    fn needs_imports(&self) -> bool {
        false
    }

    fn module_name(&self, _project: &dyn Project, _file: FileId) -> String {
        String::new()
    }
}
