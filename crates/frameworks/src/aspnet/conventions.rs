//! What ASP.NET Core reaches by convention.

use crate::conventions::Convention;

pub(super) const CONVENTIONS: &[Convention] = &[
    Convention::members(
        &[],
        "*.cs",
        "{Invoke,InvokeAsync,Configure,ConfigureServices,ConfigureContainer,Configure*Services,\
         BindAsync,TryParse,CreateHostBuilder,CreateWebHostBuilder}",
    ),
    Convention::exports(&[], "*.cs", "{Startup,Startup?*,Program,*Controller,*ViewComponent}"),
];
