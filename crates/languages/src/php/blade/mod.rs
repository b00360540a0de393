//! Blade's templates: <https://laravel.com/docs/blade>.
//!
//! A template is [translated](translate) to PHP, as Laravel does, and lowered like any other code. A variable that it
//! does not assign comes from its *context*: the arrays that views and other templates offer under its name.

mod components;
mod translate;

use crowfly_facts::{Expr, ExprId, FileFacts, Flags, Kind, LinkKind, Namespaces, Role, Span};
use php_rs_parser::bumpalo::Bump;

use self::translate::{Care, translate};
use super::arrays::{Operation, string};
use super::lowering::Lowering;
use super::{Expression, parse};
use crate::formats::{Format, Layer};
use crate::{Extent, paths};

const ENDING: &str = ".blade.php";
/// How the names of the functions start that stand for directives in the translation.
const DIRECTIVE: &str = "__blade_";
/// An included template is given no more of the including one's own variables than this.
const MOST_VARIABLES: usize = 32;

pub(crate) static FORMAT: Format = Format {
    name: "blade",
    layer: Layer::Template,
    host: "php",
    extensions: &["php"],
    claims: |path, _| path.ends_with(ENDING),
    lower,
};

/// The name that a template is rendered under: its path below `views`, with dots.
fn name_of(path: &str) -> String {
    let folders = path.match_indices("views/").filter(|&(at, _)| at == 0 || path[..at].ends_with('/'));
    let start = folders.map(|(at, folder)| at + folder.len()).next().unwrap_or(0);
    path[start..].trim_end_matches(ENDING).replace('/', ".")
}

fn lower(path: &str, text: &str) -> FileFacts {
    let arena = Bump::new();
    let mut translation = translate(text, Care::Trusting);
    let mut parsed = parse::parse(&arena, arena.alloc_str(&translation.code));
    let fault = parse::faults(&parsed).next().map(|it| translation.map.position(it.span().start));
    if fault.is_some() {
        translation = translate(text, Care::Checking);
        parsed = parse::parse(&arena, arena.alloc_str(&translation.code));
    }
    let mut lowering = Lowering::new(path, text, translation.map, Extent::Whole);
    let (out, name) = (&mut lowering.out, name_of(path));
    fault.into_iter().for_each(|offset| out.problem(offset, "syntax error"));
    translation.comments.into_iter().for_each(|it| out.comment(it));
    let id = out.define(paths::file_name(path).trim_end_matches(ENDING), Kind::Function, 0);
    // Code may build the name of a template at run time.
    (out[id].span, out[id].flags) = (Span::from(0..text.len()), Flags::CALLED_IMPLICITLY);
    out[id].namespaces = Namespaces::LABEL;
    let template = out.add(Expr::Definition(id));
    out.offer(LinkKind::Template, &name, template);
    lowering.context = Some(out.link(LinkKind::Context, &name));
    lowering.program(&parsed, Some(id));
    lowering.out.finish()
}

impl<'a> Lowering<'a> {
    /// Lowers a call that stands for a directive. False if it is any other call.
    pub(super) fn directive(&mut self, function: &str, arguments: &[&'a Expression<'a>]) -> bool {
        let Some((directive, context)) = function.strip_prefix(DIRECTIVE).zip(self.context) else {
            return false;
        };
        let values = Vec::from_iter(arguments.iter().map(|it| self.read(it)));
        let data = |position: usize| values.get(position).copied();
        match (directive, arguments) {
            ("include" | "includeIf" | "includeFirst" | "extends" | "extendsFirst", [template, ..]) => {
                let variables = self.passed_on(data(1), context);
                self.render(template, variables);
            }
            ("includeWhen" | "includeUnless", [_, template, ..]) => {
                let variables = self.passed_on(data(2), context);
                self.render(template, variables);
            }
            ("component" | "includeIsolated", [template, ..]) => {
                self.render(template, data(1).unwrap_or(ExprId::NULL))
            }
            ("each", [template, _, variable, rest @ ..]) => {
                let item = Operation::Values.of(&mut self.out, &values[1..2]);
                let variables =
                    self.shape(vec![(string(variable).unwrap_or_default(), item)], Span::default());
                self.render(template, variables);
                rest.iter().for_each(|it| self.render(it, ExprId::NULL));
            }
            ("inject", [variable, service]) => self.inject(variable, service, values[1]),
            ("tag", [name, _]) => self.component(name, values[1]),
            _ => {}
        }
        true
    }

    /// What an included template sees: its own data, then this template's variables, then its context.
    fn passed_on(&mut self, data: Option<ExprId>, context: ExprId) -> ExprId {
        let written = &self.frame.written;
        let assigned = self.frame.variables.iter().take(MOST_VARIABLES * 8);
        let mut own = Vec::from_iter(
            assigned.filter(|it| written.get(it.1).is_some_and(|it| it.len() > 1)).map(|it| (*it.1, *it.0)),
        );
        own.sort_unstable();
        let mut entries = Vec::new();
        for &(id, name) in own.iter().rev().take(MOST_VARIABLES) {
            let variable = self.name_of(id);
            entries.push((name, self.out.current(variable)));
        }
        let own = (!entries.is_empty()).then(|| self.shape(entries, Span::default()));
        self.out.first_known(data.into_iter().chain(own).chain([context]))
    }

    /// Offers `variables` to the template that a string names, or to each that a list does.
    fn render(&mut self, template: &'a Expression<'a>, variables: ExprId) {
        if let php_ast::ExprKind::Array(names) = &template.kind {
            return names.iter().for_each(|it| self.render(it.value(), variables));
        }
        let Some((written, span)) = self.quoted(template) else { return };
        let name = written.rsplit("::").next().unwrap_or(written).replace('/', ".");
        let (last, template) =
            (name.rsplit('.').next().unwrap_or_default(), self.out.link(LinkKind::Template, &name));
        self.out.refer_if_found(last, span.end - last.len() as u32, Role::Call, template);
        self.out.offer(LinkKind::Context, &name, variables);
    }

    /// `@inject('metrics', 'App\Metrics')`.
    fn inject(&mut self, variable: &'a Expression<'a>, service: &'a Expression<'a>, value: ExprId) {
        let class = self
            .quoted(service)
            .map_or(value, |(path, span)| self.quoted_global(path, span, Namespaces::TYPE));
        if let Some(name) = string(variable) {
            self.declare_variable(name, class);
        }
    }
}
