//! What Java sees of Kotlin's declarations: <https://kotlinlang.org/docs/java-to-kotlin-interop.html>.
//!
//! Each of these members stands for a written one, under which its uses are reported. Kotlin code sees none.

use crowfly_facts::{DefId, Expr, ExprId, Flags, Kind, Namespaces, Role, ScopeId};

use super::lower::Lowering;
use super::modifiers::Modifiers;
use super::syntax::{Node, Syntax};
use crate::kit::FrontEnd;
use crate::neighbours::without_is;
use crate::paths;
use crate::words::capitalised;

/// What a generated member has of its origin's flags.
const KEPT_FLAGS: Flags = Flags::ABSTRACT.union(Flags::OVERRIDE).union(Flags::PRIVATE);

impl<'t> Lowering<'t> {
    /// Defines a method in the current scope, whose uses count as uses of `origin`.
    pub(super) fn generate(&mut self, name: &str, kind: Kind, origin: DefId) -> DefId {
        let id = self.define_implied(name, kind, self.out[origin].offset);
        self.out[id].namespaces = Namespaces::METHOD;
        self.out[id].stands_for = Some(self.out[origin].stands_for.unwrap_or(origin));
        id
    }

    /// Another name for a function, or the getter of a property.
    fn twin(&mut self, scope: ScopeId, name: &str, origin: DefId) -> DefId {
        let id = self.keeping_scope(|this| {
            this.out.scope = scope;
            this.generate(name, Kind::Method, origin)
        });
        let (origin, twin) = (self.out[origin].clone(), &mut self.out[id]);
        twin.flags |= origin.flags & KEPT_FLAGS;
        twin.type_parameters = origin.type_parameters;
        twin.parameters = origin.parameters;
        twin.value = origin.value;
        twin.declared = origin.declared.filter(|_| !origin.flags.contains(Flags::VARIADIC));
        id
    }

    /// For a member of a companion, the members of the class around it.
    fn static_scope(&self) -> Option<ScopeId> {
        self.out[self.holder()?.outer?].members
    }

    fn is_seen_by_java(&self, id: DefId) -> bool {
        !self.out[id].flags.contains(Flags::PRIVATE) && !self.is_local()
    }

