//! ASP.NET Core: its routes, with controllers and without, and the members that a project's classes
//! inherit from it, which would otherwise be taken for the project's own.

mod conventions;
mod routes;

use crate::clients::Client;
use crate::{Framework, Stub};

pub(crate) const FRAMEWORK: Framework = Framework {
    languages: &["c#"],
    stubs: &[Stub { path: "csharp/libraries/aspnet.cs", text: include_str!("aspnet.cs") }],
    routes: &[routes::CONTROLLERS, routes::MINIMAL_APIS],
    conventions: conventions::CONVENTIONS,
    clients: &[Client {
        libraries: &["HttpClient", "HttpRequestMessage", "IHttpClientFactory", "WebApplicationFactory"],
        owners: &["", "HttpClient", "CreateClient", "CreateDefaultClient"],
        calls: &["HttpRequestMessage"],
        ..Client::WITH_VERBS
    }],
    ..Framework::EMPTY
};
