// LINQ, on sequences and on queries.
using System.Collections;
using System.Linq.Expressions;

namespace System.Linq {
    interface IGrouping<out K, out T> : IEnumerable<T> { K Key; }
    interface ILookup<K, T> : IEnumerable<IGrouping<K, T>> { IEnumerable<T> this[K key] { get; } int Count; bool Contains(K key); }
    interface IOrderedEnumerable<out T> : IEnumerable<T> {}
    interface IQueryable : IEnumerable {}
    interface IQueryable<out T> : IEnumerable<T>, IQueryable {}
    interface IOrderedQueryable<out T> : IQueryable<T> {}

    static class Enumerable {
        static IEnumerable<T> Where<T>(this IEnumerable<T> source, Func<T, bool> test);
        static IEnumerable<T> Where<T>(this IEnumerable<T> source, Func<T, int, bool> test);
        static IEnumerable<R> Select<T, R>(this IEnumerable<T> source, Func<T, R> select);
        static IEnumerable<R> Select<T, R>(this IEnumerable<T> source, Func<T, int, R> select);
        static IEnumerable<R> SelectMany<T, R>(this IEnumerable<T> source, Func<T, IEnumerable<R>> select);
        static IEnumerable<R> SelectMany<T, C, R>(this IEnumerable<T> source, Func<T, IEnumerable<C>> many, Func<T, C, R> select);
        static IOrderedEnumerable<T> OrderBy<T, K>(this IEnumerable<T> source, Func<T, K> key, object comparer = null);
        static IOrderedEnumerable<T> OrderByDescending<T, K>(this IEnumerable<T> source, Func<T, K> key, object comparer = null);
        static IOrderedEnumerable<T> ThenBy<T, K>(this IEnumerable<T> source, Func<T, K> key, object comparer = null);
        static IOrderedEnumerable<T> ThenByDescending<T, K>(this IEnumerable<T> source, Func<T, K> key, object comparer = null);
        static IEnumerable<IGrouping<K, T>> GroupBy<T, K>(this IEnumerable<T> source, Func<T, K> key, object comparer = null);
        static IEnumerable<IGrouping<K, E>> GroupBy<T, K, E>(this IEnumerable<T> source, Func<T, K> key, Func<T, E> select, object comparer = null);
        static IEnumerable<R> GroupBy<T, K, R>(this IEnumerable<T> source, Func<T, K> key, Func<K, IEnumerable<T>, R> select, object comparer = null);
        static IEnumerable<R> Join<T, I, K, R>(this IEnumerable<T> source, IEnumerable<I> inner, Func<T, K> key, Func<I, K> innerKey, Func<T, I, R> select);
        static IEnumerable<R> GroupJoin<T, I, K, R>(this IEnumerable<T> source, IEnumerable<I> inner, Func<T, K> key, Func<I, K> innerKey, Func<T, IEnumerable<I>, R> select);
        static T First<T>(this IEnumerable<T> source, Func<T, bool> test = null);
        static T FirstOrDefault<T>(this IEnumerable<T> source, Func<T, bool> test = null);
        static T Single<T>(this IEnumerable<T> source, Func<T, bool> test = null);
        static T SingleOrDefault<T>(this IEnumerable<T> source, Func<T, bool> test = null);
        static T Last<T>(this IEnumerable<T> source, Func<T, bool> test = null);
        static T LastOrDefault<T>(this IEnumerable<T> source, Func<T, bool> test = null);
        static bool Any<T>(this IEnumerable<T> source, Func<T, bool> test = null);
        static bool All<T>(this IEnumerable<T> source, Func<T, bool> test = null);
        static int Count<T>(this IEnumerable<T> source, Func<T, bool> test = null);
        static long LongCount<T>(this IEnumerable<T> source, Func<T, bool> test = null);
        static R Min<T, R>(this IEnumerable<T> source, Func<T, R> select);
        static R Max<T, R>(this IEnumerable<T> source, Func<T, R> select);
        static R Sum<T, R>(this IEnumerable<T> source, Func<T, R> select);
        static R Average<T, R>(this IEnumerable<T> source, Func<T, R> select);
        static IEnumerable<T> Skip<T>(this IEnumerable<T> source, int count);
        static IEnumerable<T> Take<T>(this IEnumerable<T> source, int count);
        static IEnumerable<T> Distinct<T>(this IEnumerable<T> source, object comparer = null);
        static IEnumerable<T> Concat<T>(this IEnumerable<T> source, IEnumerable<T> other, object comparer = null);
        static IEnumerable<T> Union<T>(this IEnumerable<T> source, IEnumerable<T> other, object comparer = null);
        static IEnumerable<T> Except<T>(this IEnumerable<T> source, IEnumerable<T> other, object comparer = null);
        static IEnumerable<T> Intersect<T>(this IEnumerable<T> source, IEnumerable<T> other, object comparer = null);
        static T Min<T>(this IEnumerable<T> source);
        static T Max<T>(this IEnumerable<T> source);
        static T Sum<T>(this IEnumerable<T> source);
        static T Average<T>(this IEnumerable<T> source);
        static IEnumerable<T> SkipWhile<T>(this IEnumerable<T> source, Func<T, bool> test);
        static IEnumerable<T> TakeWhile<T>(this IEnumerable<T> source, Func<T, bool> test);
        static IEnumerable<T> SkipLast<T>(this IEnumerable<T> source, int count);
        static IEnumerable<T> TakeLast<T>(this IEnumerable<T> source, int count);
        static IEnumerable<T> Reverse<T>(this IEnumerable<T> source);
        static IEnumerable<T> AsEnumerable<T>(this IEnumerable<T> source);
        static IEnumerable<T> AsParallel<T>(this IEnumerable<T> source);
        static IEnumerable<T> Order<T>(this IEnumerable<T> source);
        static IEnumerable<T> OrderDescending<T>(this IEnumerable<T> source);
        static IEnumerable<T> Append<T>(this IEnumerable<T> source, T item);
        static IEnumerable<T> Prepend<T>(this IEnumerable<T> source, T item);
        static IEnumerable<T> DefaultIfEmpty<T>(this IEnumerable<T> source, T fallback = default);
        static T ElementAt<T>(this IEnumerable<T> source, int index);
        static T ElementAtOrDefault<T>(this IEnumerable<T> source, int index);
        static T MinBy<T, K>(this IEnumerable<T> source, Func<T, K> key, object comparer = null);
        static T MaxBy<T, K>(this IEnumerable<T> source, Func<T, K> key, object comparer = null);
        static IEnumerable<T> DistinctBy<T, K>(this IEnumerable<T> source, Func<T, K> key, object comparer = null);
        static IEnumerable<T[]> Chunk<T>(this IEnumerable<T> source, int size);
        static bool Contains<T>(this IEnumerable<T> source, T item, object comparer = null);
        static bool SequenceEqual<T>(this IEnumerable<T> source, IEnumerable<T> other, object comparer = null);
        static T Aggregate<T>(this IEnumerable<T> source, Func<T, T, T> step);
        static A Aggregate<T, A>(this IEnumerable<T> source, A seed, Func<A, T, A> step);
        static IEnumerable<(T First, O Second)> Zip<T, O>(this IEnumerable<T> source, IEnumerable<O> other);
        static IEnumerable<R> Zip<T, O, R>(this IEnumerable<T> source, IEnumerable<O> other, Func<T, O, R> select);
        static List<T> ToList<T>(this IEnumerable<T> source);
        static T[] ToArray<T>(this IEnumerable<T> source);
        static HashSet<T> ToHashSet<T>(this IEnumerable<T> source, object comparer = null);
        static IQueryable<T> AsQueryable<T>(this IEnumerable<T> source);
        static Dictionary<K, T> ToDictionary<T, K>(this IEnumerable<T> source, Func<T, K> key, object comparer = null);
        static Dictionary<K, E> ToDictionary<T, K, E>(this IEnumerable<T> source, Func<T, K> key, Func<T, E> select, object comparer = null);
        static ILookup<K, T> ToLookup<T, K>(this IEnumerable<T> source, Func<T, K> key, object comparer = null);
        static ILookup<K, E> ToLookup<T, K, E>(this IEnumerable<T> source, Func<T, K> key, Func<T, E> select, object comparer = null);
        static IEnumerable<T> Empty<T>(); static IEnumerable<int> Range(int start, int count);
        static IEnumerable<T> Repeat<T>(T item, int count);
        static IEnumerable<R> Cast<R>(this IEnumerable source);
        static IEnumerable<R> OfType<R>(this IEnumerable source);
    }

