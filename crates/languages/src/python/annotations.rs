//! Type annotations, type aliases and type variables.

use crowfly_facts::{Expr, ExprId, Flags, Kind, Role, ScopeKind, Span};
use ruff_python_ast as ast;
use ruff_python_parser::typing::parse_type_annotation;

use super::lowering::{Lowering, last_name, parts, span};
use crate::syntax::deeper;

/// Whether an assigned value can only be a type: `Union[A, B]`, `dict[str, A]`, `A | None`.
pub(super) fn is_type_expression(value: &ast::Expr) -> bool {
    match value {
        ast::Expr::Subscript(subscript) => {
            is_generic_class(subscript) || matches!(last_name(value), "Literal")
        }
        ast::Expr::BinOp(union) if union.op == ast::Operator::BitOr => {
            let is_arm = |arm: &ast::Expr| match arm {
                ast::Expr::Name(_) | ast::Expr::Attribute(_) => is_class_name(last_name(arm)),
                _ => arm.is_none_literal_expr() || deeper(|| is_type_expression(arm)),
            };
            is_arm(&union.right) && is_arm(&union.left)
        }
        _ => false,
    }
}

/// Whether a subscript gives type arguments, as `Stack[int]` does and `Colour["RED"]` does not.
pub(super) fn is_generic_class(subscript: &ast::ExprSubscript) -> bool {
    let name = last_name(&subscript.value);
    let takes_strings =
        matches!(name, "Optional" | "List" | "Iterable" | "Sequence" | "Type" | "list" | "type");
    is_class_name(name)
        && !subscript.value.is_call_expr()
        && match &*subscript.slice {
            ast::Expr::StringLiteral(_) => takes_strings,
            ast::Expr::Name(_) | ast::Expr::Attribute(_) => {
                is_class_name(last_name(&subscript.slice))
                    || takes_strings
                    || last_name(&subscript.slice).ends_with(char::is_uppercase)
            }
            slice => slice.is_tuple_expr() || slice.is_subscript_expr() || slice.is_bin_op_expr(),
        }
}

fn is_class_name(name: &str) -> bool {
    const BUILTIN: &[&str] = &[
        "bool",
        "bytes",
        "dict",
        "float",
        "frozenset",
        "int",
        "list",
        "object",
        "set",
        "str",
        "tuple",
        "type",
    ];
    name.trim_start_matches('_').starts_with(char::is_uppercase) && name.contains(char::is_lowercase)
        || BUILTIN.contains(&name)
}

