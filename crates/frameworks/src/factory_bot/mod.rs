//! factory_bot: `create(:order)` gives what the factory of that name makes, and its keywords are attributes.

use crowfly_facts::{Builder, Expr, ExprId, FileFacts, LinkKind, Namespaces, ScopeId, Span};

use crate::Framework;
use crate::rails::inflection::class_name;
use crate::sends::{Send, constant, is_test};
use crate::spelled::{lists, word};

pub(crate) const FRAMEWORK: Framework = Framework { languages: &["ruby"], extend, ..Framework::EMPTY };

fn extend(path: &str, facts: FileFacts) -> FileFacts {
    let mut calls =
        Send::all(&facts, |it| lists("factory create build build_stubbed create_list build_list", it));
    calls.retain(|it| {
        it.first().is_some()
            && (it.class.is_some() && is_test(path) || word(&facts, it.receiver) == "FactoryBot")
    });
    if calls.is_empty() {
        return facts;
    }
    let selves = facts.expressions().filter_map(|(id, it)| match *it {
        Expr::BlockThis { expected, .. } if let Expr::ArgumentType { call, .. } = facts[expected] => {
            Some((call, id))
        }
        _ => None,
    });
    let selves = rustc_hash::FxHashMap::from_iter(selves);
    let (mut out, mut around) = (facts.reopen(), Vec::<(Span, ExprId)>::new());
    for (call, name) in calls.iter().filter_map(|it| Some((it, it.first()?))) {
        if call.name != "factory" {
            make(&mut out, call, &name.text);
            continue;
        }
        around.retain(|it| it.0.contains(call.span.start));
        let class = made_by(&mut out, call, &name.text, around.last().map(|it| it.1));
        around.extend(call.block.map(|it| (it, class)));
        out.offer(LinkKind::Model, &key(&name.text), class);
        // What a factory's block calls are the attributes of its class.
        selves.get(&call.call).into_iter().for_each(|&this| _ = out.fill(this, Expr::Instance(class)));
    }
    out.finish()
}

fn key(factory: &str) -> String {
    format!("factory {factory}")
}

fn made_by(out: &mut Builder, call: &Send, name: &str, around: Option<ExprId>) -> ExprId {
    match (call.option("class"), call.text("class"), call.text("parent")) {
        (_, Some(class), _) => constant(out, ScopeId::ROOT, &class_name(&class.replace("::", "/"))),
        (Some(class), ..) => class.expression,
        (.., Some(parent)) => out.link(LinkKind::Model, &key(parent)),
        _ => around.unwrap_or_else(|| constant(out, ScopeId::ROOT, &class_name(name))),
    }
}

fn make(out: &mut Builder, call: &Send, factory: &str) {
    let class = out.link(LinkKind::Model, &key(factory));
    let maker =
        out.member(class, if call.name.ends_with("_list") { "where" } else { "new" }, Namespaces::METHOD);
    call.fall_back_on(out, maker);
}
