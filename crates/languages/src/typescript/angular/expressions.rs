//! The expressions of a template. They look like JavaScript's, but have pipes and see no globals.
//! See <https://angular.dev/guide/templates/expression-syntax>.

use std::ops::Range;

use crowfly_facts::{Argument, Expr, ExprId, Form, Kind, Namespaces, Role, ScopeKind, Span, Test};

use super::selectors::Sought;
use super::template::Template;
use crate::syntax::deeper;
use crate::typescript::expressions::is_name;
use crate::words;

/// Each comes before those that it starts with.
const COMPARISONS: [&str; 8] = ["===", "!==", "==", "!=", "<=", ">=", "<", ">"];
const ARITHMETIC: [&str; 6] = ["**", "+", "-", "*", "/", "%"];
const ASSIGNMENTS: [&str; 10] = ["**=", "&&=", "||=", "??=", "+=", "-=", "*=", "/=", "%=", "="];
const TRANSFORM: &str = "transform";

/// An expression, with what it says where it is true.
pub(super) struct Value {
    pub(super) id: ExprId,
    equalities: Vec<Equality>,
}

struct Equality {
    left: ExprId,
    right: ExprId,
    holds: bool,
}

impl From<ExprId> for Value {
    fn from(id: ExprId) -> Self {
        Self { id, equalities: Vec::new() }
    }
}

impl Template<'_, '_> {
    /// `expected` is a value of the type that it should have. Null says that its keys fill nothing.
    pub(super) fn expression(&mut self, expected: ExprId) -> Value {
        let mut value = deeper(|| self.conditional(expected));
        while self.sees("|") {
            let bar = self.take(1);
            let Some(name) = self.word() else { break };
            let mut arguments = vec![value.id];
            while self.eat(":") {
                arguments.push(deeper(|| self.conditional(ExprId::UNKNOWN)).id);
            }
            let pipe = Sought::Pipe(&self.text[name.clone()]).link(self.out);
            let (method, call) = self.transform(pipe, &arguments);
            self.refer_to_class(name, pipe);
            self.out.refer_implicitly(TRANSFORM, Span::from(bar), method, Some(call));
            value = call.into();
        }
        value
    }

    /// The method of a pipe, and its call.
    pub(super) fn transform(&mut self, pipe: ExprId, arguments: &[ExprId]) -> (ExprId, ExprId) {
        let instance = self.out.add(Expr::Instance(pipe));
        let method = self.out.member(instance, TRANSFORM, Namespaces::VALUE);
        (method, self.out.call(method, arguments))
    }

    pub(super) fn value(&mut self) -> ExprId {
        self.expression(ExprId::UNKNOWN).id
    }

    /// What an event runs.
    pub(super) fn statements(&mut self) {
        self.value();
        while self.eat(";") {
            self.value();
        }
    }

    /// Goes on where a condition is true.
    pub(super) fn assume(&mut self, condition: &Value) {
        condition.equalities.iter().for_each(|it| self.narrow(it.left, it.right, it.holds));
    }

    /// Narrows `shape` where `shape.kind` is, or is not, some value.
    pub(super) fn narrow(&mut self, member: ExprId, value: ExprId, holds: bool) {
        let facts = self.out.facts();
        let member = if let Expr::Flow { declared, .. } = facts[member] { declared } else { member };
        if let Expr::Member { base, name, .. } = facts[member] {
            self.out.narrow(base, Test::Equals(name, value), holds);
        }
    }

    fn conditional(&mut self, expected: ExprId) -> Value {
        let mut value = self.conjunction(expected);
        while self.eat("||") || self.eat("??") {
            let other = self.conjunction(expected).id;
            value = self.out.union([value.id, other]).into();
        }
        if !self.eat("?") {
            return value;
        }
        let before = self.out.flow_state();
        self.assume(&value);
        let then = self.expression(expected).id;
        self.out.set_flow_state(before);
        self.eat(":");
        let otherwise = self.expression(expected).id;
        self.out.union([then, otherwise]).into()
    }

    fn conjunction(&mut self, expected: ExprId) -> Value {
        let (before, mut equalities) = (self.out.flow_state(), Vec::new());
        loop {
            let operand = self.comparison(expected);
            let is_last = !self.eat("&&");
            self.assume(&operand);
            equalities.extend(operand.equalities);
            if is_last {
                self.out.set_flow_state(before);
                return Value { id: operand.id, equalities };
            }
        }
    }

