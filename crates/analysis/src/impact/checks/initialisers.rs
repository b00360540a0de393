//! Whether an initialiser, or a parameter's default, suits the type that is now written before it.

use crowfly_facts::{ExprId, Flags, Kind, Span};
use crowfly_resolve::Symbol;
use crowfly_resolve::fitting::Operand;
use crowfly_resolve::semantics::Assignable;

use super::contract::header;
use super::declared::Declared;
use super::members::Member;
use super::tokens::{Token, tokens};
use super::values::{Retyped, Value};
use super::{Check, Checker, Finding, Reason};
use crate::View;

/// The builtin types that take each sort of literal, in every language that has the name.
const TEXTS: [&str; 3] = ["String", "string", "str"];
const TRUTHS: [&str; 3] = ["boolean", "Boolean", "bool"];
const NUMBERS: &str = "int long short byte double float decimal number Integer uint ulong size_t int8 int16 int32 \
    int64 uint8 uint16 uint32 uint64 float32 float64 i8 i16 i32 i64 isize u8 u16 u32 u64 usize";

impl Checker<'_, '_> {
    pub(super) fn check_initialisers(&self, member: &Member, checks: &mut Vec<Check>) {
        let mut pairs = Vec::new();
        if !self.after.view.definition(member.new).kind.is_function() && member.is.parameters.is_none() {
            pairs.push(Retyped { was: &member.was.result, is: &member.is.result });
        }
        for (position, earlier) in member.was.parameters().iter().enumerate() {
            let successor = member.is.successor(&member.was, position).map(|it| &member.is.parameters()[it]);
            pairs.extend(successor.map(|it| Retyped { was: &earlier.declared, is: &it.declared }));
        }
        let (view, file) = (self.after.view, member.new.file);
        for retyped in pairs.into_iter().filter(|it| it.was != it.is && !it.is.includes(it.was)) {
            let symbol = retyped.is.symbol;
            let is_parameter = view.definition(symbol).kind == Kind::Parameter;
            let span = header(view, if is_parameter { member.new } else { symbol });
            let value = initialiser(view, symbol, span);
            let finding = if !value.is_empty() {
                let before = self.before.view;
                let earlier = header(before, if is_parameter { member.old } else { retyped.was.symbol });
                let earlier = initialiser(before, retyped.was.symbol, earlier);
                let finding = Finding::of(self.initialises(retyped, &value), Reason::Write);
                let is_kept = value.iter().map(|it| it.text).eq(earlier.iter().map(|it| it.text));
                if is_kept { finding } else { finding.trusted() }
            } else if is_parameter && view.definition(member.new).flags.contains(Flags::TYPE_GUARD) {
                // What a guard proves must be a case of its parameter's type.
                Finding::unsure(Reason::Signature)
            } else {
                continue;
            };
            checks.push(Check { site: view.site_of(symbol), ..finding.at(file, span, member.leader) });
        }
    }

    fn initialises(&self, retyped: Retyped<'_>, written: &[Token<'_>]) -> Assignable {
        let (symbol, wanted) = (retyped.is.symbol, retyped.is);
        let kept = self.after.view.definition(symbol).value.filter(|&it| it != ExprId::UNKNOWN);
        let kept = kept.map(|it| Value::Other(Operand::Value(symbol.site(it))));
        let fits = match kept.or_else(|| self.whole_value(symbol.file, written[0].offset)) {
            Some(value) => match (self.stores(retyped, &value), value) {
                // A constant may fit a variable that it could not be passed as: `byte limit = 1`.
                (Assignable::No, Value::Other(given)) => {
                    self.after.resolver.fitting().passes(wanted.operand(), given).min(Assignable::Maybe)
                }
                (answer, _) => answer,
            },
            None => Assignable::Maybe,
        };
        if fits == Assignable::Maybe { takes_literal(wanted, written) } else { fits }
    }
}

/// The tokens of the value that a declaration gives its name. `header` is its own, or its function's.
pub(super) fn initialiser<'t>(view: &'t View<'_>, symbol: Symbol, header: Span) -> Vec<Token<'t>> {
    let definition = view.definition(symbol);
    let all = tokens(view, symbol.file, Span::new(definition.offset, header.end.max(definition.span.end)));
    let is_parameter = definition.kind == Kind::Parameter;
    let is_inside = |it: &&Token| {
        it.depth > 0 || !(it.text == ";" || is_parameter && matches!(it.text, "," | ")") || it.text == "`")
    };
    let is_sign = |it: &Token| {
        it.depth == 0 && (it.text == "=" || it.text == "=>" && definition.kind == Kind::Property)
    };
    let is_braced = definition.kind != Kind::Property && all.get(1).is_some_and(|it| it.text == "{");
    let sign = all.iter().take_while(is_inside).position(is_sign).or(is_braced.then_some(0));
    // The brackets of a call in the value are at its own depth.
    let mut open = 0;
    let is_of_value = |it: &&Token| {
        open += i32::from(it.text == "(") - i32::from(it.text == ")");
        open >= 0 && (it.depth > 0 || it.text != ";" && !(is_parameter && it.text == ","))
    };
    sign.map_or_else(Vec::new, |at| all[at + 1..].iter().take_while(is_of_value).copied().collect())
}

/// Facts keep few literals, so the plainest are judged by how they and the type are written.
fn takes_literal(wanted: &Declared, value: &[Token<'_>]) -> Assignable {
    let ([name], true) = (&wanted.arms[..], wanted.marks.iter().all(|it| it == "const")) else {
        return Assignable::Maybe;
    };
    let (is_text, is_number) = (TEXTS.contains(&name.as_str()), NUMBERS.split(' ').any(|it| it == name));
    let quotes = value.iter().filter(|it| it.text == "\"").count();
    match value {
        [first, .., last] if quotes == 2 && first.text == "\"" && last.text == "\"" => match is_text {
            true => Assignable::Yes,
            false => Assignable::maybe_when(!is_number),
        },
        [only] if only.text.parse::<i8>().is_ok() && is_number => Assignable::Yes,
        [only] if matches!(only.text, "true" | "false") && TRUTHS.contains(&name.as_str()) => Assignable::Yes,
        [only] if only.text.parse::<u64>().is_ok() || matches!(only.text, "true" | "false") => {
            Assignable::maybe_when(!is_text)
        }
        _ => Assignable::Maybe,
    }
}
