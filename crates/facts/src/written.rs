//! Calls, decorators and initialisers as the source spells them.
//!
//! An [`Expr`](crate::Expr) says what type a value has. A [`Written`] says where the value stands and
//! what its text is, which is what a framework's rule or an edit needs. The resolver reads none of this.
//!
//! ```text
//! app.route(BASE + "/x", methods=["GET"], view=wrap(show))      CallSite, with three arguments:
//!           BASE + "/x"                                           Joined: Other, String
//!                                ["GET"]                          List: String; its key is `methods`
//!                                              wrap(show)         Call; its key is `view`
//! ```
//!
//! The names within a value are the [references in](FileFacts::references_in) its span.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use crate::ids::short_span;
use crate::{Builder, DefId, Expr, ExprId, FileFacts, List, NameId, Reference, Span, StringId, WrittenId};

/// A longer string keeps only its start, and [says so](StringLiteral::is_cut).
pub const MAX_STRING_BYTES: usize = 1024;
/// A list, an object or a concatenation with more items is data, and its shape is [`Shape::Other`].
pub const MAX_ITEMS: usize = 256;

/// An argument, an initialiser, or an item of one of those.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Written {
    /// The value, without its key and without parentheses, `&` or a type assertion around it.
    #[serde(with = "short_span")]
    pub span: Span,
    /// The name of an argument, or the key of an entry. A key that is a word has the shape of a string.
    pub key: Option<WrittenId>,
    /// What kind of syntax it is.
    pub shape: Shape,
}

/// The syntax of a [`Written`] value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shape {
    /// A name, a number, a lambda or anything else.
    Other,
    /// A string without interpolations.
    String(StringLiteral),
    /// `true` or `false`.
    Boolean(bool),
    /// The operands of `+`, or the pieces of an interpolated string.
    Joined(List<Written>),
    /// An array, a list, a set or a tuple.
    List(List<Written>),
    /// An object, a map or a struct, whose entries have keys.
    Object(List<Written>),
    /// A call or a construction; see [`FileFacts::call_in`].
    Call,
    /// It expands to any number of arguments or items.
    Spread,
}

/// The value of a string.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StringLiteral {
    /// The value, without quotes and with its escapes read.
    pub text: StringId,
    /// How far into the span the value starts, if the source spells it byte for byte.
    pub verbatim_from: Option<u8>,
    /// Whether the value goes on beyond [`MAX_STRING_BYTES`].
    pub is_cut: bool,
}

/// A call or a construction that the source spells with a list of arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CallSite {
    /// Its `Call` or `New`, which is also the [`Reference::call`] of its callee.
    pub expression: ExprId,
    /// The callee with its receiver, and the arguments. In C and C++ it starts at the callee's last token.
    #[serde(with = "short_span")]
    pub span: Span,
    /// Its arguments, in the order of the source.
    pub arguments: List<Written>,
}

/// A decorator, an annotation, an attribute, or one key of a Go struct tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Decorator {
    /// The last word of its name: `route` in `@app.route("/")`. Empty if it ends in no word.
    pub name: NameId,
    /// How that name is reached. Unknown where no code declares it, as for a struct tag.
    pub expression: ExprId,
    /// All of it, without any brackets that it shares with others.
    #[serde(with = "short_span")]
    pub span: Span,
    /// Its arguments.
    pub arguments: List<Written>,
}

/// The tables behind this module's lookups.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Tables {
    /// By the end of their spans, once finished.
    pub(crate) calls: Vec<CallSite>,
    /// By definition, once finished. The names of one declaration share their list.
    pub(crate) decorated: Vec<(DefId, List<Decorator>)>,
    decorators: Vec<Decorator>,
    /// By definition, once finished.
    pub(crate) initialisers: Vec<(DefId, Written)>,
    /// By place, once finished.
    returned: Vec<Written>,
    pub(crate) items: Vec<Written>,
    /// Apart from the names, so that no string is found as a name.
    string_text: String,
    string_lengths: Lengths,
}

/// Where each string ends. They are stored as lengths, which take a byte each.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Vec<u32>", into = "Vec<u32>")]
struct Lengths {
    ends: Vec<u32>,
}

impl From<Vec<u32>> for Lengths {
    fn from(mut ends: Vec<u32>) -> Self {
        (1..ends.len()).for_each(|index| ends[index] += ends[index - 1]);
        Self { ends }
    }
}

impl From<Lengths> for Vec<u32> {
    fn from(Lengths { ends: mut lengths }: Lengths) -> Self {
        (1..lengths.len()).rev().for_each(|index| lengths[index] -= lengths[index - 1]);
        lengths
    }
}

