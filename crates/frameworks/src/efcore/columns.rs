//! The table of each entity, and the columns that are not named after their properties.
//! See <https://learn.microsoft.com/ef/core/modeling/entity-types#table-name>.

use crowfly_facts::{
    Builder, DefId, Expr, ExprId, FileFacts, Kind, LinkKind, List, NameId, Namespaces, RelationKind, Written,
};
use heck::ToSnakeCase;

use crate::chains::Step;
use crate::imports;

/// How far a builder is followed back to its entity. Variables may form a cycle.
const MAX_STEPS: usize = 32;

#[derive(Default)]
pub(super) struct Mappings {
    tables: Vec<(Mapped, String)>,
    /// Each property with its entity. It has no column if it is left out.
    columns: Vec<(Mapped, NameId, Option<String>)>,
}

/// A class or a property: one that the file declares, or one that it names.
#[derive(Clone, Copy)]
enum Mapped {
    Declared(DefId),
    Named(ExprId),
}

pub(super) fn read(facts: &FileFacts) -> Mappings {
    let mut found = Mappings::default();
    let name = |arguments: List<Written>| Some(facts.string(facts[arguments].first()?)?.to_owned());
    for (id, attribute) in
        facts.decorated().filter(|(_, it)| !imports::possible(facts, it.expression).is_empty())
    {
        let (class, property) = (facts.member_of(id).map(|it| facts[it].name), Mapped::Declared(id));
        match (&facts[attribute.name], name(attribute.arguments), class) {
            ("Table", Some(table), _) => found.tables.push((Mapped::Declared(id), table)),
            ("Column", column @ Some(_), Some(class)) => found.columns.push((property, class, column)),
            ("NotMapped", _, Some(class)) => found.columns.push((property, class, None)),
            _ => {}
        }
    }
    for step in Step::all(facts).filter(|it| matches!(it.method, "ToTable" | "ToView" | "HasColumnName")) {
        let (Some(given), Some(entity)) = (name(step.site.arguments), entity_of(facts, step.receiver)) else {
            continue;
        };
        if step.method != "HasColumnName" {
            found.tables.push((Mapped::Named(entity), given));
        } else if let Some((property, class)) = property_of(facts, step).zip(facts.last_name(entity)) {
            found.columns.push((Mapped::Named(property), class, Some(given)));
        }
    }
    found.read_sets(facts);
    found
}

impl Mappings {
    /// Without another name, a table has that of its `DbSet`. A common convention writes it with underscores.
    fn read_sets(&mut self, facts: &FileFacts) {
        let named = Vec::from_iter(self.tables.iter().filter_map(|(it, _)| it.name(facts)));
        for (_, set) in facts.definitions().filter(|(_, it)| it.kind == Kind::Property) {
            let entity = set.declared.and_then(|it| type_argument(facts, it, "DbSet"));
            if let Some(entity) =
                entity.filter(|&it| facts.last_name(it).is_some_and(|it| !named.contains(&it)))
            {
                let mut names = vec![facts[set.name].to_lowercase(), facts[set.name].to_snake_case()];
                names.dedup();
                self.tables.extend(names.into_iter().map(|it| (Mapped::Named(entity), it)));
            }
        }
    }

    /// An entity's table is offered too, since another file may name its columns.
    pub(super) fn relate(self, out: &mut Builder) {
        let key = |out: &Builder, class: NameId| format!("efcore {}", &out.facts()[class]);
        let mut own = Vec::new();
        for (entity, name) in self.tables {
            let Some(class) = entity.name(out.facts()) else { continue };
            let (subject, table) = (entity.expression(out), out.table(&name));
            out.relate(RelationKind::Column, subject, table);
            out.offer(LinkKind::Model, &key(out, class), table);
            own.push((class, table));
        }
        for (property, class, name) in self.columns {
            let mut tables = Vec::from_iter(own.iter().filter(|it| it.0 == class).map(|it| it.1));
            if tables.is_empty() {
                tables.push(out.link(LinkKind::Model, &key(out, class)));
            }
            for table in tables {
                let column = name.as_ref().map_or(ExprId::UNKNOWN, |it| out.column(table, it));
                let subject = property.expression(out);
                out.relate(RelationKind::Column, subject, column);
            }
        }
    }
}

impl Mapped {
    fn name(self, facts: &FileFacts) -> Option<NameId> {
        match self {
            Self::Declared(id) => Some(facts[id].name),
            Self::Named(expression) => facts.last_name(expression),
        }
    }

    fn expression(self, out: &mut Builder) -> ExprId {
        match self {
            Self::Declared(id) => out.add(Expr::Definition(id)),
            Self::Named(expression) => expression,
        }
    }
}

/// `Order` in `DbSet<Order>`, if the file does not declare that type itself.
fn type_argument(facts: &FileFacts, mut written: ExprId, generic: &str) -> Option<ExprId> {
    while let Expr::Apply { base, arguments } = facts[written] {
        written = facts[arguments].first()?.value;
        if &facts[facts.last_name(base)?] == generic {
            return (!imports::possible(facts, base).is_empty()).then_some(written);
        }
    }
    None
}

/// The type that a builder configures. What belongs to an owned type or a relationship has none.
fn entity_of(facts: &FileFacts, mut builder: ExprId) -> Option<ExprId> {
    for _ in 0..MAX_STEPS {
        builder = match facts[builder] {
            Expr::Name { name, scope, .. } => {
                let mut bindings = facts.scope_chain(scope).flat_map(|it| facts.named_in(it, name));
                let variable =
                    &facts[*bindings.find(|&&id| facts[id].namespaces.contains(Namespaces::VALUE))?];
                match variable.declared {
                    Some(declared) => return type_argument(facts, declared, "EntityTypeBuilder"),
                    None => variable.value?,
                }
            }
            Expr::ParameterType { function, .. } => function,
            Expr::ArgumentType { call, .. } => call,
            _ => match Step::at(facts, builder)? {
                Step { method: "Entity", type_argument, .. } => return type_argument,
                step if step.method.starts_with("Owns") || step.method.starts_with("Complex") => return None,
                step if step.method == "UsingEntity" => return None,
                step => step.receiver,
            },
        };
    }
    None
}

/// `Total` in the `Property(it => it.Total)` that a call goes on from.
fn property_of(facts: &FileFacts, step: Step<'_>) -> Option<ExprId> {
    let mut earlier = std::iter::successors(Some(step), |it| Step::at(facts, it.receiver)).take(MAX_STEPS);
    let lambda = earlier.find(|it| it.method == "Property")?.arguments(facts).first()?;
    facts.references_in(lambda.span).last().map(|it| it.expression)
}
