//! What stands around a value in the present tree.
//!
//! Facts keep no operators and no statements, so only plain surroundings are recognised: a whole argument, a
//! whole initialiser, a member, a `return`.

use crowfly_facts::{Expr, Flags, Kind, Reference, Role, Span};
use crowfly_resolve::fitting::Operand;
use crowfly_resolve::{FileId, Symbol, semantics};

use super::Checker;
use super::contract::function_of;
use super::declared::Declared;
use super::tokens::{ACCESSES, before_word, chain_start, code_after, code_before, is_word};
use super::uses::{extent, reference_at};
use super::values::{Retyped, Value};
use crate::Site;

/// How many calls around a value are searched for the one that it is an argument of.
const MAX_CALLS: usize = 256;

impl<'a> Checker<'_, 'a> {
    /// The types that may take the value whose last token or call is at `span`: that of a variable or a
    /// result, or that of a parameter in each overload.
    pub(super) fn destinations(&self, file: FileId, span: Span) -> Vec<Declared> {
        let (view, facts) = (self.after.view, self.after.view.facts(file));
        let start = chain_start(view, file, span.start);
        let before = code_before(view, file, start);
        if !self.ends_value(file, span.end) {
            return Vec::new();
        }
        let calls = &facts.calls()[facts.calls().partition_point(|it| it.span.end <= span.end)..];
        let argument = calls.iter().take(MAX_CALLS).find_map(|call| {
            let index = facts[call.arguments].iter().position(|it| it.span == Span::new(start, span.end))?;
            Some(
                self.after
                    .resolver
                    .fitting()
                    .parameters_for(semantics::Site { file, id: call.expression }, index),
            )
        });
        let symbols = match argument {
            Some(parameters) if before.ends_with(['(', ',', '=', ':']) => parameters,
            Some(_) => Vec::new(),
            None if code_after(view, file, span.end).starts_with(',')
                && before_word(before, "return").is_some() =>
            {
                Vec::new()
            }
            None if before_word(before, "return").is_some() => {
                Vec::from_iter(self.function_around(file, start))
            }
            None => Vec::from_iter(self.assignee(file, before)),
        };
        symbols.into_iter().map(|it| self.declared(it)).collect()
    }

    /// What the code that ends in `before` assigns the next value to.
    fn assignee(&self, file: FileId, before: &str) -> Option<Symbol> {
        let (view, facts) = (self.after.view, self.after.view.facts(file));
        let target = before.strip_suffix(":=").or_else(|| before.strip_suffix(['=', ':']))?.trim_end();
        let statement = target.rsplit(['\n', ';', '{', '(']).next().unwrap_or_default();
        let token = Site { file, offset: target.trim_end_matches(is_word).len() as u32 };
        let is_key = |it: &Reference| matches!(facts[it.expression], Expr::Key { .. });
        match reference_at(view, token).filter(|_| target.ends_with(is_word)) {
            Some(key) if is_key(key) => return self.after.proven_target(file, key),
            _ if before.ends_with(':')
                || target.ends_with(['=', '!', '+', '-', '*', '/', '|', '&', '^', '%', '<']) =>
            {
                return None;
            }
            _ => {}
        }
        let bytes = Span::new((target.len() - statement.len()) as u32, target.len() as u32);
        let is_data = |kind| matches!(kind, Kind::Variable | Kind::Constant | Kind::Field);
        let defined: Vec<_> = facts
            .definitions()
            .filter(|(_, it)| {
                bytes.contains(it.offset) && is_data(it.kind) && !it.flags.contains(Flags::ASSIGNED)
            })
            .collect();
        match defined[..] {
            [(id, definition)]
                if definition.declared.is_some() || !statement.contains([',', '[', '}', ')']) =>
            {
                Some(Symbol { file, id })
            }
            [] if !statement.contains(',') => {
                let reference = reference_at(view, token).filter(|it| it.role == Role::Write)?;
                let target = self.after.proven_target(file, reference)?;
                view.definition(target).declared.is_some().then_some(target)
            }
            _ => None,
        }
    }

    /// Whether an assignment unpacks as many values as there were, and there is another number of them now.
    pub(super) fn unpacks_otherwise(&self, retyped: Retyped<'_>, file: FileId, span: Span) -> bool {
        let line = code_before(self.after.view, file, span.start)
            .rsplit(['\n', ';', '{'])
            .next()
            .unwrap_or_default();
        let count = line.matches(',').count() + 1;
        let is_unpacking = line.ends_with(":=") || line.ends_with(" =") && count > 1 && !line.contains('<');
        !self.after.resolver.fitting().dialect(file).dynamic
            && is_unpacking
            && self.ends_value(file, span.end)
            && !code_after(self.after.view, file, span.end).starts_with(',')
            && count == retyped.was.values
            && count != retyped.is.values
    }

    /// The innermost function around a byte, unless it declares no result or wraps what it returns.
    pub(super) fn function_around(&self, file: FileId, offset: u32) -> Option<Symbol> {
        let facts = self.after.view.facts(file);
        let around = facts.definitions().filter(|(_, it)| {
            it.span.contains(offset) && (it.kind.is_function() || it.kind == Kind::Property)
        });
        let (id, definition) = around.min_by_key(|(_, it)| it.span.range().len())?;
        let is_async = self
            .after
            .view
            .source(file)
            .slice(definition.span.start as usize..offset as usize)
            .contains("async ");
        (definition.declared.is_some() && !is_async).then_some(Symbol { file, id })
    }

    pub(super) fn is_discarded(&self, file: FileId, span: Span) -> bool {
        let view = self.after.view;
        let mut before = code_before(view, file, span.start);
        for word in ["await", "defer", "go"] {
            before = before_word(before, word).map_or(before, |it| code_before(view, file, it.len() as u32));
        }
        let rest = code_after(view, file, span.end);
        if !view.source(file).slice(span.range()).ends_with(')')
            || !self.ends_value(file, span.end)
            || rest.starts_with([',', ')', ']'])
        {
            return false;
        }
        let is_on_new_line = view.source(file).slice(before.len()..span.start as usize).contains('\n');
        match self.after.resolver.fitting().dialect(file).line_ends_statement {
            true => {
                before.ends_with(';')
                    || is_on_new_line && !before.ends_with(|it| "(,[=+-*/&|?<>\\".contains(it))
            }
            false => {
                rest.starts_with(';')
                    && (before.ends_with([';', '{', '}'])
                        || before_word(before, "else").is_some()
                        || before.ends_with(')') && is_on_new_line)
            }
        }
    }

    /// Whether no operator or member follows the value that ends at a byte.
    pub(super) fn ends_value(&self, file: FileId, end: u32) -> bool {
        let (view, rest) = (self.after.view, code_after(self.after.view, file, end));
        let is_on_new_line =
            view.source(file).slice(end as usize..self.offset_of(file, rest) as usize).contains('\n');
        let ends_with_line = self.after.resolver.fitting().dialect(file).line_ends_statement;
        let is_continued = rest.starts_with(|it| ".?:+-*/&|<>=".contains(it))
            || rest.starts_with("and ")
            || rest.starts_with("or ");
        rest.is_empty()
            || rest.starts_with([';', ',', ')', '}', ']'])
            || ends_with_line && is_on_new_line && !is_continued
    }

    pub(super) fn member_after(&self, file: FileId, end: u32) -> Option<&'a Reference> {
        let rest = code_after(self.after.view, file, end);
        let name = ACCESSES.iter().find_map(|it| rest.strip_prefix(it))?.trim_start();
        reference_at(self.after.view, Site { file, offset: self.offset_of(file, name) })
    }

    /// The value that starts at a byte, if it is just a chain of names and calls.
    pub(super) fn whole_value(&self, file: FileId, start: u32) -> Option<Value> {
        let (view, facts) = (self.after.view, self.after.view.facts(file));
        if code_before(view, file, start).ends_with(['&', '*']) {
            return None;
        }
        let text = code_after(view, file, start);
        let mut last = match reference_at(view, Site { file, offset: start }) {
            Some(first) => first,
            None => self.member_after(file, self.offset_of(file, text.trim_start_matches(is_word)))?,
        };
        while let Some(next) = self.member_after(file, extent(view, file, last).end) {
            last = next;
        }
        if !self.ends_value(file, extent(view, file, last).end) {
            return None;
        }
        let target = self.after.proven_target(file, last).filter(|&it| {
            let definition = view.definition(it);
            let is_called = function_of(view, it) == Some(it) && definition.kind.is_function();
            definition.declared.is_some()
                && is_called == last.call.is_some()
                && !definition.kind.is_class()
                && definition.kind != Kind::TypeAlias
                && !definition.flags.contains(Flags::VARIADIC)
        });
        let id = last.call.unwrap_or(last.expression);
        let flows = facts
            .expressions()
            .nth(id.index() + 1)
            .filter(|(_, it)| matches!(**it, Expr::Flow { declared, .. } if declared == id));
        Some(match (target, flows) {
            (_, Some((id, _))) => Value::Other(Operand::Value(semantics::Site { file, id })),
            (Some(target), None) => Value::Declared(self.declared(target)),
            (None, None) => Value::Other(Operand::Value(semantics::Site { file, id })),
        })
    }

    /// Where a text begins that runs to the end of a file.
    pub(super) fn offset_of(&self, file: FileId, rest: &str) -> u32 {
        (self.after.view.source(file).text.len() - rest.len()) as u32
    }
}
