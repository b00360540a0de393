//! The types of docblocks: <https://phpstan.org/writing-php-code/phpdoc-types>. What cannot be read is unknown.

use crowfly_facts::{DefId, Expr, ExprId, Flags, Kind, Namespaces, Role, ScopeKind, Span};
use php_ast::NameKind;

use super::cursor::Cursor;
use crate::kit::FrontEnd;
use crate::php::lowering::Lowering;
use crate::php::names::Path;

const DEEPEST_TYPE: usize = 32;

impl<'a> Lowering<'a> {
    pub(super) fn doc_type(&mut self, cursor: &mut Cursor<'a>) -> ExprId {
        // A tag without a type must not take the first word of the next line for one.
        if cursor.rest.trim_start_matches([' ', '\t']).starts_with(['\r', '\n']) {
            return ExprId::UNKNOWN;
        }
        self.alternatives(cursor, 0)
    }

    fn alternatives(&mut self, cursor: &mut Cursor<'a>, depth: usize) -> ExprId {
        if depth > DEEPEST_TYPE {
            cursor.rest = "";
            return ExprId::UNKNOWN;
        }
        let mut arms = Vec::new();
        loop {
            let mut parts = vec![self.suffixed(cursor, depth)];
            // In `Order &$order` the mark is the parameter's.
            while !cursor.is_at("&$") && !cursor.is_at("& $") && !cursor.is_at("&.") && cursor.eat("&") {
                parts.push(self.suffixed(cursor, depth));
            }
            arms.push(self.intersection(parts));
            if !cursor.eat("|") {
                return self.out.union(arms);
            }
        }
    }

    fn suffixed(&mut self, cursor: &mut Cursor<'a>, depth: usize) -> ExprId {
        cursor.eat("?");
        let mut whole = self.atom(cursor, depth);
        while cursor.eat_attached("[") {
            whole = if cursor.is_at("]") { self.generic("array", &[whole]) } else { ExprId::UNKNOWN };
            cursor.skip_to(b"]");
            cursor.eat("]");
        }
        whole
    }

    fn generic(&mut self, class: &str, arguments: &[ExprId]) -> ExprId {
        let class = self.out.builtin(class);
        if arguments.is_empty() { class } else { self.out.apply(class, arguments) }
    }

    fn atom(&mut self, cursor: &mut Cursor<'a>, depth: usize) -> ExprId {
        if cursor.eat("(") {
            return self.parenthesised(cursor, depth + 1);
        }
        if let Some(quote) = ["'", "\""].into_iter().find(|it| cursor.eat(it)) {
            cursor.rest = cursor.rest.split_once(quote).map_or("", |it| it.1);
            return self.out.builtin("string");
        }
        if cursor.eat("$this") {
            return self.keyword_type("static").unwrap_or(ExprId::UNKNOWN);
        }
        let (offset, path) = (cursor.offset(), cursor.path());
        let is_callable = path.ends_with("callable") || path.trim_start_matches('\\') == "Closure";
        if is_callable && cursor.eat_attached("(") {
            return self.callable_type(cursor, offset, depth + 1);
        }
        if cursor.eat_attached("{") {
            return self.shape_type(cursor, path, offset, depth + 1);
        }
        let arguments =
            if cursor.eat_attached("<") { self.type_arguments(cursor, depth + 1) } else { Vec::new() };
        let named = self.named_type(path, offset, &arguments);
        if cursor.eat_attached("::") { self.constant_type(cursor, named) } else { named }
    }

    /// `Order::PAID`, `self::STATE_*` or `Order::class`.
    fn constant_type(&mut self, cursor: &mut Cursor<'a>, class: ExprId) -> ExprId {
        let class = self.out.add(Expr::ClassOf(class));
        match (cursor.word(), cursor.eat_attached("*")) {
            (Some(("class", _)), _) => class,
            (Some((name, offset)), false) => {
                let constant = self.out.member(class, name, Namespaces::VALUE);
                self.out.refer_if_found(name, offset, Role::Read, constant);
                self.out.add(Expr::TypeOf(constant))
            }
            _ => ExprId::UNKNOWN,
        }
    }

    /// A type, or a conditional one, which may be either of its branches.
    fn parenthesised(&mut self, cursor: &mut Cursor<'a>, depth: usize) -> ExprId {
        let is_parameter = !cursor.is_at("$this") && cursor.eat("$") && cursor.word().is_some();
        let mut inner = if is_parameter { ExprId::UNKNOWN } else { self.alternatives(cursor, depth) };
        if cursor.eat_word("is") {
            cursor.eat_word("not");
            self.alternatives(cursor, depth);
            let branches = ["?", ":"].map(|mark| {
                if cursor.eat(mark) { self.alternatives(cursor, depth) } else { ExprId::UNKNOWN }
            });
            inner = self.out.union(branches);
        }
        cursor.skip_to(b")");
        cursor.eat(")");
        inner
    }

    fn type_arguments(&mut self, cursor: &mut Cursor<'a>, depth: usize) -> Vec<ExprId> {
        let mut arguments = Vec::new();
        loop {
            _ = cursor.eat_word("covariant") || cursor.eat_word("contravariant");
            arguments.push(self.alternatives(cursor, depth));
            cursor.skip_to(b",>");
            if !cursor.eat(",") || cursor.is_at(">") {
                cursor.eat(">");
                return arguments;
            }
        }
    }

