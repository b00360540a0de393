//! The uses in a component's template.
//!
//! A name is proven only if the template sees the script's declaration of it and declares none of its
//! own anywhere. Any other may be a prop, a member of the instance or an automatic import.

use std::ops::Range;

use crowfly_facts::{Anchor, Expr, ExprId, FlowState, Form, NameId, Namespaces, Role, ScopeKind, Span};
use oxc_allocator::Allocator;
use oxc_ast::ast::{self, ArrayExpressionElement, Expression, Program, Statement};
use oxc_span::SourceType;
use rustc_hash::FxHashSet;

use super::contract::{Contract, is_name};
use super::markup::Markup;
use super::{Framework, camel_case, shown};
use crate::typescript::automatic_imports::nuxt::Registry;
use crate::typescript::lowering::Lowering;
use crate::typescript::parse::parse;
use crate::words::{self, capitalised};

struct Tag {
    /// The name that it starts with, as the script spells it, and the expression of that.
    name: String,
    start: ExprId,
    component: ExprId,
}

/// What a name in a template can mean.
struct Sight {
    /// The script's declaration of it, if there is one.
    is_seen: bool,
    /// Where Nuxt looks for it otherwise.
    registry: Option<Registry>,
}

impl Lowering<'_> {
    pub(super) fn component_template(&mut self, framework: Framework, markup: &Markup) {
        let source_type = SourceType::ts().with_jsx(framework.has_jsx()).with_module(true);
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
        let (mut proven, mut components) = (FxHashSet::default(), Vec::new());
        let first_tag = self.builder.next_expression();
        for tag in &markup.tags {
            let Tag { name, start, component } = self.tag(framework, tag.clone());
            components.push(component);
            proven.extend(registered.contains(&name).then_some(start));
        }
        let declared = loose.iter().flat_map(|range| words::words(self.text, range.clone()));
        let declared =
            declared.filter(|&(_, at)| !self.text[..at].ends_with('.') || self.text[..at].ends_with("..."));
        let declared: FxHashSet<&str> = declared.map(|(word, _)| word).collect();
        self.loosen_names(first, |id, name| {
            let is_free = !declared.contains(name);
            let registry = match framework {
                Framework::Vue if id >= first_tag => Some(Registry::Components),
                Framework::Vue if markup.sees_module || markup.scripts.is_empty() => Some(Registry::Imports),
                _ => None,
            };
            let is_seen = is_free && (markup.sees_module || proven.contains(&id));
            Sight { is_seen, registry: registry.filter(|_| is_free) }
        });
        loose.into_iter().for_each(|range| words::refer_to_all(&mut self.builder, self.text, range));
        for name in markup.loose_names.iter().filter(|&it| is_name(&self.text[it.clone()])) {
            let written = &self.text[name.clone()];
            let anything = self.builder.member(ExprId::UNKNOWN, &camel_case(written), Namespaces::VALUE);
            self.builder.refer(written, name.start as u32, Role::Write, anything, None);
            self.note_kebab_case(written, name.start);
        }
        markup.passed.iter().for_each(|passed| self.pass(components[passed.tag], passed));
        for name in markup.shorthands.iter().filter(|&it| self.text[it.clone()].chars().all(words::is_letter))
        {
            self.builder.spell(Span::from(name.clone()), Form::BareAttribute);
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

    fn tag(&mut self, framework: Framework, range: Range<usize>) -> Tag {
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
        Tag { name, start, component: reached }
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
    /// itself, or the script does and it is seen. One that is undeclared is first tried as a prop, and then
    /// as an automatic import.
    fn loosen_names(&mut self, first: ExprId, sight: impl Fn(ExprId, &str) -> Sight) {
        let props = self.contract.and_then(Contract::typed_props);
        for id in (first.index()..self.builder.next_expression().index()).map(ExprId::new) {
            let facts = self.builder.facts();
            let Expr::Name { name, scope, namespaces } = facts[id] else { continue };
            let (Sight { is_seen, registry }, binding) =
                (sight(id, &facts[name]), self.builder.binding(scope, name));
            if binding.is_some_and(|it| is_seen || facts.is_local(it)) {
                continue;
            }
            let registry = registry.filter(|_| binding.is_none() && !self.may_be_untyped_prop(name));
            let module = registry.map(|it| self.builder.import(Anchor::Implicit.at(it.specifier())));
            let bases = props
                .filter(|_| is_seen)
                .into_iter()
                .chain(module)
                .filter(|_| namespaces == Namespaces::VALUE);
            let mut readings =
                Vec::from_iter(bases.map(|base| Expr::Entry { base, name, otherwise: ExprId::UNKNOWN }));
            let mut loose = Expr::Member { base: ExprId::UNKNOWN, name, namespaces };
            if !readings.is_empty() {
                readings.push(loose);
                let readings = Vec::from_iter(readings.into_iter().map(|it| self.builder.add(it)));
                loose = Expr::FirstKnown(self.builder.expressions(readings));
            }
            self.builder.fill(id, loose);
        }
    }

    /// Whether a `defineProps` without a type spells a name, as a key or in a list.
    fn may_be_untyped_prop(&self, name: NameId) -> bool {
        let facts = self.builder.facts();
        let declared = self.contract.and_then(|it| it.untyped_props).map_or(0..0, Span::range);
        words::words(self.text, declared).any(|(word, _)| *word == facts[name])
    }
}

fn as_list<'p, 'a>(program: &'p Program<'a>) -> Option<&'p ast::ArrayExpression<'a>> {
    let [Statement::ExpressionStatement(only)] = &program.body[..] else { return None };
    match &only.expression {
        Expression::ArrayExpression(list) => Some(list),
        _ => None,
    }
}
