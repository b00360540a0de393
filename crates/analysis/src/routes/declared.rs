//! Reading the routes and mounts that one file declares.

use std::ops::Range;

use crowfly_facts::{Reference, Role};
use crowfly_resolve::{FileId, Symbol};

use super::frameworks::{Framework, Handler, METHODS};
use super::{Mount, Route, join};
use crate::brackets::{bracketed, first_string};
use crate::{Analysis, Site};

/// Groups within groups are followed this far.
const DEEPEST_GROUP: usize = 8;

/// One file, read as one framework.
pub(super) struct Reader<'i, 'a> {
    pub(super) analysis: &'i Analysis<'a>,
    pub(super) framework: &'static Framework,
    pub(super) file: FileId,
}

/// The arguments after a name.
#[derive(Default)]
struct Call<'t> {
    /// Each with its keyword, which may be empty, and the text and bytes of its value.
    arguments: Vec<(&'t str, &'t str, Range<usize>)>,
    end: usize,
}

impl<'t> Call<'t> {
    fn strings(&self, keywords: &[&str]) -> impl Iterator<Item = &'t str> {
        let given = self.arguments.iter().filter(|(keyword, ..)| keywords.contains(keyword));
        let literal = given.filter(|(_, text, _)| {
            text.trim_start_matches(['r', 'f', '@', '{', ' ']).starts_with(['"', '\'', '`'])
        });
        literal.filter_map(|(_, text, _)| first_string(text))
    }

    fn path(&self) -> Option<&'t str> {
        let path = self.strings(&["", "path", "value", "rule"]).find(|it| !METHODS.contains(it))?;
        Some(path.split_once(' ').filter(|(method, _)| METHODS.contains(method)).map_or(path, |it| it.1))
    }

    fn prefix(&self) -> Option<&'t str> {
        self.strings(&["prefix", "url_prefix"]).next()
    }

    fn last(&self) -> Option<Range<usize>> {
        let positional = |keyword| matches!(keyword, "" | "view" | "view_func");
        self.arguments.iter().rfind(|(keyword, ..)| positional(keyword)).map(|it| it.2.clone())
    }
}

impl<'i, 'a> Reader<'i, 'a> {
    pub(super) fn routes(&self) -> Vec<Route> {
        let mut routes = Vec::new();
        for (name, method) in self.framework.names() {
            for reference in self.named(&name) {
                match self.framework.handler {
                    Handler::Annotated => routes.extend(self.annotated(reference, method)),
                    _ => routes.extend(self.called(reference, method).unwrap_or_default()),
                }
            }
        }
        routes.sort_by_key(|route| route.site);
        // `[HttpGet] [Route("x")]` is one route: one of the two has the method, and both get the path.
        let specific: Vec<_> = routes
            .iter()
            .filter(|it| !it.methods.is_empty())
            .map(|it| (it.handler, it.path.clone()))
            .collect();
        routes.retain(|it| {
            !it.methods.is_empty()
                || it.handler.is_none()
                || !specific.contains(&(it.handler, it.path.clone()))
        });
        routes
    }

    pub(super) fn mounts(&self) -> Vec<Mount> {
        let mount = |reference: &Reference| {
            let call = self.call(reference)?;
            let (prefix, mounted) = match call.prefix() {
                Some(prefix) => (prefix, call.arguments.first()?.2.clone()),
                None => (call.path().filter(|_| call.arguments.len() > 1)?, call.last()?),
            };
            let module = first_string(self.text(mounted.clone())).map(|it| it.replace('.', "/"));
            let router = self.within(mounted).iter().find_map(|it| self.target(it));
            Some(Mount { prefix: prefix.to_owned(), module, router, holder: self.route(reference) })
        };
        self.framework.mounts.iter().flat_map(|name| self.named(name)).filter_map(mount).collect()
    }

