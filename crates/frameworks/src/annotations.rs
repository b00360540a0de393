//! The JVM's annotations as plain values, which outlive the facts that they are read from.

use crowfly_facts::{
    Builder, DefId, Expr, ExprId, FileFacts, List, Namespaces, RelationKind, Role, Shape, Span, Written,
};

use crate::imports;

/// One annotation, on a declaration or within another.
pub(crate) struct Annotation {
    pub(crate) name: String,
    pub(crate) span: Span,
    /// Each value with its element's name. An array gives one for each item.
    values: Vec<(String, Value)>,
}

struct Value {
    span: Span,
    content: Content,
}

enum Content {
    String(Word),
    Boolean(bool),
    Annotation(Annotation),
    Other,
}

/// The value of a string, or a part of it.
#[derive(Clone)]
pub(crate) struct Word {
    pub(crate) text: String,
    /// Where it starts, if the source spells it byte for byte.
    pub(crate) offset: Option<u32>,
}

/// The annotations that one library has on one declaration.
pub(crate) struct Annotations(pub(crate) Vec<Annotation>);

/// Whether a name comes from one of some packages.
pub(crate) fn is_from(facts: &FileFacts, name: ExprId, packages: &[&str]) -> bool {
    if imports::possible(facts, name)
        .into_iter()
        .any(|it| packages.iter().any(|of| imports::is_within(it, of)))
    {
        return true;
    }
    let full = full_name(facts, name);
    packages.iter().any(|it| full.strip_prefix(it).is_some_and(|rest| rest.starts_with('.')))
}

fn full_name(facts: &FileFacts, mut name: ExprId) -> String {
    let mut words = Vec::new();
    if let Expr::Apply { base, .. } = facts[name] {
        name = base;
    }
    loop {
        words.extend(facts.last_name(name).map(|it| &facts[it]));
        let Expr::Member { base, .. } = facts[name] else { break };
        name = base;
    }
    words.reverse();
    words.join(".")
}

/// The definitions that have annotations of some packages, each with those.
pub(crate) fn annotated(facts: &FileFacts, packages: &[&str]) -> Vec<(DefId, Annotations)> {
    let mut owners = Vec::from_iter(facts.decorated().map(|(id, _)| id));
    owners.dedup();
    let all = owners.into_iter().map(|id| (id, Annotations::of(facts, id, packages)));
    all.filter(|(_, it)| !it.0.is_empty()).collect()
}

impl Annotations {
    pub(crate) fn of(facts: &FileFacts, id: DefId, packages: &[&str]) -> Self {
        let own = facts.decorators(id).filter(|it| is_from(facts, it.expression, packages));
        Self(own.map(|it| Annotation::read(facts, &facts[it.name], it.span, it.arguments)).collect())
    }

    /// The first that has one of some names.
    pub(crate) fn find(&self, names: &[&str]) -> Option<&Annotation> {
        self.0.iter().find(|it| names.contains(&it.name.as_str()))
    }

    /// Those of one name, whether they are repeated or listed in a container.
    pub(crate) fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Annotation> {
        self.0
            .iter()
            .flat_map(|it| [it].into_iter().chain(it.nested("value")))
            .filter(move |it| it.name == name)
    }
}

impl Annotation {
    fn read(facts: &FileFacts, name: &str, span: Span, arguments: List<Written>) -> Self {
        let mut values = Vec::new();
        for argument in &facts[arguments] {
            let key = facts.key(argument).unwrap_or("value");
            let items = if let Shape::List(items) = argument.shape {
                &facts[items]
            } else {
                std::slice::from_ref(argument)
            };
            values.extend(
                items.iter().map(|it| (key.to_owned(), Value { span: it.span, content: content(facts, it) })),
            );
        }
        Self { name: name.to_owned(), span, values }
    }

    fn values(&self, key: &str) -> impl Iterator<Item = &Value> {
        self.values.iter().filter(move |it| it.0 == key).map(|it| &it.1)
    }

    /// Where each value of an element stands, whatever it is.
    pub(crate) fn spans(&self, key: &str) -> impl Iterator<Item = Span> {
        self.values(key).map(|it| it.span)
    }

    pub(crate) fn has(&self, key: &str) -> bool {
        self.values(key).next().is_some()
    }

    pub(crate) fn strings(&self, key: &str) -> impl Iterator<Item = &Word> {
        self.values(key)
            .filter_map(|it| if let Content::String(word) = &it.content { Some(word) } else { None })
    }

    pub(crate) fn string(&self, key: &str) -> Option<&Word> {
        self.strings(key).next()
    }

    pub(crate) fn is(&self, key: &str, wanted: bool) -> bool {
        self.values(key).any(|it| matches!(it.content, Content::Boolean(value) if value == wanted))
    }