    fn named_type(&mut self, path: &'a str, offset: u32, arguments: &[ExprId]) -> ExprId {
        if let Some(&(_, known)) = self.doc_types.iter().rev().take(256).find(|it| it.0 == path) {
            if let Expr::Definition(id) = self.out.facts()[known]
                && self.out[id].kind == Kind::TypeParameter
            {
                self.out.refer(path, offset, Role::Type, known, None);
            }
            return known;
        }
        match (path.rsplit('-').next().unwrap_or_default(), arguments) {
            ("string", &[class]) => return self.out.add(Expr::ClassOf(class)),
            ("array" | "list", _) => return self.generic("array", arguments),
            ("iterable", _) => return self.generic("Traversable", arguments),
            ("string" | "key" | "scalar" | "numeric" | "number" | "resource", _) => {
                return self.out.builtin("string");
            }
            ("int" | "integer" | "double" | "boolean", _) => return self.out.builtin("int"),
            _ if path.is_empty()
                || path.contains('-')
                || path.starts_with(|it: char| it.is_ascii_digit()) =>
            {
                return ExprId::UNKNOWN;
            }
            _ => {}
        }
        let class = self.keyword_type(path).unwrap_or_else(|| self.doc_class(path, offset));
        match (self.out.facts()[class], &self.class) {
            _ if arguments.is_empty() || class == ExprId::UNKNOWN => class,
            // `static<T>` is the class with other arguments, of which nothing more is known.
            (Expr::This(id), Some(_)) => {
                let own = self.out.add(Expr::Definition(id));
                self.out.apply(own, arguments)
            }
            _ => self.out.apply(class, arguments),
        }
    }

    fn doc_class(&mut self, text: &'a str, offset: u32) -> ExprId {
        let parts = Vec::from_iter(text.trim_start_matches('\\').split('\\'));
        let kind = if text.starts_with('\\') { NameKind::FullyQualified } else { NameKind::Qualified };
        let path = Path { parts: &parts, kind };
        if parts.contains(&"") {
            return ExprId::UNKNOWN;
        }
        let (class, is_renamed) = self.resolve(path, Namespaces::TYPE);
        let offset = offset + (text.len() - path.last().len()) as u32;
        self.out.refer_if_found(path.last(), offset, Role::Type, class);
        self.note_alias(path.last(), offset, is_renamed);
        class
    }

    /// `array{order: Order, 1?: int}` or `array{Order, int}`.
    fn shape_type(&mut self, cursor: &mut Cursor<'a>, path: &str, offset: u32, depth: usize) -> ExprId {
        let (mut entries, mut parts) = (Vec::new(), Vec::new());
        while !cursor.eat("}") && !cursor.trimmed().is_empty() {
            let mut after = *cursor;
            _ = after.eat("'") || after.eat("\"");
            let key = after.path();
            _ = after.eat_attached("'") || after.eat_attached("\"");
            after.eat("?");
            let has_key = !after.is_at("::") && after.eat(":");
            if has_key {
                *cursor = after;
            }
            let value = self.alternatives(cursor, depth);
            if has_key && key != parts.len().to_string() {
                entries.push((key, self.out.add(Expr::Instance(value))));
            } else {
                parts.push(value);
            }
            cursor.skip_to(b",}");
            cursor.eat(",");
        }
        match path {
            "object" => ExprId::UNKNOWN,
            _ if entries.is_empty() => {
                let parts = self.out.expressions(parts);
                self.out.add(Expr::Tuple(parts))
            }
            _ => self.shape(entries, Span::new(offset, offset)),
        }
    }

    fn callable_type(&mut self, cursor: &mut Cursor<'a>, offset: u32, depth: usize) -> ExprId {
        let id = self.out.define_unnamed("", Kind::Function, Span::new(offset, offset));
        self.within(ScopeKind::Block, Some(id), |this| this.doc_parameters(id, cursor, depth));
        let result = if cursor.eat(":") && depth <= DEEPEST_TYPE {
            self.suffixed(cursor, depth)
        } else {
            ExprId::UNKNOWN
        };
        self.out[id].declared = Some(result);
        self.out.add(Expr::Definition(id))
    }

    /// The parameters after an opening parenthesis.
    pub(super) fn doc_parameters(&mut self, function: DefId, cursor: &mut Cursor<'a>, depth: usize) {
        let mut parameters = Vec::new();
        while !cursor.eat(")") && !cursor.trimmed().is_empty() {
            let (offset, declared) = (cursor.offset(), self.alternatives(cursor, depth));
            cursor.eat("&");
            let is_variadic = cursor.eat("...");
            let name = cursor.eat("$").then(|| cursor.word()).flatten();
            let id =
                self.out.define(name.map_or("", |it| it.0), Kind::Parameter, name.map_or(offset, |it| it.1));
            (self.out[id].declared, self.out[id].namespaces) = (Some(declared), Namespaces::VALUE);
            self.out[id].flags.set(Flags::UNSPELLED, name.is_none());
            self.out[id].flags.set(Flags::VARIADIC, is_variadic);
            self.out[id].flags.set(Flags::OPTIONAL, cursor.is_at("="));
            parameters.push(id);
            cursor.skip_to(b",)");
            cursor.eat(",");
        }
        self.out[function].parameters = self.out.definitions(parameters);
    }
}