    fn annotated(&self, reference: &Reference, method: Option<&'static str>) -> Option<Route> {
        let view = self.analysis.view;
        let handler = view
            .enclosing(Site { file: self.file, offset: reference.offset })
            .filter(|&it| view.is_callable(it))?;
        if reference.offset > view.definition(handler).offset {
            return None;
        }
        let call = self.call(reference).unwrap_or_default();
        let path = match call.path() {
            Some(path) if path.is_empty() || path.starts_with('/') => path,
            _ if self.framework.is_rooted => return None,
            path => path.or_else(|| self.annotation(handler)).unwrap_or_default(),
        };
        let mut route = self.route(reference);
        let class = self.analysis.resolver.owner(handler).filter(|it| it.file == self.file);
        if let Some((class, prefix)) = class.and_then(|class| Some((class, self.annotation(class)?))) {
            let name = view.name(class).trim_end_matches("Controller").to_lowercase();
            route.path = prefix.replace("[controller]", &name).replace("[action]", view.name(handler));
        }
        route.path = join(&route.path, path);
        let implied = self
            .framework
            .implied
            .filter(|_| call.arguments.iter().all(|(keyword, ..)| *keyword != "methods"));
        Some(Route { methods: methods(method.or(implied), &call), handler: Some(handler), ..route })
    }

    fn called(&self, reference: &Reference, method: Option<&'static str>) -> Option<Vec<Route>> {
        let call = self.call(reference)?;
        let path =
            call.path().filter(|it| !self.framework.is_rooted || it.is_empty() || it.starts_with('/'))?;
        let mut route = self.route(reference);
        route.path = join(&route.path, path);
        if call.arguments.len() > 1 {
            return Some(self.handled(Route { methods: methods(method, &call), ..route }, call.last()?));
        }
        // `route("/x").get(show).post(update)`
        let (mut routes, mut end) = (Vec::new(), call.end);
        while let Some(next) = self.within(end..end + 200).first().filter(|_| method.is_none())
            && self.text(end..next.offset as usize).trim() == "."
            && let Some(method) = self.method_named(next)
        {
            let call = self.call(next)?;
            let site = Site { file: self.file, offset: next.offset };
            routes.extend(self.handled(Route { methods: vec![method], site, ..route.clone() }, call.last()?));
            end = call.end;
        }
        Some(routes)
    }

    /// The route with the handlers that an argument names or is.
    fn handled(&self, route: Route, argument: Range<usize>) -> Vec<Route> {
        let (view, facts) = (self.analysis.view, self.analysis.view.facts(self.file));
        let is_inside = |offset: u32| argument.contains(&(offset as usize));
        let inline: Vec<_> =
            facts.definitions().filter(|(_, it)| it.kind.is_function() && is_inside(it.span.start)).collect();
        let (mut routes, mut methods) = (Vec::new(), route.methods.clone());
        let references = self.within(argument.clone()).iter();
        for reference in
            references.filter(|it| !inline.iter().any(|(_, inline)| inline.span.contains(it.offset)))
        {
            match self.method_named(reference) {
                Some(method)
                    if self.framework.handler == Handler::ByMethod && reference.role == Role::Call =>
                {
                    methods = vec![method]
                }
                _ if matches!(&facts[reference.name], "as_view" | "include") => {}
                _ => {
                    let handler = self
                        .target(reference)
                        .filter(|&it| view.is_callable(it) || view.definition(it).kind.is_class());
                    routes.extend(handler.map(|_| Route {
                        methods: methods.clone(),
                        handler,
                        ..route.clone()
                    }));
                }
            }
        }
        if self.framework.handler != Handler::ByMethod {
            routes.drain(..if inline.is_empty() { routes.len().saturating_sub(1) } else { routes.len() });
        }
        if routes.is_empty() && !inline.is_empty() {
            routes.push(Route { methods, ..route });
        }
        routes
    }

    /// A route at this token that has only the prefix of its router.
    fn route(&self, reference: &Reference) -> Route {
        let site = Site { file: self.file, offset: reference.offset };
        let router = self.receiver(reference);
        let (mut path, mut next) = (String::new(), router);
        for _ in 0..DEEPEST_GROUP {
            let Some((prefix, outer)) =
                next.and_then(|router| Reader { file: router.file, ..*self }.group(router))
            else {
                break;
            };
            (path, next) = (join(prefix, &path), outer);
        }
        Route { methods: Vec::new(), path, site, handler: None, router }
    }