    static class Queryable {
        static IQueryable<T> Where<T>(this IQueryable<T> source, Expression<Func<T, bool>> test);
        static IQueryable<T> Where<T>(this IQueryable<T> source, Expression<Func<T, int, bool>> test);
        static IQueryable<R> Select<T, R>(this IQueryable<T> source, Expression<Func<T, R>> select);
        static IQueryable<R> Select<T, R>(this IQueryable<T> source, Expression<Func<T, int, R>> select);
        static IQueryable<R> SelectMany<T, R>(this IQueryable<T> source, Expression<Func<T, IEnumerable<R>>> select);
        static IQueryable<R> SelectMany<T, C, R>(this IQueryable<T> source, Expression<Func<T, IEnumerable<C>>> many, Expression<Func<T, C, R>> select);
        static IOrderedQueryable<T> OrderBy<T, K>(this IQueryable<T> source, Expression<Func<T, K>> key, object comparer = null);
        static IOrderedQueryable<T> OrderByDescending<T, K>(this IQueryable<T> source, Expression<Func<T, K>> key, object comparer = null);
        static IOrderedQueryable<T> ThenBy<T, K>(this IQueryable<T> source, Expression<Func<T, K>> key, object comparer = null);
        static IOrderedQueryable<T> ThenByDescending<T, K>(this IQueryable<T> source, Expression<Func<T, K>> key, object comparer = null);
        static IQueryable<IGrouping<K, T>> GroupBy<T, K>(this IQueryable<T> source, Expression<Func<T, K>> key, object comparer = null);
        static IQueryable<IGrouping<K, E>> GroupBy<T, K, E>(this IQueryable<T> source, Expression<Func<T, K>> key, Expression<Func<T, E>> select, object comparer = null);
        static IQueryable<R> GroupBy<T, K, R>(this IQueryable<T> source, Expression<Func<T, K>> key, Expression<Func<K, IEnumerable<T>, R>> select, object comparer = null);
        static IQueryable<R> Join<T, I, K, R>(this IQueryable<T> source, IEnumerable<I> inner, Expression<Func<T, K>> key, Expression<Func<I, K>> innerKey, Expression<Func<T, I, R>> select);
        static IQueryable<R> GroupJoin<T, I, K, R>(this IQueryable<T> source, IEnumerable<I> inner, Expression<Func<T, K>> key, Expression<Func<I, K>> innerKey, Expression<Func<T, IEnumerable<I>, R>> select);
        static T First<T>(this IQueryable<T> source, Expression<Func<T, bool>> test = null);
        static T FirstOrDefault<T>(this IQueryable<T> source, Expression<Func<T, bool>> test = null);
        static T Single<T>(this IQueryable<T> source, Expression<Func<T, bool>> test = null);
        static T SingleOrDefault<T>(this IQueryable<T> source, Expression<Func<T, bool>> test = null);
        static T Last<T>(this IQueryable<T> source, Expression<Func<T, bool>> test = null);
        static T LastOrDefault<T>(this IQueryable<T> source, Expression<Func<T, bool>> test = null);
        static bool Any<T>(this IQueryable<T> source, Expression<Func<T, bool>> test = null);
        static bool All<T>(this IQueryable<T> source, Expression<Func<T, bool>> test = null);
        static int Count<T>(this IQueryable<T> source, Expression<Func<T, bool>> test = null);
        static long LongCount<T>(this IQueryable<T> source, Expression<Func<T, bool>> test = null);
        static R Min<T, R>(this IQueryable<T> source, Expression<Func<T, R>> select);
        static R Max<T, R>(this IQueryable<T> source, Expression<Func<T, R>> select);
        static R Sum<T, R>(this IQueryable<T> source, Expression<Func<T, R>> select);
        static R Average<T, R>(this IQueryable<T> source, Expression<Func<T, R>> select);
        static IQueryable<T> Skip<T>(this IQueryable<T> source, int count);
        static IQueryable<T> Take<T>(this IQueryable<T> source, int count);
        static IQueryable<T> Distinct<T>(this IQueryable<T> source, object comparer = null);
        static IQueryable<T> Concat<T>(this IQueryable<T> source, IEnumerable<T> other, object comparer = null);
        static IQueryable<T> Union<T>(this IQueryable<T> source, IEnumerable<T> other, object comparer = null);
        static IQueryable<T> Except<T>(this IQueryable<T> source, IEnumerable<T> other, object comparer = null);
        static IQueryable<T> Intersect<T>(this IQueryable<T> source, IEnumerable<T> other, object comparer = null);
        static IQueryable<R> Cast<R>(this IQueryable source);
        static IQueryable<R> OfType<R>(this IQueryable source);
    }
}

namespace System.Linq.Expressions {
    class Expression { Type Type; }
    class LambdaExpression : Expression { Expression Body; }
    sealed class Expression<T> : LambdaExpression { T Compile(); T __Inner(); }
}
