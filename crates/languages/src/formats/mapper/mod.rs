//! The XML mappers of MyBatis, and the statements in its annotations. Internal: it may change in any release.
//!
//! See <https://mybatis.org/mybatis-3/sqlmap-xml.html>. A mapper is resolved by Java's rules:
//!
//! ```text
//! <mapper namespace="a.Orders">        the interface
//! <select id="load">                   its method
//! #{order.total}, test="total > 0"     a keyword of a call of that method, and members of it
//! <result property="total">            a member of the result map's type
//! <sql id>, <resultMap id>             constants, which are offered under their full names
//! ```

mod parameters;
mod results;
mod statements;
mod tree;

use crowfly_facts::{Builder, Expr, ExprId, FileFacts, Kind, LinkKind, Namespaces, Role, Span};
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::results::{map_columns, result_column};
use self::statements::Statement;
use self::tree::{Element, Value};
use crate::formats::{Format, Layer};
use crate::sql::{Lowered, Text};

pub(crate) static FORMAT: Format =
    Format { name: "mybatis", layer: Layer::Mapper, host: "java", extensions: &["xml"], claims, lower };

/// The root element comes within this many bytes, after any licence.
const HEAD_BYTES: usize = 4096;
/// How often the bytes of a file may be visited, on average.
const MAX_VISITS: usize = 32;
/// The aliases that MyBatis has for the language's own types.
const BUILTIN_ALIASES: &str = "arraylist bigdecimal biginteger boolean byte char character collection date decimal \
    double float hashmap int integer iterator list long map object resultset short string";

/// One file's mapper, or one annotation's statement.
struct Mapper<'m> {
    out: &'m mut Builder,
    text: &'m Text,
    namespace: &'m str,
    /// The file's `<sql>` and `<resultMap>` elements, by their tags and ids.
    parts: FxHashMap<(&'m str, &'m str), &'m Element<'m>>,
    /// Where the result maps start that a statement has filled.
    used_maps: FxHashSet<usize>,
    /// How many more bytes may be visited. Includes and nested maps may multiply, or form a cycle.
    fuel: usize,
}

fn claims(_path: &str, text: &str) -> bool {
    let head = &text[..text.floor_char_boundary(HEAD_BYTES)];
    head.split_once("<mapper").is_some_and(|(_, rest)| rest.trim_start().starts_with("namespace"))
}

fn lower(_path: &str, source: &str) -> FileFacts {
    let (mut out, mut text) = (Builder::default(), Text::default());
    text.push(source, 0);
    let document = tree::parse(&text);
    document.comments.iter().for_each(|it| out.comment(it.clone().into()));
    if let Some(root) = document.root.elements().find(|it| it.tag == "mapper") {
        Mapper::new(&mut out, &text).mapper(root);
    }
    out.finish()
}

/// Lowers the statement in an annotation of `method`. It may be a `<script>`.
pub fn lower_statement(out: &mut Builder, text: &Text, method: ExprId) -> Lowered {
    let is_script = text.as_str().trim_start().starts_with("<script>");
    let root = if is_script { tree::parse(text).root } else { Element::of_text(text) };
    let (call, mut mapper) = (out.call(method, &[]), Mapper::new(out, text));
    Statement::new(&mut mapper, call).lower(&root).0
}

/// The key under which a mapper offers the table that an `Example` class filters.
pub fn example_key(class: &str) -> String {
    format!("table of {class}")
}

/// The member of a mapper's interface that is the table of the entity `class`, where a framework knows it.
pub fn table_member(class: &str) -> String {
    format!("$table of {class}")
}

impl<'m> Mapper<'m> {
    fn new(out: &'m mut Builder, text: &'m Text) -> Self {
        Self {
            out,
            text,
            namespace: "",
            parts: FxHashMap::default(),
            used_maps: FxHashSet::default(),
            fuel: MAX_VISITS * text.as_str().len(),
        }
    }

    fn mapper(&mut self, root: &'m Element<'m>) {
        self.namespace = root.attribute("namespace").map_or("", |it| it.text);
        let class = root.attribute("namespace").map_or(ExprId::UNKNOWN, |it| self.qualified_class(it));
        let instance = self.out.add(Expr::Instance(class));
        root.elements()
            .filter(|it| matches!(it.tag, "sql" | "resultMap"))
            .for_each(|it| self.define_part(it));
        let mut uses = statements::Uses::default();
        for element in root.elements() {
            match element.tag {
                "select" | "insert" | "update" | "delete" => self.statement(element, instance, &mut uses),
                "resultMap" => self.result_map(element, ExprId::UNKNOWN, instance),
                _ => {}
            }
        }
        self.finish(root, instance, uses);
    }

