//! Reading a config that is code. Only what is written out in it is known.

use oxc_ast::ast::{Expression, ObjectExpression, ObjectPropertyKind, Program, Statement};
use rustc_hash::FxHashMap;

use crate::typescript::modules::static_text;

/// The values of a file's top-level constants.
pub(super) struct Constants<'n, 'a>(FxHashMap<&'a str, &'n Expression<'a>>);

impl<'n, 'a> Constants<'n, 'a> {
    pub(super) fn of(program: &'n Program<'a>) -> Self {
        let variables = program.body.iter().filter_map(|statement| match statement {
            Statement::VariableDeclaration(it) if it.kind.is_const() => Some(&it.declarations),
            _ => None,
        });
        let constants = variables
            .flatten()
            .filter_map(|it| Some((it.id.get_identifier_name()?.as_str(), it.init.as_ref()?)));
        Self(constants.collect())
    }

    /// The items of an array, or else the value alone. None stands for a spread.
    pub(super) fn items<'e>(&'e self, expression: &'e Expression<'a>) -> Vec<Option<&'e Expression<'a>>> {
        match self.value(expression) {
            Expression::ArrayExpression(array) => {
                array.elements.iter().map(|it| it.as_expression()).collect()
            }
            only => vec![Some(only)],
        }
    }

    pub(super) fn object<'e>(&'e self, expression: &'e Expression<'a>) -> Option<&'e ObjectExpression<'a>> {
        match self.value(expression) {
            Expression::ObjectExpression(object) => Some(object),
            _ => None,
        }
    }

    /// A string, or a call such as `path.resolve(__dirname, "src/parts")`.
    pub(super) fn path(&self, expression: &Expression<'a>) -> Option<String> {
        let value = self.value(expression);
        let Expression::CallExpression(call) = value else { return static_text(value).map(str::to_owned) };
        if !matches!(call.callee_name()?, "resolve" | "join") {
            return None;
        }
        let arguments: Option<Vec<&Expression>> =
            call.arguments.iter().map(|it| it.as_expression()).collect();
        let parts = arguments?.into_iter().map(|it| match it.is_specific_id("__dirname") {
            true => Some("."),
            false => static_text(self.value(it)),
        });
        Some(parts.collect::<Option<Vec<_>>>()?.join("/"))
    }

    /// The expression, or the value of the constant that it names.
    pub(super) fn value<'e>(&'e self, expression: &'e Expression<'a>) -> &'e Expression<'a> {
        let expression = expression.get_inner_expression();
        let constant = expression.get_identifier_reference().and_then(|it| self.0.get(it.name.as_str()));
        constant.map_or(expression, |it| it.get_inner_expression())
    }
}

pub(super) fn property<'e, 'a>(object: &'e ObjectExpression<'a>, name: &str) -> Option<&'e Expression<'a>> {
    let mut properties = object.properties.iter().filter_map(ObjectPropertyKind::as_property);
    properties.rfind(|it| it.key.is_specific_static_name(name)).map(|it| &it.value)
}
