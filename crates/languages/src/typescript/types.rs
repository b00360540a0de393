//! Type expressions, interfaces and type aliases.

use crowfly_facts::{
    ANY_MEMBER, ANY_POSITION, DefId, Expr, ExprId, Flags, Kind, List, Namespaces, Role, ScopeId, ScopeKind,
    Span,
};
use oxc_ast::ast::{self, TSLiteral, TSSignature, TSTupleElement, TSType, TSTypeName};
use oxc_span::GetSpan;

use super::functions::Callable;
use super::lowering::{Lowering, Receiver};
use super::{CALL_SIGNATURE, CONSTRUCTOR, NON_PRIMITIVE};
use crate::kit::{Expected, FrontEnd};
use crate::syntax::deeper;

type TypeArguments<'n, 'a> = Option<&'n ast::TSTypeParameterInstantiation<'a>>;

impl Lowering<'_> {
    pub(super) fn annotation(&mut self, annotation: Option<&ast::TSTypeAnnotation>) -> Option<ExprId> {
        annotation.map(|annotation| self.ty(&annotation.type_annotation))
    }

    pub(super) fn ty(&mut self, source: &TSType) -> ExprId {
        deeper(|| match source {
            TSType::TSTypeReference(it) => {
                self.named_type(&it.type_name, it.type_arguments.as_deref(), Role::Type)
            }
            TSType::TSObjectKeyword(_) if self.inferring.is_some() => self.builder.builtin(NON_PRIMITIVE),
            TSType::TSAnyKeyword(_)
            | TSType::TSUnknownKeyword(_)
            | TSType::TSObjectKeyword(_)
            | TSType::TSIntrinsicKeyword(_)
            | TSType::JSDocUnknownType(_) => ExprId::UNKNOWN,
            TSType::TSNeverKeyword(_) => self.builder.add(Expr::Union(List::EMPTY)),
            TSType::TSNullKeyword(_) | TSType::TSUndefinedKeyword(_) | TSType::TSVoidKeyword(_) => {
                ExprId::NULL
            }
            TSType::TSStringKeyword(_) => self.builder.builtin("String"),
            TSType::TSNumberKeyword(_) => self.builder.builtin("Number"),
            TSType::TSBooleanKeyword(_) => self.builder.builtin("Boolean"),
            TSType::TSBigIntKeyword(_) => self.builder.builtin("BigInt"),
            TSType::TSSymbolKeyword(_) => self.builder.builtin("Symbol"),
            TSType::TSLiteralType(it) => self.literal_type(&it.literal),
            TSType::TSTemplateLiteralType(it) => self.template_type(it),
            TSType::TSThisType(_) => {
                self.receiver.class.map_or(ExprId::UNKNOWN, |it| self.builder.add(Expr::This(it)))
            }
            TSType::TSArrayType(it) => {
                let element = self.ty(&it.element_type);
                self.array_type(element)
            }
            TSType::TSTupleType(it) => self.tuple_type(it),
            TSType::TSNamedTupleMember(it) => {
                self.define_label(&it.label.name, it.label.span);
                self.tuple_part(&it.element_type)
            }
            TSType::TSUnionType(it) => {
                let parts = self.types(&it.types);
                // Only the test of a conditional type asks whether null is among the arms.
                if self.inferring.is_none() {
                    return self.builder.union(parts);
                }
                let parts = self.builder.expressions(parts);
                self.builder.add(Expr::Union(parts))
            }
            TSType::TSIntersectionType(it) => {
                let parts = self.types(&it.types);
                let parts = self.builder.expressions(parts);
                self.builder.add(Expr::Intersection(parts))
            }
            TSType::TSTypeLiteral(it) => {
                let id = self.builder.define_unnamed("", Kind::Object, self.span(it.span));
                self.signatures(id, &it.members);
                self.builder.add(Expr::Definition(id))
            }
            TSType::TSFunctionType(it) => {
                let (generics, this) = (it.type_parameters.as_deref(), it.this_param.as_deref());
                self.function_type(
                    Callable::signature(generics, this, &it.params, Some(&it.return_type)),
                    it.span,
                )
            }
            TSType::TSConstructorType(it) => {
                let generics = it.type_parameters.as_deref();
                self.function_type(
                    Callable::signature(generics, None, &it.params, Some(&it.return_type)),
                    it.span,
                )
            }
            TSType::TSIndexedAccessType(it) => {
                let (object, key) = (self.ty(&it.object_type), self.ty(&it.index_type));
                self.refer_indexed_key(object, &it.index_type);
                self.builder.add(Expr::Indexed { object, key })
            }
            TSType::TSTypeOperatorType(it) => {
                let operand = self.ty(&it.type_annotation);
                let is_keyof = it.operator == ast::TSTypeOperatorOperator::Keyof;
                if is_keyof { self.builder.add(Expr::KeyOf(operand)) } else { operand }
            }
            TSType::TSConditionalType(it) => self.conditional_type(it),
            TSType::TSInferType(it) => self.inferred_type(&it.type_parameter),
            TSType::TSMappedType(it) => self.keeping_scope(|this| this.mapped_type(it)),
            TSType::TSTypeQuery(it) => self.type_query(it),
            TSType::TSImportType(it) => self.import_type(it, Namespaces::TYPE),
            TSType::TSTypePredicate(it) => {
                self.predicate(it);
                self.builder.builtin("Boolean")
            }
            TSType::TSParenthesizedType(it) => self.ty(&it.type_annotation),
            TSType::JSDocNullableType(it) => self.ty(&it.type_annotation),
            TSType::JSDocNonNullableType(it) => self.ty(&it.type_annotation),
        })
    }

    fn types(&mut self, sources: &[TSType]) -> Vec<ExprId> {
        sources.iter().map(|source| self.ty(source)).collect()
    }

    pub(super) fn named_type(&mut self, name: &TSTypeName, arguments: TypeArguments, role: Role) -> ExprId {
        // In JavaScript a constructor function is a type too.
        let namespaces = if self.comment_shift.is_some() {
            Namespaces::TYPE | Namespaces::VALUE
        } else {
            Namespaces::TYPE
        };
        let named = self.entity(name, namespaces, role);
        let applied = self.applied(named, arguments);
        if let Some([_, keys]) = arguments.map(|it| &it.params[..]) {
            self.refer_picked_keys(applied, keys);
        }
        applied
    }

    /// A dotted name.
    pub(super) fn entity(&mut self, name: &TSTypeName, namespaces: Namespaces, role: Role) -> ExprId {
        match name {
            TSTypeName::ThisExpression(_) => self.receiver.value,
            TSTypeName::IdentifierReference(it) => {
                let named = self.builder.name(&it.name, namespaces);
                self.refer(&it.name, it.span, role, named);
                named
            }
            TSTypeName::QualifiedName(it) => self.qualified(it, namespaces, role),
        }
    }

    pub(super) fn qualified(
        &mut self,
        name: &ast::TSQualifiedName,
        namespaces: Namespaces,
        role: Role,
    ) -> ExprId {
        let left_role = if role == Role::Inherit { Role::Type } else { role };
        let base = match &name.left {
            // The token also uses a type that the namespace is merged with.
            TSTypeName::IdentifierReference(left) if namespaces == Namespaces::TYPE => {
                let merged = self.builder.name(&left.name, Namespaces::TYPE | Namespaces::NAMESPACE);
                self.refer(&left.name, left.span, left_role, merged);
                self.builder.name(&left.name, Namespaces::NAMESPACE)
            }
            left => deeper(|| self.entity(left, qualifier_namespaces(namespaces), left_role)),
        };
        let member = self.builder.member(base, &name.right.name, namespaces);
        self.refer(&name.right.name, name.right.span, role, member);
        if name.right.name == "prototype" { self.instance(base) } else { member }
    }

    pub(super) fn applied(&mut self, generic: ExprId, arguments: TypeArguments) -> ExprId {
        let Some(arguments) = arguments else { return generic };
        let arguments = self.types(&arguments.params);
        self.builder.apply(generic, &arguments)
    }

    pub(super) fn array_type(&mut self, element: ExprId) -> ExprId {
        let array = self.builder.builtin("Array");
        self.builder.apply(array, &[element])
    }

    /// The type of the elements of an array or tuple type.
    pub(super) fn element_type(&mut self, collection: ExprId) -> ExprId {
        let facts = self.builder.facts();
        if let Expr::Apply { base, arguments } = facts[collection]
            && facts.last_name(base).is_some_and(|name| matches!(&facts[name], "Array" | "ReadonlyArray"))
            && let [element] = facts[arguments]
        {
            return element.value;
        }
        let key = self.builder.builtin("Number");
        self.builder.add(Expr::Indexed { object: collection, key })
    }

    fn literal_type(&mut self, literal: &TSLiteral) -> ExprId {
        match literal {
            TSLiteral::StringLiteral(it) => self.literal("String", &it.value),
            TSLiteral::BooleanLiteral(it) => self.literal("Boolean", self.source(it.span)),
            TSLiteral::NumericLiteral(it) => self.literal("Number", self.source(it.span)),
            TSLiteral::TemplateLiteral(it) => self.template(it),
            TSLiteral::BigIntLiteral(_) => self.builder.builtin("BigInt"),
            TSLiteral::UnaryExpression(_) => self.builder.builtin("Number"),
        }
    }

    fn template_type(&mut self, source: &ast::TSTemplateLiteralType) -> ExprId {
        let mut holes = self.types(&source.types).into_iter();
        let mut parts = Vec::new();
        for text in source.quasis.iter().map(|it| it.value.raw.as_str()) {
            parts.extend((!text.is_empty()).then(|| self.literal("String", text)));
            parts.extend(holes.next());
        }
        let parts = self.builder.expressions(parts);
        self.builder.add(Expr::Template(parts))
    }

    /// `Order["amount"]` uses the member.
    fn refer_indexed_key(&mut self, object: ExprId, key: &TSType) {
        for key in string_literals(key).filter(|key| super::expressions::is_name(&key.value)) {
            let instance = self.instance(object);
            let member = self.builder.member(instance, &key.value, Namespaces::VALUE);
            self.refer(&key.value, key.span.shrink(1), Role::Type, member);
        }
    }

    /// So do `Pick<Order, "amount">` and `Omit<Order, "amount">`, which is lowered as `applied`.
    fn refer_picked_keys(&mut self, applied: ExprId, keys: &TSType) {
        let facts = self.builder.facts();
        if let Expr::Apply { base, arguments } = facts[applied]
            && let (Expr::Name { name, .. }, [object, _]) = (facts[base], &facts[arguments])
            && matches!(&facts[name], "Pick" | "Omit")
        {
            let instance = self.instance(object.value);
            string_literals(keys).for_each(|key| self.refer_to_key(instance, key, Role::Type));
        }
    }

    fn tuple_type(&mut self, tuple: &ast::TSTupleType) -> ExprId {
        let parts: Vec<ExprId> = tuple.element_types.iter().map(|part| self.tuple_part(part)).collect();

        let parts = self.builder.expressions(parts);
        self.builder.add(Expr::Tuple(parts))
    }

    fn tuple_part(&mut self, part: &TSTupleElement) -> ExprId {
        match part {
            TSTupleElement::TSOptionalType(it) => self.ty(&it.type_annotation),
            TSTupleElement::TSRestType(it) => {
                let collection = self.ty(&it.type_annotation);
                self.builder.add(Expr::Spread(collection))
            }
            _ => self.ty(part.to_ts_type()),
        }
    }

    fn function_type(&mut self, callable: Callable, span: ast::Span) -> ExprId {
        let id = self.builder.define_unnamed("", Kind::Function, self.span(span));
        self.function(id, callable, Expected::Nothing, Some(self.receiver))
    }

    /// The type that a predicate asserts.
    pub(super) fn predicate(&mut self, predicate: &ast::TSTypePredicate) -> Option<ExprId> {
        if let ast::TSTypePredicateName::Identifier(parameter) = &predicate.parameter_name {
            let name = self.builder.name(&parameter.name, Namespaces::VALUE);
            self.refer(&parameter.name, parameter.span, Role::Read, name);
        }
        self.annotation(predicate.type_annotation.as_deref())
    }

    fn conditional_type(&mut self, source: &ast::TSConditionalType) -> ExprId {
        let check = self.ty(&source.check_type);
        let (pattern, then, inferred) = self.keeping_scope(|this| {
            let scope = this.builder.enter(ScopeKind::Header, None);
            let outer = this.inferring.replace((scope, Vec::new()));
            let pattern = this.ty(&source.extends_type);
            let inferred = std::mem::replace(&mut this.inferring, outer).map(|(_, inferred)| inferred);
            (pattern, this.ty(&source.true_type), inferred.unwrap_or_default())
        });
        let otherwise = self.ty(&source.false_type);
        let parts = self.builder.expressions([check, pattern, then, otherwise].into_iter().chain(inferred));
        self.builder.add(Expr::Conditional(parts))
    }

    fn inferred_type(&mut self, parameter: &ast::TSTypeParameter) -> ExprId {
        let scope = self.inferring.as_ref().map_or(self.builder.scope, |(scope, _)| *scope);
        let name = &parameter.name;
        let id = self.define_in(scope, &name.name, Kind::TypeParameter, self.span(name.span).start);
        self.bound(id, parameter);
        let inferred = self.builder.add(Expr::Definition(id));
        if let Some((_, all)) = &mut self.inferring {
            all.push(inferred);
        }
        inferred
    }

    fn mapped_type(&mut self, source: &ast::TSMappedType) -> ExprId {
        let mut keys = self.ty(&source.constraint);
        let object = self.builder.define_unnamed("", Kind::Object, self.span(source.span));
        self.builder.enter(ScopeKind::Header, Some(object));
        let key = self.define(&source.key, Kind::TypeParameter);
        self.builder[key].bases = self.builder.expressions([keys]);
        if let Some(renaming) = &source.name_type {
            self.builder[key].value = Some(self.ty(renaming));
            // A condition only drops keys. Anything else makes new ones.
            if !matches!(renaming, TSType::TSConditionalType(_)) {
                keys = ExprId::UNKNOWN;
            }
        }
        let value = source.type_annotation.as_ref().map_or(ExprId::UNKNOWN, |value| self.ty(value));
        let mapped = self.builder.add(Expr::Mapped { key, keys, value });
        self.builder[object].declared = Some(mapped);
        let adds = matches!(
            source.optional,
            Some(ast::TSMappedTypeModifierOperator::True | ast::TSMappedTypeModifierOperator::Plus)
        );
        // A key that a condition may drop is as good as optional.
        self.builder[key].flags.set(Flags::OPTIONAL, adds || source.name_type.is_some());
        // What it has is only known member by member.
        self.builder[object].bases = self.builder.expressions([ExprId::UNKNOWN]);
        mapped
    }

    fn type_query(&mut self, query: &ast::TSTypeQuery) -> ExprId {
        let value = match &query.expr_name {
            ast::TSTypeQueryExprName::TSImportType(it) => self.import_type(it, Namespaces::VALUE),
            name => self.entity(name.to_ts_type_name(), Namespaces::VALUE, Role::Type),
        };
        let value = self.applied(value, query.type_arguments.as_deref());
        self.type_of(value)
    }

    fn import_type(&mut self, import: &ast::TSImportType, namespaces: Namespaces) -> ExprId {
        let module = self.imported_module(&import.source.value);
        let named =
            import.qualifier.as_ref().map_or(module, |it| self.import_qualifier(module, it, namespaces));
        self.applied(named, import.type_arguments.as_deref())
    }

    fn import_qualifier(
        &mut self,
        module: ExprId,
        qualifier: &ast::TSImportTypeQualifier,
        namespaces: Namespaces,
    ) -> ExprId {
        let (base, name) = match qualifier {
            ast::TSImportTypeQualifier::Identifier(name) => (module, &**name),
            ast::TSImportTypeQualifier::QualifiedName(it) => (
                deeper(|| self.import_qualifier(module, &it.left, qualifier_namespaces(namespaces))),
                &it.right,
            ),
        };
        let member = self.builder.member(base, &name.name, namespaces);
        self.refer(&name.name, name.span, Role::Type, member);
        member
    }

    /// Opens the scope of the type parameters of `owner`, if it has any.
    pub(super) fn type_parameters(&mut self, owner: DefId, list: Option<&ast::TSTypeParameterDeclaration>) {
        let Some(list) = list else { return };
        self.builder.enter(ScopeKind::Header, Some(owner));
        let ids: Vec<DefId> =
            list.params.iter().map(|it| self.define(&it.name, Kind::TypeParameter)).collect();
        for (&id, parameter) in ids.iter().zip(&list.params) {
            self.bound(id, parameter);
        }
        self.builder[owner].type_parameters = self.builder.definitions(ids);
    }

    fn bound(&mut self, id: DefId, parameter: &ast::TSTypeParameter) {
        let bound = parameter.constraint.as_ref().map(|bound| self.ty(bound));
        self.builder[id].bases = self.builder.expressions(bound);
        self.builder[id].declared = parameter.default.as_ref().map(|default| self.ty(default));
    }

    pub(super) fn type_alias(&mut self, alias: &ast::TSTypeAliasDeclaration, span: Span) {
        let id = self.define(&alias.id, Kind::TypeAlias);
        self.describe(id, span);
        self.builder[id].declared = Some(self.keeping_scope(|this| {
            this.type_parameters(id, alias.type_parameters.as_deref());
            this.ty(&alias.type_annotation)
        }));
    }

    pub(super) fn interface(&mut self, interface: &ast::TSInterfaceDeclaration, span: Span) -> DefId {
        let id = self.define(&interface.id, Kind::Interface);
        self.describe(id, span);
        self.sign(id, interface.body.span.start);
        let outer = self.builder.scope;
        self.type_parameters(id, interface.type_parameters.as_deref());
        let bases = interface.extends.iter();
        let bases: Vec<ExprId> = bases
            .map(|base| self.named_type(&base.type_name, base.type_arguments.as_deref(), Role::Inherit))
            .collect();
        self.builder[id].bases = self.builder.expressions(bases);
        let receiver = Receiver { value: ExprId::UNKNOWN, class: Some(id) };
        self.with_receiver(receiver, |this| this.signatures(id, &interface.body.body));
        self.builder.scope = outer;
        id
    }

    fn signatures(&mut self, owner: DefId, signatures: &[TSSignature]) {
        let members = self.builder.members(owner);
        for signature in signatures {
            let span = self.span(signature.span());
            match signature {
                TSSignature::TSIndexSignature(it) => self.index_signature(it, members),
                TSSignature::TSPropertySignature(it) => {
                    let id = self.define_member(members, &it.key, Kind::Field, span);
                    self.builder[id].flags.set(Flags::OPTIONAL, it.optional);
                    self.builder[id].declared =
                        match it.type_annotation.as_ref().map(|it| &it.type_annotation) {
                            Some(TSType::TSNeverKeyword(_)) if it.optional => Some(ExprId::NULL),
                            _ => self.annotation(it.type_annotation.as_deref()),
                        };
                }
                TSSignature::TSMethodSignature(it) => self.method_signature(it, members),
                TSSignature::TSCallSignatureDeclaration(it) => {
                    let (generics, this) = (it.type_parameters.as_deref(), it.this_param.as_deref());
                    let callable = Callable::signature(generics, this, &it.params, it.return_type.as_deref());
                    let id = self.unspelled_member(members, CALL_SIGNATURE, Kind::Method, span);
                    self.function(id, callable, Expected::Nothing, Some(self.receiver));
                }
                TSSignature::TSConstructSignatureDeclaration(it) => {
                    let generics = it.type_parameters.as_deref();
                    let callable = Callable::signature(generics, None, &it.params, it.return_type.as_deref());
                    let id = self.unspelled_member(members, CONSTRUCTOR, Kind::Method, span);
                    self.function(id, callable, Expected::Nothing, Some(self.receiver));
                }
            }
        }
    }

    fn method_signature(&mut self, method: &ast::TSMethodSignature, members: ScopeId) {
        let kind =
            if method.kind == ast::TSMethodSignatureKind::Method { Kind::Method } else { Kind::Property };
        let id = self.define_member(members, &method.key, kind, self.span(method.span));
        self.builder[id].flags |= Flags::ABSTRACT;
        self.builder[id].flags.set(Flags::OPTIONAL, method.optional);
        let (generics, this) = (method.type_parameters.as_deref(), method.this_param.as_deref());
        let callable = Callable::signature(generics, this, &method.params, method.return_type.as_deref());
        self.function(id, callable, Expected::Nothing, Some(self.receiver));
        if method.kind == ast::TSMethodSignatureKind::Set {
            self.setter(id);
        }
    }

    pub(super) fn index_signature(&mut self, signature: &ast::TSIndexSignature, members: ScopeId) {
        self.define_label(&signature.parameter.name, signature.parameter.span);
        let key = &signature.parameter.type_annotation.type_annotation;
        self.ty(key);
        let name = if matches!(key, TSType::TSNumberKeyword(_)) { ANY_POSITION } else { ANY_MEMBER };
        let id = self.unspelled_member(members, name, Kind::Field, self.span(signature.span));
        self.builder[id].declared = self.annotation(Some(&signature.type_annotation));
    }

    fn unspelled_member(&mut self, members: ScopeId, name: &str, kind: Kind, span: Span) -> DefId {
        let id = self.define_in(members, name, kind, span.start);
        self.builder[id].flags = Flags::UNSPELLED;
        self.builder[id].span = span;
        id
    }
}

/// Where to look for `a` in `a.b`, when `b` is looked for in `namespaces`.
fn qualifier_namespaces(namespaces: Namespaces) -> Namespaces {
    if namespaces == Namespaces::VALUE {
        namespaces
    } else {
        namespaces & Namespaces::VALUE | Namespaces::NAMESPACE
    }
}

/// The strings that a type, or a union of types, spells.
fn string_literals<'n, 'a>(source: &'n TSType<'a>) -> impl Iterator<Item = &'n ast::StringLiteral<'a>> {
    let arms = match source {
        TSType::TSUnionType(union) => &union.types[..],
        _ => std::slice::from_ref(source),
    };
    arms.iter().filter_map(|arm| match arm {
        TSType::TSLiteralType(it) if let TSLiteral::StringLiteral(string) = &it.literal => Some(&**string),
        _ => None,
    })
}
