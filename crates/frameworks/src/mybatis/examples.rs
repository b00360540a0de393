//! The criteria that MyBatis Generator writes. They import nothing of it, so their shape tells them.
//!
//! ```text
//! class OrderExample { oredCriteria; class GeneratedCriteria {
//!     andStatusEqualTo(value) { addCriterion("status =", value, "status"); }      column, then property
//! ```

use crowfly_facts::{DefId, Expr, FileFacts, Kind, LinkKind, Namespaces, RelationKind, Role};
use crowfly_languages::mapper::example_key;

use crate::annotations::{Word, decapitalised, name_of};

const CRITERIA: &str = "GeneratedCriteria";
/// How the methods' names end. Each comes before any that it ends in.
const OPERATORS: &str = "IsNotNull IsNull NotEqualTo GreaterThanOrEqualTo LessThanOrEqualTo EqualTo GreaterThan \
    LessThan LikeInsensitive NotLike Like NotBetween Between NotIn In";

struct Criterion {
    method: DefId,
    property: String,
    /// The strings that it passes on.
    strings: Vec<Word>,
}

pub(super) fn extend(_path: &str, facts: FileFacts) -> FileFacts {
    if !facts.has_name("oredCriteria") {
        return facts;
    }
    let Some((example, criteria)) = read(&facts) else { return facts };
    let name = name_of(&facts, example).to_owned();
    let full_name = format!("{}.{name}", facts.package.map_or("", |it| &facts[it]));
    let mut out = facts.reopen();
    out.scope = out[example].scope;
    let class = out.name(name.trim_end_matches("Example"), Namespaces::TYPE);
    let (entity, table) =
        (out.add(Expr::Instance(class)), out.link(LinkKind::Fragment, &example_key(&full_name)));
    for Criterion { method, property, strings } in criteria {
        let (field, method) =
            (out.member(entity, &property, Namespaces::VALUE), out.add(Expr::Definition(method)));
        out.relate(RelationKind::Query, field, method);
        let Some((condition, rest)) = strings.split_first() else { continue };
        if let Some(name) = condition.split(&[' ']).first().and_then(Word::sql_name) {
            let column = out.column(table, &name.text);
            name.refer(&mut out, Role::Read, column);
        }
        rest.iter().filter(|it| it.text == property).for_each(|it| it.refer(&mut out, Role::Read, field));
    }
    out.finish()
}

fn read(facts: &FileFacts) -> Option<(DefId, Vec<Criterion>)> {
    let &class = facts.named(CRITERIA).iter().find(|&&id| facts[id].kind == Kind::Class)?;
    let example = facts.member_of(class).filter(|&id| name_of(facts, id).ends_with("Example"))?;
    let criterion = |&method: &DefId| {
        let name = name_of(facts, method).strip_prefix("and")?;
        let word = OPERATORS.split(' ').find_map(|it| name.strip_suffix(it))?;
        let arguments = facts.calls_in(facts[method].span).last().map_or(&[][..], |it| &facts[it.arguments]);
        let strings = arguments.iter().filter_map(|it| Word::of(facts, it)).collect();
        Some(Criterion { method, property: decapitalised(word), strings })
    };
    Some((example, facts.definitions_in(facts[class].members?).iter().filter_map(criterion).collect()))
}
