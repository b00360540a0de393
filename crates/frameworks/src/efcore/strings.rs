//! The names of properties within strings. The stub says whose they are, so no other library's string is taken for one.

use crowfly_facts::{Builder, DefId, Expr, ExprId, FileFacts, Namespaces, Role, Written};

use crate::chains::Step;
use crate::spelled::{Quoted, lists, quoted};

/// The methods of builders and entries whose strings each name a property.
const BUILDING: &str = "Collection HasAlternateKey HasForeignKey HasIndex HasKey HasMany HasOne Ignore Navigation \
                        Property Reference WithMany WithOne";

/// `"Lines.Product"`.
pub(super) struct Path {
    text: String,
    offset: u32,
    owner: Owner,
}

/// What has the first property of a path.
#[derive(Clone, Copy)]
enum Owner {
    Value(ExprId),
    /// An element of this value.
    Queried(ExprId),
    /// What this builder or entry is about.
    Built(ExprId),
    Class(DefId),
    /// What this property leads to.
    Navigated(DefId),
}

pub(super) fn read(facts: &FileFacts) -> Vec<Path> {
    let mut found = Vec::new();
    let mut add = |owner, strings: &[Written]| {
        let strings = strings.iter().filter(|it| it.key.is_none()).filter_map(|it| quoted(facts, it));
        found.extend(strings.map(|Quoted { text, offset }| Path { text: text.to_owned(), offset, owner }));
    };
    for step in Step::all(facts) {
        let (arguments, receiver) =
            (step.arguments(facts), facts.last_name(step.receiver).map(|it| &facts[it]));
        match (step.method, step.first_value(facts)) {
            ("Include", _) => add(Owner::Queried(step.site.expression), arguments),
            ("Property", Some(entity)) if receiver == Some("EF") => add(Owner::Value(entity), arguments),
            // A second argument of these names something else, unless the first is a string too.
            (method, _)
                if lists(BUILDING, method) && arguments.iter().all(|it| facts.string(it).is_some()) =>
            {
                let is_other = step.type_argument.is_some() && method == "HasForeignKey";
                add(Owner::Built(if is_other { step.site.expression } else { step.receiver }), arguments);
            }
            _ => {}
        }
    }
    for (id, attribute) in facts.decorated() {
        let is_collection = facts[id].declared.is_some_and(|it| match facts[it] {
            Expr::Apply { base, .. } => !matches!(facts[base], Expr::Builtin(_)),
            _ => false,
        });
        let owner = match (&facts[attribute.name], facts.member_of(id)) {
            ("Index" | "PrimaryKey", _) if facts[id].kind.is_class() => Owner::Class(id),
            ("ForeignKey", Some(class)) if !is_collection => Owner::Class(class),
            ("ForeignKey" | "InverseProperty", Some(_)) => Owner::Navigated(id),
            _ => continue,
        };
        add(owner, &facts[attribute.arguments]);
    }
    found
}

impl Path {
    pub(super) fn refer(self, out: &mut Builder) {
        let mut owner = match self.owner {
            Owner::Value(value) => value,
            Owner::Queried(query) => element(out, query),
            Owner::Built(builder) => out.member(builder, "__Entity", Namespaces::VALUE),
            Owner::Class(class) => out.add(Expr::This(class)),
            Owner::Navigated(property) => {
                let property = out.add(Expr::Definition(property));
                navigated(out, property)
            }
        };
        let mut offset = self.offset;
        for name in self.text.split('.').take_while(|it| !it.is_empty()) {
            let property = out.member(owner, name, Namespaces::VALUE);
            out.refer_if_found(name, offset, Role::Read, property);
            (owner, offset) = (navigated(out, property), offset + name.len() as u32 + 1);
        }
    }
}

fn element(out: &mut Builder, collection: ExprId) -> ExprId {
    let enumerator = out.call_member(collection, "GetEnumerator", &[]);
    out.member(enumerator, "Current", Namespaces::VALUE)
}

fn navigated(out: &mut Builder, property: ExprId) -> ExprId {
    let many = element(out, property);
    out.first_known([many, property])
}
