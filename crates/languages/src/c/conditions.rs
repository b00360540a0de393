//! Which branches of `#if` the likeliest build takes.
//!
//! That build is GCC on 64-bit Linux, with the macros of `compile_commands.json` and those that the
//! file sees. It only orders the variants of a symbol: every branch is indexed.

use std::cell::{Cell, RefCell};
use std::iter::Peekable;

use crowfly_facts::{DefId, Expr, KeyKind, Kind};
use crowfly_resolve::{FileId, Project, Sight};

use super::includes::Includes;
use super::tokens::{Class, Lexer};
use super::{CONDITIONS, is_c_source};

const PREDEFINED: &[(&str, i64)] = &[
    ("__STDC__", 1),
    ("__STDC_HOSTED__", 1),
    ("__GNUC__", 12),
    ("__GNUC_MINOR__", 2),
    ("__linux__", 1),
    ("__linux", 1),
    ("__unix__", 1),
    ("__unix", 1),
    ("__ELF__", 1),
    ("__GLIBC__", 2),
    ("__x86_64__", 1),
    ("__SSE2__", 1),
    ("__LP64__", 1),
    ("_LP64", 1),
    ("__SIZEOF_INT128__", 16),
    ("__SIZEOF_POINTER__", 8),
    ("__BYTE_ORDER__", 1234),
    ("__ORDER_LITTLE_ENDIAN__", 1234),
    ("__ORDER_BIG_ENDIAN__", 4321),
    ("__has_include", 1),
    ("__has_attribute", 1),
    ("__has_builtin", 1),
    ("__has_cpp_attribute", 1),
    ("true", 1),
    ("CHAR_BIT", 8),
    ("INT_MAX", i32::MAX as i64),
    ("UINT_MAX", u32::MAX as i64),
    ("LONG_MAX", i64::MAX),
    ("LLONG_MAX", i64::MAX),
    ("ULONG_MAX", i64::MAX),
    ("SIZE_MAX", i64::MAX),
    ("INTPTR_MAX", i64::MAX),
    ("UINTPTR_MAX", i64::MAX),
];

/// How many macros and operands one question may look at.
const BUDGET: u32 = 2000;
const MAX_DEPTH: usize = 8;

/// The likeliest build of one file.
pub(super) struct Build<'a> {
    project: &'a dyn Project,
    includes: &'a Includes,
    from: FileId,
    /// The conditions that are being worked out. None of them can be why it holds itself.
    open: RefCell<Vec<(FileId, DefId)>>,
    spent: Cell<u32>,
}

/// Where a condition stands.
type Place = (FileId, u32);
type Tokens<'t> = Peekable<Lexer<'t>>;

impl<'a> Build<'a> {
    pub(super) fn new(project: &'a dyn Project, includes: &'a Includes, from: FileId) -> Self {
        Self { project, includes, from, open: RefCell::default(), spent: Cell::new(0) }
    }

    /// Whether the build has the code at an offset.
    pub(super) fn has(&self, file: FileId, offset: u32) -> bool {
        let facts = self.project.facts(file);
        let branches = facts.definitions_in(CONDITIONS);
        let started = &branches[..branches.partition_point(|&id| facts[id].span.start <= offset)];
        started.iter().filter(|&&id| facts[id].span.contains(offset)).all(|&id| {
            if self.open.borrow().contains(&(file, id)) || self.open.borrow().len() >= MAX_DEPTH {
                return false;
            }
            self.open.borrow_mut().push((file, id));
            let text = &facts[facts[id].name];
            let mut tokens = Lexer::new(text, (0..text.len()).into()).peekable();
            let holds = self.binary(&mut tokens, 0, (file, facts[id].span.start)) != 0;
            self.open.borrow_mut().pop();
            holds
        })
    }

    fn is_spent(&self) -> bool {
        self.spent.replace(self.spent.get().saturating_add(1)) > BUDGET
    }

    fn binary(&self, tokens: &mut Tokens<'_>, lowest: u8, place: Place) -> i64 {
        let mut left = crate::syntax::deeper(|| self.operand(tokens, place));
        loop {
            let mut ahead = tokens.peek().map_or("", |it| it.text);
            let level = match ahead {
                "||" => 1,
                "&&" => 2,
                "|" | "&" | "^" => 3,
                "==" | "!=" => 4,
                "<" | ">" | "<=" | ">=" | "<<" => 5,
                "+" | "-" => 6,
                "*" | "/" | "%" => 7,
                _ => return left,
            };
            if level < lowest {
                return left;
            }
            tokens.next();
            if tokens.next_if(|it| it.text == ">").is_some() {
                ahead = ">>";
            }
            left = apply(left, ahead, self.binary(tokens, level + 1, place));
        }
    }

