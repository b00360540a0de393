//! Templates, what renders them, and the helpers that they see.
//!
//! A template passes lookups on to its [context](LinkKind::Context): the locals that `render` gives it, and the
//! instance variables of what renders it. Then come the helpers, which are offered as the context `helpers`.

use crowfly_facts::{
    Builder, DefId, Expr, ExprId, FileFacts, Flags, Kind, LinkKind, Namespaces, ScopeId, ScopeKind, Span,
};

use super::below;
use super::inflection::class_name;
use crate::sends::{ACCESSOR, MAIN, Send, Value, constant, instance, object};
use crate::spelled::{Spelled, lists, members};

pub(super) const HELPERS: &str = "helpers";
const VIEW: &str = "ActionView::Base";

pub(super) fn extend(path: &str, facts: FileFacts) -> FileFacts {
    let template = below(path, "app/views/")
        .map(|it| &it[..it.rfind('/').and_then(|at| Some(at + it[at..].find('.')?)).unwrap_or(it.len())]);
    let controller = below(path, "app/controllers/").and_then(|it| it.strip_suffix("_controller.rb"));
    let controller = controller.or_else(|| below(path, "app/mailers/")?.strip_suffix(".rb"));
    let is_helper = below(path, "app/helpers/").is_some();
    let calls = Send::all(&facts, |it| lists("render render_to_string helper helper_method", it));
    if template.or(controller).is_none() && !is_helper && calls.is_empty() {
        return facts;
    }
    let of_kind = |kind| facts.definitions().filter(move |(_, it)| it.kind == kind).map(|(id, _)| id);
    let helpers = Vec::from_iter(
        of_kind(Kind::Mixin).filter(|&it| is_helper && facts[facts[it].name].ends_with("Helper")),
    );
    let methods = of_kind(Kind::Class).filter(|_| controller.is_some()).flat_map(|it| members(&facts, it));
    let actions = Vec::from_iter(
        methods.copied().filter(|&it| facts[it].kind == Kind::Method && facts[it].flags.is_empty()),
    );
    let end = facts.references.last().map_or(1, |it| it.end());
    let mut out = facts.reopen();
    template.into_iter().for_each(|it| define_template(&mut out, it, end));
    helpers.into_iter().for_each(|it| offer_helper(&mut out, it));
    for action in actions {
        let (name, start) = (
            format!("{}/{}", controller.unwrap_or_default(), &out.facts()[out[action].name]),
            out[action].span.start,
        );
        refer_to_template(&mut out, &name, start);
    }
    let folder = controller.or_else(|| Some(template?.rsplit_once('/')?.0));
    for (class, call) in calls.iter().filter_map(|it| Some((it.class?, it))) {
        match call.name.as_str() {
            "helper" => offer_modules(&mut out, call),
            "helper_method" => offer_methods(&mut out, class, call),
            _ => _ = render(&mut out, class, call, folder, template.is_some() || is_helper),
        }
    }
    out.finish()
}

fn define_template(out: &mut Builder, name: &str, end: u32) {
    let id = out.define(name, Kind::Function, 0);
    // Its name may be built at run time.
    (out[id].span, out[id].flags, out[id].namespaces) =
        (Span::new(0, end), Flags::CALLED_IMPLICITLY, Namespaces::METHOD);
    let template = out.add(Expr::Definition(id));
    out.offer(LinkKind::Template, name, template);
    let (folder, file) = name.rsplit_once('/').unwrap_or(("", name));
    let owner = match folder {
        "layouts" | "" => "ApplicationController".to_owned(),
        _ if folder.ends_with("mailer") => class_name(folder),
        _ => class_name(folder) + "Controller",
    };
    let (owner, (own, scope)) = (instance(out, &owner), object(out));
    out.glob_of(scope, owner, Namespaces::FIELD);
    let (members, context, helpers) =
        (out.members(MAIN), out.link(LinkKind::Context, name), out.link(LinkKind::Context, HELPERS));
    out.glob(members, context);
    out.glob_of(members, helpers, ACCESSOR);
    // A partial gets its variables from its folder's controller only if nothing is seen to render it.
    if file.starts_with('_') {
        out.glob(members, own)
    } else {
        out.offer(LinkKind::Context, name, own)
    }
    let view = constant(out, ScopeId::ROOT, VIEW);
    out[MAIN].bases = out.expressions([view]);
}

