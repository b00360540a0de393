//! Declared types, and attributes.

use crowfly_facts::{Decorator, DefId, Expr, ExprId, Namespaces, Role, Span};
use php_ast::{Attribute, TypeHint, TypeHintKind};

use super::Name;
use super::lowering::Lowering;
use super::names::Path;
use crate::kit::{Call, Callee};

impl<'a> Lowering<'a> {
    pub(super) fn type_hint(&mut self, hint: &TypeHint<'a, 'a>) -> ExprId {
        match &hint.kind {
            TypeHintKind::Named(name) => self.class_type(name, Role::Type),
            TypeHintKind::Keyword(keyword, _) => {
                self.keyword_type(keyword.as_str()).unwrap_or(ExprId::UNKNOWN)
            }
            TypeHintKind::Nullable(inner) => self.type_hint(inner),
            TypeHintKind::Union(parts) => {
                let parts = Vec::from_iter(parts.iter().map(|it| self.type_hint(it)));
                self.out.union(parts)
            }
            TypeHintKind::Intersection(parts) => {
                let parts = Vec::from_iter(parts.iter().map(|it| self.type_hint(it)));
                self.intersection(parts)
            }
            _ => ExprId::UNKNOWN,
        }
    }

    pub(super) fn class_type(&mut self, name: &Name<'a>, role: Role) -> ExprId {
        self.relative_class(Path::of(name)).unwrap_or_else(|| self.named(name, Namespaces::TYPE, role, None))
    }

    /// The type that one of PHP's own words names.
    pub(super) fn keyword_type(&mut self, word: &'a str) -> Option<ExprId> {
        Some(match word {
            "int" | "float" | "string" | "bool" | "array" => self.out.builtin(word),
            // The prelude's arrays are traversable.
            "iterable" => self.out.builtin("Traversable"),
            "true" | "false" => self.out.builtin("bool"),
            "void" | "never" | "null" => ExprId::NULL,
            "mixed" | "object" | "callable" => ExprId::UNKNOWN,
            _ => self.relative_class(Path { parts: &[word], kind: php_ast::NameKind::Unqualified })?,
        })
    }

    pub(super) fn intersection(&mut self, parts: Vec<ExprId>) -> ExprId {
        if let [only] = parts[..] {
            return only;
        }
        let parts = self.out.expressions(parts);
        self.out.add(Expr::Intersection(parts))
    }

    /// The type of something that code and a docblock may both declare. The docblock's counts where it fits.
    pub(super) fn declared(
        &mut self,
        hint: Option<&TypeHint<'a, 'a>>,
        documented: Option<ExprId>,
    ) -> Option<ExprId> {
        match (hint.map(|it| self.type_hint(it)), documented) {
            (Some(native), Some(documented)) => Some(self.out.first_known([documented, native])),
            (native, documented) => native.or(documented),
        }
    }

    /// An attribute is a call of its class's constructor.
    pub(super) fn attributes(&mut self, attributes: &'a [Attribute<'a, 'a>]) -> Vec<Decorator> {
        let mut decorators = Vec::new();
        for attribute in attributes {
            let call = Call::reserve(&mut self.out);
            let class = self.named(&attribute.name, Namespaces::TYPE, Role::Call, Some(call.id));
            let value = self.complete_call(call, Callee::New(class), attribute.span, &attribute.args);
            decorators.push(self.out.decorator(self.span(attribute.span), value));
        }
        decorators
    }

    /// Gives a declaration its extent, its signature, which ends at `body`, and its attributes.
    pub(super) fn describe(
        &mut self,
        id: DefId,
        whole: php_ast::Span,
        body: Option<u32>,
        decorators: &[Decorator],
    ) {
        let span = self.span(whole);
        let end = body.map_or(span.end, |it| self.map.position(it));
        let start = decorators.last().map_or(span.start, |it| it.span.end.max(span.start));
        let head = self.text.get(start as usize..end as usize).unwrap_or_default();
        let trimmed = head.trim_start_matches(|it: char| it.is_whitespace() || it == ']' || it == ',');
        let start = start + (head.len() - trimmed.len()) as u32;
        let length = trimmed.trim_end().trim_end_matches(';').len() as u32;
        (self.out[id].span, self.out[id].signature) = (span, Span::new(start, start + length));
        self.out.decorate(id, decorators);
    }
}
