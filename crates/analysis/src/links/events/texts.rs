//! The text of a key, through what applications keep such names in: constants, getters, enums and settings.

use std::cell::Cell;

use crowfly_facts::{Flags, Kind, Shape, Span, Written};
use crowfly_resolve::Symbol;

use super::matching::Atom;
use crate::constants::{self, HOLE, Value};
use crate::{Analysis, trail};

/// The most calls and fields that are followed for one text.
const MOST_STEPS: u8 = 16;
const QUOTES: [char; 3] = ['"', '\'', '`'];

/// What a value is as a part of a key. A constant whose text is not known is still itself.
pub(super) fn atom<'a>(analysis: &Analysis<'a>, value: Value<'a>) -> Atom {
    let text = text(analysis, value, &Cell::new(MOST_STEPS));
    if text.is_empty() || text.chars().any(|it| it != HOLE) {
        return Atom::Text(text);
    }
    constants::symbol(analysis, value.file, value.written)
        .filter(|&it| is_constant(analysis, it))
        .map_or(Atom::Unknown, Atom::Constant)
}

fn text<'a>(analysis: &Analysis<'a>, value: Value<'a>, room: &Cell<u8>) -> String {
    let fill = |part: Value<'a>| {
        room.set(room.get().checked_sub(1)?);
        match part.written.shape {
            Shape::Call => result(analysis, part, room),
            Shape::Object(entries) => {
                // NestJS takes an object for a pattern, whatever the order of its keys.
                let facts = analysis.view.facts(part.file);
                let entry = |written| {
                    format!(
                        "{}: {}",
                        facts.key(written).unwrap_or("?"),
                        text(analysis, Value { written, ..part }, room)
                    )
                };
                let mut entries = Vec::from_iter(facts[entries].iter().map(entry));
                entries.sort_unstable();
                Some(format!("{{{}}}", entries.join(", ")))
            }
            _ => declared(analysis, part),
        }
    };
    constants::text_with(analysis, value.file, value.written, &fill)
}

/// The name of a class in `Paid.name`, or the placeholder that Spring fills a field from.
fn declared<'a>(analysis: &Analysis<'a>, value: Value<'a>) -> Option<String> {
    let view = analysis.view;
    constants::name(analysis, value.file, value.written)?;
    match trail::of_value(analysis, value)[..] {
        [member, class, ..] if member.symbol.is_none() && member.name == "name" => {
            class.symbol.filter(|&it| {
                view.definition(it).kind == Kind::Class
                    && view.source(value.file).slice(value.written.span.range()).starts_with(class.name)
            })?;
            Some(class.name.to_owned())
        }
        [field, ..] => {
            let Symbol { file, id } = field.symbol?;
            let facts = view.facts(file);
            let setting = facts.decorators(id).find(|it| &facts[it.name] == "Value")?;
            constants::whole_text(analysis, file, facts[setting.arguments].first()?)
        }
        [] => None,
    }
}

/// What a call without arguments gives: a function's one result, or a field of an enum's member.
fn result<'a>(analysis: &Analysis<'a>, value: Value<'a>, room: &Cell<u8>) -> Option<String> {
    let (view, facts) = (analysis.view, analysis.view.facts(value.file));
    let call = facts.call_in(value.written).filter(|it| it.arguments.is_empty())?;
    let callee = *trail::until(analysis, value.file, call.expression, |_| true).first()?;
    let subject = trail::receiver_of(facts, callee.expression)
        .and_then(|it| analysis.resolver.proven_symbols(value.file, it).pop());
    let variant = subject.filter(|&it| view.definition(it).kind == Kind::Variant);
    let Some(mut target) = callee.symbol else {
        return variant.filter(|_| callee.name == "name").map(|it| view.name(it).to_owned());
    };
    if view.is_callable(target) {
        let (returned, end) = returned(analysis, target)?;
        let is_static = view.definition(target).flags.contains(Flags::STATIC);
        if variant.is_none() && !is_static && !analysis.overriders(target).is_empty() {
            return None;
        }
        if let Some(literal) = returned.strip_prefix(QUOTES).and_then(|it| it.strip_suffix(QUOTES)) {
            return (!literal.contains(QUOTES) && !literal.contains(['\\', '{'])).then(|| literal.to_owned());
        }
        let written =
            Written { span: Span::new(end - returned.len() as u32, end), key: None, shape: Shape::Other };
        target = constants::symbol(analysis, target.file, &written)?;
    }
    let value = match variant {
        Some(variant) => given(analysis, variant, target)?,
        None if is_constant(analysis, target) => {
            Value { file: target.file, written: view.facts(target.file).initialiser(target.id)? }
        }
        None => return None,
    };
    Some(text(analysis, value, room))
}

/// The source of what a function returns in its only statement, and where that ends.
fn returned<'v>(analysis: &'v Analysis<'_>, function: Symbol) -> Option<(&'v str, u32)> {
    let definition = analysis.view.definition(function);
    let source =
        analysis.view.source(function.file).slice(definition.offset as usize..definition.span.end as usize);
    let source = source.trim_end().strip_suffix('}')?.trim_end().trim_end_matches(';');
    let value = source.split_once('{')?.1.trim_start().strip_prefix("return ")?.trim_start();
    Some((value, definition.offset + source.len() as u32))
}

/// Whether a symbol has one value for the whole program.
fn is_constant(analysis: &Analysis<'_>, symbol: Symbol) -> bool {
    let (facts, definition) = (analysis.view.facts(symbol.file), analysis.view.definition(symbol));
    let is_in_literal = facts.member_of(symbol.id).is_some_and(|it| facts[it].kind == Kind::Object);
    let is_shared =
        definition.kind != Kind::Field || definition.flags.contains(Flags::STATIC) || is_in_literal;
    definition.kind == Kind::Variant
        || facts.is_symbol(symbol.id) && is_shared && facts.initialiser(symbol.id).is_some()
}

/// The argument that an enum's member gives for a field, by the name of its constructor's parameter.
fn given<'a>(analysis: &Analysis<'a>, variant: Symbol, field: Symbol) -> Option<Value<'a>> {
    let facts = analysis.view.facts(variant.file);
    let arguments = &facts[facts.calls_in(facts[variant.id].span).last()?.arguments];
    let members = facts.definitions_in(facts[variant.id].scope).iter().map(|&it| &facts[it]);
    let constructors = members.filter(|it| it.kind == Kind::Constructor).map(|it| &facts[it.parameters]);
    let mut fitting = constructors.filter(|it| it.len() == arguments.len());
    let position = fitting
        .find_map(|it| it.iter().position(|&it| &facts[facts[it].name] == analysis.view.name(field)))?;
    Some(Value { file: variant.file, written: arguments.get(position)? })
}
