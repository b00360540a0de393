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