    pub(crate) fn nested(&self, key: &str) -> impl Iterator<Item = &Self> {
        self.values(key)
            .filter_map(|it| if let Content::Annotation(inner) = &it.content { Some(inner) } else { None })
    }

    /// The name of a table or column that it gives under one of some keys.
    pub(crate) fn sql_name(&self, keys: &[&str]) -> SqlName {
        match keys.iter().find(|it| self.has(it)).map(|it| self.string(it)) {
            None => SqlName::Default,
            Some(name) => name.and_then(Word::sql_name).map_or(SqlName::Unknown, SqlName::Given),
        }
    }
}

/// What an annotation calls a table or a column.
#[derive(Clone)]
pub(crate) enum SqlName {
    /// It leaves that to the convention.
    Default,
    Given(Word),
    /// A constant does, or there is none.
    Unknown,
}

fn content(facts: &FileFacts, value: &Written) -> Content {
    let nested = || {
        let call = facts.call_in(value).filter(|it| it.span == value.span)?;
        let (Expr::New { class, .. } | Expr::Call { callee: class, .. }) = facts[call.expression] else {
            return None;
        };
        Some(Annotation::read(facts, &facts[facts.last_name(class)?], call.span, call.arguments))
    };
    match value.shape {
        Shape::Boolean(value) => Content::Boolean(value),
        Shape::Call => nested().map_or(Content::Other, Content::Annotation),
        _ => Word::of(facts, value).map_or(Content::Other, Content::String),
    }
}

impl Word {
    pub(crate) fn of(facts: &FileFacts, value: &Written) -> Option<Self> {
        let Shape::String(literal) = value.shape else { return None };
        let offset = literal.verbatim_from.map(|it| value.span.start + u32::from(it));
        Some(Self { text: facts.string(value)?.to_owned(), offset })
    }

    /// What some ASCII signs separate.
    pub(crate) fn split(&self, separators: &[char]) -> Vec<Self> {
        let mut end = 0;
        let parts = self.text.split(separators).map(|text| {
            let offset = self.offset.map(|it| it + end);
            end += text.len() as u32 + 1;
            Self { text: text.to_owned(), offset }
        });
        parts.filter(|it| !it.text.is_empty()).collect()
    }

    /// The name without its schema and its quotes.
    pub(crate) fn sql_name(&self) -> Option<Self> {
        self.split(&['.', '`', '"', '[', ']']).pop()
    }

    pub(crate) fn refer(&self, out: &mut Builder, role: Role, lookup: ExprId) {
        self.offset.into_iter().for_each(|it| out.refer_if_found(&self.text, it, role, lookup));
    }

    /// Refers to each property of `a.b`, starting at the value `owner`, and gives the last.
    pub(crate) fn refer_to_path(&self, out: &mut Builder, role: Role, owner: ExprId) -> ExprId {
        self.split(&['.']).iter().fold(owner, |base, word| {
            let property = out.member(base, &word.text, Namespaces::VALUE);
            word.refer(out, role, property);
            property
        })
    }
}

/// Relates a field to the column that its annotation names. The table may be a subclass's, and so unknown.
pub(crate) fn map_field(out: &mut Builder, field: DefId, table: ExprId, name: &SqlName) {
    let column = match name {
        SqlName::Default => return,
        SqlName::Unknown => ExprId::UNKNOWN,
        SqlName::Given(name) => {
            let column = out.column(table, &name.text);
            name.refer(out, Role::Read, column);
            column
        }
    };
    let field = out.add(Expr::Definition(field));
    out.relate(RelationKind::Column, field, column);
}

/// The type that a collection, a page or an optional holds. Any other is itself.
pub(crate) fn held_type(facts: &FileFacts, mut declared: ExprId) -> ExprId {
    while let Expr::Apply { arguments, .. } = facts[declared]
        && let Some(last) = facts[arguments].last()
    {
        declared = last.value;
    }
    declared
}

pub(crate) fn name_of(facts: &FileFacts, id: DefId) -> &str {
    &facts[facts[id].name]
}

/// A bean's property for a capitalised word. `URL` stays as it is.
pub(crate) fn decapitalised(word: &str) -> String {
    let (first, rest) = word.split_at(word.ceil_char_boundary(1));
    if rest.starts_with(char::is_uppercase) { word.to_owned() } else { first.to_lowercase() + rest }
}

/// Defines the name that `@Param("x")` gives a parameter, beside it and out of the code's sight.
pub(crate) fn name_parameter(out: &mut Builder, parameter: DefId, annotations: &Annotations) {
    if let Some(Word { text, offset: Some(offset) }) =
        annotations.find(&["Param"]).and_then(|it| it.string("value"))
    {
        let id = out.define_in(out[parameter].scope, text, out[parameter].kind, *offset);
        let own = out[parameter].clone();
        (out[id].declared, out[id].value, out[id].flags) = (own.declared, own.value, own.flags);
        out[id].namespaces = Namespaces::ATTRIBUTE;
    }
}
