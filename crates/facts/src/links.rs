//! What joins files that no import joins.
//!
//! A file *offers* something under a key, and an [`Expr::Link`] in any file, of any language, means all
//! that is offered under that key. A [`Relation`] says that two symbols hold the same data.
//!
//! ```text
//! schema.sql      CREATE TABLE orders (…)            offers the table under `orders`
//! Order.java      @Column(name = "net") long total   relates `total` to the member `net` of that link
//! ```

use serde::{Deserialize, Serialize};

use crate::{Builder, Expr, ExprId, FileFacts, NameId};

/// What a key names. Keys of different kinds never match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LinkKind {
    /// A table or view of a database, by its name in lower case and without a schema.
    Table,
    /// A model of an ORM, by the name that its client or a string knows it by.
    Model,
    /// A module of settings.
    Settings,
    /// A template, by the name that it is rendered under.
    Template,
    /// The variables that a template is given, by the name of the template.
    Context,
    /// A component, directive, pipe or filter, by the name that templates use.
    Component,
    /// A part of a mapper that others refer to, by its namespace and id.
    Fragment,
    /// An entity of JPA, by the name that its queries use.
    Entity,
    /// A class, by the short name in lower case that a mapper may give it.
    TypeAlias,
    /// A `.proto` file, by its name. The empty name finds them all.
    Protobuf,
    /// The packages that a module of Java exports, by the name of the module.
    Module,
    /// A function that another language exports to C, by its name.
    Export,
    /// An object that a framework makes, by the name that code asks for it with.
    Service,
    /// Nothing. The key is one way to write a name whose case does not matter.
    Spelling,
}

impl LinkKind {
    /// Its name in answers.
    pub fn label(self) -> &'static str {
        match self {
            Self::Table => "table",
            Self::Model => "model",
            Self::Settings => "settings",
            Self::Template => "template",
            Self::Context => "context",
            Self::Component => "component",
            Self::Fragment => "fragment",
            Self::Entity => "entity",
            Self::TypeAlias => "alias",
            Self::Protobuf => "protobuf",
            Self::Module => "module",
            Self::Export => "export",
            Self::Service => "service",
            Self::Spelling => "spelling",
        }
    }

    /// The text by which [`KeyKind::Offers`](crate::KeyKind::Offers) finds the files that offer `name`.
    pub fn key(self, name: &str) -> String {
        format!("{} {name}", self.label())
    }
}

/// Something that a file offers to the links of all files.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Offer {
    /// See [`LinkKind::key`].
    pub key: NameId,
    /// What the links mean.
    pub target: ExprId,
}

/// Two symbols that a framework makes hold the same data. Either may be in another file.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Relation {
    /// How they are related.
    pub kind: RelationKind,
    /// A field, or a type if the relation holds for each of its fields.
    pub subject: ExprId,
    /// What it is related to.
    pub relative: ExprId,
}

/// What the relative of a [`Relation`] is to a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RelationKind {
    /// The column that stores it. For a type it is the table, whose columns are named after the fields.
    Column,
    /// A method that queries by it and spells it in its name, as `findByTotal` does.
    Query,
    /// A method that copies it without naming it.
    Copy,
}

impl FileFacts {
    /// What the file offers under a [key](LinkKind::key).
    pub fn offered(&self, key: &str) -> impl Iterator<Item = ExprId> {
        let key = self.find_name(key);
        self.offers.iter().filter(move |it| Some(it.key) == key).map(|it| it.target)
    }
}

impl Builder {
    /// Offers what `target` means to the links of this kind and name.
    pub fn offer(&mut self, kind: LinkKind, name: &str, target: ExprId) {
        let key = self.intern(&kind.key(name));
        self.facts.offers.push(Offer { key, target });
    }

    /// All that the workspace offers under this kind and name.
    pub fn link(&mut self, kind: LinkKind, name: &str) -> ExprId {
        let (key, name) = (self.intern(&kind.key(name)), self.intern(name));
        self.add(Expr::Link { key, name })
    }

    /// The table of this name, wherever the workspace creates it.
    pub fn table(&mut self, name: &str) -> ExprId {
        self.link(LinkKind::Table, &name.to_lowercase())
    }

    /// A column of a [table](Self::table).
    pub fn column(&mut self, table: ExprId, name: &str) -> ExprId {
        self.column_among([table], name)
    }

    /// A column of one of several tables, as in a join.
    pub fn column_among(&mut self, tables: impl IntoIterator<Item = ExprId>, name: &str) -> ExprId {
        let (tables, name) = (self.expressions(tables), self.intern(name));
        self.add(Expr::Column { tables, name })
    }

    /// Records a relation. Each side must end in a [name](FileFacts::last_name), by which it is found.
    pub fn relate(&mut self, kind: RelationKind, subject: ExprId, relative: ExprId) {
        self.facts.relations.push(Relation { kind, subject, relative });
    }
}
