//! The calls whose strings and keywords are field paths, and the expressions such as `Q` and `F` within them.
//!
//! See <https://docs.djangoproject.com/en/stable/ref/models/querysets/>.

use crowfly_facts::{Builder, CallSite, DefId, Expr, ExprId, FileFacts, Role, Span, Written};
use rustc_hash::{FxHashMap, FxHashSet};

use super::paths::{self, Path, Position, Start};
use crate::spelled::{self, callee, word};

/// Which arguments of a query are paths. Each may also hold expressions.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Takes {
    /// Its keywords. The stubs resolve those without a `__`.
    Lookups,
    /// Its strings.
    Names,
    /// The strings of the argument at this position, or with one of these keywords.
    Option(usize, &'static [&'static str], Role),
    /// Nothing but expressions.
    Expressions,
}

const NO_POSITION: usize = usize::MAX;

fn method(name: &str) -> Option<Takes> {
    Some(match name {
        "filter" | "exclude" | "get" | "aget" | "get_or_create" | "aget_or_create" | "update_or_create"
        | "aupdate_or_create" => Takes::Lookups,
        "order_by" | "values" | "values_list" | "only" | "defer" | "select_related" | "prefetch_related"
        | "distinct" | "latest" | "alatest" | "earliest" | "aearliest" => Takes::Names,
        "annotate" | "alias" | "aggregate" | "aaggregate" | "update" | "aupdate" => Takes::Expressions,
        "dates" | "datetimes" | "get_field" => Takes::Option(0, &["field_name"], Role::Read),
        "in_bulk" => Takes::Option(NO_POSITION, &["field_name"], Role::Read),
        "refresh_from_db" | "arefresh_from_db" => Takes::Option(1, &["fields"], Role::Read),
        "full_clean" | "clean_fields" => Takes::Option(0, &["exclude"], Role::Read),
        "save" | "asave" => Takes::Option(NO_POSITION, &["update_fields"], Role::Write),
        "bulk_update" | "abulk_update" => Takes::Option(1, &["fields"], Role::Write),
        "bulk_create" | "abulk_create" => {
            Takes::Option(NO_POSITION, &["update_fields", "unique_fields"], Role::Write)
        }
        _ => return None,
    })
}

/// Django's functions whose first argument says which model is meant.
fn function(name: &str) -> Option<Takes> {
    match name {
        "get_object_or_404" | "aget_object_or_404" | "get_list_or_404" => Some(Takes::Lookups),
        "prefetch_related_objects" => Some(Takes::Names),
        "model_to_dict" => Some(Takes::Option(1, &["fields", "exclude"], Role::Read)),
        _ => None,
    }
}

/// The expressions whose strings are values.
const WITHOUT_PATHS: [&str; 6] =
    ["Value", "RawSQL", "SearchQuery", "KeyTransform", "KeyTextTransform", "OuterRef"];
/// Those of which only the first string is a path.
const WITH_ONE_PATH: [&str; 6] =
    ["Trunc", "Extract", "StringAgg", "Collate", "TrigramSimilarity", "Prefetch"];
/// The keywords of expressions, indexes and constraints whose values are paths.
const PATH_OPTIONS: [&str; 6] = ["then", "fields", "include", "order_by", "partition_by", "expression"];
/// The methods that put items into a list or a set.
const ADDING: [&str; 4] = ["add", "append", "extend", "update"];

pub(super) fn read(facts: &FileFacts) -> Vec<Path> {
    let mut reader = Reader::new(facts);
    for call in facts.calls().iter().filter(|it| !facts[it.arguments].is_empty()) {
        let name = word(facts, callee(facts, call));
        if let Some((takes, rows)) = method(name).and_then(|it| Some((it, spelled::receiver(facts, call)?))) {
            reader.query(call, takes, Start::Value(rows));
        } else if let Some(takes) =
            function(name).filter(|_| spelled::is_from(facts, callee(facts, call), "django"))
        {
            let rows = spelled::expression(facts, &facts[call.arguments][0]);
            reader.query(call, takes, Start::Value(rows.unwrap_or(ExprId::UNKNOWN)));
        }
    }
    if reader.has_expressions {
        reader.loose_conditions();
    }
    reader.found
}

/// The calls of `get_object_or_404` and its like.
pub(super) fn shortcuts(facts: &FileFacts) -> Vec<ExprId> {
    let is_one = |callee| {
        function(word(facts, callee)) == Some(Takes::Lookups) && spelled::is_from(facts, callee, "django")
    };
    facts.calls().iter().filter(|it| is_one(callee(facts, it))).map(|it| it.expression).collect()
}

