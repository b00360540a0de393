namespace Microsoft.AspNetCore.Routing {
    interface IEndpointRouteBuilder { IServiceProvider ServiceProvider; }
    sealed class RouteGroupBuilder : IEndpointRouteBuilder, IEndpointConventionBuilder {}
}

namespace Microsoft.AspNetCore.Builder {
    interface IApplicationBuilder { IServiceProvider ApplicationServices; }
    sealed class WebApplicationBuilder : IHostApplicationBuilder { WebApplication Build(); }
    sealed class WebApplication : IHost, IApplicationBuilder, IEndpointRouteBuilder {
        static WebApplicationBuilder CreateBuilder(params object[] options); IConfiguration Configuration;
    }
    static class RouteExtensions { static RouteGroupBuilder MapGroup(this IEndpointRouteBuilder routes, string prefix); }
}

namespace Microsoft.AspNetCore.Http {
    class HttpContext { ClaimsPrincipal User; HttpRequest Request; HttpResponse Response; IServiceProvider RequestServices; ISession Session; }
    interface IHttpContextAccessor { HttpContext HttpContext; }
}

namespace Microsoft.AspNetCore.Mvc {
    class ControllerBase {
        HttpContext HttpContext; ClaimsPrincipal User; HttpRequest Request; HttpResponse Response; IUrlHelper Url;
        ModelStateDictionary ModelState; RouteData RouteData;
    }
    class Controller : ControllerBase { ViewDataDictionary ViewData; ITempDataDictionary TempData; }
    sealed class ActionResult<T> { T Value; ActionResult Result; }
}

namespace Microsoft.AspNetCore.Mvc.RazorPages {
    class PageModel {
        HttpContext HttpContext; ClaimsPrincipal User; HttpRequest Request; HttpResponse Response; IUrlHelper Url;
        ModelStateDictionary ModelState; RouteData RouteData;
    }
}

namespace Microsoft.AspNetCore.SignalR {
    class Hub { HubCallerContext Context; IHubCallerClients Clients; IGroupManager Groups; }
}