impl Tables {
    pub(crate) fn string(&self, id: StringId) -> &str {
        let ends = &self.string_lengths.ends;
        let start = id.index().checked_sub(1).map_or(0, |previous| ends[previous]);
        &self.string_text[start as usize..ends[id.index()] as usize]
    }

    pub(crate) fn sort(&mut self) {
        self.calls.sort_by_key(|call| call.span.end);
        self.decorated.sort_by_key(|&(owner, _)| owner);
        self.initialisers.sort_by_key(|&(owner, _)| owner);
        self.returned.sort_by_key(|value| value.span.start);
    }

    /// Passes each offset through `locate`. A string stays verbatim only if it keeps its length.
    pub(crate) fn relocate(&mut self, locate: &impl Fn(u32) -> u32) {
        let lengths = Vec::<u32>::from(self.string_lengths.clone());
        let moved = |span: Span| Span::new(locate(span.start), locate(span.end));
        let initialisers = self.initialisers.iter_mut().map(|it| &mut it.1);
        for value in self.items.iter_mut().chain(&mut self.returned).chain(initialisers) {
            if let Shape::String(string) = &mut value.shape {
                string.verbatim_from = string.verbatim_from.and_then(|from| {
                    let (start, length) = (value.span.start + u32::from(from), lengths[string.text.index()]);
                    let content = moved(Span::new(start, start + length));
                    let from = u8::try_from(content.start - locate(value.span.start)).ok();
                    from.filter(|_| content.end - content.start == length)
                });
            }
            value.span = moved(value.span);
        }
        self.calls.iter_mut().for_each(|it| it.span = moved(it.span));
        self.decorators.iter_mut().for_each(|it| it.span = moved(it.span));
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&*self.calls)
            + size_of_val(&*self.decorators)
            + size_of_val(&*self.initialisers)
            + size_of_val(&*self.returned)
            + size_of_val(&*self.items)
            + self.string_text.len()
    }
}

impl FileFacts {
    /// Every spelled call, each after the calls within it.
    pub fn calls(&self) -> &[CallSite] {
        &self.written.calls
    }

    /// The spelled calls that end within a span.
    pub fn calls_in(&self, span: Span) -> &[CallSite] {
        let from = &self.calls()[self.calls().partition_point(|call| call.span.end <= span.start)..];
        &from[..from.partition_point(|call| call.span.end <= span.end)]
    }

    /// How a `Call` or `New` is spelled. None for one that the source only implies.
    pub fn call(&self, expression: ExprId) -> Option<&CallSite> {
        let calls = self.calls();
        let order = self.calls_by_expression.get_or_init(|| {
            let mut order: Vec<u32> = (0..calls.len() as u32).collect();
            order.sort_unstable_by_key(|&position| calls[position as usize].expression);
            order
        });
        let found = order.binary_search_by_key(&expression, |&position| calls[position as usize].expression);
        Some(&calls[order[found.ok()?] as usize])
    }

    /// The call that a value is. For a chain that is the last, and its callee leads to the others.
    /// None also for what only looks like a call, such as Go's `make` and its conversions.
    pub fn call_in(&self, value: &Written) -> Option<&CallSite> {
        if value.shape != Shape::Call {
            return None;
        }
        // Without parentheses, a call ends where its last argument does.
        let ending = self.calls_in(Span::new(value.span.end.checked_sub(1)?, value.span.end));
        ending.iter().take_while(|it| it.span.start >= value.span.start).last().or(ending.first())
    }

    /// The decorators of a definition, in the order of the source.
    pub fn decorators(&self, id: DefId) -> impl Iterator<Item = &Decorator> {
        let all = &self.written.decorated;
        let from = all[all.partition_point(|&(owner, _)| owner < id)..].iter();
        from.take_while(move |&&(owner, _)| owner == id)
            .flat_map(|(_, list)| &self.written.decorators[list.range()])
    }

    /// Every decorator, with the definition that carries it.
    pub fn decorated(&self) -> impl Iterator<Item = (DefId, &Decorator)> {
        let tables = &self.written;
        tables
            .decorated
            .iter()
            .flat_map(|&(owner, list)| tables.decorators[list.range()].iter().map(move |it| (owner, it)))
    }