    fn define_part(&mut self, element: &'m Element<'m>) {
        let Some((id, name)) = element.attribute("id").and_then(|it| Some((it, self.locate(it)?))) else {
            return;
        };
        self.parts.insert((element.tag, id.text), element);
        let part = self.out.define(id.text, Kind::Constant, name.start);
        self.out[part].span = element.range.clone().into();
        let target = self.out.add(Expr::Definition(part));
        self.out.offer(
            LinkKind::Fragment,
            &format!("{} {}.{}", element.tag, self.namespace, id.text),
            target,
        );
    }

    /// The `<sql>` or `<resultMap>` of this file that an id names.
    fn part(&self, tag: &'m str, id: Value<'m>) -> Option<&'m Element<'m>> {
        let own = id.text.strip_prefix(self.namespace).and_then(|it| it.strip_prefix('.'));
        self.parts.get(&(tag, own.unwrap_or(id.text))).copied()
    }

    /// Refers to a `<sql>` or a `<resultMap>` of any file.
    fn refer_to_part(&mut self, tag: &str, id: Value<'m>) {
        let (owner, name) = self.split_id(id);
        let namespace = owner.map_or(self.namespace, |(owner, _)| owner.text);
        let link = self.out.link(LinkKind::Fragment, &format!("{tag} {namespace}.{}", name.text));
        self.refer(name, link, Role::Read);
    }

    /// Splits `a.Orders.load`, and refers to the interface.
    fn split_id(&mut self, id: Value<'m>) -> (Option<(Value<'m>, ExprId)>, Value<'m>) {
        let Some(dot) = id.text.rfind('.') else { return (None, id) };
        let owner = id.part(0..dot);
        (Some((owner, self.qualified_class(owner))), id.part(dot + 1..id.text.len()))
    }

    /// An instance of the class that the first of some attributes names, in full or by an alias.
    fn instance(&mut self, element: &Element<'m>, attributes: &[&str]) -> Option<ExprId> {
        let class = self.class(attributes.iter().find_map(|it| element.attribute(it))?);
        Some(self.out.add(Expr::Instance(class)))
    }

    fn class(&mut self, name: Value<'m>) -> ExprId {
        let alias = name.text.to_lowercase();
        if alias.contains('.') {
            return self.qualified_class(name);
        }
        if alias.is_empty() || crate::words::lists(BUILTIN_ALIASES, &alias) {
            return ExprId::UNKNOWN;
        }
        let (first, rest) = name.text.split_at(name.text.ceil_char_boundary(1));
        let key = self.out.intern(&LinkKind::TypeAlias.key(&alias));
        let class = self.out.intern(&(first.to_uppercase() + rest));
        let link = self.out.add(Expr::Link { key, name: class });
        self.refer(name, link, Role::Type);
        link
    }

    /// `a.b.Outer$Inner`.
    fn qualified_class(&mut self, name: Value<'m>) -> ExprId {
        let words = name.split(&['.', '$']);
        let first = words.iter().position(|it| it.text.starts_with(char::is_uppercase));
        let Some(first) = first.filter(|&it| it > 0) else { return ExprId::UNKNOWN };
        let package = self.out.module(&name.text[..words[first].start - name.start - 1]);
        words[first..].iter().fold(package, |base, &word| {
            let class = self.out.member(base, word.text, Namespaces::TYPE);
            self.refer(word, class, Role::Type);
            class
        })
    }

    /// Refers to each property of `a.b`, and gives the last.
    fn properties(&mut self, owner: ExprId, path: Value<'m>, role: Role) -> ExprId {
        path.split(&['.']).into_iter().fold(owner, |base, word| {
            let property = self.out.member(base, word.text, Namespaces::VALUE);
            self.refer(word, property, role);
            property
        })
    }

    fn refer(&mut self, word: Value<'_>, lookup: ExprId, role: Role) {
        if let Some(span) = self.locate(word) {
            self.out.refer_if_found(word.text, span.start, role, lookup);
        }
    }

    fn locate(&self, word: Value<'_>) -> Option<Span> {
        self.text.locate(word.start..word.start + word.text.len())
    }

    fn can_visit(&mut self, bytes: usize) -> bool {
        self.fuel = self.fuel.saturating_sub(bytes);
        self.fuel > 0
    }
}
