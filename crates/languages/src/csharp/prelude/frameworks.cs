// The parts of ASP.NET Core, Entity Framework Core, xUnit and Moq that the project's types pass through, and
// the inherited names that would otherwise be taken for its own. A type that is not declared stays opaque.
using System.Linq.Expressions;

namespace Microsoft.Extensions.DependencyInjection {
    static class ServiceExtensions {
        static T GetService<T>(this IServiceProvider provider); static T GetRequiredService<T>(this IServiceProvider provider);
        static IEnumerable<T> GetServices<T>(this IServiceProvider provider); static IServiceScope CreateScope(this IServiceProvider provider);
        static T GetRequiredKeyedService<T>(this IServiceProvider provider, object key);
        static IServiceProvider BuildServiceProvider(this IServiceCollection services, params object[] options);
        static IServiceCollection Configure<T>(this IServiceCollection services, Action<T> configure);
        static IServiceCollection AddSingleton<T>(this IServiceCollection services, Func<IServiceProvider, T> create = null);
        static IServiceCollection AddScoped<T>(this IServiceCollection services, Func<IServiceProvider, T> create = null);
        static IServiceCollection AddTransient<T>(this IServiceCollection services, Func<IServiceProvider, T> create = null);
    }
    interface IServiceScope : IDisposable { IServiceProvider ServiceProvider; }
    interface IServiceScopeFactory { IServiceScope CreateScope(); }
}

namespace Microsoft.Extensions.Options {
    interface IOptions<out T> { T Value; }
    interface IOptionsSnapshot<out T> : IOptions<T> { T Get(string name); }
    interface IOptionsMonitor<out T> { T CurrentValue; T Get(string name); }
}

namespace Microsoft.Extensions.Configuration {
    interface IConfiguration { string this[string key] { get; } IConfigurationSection GetSection(string key); }
    interface IConfigurationSection : IConfiguration {}
    interface IConfigurationRoot : IConfiguration {}
    sealed class ConfigurationManager : IConfigurationRoot, IConfigurationBuilder {}
    static class ConfigurationBinder {
        static T Get<T>(this IConfiguration section); static T GetValue<T>(this IConfiguration section, string key, T fallback = default);
    }
}

namespace Microsoft.Extensions.Logging {
    interface ILogger {}
    interface ILogger<out T> : ILogger {}
}

namespace Microsoft.Extensions.Hosting {
    interface IHost : IDisposable { IServiceProvider Services; }
    interface IHostApplicationBuilder { IServiceCollection Services; ConfigurationManager Configuration; ILoggingBuilder Logging; }
    sealed class HostApplicationBuilder : IHostApplicationBuilder { IHost Build(); }
    static class Host { static HostApplicationBuilder CreateApplicationBuilder(params object[] options); }
}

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

namespace Microsoft.EntityFrameworkCore {
    class DbContext : IDisposable { DbSet<T> Set<T>(); DatabaseFacade Database; IModel Model; ChangeTracker ChangeTracker; }
    class DbSet<T> : IQueryable<T> { T Find(params object[] key); ValueTask<T> FindAsync(params object[] key); EntityEntry<T> Add(T item); }
    class EntityEntry<T> { T Entity; }
    class ModelBuilder { Metadata.Builders.EntityTypeBuilder<T> Entity<T>(Action<Metadata.Builders.EntityTypeBuilder<T>> build = null); }
    interface IIncludableQueryable<out T, out P> : IQueryable<T> {}
    static class QueryableExtensions {
        static IQueryable<T> AsNoTracking<T>(this IQueryable<T> source); static IQueryable<T> AsSplitQuery<T>(this IQueryable<T> source);
        static IIncludableQueryable<T, P> Include<T, P>(this IQueryable<T> source, Expression<Func<T, P>> path);
        static IIncludableQueryable<T, N> ThenInclude<T, P, N>(this IIncludableQueryable<T, IEnumerable<P>> source, Expression<Func<P, N>> path);
        static IIncludableQueryable<T, N> ThenInclude<T, P, N>(this IIncludableQueryable<T, P> source, Expression<Func<P, N>> path);
        static Task<List<T>> ToListAsync<T>(this IQueryable<T> source, CancellationToken token = default);
        static Task<T[]> ToArrayAsync<T>(this IQueryable<T> source, CancellationToken token = default);
        static IAsyncEnumerable<T> AsAsyncEnumerable<T>(this IQueryable<T> source);
        static Task<T> FirstAsync<T>(this IQueryable<T> source, CancellationToken token = default);
        static Task<T> FirstAsync<T>(this IQueryable<T> source, Expression<Func<T, bool>> test, CancellationToken token = default);
        static Task<T> FirstOrDefaultAsync<T>(this IQueryable<T> source, CancellationToken token = default);
        static Task<T> FirstOrDefaultAsync<T>(this IQueryable<T> source, Expression<Func<T, bool>> test, CancellationToken token = default);
        static Task<T> SingleAsync<T>(this IQueryable<T> source, CancellationToken token = default);
        static Task<T> SingleAsync<T>(this IQueryable<T> source, Expression<Func<T, bool>> test, CancellationToken token = default);
        static Task<T> SingleOrDefaultAsync<T>(this IQueryable<T> source, CancellationToken token = default);
        static Task<T> SingleOrDefaultAsync<T>(this IQueryable<T> source, Expression<Func<T, bool>> test, CancellationToken token = default);
        static Task<bool> AnyAsync<T>(this IQueryable<T> source, CancellationToken token = default);
        static Task<bool> AnyAsync<T>(this IQueryable<T> source, Expression<Func<T, bool>> test, CancellationToken token = default);
        static Task<int> CountAsync<T>(this IQueryable<T> source, CancellationToken token = default);
        static Task<int> CountAsync<T>(this IQueryable<T> source, Expression<Func<T, bool>> test, CancellationToken token = default);
    }
}

