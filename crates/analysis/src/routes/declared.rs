//! Reading the routes and mounts that one file's facts declare.

use crowfly_facts::{
    Anchor, CallSite, Decorator, DefId, Expr, ExprId, FileFacts, List, Reference, Role, Span, Written,
};
use crowfly_frameworks::routes::{Handler, METHODS, RouteStyle, styles};
use crowfly_resolve::{FileId, Imported, Module, Project, Symbol};

use super::arguments::{Arguments, module_named_in};
use super::{Mount, Route, join};
use crate::{Analysis, Site};

/// Groups within groups are followed this far.
const DEEPEST_GROUP: usize = 8;

/// One file, read in one style.
#[derive(Clone, Copy)]
pub(super) struct Reader<'i, 'a> {
    pub(super) analysis: &'i Analysis<'a>,
    pub(super) style: &'static RouteStyle,
    pub(super) file: FileId,
}

/// A call, with the token of its callee.
#[derive(Clone, Copy)]
struct Call<'a> {
    callee: &'a Reference,
    site: &'a CallSite,
}

/// What `router = outer.Group("/v1")` says.
struct Group {
    prefix: String,
    outer: Option<Symbol>,
}

impl<'a> Reader<'_, 'a> {
    pub(super) fn routes(self) -> Vec<Route> {
        let (facts, style) = (self.facts(), self.style);
        if style.handler != Handler::Decorated {
            return self
                .calls(|name| style.declares(name))
                .filter_map(|it| self.called(it))
                .flatten()
                .collect();
        }
        let declaring =
            facts.decorated().filter(|(_, it)| style.declares(&facts[it.name]) && self.admits(it.expression));
        let routes = Vec::from_iter(declaring.filter_map(|(id, it)| self.decorated(id, it)));
        // `[HttpGet] [Route("x")]` is one route: one of the two has the method, and both get the path.
        let of_handler = |routes: &[Route]| {
            let is_repeated = |route: &Route| {
                route.methods.is_empty()
                    && routes.iter().any(|it| !it.methods.is_empty() && it.path == route.path)
            };
            Vec::from_iter(routes.iter().filter(|it| !is_repeated(it)).cloned())
        };
        routes.chunk_by(|one, next| one.handler == next.handler).flat_map(of_handler).collect()
    }

    pub(super) fn mounts(self) -> Vec<Mount> {
        if self.style.mounts.is_empty() {
            return Vec::new();
        }
        let mount = |call: Call<'a>| {
            let arguments = self.arguments(call.site.arguments);
            let (prefix, mounted) = match arguments.prefix() {
                Some(prefix) => (prefix, arguments.all.first()?),
                None if arguments.all.len() > 1 => (arguments.path()?, arguments.handler()?),
                None => return None,
            };
            let module = module_named_in(self.facts(), mounted.span).map(|it| it.replace('.', "/"));
            let router = self.facts().references_in(mounted.span).iter().find_map(|it| self.target(it));
            Some(Mount { prefix, module, router, holder: self.route(call.callee) })
        };
        self.calls(|name| self.style.mounts.contains(&name)).filter_map(mount).collect()
    }

    fn decorated(self, id: DefId, decorator: &Decorator) -> Option<Route> {
        let (view, facts, handler) = (self.analysis.view, self.facts(), Symbol { file: self.file, id });
        if !facts.is_symbol(id) || !view.is_callable(handler) {
            return None;
        }
        let arguments = self.arguments(decorator.arguments);
        let path = match arguments.path() {
            Some(path) if is_rooted(&path) => path,
            _ if self.style.is_rooted => return None,
            path => path.or_else(|| self.shared_path(id)).unwrap_or_default(),
        };
        let mut route = self.route(facts.reference_of(decorator)?);
        if let Some(class) = self.analysis.resolver.owner(handler).filter(|it| it.file == self.file)
            && let Some(prefix) = self.shared_path(class.id)
        {
            route.path = (self.style.expand_prefix)(&prefix, view.name(class), view.name(handler));
        }
        route.path = join(&route.path, &path);
        let implied = if arguments.has_methods() { None } else { self.style.implied_method };
        let method = self.style.method_of(&facts[decorator.name]).or(implied);
        let methods = method.map_or_else(|| arguments.methods(), |method| vec![method]);
        Some(Route { methods, handler: Some(handler), ..route })
    }

    fn called(self, call: Call<'a>) -> Option<Vec<Route>> {
        let arguments = self.arguments(call.site.arguments);
        let path = arguments.path().filter(|it| !self.style.is_rooted || is_rooted(it))?;
        let method = self.style.method_of(&self.facts()[call.callee.name]);
        let mut route = self.route(call.callee);
        route.path = join(&route.path, &path);
        if arguments.all.len() > 1 {
            let methods = method.map_or_else(|| arguments.methods(), |method| vec![method]);
            return Some(self.handled(Route { methods, ..route }, arguments.handler()?));
        }
        if method.is_some() {
            return None;
        }
        // `route("/x").get(show).post(update)`
        let (mut routes, mut last) = (Vec::new(), call);
        while let Some(next) = self.chained_to(last)
            && let Some(method) = self.method_named(next.callee)
        {
            let site = Site { file: self.file, offset: next.callee.offset };
            let handler = self.arguments(next.site.arguments).handler()?;
            routes.extend(self.handled(Route { methods: vec![method], site, ..route.clone() }, handler));
            last = next;
        }
        Some(routes)
    }

    /// The route with the handlers that an argument names or is.
    fn handled(self, route: Route, argument: &Written) -> Vec<Route> {
        let (view, facts, inline) = (self.analysis.view, self.facts(), self.functions_in(argument.span));
        let (mut routes, mut methods) = (Vec::new(), route.methods.clone());
        for reference in self.references_outside(&inline, argument.span) {
            match self.method_named(reference) {
                Some(method) if self.style.handler == Handler::ByMethod && reference.role == Role::Call => {
                    methods = vec![method]
                }
                _ if self.style.adapters.contains(&&facts[reference.name]) => {}
                _ => {
                    let can_handle =
                        |&it: &Symbol| view.is_callable(it) || view.definition(it).kind.is_class();
                    if let handler @ Some(_) = self.target(reference).filter(can_handle) {
                        routes.push(Route { methods: methods.clone(), handler, ..route.clone() });
                    }
                }
            }
        }
        if self.style.handler != Handler::ByMethod {
            routes.drain(..if inline.is_empty() { routes.len().saturating_sub(1) } else { routes.len() });
        }
        if routes.is_empty() && !inline.is_empty() {
            routes.push(Route { methods, ..route });
        }
        routes
    }

    /// A route at this token that has only the prefix of its router.
    fn route(self, reference: &Reference) -> Route {
        let site = Site { file: self.file, offset: reference.offset };
        let router = self.receiver(reference);
        let (mut path, mut next) = (String::new(), router);
        for _ in 0..DEEPEST_GROUP {
            let Some(group) = next.and_then(|it| Reader { file: it.file, ..self }.group(it)) else { break };
            (path, next) = (join(&group.prefix, &path), group.outer);
        }
        Route { methods: Vec::new(), path, site, handler: None, function: None, name: None, router }
    }

    /// What makes a router may be another framework's than this style's: `@router.get` is spelled
    /// alike in Flask and FastAPI.
    fn group(self, router: Symbol) -> Option<Group> {
        let (facts, language) = (self.facts(), self.analysis.view.snapshot.language(self.file)?);
        let value = facts.initialiser(router.id)?.span;
        let inline = self.functions_in(value);
        let (maker, style) = self.references_outside(&inline, value).find_map(|reference| {
            Some((reference, styles(language).find(|it| it.groups.contains(&&facts[reference.name]))?))
        })?;
        let arguments = Arguments::new(facts, self.call(maker)?.site.arguments, style.keywords);
        // A blueprint's first string is its name.
        let positional = || arguments.path().filter(|it| it.starts_with('/') || arguments.all.len() == 1);
        let prefix = arguments.prefix().or_else(positional)?;
        Some(Group { prefix, outer: self.receiver(maker).filter(|&outer| outer != router) })
    }

    /// The path that a decorator gives to all routes of a class or method.
    fn shared_path(self, id: DefId) -> Option<String> {
        let facts = self.facts();
        let mut groups = facts.decorators(id).filter(|it| self.style.groups.contains(&&facts[it.name]));
        groups.find_map(|it| self.arguments(it.arguments).path())
    }

    fn method_named(self, reference: &Reference) -> Option<&'static str> {
        METHODS.into_iter().find(|method| method.eq_ignore_ascii_case(&self.facts()[reference.name]))
    }

    /// What the name before the dot stands for.
    fn receiver(self, reference: &Reference) -> Option<Symbol> {
        let facts = self.facts();
        let Expr::Member { mut base, .. } = facts[reference.expression] else { return None };
        while let Expr::Flow { declared, .. } = facts[base] {
            base = declared;
        }
        let before = facts.references_in(Span::new(0, reference.offset)).last()?;
        if before.expression == base { self.target(before) } else { None }
    }

    fn target(self, reference: &Reference) -> Option<Symbol> {
        self.analysis.sole_target(self.file, reference).map(|it| it.symbol)
    }

    /// Whether the name may be the framework's, by where the file imports it from.
    fn admits(self, name: ExprId) -> bool {
        let project = self.analysis.view.snapshot;
        self.style.admits(self.facts(), name, |module| {
            match project.rules(self.file).map(|rules| rules.import(project, self.file, module)) {
                Some(Imported::External) => true,
                // A library that no manifest declares is still named as one, which an alias such as `~/` is not.
                Some(Imported::Unknown) => {
                    module.anchor == Anchor::SearchPath && module.path.starts_with(char::is_alphanumeric)
                }
                Some(Imported::Module(Module::File(file))) => !project.source_root(file).is_workspace(),
                _ => false,
            }
        })
    }

    /// The calls of the framework's functions that have one of some names.
    fn calls(self, is_wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = Call<'a>> {
        let facts = self.facts();
        let named = facts.references.iter().filter(move |it| it.call.is_some() && is_wanted(&facts[it.name]));
        named.filter(move |it| self.admits(it.expression)).filter_map(move |it| self.call(it))
    }

    fn call(self, callee: &'a Reference) -> Option<Call<'a>> {
        Some(Call { callee, site: self.facts().call(callee.call?)? })
    }

    /// The call of a method of what `call` gives.
    fn chained_to(self, call: Call<'a>) -> Option<Call<'a>> {
        let next = self.call(self.facts().references_in(Span::new(call.site.span.end, u32::MAX)).first()?)?;
        (next.site.span.start == call.site.span.start).then_some(next)
    }

    fn functions_in(self, span: Span) -> Vec<Span> {
        let functions = self.facts().definitions().filter(|(_, it)| it.kind.is_function());
        functions.map(|(_, it)| it.span).filter(|it| span.contains(it.start)).collect()
    }

    fn references_outside(self, functions: &[Span], span: Span) -> impl Iterator<Item = &'a Reference> {
        let all = self.facts().references_in(span).iter();
        all.filter(|it| !functions.iter().any(|function| function.contains(it.offset)))
    }

    fn arguments(self, list: List<Written>) -> Arguments<'a> {
        Arguments::new(self.facts(), list, self.style.keywords)
    }

    fn facts(self) -> &'a FileFacts {
        self.analysis.view.facts(self.file)
    }
}

fn is_rooted(path: &str) -> bool {
    path.is_empty() || path.starts_with('/')
}