    /// The string of a `@JvmName`.
    fn jvm_name(modifiers: Modifiers<'t>, target: &str) -> Option<Node<'t>> {
        let argument = modifiers.annotation(target, "JvmName")?.within(Syntax::Arguments)?;
        let [text] = argument.child(Syntax::String)?.parts()?;
        (text.kind() == Syntax::Text).then_some(text)
    }

    /// A rename that respells the generated member must respell the string too.
    fn refer_to_twin(&mut self, name: Option<Node<'t>>, twin: DefId) {
        if let Some(name) = name {
            let twin = self.out.add(Expr::Definition(twin));
            self.out.refer_if_found(name.text(), name.start(), Role::Type, twin);
        }
    }

    pub(super) fn function_for_java(&mut self, id: DefId, node: Node<'t>) {
        if !self.is_seen_by_java(id) || !self.out[id].namespaces.contains(Namespaces::METHOD) {
            return;
        }
        let modifiers = Modifiers::of(node);
        let given = Self::jvm_name(modifiers, "");
        let Some(name) = given.or(node.child(Syntax::Word)).map(Node::text) else { return };
        if given.is_some() {
            let twin = self.twin(self.out.scope, name, id);
            self.refer_to_twin(given, twin);
        }
        if let Some(scope) = self.static_scope().filter(|_| modifiers.annotation("", "JvmStatic").is_some()) {
            let twin = self.twin(scope, name, id);
            self.out[twin].flags |= Flags::STATIC;
        }
    }

    pub(super) fn property_for_java(&mut self, id: DefId, node: Node<'t>) {
        let Some(name) = node.child(Syntax::Word).map(Node::text).filter(|_| self.is_seen_by_java(id)) else {
            return;
        };
        let modifiers = Modifiers::of(node);
        let has =
            |name| ["", "get", "set", "field"].iter().any(|it| modifiers.annotation(it, name).is_some());
        let is_field = modifiers.has("const") || has("JvmField");
        if let Some(scope) = self.static_scope().filter(|_| is_field || modifiers.has("lateinit")) {
            let field = self.twin(scope, name, id);
            self.out[field].kind = Kind::Field;
            self.out[field].namespaces = Namespaces::VALUE;
            self.out[field].flags |= Flags::STATIC;
        }
        if is_field {
            return;
        }
        self.accessors(self.out.scope, id, node, Flags::empty());
        let marks_accessor =
            || node.all(Syntax::Accessor).any(|it| Modifiers::of(it).annotation("", "JvmStatic").is_some());
        if let Some(scope) = self.static_scope().filter(|_| has("JvmStatic") || marks_accessor()) {
            self.accessors(scope, id, node, Flags::STATIC);
        }
    }

    /// `getTotal` and `setTotal` for `total`; `isOpen` and `setOpen` for `isOpen`.
    fn accessors(&mut self, scope: ScopeId, property: DefId, node: Node<'t>, flags: Flags) {
        let name = node.child(Syntax::Word).map_or("", Node::text);
        let verbs: &[&str] = if node.keyword() == "var" { &["get", "set"] } else { &["get"] };
        for &verb in verbs {
            let written = node.all(Syntax::Accessor).find(|it| it.keyword() == verb);
            let given = Self::jvm_name(Modifiers::of(node), verb)
                .or_else(|| Self::jvm_name(Modifiers::of(written?), ""));
            let name = match (given, without_is(name)) {
                (Some(given), _) => given.text().to_owned(),
                (None, Some(_)) if verb == "get" => name.to_owned(),
                (None, stem) => format!("{verb}{}", capitalised(stem.unwrap_or(name))),
            };
            let id = self.twin(scope, &name, property);
            self.out[id].flags |= flags;
            self.refer_to_twin(given.filter(|_| flags.is_empty()), id);
            if verb == "set" {
                self.make_setter(id);
            }
        }
    }

    fn make_setter(&mut self, id: DefId) {
        let offset = self.out[id].offset;
        let parameter = self.in_block(Some(id), |it| it.define_implied("", Kind::Parameter, offset));
        self.out[parameter].declared = self.out[id].declared.replace(ExprId::NULL);
        let receiver = self.out.facts()[self.out[id].parameters].to_vec();
        self.out[id].parameters = self.out.definitions(receiver.into_iter().chain([parameter]));
    }

    /// To Java, a property of an annotation is a method of the same name.
    pub(super) fn annotation_element(&mut self, property: DefId) {
        let name = self.out.facts()[self.out[property].name].to_owned();
        self.twin(self.out.scope, &name, property);
    }

    /// `INSTANCE`, in the current scope.
    pub(super) fn instance_field(&mut self, object: DefId) {
        let id = self.define_implied("INSTANCE", Kind::Field, self.out[object].offset);
        self.out[id].declared = Some(self.out.add(Expr::Definition(object)));
    }

    /// The class whose static members are the file's functions and properties: `MoneyKt` for `Money.kt`. Nothing
    /// written stands for it, so it stands for itself.
    pub(super) fn facade(&mut self, path: &str) {
        let root = self.tree.root();
        if root.child(Syntax::Function).or(root.child(Syntax::Property)).is_none() {
            return;
        }
        let annotation = |name: &str| {
            root.all(Syntax::Annotation)
                .find(|it| it.child(Syntax::NamedType).is_some_and(|it| it.text().ends_with(name)))
        };
        let given = annotation("JvmName").and_then(|it| it.within(Syntax::Arguments)?.within(Syntax::String));
        let stem =
            paths::file_name(path).trim_end_matches(".kt").replace(|it: char| !it.is_alphanumeric(), "_");
        let name = given.map_or_else(|| format!("{}Kt", capitalised(&stem)), |it| it.text().to_owned());
        let id = self.define_implied(&name, Kind::Class, 0);
        self.out[id].namespaces = Namespaces::TYPE;
        self.out[id].stands_for = Some(id);
        self.out[id].flags.set(Flags::PARTIAL, annotation("JvmMultifileClass").is_some());
    }
}