    fn comparison(&mut self, expected: ExprId) -> Value {
        let mut value = self.sum(expected);
        while let Some(operator) = self.operator(&COMPARISONS).or_else(|| self.eat_word("in").then_some("in"))
        {
            let (left, right) = (value.id, self.sum(ExprId::UNKNOWN).id);
            let equality = Equality { left, right, holds: operator.starts_with('=') };
            let equalities = Vec::from_iter(operator.starts_with(['=', '!']).then_some(equality));
            value = Value { id: self.out.primitive("Boolean"), equalities };
        }
        value
    }

    fn sum(&mut self, expected: ExprId) -> Value {
        let mut value = self.unary(expected);
        while self.operator(&ARITHMETIC).is_some() {
            self.unary(ExprId::UNKNOWN);
            let sums = [self.out.primitive("String"), self.out.primitive("Number")];
            value = self.out.union(sums).into();
        }
        value
    }

    fn operator(&mut self, operators: &[&'static str]) -> Option<&'static str> {
        operators.iter().copied().find(|it| self.eat(it))
    }

    fn unary(&mut self, expected: ExprId) -> Value {
        let mut has_operator = false;
        while self.operator(&["!", "-", "+", "..."]).is_some()
            || self.eat_word("typeof")
            || self.eat_word("void")
        {
            has_operator = true;
        }
        let mut value = self.primary(expected);
        while let Some(longer) = self.postfix(value.id) {
            value = longer.into();
        }
        if self.sees_assignment() && self.operator(&ASSIGNMENTS).is_some() {
            return self.expression(value.id);
        }
        if has_operator { ExprId::UNKNOWN.into() } else { value }
    }

    fn sees_assignment(&mut self) -> bool {
        !self.sees("==") && ASSIGNMENTS.iter().any(|it| self.sees(it))
    }

    fn postfix(&mut self, base: ExprId) -> Option<ExprId> {
        let has_dot = self.eat("?.") || self.eat(".");
        if has_dot && let Some(name) = self.word() {
            let member = self.out.member(base, &self.text[name.clone()], Namespaces::VALUE);
            return Some(self.used(name, member));
        }
        if self.eat("[") {
            return Some(self.subscript(base));
        }
        if self.sees("(") {
            let call = self.out.reserve();
            return Some(self.call(base, call));
        }
        (!self.sees("!=") && self.eat("!")).then_some(base)
    }

    fn subscript(&mut self, base: ExprId) -> ExprId {
        let before = self.unread.clone();
        if let Some(name) = self.string().filter(|it| is_name(&self.text[it.clone()]))
            && self.eat("]")
        {
            let member = self.out.member(base, &self.text[name.clone()], Namespaces::VALUE);
            return self.used(name, member);
        }
        self.unread = before;
        let key = self.value();
        self.eat("]");
        let [object, key] = [base, key].map(|it| self.out.add(Expr::TypeOf(it)));
        let indexed = self.out.add(Expr::Indexed { object, key });
        self.out.add(Expr::Instance(indexed))
    }

    /// Records the use of a name, and reads its arguments if it is called.
    fn used(&mut self, token: Range<usize>, lookup: ExprId) -> ExprId {
        if self.sees("(") {
            let call = self.out.reserve();
            self.refer(token, Role::Call, lookup, Some(call));
            return self.call(lookup, call);
        }
        let role = if self.sees_assignment() { Role::Write } else { Role::Read };
        self.refer(token, role, lookup, None);
        self.out.current(lookup)
    }

    fn call(&mut self, callee: ExprId, call: ExprId) -> ExprId {
        let mut arguments = Vec::new();
        self.eat("(");
        self.list(")", |this| {
            let index = u16::try_from(arguments.len()).unwrap_or(u16::MAX);
            let expected = this.out.add(Expr::ArgumentType { call, index });
            arguments.push(Argument::from(this.expression(expected).id));
        });
        let arguments = self.out.arguments(arguments);
        self.out.fill(call, Expr::Call { callee, arguments })
    }

    fn list(&mut self, end: &str, mut item: impl FnMut(&mut Self)) {
        while !self.sees(end) {
            item(self);
            if !self.eat(",") {
                break;
            }
        }
        self.eat(end);
    }

    fn primary(&mut self, expected: ExprId) -> Value {
        if let Some(function) = self.arrow_function() {
            return function.into();
        }
        if self.eat("(") {
            let value = self.expression(expected);
            self.eat(")");
            return value;
        }
        Value::from(if let Some(word) = self.word() {
            self.named(word)
        } else if let Some(string) = self.string() {
            self.out.literal("String", &self.text[string])
        } else if self.eat("[") {
            self.array(expected)
        } else if self.sees("{") {
            self.object(expected)
        } else if self.eat("`") {
            self.template_string()
        } else if self.rest().starts_with(|it: char| it.is_ascii_digit() || it == '.') {
            let number = self.take_while(|it| it.is_ascii_alphanumeric() || it == '.' || it == '_');
            self.out.literal("Number", &self.text[number])
        } else {
            ExprId::UNKNOWN
        })
    }

    fn named(&mut self, word: Range<usize>) -> ExprId {
        match &self.text[word.clone()] {
            "this" => self.component,
            "null" | "undefined" => ExprId::NULL,
            name @ ("true" | "false") => self.out.literal("Boolean", name),
            "$any" => ExprId::UNKNOWN,
            "$index" | "$count" | "$first" | "$last" | "$even" | "$odd" => self.out.primitive("Number"),
            name => {
                let lookup = self.bare_name(name);
                self.used(word, lookup)
            }
        }
    }

    /// What stands between its quotes.
    fn string(&mut self) -> Option<Range<usize>> {
        let quote = self.operator(&["'", "\""])?;
        let mut string = self.take(self.rest().find(quote).unwrap_or(self.unread.len()));
        while self.eat(quote) && self.text[string.clone()].ends_with('\\') {
            string.end = self.take(self.rest().find(quote).unwrap_or(self.unread.len())).end;
        }
        Some(string)
    }

    fn template_string(&mut self) -> ExprId {
        loop {
            self.take_while(|it| it != '`' && it != '$');
            if self.eat("${") {
                self.value();
            } else if !self.eat("$") {
                self.eat("`");
                return self.out.primitive("String");
            }
        }
    }

    fn arrow_function(&mut self) -> Option<ExprId> {
        let start = self.unread.start;
        let has_parentheses = self.eat("(");
        let parameters = self.take_while(|it| words::is_letter(it) || has_parentheses && ", ".contains(it));
        if has_parentheses && !self.eat(")") || !self.eat("=>") {
            self.unread.start = start;
            return None;
        }
        let outer = self.out.scope;
        self.out.enter(ScopeKind::Block, None);
        words::words(self.text, parameters)
            .for_each(|(it, at)| self.variable(at..at + it.len(), ExprId::UNKNOWN));
        self.value();
        self.out.scope = outer;
        Some(ExprId::UNKNOWN)
    }

    fn array(&mut self, expected: ExprId) -> ExprId {
        let expected = if expected == ExprId::NULL { expected } else { self.element_of(expected) };
        let mut items = Vec::new();
        self.list("]", |this| items.push(this.expression(expected).id));
        let (class, item) = (self.out.builtin("Array"), self.out.union(items));
        let item = self.out.add(Expr::TypeOf(item));
        let array = self.out.apply(class, &[item]);
        self.out.add(Expr::Instance(array))
    }

    pub(super) fn element_of(&mut self, collection: ExprId) -> ExprId {
        let iterator = self.out.call_member(collection, "[Symbol.iterator]", &[]);
        self.out.member(iterator, "[yielded]", Namespaces::VALUE)
    }

    /// Its keys are locals, as most are the names of CSS classes.
    fn object(&mut self, expected: ExprId) -> ExprId {
        let brace = self.take(1);
        let object = self.out.define_unnamed("", Kind::Object, Span::from(brace));
        let members = self.out.members(object);
        self.list("}", |this| {
            let Some(key) = this.word().or_else(|| this.string()) else {
                this.value();
                return;
            };
            let value = this.entry(key.clone(), expected);
            if is_name(&this.text[key.clone()]) {
                let outer = std::mem::replace(&mut this.out.scope, members);
                this.variable(key, value);
                this.out.scope = outer;
            }
        });
        self.out.add(Expr::Definition(object))
    }

    fn entry(&mut self, key: Range<usize>, mut expected: ExprId) -> ExprId {
        let written = &self.text[key.clone()];
        if expected != ExprId::NULL && is_name(written) {
            let name = self.out.intern(written);
            expected = self.out.add(Expr::Key { expected, name });
            self.refer(key.clone(), Role::Write, expected, None);
        }
        if self.eat(":") {
            return self.expression(expected).id;
        }
        // A bare member would be taken for the key of a pattern.
        let name = self.bare_name(written);
        let value = self.out.first_known([name]);
        self.refer(key.clone(), Role::Read, value, None);
        self.out.spell(Span::from(key), Form::Shorthand);
        value
    }
}