fn offer_helper(out: &mut Builder, module: DefId) {
    let (members, this) = (out.members(module), out.add(Expr::This(module)));
    out.offer(LinkKind::Context, HELPERS, this);
    for source in [out.link(LinkKind::Context, HELPERS), instance(out, VIEW)] {
        out.glob_of(members, source, ACCESSOR);
    }
}

/// `helper Menu::Helper`.
fn offer_modules(out: &mut Builder, call: &Send) {
    let Expr::Call { arguments, .. } = out.facts()[call.call] else { return };
    for module in Vec::from_iter(out.facts()[arguments].iter().map(|it| it.value)) {
        if matches!(out.facts()[module], Expr::Name { .. } | Expr::Member { .. }) {
            let methods = out.add(Expr::Instance(module));
            out.offer(LinkKind::Context, HELPERS, methods);
        }
    }
}

/// `helper_method :current_user`.
fn offer_methods(out: &mut Builder, class: DefId, call: &Send) {
    let (controller, (methods, scope)) = (out.add(Expr::This(class)), object(out));
    for name in call.names() {
        let id = out.define_in(scope, &name.text, Kind::Alias, name.offset);
        (out[id].flags, out[id].namespaces) = (Flags::UNSPELLED, Namespaces::METHOD);
        out[id].value = Some(out.member(controller, &name.text, Namespaces::METHOD));
    }
    out.offer(LinkKind::Context, HELPERS, methods);
}

fn refer_to_template(out: &mut Builder, name: &str, offset: u32) {
    let template = out.link(LinkKind::Template, name);
    let call = out.call(template, &[]);
    out.refer_implicitly(name, Span::new(offset, offset + 1), template, Some(call));
}

/// In a view, a name that is given by position is a partial's, and the keywords after it are its locals.
fn render(
    out: &mut Builder,
    class: DefId,
    call: &Send,
    folder: Option<&str>,
    is_in_view: bool,
) -> Option<()> {
    let partial = call.spelled("partial").or(call.first().or(call.spelled("layout")).filter(|_| is_in_view));
    let given = partial.or(call.first()).or(call.spelled("action")).or(call.spelled("template"))?;
    let (folder, file) =
        given.text.trim_start_matches('/').rsplit_once('/').or(folder.map(|it| (it, given.text.as_str())))?;
    let file = file.split('.').next()?;
    let name = format!("{folder}/{}{file}", if partial.is_some() { "_" } else { "" });
    refer_to_template(out, &name, given.offset.saturating_sub(1));
    out.enter(ScopeKind::Block, None);
    let (renderer, (context, scope)) = (out.add(Expr::This(class)), object(out));
    out.scope = ScopeId::ROOT;
    out.glob_of(scope, renderer, Namespaces::FIELD);
    out.offer(LinkKind::Context, &name, context);
    let keywords = if is_in_view && call.first().is_some() { &call.arguments[1..] } else { &[] };
    let locals = keywords.iter().chain(
        keywords
            .iter()
            .chain(call.option("locals"))
            .filter(|it| it.key.as_ref().is_none_or(|it| it.text == "locals"))
            .flat_map(|it| &it.entries),
    );
    for Value { key, expression, .. } in locals {
        key.iter().for_each(|it| define_local(out, scope, it, *expression));
    }
    let item = call.option("collection").map(|it| out.call_member(it.expression, "first", &[]));
    if let Some(value) = item.or(call.option("object").map(|it| it.expression)) {
        let own =
            Spelled { text: file.to_owned(), offset: given.offset + (given.text.len() - file.len()) as u32 };
        define_local(out, scope, call.spelled("as").unwrap_or(&own), value);
    }
    Some(())
}

fn define_local(out: &mut Builder, scope: ScopeId, name: &Spelled, value: ExprId) {
    let id = out.define_in(scope, &name.text, Kind::Variable, name.offset);
    (out[id].namespaces, out[id].value) = (Namespaces::METHOD, Some(value));
}
