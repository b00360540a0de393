//! The calls that render a template.

use crowfly_facts::{CallSite, DefId, FileFacts, Shape, Written};

use super::{Context, Rendering, wrappers};
use crate::spelled::{self, callee, word};

/// The endings by which a string may be the name of a template.
const ENDINGS: [&str; 6] = [".html", ".txt", ".json", ".jinja", ".jinja2", ".j2"];

/// The arguments of a call that renders.
struct Arguments<'f> {
    template: &'f Written,
    /// A dict of variables.
    context: Option<&'f Written>,
    /// Variables as keywords.
    keywords: &'f [Written],
}

/// What is rendered, and the *renderers*: functions that render the template and the variables that they are given.
pub(super) fn read(facts: &FileFacts) -> (Vec<Rendering>, Vec<DefId>) {
    let (mut renderings, mut renderers) = (Vec::new(), Vec::new());
    let has_contexts = wrappers::CONTEXT_NAMES.iter().any(|it| facts.has_name(it));
    for call in facts.calls().iter().filter(|it| !facts[it.arguments].is_empty()) {
        let (arguments, taker) = match of_library(facts, call) {
            Some(arguments) => (arguments, None),
            None if let Some(arguments) = of_any(facts, call) => (arguments, Some(callee(facts, call))),
            None if has_contexts => {
                renderings.extend(wrappers::passed(facts, call));
                continue;
            }
            None => continue,
        };
        let Some(template) = spelled::quoted(facts, arguments.template) else {
            renderers.extend(renderer(facts, &arguments));
            renderings.extend(
                arguments.context.iter().flat_map(|it| wrappers::expanded(facts, arguments.template, it)),
            );
            continue;
        };
        let mut context = Context::given(facts, arguments.context);
        context.add(Context::of_keywords(facts, arguments.keywords));
        renderings.push(Rendering { taker, ..Rendering::of(template, context) });
    }
    renderers.extend(renderings.iter().filter_map(|it| it.context.passed_to));
    (renderings, renderers)
}

fn of_library<'f>(facts: &'f FileFacts, call: &CallSite) -> Option<Arguments<'f>> {
    let (function, arguments) = (callee(facts, call), &facts[call.arguments]);
    let is_from = |package| spelled::is_from(facts, function, package);
    let is_django = |name| spelled::original_word(facts, function) == name && is_from("django");
    let at = |position, keyword| spelled::argument(facts, call, position, keyword);
    let (template, context, keywords) = match word(facts, function) {
        "render" if is_django("render") => (at(1, "template_name")?, at(2, "context"), &[][..]),
        "render" | "render_to_string" if is_django("render_to_string") => {
            (at(0, "template_name")?, at(1, "context"), &[][..])
        }
        "render_template" | "stream_template" if is_from("flask") || is_from("quart") => {
            (&arguments[0], None, &arguments[1..])
        }
        // Starlette's takes the request first, or else within the context.
        "TemplateResponse" | "SimpleTemplateResponse" => {
            let position = usize::from(facts.string(&arguments[0]).is_none());
            (at(position, "name").or_else(|| at(position, "template"))?, at(position + 1, "context"), &[][..])
        }
        "render" => {
            let template = spelled::receiver(facts, call)?;
            let loader = match spelled::bindings(facts, template) {
                &[variable] => spelled::initial_call(facts, variable)?,
                _ => facts.call(template)?,
            };
            let name = facts[loader.arguments]
                .first()
                .filter(|_| word(facts, callee(facts, loader)) == "get_template")?;
            let context = at(0, "context");
            (name, context, if context.is_some() { &[][..] } else { arguments })
        }
        _ => return None,
    };
    Some(Arguments { template, context, keywords })
}

/// Any call that is given what looks like the name of a template, and more after it.
fn of_any<'f>(facts: &'f FileFacts, call: &CallSite) -> Option<Arguments<'f>> {
    let arguments = &facts[call.arguments];
    let is_name =
        |it: &Written| facts.string(it).is_some_and(|it| ENDINGS.iter().any(|ending| it.ends_with(ending)));
    let position = arguments[..arguments.len() - 1].iter().take(2).position(is_name)?;
    let (template, rest) = (&arguments[position], &arguments[position + 1..]);
    match rest {
        [first, ..] if facts.string(first).is_some() && first.key.is_none() => None,
        [first, ..] if first.key.is_none() && first.shape != Shape::Spread => {
            Some(Arguments { template, context: Some(first), keywords: &[] })
        }
        _ => Some(Arguments { template, context: None, keywords: rest }),
    }
}

/// The function whose parameters the template and the variables both are.
fn renderer(facts: &FileFacts, arguments: &Arguments<'_>) -> Option<DefId> {
    let function_of = |value: &Written| Some(wrappers::parameter(facts, value)?.0);
    let function = function_of(arguments.template)?;
    arguments
        .context
        .into_iter()
        .chain(arguments.keywords)
        .any(|it| function_of(it) == Some(function))
        .then_some(function)
}