/// Passes a row in place of a shortcut's first argument, as its stub wants.
pub(super) fn pass_row(out: &mut Builder, call: ExprId) {
    let Expr::Call { callee, arguments } = out.facts()[call] else { return };
    let mut arguments = out.facts()[arguments].to_vec();
    if let Some(first) = arguments.first_mut() {
        first.value = paths::row(out, first.value);
    }
    let arguments = out.arguments(arguments);
    out.fill(call, Expr::Call { callee, arguments });
}

/// The paths of the expressions within a value that is about one model.
pub(super) fn within(facts: &FileFacts, value: Span, start: Start) -> Vec<Path> {
    let mut reader = Reader::new(facts);
    reader.expressions(value, start);
    reader.found
}

struct Reader<'f> {
    facts: &'f FileFacts,
    found: Vec<Path>,
    /// Whether the file imports from where Django's expressions are. Most do not, and need no search for them.
    has_expressions: bool,
    /// The expressions that a query has.
    claimed: FxHashSet<ExprId>,
    /// The models that each variable has been followed for.
    followed: FxHashMap<DefId, Vec<Start>>,
}

/// A variable that goes into more queries than this is followed no further.
const MOST_STARTS: usize = 16;

impl<'f> Reader<'f> {
    fn new(facts: &'f FileFacts) -> Self {
        let has_expressions = facts.has_name("django.db") || facts.has_name("django.contrib.postgres");
        Self {
            facts,
            has_expressions,
            found: Vec::new(),
            claimed: FxHashSet::default(),
            followed: FxHashMap::default(),
        }
    }

    fn query(&mut self, call: &CallSite, takes: Takes, start: Start) {
        let facts = self.facts;
        for (position, argument) in facts[call.arguments].iter().enumerate() {
            let role = match (takes, facts.key(argument)) {
                (Takes::Names, None) => Some(Role::Read),
                (Takes::Option(wanted, _, role), None) => (position == wanted).then_some(role),
                (Takes::Option(_, keywords, role), Some(key)) => keywords.contains(&key).then_some(role),
                _ => None,
            };
            self.value(argument, start, role);
            if role.is_some()
                || takes == Takes::Expressions
                || takes == Takes::Lookups && argument.key.is_none()
            {
                self.follow(argument, start, role);
            }
        }
        if takes == Takes::Lookups {
            let keywords = spelled::entries(facts, &facts[call.arguments]).map(|it| it.0);
            let only_reads = match word(facts, callee(facts, call)) {
                "get" | "aget" => {
                    spelled::receiver(facts, call).is_some_and(|it| word(facts, it) == "objects")
                }
                name => !name.ends_with("create"),
            };
            self.found.extend(keywords.filter_map(|it| match is_chain(it.text) {
                true => Some(Path::new(it, start, Position::Keyword)),
                false => only_reads.then(|| Path::new(it, start, Position::Lookup)),
            }));
        }
    }

    /// Reads the expressions of a value, and its strings too if they have a role.
    fn value(&mut self, value: &'f Written, start: Start, role: Option<Role>) {
        self.expressions(value.span, start);
        let Some(role) = role else { return };
        let strings = spelled::strings(self.facts, value).into_iter();
        self.found.extend(strings.map(|it| Path::new(it, start, Position::String).with_role(role)));
    }

    /// Reads what is put into a variable that an argument passes: `fields = ["a"]`, `fields.append("b")`,
    /// `condition |= Q(c=1)`.
    fn follow(&mut self, argument: &Written, start: Start, role: Option<Role>) {
        let facts = self.facts;
        if role.is_none() && !self.has_expressions {
            return;
        }
        let is_in_call = |offset| facts.calls_in(argument.span).iter().any(|it| it.span.contains(offset));
        let names = facts.references_in(argument.span);
        for name in names.iter().take(MOST_STARTS).filter(|it| !is_in_call(it.offset)) {
            // Conditions may be joined by operators. Anything else must be passed as it is.
            if role.is_none() || names.len() == 1 {
                self.variable(spelled::bindings(facts, name.expression), start, role);
            }
        }
    }

