//! The props and events that a Vue component declares, and the names that use them.
//!
//! `defineProps` and `defineEmits` each give the component an unspelled member, whose own members are
//! the props or the events. An attribute is looked up there. If that finds nothing it may still mean any
//! namesake, as a component passes on what it does not declare.

use std::ops::Range;

use crowfly_facts::{DefId, Expr, ExprId, Flags, Form, Kind, Namespaces, Role, Span};
use oxc_ast::ast::{self, Expression};

use super::camel_case;
use super::markup::{Channel, Passed};
use crate::kit::Expected;
use crate::typescript::lowering::Lowering;
use crate::words;

const PROPS: &str = "[props]";
const EVENTS: &str = "[events]";
/// Starts the name of the event by which `v-model` sets a prop.
pub(super) const UPDATE: &str = "update:";
/// The prop of a `v-model` that names none.
const MODEL: &str = "modelValue";

/// What the Vue component that is being lowered has declared so far.
#[derive(Clone, Copy)]
pub(in crate::typescript) struct Contract {
    component: DefId,
    /// A value that has the props as members.
    props: ExprId,
    /// Whether those members have the types of the props, and not of their options.
    is_typed: bool,
    /// The call of `defineProps`, if it has no type.
    pub(super) untyped_props: Option<Span>,
    events: ExprId,
    /// The function that `defineEmits` gives.
    emit: Option<ExprId>,
}

impl Contract {
    pub(super) fn of(component: DefId) -> Self {
        Self {
            component,
            props: ExprId::UNKNOWN,
            is_typed: false,
            untyped_props: None,
            events: ExprId::UNKNOWN,
            emit: None,
        }
    }

    /// The value whose members the template sees as bare names.
    pub(super) fn typed_props(self) -> Option<ExprId> {
        self.is_typed.then_some(self.props)
    }
}

impl Lowering<'_> {
    /// Lowers a call of one of the compiler's macros, if it is one.
    pub(in crate::typescript) fn compiler_macro(&mut self, call: &ast::CallExpression) -> Option<ExprId> {
        let (mut contract, name) = (self.contract?, call.callee.get_identifier_reference()?.name.as_str());
        let typed = call.type_arguments.as_ref().and_then(|it| it.params.first());
        if name == "defineProps" && typed.is_none() {
            contract.untyped_props = Some(self.span(call.span));
            self.contract = Some(contract);
        }
        let arguments: Vec<&Expression> =
            call.arguments.iter().map(|it| it.as_expression()).collect::<Option<_>>()?;
        let declared = match (name, typed, &arguments[..]) {
            ("withDefaults", None, [props, defaults]) => {
                self.used(&call.callee, Role::Call.into());
                let props = self.value(props);
                self.expression(defaults, Expected::Value(props));
                return Some(props);
            }
            ("defineProps" | "defineEmits", Some(typed), []) => {
                let typed = self.ty(typed);
                self.instance(typed)
            }
            ("defineProps" | "defineEmits", None, [options @ Expression::ObjectExpression(_)]) => {
                self.value(options)
            }
            _ => return None,
        };
        self.used(&call.callee, Role::Call.into());
        let (member, result) = if name == "defineProps" {
            (contract.props, contract.is_typed) = (declared, typed.is_some());
            (PROPS, contract.typed_props().unwrap_or(ExprId::UNKNOWN))
        } else {
            contract.events = declared;
            (EVENTS, *contract.emit.insert(self.builder.reserve()))
        };
        let members = self.members(contract.component);
        let id = self.builder.define_in(members, member, Kind::Field, call.span.start);
        (self.builder[id].flags, self.builder[id].value) = (Flags::UNSPELLED | Flags::STATIC, Some(declared));
        self.contract = Some(contract);
        Some(result)
    }

    /// Notes the event in `emit("saved")`.
    pub(in crate::typescript) fn note_emitted(&mut self, call: &ast::CallExpression) {
        let Some(Contract { emit: emit @ Some(_), events, .. }) = self.contract else { return };
        let (Some(callee), Some(ast::Argument::StringLiteral(event))) =
            (call.callee.get_identifier_reference(), call.arguments.first())
        else {
            return;
        };
        if self.binding(&callee.name).map_or(callee.name == "$emit", |id| self.builder[id].value == emit) {
            self.refer_to_declared(events, self.span(event.span.shrink(1)).range(), Role::Read);
        }
    }

    /// Notes the prop in each `"update:total"` within some code.
    pub(super) fn note_updates(&mut self, code: Range<usize>) {
        let (Some(Contract { props, .. }), text) = (self.contract, self.text) else { return };
        for (at, _) in text[code.clone()].match_indices(UPDATE) {
            let (before, rest) = (&text[..code.start + at], &text[code.start + at + UPDATE.len()..code.end]);
            let length = rest.find(|it| !is_name_part(it)).unwrap_or(rest.len());
            if before.ends_with(['"', '\'']) && rest[length..].starts_with(['"', '\'']) {
                let start = code.end - rest.len();
                self.refer_to_declared(props, start..start + length, Role::Read);
            }
        }
    }

    fn refer_to_declared(&mut self, declared: ExprId, token: Range<usize>, role: Role) {
        let written = &self.text[token.clone()];
        if declared != ExprId::UNKNOWN && is_name(written) {
            let entry = self.entry(declared, &camel_case(written));
            self.builder.refer_if_found(written, token.start as u32, role, entry);
            self.note_kebab_case(written, token.start);
        }
    }

    /// Lowers an attribute's name, which is given to the value `component`.
    pub(super) fn pass(&mut self, component: ExprId, Passed { name, channel, .. }: &Passed) {
        let holder = if *channel == Channel::Event { EVENTS } else { PROPS };
        let declared = self.builder.member(component, holder, Namespaces::VALUE);
        let written = &self.text[name.clone()];
        if *channel == Channel::Model {
            let entry = self.entry(declared, MODEL);
            self.builder.refer_implicitly(MODEL, Span::from(name.clone()), entry, None);
        } else if is_name(written) {
            let name_in_script = camel_case(written);
            let (base, key) = (ExprId::UNKNOWN, self.builder.intern(&name_in_script));
            // An event is always a key, but a prop may be a variable, as in Svelte.
            let anything = self.builder.add(match channel {
                Channel::Event => Expr::Key { expected: base, name: key },
                _ => Expr::Member { base, name: key, namespaces: Namespaces::VALUE },
            });
            let entry = self.entry(declared, &name_in_script);
            let either = self.builder.first_known([entry, anything]);
            self.builder.refer(written, name.start as u32, Role::Write, either, None);
            self.note_kebab_case(written, name.start);
        }
    }

    fn entry(&mut self, base: ExprId, name: &str) -> ExprId {
        let name = self.builder.intern(name);
        self.builder.add(Expr::Entry { base, name, otherwise: ExprId::UNKNOWN })
    }

    pub(super) fn note_kebab_case(&mut self, token: &str, offset: usize) {
        if token.contains('-') {
            self.builder.spell(Span::from(offset..offset + token.len()), Form::KebabCase);
        }
    }
}

fn is_name_part(letter: char) -> bool {
    words::is_letter(letter) || letter == '-'
}

pub(super) fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(is_name_part)
}
