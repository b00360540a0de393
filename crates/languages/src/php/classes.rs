//! Classes, interfaces, traits and enums: their heads, and the rules by which they use traits.

use crowfly_facts::{DefId, Expr, ExprId, Flags, Kind, Namespaces, Role, ScopeKind};
use crowfly_resolve::PRELUDE_ROOT;
use php_ast::{
    Attribute, ClassDecl, ClassMemberKind, Comment, EnumDecl, EnumMemberKind, Ident, StmtKind,
    TraitAdaptationKind, TraitUseDecl,
};
use rustc_hash::FxHashMap;

use super::docblock::Docblock;
use super::lowering::Lowering;
use super::members::Member;
use super::names::Path;
use super::{Name, Statement};
use crate::kit::FrontEnd;

/// The class whose members are being lowered.
pub(super) struct Class<'a> {
    pub(super) id: DefId,
    /// `$this` as a value, and `static` as a type.
    pub(super) this: ExprId,
    pub(super) parent: Option<ExprId>,
    /// It calls its own methods by a computed name, as in `$this->$method()`.
    pub(super) computes_names: bool,
    /// What its code assigns to each property of `$this`.
    pub(super) assigned: FxHashMap<&'a str, Assignments>,
}

pub(super) struct Assignments {
    /// The token of the first.
    pub(super) offset: Option<u32>,
    pub(super) values: Vec<ExprId>,
}

/// What the four kinds of declaration have in common.
struct Declaration<'a> {
    kind: Kind,
    name: Option<Ident<'a>>,
    flags: Flags,
    parent: Option<&'a Name<'a>>,
    interfaces: &'a [Name<'a>],
    /// The interface that PHP gives an enum.
    implied: Option<&'static str>,
    members: Vec<(Member<'a>, php_ast::Span)>,
    body: php_ast::Span,
    attributes: &'a [Attribute<'a, 'a>],
    doc: Option<&'a Comment<'a>>,
}

impl<'a> Declaration<'a> {
    fn new(kind: Kind, name: Option<Ident<'a>>, body: &'a php_ast::ClassBody<'a, 'a>) -> Self {
        let member = |it: &'a php_ast::ClassMember<'a, 'a>| {
            let member = match &it.kind {
                ClassMemberKind::Property(it) => Member::Property(it),
                ClassMemberKind::Method(it) => Member::Method(it),
                ClassMemberKind::ClassConst(it) => Member::Constant(it),
                ClassMemberKind::TraitUse(it) => Member::Traits(it),
                _ => return None,
            };
            Some((member, it.span))
        };
        Self {
            members: body.members.iter().filter_map(member).collect(),
            ..Self::empty(kind, name, body.span)
        }
    }

    fn empty(kind: Kind, name: Option<Ident<'a>>, body: php_ast::Span) -> Self {
        let (flags, members) = (Flags::empty(), Vec::new());
        Self {
            kind,
            name,
            flags,
            parent: None,
            interfaces: &[],
            implied: None,
            members,
            body,
            attributes: &[],
            doc: None,
        }
    }

    fn of_class(class: &'a ClassDecl<'a, 'a>) -> Self {
        let mut flags = Flags::empty();
        flags.set(Flags::ABSTRACT, class.modifiers.is_abstract);
        flags.set(Flags::FINAL, class.modifiers.is_final);
        Self {
            flags,
            parent: class.extends.as_ref(),
            interfaces: &class.implements,
            attributes: &class.attributes,
            doc: class.doc_comment.as_ref(),
            ..Self::new(
                if class.name.is_some() { Kind::Class } else { Kind::Object },
                class.name,
                &class.body,
            )
        }
    }

    fn of_enum(declared: &'a EnumDecl<'a, 'a>) -> Self {
        let member = |it: &'a php_ast::EnumMember<'a, 'a>| {
            let member = match &it.kind {
                EnumMemberKind::Case(it) => Member::Case(it),
                EnumMemberKind::Method(it) => Member::Method(it),
                EnumMemberKind::ClassConst(it) => Member::Constant(it),
                EnumMemberKind::TraitUse(it) => Member::Traits(it),
                _ => return None,
            };
            Some((member, it.span))
        };
        Self {
            flags: Flags::FINAL,
            interfaces: &declared.implements,
            implied: Some(if declared.scalar_type.is_some() { "BackedEnum" } else { "UnitEnum" }),
            members: declared.body.members.iter().filter_map(member).collect(),
            attributes: &declared.attributes,
            doc: declared.doc_comment.as_ref(),
            ..Self::empty(Kind::Enum, Some(declared.name), declared.body.span)
        }
    }
}

impl<'a> Lowering<'a> {
    pub(super) fn type_declaration(&mut self, statement: &'a Statement<'a>) {
        let declaration = match &statement.kind {
            StmtKind::Class(it) => Declaration::of_class(it),
            StmtKind::Enum(it) => Declaration::of_enum(it),
            StmtKind::Interface(it) => Declaration {
                interfaces: &it.extends,
                attributes: &it.attributes,
                doc: it.doc_comment.as_ref(),
                ..Declaration::new(Kind::Interface, Some(it.name), &it.body)
            },
            StmtKind::Trait(it) => Declaration {
                attributes: &it.attributes,
                doc: it.doc_comment.as_ref(),
                ..Declaration::new(Kind::Trait, Some(it.name), &it.body)
            },
            _ => return,
        };
        let Some((name, token)) = declaration.name.and_then(|it| Some((it.as_str()?, it.span))) else {
            return;
        };
        // The prelude declares `array` and its like, which no class may be called, as `__array`.
        let name = if self.path.starts_with(PRELUDE_ROOT) { name.trim_start_matches("__") } else { name };
        let scope = self.namespace_scope();
        let id = self.define(scope, name, declaration.kind, token);
        self.out[id].namespaces = Namespaces::TYPE;
        self.note_spelling(name, Namespaces::TYPE);
        self.keeping_scope(|this| {
            this.out.scope = scope;
            this.class_body(id, &declaration, statement.span);
        });
    }