namespace Microsoft.EntityFrameworkCore.Metadata.Builders {
    class EntityTypeBuilder<T> {
        PropertyBuilder Property<P>(Expression<Func<T, P>> path); KeyBuilder HasKey(Expression<Func<T, object>> path);
        IndexBuilder HasIndex(Expression<Func<T, object>> path); EntityTypeBuilder<T> Ignore(Expression<Func<T, object>> path);
        __Relation<T, R> HasOne<R>(Expression<Func<T, R>> path = null); __Relation<T, R> HasMany<R>(Expression<Func<T, IEnumerable<R>>> path = null);
    }
    class __Relation<T, R> {
        __Keyed<T> WithMany(Expression<Func<R, object>> path = null); __Keyed<R> WithOne(Expression<Func<R, object>> path = null);
    }
    class __Keyed<T> { __Keyed<T> HasForeignKey(Expression<Func<T, object>> path); __Keyed<D> HasForeignKey<D>(Expression<Func<D, object>> path); }
}

namespace FluentValidation {
    class AbstractValidator<T> {
        IRuleBuilderInitial<T, P> RuleFor<P>(Expression<Func<T, P>> path);
        IRuleBuilderInitial<T, P> RuleForEach<P>(Expression<Func<T, IEnumerable<P>>> path);
    }
}

namespace Xunit {
    class Assert {
        static T IsType<T>(object value); static T IsAssignableFrom<T>(object value); static T Single<T>(IEnumerable<T> items, Predicate<T> test = null);
        static T Throws<T>(Action action); static Task<T> ThrowsAsync<T>(Func<Task> action); static void All<T>(IEnumerable<T> items, Action<T> check);
        static void Contains<T>(IEnumerable<T> items, Predicate<T> test); static void Collection<T>(IEnumerable<T> items, params Action<T>[] checks);
    }
}

namespace Moq {
    class Mock<T> {
        T Object; ISetup<T> Setup(Expression<Action<T>> call); ISetup<T> SetupGet(Expression<Func<T, object>> read);
        ISetup<T> Setup(Expression<Func<T, object>> call);
        void Verify(Expression<Action<T>> call, params object[] times); void Verify(Expression<Func<T, object>> call, params object[] times);
    }
    class Mock { static T Of<T>(params object[] behaviour); static Mock<T> Get<T>(T mocked); }
    static class It { static T IsAny<T>(); static T Is<T>(Expression<Func<T, bool>> test); }
}

namespace NSubstitute {
    static class Substitute { static T For<T>(params object[] arguments); }
    static class Arg { static T Any<T>(); static T Is<T>(Expression<Predicate<T>> test); }
    static class SubstituteExtensions { static T Received<T>(this T substitute, int count = 1); static T DidNotReceive<T>(this T substitute); }
}
