//! Modifiers and annotations, and what they say about a declaration.

use crowfly_facts::{Decorator, DefId, Flags, Namespaces, Role};

use super::grammar::{Field, Node, Syntax};
use super::lower::Lowering;
use super::types::is_annotation;
use super::written;
use crate::kit::{Call, Callee, FrontEnd};

pub(crate) const TEST_ANNOTATIONS: &[&str] =
    &["Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate", "Theory"];

/// Annotations that speak to compilers and readers, or that only wrap a call. Any other may
/// register its method with a framework.
const PASSIVE_ANNOTATIONS: &[&str] = &[
    "Beta",
    "CanIgnoreReturnValue",
    "CheckForNull",
    "CheckReturnValue",
    "Deprecated",
    "NonNull",
    "Nonnull",
    "NotNull",
    "Nullable",
    "Override",
    "SafeVarargs",
    "SneakyThrows",
    "SuppressWarnings",
    "Transactional",
    "VisibleForTesting",
];

/// Methods that the runtime finds by name.
pub(super) const ENTRY_POINTS: &[&str] =
    &["main", "premain", "readObject", "readObjectNoData", "readResolve", "writeObject", "writeReplace"];

impl<'t> Lowering<'t> {
    /// Lowers the annotations among the children of `node` and in its modifiers.
    pub(super) fn annotations(&mut self, node: Node<'t>) -> Vec<Decorator> {
        let mut found = Vec::new();
        for child in node.children() {
            if child.kind() == Syntax::Modifiers {
                found.extend(
                    child.children().filter(|&it| !is_keyword(it)).filter_map(|it| self.annotation(it)),
                );
            } else if is_annotation(child) {
                found.extend(self.annotation(child));
            }
        }
        found
    }

    /// Lowers the annotations of the declaration `node`, and gives them to its definition.
    pub(super) fn annotate(&mut self, id: DefId, node: Node<'t>) {
        let annotations = self.annotations(node);
        self.out.decorate(id, &annotations);
    }

    pub(super) fn annotation(&mut self, node: Node<'t>) -> Option<Decorator> {
        let Some(name) = node.field(Field::Name) else {
            if is_annotation(node) {
                self.children(node)
            } else {
                self.visit(node)
            }
            return None;
        };
        let class = self.type_expression(name, Role::Call);
        for argument in node.field(Field::Arguments).iter().flat_map(|list| list.children()) {
            if argument.kind() != Syntax::ElementValuePair {
                self.visit(argument);
                continue;
            }
            if let Some(key) = argument.field(Field::Key) {
                self.member(class, key, Namespaces::METHOD, Role::Write);
            }
            argument.fields(Field::Value).for_each(|value| self.visit(value));
        }
        let call = Call::reserve(&mut self.out);
        let made = self.finish_call(call, Callee::New(class), node.span(), written::arguments(node));
        Some(self.out.decorator(node.span(), made))
    }
}

pub(super) fn has_modifier(declaration: Node<'_>, modifier: Syntax) -> bool {
    declaration
        .child(Syntax::Modifiers)
        .is_some_and(|list| list.children().any(|it| is_keyword(it) && it.has(modifier)))
}

fn is_keyword(modifier: Node<'_>) -> bool {
    matches!(modifier.kind(), Syntax::Modifier | Syntax::Visibility)
}

/// The flags that a declaration's keywords give.
pub(super) fn keyword_flags(declaration: Node<'_>) -> Flags {
    let mut flags = Flags::empty();
    flags.set(Flags::STATIC, has_modifier(declaration, Syntax::Static));
    flags.set(Flags::PRIVATE, has_modifier(declaration, Syntax::Private));
    flags.set(Flags::ABSTRACT, has_modifier(declaration, Syntax::Abstract));
    flags
}

/// Whether a method is a test or an override, and whether something outside the code calls it.
pub(super) fn caller_flags(method: Node<'_>, name: &str) -> Flags {
    let mut flags = Flags::empty();
    flags.set(Flags::CALLED_IMPLICITLY, ENTRY_POINTS.contains(&name));
    for annotation in annotation_names(method) {
        if TEST_ANNOTATIONS.contains(&annotation) {
            flags |= Flags::TEST;
        }
        if annotation == "Override" {
            flags |= Flags::OVERRIDE;
        }
        if !PASSIVE_ANNOTATIONS.contains(&annotation) {
            flags |= Flags::CALLED_IMPLICITLY;
        }
    }
    flags
}

/// The last word of the name of each annotation of a declaration.
fn annotation_names(declaration: Node<'_>) -> impl Iterator<Item = &str> {
    declaration.child(Syntax::Modifiers).into_iter().flat_map(Node::children).filter_map(|annotation| {
        let name = annotation.field(Field::Name)?;
        Some(name.field(Field::Name).unwrap_or(name).text())
    })
}

/// Where a declaration's signature starts: after the annotations that lead it.
pub(super) fn start_after_annotations(declaration: Node<'_>) -> u32 {
    let Some(modifiers) = declaration.child(Syntax::Modifiers) else { return declaration.start() };
    let mut start = declaration.start();
    for annotation in modifiers.children() {
        if annotation.start() != start || is_keyword(annotation) {
            break;
        }
        let rest = declaration.text().get((annotation.span().end - declaration.start()) as usize..);
        start = declaration.span().end - rest.unwrap_or_default().trim_start().len() as u32;
    }
    start
}
