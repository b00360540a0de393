//! The names that a field has outside the program: in JSON and its like, and in a database.
//!
//! Markers are known by how they are spelled, so nothing here is proof. It serves to search and to warn.

use crowfly_facts::{
    DefId, Expr, FileFacts, Flags, KeyKind, Kind, List, Relation, RelationKind, Shape, Written,
};
use crowfly_resolve::{Project, Symbol};
use heck::{ToLowerCamelCase, ToSnakeCase, ToUpperCamelCase};

use self::Medium::{Column, Document};
use crate::View;

/// One name of a field outside the program.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WireName {
    /// As it is spelled there.
    pub name: String,
    /// Where that is.
    pub medium: Medium,
    /// Whether it is made from the field's own name, so that renaming the field changes it too.
    pub follows_field: bool,
    /// The tag, annotation, derive or base class that says so: `json`, `Entity`, `BaseModel`.
    pub marker: String,
}

/// Where a field goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Medium {
    /// A key of JSON, XML, a form, a message or a file of settings.
    Document,
    /// A column of a table.
    Column,
}

/// Words that put a field in a medium.
struct Markers(Medium, &'static str);

/// The keys of Go's struct tags.
const TAGS: [Markers; 2] = [
    Markers(Document, "json yaml toml xml bson msgpack cbor mapstructure form query uri header env protobuf"),
    Markers(Column, "db gorm bun pg"),
];
/// Annotations of a field, and functions that make its value.
const OF_FIELD: [Markers; 2] = [
    Markers(
        Document,
        "JsonProperty JsonAlias JsonPropertyName SerializedName JSONField Json JsonbProperty XmlElement \
         XmlAttribute DataMember BsonElement BsonProperty YamlMember Expose Field serde",
    ),
    Markers(
        Column,
        "Column JoinColumn PrimaryColumn ColumnInfo TableField TableId mapped_column sqlx diesel",
    ),
];
/// Annotations, derives and bases of a type, which hold for all its fields.
const OF_TYPE: [Markers; 2] = [
    Markers(
        Document,
        "Serialize Deserialize JsonSerialize JsonDeserialize JsonInclude JsonIgnoreProperties JsonNaming \
         JsonObject XmlRootElement Document ConfigurationProperties BaseModel BaseSettings Schema \
         Serializer ModelSerializer Form ModelForm",
    ),
    Markers(
        Column,
        "Entity Table TableName Embeddable MappedSuperclass FromRow Insertable AsChangeset Selectable Model \
         SQLModel",
    ),
];
/// What keeps a field out of a medium.
const EXCLUSIONS: [Markers; 2] =
    [Markers(Document, "JsonIgnore XmlTransient IgnoreDataMember"), Markers(Column, "Transient NotMapped")];
/// The arguments that give a name. So does a first one without a key.
const NAMING_KEYS: &str = "value name Name PropertyName ElementName Alias rename column_name db_column data_key \
                           alias alternate serialization_alias validation_alias";
/// Those of them under which the field is also read, without giving up its own name.
const FURTHER_NAMES: &str = "JsonAlias alternate";
/// The options that leave a field out, or put its own fields in its place.
const WITHOUT_NAME: &str = "skip flatten embed";
/// The style in which Go's ORMs name a column.
const UNDERSCORED: &str = "underscored";
/// How far bases are followed.
const MOST_BASES: usize = 32;

/// The names of a field or property on the wire. Empty if nothing says that it goes there.
pub fn of(view: &View<'_>, field: Symbol) -> Vec<WireName> {
    let (facts, definition) = (view.facts(field.file), view.definition(field));
    let Some(id) = facts.member_of(field.id).filter(|_| is_data(definition.kind)) else {
        return Vec::from_iter(declared_column(view, field));
    };
    let class = Symbol { id, ..field };
    let mut names = Names { view, field, class, found: Vec::new(), own: Vec::new(), settled: Vec::new() };
    markers(facts, field.id).into_iter().for_each(|it| names.read_marker(it));
    names.read_initialiser();
    names.read_relations();
    names.read_type();
    names.finish()
}

/// The names that the annotations of a type give its table.
pub(crate) fn tables<'a>(view: &View<'a>, class: Symbol) -> Vec<&'a str> {
    let facts = view.facts(class.file);
    let markers = facts.decorators(class.id).filter(|it| medium_of(&OF_TYPE, &facts[it.name]).is_some());
    markers.flat_map(|it| given_names(facts, it.arguments)).map(|it| it.name).collect()
}

