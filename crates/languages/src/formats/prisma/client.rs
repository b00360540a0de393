//! What Prisma generates for a model. For `Tree`, in the terms of the stub:
//!
//! ```ts
//! type "[Tree]" = Model<Tree, Row, Links, Compounds>     // all else is derived from this descriptor
//! type Row = Tree & { grove: "[Grove]"["row"] }          // a result, whatever the query selects
//! interface Links { grove: "[Grove]" }
//! class PrismaClient { tree: Delegate<"[Tree]"> }
//! namespace Prisma { type TreeWhereInput = Where<"[Tree]"> }
//! ```

use crowfly_facts::{Anchor, Builder, DefId, Expr, ExprId, Flags, Kind, Namespaces, ScopeId, Span};

use super::{Part, STUB};

pub(super) const CLASS: &str = "PrismaClient";
pub(super) const NAMESPACE: &str = "Prisma";
pub(super) const ENUMS: &str = "$Enums";
pub(super) const TRANSACTION: &str = "TransactionClient";

/// The stub's types, each with the endings that follow a model's name in the namespace `Prisma`.
const GENERATED_TYPES: [(&str, &str); 9] = [
    ("Where", "WhereInput WhereUniqueInput ScalarWhereInput ScalarWhereWithAggregatesInput"),
    ("RelationFilter", "ListRelationFilter RelationFilter ScalarRelationFilter"),
    ("Select", "Select Include Omit"),
    ("Order", "OrderByWithRelationInput OrderByWithAggregationInput"),
    (
        "Data",
        "CreateInput UncheckedCreateInput CreateManyInput UpdateInput UncheckedUpdateInput \
         UpdateManyMutationInput UncheckedUpdateManyInput",
    ),
    (
        "Arguments",
        "Args DefaultArgs FindManyArgs FindFirstArgs FindUniqueArgs CreateArgs CreateManyArgs UpdateArgs \
         UpdateManyArgs UpsertArgs DeleteArgs DeleteManyArgs CountArgs AggregateArgs GroupByArgs",
    ),
    ("Row", "GetPayload"),
    ("Scalars", "Model"),
    ("Delegate", "Delegate"),
];
/// What follows a model's name in its inputs that leave out one relation.
const INPUTS_WITHOUT: [&str; 4] = ["Create", "UncheckedCreate", "Update", "UncheckedUpdate"];
/// The endings of the schemas that `zod-prisma-types` makes of a model's own fields.
const ZOD_SCHEMAS: [&str; 3] = ["Schema", "PartialSchema", "OptionalDefaultsSchema"];

/// A model, a view or a composite type.
pub(super) struct Model {
    pub(super) id: DefId,
    /// Whether it has a table, which a composite type has not.
    pub(super) is_stored: bool,
    pub(super) links: Vec<Link>,
    /// The name of each compound key, once for each field that it spells.
    pub(super) compounds: Vec<(String, Option<DefId>)>,
}

/// A field that queries can go through.
pub(super) struct Link {
    pub(super) field: DefId,
    pub(super) target: String,
    pub(super) is_list: bool,
}

/// Where one file's generated names go.
pub(super) struct Client {
    stub: ExprId,
    /// The members that the file adds to the client's class.
    delegates: ScopeId,
    namespace: ScopeId,
    zod: ScopeId,
}

impl Client {
    /// Every file declares the class. Only that of the schema's first file is exported, and each file extends it.
    pub(super) fn declare(builder: &mut Builder) -> Self {
        let stub = builder.import(Anchor::Top.at(STUB));
        let (client, namespace) = (Part::Client.import(builder), Part::Namespace.import(builder));
        // An unspelled member is no place to lead to, so a use of the class is a library's.
        let (_, hidden) = object(builder);
        let class = generate(builder, hidden, CLASS, Kind::Class, None);
        let base = builder.member(stub, "Client", Namespaces::TYPE);
        builder[class].bases = builder.expressions([base]);
        let class = builder.add(Expr::Definition(class));
        let exported = builder.member(client, CLASS, Namespaces::TYPE);
        let extension = builder.define_unnamed(CLASS, Kind::Extension, Span::default());
        builder[extension].declared = Some(exported);
        let own = Self {
            stub,
            delegates: builder.members(extension),
            namespace: builder.package_scope(Part::Namespace.label()),
            zod: builder.package_scope(Part::Zod.label()),
        };
        let transaction = generate(builder, hidden, TRANSACTION, Kind::TypeAlias, None);
        builder[transaction].declared = Some(exported);
        let transaction = builder.add(Expr::Definition(transaction));
        for (scope, name, original) in [
            (ScopeId::ROOT, CLASS, class),
            (ScopeId::ROOT, NAMESPACE, namespace),
            (ScopeId::ROOT, ENUMS, client),
            (own.namespace, TRANSACTION, transaction),
        ] {
            let alias = generate(builder, scope, name, Kind::Alias, None);
            builder[alias].value = Some(original);
        }
        own
    }

    pub(super) fn add_enum(&self, builder: &mut Builder, id: DefId) {
        let (name, own) = (name_of(builder, id), builder.add(Expr::Definition(id)));
        let (empty, _) = object(builder);
        let empty = builder.add(Expr::Definition(empty));
        self.describe(builder, &name, &[own, own, empty, empty]);
        let schema = generate(builder, self.zod, &format!("{name}Schema"), Kind::Constant, Some(id));
        builder[schema].declared = Some(self.apply(builder, "EnumSchema", &[own]));
    }

