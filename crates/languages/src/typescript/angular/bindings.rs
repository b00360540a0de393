//! The attributes of an element: the directives that they select, and the inputs and outputs that they bind.

use std::ops::Range;

use crowfly_facts::{Expr, ExprId, Flags, Kind, Namespaces, Role, ScopeKind, Span};

use super::selectors::Sought;
use super::template::Template;
use super::{INPUT, OUTPUT};
use crate::typescript::expressions::is_name;
use crate::words::lists;

/// The bindings whose objects have keys that no type declares.
const FREE_KEYS: &str = "class ngClass ngStyle style";
/// Each attribute of an element is looked for in what each other one selects.
const MAX_DIRECTIVES: usize = 128;

pub(super) struct Attribute {
    pub(super) name: Range<usize>,
    /// Without its quotes.
    pub(super) value: Range<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Syntax {
    Text,
    Property,
    Event,
    TwoWay,
    Structural,
    Reference,
    /// What only the compiler reads.
    Ignored,
}

/// What stands before and after an attribute's name.
const MARKS: [(&str, &str, Syntax); 11] = [
    ("[(", ")]", Syntax::TwoWay),
    ("[", "]", Syntax::Property),
    ("(", ")", Syntax::Event),
    ("*", "", Syntax::Structural),
    ("#", "", Syntax::Reference),
    ("bindon-", "", Syntax::TwoWay),
    ("bind-", "", Syntax::Property),
    ("on-", "", Syntax::Event),
    ("ref-", "", Syntax::Reference),
    ("let-", "", Syntax::Ignored),
    ("i18n", "", Syntax::Ignored),
];

struct Binding {
    syntax: Syntax,
    name: Range<usize>,
    value: Range<usize>,
}

impl Binding {
    fn of(text: &str, Attribute { name, value }: &Attribute) -> Self {
        let is_marked = |(before, after, _): &(&str, &str, _)| {
            text[name.clone()].strip_prefix(before).is_some_and(|it| it.ends_with(after))
        };
        let (before, after, syntax) = MARKS.into_iter().find(is_marked).unwrap_or(("", "", Syntax::Text));
        Self { syntax, name: name.start + before.len()..name.end - after.len(), value: value.clone() }
    }
}

impl Template<'_, '_> {
    /// Lowers an opening tag. It leaves the scope of a structural directive open.
    pub(super) fn bind(&mut self, tag: Range<usize>, attributes: &[Attribute]) {
        let bindings = Vec::from_iter(attributes.iter().map(|it| Binding::of(self.text, it)));
        if let Some(binding) = bindings.iter().find(|it| it.syntax == Syntax::Structural) {
            let directive = self.selected("ng-template", binding.name.clone());
            self.bound_port(directive, INPUT, binding.name.clone());
            self.within(binding.value.clone(), |it| it.structural(&it.text[binding.name.clone()], directive));
        }
        let name = &self.text[tag.clone()];
        let link = Sought::Element(name).link(self.out);
        self.refer_to_class(tag, link);
        let component = self.out.add(Expr::Instance(link));
        let mut directives = vec![component];
        for binding in &bindings {
            let selects =
                matches!(binding.syntax, Syntax::Text | Syntax::Property | Syntax::Event | Syntax::TwoWay);
            if selects && self.may_be_declared(&binding.name) {
                directives.push(self.selected(name, binding.name.clone()));
            }
        }
        let directives =
            if directives.len() > MAX_DIRECTIVES { ExprId::UNKNOWN } else { self.out.union(directives) };
        for binding in bindings {
            match binding.syntax {
                Syntax::Reference => self.reference(binding, component),
                _ => self.binding(binding, directives),
            }
        }
    }

    /// An entry of a directive's `host`.
    pub(super) fn host_binding(&mut self, attribute: &Attribute) {
        let Binding { syntax, value, .. } = Binding::of(self.text, attribute);
        match syntax {
            Syntax::Property => _ = self.within(value, |it| it.expression(ExprId::NULL)),
            Syntax::Event => self.handler(value, ExprId::UNKNOWN),
            _ => {}
        }
    }

