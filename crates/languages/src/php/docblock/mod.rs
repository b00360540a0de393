//! Docblocks, whose tags declare types as PHPStan and Psalm read them: <https://phpstan.org/writing-php-code/phpdocs-basics>.
//!
//! The name of a class in a type is a reference. Any other word of a docblock is a mention.

mod cursor;
mod members;
mod types;

use crowfly_facts::{DefId, ExprId, Kind, Namespaces, Role};
use php_ast::Comment;

use self::cursor::Cursor;
use super::lowering::Lowering;

/// The tags of one docblock.
#[derive(Default)]
pub(super) struct Docblock<'a> {
    tags: Vec<Tag<'a>>,
}

#[derive(Clone, Copy)]
struct Tag<'a> {
    /// Without a tool's prefix.
    name: &'a str,
    /// All up to the next tag.
    body: Cursor<'a>,
}

impl<'a> Docblock<'a> {
    fn read(text: &'a str, offset: u32) -> Self {
        let text = text.strip_suffix("*/").unwrap_or(text);
        let starts_line = |at: usize| {
            let before = text[..at].trim_end_matches([' ', '\t']);
            before.ends_with(['*', '\n'])
        };
        let starts = Vec::from_iter(memchr::memchr_iter(b'@', text.as_bytes()).filter(|&it| starts_line(it)));
        let (mut plain, mut of_tools) = (Vec::new(), Vec::new());
        for (position, &start) in starts.iter().enumerate() {
            let tag = &text[start + 1..starts.get(position + 1).copied().unwrap_or(text.len())];
            let (name, body) = tag
                .split_at(tag.find(|it: char| !it.is_ascii_alphabetic() && it != '-').unwrap_or(tag.len()));
            let body = Cursor::new(body, offset + (start + 1 + name.len()) as u32);
            match ["phpstan-", "psalm-"].iter().find_map(|it| name.strip_prefix(it)) {
                Some(name) => of_tools.push(Tag { name, body }),
                None => plain.push(Tag { name, body }),
            }
        }
        // A tool's own tag says more than the plain one beside it, and the last one counts.
        plain.append(&mut of_tools);
        Self { tags: plain }
    }

    /// Whether it has this tag, or a variant of it such as `template-covariant`.
    pub(super) fn has(&self, name: &str) -> bool {
        self.tags.iter().any(|it| it.name.split('-').next() == Some(name))
    }

    fn bodies(&self, names: &'static [&'static str]) -> impl Iterator<Item = Cursor<'a>> {
        self.tags.iter().filter(|it| names.contains(&it.name)).map(|it| it.body)
    }
}