impl Lowering<'_> {
    /// Lowers an expression that spells a type.
    pub(super) fn annotation(&mut self, annotation: &ast::Expr) -> ExprId {
        deeper(|| match annotation {
            ast::Expr::NoneLiteral(_) => ExprId::NULL,
            ast::Expr::Name(_) | ast::Expr::Attribute(_) => {
                let named = self.type_name(annotation);
                match (last_name(annotation), self.own_class()) {
                    ("Any", _) => ExprId::UNKNOWN,
                    ("NoReturn" | "Never", _) => ExprId::NULL,
                    ("Self", Some(class)) => self.builder.add(Expr::This(class)),
                    _ => named,
                }
            }
            ast::Expr::StringLiteral(string) => match parse_type_annotation(string, self.text) {
                Ok(parsed) if parsed.kind().is_simple() => self.annotation(parsed.expression()),
                _ => ExprId::UNKNOWN,
            },
            ast::Expr::BinOp(union) if union.op == ast::Operator::BitOr => {
                let arms = [self.annotation(&union.left), self.annotation(&union.right)];
                self.builder.union(arms)
            }
            ast::Expr::Subscript(generic) => self.generic(generic),
            ast::Expr::Starred(ast::ExprStarred { value, .. }) => {
                self.annotation(value);
                ExprId::UNKNOWN
            }
            ast::Expr::List(ast::ExprList { elts, .. }) | ast::Expr::Tuple(ast::ExprTuple { elts, .. }) => {
                self.annotations(elts);
                ExprId::UNKNOWN
            }
            _ => self.value(annotation),
        })
    }

    /// A class or a tuple of classes, as `isinstance` and `except` take them.
    pub(super) fn classes(&mut self, classes: &ast::Expr) -> ExprId {
        let arms = self.annotations(parts(classes));
        self.builder.union(arms)
    }

    fn own_class(&self) -> Option<crowfly_facts::DefId> {
        self.frame.class.as_ref().map(|class| class.id).or(self.frame.receiver.map(|(_, class)| class))
    }

    fn annotations(&mut self, annotations: &[ast::Expr]) -> Vec<ExprId> {
        annotations.iter().map(|annotation| self.annotation(annotation)).collect()
    }

    fn type_name(&mut self, path: &ast::Expr) -> ExprId {
        let (token, expression) = match path {
            ast::Expr::Name(name) => (name.range, self.name(&name.id)),
            ast::Expr::Attribute(attribute) => {
                let base = deeper(|| self.type_name(&attribute.value));
                (attribute.attr.range, self.member(base, &attribute.attr))
            }
            _ => return self.value(path),
        };
        self.refer(token, Role::Type, expression, None);
        expression
    }

    fn generic(&mut self, generic: &ast::ExprSubscript) -> ExprId {
        let head = self.type_name(&generic.value);
        match (last_name(&generic.value), parts(&generic.slice)) {
            ("Optional" | "Union", arms) => {
                let arms = self.annotations(arms);
                self.builder.union(arms)
            }
            ("Literal", values) => {
                let values: Vec<ExprId> = values.iter().map(|value| self.literal_type(value)).collect();
                self.builder.union(values)
            }
            ("Annotated", [inner, metadata @ ..]) => {
                for value in metadata {
                    self.value(value);
                }
                self.annotation(inner)
            }
            (
                "ClassVar" | "Final" | "Required" | "NotRequired" | "ReadOnly" | "InitVar" | "Mapped"
                | "TypeGuard" | "TypeIs",
                [inner],
            ) => self.annotation(inner),
            ("Type" | "type", [inner]) => {
                let instance = self.annotation(inner);
                self.builder.add(Expr::ClassOf(instance))
            }
            ("Callable", [parameters, result]) => self.callable(generic, parameters, result),
            ("Tuple" | "tuple", parts) if !parts.iter().any(ast::Expr::is_ellipsis_literal_expr) => {
                let parts = self.annotations(parts);
                let parts = self.builder.expressions(parts);
                self.builder.add(Expr::Tuple(parts))
            }
            (_, arguments) => {
                let arguments = self.annotations(arguments);
                self.builder.apply(head, &arguments)
            }
        }
    }

    fn literal_type(&mut self, value: &ast::Expr) -> ExprId {
        self.exact_literal(value).unwrap_or_else(|| {
            let value = self.value(value);
            self.builder.add(Expr::TypeOf(value))
        })
    }

    fn callable(&mut self, whole: &ast::ExprSubscript, parameters: &ast::Expr, result: &ast::Expr) -> ExprId {
        let listed = parameters.as_list_expr().map(|list| self.annotations(&list.elts));
        if listed.is_none() {
            self.annotation(parameters);
        }
        let id = self.builder.define_unnamed("", Kind::Function, span(whole));
        self.builder[id].declared = Some(self.annotation(result));
        let outer = self.builder.scope;
        self.builder.enter(ScopeKind::Block, Some(id));
        let flags = if listed.is_some() { Flags::UNSPELLED } else { Flags::UNSPELLED | Flags::VARIADIC };
        let parameter = |declared| {
            let parameter = self.builder.define_unnamed("", Kind::Parameter, span(parameters));
            (self.builder[parameter].declared, self.builder[parameter].flags) = (Some(declared), flags);
            parameter
        };
        let ids: Vec<_> =
            listed.unwrap_or_else(|| vec![ExprId::UNKNOWN]).into_iter().map(parameter).collect();
        self.builder[id].parameters = self.builder.definitions(ids);
        self.builder.scope = outer;
        self.builder.add(Expr::Definition(id))
    }

    pub(super) fn type_alias(&mut self, alias: &ast::StmtTypeAlias) {
        let Some(name) = alias.name.as_name_expr() else { return };
        let id = self.builder.define_in(self.frame.scope, &name.id, Kind::TypeAlias, span(name).start);
        let outer = self.builder.scope;
        self.header(id, alias.type_params.as_deref());
        self.builder[id].declared = Some(self.annotation(&alias.value));
        self.builder[id].span = span(alias);
        self.builder.scope = outer;
    }

    pub(super) fn alias_of_type(&mut self, name: &ast::ExprName, value: &ast::Expr, statement: Span) {
        let declared = self.annotation(value);
        let id = self.builder.define_in(self.frame.scope, &name.id, Kind::TypeAlias, span(name).start);
        self.builder[id].declared = Some(declared);
        self.builder[id].span = statement;
    }

    /// Accounts for a keyword of a call that is lowered as a declaration.
    pub(super) fn refer_to_builtin_keyword(&mut self, keyword: &ast::Keyword) {
        if let Some(token) = &keyword.arg {
            let parameter = self.builder.builtin("__keyword");
            self.refer(token, Role::Write, parameter, None);
        }
    }

    /// Lowers `T = TypeVar("T", …)` or `Id = NewType("Id", int)`, and says whether it was one.
    pub(super) fn type_variable(&mut self, name: &ast::ExprName, value: &ast::Expr, statement: Span) -> bool {
        let Some(call) = value.as_call_expr() else { return false };
        let kind = match last_name(&call.func) {
            "TypeVar" | "ParamSpec" | "TypeVarTuple" => Kind::TypeParameter,
            "NewType" => Kind::Class,
            _ => return false,
        };
        self.used_as(&call.func, Role::Call, None);
        let mut bounds = self.annotations(call.arguments.args.get(1..).unwrap_or_default());
        let id = self.builder.define_in(self.frame.scope, &name.id, kind, span(name).start);
        for keyword in &call.arguments.keywords {
            let value = self.annotation(&keyword.value);
            match keyword.arg.as_deref() {
                Some("bound") => bounds.push(value),
                Some("default") => self.builder[id].declared = Some(value),
                _ => {}
            }
            self.refer_to_builtin_keyword(keyword);
        }
        let bound = (!bounds.is_empty()).then(|| self.builder.union(bounds));
        self.builder[id].bases = self.builder.expressions(bound);
        self.builder[id].span = statement;
        true
    }
}
