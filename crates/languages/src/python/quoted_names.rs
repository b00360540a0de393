//! Strings that the language takes as names: in `__slots__`, in `getattr`, in `TypeVar("T")`.

use crowfly_facts::{Expr, ExprId, Role};
use ruff_python_ast as ast;

use super::lowering::{Lowering, last_name, parts, span};
use crate::words::{is_letter, lists};

/// The functions whose first argument must be the name that their result is given.
const SELF_NAMING: &str = "Enum Flag IntEnum IntFlag NamedTuple NewType ParamSpec StrEnum TypeVar TypeVarTuple TypedDict namedtuple";

/// A string that holds one name and nothing else.
#[derive(Clone, Copy)]
pub(super) struct QuotedName<'a> {
    pub(super) text: &'a str,
    pub(super) offset: u32,
}

impl<'a> Lowering<'a> {
    pub(super) fn quoted_name(&self, expression: &ast::Expr) -> Option<QuotedName<'a>> {
        let content = span(expression.as_string_literal_expr()?.as_single_part_string()?.content_range());
        let text = self.text.get(content.range())?;
        let is_name = text.chars().all(is_letter) && text.starts_with(|first: char| !first.is_numeric());
        is_name.then_some(QuotedName { text, offset: content.start })
    }

    /// Makes a string a use of the name that it holds, as the current scope has it.
    pub(super) fn refer_to_quoted(&mut self, string: &ast::Expr, role: Role) {
        if let Some(QuotedName { text, offset }) = self.quoted_name(string) {
            let named = self.name(text);
            self.builder.refer_if_found(text, offset, role, named);
        }
    }

    fn refer_to_attribute(&mut self, object: ExprId, string: &ast::Expr, role: Role) {
        if let Some(QuotedName { text, offset }) = self.quoted_name(string) {
            let attribute = self.member(object, text);
            self.builder.refer_if_found(text, offset, role, attribute);
        }
    }

    /// Notes the names within the `value` that is assigned to `target`.
    pub(super) fn note_assigned_names(&mut self, target: &ast::ExprName, value: &ast::Expr) {
        self.note_public_names(target, value);
        if let ("__slots__" | "__match_args__", Some(class)) = (target.id.as_str(), &self.frame.class) {
            let instance = self.builder.add(Expr::This(class.id));
            for item in value.as_list_expr().map_or(parts(value), |list| &list.elts) {
                self.refer_to_attribute(instance, item, Role::Read);
            }
        }
    }

    /// Notes the first argument in `T = TypeVar("T")`, once `target` is defined.
    pub(super) fn note_own_name(&mut self, target: &ast::ExprName, value: &ast::Expr) {
        if let Some(call) = value.as_call_expr().filter(|it| lists(SELF_NAMING, last_name(&it.func)))
            && let Some(first) = call.arguments.args.first()
            && self.quoted_name(first).is_some_and(|it| it.text == target.id.as_str())
        {
            self.refer_to_quoted(first, Role::Type);
        }
    }

    /// Notes the second argument of `getattr(object, "name")` and its like.
    pub(super) fn note_reflection(&mut self, call: &ast::ExprCall, object: ExprId) {
        let role = match call.func.as_name_expr().map(|it| it.id.as_str()) {
            Some("getattr" | "hasattr") => Role::Read,
            Some("setattr" | "delattr") => Role::Write,
            _ => return,
        };
        if let Some(name) = call.arguments.args.get(1) {
            self.refer_to_attribute(object, name, role);
        }
    }
}