impl<'a> Lowering<'a> {
    /// Reads the docblock that the parser has attached to something, and gives it to its `owner`.
    pub(super) fn docblock(&mut self, comment: Option<&Comment<'a>>, owner: Option<DefId>) -> Docblock<'a> {
        let Some(span) = comment.map(|it| self.span(it.span)) else { return Docblock::default() };
        self.out.comment(span);
        if let Some(owner) = owner {
            self.out[owner].doc = span;
        }
        let doc = Docblock::read(self.text.get(span.range()).unwrap_or_default(), span.start);
        doc.bodies(&["throws"]).for_each(|mut it| _ = self.doc_type(&mut it));
        doc
    }

    /// Declares the type parameters of `owner` in the current scope, and the type aliases of its docblock.
    pub(super) fn templates(&mut self, owner: DefId, doc: &Docblock<'a>) {
        let mut declared: Vec<(DefId, Cursor<'a>)> = Vec::new();
        for mut body in doc.bodies(&["template", "template-covariant", "template-contravariant"]) {
            let Some((name, offset)) = body.word() else { continue };
            let interned = self.out.intern(name);
            if self.out.binding_in(self.out.scope, interned).is_none() {
                let id = self.out.define(name, Kind::TypeParameter, offset);
                self.out[id].namespaces = Namespaces::TYPE;
                self.doc_types.push((name, self.out.add(crowfly_facts::Expr::Definition(id))));
                declared.push((id, body));
            }
        }
        self.out[owner].type_parameters = self.out.definitions(declared.iter().map(|it| it.0));
        for mut body in doc.bodies(&["import-type"]) {
            let name = body.word();
            body.eat_word("from").then(|| self.doc_type(&mut body));
            let name = if body.eat_word("as") { body.word() } else { name };
            self.doc_types.extend(name.map(|it| (it.0, ExprId::UNKNOWN)));
        }
        for mut body in doc.bodies(&["type"]) {
            let Some((name, _)) = body.word() else { continue };
            body.eat("=");
            let meant = self.doc_type(&mut body);
            self.doc_types.push((name, meant));
        }
        for (id, mut body) in declared {
            if body.eat_word("of") || body.eat_word("as") {
                let bound = self.doc_type(&mut body);
                self.out[id].bases = self.out.expressions((bound != ExprId::UNKNOWN).then_some(bound));
            }
            if body.eat("=") {
                self.out[id].declared = Some(self.doc_type(&mut body));
            }
        }
    }

    /// The bases that are given type arguments.
    pub(super) fn documented_bases(&mut self, doc: &Docblock<'a>) -> Vec<ExprId> {
        let tags =
            &["extends", "implements", "use", "template-extends", "template-implements", "template-use"];
        doc.bodies(tags).map(|mut it| self.doc_type(&mut it)).collect()
    }

    pub(super) fn documented_result(&mut self, doc: &Docblock<'a>) -> Option<ExprId> {
        self.last_type(doc.bodies(&["return"]))
    }

    pub(super) fn documented_parameter(&mut self, doc: &Docblock<'a>, name: &str) -> Option<ExprId> {
        self.last_type(doc.bodies(&["param"]).filter(|it| it.variable() == Some(name)))
    }

    /// The type of the `@var` that names this variable or none. Without `name`, that of any.
    pub(super) fn documented_variable(&mut self, doc: &Docblock<'a>, name: Option<&str>) -> Option<ExprId> {
        self.last_type(
            doc.bodies(&["var"])
                .filter(|it| name.is_none() || it.variable().is_none() || it.variable() == name),
        )
    }

    /// Gives the variables that `@var` names their types from here on, but for the one that is about to be assigned.
    pub(super) fn declare_variables(&mut self, doc: &Docblock<'a>, assigned: &str) {
        for mut body in doc.bodies(&["var"]) {
            let Some(name) = body.variable().filter(|&it| it != assigned && it != "this") else { continue };
            let known = self.out.references_mut().len();
            // `@var $order Order` has its type last.
            _ = body.eat("$") && body.word().is_some();
            let documented = self.doc_type(&mut body);
            self.drop_repeated_references(known);
            self.declare_variable(name, documented);
        }
    }

    /// A loop's docblock is read before its head and after it, but has each of its tokens once.
    fn drop_repeated_references(&mut self, known: usize) {
        let Some(first) = self.out.references_mut().get(known).map(|it| it.offset) else { return };
        if !self.documented.insert(first) {
            self.out.references_mut().truncate(known);
        }
    }

    /// PHPUnit's `@dataProvider` and `@depends` name methods of the class.
    pub(super) fn documented_providers(&mut self, doc: &Docblock<'a>) {
        for mut body in doc.bodies(&["dataProvider", "depends"]) {
            if let Some(((name, offset), class)) = body.word().zip(self.class.as_ref()) {
                let method = self.out.member(class.this, name, Namespaces::METHOD);
                self.out.refer_if_found(name, offset, Role::Read, method);
            }
        }
    }

    /// Lowers all of some types for their references, and gives the last that says anything.
    fn last_type(&mut self, bodies: impl Iterator<Item = Cursor<'a>>) -> Option<ExprId> {
        let all = Vec::from_iter(bodies.map(|mut it| self.doc_type(&mut it)));
        all.into_iter().rfind(|&it| it != ExprId::UNKNOWN)
    }
}
