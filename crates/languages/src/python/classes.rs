//! Classes and type parameter lists.

use crowfly_facts::{DefId, Expr, ExprId, Flags, FlowState, Kind, Role, ScopeId, ScopeKind};
use ruff_python_ast as ast;

use super::lowering::{ClassBody, Frame, Lowering, last_name, parts, span};

impl Lowering<'_> {
    pub(super) fn class(&mut self, class: &ast::StmtClassDef) {
        let decorators = self.decorators(&class.decorator_list);
        let has_base = |test: fn(&str) -> bool| class.bases().iter().any(|base| test(last_name(base)));
        let is_enum = has_base(|name| {
            name.ends_with("Enum") || matches!(name, "Flag" | "IntFlag" | "TextChoices" | "IntegerChoices")
        });
        let is_tuple = has_base(|name| name == "NamedTuple");
        let is_decorated = |it: &ast::Decorator| {
            matches!(last_name(&it.expression), "dataclass" | "define" | "frozen" | "mutable" | "s" | "attrs")
        };
        let is_record =
            is_tuple || has_base(|name| name == "TypedDict") || class.decorator_list.iter().any(is_decorated);
        let kind = match () {
            () if is_enum => Kind::Enum,
            () if has_base(|name| name == "Protocol") => Kind::Interface,
            () => Kind::Class,
        };
        let id = self.builder.define_in(self.frame.scope, &class.name, kind, span(&class.name).start);
        self.builder.decorate(id, &decorators);
        let header = class.arguments.as_deref().map(span).or(class.type_params.as_deref().map(span));
        self.describe(id, span(class), &class.name, header.unwrap_or(span(&class.name)).end, &class.body);

        let outer = self.builder.scope;
        let header = self.header(id, class.type_params.as_deref());
        self.builder.scope = if class.type_params.is_some() { header } else { outer };
        let mut bases = self.bases(class);
        for keyword in class.keywords() {
            let value = self.value(&keyword.value);
            // A class is an instance of its metaclass.
            if keyword.arg.as_deref() == Some("metaclass") {
                self.builder[id].flags |= Flags::HAS_METACLASS;
                self.builder[id].value = Some(self.instance_of(value));
            }
        }

        self.builder.scope = header;
        self.builder.scope = self.builder.members(id);
        let body = ClassBody { id, is_enum, fields: Vec::new() };
        let frame = Frame {
            closure: header,
            class: Some(body),
            receiver: self.frame.receiver,
            ..Frame::new(self.builder.scope)
        };
        let (outer_frame, outer_flow) =
            (std::mem::replace(&mut self.frame, frame), self.builder.set_flow_state(FlowState::default()));
        self.block(&class.body);
        let fields =
            std::mem::replace(&mut self.frame, outer_frame).class.map(|body| body.fields).unwrap_or_default();
        self.builder.set_flow_state(outer_flow);
        self.builder.scope = outer;

        if is_tuple {
            let types: Vec<ExprId> =
                fields.iter().map(|&it| self.builder[it].declared.unwrap_or(ExprId::UNKNOWN)).collect();
            let types = self.builder.expressions(types);
            bases.push(self.builder.add(Expr::Tuple(types)));
        }
        self.builder[id].bases = self.builder.expressions(bases);
        if is_record {
            self.builder[id].flags |= Flags::RECORD;
            self.builder[id].parameters = self.builder.definitions(fields);
        }
        // `class Meta(Base.Meta)` and `class Model(Model)` mean the older name in their bases.
        let is_own_base =
            class.bases().iter().any(|base| base.as_name_expr().is_some_and(|it| it.id == class.name.id));
        if self.frame.class.is_some() || is_own_base {
            self.builder.visible_from_here(id);
            self.builder[id].flags.set(Flags::SHADOWS, is_own_base);
        }
    }

    fn bases(&mut self, class: &ast::StmtClassDef) -> Vec<ExprId> {
        let mut bases = Vec::new();
        for base in class.bases() {
            let (head, arguments) = match base {
                ast::Expr::Subscript(generic) => (&*generic.value, parts(&generic.slice)),
                _ => (base, &[][..]),
            };
            let head_id = self.used_as(head, Role::Inherit, None);
            let arguments: Vec<ExprId> = arguments.iter().map(|argument| self.annotation(argument)).collect();
            match last_name(head) {
                // These add no members. They list the class's type variables, in the order that counts.
                "Generic" | "Protocol" => {
                    let object = self.builder.builtin("object");
                    bases.insert(0, self.builder.apply(object, &arguments));
                }
                "ABC" => {}
                _ if arguments.is_empty() => bases.push(head_id),
                _ => bases.push(self.builder.apply(head_id, &arguments)),
            }
        }
        bases
    }

    /// Opens the scope of a definition's type parameters, and defines them.
    pub(super) fn header(&mut self, owner: DefId, parameters: Option<&ast::TypeParams>) -> ScopeId {
        self.builder.scope = self.frame.closure;
        let header = self.builder.enter(ScopeKind::Header, Some(owner));
        let mut ids = Vec::new();
        for parameter in parameters.into_iter().flat_map(|it| it.iter()) {
            let id = self.builder.define(parameter.name(), Kind::TypeParameter, span(parameter.name()).start);
            let bound =
                parameter.as_type_var().and_then(|it| it.bound.as_deref()).map(|bound| self.classes(bound));
            self.builder[id].bases = self.builder.expressions(bound);
            self.builder[id].declared = parameter.default().map(|default| self.annotation(default));
            ids.push(id);
        }
        self.builder[owner].type_parameters = self.builder.definitions(ids);
        header
    }
}