/// A column of diesel's `table!` is a field of no type. It has its own name in SQL, unless it gives another.
fn declared_column(view: &View<'_>, field: Symbol) -> Option<WireName> {
    let facts = view.facts(field.file);
    let is_its =
        |it: &&Relation| it.kind == RelationKind::Column && facts[it.subject] == Expr::Definition(field.id);
    let name = facts[facts.last_name(facts.relations.iter().find(is_its)?.relative)?].to_owned();
    Some(WireName {
        follows_field: name == view.name(field),
        name,
        medium: Column,
        marker: "table!".to_owned(),
    })
}

fn is_data(kind: Kind) -> bool {
    matches!(kind, Kind::Field | Kind::Property | Kind::Variant)
}

struct Names<'v, 'a> {
    view: &'v View<'a>,
    field: Symbol,
    class: Symbol,
    found: Vec<WireName>,
    /// The markers that make a name of the field's own.
    own: Vec<(Medium, String)>,
    /// The media in which the field has a name of its own choosing, or is left out.
    settled: Vec<Medium>,
}

impl<'a> Names<'_, 'a> {
    fn read_marker(&mut self, (marker, arguments): (&str, List<Written>)) {
        let facts = self.view.facts(self.field.file);
        if let Some(medium) = medium_of(&TAGS, marker) {
            let value = facts[arguments].first().and_then(|it| facts.string(it)).unwrap_or_default();
            let names = tag_names(marker, value);
            if names.is_empty() {
                self.add_own(medium, marker);
            }
            names.into_iter().filter(|&it| it != "-").for_each(|name| self.add(name, medium, marker));
        } else if let Some(medium) = medium_of(&EXCLUSIONS, marker) {
            self.settled.push(medium);
        } else if let Some(medium) = medium_of(&OF_FIELD, marker) {
            self.read_arguments(arguments, medium, marker);
        }
    }

    fn read_initialiser(&mut self) {
        let facts = self.view.facts(self.field.file);
        let Some(call) = facts.initialiser(self.field.id).and_then(|it| facts.call_in(it)) else { return };
        let Expr::Call { callee, .. } = facts[call.expression] else { return };
        let marker = facts.last_name(callee).map_or("", |it| &facts[it]);
        let keyed = |key| facts.keyed(call.arguments, key).and_then(|it| facts.string(it));
        if medium_of(&OF_FIELD, marker) == Some(Column) {
            return self.read_arguments(call.arguments, Column, marker);
        }
        // A first argument is a default or a label here.
        let keys = [("db_column", Column), ("data_key", Document), ("alias", Document)];
        for (key, medium) in
            keys.into_iter().chain(["serialization_alias", "validation_alias"].map(|it| (it, Document)))
        {
            if let Some(name) = keyed(key) {
                self.add(name, medium, key);
                self.settled.push(medium);
            }
        }
    }

    fn read_arguments(&mut self, arguments: List<Written>, medium: Medium, marker: &str) {
        let (facts, source) = (self.view.facts(self.field.file), self.view.source(self.field.file));
        let text = |it: &Written| source.slice(it.span.range());
        if facts[arguments].iter().any(|it| has_word(WITHOUT_NAME, text(it))) {
            return self.settled.push(medium);
        }
        // diesel names a column by a path.
        if let Some(column) = facts.keyed(arguments, "column_name").filter(|it| it.shape == Shape::Other) {
            self.add(text(column).trim_start_matches("r#"), medium, marker);
            self.settled.push(medium);
        }
        for Given { key, name } in given_names(facts, arguments) {
            self.add(name, medium, marker);
            let is_further =
                has_word(FURTHER_NAMES, marker) || has_word(FURTHER_NAMES, key) || key == "alias";
            self.settled.extend((!is_further).then_some(medium));
        }
        self.add_own(medium, marker);
    }

    /// EF Core's model builder names a column far from its property.
    fn read_relations(&mut self) {
        let (view, own) = (self.view, self.view.name(self.field));
        let files = view.snapshot.files_with_key(KeyKind::Relates, own);
        for &file in files.iter().filter(|&&it| view.path(it).ends_with(".cs")) {
            let facts = view.facts(file);
            for relation in facts.relations.iter().filter(|it| it.kind == RelationKind::Column) {
                if facts.last_name(relation.subject).is_some_and(|it| &facts[it] == own)
                    && let Some(column) = facts.last_name(relation.relative)
                    && view.resolver().proven_symbols(file, relation.subject).contains(&self.field)
                {
                    self.add(&facts[column], Column, "HasColumnName");
                    self.settled.push(Column);
                }
            }
        }
    }

    fn read_type(&mut self) {
        let (view, facts) = (self.view, self.view.facts(self.field.file));
        let is_in_method =
            view.enclosing(view.site_of(self.field)).is_some_and(|it| view.definition(it).kind.is_function());
        let is_computed = facts.decorators(self.field.id).any(|it| facts[it.name].ends_with("property"));
        if is_in_method && view.definition(self.field).flags.contains(Flags::ASSIGNED)
            || is_computed
            || view.definition(self.field).flags.contains(Flags::STATIC)
                && !(view.definition(self.field).kind == Kind::Variant
                    && view.path(self.field.file).ends_with(".rs"))
        {
            return;
        }
        for marker in type_markers(view, self.enumeration().unwrap_or(self.class)) {
            if let Some(medium) = medium_of(&OF_TYPE, marker) {
                self.add_own(medium, marker);
            }
        }
        // Go writes each exported field of a struct, so a tag on one tells of the others.
        let fields = facts[self.class.id].members.map_or(&[][..], |scope| facts.definitions_in(scope));
        for tag in fields.iter().flat_map(|&id| facts.decorators(id)) {
            if let Some(medium) = medium_of(&TAGS, &facts[tag.name])
                && view.name(self.field).starts_with(char::is_uppercase)
                && facts.decorators(self.field.id).all(|it| it.name != tag.name)
            {
                self.add_own(medium, &facts[tag.name]);
            }
        }
    }

    fn add(&mut self, name: &str, medium: Medium, marker: &str) {
        self.push(WireName {
            name: name.to_owned(),
            medium,
            follows_field: false,
            marker: marker.to_owned(),
        });
    }

    fn add_own(&mut self, medium: Medium, marker: &str) {
        self.own.push((medium, marker.to_owned()));
    }

    /// Adds the names that each medium makes of the field's, unless the field has settled on another.
    fn finish(mut self) -> Vec<WireName> {
        let (own, is_variant) =
            (self.view.name(self.field), self.view.definition(self.field).kind == Kind::Variant);
        for (medium, marker) in std::mem::take(&mut self.own) {
            let mut styles = self.styles(medium);
            if styles.is_empty() {
                styles.push(if has_word("gorm bun pg", &marker) { UNDERSCORED } else { "" });
            }
            for style in styles.into_iter().filter(|_| !self.settled.contains(&medium)).collect::<Vec<_>>() {
                let name = if is_variant { variant_in(own, style) } else { field_in(own, style) };
                self.push(WireName { name, medium, follows_field: true, marker: marker.clone() });
            }
        }
        self.found
    }

    /// The enum of a variant's field.
    fn enumeration(&self) -> Option<Symbol> {
        let id = self.view.facts(self.class.file).member_of(self.class.id)?;
        (self.view.definition(self.class).kind == Kind::Variant).then_some(Symbol { id, ..self.class })
    }

    /// What `rename_all` says for a medium. Reading and writing may differ.
    fn styles(&self, medium: Medium) -> Vec<&'a str> {
        let facts = self.view.facts(self.class.file);
        let given = |owner: Symbol, key| {
            let markers =
                markers(facts, owner.id).into_iter().filter(|it| medium_of(&OF_FIELD, it.0) == Some(medium));
            markers.into_iter().find_map(|(_, arguments)| facts.keyed(arguments, key))
        };
        let style =
            given(self.class, "rename_all").or_else(|| given(self.enumeration()?, "rename_all_fields"));
        let each = style.map_or(&[][..], |it| match it.shape {
            Shape::List(items) => &facts[items],
            _ => std::slice::from_ref(it),
        });
        each.iter().filter_map(|it| facts.string(it)).collect()
    }

    fn push(&mut self, new: WireName) {
        let is_same = |it: &WireName| {
            (&it.name, it.medium, it.follows_field) == (&new.name, new.medium, new.follows_field)
        };
        if !self.found.iter().any(is_same) {
            self.found.push(new);
        }
    }
}

