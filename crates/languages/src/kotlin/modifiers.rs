//! Modifiers and annotations, and what they say about a declaration.

use crowfly_facts::{Decorator, DefId, Flags, Role};

use super::lower::Lowering;
use super::syntax::{Node, Syntax};
use crate::java::TEST_ANNOTATIONS;
use crate::kit::{Call, Callee, Expected};
use crate::words::lists;

const FLAGS: [(&str, Flags); 8] = [
    ("private", Flags::PRIVATE),
    ("abstract", Flags::ABSTRACT),
    ("override", Flags::OVERRIDE),
    ("operator", Flags::CALLED_IMPLICITLY),
    ("expect", Flags::PARTIAL.union(Flags::FORWARD)),
    ("actual", Flags::PARTIAL),
    ("in", Flags::CONTRAVARIANT),
    ("out", Flags::COVARIANT),
];

/// Annotations that speak to compilers and readers, or that only wrap a call. Any other may register its
/// function with a framework.
const PASSIVE_ANNOTATIONS: &str = "CallSuper CheckResult CheckReturnValue Composable Deprecated IgnorableReturnValue \
    JvmName JvmOverloads JvmStatic JvmSynthetic MainThread NonRestartableComposable OptIn PublishedApi \
    ReadOnlyComposable RequiresApi RequiresPermission RestrictTo SafeVarargs SinceKotlin Stable Suppress \
    SuppressLint SuppressWarnings Synchronized TargetApi Throws Transactional UiThread VisibleForTesting WorkerThread";

/// The modifiers of one declaration.
#[derive(Clone, Copy)]
pub(super) struct Modifiers<'t> {
    declaration: Node<'t>,
}

impl<'t> Modifiers<'t> {
    pub(super) fn of(declaration: Node<'t>) -> Self {
        Self { declaration }
    }

    pub(super) fn all(self, kind: Syntax) -> impl Iterator<Item = Node<'t>> {
        self.declaration
            .first()
            .filter(|it| it.kind() == Syntax::Modifiers)
            .into_iter()
            .flat_map(move |it| it.all(kind))
    }

    pub(super) fn has(self, keyword: &str) -> bool {
        self.all(Syntax::Keyword).any(|it| it.text() == keyword)
    }

    pub(super) fn flags(self) -> Flags {
        FLAGS.iter().filter(|it| self.has(it.0)).map(|it| it.1).collect()
    }

    /// The annotation of this name. `target` is what it says before a colon, as in `@get:JvmName`.
    pub(super) fn annotation(self, target: &str, name: &str) -> Option<Node<'t>> {
        let has_target = |it: &Node<'t>| it.child(Syntax::Label).map_or("", Node::text) == target;
        self.all(Syntax::Annotation).filter(has_target).find(|&it| annotation_name(it) == name)
    }

    /// Whether it is only kept for code that is already compiled.
    pub(super) fn is_hidden(self) -> bool {
        let arguments = self.annotation("", "Deprecated").and_then(|it| it.child(Syntax::Arguments));
        arguments.is_some_and(|it| it.children().any(|it| it.text().ends_with("HIDDEN")))
    }

    /// Whether a function is a test, and whether something outside the code calls it.
    pub(super) fn caller_flags(self, name: &str) -> Flags {
        let mut flags = Flags::empty();
        flags.set(Flags::CALLED_IMPLICITLY, name == "main");
        for annotation in self.all(Syntax::Annotation).map(annotation_name) {
            if TEST_ANNOTATIONS.contains(&annotation) {
                flags |= Flags::TEST;
            }
            // By convention, these ask callers to opt in.
            let is_marker =
                annotation.starts_with("Experimental") || annotation.to_lowercase().ends_with("api");
            if !lists(PASSIVE_ANNOTATIONS, annotation) && !is_marker {
                flags |= Flags::CALLED_IMPLICITLY;
            }
        }
        flags
    }

    /// Where the declaration's signature starts: after the annotations that lead it.
    pub(super) fn start_after_annotations(self, text: &str) -> u32 {
        self.all(Syntax::Annotation).fold(self.declaration.start(), |start, annotation| {
            let rest = text.get(annotation.span().end as usize..).unwrap_or_default().trim_start();
            if annotation.start() == start { (text.len() - rest.len()) as u32 } else { start }
        })
    }
}

fn annotation_name(annotation: Node<'_>) -> &str {
    let name = annotation.child(Syntax::NamedType).and_then(|it| it.all(Syntax::Word).last());
    name.map_or("", Node::text)
}

impl<'t> Lowering<'t> {
    pub(super) fn annotations(&mut self, node: Node<'t>) -> Vec<Decorator> {
        Modifiers::of(node).all(Syntax::Annotation).filter_map(|it| self.annotation(it)).collect()
    }

    /// Lowers the annotations of the declaration `node`, and gives them to its definition.
    pub(super) fn annotate(&mut self, id: DefId, node: Node<'t>) {
        let annotations = self.annotations(node);
        self.out.decorate(id, &annotations);
    }

    pub(super) fn annotation(&mut self, node: Node<'t>) -> Option<Decorator> {
        let name = node.child(Syntax::NamedType)?;
        let call = Call::reserve(&mut self.out);
        let class = self.called_type(name, Role::Call, Some(call.id));
        let made = self.complete(call, Callee::New(class), node, Expected::Nothing);
        Some(self.out.decorator(node.span(), made))
    }
}
