using System.Linq.Expressions;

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