    /// The reference that a decorator's name is. Rust's, Go's and C's have none.
    pub fn reference_of(&self, decorator: &Decorator) -> Option<&Reference> {
        let first = self[decorator.arguments].first().map(|it| it.key.map_or(it.span, |key| self[key].span));
        let head = Span::new(decorator.span.start, first.map_or(decorator.span.end, |it| it.start));
        self.references_in(head).iter().rfind(|it| it.name == decorator.name)
    }

    /// The value that a variable, a constant or a field is declared with.
    pub fn initialiser(&self, id: DefId) -> Option<&Written> {
        let all = &self.written.initialisers;
        Some(&all[all.binary_search_by_key(&id, |&(owner, _)| owner).ok()?].1)
    }

    /// The strings with a slash that are returned within a span, which may be URLs. Only some front ends keep
    /// them. PHP's also keeps arrays with keys, such as a model's casts.
    pub fn returned_in(&self, span: Span) -> &[Written] {
        let all = &self.written.returned;
        let from = &all[all.partition_point(|it| it.span.start < span.start)..];
        &from[..from.partition_point(|it| it.span.start < span.end)]
    }

    /// The text of a value that is a string, and no longer than [`MAX_STRING_BYTES`].
    pub fn string(&self, value: &Written) -> Option<&str> {
        match value.shape {
            Shape::String(string) if !string.is_cut => Some(&self[string.text]),
            _ => None,
        }
    }

    /// The name of an argument or the key of an entry, if that is a word or a string.
    pub fn key(&self, value: &Written) -> Option<&str> {
        self.string(&self[value.key?])
    }

    /// The argument or entry with this key.
    pub fn keyed(&self, items: List<Written>, key: &str) -> Option<&Written> {
        self[items].iter().find(|item| self.key(item) == Some(key))
    }
}

impl Builder {
    /// Stores the value of a string, or as much of it as is kept.
    pub fn string(&mut self, value: &str, verbatim_from: Option<u8>) -> Shape {
        let kept = &value[..value.floor_char_boundary(MAX_STRING_BYTES)];
        let (tables, hash) = (&mut self.facts.written, FxBuildHasher.hash_one(kept));
        let known = self.strings.find(hash, |&id| tables.string(id) == kept).copied();
        let text = known.unwrap_or_else(|| {
            let id = StringId::new(tables.string_lengths.ends.len());
            tables.string_text.push_str(kept);
            tables.string_lengths.ends.push(tables.string_text.len() as u32);
            self.strings.insert_unique(hash, id, |&id| FxBuildHasher.hash_one(tables.string(id)));
            id
        });
        Shape::String(StringLiteral { text, verbatim_from, is_cut: kept.len() < value.len() })
    }

    /// Stores the key of an argument or entry.
    pub fn key(&mut self, key: Written) -> WrittenId {
        self.facts.written.items.push(key);
        WrittenId::new(self.facts.written.items.len() - 1)
    }

    /// Stores arguments, or the items of a value.
    pub fn items(&mut self, items: impl IntoIterator<Item = Written>) -> List<Written> {
        List::append(&mut self.facts.written.items, items)
    }

    /// Records how a call is spelled.
    pub fn call_site(&mut self, call: CallSite) {
        self.facts.written.calls.push(call);
    }

    /// Records the value that a definition is declared with.
    pub fn initialise(&mut self, id: DefId, value: Written) {
        self.facts.written.initialisers.push((id, value));
    }

    /// Records a string that a function returns: see [`FileFacts::returned_in`].
    pub fn returns(&mut self, value: Written) {
        self.facts.written.returned.push(value);
    }

    /// The decorator whose expression, a name or a call, has just been lowered to `value`.
    pub fn decorator(&mut self, span: Span, value: ExprId) -> Decorator {
        let call = self.facts.written.calls.last().filter(|call| call.expression == value);
        let (expression, arguments) = match (call, self.facts[value]) {
            (Some(call), Expr::Call { callee, .. } | Expr::New { class: callee, .. }) => {
                (callee, call.arguments)
            }
            _ => (value, List::EMPTY),
        };
        let name = self.facts.last_name(expression).unwrap_or_else(|| self.intern(""));
        Decorator { name, expression, span, arguments }
    }

    /// Records decorators that a definition carries.
    pub fn decorate(&mut self, id: DefId, decorators: &[Decorator]) {
        let Some(first) = decorators.first() else { return };
        let tables = &mut self.facts.written;
        let list = match tables.decorated.last() {
            Some(&(_, list)) if tables.decorators[list.range().start] == *first => list,
            _ => List::append(&mut tables.decorators, decorators.iter().copied()),
        };
        tables.decorated.push((id, list));
    }
}
