//! The groups of RSpec and of Minitest's specs. Each is a class that inherits from the group around it, and its
//! examples run on an instance.

use crowfly_facts::{DefId, Expr, ExprId, Kind, LinkKind};
use ruby_prism::CallNode;

use super::calls::arguments_of;
use super::classes::Qualifier;
use super::control::is_class_name;
use super::lowering::{Body, Context, Lowering, Owner};
use super::tokens::{Token, span, word};
use super::{Mixing, READER};
use crate::lists;

const OUTERMOST: &str = "describe context feature shared_examples shared_examples_for shared_context";
const NESTED: &str = "xdescribe fdescribe xcontext fcontext it_behaves_like it_should_behave_like";
const EXAMPLES: &str =
    "it xit fit specify example scenario its before after around prepend_before background pending skip";

impl Lowering<'_> {
    /// The context of a call's block if that is a group, an example or a helper, with the helper's definition.
    pub(super) fn spec_call(&mut self, node: &CallNode<'_>) -> Option<(Option<DefId>, Context)> {
        let (name, body) = (word(&node.name()), self.context.body);
        let is_bare = node.receiver().is_none();
        let on_rspec =
            node.receiver().is_some_and(|it| matches!(it.location().as_slice(), b"RSpec" | b"::RSpec"));
        let in_group = is_bare && body == Body::Group;
        let may_open =
            on_rspec || is_bare && name != "context" && body == Body::Script && !self.context.is_loose;
        if lists(OUTERMOST, name) && (in_group || may_open) || in_group && lists(NESTED, name) {
            return Some((None, self.group(node)));
        }
        let is_helper = lists("let let! subject subject! given", name);
        if !in_group || !is_helper && !lists(EXAMPLES, name) {
            return None;
        }
        let id = is_helper.then(|| self.helper(node));
        Some((id, self.method_context(Owner { class: self.context.owner.class, is_static: false })))
    }

    fn group(&mut self, node: &CallNode<'_>) -> Context {
        let base = match self.context.body {
            Body::Group => self.out.add(Expr::Definition(self.context.owner.class)),
            _ => self.path_of(&["RSpec", "Core", "ExampleGroup"]),
        };
        let id = self.out.define_unnamed("", Kind::Object, span(&node.location()));
        self.mix(id, Mixing::Include, base);
        self.out.members(id);
        let first = arguments_of(node).next();
        if let Some(title) =
            first.as_ref().and_then(Token::literal).filter(|_| word(&node.name()).starts_with("shared_"))
        {
            let group = self.out.add(Expr::This(id));
            self.out.offer(LinkKind::Context, &format!("examples {}", title.text), group);
        }
        let described = first.filter(is_class_name).and_then(|it| {
            let end = it.location().end();
            Some(self.out.references_mut().iter().rev().take(16).find(|it| it.end() == end)?.expression)
        });
        if let Some(class) = described.filter(|&it| self.is_constant(it)) {
            self.implied_helper(id, "described_class", class);
            // A subject that an outer group defines stays.
            if self.context.body != Body::Group {
                let instance = self.out.call_member(class, "new", &[]);
                self.implied_helper(id, "subject", instance);
            }
        }
        Context { body: Body::Group, ..self.class_context(id) }
    }

    fn path_of(&mut self, names: &[&str]) -> ExprId {
        let mut path = (Qualifier::Top, ExprId::UNKNOWN);
        for name in names {
            let constant = self.constant_named(Some(path.0), name);
            path = (Qualifier::Constant(constant), constant);
        }
        path.1
    }

    fn implied_helper(&mut self, group: DefId, name: &str, value: ExprId) {
        let id = self.define_helper(group, Token { text: name, offset: self.out[group].offset });
        self.out[id].value = Some(value);
        self.out[id].flags |= crowfly_facts::Flags::UNSPELLED;
    }

    /// `let(:order)`, `subject` or `subject(:order)`.
    fn helper(&mut self, node: &CallNode<'_>) -> DefId {
        let group = self.context.owner.class;
        let given = arguments_of(node).next().and_then(|it| Token::literal(&it));
        let keyword = node.message_loc().map_or(0, |it| it.start());
        let id = self.define_helper(group, given.unwrap_or(Token { text: "subject", offset: keyword }));
        self.out[id].span = span(&node.location());
        if given.is_some() && word(&node.name()).starts_with("subject") {
            let named = self.out.add(Expr::Definition(id));
            self.implied_helper(group, "subject", named);
        }
        id
    }

    /// A helper is a variable of its group, since hundreds may share a name with the code that they test.
    fn define_helper(&mut self, group: DefId, name: Token<'_>) -> DefId {
        let members = self.out.members(group);
        let id = self.out.define_in(members, name.text, Kind::Variable, name.offset);
        self.out[id].namespaces = READER;
        id
    }
}