/// The name and arguments of each decorator, also of those within Rust's `cfg_attr`.
fn markers(facts: &FileFacts, id: DefId) -> Vec<(&str, List<Written>)> {
    let mut found = Vec::new();
    for decorator in facts.decorators(id) {
        found.push((&facts[decorator.name], decorator.arguments));
        let conditional =
            facts[decorator.arguments].iter().skip(1).filter(|_| &facts[decorator.name] == "cfg_attr");
        found.extend(conditional.filter_map(|it| match it.shape {
            Shape::List(arguments) => Some((facts.key(it)?, arguments)),
            _ => None,
        }));
    }
    found
}

/// A field's name in one of serde's styles. See <https://serde.rs/container-attrs.html#rename_all>.
fn field_in(name: &str, style: &str) -> String {
    match style {
        "camelCase" => name.to_lower_camel_case(),
        "PascalCase" => name.to_upper_camel_case(),
        "UPPERCASE" | "SCREAMING_SNAKE_CASE" => name.to_uppercase(),
        "kebab-case" => name.replace('_', "-"),
        "SCREAMING-KEBAB-CASE" => name.to_uppercase().replace('_', "-"),
        UNDERSCORED => name.to_snake_case(),
        _ => name.to_owned(),
    }
}

/// The same for a variant, in which each capital starts a word.
fn variant_in(name: &str, style: &str) -> String {
    match style {
        "" | "PascalCase" => name.to_owned(),
        "lowercase" => name.to_lowercase(),
        "UPPERCASE" => name.to_uppercase(),
        "camelCase" => {
            name.chars().take(1).flat_map(char::to_lowercase).chain(name.chars().skip(1)).collect()
        }
        _ => {
            let marked = name
                .char_indices()
                .flat_map(|(at, it)| [(at > 0 && it.is_uppercase()).then_some('_'), Some(it)]);
            field_in(&marked.flatten().collect::<String>().to_lowercase(), style)
        }
    }
}

