//! Functions whose head is a macro.

use crowfly_facts::{ExprId, Flags, Kind, Namespaces, Role, ScopeKind};

use super::lower::Lowering;
use super::macros::is_spelled_as_type;
use super::names::Qualifier;
use super::tokens::Class;
use super::{TYPE_NAME, VALUE_NAME};
use crate::kit::FrontEnd;

const MAX_TYPE_TOKENS: usize = 8;

impl Lowering<'_> {
    /// A function whose head is a macro: `TEST_F(Fixture, Name) { … }`, `SYSCALL(open, int flags) { … }`.
    pub(super) fn function_by_macro(&mut self, start: u32) {
        let (first, second) = (self.at + 2, self.at + 4);
        let name = self.tokens[self.at].text;
        let is_test = name.split('_').any(|part| part.ends_with("TEST") || part == "SCENARIO");
        let has_two_words = self.is_word(first)
            && self.mark(first + 1) == ","
            && self.is_word(second)
            && self.mark(second + 1) == ")";
        let has_fixture = name.ends_with("_F")
            || name.ends_with("_P")
            || name.contains("TYPED_TEST")
            || name.ends_with("CASE_METHOD")
            || self.is_cpp && has_two_words && name.contains("FIXTURE");
        // Without a fixture, the first word of a plain test only names its suite.
        let may_have_class = self.is_cpp && has_two_words && name != "TEST";
        let (fixture, title) = match () {
            () if name.contains("FIXTURE_TEST_CASE") && has_two_words => (Some(second), Some(first)),
            () if has_fixture && self.is_word(first) => (Some(first), has_two_words.then_some(second)),
            () if may_have_class || is_test && has_two_words => (None, Some(second)),
            () => (None, self.title(first)),
        };
        let mut scope = self.out.scope;
        if let Some(fixture) = fixture {
            let class = self.out.name(self.tokens[fixture].text, TYPE_NAME);
            self.refer(fixture, Role::Inherit, class, None);
            let extension = self.extension(class, fixture);
            scope = self.out.members(extension);
        } else if may_have_class {
            let extension = self.extension(ExprId::UNKNOWN, first);
            scope = self.out.members(extension);
        } else if is_test && title == Some(second) {
            self.refer(first, Role::Read, ExprId::NULL, None);
        }
        let kind = if fixture.is_some() { Kind::Method } else { Kind::Function };
        let id = match title {
            Some(title) => {
                // Whether the macro gives the function this very name is checked when it is looked up.
                let namespaces =
                    if is_test || scope != self.out.scope { Namespaces::empty() } else { Namespaces::VALUE };
                self.define(scope, self.tokens[title].text, title, kind, namespaces)
            }
            None if self.class(first) == Class::Text && self.token(first).text.len() > 2 => {
                let quoted = self.tokens[first].text;
                let id = self.define(scope, quoted.trim_matches('"'), first, kind, Namespaces::empty());
                self.out[id].offset += u32::from(quoted.starts_with('"'));
                id
            }
            None => self.define_unnamed(kind),
        };
        self.out[id].flags |= Flags::CALLED_IMPLICITLY | if is_test { Flags::TEST } else { Flags::empty() };
        self.in_scope(scope, |this| {
            this.within(ScopeKind::Block, Some(id), |this| {
                this.macro_head(title);
                let head_end = this.last_end();
                this.function_body(id, this.out.scope);
                this.describe(id, start, head_end);
            });
        });
    }

    /// The argument that names the function: the first, or the second after a type.
    fn title(&self, first: usize) -> Option<usize> {
        let is_lone = |&at: &usize| self.is_word(at) && matches!(self.mark(at + 1), "," | ")");
        let follows_type = self.is_type(first) || is_spelled_as_type(self.token(first).text);
        let comma = || (first..first + MAX_TYPE_TOKENS).find(|&at| matches!(self.mark(at), "," | ")"));
        let at = if follows_type { comma().filter(|&at| self.mark(at) == ",")? + 1 } else { first };
        Some(at).filter(is_lone)
    }

    /// Among the arguments of a macro that heads a function, a type and then a name is a parameter.
    fn macro_head(&mut self, title: Option<usize>) {
        let name = self.part(Qualifier::None, super::MACRO_NAME, true);
        let call = title.map(|title| {
            let mut arguments =
                vec![ExprId::UNKNOWN; (self.at..title).filter(|&at| self.mark(at) == ",").count()];
            arguments.push(self.out.name(self.tokens[title].text, VALUE_NAME));
            self.out.call(name.name, &arguments)
        });
        self.refer(name.token, Role::Call, name.name, call);
        // The macro may give the function parameters of its own.
        self.out.glob(self.out.scope, name.name);
        let mut declared = None;
        let argument = |this: &mut Self| match declared.take() {
            Some(declared) if this.is_word(this.at) && !this.is_type(this.at) && Some(this.at) != title => {
                let id = this.define_next(Kind::Parameter, Namespaces::VALUE);
                this.out[id].declared = Some(declared);
            }
            _ if this.is_type(this.at) => declared = Some(this.type_id()),
            _ => {}
        };
        self.inside(|this| this.items(argument));
    }
}
