//! The strings that may be keys of a `TypedDict`. Whether one is, only the mapping's type can say.

use crowfly_facts::{Expr, ExprId, Flags, Kind, Role, Span};
use ruff_python_ast as ast;

use super::lowering::{Lowering, last_name, span};
use super::quoted_names::QuotedName;
use crate::kit::{Expected, FrontEnd};
use crate::syntax::deeper;

impl Lowering<'_> {
    /// What `key` selects in `base`. Where that is no declared field, it is the value `otherwise`.
    pub(super) fn entry(&mut self, base: ExprId, key: &ast::Expr, role: Role, otherwise: ExprId) -> ExprId {
        self.quoted_name(key).map_or(otherwise, |name| self.named_entry(base, name, role, otherwise))
    }

    fn named_entry(&mut self, base: ExprId, key: QuotedName<'_>, role: Role, otherwise: ExprId) -> ExprId {
        if base == ExprId::UNKNOWN {
            return otherwise;
        }
        let name = self.builder.intern(key.text);
        let entry = self.builder.add(Expr::Entry { base, name, otherwise });
        self.builder.refer_if_found(key.text, key.offset, role, entry);
        entry
    }

    /// The value of a `call` of `get`, `pop` or `setdefault` that is lowered as `lowered`.
    pub(super) fn keyed_call(&mut self, call: &ast::ExprCall, callee: ExprId, lowered: ExprId) -> ExprId {
        let role = match last_name(&call.func) {
            "get" => Role::Read,
            "pop" | "setdefault" => Role::Write,
            _ => return lowered,
        };
        let (Expr::Member { base, .. }, [key, default @ ..]) =
            (self.builder.facts()[callee], &call.arguments.args[..])
        else {
            return lowered;
        };
        let entry = self.entry(base, key, role, lowered);
        if let [default] = default {
            self.expect_keys(default, Expected::Value(entry));
        }
        // Only an empty or constant default surely adds no class to what the field holds.
        let adds_nothing = |it: &ast::Expr| {
            it.is_literal_expr()
                || it.as_list_expr().is_some_and(|it| it.is_empty())
                || it.as_dict_expr().is_some_and(|it| it.is_empty())
        };
        if default.iter().all(adds_nothing) { entry } else { lowered }
    }

    /// Makes the keys of the dict displays in `value` uses of the fields of the type that is expected of it.
    pub(super) fn expect_keys(&mut self, value: &ast::Expr, expected: Expected) {
        use ast::Expr::{BoolOp, Dict, DictComp, Generator, If, List, ListComp, Tuple};
        let is_display = matches!(
            value,
            BoolOp(_) | Dict(_) | DictComp(_) | Generator(_) | If(_) | List(_) | ListComp(_) | Tuple(_)
        );
        if (is_display || dict_call(value).is_some())
            && let Some(wanted) = self.expected_value(expected)
        {
            deeper(|| self.keys_of_display(value, wanted));
        }
    }

    fn keys_of_display(&mut self, value: &ast::Expr, wanted: ExprId) {
        let same = Expected::Value(wanted);
        match value {
            ast::Expr::Dict(dict) => {
                let item = self.builder.call_member(wanted, "__getitem__", &[ExprId::UNKNOWN]);
                for ast::DictItem { key, value } in dict {
                    let entry = key.as_ref().map_or(wanted, |key| self.entry(wanted, key, Role::Write, item));
                    self.expect_keys(value, Expected::Value(entry));
                }
            }
            ast::Expr::DictComp(dict) => {
                let item = self.builder.call_member(wanted, "__getitem__", &[ExprId::UNKNOWN]);
                self.expect_keys(&dict.value, Expected::Value(item));
            }
            ast::Expr::If(choice) => {
                [&choice.body, &choice.orelse].iter().for_each(|it| self.expect_keys(it, same))
            }
            ast::Expr::BoolOp(chain) => chain.values.iter().for_each(|it| self.expect_keys(it, same)),
            ast::Expr::List(ast::ExprList { elts, .. }) | ast::Expr::Tuple(ast::ExprTuple { elts, .. }) => {
                let mut element = None;
                let may_have_keys = |it: &ast::Expr| !it.is_literal_expr() && !it.is_name_expr();
                for (position, part) in elts.iter().enumerate().filter(|(_, it)| may_have_keys(it)) {
                    let element = *element.get_or_insert_with(|| self.element(wanted, false));
                    let expected = self.unpacked(wanted, element, position, None, elts.len());
                    self.expect_keys(part, Expected::Value(expected));
                }
            }
            ast::Expr::ListComp(ast::ExprListComp { elt, .. })
            | ast::Expr::Generator(ast::ExprGenerator { elt, .. }) => {
                let element = self.element(wanted, false);
                self.expect_keys(elt, Expected::Value(element));
            }
            _ => {
                for keyword in dict_call(value).into_iter().flat_map(|it| &it.arguments.keywords) {
                    let Some(token) = &keyword.arg else { continue };
                    let key = QuotedName { text: token.as_str(), offset: span(token).start };
                    let entry = self.named_entry(wanted, key, Role::Write, ExprId::UNKNOWN);
                    self.expect_keys(&keyword.value, Expected::Value(entry));
                }
            }
        }
    }

    /// The `T` of a type that is lowered from `Unpack[T]`.
    pub(super) fn unpacked_type(&self, declared: ExprId) -> Option<ExprId> {
        let facts = self.builder.facts();
        let Expr::Apply { base, arguments } = facts[declared] else { return None };
        facts[arguments]
            .first()
            .filter(|_| facts.last_name(base).is_some_and(|it| &facts[it] == "Unpack"))
            .map(|it| it.value)
    }

    /// Lowers `Movie = TypedDict("Movie", {"name": str})`, and says whether it was that.
    pub(super) fn typed_dict(&mut self, name: &ast::ExprName, value: &ast::Expr, statement: Span) -> bool {
        let Some(call) = value.as_call_expr().filter(|it| last_name(&it.func) == "TypedDict") else {
            return false;
        };
        let [_, ast::Expr::Dict(fields)] = &call.arguments.args[..] else { return false };
        let base = self.used_as(&call.func, Role::Call, None);
        let id = self.builder.define_in(self.frame.scope, &name.id, Kind::Class, span(name).start);
        let (members, bases) = (self.builder.members(id), self.builder.expressions([base]));
        let class = &mut self.builder[id];
        (class.span, class.flags, class.bases) = (statement, Flags::RECORD, bases);
        for item in fields {
            let declared = self.annotation(&item.value);
            if let Some(key) = item.key.as_ref().and_then(|key| self.quoted_name(key)) {
                let field = self.builder.define_in(members, key.text, Kind::Field, key.offset);
                self.builder[field].declared = Some(declared);
            }
        }
        for keyword in &call.arguments.keywords {
            self.value(&keyword.value);
            self.refer_to_builtin_keyword(keyword);
        }
        true
    }
}

fn dict_call(value: &ast::Expr) -> Option<&ast::ExprCall> {
    value.as_call_expr().filter(|call| call.func.as_name_expr().is_some_and(|it| it.id == "dict"))
}