    /// Whether a directive could have an attribute's name as its selector, input or output.
    fn may_be_declared(&self, name: &Range<usize>) -> bool {
        let name = &self.text[name.clone()];
        !name.is_empty() && !lists(FREE_KEYS, name) && name.split('-').all(is_name)
    }

    /// An instance of the directive that an attribute selects.
    fn selected(&mut self, tag: &str, name: Range<usize>) -> ExprId {
        let link = Sought::Attribute { tag, name: &self.text[name.clone()] }.link(self.out);
        self.refer_to_class(name, link);
        self.out.add(Expr::Instance(link))
    }

    fn reference(&mut self, Binding { name, value, .. }: Binding, component: ExprId) {
        if value.is_empty() {
            return self.variable(name, component);
        }
        let link = Sought::Export(&self.text[value]).link(self.out);
        let directive = self.out.add(Expr::Instance(link));
        self.variable(name, directive);
    }

    fn binding(&mut self, Binding { syntax, name, value }: Binding, directives: ExprId) {
        let written = &self.text[name.clone()];
        match syntax {
            Syntax::Text => {
                self.bound_port(directives, INPUT, name);
                self.within(value, |this| {
                    while !this.unread.is_empty() {
                        this.take_until("{{");
                        this.interpolation();
                    }
                });
            }
            Syntax::Property | Syntax::TwoWay => {
                let input = self.bound_port(directives, INPUT, name.clone());
                let signalled = self.out.add(Expr::ReturnType(input));
                let expected = if lists(FREE_KEYS, written) {
                    ExprId::NULL
                } else {
                    self.out.first_known([signalled, input])
                };
                self.within(value.clone(), |it| it.expression(expected));
                if syntax == Syntax::TwoWay {
                    self.write_back(name, value, directives);
                }
            }
            Syntax::Event => {
                let output = self.bound_port(directives, OUTPUT, name);
                // What an output emits is found as an observable's is.
                let pipe = Sought::Pipe("async").link(self.out);
                let (_, event) = self.transform(pipe, &[output]);
                let native = self.native_event(written);
                let event = self.out.first_known([event, native]);
                self.handler(value, event);
            }
            Syntax::Structural | Syntax::Reference | Syntax::Ignored => {}
        }
    }

    /// `[(width)]="size"` also sets `size` at each `widthChange`.
    fn write_back(&mut self, name: Range<usize>, value: Range<usize>, directives: ExprId) {
        let end = value.start + self.text[value].trim_end().len();
        if let Some(target) = self.out.references_mut().last_mut().filter(|it| it.end() as usize == end) {
            target.role = Role::Write;
        }
        let event = format!("{}Change", &self.text[name.clone()]);
        let output = self.port(directives, OUTPUT, &event);
        self.out.refer_implicitly(&event, Span::from(name.start - 1..name.start), output, None);
    }

    fn native_event(&mut self, name: &str) -> ExprId {
        if !name.starts_with("key") && !name.starts_with("mouse") && !name.ends_with("click") {
            return ExprId::UNKNOWN;
        }
        let class = self.out.builtin("Event");
        self.out.add(Expr::Instance(class))
    }

    fn handler(&mut self, code: Range<usize>, event: ExprId) {
        let outer = self.out.scope;
        self.out.enter(ScopeKind::Block, None);
        let id = self.out.define("$event", Kind::Variable, code.start as u32);
        (self.out[id].flags, self.out[id].value) = (Flags::UNSPELLED, Some(event));
        self.within(code, Self::statements);
        self.out.scope = outer;
    }

    /// An input or an output of any of an element's directives.
    pub(super) fn port(&mut self, directives: ExprId, kind: &str, name: &str) -> ExprId {
        self.out.member(directives, &format!("{kind}{name}"), Namespaces::ATTRIBUTE | Namespaces::VALUE)
    }

    /// The same, with its reference.
    fn bound_port(&mut self, directives: ExprId, kind: &str, name: Range<usize>) -> ExprId {
        if !self.may_be_declared(&name) {
            return ExprId::UNKNOWN;
        }
        let port = self.port(directives, kind, &self.text[name.clone()]);
        self.refer(name, if kind == INPUT { Role::Write } else { Role::Read }, port, None);
        port
    }
}
