using System.Linq.Expressions;

namespace Microsoft.EntityFrameworkCore {
    class DbContext : IDisposable { DbSet<T> Set<T>(); EntityEntry<T> Entry<T>(T entity); DatabaseFacade Database; IModel Model; ChangeTracker ChangeTracker; }
    class DbSet<T> : IQueryable<T> { T Find(params object[] key); ValueTask<T> FindAsync(params object[] key); EntityEntry<T> Add(T item); }
    class EntityEntry<T> {
        T Entity; T __Entity; PropertyEntry Property<P>(Expression<Func<T, P>> path);
        ReferenceEntry Reference<P>(Expression<Func<T, P>> path); CollectionEntry Collection<P>(Expression<Func<T, P>> path);
    }
    class ModelBuilder { Metadata.Builders.EntityTypeBuilder<T> Entity<T>(Action<Metadata.Builders.EntityTypeBuilder<T>> build = null); }
    interface IIncludableQueryable<out T, out P> : IQueryable<T> {}
    class __Setters<T> { __Setters<T> SetProperty<P>(Func<T, P> path, Func<T, P> value); __Setters<T> SetProperty<P>(Func<T, P> path, P value); }
    static class QueryableExtensions {
        static IQueryable<T> AsNoTracking<T>(this IQueryable<T> source); static IQueryable<T> AsSplitQuery<T>(this IQueryable<T> source);
        static IQueryable<T> AsTracking<T>(this IQueryable<T> source); static IQueryable<T> IgnoreQueryFilters<T>(this IQueryable<T> source);
        static IQueryable<T> TagWith<T>(this IQueryable<T> source, string tag); static IQueryable<T> Include<T>(this IQueryable<T> source, string path);
        static IQueryable<T> FromSql<T>(this DbSet<T> source, object sql); static IQueryable<T> FromSqlInterpolated<T>(this DbSet<T> source, object sql);
        static IQueryable<T> FromSqlRaw<T>(this DbSet<T> source, string sql, params object[] values);
        static Task<int> ExecuteUpdateAsync<T>(this IQueryable<T> source, Func<__Setters<T>, __Setters<T>> set, CancellationToken token = default);
        static int ExecuteUpdate<T>(this IQueryable<T> source, Func<__Setters<T>, __Setters<T>> set);
        static Task<bool> AllAsync<T>(this IQueryable<T> source, Expression<Func<T, bool>> test, CancellationToken token = default);
        static Task<R> MaxAsync<T, R>(this IQueryable<T> source, Expression<Func<T, R>> value, CancellationToken token = default);
        static Task<R> MinAsync<T, R>(this IQueryable<T> source, Expression<Func<T, R>> value, CancellationToken token = default);
        static Task<R> SumAsync<T, R>(this IQueryable<T> source, Expression<Func<T, R>> value, CancellationToken token = default);
        static Task<Dictionary<K, T>> ToDictionaryAsync<T, K>(this IQueryable<T> source, Func<T, K> key, CancellationToken token = default);
        static Task<Dictionary<K, V>> ToDictionaryAsync<T, K, V>(this IQueryable<T> source, Func<T, K> key, Func<T, V> value, CancellationToken token = default);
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
    // A string names a property of `__Entity`.
    class EntityTypeBuilder<T> {
        T __Entity; EntityTypeBuilder<T> ToTable(params object[] name); EntityTypeBuilder<T> HasQueryFilter(Expression<Func<T, bool>> test);
        NavigationBuilder Navigation<P>(Expression<Func<T, P>> path); KeyBuilder HasAlternateKey(Expression<Func<T, object>> path);
        EntityTypeBuilder<R> OwnsOne<R>(Expression<Func<T, R>> path); EntityTypeBuilder<R> OwnsMany<R>(Expression<Func<T, IEnumerable<R>>> path);
        EntityTypeBuilder<T> OwnsOne<R>(Expression<Func<T, R>> path, Action<EntityTypeBuilder<R>> build);
        EntityTypeBuilder<T> OwnsMany<R>(Expression<Func<T, IEnumerable<R>>> path, Action<EntityTypeBuilder<R>> build);
        PropertyBuilder Property<P>(Expression<Func<T, P>> path); KeyBuilder HasKey(Expression<Func<T, object>> path);
        IndexBuilder HasIndex(Expression<Func<T, object>> path); EntityTypeBuilder<T> Ignore(Expression<Func<T, object>> path);
        __Relation<T, R> HasOne<R>(Expression<Func<T, R>> path = null); __Relation<T, R> HasMany<R>(Expression<Func<T, IEnumerable<R>>> path = null);
    }
    class __Relation<T, R> {
        R __Entity; __Keyed<T> WithMany(Expression<Func<R, object>> path = null); __Keyed<R> WithOne(Expression<Func<R, object>> path = null);
    }
    class __Keyed<T> { T __Entity; __Keyed<T> HasForeignKey(Expression<Func<T, object>> path); __Keyed<D> HasForeignKey<D>(Expression<Func<D, object>> path); }
}
