//! How each web framework spells a route.

/// Where a route's handler is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Handler {
    /// The function that carries the route as a decorator, annotation or attribute.
    Annotated,
    /// The last positional argument.
    Last,
    /// The functions in the last argument, each after its method: `get(show).post(update)`.
    ByMethod,
}

/// One way to declare routes.
pub(super) struct Framework {
    pub(super) extensions: &'static [&'static str],
    /// A file that declares or mounts routes has one of these words.
    pub(super) markers: &'static [&'static str],
    /// What stands before and after the HTTP method in a name that declares a route, and its case.
    pub(super) by_method: Option<(&'static str, Case, &'static str)>,
    /// Names that declare a route and leave its methods to the arguments.
    pub(super) by_arguments: &'static [&'static str],
    /// The method of such a route if the arguments name none; otherwise it takes all.
    pub(super) implied: Option<&'static str>,
    pub(super) handler: Handler,
    /// Whether a path has to start with a slash, which tells a route from a lookup in a map.
    pub(super) is_rooted: bool,
    /// Names that give a prefix to the routes of a class, or of the router that they make.
    pub(super) groups: &'static [&'static str],
    /// Names that put another router or module under a prefix.
    pub(super) mounts: &'static [&'static str],
}

#[derive(Clone, Copy)]
pub(super) enum Case {
    Lower,
    Title,
    Upper,
}

pub(super) const METHODS: [&str; 7] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];

const SCRIPTS: &[&str] = &["js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx"];
const ANNOTATED: Framework = Framework {
    extensions: &[],
    markers: &[],
    by_method: None,
    by_arguments: &[],
    implied: None,
    handler: Handler::Annotated,
    is_rooted: false,
    groups: &[],
    mounts: &[],
};
const CALLED: Framework = Framework { handler: Handler::Last, is_rooted: true, ..ANNOTATED };

pub(super) const FRAMEWORKS: [Framework; 10] = [
    // Flask and FastAPI
    Framework {
        extensions: &["py"],
        markers: &["flask", "fastapi", "route", "router", "app", "api", "bp", "blueprint"],
        by_method: Some(("", Case::Lower, "")),
        by_arguments: &["route", "api_route", "websocket"],
        implied: Some("GET"),
        is_rooted: true,
        groups: &["Blueprint", "APIRouter"],
        mounts: &["register_blueprint", "include_router"],
        ..ANNOTATED
    },
    Framework {
        extensions: &["py"],
        markers: &["add_url_rule", "add_api_route"],
        by_arguments: &["add_url_rule", "add_api_route"],
        groups: &["Blueprint", "APIRouter"],
        ..CALLED
    },
    // Django
    Framework {
        extensions: &["py"],
        markers: &["urlpatterns"],
        by_arguments: &["path", "re_path", "url"],
        is_rooted: false,
        mounts: &["path", "re_path", "url"],
        ..CALLED
    },
    // Express, and those that follow it
    Framework {
        extensions: SCRIPTS,
        markers: &["express", "fastify", "Router", "router", "app"],
        by_method: Some(("", Case::Lower, "")),
        by_arguments: &["all", "route"],
        mounts: &["use"],
        ..CALLED
    },
    // NestJS
    Framework {
        extensions: SCRIPTS,
        markers: &["Controller"],
        by_method: Some(("", Case::Title, "")),
        by_arguments: &["All"],
        groups: &["Controller"],
        ..ANNOTATED
    },
    // Spring
    Framework {
        extensions: &["java", "kt"],
        markers: &["springframework", "RestController", "Controller", "RequestMapping"],
        by_method: Some(("", Case::Title, "Mapping")),
        by_arguments: &["RequestMapping"],
        groups: &["RequestMapping"],
        ..ANNOTATED
    },
    // gin and net/http
    Framework {
        extensions: &["go"],
        markers: &["gin", "http"],
        by_method: Some(("", Case::Upper, "")),
        by_arguments: &["Any", "Handle", "HandleFunc"],
        groups: &["Group"],
        ..CALLED
    },
    // axum
    Framework {
        extensions: &["rs"],
        markers: &["axum", "Router"],
        by_arguments: &["route"],
        handler: Handler::ByMethod,
        mounts: &["nest"],
        ..CALLED
    },
    // ASP.NET, with controllers and without
    Framework {
        extensions: &["cs"],
        markers: &["Route", "HttpGet", "HttpPost", "HttpPut", "HttpPatch", "HttpDelete"],
        by_method: Some(("Http", Case::Title, "")),
        by_arguments: &["Route"],
        groups: &["Route", "RoutePrefix"],
        ..ANNOTATED
    },
    Framework {
        extensions: &["cs"],
        markers: &["MapGet", "MapPost", "MapPut", "MapPatch", "MapDelete"],
        by_method: Some(("Map", Case::Title, "")),
        is_rooted: false,
        groups: &["MapGroup"],
        ..CALLED
    },
];

impl Framework {
    /// Each name that declares a route, with the method that it stands for.
    pub(super) fn names(&self) -> impl Iterator<Item = (String, Option<&'static str>)> {
        let by_method = self.by_method.into_iter().flat_map(|(before, case, after)| {
            METHODS.map(|method| {
                let upper = match case {
                    Case::Lower => 0,
                    Case::Title => 1,
                    Case::Upper => method.len(),
                };
                (
                    format!("{before}{}{}{after}", &method[..upper], method[upper..].to_lowercase()),
                    Some(method),
                )
            })
        });
        by_method.chain(self.by_arguments.iter().map(|&name| (name.to_owned(), None)))
    }
}