    /// The only instance of a class without a name.
    pub(super) fn anonymous_class(&mut self, class: &'a ClassDecl<'a, 'a>, span: php_ast::Span) -> ExprId {
        let id = self.out.define_unnamed("", Kind::Object, self.span(span));
        self.keeping_scope(|this| this.class_body(id, &Declaration::of_class(class), span));
        self.out.add(Expr::Definition(id))
    }

    fn class_body(&mut self, id: DefId, declaration: &Declaration<'a>, span: php_ast::Span) {
        self.out[id].flags |= declaration.flags;
        let this = self.out.add(Expr::This(id));
        let outer = self.class.replace(Class {
            id,
            this,
            parent: None,
            computes_names: false,
            assigned: FxHashMap::default(),
        });
        let (doc, known_types) = (self.docblock(declaration.doc, Some(id)), self.doc_types.len());
        self.out.enter(ScopeKind::Header, Some(id));
        self.templates(id, &doc);
        let decorators = self.attributes(declaration.attributes);
        self.describe(id, span, Some(declaration.body.start), &decorators);
        let (traits, bases) = self.bases(declaration, &doc);
        self.out[id].bases = self.out.expressions(traits.iter().chain(&bases).copied());
        self.out.scope = self.out.members(id);
        for &(member, span) in &declaration.members {
            self.member(member, span);
        }
        for (member, _) in &declaration.members {
            if let Member::Traits(used) = member {
                self.adaptations(used, &traits);
            }
        }
        self.documented_members(&doc);
        self.doc_types.truncate(known_types);
        if let Some(class) = std::mem::replace(&mut self.class, outer) {
            self.settle_properties(class);
        }
    }

    /// The traits, which come first in the search for a member, and then the parent and the interfaces.
    fn bases(&mut self, declaration: &Declaration<'a>, doc: &Docblock<'a>) -> (Vec<ExprId>, Vec<ExprId>) {
        let mut generic = self.documented_bases(doc);
        let mut used = Vec::new();
        for (member, _) in &declaration.members {
            if let Member::Traits(traits) = member {
                let doc = self.docblock(traits.doc_comment.as_ref(), None);
                generic.extend(self.documented_bases(&doc));
                used.extend(traits.traits.iter());
            }
        }
        let base = |this: &mut Self, name: &Name<'a>| {
            let plain = this.named(name, Namespaces::TYPE, Role::Inherit, None);
            let facts = this.out.facts();
            generic.iter().copied().find(|&it| facts.last_name(it) == facts.last_name(plain)).unwrap_or(plain)
        };
        let traits = Vec::from_iter(used.into_iter().map(|it| base(self, it)));
        let parent = declaration.parent.map(|it| base(self, it));
        let mut bases =
            Vec::from_iter(parent.into_iter().chain(declaration.interfaces.iter().map(|it| base(self, it))));
        bases.extend(declaration.implied.map(|it| self.out.builtin(it)));
        if let Some(class) = &mut self.class {
            class.parent = parent;
        }
        (traits, bases)
    }

    /// `A::run insteadof B` and `run as start` each give the class another name for a trait's method:
    /// <https://www.php.net/manual/en/language.oop5.traits.php#language.oop5.traits.conflict>.
    fn adaptations(&mut self, used: &'a TraitUseDecl<'a, 'a>, traits: &[ExprId]) {
        for adaptation in used.adaptations.iter() {
            match &adaptation.kind {
                TraitAdaptationKind::Precedence { trait_name, method, insteadof } => {
                    insteadof.iter().for_each(|it| _ = self.class_type(it, Role::Type));
                    let owner = self.class_type(trait_name, Role::Type);
                    let original = self.adapted(owner, method);
                    let name = self.out.intern(Path::of(method).last());
                    let own = self.out.binding_in(self.out.scope, name);
                    if own.is_none_or(|it| self.out[it].namespaces != Namespaces::METHOD) {
                        let id = self.method_alias(method, original);
                        self.out[id].flags = Flags::UNSPELLED;
                    }
                }
                TraitAdaptationKind::Alias { trait_name, method, new_name, .. } => {
                    let owner = match trait_name {
                        Some(name) => self.class_type(name, Role::Type),
                        None => self.intersection(traits.to_vec()),
                    };
                    let original = self.adapted(owner, method);
                    new_name.iter().for_each(|it| _ = self.method_alias(it, original));
                }
                _ => {}
            }
        }
    }

    fn adapted(&mut self, owner: ExprId, method: &Name<'a>) -> ExprId {
        let (owner, name) = (self.out.add(Expr::Instance(owner)), Path::of(method).last());
        let original = self.out.member(owner, name, Namespaces::METHOD);
        self.note_spelling(name, Namespaces::METHOD);
        self.refer(name, method.span(), Role::Import, original, None);
        original
    }

    fn method_alias(&mut self, name: &Name<'a>, original: ExprId) -> DefId {
        let id = self.define(self.out.scope, Path::of(name).last(), Kind::Alias, name.span());
        (self.out[id].namespaces, self.out[id].value) = (Namespaces::METHOD, Some(original));
        id
    }
}
