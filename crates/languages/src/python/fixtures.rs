//! pytest's fixtures: a test's parameter is a use of the fixture with its name.
//!
//! Each fixture also defines a hidden variable that holds what it provides and stands for it.

use crowfly_facts::{DefId, Expr, ExprId, Flags, Kind, Role, Spaces};
use ruff_python_ast as ast;

use super::lowering::{Frame, Lowering, last_name, span};
use crate::paths;

/// The specifier of the `conftest.py` files above a file.
pub(super) const CONFTEST: &str = "<conftest>";

pub(super) struct Fixtures {
    pub(super) is_test_file: bool,
    /// The fixtures of the module itself.
    top_level: Vec<String>,
    /// The fixtures of its classes.
    in_classes: Vec<String>,
}

impl Fixtures {
    pub(super) fn of(path: &str, module: &[ast::Stmt]) -> Self {
        let name = paths::file_name(path);
        let names = |body: &[ast::Stmt]| -> Vec<String> {
            body.iter().filter_map(|it| fixture_name(it.as_function_def_stmt()?)).map(str::to_owned).collect()
        };
        Self {
            is_test_file: name.starts_with("test") || name.ends_with("_test.py"),
            top_level: names(module),
            in_classes: module
                .iter()
                .filter_map(ast::Stmt::as_class_def_stmt)
                .flat_map(|it| names(&it.body))
                .collect(),
        }
    }
}

fn fixture_name(function: &ast::StmtFunctionDef) -> Option<&str> {
    let decorator = function.decorator_list.iter().find(|it| last_name(&it.expression) == "fixture")?;
    let renamed = decorator.expression.as_call_expr().and_then(|call| call.arguments.find_keyword("name"));
    Some(
        renamed
            .and_then(|it| it.value.as_string_literal_expr())
            .map_or(function.name.as_str(), |it| it.value.to_str()),
    )
}

/// Whether `parametrize` is what fills the parameter.
fn is_parametrized(function: &ast::StmtFunctionDef, text: &str, parameter: &str) -> bool {
    function.decorator_list.iter().filter_map(|it| it.expression.as_call_expr()).any(|call| {
        let names = call.arguments.args.first().and_then(|it| text.get(span(it).range())).unwrap_or_default();
        last_name(&call.func) == "parametrize"
            && names.split(|it: char| !it.is_alphanumeric() && it != '_').any(|it| it == parameter)
    })
}

/// No identifier can spell it.
fn hidden_name(fixture: &str) -> String {
    format!("fixture {fixture}")
}

impl Lowering<'_> {
    pub(super) fn define_fixture(
        &mut self,
        function: &ast::StmtFunctionDef,
        id: DefId,
        declared: Option<ExprId>,
        body: &Frame,
    ) {
        let Some(name) = fixture_name(function) else { return };
        let provided = match declared.map(|declared| self.instance_of(declared)) {
            Some(result) if body.yields.is_empty() => result,
            Some(generator) => self.element(generator, function.is_async),
            None => self
                .builder
                .union(if body.yields.is_empty() { &body.returns } else { &body.yields }.iter().copied()),
        };
        let hidden = self.builder.define_in(
            self.frame.scope,
            &hidden_name(name),
            Kind::Variable,
            span(&function.name).start,
        );
        let definition = &mut self.builder[hidden];
        (definition.flags, definition.value, definition.stands_for) =
            (Flags::UNSPELLED, Some(provided), Some(id));
        definition.span = span(&function.name);
    }

    /// What pytest passes for a parameter of a test or fixture.
    pub(super) fn fixture_argument(
        &mut self,
        function: &ast::StmtFunctionDef,
        class: Option<DefId>,
        parameter: &ast::Identifier,
    ) -> Option<ExprId> {
        let own_name = fixture_name(function);
        let is_test = self.fixtures.is_test_file && function.name.starts_with("test");
        if own_name.is_none() && !is_test || is_parametrized(function, self.text, parameter) {
            return None;
        }
        let overrides = own_name == Some(parameter.as_str());
        let has = |names: &[String]| names.iter().any(|it| it == parameter.as_str());
        let name = self.builder.intern(&hidden_name(parameter));
        let mut places = Vec::new();
        if let Some(class) = class.filter(|_| has(&self.fixtures.in_classes) && !overrides) {
            let expected = self.builder.add(Expr::This(class));
            places.push(self.builder.add(Expr::Key { expected, name }));
        }
        let outside = match has(&self.fixtures.top_level) && (!overrides || class.is_some()) {
            true => Expr::Name { name, scope: self.module_scope, spaces: Spaces::all() },
            false => Expr::Member { base: self.builder.module(CONFTEST), name, spaces: Spaces::all() },
        };
        places.push(self.builder.add(outside));
        let places = self.builder.expressions(places);
        let fixture = self.builder.add(Expr::FirstKnown(places));
        self.refer(parameter, Role::Read, fixture, None);
        Some(fixture)
    }
}
