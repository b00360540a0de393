//! ASP.NET Core: its routes, with controllers and without, and the members that a project's classes
//! inherit from it, which would otherwise be taken for the project's own.

mod conventions;

use crate::clients::Client;
use crate::routes::{Case, MethodNames, RouteStyle};
use crate::{Framework, Stub};

pub(crate) const FRAMEWORK: Framework = Framework {
    languages: &["c#"],
    stubs: &[Stub { path: "csharp/libraries/aspnet.cs", text: include_str!("aspnet.cs") }],
    routes: &[CONTROLLERS, MINIMAL_APIS],
    conventions: conventions::CONVENTIONS,
    clients: &[Client {
        libraries: &["HttpClient", "HttpRequestMessage", "IHttpClientFactory", "WebApplicationFactory"],
        owners: &["", "HttpClient", "CreateClient", "CreateDefaultClient"],
        calls: &["HttpRequestMessage"],
        ..Client::WITH_VERBS
    }],
    ..Framework::EMPTY
};

const CONTROLLERS: RouteStyle = RouteStyle {
    markers: &["Route", "HttpGet", "HttpPost", "HttpPut", "HttpPatch", "HttpDelete"],
    libraries: &["Microsoft.AspNetCore", "System.Web"],
    by_method: Some(MethodNames { before: "Http", case: Case::Title, after: "" }),
    by_arguments: &["Route"],
    groups: &["Route", "RoutePrefix"],
    expand_prefix: replace_tokens,
    ..RouteStyle::DECORATED
};

const MINIMAL_APIS: RouteStyle = RouteStyle {
    markers: &["MapGet", "MapPost", "MapPut", "MapPatch", "MapDelete"],
    libraries: &["Microsoft.AspNetCore"],
    by_method: Some(MethodNames { before: "Map", case: Case::Title, after: "" }),
    is_rooted: false,
    groups: &["MapGroup"],
    ..RouteStyle::CALLED
};

fn replace_tokens(prefix: &str, class: &str, method: &str) -> String {
    let controller = class.trim_end_matches("Controller").to_lowercase();
    prefix.replace("[controller]", &controller).replace("[action]", method)
}
