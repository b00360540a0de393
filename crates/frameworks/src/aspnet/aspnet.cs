using System.Linq.Expressions;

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

namespace Microsoft.AspNetCore.Mvc.Rendering {
    interface IHtmlHelper<out M> {}
    static class HtmlHelperExtensions {
        static object CheckBoxFor<M, R>(this IHtmlHelper<M> html, Expression<Func<M, R>> path, params object[] options);
        static object DisplayFor<M, R>(this IHtmlHelper<M> html, Expression<Func<M, R>> path, params object[] options);
        static object DisplayNameFor<M, R>(this IHtmlHelper<M> html, Expression<Func<M, R>> path, params object[] options);
        static object DisplayTextFor<M, R>(this IHtmlHelper<M> html, Expression<Func<M, R>> path, params object[] options);
        static object DropDownListFor<M, R>(this IHtmlHelper<M> html, Expression<Func<M, R>> path, params object[] options);
        static object EditorFor<M, R>(this IHtmlHelper<M> html, Expression<Func<M, R>> path, params object[] options);
        static object HiddenFor<M, R>(this IHtmlHelper<M> html, Expression<Func<M, R>> path, params object[] options);
        static object IdFor<M, R>(this IHtmlHelper<M> html, Expression<Func<M, R>> path, params object[] options);
        static object LabelFor<M, R>(this IHtmlHelper<M> html, Expression<Func<M, R>> path, params object[] options);
        static object ListBoxFor<M, R>(this IHtmlHelper<M> html, Expression<Func<M, R>> path, params object[] options);
        static object NameFor<M, R>(this IHtmlHelper<M> html, Expression<Func<M, R>> path, params object[] options);
        static object PasswordFor<M, R>(this IHtmlHelper<M> html, Expression<Func<M, R>> path, params object[] options);
        static object RadioButtonFor<M, R>(this IHtmlHelper<M> html, Expression<Func<M, R>> path, params object[] options);
        static object TextAreaFor<M, R>(this IHtmlHelper<M> html, Expression<Func<M, R>> path, params object[] options);
        static object TextBoxFor<M, R>(this IHtmlHelper<M> html, Expression<Func<M, R>> path, params object[] options);
        static object ValidationMessageFor<M, R>(this IHtmlHelper<M> html, Expression<Func<M, R>> path, params object[] options);
        static object ValueFor<M, R>(this IHtmlHelper<M> html, Expression<Func<M, R>> path, params object[] options);
        static object DisplayNameFor<M, R>(this IHtmlHelper<IEnumerable<M>> html, Expression<Func<M, R>> path);
    }
}

namespace Microsoft.AspNetCore.Components {
    delegate void RenderFragment(object builder);
    delegate RenderFragment RenderFragment<T>(T value);
    struct EventCallback<T> { void Invoke(T value); Task InvokeAsync(T value); }
}

namespace Microsoft.AspNetCore.Mvc.ViewFeatures {
    class ViewDataDictionary {}
    class ViewDataDictionary<M> : ViewDataDictionary { M Model; }
}