    /// The prefix in `router = outer.Group("/v1")`, and the outer router.
    fn group(&self, router: Symbol) -> Option<(&'i str, Option<Symbol>)> {
        let (view, offset) = (self.analysis.view, self.analysis.view.definition(router).offset);
        let line = view.source(self.file).line_range(view.source(self.file).line(offset));
        let maker = self.within(offset as usize..line.end).iter().find(|it| self.is_group(it))?;
        let call = self.call(maker)?;
        // A blueprint's first string is its name.
        let prefix =
            call.prefix().or(call.path().filter(|it| it.starts_with('/') || call.arguments.len() == 1));
        Some((prefix?, self.receiver(maker).filter(|&outer| outer != router)))
    }

    /// The path that an annotation gives to all routes of a class or method.
    fn annotation(&self, symbol: Symbol) -> Option<&'i str> {
        let definition = self.analysis.view.definition(symbol);
        let head = self.within(definition.span.start as usize..definition.offset as usize);
        head.iter().filter(|it| self.is_group(it)).find_map(|it| self.call(it)?.path())
    }

    fn is_group(&self, reference: &Reference) -> bool {
        self.framework.groups.contains(&&self.analysis.view.facts(self.file)[reference.name])
    }

    fn method_named(&self, reference: &Reference) -> Option<&'static str> {
        let name = &self.analysis.view.facts(self.file)[reference.name];
        METHODS.into_iter().find(|method| method.eq_ignore_ascii_case(name))
    }

    /// What the name before the dot stands for.
    fn receiver(&self, reference: &Reference) -> Option<Symbol> {
        let (facts, start) = (self.analysis.view.facts(self.file), reference.offset as usize);
        let before = self.within(0..start).last()?;
        (self.text(before.offset as usize + facts[before.name].len()..start).trim() == ".")
            .then(|| self.target(before))?
    }

    fn target(&self, reference: &Reference) -> Option<Symbol> {
        self.analysis.sole_target(self.file, reference).map(|it| it.symbol)
    }

    fn call(&self, reference: &Reference) -> Option<Call<'i>> {
        let view = self.analysis.view;
        let start = reference.offset as usize + view.facts(self.file)[reference.name].len();
        let brackets = bracketed(view, self.file, start).filter(|_| self.text(start..start + 1) == "(")?;
        let argument = |range: Range<usize>| {
            let text = self.text(range.clone());
            let value = text.trim_start_matches(|it: char| it.is_alphanumeric() || it == '_');
            match value
                .trim_start()
                .strip_prefix(['=', ':'])
                .filter(|rest| !rest.starts_with(['=', '>', ':']))
            {
                Some(rest) => {
                    (&text[..text.len() - value.len()], rest.trim_start(), range.end - rest.len()..range.end)
                }
                None => ("", text, range),
            }
        };
        Some(Call { arguments: brackets.parts.into_iter().map(argument).collect(), end: brackets.end })
    }

    fn named(&self, name: &str) -> impl Iterator<Item = &'a Reference> + use<'a> {
        let facts = self.analysis.view.facts(self.file);
        facts
            .find_name(name)
            .into_iter()
            .flat_map(move |name| facts.references.iter().filter(move |it| it.name == name))
    }

    fn within(&self, range: Range<usize>) -> &'a [Reference] {
        self.analysis.view.references_in(self.file, range)
    }

    fn text(&self, range: Range<usize>) -> &'i str {
        self.analysis.view.source(self.file).slice(range)
    }
}

/// The method that a name stands for, else those that the arguments spell.
fn methods(named: Option<&'static str>, call: &Call<'_>) -> Vec<&'static str> {
    let short = call.arguments.iter().filter(|(keyword, text, _)| {
        keyword.starts_with("method") || text.starts_with('"') || text.starts_with("http.Method")
    });
    let words: Vec<&str> = short
        .flat_map(|(_, text, _)| {
            text.split('/').next().unwrap_or_default().split(|it: char| !it.is_alphabetic())
        })
        .collect();
    let is_spelled = |method: &&str| {
        words.iter().any(|word| word.trim_start_matches("Method").eq_ignore_ascii_case(method))
    };
    named.map_or_else(|| METHODS.into_iter().filter(is_spelled).collect(), |method| vec![method])
}
