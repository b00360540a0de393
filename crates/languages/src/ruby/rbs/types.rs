//! The types of RBS.

use crowfly_facts::{DefId, Expr, ExprId, Flags, Kind, Role, ScopeKind, Span};

use super::super::BLOCK;
use super::Reader;

impl Reader<'_, '_> {
    /// Gives a method the signature that comes next.
    pub(super) fn method_type(&mut self, method: DefId) -> Option<()> {
        let outer = self.lowering.out.scope;
        self.cursor.annotations();
        self.type_parameters(method);
        let read = self.function(method);
        self.lowering.out.scope = outer;
        read
    }

    /// `(parameters) [self: T] { block } -> result`.
    fn function(&mut self, function: DefId) -> Option<()> {
        self.lowering.out.enter(ScopeKind::Block, Some(function));
        let mut parameters = if self.cursor.eat("(") { self.list(")", Self::parameter)? } else { Vec::new() };
        if self.cursor.eat("[") {
            self.cursor.label()?;
            let (receiver, id) = (self.union()?, self.lowering.hidden_parameter("", Flags::RECEIVER));
            self.lowering.out[id].declared = Some(receiver);
            parameters.insert(0, id);
            self.cursor.eat("]");
        }
        let is_optional = self.cursor.eat("?") || !self.cursor.rest().starts_with('{');
        let block = self.lowering.hidden_parameter(BLOCK, Flags::KEYWORD);
        self.lowering.out[block].flags.set(Flags::OPTIONAL, is_optional);
        if self.cursor.eat("{") {
            self.lowering.out[block].declared = Some(self.function_type()?);
            self.cursor.eat("}");
        }
        parameters.push(block);
        self.lowering.out[function].parameters = self.lowering.out.definitions(parameters);
        self.cursor.eat("->").then_some(())?;
        self.lowering.out[function].declared = Some(self.optional()?);
        Some(())
    }

    fn function_type(&mut self) -> Option<ExprId> {
        let (outer, id) =
            (self.lowering.out.scope, self.lowering.out.define_unnamed("", Kind::Function, Span::default()));
        let read = self.nested(|this| this.function(id));
        self.lowering.out.scope = outer;
        read.map(|()| self.lowering.out.add(Expr::Definition(id)))
    }

    fn parameter(&mut self) -> Option<DefId> {
        let marks =
            [("**", Flags::VARIADIC | Flags::KEYWORD), ("*", Flags::VARIADIC), ("?", Flags::OPTIONAL)];
        let flags = marks.iter().find(|it| self.cursor.eat(it.0)).map_or(Flags::empty(), |it| it.1);
        // `(?)` takes anything.
        if self.cursor.rest().starts_with(')') {
            return Some(self.lowering.hidden_parameter("", Flags::VARIADIC));
        }
        let (label, declared) = (self.cursor.label(), self.union()?);
        self.cursor.word();
        let id = match label {
            Some(name) => {
                let id = self.lowering.out.define(name.text, Kind::Parameter, name.offset);
                self.lowering.out[id].flags = flags | Flags::KEYWORD;
                id
            }
            None => self.lowering.hidden_parameter("", flags),
        };
        self.lowering.out[id].declared = Some(declared);
        Some(id)
    }

    /// Items with commas between them, up to and with `end`.
    fn list<T>(&mut self, end: &str, item: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while !self.cursor.eat(end) {
            items.push(item(self)?);
            (self.cursor.eat(",") || self.cursor.rest().starts_with(end)).then_some(())?;
        }
        Some(items)
    }

    /// An intersection is read as a union too, whose members are those of any part.
    pub(super) fn union(&mut self) -> Option<ExprId> {
        let mut parts = vec![self.optional()?];
        while self.cursor.eat("|") || self.cursor.eat("&") {
            parts.push(self.optional()?);
        }
        Some(self.lowering.out.union(parts))
    }

    fn optional(&mut self) -> Option<ExprId> {
        let simple = self.nested(|this| this.simple())?;
        self.cursor.eat_attached("?");
        Some(simple)
    }

    fn simple(&mut self) -> Option<ExprId> {
        let first = self.cursor.rest().chars().next()?;
        if first.is_alphabetic() || first == '_' || self.cursor.rest().starts_with("::") {
            return self.word_type();
        }
        self.cursor.take(1);
        let class = match first {
            '(' => return self.union().filter(|_| self.cursor.eat(")")),
            '^' => return self.function_type(),
            '[' => {
                let parts = self.list("]", Self::union)?;
                let parts = self.lowering.out.expressions(parts);
                return Some(self.lowering.out.add(Expr::Tuple(parts)));
            }
            '{' => self.list("}", Self::record_entry).map(|_| "Hash")?,
            '"' | '\'' => Some(self.cursor.until(first)).map(|_| "String")?,
            ':' => self.symbol().map(|()| "Symbol")?,
            '0'..='9' | '-' => {
                while "0123456789_".split("").any(|it| !it.is_empty() && self.cursor.eat_attached(it)) {}
                "Integer"
            }
            _ => return None,
        };
        Some(self.lowering.out.builtin(class))
    }

    fn symbol(&mut self) -> Option<()> {
        if self.cursor.eat_attached("\"") {
            self.cursor.until('"');
        } else if self.cursor.word().is_some() {
            _ = self.cursor.eat_attached("!") || self.cursor.eat_attached("=");
        } else {
            let rest = self.cursor.rest();
            self.cursor.take(rest.find([' ', ',', ')', '\n']).unwrap_or(rest.len()));
        }
        Some(())
    }

    fn record_entry(&mut self) -> Option<ExprId> {
        self.cursor.eat("?");
        if self.cursor.label().is_none() {
            self.optional()?;
            self.cursor.eat("=>");
        }
        self.union()
    }

    fn word_type(&mut self) -> Option<ExprId> {
        let (before, definee) = (self.cursor, self.lowering.definee());
        let this = |reader: &mut Self, is_static| {
            reader.lowering.this_of(super::super::lowering::Owner { is_static, ..definee })
        };
        Some(match self.cursor.word().map_or("", |it| it.text) {
            "untyped" | "top" | "void" | "boolish" => ExprId::UNKNOWN,
            "nil" | "bot" => ExprId::NULL,
            "bool" | "true" | "false" => self.lowering.out.builtin("TrueClass"),
            "self" => this(self, definee.is_static),
            "instance" => this(self, false),
            "class" => this(self, true),
            "singleton" if self.cursor.eat("(") => {
                let class = self.named_type(Role::Type).filter(|_| self.cursor.eat(")"))?;
                self.lowering.out.add(Expr::ClassOf(class))
            }
            _ => {
                self.cursor = before;
                self.named_type(Role::Type)?
            }
        })
    }

    pub(super) fn named_type(&mut self, role: Role) -> Option<ExprId> {
        let (qualifier, name) = self.path()?;
        let out = &mut self.lowering.out;
        let interned = out.intern(name.text);
        let parameter = out
            .binding(out.scope, interned)
            .filter(|&it| qualifier.is_none() && out[it].kind == Kind::TypeParameter);
        if let Some(id) = parameter {
            let parameter = out.add(Expr::Definition(id));
            out.refer(name.text, name.offset, role, parameter, None);
            return Some(parameter);
        }
        let mut named = self.lowering.constant(qualifier, name, role);
        if self.cursor.eat_attached("[") {
            let arguments = self.list("]", Self::union)?;
            named = self.lowering.out.apply(named, &arguments);
        }
        // Any class may satisfy an interface without saying so.
        Some(if name.text.starts_with('_') && role == Role::Type { ExprId::UNKNOWN } else { named })
    }
}