    pub(super) fn add_model(&self, builder: &mut Builder, model: &Model) {
        let (name, own) = (name_of(builder, model.id), builder.add(Expr::Definition(model.id)));
        let links = links(builder, model);
        let parts = [own, self.row(builder, model, links), links, compounds(builder, model, own)];
        let descriptor = self.describe(builder, &name, &parts);
        let mut add = |scope, name: &str, kind, generic| {
            let id = generate(builder, scope, name, kind, Some(model.id));
            builder[id].declared = Some(self.apply(builder, generic, &[descriptor]));
        };
        if model.is_stored {
            add(self.delegates, &with_initial(&name, char::to_ascii_lowercase), Kind::Field, "Delegate");
        }
        for (generic, endings) in GENERATED_TYPES {
            for ending in endings.split(' ') {
                add(self.namespace, &format!("{name}{ending}"), Kind::TypeAlias, generic);
            }
        }
        add(self.namespace, &format!("{name}ScalarFieldEnum"), Kind::Constant, "FieldNames");
        add(self.zod, &name, Kind::TypeAlias, "Scalars");
        for ending in ZOD_SCHEMAS {
            add(self.zod, &format!("{name}{ending}"), Kind::Constant, "ModelSchema");
        }
        self.add_partial_inputs(builder, model, descriptor);
    }

    /// `TreeCreateWithoutGroveInput` and the like, which stand for both of the names that they spell.
    fn add_partial_inputs(&self, builder: &mut Builder, model: &Model, descriptor: ExprId) {
        let (name, data) = (name_of(builder, model.id), self.apply(builder, "Data", &[descriptor]));
        for link in &model.links {
            let field = with_initial(&name_of(builder, link.field), char::to_ascii_uppercase);
            let middles = INPUTS_WITHOUT.map(|it| format!("{it}Without"));
            for middle in middles.iter().map(String::as_str).chain(["CreateMany"]) {
                let input = format!("{name}{middle}{field}Input");
                for spelled in [model.id, link.field] {
                    let id = generate(builder, self.namespace, &input, Kind::TypeAlias, Some(spelled));
                    builder[id].declared = Some(data);
                }
            }
        }
    }

    fn row(&self, builder: &mut Builder, model: &Model, links: ExprId) -> ExprId {
        let (row, members) = object(builder);
        for link in &model.links {
            let target = descriptor_of(builder, &link.target);
            let element = self.apply(builder, "Row", &[target]);
            let declared = listed(builder, element, link.is_list);
            member(builder, members, &name_of(builder, link.field), Some(link.field), declared);
        }
        let counts = self.apply(builder, "Counts", &[links]);
        member(builder, members, "_count", None, counts);
        let parts = [model.id, row].map(|it| builder.add(Expr::Definition(it)));
        let parts = builder.expressions(parts);
        builder.add(Expr::Intersection(parts))
    }

    fn describe(&self, builder: &mut Builder, name: &str, parts: &[ExprId; 4]) -> ExprId {
        let id = generate(builder, ScopeId::ROOT, &format!("[{name}]"), Kind::TypeAlias, None);
        builder[id].declared = Some(self.apply(builder, "Model", parts));
        builder.add(Expr::Definition(id))
    }

    fn apply(&self, builder: &mut Builder, generic: &str, arguments: &[ExprId]) -> ExprId {
        let base = builder.member(self.stub, generic, Namespaces::TYPE);
        builder.apply(base, arguments)
    }
}

fn links(builder: &mut Builder, model: &Model) -> ExprId {
    let (links, members) = object(builder);
    for link in &model.links {
        let target = descriptor_of(builder, &link.target);
        member(builder, members, &name_of(builder, link.field), Some(link.field), target);
    }
    builder.add(Expr::Definition(links))
}

fn compounds(builder: &mut Builder, model: &Model, own: ExprId) -> ExprId {
    let (compounds, members) = object(builder);
    for (name, field) in &model.compounds {
        member(builder, members, name, *field, own);
    }
    builder.add(Expr::Definition(compounds))
}

fn descriptor_of(builder: &mut Builder, name: &str) -> ExprId {
    builder.name(&format!("[{name}]"), Namespaces::TYPE)
}

/// The type of a field: `element`, or a list of those.
pub(super) fn listed(builder: &mut Builder, element: ExprId, is_list: bool) -> ExprId {
    let array = builder.builtin("Array");
    if is_list { builder.apply(array, &[element]) } else { element }
}

fn object(builder: &mut Builder) -> (DefId, ScopeId) {
    let id = builder.define_unnamed("", Kind::Object, Span::default());
    (id, builder.members(id))
}

fn member(builder: &mut Builder, scope: ScopeId, name: &str, written: Option<DefId>, declared: ExprId) {
    let id = generate(builder, scope, name, Kind::Field, written);
    builder[id].flags |= Flags::OPTIONAL;
    builder[id].declared = Some(declared);
}

fn generate(builder: &mut Builder, scope: ScopeId, name: &str, kind: Kind, written: Option<DefId>) -> DefId {
    let offset = written.map_or(0, |it| builder[it].offset);
    let id = builder.define_in(scope, name, kind, offset);
    let definition = &mut builder[id];
    (definition.flags, definition.span) = (Flags::UNSPELLED, Span::new(offset, offset));
    definition.stands_for = written;
    definition.namespaces = match kind {
        Kind::TypeAlias => Namespaces::TYPE,
        Kind::Class | Kind::Alias => Namespaces::TYPE | Namespaces::VALUE | Namespaces::NAMESPACE,
        _ => Namespaces::VALUE,
    };
    id
}

fn name_of(builder: &Builder, id: DefId) -> String {
    builder.facts()[builder[id].name].to_owned()
}

fn with_initial(name: &str, change: fn(&char) -> char) -> String {
    let mut letters = name.chars();
    letters.next().iter().map(change).chain(letters).collect()
}
