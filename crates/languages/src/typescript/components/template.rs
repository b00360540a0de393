//! The uses in a component's template.
//!
//! A name is proven only if the template sees the script's declaration of it and declares none of its
//! own anywhere. Any other may be a prop, a member of the instance or an automatic import.

use std::ops::Range;

use crowfly_facts::{DefId, Expr, ExprId, FlowState, Form, Namespaces, Role, ScopeKind, Span};
use oxc_allocator::Allocator;
use oxc_ast::ast::{self, ArrayExpressionElement, Expression, Program, Statement};
use oxc_span::SourceType;
use rustc_hash::FxHashSet;

use super::markup::Markup;
use super::{Framework, camel_case, capitalised, shown};
use crate::typescript::lowering::Lowering;
use crate::typescript::parse::parse;
use crate::words;

impl Lowering<'_> {
    pub(super) fn component_template(&mut self, framework: Framework, markup: &Markup) {
        let source_type = SourceType::ts().with_jsx(framework == Framework::Astro).with_module(true);
        let mut code: Vec<Range<usize>> =
            markup.expressions.iter().filter(|it| !it.is_empty()).cloned().collect();
        code.sort_unstable_by_key(|it| it.start);
        let is_expression = |range: &Range<usize>| {
            let (allocator, list) = (Allocator::default(), format!("[{},]", &self.text[range.clone()]));
            parse(&allocator, &list, source_type).is_ok_and(|program| as_list(&program).is_some())
        };
        let (expressions, mut loose): (Vec<_>, Vec<_>) = code.into_iter().partition(is_expression);
        loose.extend(markup.patterns.iter().cloned());

        self.builder.enter(ScopeKind::Block, None);
        let first = self.builder.reserve();
        // The expressions are the items of one array.
        let list = format!("[{}]", shown(self.text, &expressions, b',').get(1..).unwrap_or_default());
        let allocator = Allocator::default();
        match parse(&allocator, &list, source_type) {
            Ok(program) => self.template_expressions(&program),
            Err(_) => loose.extend(expressions),
        }
        let registered = if markup.sees_module { FxHashSet::default() } else { self.shorthand_keys() };
        let mut proven = FxHashSet::default();
        for tag in &markup.tags {
            let (name, start) = self.tag(framework, tag.clone());
            proven.extend(registered.contains(&name).then_some(start));
        }
        let declared = loose.iter().flat_map(|range| words::words(self.text, range.clone()));
        let declared =
            declared.filter(|&(_, at)| !self.text[..at].ends_with('.') || self.text[..at].ends_with("..."));
        let declared: FxHashSet<&str> = declared.map(|(word, _)| word).collect();
        self.loosen_names(first, |id, name| {
            (markup.sees_module || proven.contains(&id)) && !declared.contains(name)
        });
        loose.into_iter().for_each(|range| words::refer_to_all(&mut self.builder, self.text, range));
        for prop in &markup.props {
            let written = &self.text[prop.clone()];
            let anything = self.builder.member(ExprId::UNKNOWN, &camel_case(written), Namespaces::VALUE);
            if !written.is_empty() && written.chars().all(|it| words::is_letter(it) || it == '-') {
                self.builder.refer(written, prop.start as u32, Role::Write, anything, None);
                self.note_kebab_case(written, prop.start);
            }
        }
    }

    fn note_kebab_case(&mut self, token: &str, offset: usize) {
        if token.contains('-') {
            self.builder.spell(Span::from(offset..offset + token.len()), Form::KebabCase);
        }
    }

    fn template_expressions(&mut self, program: &Program) {
        self.comments(program);
        for item in as_list(program).into_iter().flat_map(|list| &list.elements) {
            // Each runs at a time of its own.
            self.builder.set_flow_state(FlowState::default());
            match item {
                ArrayExpressionElement::SpreadElement(spread) => _ = self.value(&spread.argument),
                item => _ = item.as_expression().map(|it| self.value(it)),
            }
        }
    }

    /// Returns the name that the tag starts with, as the script spells it, and its expression.
    fn tag(&mut self, framework: Framework, range: Range<usize>) -> (String, ExprId) {
        let mut parts = self.text[range.clone()].split('.').filter(|it| !it.is_empty()).peekable();
        let mut name = parts.peek().copied().unwrap_or_default().to_owned();
        if framework == Framework::Vue {
            name = camel_case(&name);
            name = if self.binding(&name).is_some() { name } else { capitalised(&name) };
        }
        let start = self.builder.name(&name, Namespaces::VALUE);
        let (mut reached, is_closing) = (start, self.text[..range.start].ends_with('/'));
        while let Some(part) = parts.next() {
            let role = if is_closing || parts.peek().is_some() { Role::Read } else { Role::Call };
            let offset = part.as_ptr().addr() - self.text.as_ptr().addr();
            self.builder.refer(part, offset as u32, role, reached, None);
            self.note_kebab_case(part, offset);
            reached =
                parts.peek().map_or(reached, |next| self.builder.member(reached, next, Namespaces::VALUE));
        }
        (name, start)
    }

    /// The names that the script lists as in `components: { PriceTag }`.
    fn shorthand_keys(&self) -> FxHashSet<String> {
        let facts = self.builder.facts();
        let names = facts.references.iter().filter(|it| matches!(facts[it.expression], Expr::Name { .. }));
        let names: FxHashSet<u32> = names.map(|it| it.offset).collect();
        let keys = facts
            .definitions()
            .filter(|&(id, it)| facts.member_of(id).is_some() && names.contains(&it.offset));
        keys.map(|(_, key)| facts[key.name].to_owned()).collect()
    }

    /// Makes each name from `first` on a possible use of its namesakes, unless an expression declares it
    /// itself, or the script does and `is_seen`.
    fn loosen_names(&mut self, first: ExprId, is_seen: impl Fn(ExprId, &str) -> bool) {
        let facts = self.builder.facts();
        let loose = facts.expressions().skip(first.index()).filter_map(|(id, expression)| {
            let Expr::Name { name, scope, namespaces } = *expression else { return None };
            let is_proven = |binding: DefId| facts.is_local(binding) || is_seen(id, &facts[name]);
            let anything = Expr::Member { base: ExprId::UNKNOWN, name, namespaces };
            (!self.builder.binding(scope, name).is_some_and(is_proven)).then_some((id, anything))
        });
        for (id, anything) in loose.collect::<Vec<_>>() {
            self.builder.fill(id, anything);
        }
    }
}

fn as_list<'p, 'a>(program: &'p Program<'a>) -> Option<&'p ast::ArrayExpression<'a>> {
    let [Statement::ExpressionStatement(only)] = &program.body[..] else { return None };
    match &only.expression {
        Expression::ArrayExpression(list) => Some(list),
        _ => None,
    }
}