/// The annotations and derives of a type, and the names of its bases, through those of the workspace.
fn type_markers<'v>(view: &'v View<'_>, class: Symbol) -> Vec<&'v str> {
    let (facts, mut markers) = (view.facts(class.file), Vec::new());
    for (name, arguments) in self::markers(facts, class.id) {
        markers.push(name);
        let derives = facts[arguments].iter().filter(|_| name == "derive");
        markers.extend(
            derives.filter_map(|it| view.source(class.file).slice(it.span.range()).rsplit(':').next()),
        );
    }
    let (resolver, mut classes) = (view.resolver(), vec![class]);
    for next in 0..MOST_BASES {
        let Some(&current) = classes.get(next) else { break };
        let (facts, mut ours) = (view.facts(current.file), resolver.supertypes(current));
        ours.retain(|&it| view.is_ours(it));
        let bases = facts[facts[current.id].bases].iter().filter_map(|&it| facts.last_name(it));
        // The project's own `Model` is no library's.
        markers
            .extend(bases.map(|it| &facts[it]).filter(|&name| ours.iter().all(|&it| view.name(it) != name)));
        classes.extend(ours);
    }
    markers
}

/// A name among the arguments of a marker.
struct Given<'a> {
    /// Empty for a first argument without one.
    key: &'a str,
    name: &'a str,
}

fn given_names(facts: &FileFacts, arguments: List<Written>) -> Vec<Given<'_>> {
    let mut found = Vec::new();
    for (position, argument) in facts[arguments].iter().enumerate() {
        let key = facts.key(argument).unwrap_or_default();
        let is_name = has_word(NAMING_KEYS, key) || key.is_empty() && position == 0;
        match argument.shape {
            // TypeScript passes its options in an object.
            Shape::Object(entries) if key.is_empty() => found.extend(given_names(facts, entries)),
            Shape::List(items) if is_name => {
                found.extend(
                    facts[items].iter().filter_map(|it| facts.string(it)).map(|name| Given { key, name }),
                );
            }
            _ if is_name => found.extend(facts.string(argument).map(|name| Given { key, name })),
            _ => {}
        }
    }
    found.retain(|it| !it.name.is_empty());
    found
}

/// The names in the value of a struct tag. Most have one before their options.
fn tag_names<'t>(key: &str, value: &'t str) -> Vec<&'t str> {
    let after = |prefixes: &[&str]| {
        let options = value.split([',', ';']).map(str::trim);
        options.filter_map(|it| prefixes.iter().find_map(|prefix| it.strip_prefix(prefix))).collect()
    };
    match key {
        "protobuf" => after(&["name=", "json="]),
        "gorm" if value != "-" => after(&["column:"]),
        _ => value.split(',').take(1).filter(|it| !it.is_empty()).collect(),
    }
}

fn medium_of(table: &[Markers], word: &str) -> Option<Medium> {
    table.iter().find(|Markers(_, words)| has_word(words, word)).map(|it| it.0)
}

fn has_word(words: &str, word: &str) -> bool {
    words.split(' ').any(|it| it == word)
}