    fn operand(&self, tokens: &mut Tokens<'_>, place: Place) -> i64 {
        let Some(token) = tokens.next().filter(|_| !self.is_spent()) else { return 0 };
        match token.text {
            "!" => i64::from(self.operand(tokens, place) == 0),
            "-" => self.operand(tokens, place).wrapping_neg(),
            "(" => {
                let value = self.binary(tokens, 0, place);
                skip_group(tokens);
                value
            }
            "defined" => {
                let is_grouped = tokens.next_if(|it| it.text == "(").is_some();
                let is_defined = tokens.next().is_some_and(|name| self.value(name.text, place).is_some());
                tokens.next_if(|_| is_grouped);
                is_defined.into()
            }
            text if token.class == Class::Number => number(text),
            name => {
                if tokens.next_if(|it| it.text == "(").is_some() {
                    skip_group(tokens);
                }
                self.value(name, place).unwrap_or(0)
            }
        }
    }

    /// The value of a macro, if it is defined. A body that is not a number or a name counts as 1.
    fn value(&self, name: &str, place: Place) -> Option<i64> {
        let (project, path) = (self.project, self.project.path(self.from));
        let is_c = || is_c_source(path) || super::extension(path) == "h" && self.includes.is_mostly_c;
        match name {
            _ if self.is_spent() => return None,
            "__cplusplus" => return (!is_c()).then_some(201_703),
            "__STDC_VERSION__" => return is_c().then_some(201_112),
            _ => {}
        }
        let given =
            self.includes.commands.nearest(path).and_then(|it| it.macros.iter().find(|(it, _)| it == name));
        if let Some(value) = given
            .map(|(_, value)| number(value))
            .or_else(|| Some(PREDEFINED.iter().find(|it| it.0 == name)?.1))
        {
            return Some(value);
        }
        let (definers, seen) = (
            project.files_with_key(KeyKind::Defines, name),
            self.includes.in_sight(project, self.from, Sight::Own),
        );
        let is_defined = |&(file, id): &(FileId, DefId)| {
            let it = &project.facts(file)[id];
            it.kind == Kind::Macro && (file != place.0 || it.offset < place.1) && self.has(file, it.offset)
        };
        // What includes a file is read after the file's own conditions, as a rule.
        let is_later = |file: FileId| {
            file != place.0
                && project
                    .facts(place.0)
                    .named(name)
                    .iter()
                    .any(|&id| project.facts(place.0)[id].offset > place.1)
                && file != self.from
                && self.includes.in_sight(project, file, Sight::Own).binary_search(&place.0).is_ok()
        };
        let files = definers
            .iter()
            .copied()
            .filter(|&it| (it == place.0 || seen.binary_search(&it).is_ok()) && !is_later(it));
        let (file, id) = files
            .flat_map(|file| project.facts(file).named(name).iter().rev().map(move |&id| (file, id)))
            .find(is_defined)?;
        let facts = project.facts(file);
        let Some(mut body) = facts[id].value else { return Some(1) };
        loop {
            body = match facts[body] {
                Expr::TypeOf(inner) => inner,
                Expr::FirstKnown(parts) => *facts[parts].first()?,
                Expr::Literal { text, .. } if !facts[text].is_empty() => return Some(number(&facts[text])),
                Expr::Name { name, .. } => {
                    return Some(crate::syntax::deeper(|| self.value(&facts[name], place)).unwrap_or(0));
                }
                _ => return Some(1),
            }
        }
    }
}

/// Moves past the parenthesis that closes the open one.
fn skip_group(tokens: &mut Tokens<'_>) {
    let mut depth = 1;
    while depth > 0
        && let Some(token) = tokens.next()
    {
        depth += i32::from(token.text == "(") - i32::from(token.text == ")");
    }
}

fn number(text: &str) -> i64 {
    let digits = text.trim_end_matches(['u', 'U', 'l', 'L']);
    let parsed = match digits.strip_prefix("0x").or_else(|| digits.strip_prefix("0X")) {
        Some(digits) => u64::from_str_radix(digits, 16),
        None => digits.parse(),
    };
    parsed.map_or(1, |it| i64::try_from(it).unwrap_or(i64::MAX))
}

fn apply(left: i64, operator: &str, right: i64) -> i64 {
    match operator {
        "||" => (left != 0 || right != 0).into(),
        "&&" => (left != 0 && right != 0).into(),
        "==" => (left == right).into(),
        "!=" => (left != right).into(),
        "<" => (left < right).into(),
        ">" => (left > right).into(),
        "<=" => (left <= right).into(),
        ">=" => (left >= right).into(),
        "|" => left | right,
        "&" => left & right,
        "^" => left ^ right,
        "<<" => left.wrapping_shl(right as u32),
        ">>" => left.wrapping_shr(right as u32),
        "+" => left.wrapping_add(right),
        "-" => left.wrapping_sub(right),
        "*" => left.wrapping_mul(right),
        "/" => left.checked_div(right).unwrap_or(0),
        _ => left.checked_rem(right).unwrap_or(0),
    }
}