    fn variable(&mut self, places: &[DefId], start: Start, role: Option<Role>) {
        let (facts, Some(&first)) = (self.facts, places.first()) else { return };
        let is_it = |expression| spelled::bindings(facts, expression) == places;
        // A loop may use the same strings for something else, such as the keys of a form.
        let loops = |(_, it): (ExprId, &Expr)| matches!(*it, Expr::Member { base, name, .. } if &facts[name] == "__iter__" && is_it(base));
        if role.is_some() && facts.expressions().any(loops) {
            return;
        }
        let starts = self.followed.entry(first).or_default();
        if starts.len() == MOST_STARTS {
            return;
        }
        starts.push(start);
        places
            .iter()
            .filter_map(|&it| facts.initialiser(it))
            .for_each(|value| self.value(value, start, role));
        for call in facts.calls_in(spelled::extent(facts, first)) {
            let adds = ADDING.contains(&word(facts, callee(facts, call)))
                && spelled::receiver(facts, call).is_some_and(is_it);
            let before = facts.references_in(Span::new(0, call.span.start)).last();
            if adds {
                facts[call.arguments].iter().for_each(|value| self.value(value, start, role));
            } else if before.is_some_and(|it| it.role == Role::Write && is_it(it.expression)) {
                self.expressions(call.span, start);
            }
        }
    }

    /// Reads Django's expressions within a span. Any other call hides those within it, as it may be a query of
    /// another model, but for `OuterRef`, which points back out.
    fn expressions(&mut self, span: Span, start: Start) {
        if !self.has_expressions {
            return;
        }
        let (facts, mut hidden_from) = (self.facts, u32::MAX);
        for call in facts.calls_in(span).iter().rev() {
            let (name, is_hidden) = (word(facts, callee(facts, call)), call.span.end > hidden_from);
            if matches!(name, "asc" | "desc") {
                continue;
            }
            if !is_expression(facts, call) {
                hidden_from = hidden_from.min(call.span.start);
            } else if name == "OuterRef" && is_hidden && self.claimed.insert(call.expression) {
                facts[call.arguments].iter().take(1).for_each(|it| self.value(it, start, Some(Role::Read)));
            } else if !is_hidden && !WITHOUT_PATHS.contains(&name) {
                self.claimed.insert(call.expression);
                self.expression(call, name, start);
            }
        }
    }

    fn expression(&mut self, call: &CallSite, name: &str, start: Start) {
        let facts = self.facts;
        let count = if WITH_ONE_PATH.contains(&name) { 1 } else { usize::MAX };
        let positional = facts[call.arguments].iter().filter(|it| it.key.is_none()).take(count);
        let mut values = Vec::from_iter(positional);
        for (keyword, value) in spelled::entries(facts, &facts[call.arguments]) {
            if name == "Q" && !keyword.text.starts_with('_') || name == "When" && keyword.text != "then" {
                self.found.push(Path::new(keyword, start, Position::Keyword));
            } else if PATH_OPTIONS.contains(&keyword.text) {
                values.push(value);
            }
        }
        let strings = values.into_iter().flat_map(|it| spelled::strings(facts, it));
        self.found.extend(strings.map(|it| Path::new(it, start, Position::String)));
    }

    /// Splits the keywords of each `Q` that no query has, so that their parts are possible uses.
    fn loose_conditions(&mut self) {
        let facts = self.facts;
        let is_loose = |call: &&CallSite| {
            word(facts, callee(facts, call)) == "Q"
                && !self.claimed.contains(&call.expression)
                && is_expression(facts, call)
        };
        let metas = || spelled::classes(facts).filter(|&it| &facts[facts[it].name] == "Meta");
        let calls = facts.calls().iter().filter(is_loose);
        let calls = calls.filter(|call| !metas().any(|it| facts[it].span.contains(call.span.start)));
        let keywords = calls.flat_map(|call| spelled::entries(facts, &facts[call.arguments])).map(|it| it.0);
        let paths = keywords.filter(|it| is_chain(it.text));
        let paths =
            Vec::from_iter(paths.map(|it| Path::new(it, Start::Value(ExprId::UNKNOWN), Position::Keyword)));
        self.found.extend(paths);
    }
}

fn is_chain(keyword: &str) -> bool {
    keyword.trim_matches('_').contains("__")
}

/// Whether a call makes one of Django's expressions, indexes or constraints.
fn is_expression(facts: &FileFacts, call: &CallSite) -> bool {
    let (callee, name) = (callee(facts, call), word(facts, callee(facts, call)));
    name.starts_with(char::is_uppercase)
        && !name.ends_with("Field")
        && ["django.db", "django.contrib.postgres"].iter().any(|it| spelled::is_from(facts, callee, it))
}
